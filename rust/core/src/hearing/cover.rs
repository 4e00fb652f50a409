//! Cover: a noise hides the sounds that are made beside it, from every listener.

use super::host::{Host, SoundOf};
use super::masking_level::{MaskingLevel, mask};
use super::noise_levels::NoiseLevels;
use super::route_cache::{End, RouteCache};
use super::scene::{Noise, Scene};
use super::verdict::Verdict;
use crate::route::Conditions;

/// What covers the sound, if anything does.
pub fn find_cover<H: Host>(
    host: &mut H,
    cache: &mut RouteCache,
    scene: &Scene<H>,
    sound: &SoundOf<H>,
) -> Option<Verdict> {
    if !scene.has_cover() {
        return None;
    }
    let mut levels = NoiseLevels::new(host);
    add_sound(&mut levels, host, scene, sound);
    cover_in(&levels.finish(host, cache, scene, &mut Conditions::default())[0], sound.strength())
}

/// Adds the sound's place, with all that may cover it.
pub fn add_sound<H: Host>(levels: &mut NoiseLevels<H>, host: &mut H, scene: &Scene<H>, sound: &SoundOf<H>) {
    let end = sound.source.map_or(End::Place, End::Source);
    let place = levels.add_place(MaskingLevel::new(0.0), end, sound.position, 2.0 * sound.strength());
    for noise in covering_noises(scene) {
        levels.add_noise(place, noise, noise.reach(), || !is_own(host, noise, sound));
    }
    for (id, area) in scene.areas.iter().filter(|(_, area)| area.sound_type.covers) {
        levels.add_area(place, *id, area);
    }
}

/// What covers a sound of this strength, given the level that was measured at its place.
pub fn cover_in(level: &MaskingLevel, strength: f32) -> Option<Verdict> {
    let cover = level.against(None);
    is_covered(strength, cover.strength).then(|| Verdict::Covered {
        strength,
        cover: cover.name(),
        cover_strength: cover.strength,
    })
}

/// The rule is that of masking, at the place where the sound is made.
pub fn is_covered(strength: f32, cover_strength: f32) -> bool {
    mask(strength, cover_strength).is_none()
}

pub fn covering_noises<H: Host>(scene: &Scene<H>) -> impl Iterator<Item = &Noise<H>> {
    scene.emitters.iter().chain(&scene.lasting).filter(|noise| noise.sound_type.covers)
}

/// An emitter does not cover its own sounds of the same type. A chainsaw does cover the steps of him who holds it.
pub fn is_own<H: Host>(host: &mut H, noise: &Noise<H>, sound: &SoundOf<H>) -> bool {
    if noise.end == End::Sound(sound.number) || noise.source.is_some() && noise.source == sound.source {
        return true;
    }
    let emitter = sound.origin.emitter();
    noise.type_name == sound.type_name && emitter.is_some() && noise.origin(host).emitter() == emitter
}
