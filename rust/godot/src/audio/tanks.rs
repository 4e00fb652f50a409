//! The pool of tanks: the reverbs that ring for the rooms. Each sounds through a hidden player on the bus of its voices,
//! so the game's buses govern it and no bus is added.

use std::cell::RefCell;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use glam::Vec3;
use godot::classes::AudioServer;
use godot::prelude::*;
use hammerite_core::playback::{MAX_TANKS, Reverb, Sends, Spread, Tank};
use hammerite_core::route::Route;

use super::own_player::OwnPlayer;
use super::program::Feed;
use super::room_cache::KnownRoom;
use super::shared_parameters::{SharedParameters, TANK_INPUTS};
use super::tail::Tail;
use super::viewport_state::{EarId, ViewportState};
use crate::support::space::Dimension;
use crate::world::registry;

/// So many tanks are fed in other rooms than the player's. The rest are kept for that, and for tails that ring out.
const MAX_ELSEWHERE: usize = 7;
/// Past that, a sound takes the turn of a room whose sounds are all so many times fainter.
const OUSTS_BY: f32 = 2.0;
/// A sound stays with its tank until their rooms differ this much, so that it does not hop between two.
const STAYS_UP_TO: f32 = 1.8;
/// A tank that nothing feeds is kept for this many of its decays, and these seconds more, for the next footstep.
const LINGER: (f32, f32) = (1.4, 2.0);
/// So many tails ask for a route in one tick.
const TURNS_PER_TICK: usize = 2;
/// A tank's sender takes the mean of its two unrelated sides, which has half of their amplitude together.
const MEAN_OF_SIDES: f32 = 0.5;

thread_local! {
    static POOL: RefCell<Pool> = RefCell::default();
}

#[derive(Default)]
struct Pool {
    places: [Option<Place>; MAX_TANKS],
    /// Counts the tanks that were opened.
    opened: u64,
    /// The place that is first to get a turn.
    next_turn: usize,
}

/// A share in a tank, which stays open for as long as it is held.
pub struct Lease {
    /// The tank's place in the pool.
    index: usize,
    serial: u64,
    /// The bits of the gain with which the player hears its holder.
    level: Arc<AtomicU32>,
}

/// An emitter's tanks.
#[derive(Default)]
pub struct Leases {
    own_room: Option<Lease>,
    ears_room: Option<Lease>,
    /// Where the sound was, and how many tanks had been opened, when the one of its room was last looked for.
    looked: Option<(Vec3, u64)>,
}

/// A sound that rooms are to ring with.
pub struct Sound<'a> {
    pub bus: &'a StringName,
    /// None while it is not known, or does not count.
    pub own_room: Option<(KnownRoom, &'a Route)>,
    pub reach: f32,
    /// The gain with which the player hears it.
    pub level: f32,
}

struct Place {
    serial: u64,
    tail: Tail,
    holders: Vec<Weak<AtomicU32>>,
    /// It has lost its turn to a louder room, and rings out.
    is_ousted: bool,
    /// On the tank of the player's room, which this one feeds from next door.
    onward: Option<Lease>,
    shared: Arc<SharedParameters>,
    bus: StringName,
    viewport: EarId,
    manager: InstanceId,
    /// None until the end of the tick in which it was opened.
    player: Option<OwnPlayer>,
    /// The tank's clock when it was last held.
    held_at: u64,
}

impl Leases {
    /// Takes the tank of the sound's own room, and hands `read` its index and its tail.
    pub fn join_own_room<R>(
        &mut self,
        sound: &Sound,
        viewport: &ViewportState,
        read: impl FnOnce(usize, &Tail) -> R,
    ) -> Option<R> {
        let (held, looked) = (self.own_room.take(), self.looked.take());
        let (known, route) = sound.own_room.filter(|(known, _)| known.room.rings())?;
        POOL.with_borrow_mut(|pool| {
            // Telling whether a room holds a sound takes rays, so an answer stands while nothing has changed.
            let has_moved = looked.is_none_or(|(position, _)| position != known.position);
            let has_news = has_moved || held.is_some() || looked.is_none_or(|(_, opened)| opened != pool.opened);
            let is_alike = |place: &Place, limit: f32| {
                place.serves(sound.bus, viewport) && place.tail.room.difference(&known.room) <= limit
            };
            let holds = |place: &Place| place.tail.holds(known.position, viewport);
            let stays = |place: &Place| is_alike(place, STAYS_UP_TO) && (!has_moved || holds(place));
            let fits = |place: &Place| has_news && is_alike(place, 1.0) && holds(place);
            let lease = held.filter(|held| pool.place_of(held).is_some_and(stays)).or_else(|| {
                let index = pool.places.iter().position(|place| place.as_ref().is_some_and(fits)).or_else(|| {
                    let tail = || Tail::new(known.room, known.position, sound.reach, Some(route), viewport);
                    pool.make_room_elsewhere(sound.level).then(|| pool.open(tail, sound.bus, viewport))?
                });
                pool.lease(index?)
            });
            self.looked = Some((known.position, pool.opened));
            let lease = self.own_room.insert(lease?);
            lease.level.store(sound.level.to_bits(), Relaxed);
            let tail = &mut pool.places[lease.index].as_mut()?.tail;
            tail.reach = tail.reach.max(sound.reach);
            Some(read(lease.index, tail))
        })
    }

    /// Takes the tank of the player's room, or with no sound lets go of it. Returns its index.
    pub fn join_ears_room(&mut self, sound: Option<&Sound>, viewport: &ViewportState) -> Option<usize> {
        let (held, sound) = (self.ears_room.take(), sound?);
        self.ears_room = POOL.with_borrow_mut(|pool| pool.join_ears_room(held, sound.bus, sound.reach, viewport));
        Some(self.ears_room.as_ref()?.index)
    }
}

/// Once a tick, for each viewport: sets how the player hears each tail.
pub fn follow(viewport: &ViewportState) {
    if viewport.units.dimension == Dimension::Flat {
        return;
    }
    POOL.with_borrow_mut(|pool| {
        let (first, mut turns) = (pool.next_turn, 0);
        for index in (first..MAX_TANKS).chain(0..first) {
            let Some(place) = pool.places[index].as_mut().filter(|place| place.viewport == viewport.id()) else {
                continue;
            };
            if place.tail.follow(viewport, turns < TURNS_PER_TICK) {
                turns += 1;
                pool.next_turn = (index + 1) % MAX_TANKS;
            }
            place.tail.share(&place.shared, viewport);
            pool.feed_onward(index, viewport);
        }
    });
}

/// In each tick, with nothing borrowed: closes the tanks that have rung out, and starts new ones.
pub fn tend() {
    let sample_rate = || AudioServer::singleton().get_mix_rate();
    for (index, input) in TANK_INPUTS.iter().enumerate() {
        let unstarted = POOL.with_borrow_mut(|pool| {
            pool.places[index].take_if(|place| !place.stays_open(index));
            let place = pool.places[index].as_ref().filter(|place| place.player.is_none())?;
            Some((place.tail.room, place.shared.clone(), place.bus.clone(), place.manager))
        });
        let Some((room, shared, bus, manager)) = unstarted else { continue };
        let tank = Tank::new(input, Reverb::new(room.tail_seconds, room.mean_free_path, sample_rate()));
        let feed = Feed::Tank(Box::new(tank), Box::new(Spread::new(shared.aim(), shared.tail_gain(), sample_rate())));
        let player = OwnPlayer::start(feed, &shared, &bus, manager);
        POOL.with_borrow_mut(|pool| match (&mut pool.places[index], player) {
            (Some(place), Some(player)) => place.player = Some(player),
            (slot, _) => *slot = None,
        });
    }
}

pub fn are_any_open() -> bool {
    POOL.with_borrow(|pool| pool.places.iter().any(Option::is_some))
}

pub fn shut_down() {
    drop(POOL.take());
}

impl Pool {
    fn place_of(&self, lease: &Lease) -> Option<&Place> {
        self.places[lease.index].as_ref().filter(|place| place.serial == lease.serial)
    }

    fn lease(&mut self, index: usize) -> Option<Lease> {
        let (place, level) = (self.places[index].as_mut()?, Arc::default());
        place.holders.push(Arc::downgrade(&level));
        Some(Lease { index, serial: place.serial, level })
    }

    fn join_ears_room(
        &mut self,
        held: Option<Lease>,
        bus: &StringName,
        reach: f32,
        viewport: &ViewportState,
    ) -> Option<Lease> {
        let (room, ear) = (viewport.ear_room().filter(|room| room.rings())?, viewport.ear_position()?);
        let fits = |place: &Place| {
            place.serves(bus, viewport) && place.tail.has_ear() && place.tail.room.difference(&room) <= STAYS_UP_TO
        };
        held.filter(|held| self.place_of(held).is_some_and(fits)).or_else(|| {
            let index = self.places.iter().position(|place| place.as_ref().is_some_and(fits));
            let index = index.or_else(|| self.open(|| Tail::new(room, ear, reach, None, viewport), bus, viewport))?;
            self.lease(index)
        })
    }

    /// Has a tank next door feed that of the player's room.
    fn feed_onward(&mut self, index: usize, viewport: &ViewportState) {
        let Some(place) = &mut self.places[index] else { return };
        let (held, bus, shared) = (place.onward.take(), place.bus.clone(), place.shared.clone());
        let (serial, reach, leak) = (place.serial, place.tail.reach, place.tail.passage.leak);
        let feeds = leak > 0.0 && !place.tail.has_ear();
        let onward = if feeds { self.join_ears_room(held, &bus, reach, viewport) } else { None };
        let mut sends = Sends::default();
        if let Some(place) = self.places[index].as_mut().filter(|place| place.serial == serial)
            && let Some(onward) = onward
        {
            sends[onward.index] = leak / MEAN_OF_SIDES;
            place.onward = Some(onward);
        }
        shared.set_sends(Sends::default(), sends);
    }

    /// Whether a sound of this level gets a tank for another room than the player's.
    fn make_room_elsewhere(&mut self, level: f32) -> bool {
        let is_fed_elsewhere = |place: &&mut Place| !place.is_ousted && !place.tail.has_ear() && place.is_held();
        let fed: Vec<_> = self.places.iter_mut().flatten().filter(is_fed_elsewhere).collect();
        if fed.len() < MAX_ELSEWHERE {
            return true;
        }
        let faintest = fed.into_iter().min_by(|a, b| a.level().total_cmp(&b.level()));
        faintest.filter(|place| level > OUSTS_BY * place.level()).map(|place| place.is_ousted = true).is_some()
    }

    /// In an empty place, else in that of the tank whose tail has died away furthest.
    fn open(&mut self, tail: impl FnOnce() -> Tail, bus: &StringName, viewport: &ViewportState) -> Option<usize> {
        let index = self.places.iter().position(Option::is_none).or_else(|| {
            let idle = self.places.iter().enumerate().filter_map(|(index, place)| {
                let place = place.as_ref().filter(|place| !place.is_held())?;
                Some((index, place.idle_seconds(index) / place.tail.room.tail_seconds))
            });
            // Cutting a tail that is not yet 30 dB down would be heard.
            Some(idle.filter(|&(_, decays)| decays > 0.5).max_by(|a, b| a.1.total_cmp(&b.1))?.0)
        })?;
        let (manager, tail) = (registry::manager_with(viewport.map.as_ref()?)?, tail());
        let shared = Arc::new(SharedParameters::default());
        tail.share(&shared, viewport);
        TANK_INPUTS[index].vacate();
        self.opened += 1;
        self.places[index] = Some(Place {
            serial: self.opened,
            tail,
            holders: Vec::new(),
            is_ousted: false,
            onward: None,
            shared,
            bus: bus.clone(),
            viewport: viewport.id(),
            manager,
            player: None,
            held_at: TANK_INPUTS[index].frames_read(),
        });
        Some(index)
    }
}

impl Place {
    fn serves(&self, bus: &StringName, viewport: &ViewportState) -> bool {
        !self.is_ousted && self.bus == *bus && self.viewport == viewport.id()
    }

    fn is_held(&self) -> bool {
        self.holders.iter().any(|holder| holder.strong_count() > 0)
    }

    /// Of the loudest of its sounds.
    fn level(&self) -> f32 {
        self.holders
            .iter()
            .filter_map(Weak::upgrade)
            .map(|level| f32::from_bits(level.load(Relaxed)))
            .fold(0.0, f32::max)
    }

    /// By the audio thread's clock, which is the one that a tail follows.
    fn idle_seconds(&self, index: usize) -> f32 {
        TANK_INPUTS[index].frames_read().saturating_sub(self.held_at) as f32 / AudioServer::singleton().get_mix_rate()
    }

    fn stays_open(&mut self, index: usize) -> bool {
        if self.player.as_ref().is_some_and(|player| !player.is_in_tree()) {
            return false;
        }
        self.holders.retain(|holder| holder.strong_count() > 0);
        if self.is_held() {
            self.held_at = TANK_INPUTS[index].frames_read();
            return true;
        }
        self.idle_seconds(index) < LINGER.0 * self.tail.room.tail_seconds + LINGER.1
    }
}
