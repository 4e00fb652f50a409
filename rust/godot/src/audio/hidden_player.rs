//! The `AudioStreamPlayer3D` or `AudioStreamPlayer2D` that pans and attenuates an emitter's voices.

use godot::classes::audio_server::PlaybackType;
use godot::classes::audio_stream_player_3d::AttenuationModel;
use godot::classes::notify::NodeNotification;
use godot::classes::{AudioStream, AudioStreamPlayer2D, AudioStreamPlayer3D};
use godot::prelude::*;

use super::area_bus::Busing;
use super::settings::Settings;
use crate::support::convert::{flatten, to_core};
use crate::support::space::Dimension;

pub enum HiddenPlayer {
    Solid(Gd<AudioStreamPlayer3D>),
    Flat(Gd<AudioStreamPlayer2D>),
}

/// What steering sets on the hidden player, in the game's units. A 2D position is lifted into 3D.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub position: Vector3,
    pub unit_size: f32,
    /// May be infinite.
    pub reach: f32,
    pub panning_strength: f32,
}

/// How the hidden player's gain follows its distance.
#[derive(Clone, Copy, PartialEq)]
pub struct Level {
    volume_db: f32,
    /// Only in 3D.
    model: AttenuationModel,
    max_db: f32,
    /// Only in 2D.
    attenuation: f32,
}

impl Level {
    pub fn of(settings: &Settings) -> Self {
        let Settings { volume_db, max_db, attenuation, .. } = *settings;
        Self { volume_db, model: AttenuationModel::from_ord(settings.attenuation_model as i32), max_db, attenuation }
    }

    /// The same at every distance, and so for every listener.
    pub fn even(gain: f32) -> Self {
        let volume_db = 20.0 * gain.log10();
        Self { volume_db, model: AttenuationModel::DISABLED, max_db: volume_db, attenuation: 0.0 }
    }
}

/// Godot's two players have methods of the same names, but no common class that declares them.
macro_rules! either {
    ($hidden:expr, $player:ident => $work:expr) => {
        match $hidden {
            HiddenPlayer::Solid($player) => $work,
            HiddenPlayer::Flat($player) => $work,
        }
    };
}

impl HiddenPlayer {
    pub fn new(dimension: Dimension) -> Self {
        let mut hidden = match dimension {
            Dimension::Solid => Self::Solid(unfiltered_player()),
            Dimension::Flat => Self::Flat(AudioStreamPlayer2D::new_alloc()),
        };
        either!(&mut hidden, player => {
            player.set_as_top_level(true);
            player.set_playback_type(PlaybackType::STREAM);
            player.set_max_polyphony(i32::MAX);
        });
        hidden
    }

    /// False once the game has freed it. No other method may be called then.
    pub fn exists(&self) -> bool {
        either!(self, player => player.is_instance_valid())
    }

    pub fn node(&self) -> Gd<Node> {
        either!(self, player => player.clone().upcast())
    }

    /// Does nothing if it has that stream already, since a new stream would stop its sounds.
    pub fn keep_stream(&mut self, stream: Gd<AudioStream>) {
        either!(self, player => if player.get_stream().as_ref() != Some(&stream) {
            player.set_stream(&stream);
        })
    }

    pub fn play(&mut self) {
        either!(self, player => player.play())
    }

    pub fn stop(&mut self) {
        either!(self, player => player.stop())
    }

    pub fn is_paused(&self) -> bool {
        either!(self, player => player.get_stream_paused())
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        either!(self, player => player.set_stream_paused(is_paused))
    }

    pub fn stop_own_ticks(&mut self) {
        either!(self, player => player.set_physics_process_internal(false))
    }

    pub fn tick(&mut self) {
        either!(self, player => player.upcast_mut::<Node>().notify(NodeNotification::INTERNAL_PHYSICS_PROCESS))
    }

    pub fn place(&mut self, pose: Pose) {
        match self {
            Self::Solid(player) => {
                player.set_position(pose.position);
                player.set_unit_size(pose.unit_size);
                player.set_max_distance(if pose.reach.is_finite() { pose.reach } else { 0.0 });
            }
            Self::Flat(player) => {
                player.set_position(flatten(to_core(pose.position)));
                player.set_max_distance(pose.reach.clamp(f32::MIN_POSITIVE, f32::MAX));
            }
        }
        either!(self, player => player.set_panning_strength(pose.panning_strength));
    }

    pub fn divert(&mut self, busing: &Busing) {
        either!(self, player => {
            player.set_bus(&busing.bus);
            player.set_area_mask(busing.area_mask);
        });
    }

    /// The pitch is the muffler's job: before Godot 4.5.2, a shell ignores it.
    pub fn set_level(&mut self, level: Level) {
        either!(&mut *self, player => player.set_volume_db(level.volume_db));
        match self {
            Self::Solid(player) => {
                player.set_attenuation_model(level.model);
                player.set_max_db(level.max_db);
            }
            Self::Flat(player) => player.set_attenuation(level.attenuation),
        }
    }
}

/// The shaper has a quicker copy of this player's filter. Godot skips its own only at a gain of exactly 0, so the player
/// gets a cone of no width, with no gain outside of it, that points where no level lines things up.
fn unfiltered_player() -> Gd<AudioStreamPlayer3D> {
    let mut player = AudioStreamPlayer3D::new_alloc();
    player.set_attenuation_filter_db(0.0);
    player.set_emission_angle_enabled(true);
    player.set_emission_angle(0.0);
    player.set_emission_angle_filter_attenuation_db(f32::MIN);
    player.set_rotation(Vector3::new(1.0, 1.0, 0.0));
    player
}
