//! The copy of one source of colliders, and how it catches up with a change.

use std::rc::Rc;
use std::time::Instant;

use glam::Affine3A;
use hammerite_core::geometry::{Bounds, ColliderId};
use hammerite_core::route::Router;
use rustc_hash::FxHashMap;

use super::form::Form;
use super::shapes::Shapes;
use super::source::{Part, Source, bits_of};

/// The clock is read after so many parts.
const PARTS_BETWEEN_CHECKS: usize = 32;
/// A frozen rigid body is a wall if it measures so many metres in two directions. A smaller one is a prop.
const WALL_SIZE: f32 = 1.5;

pub struct Body {
    pub source: Source,
    /// The instance id of the object that it belongs to, or 0.
    pub owner: u64,
    /// In the level's space.
    pub pose: Affine3A,
    /// The source's, when the parts were read.
    pub fingerprint: Option<u64>,
    pub is_door: bool,
    /// A character or a rigid body. It is in the copy as a door, or while it is frozen and serves as a wall.
    pub is_loose: bool,
    /// It is in the round of those that are looked at often.
    pub is_near: bool,
    /// The frame in which it was last looked at.
    pub looked_in: u64,
    placed: Vec<(Part, Option<ColliderId>)>,
    /// The parts that the router has yet to get.
    unplaced: Vec<Part>,
    /// The router has never had any of its parts.
    is_new: bool,
}

impl Body {
    pub fn new(source: Source, owner: u64, is_door: bool) -> Self {
        let (placed, unplaced) = Default::default();
        Self {
            is_loose: source.is_loose(),
            source,
            owner,
            pose: Affine3A::IDENTITY,
            fingerprint: None,
            is_door,
            is_near: false,
            looked_in: 0,
            placed,
            unplaced,
            is_new: true,
        }
    }

    pub fn is_placed(&self) -> bool {
        self.unplaced.is_empty()
    }

    pub fn has_stale_shape(&self) -> bool {
        self.placed.iter().map(|(part, _)| part).chain(&self.unplaced).any(|part| part.shape.is_stale())
    }

    /// Takes all parts out of the router, for `place` to put them back.
    pub fn lift(&mut self, router: &mut Router) {
        for (part, id) in self.placed.drain(..) {
            id.into_iter().for_each(|id| router.remove_collider(id));
            self.unplaced.push(part);
        }
    }

    /// Reads the parts again. Those that are as they were stay in the router, so a GridMap changes cell by cell.
    pub fn read_parts(&mut self, shapes: &mut Shapes, router: &mut Router) {
        let key = |part: &Part| (Rc::as_ptr(&part.shape), bits_of(part.pose), part.is_one_way);
        let mut parts = if self.fingerprint.is_some() { self.source.parts(shapes) } else { Vec::new() };
        if self.is_loose && !self.is_door && !self.is_as_large_as_a_wall(&parts) {
            parts.clear();
        }
        if self.placed.is_empty() {
            self.unplaced = parts;
            return;
        }
        let mut is_placed: FxHashMap<_, bool> = parts.iter().map(|part| (key(part), false)).collect();
        self.placed.retain(|(part, id)| {
            let is_kept = is_placed.get_mut(&key(part)).map(|is_placed| *is_placed = true).is_some();
            if let Some(id) = id.filter(|_| !is_kept) {
                router.remove_collider(id);
            }
            is_kept
        });
        self.unplaced = parts.into_iter().filter(|part| !is_placed[&key(part)]).collect();
    }

    /// Gives the router the parts that it lacks. Returns whether it got through all of them by the deadline.
    pub fn place(&mut self, router: &mut Router, deadline: Option<Instant>) -> bool {
        let is_at_hand = |part: &mut Part| deadline.is_none() || part.shape.form.as_ref().is_none_or(Form::is_copied);
        while let Some(part) = self.unplaced.pop_if(is_at_hand) {
            let mut collider = part.collider(self.pose, self.owner);
            if let Some(collider) = &mut collider {
                collider.is_door = self.is_door || part.is_one_way;
            }
            self.placed.push((part, collider.map(|collider| router.add_collider(collider, self.is_new))));
            if self.placed.len().is_multiple_of(PARTS_BETWEEN_CHECKS)
                && deadline.is_some_and(|deadline| Instant::now() > deadline)
            {
                return false;
            }
        }
        self.is_new &= self.placed.is_empty() || !self.is_placed();
        self.is_placed()
    }

    fn is_as_large_as_a_wall(&self, parts: &[Part]) -> bool {
        let colliders = parts.iter().filter_map(|part| part.collider(Affine3A::IDENTITY, self.owner));
        let half_size = colliders.map(|collider| collider.bounds).fold(Bounds::EMPTY, Bounds::union).half_size();
        let size_along = |axis: usize| 2.0 * half_size[axis] * self.pose.matrix3.col(axis).length();
        (0..3).filter(|&axis| size_along(axis) >= WALL_SIZE).count() >= 2
    }
}
