//! The third step: the sounds that have come to a listener, and all else that sounds there, mask each other.

use std::collections::BTreeSet;

use glam::Vec3;

use super::address::check_origin;
use super::host::{Host, MAX_WAITING_SOUNDS};
use super::listener::{Arrival, Lingering, Listener};
pub use super::masking_level::mask;
use super::masking_level::{Masked, MaskingLevel};
use super::noise_levels::{NoiseLevels, Place};
use super::perception::ListenerId;
use super::round::{Round, Turn, TurnBatch};
use super::route_cache::End;
use super::scene::{Noise, Scene};
use super::state::Hearing;
use super::trace;

/// Takes the arrivals that are due for each listener, and notes what else may mask them.
pub(super) fn begin_turns<H: Host>(
    hearing: &mut Hearing<H>,
    host: &mut H,
    round: &Round<H>,
    listeners: impl IntoIterator<Item = ListenerId>,
) -> TurnBatch<H> {
    let (scene, mut batch) = (&round.scene, TurnBatch::new(host));
    for id in listeners {
        let Some(listener) = hearing.listeners.get_active_mut(id) else { continue };
        listener.trim_arrivals(host, MAX_WAITING_SOUNDS);
        let level = level_of_arrivals(listener, scene.ambient_noise, scene.time);
        let mut arrivals = take_due_arrivals(listener, scene.time);
        leave_lingering(listener, &arrivals, scene.time);
        arrivals.retain(|arrival| listener.types.contains(&arrival.sound.type_name));
        if !arrivals.is_empty() {
            let ear = match &round.ears {
                Some(ears) => ears.get(id).copied(),
                None if scene.has_maskers() => listener.position(host, hearing.moment),
                None => None,
            };
            // A noise changes nothing for a sound unless it is stronger than that, and than what masks it already.
            let to_beat = |arrival: &Arrival<H>| arrival.strength.max(level.against(arrival.sound.source).strength);
            let floor = arrivals.iter().map(to_beat).fold(f32::INFINITY, f32::min);
            let has_emitter = arrivals.iter().any(|arrival| arrival.sound.source.is_some());
            batch.turns.push_back(Turn { listener: id, arrivals, place: batch.noise.levels.len() });
            match ear {
                Some(ear) => _ = add_ear(&mut batch.noise, host, scene, listener, (ear, level), floor, has_emitter),
                None => batch.noise.levels.push(level),
            }
        }
        // Sounds that are still travelling get a later turn.
        hearing.listeners.expect_sounds(id);
    }
    batch.noise.arrange();
    batch
}

/// The turn's sounds, strongest first, with what is left of each beside `level`.
pub(super) fn mask_turn<H: Host>(
    hearing: &mut Hearing<H>,
    turn: Turn<H>,
    level: &MaskingLevel,
) -> Vec<(Arrival<H>, Masked)> {
    let Some(listener) = hearing.listeners.get_active(turn.listener) else { return Vec::new() };
    let min_strength = listener.settings.acuity.min_strength;
    let mut masked = Vec::with_capacity(turn.arrivals.len());
    for arrival in turn.arrivals {
        let masker = level.against(arrival.sound.source);
        let result = masker.apply(arrival.strength, min_strength);
        if let Masked::Heard { .. } = result {
            hearing.stats.heard += 1;
        } else {
            hearing.stats.drowned += 1;
            trace::note_drowned(hearing, turn.listener, &arrival, masker, min_strength);
        }
        masked.push((arrival, result));
    }
    masked
}

/// All that masks for the listener but the playing emitters and the areas.
pub(super) fn level_of_arrivals<H: Host>(listener: &Listener<H>, ambient_noise: f32, now: f64) -> MaskingLevel {
    let mut level = MaskingLevel::new(ambient_noise);
    for lingering in &listener.lingering {
        if lingering.until > now && !listener.settings.is_manual {
            level.add(lingering.strength, &lingering.sound_type, None);
        }
    }
    for Arrival { sound, strength, due, .. } in &listener.arrivals {
        if listener.has_arrived(*due, now) && listener.minds(&sound.type_name, &sound.sound_type) {
            level.add(*strength, &sound.sound_type, sound.source);
        }
    }
    level
}

/// Adds an ear at which `level` is known to sound, with the playing emitters and the areas that may exceed `floor` there.
pub(super) fn add_ear<H: Host>(
    levels: &mut NoiseLevels<H>,
    host: &mut H,
    scene: &Scene<H>,
    listener: &Listener<H>,
    (ear, level): (Vec3, MaskingLevel),
    floor: f32,
    needs_runner_up: bool,
) -> Place {
    let place = levels.add_place(level, End::Listener(listener.serial), ear, floor);
    let place = Place { waits_for_travel: !listener.settings.is_manual, needs_runner_up, ..place };
    for noise in &scene.emitters {
        add_masker(levels, host, listener, place, noise);
    }
    for (id, area) in &scene.areas {
        levels.add_area(place, *id, area);
    }
    place
}

/// Adds the noise if it masks for the listener.
pub(super) fn add_masker<H: Host>(
    levels: &mut NoiseLevels<H>,
    host: &mut H,
    listener: &Listener<H>,
    place: Place,
    noise: &Noise<H>,
) {
    let Noise { type_name, sound_type, .. } = noise;
    let reach = sound_type.reach(noise.loudness, listener.settings.sensitivity_to(type_name));
    levels.add_noise(place, noise, reach, || {
        sound_type.masks
            && listener.minds(type_name, sound_type)
            && check_origin(&listener.settings, type_name, noise.origin(host)).is_ok()
    });
}

/// Strongest first.
fn take_due_arrivals<H: Host>(listener: &mut Listener<H>, now: f64) -> Vec<Arrival<H>> {
    let mut waiting = std::mem::take(&mut listener.arrivals);
    let mut arrived: Vec<_> = waiting.extract_if(.., |arrival| listener.has_arrived(arrival.due, now)).collect();
    listener.arrivals = waiting;
    arrived.sort_by(Arrival::stronger_first);
    if arrived.iter().any(|arrival| arrival.sound.is_repeat) {
        // An emitter is heard once in a turn, however long the turn was in coming.
        let mut sources = BTreeSet::new();
        arrived.retain(|arrival| arrival.sound.source.is_none_or(|source| sources.insert(source)));
    }
    arrived
}

/// A reported sound goes on masking for its type's `duration`, except between a manual listener's turns.
fn leave_lingering<H: Host>(listener: &mut Listener<H>, arrived: &[Arrival<H>], now: f64) {
    listener.lingering.retain(|lingering| lingering.until > now);
    if listener.settings.is_manual {
        return;
    }
    for &Arrival { ref sound, strength, .. } in arrived {
        let until = now + f64::from(sound.sound_type.duration);
        let outdoes_it = |other: &Lingering| other.strength >= strength && other.until >= until;
        if sound.source.is_none() && sound.sound_type.masks && !listener.lingering.iter().any(outdoes_it) {
            listener.lingering.retain(|other| other.strength > strength || other.until > until);
            listener.lingering.push(Lingering { sound_type: sound.sound_type.clone(), strength, until });
        }
    }
}
