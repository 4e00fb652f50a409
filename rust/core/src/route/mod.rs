//! How a sound gets to an ear: through the air, over the navigation mesh or through walls, whichever is cheapest.
//!
//! Each of the three only proposes a line of points. `cost.rs` charges them all alike, and `router.rs` keeps the cheapest.

mod anchors;
mod both_ends;
mod conditions;
mod cone;
mod cost;
mod endpoint;
mod estimate;
mod gate;
mod ground;
mod grounds;
mod lattice;
mod layout;
mod long_search;
mod mesh_search;
mod pair;
mod plane;
mod router;
mod rules;
mod server;
mod server_search;
mod shadows;
mod tiles;
mod unread;
mod versions;
mod walk;
mod wavefront;
mod ways;

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use smallvec::SmallVec;

use crate::geometry::Bounds;
pub use crate::geometry::{Door, Frame};
pub use both_ends::FAR_LIMIT;
pub use conditions::Conditions;
pub use grounds::Joining;
pub use lattice::Lattice;
pub use mesh_search::PathFinder;
pub use router::Router;
pub use rules::{Rules, WallLoss};
pub use server::{NavigationServer, PathQuery};
pub use tiles::{Tile, Tiles};

/// A walk may start this far from its end, and stray as far beyond its limit.
const ANCHOR_MARGIN: f32 = 8.0;
/// The same in 2D, where no end is above or below the mesh.
const FLAT_ANCHOR_MARGIN: f32 = 2.0;
/// A route that may be of any length is still likely to stay this near to its ends.
const LIKELY_DETOUR: f32 = 32.0;

#[derive(Clone, Copy, Debug)]
pub struct Ear {
    pub position: Vec3,
    /// A dearer route counts as none.
    pub limit: f32,
}

pub struct Request {
    pub sound: Vec3,
    pub ears: Vec<Ear>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub reachable: bool,
    /// `length` plus the losses; infinite when not reachable.
    pub distance: f32,
    pub length: f32,
    /// From the sound to the ear; empty when not reachable.
    pub points: SmallVec<[Vec3; 6]>,
    /// The last doorway or real corner, else the sound.
    pub apparent_position: Vec3,
    /// 0 in the open, toward 1 with bends, doors and walls.
    pub muffling: f32,
}

impl Request {
    /// No route that is within its ear's limit leaves these bounds.
    pub fn reach(&self) -> Bounds {
        self.bounds(1e8)
    }

    /// `reach`, without the far detours that are allowed and unlikely.
    pub fn neighbourhood(&self) -> Bounds {
        self.bounds(LIKELY_DETOUR)
    }

    fn bounds(&self, max_detour: f32) -> Bounds {
        let of_ear = |ear: &Ear| {
            // The route stays within an ellipsoid that has its two ends for foci.
            let line = ear.position - self.sound;
            let length = ear.limit.min(line.length() + 2.0 * max_detour);
            let half_size = (line * line + (length * length - line.length_squared()).max(0.0)).map(f32::sqrt) / 2.0;
            let middle = self.sound.midpoint(ear.position);
            Bounds::of([middle - half_size, middle + half_size])
        };
        self.ears.iter().map(of_ear).fold(Bounds::EMPTY, Bounds::union)
    }
}

impl Route {
    pub fn unreachable(sound: Vec3) -> Self {
        Self {
            reachable: false,
            distance: f32::INFINITY,
            length: f32::INFINITY,
            points: SmallVec::new(),
            apparent_position: sound,
            muffling: 1.0,
        }
    }

    /// For when there is no sound to speak of.
    pub fn nowhere() -> Arc<Self> {
        static NOWHERE: LazyLock<Arc<Route>> = LazyLock::new(|| Arc::new(Route::unreachable(Vec3::ZERO)));
        NOWHERE.clone()
    }

    /// With nothing in the way.
    pub fn straight(sound: Vec3, ear: Vec3) -> Self {
        let (length, points) = (sound.distance(ear), [sound, ear].into_iter().collect());
        Self { reachable: true, distance: length, length, points, apparent_position: sound, muffling: 0.0 }
    }

    /// From the ear along the last leg. None when the sound is at the ear.
    pub fn direction(&self) -> Option<Vec3> {
        let toward = self.apparent_position - *self.points.last()?;
        (toward.length() > 1e-4).then(|| toward.normalize())
    }
}
