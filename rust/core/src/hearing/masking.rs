//! Loud sounds drown quiet ones.

use std::sync::Arc;

use super::{SoundType, SourceId};

/// What is left of `strength` beside the strongest masking sound. None when it is drowned.
pub fn mask(strength: f32, strongest: f32) -> Option<f32> {
    let threshold = strongest / 2.0;
    if strength >= strongest { Some(strength) } else { (strength >= threshold).then_some(strength - threshold / 2.0) }
}

#[derive(Clone, Default)]
pub struct Masker {
    pub strength: f32,
    /// None for the ambient noise.
    pub sound_type: Option<Arc<SoundType>>,
    source: Option<SourceId>,
}

/// The strongest of all that sounds at one ear.
#[derive(Default)]
pub struct Din {
    strongest: Masker,
    /// The strongest from another source, for the repeats of the first: an emitter does not mask itself.
    runner_up: Masker,
}

impl Din {
    pub fn new(ambient_noise: f32) -> Self {
        let ambient = Masker { strength: ambient_noise, ..Masker::default() };
        Self { strongest: ambient.clone(), runner_up: ambient }
    }

    pub fn add(&mut self, strength: f32, sound_type: &Arc<SoundType>, source: Option<SourceId>) {
        if !sound_type.masks || strength <= self.runner_up.strength {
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

    /// What a sound from `source` has to stand against.
    pub fn against(&self, source: Option<SourceId>) -> &Masker {
        if source.is_some() && source == self.strongest.source { &self.runner_up } else { &self.strongest }
    }
}
