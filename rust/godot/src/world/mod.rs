//! The maps, one for each world that has a manager, and the way of a sound into one and out of it.

pub mod acoustics;
mod area_shapes;
pub mod areas;
pub mod audience;
pub mod delivery;
pub mod host;
pub mod inbox;
pub mod made_sounds;
pub mod map;
pub mod map_handle;
mod map_slot;
pub mod places;
pub mod registry;
pub mod reporting;
pub mod saves;
pub mod sneaking;
pub mod tick;
pub mod type_sensitivity;
mod types;
