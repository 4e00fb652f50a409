//! A manager's plain properties: their defaults, and what they mean for its map.

use std::time::Duration;

use godot::classes::Engine;
use godot::prelude::*;
use hammerite_core::playback::SPEED_OF_SOUND;
use hammerite_core::route::AirSettings;
use hammerite_core::route::{PathFinder, Rules, WallLoss};

use crate::level::LevelSettings;
use crate::support::space::Dimension;
use crate::support::units::Units;
use crate::world::acoustics::Acoustics;
use crate::world::map::Map;

// The values of `path_finder`, as the classes declare them.
const PATH_FINDER_NAVIGATION_SERVER: i64 = 0;
pub const PATH_FINDER_WAVEFRONT: i64 = 1;

/// Of both dimensions, as the classes' help describes them. A class shows those that its dimension has.
pub struct ManagerSettings {
    /// In 2D, from `pixels_per_meter` and `vertical_scale`.
    pub units: Units,
    pub side_view: bool,
    pub ambient_noise: f64,
    pub speed_of_sound: f64,
    pub tick_budget_ms: f64,
    pub path_finder: i64,
    pub navigation_layers: u32,
    pub occlusion_mask: u32,
    pub through_air: bool,
    pub smallest_opening: f64,
    pub open_sky_climb: f64,
    pub open_sky_loss: f64,
    pub find_doors: bool,
    pub through_walls: bool,
    pub wall_loss: f64,
    pub wall_loss_per_meter: f64,
    pub wall_bleed: f64,
    pub corner_loss: f64,
    pub playback_delay: bool,
    pub doppler_strength: f64,
    pub room_reverb: f64,
    pub absorption: f64,
    pub debug_draw: bool,
}

impl ManagerSettings {
    /// Those of a new node.
    pub fn new(dimension: Dimension) -> Self {
        Self {
            units: Units::default_in(dimension),
            side_view: false,
            ambient_noise: 0.0,
            speed_of_sound: 0.0,
            tick_budget_ms: 0.0,
            path_finder: PATH_FINDER_NAVIGATION_SERVER,
            navigation_layers: u32::MAX,
            occlusion_mask: u32::MAX,
            through_air: true,
            smallest_opening: 0.6,
            open_sky_climb: match dimension {
                Dimension::Solid => 1.5,
                // Nothing gets over a wall.
                Dimension::Flat => 0.0,
            },
            open_sky_loss: 30.0,
            find_doors: true,
            through_walls: false,
            wall_loss: 30.0,
            wall_loss_per_meter: 0.0,
            wall_bleed: 0.0,
            corner_loss: 0.5,
            playback_delay: false,
            doppler_strength: 1.0,
            room_reverb: 0.0,
            absorption: 0.2,
            debug_draw: false,
        }
    }

    /// `debug_draw` is only for the running game.
    pub fn draws(&self) -> bool {
        self.debug_draw && !Engine::singleton().is_editor_hint()
    }

    pub fn apply_to(&self, map: &mut Map) {
        map.hearing.ambient_noise = self.ambient_noise as f32;
        map.hearing.speed_of_sound = self.speed_of_sound as f32;
        if self.draws() != map.hearing.trace.is_some() {
            map.hearing.trace = self.draws().then(Vec::new);
        }
        let speed = if self.speed_of_sound > 0.0 { self.speed_of_sound as f32 } else { SPEED_OF_SOUND };
        map.acoustics = Acoustics {
            corner_loss: self.corner_loss as f32,
            flight_speed: self.playback_delay.then_some(speed),
            doppler_strength: self.doppler_strength as f32,
            room_reverb: self.room_reverb as f32,
            absorption: self.absorption as f32,
            wall_bleed: self.wall_bleed as f32,
        };
        map.host.units = self.units;
        if let Some(level) = &mut map.host.level {
            level.configure(self.of_level());
        }
    }

    pub fn of_level(&self) -> LevelSettings {
        let is_wavefront = self.path_finder == PATH_FINDER_WAVEFRONT;
        let wall_loss = WallLoss { per_wall: self.wall_loss as f32, per_meter: self.wall_loss_per_meter as f32 };
        LevelSettings {
            rules: Rules {
                path_finder: if is_wavefront { PathFinder::Wavefront } else { PathFinder::NavigationServer },
                through_air: self.through_air,
                through_walls: self.through_walls,
                wall_loss,
            },
            air: AirSettings {
                smallest_opening: self.smallest_opening as f32,
                open_sky_climb: self.open_sky_climb as f32,
                open_sky_loss: self.open_sky_loss as f32,
            },
            find_doors: self.find_doors,
            budget: (self.tick_budget_ms > 0.0).then(|| Duration::from_secs_f64(self.tick_budget_ms / 1000.0)),
            navigation_layers: self.navigation_layers,
            occlusion_mask: self.occlusion_mask,
            metres_per_unit: self.units.metres_per_unit(),
            is_side_view: self.side_view,
        }
    }
}
