//! Pays what the copy owes: what is urgent before any route, and the rest before a route that can reach it, or at leisure.

use std::time::Instant;

use hammerite_core::geometry::Bounds;

use super::{ColliderWatch, SourceKey, Target};
use crate::level::colliders::PieceKey;
use crate::level::deadline::has_time;

/// A piece that has not moved for so many ticks has come to rest.
const TICKS_TO_REST: u64 = 30;

impl ColliderWatch {
    /// Follows the changes that Godot has told of, until the deadline if there is one.
    pub fn catch_up(&mut self, deadline: Option<Instant>, target: &mut Target) {
        if self.tools.shapes.find_stale() {
            // A large grid finds its stale shapes among its few kinds of cell.
            self.debts.sources.extend(&self.open_ended);
            let not_of_grid = self.pieces.iter().filter(|(_, piece)| !matches!(piece.key, PieceKey::Block(_)));
            not_of_grid.filter(|(_, it)| it.copy.has_stale_shape()).for_each(|(it, _)| self.debts.urgent.push(it));
        }
        self.debts.sources.extend(self.edited.lock().drain(..).map(SourceKey::Node));
        self.glance(SourceKey::SolidCells, target);
        self.pay(deadline, target);
    }

    /// Has the next `catch_up` look at everything.
    pub fn doubt_all(&mut self) {
        self.tools.lists_all = true;
        self.debts.sources.extend(self.sources.keys());
        let all: Vec<u32> = self.pieces.iter().map(|(piece, _)| piece).collect();
        all.into_iter().for_each(|piece| self.owe(piece));
    }

    /// Whether the copy has all that any route needs, but for what `pay_in` adds.
    pub fn is_caught_up(&self) -> bool {
        !self.debts.has_urgent()
    }

    /// Whether the level has gained a part that is not in the copy yet.
    pub fn has_newcomers(&self) -> bool {
        let is_new = |piece: u32| self.pieces.get(piece).is_some_and(|piece| piece.copy.is_new);
        !self.debts.nodes.is_empty() || self.debts.urgent.iter().any(is_new)
    }

    /// Whether more is yet to be read than has been.
    pub fn is_mostly_new(&self) -> bool {
        let unread = self.debts.urgent.iter().count();
        self.debts.nodes.len() + unread > self.pieces.len().saturating_sub(unread)
    }

    pub fn has_deferred(&self) -> bool {
        !self.debts.deferred.is_empty()
    }

    /// Whether the world has colliders that the copy is yet to get.
    pub fn owes_any(&self) -> bool {
        self.has_deferred() || !self.debts.moving.is_empty()
    }

    /// Before routes that stay within `bounds`: puts into the copy all that it owes there, and over and under there.
    pub fn pay_in(&mut self, bounds: Bounds, target: &mut Target) {
        let bounds = bounds.at_any_height();
        self.place_moving(|_, other| other.touches(bounds), target);
        while !self.pay_deferred_in(bounds, None, target) {}
    }

    /// Returns false if there was any to pay, which may have led to more.
    pub fn pay_deferred_in(&mut self, bounds: Bounds, deadline: Option<Instant>, target: &mut Target) -> bool {
        let mut owed = if self.has_deferred() { self.pieces.within(bounds) } else { Vec::new() };
        owed.retain(|&piece| self.debts.deferred.has(piece));
        owed.iter().take_while(|_| has_time(deadline)).for_each(|&piece| self.follow(piece, deadline, target));
        self.pay(deadline, target);
        owed.is_empty()
    }

    pub fn pay_deferred(&mut self, deadline: Instant, target: &mut Target) {
        while has_time(Some(deadline))
            && let Some(piece) = self.debts.deferred.pop()
        {
            self.follow(piece, Some(deadline), target);
        }
    }

    /// Puts the pieces that move near a recent route back into the copy.
    pub fn place_moving_near_ends(&mut self, target: &mut Target) {
        self.place_moving(|this, bounds| this.rounds.is_near(bounds), target);
    }

    /// Once in a frame.
    pub(super) fn find_pieces_at_rest(&mut self, tick: u64, target: &mut Target) {
        let is_still = |moved_in: &u64| moved_in + TICKS_TO_REST < tick;
        let still = self.debts.moving.iter().filter(|(piece, it)| is_still(it) && !self.debts.deferred.has(**piece));
        for piece in Vec::from_iter(still.map(|(&piece, _)| piece)) {
            self.look_at(piece, target);
            if self.debts.moving.get(&piece).is_some_and(is_still) {
                self.debts.deferred.push(piece);
            }
        }
    }

    /// What is urgent.
    pub fn pay(&mut self, deadline: Option<Instant>, target: &mut Target) {
        let mut unfinished = Vec::new();
        while self.debts.has_urgent() && has_time(deadline) {
            if let Some(piece) = self.debts.urgent.pop() {
                self.follow(piece, deadline, target);
                // It waits for the copy of a large shape.
                if self.debts.urgent.has(piece) {
                    self.debts.urgent.remove(piece);
                    unfinished.push(piece);
                }
            } else if let Some(source) = self.debts.sources.pop_front() {
                self.glance(source, target);
            } else if let Some(node) = self.debts.nodes.pop_front() {
                self.admit_node(node, target);
                self.glance(SourceKey::Node(node), target);
            }
        }
        unfinished.into_iter().for_each(|piece| self.debts.urgent.push(piece));
        self.tools.lists_all &= !self.debts.sources.is_empty();
    }

    fn place_moving(&mut self, is_wanted: impl Fn(&Self, Bounds) -> bool, target: &mut Target) {
        let wanted =
            self.debts.moving.keys().filter(|&&it| self.pieces.get(it).is_some_and(|it| is_wanted(self, it.bounds)));
        let mut wanted: Vec<u32> = wanted.copied().collect();
        wanted.sort_unstable();
        wanted.into_iter().for_each(|piece| self.debts.urgent.push(piece));
        self.pay(None, target);
    }

    /// The piece may have changed.
    pub(super) fn owe(&mut self, number: u32) {
        let (Some(piece), true) = (self.pieces.get(number), self.is_flat()) else {
            return self.debts.urgent.push(number);
        };
        // In 3D the air is worked out for the level as a whole. A body has no place until it is read.
        let can_wait = !self.is_in_editor && self.sources[&piece.source].source.has_cells() && !piece.bounds.is_empty();
        if can_wait { self.debts.deferred.push(number) } else { self.debts.urgent.push(number) }
    }
}
