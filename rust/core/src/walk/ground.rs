//! Keeps a mesh in step with its regions, without making a sound wait.
//!
//! The whole is joined in the background. Until that is done, the old mesh serves wherever nothing has changed, and a
//! sound near a change gets a *patch*: a small mesh of only the polygons within its reach.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::joined::Joined;
use super::layout::{Layout, Links};
use super::walker::Walker;
use crate::geometry::{Bounds, Obstacles};
use crate::mesh::{Mesh, Region};
use crate::threads::{Piece, Task, Wait, Workers};

/// A patch reaches so many metres further than it has to, so that it serves the next steps too.
const PATCH_MARGIN: f32 = 1.0;
/// A join lets searches go first for so long.
const PATIENCE: Duration = Duration::from_millis(5);

/// Gives at least the polygons that touch some bounds.
pub trait Source: FnOnce(Bounds) -> Vec<Region> {}
impl<T: FnOnce(Bounds) -> Vec<Region>> Source for T {}

/// One version of the level. A clone goes on answering as it is.
#[derive(Clone, Default)]
pub struct Ground {
    pub walker: Arc<Walker>,
    links: Arc<Links>,
    whole: Arc<Joined>,
    patch: Arc<Mutex<Option<Arc<Joined>>>>,
    /// Where the polygons have changed since the last join began.
    unjoined: Vec<Bounds>,
    join: Option<Join>,
}

#[derive(Clone)]
struct Join {
    task: Task<Option<Joined>>,
    /// The changes to the polygons that it will bring.
    brings: Vec<Bounds>,
    /// Where the obstacles have changed since it began.
    disturbed: Vec<Bounds>,
}

/// Changing it.
impl Ground {
    /// The polygons have changed within each of `changes`.
    pub fn spoil(&mut self, changes: &[Bounds]) {
        Bounds::add_to(&mut self.unjoined, changes);
        let is_spoilt = |patch: &Joined| changes.iter().any(|change| change.touches(patch.complete));
        self.patch = Arc::new(Mutex::new(self.finished_patch().filter(|patch| !is_spoilt(patch))));
    }

    /// The obstacles have changed within each of `changes`.
    pub fn follow(&mut self, changes: &[Bounds]) {
        self.whole = Arc::new(self.whole.after(changes));
        self.patch = Arc::new(Mutex::new(self.finished_patch().map(|patch| Arc::new(patch.after(changes)))));
        if let Some(join) = &mut self.join {
            Bounds::add_to(&mut join.disturbed, changes);
        }
    }

    /// Returns whether they differ from those before.
    pub fn set_links(&mut self, links: Links) -> bool {
        let is_new = *self.links != links;
        if is_new {
            self.links = Arc::new(links);
            self.follow(&[]);
        }
        is_new
    }

    pub fn join_now(&mut self, source: impl Source) {
        self.whole = Arc::new(Joined::new(&source(Bounds::EVERYWHERE), Bounds::EVERYWHERE));
        (self.patch, self.unjoined, self.join) = Default::default();
    }

    /// Only while no join `is_running`. `first` does what `source` would else do, in pieces that searches can get between.
    pub fn begin_join(
        &mut self,
        first: Vec<Piece<()>>,
        source: impl Source + Send + 'static,
        obstacles: Arc<Obstacles>,
        workers: Workers,
    ) {
        let links = self.links.clone();
        let join = move || {
            let joined = Joined::new(&source(Bounds::EVERYWHERE), Bounds::EVERYWHERE);
            joined.layout(&links, &obstacles);
            Some(joined)
        };
        let mut pieces: Vec<Piece<Option<Joined>>> = Vec::new();
        for piece in first {
            pieces.push(Box::new(move || {
                piece();
                None
            }));
        }
        pieces.push(Box::new(join));
        let task = Task::start(pieces, workers, PATIENCE);
        self.join = Some(Join { task, brings: std::mem::take(&mut self.unjoined), disturbed: Vec::new() });
    }

    /// Takes over the new mesh if its join is done. Returns whether it did.
    pub fn take_join(&mut self, wait: Wait) -> bool {
        let Some(Join { task, disturbed, .. }) = self.join.take_if(|join| join.task.wait(wait)) else { return false };
        if let Some(joined) = task.take_results().pop().flatten() {
            task.discard(std::mem::replace(&mut self.whole, Arc::new(joined.after(&disturbed))));
            self.patch = Arc::default();
        }
        true
    }

    /// None also while a thread is making one, so that the caller need not wait.
    fn finished_patch(&self) -> Option<Arc<Joined>> {
        self.patch.try_lock()?.clone()
    }
}

/// Reading it.
impl Ground {
    pub fn is_running(&self) -> bool {
        self.join.is_some()
    }

    pub fn is_joined(&self) -> bool {
        self.join.is_none() && self.unjoined.is_empty()
    }

    /// Of the changes that the next join will bring.
    pub fn unjoined(&self) -> Bounds {
        self.unjoined.iter().copied().fold(Bounds::EMPTY, Bounds::union)
    }

    pub fn links(&self) -> &Links {
        &self.links
    }

    /// It may be out of date.
    pub fn whole(&self) -> &Arc<Mesh> {
        &self.whole.mesh
    }

    /// Whether the whole lacks a change within `bounds`.
    pub fn is_stale_in(&self, bounds: Bounds) -> bool {
        let mut changes = self.unjoined.iter().chain(self.join.iter().flat_map(|join| &join.brings));
        changes.any(|change| change.touches(bounds))
    }

    /// A layout that is up to date within `bounds`.
    pub fn layout_in(&self, bounds: Bounds, obstacles: &Obstacles, source: impl Source) -> Arc<Layout> {
        let joined = if self.is_stale_in(bounds) {
            patch_for(&mut self.patch.lock(), bounds, source)
        } else {
            self.whole.clone()
        };
        joined.layout(&self.links, obstacles).clone()
    }

    /// A mesh that is up to date within small `bounds`. It does not wait for a larger one that a thread is joining.
    pub fn mesh_in(&self, bounds: Bounds, source: impl Source) -> Arc<Mesh> {
        if !self.is_stale_in(bounds) {
            return self.whole.mesh.clone();
        }
        patch_for(self.patch.try_lock().as_deref_mut().unwrap_or(&mut None), bounds, source).mesh.clone()
    }

    pub fn bytes(&self) -> usize {
        self.whole.bytes() + self.walker.bytes()
    }
}

fn patch_for(known: &mut Option<Arc<Joined>>, bounds: Bounds, source: impl Source) -> Arc<Joined> {
    if let Some(patch) = known.as_ref().filter(|patch| patch.complete.encloses(bounds)) {
        return patch.clone();
    }
    // It grows, or sounds that take turns at its two ends would each join it anew.
    let old = known.as_ref().map(|patch| patch.complete).filter(|old| old.touches(bounds));
    let complete = bounds.grown(PATCH_MARGIN).union(old.unwrap_or(Bounds::EMPTY));
    known.insert(Arc::new(Joined::new(&source(complete), complete))).clone()
}
