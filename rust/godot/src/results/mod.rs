//! The read-only objects that scripts get as answers.

pub mod earshot;
pub mod earshot_view;
pub mod heard;
mod heard_values;
pub mod perceived;
pub mod room;
pub mod route;
