//! Bars, railings and wire: what is thin and has a gap on all sides is in the way of no sound.
//!
//! A rod is a *bar* where nothing else stands within a gap of its own width, so the planks of a wall are none. That is
//! judged in a few discs across it.

use std::hash::BuildHasher;

use glam::{Vec2, Vec3};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::bits_of;
use super::bounds::Bounds;
use super::collider::Collider;
use super::rod::{MAX_RADIUS, MeshRods, Rod, SLENDERNESS, STATIONS};
use super::shape::Triangle;

/// A bar has nothing else within so many times its radius, from its axis. A square one then needs a gap of its own width,
/// since its radius is half its diagonal. A round or flat one needs a little over half of that.
const ROOM: f32 = 2.1;
/// A bar has room at so many of its stations.
const ROOMY_STATIONS: usize = 2;
/// A change this far from a rod, in metres, may make it a bar or stop it being one.
pub const REACH: f32 = MAX_RADIUS * ROOM;

/// It lies across a rod.
#[derive(Clone, Copy)]
pub struct Disc {
    center: Vec3,
    radius: f32,
    along: Vec3,
    axes: [Vec3; 2],
}

/// `is_clear` says whether no other collider reaches into a disc.
pub fn has_room(rod: &Rod, is_clear: impl Fn(&Disc) -> bool) -> bool {
    let stations = STATIONS.into_iter().zip(rod.has_room).filter_map(|(share, has_room)| has_room.then_some(share));
    stations
        .filter(|&share| is_clear(&Disc::across(rod.ends, share, rod.radius * ROOM)))
        .nth(ROOMY_STATIONS - 1)
        .is_some()
}

/// The rod that a face is a part of, if the rest of its mesh leaves that room. `face` is in the level's space.
pub fn rod_of_face(face: Triangle, mesh: &Collider, known: &MeshRods) -> Option<Rod> {
    let line = length_of_sliver(face)?;
    let key = FxBuildHasher.hash_one(face.map(bits_of));
    known.rod_of(key, || {
        let inward = half_way_through(face, mesh)?;
        rod_round(line.map(|end| end + inward), inward.length(), mesh)
    })
}

/// `line` runs about through the middle of a part of the mesh, `depth` from one of its faces.
fn rod_round(line: [Vec3; 2], depth: f32, mesh: &Collider) -> Option<Rod> {
    let parts = STATIONS.map(|share| Disc::across(line, share, depth).grown_round_part(mesh));
    let (station, part) = parts.into_iter().enumerate().find_map(|(at, part)| Some((at, part?)))?;
    let aside = part.center - line[0].lerp(line[1], STATIONS[station]);
    let rod = Rod { ends: line.map(|end| end + aside), radius: part.radius, has_room: parts.map(|it| it.is_some()) };
    (parts.iter().flatten().count() >= ROOMY_STATIONS).then_some(rod)
}

impl Disc {
    pub fn bounds(&self) -> Bounds {
        let half_size = (self.axes[0].abs() + self.axes[1].abs()) * self.radius;
        Bounds::of([self.center - half_size, self.center + half_size])
    }

    pub fn meets(&self, collider: &Collider) -> bool {
        !self.cuts(collider).is_empty()
    }

    fn across([from, to]: [Vec3; 2], share: f32, radius: f32) -> Self {
        let along = (to - from).normalize_or(Vec3::Y);
        Self { center: from.lerp(to, share), radius, along, axes: along.any_orthonormal_pair().into() }
    }

    /// The lines in which the collider's faces cut it, from its middle.
    fn cuts(&self, collider: &Collider) -> SmallVec<[[Vec2; 2]; 16]> {
        let mut cuts = SmallVec::new();
        collider.visit_triangles(self.bounds(), |[a, b, c]| {
            let mut ends = [(a, b), (b, c), (c, a)].into_iter().filter_map(|(from, to)| self.crossing(from, to));
            if let (Some(from), Some(to)) = (ends.next(), ends.next())
                && nearest_on([from, to], Vec2::ZERO).length() < self.radius
            {
                cuts.push([from, to]);
            }
        });
        cuts
    }

    fn crossing(&self, from: Vec3, to: Vec3) -> Option<Vec2> {
        let [a, b] = [from, to].map(|end| (end - self.center).dot(self.along));
        let offset = ((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(to, a / (a - b)) - self.center)?;
        Some(Vec2::from(self.axes.map(|axis| offset.dot(axis))))
    }

    /// It takes in whatever of the mesh is too near, until there is room round it. None if it is too wide by then.
    fn grown_round_part(mut self, mesh: &Collider) -> Option<Self> {
        // At first only the part's own faces are wanted, since the disc may be off its axis.
        let (mut count, mut room) = (0, 1.2);
        while self.radius <= MAX_RADIUS {
            let cuts = Self { radius: self.radius * room, ..self }.cuts(mesh);
            if cuts.len() <= count {
                return (count > 0).then_some(self);
            }
            let ends = || cuts.iter().flatten().copied();
            let middle = ends().reduce(Vec2::min)?.midpoint(ends().reduce(Vec2::max)?);
            self.center += self.axes[0] * middle.x + self.axes[1] * middle.y;
            self.radius = ends().map(|end| end.distance(middle)).fold(0.0, f32::max);
            (count, room) = (cuts.len(), ROOM);
        }
        None
    }
}

/// For a triangle that is long and narrow: a line along it.
fn length_of_sliver([a, b, c]: Triangle) -> Option<[Vec3; 2]> {
    let mut sides = [[a, b], [b, c], [c, a]].map(|[from, to]| (from.distance_squared(to), [from, to]));
    let length = sides[0].0.max(sides[1].0).max(sides[2].0).sqrt();
    let width = (b - a).cross(c - a).length() / length;
    (width <= 2.0 * MAX_RADIUS && length >= SLENDERNESS * width).then(|| {
        // Of half a rectangle, the longest side is the diagonal, and the next one runs along the rod.
        sides.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        sides[1].1
    })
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
