//! The manager's settings that decide which ways a route may take.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PathFinder {
    /// The server is asked for some paths first, which bound the searches.
    #[default]
    NavigationServer,
    /// The server is asked only about regions that cannot be read.
    Wavefront,
}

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
