//! The classes through which guards hear.

mod audio;
pub mod delivery;
pub mod heard;
pub mod hub;
pub mod memory;
pub mod receiver;
pub mod sound_type;
pub mod sound_type_list;
