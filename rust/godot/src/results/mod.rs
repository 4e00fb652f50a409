//! The read-only objects that scripts get as answers.

pub mod heard;
pub mod room;
pub mod route;
