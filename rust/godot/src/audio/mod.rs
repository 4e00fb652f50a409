//! What the player hears: emitters, their voices and filters, and the scheduler that drives them.
//!
//! An emitter class holds an `emitter::Emitter`, whose `state` says whether it plays. Once in each physics tick the
//! `scheduler` takes those for which something has changed through the steps in `update`. These renew the route
//! (`route_cache`), place the hidden player (`speaker`), and set the `shared_parameters` that the `muffler` follows on
//! the audio thread. While rooms ring, the muffler also feeds the `tanks` of the rooms that `room_cache` has measured,
//! each of which the player hears as its `tail` says, and the `echo_buses` with what `echoing` has found.
//!
//! In split screen there are several `ears`. An emitter has a way `to_ear` for each, and `rendering` makes one voice of them.
//!
//! A 2D emitter takes the same steps, in metres and lifted into 3D. Only its `hidden_player`, its `player_ear` and its
//! attenuation differ.

mod area_bus;
mod ears;
mod echo_buses;
mod echo_feed;
mod echoing;
pub mod emitter;
pub mod entry;
mod extent_search;
mod guard_source;
mod hidden_player;
mod lifecycle;
pub mod looping;
mod mix_clock;
pub mod modulation;
mod muffler;
mod neighbourhood;
pub mod one_shot;
mod own_player;
pub mod player_ear;
mod polyphonic;
pub mod program;
pub mod project;
mod rendering;
mod ringing;
mod room_cache;
mod route_cache;
mod route_search;
mod route_turns;
pub mod scheduler;
pub mod settings;
mod shared_parameters;
mod speaker;
mod start_signal;
mod starts;
mod state;
mod stream_parameters;
mod stream_reader;
mod tail;
mod tanks;
mod telling_guards;
mod to_ear;
mod tracking;
mod update;
pub mod viewport_state;
mod voice;
mod whereabouts;

pub fn start_up() {
    project::register_settings();
}

/// Lets go of everything before the classes are unregistered.
pub fn shut_down() {
    scheduler::shut_down();
    tanks::shut_down();
    echo_buses::shut_down();
    voice::recall_all();
}
