//! Sources come and go.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use godot::classes::{GridMap, TileMapLayer};
use godot::prelude::*;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ColliderWatch, SourceKey, Target, Watched};
use crate::level::colliders::{Body, BodyNode, GridMapCells, Lattice, RayHit, ServerShape, Source};
use crate::level::flat::{SolidCellSource, SolidCells, TileLayer};
use crate::support::convert::{id_of, inverse_of, number_of_id};
use crate::support::space::world_id_of;

/// A face is looked for along so many metres of a ray, on each side of where the ray has hit.
const PROBE: f32 = 0.05;

impl ColliderWatch {
    /// The nodes have entered or left the tree, or gained or lost a shape.
    pub fn note_nodes(&mut self, nodes: Vec<InstanceId>) {
        self.debts.nodes.extend(nodes);
    }

    /// `explain` names the manager for its cells, and its metadata counts for them.
    pub fn watch_solid_cells(&mut self, grid: Arc<Mutex<SolidCells>>, manager: InstanceId, target: &mut Target) {
        self.dismiss(SourceKey::SolidCells, target);
        self.admit(SourceKey::SolidCells, SolidCellSource::new(grid, manager), number_of_id(manager));
    }

    /// The colliders of these owners are doors from now on, and all others are not.
    pub fn set_doors(&mut self, doors: FxHashSet<u64>, target: &mut Target) {
        let before = std::mem::replace(&mut self.doors, doors);
        let mut changed: Vec<InstanceId> =
            before.symmetric_difference(&self.doors).copied().filter_map(id_of).collect();
        changed.sort_unstable();
        for id in changed {
            self.dismiss(SourceKey::Node(id), target);
            self.admit_node(id, target);
            self.glance(SourceKey::Node(id), target);
            // The level has gained nothing by that.
            for piece in self.pieces_of(SourceKey::Node(id)) {
                self.pieces.get_mut(piece).into_iter().for_each(|piece| piece.copy.is_new = false);
                self.follow(piece, None, target);
            }
        }
    }

    /// Asks the physics server what is on a line in the level's space, and copies what the copy has missed. That is the
    /// only way to find a body that was made on the server alone. It goes on behind `depth` walls.
    pub fn scout(&mut self, [from, to]: [Vec3; 2], depth: usize, target: &mut Target) {
        if !self.tools.rays.are_available() {
            return;
        }
        let (space, along, mut walls) = (target.space, (to - from).normalize_or_zero() * PROBE, 0);
        let mut ray = self.tools.rays.start([from, to].map(|end| space.to_server(end)));
        while walls <= depth
            && let Some(hit) = self.tools.rays.next_hit(&mut ray)
        {
            let point = space.of_server(hit.point);
            let probe = [point - along, point + along];
            let is_known = target.router.obstacles().colliders.block(probe[0], probe[1]);
            walls += usize::from(is_known || self.follow_hit(&hit, probe, target));
        }
    }

    pub(super) fn admit_node(&mut self, id: InstanceId, target: &mut Target) {
        let (key, owner) = (SourceKey::Node(id), number_of_id(id));
        let node = Gd::<Node>::try_from_instance_id(id).ok().filter(|node| world_id_of(node) == Some(self.world));
        self.thawed.remove(id);
        let Some(node) = node else { return self.dismiss(key, target) };
        let body = BodyNode::of(node.clone());
        let loose = body.clone().filter(|body| body.is_loose() && !self.doors.contains(&owner));
        if let Some(body) = loose.clone().filter(|body| body.is_frozen() != Some(true)) {
            self.dismiss(key, target);
            return self.thawed.add(id, body);
        }
        if self.sources.contains_key(&key) {
            return;
        }
        if let Some(body) = body {
            let is_made_to_move = body.is_made_to_move();
            let watched = self.admit(key, Body::new(body, loose.is_some()), owner);
            (watched.frozen, watched.is_made_to_move) = (loose, is_made_to_move);
            return;
        }
        godot::classes::match_class! { node,
            layer @ TileMapLayer => {
                self.admit(key, Lattice::new(TileLayer::new(layer, &self.edited)), owner);
                self.has_new_tiles = true;
            },
            grid @ GridMap => {
                self.admit(key, Lattice::new(GridMapCells::new(grid, &self.edited)), owner);
            },
        }
    }

    pub(super) fn dismiss(&mut self, key: SourceKey, target: &mut Target) {
        if let Some(watched) = self.sources.remove(&key) {
            watched.pieces.into_values().for_each(|piece| self.remove_piece(piece, target));
            self.open_ended.retain(|other| *other != key);
            self.alterations += u64::from(!watched.is_door);
        }
    }

    fn admit(&mut self, key: SourceKey, source: impl Source + 'static, owner: u64) -> &mut Watched {
        let watched = Watched {
            source: Box::new(source),
            owner,
            pose: Affine3A::IDENTITY,
            is_door: self.doors.contains(&owner),
            frozen: None,
            is_made_to_move: matches!(key, SourceKey::Server(_)),
            looked_in: 0,
            pieces: FxHashMap::default(),
        };
        self.sources.entry(key).insert_entry(watched).into_mut()
    }

    /// For a hit on a face that the copy lacks. `probe` is a short line through it. Returns whether it is of the level.
    fn follow_hit(&mut self, hit: &RayHit, probe: [Vec3; 2], target: &mut Target) -> bool {
        if let Some(id) = hit.owner {
            let key = SourceKey::Node(id);
            if !self.sources.contains_key(&key) {
                self.admit_node(id, target);
            }
            self.look_at_source(key, target);
            if let Some(Watched { source, pose, .. }) = self.sources.get_mut(&key)
                && let Some(piece) =
                    source.piece_hit(hit, inverse_of(*pose).unwrap_or_default().transform_point3(probe[1]))
            {
                self.look_for(key, vec![piece], target);
                return true;
            }
        }
        let (key, is_stray) = (
            SourceKey::Server(hit.shape),
            hit.owner.is_none_or(may_own_strays) && self.tools.rays.is_of_static_body(hit),
        );
        if is_stray {
            // One that is known has moved off the line that was to find it, or has another shape.
            self.look_at_source(key, target);
            if !self.sources.contains_key(&key) {
                let line = probe.map(|end| target.space.to_server(end));
                self.admit(key, ServerShape::new(hit.shape, line), hit.owner.map_or(0, number_of_id));
                self.look_at_source(key, target);
                self.has_found_strays = true;
            }
        }
        is_stray
    }
}

/// Characters and rigid bodies block no sound. A frozen one that serves as a wall is read as a node, and so are the layers
/// of a `TileMap`, which name that as their owner.
fn may_own_strays(owner: InstanceId) -> bool {
    let Ok(owner) = Gd::<Object>::try_from_instance_id(owner) else { return false };
    let is_other = owner.is_class("TileMap") || owner.is_class("SoftBody3D");
    !is_other && !owner.try_cast().ok().and_then(BodyNode::of).is_some_and(|node| node.is_loose())
}
