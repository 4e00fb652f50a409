//! A route, and what a search has to say about one ear.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use smallvec::SmallVec;

use crate::medium::Limit;

/// None where there is no route within the ear's limit, and an error where there is no telling.
pub type Answer = Result<Option<Route>, Limit>;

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
    pub barriers: Barriers,
}

/// What the doors and walls on a route do to it for the player, apart from its bends. Saves leave it out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Barriers {
    pub muffling: f32,
    pub volume_db: f32,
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
            barriers: Barriers::default(),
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
        Self { reachable: true, distance: length, length, points, muffling: 0.0, ..Self::unreachable(sound) }
    }

    /// From the ear along the last leg. None when the sound is at the ear.
    pub fn direction(&self) -> Option<Vec3> {
        let toward = self.apparent_position - *self.points.last()?;
        (toward.length() > 1e-4).then(|| toward.normalize())
    }
}
