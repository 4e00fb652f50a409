//! Cuts a tick's work into slices that fit its budget, by what earlier slices have cost.

use std::time::Duration;

use hammerite_core::hearing::Step;

/// One route can cost a hundred times as much as the last, so a slice is kept small even while they are cheap.
const MAX_ROUTES: usize = 32;
const MAX_OTHERS: usize = 128;
/// An estimate rises at once, and falls by this factor with each slice.
const DECAY: f64 = 0.85;

#[derive(Clone, Copy)]
pub enum Job {
    Hearing(Step),
    Deliveries,
}

pub struct Budget {
    /// None for no limit.
    pub per_tick: Option<Duration>,
    /// In seconds for one step of a search, one route, one turn and one delivery.
    costs: [f64; 4],
}

impl Default for Budget {
    fn default() -> Self {
        Self { per_tick: None, costs: [200e-6, 200e-6, 10e-6, 10e-6] }
    }
}

impl Budget {
    /// How many items should take half of the time that is `left`. At least one.
    pub fn slice(&self, job: Job, left: Duration) -> usize {
        let most = if let Job::Hearing(Step::Search | Step::Routes) = job { MAX_ROUTES } else { MAX_OTHERS };
        ((left.as_secs_f64() / 2.0 / self.costs[job.index()]) as usize).clamp(1, most)
    }

    pub fn note(&mut self, job: Job, count: usize, time: Duration) {
        if count > 0 {
            let cost = &mut self.costs[job.index()];
            *cost = (time.as_secs_f64() / count as f64).max(*cost * DECAY);
        }
    }
}

impl Job {
    fn index(self) -> usize {
        match self {
            Self::Hearing(Step::Search) => 0,
            Self::Hearing(Step::Routes) => 1,
            Self::Hearing(Step::Turns) => 2,
            Self::Deliveries => 3,
        }
    }
}
