//! Ways to watch a running game: the manager's `debug_draw`, and the debugger's monitors.

pub mod monitors;
pub mod sketch;
pub mod view;
