//! What the router has of one piece, and how that catches up with a change.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use glam::Affine3A;
use hammerite_core::geometry::{Bounds, ColliderId};
use hammerite_core::mesh::Polygons;
use hammerite_core::route::Router;
use rustc_hash::FxHashMap;

use super::borders::Borders;
use crate::level::colliders::{Contents, LossyCell, Part};
use crate::level::deadline::has_time;
use crate::support::convert::bits_of;

/// The clock is read after so many parts.
const PARTS_BETWEEN_CHECKS: usize = 32;

#[derive(Default)]
pub struct PieceCopy {
    /// With no id for one that blocks nothing.
    placed: Vec<(Part, Option<ColliderId>)>,
    /// The parts that the router has yet to get.
    unplaced: Vec<Part>,
    /// Those that it has yet to lose, by their poses. A part that comes at the same pose is likely to be an edit of one.
    outdated: Vec<([u32; 12], ColliderId)>,
    lossy: Vec<LossyCell>,
    borders: Borders,
    pub floors: Vec<Arc<Polygons>>,
    is_placed: bool,
    has_new_bounds: bool,
    /// It is a new part of the level, and the router has never had any of its parts.
    pub is_new: bool,
}

impl PieceCopy {
    pub fn new(is_new: bool) -> Self {
        Self { is_new, is_placed: true, ..Self::default() }
    }

    pub fn is_placed(&self) -> bool {
        self.is_placed
    }

    pub fn has_stale_shape(&self) -> bool {
        self.parts().any(|part| part.shape.is_stale())
    }

    /// In its source's space, once after each `replace`. It waits for the copies of the shapes.
    pub fn take_new_bounds(&mut self) -> Option<Bounds> {
        std::mem::take(&mut self.has_new_bounds)
            .then(|| self.parts().map(Part::bounds).fold(Bounds::EMPTY, Bounds::union))
    }

    /// Takes all out of the router, for `place` to put it back.
    pub fn lift(&mut self, router: &mut Router) {
        self.outdated.drain(..).for_each(|(_, id)| router.remove_collider(id));
        for (part, id) in self.placed.drain(..) {
            id.into_iter().for_each(|id| router.remove_collider(id));
            self.unplaced.push(part);
        }
        self.borders.clear(router);
        self.is_placed = false;
    }

    /// The parts that are as they were stay in the router. Returns whether the floor differs.
    pub fn replace(&mut self, Contents { parts, lossy, floors }: Contents) -> bool {
        let key = |part: &Part| (Rc::as_ptr(&part.shape), bits_of(part.pose), part.is_one_way);
        self.unplaced = parts;
        if !self.placed.is_empty() {
            let mut is_placed: FxHashMap<_, bool> = self.unplaced.iter().map(|part| (key(part), false)).collect();
            self.placed.retain(|(part, id)| {
                let is_kept = is_placed.get_mut(&key(part)).map(|is_placed| *is_placed = true).is_some();
                self.outdated.extend(id.filter(|_| !is_kept).map(|id| (bits_of(part.pose), id)));
                is_kept
            });
            self.unplaced.retain(|part| !is_placed[&key(part)]);
        }
        (self.lossy, self.is_placed, self.has_new_bounds) = (lossy, false, true);

        // The router knows a region that is as it was by its address.
        let before = std::mem::take(&mut self.floors);
        self.floors
            .extend(floors.into_iter().map(|floor| before.iter().find(|it| **it == floor).cloned().unwrap_or(floor)));
        self.floors != before
    }

    /// Gives the router what it lacks. Returns whether it got through all of that by the deadline.
    pub fn place(
        &mut self,
        pose: Affine3A,
        owner: u64,
        is_door: bool,
        deadline: Option<Instant>,
        router: &mut Router,
    ) -> bool {
        let is_at_hand = |part: &mut Part| deadline.is_none() || part.shape.is_copied();
        while let Some(part) = self.unplaced.pop_if(is_at_hand) {
            let id = part.collider(pose, owner).map(|mut collider| {
                collider.is_door = is_door || part.is_one_way;
                let is_former = |(own_pose, _): &([u32; 12], _)| *own_pose == bits_of(part.pose);
                // Only a mesh or a height map is worth the search.
                match collider.shape.can_be_edited().then(|| self.outdated.iter().position(is_former)).flatten() {
                    Some(at) => router.replace_collider(self.outdated.swap_remove(at).1, collider),
                    None => router.add_collider(collider, self.is_new),
                }
            });
            self.placed.push((part, id));
            if self.placed.len().is_multiple_of(PARTS_BETWEEN_CHECKS) && !has_time(deadline) {
                break;
            }
        }
        if self.unplaced.is_empty() {
            self.outdated.drain(..).for_each(|(_, id)| router.remove_collider(id));
            self.borders.replace(&self.lossy, pose, owner, router);
            self.unplaced.shrink_to_fit();
            self.is_new &= self.placed.is_empty();
            self.is_placed = true;
        }
        self.is_placed
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.placed.iter().map(|(part, _)| part).chain(&self.unplaced)
    }
}
