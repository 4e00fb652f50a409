//! The mesh with its portals and links: all that a search needs, but for how far each door is open.

use std::sync::Arc;

use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use super::anchors::{AnchorSearch, floor_under};
use super::gate::Gate;
use crate::geometry::{DOOR_DEPTH, Obstacles};
use crate::mesh::plan::flat;
use crate::mesh::{Link, Mesh, NONE, Place};

/// A link's ends lie on the floor; what uses it passes a portal at about this height.
const LINK_CLEARANCE: Vec3 = Vec3::new(0.0, 0.5, 0.0);

pub type Portals = SmallVec<[u32; 2]>;

/// A place, other than a corner, where a walk may turn or leave the floor.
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
    /// Between two regions that overlap.
    Seam,
    /// Through a portal that the mesh does not run through.
    Portal,
}

/// The stops and gates on one polygon.
#[derive(Default)]
pub struct Fittings {
    pub stops: SmallVec<[u32; 2]>,
    pub gates: SmallVec<[u32; 2]>,
}

#[derive(Default)]
pub struct Layout {
    pub mesh: Arc<Mesh>,
    pub gates: Vec<Gate>,
    pub stops: Vec<Stop>,
    /// By the portals' numbers: whether the mesh runs through it, or lies on both sides of it.
    touches_mesh: Vec<bool>,
    fittings: Vec<Fittings>,
    /// By polygon: its place in `fittings`, or `NONE`. Empty when there are no fittings.
    fittings_of: Vec<u32>,
    /// By piece of the mesh: a number that the pieces share which jumps join. No walk leads from one to another.
    components: Vec<u32>,
}

impl Layout {
    /// A link counts if both of its ends are within `link_radius` of the mesh.
    pub fn new(mesh: Arc<Mesh>, links: &[Link], link_radius: f32, obstacles: &Obstacles) -> Self {
        let mut layout = Self { components: (0..mesh.piece_count()).collect(), mesh: mesh.clone(), ..Self::default() };
        for portal in 0..obstacles.frames().len() as u32 {
            let touches_mesh =
                !mesh.is_empty() && layout.add_gate(portal, obstacles) | layout.add_join(portal, obstacles);
            layout.touches_mesh.push(touches_mesh);
        }
        for link in links {
            layout.add_link(link, link_radius, JumpKind::Link, obstacles);
        }
        for link in &mesh.seam_links {
            layout.add_link(link, 0.1, JumpKind::Seam, obstacles);
        }
        for piece in 0..layout.components.len() {
            layout.components[piece] = layout.components[layout.components[piece] as usize];
        }
        layout
    }

    pub fn fittings(&self, polygon: u32) -> Option<&Fittings> {
        self.fittings.get(*self.fittings_of.get(polygon as usize)? as usize)
    }

    pub fn component(&self, polygon: u32) -> u32 {
        self.components[self.mesh.piece(polygon) as usize]
    }

    /// Whether the mesh runs through the portal, or lies on both sides of it.
    pub fn touches_mesh(&self, portal: u32) -> bool {
        self.touches_mesh[portal as usize]
    }

    pub fn bytes(&self) -> usize {
        self.mesh.bytes() + size_of_val(&*self.fittings_of) + size_of_val(&*self.fittings) + size_of_val(&*self.stops)
    }

    /// Returns whether the mesh runs through the portal.
    fn add_gate(&mut self, portal: u32, obstacles: &Obstacles) -> bool {
        let mesh = self.mesh.clone();
        let Some(gate) = Gate::new(&mesh, &obstacles.frames()[portal as usize], portal) else { return false };
        let number = self.gates.len() as u32;
        for &polygon in &gate.polygons {
            self.fittings_mut(polygon).gates.push(number);
        }
        for place in gate.tips(&mesh) {
            self.add_stop(place, None);
        }
        self.gates.push(gate);
        true
    }

    /// Returns whether there is mesh on both sides.
    fn add_join(&mut self, portal: u32, obstacles: &Obstacles) -> bool {
        let frame = &obstacles.frames()[portal as usize];
        let floor_on = |side: f32| {
            // The middle of a portal whose origin was put on the floor is in the floor.
            let point = frame.nearest(frame.center + Vec3::Y * 0.2) + frame.normal() * side * (DOOR_DEPTH + 0.05);
            let search = AnchorSearch { point, floor: floor_under(point, obstacles), mesh: &self.mesh, obstacles };
            search.own_floor(|place| frame.depth(place + Vec3::Y * 0.1) * side > 0.0)
        };
        let [Some(a), Some(b)] = [1.0, -1.0].map(floor_on) else { return false };
        if !self.mesh.sees(a, b, |_| ()) {
            let across = flat(a.point).distance(flat(frame.center)) + flat(b.point).distance(flat(frame.center));
            let length = (across as f32).hypot(a.point.y - b.point.y);
            self.add_jump([a, b], Jump { to: NONE, length, portals: smallvec![portal], kind: JumpKind::Portal });
        }
        true
    }

    fn add_link(&mut self, link: &Link, radius: f32, kind: JumpKind, obstacles: &Obstacles) {
        let [Some(a), Some(b)] = [link.from, link.to].map(|end| self.mesh.nearest(end, radius)) else { return };
        let crossings = obstacles.crossings(a.point + LINK_CLEARANCE, b.point + LINK_CLEARANCE);
        let portals = crossings.iter().map(|crossing| crossing.portal).collect();
        self.add_jump([a, b], Jump { to: NONE, length: a.point.distance(b.point), portals, kind });
    }

    fn add_jump(&mut self, ends: [Place; 2], jump: Jump) {
        let first = self.stops.len() as u32;
        let back = Jump { to: first, portals: jump.portals.iter().rev().copied().collect(), ..jump };
        self.add_stop(ends[0], Some(Jump { to: first + 1, ..jump }));
        self.add_stop(ends[1], Some(back));
        // Each component points at a lower one or at itself, so one pass upward settles them all.
        let [a, b] = ends.map(|end| {
            let mut component = self.mesh.piece(end.polygon);
            while self.components[component as usize] != component {
                component = self.components[component as usize];
            }
            component
        });
        self.components[a.max(b) as usize] = a.min(b);
    }

    fn add_stop(&mut self, place: Place, jump: Option<Jump>) {
        let number = self.stops.len() as u32;
        self.fittings_mut(place.polygon).stops.push(number);
        self.stops.push(Stop { place, jump });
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
}
