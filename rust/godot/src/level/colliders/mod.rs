//! Keeps the core's copy of the colliders in step with the world's.

mod body;
pub mod flat_shapes;
mod form;
mod rays;
mod rounds;
mod shapes;
mod source;
mod thawed;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Instant;

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use hammerite_core::geometry::{Bounds, Collider};
use hammerite_core::route::Router;
use rustc_hash::{FxHashMap, FxHashSet};

use super::space::LevelSpace;
use crate::support::space::{World, world_id_of};
use body::Body;
use rays::{Rays, ServerShape};
use rounds::Neighbourhoods;
pub use rounds::RoundRobin;
pub use shapes::Shapes;
pub use source::{Part, Slot, Source};
use thawed::Thawed;

/// How many bodies are looked at in a frame: of those that move or are near a route, and of all.
const NEAR_BODIES_PER_FRAME: usize = 128;
const OTHER_BODIES_PER_FRAME: usize = 16;
/// Playback alone looks at only so many of the near ones, since it takes several ticks to follow a change anyway.
pub const NEAR_BODIES_FOR_PLAYBACK: usize = 32;
/// A question after a silence makes up for at most so many looks.
const MAX_OWED_LOOKS: usize = 16 * NEAR_BODIES_PER_FRAME;
/// Drawing up the rounds takes milliseconds on a large level, so it waits for this much `turnover`.
const MAX_TURNOVER: usize = 48;
/// How many bodies vote on whether the level has moved as a whole.
const WITNESSES: usize = 7;
/// A shape on the server is looked for along this much of a line, on each side of where it was hit.
const PROBE: f32 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Node(InstanceId),
    Server(ServerShape),
}

/// What a change is applied to.
pub struct Target<'a> {
    pub router: &'a mut Router,
    pub space: &'a LevelSpace,
}

pub struct ColliderWatch {
    world: InstanceId,
    mask: u32,
    rays: Rays,
    shapes: Shapes,
    bodies: FxHashMap<Key, Body>,
    /// Bodies that are known to have changed, and that the copy has yet to follow.
    pending: VecDeque<Key>,
    near: RoundRobin<Key>,
    all: RoundRobin<Key>,
    /// Those that have moved or changed once are likely to do so again.
    restless: FxHashSet<Key>,
    /// How many bodies and neighbourhoods have come or gone since the rounds were drawn up. Until they are again, they hold
    /// more than they need, but never less.
    turnover: usize,
    neighbourhoods: Neighbourhoods,
    doors: FxHashSet<u64>,
    /// The doors whose shapes or layers have changed.
    pub altered_doors: FxHashSet<u64>,
    thawed: Thawed,
    /// Counts the frames in which `look_round` was called.
    frame: u64,
    /// The tick of the last such frame.
    last_tick: u64,
    /// The looks at near bodies that those frames have put off.
    owed_looks: usize,
    /// Whether `scout` has ever found a shape that no node tells of.
    pub has_found_strays: bool,
    /// Counts the changes to the copy.
    pub version: u64,
}

impl ColliderWatch {
    pub fn new(world: &World) -> Self {
        Self {
            world: world.id(),
            mask: u32::MAX,
            rays: Rays::new(if let World::Solid(world) = world { world.get_space() } else { Rid::Invalid }),
            shapes: Shapes::new(),
            bodies: FxHashMap::default(),
            pending: VecDeque::new(),
            near: RoundRobin::default(),
            all: RoundRobin::default(),
            restless: FxHashSet::default(),
            turnover: 0,
            neighbourhoods: Neighbourhoods::default(),
            doors: FxHashSet::default(),
            altered_doors: FxHashSet::default(),
            thawed: Thawed::default(),
            frame: 1,
            last_tick: 0,
            owed_looks: 0,
            has_found_strays: false,
            version: 0,
        }
    }

    pub fn set_mask(&mut self, mask: u32) {
        if std::mem::replace(&mut self.mask, mask) != mask {
            self.rays.set_mask(mask);
            self.doubt_all();
        }
    }

    /// The nodes have entered or left the tree, or gained or lost a shape.
    pub fn note_nodes(&mut self, nodes: Vec<InstanceId>) {
        self.pending.extend(nodes.into_iter().map(Key::Node));
    }

    /// Has the next `catch_up` look at every body.
    pub fn doubt_all(&mut self) {
        self.renew_round_of_all();
        self.pending.extend(&self.all.items);
    }

    /// The nodes that are in the copy.
    pub fn owners(&self) -> Vec<InstanceId> {
        self.bodies.values().filter_map(|body| InstanceId::try_from_i64(body.owner as i64)).collect()
    }

    pub fn has_bodies(&self) -> bool {
        !self.bodies.is_empty()
    }

    pub fn is_caught_up(&self) -> bool {
        self.pending.is_empty()
    }

    /// Follows the changes that are known of, until the deadline if there is one.
    pub fn catch_up(&mut self, target: &mut Target, deadline: Option<Instant>) {
        if self.shapes.find_stale() {
            let stale = self.all.items.iter().filter(|key| self.bodies.get(key).is_some_and(Body::has_stale_shape));
            self.pending.extend(stale);
        }
        // Once round: a body that waits for its shape goes to the back again.
        for _ in (0..self.pending.len()).take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline)) {
            let Some(key) = self.pending.pop_front() else { break };
            if let Key::Node(id) = key {
                self.admit_node(id, target);
            }
            self.follow(key, target, deadline);
        }
    }

    /// Once in a frame: looks for changes that nothing tells of. The near bodies wait for `take_owed_looks`.
    pub fn look_round(&mut self, target: &mut Target, tick: u64) {
        self.frame += 1;
        if self.turnover > MAX_TURNOVER {
            self.turnover = 0;
            self.renew_rounds(target.router);
        }
        let frames = (tick - std::mem::replace(&mut self.last_tick, tick)).max(1) as usize;
        self.owed_looks = (self.owed_looks + frames * NEAR_BODIES_PER_FRAME).min(MAX_OWED_LOOKS);
        self.take_turns(|this| &mut this.all, OTHER_BODIES_PER_FRAME, target);
        for id in self.thawed.find_frozen() {
            self.admit_node(id, target);
            self.follow(Key::Node(id), target, None);
        }
    }

    pub fn owes_looks(&self) -> bool {
        self.owed_looks > 0
    }

    /// At most so many.
    pub fn take_owed_looks(&mut self, most: usize, target: &mut Target) {
        let looks = self.owed_looks.min(most);
        self.owed_looks -= looks;
        self.take_turns(|this| &mut this.near, looks, target);
    }

    /// Before a route from or to `point`. The bodies round a new place may not have had a look for a long time.
    pub fn note_end(&mut self, point: Vec3, target: &mut Target) {
        if let Some(bounds) = self.neighbourhoods.note(point, self.frame) {
            self.turnover += self.neighbourhoods.forget_old_ones();
            let near = keys_in(bounds, target.router);
            near.iter().for_each(|&key| self.count_as_near(key));
            for key in near.into_iter().take(MAX_OWED_LOOKS) {
                self.follow_once_a_frame(key, target);
            }
        }
    }

    /// For a game that takes its turns with no frame in between: looks at all bodies in `bounds`, and at those that
    /// block nothing just now and so have no place.
    pub fn check_all_in(&mut self, bounds: Bounds, target: &mut Target) {
        self.renew_round_of_all();
        let is_placeless = |key: &&Key| self.bodies.get(key).is_some_and(|body| body.fingerprint.is_none());
        let mut keys = keys_in(bounds, target.router);
        keys.extend(self.all.items.iter().filter(is_placeless));
        for key in keys {
            self.follow(key, target, None);
        }
    }

    /// A point for each place where routes have lately been asked for.
    pub fn recent_ends(&self) -> impl Iterator<Item = Vec3> {
        self.neighbourhoods.points()
    }

    /// Looks at one collider's owner now.
    pub fn check_owner(&mut self, owner: u64, target: &mut Target) {
        if let Some(key) = InstanceId::try_from_i64(owner as i64).map(Key::Node) {
            // A GridMap takes too long to be read for each route.
            match self.bodies.get(&key).map(|body| &body.source) {
                Some(Source::Grid(_)) => self.follow_once_a_frame(key, target),
                _ => self.follow(key, target, None),
            };
        }
    }

    /// Asks the physics server what is on a line, in the world's space, and copies what the copy has missed. That is
    /// the only way to find a body that was made on the server alone.
    pub fn scout(&mut self, from: Vector3, to: Vector3, target: &mut Target) {
        if !self.rays.are_available() {
            return;
        }
        for hit in self.rays.hits(from, to) {
            let owner = hit.owner.map_or(0, |id| id.to_i64() as u64);
            self.check_owner(owner, target);
            let node = hit.owner.and_then(|id| self.bodies.get(&Key::Node(id)));
            let (key, is_of_node) =
                (Key::Server(hit.shape), node.is_some_and(|body| body.source.has_server_shape(hit.shape.index)));
            if is_of_node || !hit.blocks_sound() {
                continue;
            }
            if !self.bodies.contains_key(&key) {
                self.has_found_strays = true;
                let along = from.direction_to(to) * PROBE;
                self.admit(key, Source::Server(hit.shape, [hit.point - along, hit.point + along]), owner);
            }
            self.follow(key, target, None);
        }
    }

    /// The colliders of these owners are doors from now on, and all others are not.
    pub fn set_doors(&mut self, doors: FxHashSet<u64>, target: &mut Target) {
        for &owner in doors.symmetric_difference(&self.doors) {
            let body = InstanceId::try_from_i64(owner as i64).and_then(|id| self.bodies.get_mut(&Key::Node(id)));
            if let Some(body) = body {
                body.is_door = doors.contains(&owner);
                body.lift(target.router);
                self.version += 1;
            }
        }
        let before = std::mem::replace(&mut self.doors, doors);
        let changed: Vec<u64> = before.symmetric_difference(&self.doors).copied().collect();
        for id in changed.into_iter().filter_map(|owner| InstanceId::try_from_i64(owner as i64)) {
            self.admit_node(id, target);
            self.follow(Key::Node(id), target, None);
            self.count_as_near(Key::Node(id));
        }
    }

    /// Some nodes from all over the level, each with its pose in the level's space.
    pub fn witnesses(&self) -> impl Iterator<Item = (Gd<Node3D>, Affine3A)> {
        let spread = self.all.items.iter().step_by(self.all.items.len().div_ceil(WITNESSES).max(1));
        let bodies = spread.filter_map(|key| self.bodies.get(key)).filter(|body| !body.is_loose);
        // A 2D level is never taken to move as a whole.
        bodies.filter_map(|body| Some((body.source.node()?.try_cast().ok()?, body.pose)))
    }

    fn admit_node(&mut self, id: InstanceId, target: &mut Target) {
        let node = Gd::<Node>::try_from_instance_id(id).ok();
        let in_world = node.filter(|node| world_id_of(node) == Some(self.world));
        let owner = id.to_i64() as u64;
        self.thawed.remove(id);
        match in_world.and_then(Source::of) {
            Some(source) if source.is_loose() && source.is_frozen() != Some(true) && !self.doors.contains(&owner) => {
                self.dismiss(Key::Node(id), target);
                self.thawed.add(id, source);
            }
            Some(_) if self.bodies.contains_key(&Key::Node(id)) => {}
            Some(source) => self.admit(Key::Node(id), source, owner),
            None => self.dismiss(Key::Node(id), target),
        }
    }

    fn admit(&mut self, key: Key, source: Source, owner: u64) {
        if source.is_made_to_move() || matches!(key, Key::Server(_)) {
            self.restless.insert(key);
        }
        self.bodies.insert(key, Body::new(source, owner, self.doors.contains(&owner)));
        self.all.items.push(key);
        self.count_as_near(key);
        self.turnover += 1;
    }

    fn dismiss(&mut self, key: Key, target: &mut Target) {
        if let Some(mut body) = self.bodies.remove(&key) {
            body.lift(target.router);
            self.restless.remove(&key);
            self.turnover += 1;
            self.version += 1;
        }
    }

    fn take_turns(&mut self, round: fn(&mut Self) -> &mut RoundRobin<Key>, work: usize, target: &mut Target) {
        round(self).start_lap(work);
        while let Some(key) = round(self).next_turn() {
            let cost = self.follow_once_a_frame(key, target);
            round(self).charge(cost);
        }
    }

    fn follow_once_a_frame(&mut self, key: Key, target: &mut Target) -> usize {
        let is_due = self.bodies.get(&key).is_some_and(|body| body.looked_in != self.frame);
        if is_due { self.follow(key, target, None) } else { 0 }
    }

    /// Looks at a body, and brings its copy up to date. Returns the work that the look took.
    fn follow(&mut self, key: Key, target: &mut Target, deadline: Option<Instant>) -> usize {
        let is_readable = matches!(key, Key::Node(_)) || self.rays.are_available();
        let Some(body) = self.bodies.get_mut(&key).filter(|_| is_readable) else { return 0 };
        if let Key::Node(id) = key
            && body.is_loose
            && !body.is_door
            && body.source.is_frozen() == Some(false)
        {
            self.admit_node(id, target);
            return 1;
        }
        // A door is watched on any layer.
        let Some(look) = body.source.look(if body.is_door { u32::MAX } else { self.mask }, &mut self.rays) else {
            self.dismiss(key, target);
            return 1;
        };
        let is_first_look = std::mem::replace(&mut body.looked_in, self.frame) == 0;
        let pose = target.space.follow_pose(look.pose, Some(body.pose));
        let (has_moved, is_altered) =
            (pose != body.pose, look.fingerprint != body.fingerprint || body.has_stale_shape());
        (body.pose, body.fingerprint) = (pose, look.fingerprint);
        if has_moved {
            body.lift(target.router);
        }
        if is_altered {
            body.read_parts(&mut self.shapes, target.router);
            self.altered_doors.extend(body.is_door.then_some(body.owner));
        }
        if !body.is_placed() && !body.place(target.router, deadline) {
            self.pending.push_back(key);
        }
        if has_moved || is_altered {
            // A door's colliders are in the way of nothing, wherever they are.
            self.version += u64::from(!body.is_door);
            if !is_first_look && self.restless.insert(key) {
                self.count_as_near(key);
            }
        }
        look.cost
    }

    fn count_as_near(&mut self, key: Key) {
        if self.bodies.get_mut(&key).is_some_and(|body| !std::mem::replace(&mut body.is_near, true)) {
            self.near.items.push(key);
        }
    }

    fn renew_round_of_all(&mut self) {
        if self.all.items.len() != self.bodies.len() {
            let mut seen = FxHashSet::default();
            self.all.items.retain(|key| self.bodies.contains_key(key) && seen.insert(*key));
        }
    }

    fn renew_rounds(&mut self, router: &Router) {
        self.renew_round_of_all();
        let mut near: FxHashSet<Key> = self.restless.clone();
        for bounds in self.neighbourhoods.bounds() {
            near.extend(keys_in(bounds, router));
        }
        self.near.items.clear();
        for key in &self.all.items {
            let Some(body) = self.bodies.get_mut(key) else { continue };
            // One that blocks nothing now has no place in the copy, and may be switched on at any time.
            body.is_near = near.contains(key) || body.fingerprint.is_none() || body.is_door;
            self.near.items.extend(body.is_near.then_some(key));
        }
    }
}

/// The nodes that have colliders within `bounds`.
fn keys_in(bounds: Bounds, router: &Router) -> Vec<Key> {
    let mut owners = Vec::new();
    let note = |collider: &Collider| {
        owners.push(collider.owner);
        ControlFlow::Continue(())
    };
    let _ = router.obstacles().colliders.visit_with_doors(|other| other.touches(bounds), note);
    owners.sort_unstable();
    owners.dedup();
    owners.into_iter().filter_map(|owner| InstanceId::try_from_i64(owner as i64)).map(Key::Node).collect()
}
