//! The last step: the receivers' signals. Nothing is borrowed while one is emitted, so handlers may do anything.

use godot::prelude::*;
use hammerite_core::hearing::Turn;

use super::host::GodotHost;
use super::map_handle::MapHandle;
use crate::results::heard::HammeriteAudioHeard;
use crate::support::script_value::ScriptValue;

/// Calls `on_heard` for each sound that is heard, before its signal.
pub fn deliver(map: &MapHandle, turns: Vec<Turn<GodotHost>>, mut on_heard: impl FnMut(&Gd<HammeriteAudioHeard>)) {
    if turns.is_empty() {
        return;
    }
    let Some(clock) = map.with(|map| map.clock.clone()) else { return };
    let (heard, drowned) = (StringName::from("heard"), StringName::from("drowned"));
    for Turn { listener, perceptions } in turns {
        let mut heard_count = 0;
        for perception in perceptions {
            // Looked up for each sound, because the last handler may have freed, moved or disabled the receiver.
            let Some(Some(mut receiver)) = map.with(|map| map.hearing.listeners.node(listener)?.node()) else { break };
            if !perception.is_drowned {
                let sound = HammeriteAudioHeard::wrap(perception, clock.clone());
                let remembered = ScriptValue(sound.to_variant());
                map.with(|map| map.hearing.listeners.remember(listener, remembered, clock.get(), heard_count));
                heard_count += 1;
                on_heard(&sound);
                receiver.emit_signal(&heard, vslice![sound]);
            } else if receiver.has_connections(&drowned) {
                receiver.emit_signal(&drowned, vslice![HammeriteAudioHeard::wrap(perception, clock.clone())]);
            }
        }
    }
}
