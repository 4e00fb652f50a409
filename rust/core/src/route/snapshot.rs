//! All that a search reads. A clone is cheap, and stays as it is while the game changes the level.

use std::sync::Arc;

use glam::Vec3;

use super::rules::Rules;
use crate::geometry::{Door, Obstacles};
use crate::medium::{Described, Medium};
use crate::walk::NavigationMesh;

pub struct Snapshot {
    pub rules: Rules,
    pub obstacles: Arc<Obstacles>,
    /// In the order of the portals' numbers.
    pub doors: Arc<Vec<Door>>,
    pub medium: Box<dyn Medium>,
    pub mesh: NavigationMesh,
}

impl Snapshot {
    /// For a point in the open.
    pub fn described_at(&self, point: Vec3) -> Described {
        if !self.mesh.exists() {
            Described::Everything
        } else if self.obstacles.colliders.is_empty() {
            Described::Nothing
        } else {
            self.medium.described_at(point, &self.mesh, &self.obstacles)
        }
    }
}

impl Clone for Snapshot {
    fn clone(&self) -> Self {
        let (obstacles, doors, mesh) = (self.obstacles.clone(), self.doors.clone(), self.mesh.clone());
        Self { rules: self.rules, obstacles, doors, medium: self.medium.copy(), mesh }
    }
}
