//! `HammeriteAudioEngineEmitter3D`: an emitter whose pitch, volume and loudness follow a vehicle's engines.

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use hammerite_core::engine::{Controls, Levels};

use super::follow::HammeriteAudioEngineFollow;
use super::pitchable::fixed_pitch_warning;
use super::snapshot::Snapshot;
use super::sound::HammeriteAudioEngineSound;
use super::state::EngineState;
use crate::nodes::emitter_settings::emitter_class;
use crate::support::arguments::List;
use crate::support::complain;

const NO_ENGINE_SOUND: &str =
    "This engine has no engine_sound. Drop a vehicle's .ini file on it, or make a new HammeriteAudioEngineSound.";
const NO_ENGINE_STREAM: &str =
    "The engine_sound has no stream, so the player hears nothing. Give it one, or set this emitter's stream.";

emitter_class! {
    /// A vehicle's engine: an emitter whose pitch and volume follow throttle and load.
    ///
    /// It has all the members of a [HammeriteAudioEmitter3D]. Playing means running, so [method play] plays the start sound,
    /// and [method stop] the stop sound. Drive it with [method set_throttle] and [method set_intensity], or with
    /// [member follows] and no script. Guards hear it from further off when it revs.
    struct HammeriteAudioEngineEmitter3D {
        /// How the engines sound: a vehicle's `.ini` file, or a resource made in the inspector. A [member stream] on the
        /// emitter replaces its stream and all its layers.
        #[export]
        engine_sound: Option<Gd<HammeriteAudioEngineSound>>,
        /// Which sound of a file with several to play, without `tag:`. Empty: the first.
        #[export]
        tag: GString,
        /// Engines that follow a vehicle or a moving part by themselves.
        #[export]
        follows: List<Option<Gd<HammeriteAudioEngineFollow>>>,
        state: EngineState,
    }
    impl {
        /// The engine has changed to [param gear], counted from 1.
        #[signal]
        fn gear_changed(gear: i64);

        /// Sets the input, -1 to 1, that the throttle of [param engine] slides to. Only its size counts. An empty name
        /// stands for a sound's only engine, here and in the other methods.
        #[func]
        fn set_throttle(&mut self, engine: StringName, value: f32) {
            self.control(&engine, value, Controls::set_throttle);
        }

        /// Sets how hard [param engine] works, 0 to 1: usually its speed over its top speed.
        #[func]
        fn set_intensity(&mut self, engine: StringName, value: f32) {
            self.control(&engine, value, Controls::set_intensity);
        }

        /// Puts [param engine] into reverse, which has one gear, or back into its forward gears.
        #[func]
        fn set_reversing(&mut self, engine: StringName, reversing: bool) {
            self.change_controls(&engine, |controls| controls.set_reversing(reversing));
        }

        /// Whether the engine that has the gears is in reverse.
        #[func]
        fn is_reversing(&self) -> bool {
            self.state.is_reversing(&self.snapshot())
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

        /// The amplitude at this drive and throttle, as a ratio. It multiplies [member volume_linear].
        #[func]
        fn get_engine_volume(&self) -> f32 {
            self.levels().volume
        }

        /// The intensity at this drive, for exhaust or shaking. Guards hear `loudness * (1 + intensity)`.
        #[func]
        fn get_engine_intensity(&self) -> f32 {
            self.levels().intensity
        }

        /// The gear that the engine is in, counted from 1. A sound without gears is always in the first. In
        /// reverse it is 1 too: see [method is_reversing].
        #[func]
        fn get_gear(&self) -> i64 {
            self.state.gear(&self.snapshot()) as i64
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

    /// What is wrong with the sound, for the editor.
    pub fn warning(&self) -> Option<String> {
        let Some(first) = &self.engine_sound else { return Some(NO_ENGINE_SOUND.into()) };
        if let Err(why) = HammeriteAudioEngineSound::with_tag(first, &self.tag.to_string()) {
            return Some(format!("The tag is wrong: {why}"));
        }
        let sound = self.snapshot();
        if let Some(mistake) = sound.mistakes.first() {
            return Some(mistake.text.clone());
        }
        let mut follows = self.follows.0.iter_shared().flatten();
        if let Some(why) = follows.find_map(|follow| sound.engine_called(&follow.bind().engine_name).err()) {
            return Some(format!("In follows, {why}"));
        }
        let streams = &sound.streams;
        if streams.loops().next().is_none() {
            return Some(NO_ENGINE_STREAM.into());
        }
        streams.loops().find_map(fixed_pitch_warning)
    }

    fn prepare(&mut self) {
        self.state.forget_part();
        self.modulate(&self.snapshot());
    }

    fn tick(&mut self) {
        let (node, sound) = (self.base().clone(), self.snapshot());
        let seconds = node.get_physics_process_delta_time() as f32;
        let follows: Vec<_> = self.follows.0.iter_shared().flatten().collect();
        for mistake in &sound.mistakes {
            complain::error_about(&node, mistake.subject, &mistake.text);
        }
        self.state.follow(&sound, &follows, &node, seconds);
        if let Some(gear) = self.state.advance(&sound, seconds) {
            // Deferred, so that a handler may do anything to this node, even free it.
            self.base_mut().call_deferred("emit_signal", vslice!["gear_changed", gear as i64]);
        }
        self.modulate(&sound);
    }

    /// It needs the map and other nodes, so a call from a thread or a thread group waits for the main thread.
    fn modulate(&mut self, sound: &Snapshot) {
        let node = self.base().clone();
        if !godot::init::is_main_thread() {
            self.base_mut().call_deferred("_modulate", &[]);
        } else if node.is_inside_tree() && !Engine::singleton().is_editor_hint() {
            self.emitter.modulate(self.state.modulation(sound, &node));
        }
    }

    fn control(&mut self, engine: &StringName, value: f32, set: fn(&mut Controls, f32)) {
        if value.is_nan() {
            return complain::error_of(
                self.base().instance_id(),
                format!("the throttle and intensity of the engine \"{engine}\" must be numbers, not NaN."),
            );
        }
        self.change_controls(engine, |controls| set(controls, value));
    }

    fn change_controls(&mut self, engine: &StringName, change: impl FnOnce(&mut Controls)) {
        let sound = self.snapshot();
        let controls = match self.state.controls(&sound, engine) {
            Ok(controls) => controls,
            Err(why) => return complain::error_of(self.base().instance_id(), why),
        };
        let before = *controls;
        change(controls);
        if *controls != before {
            self.modulate(&sound);
        }
    }

    fn levels(&self) -> Levels {
        self.state.levels(&self.snapshot())
    }

    /// Of the sound that `tag` chooses, with the emitter's own stream if it has one.
    fn snapshot(&self) -> Snapshot {
        let chosen = |first: &Gd<HammeriteAudioEngineSound>| {
            HammeriteAudioEngineSound::with_tag(first, &self.tag.to_string()).unwrap_or_else(|why| {
                complain::error_of(self.base().instance_id(), format!("in tag, {why} The first one plays."));
                first.clone()
            })
        };
        let mut sound = self.engine_sound.as_ref().map(|first| chosen(first).bind().snapshot()).unwrap_or_default();
        if let Some(stream) = self.emitter.stream() {
            sound.streams.single = Some(stream);
            sound.streams.layers.clear();
            sound.streams.coast_layers.clear();
        }
        sound
    }
}
