//! Finds the voxels that a triangle or a box touches, by the separating axis test, a row at a time.

use glam::{DVec3, IVec3, Vec3};
use smallvec::SmallVec;

use super::voxels::{SIDE, Voxels};
use crate::geometry::{Bounds, CUBE_CORNERS, Obstacles, Triangle};

/// Voxels count as larger by this share of their size, so that a line through free ones clears every surface.
pub const MARGIN: f64 = 0.02;

/// From the level's space to that of one block, in which a voxel is 1 wide.
pub struct BlockSpace {
    origin: DVec3,
    voxel: f64,
}

impl BlockSpace {
    pub fn new(block: IVec3, voxel: f32) -> Self {
        Self { origin: block.as_dvec3() * f64::from(SIDE), voxel: voxel.into() }
    }

    pub fn local(&self, point: Vec3) -> DVec3 {
        point.as_dvec3() / self.voxel - self.origin
    }

    pub fn bounds(&self) -> Bounds {
        let corners = [-2.0 * MARGIN, f64::from(SIDE) + 2.0 * MARGIN];
        Bounds::of(corners.map(|corner| ((self.origin + corner) * self.voxel).as_vec3()))
    }
}

/// The voxels of a block that no collider and no portal touches.
pub fn free_voxels(space: &BlockSpace, obstacles: &Obstacles) -> Voxels {
    let (bounds, mut free) = (space.bounds(), Voxels::ALL);
    let mut clear = |y: usize, z: usize, row: u16| free.0[y][z] &= !row;
    obstacles.colliders.visit(
        |other| other.touches(bounds),
        |collider| {
            if collider.shape.is_cube() {
                let corners = CUBE_CORNERS.map(|corner| space.local(collider.pose.transform_point3(corner)));
                visit_box_rows(&corners, &mut clear);
            } else {
                collider.visit_triangles(bounds, |triangle| {
                    if !obstacles.colliders.is_bar_in_mesh(collider, triangle) {
                        visit_triangle_rows(triangle.map(|corner| space.local(corner)), &mut clear);
                    }
                });
            }
        },
    );
    for triangle in portal_triangles(bounds, obstacles) {
        visit_triangle_rows(triangle.map(|corner| space.local(corner)), &mut clear);
    }
    free
}

pub fn portal_triangles(bounds: Bounds, obstacles: &Obstacles) -> impl Iterator<Item = Triangle> {
    obstacles.portals_near(bounds).into_iter().flat_map(|portal| {
        let [a, b, c, d] = obstacles.doorway(portal).corners();
        [[a, b, c], [a, c, d]]
    })
}

/// Gives `visit` the y, the z and the bits of each row that the triangle touches.
pub fn visit_triangle_rows(corners: [DVec3; 3], visit: impl FnMut(usize, usize, u16)) {
    let [a, b, c] = corners;
    visit_rows(&corners, &[(b - a).cross(c - a)], [b - a, c - b, a - c], visit);
}

fn visit_box_rows(corners: &[DVec3; 8], visit: impl FnMut(usize, usize, u16)) {
    let [x, y, z] = [1, 2, 4].map(|corner| corners[corner] - corners[0]);
    visit_rows(corners, &[x.cross(y), y.cross(z), z.cross(x)], [x, y, z], visit);
}

/// For the convex hull of `corners`, whose faces have `normals` and whose edges run along `edges`.
fn visit_rows(corners: &[DVec3], normals: &[DVec3], edges: [DVec3; 3], mut visit: impl FnMut(usize, usize, u16)) {
    // Along an axis, the middles of the touched voxels lie between these two.
    let span = |axis: DVec3| {
        let along = corners.iter().map(|&corner| axis.dot(corner - 0.5));
        let (low, high) = along.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let radius = axis.abs().element_sum() * (0.5 + MARGIN);
        (low - radius, high + radius)
    };
    let [xs, ys, zs] = DVec3::AXES.map(span).map(|(low, high)| (low.ceil().max(0.0), high.floor().min(15.0)));
    if [xs, ys, zs].iter().any(|(low, high)| low > high) {
        return;
    }
    let axes =
        normals.iter().copied().chain(edges.into_iter().flat_map(|edge| DVec3::AXES.map(|axis| axis.cross(edge))));
    let is_slanted = |axis: &DVec3| axis.abs().element_sum() > axis.abs().max_element() * (1.0 + 1e-9);
    // Each bounds x by a linear function of y and z. An axis across the rows leaves all of a row or none of it.
    let limit = |axis: DVec3| {
        let axis = axis / axis.abs().max_element() * axis.x.signum();
        let ((low, high), scale) = (span(axis), axis.x.max(1e-12).recip());
        (axis.y * scale, axis.z * scale, low * scale, high * scale)
    };
    let limits: SmallVec<[_; 12]> = axes.filter(is_slanted).map(limit).collect();
    for y in ys.0 as usize..=ys.1 as usize {
        for z in zs.0 as usize..=zs.1 as usize {
            let (mut first, mut last) = xs;
            for &(per_y, per_z, low, high) in &limits {
                let offset = per_y * y as f64 + per_z * z as f64;
                (first, last) = (first.max(low - offset), last.min(high - offset));
            }
            if first <= last {
                let from_first = u32::MAX << (16 - (16.0 - first) as u32);
                visit(y, z, (from_first & u32::MAX >> (31 - last as u32)) as u16);
            }
        }
    }
}
