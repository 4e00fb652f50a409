//! Finds a way with the navigation server. It is asked within a zone; the doors between zones are chosen here,
//! so that they count as they stand in this tick.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::Layout;
use super::level::NavigationServer;
use super::portal::Door;
use super::spot::Spot;
use super::wavefront::{Goal, Wavefront};
use super::way::Way;
use super::zones::Zones;
use crate::mesh::plan::flat;
use crate::mesh::{NONE, Place};

/// The server's paths are up to a fifth too long, and are straightened only afterwards.
const DETOUR: f32 = 1.25;
/// A path that ends further than this from its goal has stopped short.
const ARRIVED: f32 = 0.05;
/// How many polygons beside the server's path the straightening may use: enough to pass a pillar on its other side.
const CORRIDOR_RINGS: usize = 6;
const LINE_SAMPLES: u32 = 8;
const MOST_LEGS: usize = 4096;

/// The server's path between two places of one zone.
struct Leg {
    length: f32,
    points: Vec<Vec3>,
}

/// A way to a node, by a leg that has been asked for (`leg`) or is so far only guessed to be straight.
struct Lead {
    node: u32,
    /// The lead that reached the passage before, or `NONE` at the sound.
    before: u32,
    from: Place,
    cost_before: f32,
    leg: Option<Arc<Leg>>,
}

pub struct ServerSearch {
    zones: Zones,
    legs: FxHashMap<[[u32; 3]; 2], Arc<Leg>>,
}

impl ServerSearch {
    pub fn new(layout: &Layout) -> Self {
        Self { zones: Zones::new(layout), legs: FxHashMap::default() }
    }

    /// The server's way, pulled tight over the polygons along it.
    pub fn search(
        &mut self,
        (layout, doors): (&Layout, &[Door]),
        server: &mut dyn NavigationServer,
        wavefront: &mut Wavefront,
        from: &Spot,
        goal: Goal,
    ) -> Option<Way> {
        let share_a_realm = |&a: &Place| goal.spot.anchors.iter().any(|&b| layout.realm(a) == layout.realm(b));
        if !from.anchors.iter().any(share_a_realm) {
            return None;
        }
        let (legs, cost) = self.find_legs(doors, server, from, &goal)?;
        let corridor = corridor(layout, &legs, [from.anchors[0].point, goal.spot.anchors[0].point]);
        let goals = [Goal { limit: goal.limit.min(cost + 1.0), ..goal }];
        wavefront.search(layout, doors, from, &goals, Some(&corridor)).pop()?
    }

    /// A* over the passages. A leg is asked for only when the best guess runs through it.
    fn find_legs(
        &mut self,
        doors: &[Door],
        server: &mut dyn NavigationServer,
        from: &Spot,
        goal: &Goal,
    ) -> Option<(Vec<Arc<Leg>>, f32)> {
        let limit = goal.limit * DETOUR;
        let apart = |a: Vec3, b: Vec3| flat(a).distance(flat(b)) as f32;
        let ends: Vec<Place> = goal.spot.anchors.iter().filter_map(|&anchor| self.zones.place(anchor)).collect();
        let first_end = self.zones.passages.len() as u32;
        let place = |zones: &Zones, node: u32| match node.checked_sub(first_end) {
            Some(end) => ends[end as usize],
            None => zones.passages[node as usize].place,
        };
        // The cost of going through a node, and the least that is left after it.
        let onward = |zones: &Zones, node: u32| match zones.passages.get(node as usize) {
            Some(passage) => {
                let losses: f32 = passage.portals.iter().map(|&portal| doors[portal as usize].loss()).sum();
                (passage.length + losses, apart(place(zones, node ^ 1).point, goal.spot.point))
            }
            None => (apart(place(zones, node).point, goal.spot.point), 0.0),
        };

        let mut leads: Vec<Lead> = Vec::new();
        let mut queue = BinaryHeap::new();
        let mut passed = FxHashSet::default();
        let starts = from.anchors.iter().filter_map(|&anchor| self.zones.place(anchor));
        let mut departures: Vec<_> = starts.map(|start| (start, apart(start.point, from.point), NONE)).collect();
        loop {
            for (from, cost_before, before) in departures.drain(..) {
                let zone = self.zones.mesh.piece(from.polygon);
                let ends_here = (first_end..).zip(&ends).filter(|(_, end)| self.zones.mesh.piece(end.polygon) == zone);
                for node in self.zones.passages_in[zone as usize].iter().copied().chain(ends_here.map(|(node, _)| node))
                {
                    let (through, rest) = onward(&self.zones, node);
                    let least = cost_before + apart(from.point, place(&self.zones, node).point) + through + rest;
                    if least <= limit && !passed.contains(&node) {
                        queue.push(Reverse((least.to_bits(), leads.len())));
                        leads.push(Lead { node, before, from, cost_before, leg: None });
                    }
                }
            }
            let Reverse((_, number)) = queue.pop()?;
            let lead = &mut leads[number];
            if passed.contains(&lead.node) {
                continue;
            }
            let (through, rest) = onward(&self.zones, lead.node);
            let Some(leg) = &lead.leg else {
                let to = place(&self.zones, lead.node);
                lead.leg = self.leg(server, lead.from, to, limit - lead.cost_before - through - rest);
                queue.extend(
                    lead.leg
                        .iter()
                        .map(|leg| Reverse(((lead.cost_before + leg.length + through + rest).to_bits(), number))),
                );
                continue;
            };
            let cost = lead.cost_before + leg.length + through;
            if lead.node >= first_end {
                let chain = std::iter::successors(leads.get(number), |lead| leads.get(lead.before as usize));
                return Some((chain.filter_map(|lead| lead.leg.clone()).collect(), cost));
            }
            passed.extend([lead.node, lead.node ^ 1]);
            departures.push((place(&self.zones, lead.node ^ 1), cost, number as u32));
        }
    }

    fn leg(&mut self, server: &mut dyn NavigationServer, from: Place, to: Place, limit: f32) -> Option<Arc<Leg>> {
        let mut points = Vec::new();
        let mesh = &self.zones.mesh;
        let middle = |polygon| mesh.outline(polygon).iter().sum::<Vec3>() / mesh.edges(polygon).len() as f32;
        if mesh.sees(from, to, |_| ()) {
            mesh.sees(from, to, |polygon| points.push(middle(polygon)));
            return Some(Arc::new(Leg { length: flat(from.point).distance(flat(to.point)) as f32, points }));
        }
        let key = [from, to].map(|place| place.point.to_array().map(f32::to_bits));
        if let Some(leg) = self.legs.get(&key) {
            return Some(leg.clone());
        }
        let tiles = self.zones.tiles_between(from, to, limit);
        let points = server.private_path(&self.zones, &tiles, from.point, to.point);
        if points.last()?.distance(to.point) > ARRIVED {
            return None;
        }
        let length = points.windows(2).map(|leg| flat(leg[0]).distance(flat(leg[1])) as f32).sum();
        // A longer one may have had to go round tiles that were left out.
        if length > limit {
            return None;
        }
        if self.legs.len() >= MOST_LEGS {
            self.legs.clear();
        }
        Some(self.legs.entry(key).or_insert(Arc::new(Leg { length, points })).clone())
    }
}

/// The polygons along the server's path, and along the straight line, from which its detours are detours.
fn corridor(layout: &Layout, legs: &[Arc<Leg>], ends: [Vec3; 2]) -> Vec<u32> {
    let mesh = &layout.mesh;
    let mut held = FxHashSet::default();
    let points = legs.iter().flat_map(|leg| leg.points.iter().copied());
    let points = points.chain((1..LINE_SAMPLES).map(|at| ends[0].lerp(ends[1], at as f32 / LINE_SAMPLES as f32)));
    let mut polygons: Vec<u32> = points.filter_map(|point| Some(mesh.nearest(point, 0.3)?.polygon)).collect();
    polygons.retain(|&polygon| held.insert(polygon));
    let mut ring = 0..polygons.len();
    for _ in 0..CORRIDOR_RINGS {
        for at in ring.clone() {
            polygons.extend(mesh.neighbors(polygons[at]).filter(|&neighbor| held.insert(neighbor)));
        }
        ring = ring.end..polygons.len();
    }
    polygons
}
