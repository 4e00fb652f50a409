//! Finds where a leaf shuts: as it stands, or swung or slid into a doorway beside it. The closest fit wins.

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::slab::{PARALLEL, Slab};
use super::walls::{Jamb, MAX_GAP, Walls, are_square};
use crate::geometry::Colliders;

// A misfit is the sum of the gaps round a leaf, in metres, and of these.
/// For a side that has no wall beside it, where it needs none.
const NO_WALL: f32 = 0.4;
/// For a jamb that is no part of a wall in the leaf's plane, and for one that is a second leaf's width away.
const LONE_JAMB: f32 = 0.1;
const HALF_DOORWAY: f32 = 0.1;
/// For a leaf that stands at an angle to all walls near it.
const ASKEW: f32 = 0.2;
/// For having to be moved. A slide is less likely than a swing round a node, and more than one round a bare edge.
const MOVED: f32 = 0.08;
const SLID: f32 = 0.02;
const NO_HINGE: f32 = 0.04;

/// In metres: a leaf with less between it and its two jambs is shut, and no other place is tried.
const SNUG: f32 = 0.08;
/// A body that moves and is wider than so many metres is a wall, unless it is let into one.
const MAX_UNNAMED_WIDTH: f32 = 3.0;
/// An upright body that is lower than so many metres is no door by the name of a node above it.
const MIN_UNNAMED_HEIGHT: f32 = 1.2;
/// One that is lower than so many metres does not close an opening that goes on above it.
const HEAD_HEIGHT: f32 = 1.7;
/// The doorway of a leaf that has slid aside is looked for so many times its size away, and so many metres behind it.
const SLIDES: [f32; 6] = [0.4, -0.4, 0.85, -0.85, 1.3, -1.3];
const RAIL_DEPTHS: [f32; 5] = [0.0, 0.15, -0.15, 0.3, -0.3];

/// What says that a body is a door, from the weakest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The name of a node that has other bodies under it too, which may be a frame or a whole room.
    NamedAbove,
    /// It is made to move, as a lift is too.
    Moves,
    /// Its own name, or a joint.
    Named,
    /// The game has said so.
    Marked,
}

pub struct Surroundings<'a> {
    pub colliders: &'a Colliders,
    /// Whether the colliders of an owner may be a jamb.
    pub is_wall: &'a dyn Fn(u64) -> bool,
    /// The origins of the nodes that the leaf may turn round.
    pub pivots: &'a [Vec3],
    /// Whether a leaf of the same size is near, which may close the other half of a doorway.
    pub has_twin: bool,
}

pub struct Shut {
    pub slab: Slab,
    /// What takes the leaf there. None if it is there now.
    pub motion: Option<Affine3A>,
    /// The owner of a jamb's collider.
    pub jamb: Option<u64>,
    misfit: f32,
}

impl Surroundings<'_> {
    /// None if it closes no opening as it stands.
    pub fn shut_as_it_stands(&self, slab: &Slab, evidence: Evidence) -> Option<Shut> {
        self.fit(slab, None, evidence).map(|(shut, _)| shut)
    }

    /// None if there is no opening that it would close.
    pub fn shut(&self, slab: &Slab, evidence: Evidence) -> Option<Shut> {
        if !may_be_door(slab, evidence) {
            return None;
        }
        let standing = match self.fit(slab, None, evidence) {
            Some((shut, true)) => return Some(shut),
            fit => fit.map(|(shut, _)| shut),
        };
        let askewness = self.askewness(slab);
        let standing = standing.map(|shut| Shut { misfit: shut.misfit + askewness, ..shut });
        let slides = self.slides(slab).into_iter().map(|slide| (Affine3A::from_translation(slide), SLID + askewness));
        let moved = self.swings(slab).into_iter().chain(slides).filter_map(|(motion, doubt)| {
            let (shut, _) = self.fit(&slab.moved(&motion), Some(motion), evidence)?;
            Some(Shut { misfit: shut.misfit + MOVED + doubt, ..shut })
        });
        let best = standing.into_iter().chain(moved).min_by(|a, b| a.misfit.total_cmp(&b.misfit));
        best.or((evidence == Evidence::Marked).then_some(Shut { slab: *slab, motion: None, jamb: None, misfit: 0.0 }))
    }

    fn walls(&self) -> Walls<'_> {
        Walls { colliders: self.colliders, counts: self.is_wall }
    }

    /// With whether it is snug.
    fn fit(&self, slab: &Slab, motion: Option<Affine3A>, evidence: Evidence) -> Option<(Shut, bool)> {
        let (walls, width) = (self.walls(), 2.0 * slab.frame.half_size.x);
        if !may_be_door(slab, evidence) || !walls.leave_open(slab) {
            return None;
        }
        let jamb_at = |side: Vec2| {
            let past_twin = || {
                let far = walls.jamb(slab, side, width + MAX_GAP).filter(|far| far.gap > width - MAX_GAP)?;
                Some(Jamb { gap: (far.gap - width).abs() + HALF_DOORWAY, is_square: false, ..far })
            };
            let near = walls.jamb(slab, side, MAX_GAP);
            near.map(|near| (near, true)).or_else(|| Some((self.has_twin.then(past_twin)??, false)))
        };
        let [(left, is_left_near), (right, is_right_near)] = [jamb_at(Vec2::NEG_X)?, jamb_at(Vec2::X)?];
        let ends = [Vec2::NEG_Y, Vec2::Y].map(|side| walls.jamb(slab, side, MAX_GAP).map(|jamb| jamb.gap));
        let needs_frame = evidence == Evidence::NamedAbove || evidence == Evidence::Moves && width > MAX_UNNAMED_WIDTH;
        if !is_left_near && !is_right_near || slab.lies_flat() && ends == [None; 2] || needs_frame && !walls.frame(slab)
        {
            return None;
        }
        if ends[1].is_none() && 2.0 * slab.frame.half_size.y < HEAD_HEIGHT && walls.rise_over(slab) {
            return None;
        }
        let lone_jambs = [Vec2::NEG_X, Vec2::X].into_iter().filter(|&side| !walls.run_on(slab, side)).count();
        let at_ends: f32 = ends.into_iter().map(|gap| gap.unwrap_or(NO_WALL)).sum();
        let misfit = left.gap + right.gap + at_ends + lone_jambs as f32 * LONE_JAMB;
        let is_snug = left.is_square && right.is_square && left.gap + right.gap < SNUG && ends[0].is_none_or(|it| it < SNUG)
            // One that has risen has the same jambs, and nothing under it.
            && (ends[0].is_some() || ends[1].is_none());
        let jamb = Some(if is_left_near { left.owner } else { right.owner });
        Some((Shut { slab: *slab, motion, jamb, misfit }, is_snug))
    }

    fn askewness(&self, slab: &Slab) -> f32 {
        let is_square_at = |side: Vec2| {
            let normals = self.walls().normals_round(slab.frame.at(side * slab.frame.half_size), slab.frame.axes[1]);
            normals.into_iter().any(|normal| are_square(normal, slab.frame.normal()))
        };
        let is_upright = are_square(slab.frame.normal(), Vec3::Y);
        if is_upright && [Vec2::NEG_X, Vec2::X].into_iter().any(is_square_at) { 0.0 } else { ASKEW }
    }

    /// The swings round each edge that line the leaf up with a wall there, each with what speaks against it.
    fn swings(&self, Slab { frame, .. }: &Slab) -> Vec<(Affine3A, f32)> {
        let mut swings = Vec::new();
        for side in [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y] {
            let edge = frame.at(side * frame.half_size);
            let (axis, to_tip) = (frame.axes[usize::from(side.y == 0.0)], (frame.center - edge).normalize());
            let aside = |pivot: &Vec3| (pivot - edge).reject_from_normalized(axis).length();
            let pivot =
                self.pivots.iter().filter(|pivot| aside(pivot) < MAX_GAP).min_by(|a, b| aside(a).total_cmp(&aside(b)));
            let (pivot, doubt) = pivot.map_or((edge, NO_HINGE), |&pivot| (pivot, 0.0));
            for normal in self.walls().normals_round(edge, axis) {
                let directions = [normal, -normal, axis.cross(normal), normal.cross(axis)];
                for direction in directions.into_iter().filter(|direction| direction.dot(to_tip) < PARALLEL) {
                    let angle = to_tip.cross(direction).dot(axis).atan2(to_tip.dot(direction));
                    let turn = Affine3A::from_rotation_translation(Quat::from_axis_angle(axis, angle), pivot);
                    swings.push((turn * Affine3A::from_translation(-pivot), doubt));
                }
            }
        }
        swings
    }

    /// The slides that put the leaf between two walls that are about its size apart, or twice that for one of a pair.
    fn slides(&self, Slab { frame, .. }: &Slab) -> Vec<Vec3> {
        let mut slides = Vec::<Vec3>::new();
        for (along, size) in frame.axes.into_iter().zip((2.0 * frame.half_size).to_array()) {
            for (offset, depth) in SLIDES.into_iter().flat_map(|share| RAIL_DEPTHS.map(|depth| (share * size, depth))) {
                let from = frame.center + along * offset + frame.normal() * depth;
                let room = |toward: Vec3| self.walls().room_along(from, toward, 2.0 * size + MAX_GAP).map(|it| it.0);
                let Some((back, ahead)) = room(-along).and_then(|back| Some((back, room(along)?))) else { continue };
                let is_for_two = self.has_twin && back + ahead > 1.5 * size;
                let to_own_half = if is_for_two { -offset.signum() * size / 2.0 } else { 0.0 };
                let slide = along * (offset + (ahead - back) / 2.0 + to_own_half);
                if slides.iter().all(|other| other.distance(slide) > 0.01) {
                    slides.push(slide);
                }
            }
        }
        slides
    }
}

/// A lift's floor and the wall over a door close an opening too.
fn may_be_door(slab: &Slab, evidence: Evidence) -> bool {
    match evidence {
        Evidence::NamedAbove => slab.lies_flat() || 2.0 * slab.frame.half_size.y >= MIN_UNNAMED_HEIGHT,
        Evidence::Moves => !slab.lies_flat(),
        Evidence::Named | Evidence::Marked => true,
    }
}
