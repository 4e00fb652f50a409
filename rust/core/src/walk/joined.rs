//! Regions joined into one mesh. Its layout is fitted by the first search that needs it.

use std::sync::{Arc, OnceLock};

use super::layout::{Layout, Links};
use crate::geometry::{Bounds, Obstacles};
use crate::mesh::{Mesh, Region};

pub struct Joined {
    pub mesh: Arc<Mesh>,
    /// It holds all polygons that touch these bounds.
    pub complete: Bounds,
    layout: OnceLock<Arc<Layout>>,
    /// The last layout of this mesh, and where the obstacles have changed since.
    earlier: Option<(Arc<Layout>, Vec<Bounds>)>,
}

impl Joined {
    pub fn new(regions: &[Region], complete: Bounds) -> Self {
        Self { mesh: Arc::new(Mesh::new(regions)), complete, layout: OnceLock::new(), earlier: None }
    }

    /// The same mesh, for when the links have changed, or the obstacles within each of `changes`.
    pub fn after(&self, changes: &[Bounds]) -> Self {
        let mut earlier = self.layout.get().map(|layout| (layout.clone(), Vec::new())).or_else(|| self.earlier.clone());
        if let Some((_, since)) = &mut earlier {
            Bounds::add_to(since, changes);
        }
        Self { mesh: self.mesh.clone(), complete: self.complete, layout: OnceLock::new(), earlier }
    }

    pub fn layout(&self, links: &Arc<Links>, obstacles: &Obstacles) -> &Arc<Layout> {
        self.layout.get_or_init(|| match &self.earlier {
            Some((layout, changes)) => layout.refitted(changes, links, obstacles),
            None => Arc::new(Layout::new(self.mesh.clone(), links, self.complete, obstacles)),
        })
    }

    pub fn bytes(&self) -> usize {
        let layout = self.layout.get().or(self.earlier.as_ref().map(|(layout, _)| layout));
        self.mesh.bytes() + layout.map_or(0, |layout| layout.bytes())
    }
}

impl Default for Joined {
    fn default() -> Self {
        Self::new(&[], Bounds::EVERYWHERE)
    }
}
