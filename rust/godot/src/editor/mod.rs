//! What users see while they edit a level: warnings, suggested names, the earshot preview, handles, icons and tools.

mod census;
mod check_panel;
mod convert;
mod earshot;
mod extent;
mod fit;
mod gizmo;
mod ground;
pub mod help;
mod icon_clicks;
mod icons;
mod link_gizmo;
mod nodes;
mod overlay;
mod plugin;
mod preview;
mod review;
mod storeys;
mod subject;
mod toolbar;
mod tools;
mod warnings;
mod watch;
mod width_handles;
