//! Keeps the copy of the mesh in step with the game's regions, without making a sound wait.
//!
//! A large mesh is joined on a thread. Until that is done, the old copy serves wherever nothing has changed, and a sound
//! near a change gets a *patch*: a small copy of only the polygons within its reach, which is joined at once.

use std::borrow::Borrow;
use std::sync::Arc;
use std::thread::JoinHandle;

use rustc_hash::FxHashMap;

use super::ground::Ground;
use super::shadows::Shadows;
use super::versions::Versions;
use crate::geometry::{Bounds, Obstacles};
use crate::mesh::{Link, Region};

/// Up to this many polygons are joined at once, in about a millisecond.
const MAX_POLYGONS_AT_ONCE: usize = 1000;
/// A patch reaches this much further than it has to, so that it serves the next steps too.
const PATCH_MARGIN: f32 = 1.0;
/// A sound that reaches further than this from its ends gets no patch.
const MAX_PATCH_SIDE: f32 = 400.0;

/// What becomes of changes to a mesh that is too large to be joined at once.
#[derive(Clone, Copy, PartialEq)]
pub enum Joining {
    /// They wait. A thread that began in the middle of a question could take that question's core.
    Later,
    OnAThread,
    Now,
}

#[derive(Default)]
pub struct Grounds {
    /// A join on a thread also works out the corners' shadows, which take as much memory again.
    pub casts_shadows: bool,
    /// As the game has them now.
    regions: Vec<(Region, Bounds)>,
    links: Vec<Link>,
    link_radius: f32,
    whole: Ground,
    /// With the bounds within which it is complete.
    patch: Option<(Ground, Bounds)>,
    is_patch_chosen: bool,
    /// What has changed since the last join began.
    unjoined: Vec<RegionChange>,
    join: Option<Join>,
}

#[derive(Clone, Copy)]
struct RegionChange {
    bounds: Bounds,
    /// A region that has only moved is likely to go on moving, so it gets no patches and lags a little.
    needs_patch: bool,
}

struct Join {
    thread: JoinHandle<Ground>,
    /// What it will bring.
    changes: Vec<RegionChange>,
    /// The portals that have changed since it began.
    unfitted: Vec<u32>,
}

impl Grounds {
    pub fn has_regions(&self) -> bool {
        !self.regions.is_empty()
    }

    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    pub fn is_joined(&self) -> bool {
        self.join.is_none() && self.unjoined.is_empty()
    }

    /// It may be out of date, unless `is_joined`.
    pub fn whole(&self) -> &Ground {
        &self.whole
    }

    /// The one that `choose` chose.
    pub fn chosen(&self) -> &Ground {
        self.patch.as_ref().filter(|_| self.is_patch_chosen).map_or(&self.whole, |(patch, _)| patch)
    }

    pub fn chosen_mut(&mut self) -> &mut Ground {
        self.patch.as_mut().filter(|_| self.is_patch_chosen).map_or(&mut self.whole, |(patch, _)| patch)
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Ground> {
        [&mut self.whole].into_iter().chain(self.patch.as_mut().map(|(patch, _)| patch))
    }

    pub fn set_regions(&mut self, regions: &[impl Borrow<Region>], versions: &mut Versions) {
        let key = |region: &Region| {
            (Arc::as_ptr(&region.polygons), region.transform.to_cols_array().map(f32::to_bits), region.margin.to_bits())
        };
        // A tile map has a thousand regions, and a changed tile changes one.
        let is_same = |((old, _), new): &(&(Region, Bounds), &Region)| key(old) == key(new);
        let same_at_start = self.regions.iter().zip(regions.iter().map(Borrow::borrow)).take_while(is_same).count();
        let (old, new) = (&self.regions[same_at_start..], &regions[same_at_start..]);
        let same_at_end = old.iter().rev().zip(new.iter().rev().map(Borrow::borrow)).take_while(is_same).count();
        let regions = &new[..new.len() - same_at_end];
        let end = self.regions.split_off(self.regions.len() - same_at_end);
        let before = self.regions.split_off(same_at_start);

        let mut gone = FxHashMap::<_, Vec<Bounds>>::default();
        // By mesh: how many more regions have it than before.
        let mut gained = FxHashMap::<_, isize>::default();
        for (region, bounds) in &before {
            gone.entry(key(region)).or_default().push(*bounds);
            *gained.entry(key(region).0).or_default() -= 1;
        }
        let mut changed = Vec::new();
        for region in regions.iter().map(Borrow::borrow) {
            let known = gone.get_mut(&key(region)).and_then(Vec::pop);
            let bounds = known.unwrap_or_else(|| region.bounds());
            if known.is_none() {
                changed.push((key(region).0, bounds));
            }
            *gained.entry(key(region).0).or_default() += 1;
            self.regions.push((region.clone(), bounds));
        }
        self.regions.extend(end);
        changed.extend(gone.into_iter().flat_map(|(key, all)| all.into_iter().map(move |bounds| (key.0, bounds))));
        for (mesh, bounds) in changed {
            versions.note(bounds);
            self.patch.take_if(|(_, complete)| complete.touches(bounds));
            self.unjoined.push(RegionChange { bounds, needs_patch: gained[&mesh] != 0 });
        }
    }

    /// Returns whether they differ from those before.
    pub fn set_links(&mut self, links: &[Link], link_radius: f32, obstacles: &Obstacles) -> bool {
        if (links, link_radius) == (&self.links, self.link_radius) {
            return false;
        }
        (self.links, self.link_radius) = (links.to_vec(), link_radius);
        self.all_mut().for_each(|ground| ground.layout.set_links(links, link_radius, obstacles));
        true
    }

    /// See `Layout::unfit`.
    pub fn unfit(&mut self, portal: u32) {
        self.all_mut().for_each(|ground| ground.layout.unfit(portal));
        if let Some(join) = &mut self.join {
            join.unfitted.push(portal);
        }
    }

    /// Takes over a join that is done, and begins the next. With `Joining::Now`, the whole copy is up to date afterwards.
    pub fn update(&mut self, joining: Joining, obstacles: &Arc<Obstacles>, versions: &mut Versions) {
        let must_finish = joining == Joining::Now;
        // A join that is out of date already is not waited for until the new one is done.
        let outdated = self.join.take_if(|_| must_finish && !self.unjoined.is_empty());
        if let Some(Join { thread, changes, .. }) = outdated {
            self.unjoined.extend(changes);
            self.update(joining, obstacles, versions);
            return drop(thread.join());
        }
        if let Some(Join { thread, changes, unfitted }) = self.join.take_if(|it| must_finish || it.thread.is_finished())
            && let Ok(mut ground) = thread.join()
        {
            unfitted.into_iter().for_each(|portal| ground.layout.unfit(portal));
            self.replace_whole(ground, &changes, obstacles, versions);
        }
        if self.join.is_some() || self.unjoined.is_empty() {
            return;
        }
        let polygons: usize = self.regions.iter().map(|(region, _)| region.polygons.sizes.len()).sum();
        let is_large = polygons > MAX_POLYGONS_AT_ONCE;
        if is_large && joining == Joining::Later {
            return;
        }
        let changes = std::mem::take(&mut self.unjoined);
        let regions: Arc<[Region]> = self.regions.iter().map(|(region, _)| region.clone()).collect();
        if is_large && !must_finish {
            // While the thread holds the obstacles, an edit has to copy them all. It needs them only for portals.
            let obstacles = if obstacles.frames().len() > 0 { obstacles.clone() } else { Arc::default() };
            let (regions, casts_shadows) = (regions.clone(), self.casts_shadows);
            let thread = std::thread::Builder::new().name("Hammerite Audio mesh".into()).spawn(move || {
                let mut ground = Ground::new(&regions);
                ground.layout.fit_some_portals(usize::MAX, &obstacles);
                if casts_shadows {
                    ground.layout.shadows = Shadows::new(&ground.layout.mesh);
                }
                ground
            });
            if let Ok(thread) = thread {
                self.join = Some(Join { thread, changes, unfitted: Vec::new() });
                return;
            }
        }
        self.replace_whole(Ground::new(&regions), &changes, obstacles, versions);
    }

    /// Whether the whole copy lacks a change within `bounds`.
    pub fn is_stale_in(&self, bounds: Bounds) -> bool {
        let mut changes = self.unjoined.iter().chain(self.join.iter().flat_map(|join| &join.changes));
        changes.any(|change| change.needs_patch && change.bounds.touches(bounds))
    }

    /// Chooses the whole copy as it is.
    pub fn choose_whole(&mut self) {
        self.is_patch_chosen = false;
    }

    /// Chooses a copy that is up to date within `bounds`.
    pub fn choose(&mut self, bounds: Bounds, obstacles: &Arc<Obstacles>, versions: &mut Versions) {
        self.is_patch_chosen = self.is_stale_in(bounds);
        if !self.is_patch_chosen || self.patch.as_ref().is_some_and(|(_, complete)| complete.encloses(bounds)) {
            return;
        }
        // It grows, or sounds that take turns at its two ends would each join it anew.
        let old = self.patch.take().map(|(_, complete)| complete).filter(|old| old.touches(bounds));
        let complete = bounds.grown(PATCH_MARGIN).union(old.unwrap_or(Bounds::EMPTY));
        if complete.half_size().max_element() > MAX_PATCH_SIDE / 2.0 {
            self.is_patch_chosen = false;
            return self.update(Joining::Now, obstacles, versions);
        }
        let near = self.regions.iter().filter(|(_, bounds)| bounds.touches(complete));
        let mut patch = Ground::new(&near.map(|(region, _)| region.part_in(complete)).collect::<Vec<_>>());
        patch.layout.set_links(&self.links, self.link_radius, obstacles);
        self.patch = Some((patch, complete));
    }

    fn replace_whole(
        &mut self,
        ground: Ground,
        changes: &[RegionChange],
        obstacles: &Obstacles,
        versions: &mut Versions,
    ) {
        self.whole = ground;
        self.whole.layout.set_links(&self.links, self.link_radius, obstacles);
        self.patch = None;
        changes.iter().for_each(|change| versions.note(change.bounds));
    }
}

impl Drop for Grounds {
    /// The thread runs this library's code, so it has to end before the library can be unloaded.
    fn drop(&mut self) {
        if let Some(join) = self.join.take() {
            let _ = join.thread.join();
        }
    }
}
