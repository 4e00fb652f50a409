//! Finds the doors that have no portal node, and gives each a hidden portal.

mod candidate;
mod evidence;
mod scene;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use godot::classes::Engine;
use godot::prelude::*;
use hammerite_core::doors::{Shut, Slab, Surroundings};
use hammerite_core::geometry::Bounds;
use hammerite_core::route::Router;
use rustc_hash::FxHashMap;

use super::colliders::{BodyNode, Shapes};
use super::deadline::has_time;
use super::found_door::{FoundDoor, Leaf};
use super::portals::Portals;
use super::space::LevelSpace;
use super::watch::{ColliderWatch, RoundRobin, Target};
use crate::support::convert::{number_of, number_of_id, object_of};
use crate::support::node_handle::Spatial;
use crate::support::space::world_id_of;
use candidate::Candidate;
use evidence::{GROUP, bodies_on, evidence_for};
pub use scene::doorway_of_scene;

/// So many candidates are looked at in one round, for whether they are worth another try.
const CANDIDATES_IN_A_ROUND: usize = 64;
/// Another leaf of the same door is within so many times a leaf's size.
const MATE_DISTANCE: f32 = 3.5;

/// Where doors are found, and put.
pub struct Site<'a> {
    pub router: &'a mut Router,
    pub space: &'a LevelSpace,
    pub portals: &'a mut Portals,
    pub colliders: &'a mut ColliderWatch,
    /// The collision layers that block sound.
    pub mask: u32,
    pub tick: u64,
}

/// It knows bodies by their numbers, as the core does. They are kept in order, so that a level gets the same doors each time.
pub struct DoorFinder {
    world: InstanceId,
    group: StringName,
    shapes: Shapes,
    /// The nodes that have come, gone or changed, and have yet to be judged.
    noted: BTreeSet<u64>,
    /// How many of them were left when the freed ones were last dropped.
    noted_alive: usize,
    candidates: BTreeMap<u64, Candidate>,
    /// Those that have been measured, and have yet to be tried.
    measured: BTreeSet<u64>,
    round: RoundRobin<u64>,
    /// For each body on a joint: that joint.
    joints: FxHashMap<u64, InstanceId>,
    /// How many nodes the group had when it was last read.
    group_size: i32,
}

impl DoorFinder {
    pub fn new(world: InstanceId) -> Self {
        let (noted, noted_alive, candidates, measured, round, joints) = Default::default();
        Self {
            world,
            group: GROUP.into(),
            shapes: Shapes::new(),
            noted,
            noted_alive,
            candidates,
            measured,
            round,
            joints,
            group_size: 0,
        }
    }

    /// `bodies` have entered or left the tree, or gained or lost a shape.
    pub fn note(&mut self, bodies: &[InstanceId], joints: &[InstanceId]) {
        self.noted.extend(bodies.iter().copied().map(number_of_id));
        for joint in joints.iter().filter_map(|&id| Gd::<Node>::try_from_instance_id(id).ok()) {
            for body in bodies_on(&joint).filter(|body| BodyNode::of(body.clone()).is_some_and(|it| it.is_loose())) {
                self.joints.insert(number_of(&body), joint.instance_id());
                self.noted.insert(number_of(&body));
            }
        }
    }

    pub fn is_caught_up(&self) -> bool {
        self.noted.is_empty() && self.measured.is_empty()
    }

    /// Notes some of the bodies that may have become doors with no word from the tree.
    pub fn look_round(&mut self, site: &Site) {
        self.read_group();
        self.shapes.find_stale();
        if self.round.items.len() != self.candidates.len() {
            self.round.items = self.candidates.keys().copied().collect();
        }
        self.round.start_lap(CANDIDATES_IN_A_ROUND);
        while let Some(owner) = self.round.next_turn() {
            self.round.charge(1);
            let Some(candidate) = self.candidates.get_mut(&owner) else { continue };
            let has_lost_door = candidate.door.take_if(|key| site.portals.found(*key).is_none()).is_some();
            if has_lost_door
                || candidate.door.is_none() && candidate.is_due(site.mask, site.router, site.space, site.tick)
            {
                candidate.measure(site.mask, &mut self.shapes, site.space);
                self.measured.insert(owner);
            }
        }
    }

    /// Judges what has been noted, until the deadline if there is one. The copy of the colliders has to be whole.
    pub fn catch_up(&mut self, site: &mut Site, deadline: Option<Instant>) {
        self.shapes.find_stale();
        // All are measured first, since the leaves of one door are found together.
        while let Some(owner) = self.noted.pop_first() {
            self.judge(owner, site);
            if !has_time(deadline) {
                return;
            }
        }
        while let Some(owner) = self.measured.pop_first() {
            self.try_to_shut(owner, site);
            if !has_time(deadline) {
                return;
            }
        }
    }

    /// Takes away all doors that it has found, and has them judged again.
    pub fn start_over(&mut self, portals: &mut Portals) {
        for (owner, candidate) in std::mem::take(&mut self.candidates) {
            candidate.door.into_iter().for_each(|key| portals.remove(key));
            self.noted.insert(owner);
        }
        self.round.items.clear();
    }

    /// In the editor, where a door that has moved is placed anew rather than opened, and any node may have been renamed.
    pub fn judge_edits(&mut self, bodies: &[InstanceId], portals: &mut Portals, space: &LevelSpace) {
        if self.candidates.values().any(|candidate| candidate.has_moved(space)) {
            self.start_over(portals);
        }
        self.note(bodies, &[]);
    }

    /// While no doors are wanted, what has been noted only waits. It must not pile up.
    pub fn forget_freed_nodes(&mut self) {
        if self.noted.len() > 2 * self.noted_alive {
            self.noted.retain(|&owner| object_of::<Node>(owner).is_some());
            self.joints.retain(|&owner, _| object_of::<Node>(owner).is_some());
            self.noted_alive = self.noted.len();
        }
    }

    /// A node may join the group at any time.
    fn read_group(&mut self) {
        let Some(tree) = Engine::singleton().get_main_loop().and_then(|it| it.try_cast::<SceneTree>().ok()) else {
            return;
        };
        let size = tree.get_node_count_in_group(&self.group);
        if std::mem::replace(&mut self.group_size, size) == size {
            return;
        }
        for member in tree.get_nodes_in_group(&self.group).iter_shared() {
            let below = member.find_children_ex("*").owned(false).done();
            let bodies = below.iter_shared().chain([member]).filter(|node| BodyNode::of(node.clone()).is_some());
            let has_no_door = |owner: &u64| self.candidates.get(owner).is_none_or(|it| it.door.is_none());
            self.noted.extend(bodies.map(|body| number_of(&body)).filter(has_no_door));
        }
    }

    fn judge(&mut self, owner: u64, site: &mut Site) {
        let door = self.candidates.remove(&owner).and_then(|candidate| candidate.door);
        door.into_iter().for_each(|key| site.portals.read_again(key));
        let Some(node) = object_of::<Node>(owner).filter(|node| node.is_inside_tree()) else {
            self.joints.remove(&owner);
            return;
        };
        let Some(source) = BodyNode::of(node.clone()) else { return };
        let evidence = evidence_for(&node, &source, self.joints.contains_key(&owner), &self.group);
        let Some(evidence) = evidence.filter(|_| world_id_of(&node) == Some(self.world)) else {
            return door.into_iter().for_each(|key| site.portals.remove(key));
        };
        let mut candidate = Candidate::new(node, source, evidence, door);
        candidate.measure(site.mask, &mut self.shapes, site.space);
        self.candidates.insert(owner, candidate);
        self.measured.insert(owner);
        self.round.items.clear();
    }

    fn try_to_shut(&mut self, owner: u64, site: &mut Site) {
        let Some(candidate) = self.candidates.get_mut(&owner).filter(|it| it.door.is_none()) else { return };
        if let Some(Slab { frame, .. }) = candidate.slabs.first().filter(|_| site.colliders.owes_any()) {
            let walls = Bounds::around(frame.center, MATE_DISTANCE * 2.0 * frame.half_size.x);
            site.colliders.pay_in(walls, &mut Target { router: site.router, space: site.space });
        }
        candidate.note_try(site.router, site.tick);
        if !candidate.node.is_instance_valid() || site.portals.has_leaf(owner) {
            return;
        }
        let mut slabs = candidate.slabs.clone().into_iter();
        let Some((members, shut)) = slabs.find_map(|slab| self.find_doorway(owner, slab, site)) else { return };
        if site.portals.is_node_at(&shut.slab.frame, site.router) {
            return;
        }
        let is_near = |other: &&Candidate| other.slabs.first().is_some_and(|its| may_be_mates(&shut.slab, its));
        let mut halves = self.candidates.values().filter(is_near).filter_map(|other| other.door);
        let key = halves.find(|&key| site.portals.found_mut(key).is_some_and(|door| door.widen(&shut.slab)));
        let key = key.or_else(|| {
            let jamb = shut.jamb.and_then(object_of::<Node>).and_then(Spatial::of);
            site.portals.put_found(FoundDoor::new(shut.slab, jamb, site.space))
        });
        let Some(key) = key else { return };
        site.portals.read_again(key);
        for (member, slab) in members {
            if let (Some(candidate), Some(door)) = (self.candidates.get_mut(&member), site.portals.found_mut(key)) {
                door.add(Leaf { node: candidate.node.clone(), pose: candidate.pose, slab, motion: shut.motion });
                candidate.door = Some(key);
            }
        }
    }

    /// Where the candidate shuts, together with the leaves that stand edge to edge with it if they all do.
    fn find_doorway(&self, owner: u64, slab: Slab, site: &Site) -> Option<(Vec<(u64, Slab)>, Shut)> {
        let candidate = &self.candidates[&owner];
        let all = self.candidates.iter().filter_map(|(&other, it)| Some((other, it, *it.slabs.first()?)));
        let is_mate = |(other, it, its): &(u64, &Candidate, Slab)| {
            may_be_mates(&slab, its) && *other != owner && it.node.is_instance_valid()
        };
        let mates: Vec<_> = all.filter(is_mate).filter(|(_, mate, _)| mate.evidence == candidate.evidence).collect();

        let (mut members, mut whole) = (vec![(owner, slab)], slab);
        while let Some((other, its, joined)) = mates.iter().find_map(|&(other, mate, its)| {
            let is_free = mate.door.is_none() && members.iter().all(|&(member, _)| member != other);
            Some((other, its, whole.joined(&its).filter(|_| is_free)?))
        }) {
            members.push((other, its));
            whole = joined;
        }
        let twins: Vec<u64> = mates.iter().filter(|(.., its)| its.is_like(&slab)).map(|&(other, ..)| other).collect();
        let joint = self.joints.get(&owner).and_then(|&joint| Gd::try_from_instance_id(joint).ok());
        let (colliders, pivots) = (&site.router.obstacles().colliders, &candidate.pivots(joint, site.space));
        if members.len() > 1 {
            let is_wall = &|other| members.iter().all(|&(member, _)| member != other);
            let surroundings = Surroundings { colliders, is_wall, pivots, has_twin: false };
            if let Some(shut) = surroundings.shut_as_it_stands(&whole, candidate.evidence) {
                return Some((members, shut));
            }
        }
        let is_wall = &|other| other != owner && !twins.contains(&other);
        let surroundings = Surroundings { colliders, is_wall, pivots, has_twin: !twins.is_empty() };
        Some((vec![(owner, slab)], surroundings.shut(&slab, candidate.evidence)?))
    }
}

fn may_be_mates(slab: &Slab, other: &Slab) -> bool {
    slab.frame.center.distance(other.frame.center) < MATE_DISTANCE * 2.0 * slab.frame.half_size.max_element()
}
