//! The level's open sky. It is asked about in the world's space, and found in the level's.

use glam::Vec3;
use hammerite_core::extent::{Sky, is_under_open_sky};

use super::Level;

impl Sky for Level {
    fn is_outdoors(&self, ear: Vec3) -> bool {
        is_under_open_sky(self.router.open_point(self.space.to_level(ear)), self.router.obstacles())
    }

    fn is_over(&self, point: Vec3) -> bool {
        is_under_open_sky(self.space.to_level(point), self.router.obstacles())
    }

    fn points_outside(&mut self, ear: Vec3, radius: f32) -> Vec<Vec3> {
        self.router.apply_changes();
        let (ear, versions) = (self.space.to_level(ear), self.router.versions());
        let points =
            self.roofs.points_outside((ear, radius), self.router.obstacles(), |at, near| versions.near(at, near));
        points.into_iter().map(|point| self.space.to_world(point)).collect()
    }
}
