//! What users see while they edit a level: warnings, suggested names, the earshot preview and the portal's gizmo.

mod census;
mod earshot;
mod gizmo;
pub mod help;
mod plugin;
mod preview;
mod subject;
mod toolbar;
mod warnings;
mod watch;
