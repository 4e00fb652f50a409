//! The search for the parts of an emitter's places, or of the open sky, that the player's ear hears. Workers make it.

use hammerite_core::extent::{PartSearch, Way};
use hammerite_core::route::{Conditions, Pace, Request};
use hammerite_core::threads::Wait;

use crate::level::{Level, PendingRoutes};

pub struct ExtentSearch {
    /// None once it is collected.
    search: Option<PartSearch>,
    /// None if the search needs no more routes.
    wave: Option<PendingRoutes>,
    pace: Pace,
}

impl ExtentSearch {
    pub fn begin(level: &mut Level, mut search: PartSearch, pace: Pace) -> Self {
        Self { wave: next_wave(level, &mut search, pace), search: Some(search), pace }
    }

    /// None while it is on its way. Else the ways, of which the cheapest is first.
    pub fn collect(&mut self, level: &mut Level, wait: Wait) -> Option<Vec<Way>> {
        let search = self.search.as_mut()?;
        while let Some(wave) = &mut self.wave {
            let routes = level.collect(wave, &mut Conditions::of_playback(), wait)?;
            search.take(routes, Some(level));
            self.wave = next_wave(level, search, self.pace);
        }
        self.search.take().map(PartSearch::into_ways)
    }
}

fn next_wave(level: &mut Level, search: &mut PartSearch, pace: Pace) -> Option<PendingRoutes> {
    let request = Request { ears: search.next_wave(Some(level))?, sound: search.ear.position };
    Some(level.ask(&[request], &mut Conditions::of_playback(), pace))
}
