//! Brings the level up to date round a sound, and gives its earshot.

use std::sync::Arc;

use glam::Vec3;
use hammerite_core::earshot::{Earshot, View};
use hammerite_core::geometry::Bounds;
use hammerite_core::hearing::SoundType;
use hammerite_core::route::Disc;

use super::routing::MAX_LOOK_RADIUS;
use super::watch::{MAX_OWED_LOOKS, Target};
use super::{Level, wall_loss};

impl Level {
    /// For ears of this `sensitivity`. `sound` is in the world, and the earshot in the level's space.
    pub fn earshot(&mut self, sound: Vec3, sound_type: Arc<SoundType>, loudness: f32, sensitivity: f32) -> Earshot {
        let (sound, reach) = (self.space.to_level(sound), sound_type.reach(loudness, sensitivity));
        // Which links the sound takes is known only once the level round their near ends is.
        let (mut discs, mut looked_round) = (vec![Disc { center: sound, radius: reach }], Vec::new());
        while let Some(&Disc { center, radius }) = discs.iter().find(|disc| !looked_round.contains(&disc.center)) {
            self.look_near(Bounds::around(center, radius.min(MAX_LOOK_RADIUS)), center);
            let target = &mut Target { router: &mut self.router, space: &self.space };
            self.scout.note_end(center, &mut self.colliders, target);
            self.colliders.look_at_unseen(MAX_OWED_LOOKS, target);
            self.complete_copy_in(Bounds::around(center, radius));
            self.follow_portals();
            looked_round.push(center);
            if discs.iter().all(|disc| looked_round.contains(&disc.center)) {
                discs = self.router.discs_of(sound, reach);
            }
        }
        let spread = self.router.spread(discs, sound_type.passes_walls, &wall_loss::wall_loss_of);
        let view = match (&self.flat, self.is_side_view()) {
            (None, _) => View::Solid,
            (Some(_), false) => View::FromAbove,
            (Some(_), true) => View::FromTheSide,
        };
        Earshot::new(spread, sound_type, loudness, view)
    }
}
