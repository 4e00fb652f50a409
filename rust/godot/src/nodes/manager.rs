//! `HammeriteAudioManager`.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::hearing::HammeriteAudioHearing;
use super::manager_class::manager_class;
use super::mixer::HammeriteAudioMixer;
use crate::support::units::Units;

manager_class! {
    /// Carries sound through one level. Put one anywhere in it.
    ///
    /// It serves the whole `World3D` that it is in; of several there, the newest does. Receivers, emitters and portals
    /// find it by themselves, in whatever order they enter the tree.
    struct HammeriteAudioManager: Node3D, INode3D, Node3DNotification {}
    routes {
        /// Sound does not bend over something that has open sky above it and rises steeply by more than this on both
        /// sides, so rooms without ceilings stay apart. 3 lets a shout over a garden wall, and INF over anything.
        #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m"))]
        #[var(set)]
        open_sky_climb: f64 = 1.5,
    }
    playback {
        /// At 1, sounds ring as their room would, with no areas placed. At 0 they do not, which costs nothing.
        #[export(range = (0.0, 2.0, 0.01))]
        #[var(set)]
        room_reverb: f64 = 0.0,
        /// The share of a sound that each surface swallows: about 0.05 for bare stone, and 0.4 for a carpeted room. A
        /// collider's metadata `hammerite_absorption` overrides it.
        #[export(range = (0.0, 1.0, 0.01))]
        #[var(set)]
        absorption: f64 = 0.2,
    }
    hearing = HammeriteAudioHearing, mixer = HammeriteAudioMixer, units = Units::METRES,
    flags = flags_3d_navigation, flags_3d_physics;
    impl {
        #[func]
        fn set_open_sky_climb(&mut self, height: f64) {
            if arguments::is_up_to("open_sky_climb", height, f64::INFINITY) {
                self.change(|this| this.open_sky_climb = height);
            }
        }

        #[func]
        fn set_room_reverb(&mut self, amount: f64) {
            if arguments::is_up_to("room_reverb", amount, 4.0) {
                self.change(|this| this.room_reverb = amount);
            }
        }

        #[func]
        fn set_absorption(&mut self, share: f64) {
            if arguments::is_up_to("absorption", share, 1.0) {
                self.change(|this| this.absorption = share);
            }
        }
    }
}

impl HammeriteAudioManager {
    fn units(&self) -> Units {
        Units::METRES
    }

    fn climb(&self) -> f32 {
        self.open_sky_climb as f32
    }

    fn room_acoustics(&self) -> Acoustics {
        Acoustics { room_reverb: self.room_reverb as f32, absorption: self.absorption as f32, ..Acoustics::default() }
    }

    fn prepare_level(&self, _level: &mut Level) {}
}
