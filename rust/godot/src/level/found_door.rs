//! A door that has no portal node: its doorway in the level, and its leaves.

use std::f32::consts::FRAC_PI_2;

use glam::Affine3A;
use godot::prelude::*;
use hammerite_core::doors::Slab;
use hammerite_core::route::{Door, Frame};

use super::leaves::Leaves;
use super::space::LevelSpace;
use crate::support::node_handle::Spatial;

/// A leaf that is further from where it shuts than the doorway's size and so many metres has been taken away.
const MAX_TRAVEL: f32 = 1.5;
/// A leaf that was found open is shut when it comes within so many metres of where it was thought to shut.
const MAX_ERROR: f32 = 0.1;

/// Its own space is the level's as it lay when the door was found, and moves with a jamb.
pub struct FoundDoor {
    slab: Slab,
    leaves: Leaves,
    jamb: Option<Jamb>,
    guesses: Vec<Guess>,
}

/// A leaf as it stands, in the level's space.
pub struct Leaf {
    pub node: Gd<Node>,
    pub pose: Affine3A,
    pub slab: Slab,
    /// What shuts it. None if it is shut.
    pub motion: Option<Affine3A>,
}

struct Jamb {
    node: Spatial,
    first_pose: Affine3A,
    pose: Affine3A,
}

/// A leaf that has not been seen shut. It may have been thought to slide, and yet swing.
struct Guess {
    node: Gd<Node>,
    /// Where it was found, and where it is thought to shut.
    first_pose: Affine3A,
    first_slab: Slab,
    shut: Slab,
    /// The nearest that it has come to that.
    error: f32,
}

impl FoundDoor {
    /// `slab` is what the leaves fill when they are shut.
    pub fn new(slab: Slab, jamb: Option<Spatial>, space: &LevelSpace) -> Self {
        let jamb = jamb.and_then(|node| {
            let pose = space.follow_pose(node.transform()?, None);
            Some(Jamb { node, first_pose: pose, pose })
        });
        Self { slab, leaves: Leaves::new(), jamb, guesses: Vec::new() }
    }

    /// Takes in the slab, if that is the other half of its doorway.
    pub fn widen(&mut self, slab: &Slab) -> bool {
        self.slab.joined(&slab.moved(&self.to_level().inverse())).map(|whole| self.slab = whole).is_some()
    }

    pub fn add(&mut self, Leaf { node, pose, slab, motion }: Leaf) {
        let to_own = self.to_level().inverse();
        self.leaves.mark_shut(node.clone(), to_own * motion.unwrap_or_default() * pose);
        if let Some(motion) = motion {
            let [first_slab, shut] = [to_own, to_own * motion].map(|it| slab.moved(&it));
            self.guesses.push(Guess { node, first_pose: to_own * pose, first_slab, shut, error: MAX_ERROR });
        }
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Gd<Node>> {
        self.leaves.bodies().map(|(node, _)| node)
    }

    /// The nodes whose movement bears on it.
    pub fn moving_nodes(&self) -> Vec<Spatial> {
        let jamb = self.jamb.iter().map(|jamb| &jamb.node).filter(|node| node.transform().is_some()).cloned();
        self.leaves().cloned().filter_map(Spatial::of).chain(jamb).collect()
    }

    /// In the level's space. None once all of its leaves have gone.
    pub fn read(&mut self, space: &LevelSpace) -> Option<(Frame, Door)> {
        if let Some((transform, jamb)) = self.jamb.as_mut().and_then(|jamb| Some((jamb.node.transform()?, jamb))) {
            jamb.pose = space.follow_pose(transform, Some(jamb.pose));
        }
        let to_own = self.to_level().inverse();
        let pose_of = |node: &Gd<Node>| Some(to_own * space.follow_pose(Spatial::of(node.clone())?.transform()?, None));
        self.correct_guesses(pose_of);
        let reach = 2.0 * self.slab.frame.half_size.max_element() + MAX_TRAVEL;
        let is_near = |(node, shut): (&Gd<Node>, Affine3A)| {
            pose_of(node).is_some_and(|pose| pose.translation.distance(shut.translation) < reach)
        };
        if !self.leaves.bodies().any(is_near) {
            return None;
        }
        let shutness = 1.0 - self.leaves.openness(&self.slab.frame, FRAC_PI_2, pose_of)?;
        let door = Door { shutness, colliders: self.leaves.colliders(), ..Door::default() };
        Some((self.slab.frame.moved(&self.to_level()), door))
    }

    fn correct_guesses(&mut self, pose_of: impl Fn(&Gd<Node>) -> Option<Affine3A>) {
        for guess in self.guesses.iter_mut().filter(|guess| guess.node.is_instance_valid()) {
            let Some(pose) = pose_of(&guess.node) else { continue };
            let error = guess.first_slab.moved(&(pose * guess.first_pose.inverse())).offset_from(&guess.shut);
            if let Some(error) = error.filter(|&error| error < guess.error) {
                guess.error = error;
                self.leaves.mark_shut(guess.node.clone(), pose);
            }
        }
    }

    fn to_level(&self) -> Affine3A {
        let moved = self.jamb.as_ref().filter(|jamb| jamb.pose != jamb.first_pose);
        moved.map_or(Affine3A::IDENTITY, |jamb| jamb.pose * jamb.first_pose.inverse())
    }
}
