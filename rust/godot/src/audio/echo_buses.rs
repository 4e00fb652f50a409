//! The players of first echoes, one for each bus, and which emitters are loud enough to have any.

use std::cell::RefCell;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use glam::{Quat, Vec3, Vec4};
use godot::classes::AudioServer;
use godot::prelude::*;
use hammerite_core::playback::{Aim, EchoLines, EchoMixer, Tone};

use super::own_player::OwnPlayer;
use super::program::Feed;
use super::shared_parameters::SharedParameters;
use super::viewport_state::{EarId, ViewportState};
use crate::support::space::Dimension;
use crate::world::registry;

const MAX_BUSES: usize = 4;
const MAX_ECHOING: usize = 8;
/// A sound takes another's turn only if it is so many times louder, so that two do not swap all the time.
const OUSTS_BY: f32 = 1.25;
/// A silent player that no emitter holds is kept so long, for the next footstep.
const LINGER: Duration = Duration::from_secs(2);

thread_local! {
    static BUSES: RefCell<Vec<EchoBus>> = const { RefCell::new(Vec::new()) };
    static ECHOING: RefCell<Vec<Weak<AtomicU32>>> = const { RefCell::new(Vec::new()) };
}

struct EchoBus {
    lines: Arc<EchoLines>,
    /// Each `EchoLease` has a copy.
    holders: Arc<()>,
    /// None once rooms no longer ring.
    held_at: Option<Instant>,
    shared: Arc<SharedParameters>,
    bus: StringName,
    viewport: EarId,
    manager: InstanceId,
    /// None until later in the tick in which it was opened.
    player: Option<OwnPlayer>,
}

/// It keeps a bus's player open.
pub struct EchoLease {
    pub lines: Arc<EchoLines>,
    _holder: Arc<()>,
}

/// An emitter's place among the loudest: the bits of the gain with which the player hears it.
pub struct EchoTurn {
    _level: Arc<AtomicU32>,
}

/// None if other buses have all the players.
pub fn join(bus: &StringName, viewport: &ViewportState) -> Option<EchoLease> {
    BUSES.with_borrow_mut(|buses| {
        let index = buses.iter().position(|open| open.bus == *bus && open.viewport == viewport.id());
        if index.is_none() && buses.len() < MAX_BUSES {
            buses.push(EchoBus::new(bus, viewport)?);
        }
        let open = buses.iter().find(|open| open.bus == *bus && open.viewport == viewport.id())?;
        Some(EchoLease { lines: open.lines.clone(), _holder: open.holders.clone() })
    })
}

/// Some if a sound of this level is among the loudest.
pub fn take_turn(held: Option<EchoTurn>, level: f32) -> Option<EchoTurn> {
    let to_beat = if held.is_some() { level } else { level / OUSTS_BY };
    drop(held);
    ECHOING.with_borrow_mut(|echoing| {
        echoing.retain(|other| other.strong_count() > 0);
        let louder =
            echoing.iter().filter_map(Weak::upgrade).filter(|other| f32::from_bits(other.load(Relaxed)) >= to_beat);
        (louder.count() < MAX_ECHOING).then(|| {
            let turn = Arc::new(AtomicU32::new(level.to_bits()));
            echoing.push(Arc::downgrade(&turn));
            EchoTurn { _level: turn }
        })
    })
}

/// Once a tick, for each viewport.
pub fn follow(viewport: &ViewportState) {
    if viewport.units.dimension == Dimension::Solid {
        BUSES.with_borrow_mut(|buses| {
            for open in buses.iter_mut().filter(|open| open.viewport == viewport.id()) {
                open.turn(viewport);
                open.held_at.take_if(|_| viewport.acoustics.room_reverb == 0.0);
            }
        });
    }
}

/// In each tick, with nothing borrowed and before voices start: closes the players that are done, and starts new ones.
pub fn tend() {
    let unstarted: Vec<_> = BUSES.with_borrow_mut(|buses| {
        buses.retain_mut(EchoBus::stays_open);
        let unstarted = buses.iter().filter(|open| open.player.is_none());
        unstarted.map(|open| (open.lines.clone(), open.shared.clone(), open.bus.clone(), open.manager)).collect()
    });
    for (lines, shared, bus, manager) in unstarted {
        let sample_rate = AudioServer::singleton().get_mix_rate();
        let mixer = EchoMixer::new(lines.clone(), shared.to_head(), shared.aim().is_binaural, sample_rate);
        let mut player = OwnPlayer::start(Feed::Echoes(Box::new(mixer)), &shared, &bus, manager);
        BUSES.with_borrow_mut(|buses| {
            buses.retain_mut(|open| {
                if !Arc::ptr_eq(&open.lines, &lines) {
                    return true;
                }
                open.player = player.take();
                open.player.is_some()
            })
        });
    }
}

pub fn are_any_open() -> bool {
    BUSES.with_borrow(|buses| !buses.is_empty())
}

pub fn shut_down() {
    drop((BUSES.take(), ECHOING.take()));
}

impl EchoBus {
    fn new(bus: &StringName, viewport: &ViewportState) -> Option<Self> {
        let open = Self {
            manager: registry::manager_with(viewport.map.as_ref()?)?,
            lines: Arc::new(EchoLines::new(AudioServer::singleton().get_mix_rate())),
            holders: Arc::default(),
            held_at: Some(Instant::now()),
            shared: Arc::default(),
            bus: bus.clone(),
            viewport: viewport.id(),
            player: None,
        };
        open.shared.set_tone(Tone::PLAIN);
        open.turn(viewport);
        Some(open)
    }

    fn turn(&self, viewport: &ViewportState) {
        let [x, y, z] = Vec3::AXES.map(|axis| viewport.to_head(viewport.level_pose.transform_vector3(axis)));
        self.shared.set_to_head(
            Vec4::from(Quat::from_rotation_axes(x, y, z)).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4),
        );
        self.shared.set_aim(Aim { direction: Vec3::ZERO, is_binaural: viewport.is_binaural });
    }

    fn stays_open(&mut self) -> bool {
        if Arc::strong_count(&self.holders) > 1 {
            self.held_at = Some(Instant::now());
        }
        let is_needed = self.held_at.is_some_and(|at| at.elapsed() < LINGER) || self.lines.are_silent() != Some(true);
        is_needed && self.player.as_ref().is_none_or(OwnPlayer::is_in_tree)
    }
}
