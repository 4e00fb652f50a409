//! The rule of masking: loud sounds drown quiet ones.

use std::sync::Arc;

use super::sound::{SoundType, SourceId};
use super::verdict::Verdict;

/// What is left of `strength` beside the strongest masking sound. None when it is drowned.
pub fn mask(strength: f32, strongest: f32) -> Option<f32> {
    let threshold = strongest / 2.0;
    if strength >= strongest {
        Some(strength)
    } else if strength >= threshold {
        Some(strength - threshold / 2.0)
    } else {
        None
    }
}

/// What masking has made of one sound.
#[derive(Clone, Copy)]
pub enum Masked {
    Heard {
        left: f32,
    },
    /// What is left is under the listener's `min_strength`.
    TooWeak {
        left: f32,
    },
    Drowned,
}

impl Masked {
    /// What is left, if the sound is heard.
    pub fn heard(self) -> Option<f32> {
        match self {
            Self::Heard { left } => Some(left),
            Self::TooWeak { .. } | Self::Drowned => None,
        }
    }
}

/// Something that masks at an ear.
#[derive(Clone, Default)]
pub struct Masker {
    pub strength: f32,
    /// None for the ambient noise.
    sound_type: Option<Arc<SoundType>>,
    source: Option<SourceId>,
}

impl Masker {
    pub fn apply(&self, arrival: f32, min_strength: f32) -> Masked {
        match mask(arrival, self.strength) {
            Some(left) if left < min_strength => Masked::TooWeak { left },
            Some(left) => Masked::Heard { left },
            None => Masked::Drowned,
        }
    }

    /// `apply` in words, for a sound that has come `distance` of its `reach`.
    pub fn verdict(&self, arrival: f32, min_strength: f32, distance: f32, reach: f32) -> Verdict {
        match self.apply(arrival, min_strength) {
            Masked::Heard { left } => Verdict::Heard { arrival, left, distance, reach },
            Masked::TooWeak { left } => Verdict::TooWeak { arrival, left, min_strength },
            Masked::Drowned => Verdict::Drowned { arrival, masker: self.name(), masker_strength: self.strength },
        }
    }

    pub fn name(&self) -> String {
        self.sound_type.as_ref().map_or("the ambient noise", |sound_type| &sound_type.name).into()
    }
}

/// The strongest of all that sounds at one ear.
pub struct MaskingLevel {
    strongest: Masker,
    /// The strongest from another source, for the repeats of the first: an emitter does not mask itself.
    runner_up: Masker,
}

impl MaskingLevel {
    pub fn new(ambient_noise: f32) -> Self {
        let ambient = Masker { strength: ambient_noise, ..Masker::default() };
        Self { strongest: ambient.clone(), runner_up: ambient }
    }

    /// `raise`, if the type masks.
    pub fn add(&mut self, strength: f32, sound_type: &Arc<SoundType>, source: Option<SourceId>) {
        if sound_type.masks {
            self.raise(strength, sound_type, source);
        }
    }

    pub fn raise(&mut self, strength: f32, sound_type: &Arc<SoundType>, source: Option<SourceId>) {
        if strength <= self.runner_up.strength {
            return;
        }
        let mut masker = Masker { strength, sound_type: Some(sound_type.clone()), source };
        let is_same_source = source.is_some() && source == self.strongest.source;
        if strength > self.strongest.strength {
            std::mem::swap(&mut masker, &mut self.strongest);
        }
        if !is_same_source {
            self.runner_up = masker;
        }
    }

    pub fn runner_up(&self) -> &Masker {
        &self.runner_up
    }

    /// What a sound from `source` has to stand against.
    pub fn against(&self, source: Option<SourceId>) -> &Masker {
        if source.is_some() && source == self.strongest.source { &self.runner_up } else { &self.strongest }
    }
}
