//! The mesh with its portals and links: all that a search needs, but for how far each door is open.

use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use super::gate::Gate;
use super::level::Colliders;
use super::portal::Frame;
use super::spot::{PLATFORM_AREA, Spot};
use crate::mesh::plan::{PlanIndex, flat};
use crate::mesh::{Link, Mesh, NONE, Place};

/// A link's ends lie on the floor; what uses it passes a portal at about this height.
const LINK_CLEARANCE: Vec3 = Vec3::new(0.0, 0.5, 0.0);

pub type Portals = SmallVec<[u32; 2]>;

/// A place, other than a corner, where a way may turn or leave the floor.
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
    /// Otherwise it is the way through a portal that the mesh does not run through.
    pub is_link: bool,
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
    /// A portal's number is its place in this list.
    pub frames: Vec<Frame>,
    pub gates: Vec<Gate>,
    pub stops: Vec<Stop>,
    frame_index: PlanIndex,
    /// For each portal.
    touches_mesh: Vec<bool>,
    fittings: Vec<Fittings>,
    /// For each polygon; empty when there are no fittings.
    fittings_of: Vec<u32>,
    /// For each piece of the mesh. No way leads from one realm to another.
    realms: Vec<u32>,
    /// The lowest point of a large piece, and the lowest in another realm than that one, each with its realm.
    lowest_floors: SmallVec<[(f32, u32); 2]>,
}

impl Layout {
    /// A link counts if both of its ends are within `link_radius` of the mesh.
    pub fn new(
        mesh: Arc<Mesh>,
        frames: Vec<Frame>,
        links: &[Link],
        link_radius: f32,
        colliders: &mut dyn Colliders,
    ) -> Self {
        let mut layout = Self {
            frame_index: PlanIndex::new(frames.iter().map(Frame::corners)),
            realms: (0..mesh.pieces().len() as u32).collect(),
            mesh: mesh.clone(),
            frames,
            ..Self::default()
        };
        for portal in 0..layout.frames.len() as u32 {
            let touches_mesh = layout.add_gate(portal) | layout.add_joins(portal, colliders);
            layout.touches_mesh.push(touches_mesh);
        }
        let seam_links = mesh.seam_links.iter().map(|link| (link, 0.1));
        for (link, radius) in links.iter().map(|link| (link, link_radius)).chain(seam_links) {
            layout.add_link(link, radius);
        }
        for piece in 0..layout.realms.len() {
            layout.realms[piece] = layout.realms[layout.realms[piece] as usize];
        }
        layout.find_lowest_floors();
        layout
    }

    /// Whether a large piece of another realm lies lower than `place`, anywhere.
    pub fn has_foreign_floor_below(&self, place: Place) -> bool {
        self.lowest_floors
            .iter()
            .any(|&(height, realm)| height < place.point.y - 0.25 && realm != self.realm(place.polygon))
    }

    pub fn fittings(&self, polygon: u32) -> Option<&Fittings> {
        self.fittings.get(*self.fittings_of.get(polygon as usize)? as usize)
    }

    pub fn realm(&self, polygon: u32) -> u32 {
        self.realms[self.mesh.piece(polygon) as usize]
    }

    /// The portals that the segment passes through, and where, from its start on.
    pub fn crossings(&self, from: Vec3, to: Vec3) -> SmallVec<[(u32, Vec3); 2]> {
        let mut crossings = SmallVec::<[(u32, Vec3); 2]>::new();
        self.frame_index.visit(from, to, 0.0, |portal| {
            crossings.extend(self.frames[portal as usize].crossing(from, to).map(|point| (portal, point)));
        });
        crossings.sort_by(|a, b| a.1.distance_squared(from).total_cmp(&b.1.distance_squared(from)));
        crossings
    }

    /// Whether the mesh runs through the portal, or lies on both sides of it.
    pub fn touches_mesh(&self, portal: u32) -> bool {
        self.touches_mesh[portal as usize]
    }

    pub fn portals_near(&self, point: Vec3, radius: f32) -> Vec<u32> {
        let mut near = Vec::new();
        self.frame_index.visit(point, point, radius, |portal| near.push(portal));
        near.retain(|&portal| self.frames[portal as usize].nearest(point).distance(point) <= radius);
        near
    }

    pub fn bytes(&self) -> usize {
        self.mesh.bytes() + size_of_val(&*self.fittings_of) + size_of_val(&*self.fittings) + size_of_val(&*self.stops)
    }

    fn find_lowest_floors(&mut self) {
        let large = self.mesh.pieces().iter().zip(&self.realms).filter(|(piece, _)| piece.area >= PLATFORM_AREA);
        let mut floors: Vec<_> = large.map(|(piece, &realm)| (piece.lowest, realm)).collect();
        floors.sort_by(|a, b| a.0.total_cmp(&b.0));
        floors.dedup_by_key(|floor| floor.1);
        self.lowest_floors = floors.into_iter().take(2).collect();
    }

    /// Returns whether the mesh runs through the portal.
    fn add_gate(&mut self, portal: u32) -> bool {
        let mesh = self.mesh.clone();
        let Some(gate) = Gate::new(&mesh, &self.frames[portal as usize], portal) else { return false };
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
    fn add_joins(&mut self, portal: u32, colliders: &mut dyn Colliders) -> bool {
        let center = flat(self.frames[portal as usize].center);
        let [front, back] = Spot::beside(portal, self, colliders);
        for &a in &front.anchors {
            for &b in &back.anchors {
                if !self.mesh.sees(a, b, |_| ()) {
                    let across = flat(a.point).distance(center) + flat(b.point).distance(center);
                    let length = (across as f32).hypot(a.point.y - b.point.y);
                    let before = front.steps_to(a).iter().rev().filter_map(|step| step.portal());
                    let after = back.steps_to(b).iter().filter_map(|step| step.portal());
                    let portals = before.chain([portal]).chain(after).collect();
                    self.add_jump([a, b], Jump { to: NONE, length, portals, is_link: false });
                }
            }
        }
        !front.anchors.is_empty() && !back.anchors.is_empty()
    }

    fn add_link(&mut self, link: &Link, radius: f32) {
        let [Some(a), Some(b)] = [link.from, link.to].map(|end| self.mesh.nearest(end, radius)) else { return };
        let crossings = self.crossings(a.point + LINK_CLEARANCE, b.point + LINK_CLEARANCE);
        let portals = crossings.iter().map(|&(portal, _)| portal).collect();
        self.add_jump([a, b], Jump { to: NONE, length: a.point.distance(b.point), portals, is_link: true });
    }

    fn add_jump(&mut self, ends: [Place; 2], jump: Jump) {
        let first = self.stops.len() as u32;
        let back = Jump { to: first, portals: jump.portals.iter().rev().copied().collect(), ..jump };
        self.add_stop(ends[0], Some(Jump { to: first + 1, ..jump }));
        self.add_stop(ends[1], Some(back));
        // Each realm points at a lower one or at itself, so one pass upward settles them all.
        let [a, b] = ends.map(|end| {
            let mut realm = self.mesh.piece(end.polygon);
            while self.realms[realm as usize] != realm {
                realm = self.realms[realm as usize];
            }
            realm
        });
        self.realms[a.max(b) as usize] = a.min(b);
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
