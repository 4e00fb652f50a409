//! The last step: the receivers' signals. Nothing is borrowed while one is emitted, so handlers may do anything.

use godot::prelude::*;
use hammerite_core::hearing::Perception;

use super::map::Map;
use super::map_handle::MapHandle;
use crate::results::heard;
use crate::support::script_value::ScriptValue;

/// Delivers what `next` gives, up to `count` sounds. Calls `on_heard` for each that is heard, before its signal.
pub fn deliver(
    map: &MapHandle,
    count: usize,
    mut next: impl FnMut(&mut Map) -> Option<Perception<StringName, ScriptValue>>,
    mut on_heard: impl FnMut(&Variant),
) {
    if count == 0 {
        return;
    }
    let (heard, drowned) = (StringName::from("heard"), StringName::from("drowned"));
    for _ in 0..count {
        let take = |map: &mut Map| {
            // A budget may have put the delivery off.
            let perception = Perception { heard_at: map.clock.get(), ..next(map)? };
            // Looked up for each sound, because the last handler may have freed, moved or disabled the receiver.
            let receiver = map.hearing.listeners.node_for(&perception)?.node()?;
            let (listener, rank, is_drowned) = (perception.listener, perception.rank, perception.is_drowned);
            if is_drowned && !receiver.has_connections(&drowned) {
                return None;
            }
            let sound = heard::wrap(map.perceived(perception, Some(receiver.instance_id_unchecked())));
            if !is_drowned {
                map.hearing.listeners.remember(listener, ScriptValue(sound.clone()), map.clock.get(), rank);
            }
            Some((receiver, sound, is_drowned))
        };
        let Some((mut receiver, sound, is_drowned)) = map.with(take).flatten() else { continue };
        if !is_drowned {
            on_heard(&sound);
        }
        receiver.emit_signal(if is_drowned { &drowned } else { &heard }, &[sound]);
    }
}
