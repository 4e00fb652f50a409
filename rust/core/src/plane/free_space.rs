//! The air of a 2D level: all of the plane that no collider covers, cut into convex polygons like a navigation mesh.
//!
//! The plane is a quadtree whose leaves hold a few dozen colliders each. A change cuts only the leaves that it touches
//! again, and only when they are next needed. Versions share the other leaves.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DVec2, Vec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};
use i_triangle::float::triangulatable::Triangulatable;

use crate::geometry::{Bounds, Colliders, Footprint, face_over};
use crate::mesh::plan::{Outline, clip, flat, raised, ring, signed_area};
use crate::mesh::{Polygons, Region};

/// The air ends this far from the origin, in metres.
pub const EXTENT: f64 = 16_384.0;
/// A leaf with more colliders is split, unless it is this narrow already.
const MAX_COLLIDERS: usize = 48;
const MIN_WIDTH: f64 = 4.0;
/// The air keeps this far from the colliders. A wall with no thickness is then more than a crack that the mesh mends.
const SKIN: f64 = 0.012;
/// A corner that is sharper than this many radians is blunted when it is grown.
const MIN_MITRE: f64 = 0.5;

type Contour = Vec<[f64; 2]>;
/// Along the axes: its lowest corner and its highest.
type Rectangle = [DVec2; 2];

#[derive(Clone)]
pub struct FreeSpace {
    root: Node,
    /// Gaps that are narrower than this are closed.
    crack: f32,
}

/// Empty until it is cut.
#[derive(Clone, Default)]
struct Node(Arc<OnceLock<Contents>>);

enum Contents {
    Leaf(Region),
    Quarters([Node; 4]),
}

#[derive(Clone, Copy)]
struct Square {
    low: DVec2,
    width: f64,
}

const WHOLE: Square = Square { low: DVec2::splat(-EXTENT), width: 2.0 * EXTENT };

impl FreeSpace {
    pub fn new(crack: f32) -> Self {
        Self { root: Node::default(), crack }
    }

    /// Colliders this far from a place bear on its air.
    pub fn margin(&self) -> f32 {
        2.0 * self.crack + 0.1
    }

    /// A collider has come or gone within `bounds`.
    pub fn spoil(&mut self, bounds: Bounds) {
        let near = bounds.grown(self.margin());
        self.root.spoil(WHOLE, near);
    }

    /// One for each leaf that touches `bounds`. A leaf is cut when the iterator gets to it.
    pub fn regions_in<'a>(&'a self, bounds: Bounds, colliders: &'a Colliders) -> impl Iterator<Item = &'a Region> {
        let mut open = vec![(&self.root, WHOLE)];
        std::iter::from_fn(move || {
            loop {
                let (node, square) = open.pop()?;
                if square.bounds().touches(bounds) {
                    match node.0.get_or_init(|| self.cut(square, colliders)) {
                        Contents::Leaf(region) => return Some(region),
                        Contents::Quarters(children) => open.extend(children.iter().zip(square.quarters())),
                    }
                }
            }
        })
    }

    fn cut(&self, square: Square, colliders: &Colliders) -> Contents {
        let near = square.bounds().grown(self.margin());
        if square.width > MIN_WIDTH && colliders.are_more_in(near, MAX_COLLIDERS) {
            return Contents::Quarters(Default::default());
        }
        let polygons = Arc::new(air_in(square, footprints_in(near, colliders), self.crack));
        Contents::Leaf(Region { polygons, transform: Affine3A::IDENTITY, margin: 0.0 })
    }
}

impl Node {
    /// Replaces the nodes on the way to each leaf that touches `bounds`, and leaves the old ones to older versions.
    fn spoil(&mut self, square: Square, bounds: Bounds) {
        if !square.bounds().touches(bounds) {
            return;
        }
        *self = match self.0.get() {
            Some(Contents::Quarters(children)) => {
                let mut children = children.clone();
                children.iter_mut().zip(square.quarters()).for_each(|(child, quarter)| child.spoil(quarter, bounds));
                Self(Arc::new(Contents::Quarters(children).into()))
            }
            _ => Self::default(),
        };
    }
}

impl Square {
    fn bounds(self) -> Bounds {
        Bounds::of([raised(self.low, 0.0), raised(self.low + self.width, 0.0)])
    }

    fn quarters(self) -> [Self; 4] {
        let width = self.width / 2.0;
        [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| Self { low: self.low + corner * width, width })
    }

    fn contour(self) -> Contour {
        contour_of([self.low, self.low + self.width])
    }
}

/// Counter-clockwise, and cut off at the bounds, so that a huge one costs the others no precision.
fn footprints_in(bounds: Bounds, colliders: &Colliders) -> Vec<Contour> {
    let (low, high) = (flat(bounds.low.into()), flat(bounds.high.into()));
    let depths: [&dyn Fn(DVec2) -> f64; 4] =
        [&|at| at.x - low.x, &|at| high.x - at.x, &|at| at.y - low.y, &|at| high.y - at.y];
    let mut contours = Vec::new();
    colliders.visit(
        |other| other.touches(bounds),
        |collider| {
            let is_bar = |it: &Footprint| colliders.is_bar_in_mesh(collider, collider.place(face_over(it[0], it[1])));
            for footprint in collider.shape.footprints().iter().filter(|footprint| !is_bar(footprint)) {
                let placed = footprint.iter().map(|at| collider.pose.transform_point3(Vec3::new(at.x, 0.0, at.y)));
                let mut outline = depths.into_iter().fold(placed.collect(), |part: Outline, depth| clip(&part, depth));
                if signed_area(&outline) < 0.0 {
                    outline.reverse();
                }
                if outline.len() >= 3 {
                    contours.push(outline.into_iter().map(|corner| flat(corner).to_array()).collect());
                }
            }
        },
    );
    contours
}

fn air_in(square: Square, footprints: Vec<Contour>, crack: f32) -> Polygons {
    let mut pieces = vec![square.contour()];
    if !footprints.is_empty() {
        let walls = walls_of(&footprints, f64::from(crack).max(4.0 * SKIN));
        let air = square.contour().overlay(&walls, OverlayRule::Difference, FillRule::NonZero);
        pieces = if air.is_empty() { Vec::new() } else { air.triangulate().into_delaunay().to_convex_polygons() };
    }
    let mut polygons = Polygons { are_exact: true, ..Polygons::default() };
    for piece in pieces {
        polygons.push(piece.into_iter().map(|corner| raised(corner.into(), 0.0)));
    }
    polygons
}

/// The footprints with their skin, and with the gaps under `crack` closed. They may overlap.
fn walls_of(footprints: &[Contour], crack: f64) -> Vec<Contour> {
    // Square tiles leave no cracks, and looking for them would be most of what a changed tile costs.
    if let Some(rectangles) = footprints.iter().map(|contour| as_rectangle(contour)).collect::<Option<Vec<_>>>()
        && !has_crack(&rectangles, crack)
    {
        return rectangles.into_iter().map(|[low, high]| contour_of([low - SKIN, high + SKIN])).collect();
    }
    // Growing the walls and shrinking them again closes the cracks, and leaves each corner where it was.
    let by = |offset: f64| OutlineStyle::new(offset).line_join(LineJoin::Miter(MIN_MITRE));
    let grown = footprints.simplify_shape(FillRule::NonZero).outline(&by(crack / 2.0));
    grown.outline(&by(SKIN - crack / 2.0)).concat()
}

fn as_rectangle(contour: &[[f64; 2]]) -> Option<Rectangle> {
    let corners = || contour.iter().copied().map(DVec2::from);
    let follows_axes = ring(contour).all(|(from, to)| from[0] == to[0] || from[1] == to[1]);
    follows_axes.then_some([corners().reduce(DVec2::min)?, corners().reduce(DVec2::max)?])
}

/// Whether any two are nearer to each other than `crack`, and too far apart for their skins to close the gap.
fn has_crack(rectangles: &[Rectangle], crack: f64) -> bool {
    let gap = |a: &Rectangle, b: &Rectangle| (a[0] - b[1]).max(b[0] - a[1]).max_element();
    rectangles.iter().enumerate().any(|(at, a)| rectangles[..at].iter().any(|b| (SKIN..=crack).contains(&gap(a, b))))
}

fn contour_of([low, high]: Rectangle) -> Contour {
    vec![[low.x, low.y], [high.x, low.y], [high.x, high.y], [low.x, high.y]]
}
