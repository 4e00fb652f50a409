//! The mesh with its portals and links: all that a search needs, but for how far each door is open.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use slab::Slab;
use smallvec::{SmallVec, smallvec};

use super::anchors::{AnchorSearch, SEEN_RADIUS};
use super::gate::Gate;
use crate::geometry::{Bounds, DOOR_DEPTH, Obstacles, reach_of};
use crate::mesh::plan::flat;
use crate::mesh::{Link, Mesh, NONE, Place};
use crate::sets::Sets;

/// A link's ends lie on the floor; what uses it passes a portal at about this height.
const LINK_CLEARANCE: Vec3 = Vec3::new(0.0, 0.5, 0.0);

/// The ends of a link that closes a seam lie this near to the mesh.
const SEAM_RADIUS: f32 = 0.1;

pub type Portals = SmallVec<[u32; 2]>;

/// The game's navigation links.
#[derive(Default, PartialEq)]
pub struct Links {
    pub all: Vec<Link>,
    /// A link counts if both of its ends are this near to the mesh.
    pub radius: f32,
}

/// A place, other than a corner, where a walk may turn or leave the floor.
#[derive(Clone)]
pub struct Stop {
    pub place: Place,
    /// None at the tip of a gate.
    pub jump: Option<Jump>,
}

/// A way to another stop that does not lie on the mesh.
#[derive(Clone)]
pub struct Jump {
    pub to: u32,
    pub length: f32,
    pub portals: Portals,
    pub kind: JumpKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum JumpKind {
    /// One of the game's navigation links.
    Link,
    /// Such a link, against its one way. Sound takes it, and no agent does.
    WrongWay,
    /// Between two regions that overlap.
    Seam,
    /// Through a portal that the mesh does not run through.
    Portal,
}

/// The stops and gates on one polygon.
#[derive(Clone, Default)]
pub struct Fittings {
    pub stops: SmallVec<[u32; 2]>,
    pub gates: SmallVec<[u32; 2]>,
}

/// What one portal has added.
#[derive(Clone)]
struct FittedPortal {
    /// A change outside of this has no bearing on it.
    reach: Bounds,
    gate: Option<u32>,
    stops: SmallVec<[u32; 4]>,
    /// The mesh runs through it, or lies on both sides of it.
    touches_mesh: bool,
}

#[derive(Clone, Default)]
pub struct Layout {
    pub mesh: Arc<Mesh>,
    pub gates: Slab<Gate>,
    pub stops: Slab<Stop>,
    links: Arc<Links>,
    portals: FxHashMap<u32, FittedPortal>,
    /// The stops of the game's links and of the seams.
    link_stops: Vec<u32>,
    fittings: Vec<Fittings>,
    /// By polygon: its place in `fittings`, or `NONE`. Empty when there are no fittings.
    fittings_of: Vec<u32>,
    /// By piece of the mesh: a number that the pieces share which jumps join. No walk leads from one to another.
    components: Vec<u32>,
}

impl Layout {
    /// With the portals that are in `bounds`.
    pub fn new(mesh: Arc<Mesh>, links: &Arc<Links>, bounds: Bounds, obstacles: &Obstacles) -> Self {
        let mut layout = Self { mesh, ..Self::default() };
        layout.set_links(links, obstacles);
        obstacles.portals_near(bounds).into_iter().for_each(|portal| layout.fit(portal, obstacles));
        layout.find_components();
        layout
    }

    /// The same mesh, once the obstacles have changed within each of `changes`.
    pub fn refitted(self: &Arc<Self>, changes: &[Bounds], links: &Arc<Links>, obstacles: &Obstacles) -> Arc<Self> {
        let is_disturbed = |fitted: &FittedPortal| changes.iter().any(|change| change.touches(fitted.reach));
        let gone: Vec<u32> =
            self.portals.iter().filter(|(_, it)| is_disturbed(it)).map(|(&portal, _)| portal).collect();
        let near: Vec<u32> = changes.iter().flat_map(|&change| obstacles.portals_near(change)).collect();
        let has_same_links = Arc::ptr_eq(links, &self.links);
        if gone.is_empty() && near.is_empty() && has_same_links {
            return self.clone();
        }
        let mut layout = Self::clone(self);
        gone.into_iter().for_each(|portal| layout.unfit(portal));
        near.into_iter().for_each(|portal| layout.fit(portal, obstacles));
        if has_same_links {
            layout.renew_links(obstacles)
        } else {
            layout.set_links(links, obstacles)
        }
        layout.find_components();
        Arc::new(layout)
    }

    pub fn fittings(&self, polygon: u32) -> Option<&Fittings> {
        self.fittings.get(*self.fittings_of.get(polygon as usize)? as usize)
    }

    pub fn has_gates_in(&self, polygon: u32) -> bool {
        self.fittings(polygon).is_some_and(|fittings| !fittings.gates.is_empty())
    }

    pub fn component(&self, polygon: u32) -> u32 {
        self.components[self.mesh.piece(polygon) as usize]
    }

    /// Each jump, with the places where it starts and lands.
    pub fn jumps(&self) -> impl Iterator<Item = ([Place; 2], &Jump)> {
        self.stops.iter().filter_map(|(_, stop)| {
            let jump = stop.jump.as_ref()?;
            Some(([stop.place, self.stops[jump.to as usize].place], jump))
        })
    }

    /// Whether the mesh runs through the portal, or lies on both sides of it.
    pub fn touches_mesh(&self, portal: u32) -> bool {
        self.portals.get(&portal).is_some_and(|fitted| fitted.touches_mesh)
    }

    /// Without the mesh.
    pub fn bytes(&self) -> usize {
        let stops = self.stops.capacity() * size_of::<Stop>();
        size_of_val(&*self.fittings_of) + size_of_val(&*self.fittings) + stops
    }

    fn set_links(&mut self, links: &Arc<Links>, obstacles: &Obstacles) {
        for stop in std::mem::take(&mut self.link_stops) {
            self.remove_stop(stop);
        }
        for link in &links.all {
            self.add_link(link, links.radius, JumpKind::Link, obstacles);
        }
        for link in &self.mesh.clone().seam_links {
            self.add_link(link, SEAM_RADIUS, JumpKind::Seam, obstacles);
        }
        self.links = links.clone();
    }

    fn unfit(&mut self, portal: u32) {
        let Some(FittedPortal { gate, stops, .. }) = self.portals.remove(&portal) else { return };
        if let Some(gate) = gate {
            for polygon in self.gates.remove(gate as usize).polygons {
                self.fittings_mut(polygon).gates.retain(|other| *other != gate);
            }
        }
        for stop in stops {
            self.remove_stop(stop);
        }
    }

    /// Finds out again which portals the links pass.
    fn renew_links(&mut self, obstacles: &Obstacles) {
        for &stop in &self.link_stops {
            let Stop { place, jump: Some(jump) } = &self.stops[stop as usize] else { continue };
            let portals = portals_between([*place, self.stops[jump.to as usize].place], obstacles);
            if let Some(jump) = &mut self.stops[stop as usize].jump {
                jump.portals = portals;
            }
        }
    }

    fn fit(&mut self, portal: u32, obstacles: &Obstacles) {
        if self.portals.contains_key(&portal) {
            return;
        }
        let frame = obstacles.frame(portal);
        let mut fitted =
            FittedPortal { reach: reach_of(frame), gate: None, stops: SmallVec::new(), touches_mesh: false };
        let mut is_near_mesh = false;
        let radius = frame.half_size.length() + SEEN_RADIUS;
        self.mesh.visit_polygons(frame.center, frame.center, radius, |_| is_near_mesh = true);
        if is_near_mesh {
            self.add_gate(portal, obstacles, &mut fitted);
            if !obstacles.is_border(portal) {
                self.add_join(portal, obstacles, &mut fitted);
            }
        }
        self.portals.insert(portal, fitted);
    }

    /// If the mesh runs through the portal.
    fn add_gate(&mut self, portal: u32, obstacles: &Obstacles, fitted: &mut FittedPortal) {
        let mesh = self.mesh.clone();
        // The mesh may reach right up to the jambs.
        let Some(gate) = Gate::new(&mesh, obstacles.doorway(portal), portal) else { return };
        let number = self.gates.vacant_key() as u32;
        for &polygon in &gate.polygons {
            self.fittings_mut(polygon).gates.push(number);
        }
        for place in gate.tips(&mesh) {
            fitted.stops.push(self.add_stop(place));
        }
        self.gates.insert(gate);
        (fitted.gate, fitted.touches_mesh) = (Some(number), true);
    }

    /// If there is mesh on both sides, and no straight walk from one to the other.
    fn add_join(&mut self, portal: u32, obstacles: &Obstacles, fitted: &mut FittedPortal) {
        let frame = obstacles.frame(portal);
        let floor_on = |side: f32| {
            // The middle of a portal whose origin was put on the floor is in the floor.
            let point = frame.nearest(frame.center + Vec3::Y * 0.2) + frame.normal() * side * (DOOR_DEPTH + 0.05);
            let search = AnchorSearch::new(point, &self.mesh, obstacles);
            search.own_floor(|place| frame.depth(place + Vec3::Y * 0.1) * side > 0.0)
        };
        let [Some(a), Some(b)] = [1.0, -1.0].map(floor_on) else { return };
        fitted.touches_mesh = true;
        if !self.mesh.sees(a, b, |_| ()) {
            let across = flat(a.point).distance(flat(frame.center)) + flat(b.point).distance(flat(frame.center));
            let length = (across as f32).hypot(a.point.y - b.point.y);
            let jump = Jump { to: NONE, length, portals: smallvec![portal], kind: JumpKind::Portal };
            fitted.stops.extend(self.add_jump([a, b], jump, JumpKind::Portal));
        }
    }

    fn add_link(&mut self, link: &Link, radius: f32, kind: JumpKind, obstacles: &Obstacles) {
        let [Some(a), Some(b)] = [link.from, link.to].map(|end| self.mesh.nearest(end, radius)) else { return };
        let portals = portals_between([a, b], obstacles);
        let jump = Jump { to: NONE, length: a.point.distance(b.point), portals, kind };
        let stops = self.add_jump([a, b], jump, if link.is_one_way { JumpKind::WrongWay } else { kind });
        self.link_stops.extend(stops);
    }

    /// Returns its two stops.
    fn add_jump(&mut self, ends: [Place; 2], jump: Jump, kind_back: JumpKind) -> [u32; 2] {
        let [first, second] = ends.map(|end| self.add_stop(end));
        let back = Jump { to: first, portals: jump.portals.iter().rev().copied().collect(), kind: kind_back, ..jump };
        self.stops[first as usize].jump = Some(Jump { to: second, ..jump });
        self.stops[second as usize].jump = Some(back);
        [first, second]
    }

    fn add_stop(&mut self, place: Place) -> u32 {
        let number = self.stops.insert(Stop { place, jump: None }) as u32;
        self.fittings_mut(place.polygon).stops.push(number);
        number
    }

    fn remove_stop(&mut self, number: u32) {
        let place = self.stops.remove(number as usize).place;
        self.fittings_mut(place.polygon).stops.retain(|other| *other != number);
    }

    fn fittings_mut(&mut self, polygon: u32) -> &mut Fittings {
        self.fittings_of.resize(self.mesh.polygon_count() as usize, NONE);
        let slot = &mut self.fittings_of[polygon as usize];
        if *slot == NONE {
            *slot = self.fittings.len() as u32;
            self.fittings.push(Fittings::default());
        }
        &mut self.fittings[*slot as usize]
    }

    fn find_components(&mut self) {
        let mut sets = Sets::new(self.mesh.piece_count() as usize);
        for ([a, b], _) in self.jumps() {
            sets.join(self.mesh.piece(a.polygon), self.mesh.piece(b.polygon));
        }
        self.components = (0..self.mesh.piece_count()).map(|piece| sets.first_of(piece)).collect();
    }
}

fn portals_between(ends: [Place; 2], obstacles: &Obstacles) -> Portals {
    let [from, to] = ends.map(|end| end.point + LINK_CLEARANCE);
    obstacles.crossings(from, to).iter().map(|crossing| crossing.portal).collect()
}
