//! Hands a turn's sounds to the game. No map and no receiver is borrowed meanwhile, so handlers may do anything.

use godot::prelude::*;
use hammerite_core::hearing::Turn;

use super::heard::{Clock, HammeriteAudioHeard};
use super::receiver::HammeriteAudioReceiver3D;
use crate::map::scene::Scene;

struct Signals {
    heard: StringName,
    drowned: StringName,
}

impl Signals {
    fn new() -> Self {
        Self { heard: "heard".into(), drowned: "drowned".into() }
    }
}

pub fn deliver_all(turns: Vec<Turn<Scene>>, clock: &Clock) {
    if !turns.is_empty() {
        let signals = Signals::new();
        turns.into_iter().for_each(|turn| emit(turn, clock, &signals, |_| ()));
    }
}

/// Returns the sounds that were heard.
pub fn deliver(turn: Turn<Scene>, clock: &Clock) -> Array<Gd<HammeriteAudioHeard>> {
    let mut heard = Array::new();
    emit(turn, clock, &Signals::new(), |sound| heard.push(sound));
    heard
}

fn emit(turn: Turn<Scene>, clock: &Clock, signals: &Signals, mut on_heard: impl FnMut(&Gd<HammeriteAudioHeard>)) {
    let Ok(mut receiver) = Gd::<HammeriteAudioReceiver3D>::try_from_instance_id(turn.listener.instance_id_unchecked())
    else {
        return;
    };
    let mut count = 0;
    for perception in turn.perceptions {
        // An earlier handler may have freed or deafened it.
        if !receiver.is_instance_valid() || !receiver.bind().is_listening() {
            return;
        }
        let is_drowned = perception.is_drowned;
        if is_drowned && !receiver.has_connections(&signals.drowned) {
            continue;
        }
        let sound = HammeriteAudioHeard::wrap(perception, clock.clone());
        if !is_drowned {
            // Dropped after the borrow has ended: forgetting a sound frees its data, which may run a script.
            let _forgotten = receiver.bind_mut().remember(sound.clone(), clock.get(), count);
            count += 1;
            on_heard(&sound);
        }
        receiver.emit_signal(if is_drowned { &signals.drowned } else { &signals.heard }, &[sound.to_variant()]);
    }
}
