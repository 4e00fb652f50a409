//! Before a sound with places is measured, it becomes one sound for each listener, at the part with that listener's
//! cheapest route. All later steps then see a sound at a point.

use std::sync::Arc;

use smallvec::smallvec;

use super::host::{Host, SoundOf};
use super::part_searches::PartSearches;
use super::round::{Addressed, Pair, Round};
use super::state::Hearing;
use crate::extent::{Extent, PartSearch, Places, Wanted, Way};
use crate::route::{Conditions, Ear};
use crate::threads::Wait;

pub fn has_places<H: Host>(addressed: &Addressed<H>) -> bool {
    addressed.sounds.iter().any(|sound| sound.places.is_some())
}

/// Takes the round's sounds with places a step further. Returns false if there is nothing to do but wait.
pub fn place<H: Host>(hearing: &mut Hearing<H>, host: &mut H, round: &mut Round<H>, wait: Wait) -> bool {
    let Round { scene, conditions, unmeasured, parts, .. } = round;
    let searches = parts.get_or_insert_with(|| {
        let pairs = unmeasured.iter().filter(|it| has_places(it)).flat_map(|addressed| &addressed.pairs);
        searches_for(host, pairs.filter_map(|pair| Some((pair.sound.places.as_ref()?, pair.ear))))
    });
    if !searches.is_done() {
        let new_routes = searches.step(host, &mut hearing.routes, conditions, scene.time, wait);
        hearing.stats.routes += new_routes.unwrap_or(0);
        return new_routes.is_some();
    }
    let (mut ways, mut placed) = (parts.take().into_iter().flat_map(PartSearches::into_cheapest), Vec::new());
    for addressed in unmeasured.iter_mut().filter(|it| has_places(it)) {
        addressed.sounds.retain(|sound| sound.places.is_none());
        for pair in std::mem::take(&mut addressed.pairs) {
            if pair.sound.places.is_none() {
                addressed.pairs.push_back(pair);
                continue;
            }
            let sound = Arc::new(at_its_part::<H>(&pair.sound, pair.ear, ways.next().flatten()));
            let (sounds, pairs) = (smallvec![sound.clone()], [Pair { sound, ..pair }].into());
            placed.push(Addressed { sounds, pairs, ..*addressed });
        }
    }
    unmeasured.retain(|addressed| !addressed.sounds.is_empty());
    unmeasured.extend(placed);
    true
}

impl<H: Host> Hearing<H> {
    /// At once: for each ear, its cheapest way from the places within its limit.
    pub fn ways_from(&mut self, host: &mut H, places: &Arc<Places>, ears: &[Ear]) -> Vec<Option<Way>> {
        let (mut searches, conditions) =
            (searches_for(host, ears.iter().map(|&ear| (places, ear))), &mut Conditions::default());
        while !searches.is_done() {
            searches.step(host, &mut self.routes, conditions, self.now, Wait::ToTheEnd);
        }
        searches.into_cheapest().collect()
    }

    /// Whether an ambience makes noise, which takes a search for each place indoors.
    pub fn has_noise_under_open_sky(&self) -> bool {
        self.areas.values().any(|area| area.sky.is_some() && area.strength() > 0.0)
    }

    /// The sound as that ear gets it. None for a sound at a point.
    pub fn placed_for(&mut self, host: &mut H, sound: &SoundOf<H>, ear: Ear) -> Option<SoundOf<H>> {
        let way = self.ways_from(host, sound.places.as_ref()?, &[ear]).pop().flatten();
        Some(at_its_part::<H>(sound, ear, way))
    }
}

fn searches_for<'a, H: Host>(host: &H, ears: impl Iterator<Item = (&'a Arc<Places>, Ear)>) -> PartSearches<H> {
    let mut searches = PartSearches::default();
    for (places, ear) in ears {
        searches.add(PartSearch::new(Extent::Places(places.clone()), ear, Wanted::Cheapest, host.shortcuts()));
    }
    searches
}

/// With no way it is at the nearest part, and the later steps find out what to say of that.
fn at_its_part<H: Host>(sound: &SoundOf<H>, ear: Ear, way: Option<Way>) -> SoundOf<H> {
    sound.at(way.map_or_else(|| sound.nearest_to(ear.position), |way| way.part.position))
}
