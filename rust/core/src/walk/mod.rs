//! Exact shortest ways over a mesh: the game's navigation mesh, or the air of a 2D level.
//!
//! A `Ground` keeps the mesh joined while it changes, and its `Layout` adds the portals and links. The `wavefront` finds
//! a `Walk` over it, which is lifted off the floor into a line.

mod anchors;
mod both_ends;
mod cone;
mod detour;
mod gate;
mod ground;
mod joined;
mod lattice;
mod layout;
mod navigation_mesh;
mod steps;
mod walker;
mod wavefront;

pub use anchors::{Anchors, FLOAT, MAX_FLOAT, floor_under};
pub use detour::detour;
pub use ground::Ground;
pub use lattice::Lattice;
pub use layout::{Layout, Links};
pub use navigation_mesh::{ANCHOR_MARGIN, NavigationMesh};
pub use steps::{Step, Walk};
pub use wavefront::{Flood, Sample};
