//! A map's link nodes. Nothing tells when one moves, so each gets a look whenever the level is brought up to date.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use hammerite_core::route::{Router, Shortcuts, SoundLink};

use super::space::LevelSpace;
use crate::support::node_handle::NodeHandle;

/// As a link node has them.
#[derive(Clone, Copy)]
pub struct LinkSettings {
    /// Under the node, in its units.
    pub ends: [Vec3; 2],
    /// In metres. None for the straight distance.
    pub length: Option<f32>,
    pub muffling: f32,
}

#[derive(Default)]
pub struct LinkNodes {
    /// By their numbers in the registry, each with its last pose in the level's space.
    entries: BTreeMap<u64, (NodeHandle, LinkSettings, Option<Affine3A>)>,
    /// In the world.
    shortcuts: Shortcuts,
}

impl LinkNodes {
    pub fn put(&mut self, key: u64, node: NodeHandle, settings: LinkSettings) {
        self.entries.insert(key, (node, settings, None));
    }

    pub fn remove(&mut self, key: u64) {
        self.entries.remove(&key);
    }

    /// In the world, as of the last `update`.
    pub fn shortcuts(&self) -> &Shortcuts {
        &self.shortcuts
    }

    pub fn update(&mut self, router: &mut Router, space: &LevelSpace) {
        if self.entries.is_empty() && router.links().is_empty() {
            return;
        }
        let link_of = |(node, settings, known): &mut (NodeHandle, LinkSettings, Option<Affine3A>)| {
            let pose = *known.insert(space.follow_pose(node.transform()?, *known));
            let ends = settings.ends.map(|end| pose.transform_point3(end));
            let length = settings.length.unwrap_or(ends[0].distance(ends[1]));
            (ends[0] + ends[1]).is_finite().then_some(SoundLink { ends, length, muffling: settings.muffling })
        };
        router.set_links(&self.entries.values_mut().filter_map(link_of).collect::<Vec<_>>());
        self.shortcuts = router.shortcuts().moved(|end| space.to_world(end));
    }
}
