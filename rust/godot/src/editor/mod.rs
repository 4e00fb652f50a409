//! What users see while they edit a level: warnings, suggested names, the earshot preview handles, icons and tools.

mod census;
mod earshot;
mod gizmo;
pub mod help;
mod icons;
mod nodes;
mod overlay;
mod plugin;
mod preview;
mod storeys;
mod subject;
mod toolbar;
mod warnings;
mod watch;
mod width_handles;
