//! What an engine emitter keeps from tick to tick: its engines' controls, its loop and its part.

use godot::classes::AudioStream;
use godot::prelude::*;
use hammerite_core::engine::{Controls, Levels};

use super::follow::{HammeriteAudioEngineFollow, Motion};
use super::part;
use super::sound::Snapshot;
use crate::audio::emitter::Modulation;
use crate::audio::looping::with_loop;
use crate::support::complain;

type Follow = Gd<HammeriteAudioEngineFollow>;

#[derive(Default)]
pub struct Machine {
    /// By name, so that they outlast an edit or a swap of the sound.
    controls: Vec<(StringName, Controls)>,
    motions: Vec<Motion>,
    /// A stream, and its copy that loops.
    looped: Option<(Gd<AudioStream>, Gd<AudioStream>)>,
    /// The patterns that were searched for, and what was found.
    part: Option<(PackedStringArray, Option<InstanceId>)>,
}

impl Machine {
    /// `None`, and one complaint, for a name that the sound lacks.
    pub fn controls(&mut self, sound: &Snapshot, name: &StringName) -> Option<&mut Controls> {
        if !sound.names.contains(name) {
            let known = sound.names.iter().map(StringName::to_string).collect::<Vec<_>>().join(", ");
            complain::error(if known.is_empty() {
                format!(
                    "there is no engine \"{name}\": the emitter has no engine_sound with engines. Give it one first."
                )
            } else {
                format!("there is no engine \"{name}\" in this engine sound. Use one of: {known}.")
            });
            return None;
        }
        let index = self.controls.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.controls.push((name.clone(), Controls::default()));
            self.controls.len() - 1
        });
        Some(&mut self.controls[index].1)
    }

    pub fn follow(&mut self, sound: &Snapshot, follows: &[Follow], emitter: &Gd<Node3D>, seconds: f32) {
        self.motions.resize_with(follows.len(), Motion::default);
        let read = |(follow, motion): (&Follow, &mut Motion)| {
            let follow = follow.bind();
            (follow.engine_name.clone(), follow.read(emitter, motion, seconds))
        };
        let readings: Vec<_> = follows.iter().zip(&mut self.motions).map(read).collect();
        for (name, _) in &readings {
            let same_engine = readings.iter().filter(|(other, _)| other == name).map(|(_, reading)| *reading);
            let (throttle, intensity) =
                same_engine.fold((0.0, 0.0), |most, next| (next.0.max(most.0), next.1.max(most.1)));
            if let Some(controls) = self.controls(sound, name) {
                controls.set_throttle(throttle);
                controls.set_intensity(intensity);
            }
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        self.controls.iter_mut().for_each(|(_, controls)| controls.advance(seconds));
    }

    pub fn levels(&self, sound: &Snapshot) -> Levels {
        let of = |name| self.controls.iter().find(|(known, _)| known == name).map(|(_, controls)| *controls);
        sound.rules.levels(&sound.names.iter().map(|name| of(name).unwrap_or_default()).collect::<Vec<_>>())
    }

    /// The vehicle may have been put together differently since the last search.
    pub fn forget_part(&mut self) {
        self.part = None;
    }

    pub fn modulation(&mut self, sound: &Snapshot, emitter: &Gd<Node3D>) -> Modulation {
        if self.looped.as_ref().map(|(original, _)| original) != sound.stream.as_ref() {
            self.looped = sound.stream.as_ref().map(|stream| (stream.clone(), with_loop(stream, true)));
        }
        if self.part.as_ref().is_none_or(|(searched, _)| *searched != sound.parts) {
            self.part = Some((sound.parts.clone(), part::find(emitter, &sound.parts).map(|part| part.instance_id())));
        }
        let anchor = self.part.as_ref().and_then(|(_, part)| Gd::<Node3D>::try_from_instance_id((*part)?).ok());
        let anchor = anchor.filter(|anchor| anchor.is_inside_tree());
        let levels = self.levels(sound);
        Modulation {
            volume: levels.volume,
            pitch: levels.pitch,
            loudness: levels.loudness(1.0),
            // A reach that grew with the revs would make full throttle more than its ratio of the idle.
            carry: sound.rules.loudest().loudness(1.0),
            anchor: anchor.as_ref().map(Gd::instance_id),
            anchor_pose: anchor.map_or(Transform3D::IDENTITY, |anchor| anchor.get_global_transform()),
            looped: self.looped.as_ref().map(|(_, copy)| copy.clone()),
        }
    }
}
