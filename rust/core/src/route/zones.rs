//! The mesh as the navigation server gets it: cut at the portals into zones, and those into tiles.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::smallvec;

use super::layout::{Layout, Portals};
use crate::mesh::plan::{bounds, flat};
use crate::mesh::{Mesh, Place, Soup};

/// The server looks at every polygon of the regions that a query may use, so regions are kept small.
const TILE_SIZE: f32 = 12.0;
/// A wide gate can be crossed about this often.
const PASSAGE_SPACING: f64 = 2.0;
/// Less than the width of the cuts, which must not be mended.
const CUT_TOLERANCE: f32 = 0.004;

/// One region of the private map.
pub struct Tile {
    pub polygons: Vec<u32>,
    /// The same for the same polygons, so that only changed tiles have to be sent again.
    pub fingerprint: u64,
    bounds: (Vec3, Vec3),
}

/// One end of a way between zones. The other end is the passage whose number differs in the last bit.
pub struct Passage {
    pub place: Place,
    pub length: f32,
    pub portals: Portals,
}

pub struct Zones {
    /// Differs from that of every other `Zones`.
    pub serial: u64,
    /// Each of its pieces is a zone.
    pub mesh: Arc<Mesh>,
    pub tiles: Vec<Tile>,
    pub(super) passages: Vec<Passage>,
    /// For each zone.
    pub(super) passages_in: Vec<Vec<u32>>,
    tiles_in: Vec<Vec<u32>>,
    is_cut: bool,
}

impl Zones {
    pub fn new(layout: &Layout) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        let is_cut = !layout.gates.is_empty();
        let mesh = if is_cut { Arc::new(cut(layout)) } else { layout.mesh.clone() };
        let mut zones = Self {
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            tiles: Vec::new(),
            passages: Vec::new(),
            passages_in: vec![Vec::new(); mesh.piece_count()],
            tiles_in: vec![Vec::new(); mesh.piece_count()],
            mesh,
            is_cut,
        };
        zones.add_tiles();
        for gate in &layout.gates {
            for ends in gate.passages(&layout.mesh, PASSAGE_SPACING) {
                zones.add_passage(ends, ends[0].point.distance(ends[1].point), smallvec![gate.portal]);
            }
        }
        for (stop, number) in layout.stops.iter().zip(0..) {
            if let Some(jump) = stop.jump.as_ref().filter(|jump| jump.to > number) {
                zones.add_passage(
                    [stop.place, layout.stops[jump.to as usize].place],
                    jump.length,
                    jump.portals.clone(),
                );
            }
        }
        zones
    }

    /// Where a place of the whole mesh is on the cut one.
    pub(super) fn place(&self, place: Place) -> Option<Place> {
        if self.is_cut { self.mesh.nearest(place.point, 0.1) } else { Some(place) }
    }

    /// The tiles that a path of at most `limit` between two places of one zone can touch.
    pub(super) fn tiles_between(&self, from: Place, to: Place, limit: f32) -> Vec<u32> {
        let tiles = self.tiles_in[self.mesh.piece(from.polygon) as usize].iter().copied();
        let is_near = |&tile: &u32| {
            let (low, high) = self.tiles[tile as usize].bounds;
            let distance = |point: Vec3| flat(point.clamp(low, high)).distance(flat(point)) as f32;
            distance(from.point) + distance(to.point) <= limit && distance(from.point.midpoint(to.point)) <= limit / 2.0
        };
        tiles.filter(is_near).collect()
    }

    fn add_tiles(&mut self) {
        let mut numbers = FxHashMap::default();
        for polygon in 0..self.mesh.polygon_count() {
            let (zone, outline) = (self.mesh.piece(polygon), self.mesh.outline(polygon));
            let (low, high) = bounds(outline.iter().copied());
            let number =
                *numbers.entry((zone, (low.midpoint(high) / TILE_SIZE).floor().as_ivec3())).or_insert_with(|| {
                    self.tiles_in[zone as usize].push(self.tiles.len() as u32);
                    self.tiles.push(Tile { polygons: Vec::new(), fingerprint: 0, bounds: (low, high) });
                    self.tiles.len() - 1
                });
            let tile = &mut self.tiles[number];
            let mut hasher = FxHasher::with_seed(tile.fingerprint as usize);
            outline.iter().for_each(|point| point.to_array().map(f32::to_bits).hash(&mut hasher));
            tile.fingerprint = hasher.finish();
            tile.bounds = (tile.bounds.0.min(low), tile.bounds.1.max(high));
            tile.polygons.push(polygon);
        }
    }

    fn add_passage(&mut self, ends: [Place; 2], length: f32, portals: Portals) {
        let [Some(a), Some(b)] = ends.map(|end| self.place(end)) else { return };
        for place in [a, b] {
            self.passages_in[self.mesh.piece(place.polygon) as usize].push(self.passages.len() as u32);
            self.passages.push(Passage { place, length, portals: portals.clone() });
        }
    }
}

fn cut(layout: &Layout) -> Mesh {
    let mut soup = Soup::default();
    for polygon in 0..layout.mesh.polygon_count() {
        let mut parts = vec![layout.mesh.outline(polygon)];
        for &gate in layout.fittings(polygon).map_or(&[][..], |fittings| &fittings.gates) {
            let split = parts.iter().flat_map(|part| layout.gates[gate as usize].split(part).0);
            parts = split.filter(|part| part.len() > 2).collect();
        }
        parts.iter().for_each(|part| soup.add(part, 0));
    }
    soup.mend(CUT_TOLERANCE);
    Mesh::from_soup(&soup)
}
