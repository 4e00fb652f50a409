//! The first step: who is near enough in a straight line, and does not ignore the sound.

use std::sync::Arc;

use smallvec::SmallVec;

use super::host::{Host, SoundOf};
use super::listener::{Listener, ListenerSettings};
use super::perception::ListenerId;
use super::round::{Addressed, Pair};
use super::sound::Origin;
use super::state::Hearing;
use super::verdict::Verdict;
use crate::extent::least_distance;
use crate::route::Ear;

/// Routes of reported sounds are kept only for more listeners than this. A few are cheap to find again, and the
/// level then also notices a collider that the game has switched off in this very frame.
const FEW_LISTENERS: usize = 4;
/// They are kept for this many seconds, since the level's version does not show every edit.
const MAX_ROUTE_AGE: f64 = 2.0;

/// Whom a sound is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    PhysicsMode,
    ManualMode,
    /// One listener in manual mode, which subscribes to it.
    Only(ListenerId),
}

/// Finds the listeners that sounds from one point could reach if nothing were in their way.
pub fn address<H: Host>(
    hearing: &mut Hearing<H>,
    host: &mut H,
    sounds: SmallVec<[Arc<SoundOf<H>>; 1]>,
    audience: Audience,
) -> Option<Addressed<H>> {
    let (mut pairs, is_manual) = (Vec::new(), audience != Audience::PhysicsMode);
    for sound in &sounds {
        let consider = |(id, listener): (ListenerId, &Listener<H>)| {
            if listener.settings.is_manual != is_manual {
                return;
            }
            match ear_for(host, hearing.moment, listener, sound) {
                Ok(ear) => pairs.push(Pair { sound: sound.clone(), listener: id, serial: listener.serial, ear }),
                Err(Miss::OutOfRange { .. }) => hearing.stats.out_of_range += 1,
                Err(_) => {}
            }
        };
        if let Audience::Only(id) = audience {
            hearing.listeners.get_active(id).map(|listener| (id, listener)).into_iter().for_each(consider);
        } else if sound.sound_type.background && sound.source.is_none() {
            // A playing emitter's masking is looked up when a listener needs it, so only its subscribers get its sounds.
            hearing.listeners.active().for_each(consider);
        } else {
            hearing.listeners.subscribers(&sound.type_name).for_each(consider);
        }
    }
    if pairs.is_empty() {
        return None;
    }
    pairs.sort_by_key(|pair| (pair.serial, pair.ear.passes_walls));
    let max_route_age = if sounds.iter().all(|sound| sound.source.is_some()) {
        Some(f64::INFINITY)
    } else if is_manual {
        // Whether a route had grown too old would depend on the clock.
        None
    } else {
        pairs.chunk_by(|a, b| a.serial == b.serial).nth(FEW_LISTENERS).map(|_| MAX_ROUTE_AGE)
    };
    Some(Addressed { sounds, pairs: pairs.into(), max_route_age, is_cover_checked: false })
}

/// Why no route is looked for.
pub enum Miss {
    Nowhere,
    OutOfRange { distance: f32, reach: f32 },
    Own,
    IgnoredGroup,
}

/// The rule of range and ownership, for a listener where it is now. The ear has the sound's reach as its limit.
pub fn ear_for<H: Host>(host: &mut H, moment: u64, listener: &Listener<H>, sound: &SoundOf<H>) -> Result<Ear, Miss> {
    let position = listener.position(host, moment).ok_or(Miss::Nowhere)?;
    let reach = sound.sound_type.reach(sound.loudness, listener.settings.sensitivity_to(&sound.type_name));
    let distance = least_distance(sound.position, sound.places.as_deref(), position, host.shortcuts());
    if distance >= reach {
        return Err(Miss::OutOfRange { distance, reach });
    }
    check_origin(&listener.settings, &sound.type_name, &sound.origin)?;
    Ok(sound.sound_type.ear(position, reach))
}

/// `ear_for`, for any listener and in words. Of several reasons it gives the one that coming nearer would not mend.
pub fn ear_or_verdict<H: Host>(
    host: &mut H,
    moment: u64,
    listener: &Listener<H>,
    sound: &SoundOf<H>,
) -> Result<Ear, Verdict> {
    if !listener.types.contains(&sound.type_name) {
        return Err(Verdict::NotSubscribed { name: sound.sound_type.name.clone() });
    }
    let ear = check_origin(&listener.settings, &sound.type_name, &sound.origin)
        .and_then(|()| ear_for(host, moment, listener, sound));
    ear.map_err(|miss| match miss {
        Miss::Nowhere => Verdict::Nowhere,
        Miss::OutOfRange { distance, reach } => Verdict::OutOfRange { distance, reach },
        Miss::Own => Verdict::Own,
        Miss::IgnoredGroup => Verdict::IgnoredGroup,
    })
}

pub fn check_origin<Name: PartialEq>(
    settings: &ListenerSettings<Name>,
    type_name: &Name,
    origin: &Origin<Name>,
) -> Result<(), Miss> {
    if origin.lineage.iter().any(|node| settings.own_nodes.contains(node)) {
        Err(Miss::Own)
    } else if settings.ignored_groups.iter().any(|group| origin.groups.contains(group))
        && !settings.never_ignored_types.contains(type_name)
    {
        Err(Miss::IgnoredGroup)
    } else {
        Ok(())
    }
}
