//! `HammeriteAudioAmbience3D`: an `Emitter` for the player and a noise for the guards, both under all of the open sky.

use std::sync::Arc;

use godot::classes::notify::Node3DNotification;
use godot::classes::{AudioStream, Engine};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use hammerite_core::extent::Places;

use super::noise_area_state::NoiseAreaState;
use super::stateful::Stateful;
use crate::audio::emitter::Emitter;
use crate::audio::entry::{Scheduled, Steps};
use crate::audio::settings;
use crate::support::units::Units;
use crate::support::{arguments, findings};

/// In metres.
const DEFAULT_RANGE: f64 = 15.0;
/// An ear indoors looks for every way out within the range, which costs as the square of that.
const MAX_RANGE: f64 = 100.0;

/// Rain, wind or a town: a sound that is everywhere under open sky. Its own position makes no difference.
///
/// Outdoors it plays all round, as it was recorded. Indoors it comes from the openings, by their routes, so it is the
/// quieter and duller the deeper the player goes, and nearly gone behind a shut window. It needs no areas and no tags:
/// any collider overhead is a roof.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct HammeriteAudioAmbience3D {
    /// The sound for the player's ears. It loops, whatever it was imported as. With none, only guards notice the ambience.
    #[export]
    #[var(get, set)]
    stream: PhantomVar<Option<Gd<AudioStream>>>,
    /// The volume under open sky. Guards do not hear a difference: see [member strength].
    #[export(range = (-80.0, 24.0, 0.001, suffix = "dB"))]
    #[var(get, set)]
    volume_db: PhantomVar<f32>,
    /// The audio bus. Its effects apply after the muffling.
    #[export]
    #[var(get, set)]
    bus: PhantomVar<StringName>,
    /// Plays whenever the node enters the scene tree.
    #[export]
    #[var(get = is_autoplay_enabled, set)]
    autoplay: PhantomVar<bool>,
    /// Whether it plays. Setting it calls [method play] or [method stop], so it can be keyed in an animation.
    #[var(get = is_playing, set, usage_flags = [EDITOR])]
    playing: PhantomVar<bool>,
    /// The length of route from the open sky after which it has faded out, up to 100 m. A shut door adds its loss.
    #[export(range = (0.0, 100.0, 0.1, suffix = "m"))]
    #[var(get, set)]
    range: PhantomVar<f64>,
    /// How strong its noise is for guards under open sky, while it plays. It drowns what arrives at under half of it,
    /// and fades indoors as the sound does. At 0 guards do not notice it.
    #[export_group(name = "Hearing")]
    #[export(range = (0.0, 1000.0, 0.1, or_greater))]
    #[var(get, set)]
    strength: PhantomVar<f64>,
    /// Whether its noise also hides the sounds that are made in it. One under half of the noise at its place reaches no
    /// receiver.
    #[export]
    #[var(get, set)]
    covers: PhantomVar<bool>,
    // SAFETY: the emitter goes into a field of its own node.
    #[init(val = under_open_sky(unsafe { Emitter::new(base.to_init_gd().into()) }))]
    emitter: Emitter,
    #[init(val = NoiseAreaState::under_open_sky(base.to_init_gd().into(), DEFAULT_RANGE))]
    pub noise: NoiseAreaState,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for HammeriteAudioAmbience3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        self.emitter.on_notification(what.into());
        // SAFETY: the state is a field of this node.
        unsafe { self.noise.on_notification::<Self>(what.into()) };
        self.tell_guards();
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        settings::suggest_values(property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        findings::warnings_of(self.base().instance_id())
    }
}

#[godot_api]
impl HammeriteAudioAmbience3D {
    /// Plays from [param from_position], in seconds. Guards notice it even with no stream, camera or audio device.
    #[func]
    fn play(&mut self, #[opt(default = 0.0)] from_position: f32) {
        self.emitter.play(from_position);
        self.tell_guards();
    }

    /// Stops the sound, and its noise for guards.
    #[func]
    fn stop(&mut self) {
        self.emitter.stop();
        self.tell_guards();
    }

    #[func]
    fn get_stream(&self) -> Option<Gd<AudioStream>> {
        self.emitter.stream()
    }

    #[func]
    fn set_stream(&mut self, stream: Option<Gd<AudioStream>>) {
        let finish = self.emitter.set_stream(stream);
        self.tell_guards();
        // This guard lifts the borrow, so that handlers may use the ambience.
        let _unborrowed = self.base_mut();
        finish();
    }

    #[func]
    fn get_volume_db(&self) -> f32 {
        self.emitter.settings.volume_db
    }

    #[func]
    fn set_volume_db(&mut self, volume_db: f32) {
        self.emitter.change(|settings| settings.volume_db = volume_db);
    }

    #[func]
    fn get_bus(&self) -> StringName {
        self.emitter.settings.bus.clone()
    }

    #[func]
    fn set_bus(&mut self, bus: StringName) {
        self.emitter.change(|settings| settings.bus = bus);
    }

    #[func]
    fn is_autoplay_enabled(&self) -> bool {
        self.emitter.settings.autoplay
    }

    #[func]
    fn set_autoplay(&mut self, autoplay: bool) {
        self.emitter.change(|settings| settings.autoplay = autoplay);
    }

    #[func]
    fn is_playing(&self) -> bool {
        self.emitter.is_playing()
    }

    #[func]
    fn set_playing(&mut self, enable: bool) {
        if enable { self.play(0.0) } else { self.stop() }
    }

    #[func]
    fn get_range(&self) -> f64 {
        self.noise.fade_distance
    }

    #[func]
    fn set_range(&mut self, range: f64) {
        if arguments::is_up_to(self.base().instance_id(), "an ambience's range", range, MAX_RANGE) {
            self.noise.set_fade_distance(range);
            self.emitter.fill_the_open(self.noise.fade_distance as f32);
        }
    }

    #[func]
    fn get_strength(&self) -> f64 {
        self.noise.strength
    }

    #[func]
    fn set_strength(&mut self, strength: f64) {
        self.noise.set_strength(strength);
    }

    #[func]
    fn get_covers(&self) -> bool {
        self.noise.covers
    }

    #[func]
    fn set_covers(&mut self, covers: bool) {
        self.noise.set_covers(covers);
    }

    /// Nothing plays in the editor, where the preview is to show the noise all the same.
    fn tell_guards(&mut self) {
        self.noise.set_playing(self.emitter.is_sounding() || Engine::singleton().is_editor_hint());
    }
}

#[godot_dyn]
impl Scheduled for HammeriteAudioAmbience3D {
    fn steps(&mut self) -> &mut dyn Steps {
        &mut self.emitter
    }

    fn places(&self, _sound_type: &StringName, _units: Units) -> Option<Arc<Places>> {
        None
    }
}

impl Stateful<NoiseAreaState> for HammeriteAudioAmbience3D {
    fn state(&self) -> &NoiseAreaState {
        &self.noise
    }

    fn state_mut(&mut self) -> &mut NoiseAreaState {
        &mut self.noise
    }
}

fn under_open_sky(mut emitter: Emitter) -> Emitter {
    emitter.fill_the_open(DEFAULT_RANGE as f32);
    emitter
}
