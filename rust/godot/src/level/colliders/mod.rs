//! The kinds of thing that have colliders, and how each is read.

mod body;
mod body_node;
mod edits;
pub mod flat_shapes;
mod form;
mod grid_map;
mod lattice;
mod rays;
mod server_shape;
mod shapes;
mod source;

pub use body::Body;
pub use body_node::BodyNode;
pub use edits::{EditedNodes, Edits};
pub use grid_map::GridMapCells;
pub use lattice::{Cell, Cells, Lattice, Survey};
pub use rays::{RayHit, Rays, ShapeOnServer};
pub use server_shape::ServerShape;
pub use shapes::{ShapeCopy, Shapes};
pub use source::{Contents, Context, Glance, Look, LossyCell, Part, PieceKey, Slot, Source};
