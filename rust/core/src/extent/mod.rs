//! Sounds that are not points: those of `places`, which are lines, volumes and many points, and that of the open `sky`.
//!
//! For one ear, such a sound is cut into parts, which are the larger the further off they are. A `search` from the ear
//! then finds those with the cheapest routes.

mod line;
mod places;
mod roofs;
mod search;
mod sky;
mod volume;

use glam::Vec3;

pub use line::Line;
pub use places::{Place, Places, least_distance};
pub use roofs::Roofs;
pub use search::{Extent, PartSearch, Wanted, Way, nearly_as_cheap};
pub use sky::{HIGHEST_ROOF, Sky, is_under_open_sky, left_indoors};
pub use volume::{AreaShape, Nearness, Volume};

/// A piece of a sound, for one ear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// Where its route starts.
    pub position: Vec3,
    /// How many metres of that route lie inside the sound.
    pub inset: f32,
    /// Whether more of the sound lies right beside it, so that it surrounds an ear which comes near.
    pub is_wide: bool,
}

impl Part {
    /// Of the open sky.
    fn in_the_air(position: Vec3) -> Self {
        Self { position, inset: 0.0, is_wide: true }
    }
}
