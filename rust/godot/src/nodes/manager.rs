//! `HammeriteAudioManager`.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::hearing::HammeriteAudioHearing;
use super::manager_class::manager_class;
use super::mixer::HammeriteAudioMixer;

manager_class! {
    /// Carries sound through one level. Put one anywhere in it.
    ///
    /// It serves the whole `World3D` that it is in; of several there, the newest does. Receivers, emitters and portals
    /// find it by themselves, in whatever order they enter the tree.
    struct HammeriteAudioManager: Node3D, INode3D, Node3DNotification {}
    routes {
        /// What has open sky above it, and rises steeply by more than this on both sides, is a wall that sound pays
        /// `open_sky_loss` to go over. What is lower costs nothing.
        #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m"))]
        #[var(get, set)]
        open_sky_climb: PhantomVar<f64>,
        /// How many metres it adds to a route to go over a wall that is higher than `open_sky_climb`. Steps then stay in a
        /// room with no ceiling, and a shot gets over a fence. At INF nothing gets over.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
        #[var(get, set)]
        open_sky_loss: PhantomVar<f64>,
    }
    playback {
        /// At 1, sounds ring as long and as loud as their room would, and walls echo them, with no areas placed. At 0 they do not, which costs nothing.
        #[export(range = (0.0, 2.0, 0.01))]
        #[var(get, set)]
        room_reverb: PhantomVar<f64>,
        /// The share of a sound that each surface swallows: about 0.05 for bare stone, and 0.4 for a carpeted room. A
        /// collider's metadata `hammerite_absorption` overrides it.
        #[export(range = (0.0, 1.0, 0.01))]
        #[var(get, set)]
        absorption: PhantomVar<f64>,
        /// Multiplies the speeds from which the Doppler shift is worked out, for emitters that have `doppler_tracking` on.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        #[var(get, set)]
        doppler_strength: PhantomVar<f64>,
    }
    hearing = HammeriteAudioHearing, mixer = HammeriteAudioMixer, flags = flags_3d_navigation, flags_3d_physics;
    impl {
        #[func]
        fn get_open_sky_climb(&self) -> f64 {
            self.state.settings.open_sky_climb
        }

        #[func]
        fn set_open_sky_climb(&mut self, height: f64) {
            self.state.set_open_sky_climb(height);
        }

        #[func]
        fn get_open_sky_loss(&self) -> f64 {
            self.state.settings.open_sky_loss
        }

        #[func]
        fn set_open_sky_loss(&mut self, loss: f64) {
            self.state.set_open_sky_loss(loss);
        }

        #[func]
        fn get_room_reverb(&self) -> f64 {
            self.state.settings.room_reverb
        }

        #[func]
        fn set_room_reverb(&mut self, amount: f64) {
            self.state.set_room_reverb(amount);
        }

        #[func]
        fn get_absorption(&self) -> f64 {
            self.state.settings.absorption
        }

        #[func]
        fn set_absorption(&mut self, share: f64) {
            self.state.set_absorption(share);
        }

        #[func]
        fn get_doppler_strength(&self) -> f64 {
            self.state.settings.doppler_strength
        }

        #[func]
        fn set_doppler_strength(&mut self, strength: f64) {
            self.state.set_doppler_strength(strength);
        }
    }
}
