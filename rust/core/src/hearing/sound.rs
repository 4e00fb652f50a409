//! A sound, its type, and how strongly it arrives.

use std::cmp::Ordering;
use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use crate::extent::Places;
use crate::geometry::bits_of;
use crate::route::{Ear, Route};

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
    /// Whether it also masks where other sounds are made.
    pub covers: bool,
    /// The share of its strength that it loses on a route that is wholly muffled.
    pub muffling_loss: f32,
    /// Whether it may go through walls, whatever the level's rules say.
    pub passes_walls: bool,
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
            covers: false,
            muffling_loss: 0.0,
            passes_walls: false,
            caption: String::new(),
        }
    }

    /// How far it carries at loudness 1.
    fn carry(&self) -> f32 {
        if self.range > 0.0 { self.range } else { self.strength / 5.0 }
    }

    /// The longest route, in metres, over which a listener hears it.
    pub fn reach(&self, loudness: f32, sensitivity: f32) -> f32 {
        self.carry() * loudness * sensitivity
    }

    /// One that wants routes for this type.
    pub fn ear(&self, position: Vec3, limit: f32) -> Ear {
        Ear { position, limit, passes_walls: self.passes_walls }
    }

    /// The strength at the end of a route; none if the sound does not get that far.
    pub fn strength_along(&self, loudness: f32, reach: f32, route: &Route) -> Option<f32> {
        self.muffled_strength(loudness, reach, route.distance, route.muffling)
    }

    /// `strength_along` a route of this distance and muffling.
    pub fn muffled_strength(&self, loudness: f32, reach: f32, distance: f32, muffling: f32) -> Option<f32> {
        let strength = self.arrival_strength(loudness, reach, distance)? * (1.0 - self.muffling_loss * muffling);
        (strength > 0.0).then_some(strength)
    }

    /// No route that is longer than this leaves the sound stronger than `strength`.
    pub fn reach_above(&self, loudness: f32, reach: f32, strength: f32) -> f32 {
        let full = self.strength * loudness;
        let share = if self.falloff.is_empty() {
            if full > strength { 1.0 - strength / full } else { return 0.0 }
        } else {
            let Some(last_above) = self.falloff.iter().rposition(|sample| sample * full > strength) else { return 0.0 };
            (last_above + 1) as f32 / (self.falloff.len() - 1).max(1) as f32
        };
        // The margin is for rounding.
        reach * (share + 1e-4).min(1.0)
    }

    /// `strength_along` a route of this distance that is not muffled.
    pub fn arrival_strength(&self, loudness: f32, reach: f32, distance: f32) -> Option<f32> {
        let strength =
            if distance < reach { self.strength * loudness * self.falloff_at(distance / reach) } else { 0.0 };
        (strength > 0.0).then_some(strength)
    }

    fn falloff_at(&self, share: f32) -> f32 {
        let Some(last) = self.falloff.len().checked_sub(1) else { return 1.0 - share };
        let at = share * last as f32;
        let [before, after] = [at as usize, at as usize + 1].map(|sample| self.falloff[sample.min(last)]);
        before + (after - before) * at.fract()
    }
}

/// Who made a sound, noted when it is made: the maker may be gone by the time that it is heard.
#[derive(Clone, Debug)]
pub struct Origin<Name> {
    /// The emitter, then its ancestors. Empty for a sound with no emitter.
    pub lineage: SmallVec<[u64; 8]>,
    /// The groups that the nodes of `lineage` are in. Empty while no listener ignores any group.
    pub groups: SmallVec<[Name; 2]>,
}

impl<Name> Default for Origin<Name> {
    fn default() -> Self {
        Self { lineage: SmallVec::new(), groups: SmallVec::new() }
    }
}

impl<Name> Origin<Name> {
    pub fn emitter(&self) -> Option<u64> {
        self.lineage.first().copied()
    }
}

/// A playing emitter. Later ones have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(pub(super) u64);

/// One noise, made at one place and time.
pub struct Sound<Name, Data> {
    pub type_name: Name,
    /// The type as it was when the sound was made.
    pub sound_type: Arc<SoundType>,
    pub position: Vec3,
    /// Some if it comes from all of these. Each listener then gets a copy of it `at` the part that it hears.
    pub places: Option<Arc<Places>>,
    /// Multiplies the type's strength and range.
    pub loudness: f32,
    pub origin: Origin<Name>,
    pub data: Data,
    /// In seconds of the map's time.
    pub made_at: f64,
    /// The playing emitter that it came from. None for a sound that the game reported.
    pub source: Option<SourceId>,
    /// Whether `source` has made a sound before.
    pub is_repeat: bool,
    /// Counts a map's sounds in the order of their reports. The highest number for one that is only asked about.
    pub number: u64,
}

impl<Name, Data> Sound<Name, Data> {
    /// Where it is made.
    pub fn strength(&self) -> f32 {
        self.sound_type.strength * self.loudness
    }

    /// Its nearest part, in a straight line.
    pub(super) fn nearest_to(&self, ear: Vec3) -> Vec3 {
        self.places.as_ref().and_then(|places| places.nearest_part(ear)).unwrap_or(self.position)
    }

    /// In a straight line, from its nearest part.
    pub(super) fn distance_to(&self, ear: Vec3) -> f32 {
        self.places.as_ref().map_or(self.position.distance(ear), |places| places.distance_to(ear))
    }

    /// An emitter's sound, which has no data, at one of its parts.
    pub fn at(&self, position: Vec3) -> Self
    where
        Name: Clone,
        Data: Default,
    {
        let (type_name, sound_type, origin) = (self.type_name.clone(), self.sound_type.clone(), self.origin.clone());
        Self { type_name, sound_type, position, places: None, origin, data: Data::default(), ..*self }
    }

    pub(super) fn stronger_first(&self, other: &Self) -> Ordering {
        other.strength().total_cmp(&self.strength()).then_with(|| self.tie_break(other))
    }

    /// Orders equally strong sounds by what they are, so that the order of the reports makes no difference.
    pub(super) fn tie_break(&self, other: &Self) -> Ordering {
        let place = |sound: &Self| bits_of(sound.position);
        (self.sound_type.name.cmp(&other.sound_type.name))
            .then_with(|| place(self).cmp(&place(other)))
            .then_with(|| self.origin.emitter().cmp(&other.origin.emitter()))
    }
}

/// Cuts `items` down to the `kept` that sort first, if there are more than `tolerated`. Returns whether it did.
pub(super) fn keep_first<T>(
    items: &mut Vec<T>,
    kept: usize,
    tolerated: usize,
    order: impl FnMut(&T, &T) -> Ordering,
) -> bool {
    let is_over = items.len() > tolerated;
    if is_over {
        items.select_nth_unstable_by(kept, order);
        items.truncate(kept);
    }
    is_over
}
