//! Ways to watch a running game: the manager's `debug_draw`, and the debugger's monitors.

pub mod drawing;
pub mod flat_sketch;
pub mod labels;
pub mod monitors;
pub mod sketch;
pub mod view;
