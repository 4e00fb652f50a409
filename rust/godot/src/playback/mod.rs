//! What the player hears: emitters, one-shots and captions.
//!
//! An emitter class (`members`) holds a `Sound`. Once in each physics tick the `conductor` visits the sounds for which
//! something has changed. A visit renews the route (`aim`), steers the hidden player (`speaker`), and sets the `dials`
//! that the `muffler` follows on the audio thread.

mod aim;
mod captions;
mod class;
mod conductor;
mod dials;
mod ear;
pub mod emitter;
pub mod looping;
pub mod members;
mod muffler;

mod one_shot;
mod parameters;
mod presence;
pub mod project;
mod reader;
mod report;
pub mod settings;
pub mod sound;
mod speaker;
mod stage;
mod visit;
mod voice;

pub use one_shot::play_at;

/// Lets go of everything before the classes are unregistered.
pub fn shut_down() {
    conductor::dismiss();
    voice::recall_all();
}
