//! Chooses the pieces to look at for a frame, a place or a line. All points and bounds are in the level's space.

use glam::{Affine3A, Vec3};
use hammerite_core::geometry::Bounds;

use super::rounds::{MAX_OWED_LOOKS, Ring};
use super::{ColliderWatch, SourceKey, Target};
use crate::level::colliders::{PieceKey, Source};
use crate::level::space::{LevelSpace, Witness};
use crate::support::convert::{id_of, inverse_of};

/// What lies within so many metres of a sound or an ear may be what it stands on.
const AT_HAND: f32 = 2.0;

/// Which pieces a look takes in.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    /// Those of grids.
    Cells,
    /// Also those that block nothing just now, wherever they are.
    All,
}

impl ColliderWatch {
    /// Whenever much of the game may have run. The near pieces wait for `take_owed_looks`.
    pub fn begin_round(&mut self, tick: u64) {
        if self.rounds.begin_frame(tick, self.pieces.len()) {
            let is_wanted = |number: u32| {
                self.placeless.contains(&number) || self.pieces.get(number).is_some_and(|it| it.is_restless)
            };
            self.rounds.draw_up(&self.pieces, is_wanted);
        }
    }

    /// Once in a frame.
    pub fn look_far_round(&mut self, tick: u64, target: &mut Target) {
        for ring in [Ring::Middle, Ring::Far] {
            self.take_turns(ring, ring.looks_per_frame(), target);
        }
        self.debts.nodes.extend(self.thawed.find_frozen());
        self.find_pieces_at_rest(tick, target);
    }

    pub fn owes_looks(&self) -> bool {
        self.rounds.owed_looks > 0 || !self.debts.unseen.is_empty()
    }

    /// At most so many in the near ring, and as many at new places.
    pub fn take_owed_looks(&mut self, most: usize, target: &mut Target) {
        let looks = self.rounds.owed_looks.min(most);
        self.rounds.owed_looks -= looks;
        self.take_turns(Ring::Near, looks, target);
        self.look_at_unseen(most.min(MAX_OWED_LOOKS), target);
    }

    /// Before a route from or to `point`. Returns whether no route has lately come near it. The pieces there may then not
    /// have had a look for a long time, and are left to `look_at_unseen`.
    pub fn note_end(&mut self, point: Vec3) -> bool {
        let Some(mut near) = self.rounds.note_end(point, &self.pieces) else { return false };
        near.retain(|&piece| !self.is_looked_at_before_routes(piece));
        near.into_iter().for_each(|piece| self.debts.unseen.push(piece));
        true
    }

    /// Takes about so many of the looks that new places are owed. Returns whether there were any.
    pub fn look_at_unseen(&mut self, looks: usize, target: &mut Target) -> bool {
        let (has_any, mut work) = (!self.debts.unseen.is_empty(), 0);
        while work < looks
            && let Some(piece) = self.debts.unseen.pop()
        {
            work += self.look_at(piece, target);
        }
        self.place_moving_near_ends(target);
        has_any
    }

    /// A point for each place where routes have lately been asked for.
    pub fn recent_ends(&self) -> impl Iterator<Item = Vec3> {
        self.rounds.recent_ends()
    }

    /// Looks at what a sound or an ear may stand on.
    pub fn look_beside(&mut self, point: Vec3, target: &mut Target) {
        self.look_at_all(self.pieces.within(Bounds::around(point, AT_HAND)), target);
    }

    /// It keeps within `radius` of `center`. In a large grid it keeps to the blocks round that, whatever their size.
    pub fn look_in(&mut self, bounds: Bounds, center: Vec3, radius: f32, sort: Sort, target: &mut Target) {
        let portal_changes = target.router.obstacles().portal_changes;
        if std::mem::replace(&mut self.portal_changes, portal_changes) != portal_changes && self.is_flat() {
            // A portal may have taken the place of a cell, or given it back.
            self.begin_look(false);
        }
        let mut pieces = self.pieces.within(bounds.cut_to(Bounds::around(center, radius)));
        pieces.extend(&self.placeless);
        pieces.retain(|&piece| self.is_of(sort, piece));
        self.look_at_all(pieces, target);
        self.look_for_unlisted(target, |source, to_own| {
            source.pieces_in(bounds.moved(&to_own), to_own.transform_point3(center))
        });
    }

    pub fn look_along(&mut self, [from, to]: [Vec3; 2], sort: Sort, target: &mut Target) {
        let mut pieces = self.pieces.along(from, to);
        pieces.retain(|&piece| self.is_of(sort, piece));
        self.look_at_all(pieces, target);
        self.look_for_unlisted(target, |source, to_own| {
            source.pieces_along(to_own.transform_point3(from), to_own.transform_point3(to))
        });
    }

    /// Looks at all pieces of one collider's owner.
    pub fn look_at_owner(&mut self, owner: u64, target: &mut Target) {
        if let Some(id) = id_of(owner) {
            self.look_at_all(self.pieces_of(SourceKey::Node(id)), target);
        }
    }

    /// For when the level's space has moved: finds the sources that have not moved with it.
    pub fn look_at_poses(&mut self, space: &LevelSpace) {
        let left_behind = self.sources.iter().filter(|(_, watched)| {
            watched.source.pose().is_some_and(|pose| space.follow_pose(pose, Some(watched.pose)) != watched.pose)
        });
        self.debts.sources.extend(left_behind.map(|(key, _)| key));
    }

    /// Some sources from all over the level, the large ones most likely.
    pub fn witnesses(&mut self) -> Vec<Witness> {
        let may_vote = |source| self.sources.get(source).is_some_and(|it| !it.is_door && it.frozen.is_none());
        let weights =
            self.pieces.iter().filter(|(_, it)| may_vote(&it.source)).map(|(_, it)| (it.source, it.bounds.area()));
        let witness = |&(source, weight): &(SourceKey, f32)| {
            let watched = self.sources.get(&source)?;
            Some(Witness { pose: watched.source.pose()?, known: watched.pose, weight })
        };
        self.voters.current(weights).iter().filter_map(witness).collect()
    }

    /// Follows what the source itself tells of.
    pub(super) fn look_at_source(&mut self, source: SourceKey, target: &mut Target) {
        self.glance(source, target);
        self.pay(None, target);
    }

    /// An open-ended source has its pieces looked for by place, within its own limits.
    fn is_of(&self, sort: Sort, piece: u32) -> bool {
        let source = self.pieces.get(piece).and_then(|piece| self.sources.get(&piece.source)).map(|it| &it.source);
        source.is_some_and(|source| !source.has_unlisted_pieces() && (sort == Sort::All || source.has_cells()))
    }

    fn look_at_all(&mut self, pieces: Vec<u32>, target: &mut Target) {
        pieces.into_iter().for_each(|piece| _ = self.look_at(piece, target));
        self.pay(None, target);
    }

    /// `choose` gets each open-ended source, with the transform from the level's space to its own.
    fn look_for_unlisted(&mut self, target: &mut Target, choose: impl Fn(&dyn Source, Affine3A) -> Vec<PieceKey>) {
        for key in self.open_ended.clone() {
            self.glance(key, target);
            let watched = self.sources.get(&key).filter(|watched| watched.source.has_unlisted_pieces());
            let pieces = watched.and_then(|watched| Some(choose(&*watched.source, inverse_of(watched.pose)?)));
            self.look_for(key, pieces.unwrap_or_default(), target);
        }
    }

    fn take_turns(&mut self, ring: Ring, work: usize, target: &mut Target) {
        self.rounds.of(ring).start_lap(work);
        let mut done = 0;
        while let Some(piece) = self.rounds.of(ring).next_turn() {
            let is_making_up = done >= ring.looks_per_frame();
            let cost =
                if is_making_up && self.is_looked_at_before_routes(piece) { 0 } else { self.look_at(piece, target) };
            self.rounds.of(ring).charge(cost);
            done += cost;
        }
    }

    /// In 2D the cells round a sound are, so there is no need to make up for the looks that they have missed.
    fn is_looked_at_before_routes(&self, piece: u32) -> bool {
        let watched = self.pieces.get(piece).and_then(|piece| self.sources.get(&piece.source));
        self.is_flat() && watched.is_some_and(|watched| watched.source.has_cells())
    }
}
