//! How the player hears an emitter, from one update to the next.

use smallvec::SmallVec;

use super::ears::Ears;
use super::echoing::Echoing;
use super::room_cache::KnownRoom;
use super::starts::Start;
use super::tanks::Leases;
use super::to_ear::ToEar;
use super::viewport_state::ViewportState;

#[derive(Default)]
pub struct Tracking {
    /// Whether, in this update, the emitter has something to play and is held neither by itself nor by the tree.
    pub is_running: bool,
    pub start: Start,
    /// By the ears' numbers.
    pub to_ears: SmallVec<[ToEar; 1]>,
    /// The number of the ear that hears it loudest. Its rooms ring for that one.
    pub lead: usize,
    pub room: Option<KnownRoom>,
    pub tanks: Leases,
    pub echoing: Echoing,
}

impl Tracking {
    /// The next sound starts where it belongs, with no glide from the last.
    pub fn start_afresh(&mut self) {
        for to_ear in &mut self.to_ears {
            (to_ear.steering, to_ear.velocity) = Default::default();
        }
        self.room = None;
    }

    pub fn for_ear(&mut self, viewport: &ViewportState) -> &mut ToEar {
        if self.to_ears.len() <= viewport.ear_number {
            self.to_ears.resize_with(viewport.ear_number + 1, ToEar::default);
        }
        &mut self.to_ears[viewport.ear_number]
    }

    pub fn with_ears<'a>(&'a self, ears: &'a Ears) -> impl Iterator<Item = (&'a ToEar, &'a ViewportState)> {
        self.to_ears.iter().zip(&ears.all)
    }

    /// The gain with which the sound is heard. Until it has its routes, the most that it can be.
    pub fn level(&self, ears: &Ears) -> f32 {
        self.with_ears(ears).map(|(to_ear, viewport)| to_ear.level(viewport)).fold(0.0, f32::max)
    }

    /// Whether the ear that may hear it loudest has yet to get its first route.
    pub fn awaits_route(&self, ears: &Ears) -> bool {
        let awaiting = self.with_ears(ears).filter(|(to_ear, viewport)| to_ear.awaits_route(viewport));
        awaiting.map(|(to_ear, viewport)| to_ear.level(viewport)).any(|level| level >= self.level(ears))
    }
}
