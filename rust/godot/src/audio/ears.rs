//! The ears that hear the emitters of one viewport and dimension: one, or in split screen one for each player.

use godot::classes::Viewport;
use godot::prelude::*;

use super::player_ear::PlayerEar;
use super::viewport_state::ViewportState;
use crate::support::space::Dimension;

pub struct Ears {
    /// One for each ear, by its number. With no ear there is one all the same, for what it knows of the map.
    pub all: Vec<ViewportState>,
    viewport: Gd<Viewport>,
    dimension: Dimension,
}

impl Ears {
    /// They know nothing until their first `update`.
    pub fn new(viewport: Gd<Viewport>, dimension: Dimension) -> Self {
        Self { all: vec![ViewportState::new(viewport.clone(), dimension, 0)], viewport, dimension }
    }

    /// For what all ears have in common.
    pub fn first(&self) -> &ViewportState {
        &self.all[0]
    }

    pub fn update(&mut self, seconds: f32) {
        let ears = PlayerEar::all(&self.viewport, self.dimension);
        let (before, count) = (self.all.len(), ears.len().max(1));
        self.all.truncate(count);
        self.all
            .extend((before..count).map(|number| ViewportState::new(self.viewport.clone(), self.dimension, number)));
        for (number, state) in self.all.iter_mut().enumerate() {
            state.update(ears.get(number).copied(), seconds);
            state.changes.everything |= count != before;
        }
    }
}
