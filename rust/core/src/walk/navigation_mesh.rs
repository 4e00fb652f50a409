//! The copy of the game's navigation regions and links.

use std::borrow::Borrow;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::anchors::{AnchorSearch, floor_under, stands_on};
use super::ground::{Ground, Source};
use super::layout::{Layout, Links};
use crate::geometry::{Bounds, Obstacles};
use crate::mesh::{Mesh, Region};
use crate::threads::{Wait, Workers};

/// A walk may start so many metres from its end, and stray as far beyond its limit.
pub const ANCHOR_MARGIN: f32 = 8.0;
/// Up to this many polygons are joined at once, in about a millisecond.
const MAX_POLYGONS_AT_ONCE: usize = 1000;

/// One version of the level. A clone goes on answering as it is.
#[derive(Clone, Default)]
pub struct NavigationMesh {
    pub ground: Ground,
    /// The bounds of the regions whose polygons cannot be read. Only the navigation server knows those.
    pub unread: Arc<[Bounds]>,
    regions: Arc<Vec<(Region, Bounds)>>,
    /// Where regions have only moved. They are likely to go on moving, so they get no patches, and lag by one join.
    moved: Vec<Bounds>,
    /// Those of them that the running join will bring.
    moved_in_join: Vec<Bounds>,
}

/// Changing it. Each method returns where routes may now differ.
impl NavigationMesh {
    pub fn set_regions(&mut self, regions: &[impl Borrow<Region>]) -> Vec<Bounds> {
        let (mut replaced, moved) = replace_regions(Arc::make_mut(&mut self.regions), regions);
        let polygon_count: usize = self.regions.iter().map(|(region, _)| region.polygons.sizes.len()).sum();
        if !replaced.is_empty() {
            self.ground.spoil(&replaced);
        }
        Bounds::add_to(&mut self.moved, &moved);
        if polygon_count <= MAX_POLYGONS_AT_ONCE {
            replaced.extend(self.join_now());
        }
        replaced
    }

    pub fn join_now(&mut self) -> Vec<Bounds> {
        if !self.is_joined() {
            self.ground.join_now(source(&self.regions));
        }
        self.moved.drain(..).chain(self.moved_in_join.drain(..)).collect()
    }

    /// Takes over a join that is done, and begins the next.
    pub fn keep_up(&mut self, obstacles: &Arc<Obstacles>, workers: Workers, wait: Wait) -> Vec<Bounds> {
        let arrived = if self.ground.take_join(wait) { std::mem::take(&mut self.moved_in_join) } else { Vec::new() };
        if !self.is_joined() && !self.ground.is_running() {
            // While the join holds the obstacles, an edit has to copy them all. It needs them only for portals.
            let obstacles = if obstacles.frames().len() > 0 { obstacles.clone() } else { Arc::default() };
            self.ground.begin_join(Vec::new(), source(&self.regions), obstacles, workers);
            self.moved_in_join = std::mem::take(&mut self.moved);
        }
        arrived
    }
}

/// Reading it.
impl NavigationMesh {
    /// Whether the game has a mesh at all.
    pub fn exists(&self) -> bool {
        self.has_regions() || !self.unread.is_empty()
    }

    /// Whether it has one that can be read.
    pub fn has_regions(&self) -> bool {
        !self.regions.is_empty()
    }

    pub fn links(&self) -> &Links {
        self.ground.links()
    }

    pub fn is_joined(&self) -> bool {
        self.ground.is_joined() && self.moved.is_empty()
    }

    /// The distance is on the plan.
    pub fn has_unread_region_near(&self, point: Vec3, radius: f32) -> bool {
        let nearest = |bounds: &Bounds| point.max(bounds.low.into()).min(bounds.high.into()).with_y(point.y);
        self.unread.iter().any(|bounds| nearest(bounds).distance(point) <= radius)
    }

    /// For walks between ends whose routes stay within `reach`.
    pub fn layout_in(&self, reach: Bounds, obstacles: &Obstacles) -> Arc<Layout> {
        self.ground.layout_in(reach.grown(ANCHOR_MARGIN), obstacles, source(&self.regions))
    }

    /// For a look at what lies within `radius` of `point`.
    pub fn mesh_near(&self, point: Vec3, radius: f32) -> Arc<Mesh> {
        self.ground.mesh_in(Bounds::around(point, radius + ANCHOR_MARGIN), source(&self.regions))
    }

    /// Whether the point stands on a mesh that has no collider under it.
    pub fn is_bare_under(&self, point: Vec3, obstacles: &Obstacles) -> bool {
        let floor = floor_under(point, obstacles);
        if stands_on(point, floor) {
            return false;
        }
        floor.is_none() && self.has_unread_region_near(point, 0.0)
            || AnchorSearch { point, floor, mesh: &self.mesh_near(point, 0.0), obstacles }.is_on_bare_mesh()
    }
}

fn source(regions: &Arc<Vec<(Region, Bounds)>>) -> impl Source + Send + use<> {
    let regions = regions.clone();
    move |wanted: Bounds| {
        let near = regions.iter().filter(|(_, bounds)| bounds.touches(wanted));
        near.map(|(region, bounds)| if wanted.encloses(*bounds) { region.clone() } else { region.part_in(wanted) })
            .collect()
    }
}

/// Returns the bounds of the regions that have come or gone, and of those that have only moved.
fn replace_regions(known: &mut Vec<(Region, Bounds)>, regions: &[impl Borrow<Region>]) -> (Vec<Bounds>, Vec<Bounds>) {
    let key = |region: &Region| {
        (Arc::as_ptr(&region.polygons), region.transform.to_cols_array().map(f32::to_bits), region.margin.to_bits())
    };
    // A tile map has a thousand regions, and a changed tile changes one.
    let is_same = |((old, _), new): &(&(Region, Bounds), &Region)| key(old) == key(new);
    let same_at_start = known.iter().zip(regions.iter().map(Borrow::borrow)).take_while(is_same).count();
    let (old, new) = (&known[same_at_start..], &regions[same_at_start..]);
    let same_at_end = old.iter().rev().zip(new.iter().rev().map(Borrow::borrow)).take_while(is_same).count();
    let end = known.split_off(known.len() - same_at_end);
    let before = known.split_off(same_at_start);

    let mut gone = FxHashMap::<_, Vec<Bounds>>::default();
    // For each set of polygons: how many more regions have it than before.
    let mut gained = FxHashMap::<_, isize>::default();
    for (region, bounds) in &before {
        gone.entry(key(region)).or_default().push(*bounds);
        *gained.entry(key(region).0).or_default() -= 1;
    }
    let mut changed = Vec::new();
    for region in new[..new.len() - same_at_end].iter().map(Borrow::borrow) {
        let old_bounds = gone.get_mut(&key(region)).and_then(Vec::pop);
        let bounds = old_bounds.unwrap_or_else(|| region.bounds());
        if old_bounds.is_none() {
            changed.push((key(region).0, bounds));
        }
        *gained.entry(key(region).0).or_default() += 1;
        known.push((region.clone(), bounds));
    }
    known.extend(end);
    changed.extend(gone.into_iter().flat_map(|(key, all)| all.into_iter().map(move |bounds| (key.0, bounds))));
    let bounds_where = |has_only_moved: bool| {
        changed
            .iter()
            .filter(|(polygons, _)| (gained[polygons] == 0) == has_only_moved)
            .map(|(_, bounds)| *bounds)
            .collect()
    };
    (bounds_where(false), bounds_where(true))
}
