//! Keeps the core's copy of the colliders in step with the world's.
//!
//! Each source of colliders is a set of pieces that have a place. A piece is read when Godot tells of a change, or when a
//! look at it shows one (`following.rs`). Nothing tells of most changes, so the pieces near a route get a look before it
//! (`looking.rs`), and all take turns, the near ones most often (`rounds.rs`).

mod admission;
mod borders;
mod copy;
mod debts;
mod following;
mod looking;
mod paying;
mod rounds;
mod thawed;
mod voters;

use glam::Affine3A;
use godot::classes::Engine;
use godot::prelude::*;
use hammerite_core::geometry::{Bounds, BoundsTree, Obstacles};
use hammerite_core::mesh::Region;
use hammerite_core::route::Router;
use rustc_hash::{FxHashMap, FxHashSet};

use super::colliders::{BodyNode, Context, EditedNodes, PieceKey, Rays, ShapeOnServer, Shapes, Source};
use super::space::LevelSpace;
use super::survey::MIN_MARGIN;
use crate::support::space::{Dimension, World};
use copy::PieceCopy;
use debts::Debts;
pub use looking::Sort;
use rounds::Rounds;
pub use rounds::{MAX_OWED_LOOKS, NEAR_LOOKS, NEAR_LOOKS_FOR_PLAYBACK, RoundRobin};
use thawed::Thawed;
use voters::Voters;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SourceKey {
    Node(InstanceId),
    Server(ShapeOnServer),
    /// The grid that a script gives a 2D manager.
    SolidCells,
}

/// What a change is applied to.
pub struct Target<'a> {
    pub router: &'a mut Router,
    pub space: &'a LevelSpace,
}

pub struct ColliderWatch {
    world: InstanceId,
    is_in_editor: bool,
    tools: Tools,
    edited: EditedNodes,
    sources: FxHashMap<SourceKey, Watched>,
    /// Those that can gain a piece that no glance tells of.
    open_ended: Vec<SourceKey>,
    /// By their bounds in the level's space. They are known everywhere by their numbers here.
    pieces: BoundsTree<Piece>,
    /// The pieces that block nothing just now, and so have no place. They may be switched on anywhere.
    placeless: FxHashSet<u32>,
    /// The pieces that were looked for in this look, and are not there.
    missing: FxHashSet<(SourceKey, PieceKey)>,
    debts: Debts,
    rounds: Rounds,
    voters: Voters,
    thawed: Thawed,
    doors: FxHashSet<u64>,
    /// Counts the times that scripts may have run. Within one look, nothing is looked at twice.
    look: u64,
    /// The obstacles' count, when this look began.
    portal_changes: u64,
    /// The doors whose shapes or layers have changed.
    pub altered_doors: FxHashSet<u64>,
    /// Whether a ray has ever found a shape that no node tells of.
    pub has_found_strays: bool,
    /// Whether a tile layer has come since this was last cleared.
    pub has_new_tiles: bool,
    /// The same for a change to `floors`.
    pub has_new_floor: bool,
    /// Count the pieces that have been found to hold something else, and to be somewhere else. Doors do not count.
    pub alterations: u64,
    pub moves: u64,
}

/// What sources are read with.
struct Tools {
    mask: u32,
    navigation_layers: u32,
    shapes: Shapes,
    rays: Rays,
    lists_all: bool,
    tree_version: u64,
}

struct Watched {
    source: Box<dyn Source>,
    /// The instance id of the object that it belongs to, or 0.
    owner: u64,
    /// In the level's space.
    pose: Affine3A,
    is_door: bool,
    /// A rigid body that is in the copy only while it is frozen.
    frozen: Option<BodyNode>,
    is_made_to_move: bool,
    /// 0 before the first glance.
    looked_in: u64,
    pieces: FxHashMap<PieceKey, u32>,
}

struct Piece {
    source: SourceKey,
    key: PieceKey,
    /// In its source's space, and in the level's.
    own_bounds: Bounds,
    bounds: Bounds,
    /// Of the last look that read it. None if the next one has to.
    fingerprint: Option<u64>,
    looked_in: u64,
    /// It has moved or changed once, and is likely to do so again.
    is_restless: bool,
    copy: PieceCopy,
}

impl ColliderWatch {
    pub fn new(world: &World) -> Self {
        let (mask, navigation_layers) = (u32::MAX, u32::MAX);
        Self {
            world: world.id(),
            is_in_editor: Engine::singleton().is_editor_hint(),
            tools: Tools {
                mask,
                navigation_layers,
                shapes: Shapes::new(),
                rays: Rays::new(world),
                lists_all: false,
                tree_version: 1,
            },
            edited: EditedNodes::default(),
            sources: FxHashMap::default(),
            open_ended: Vec::new(),
            pieces: BoundsTree::default(),
            placeless: FxHashSet::default(),
            missing: FxHashSet::default(),
            debts: Debts::default(),
            rounds: Rounds::default(),
            voters: Voters::default(),
            thawed: Thawed::default(),
            doors: FxHashSet::default(),
            look: 1,
            portal_changes: 0,
            altered_doors: FxHashSet::default(),
            has_found_strays: false,
            has_new_tiles: false,
            has_new_floor: false,
            alterations: 0,
            moves: 0,
        }
    }

    /// The collision layers and the navigation layers that count.
    pub fn set_layers(&mut self, mask: u32, navigation_layers: u32) {
        let tools = &mut self.tools;
        if (tools.mask, tools.navigation_layers) != (mask, navigation_layers) {
            (tools.mask, tools.navigation_layers) = (mask, navigation_layers);
            tools.rays.set_mask(mask);
            self.doubt_all();
        }
    }

    /// Scripts may have run. `has_other_tree` is true in a new frame, and if bodies or shapes have come or gone.
    pub fn begin_look(&mut self, has_other_tree: bool) {
        self.tools.tree_version += u64::from(has_other_tree);
        self.look += 1;
        self.missing.clear();
        self.tools.rays.doubt();
    }

    /// The nodes that are in the copy.
    pub fn owners(&self) -> Vec<InstanceId> {
        self.sources.keys().filter_map(|key| if let SourceKey::Node(id) = key { Some(*id) } else { None }).collect()
    }

    /// The navigation polygons of the tiles.
    pub fn floors(&self) -> impl Iterator<Item = Region> {
        self.pieces.iter().filter(|(_, piece)| !piece.copy.floors.is_empty()).flat_map(|(_, piece)| {
            let transform = self.sources[&piece.source].pose;
            piece.copy.floors.iter().map(move |it| Region { polygons: it.clone(), transform, margin: MIN_MARGIN })
        })
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// Whether Godot has told of an edit that `catch_up` has yet to follow.
    pub fn has_edits(&self) -> bool {
        !self.edited.lock().is_empty()
    }

    pub fn is_flat(&self) -> bool {
        self.tools.rays.dimension() == Dimension::Flat
    }
}

impl Tools {
    fn context<'a>(&'a mut self, watched: &Watched, obstacles: &'a Obstacles) -> Context<'a> {
        Context {
            // A door is watched on any layer.
            mask: if watched.is_door { u32::MAX } else { self.mask },
            navigation_layers: self.navigation_layers,
            lists_all: self.lists_all,
            tree_version: self.tree_version,
            pose: watched.pose,
            shapes: &mut self.shapes,
            rays: &mut self.rays,
            obstacles,
        }
    }
}
