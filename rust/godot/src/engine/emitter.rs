//! `HammeriteAudioEngineEmitter3D`: an emitter whose pitch, volume and loudness follow a vehicle's engines.

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use hammerite_core::engine::{Controls, Levels};

use super::follow::HammeriteAudioEngineFollow;
use super::machine::Machine;
use super::sound::HammeriteAudioEngineSound;
use crate::arguments::List;
use crate::complain;
use crate::playback::members::emitter_class;

emitter_class! {
    /// A vehicle's engine: an emitter whose pitch and volume follow throttle and load.
    ///
    /// It has all the members of a [HammeriteAudioEmitter3D]; playing means running. Drive it with [method set_throttle] and
    /// [method set_intensity], or with [member follows] and no script. Guards hear it from further off when it revs.
    struct HammeriteAudioEngineEmitter3D {
        /// How the engines sound: a vehicle's `.ini` file, or a resource made in the inspector. A [member stream] on the
        /// emitter replaces its stream.
        #[export]
        engine_sound: Option<Gd<HammeriteAudioEngineSound>>,
        /// Which sound of a file with several to play, without `tag:`. Empty: the first.
        #[export]
        tag: GString,
        /// Engines that follow a vehicle or a moving part by themselves.
        #[export]
        follows: List<Option<Gd<HammeriteAudioEngineFollow>>>,
        machine: Machine,
    }
    impl {
        /// Sets the input, -1 to 1, that the throttle of [param engine] slides to within a second. Only its size counts.
        #[func]
        fn set_throttle(&mut self, engine: StringName, value: f32) {
            self.control(&engine, value, Controls::set_throttle);
        }

        /// Sets how hard [param engine] works, 0 to 1: usually its speed over its top speed.
        #[func]
        fn set_intensity(&mut self, engine: StringName, value: f32) {
            self.control(&engine, value, Controls::set_intensity);
        }

        /// The sum of each engine's factor times its load. It can pass 1.
        #[func]
        fn get_drive(&self) -> f32 {
            self.levels().drive
        }

        /// The pitch at this drive, as a ratio. It multiplies [member pitch_scale].
        #[func]
        fn get_engine_pitch(&self) -> f32 {
            self.levels().pitch
        }

        /// The amplitude at this drive, as a ratio. It multiplies [member volume_linear].
        #[func]
        fn get_engine_volume(&self) -> f32 {
            self.levels().volume
        }

        /// The intensity at this drive, for exhaust or shaking. Guards hear `loudness * (1 + intensity)`.
        #[func]
        fn get_engine_intensity(&self) -> f32 {
            self.levels().intensity
        }
    }
}

impl HammeriteAudioEngineEmitter3D {
    fn own_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                // The internal tick, so that a script on this node may turn its own on and off.
                self.base_mut().set_physics_process_internal(true);
                self.prepare();
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            _ => {}
        }
    }

    fn prepare(&mut self) {
        self.machine.forget_part();
        self.modulate();
    }

    fn tick(&mut self) {
        let (node, sound) = (self.base().clone(), self.chosen_sound());
        let seconds = node.get_physics_process_delta_time() as f32;
        let follows: Vec<_> = self.follows.0.iter_shared().flatten().collect();
        self.machine.follow(sound.as_ref(), &follows, &node, seconds);
        self.machine.advance(seconds);
        self.modulate();
    }

    /// Nodes and guards belong to the main thread. A change from another one takes effect in the next tick.
    fn modulate(&mut self) {
        if godot::init::is_main_thread() && self.base().is_inside_tree() && !Engine::singleton().is_editor_hint() {
            let (node, sound) = (self.base().clone(), self.chosen_sound());
            let modulation = self.machine.modulation(sound.as_ref(), self.sound.stream(), &node);
            self.sound.modulate(modulation);
        }
    }

    fn control(&mut self, engine: &StringName, value: f32, set: fn(&mut Controls, f32)) {
        if value.is_nan() {
            return complain::error(format!(
                "The throttle and intensity of the engine \"{engine}\" must be numbers, not NaN."
            ));
        }
        let sound = self.chosen_sound();
        if let Some(controls) = self.machine.controls(sound.as_ref(), engine) {
            set(controls, value);
            self.modulate();
        }
    }

    fn levels(&self) -> Levels {
        self.machine.levels(self.chosen_sound().as_ref()).0
    }

    fn chosen_sound(&self) -> Option<Gd<HammeriteAudioEngineSound>> {
        let first = self.engine_sound.as_ref()?;
        let chosen = HammeriteAudioEngineSound::with_tag(first, &self.tag.to_string());
        let complain = |why| complain::error(format!("HammeriteAudioEngineEmitter3D.tag: {why} The first one plays."));
        Some(chosen.map_err(complain).unwrap_or_else(|()| first.clone()))
    }
}
