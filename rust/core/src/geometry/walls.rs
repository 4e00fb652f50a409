//! The walls that a straight line passes through.

use std::ops::ControlFlow;

use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use super::collider::Hit;
use super::obstacles::Obstacles;

/// Faces of one object that are nearer to each other than this, and face the same way, are one face.
const SAME_FACE: f32 = 0.005;
/// Walls with less than so many metres between them are one.
const SAME_WALL: f32 = 0.03;

#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// Of the colliders that it is made of, in order.
    pub owners: SmallVec<[u64; 2]>,
    /// How far along the line it begins.
    start: f32,
    /// How far the line runs inside it. 0 for a face with no other side.
    pub thickness: f32,
}

/// From the line's start on. The doors of the portals on the line are no walls.
pub fn walls_between(from: Vec3, to: Vec3, obstacles: &Obstacles) -> Vec<Wall> {
    let mut hits = Vec::new();
    let _ = obstacles.visit_wall_faces(from, to, |hit| {
        hits.push(hit);
        ControlFlow::Continue(())
    });
    let is_entry = |hit: &Hit| hit.normal.dot(to - from) < 0.0;
    let between = |first: &Hit, second: &Hit| (second.share - first.share) * from.distance(to);
    hits.sort_by(|a, b| a.share.total_cmp(&b.share));
    hits.dedup_by(|b, a| a.owner == b.owner && is_entry(a) == is_entry(b) && between(a, b) < SAME_FACE);

    let mut walls: Vec<Wall> = Vec::new();
    let mut entered: Vec<(usize, Hit)> = Vec::new();
    for hit in hits {
        let entry = entered.iter().position(|(_, entry)| entry.owner == hit.owner).filter(|_| !is_entry(&hit));
        if let Some((wall, entry)) = entry.map(|at| entered.remove(at)) {
            walls[wall].thickness = between(&entry, &hit);
            continue;
        }
        if is_entry(&hit) {
            entered.push((walls.len(), hit));
        }
        walls.push(Wall { owners: smallvec![hit.owner], start: hit.share * from.distance(to), thickness: 0.0 });
    }
    walls.dedup_by(|next, wall| {
        let is_one = next.start - wall.start - wall.thickness < SAME_WALL;
        if is_one {
            wall.owners.append(&mut next.owners);
            wall.thickness = wall.thickness.max(next.start + next.thickness - wall.start);
        }
        is_one
    });
    walls
}
