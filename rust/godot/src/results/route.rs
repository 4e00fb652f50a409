//! `HammeriteAudioRoute`.

use std::sync::Arc;

use godot::prelude::*;
use hammerite_core::route::Route;

use crate::support::convert::to_godot;

/// The way from a sound to an ear. Read-only.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct HammeriteAudioRoute {
    /// Whether the sound gets to the ear at all.
    #[var(get, no_set)]
    reachable: PhantomVar<bool>,
    /// `length` plus the losses at doors and walls, in metres. INF when not reachable.
    #[var(get, no_set)]
    distance: PhantomVar<f64>,
    /// The sum of the legs between `points`, in metres. INF when not reachable.
    #[var(get, no_set)]
    length: PhantomVar<f64>,
    /// From the sound, by each corner and doorway, to the ear. Empty when not reachable.
    #[var(get, no_set)]
    points: PhantomVar<PackedVector3Array>,
    /// Where the sound seems to be: the last doorway or real corner, else the sound itself.
    #[var(get, no_set)]
    apparent_position: PhantomVar<Vector3>,
    /// 0 in the open, and toward 1 with bends, doors and walls. At least 0.5 through a shut door.
    #[var(get, no_set)]
    muffling: PhantomVar<f64>,
    route: Arc<Route>,
}

#[godot_api]
impl HammeriteAudioRoute {
    #[func]
    fn get_reachable(&self) -> bool {
        self.route.reachable
    }

    #[func]
    fn get_distance(&self) -> f64 {
        self.route.distance.into()
    }

    #[func]
    fn get_length(&self) -> f64 {
        self.route.length.into()
    }

    #[func]
    fn get_points(&self) -> PackedVector3Array {
        self.route.points.iter().copied().map(to_godot).collect()
    }

    #[func]
    fn get_apparent_position(&self) -> Vector3 {
        to_godot(self.route.apparent_position)
    }

    #[func]
    fn get_muffling(&self) -> f64 {
        self.route.muffling.into()
    }
}

impl HammeriteAudioRoute {
    pub fn wrap(route: Arc<Route>) -> Gd<Self> {
        Gd::from_object(Self {
            reachable: PhantomVar::default(),
            distance: PhantomVar::default(),
            length: PhantomVar::default(),
            points: PhantomVar::default(),
            apparent_position: PhantomVar::default(),
            muffling: PhantomVar::default(),
            route,
        })
    }
}
