//! Engine sound: the resource, the way from an `.ini` file to it, and the emitter that plays it.

mod editor;
pub mod emitter;
mod export;
mod follow;
mod ini;
mod layer;
pub mod loader;
mod mistakes;
mod motor;
mod part;
mod pitchable;
mod snapshot;
mod sound;
mod state;
mod vehicle;
