//! A collider's shape in its own space. Every shape is made of triangles; a box also has quicker tests.

use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock, OnceLock};

use glam::{Vec2, Vec3, Vec3A};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::shape::{Ball, Capsule, Cylinder};
use parry3d::transformation::try_convex_hull;

use super::bounds::{Bounds, Segment, visit_tree};
use super::edits;
use super::height_map::{HeightMap, is_height};

/// Counter-clockwise, seen from outside.
pub type Triangle = [Vec3; 3];

pub const CUBE_CORNERS: [Vec3; 8] = {
    let mut corners = [Vec3::ZERO; 8];
    let mut at = 0;
    while at < 8 {
        corners[at] = Vec3::new((at & 1) as f32 * 2.0 - 1.0, (at & 2) as f32 - 1.0, (at & 4) as f32 / 2.0 - 1.0);
        at += 1;
    }
    corners
};
const CUBE_FACES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
const CUBE_BOUNDS: Bounds = Bounds { low: Vec3A::NEG_ONE, high: Vec3A::ONE };
/// A round shape has this many sides, which keeps within half a percent of its radius.
const ROUND_SIDES: u32 = 32;
/// Triangles overlap by this share of their size, so that no line slips between two of them.
const OVERLAP: f32 = 1e-5;
/// A hull that is thinner than this share of its size is flat.
const FLAT: f32 = 2e-4;

/// A flat shape stands this far up and down from its plane, which is too far for any point to leave it that way.
const PRISM_HEIGHT: f32 = 8.0;

/// A convex outline on the plan. It may be given in either winding, and a shape has it counter-clockwise.
pub type Footprint = Vec<Vec2>;

pub struct Shape {
    form: Form,
    /// Of a shape in a 2D level. Empty for any other.
    footprints: Vec<Footprint>,
    bounds: Bounds,
    /// Of the triangles or the patches. It is made when it is first needed, which is mostly on a worker thread.
    tree: OnceLock<Bvh>,
}

enum Form {
    /// From -1 to 1 on each axis.
    Cube,
    Convex(Vec<Triangle>),
    /// Triangles that need not enclose anything.
    Surface {
        triangles: Vec<Triangle>,
        /// Bodies collide with their backs too, so what they enclose may be a room.
        is_two_sided: bool,
    },
    Heights(HeightMap),
}

impl Shape {
    /// From -1 to 1 on each axis. A collider's pose gives it its size.
    pub fn cube() -> Arc<Self> {
        static CUBE: LazyLock<Arc<Shape>> = LazyLock::new(|| Shape::new(Form::Cube, CUBE_BOUNDS));
        CUBE.clone()
    }

    /// Of radius 1.
    pub fn ball() -> Arc<Self> {
        static BALL: LazyLock<Arc<Shape>> =
            LazyLock::new(|| Shape::convex(Ball::new(1.0).to_trimesh(ROUND_SIDES, ROUND_SIDES / 2)));
        BALL.clone()
    }

    /// Of radius 1, from -1 to 1 along y.
    pub fn cylinder() -> Arc<Self> {
        static CYLINDER: LazyLock<Arc<Shape>> =
            LazyLock::new(|| Shape::convex(Cylinder::new(1.0, 1.0).to_trimesh(ROUND_SIDES)));
        CYLINDER.clone()
    }

    /// Along y. `height` includes the caps.
    pub fn capsule(radius: f32, height: f32) -> Arc<Self> {
        Self::convex(Capsule::new_y((height / 2.0 - radius).max(0.0), radius).to_trimesh(ROUND_SIDES, ROUND_SIDES / 2))
    }

    /// The convex hull. None for points that span no area.
    pub fn hull(points: &[Vec3]) -> Option<Arc<Self>> {
        let mut finite: Vec<Vec3> = points.iter().copied().filter(|point| point.is_finite()).collect();
        // The library's hull of points in one plane may lack half of its face.
        if let Some(aside) = thickening_of(&finite) {
            finite = finite.iter().flat_map(|&point| [point - aside, point + aside]).collect();
        }
        try_convex_hull(&finite).ok().map(Self::convex)
    }

    pub fn surface(mut triangles: Vec<Triangle>, is_two_sided: bool) -> Arc<Self> {
        triangles.retain(|triangle| triangle.iter().all(|corner| corner.is_finite()));
        let bounds = Bounds::of(triangles.iter().flatten().copied());
        Self::new(Form::Surface { triangles, is_two_sided }, bounds)
    }

    /// Rows along x, one unit apart and centred on the origin. NaN is a hole. None unless there are two rows of two.
    pub fn height_map(width: usize, heights: Vec<f32>) -> Option<Arc<Self>> {
        let map = HeightMap::new(width, heights)?;
        let bounds = map.bounds();
        Some(Self::new(Form::Heights(map), bounds))
    }

    /// The upright walls round some outlines. None if they have no area.
    pub fn prisms(mut footprints: Vec<Footprint>) -> Option<Arc<Self>> {
        let area = |outline: &Footprint| sides_of(outline).map(|(a, b)| (a - outline[0]).perp_dot(b - a)).sum::<f32>();
        footprints.retain(|outline| area(outline).is_finite() && area(outline) != 0.0);
        let mut triangles = Vec::new();
        for outline in &mut footprints {
            if area(outline) < 0.0 {
                outline.reverse();
            }
            for (a, b) in sides_of(outline) {
                triangles.extend([face_over(a, b), [raised(a, -1.0), raised(b, 1.0), raised(b, -1.0)]]);
            }
        }
        let bounds = Bounds::of(triangles.iter().flatten().copied());
        let form = if footprints.len() == 1 {
            Form::Convex(triangles)
        } else {
            Form::Surface { triangles, is_two_sided: false }
        };
        (!footprints.is_empty()).then(|| Arc::new(Self { form, footprints, bounds, tree: OnceLock::new() }))
    }

    pub fn footprints(&self) -> &[Footprint] {
        &self.footprints
    }

    fn new(form: Form, bounds: Bounds) -> Arc<Self> {
        Arc::new(Self { form, footprints: Vec::new(), bounds, tree: OnceLock::new() })
    }

    fn convex((points, faces): (Vec<Vec3>, Vec<[u32; 3]>)) -> Arc<Self> {
        let middle = points.iter().sum::<Vec3>() / points.len() as f32;
        let facing_out = |face: &[u32; 3]| {
            let [a, b, c] = face.map(|corner| points[corner as usize]);
            if (b - a).cross(c - a).dot(a - middle) < 0.0 { [a, c, b] } else { [a, b, c] }
        };
        Self::new(Form::Convex(faces.iter().map(facing_out).collect()), Bounds::of(points.iter().copied()))
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn is_cube(&self) -> bool {
        matches!(self.form, Form::Cube)
    }

    /// Whether it has an inside for certain.
    pub fn is_solid(&self) -> bool {
        matches!(self.form, Form::Cube | Form::Convex(_))
    }

    /// Whether it is a mesh of any form, which may have many parts.
    pub fn is_surface(&self) -> bool {
        matches!(self.form, Form::Surface { .. })
    }

    /// Whether what it encloses is no place for a body to be in, however wide it is.
    pub fn is_shell(&self) -> bool {
        matches!(self.form, Form::Surface { is_two_sided: false, .. })
    }

    /// Whether it is a mesh or a height map, whose edits can be followed face by face.
    pub fn can_be_edited(&self) -> bool {
        matches!(self.form, Form::Surface { .. } | Form::Heights(_))
    }

    /// Whether one of its footprints holds the point.
    pub fn covers(&self, point: Vec2) -> bool {
        self.footprints.iter().any(|outline| sides_of(outline).all(|(a, b)| (b - a).perp_dot(point - a) >= 0.0))
    }

    /// Makes its tree now, so that the first line to meet it need not.
    pub fn prepare(&self) {
        let _ = self.visit_triangles(|_| false, |_| ControlFlow::Continue(()));
    }

    pub fn bytes(&self) -> usize {
        let data = match &self.form {
            Form::Cube => 0,
            Form::Convex(triangles) | Form::Surface { triangles, .. } => size_of_val(&**triangles),
            Form::Heights(map) => map.bytes(),
        };
        data + self.tree.get().map_or(0, Bvh::heap_memory_size)
    }

    /// Boxes that hold each face that only one of the two has. None unless both are meshes or height maps of one kind.
    pub(super) fn differences_from(&self, other: &Self) -> Option<Vec<Bounds>> {
        // The inside of a flat shape counts too.
        let is_same_kind =
            self.is_shell() == other.is_shell() && self.footprints.is_empty() && other.footprints.is_empty();
        match (&self.form, &other.form) {
            (Form::Heights(own), Form::Heights(other)) => own.differences_from(other).map(edits::gathered),
            (Form::Surface { triangles: own, .. }, Form::Surface { triangles: other, .. }) if is_same_kind => {
                Some(edits::gathered(edits::of_triangles(own, other)))
            }
            _ => None,
        }
    }

    /// Visits at least the triangles whose bounds `is_near` accepts.
    pub(super) fn visit_triangles(
        &self,
        is_near: impl Fn(Bounds) -> bool,
        mut visit: impl FnMut(Triangle) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match &self.form {
            Form::Cube => CUBE_FACES.iter().try_for_each(|face| {
                let [a, b, c, d] = face.map(|corner| CUBE_CORNERS[corner]);
                visit([a, b, c])?;
                visit([a, c, d])
            }),
            Form::Convex(triangles) | Form::Surface { triangles, .. } => {
                let tree = self.tree(|| triangles.iter().map(|&triangle| Bounds::of(triangle)));
                visit_tree(tree, is_near, |number| visit(triangles[number as usize]))
            }
            Form::Heights(map) => {
                let tree = self.tree(|| map.patch_bounds());
                visit_tree(tree, &is_near, |patch| {
                    let mut near = map.cells_of(patch as usize).filter(|&cell| is_near(Bounds::of(cell)));
                    near.try_for_each(|[a, b, c, d]| {
                        let mut whole = [[a, c, b], [b, c, d]].into_iter().filter(|half| !is_hole(half));
                        whole.try_for_each(&mut visit)
                    })
                })
            }
        }
    }

    /// For each face that the segment passes, gives `visit` the share of the segment, the outward normal of any length,
    /// and the triangle, which a cube has none of.
    pub(super) fn cast(
        &self,
        segment: &Segment,
        mut visit: impl FnMut(f32, Vec3A, Option<Triangle>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.is_cube() {
            return cast_at_cube(segment, |share, normal| visit(share, normal, None));
        }
        self.visit_triangles(
            |bounds| segment.touches(bounds),
            |triangle| match cast_at_triangle(segment, triangle) {
                Some((share, normal)) => visit(share, normal, Some(triangle)),
                None => ControlFlow::Continue(()),
            },
        )
    }

    fn tree<Items: Iterator<Item = Bounds>>(&self, items: impl FnOnce() -> Items) -> &Bvh {
        self.tree.get_or_init(|| {
            let filled = items().enumerate().filter(|(_, bounds)| !bounds.is_empty());
            let mut leaves: Vec<_> = filled.map(|(number, bounds)| (number, bounds.to_parry())).collect();
            // The library numbers the leaves of a tree of one or two by their place in the list.
            if leaves.len() > 2 {
                return Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
            }
            let mut tree = Bvh::new();
            for (number, bounds) in leaves.drain(..) {
                tree.insert(bounds, number as u32);
            }
            tree
        })
    }
}

/// For points that lie in one plane: a short step out of it.
fn thickening_of(points: &[Vec3]) -> Option<Vec3> {
    let first = *points.first()?;
    let longest = |of: &dyn Fn(Vec3) -> Vec3| {
        points.iter().map(|&point| of(point - first)).max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    };
    let along = longest(&|offset| offset)?;
    let normal = longest(&|offset| along.cross(offset))?.try_normalize()?;
    let step = FLAT * along.length();
    points.iter().all(|&point| (point - first).dot(normal).abs() < step).then_some(normal * step)
}

/// One of the two triangles that stand on a side of a footprint.
pub fn face_over(from: Vec2, to: Vec2) -> Triangle {
    [raised(from, -1.0), raised(from, 1.0), raised(to, 1.0)]
}

fn raised(corner: Vec2, side: f32) -> Vec3 {
    Vec3::new(corner.x, side * PRISM_HEIGHT, corner.y)
}

fn sides_of(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

fn is_hole(triangle: &Triangle) -> bool {
    !triangle.iter().all(|corner| is_height(corner.y))
}

fn cast_at_cube(segment: &Segment, mut visit: impl FnMut(f32, Vec3A) -> ControlFlow<()>) -> ControlFlow<()> {
    let (enters, leaves) = segment.spans(CUBE_BOUNDS);
    let (enter, leave) = (enters.max_element(), leaves.min_element());
    if enter.max(0.0) > leave.min(1.0) {
        return ControlFlow::Continue(());
    }
    let forward = |axis: usize| Vec3A::AXES[axis] * segment.along[axis].signum();
    // A segment that is wholly inside passes no face, and is not clear either.
    if enter >= 0.0 || leave > 1.0 {
        visit(enter.max(0.0), -forward(enters.max_position()))?;
    }
    if leave <= 1.0 {
        visit(leave, forward(leaves.min_position()))?;
    }
    ControlFlow::Continue(())
}

/// Möller and Trumbore's test, from either side.
fn cast_at_triangle(segment: &Segment, triangle: Triangle) -> Option<(f32, Vec3A)> {
    let [a, b, c] = triangle.map(Vec3A::from);
    let (first, second, to_start) = (b - a, c - a, segment.from - a);
    let normal = first.cross(second);
    let scale = -segment.along.dot(normal).recip();
    let turned = to_start.cross(segment.along);
    let (u, v, share) = (second.dot(turned) * scale, -first.dot(turned) * scale, to_start.dot(normal) * scale);
    let is_inside = u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP;
    (is_inside && (0.0..=1.0).contains(&share)).then_some((share, normal))
}
