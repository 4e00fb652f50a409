//! `HammeriteAudioEngineEmitter3D`: an emitter whose pitch, volume and loudness follow a vehicle's engines.

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use hammerite_core::engine::{Controls, Levels};

use super::follow::HammeriteAudioEngineFollow;
use super::machine::Machine;
use super::sound::{HammeriteAudioEngineSound, Snapshot};
use crate::nodes::emitter_settings::emitter_class;
use crate::support::arguments::List;
use crate::support::complain;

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

        #[func(rename = _modulate)]
        fn modulate_deferred(&mut self) {
            self.modulate(&self.snapshot());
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

    /// Otherwise what is wrong with `tag`.
    pub fn has_stream(&self) -> Result<bool, String> {
        let chosen =
            self.engine_sound.as_ref().map(|first| HammeriteAudioEngineSound::with_tag(first, &self.tag.to_string()));
        let of_sound = chosen.transpose()?.and_then(|sound| sound.bind().snapshot().stream);
        Ok(self.emitter.stream().or(of_sound).is_some())
    }

    fn prepare(&mut self) {
        self.machine.forget_part();
        self.modulate(&self.snapshot());
    }

    fn tick(&mut self) {
        let (node, sound) = (self.base().clone(), self.snapshot());
        let seconds = node.get_physics_process_delta_time() as f32;
        let follows: Vec<_> = self.follows.0.iter_shared().flatten().collect();
        self.machine.follow(&sound, &follows, &node, seconds);
        self.machine.advance(seconds);
        self.modulate(&sound);
    }

    /// It needs the map and other nodes, so a call from a thread or a thread group waits for the main thread.
    fn modulate(&mut self, sound: &Snapshot) {
        let node = self.base().clone();
        if !godot::init::is_main_thread() {
            self.base_mut().call_deferred("_modulate", &[]);
        } else if node.is_inside_tree() && !Engine::singleton().is_editor_hint() {
            self.emitter.modulate(self.machine.modulation(sound, &node));
        }
    }

    fn control(&mut self, engine: &StringName, value: f32, set: fn(&mut Controls, f32)) {
        if value.is_nan() {
            return complain::error(format!(
                "the throttle and intensity of the engine \"{engine}\" must be numbers, not NaN."
            ));
        }
        let sound = self.snapshot();
        let Some(controls) = self.machine.controls(&sound, engine) else { return };
        let before = *controls;
        set(controls, value);
        if *controls != before {
            self.modulate(&sound);
        }
    }

    fn levels(&self) -> Levels {
        self.machine.levels(&self.snapshot())
    }

    /// Of the sound that `tag` chooses, with the emitter's own stream if it has one.
    fn snapshot(&self) -> Snapshot {
        let chosen = |first: &Gd<HammeriteAudioEngineSound>| {
            HammeriteAudioEngineSound::with_tag(first, &self.tag.to_string()).unwrap_or_else(|why| {
                complain::error(format!("HammeriteAudioEngineEmitter3D.tag: {why} The first one plays."));
                first.clone()
            })
        };
        let sound = self.engine_sound.as_ref().map(|first| chosen(first).bind().snapshot()).unwrap_or_default();
        Snapshot { stream: self.emitter.stream().or(sound.stream), ..sound }
    }
}
