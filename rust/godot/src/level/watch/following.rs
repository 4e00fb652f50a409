//! Brings the copy of one source or piece up to date.

use std::time::Instant;

use godot::classes::Engine;
use godot::obj::Singleton;
use hammerite_core::geometry::Bounds;

use super::copy::PieceCopy;
use super::{ColliderWatch, Piece, SourceKey, Target};
use crate::level::colliders::PieceKey;

/// What lies within so many metres of a piece that has moved may have moved with it.
const TOUCHING: f32 = 0.5;
/// The fingerprint of a piece that its source was not known to have.
const NOTHING: u64 = u64::MAX;

impl ColliderWatch {
    pub(super) fn pieces_of(&self, source: SourceKey) -> Vec<u32> {
        self.sources.get(&source).map(|watched| watched.pieces.values().copied().collect()).unwrap_or_default()
    }

    /// Follows a source's pose and its list of pieces. Returns the work that it took.
    pub(super) fn glance(&mut self, key: SourceKey, target: &mut Target) -> usize {
        let Some(watched) = self.sources.get_mut(&key).filter(|it| it.looked_in != self.look) else { return 0 };
        if let (SourceKey::Node(id), Some(body)) = (key, &watched.frozen)
            && body.is_frozen() == Some(false)
        {
            self.admit_node(id, target);
            return 1;
        }
        let is_new = std::mem::replace(&mut watched.looked_in, self.look) == 0;
        let context = &mut self.tools.context(watched, target.router.obstacles());
        let Some(glance) = watched.source.glance(context) else {
            self.dismiss(key, target);
            return 1;
        };
        if watched.source.has_unlisted_pieces() && !self.open_ended.contains(&key) {
            self.open_ended.push(key);
        }
        let pose = target.space.follow_pose(glance.pose, Some(watched.pose));
        if std::mem::replace(&mut watched.pose, pose) != pose {
            self.pieces_of(key).into_iter().for_each(|piece| self.note_move(piece, target));
        }
        if glance.is_all_news {
            self.pieces_of(key).into_iter().for_each(|piece| self.owe(piece));
        }
        for piece in glance.news {
            self.piece_for(key, piece, None, is_new).into_iter().for_each(|piece| self.owe(piece));
        }
        glance.cost
    }

    /// Reads the piece if it has changed, and gives the router that, unless it is on the move. Returns the work that it took.
    pub(super) fn look_at(&mut self, piece: u32, target: &mut Target) -> usize {
        let cost = self.read_if_changed(piece, target);
        if !self.debts.moving.contains_key(&piece) {
            self.place(piece, None, target);
        }
        cost
    }

    /// As `look_at`, also if it is on the move. What the deadline leaves undone is urgent.
    pub(super) fn follow(&mut self, number: u32, deadline: Option<Instant>, target: &mut Target) {
        self.read_if_changed(number, target);
        let has_moved = self.debts.moving.contains_key(&number);
        self.debts.forget(number);
        self.place(number, deadline, target);
        // A ship has to move as a whole, whichever of its pieces is seen to move first.
        if let Some(piece) = self.pieces.get(number).filter(|_| has_moved && deadline.is_none()) {
            for other in self.pieces.within(piece.bounds.grown(TOUCHING)) {
                if self.pieces.get(other).is_some_and(|it| it.looked_in != self.look)
                    || self.debts.moving.contains_key(&other)
                {
                    self.debts.urgent.push(other);
                }
            }
        }
    }

    /// Looks at these pieces of a source, of which it may not have all, and may have some that are not known yet.
    pub(super) fn look_for(&mut self, source: SourceKey, pieces: Vec<PieceKey>, target: &mut Target) {
        for key in pieces {
            let Some(watched) = self.sources.get_mut(&source) else { return };
            if let Some(&piece) = watched.pieces.get(&key) {
                self.look_at(piece, target);
            } else if self.missing.insert((source, key)) {
                let context = &mut self.tools.context(watched, target.router.obstacles());
                if watched.source.look_at(key, context).is_some()
                    && let Some(piece) = self.piece_for(source, key, Some(NOTHING), false)
                {
                    self.look_at(piece, target);
                }
            }
        }
        self.pay(None, target);
    }

    pub(super) fn remove_piece(&mut self, number: u32, target: &mut Target) {
        let Some(mut piece) = self.pieces.remove(number) else { return };
        piece.copy.lift(target.router);
        self.has_new_floor |= !piece.copy.floors.is_empty();
        self.sources.get_mut(&piece.source).and_then(|watched| watched.pieces.remove(&piece.key));
        self.voters.note_change(piece.bounds, Bounds::EMPTY);
        self.placeless.remove(&number);
        self.debts.forget(number);
        self.rounds.remove();
    }

    /// Adds it, with this fingerprint, unless it is known. `is_new` is whether it is a new part of the level.
    fn piece_for(&mut self, source: SourceKey, key: PieceKey, fingerprint: Option<u64>, is_new: bool) -> Option<u32> {
        let is_flat = self.is_flat();
        let watched = self.sources.get_mut(&source)?;
        let (room, has_cells) = (watched.source.room_of(key), watched.source.has_cells());
        let number = *watched.pieces.entry(key).or_insert_with(|| {
            // A level is ready before its far tiles are read.
            let copy = PieceCopy::new(is_new && !(is_flat && has_cells));
            let (own_bounds, bounds, is_restless) =
                (Bounds::EMPTY, Bounds::EMPTY, watched.is_made_to_move || watched.is_door);
            let piece = Piece { source, key, own_bounds, bounds, fingerprint, looked_in: 0, is_restless, copy };
            let number = self.pieces.insert(piece, bounds);
            self.rounds.add(number, if room.is_empty() { None } else { Some(room.moved(&watched.pose)) });
            number
        });
        if has_cells {
            self.locate(number, |known| known.union(room));
        }
        Some(number)
    }

    fn read_if_changed(&mut self, number: u32, target: &mut Target) -> usize {
        let Some(source) = self.pieces.get(number).map(|piece| piece.source) else { return 0 };
        let cost = self.glance(source, target);
        self.debts.urgent.remove(number);
        if !self.debts.moving.contains_key(&number) {
            self.debts.deferred.remove(number);
        }
        let piece = self.pieces.get_mut(number).filter(|piece| piece.source == source && piece.looked_in != self.look);
        let (Some(piece), Some(watched)) = (piece, self.sources.get_mut(&source)) else { return cost };
        piece.looked_in = self.look;
        let context = &mut self.tools.context(watched, target.router.obstacles());
        let (key, before, look) = (piece.key, piece.fingerprint, watched.source.look_at(piece.key, context));
        let cost = cost + look.as_ref().map_or(1, |look| look.cost);
        let now = look.map(|look| look.fingerprint);
        // A grid follows its own shapes, and changes its fingerprints for them.
        if now.is_some() && now == before && (watched.source.has_cells() || !piece.copy.has_stale_shape()) {
            return cost;
        }
        self.altered_doors.extend(watched.is_door.then_some(watched.owner));
        self.alterations += u64::from(!watched.is_door && (now.is_some() || before != Some(NOTHING)));
        // Changes come in clusters, and that is how a grid is seen to grow.
        let has_changed = before.is_some() && now.or(Some(NOTHING)) != before;
        let beside = if has_changed { watched.source.pieces_beside(key) } else { Vec::new() };
        if now.is_some() {
            piece.fingerprint = now;
            self.has_new_floor |= piece.copy.replace(watched.source.read(key, context));
            if has_changed && !watched.source.has_cells() {
                piece.is_restless = true;
                self.rounds.count_as_near(number);
            }
        } else {
            self.remove_piece(number, target);
        }
        for key in beside {
            self.piece_for(source, key, Some(NOTHING), false).into_iter().for_each(|piece| self.owe(piece));
        }
        cost
    }

    fn place(&mut self, number: u32, deadline: Option<Instant>, target: &mut Target) {
        let Some(piece) = self.pieces.get_mut(number).filter(|piece| !piece.copy.is_placed()) else { return };
        let watched = &self.sources[&piece.source];
        if !piece.copy.place(watched.pose, watched.owner, watched.is_door, deadline, target.router) {
            return self.debts.urgent.push(number);
        }
        if let Some(bounds) = piece.copy.take_new_bounds() {
            let room = watched.source.room_of(piece.key);
            self.locate(number, |_| bounds.union(room));
        }
    }

    /// It has been seen somewhere else than the copy has it.
    fn note_move(&mut self, number: u32, target: &mut Target) {
        self.locate(number, |known| known);
        let Some(piece) = self.pieces.get_mut(number) else { return };
        let is_door = self.sources[&piece.source].is_door;
        piece.copy.lift(target.router);
        self.has_new_floor |= !piece.copy.floors.is_empty();
        // A door's colliders are in the way of nothing, wherever they are.
        self.moves += u64::from(!is_door);
        if !matches!(piece.key, PieceKey::Block(_)) {
            piece.is_restless = true;
            self.rounds.count_as_near(number);
        }
        if is_door || self.is_in_editor || piece.bounds.is_empty() {
            self.debts.urgent.push(number);
        } else {
            self.debts.moving.insert(number, Engine::singleton().get_physics_frames());
            target.router.doubt_routes_in(piece.bounds);
        }
    }

    /// `own_bounds` gets the piece's bounds in its source's space, and gives them as they are now.
    fn locate(&mut self, number: u32, own_bounds: impl FnOnce(Bounds) -> Bounds) {
        let Some(piece) = self.pieces.get_mut(number) else { return };
        piece.own_bounds = own_bounds(piece.own_bounds);
        let moved =
            Some(piece.own_bounds).filter(|it| !it.is_empty()).map(|it| it.moved(&self.sources[&piece.source].pose));
        let bounds = moved.filter(|bounds| bounds.is_in_range()).unwrap_or(Bounds::EMPTY);
        let before = std::mem::replace(&mut piece.bounds, bounds);
        if bounds.is_empty() {
            self.placeless.insert(number);
            self.rounds.count_as_near(number);
        } else if before.is_empty() {
            self.placeless.remove(&number);
        }
        if before != bounds {
            self.voters.note_change(before, bounds);
            self.pieces.set_bounds(number, bounds);
        }
    }
}
