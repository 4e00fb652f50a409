//! Chooses the sources that vote on whether the level has moved as a whole.

use hammerite_core::geometry::Bounds;

use super::SourceKey;

const VOTES: usize = 7;
/// They are chosen again when the level's area has changed by this share.
const MAX_CHANGE: f32 = 0.1;

#[derive(Default)]
pub struct Voters {
    /// Each with the area that it stands for. A source may have several votes.
    chosen: Vec<(SourceKey, f32)>,
    /// Of the level when they were chosen, and of the pieces that have come, gone or grown since.
    area: f32,
    changed_area: f32,
}

impl Voters {
    /// A piece has other bounds.
    pub fn note_change(&mut self, before: Bounds, after: Bounds) {
        self.changed_area += (after.area() - before.area()).abs();
    }

    /// `areas` has each piece that may vote. Any square metre of them is as likely to be chosen as another.
    pub fn current(&mut self, areas: impl Iterator<Item = (SourceKey, f32)>) -> &[(SourceKey, f32)] {
        if self.changed_area > MAX_CHANGE * self.area {
            let areas: Vec<_> = areas.collect();
            (self.area, self.changed_area) = (areas.iter().map(|(_, area)| area).sum(), 0.0);
            let (share, mut passed) = (self.area / VOTES as f32, 0.0);
            self.chosen.clear();
            for (source, area) in areas {
                passed += area;
                while self.chosen.len() < VOTES && passed > (self.chosen.len() as f32 + 0.5) * share {
                    self.chosen.push((source, share));
                }
            }
        }
        &self.chosen
    }
}
