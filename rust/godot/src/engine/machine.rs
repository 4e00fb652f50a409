//! What an engine emitter keeps from tick to tick: its engines' controls, its loop and its part.

use godot::classes::AudioStream;
use godot::prelude::*;
use hammerite_core::engine::{Controls, EngineSound, Levels};

use super::follow::{HammeriteAudioEngineFollow, Motion};
use super::part;
use super::sound::HammeriteAudioEngineSound;
use crate::complain;
use crate::playback::looping::with_loop;
use crate::playback::sound::Modulation;

type Sound = Gd<HammeriteAudioEngineSound>;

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
    pub fn controls(&mut self, sound: Option<&Sound>, name: &StringName) -> Option<&mut Controls> {
        let Some(sound) = sound.map(Gd::bind) else {
            complain::error(format!(
                "There is no engine \"{name}\": the engine emitter has no engine_sound. Give it one first."
            ));
            return None;
        };
        if !sound.engine_names().any(|known| known == *name) {
            let known = sound.engine_names().map(|known| known.to_string()).collect::<Vec<_>>().join(", ");
            complain::error(format!("There is no engine \"{name}\" in this engine sound. Use one of: {known}."));
            return None;
        }
        let index = self.controls.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.controls.push((name.clone(), Controls::default()));
            self.controls.len() - 1
        });
        Some(&mut self.controls[index].1)
    }

    pub fn follow(
        &mut self,
        sound: Option<&Sound>,
        follows: &[Gd<HammeriteAudioEngineFollow>],
        emitter: &Gd<Node3D>,
        seconds: f32,
    ) {
        self.motions.resize_with(follows.len(), Motion::default);
        let read = |(follow, motion): (&Gd<HammeriteAudioEngineFollow>, &mut Motion)| {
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

    pub fn levels(&self, sound: Option<&Sound>) -> (Levels, EngineSound) {
        let Some(sound) = sound.map(Gd::bind) else {
            return (EngineSound::default().levels(&[]), EngineSound::default());
        };
        let of = |name| self.controls.iter().find(|(known, _)| *known == name).map(|(_, controls)| *controls);
        let controls: Vec<_> = sound.engine_names().map(|name| of(name).unwrap_or_default()).collect();
        let rules = sound.to_core();
        (rules.levels(&controls), rules)
    }

    /// The vehicle may have been put together differently since the last search.
    pub fn forget_part(&mut self) {
        self.part = None;
    }

    /// `own_stream`, the emitter's, wins over the sound's.
    pub fn modulation(
        &mut self,
        sound: Option<&Sound>,
        own_stream: Option<Gd<AudioStream>>,
        emitter: &Gd<Node3D>,
    ) -> Modulation {
        let (levels, rules) = self.levels(sound);
        let stream = own_stream.or_else(|| sound?.bind().stream.clone());
        if self.looped.as_ref().map(|(original, _)| original) != stream.as_ref() {
            self.looped = stream.map(|stream| (stream.clone(), with_loop(&stream, true)));
        }
        let patterns = sound.map(|sound| sound.bind().part_patterns.clone()).unwrap_or_default();
        if self.part.as_ref().is_none_or(|(searched, _)| *searched != patterns) {
            let found = part::find(emitter, &patterns).map(|part| part.instance_id());
            self.part = Some((patterns, found));
        }
        let anchor = self.part.as_ref().and_then(|(_, part)| Gd::<Node3D>::try_from_instance_id((*part)?).ok());
        let anchor = anchor.filter(|anchor| anchor.is_inside_tree());
        Modulation {
            volume: levels.volume,
            pitch: levels.pitch,
            loudness: levels.loudness(1.0),
            // A reach that grew with the revs would make full throttle more than its ratio of the idle.
            carry: rules.loudest().loudness(1.0),
            anchor: anchor.as_ref().map(Gd::instance_id),
            anchor_pose: anchor.map_or(Transform3D::IDENTITY, |anchor| anchor.get_global_transform()),
            looped: self.looped.as_ref().map(|(_, copy)| copy.clone()),
        }
    }
}
