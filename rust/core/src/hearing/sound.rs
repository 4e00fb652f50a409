//! A sound, its type, and how strongly it arrives.

use std::cmp::Ordering;
use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use super::{SourceId, TypeId};

/// The most that a strength, a range, a loudness or a sensitivity can be, so that their products stay finite.
pub const LARGEST: f32 = 1e9;

#[derive(Clone, Debug, PartialEq)]
pub struct SoundType {
    pub name: String,
    pub strength: f32,
    /// In metres; 0 for a fifth of `strength`.
    pub range: f32,
    /// Even samples from the sound (first) to the end of its reach (last); empty for a straight fall from 1 to 0.
    pub falloff: Vec<f32>,
    /// How long a reported sound goes on masking, in seconds.
    pub duration: f32,
    /// Whether it masks also for those who do not subscribe to it.
    pub background: bool,
    pub masks: bool,
    pub caption: String,
}

impl SoundType {
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            strength: 100.0,
            range: 0.0,
            falloff: Vec::new(),
            duration: 0.25,
            background: false,
            masks: true,
            caption: String::new(),
        }
    }

    /// How far it carries at loudness 1.
    pub fn carry(&self) -> f32 {
        if self.range > 0.0 { self.range } else { self.strength / 5.0 }
    }

    pub fn reach(&self, loudness: f32, sensitivity: f32) -> f32 {
        self.carry() * loudness * sensitivity
    }

    /// The strength at the end of a route; none if the sound does not get that far.
    pub fn arrival_strength(&self, loudness: f32, reach: f32, distance: f32) -> Option<f32> {
        let strength = (distance < reach).then(|| self.strength * loudness * self.falloff_at(distance / reach));
        strength.filter(|&strength| strength > 0.0)
    }

    fn falloff_at(&self, share: f32) -> f32 {
        let Some(last) = self.falloff.len().checked_sub(1) else { return 1.0 - share };
        let at = share * last as f32;
        let [before, after] = [at as usize, at as usize + 1].map(|sample| self.falloff[sample.min(last)]);
        before + (after - before) * at.fract()
    }
}

/// Who made a sound, noted when it is made: the maker may be gone by the time that it is heard.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The emitter, then its ancestors. Empty for a sound with no emitter.
    pub lineage: SmallVec<[u64; 8]>,
    /// Of the groups that some listener ignores, those that one of `lineage` is in.
    pub groups: SmallVec<[u32; 2]>,
}

impl Origin {
    pub fn emitter(&self) -> Option<u64> {
        self.lineage.first().copied()
    }
}

/// What a game reports.
pub struct Report<Data> {
    pub type_id: TypeId,
    pub position: Vec3,
    pub loudness: f32,
    pub origin: Origin,
    pub data: Data,
}

pub struct Sound<Data> {
    pub report: Report<Data>,
    /// The type as it was when the sound was made.
    pub sound_type: Arc<SoundType>,
    pub made_at: f64,
    /// The playing emitter that it came from.
    pub source: Option<SourceId>,
    pub is_repeat: bool,
}

impl<Data> Sound<Data> {
    pub fn strength(&self) -> f32 {
        self.sound_type.strength * self.report.loudness
    }

    /// Orders equally strong sounds by what they are, so that the order of the reports makes no difference.
    pub fn tie_break(&self, other: &Self) -> Ordering {
        let place = |sound: &Self| sound.report.position.to_array().map(f32::to_bits);
        (self.sound_type.name.cmp(&other.sound_type.name))
            .then_with(|| place(self).cmp(&place(other)))
            .then_with(|| self.report.origin.emitter().cmp(&other.report.origin.emitter()))
    }
}
