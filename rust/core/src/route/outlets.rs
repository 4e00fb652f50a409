//! Follows a sound through the links, the game's navigation links among them, to each place where it comes out.

use glam::Vec3;

use super::answer::{Barriers, Route};
use super::cost::{joined, route_along};
use super::direct::routes_without_links;
use super::links::MIN_GAIN;
use super::snapshot::Snapshot;
use crate::geometry::{Ear, Waypoint};
use crate::medium::Described;
use crate::mesh::Link;

/// A navigation link lies on the floor. Sound takes it so many metres higher, if there is room.
const OVER_THE_FLOOR: f32 = 0.8;
/// An end of one that has no floor within so many metres stays where it is.
const MAX_FLOAT: f32 = 0.6;

/// Where a sound comes out of a link, and its route to there.
pub struct Outlet {
    pub point: Vec3,
    pub route: Route,
}

/// The places that the sound gets to sooner by links than without, the cheapest first. `allowance` gives the most that
/// a route to a point may cost and still be of use.
pub fn outlets(level: &Snapshot, sound: Vec3, allowance: impl Fn(Vec3) -> f32) -> Vec<Outlet> {
    // Each link is here once for each direction, and the two are neighbours.
    let passages = passages_for(level, sound, &allowance);
    let mut best: Vec<Option<Route>> = vec![None; passages.len()];
    let cost_of = |route: &Option<Route>| route.as_ref().map_or(f32::INFINITY, |route| route.distance);
    let mut outlets = Vec::<Outlet>::new();
    while !passages.is_empty() {
        let so_far = outlets.last().map(|outlet| &outlet.route);
        let (from, spent) = outlets.last().map_or((sound, 0.0), |outlet| (outlet.point, outlet.route.distance));
        let ear_at = |at: usize| {
            let inlet = passages[at].points[0];
            let limit = allowance(inlet).min(cost_of(&best[at]) - MIN_GAIN) - spent;
            (limit >= from.distance(inlet)).then(|| (at, Ear::new(inlet, limit)))
        };
        let (open, ears): (Vec<usize>, Vec<Ear>) = (0..passages.len()).filter_map(ear_at).unzip();
        for (at, route) in open.into_iter().zip(routes_without_links(level, from, &ears)) {
            if let Some(route) = route {
                best[at] = Some(so_far.map(|so_far| joined(so_far, &route)).unwrap_or(route));
            }
        }

        let cost_beyond = |at: usize| cost_of(&best[at]) + passages[at].distance;
        let gains = |&at: &usize| {
            cost_beyond(at) + MIN_GAIN < cost_of(&best[at ^ 1]).min(allowance(passages[at ^ 1].points[0]))
        };
        let next = (0..passages.len()).filter(gains).min_by(|&a, &b| cost_beyond(a).total_cmp(&cost_beyond(b)));
        let Some((next, to_inlet)) = next.and_then(|next| Some((next, best[next].as_ref()?))) else { break };
        let route = joined(to_inlet, &passages[next]);
        best[next ^ 1] = Some(route.clone());
        outlets.push(Outlet { point: passages[next ^ 1].points[0], route });
    }
    outlets
}

/// The routes through the links that may be of use, there and back.
fn passages_for(level: &Snapshot, sound: Vec3, allowance: &impl Fn(Vec3) -> f32) -> Vec<Route> {
    let may_gain = |[a, b]: [Vec3; 2], length: f32| {
        let by = |inlet, outlet| level.shortcuts.least_distance(sound, inlet) + length < allowance(outlet);
        by(a, b) || by(b, a)
    };
    let mut passages = Vec::new();
    for link in level.links.iter().filter(|link| may_gain(link.ends, link.length)) {
        passages.extend([link.ends, [link.ends[1], link.ends[0]]].map(|[from, to]| Route {
            distance: link.length,
            length: link.length,
            muffling: link.muffling,
            barriers: Barriers { muffling: link.muffling, volume_db: 0.0 },
            ..Route::straight(from, to)
        }));
    }
    // Where the mesh is the medium, its own search takes its links.
    let navigation = &level.mesh.links().all;
    if navigation.is_empty() || !level.rules.through_air || level.described_at(sound) != Described::Everything {
        return passages;
    }
    let is_near = |link: &&Link| may_gain([link.from, link.to], link.from.distance(link.to) - 2.0 * OVER_THE_FLOOR);
    let raised = navigation.iter().filter(is_near).map(|link| [link.from, link.to].map(|end| raised(end, level)));
    for [a, b] in raised.filter(|&[a, b]| !level.obstacles.is_clear(a, b)) {
        let along = |ends: [Vec3; 2]| route_along(&ends.map(Waypoint::plain), ends, &level.obstacles, &level.doors);
        passages.extend([[a, b], [b, a]].map(along));
    }
    passages
}

fn raised(end: Vec3, level: &Snapshot) -> Vec3 {
    let (colliders, start) = (&level.obstacles.colliders, end + Vec3::Y * MAX_FLOAT / 4.0);
    if !colliders.block(start, end - Vec3::Y * MAX_FLOAT) {
        return end;
    }
    let top = end + Vec3::Y * OVER_THE_FLOOR;
    colliders.first_hit(start, top).map_or(top, |ceiling| start.lerp(top, ceiling.share / 2.0))
}
