//! The first step: who is near enough in a straight line, and does not ignore the sound.

use std::sync::Arc;

use glam::Vec3;

use super::host::{Host, SoundOf};
use super::listener::{Listener, ListenerId, ListenerSettings};
use super::sound::Origin;
use super::state::{Addressed, Hearing};
use super::verdict::Verdict;
use crate::route::Ear;

/// Finds the listeners of one mode that the sound could reach if nothing were in its way.
pub fn address<H: Host>(
    hearing: &mut Hearing<H>,
    host: &mut H,
    sound: Arc<SoundOf<H>>,
    is_manual: bool,
) -> Addressed<H> {
    let mut listeners = Vec::new();
    let consider = |(id, listener): (ListenerId, &Listener<H>)| {
        if listener.settings.is_manual != is_manual {
            return;
        }
        match ear_for(host, hearing.moment, listener, &sound) {
            Ok(ear) => listeners.push((id, ear)),
            Err(Miss::OutOfRange { .. }) => hearing.stats.out_of_range += 1,
            Err(_) => {}
        }
    };
    // A playing emitter's masking is looked up when a listener needs it, so only its subscribers get its sounds.
    if sound.sound_type.background && sound.source.is_none() {
        hearing.listeners.active().for_each(consider);
    } else {
        hearing.listeners.subscribers(&sound.type_name).for_each(consider);
    }
    Addressed { sound, listeners }
}

/// Why no route is looked for.
pub enum Miss {
    Nowhere,
    OutOfRange { distance: f32, reach: f32 },
    Own,
    IgnoredGroup,
}

/// The rule of range and ownership. The ear that it returns has `reach` as its limit.
///
/// `origin` is called only for a sound in range.
pub fn admit<'a, Name: PartialEq + 'a>(
    settings: &ListenerSettings<Name>,
    ear: Vec3,
    sound: Vec3,
    reach: f32,
    origin: impl FnOnce() -> &'a Origin<Name>,
) -> Result<Ear, Miss> {
    let distance = ear.distance(sound);
    if distance >= reach {
        return Err(Miss::OutOfRange { distance, reach });
    }
    check_origin(settings, origin())?;
    Ok(Ear { position: ear, limit: reach })
}

/// `admit`, for a listener where it is now.
pub fn ear_for<H: Host>(host: &mut H, moment: u64, listener: &Listener<H>, sound: &SoundOf<H>) -> Result<Ear, Miss> {
    let ear = listener.position(host, moment).ok_or(Miss::Nowhere)?;
    let reach = sound.sound_type.reach(sound.loudness, listener.settings.acuity.sensitivity);
    admit(&listener.settings, ear, sound.position, reach, || &sound.origin)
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
    let ear = check_origin(&listener.settings, &sound.origin).and_then(|()| ear_for(host, moment, listener, sound));
    ear.map_err(|miss| match miss {
        Miss::Nowhere => Verdict::Nowhere,
        Miss::OutOfRange { distance, reach } => Verdict::OutOfRange { distance, reach },
        Miss::Own => Verdict::Own,
        Miss::IgnoredGroup => Verdict::IgnoredGroup,
    })
}

fn check_origin<Name: PartialEq>(settings: &ListenerSettings<Name>, origin: &Origin<Name>) -> Result<(), Miss> {
    if origin.lineage.iter().any(|node| settings.own_nodes.contains(node)) {
        Err(Miss::Own)
    } else if settings.ignored_groups.iter().any(|group| origin.groups.contains(group)) {
        Err(Miss::IgnoredGroup)
    } else {
        Ok(())
    }
}
