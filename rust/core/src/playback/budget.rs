//! Which playing sounds get a new route in this tick.

use glam::Vec3;

/// An end that has moved this far asks for a new route at once.
const STRIDE: f32 = 0.25;
/// A smaller move waits this many ticks.
const PATIENCE: u64 = 12;
/// Physics bodies at rest tremble by less.
const STILL: f32 = 0.002;
/// Sounds that cannot start without a route may take this many times the budget.
const START_ALLOWANCE: usize = 8;

/// What a route was asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Asked {
    pub source: Vec3,
    pub ear: Vec3,
    pub reach: f32,
    pub level_version: u64,
}

impl Asked {
    /// Whether the route for `self` still answers `now`.
    pub fn answers(&self, now: &Self) -> bool {
        self.is_within(STILL, now)
    }

    /// Whether the route for `self`, which is `age` ticks old, should be replaced now.
    pub fn is_due(&self, now: &Self, age: u64) -> bool {
        !self.is_within(if age < PATIENCE { STRIDE } else { STILL }, now)
    }

    fn is_within(&self, metres: f32, now: &Self) -> bool {
        let moved = self.source.distance(now.source) + self.ear.distance(now.ear);
        moved <= metres && self.reach == now.reach && self.level_version == now.level_version
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Request<T> {
    pub sound: T,
    /// From the ear, in a straight line.
    pub distance: f32,
    /// Ticks since it first asked. `None`: it is silent until it gets a route.
    pub waited: Option<u64>,
}

/// Keeps the requests to serve now, nearest first. Waiting counts as coming nearer, so that none waits for ever.
pub fn choose<T>(requests: &mut Vec<Request<T>>, budget: usize) {
    let rank = |request: &Request<T>| (request.distance + 1.0) / (request.waited.unwrap_or(0) + 1) as f32;
    requests.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    let (mut starts, mut updates) = (0, 0);
    requests.retain(|request| {
        let (served, most) = match request.waited {
            None => (&mut starts, budget.saturating_mul(START_ALLOWANCE)),
            Some(_) => (&mut updates, budget),
        };
        *served += 1;
        *served <= most
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_are_served_first_and_the_furthest_in_the_end() {
        let mut waited = [0; 20];
        let mut served = [0; 20];
        for tick in 0..100 {
            let request = |sound: usize| Request { sound, distance: 5.0 * sound as f32, waited: Some(waited[sound]) };
            let mut requests = (0..20).rev().map(request).collect();
            choose(&mut requests, 2);
            let chosen: Vec<_> = requests.iter().map(|request| request.sound).collect();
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
        let request = |sound| Request { sound, distance: 1.0, waited: (sound % 2 == 0).then_some(0) };
        let mut requests = (0..100).map(request).collect();
        choose(&mut requests, 2);
        assert_eq!(requests.len(), 2 + 2 * START_ALLOWANCE);
    }

    #[test]
    fn a_route_is_due_after_a_stride_or_a_while_after_a_nudge() {
        let asked = Asked { source: Vec3::X, ear: Vec3::ZERO, reach: f32::INFINITY, level_version: 1 };
        let nudged = Asked { ear: Vec3::Z * 0.1, ..asked };
        assert!(!asked.is_due(&asked, 1000) && !asked.is_due(&nudged, 1) && asked.is_due(&nudged, PATIENCE));
        assert!(
            asked.is_due(&Asked { ear: Vec3::Z, ..asked }, 0) && asked.is_due(&Asked { level_version: 2, ..asked }, 0)
        );
    }
}
