//! What routes need to know of the game's level, beyond the copy of its mesh.

use glam::{Affine3A, Vec3};

use super::tiles::Tiles;

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub point: Vec3,
    pub normal: Vec3,
    pub collider: u64,
    /// The physics server's body, and the number of the shape in it.
    pub shape: (u64, i32),
}

pub trait Colliders {
    /// The first face that blocks sound and looks toward `from`. A collider that `from` is inside of is missed.
    fn cast(&mut self, from: Vec3, to: Vec3) -> Option<Hit>;

    /// The collider's own loss, if it has one.
    fn wall_loss(&mut self, collider: u64) -> Option<f32>;

    /// If the shape that was hit is a box: what turns the cube from -1 to 1 into it. Knowing that saves rays.
    fn box_of(&mut self, _hit: &Hit) -> Option<Affine3A> {
        None
    }

    /// False while rays cannot be cast, and every `cast` misses.
    fn are_available(&self) -> bool {
        true
    }
}

pub trait NavigationServer {
    /// The path on a private map that holds `tiles`, over the `chosen` ones alone. It may stop short.
    fn private_path(&mut self, tiles: &Tiles, chosen: &[u32], from: Vec3, to: Vec3) -> Vec<Vec3>;

    /// Whether a region whose polygons cannot be read lies within `radius` of `point`.
    fn has_unread_region_near(&self, point: Vec3, radius: f32) -> bool;

    /// The path on the game's own map, between the points of it that are nearest to the ends. It may stop short.
    fn game_path(&mut self, from: Vec3, to: Vec3) -> Vec<Vec3>;

    fn nearest_on_game_map(&mut self, point: Vec3) -> Vec3;
}

pub struct Level<'a> {
    pub colliders: &'a mut dyn Colliders,
    pub server: &'a mut dyn NavigationServer,
}
