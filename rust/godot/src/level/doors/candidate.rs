//! A body that may be a door, and what has been measured of it.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use hammerite_core::doors::{Evidence, Slab};
use hammerite_core::geometry::Collider;
use hammerite_core::route::Router;
use smallvec::SmallVec;

use super::evidence::with_nodes_above;
use crate::level::colliders::{BodyNode, Part, Shapes};
use crate::level::space::LevelSpace;
use crate::support::node_handle::Spatial;

/// One that is no door is tried again after a change near it. With each try it waits longer, up to so many ticks.
const MAX_WAIT: u64 = 8;
/// A change within so many metres, beside its own size, is near.
const NEARBY: f32 = 2.0;
/// A scale that has changed by a smaller share is the same.
const SAME_SCALE: f32 = 1e-3;

pub struct Candidate {
    pub node: Gd<Node>,
    source: BodyNode,
    pub evidence: Evidence,
    /// In the level's space, as it was last measured.
    pub pose: Affine3A,
    /// Each way in which it is a leaf. Mostly one, and none while it has not the form of one.
    pub slabs: SmallVec<[Slab; 2]>,
    /// Its shapes at that time, and their fingerprint.
    parts: Vec<Part>,
    fingerprint: Option<u64>,
    /// The key of the portal that it has been given.
    pub door: Option<u64>,
    /// The level's version near it at the last try.
    version: u64,
    tries: u64,
    next_try: u64,
}

impl Candidate {
    pub fn new(node: Gd<Node>, source: BodyNode, evidence: Evidence, door: Option<u64>) -> Self {
        let (pose, slabs, parts, fingerprint) = Default::default();
        Self { node, source, evidence, pose, slabs, parts, fingerprint, door, version: 0, tries: 0, next_try: 0 }
    }

    /// It has no slab while it is on none of the layers of `mask`.
    pub fn measure(&mut self, mask: u32, shapes: &mut Shapes, space: &LevelSpace) {
        self.slabs.clear();
        let Some(look) = self.source.look(mask) else { return };
        self.pose = space.follow_pose(look.pose, Some(self.pose));
        self.fingerprint = look.fingerprint;
        self.parts = if look.fingerprint.is_some() { self.source.parts(shapes) } else { Vec::new() };
        let solid = self.parts.iter().filter(|part| !part.is_one_way);
        let colliders: Vec<Collider> = solid.filter_map(|part| part.collider(self.pose, 0)).collect();
        self.slabs = Slab::leaves_of(&colliders);
        if self.source.is_loose() {
            // In 2D a gatekeeper is as square as a door that fills its tile.
            self.slabs.retain(|slab| slab.thickness <= slab.frame.half_size.x);
        }
        if self.slabs.is_empty() && self.evidence == Evidence::Marked {
            self.slabs.extend(Slab::round(&colliders).filter(|slab| slab.frame.half_size.min_element() > 0.0));
        }
    }

    pub fn note_try(&mut self, router: &Router, tick: u64) {
        (self.version, self.next_try) = (self.version_near(router), tick + (self.tries / 2).min(MAX_WAIT));
        self.tries += 1;
    }

    /// Whether its form has changed since the last try, or, while that is a leaf's, its place or the level near it.
    pub fn is_due(&mut self, mask: u32, router: &Router, space: &LevelSpace, tick: u64) -> bool {
        let Some(look) = (tick >= self.next_try).then(|| self.source.look(mask)).flatten() else {
            return false;
        };
        let pose = space.follow_pose(look.pose, Some(self.pose));
        let scale_of = |pose: Affine3A| Vec3::from([0, 1, 2].map(|axis| pose.matrix3.col(axis).length()));
        let has_other_form = look.fingerprint != self.fingerprint
            || self.parts.iter().any(|part| part.shape.is_stale())
            || !(scale_of(pose) / scale_of(self.pose)).abs_diff_eq(Vec3::ONE, SAME_SCALE);
        has_other_form || !self.slabs.is_empty() && (pose != self.pose || self.version != self.version_near(router))
    }

    /// Since it was measured.
    pub fn has_moved(&self, space: &LevelSpace) -> bool {
        pose_of(&self.node, space, Some(self.pose)).is_some_and(|pose| pose != self.pose)
    }

    /// The places of the nodes that it may turn round.
    pub fn pivots(&self, joint: Option<Gd<Node>>, space: &LevelSpace) -> Vec<Vec3> {
        let poses = with_nodes_above(&self.node).chain(joint).filter_map(|node| pose_of(&node, space, None));
        poses.map(|pose| pose.translation.into()).collect()
    }

    fn version_near(&self, router: &Router) -> u64 {
        let frame = self.slabs.first().map(|slab| slab.frame);
        let (center, size) = frame.map_or((self.pose.translation.into(), 0.0), |it| (it.center, it.half_size.length()));
        router.versions().near(center, size + NEARBY)
    }
}

fn pose_of(node: &Gd<Node>, space: &LevelSpace, known: Option<Affine3A>) -> Option<Affine3A> {
    let transform = Spatial::of(node.is_instance_valid().then(|| node.clone())?)?.transform()?;
    Some(space.follow_pose(transform, known))
}
