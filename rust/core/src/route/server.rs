//! What routes ask of Godot's navigation server.

use glam::Vec3;

use super::tiles::Tiles;

pub trait NavigationServer {
    /// The path on a private map that holds `tiles`, over the `chosen` ones alone. It may stop short.
    fn private_path(&mut self, tiles: &Tiles, chosen: &[u32], from: Vec3, to: Vec3) -> Vec<Vec3>;

    /// Whether a region whose polygons cannot be read lies within `radius` of `point`.
    fn has_unread_region_near(&self, point: Vec3, radius: f32) -> bool;

    /// The path on the game's own map, between the points of it that are nearest to the ends. It may stop short.
    fn game_path(&mut self, from: Vec3, to: Vec3) -> Vec<Vec3>;

    fn nearest_on_game_map(&mut self, point: Vec3) -> Vec3;
}
