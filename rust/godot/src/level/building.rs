//! Works the level out ahead of need, near the ears first.

use std::time::{Duration, Instant};

use glam::Vec3;
use hammerite_core::geometry::Bounds;
use hammerite_core::threads::Wait;

use super::refresh::COPY_TIME;
use super::watch::Target;
use super::{Level, now};

/// How long a tick may spend on building the air itself.
const BUILD_TIME: Duration = Duration::from_millis(2);
/// Where the ears are is looked up this often, to build the air round them.
const TICKS_BETWEEN_PLANS: u64 = 30;
/// A 2D level with more pieces than this, such as 256 by 256 tiles, is ready when it is within so many metres of each ear.
const MAX_PIECES_TO_WAIT_FOR: usize = 1024;
const READY_RADIUS: f32 = 32.0;
/// From then on, one in so many ticks goes to what is round the ears.
const TICKS_BETWEEN_LOOKS: u64 = 4;

impl Level {
    /// Has worker threads build the air, near `ears` first. Returns whether the level is whole, so that no sound will
    /// have to wait or build. It becomes false again only when something is added.
    pub fn build_ahead<Ears: IntoIterator<Item = Vec3>>(&mut self, ears: impl FnOnce() -> Ears) -> bool {
        self.follow_at_leisure();
        let is_copied = self.colliders.is_caught_up() && !self.awaits_colliders() && !self.owes_doors();
        let has_additions = std::mem::take(&mut self.colliders.has_new_tiles) || self.router.has_additions();
        self.is_built &= is_copied && !has_additions && self.has_its_floor();
        self.is_built &= self.router.is_mesh_joined() || !self.router.mesh().is_empty() || self.is_large_and_flat();
        let is_due = !self.is_built
            || self.colliders.has_deferred()
            || self.router.is_building()
            || !self.router.is_mesh_joined()
            || now().0.is_multiple_of(TICKS_BETWEEN_PLANS);
        if is_copied && is_due {
            if !self.is_built {
                self.follow_portals();
            }
            let ears = ears().into_iter().map(|ear| self.space.to_level(ear));
            let ears: Vec<Vec3> = ears.chain(self.colliders.recent_ends()).collect();
            // While the rest of a large level is being worked out, the ears may walk into it.
            let is_for_ears =
                !self.is_built || self.router.is_building() && now().0.is_multiple_of(TICKS_BETWEEN_LOOKS);
            let is_done =
                if self.is_large_and_flat() && is_for_ears { self.build_round(&ears) } else { self.build_all(&ears) };
            self.is_built |= is_done && self.has_its_floor();
        }
        self.is_built
    }

    fn is_large_and_flat(&self) -> bool {
        self.flat.is_some() && self.colliders.piece_count() > MAX_PIECES_TO_WAIT_FOR
    }

    /// For work on the main thread that begins now. Once the game runs, there is less time for it.
    fn deadline(&self) -> Instant {
        Instant::now() + if self.is_built { COPY_TIME / 2 } else { BUILD_TIME }
    }

    /// Returns whether that is done.
    fn build_round(&mut self, ears: &[Vec3]) -> bool {
        let deadline = self.deadline();
        let places: Vec<Bounds> = ears.iter().map(|&ear| Bounds::around(ear, READY_RADIUS)).collect();
        let target = &mut Target { router: &mut self.router, space: &self.space };
        let unread = places.iter().filter(|&&place| !self.colliders.pay_deferred_in(place, Some(deadline), target));
        let is_read = unread.count() == 0;
        self.give_floor();
        is_read && self.router.build_in(&places, Wait::Until(self.deadline()))
    }

    /// Returns whether that is done.
    fn build_all(&mut self, ears: &[Vec3]) -> bool {
        if self.colliders.has_deferred() {
            let deadline = self.deadline();
            self.colliders.pay_deferred(deadline, &mut Target { router: &mut self.router, space: &self.space });
            self.give_floor();
            self.router.apply_changes();
        }
        !self.colliders.has_deferred() && self.router.build_ahead(ears, Wait::Until(Instant::now() + BUILD_TIME))
    }
}
