//! The order of things: the `direct` ways, then links, then walls.
//!
//! Each only offers a pair its route, and the cheapest wins.

use glam::Vec3;

use super::cost::joined;
use super::direct::{Target, routes_without_links, search_without_links};
use super::outlets::{Outlet, outlets};
use super::pair::{Pair, ThroughWalls};
use super::snapshot::Snapshot;
use crate::geometry::{Ear, walls_between};
use crate::medium::Described;

/// Adds the sound's pairs to `all`. Without `in_medium`, the ways of the medium and the links are left out.
pub fn search(level: &Snapshot, sound: Vec3, targets: &[Target], in_medium: bool, all: &mut Vec<Pair>) {
    let first = all.len();
    search_without_links(level, sound, targets, in_medium, all);
    let pairs = &mut all[first..];
    if in_medium && level.has_links() {
        try_links(level, sound, pairs);
    }
    pairs.iter_mut().filter(|pair| !pair.is_settled()).for_each(|pair| try_walls(level, pair));
}

fn try_links(level: &Snapshot, sound: Vec3, pairs: &mut [Pair]) {
    let mut pairs: Vec<&mut Pair> = pairs.chunk_by_mut(|a, b| a.ear == b.ear).map(|of_ear| &mut of_ear[0]).collect();
    let allowance = |point: Vec3| {
        let left = pairs.iter().map(|pair| pair.bound() - level.shortcuts.least_distance(point, pair.ends[1].point));
        left.fold(0.0, f32::max)
    };
    for Outlet { point, route: so_far } in outlets(level, sound, allowance) {
        let ear_of = |pair: &Pair| Ear::new(pair.ends[1].point, pair.bound() - so_far.distance);
        let may_gain = |pair: &&mut &mut Pair| ear_of(pair).limit > point.distance(pair.ends[1].point);
        let open: Vec<_> = pairs.iter_mut().filter(may_gain).collect();
        let routes = routes_without_links(level, point, &open.iter().map(|pair| ear_of(pair)).collect::<Vec<_>>());
        for (pair, route) in open.into_iter().zip(routes) {
            route.into_iter().for_each(|route| _ = pair.offer(joined(&so_far, &route)));
        }
    }
}

fn try_walls(level: &Snapshot, pair: &mut Pair) {
    if level.rules.through_walls || pair.passes_walls {
        let [from, to] = pair.ordered_points();
        let mut walls: Vec<_> = walls_between(from, to, &level.obstacles).into_iter().map(Some).collect();
        if walls.is_empty() && pair.described() == Described::Nothing {
            // The mesh says that something is in the way, and no collider says how much.
            walls.push(None);
        }
        pair.through_walls = Some(Box::new(ThroughWalls { route: pair.straight_route(level), walls }));
    }
}
