//! The ways that take no link and pass no wall: sight, the server's path, the medium, and the mesh where it has a say.

use glam::Vec3;
use smallvec::SmallVec;

use super::answer::Route;
use super::mend::{is_open, mended};
use super::pair::{End, Pair};
use super::snapshot::Snapshot;
use crate::geometry::{Ear, Request};
use crate::medium::{Described, Way};
use crate::walk::{Walk, floor_under};

/// A search gets so many metres more than the server's path costs, for rounding.
const BOUND_MARGIN: f32 = 0.05;

/// One ear of a job.
pub struct Target {
    /// Its number in the job.
    pub number: usize,
    pub ear: Ear,
    /// The navigation server's, if that was asked and has one.
    pub path: Option<Box<Walk>>,
}

/// For each ear: its route by no link and through no wall.
pub fn routes_without_links(level: &Snapshot, sound: Vec3, ears: &[Ear]) -> Vec<Option<Route>> {
    let targets: Vec<Target> = (0..).zip(ears).map(|(number, &ear)| Target { number, ear, path: None }).collect();
    let (mut pairs, mut routes) = (Vec::new(), vec![None; ears.len()]);
    search_without_links(level, sound, &targets, true, &mut pairs);
    for pair in pairs {
        let route = &mut routes[pair.ear];
        *route = pair.answer(Ok(route.take()), level.rules.wall_loss, &|_| None).unwrap_or(None);
    }
    routes
}

/// Adds the sound's pairs to `all`. Without `in_medium`, the medium's ways are left out.
pub fn search_without_links(level: &Snapshot, sound: Vec3, targets: &[Target], in_medium: bool, all: &mut Vec<Pair>) {
    let (first, sounds) = (all.len(), End::sides_of(sound, level).collect::<SmallVec<[End; 2]>>());
    all.reserve(targets.len());
    for Target { number, ear, path } in targets {
        for end in End::sides_of(ear.position, level) {
            for &sound in sounds.iter().filter(|sound| !sound.shares_shell_with(&end)) {
                let mut pair = Pair::new([sound, end], *number, *ear);
                if pair.is_in_sight(level) {
                    pair.offer(pair.straight_route(level));
                }
                if let Some(path) = path {
                    try_server_path(level, &mut pair, path);
                }
                all.push(pair);
            }
        }
    }
    let pairs = &mut all[first..];
    for sound in sounds {
        share_bounds(pairs);
        let is_its = |pair: &Pair| pair.ends[0].open == sound.open;
        search_for(level, pairs, try_medium, |pair| in_medium && is_its(pair) && is_for_medium(level, pair));
        search_for(level, pairs, try_mesh, |pair| level.mesh.has_regions() && is_its(pair) && is_for_mesh(level, pair));
    }
    share_bounds(pairs);
}

/// No side of an end needs a route that is dearer than another side's.
fn share_bounds(pairs: &mut [Pair]) {
    for of_ear in pairs.chunk_by_mut(|a, b| a.ear == b.ear).filter(|of_ear| of_ear.len() > 1) {
        let bound = of_ear.iter().map(Pair::bound).fold(f32::INFINITY, f32::min);
        of_ear.iter_mut().for_each(|pair| pair.lower_limit(bound));
    }
}

/// Whether colliders describe the level at one end, and lie under the other. Any mesh in between is then no floor that
/// holds sound: a bake also covers the branches and roofs that have no collider.
fn is_for_medium(level: &Snapshot, pair: &Pair) -> bool {
    let is_described = |end: &End| end.described == Described::Everything;
    let is_over_collider = |end: &End| is_described(end) || floor_under(end.open, &level.obstacles).is_some();
    level.rules.through_air && pair.ends.iter().any(is_described) && pair.ends.iter().all(is_over_collider)
}

/// Where colliders describe the level at both ends, the mesh is not searched.
fn is_for_mesh(level: &Snapshot, pair: &Pair) -> bool {
    !level.rules.through_air || pair.described() != Described::Everything
}

/// Where the mesh cannot be read, the path is the whole answer. Elsewhere its cost bounds the searches.
fn try_server_path(level: &Snapshot, pair: &mut Pair, path: &Walk) {
    if level.mesh.has_unread_region_near(pair.ends[0].point, pair.bound()) {
        offer_walk(level, pair, path);
        return;
    }
    let line = path.lift(pair.open_points(), &level.obstacles);
    if is_open(&line, level) {
        pair.server_bound = Some(pair.route(&line, level).distance + BOUND_MARGIN).filter(|&cost| cost < pair.bound());
    }
}

/// Offers each pair a route, from one search for all. Returns for each whether it took the offer.
type Finder = fn(&Snapshot, &Request, &mut [&mut Pair]) -> Vec<bool>;

/// A pair that has found nothing within the server's bound is searched again without. So no answer depends on whether
/// the server was asked.
fn search_for(level: &Snapshot, pairs: &mut [Pair], finder: Finder, is_wanted: impl Fn(&Pair) -> bool) {
    let mut open: Vec<&mut Pair> = pairs.iter_mut().filter(|pair| !pair.is_settled() && is_wanted(pair)).collect();
    while let Some(first) = open.first() {
        let request = Request { sound: first.ends[0].open, ears: open.iter().map(|pair| pair.goal()).collect() };
        let mut have_found = finder(level, &request, &mut open).into_iter();
        open.retain_mut(|pair| pair.server_bound.take().is_some() & (have_found.next() == Some(false)));
    }
}

fn try_medium(level: &Snapshot, request: &Request, pairs: &mut [&mut Pair]) -> Vec<bool> {
    let offer = |(pair, way): (&mut &mut Pair, Way)| match way {
        Way::Found(line, sky_loss) => {
            let route = pair.route(&line, level);
            pair.offer(Route { distance: route.distance + sky_loss, ..route })
        }
        Way::None => false,
        Way::Past(limit) => {
            pair.passed_limit = Some(limit);
            false
        }
    };
    pairs.iter_mut().zip(level.medium.ways(request, &level.obstacles, &level.doors)).map(offer).collect()
}

fn try_mesh(level: &Snapshot, request: &Request, pairs: &mut [&mut Pair]) -> Vec<bool> {
    let layout = level.mesh.layout_in(request.reach(), &level.obstacles);
    let walks = level.mesh.ground.walker.walks(&layout, request, &level.obstacles, &level.doors);
    pairs.iter_mut().zip(walks).map(|(pair, walk)| walk.is_some_and(|walk| offer_walk(level, pair, &walk))).collect()
}

/// Colliders decide: the walk counts only as far as it can be mended to pass none.
fn offer_walk(level: &Snapshot, pair: &mut Pair, walk: &Walk) -> bool {
    if !is_for_mesh(level, pair) && !walk.has_link() {
        return false;
    }
    let line = mended(walk.lift(pair.open_points(), &level.obstacles), pair.bound(), level);
    line.is_some_and(|line| pair.offer(pair.route(&line, level)))
}
