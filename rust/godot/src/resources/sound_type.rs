//! `HammeriteAudioSoundType`.

use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::Curve;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use hammerite_core::hearing::SoundType;

use crate::support::arguments::{is_amount, is_up_to};
use crate::support::script_value::release_later;

/// A falloff curve is read at this many even steps.
const FALLOFF_STEPS: u16 = 256;

/// Of all sound types together. Edits are rare, so each makes every map read its types again.
static EDITS: AtomicU64 = AtomicU64::new(0);

pub type SoundTypes = Array<Option<Gd<HammeriteAudioSoundType>>>;

pub fn edit_count() -> u64 {
    EDITS.load(Ordering::Relaxed)
}

pub fn note_edit() {
    EDITS.fetch_add(1, Ordering::Relaxed);
}

/// How strong one kind of sound is, how far it carries and what it drowns.
///
/// Put it in a manager's `sound_types`, or in the project's `HammeriteAudioSoundTypeList`. A type that nobody has
/// defined has these defaults. Edits apply at once.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteAudioSoundType {
    /// What scripts report and receivers subscribe to, such as `footstep`.
    #[export]
    #[var(get = get_type_name, set = set_type_name)]
    pub name: StringName,
    /// How strong the sound is where it is made. It is drowned by one that arrives over twice as strong.
    #[export(range = (0.0, 1000.0, 0.1, or_greater))]
    #[var(set)]
    #[init(val = 100.0)]
    strength: f64,
    /// How far the sound carries along its route. At 0 it is a fifth of `strength`.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    range: f64,
    /// The share of the strength that is left, from the sound (at 0) to the end of its reach (at 1). Without a
    /// curve it falls in a straight line to nothing.
    #[export]
    #[var(set)]
    falloff: Option<Gd<Curve>>,
    /// The share of its strength that the sound loses as its route is muffled by doors, walls and bends. With it, a
    /// shut door matters even to thunder, whose range is far greater than the door's loss.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    muffling_loss: f64,
    /// Whether it also takes the straight line through walls, as every sound does with the manager's `through_walls`.
    #[export]
    #[var(set)]
    passes_walls: bool,
    /// What captions call it, such as "a chainsaw revving".
    #[export]
    #[var(set)]
    caption: GString,
    /// How long a reported sound goes on masking after it was heard.
    #[export_group(name = "Masking")]
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.25)]
    duration: f64,
    /// Whether it also masks for receivers that do not subscribe to it, as a generator or a waterfall should.
    #[export]
    #[var(set)]
    background: bool,
    /// Off, the sound can be drowned but drowns nothing.
    #[export]
    #[var(set)]
    #[init(val = true)]
    masks: bool,
    /// Whether it also masks where other sounds are made. A sound under half of its strength at that place reaches
    /// no receiver, so a waterfall hides the steps beside it.
    #[export]
    #[var(set)]
    covers: bool,
    base: Base<Resource>,
}

#[godot_api]
impl HammeriteAudioSoundType {
    // Resource already has get_name and set_name, for its resource_name.
    #[func]
    fn get_type_name(&self) -> StringName {
        self.name.clone()
    }

    #[func]
    fn set_type_name(&mut self, name: StringName) {
        self.name = name;
        self.changed();
    }

    #[func]
    fn set_strength(&mut self, strength: f64) {
        if is_amount(&self.name, "a sound type's strength", strength) {
            self.strength = strength;
            self.changed();
        }
    }

    #[func]
    fn set_range(&mut self, range: f64) {
        if is_amount(&self.name, "a sound type's range", range) {
            self.range = range;
            self.changed();
        }
    }

    #[func]
    fn set_falloff(&mut self, falloff: Option<Gd<Curve>>) {
        let on_change = self.base().callable("_on_falloff_changed");
        if let Some(mut old) = std::mem::replace(&mut self.falloff, falloff) {
            old.disconnect("changed", &on_change);
            release_later(&old);
        }
        if let Some(new) = &mut self.falloff {
            new.connect_flags("changed", &on_change, ConnectFlags::REFERENCE_COUNTED);
        }
        self.changed();
    }

    #[func]
    fn set_caption(&mut self, caption: GString) {
        self.caption = caption;
        self.changed();
    }

    #[func]
    fn set_duration(&mut self, duration: f64) {
        if is_amount(&self.name, "a sound type's duration", duration) {
            self.duration = duration;
            self.changed();
        }
    }

    #[func]
    fn set_background(&mut self, background: bool) {
        self.background = background;
        self.changed();
    }

    #[func]
    fn set_masks(&mut self, masks: bool) {
        self.masks = masks;
        self.changed();
    }

    #[func]
    fn set_covers(&mut self, covers: bool) {
        self.covers = covers;
        self.changed();
    }

    #[func]
    fn set_muffling_loss(&mut self, share: f64) {
        if is_up_to(&self.name, "a sound type's muffling_loss", share, 1.0) {
            self.muffling_loss = share;
            self.changed();
        }
    }

    #[func]
    fn set_passes_walls(&mut self, passes_walls: bool) {
        self.passes_walls = passes_walls;
        self.changed();
    }

    #[func]
    fn _on_falloff_changed(&mut self) {
        self.changed();
    }
}

impl HammeriteAudioSoundType {
    pub fn to_core(&self) -> SoundType {
        let samples = self
            .falloff
            .iter()
            .flat_map(|curve| (0..=FALLOFF_STEPS).map(|step| curve.sample(f32::from(step) / f32::from(FALLOFF_STEPS))));
        SoundType {
            name: self.name.to_string(),
            strength: self.strength as f32,
            range: self.range as f32,
            falloff: samples.map(|share| if share.is_finite() { share.clamp(0.0, 1e3) } else { 0.0 }).collect(),
            duration: self.duration as f32,
            background: self.background,
            masks: self.masks,
            covers: self.covers,
            muffling_loss: self.muffling_loss as f32,
            passes_walls: self.passes_walls,
            caption: self.caption.to_string(),
        }
    }

    fn changed(&mut self) {
        note_edit();
        self.base_mut().emit_changed();
    }
}
