//! The bodies of one door, and how far they have left its doorway.

use glam::{Affine3A, Vec2};
use godot::prelude::*;
use hammerite_core::doors::{Piece, Placed, openness};
use hammerite_core::geometry::{Bounds, Collider, Frame};
use smallvec::SmallVec;

use super::colliders::{BodyNode, Part, Shapes, Slot};
use crate::support::convert::number_of;

/// A handle or a frame lies within this share of the doorway's half width, all round the doorway.
const FITTINGS: f32 = 0.7;

/// All poses are in one space that stands still with the doorway.
pub struct Leaves {
    shapes: Shapes,
    bodies: Vec<Body>,
    /// The doorway that the bodies' pieces are for.
    fitted_to: Option<Frame>,
}

struct Body {
    node: Gd<Node>,
    source: BodyNode,
    /// The collision layer that it opens by leaving. 0 if it was on none.
    layer: u32,
    shut_pose: Affine3A,
    /// Empty until it has had any.
    shut_parts: Vec<Part>,
    /// As they were at the last look, with the fingerprint that they had.
    parts: Vec<Part>,
    fingerprint: Option<u64>,
    pieces: Vec<(Slot, Piece)>,
    /// It is a leaf, or lies in the doorway with one.
    is_of_door: bool,
}

impl Leaves {
    pub fn new() -> Self {
        Self { shapes: Shapes::new(), bodies: Vec::new(), fitted_to: None }
    }

    /// Adds a body, or gives it another pose, with its shapes as they are now. Returns false for another kind of node.
    pub fn mark_shut(&mut self, node: Gd<Node>, shut_pose: Affine3A) -> bool {
        let Some(source) = BodyNode::of(node.clone()) else {
            return false;
        };
        let (layers, shut_parts) = (source.layers(), source.parts(&mut self.shapes));
        self.bodies.retain(|body| body.node.instance_id_unchecked() != node.instance_id());
        self.bodies.push(Body {
            node,
            source,
            // The lowest, since games give the higher ones to what can be used or shot at.
            layer: layers & layers.wrapping_neg(),
            shut_pose,
            parts: shut_parts.clone(),
            shut_parts,
            fingerprint: None,
            pieces: Vec::new(),
            is_of_door: true,
        });
        self.fitted_to = None;
        true
    }

    /// Those that have not been freed, each with where it is shut.
    pub fn bodies(&self) -> impl Iterator<Item = (&Gd<Node>, Affine3A)> {
        self.bodies.iter().filter(|body| body.node.is_instance_valid()).map(|body| (&body.node, body.shut_pose))
    }

    /// The owners of the colliders that are the door, as of the last `openness`. A wall that comes with it is not.
    pub fn colliders(&self) -> SmallVec<[u64; 2]> {
        let has_leaf = self.has_leaf() || self.is_switched_off();
        self.bodies.iter().filter(|body| body.is_of_door || !has_leaf).map(|body| number_of(&body.node)).collect()
    }

    /// None if no shape is in the doorway when it is shut. `open_angle` is in radians. `pose_of` gives a body's present
    /// pose, if it has one.
    pub fn openness(
        &mut self,
        doorway: &Frame,
        open_angle: f32,
        pose_of: impl Fn(&Gd<Node>) -> Option<Affine3A>,
    ) -> Option<f32> {
        self.shapes.find_stale();
        for body in &mut self.bodies {
            if body.follow_parts(&mut self.shapes) {
                self.fitted_to = None;
            }
        }
        let to_doorway = doorway.pose().inverse();
        if self.fitted_to.replace(*doorway) != Some(*doorway) {
            self.bodies.iter_mut().for_each(|body| body.fit(to_doorway, doorway.half_size));
        }
        if !self.has_leaf() {
            return self.is_switched_off().then_some(1.0);
        }
        let mut pieces = Vec::new();
        for body in self.bodies.iter().filter(|body| body.is_of_door) {
            let pose = body.node.is_instance_valid().then(|| pose_of(&body.node)).flatten();
            let placed = |slot: Slot| {
                let part = body.parts.iter().find(|part| part.slot == slot)?;
                Some(Placed::of(&part.collider(to_doorway * pose?, 0)?))
            };
            pieces.extend(body.pieces.iter().map(|&(slot, piece)| (piece, placed(slot))));
        }
        Some(openness(&pieces, doorway.half_size, open_angle))
    }

    fn has_leaf(&self) -> bool {
        self.bodies.iter().any(Body::is_leaf)
    }

    /// Whether some body has had all of its shapes disabled from the start, as a door does that begins open.
    fn is_switched_off(&self) -> bool {
        self.bodies.iter().any(|it| it.shut_parts.is_empty() && it.node.is_instance_valid() && it.source.has_shapes())
    }
}

impl Body {
    /// Returns whether it has got its first parts, which count as shut.
    fn follow_parts(&mut self, shapes: &mut Shapes) -> bool {
        if self.layer == 0 && self.node.is_instance_valid() && self.source.layers() == 0 {
            // It has never collided, so only its pose tells.
            return false;
        }
        let mask = if self.layer == 0 { u32::MAX } else { self.layer };
        let fingerprint = self.source.look(mask).and_then(|look| look.fingerprint);
        let is_same = std::mem::replace(&mut self.fingerprint, fingerprint) == fingerprint;
        if fingerprint.is_none() {
            self.parts.clear();
        } else if !is_same || self.parts.iter().any(|part| part.shape.is_stale()) {
            self.parts = self.source.parts(shapes);
        }
        let has_shape = |parts: &[Part]| parts.iter().any(|part| part.collider(Affine3A::IDENTITY, 0).is_some());
        let is_first = self.pieces.is_empty() && !has_shape(&self.shut_parts) && has_shape(&self.parts);
        if is_first {
            self.shut_parts.clone_from(&self.parts);
        }
        is_first
    }

    fn fit(&mut self, to_doorway: Affine3A, half_size: Vec2) {
        let shut = |part: &Part| Some((part.slot, part.collider(to_doorway * self.shut_pose, 0)?));
        let colliders: Vec<(Slot, Collider)> = self.shut_parts.iter().filter_map(shut).collect();
        self.pieces = colliders.iter().filter_map(|(slot, it)| Some((*slot, Piece::new(it, half_size)?))).collect();
        let corner = half_size.extend(0.0) + half_size.x * FITTINGS;
        let is_fitting = |(_, collider): &(Slot, Collider)| {
            // The shapes of a 2D level have no top.
            let room = if collider.shape.footprints().is_empty() { corner } else { corner.with_y(f32::MAX) };
            Bounds::of([-room, room]).encloses(collider.bounds)
        };
        self.is_of_door = self.is_leaf() || colliders.iter().all(is_fitting);
    }

    fn is_leaf(&self) -> bool {
        self.pieces.iter().any(|(_, piece)| piece.is_in_middle)
    }
}
