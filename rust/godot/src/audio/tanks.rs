//! The pool of tanks: the reverbs that ring for the rooms. Each sounds through a hidden player on the bus of its voices,
//! so the game's buses govern it and no bus is added.

use std::cell::RefCell;
use std::sync::Arc;

use glam::Vec3;
use godot::classes::audio_server::PlaybackType;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{AudioServer, AudioStreamPlayer, Viewport};
use godot::prelude::*;
use hammerite_core::playback::{MAX_TANKS, Reverb, Ringing, Tank, Tone};

use super::player_ear::PlayerEar;
use super::program::Feed;
use super::shared_parameters::{SharedParameters, TANK_INPUTS};
use super::viewport_state::ViewportState;
use super::voice::{HammeriteAudioHandover, Voice, play_shell};
use crate::support::convert::to_core;
use crate::support::space::Dimension;
use crate::world::registry;

/// The rest are kept for the room that the player is in.
const MAX_AT_DOORWAYS: usize = 7;
/// A voice stays with its tank until the two differ this much, so that it does not hop between two.
const STAYS_UP_TO: f32 = 1.4;
/// A tank that nothing feeds is kept for this many of its decays, and these seconds more, for the next footstep.
const LINGER: (f32, f32) = (1.4, 2.0);

thread_local! {
    static POOL: RefCell<[Option<Place>; MAX_TANKS]> = RefCell::default();
}

/// An emitter's share in a tank, which stays open for as long as it is held.
#[derive(Clone)]
pub struct Lease(Arc<usize>);

struct Place {
    lease: Lease,
    ringing: Ringing,
    bus: StringName,
    viewport: InstanceId,
    manager: InstanceId,
    /// None until the end of the tick in which it was opened.
    output: Option<Output>,
    /// The tank's clock when it was last held.
    held_at: u64,
}

/// Dropping it ends the sound.
struct Output {
    player: Gd<AudioStreamPlayer>,
    _voice: Option<Voice>,
}

impl Lease {
    /// The tank's place in the pool.
    pub fn index(&self) -> usize {
        *self.0
    }
}

/// The tank that sounds most like `wanted` on that bus, which is opened if need be. None if other buses have them all.
pub fn join(held: Option<Lease>, wanted: Ringing, bus: &StringName, viewport: &ViewportState) -> Option<Lease> {
    let ear = viewport.ear_position()?;
    POOL.with_borrow_mut(|pool| {
        let difference = |place: &Place| {
            let is_usable = place.bus == *bus && place.viewport == viewport.id();
            is_usable.then(|| place.ringing.difference(&wanted, ear))
        };
        if let Some(held) = held
            && let Some(place) = pool[held.index()].as_mut().filter(|place| Arc::ptr_eq(&place.lease.0, &held.0))
            && difference(place).is_some_and(|difference| difference <= STAYS_UP_TO)
        {
            if place.holders() == 1 {
                place.ringing.doorway = wanted.doorway;
            }
            return Some(held);
        }
        let usable = pool.iter().flatten().filter_map(|place| Some((difference(place)?, place)));
        let nearest = usable.min_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, place)) = nearest.filter(|&(difference, _)| difference <= 1.0) {
            return Some(place.lease.clone());
        }
        let Some(index) = vacancy(pool, wanted.doorway.is_some()) else {
            return nearest.map(|(_, place)| place.lease.clone());
        };
        let manager = registry::manager_with(viewport.map.as_ref()?)?;
        let lease = Lease(Arc::new(index));
        TANK_INPUTS[index].vacate();
        let (bus, viewport, held_at) = (bus.clone(), viewport.id(), TANK_INPUTS[index].frames_read());
        pool[index] =
            Some(Place { lease: lease.clone(), ringing: wanted, bus, viewport, manager, output: None, held_at });
        Some(lease)
    })
}

/// At the end of each tick, with nothing borrowed: closes the tanks that have rung out, pans the rest and starts new ones.
pub fn tend() {
    let mut unstarted = Vec::new();
    // Most games have one viewport, so its ear is looked up once.
    let mut last_ear: Option<(InstanceId, Option<PlayerEar>)> = None;
    POOL.with_borrow_mut(|pool| {
        for slot in pool {
            slot.take_if(|place| !place.stays_open());
            let Some(place) = slot else { continue };
            last_ear.take_if(|(viewport, _)| *viewport != place.viewport);
            let (_, ear) = last_ear.get_or_insert_with(|| (place.viewport, place.ear()));
            TANK_INPUTS[place.lease.index()].set_pan(ear.as_ref().map_or(0.0, |ear| place.pan(ear)));
            if place.output.is_none() {
                unstarted.push((place.lease.index(), place.ringing, place.bus.clone(), place.manager));
            }
        }
    });
    for (index, ringing, bus, manager) in unstarted {
        let output = Output::start(index, ringing, &bus, manager);
        POOL.with_borrow_mut(|pool| match (&mut pool[index], output) {
            (Some(place), Some(output)) => place.output = Some(output),
            (slot, _) => *slot = None,
        });
    }
}

pub fn are_any_open() -> bool {
    POOL.with_borrow(|pool| pool.iter().any(Option::is_some))
}

pub fn shut_down() {
    drop(POOL.take());
}

/// An empty place, else that of the tank whose tail has died away furthest.
fn vacancy(pool: &[Option<Place>], is_at_doorway: bool) -> Option<usize> {
    let places = || pool.iter().flatten();
    let at_doorways = places().filter(|place| place.holders() > 0 && place.ringing.doorway.is_some());
    if is_at_doorway && at_doorways.count() >= MAX_AT_DOORWAYS {
        return None;
    }
    pool.iter().position(Option::is_none).or_else(|| {
        let decays = |place: &Place| place.idle_seconds() / place.ringing.room.decay_seconds;
        // Cutting a tail that is not yet 30 dB down would be heard.
        let idle = places().filter(|place| place.holders() == 0 && decays(place) > 0.5);
        idle.max_by(|a, b| decays(a).total_cmp(&decays(b))).map(|place| place.lease.index())
    })
}

impl Place {
    fn holders(&self) -> usize {
        Arc::strong_count(&self.lease.0) - 1
    }

    /// By the audio thread's clock, which is the one that a tail follows.
    fn idle_seconds(&self) -> f32 {
        let frames = TANK_INPUTS[self.lease.index()].frames_read().saturating_sub(self.held_at);
        frames as f32 / AudioServer::singleton().get_mix_rate()
    }

    fn stays_open(&mut self) -> bool {
        if self
            .output
            .as_ref()
            .is_some_and(|output| !output.player.is_instance_valid() || !output.player.is_inside_tree())
        {
            return false;
        }
        if self.holders() > 0 {
            self.held_at = TANK_INPUTS[self.lease.index()].frames_read();
            return true;
        }
        self.idle_seconds() < LINGER.0 * self.ringing.room.decay_seconds + LINGER.1
    }

    fn ear(&self) -> Option<PlayerEar> {
        PlayerEar::of(&Gd::<Viewport>::try_from_instance_id(self.viewport).ok()?, Dimension::Solid)
    }

    fn pan(&self, PlayerEar { transform, .. }: &PlayerEar) -> f32 {
        self.ringing.pan(to_core(transform.origin), to_core(transform.basis.col_a()).normalize_or(Vec3::X))
    }
}

impl Output {
    /// Under the manager, so that it ends with its level.
    fn start(index: usize, ringing: Ringing, bus: &StringName, manager: InstanceId) -> Option<Self> {
        let mut manager = Gd::<Node>::try_from_instance_id(manager).ok()?;
        let (mut player, handover) = (AudioStreamPlayer::new_alloc(), HammeriteAudioHandover::new_gd());
        // A pause lets the tail ring out, and the sounds that play during it ring too.
        player.set_process_mode(ProcessMode::ALWAYS);
        player.set_playback_type(PlaybackType::STREAM);
        player.set_stream(&handover);
        player.set_bus(bus);
        manager.add_child_ex(&player).internal(InternalMode::BACK).done();
        // A handler of the tree may have freed it or taken it away.
        if !player.is_instance_valid() || !player.is_inside_tree() {
            return Some(Self { player, _voice: None });
        }

        let sample_rate = AudioServer::singleton().get_mix_rate();
        let reverb = Reverb::new(ringing.room.tail_seconds, ringing.room.mean_free_path, sample_rate);
        let feed = Feed::Tank(Tank::new(&TANK_INPUTS[index], reverb, sample_rate));
        let shared = Arc::new(SharedParameters::default());
        shared.set_tone(Tone::PLAIN);
        let voice =
            play_shell(&handover, || player.play()).map(|shell| Voice::new(None, feed, shell, &shared, &handover));
        Some(Self { player, _voice: voice })
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if self.player.is_instance_valid() {
            self.player.stop();
            self.player.queue_free();
        }
    }
}
