//! Doors as games make them: which bodies are one, where each shuts, and how far it is open.
//!
//! A *leaf* is a body that closes a doorway, and a *piece* is one of its shapes.

mod cover;
mod names;
mod shutting;
mod slab;
mod walls;

pub use cover::{Piece, Placed, openness};
pub use names::{Naming, naming_of};
pub use shutting::{Evidence, Shut, Surroundings};
pub use slab::Slab;
