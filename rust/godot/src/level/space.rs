//! The space that the copy of the level is kept in. It moves with the level, so that a shifted origin or a sailing
//! ship changes one transform, and no block of air or polygon of the mesh.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use godot::prelude::*;
use hammerite_core::geometry::{Bounds, Frame, rounding_at};
use hammerite_core::mesh::Region;
use hammerite_core::route::Route;

use crate::support::convert::{inverse_of, to_affine, to_core, to_godot};

/// Rounding turns an axis of length 1 by less than this.
const SAME_AXIS: f32 = 4e-6;
/// The cosine of the largest tilt that the space follows. Its own up has to stay near the world's.
const MAX_TILT: f32 = 0.7;
/// So many navigation regions stand for all, and so many vertices for one.
pub const REGION_WITNESSES: usize = 4;
const SAMPLED_VERTICES: usize = 32;

/// A part of the level that has a vote on where the level is.
pub struct Witness {
    /// In the world.
    pub pose: Transform3D,
    /// As the copy has it.
    pub known: Affine3A,
    /// How much of the level it stands for, in square metres.
    pub weight: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct LevelSpace {
    to_world: Affine3A,
    to_level: Affine3A,
    /// Of the poses of nodes, by axis: 1 in 3D, and in 2D the size of a pixel. Points are given in metres.
    pub metres_per_unit: Vec3,
}

impl Witness {
    /// The first few of `count` regions, which come with their nodes' poses.
    pub fn of_regions<'a>(regions: impl Iterator<Item = (&'a Region, Transform3D)>, count: usize) -> Vec<Self> {
        let witness = |(region, pose): (&Region, Transform3D)| {
            let vertices = &region.polygons.vertices;
            let sample = vertices.iter().step_by(vertices.len() / SAMPLED_VERTICES + 1).copied();
            let area = Bounds::of(sample).moved(&region.transform).area();
            Self { pose, known: region.transform, weight: area * count.div_ceil(REGION_WITNESSES) as f32 }
        };
        regions.take(REGION_WITNESSES).map(witness).collect()
    }
}

impl Default for LevelSpace {
    fn default() -> Self {
        Self { to_world: Affine3A::IDENTITY, to_level: Affine3A::IDENTITY, metres_per_unit: Vec3::ONE }
    }
}

impl LevelSpace {
    /// Moves the space if most of the level has moved alike. It tilts only with all of it, since the sky tilts too.
    pub fn follow(&mut self, witnesses: &[Witness]) {
        let agrees =
            |space: &Self, witness: &Witness| space.follow_pose(witness.pose, Some(witness.known)) == witness.known;
        let has_majority = |space: &Self| {
            witnesses.iter().map(|it| if agrees(space, it) { it.weight } else { -it.weight }).sum::<f32>() > 0.0
        };
        if has_majority(self) {
            return;
        }
        let is_upright = |space: &Self| space.to_world.y_axis.abs_diff_eq(Vec3A::Y, SAME_AXIS);
        let may_be_taken = |space: &Self| {
            has_majority(space) && (is_upright(space) || witnesses.iter().all(|witness| agrees(space, witness)))
        };
        let mut proposals =
            witnesses.iter().filter_map(|it| self.moved(self.in_metres(it.pose) * inverse_of(it.known)?));
        *self = proposals.find(may_be_taken).unwrap_or(*self);
    }

    /// The pose in this space. It is `known` itself if that differs only by rounding.
    pub fn follow_pose(&self, in_world: Transform3D, known: Option<Affine3A>) -> Affine3A {
        let pose = self.to_level * self.in_metres(in_world);
        let is_same = |known: &Affine3A| {
            let scale = known.matrix3.abs().to_cols_array().into_iter().fold(0.0, f32::max);
            known.matrix3.abs_diff_eq(pose.matrix3, SAME_AXIS * scale)
                && self.is_same_point(known.translation.into(), pose.translation.into())
        };
        known.filter(is_same).unwrap_or(pose)
    }

    /// The same for a point.
    pub fn follow_point(&self, in_world: Vec3, known: Option<Vec3>) -> Vec3 {
        let point = self.to_level(in_world);
        known.filter(|&known| self.is_same_point(known, point)).unwrap_or(point)
    }

    /// The same for a portal.
    pub fn follow_frame(&self, in_world: &Frame, known: Option<&Frame>) -> Frame {
        let (across, stretch) = (in_world.axes[0] * self.metres_per_unit).normalize_and_length();
        let axes = [across, in_world.axes[1]].map(|axis| self.to_level.transform_vector3(axis));
        let half_size = in_world.half_size.with_x(in_world.half_size.x * stretch);
        let frame = Frame { center: self.to_level(in_world.center * self.metres_per_unit), axes, half_size };
        let is_same = |known: &&Frame| {
            self.is_same_point(known.center, frame.center)
                && (0..2).all(|axis| known.axes[axis].abs_diff_eq(axes[axis], SAME_AXIS))
                && known.half_size.abs_diff_eq(frame.half_size, SAME_AXIS * frame.half_size.max_element())
        };
        *known.filter(is_same).unwrap_or(&frame)
    }

    pub fn to_level(self, point: Vec3) -> Vec3 {
        self.to_level.transform_point3(point)
    }

    pub fn bounds_to_level(&self, bounds: Bounds) -> Bounds {
        bounds.moved(&self.to_level)
    }

    pub fn pose(self) -> Affine3A {
        self.to_world
    }

    pub fn to_world(self, point: Vec3) -> Vec3 {
        self.to_world.transform_point3(point)
    }

    /// For a point that a server is asked about: in the world, and in 2D in pixels.
    pub fn to_server(self, point: Vec3) -> Vector3 {
        to_godot(self.to_world(point) / self.metres_per_unit)
    }

    /// For a point that a server gives.
    pub fn of_server(self, point: Vector3) -> Vec3 {
        self.to_level(to_core(point) * self.metres_per_unit)
    }

    /// `ends` are the sound and the ear in the world, which the route gets back exactly.
    pub fn route_to_world(&self, route: &mut Route, ends: [Vec3; 2]) {
        if self.to_world == Affine3A::IDENTITY {
            return;
        }
        let (last, is_from_sound) = (route.points.len() - 1, route.apparent_position == route.points[0]);
        route.points.iter_mut().for_each(|point| *point = self.to_world(*point));
        [route.points[0], route.points[last]] = ends;
        route.apparent_position = if is_from_sound { ends[0] } else { self.to_world(route.apparent_position) };
    }

    /// None unless `to_world` only turns and moves, and leaves the level fairly upright.
    fn moved(&self, to_world: Affine3A) -> Option<Self> {
        let turn = to_world.matrix3;
        let is_rigid = (turn.transpose() * turn).abs_diff_eq(Mat3A::IDENTITY, 1e-4) && turn.determinant() > 0.0;
        (is_rigid && to_world.is_finite() && turn.y_axis.y > MAX_TILT).then(|| {
            let rigid =
                Affine3A::from_rotation_translation(Quat::from_mat3a(&turn).normalize(), to_world.translation.into());
            Self { to_world: rigid, to_level: rigid.inverse(), ..*self }
        })
    }

    fn in_metres(&self, pose: Transform3D) -> Affine3A {
        Affine3A::from_scale(self.metres_per_unit) * to_affine(pose)
    }

    fn is_same_point(&self, known: Vec3, now: Vec3) -> bool {
        known.abs_diff_eq(now, rounding_at(known) + rounding_at(self.to_world(known)))
    }
}
