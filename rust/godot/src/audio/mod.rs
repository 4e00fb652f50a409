//! What the player hears: voices, filters and their scheduler.
//!
//! An emitter class holds a `Sound`. Once in each physics tick the `conductor` visits the sounds for which
//! something has changed. A visit renews the route (`aim`), steers the hidden player (`speaker`), and sets the `dials`
//! that the `muffler` follows on the audio thread.

mod aim;
mod conductor;
mod dials;
pub mod ear;
pub mod looping;
mod muffler;
pub mod one_shot;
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

/// Lets go of everything before the classes are unregistered.
pub fn shut_down() {
    conductor::dismiss();
    voice::recall_all();
}
