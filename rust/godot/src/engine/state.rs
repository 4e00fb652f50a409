//! What an engine emitter keeps from tick to tick: its engines' controls, its gear, its streams and its part.

use godot::prelude::*;
use hammerite_core::engine::{Controls, Demand, LayerKind, Levels, MixTarget};

use super::follow::{HammeriteAudioEngineFollow, Motion};
use super::part;
use super::pitchable::complain_if_fixed_pitch;
use super::snapshot::{Snapshot, Streams};
use crate::audio::looping::with_loop;
use crate::audio::modulation::Modulation;
use crate::audio::program::{EngineProgram, Program};
use crate::support::complain;
use crate::support::script_value::release_later;

type Follow = Gd<HammeriteAudioEngineFollow>;

#[derive(Default)]
pub struct EngineState {
    /// By name, so that they outlast an edit or a swap of the sound.
    controls: Vec<(StringName, Controls)>,
    motions: Vec<Motion>,
    /// The gear that `gear_changed` last told of, counted from 0.
    announced_gear: usize,
    streams: Streams,
    /// Made of `streams`.
    program: Option<Program>,
    /// The patterns that were searched for, and what was found.
    part: Option<(PackedStringArray, Option<InstanceId>)>,
}

impl EngineState {
    /// The error is for a name that the sound lacks.
    pub fn controls(&mut self, sound: &Snapshot, name: &StringName) -> Result<&mut Controls, String> {
        Ok(self.controls_of(sound.engine_called(name)?))
    }

    fn controls_of(&mut self, name: &StringName) -> &mut Controls {
        if let Some(index) = self.controls.iter().position(|(known, _)| known == name) {
            return &mut self.controls[index].1;
        }
        let index = self.controls.len();
        self.controls.push((name.clone(), Controls::default()));
        &mut self.controls[index].1
    }

    pub fn follow(&mut self, sound: &Snapshot, follows: &[Follow], emitter: &Gd<Node3D>, seconds: f32) {
        self.motions.resize_with(follows.len(), Motion::default);
        let mut demands: Vec<(&StringName, Demand)> = Vec::new();
        for (follow, motion) in follows.iter().zip(&mut self.motions) {
            let follow = follow.bind();
            let demand = follow.read(emitter, motion, seconds);
            match sound.engine_called(&follow.engine_name) {
                Ok(name) => demands.push((name, demand)),
                Err(why) => complain::error_of(emitter, format!("in follows, {why}")),
            }
        }
        for &(name, first) in &demands {
            let same_engine = demands.iter().filter(|(other, _)| *other == name).map(|(_, demand)| *demand);
            self.controls_of(name).follow(same_engine.reduce(Demand::with).unwrap_or(first));
        }
    }

    /// Returns the new gear, if it has changed.
    pub fn advance(&mut self, sound: &Snapshot, seconds: f32) -> Option<usize> {
        let mut controls = self.in_order(sound);
        sound.rules.advance(&mut controls, seconds);
        // Backwards, so that of two engines with one name the first keeps its gear.
        for (name, advanced) in sound.names.iter().zip(&controls).rev() {
            *self.controls_of(name) = *advanced;
        }
        let gear = sound.rules.gear(&controls);
        if gear == self.announced_gear + 1 {
            return None;
        }
        self.announced_gear = gear - 1;
        Some(gear)
    }

    pub fn gear(&self, sound: &Snapshot) -> usize {
        sound.rules.gear(&self.in_order(sound))
    }

    pub fn is_reversing(&self, sound: &Snapshot) -> bool {
        sound.rules.is_reversing(&self.in_order(sound))
    }

    pub fn levels(&self, sound: &Snapshot) -> Levels {
        sound.rules.levels(&self.in_order(sound))
    }

    /// The controls of each of the sound's engines.
    fn in_order(&self, sound: &Snapshot) -> Vec<Controls> {
        let of = |name| self.controls.iter().find(|(known, _)| known == name).map(|(_, controls)| *controls);
        sound.names.iter().map(|name| of(name).unwrap_or_default()).collect()
    }

    /// The vehicle may have been put together differently since the last search.
    pub fn forget_part(&mut self) {
        self.part = None;
    }

    pub fn modulation(&mut self, sound: &Snapshot, emitter: &Gd<Node3D>) -> Modulation {
        if self.streams != sound.streams {
            let old = &self.streams;
            old.loops().chain(&old.start).chain(&old.stop).for_each(release_later);
            self.streams = sound.streams.clone();
            self.program = program_of(&sound.streams);
        }
        if self.part.as_ref().is_none_or(|(searched, _)| *searched != sound.parts) {
            self.part = Some((sound.parts.clone(), part::find(emitter, &sound.parts).map(|part| part.instance_id())));
        }
        let anchor = self.part.as_ref().and_then(|(_, part)| Gd::<Node3D>::try_from_instance_id((*part)?).ok());
        let anchor = anchor.filter(|anchor| anchor.is_inside_tree());
        let levels = self.levels(sound);
        let mut modulation = Modulation {
            loudness: levels.loudness(1.0),
            // A reach that grew with the revs would make full throttle more than its ratio of the idle.
            carry: sound.rules.loudest().loudness(1.0),
            anchor: anchor.as_ref().map(Gd::instance_id),
            anchor_pose: anchor.map_or(Transform3D::IDENTITY, |anchor| anchor.get_global_transform()),
            program: self.program.clone(),
            ..Modulation::default()
        };
        if matches!(self.program, Some(Program::Engine(_))) {
            modulation.mix_target = Some(mix_target(sound, levels));
        } else {
            (modulation.volume, modulation.pitch) = (levels.volume, levels.pitch);
        }
        modulation
    }
}

fn mix_target(sound: &Snapshot, Levels { drive, pitch, volume, coasting, .. }: Levels) -> MixTarget {
    MixTarget {
        drive,
        pitch,
        coasting,
        volume,
        clip_volume: sound.rules.clip_volume(),
        recorded_pitch: sound.rules.pitch,
    }
}

fn program_of(streams: &Streams) -> Option<Program> {
    streams.loops().for_each(complain_if_fixed_pitch);
    let single = streams.single.as_ref().map(|stream| with_loop(stream, true));
    let sets = [(LayerKind::Driven, &streams.layers), (LayerKind::Coasting, &streams.coast_layers)];
    if sets.iter().all(|(_, set)| set.is_empty()) && streams.start.is_none() && streams.stop.is_none() {
        return single.map(Program::Looped);
    }
    let layers =
        sets.iter().flat_map(|(kind, set)| set.iter().map(|(stream, drive)| (with_loop(stream, true), *kind, *drive)));
    Some(Program::Engine(EngineProgram {
        layers: single.map(|stream| (stream, LayerKind::Single, 0.0)).into_iter().chain(layers).collect(),
        start: streams.start.as_ref().map(|stream| with_loop(stream, false)),
        stop: streams.stop.as_ref().map(|stream| with_loop(stream, false)),
    }))
}
