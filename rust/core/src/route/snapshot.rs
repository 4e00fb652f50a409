//! All that a search reads. A clone is cheap, and stays as it is while the game changes the level.

use std::sync::Arc;

use glam::Vec3;

use super::links::{Shortcuts, SoundLink};
use super::rules::Rules;
use crate::geometry::{Door, Obstacles};
use crate::medium::{AirSettings, Described, Medium};
use crate::walk::NavigationMesh;

pub struct Snapshot {
    pub rules: Rules,
    pub air: AirSettings,
    pub obstacles: Arc<Obstacles>,
    /// In the order of the portals' numbers.
    pub doors: Arc<Vec<Door>>,
    /// Those that are the addon's own. The game's navigation links are the mesh's.
    pub links: Arc<[SoundLink]>,
    pub shortcuts: Shortcuts,
    pub medium: Box<dyn Medium>,
    pub mesh: NavigationMesh,
}

impl Snapshot {
    pub fn has_links(&self) -> bool {
        !self.links.is_empty() || !self.mesh.links().all.is_empty()
    }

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
        let (links, shortcuts) = (self.links.clone(), self.shortcuts.clone());
        Self { rules: self.rules, air: self.air, obstacles, doors, links, shortcuts, medium: self.medium.copy(), mesh }
    }
}
