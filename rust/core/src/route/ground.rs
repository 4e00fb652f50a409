//! One copy of the navigation mesh, with all that is worked out from it.

use std::sync::Arc;

use super::endpoint::EndpointCache;
use super::layout::Layout;
use super::tiles::Tiles;
use crate::mesh::{Mesh, Region};

#[derive(Default)]
pub struct Ground {
    pub layout: Layout,
    pub tiles: Tiles,
    /// Their anchors are places on this copy.
    pub endpoints: EndpointCache,
}

impl Ground {
    pub fn new(regions: &[Region]) -> Self {
        let mesh = Arc::new(Mesh::new(regions));
        Self { tiles: Tiles::new(&mesh), layout: Layout::new(mesh), endpoints: EndpointCache::default() }
    }
}
