//! Hands a turn's sounds to the game. No map and no receiver is borrowed meanwhile, so handlers may do anything.

use godot::prelude::*;
use hammerite_core::hearing::Turn;

use crate::results::heard::{Clock, HammeriteAudioHeard};
use crate::world::scene::Scene;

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
    let Turn { listener, perceptions } = turn;
    // An earlier handler may have freed or deafened it.
    let Some(mut receiver) = listener.is_present.get().then(|| listener.node.clone()) else { return };
    let mut count = 0;
    for perception in perceptions.into_iter().take_while(|_| listener.is_present.get()) {
        let is_drowned = perception.is_drowned;
        if is_drowned && !receiver.has_connections(&signals.drowned) {
            continue;
        }
        let sound = HammeriteAudioHeard::wrap(perception, clock.clone());
        let arguments = [sound.to_variant()];
        let _forgotten = (!is_drowned).then(|| {
            on_heard(&sound);
            count += 1;
            listener.memory.borrow_mut().add(sound, clock.get(), count - 1)
        });
        receiver.emit_signal(if is_drowned { &signals.drowned } else { &signals.heard }, &arguments);
    }
}
