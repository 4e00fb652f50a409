//! The manager's settings that decide which ways a route may take.

use super::mesh_search::PathFinder;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub path_finder: PathFinder,
    /// Whether sound bends round the colliders.
    pub through_air: bool,
    /// None if sound does not go through walls.
    pub wall_loss: Option<WallLoss>,
}

/// In metres of route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallLoss {
    pub per_wall: f32,
    pub per_meter: f32,
}

impl Default for Rules {
    fn default() -> Self {
        Self { path_finder: PathFinder::default(), through_air: true, wall_loss: None }
    }
}
