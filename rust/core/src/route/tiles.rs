//! The mesh as the navigation server gets it: in small regions, so that a query need look at only a few.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec3;
use rustc_hash::{FxHashSet, FxHasher};
use smallvec::SmallVec;

use super::layout::Layout;
use crate::mesh::plan::{bounds, flat};
use crate::mesh::{Link, Mesh, NONE, Place};

const TILE_SIZE: f32 = 10.0;

/// One region of the private map: polygons that hang together within one square of the plan.
pub struct Tile {
    pub polygons: Vec<u32>,
    /// The same for the same polygons, so that only changed tiles have to be sent again.
    pub fingerprint: u64,
    pub has_link: bool,
    /// From 0 to 29, and different for squares of the plan that are near each other.
    pub color: u32,
    bounds: (Vec3, Vec3),
    neighbors: SmallVec<[u32; 4]>,
}

pub struct Tiles {
    /// Differs from that of every other `Tiles`.
    pub serial: u64,
    pub mesh: Arc<Mesh>,
    pub tiles: Vec<Tile>,
    /// The game's links, and the ways through portals that the mesh does not run through.
    pub links: Vec<Link>,
    /// For each polygon.
    tile_of: Vec<u32>,
}

impl Tiles {
    pub fn new(layout: &Layout) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        let mesh = &layout.mesh;
        let mut tiles = Self {
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            mesh: mesh.clone(),
            tiles: Vec::new(),
            links: Vec::new(),
            tile_of: vec![NONE; mesh.polygon_count() as usize],
        };
        for polygon in 0..mesh.polygon_count() {
            if tiles.tile_of[polygon as usize] == NONE {
                tiles.grow_tile(polygon);
            }
        }
        for polygon in 0..mesh.polygon_count() {
            mesh.neighbors(polygon).for_each(|neighbor| tiles.note_neighbor(polygon, neighbor));
        }
        for (stop, number) in layout.stops.iter().zip(0..) {
            let Some(jump) = &stop.jump else { continue };
            let other = layout.stops[jump.to as usize].place;
            tiles.note_neighbor(stop.place.polygon, other.polygon);
            tiles.tiles[tiles.tile_of[other.polygon as usize] as usize].has_link = true;
            tiles.links.extend((number < jump.to).then_some(Link { from: stop.place.point, to: other.point }));
        }
        tiles
    }

    /// The tiles that a path of at most `limit` between the places can touch. None if they do not join the two.
    pub(super) fn between(&self, from: Place, to: Place, limit: f32) -> Option<Vec<u32>> {
        let is_near = |tile: u32| {
            let (low, high) = self.tiles[tile as usize].bounds;
            let distance = |point: Vec3| flat(point.clamp(low, high)).distance(flat(point)) as f32;
            distance(from.point) + distance(to.point) <= limit && distance(from.point.midpoint(to.point)) <= limit / 2.0
        };
        let mut found = vec![self.tile_of[from.polygon as usize]];
        let mut seen: FxHashSet<u32> = found.iter().copied().collect();
        let mut next = 0;
        while let Some(&tile) = found.get(next) {
            next += 1;
            let neighbors = self.tiles[tile as usize].neighbors.iter().copied();
            found.extend(neighbors.filter(|&neighbor| seen.insert(neighbor) && is_near(neighbor)));
        }
        found.contains(&self.tile_of[to.polygon as usize]).then_some(found)
    }

    fn grow_tile(&mut self, seed: u32) {
        let square = |polygon| {
            let (low, high) = bounds(self.mesh.outline(polygon));
            (flat(low.midpoint(high)) / f64::from(TILE_SIZE)).floor()
        };
        let (number, own_square) = (self.tiles.len() as u32, square(seed));
        let mut polygons = vec![seed];
        self.tile_of[seed as usize] = number;
        let mut next = 0;
        while let Some(&polygon) = polygons.get(next) {
            next += 1;
            for neighbor in self.mesh.neighbors(polygon) {
                if self.tile_of[neighbor as usize] == NONE && square(neighbor) == own_square {
                    self.tile_of[neighbor as usize] = number;
                    polygons.push(neighbor);
                }
            }
        }
        let points = || polygons.iter().flat_map(|&polygon| self.mesh.outline(polygon));
        let mut hasher = FxHasher::default();
        points().for_each(|point| point.to_array().map(f32::to_bits).hash(&mut hasher));
        self.tiles.push(Tile {
            fingerprint: hasher.finish(),
            has_link: false,
            color: (own_square.x.rem_euclid(6.0) + 6.0 * own_square.y.rem_euclid(5.0)) as u32,
            bounds: bounds(points()),
            neighbors: SmallVec::new(),
            polygons,
        });
    }

    fn note_neighbor(&mut self, polygon: u32, neighbor: u32) {
        let [tile, other] = [polygon, neighbor].map(|polygon| self.tile_of[polygon as usize]);
        let neighbors = &mut self.tiles[tile as usize].neighbors;
        if tile != other && !neighbors.contains(&other) {
            neighbors.push(other);
        }
    }
}
