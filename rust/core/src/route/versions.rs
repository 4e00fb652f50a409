//! When each part of the level last changed, so that a door which swings renews only the routes near it.

use glam::{IVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::geometry::{Bounds, squares_between};

/// Changes are noted by squares of the plan this wide.
const SQUARE: f32 = 8.0;
/// A change that covers more squares than this counts everywhere. So do all of them, once there are too many to keep.
const MAX_SQUARES_OF_A_CHANGE: i64 = 256;
const MAX_SQUARES: usize = 4096;

#[derive(Default)]
pub struct Versions {
    latest: u64,
    /// Of the last change that counts everywhere.
    everywhere: u64,
    /// Of the later changes.
    squares: FxHashMap<IVec2, u64>,
}

impl Versions {
    pub fn latest(&self) -> u64 {
        self.latest
    }

    pub fn note(&mut self, change: Bounds) {
        let [first, last] = squares_of(change);
        if count(first, last) > MAX_SQUARES_OF_A_CHANGE || self.squares.len() > MAX_SQUARES {
            return self.note_everywhere();
        }
        self.latest += 1;
        self.squares.extend(squares_between(first, last).map(|square| (square, self.latest)));
    }

    pub fn note_all(&mut self, changes: Vec<Bounds>) {
        changes.into_iter().for_each(|change| self.note(change));
    }

    pub fn note_everywhere(&mut self) {
        self.latest += 1;
        self.everywhere = self.latest;
        self.squares.clear();
    }

    /// Of the last change within `radius` of `center`. The radius may be infinite.
    pub fn near(&self, center: Vec3, radius: f32) -> u64 {
        let [first, last] = squares_of(Bounds::around(center, radius));
        let latest = if count(first, last) < self.squares.len() as i64 {
            squares_between(first, last).filter_map(|square| self.squares.get(&square)).max()
        } else {
            let inside = self.squares.iter().filter(|(square, _)| (square.cmpge(first) & square.cmple(last)).all());
            inside.map(|(_, version)| version).max()
        };
        latest.copied().unwrap_or(self.everywhere)
    }
}

fn squares_of(bounds: Bounds) -> [IVec2; 2] {
    let farthest = glam::Vec2::splat(1e8);
    [bounds.low, bounds.high].map(|corner| (corner.xz() / SQUARE).floor().clamp(-farthest, farthest).as_ivec2())
}

fn count(first: IVec2, last: IVec2) -> i64 {
    (last - first + 1).as_i64vec2().element_product()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_counts_only_near_it_however_often_it_comes() {
        let (mut versions, far) = (Versions::default(), Vec3::X * 100.0);
        versions.note(Bounds::around(Vec3::ZERO, 1.0));
        let here = versions.near(Vec3::ZERO, 20.0);
        for _ in 0..10_000 {
            versions.note(Bounds::around(far, 1.0));
        }
        assert_eq!(versions.near(Vec3::ZERO, 20.0), here);
        assert_eq!([100.0, f32::INFINITY].map(|radius| versions.near(Vec3::ZERO, radius)), [versions.latest(); 2]);
        versions.note(Bounds::around(far * 100.0, 5000.0));
        assert_ne!(versions.near(Vec3::ZERO, 20.0), here);
    }
}
