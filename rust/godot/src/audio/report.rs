//! The guards' side of an emitter: keeps a source on its map for as long as it plays.

use godot::prelude::*;
use hammerite_core::hearing::{LARGEST, SourceId};

use super::sound::{Sound, State};
use crate::world::{MapHandle, registry, reporting};

#[derive(Default)]
pub struct Report {
    /// By the node's process mode. A paused tree does not count: turns can be taken there.
    pub is_disabled: bool,
    source: Option<Source>,
    /// The registry's generation when the map was last looked for.
    looked_in: Option<u64>,
    /// It has had a map, or has said that it has none.
    is_accounted_for: bool,
}

struct Source {
    map: MapHandle,
    id: SourceId,
    emitter: InstanceId,
    told: Told,
}

#[derive(Clone, PartialEq)]
struct Told {
    sound_type: StringName,
    loudness: f32,
    interval: f32,
    anchor: Option<InstanceId>,
}

impl Report {
    pub fn end(&mut self) {
        self.looked_in = None;
        if let Some(Source { map, id, emitter, .. }) = self.source.take() {
            map.with(|map| {
                map.stop_source(id);
                map.scene.anchors.remove(&emitter);
            });
        }
    }

    /// For the tick after a start, since a scene may bring its manager later than its emitters. A sound that plays on
    /// between two levels is no mistake.
    pub fn complain_if_unheard(&mut self) {
        if self.looked_in.is_some() && !std::mem::replace(&mut self.is_accounted_for, true) {
            reporting::complain_of_no_manager();
        }
    }

    fn follow(&mut self, node: &Gd<Node3D>, told: Told) {
        if self.looked_in != Some(registry::generation()) {
            self.find_map(node, &told);
            self.looked_in = Some(registry::generation());
        }
        if let Some(source) = self.source.as_mut().filter(|source| source.told != told) {
            source.map.with(|map| {
                map.scene.anchors.remove(&source.emitter);
                map.scene.anchors.extend(told.anchor.map(|anchor| (source.emitter, anchor)));
                map.update_source(source.id, &told.sound_type, told.loudness, told.interval);
            });
            source.told = told;
        }
    }

    fn find_map(&mut self, node: &Gd<Node3D>, told: &Told) {
        let map = registry::map_of(&node.clone().upcast());
        let is_there = |source: &Source| {
            map.as_ref() == Some(&source.map) && source.map.with(|map| map.hearing.has_source(source.id)) == Some(true)
        };
        if self.source.as_ref().is_some_and(is_there) {
            return;
        }
        self.end();
        let emitter = node.instance_id();
        self.source = map.and_then(|map| {
            let id = map.with(|map| {
                map.scene.anchors.extend(told.anchor.map(|anchor| (emitter, anchor)));
                map.start_source(node.clone(), &told.sound_type, told.loudness, told.interval)
            })?;
            Some(Source { map, id, emitter, told: told.clone() })
        });
        self.is_accounted_for |= self.source.is_some();
    }
}

impl Sound {
    /// Brings the map up to date. A sound that guards have not heard yet starts only if `may_start`.
    pub(super) fn tell_guards(&mut self, may_start: bool) {
        let is_sounding = self.state == State::Playing && self.is_in_play() && !self.report.is_disabled;
        // `play_at` has reported a one-shot already.
        if !is_sounding || self.one_shot.is_some() || self.settings.sound_type.is_empty() {
            return self.report.end();
        }
        if may_start || self.report.source.is_some() {
            let told = Told {
                sound_type: self.settings.sound_type.clone(),
                loudness: (self.settings.loudness * self.modulation.loudness).min(LARGEST),
                interval: self.settings.report_interval,
                anchor: self.modulation.anchor,
            };
            self.report.follow(&self.node, told);
        }
    }

    /// Where guards stop hearing it, if it has a type.
    pub(super) fn earshot(&self, map: &MapHandle) -> Option<f32> {
        let name = Some(&self.settings.sound_type).filter(|name| !name.is_empty())?;
        map.with(|map| map.sound_type(name).reach(self.settings.loudness * self.modulation.carry, 1.0))
    }
}
