//! The resources that describe sounds.

pub mod sound_type;
pub mod sound_type_list;
pub mod sound_type_overrides;
