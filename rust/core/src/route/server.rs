//! What routes ask of Godot's navigation server.

use glam::Vec3;

use super::tiles::Tiles;

pub struct PathQuery {
    pub from: Vec3,
    pub to: Vec3,
    /// The path keeps to these.
    pub tiles: Vec<u32>,
}

pub trait NavigationServer {
    /// The path for each query, on a private map that holds its tiles. A path may stop short.
    fn private_paths(&mut self, tiles: &Tiles, queries: &[&PathQuery]) -> Vec<Vec<Vec3>>;

    /// Whether a region whose polygons cannot be read lies within `radius` of `point`.
    fn has_unread_region_near(&self, point: Vec3, radius: f32) -> bool;

    /// The path on the game's own map, between the points of it that are nearest to the ends. It may stop short.
    fn game_path(&mut self, from: Vec3, to: Vec3) -> Vec<Vec3>;

    fn nearest_on_game_map(&mut self, point: Vec3) -> Vec3;
}
