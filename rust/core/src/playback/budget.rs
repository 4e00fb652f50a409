//! Which playing sounds get a new route in this tick.

use glam::Vec3;

/// A sound or an ear that has moved this far, in metres, asks for a new route at once.
const LARGE_MOVE: f32 = 0.25;
/// A smaller move waits this many ticks.
const SMALL_MOVE_TICKS: u64 = 12;
/// A move of under this many metres is none: physics bodies at rest tremble by less.
const TREMBLE: f32 = 0.002;
/// Sounds that cannot start without a route may take this many times the budget.
const START_ALLOWANCE: usize = 8;
/// The work of a route round a corner or two, and how many metres such a route spans.
const ORDINARY_WORK: f32 = 1000.0;
const ORDINARY_DISTANCE: f32 = 12.5;
/// Each metre of a route past this length adds so much work.
const ORDINARY_LENGTH: f32 = 20.0;
const TIGHTENING_WORK_PER_METER: f32 = 80.0;
/// A second way takes two routes. Such searches get this share of a tick's work, and two may come at once.
const SECOND_WAY_WORK: f32 = 2.0 * ORDINARY_WORK;
const SECOND_WAY_SHARE: f32 = 0.15;
/// A route that takes more work than this is dear.
const DEAR_WORK: f32 = 3.0 * ORDINARY_WORK;
/// Dear routes of sounds that play already may take this many times the work of the budget's ordinary ones.
const UPDATE_ALLOWANCE: f32 = 2.0;
/// A debt is cut to the work of the ordinary routes of so many ticks, so that one bad search does not stall all others.
const MAX_DEBT_TICKS: f32 = 120.0;
/// A dear route gives way to starting sounds for so many ticks.
const PATIENCE_TICKS: u64 = 60;

/// What a route was asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RouteQuery {
    pub source: Vec3,
    pub ear: Vec3,
    pub reach: f32,
    pub level_version: u64,
}

impl RouteQuery {
    /// Whether the route for `self` still answers `now`.
    pub fn answers(&self, now: &Self) -> bool {
        self.is_within(TREMBLE, now)
    }

    /// Whether the route for `self`, which is `age` ticks old, should be replaced now.
    pub fn is_due(&self, now: &Self, age: u64) -> bool {
        !self.is_within(if age < SMALL_MOVE_TICKS { LARGE_MOVE } else { TREMBLE }, now)
    }

    fn is_within(&self, metres: f32, now: &Self) -> bool {
        let moved = self.source.distance(now.source) + self.ear.distance(now.ear);
        moved <= metres && self.reach == now.reach && self.level_version == now.level_version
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
    /// What the route is likely to take, in `Router::work`'s units.
    pub work: f32,
}

impl<T> RouteClaim<T> {
    /// The lowest is served first.
    pub fn rank(&self) -> f32 {
        (self.distance + 1.0) / (self.waited.unwrap_or(0) + 1) as f32
    }
}

/// The work that a first route over this straight distance is likely to take. A search covers an area.
pub fn expected_work(distance: f32) -> f32 {
    ORDINARY_WORK * (distance / ORDINARY_DISTANCE).powi(2).max(1.0)
}

/// The work of pulling a route of this length tight round its corners, which the router does not count.
pub fn tightening_work(length: f32) -> f32 {
    TIGHTENING_WORK_PER_METER * (length - ORDINARY_LENGTH).max(0.0)
}

/// Ordinary routes go by their number. Dear ones run up a debt of work, and the next must wait until it is paid off.
#[derive(Default)]
pub struct RouteBudget {
    /// In `Router::work`'s units. Negative for a debt.
    credit: f32,
    /// The work of this tick's ordinary routes that is not charged.
    free_work: f32,
    /// The work of second ways that is yet to be made up. They neither hold up routes nor wait for them.
    second_way_debt: f32,
}

impl RouteBudget {
    /// Whether `choose` has work to do even with no claims.
    pub fn is_in_debt(&self) -> bool {
        self.credit < 0.0 || self.second_way_debt > 0.0
    }

    /// Once a tick: keeps the claims to serve now, nearest first. Waiting counts as coming nearer, so that none waits for
    /// ever.
    pub fn choose<T>(&mut self, claims: &mut Vec<RouteClaim<T>>, routes_per_tick: usize) {
        let tick_work = routes_per_tick as f32 * ORDINARY_WORK;
        let has_starts = claims.iter().any(|claim| claim.waited.is_none());
        let income = tick_work * if has_starts { START_ALLOWANCE as f32 } else { UPDATE_ALLOWANCE };
        self.credit = self.credit.clamp(-MAX_DEBT_TICKS * tick_work, 0.0) + income;
        self.second_way_debt = (self.second_way_debt - SECOND_WAY_SHARE * tick_work).max(0.0);
        self.free_work = 0.0;

        claims.sort_by(|a, b| a.rank().total_cmp(&b.rank()));
        let (mut starts, mut updates, mut left) = (0, 0, self.credit);
        claims.retain(|claim| {
            let (served, allowance) = match claim.waited {
                None => (&mut starts, routes_per_tick.saturating_mul(START_ALLOWANCE)),
                Some(_) => (&mut updates, routes_per_tick),
            };
            let is_ordinary = claim.work <= DEAR_WORK;
            // A sound that is silent until it has its route comes before one that merely has an old route.
            let gives_way = has_starts && claim.waited.is_some_and(|waited| waited < PATIENCE_TICKS);
            let is_affordable =
                if is_ordinary { left > 0.0 || *served < routes_per_tick } else { left > 0.0 && !gives_way };
            if *served >= allowance || !is_affordable {
                return false;
            }
            *served += 1;
            if is_ordinary {
                self.free_work += DEAR_WORK;
            }
            if !is_ordinary || claim.waited.is_none() {
                left -= claim.work;
            }
            true
        });
    }

    /// For the search that has served the chosen claims.
    pub fn pay(&mut self, work: f32) {
        self.credit -= (work - self.free_work).max(0.0);
        self.free_work = (self.free_work - work).max(0.0);
    }

    pub fn affords_second_way(&self) -> bool {
        self.second_way_debt <= SECOND_WAY_WORK
    }

    pub fn pay_for_second_way(&mut self, work: f32) {
        self.second_way_debt += work.clamp(SECOND_WAY_WORK, 10.0 * SECOND_WAY_WORK);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_are_served_first_and_the_furthest_in_the_end() {
        let mut waited = [0; 20];
        let mut served = [0; 20];
        for tick in 0..100 {
            let claim = |sound: usize| RouteClaim {
                sound,
                distance: 5.0 * sound as f32,
                waited: Some(waited[sound]),
                work: 500.0,
            };
            let mut claims = (0..20).rev().map(claim).collect();
            RouteBudget::default().choose(&mut claims, 2);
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
        let claim = |sound| RouteClaim { sound, distance: 1.0, waited: (sound % 2 == 0).then_some(0), work: 500.0 };
        let mut claims = (0..100).map(claim).collect();
        RouteBudget::default().choose(&mut claims, 2);
        assert_eq!(claims.len(), 2 + 2 * START_ALLOWANCE);
    }

    #[test]
    fn dear_routes_are_spread_over_the_ticks_and_hold_up_no_ordinary_one() {
        const DEAR: f32 = 80_000.0;
        let (mut budget, mut waited, mut served) = (RouteBudget::default(), [0; 11], [0; 11]);
        for _ in 0..1000 {
            let work = |sound: usize| if sound == 0 { ORDINARY_WORK } else { DEAR };
            let claim =
                |sound: usize| RouteClaim { sound, distance: 20.0, waited: Some(waited[sound]), work: work(sound) };
            let mut claims = (0..11).map(claim).collect();
            budget.choose(&mut claims, 4);
            let spent: f32 = claims.iter().map(|claim| claim.work).sum();
            assert!(spent <= DEAR + ORDINARY_WORK);
            budget.pay(spent);
            waited = waited.map(|ticks| ticks + 1);
            for claim in claims {
                (waited[claim.sound], served[claim.sound]) = (0, served[claim.sound] + 1);
            }
        }
        assert!(served[0] == 1000 && served[1..].iter().all(|count| (9..=12).contains(count)), "{served:?}");
    }

    #[test]
    fn a_route_is_due_after_a_stride_or_a_while_after_a_nudge() {
        let query = RouteQuery { source: Vec3::X, ear: Vec3::ZERO, reach: f32::INFINITY, level_version: 1 };
        let nudged = RouteQuery { ear: Vec3::Z * 0.1, ..query };
        assert!(!query.is_due(&query, 1000) && !query.is_due(&nudged, 1) && query.is_due(&nudged, SMALL_MOVE_TICKS));
        assert!(
            query.is_due(&RouteQuery { ear: Vec3::Z, ..query }, 0)
                && query.is_due(&RouteQuery { level_version: 2, ..query }, 0)
        );
    }
}
