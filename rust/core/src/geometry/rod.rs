//! Rods: long thin colliders, and such parts of a mesh. Only a rod can be a bar.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};
use parking_lot::RwLock;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::Bounds;
use super::shape::Shape;

/// In metres: of the thickest rod.
pub const MAX_RADIUS: f32 = 0.1;
/// A rod is at least so many times as long as it is wide.
pub const SLENDERNESS: f32 = 2.5;
/// The shares of its length at which a rod is judged. They are uneven, so that they do not all meet the crossbars.
pub const STATIONS: [f32; 6] = [0.47, 0.58, 0.33, 0.71, 0.22, 0.8];

#[derive(Clone, Copy)]
pub struct Rod {
    /// Of its axis.
    pub ends: [Vec3; 2],
    pub radius: f32,
    /// For each station: whether the rest of its own collider leaves it room there.
    pub has_room: [bool; STATIONS.len()],
}

/// What of a collider is a rod.
#[derive(Clone)]
pub enum Rods {
    None,
    Whole(Arc<Rod>),
    Parts(Arc<MeshRods>),
}

/// What is known of the long narrow faces of a mesh that have been asked about.
#[derive(Default)]
pub struct MeshRods(RwLock<Faces>);

/// By their hashes.
#[derive(Default)]
struct Faces {
    /// Each with the rod that it is a part of.
    rods: FxHashMap<u64, Rod>,
    /// Most are of none.
    others: FxHashSet<u64>,
}

impl Rods {
    pub fn of(shape: &Shape, pose: &Affine3A) -> Self {
        let halves = [0, 1, 2].map(|axis| Vec3::from(pose.matrix3.col(axis)) * shape.bounds().half_size()[axis]);
        let lengths = Vec3::from(halves.map(Vec3::length));
        let longest = lengths.max_position();
        let across = Vec2::from([1, 2].map(|step| lengths[(longest + step) % 3]));
        // Other shapes are taken to be round, and do not fill the corners of their box.
        let is_square = shape.is_cube() || matches!(shape.footprints(), [only] if only.len() == 4);
        let radius = if is_square { across.length() } else { across.max_element() };
        if radius <= MAX_RADIUS && lengths[longest] >= SLENDERNESS * across.max_element() {
            let center = pose.transform_point3(shape.bounds().center().into());
            let ends = [center - halves[longest], center + halves[longest]];
            Self::Whole(Arc::new(Rod { ends, radius, has_room: [true; STATIONS.len()] }))
        } else if shape.is_surface() {
            Self::Parts(Arc::default())
        } else {
            Self::None
        }
    }
}

impl Rod {
    fn bounds(&self) -> Bounds {
        Bounds::of(self.ends).grown(self.radius)
    }
}

impl MeshRods {
    /// `face` is the hash of a long narrow face. `find` is asked the first time.
    pub fn rod_of(&self, face: u64, find: impl FnOnce() -> Option<Rod>) -> Option<Rod> {
        {
            let known = self.0.read();
            if known.others.contains(&face) {
                return None;
            } else if let Some(&rod) = known.rods.get(&face) {
                return Some(rod);
            }
        }
        let rod = find();
        match rod {
            Some(rod) => _ = self.0.write().rods.insert(face, rod),
            None => _ = self.0.write().others.insert(face),
        }
        rod
    }

    /// Of the known rods that touch `bounds`.
    pub fn bounds_near(&self, bounds: Bounds) -> Bounds {
        let known = self.0.read();
        known.rods.values().map(Rod::bounds).filter(|rod| rod.touches(bounds)).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Learns the rods of the mesh that this one is an edit of, but for those among the changes.
    pub fn take_over(&self, old: &Self, changes: &[Bounds]) {
        let is_kept = |rod: &Rod| !changes.iter().any(|change| change.touches(rod.bounds()));
        let old = old.0.read();
        self.0.write().rods.extend(old.rods.iter().filter(|(_, rod)| is_kept(rod)));
    }
}
