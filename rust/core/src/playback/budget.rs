//! Which playing sounds get a new route in this tick.

use glam::Vec3;

use crate::route::Ear;

/// A sound or an ear that has moved this far, in metres, asks for a new route at once.
const LARGE_MOVE: f32 = 0.25;
/// A sound that is not a point takes many routes, so for a far one the move has to be this share of its distance.
const FAR_MOVE: f32 = 0.03;
/// A smaller move waits this many ticks.
const SMALL_MOVE_TICKS: u64 = 12;
/// A move of under this many metres is none: physics bodies at rest tremble by less.
const TREMBLE: f32 = 0.002;
/// Sounds that cannot start without a route may take this many times the budget.
const START_ALLOWANCE: usize = 8;

/// What a route was asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouteQuery {
    /// Where the route begins.
    pub start: Vec3,
    /// Where the sound counts as being. That is `start`, brought as near to the ear as a short link may bring it.
    pub source: Vec3,
    pub ear: Vec3,
    pub reach: f32,
    pub level_version: u64,
    /// The version of a sound that is not a point. Its `source` is then its nearest part, which slides with the ear.
    pub extent: Option<u64>,
    /// By the sound's type.
    pub passes_walls: bool,
}

impl RouteQuery {
    /// The far end of its route.
    pub fn end(&self) -> Ear {
        Ear { position: self.ear, limit: self.reach, passes_walls: self.passes_walls }
    }

    /// Whether the route for `self` still answers `now`.
    pub fn answers(&self, now: &Self) -> bool {
        self.is_within(TREMBLE, now)
    }

    /// Whether the route for `self`, which is `age` ticks old, should be replaced now.
    pub fn is_due(&self, now: &Self, age: u64) -> bool {
        let by_distance = if self.extent.is_some() { FAR_MOVE * self.source.distance(self.ear) } else { 0.0 };
        let large_move = LARGE_MOVE.max(by_distance);
        !self.is_within(if age < SMALL_MOVE_TICKS { large_move } else { TREMBLE }, now)
    }

    fn is_within(&self, metres: f32, now: &Self) -> bool {
        let moved =
            self.ear.distance(now.ear) + if self.extent.is_some() { 0.0 } else { self.start.distance(now.start) };
        moved <= metres && Self { start: now.start, source: now.source, ear: now.ear, ..*self } == *now
    }
}

/// A playing sound's claim to a share of the tick's routes.
#[derive(Clone, Copy, Debug)]
pub struct RouteClaim<T> {
    pub sound: T,
    /// From the ear, in a straight line.
    pub distance: f32,
    /// Ticks since it first asked. `None`: it is silent until it gets a route.
    pub waited: Option<u64>,
}

impl<T> RouteClaim<T> {
    /// The lowest is served first.
    pub fn rank(&self) -> f32 {
        (self.distance + 1.0) / (self.waited.unwrap_or(0) + 1) as f32
    }
}

/// Keeps the claims to serve in this tick, nearest first. Waiting counts as coming nearer, so that none waits for ever.
pub fn choose_claims<T>(claims: &mut Vec<RouteClaim<T>>, routes_per_tick: usize) {
    claims.sort_by(|a, b| a.rank().total_cmp(&b.rank()));
    let (mut starts, mut updates) = (0..routes_per_tick.saturating_mul(START_ALLOWANCE), 0..routes_per_tick);
    claims.retain(|claim| if claim.waited.is_none() { starts.next() } else { updates.next() }.is_some());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_are_served_first_and_the_furthest_in_the_end() {
        let mut waited = [0; 20];
        let mut served = [0; 20];
        for tick in 0..100 {
            let claim = |sound: usize| RouteClaim { sound, distance: 5.0 * sound as f32, waited: Some(waited[sound]) };
            let mut claims = (0..20).rev().map(claim).collect();
            choose_claims(&mut claims, 2);
            let chosen: Vec<_> = claims.iter().map(|claim| claim.sound).collect();
            assert!(chosen.len() == 2 && (tick > 0 || chosen == [0, 1]));
            waited = waited.map(|ticks| ticks + 1);
            for sound in chosen {
                (waited[sound], served[sound]) = (0, served[sound] + 1);
            }
        }
        assert!(served[19] > 0 && served[0] > 10 * served[19], "{served:?}");
    }

    #[test]
    fn starting_sounds_have_an_allowance_of_their_own() {
        let claim = |sound| RouteClaim { sound, distance: 1.0, waited: (sound % 2 == 0).then_some(0) };
        let mut claims = (0..100).map(claim).collect();
        choose_claims(&mut claims, 2);
        assert_eq!(claims.len(), 2 + 2 * START_ALLOWANCE);
    }

    #[test]
    fn a_route_is_due_after_a_stride_or_a_while_after_a_nudge() {
        let query = RouteQuery {
            start: Vec3::ZERO,
            source: Vec3::X,
            ear: Vec3::ZERO,
            reach: f32::INFINITY,
            level_version: 1,
            extent: None,
            passes_walls: false,
        };
        let nudged = RouteQuery { ear: Vec3::Z * 0.1, ..query };
        assert!(!query.is_due(&query, 1000) && !query.is_due(&nudged, 1) && query.is_due(&nudged, SMALL_MOVE_TICKS));
        assert!(
            query.is_due(&RouteQuery { ear: Vec3::Z, ..query }, 0)
                && query.is_due(&RouteQuery { level_version: 2, ..query }, 0)
        );
    }
}
