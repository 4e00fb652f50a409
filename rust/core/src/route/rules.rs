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
    /// Whether every sound may go through walls.
    pub through_walls: bool,
    pub wall_loss: WallLoss,
}

/// In metres of route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallLoss {
    pub per_wall: f32,
    pub per_meter: f32,
}

impl Default for Rules {
    fn default() -> Self {
        let wall_loss = WallLoss { per_wall: 30.0, per_meter: 0.0 };
        Self { path_finder: PathFinder::default(), through_air: true, through_walls: false, wall_loss }
    }
}
