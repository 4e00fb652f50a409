//! Tells whether the part of the level that an answer rests on has changed, so that a far door renews nothing.

use glam::Vec3;

use crate::world::map_handle::MapHandle;

/// Differs whenever any answer may.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct LevelStamp {
    /// Stands for the map, and for those of its settings that the level does not know.
    pub setup: u64,
    pub version: u64,
}

#[derive(Clone, Copy)]
pub struct Neighbourhood {
    center: Vec3,
    radius: f32,
    /// As of the answer, or of the last look since.
    stamp: LevelStamp,
    has_changed: bool,
}

impl Neighbourhood {
    /// For an answer that was asked for at `stamp`.
    pub fn new(stamp: LevelStamp, center: Vec3, radius: f32) -> Self {
        Self { center, radius, stamp, has_changed: false }
    }

    /// Asks the level only if that has changed anywhere.
    pub fn has_changed(&mut self, map: &MapHandle, stamp: LevelStamp) -> bool {
        if !self.has_changed && stamp != self.stamp {
            let version = || map.with(|map| Some(map.host.level.as_mut()?.version_near(self.center, self.radius)));
            self.has_changed = stamp.setup != self.stamp.setup
                || version().flatten().is_none_or(|version| version > self.stamp.version);
            self.stamp = stamp;
        }
        self.has_changed
    }
}
