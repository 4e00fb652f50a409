//! Bars, railings and wire: what is thin and has a gap on all sides is in the way of no sound.
//!
//! A *rod* is a long thin collider, or such a part of a mesh. It is a *bar* where nothing else stands within a gap of
//! its own width, so the planks of a wall are none. That is judged in a few discs across it.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use glam::{Vec2, Vec3};
use parking_lot::RwLock;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::bounds::Bounds;
use super::colliders::{Collider, Colliders};
use super::shape::Triangle;

/// In metres: of the thickest rod.
const MAX_RADIUS: f32 = 0.1;
/// A rod is at least so many times as long as it is wide.
const SLENDERNESS: f32 = 2.5;
/// A bar has nothing else within so many times its radius, from its axis. A row of such bars is about half gaps or more.
const ROOM: f32 = 2.5;
/// The shares of its length at which a rod is judged. They are uneven, so that they do not all meet the crossbars.
const STATIONS: [f32; 6] = [0.47, 0.58, 0.33, 0.71, 0.22, 0.8];
/// A bar has room at so many of them.
const ROOMY_STATIONS: usize = 2;
/// A change this far from a rod, in metres, may make it a bar or stop it being one.
pub const REACH: f32 = MAX_RADIUS * ROOM;

#[derive(Clone, Copy)]
pub struct Rod {
    /// Of its axis.
    ends: [Vec3; 2],
    radius: f32,
    /// For each station: whether the rest of its own collider leaves it room there.
    has_room: [bool; STATIONS.len()],
}

/// For the faces of one mesh that have been asked about, and have a thin part behind them: the rod that each is part of.
#[derive(Default)]
pub struct MeshRods(RwLock<FxHashMap<u64, Option<Rod>>>);

/// The plane across a rod at one point.
struct Section {
    origin: Vec3,
    along: Vec3,
    axes: [Vec3; 2],
}

impl Rod {
    /// None unless the whole collider is one.
    pub fn of_collider(collider: &Collider) -> Option<Self> {
        let (local, pose) = (collider.shape.bounds(), &collider.pose);
        let halves = [0, 1, 2].map(|axis| Vec3::from(pose.matrix3.col(axis)) * local.half_size()[axis]);
        let lengths = Vec3::from(halves.map(Vec3::length));
        let longest = lengths.max_position();
        let across = Vec2::from([1, 2].map(|step| lengths[(longest + step) % 3]));
        // Other shapes are taken to be round, and do not fill the corners of their box.
        let is_square = collider.shape.is_cube() || collider.shape.footprints().iter().any(|it| it.len() == 4);
        let radius = if is_square { across.length() } else { across.max_element() };
        let center = pose.transform_point3(local.center().into());
        let ends = [center - halves[longest], center + halves[longest]];
        (radius <= MAX_RADIUS && lengths[longest] >= SLENDERNESS * across.max_element()).then_some(Self {
            ends,
            radius,
            has_room: [true; STATIONS.len()],
        })
    }

    /// Whether it has room among the colliders other than its `own`.
    pub fn is_bar(&self, own: &Collider, colliders: &Colliders) -> bool {
        let is_roomy = |&share: &f32| {
            let (section, room) = (Section::across(self.ends, share), self.radius * ROOM);
            let near = section.bounds(Vec2::ZERO, room);
            let stop_if_near = |other: &Collider| {
                let is_near = !std::ptr::eq(other, own) && !other.is_door && section.meets(other, room);
                if is_near { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            colliders.visit_with_doors(|bounds| bounds.touches(near), stop_if_near).is_continue()
        };
        let stations =
            STATIONS.into_iter().zip(self.has_room).filter_map(|(share, has_room)| has_room.then_some(share));
        stations.filter(is_roomy).nth(ROOMY_STATIONS - 1).is_some()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.ends).grown(self.radius)
    }

    /// `line` runs along the face, and `inward` leads from there to about the middle of what is behind it.
    fn of_face(line: [Vec3; 2], inward: Vec3, mesh: &Collider) -> Option<Self> {
        let line = line.map(|end| end + inward);
        let circles = STATIONS.map(|share| Section::across(line, share).lone_part(mesh, inward.length()));
        let (station, (center, radius)) = circles.into_iter().enumerate().find_map(|(at, it)| Some((at, it?)))?;
        let aside = center - line[0].lerp(line[1], STATIONS[station]);
        let rod = Self { ends: line.map(|end| end + aside), radius, has_room: circles.map(|it| it.is_some()) };
        (circles.iter().flatten().count() >= ROOMY_STATIONS).then_some(rod)
    }
}

impl MeshRods {
    /// `face` is one of the mesh's, in the level's space.
    pub fn rod_of(&self, face: Triangle, mesh: &Collider) -> Option<Rod> {
        let line = length_of_sliver(face)?;
        let key = FxBuildHasher.hash_one(face.map(|corner| corner.to_array().map(f32::to_bits)));
        if let Some(&known) = self.0.read().get(&key) {
            return known;
        }
        let rod = Rod::of_face(line, half_way_through(face, mesh)?, mesh);
        self.0.write().insert(key, rod);
        rod
    }

    /// Of the known rods that touch `bounds`.
    pub fn bounds_near(&self, bounds: Bounds) -> Bounds {
        let known = self.0.read();
        known.values().flatten().map(Rod::bounds).filter(|rod| rod.touches(bounds)).fold(Bounds::EMPTY, Bounds::union)
    }
}

impl Section {
    fn across([from, to]: [Vec3; 2], share: f32) -> Self {
        let along = (to - from).normalize_or(Vec3::Y);
        Self { origin: from.lerp(to, share), along, axes: along.any_orthonormal_pair().into() }
    }

    fn point(&self, at: Vec2) -> Vec3 {
        self.origin + self.axes[0] * at.x + self.axes[1] * at.y
    }

    /// Of a disc in the plane.
    fn bounds(&self, center: Vec2, radius: f32) -> Bounds {
        let half_size = (self.axes[0].abs() + self.axes[1].abs()) * radius;
        Bounds::of([self.point(center) - half_size, self.point(center) + half_size])
    }

    /// The lines in which the collider's faces cut a disc in the plane.
    fn cuts(&self, collider: &Collider, center: Vec2, radius: f32) -> SmallVec<[[Vec2; 2]; 16]> {
        let mut cuts = SmallVec::new();
        collider.visit_triangles(self.bounds(center, radius), |[a, b, c]| {
            let mut ends = [(a, b), (b, c), (c, a)].into_iter().filter_map(|(from, to)| self.crossing(from, to));
            if let (Some(from), Some(to)) = (ends.next(), ends.next())
                && nearest_on([from, to], center).distance(center) < radius
            {
                cuts.push([from, to]);
            }
        });
        cuts
    }

    fn crossing(&self, from: Vec3, to: Vec3) -> Option<Vec2> {
        let [a, b] = [from, to].map(|end| (end - self.origin).dot(self.along));
        let offset = ((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(to, a / (a - b)) - self.origin)?;
        Some(Vec2::from(self.axes.map(|axis| offset.dot(axis))))
    }

    fn meets(&self, collider: &Collider, radius: f32) -> bool {
        !self.cuts(collider, Vec2::ZERO, radius).is_empty()
    }

    /// The circle round the part of the mesh that is at the origin. It grows until there is room round it. None if it
    /// is too wide by then.
    fn lone_part(&self, mesh: &Collider, mut radius: f32) -> Option<(Vec3, f32)> {
        let (mut center, mut count) = (Vec2::ZERO, 0);
        // At first only the part's own faces are wanted, since the origin may be off its axis.
        let mut reach = radius * 1.2;
        while radius <= MAX_RADIUS {
            let cuts = self.cuts(mesh, center, reach);
            if cuts.len() <= count {
                return (count > 0).then(|| (self.point(center), radius));
            }
            let ends = || cuts.iter().flatten().copied();
            center = ends().reduce(Vec2::min)?.midpoint(ends().reduce(Vec2::max)?);
            radius = ends().map(|end| end.distance(center)).fold(0.0, f32::max);
            (count, reach) = (cuts.len(), radius * ROOM);
        }
        None
    }
}

/// For a triangle that is long and narrow: a line along it.
fn length_of_sliver([a, b, c]: Triangle) -> Option<[Vec3; 2]> {
    let mut sides = [[a, b], [b, c], [c, a]].map(|[from, to]| (from.distance_squared(to), [from, to]));
    sides.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (length, width) = (sides[2].0.sqrt(), (b - a).cross(c - a).length() / sides[2].0.sqrt());
    // Of half a rectangle, the longest side is the diagonal, and the next one runs along the rod.
    (width <= 2.0 * MAX_RADIUS && length >= SLENDERNESS * width).then_some(sides[1].1)
}

/// The step from a face half way to the one behind it. None if the mesh is too thick there for a rod.
fn half_way_through([a, b, c]: Triangle, mesh: &Collider) -> Option<Vec3> {
    let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a).try_normalize()?);
    let start = super::rounding_at(middle);
    // A mesh's faces may be wound either way.
    [-normal, normal].into_iter().find_map(|inward| {
        let hit = mesh.first_hit(middle + inward * start, middle + inward * (start + 2.0 * MAX_RADIUS))?;
        Some(inward * (start / 2.0 + hit.share * MAX_RADIUS))
    })
}

fn nearest_on([from, to]: [Vec2; 2], point: Vec2) -> Vec2 {
    from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0))
}
