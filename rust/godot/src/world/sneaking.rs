//! The quietest path: hearing says who would hear a step, and the level says how far each place is from them.

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::hearing::Sound;

use super::map::Map;
use crate::support::script_value::ScriptValue;

/// A way round is looked for up to this many metres off the straight line, and as far again as that line is long.
const DETOUR: f32 = 30.0;

/// From where `step` is made. Empty if there is no way.
pub fn quietest_path(map: &mut Map, step: &Sound<StringName, ScriptValue>, to: Vec3) -> Vec<Vec3> {
    let near = (step.position.midpoint(to), step.position.distance(to) + DETOUR);
    let exposure = map.hearing.exposure(&mut map.host, step, near);
    let Some(level) = &mut map.host.level else { return Vec::new() };
    let ears = exposure.guards.iter().map(|guard| (guard.ear, guard.reach));
    let centres: Vec<_> = ears.chain(exposure.covers.iter().map(|cover| (cover.position, cover.reach))).collect();
    level.quietest_path([step.position, to], &centres, |point, distances, is_in_sight| {
        let (to_ears, to_covers) = distances.split_at(exposure.guards.len());
        let heard = exposure.guards.iter().zip(to_ears).map(|(guard, &distance)| guard.heard_strength(distance, 0.0));
        let strength: f32 = heard.sum();
        let is_hidden = || {
            exposure.covers.iter().zip(to_covers).any(|(cover, &distance)| cover.hides(distance, 0.0))
                || exposure.is_covered_by_area(point, is_in_sight)
        };
        if strength > 0.0 && is_hidden() { 0.0 } else { strength }
    })
}
