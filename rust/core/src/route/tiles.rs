//! The mesh as the navigation server gets it: in small regions, so that a query need look at only a few.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use smallvec::SmallVec;

use super::layout::Layout;
use crate::mesh::plan::{bounds, flat};
use crate::mesh::{Mesh, NONE, Place};

const TILE_SIZE: f32 = 10.0;
/// Giving the server a region takes as long as so many of its polygons do.
const WORK_OF_A_TILE: usize = 10;

/// One region of the private map: polygons that hang together within one square of the plan.
pub struct Tile {
    pub polygons: Vec<u32>,
    /// The same for the same polygons, so that only changed tiles have to be sent again.
    pub fingerprint: u64,
    /// From 0 to 29, and different for squares of the plan that are near each other.
    pub color: u32,
    bounds: (Vec3, Vec3),
    neighbors: SmallVec<[u32; 4]>,
}

#[derive(Default)]
pub struct Tiles {
    /// Differs from that of every other `Tiles`, and changes with the jumps.
    pub serial: u64,
    pub mesh: Arc<Mesh>,
    pub tiles: Vec<Tile>,
    /// By tile: the links and the ways through portals that start there, each with the tile where it lands.
    jumps: FxHashMap<u32, Vec<(u32, [Vec3; 2])>>,
    /// Of the layout that `jumps` were taken from.
    jump_version: u64,
    /// For each polygon.
    tile_of: Vec<u32>,
}

/// What a search for the tiles between two places has found.
pub(super) enum Between {
    Tiles(Vec<u32>),
    NotJoined,
    TooMany,
}

fn next_serial() -> u64 {
    static SERIAL: AtomicU64 = AtomicU64::new(1);
    SERIAL.fetch_add(1, Ordering::Relaxed)
}

impl Tiles {
    pub fn new(mesh: &Arc<Mesh>) -> Self {
        let tile_of = vec![NONE; mesh.polygon_count() as usize];
        let mut tiles = Self { serial: next_serial(), mesh: mesh.clone(), tile_of, ..Self::default() };
        for polygon in 0..mesh.polygon_count() {
            if tiles.tile_of[polygon as usize] == NONE {
                tiles.grow_tile(polygon);
            }
        }
        for polygon in 0..mesh.polygon_count() {
            mesh.neighbors(polygon).for_each(|neighbor| tiles.note_neighbor(polygon, neighbor));
        }
        tiles
    }

    /// The ends of the links that join two of the `chosen` tiles.
    pub fn links_among(&self, chosen: &[u32]) -> impl Iterator<Item = [Vec3; 2]> {
        let jumps = chosen.iter().flat_map(|&tile| self.jumps_from(tile));
        jumps.filter(|(to, [a, b])| a.to_array() < b.to_array() && chosen.contains(to)).map(|&(_, ends)| ends)
    }

    pub fn bytes(&self) -> usize {
        2 * size_of_val(&*self.tile_of) + size_of_val(&*self.tiles)
    }

    pub(super) fn follow_jumps(&mut self, layout: &Layout) {
        if std::mem::replace(&mut self.jump_version, layout.jump_version) == layout.jump_version {
            return;
        }
        self.serial = next_serial();
        self.jumps.clear();
        for (ends, _) in layout.jumps() {
            let [from, to] = ends.map(|end| self.tile_of[end.polygon as usize]);
            self.jumps.entry(from).or_default().push((to, ends.map(|end| end.point)));
        }
    }

    /// What the tiles may cost the server, in polygons.
    pub(super) fn work_of(&self, chosen: &[u32]) -> usize {
        chosen.iter().map(|&tile| WORK_OF_A_TILE + self.tiles[tile as usize].polygons.len()).sum()
    }

    /// The tiles that a path of at most `limit` between the places can touch, unless they cost over `max_work`.
    pub(super) fn between(&self, from: Place, to: Place, limit: f32, max_work: usize) -> Between {
        let is_near = |tile: u32| {
            let (low, high) = self.tiles[tile as usize].bounds;
            let distance = |point: Vec3| flat(point.clamp(low, high)).distance(flat(point)) as f32;
            distance(from.point) + distance(to.point) <= limit && distance(from.point.midpoint(to.point)) <= limit / 2.0
        };
        let mut found = vec![self.tile_of[from.polygon as usize]];
        let mut seen: FxHashSet<u32> = found.iter().copied().collect();
        let (mut next, mut work) = (0, 0);
        while let Some(&tile) = found.get(next) {
            next += 1;
            work += self.work_of(&[tile]);
            if work > max_work {
                return Between::TooMany;
            }
            let landings = self.jumps_from(tile).iter().map(|&(to, _)| to);
            let neighbors = self.tiles[tile as usize].neighbors.iter().copied().chain(landings);
            found.extend(neighbors.filter(|&neighbor| seen.insert(neighbor) && is_near(neighbor)));
        }
        if found.contains(&self.tile_of[to.polygon as usize]) { Between::Tiles(found) } else { Between::NotJoined }
    }

    fn jumps_from(&self, tile: u32) -> &[(u32, [Vec3; 2])] {
        self.jumps.get(&tile).map_or(&[], Vec::as_slice)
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
