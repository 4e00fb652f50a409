//! What lies behind each corner of a mesh, worked out ahead so that a search need not follow cones to find it.
//!
//! A way that turns at a corner goes on between one of its walls and the line of the other. All that the corner sees in
//! those directions is its *shadow* on that side. Among rooms most shadows are small, and only those are kept.

use glam::DVec2;
use smallvec::SmallVec;

use super::cone::Cone;
use crate::mesh::{Corner, Mesh, NONE, Vertex};

/// A shadow that falls on more polygons is not kept. A search would drop most of it unseen.
const MAX_POLYGONS: usize = 24;

/// The default knows none. A search mostly waits for memory, so each shadow is small and in one piece.
#[derive(Default)]
pub struct Shadows {
    /// By corner, for the side of each wall: where in `numbers` its polygons start, where its corners do, and where
    /// those end. All zero if it is not kept.
    parts: Vec<[[u32; 3]; 2]>,
    numbers: Vec<u32>,
    /// By corner.
    vertices: Vec<Vertex>,
}

pub struct Shadow<'a> {
    /// Those that it falls on, and those that meet at its corner.
    pub polygons: &'a [u32],
    corners: &'a [[u32; 2]],
    vertices: &'a [Vertex],
}

impl Shadow<'_> {
    /// Each with a polygon in which it is seen.
    pub fn corners(&self) -> impl Iterator<Item = (Vertex, u32)> {
        self.corners.iter().map(|&[corner, polygon]| (self.vertices[corner as usize], polygon))
    }
}

impl Shadows {
    pub fn new(mesh: &Mesh) -> Self {
        let mut shadows = Self::default();
        shadows.vertices.resize(mesh.corners.len(), Vertex { at: DVec2::ZERO, number: NONE, corner: NONE });
        for edge in (0..mesh.polygon_count()).flat_map(|polygon| mesh.edges(polygon)).filter(|edge| edge.corner != NONE)
        {
            shadows.vertices[edge.corner as usize] = edge.into();
        }
        for corner in &mesh.corners {
            let cones = corner
                .walls
                .map(|[first, second]| [Cone { right: first, left: -second }, Cone { right: -first, left: second }]);
            let parts = [0, 1].map(|side| cones.and_then(|cones| shadows.cast(mesh, corner, cones[side])));
            shadows.parts.push(parts.map(Option::unwrap_or_default));
        }
        shadows.numbers.shrink_to_fit();
        shadows
    }

    /// The one that holds `cone`, which ends at one of the corner's walls.
    pub fn of(&self, mesh: &Mesh, corner: u32, cone: Cone) -> Option<Shadow<'_>> {
        let parts = self.parts.get(corner as usize)?;
        let side = usize::from(mesh.corners[corner as usize].walls?[1] == cone.left);
        let [start, middle, end] = parts[side].map(|place| place as usize);
        let (polygons, corners) = (&self.numbers[start..middle], self.numbers[middle..end].as_chunks().0);
        (!polygons.is_empty()).then_some(Shadow { polygons, corners, vertices: &self.vertices })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.parts) + size_of_val(&*self.numbers) + size_of_val(&*self.vertices)
    }

    /// Adds the shadow in these directions, and returns its parts. None if it is too large.
    fn cast(&mut self, mesh: &Mesh, root: &Corner, whole: Cone) -> Option<[u32; 3]> {
        // Each polygon with the cone that enters it, or with none if it meets the corner.
        let mut reached = SmallVec::<[(u32, Option<Cone>); MAX_POLYGONS]>::from_elem((root.polygon, None), 1);
        let mut corners = SmallVec::<[[u32; 2]; MAX_POLYGONS]>::new();
        let mut next = 0;
        while let Some(&(polygon, entering)) = reached.get(next) {
            next += 1;
            if next > MAX_POLYGONS {
                return None;
            }
            let cone = entering.unwrap_or(whole);
            for (edge, end) in mesh.sides(polygon) {
                let side = Cone::of_side(root.at, edge, end);
                // Of the polygons that meet the corner, any may be a dead end.
                let is_new = entering.is_none() || corners.iter().all(|&[known, _]| known != edge.corner);
                if edge.corner != NONE && is_new && cone.holds(side.right) {
                    corners.push([edge.corner, polygon]);
                }
                if edge.neighbor == NONE {
                    continue;
                }
                if side.faces_root() {
                    reached.extend(cone.overlap(side).map(|cone| (edge.neighbor, Some(cone))));
                } else if entering.is_none()
                    && side.touches_root()
                    && !reached.iter().any(|(known, cone)| *known == edge.neighbor && cone.is_none())
                {
                    reached.push((edge.neighbor, None));
                }
            }
        }
        let start = self.numbers.len();
        self.numbers.extend(reached.iter().map(|&(polygon, _)| polygon));
        self.numbers.extend(corners.as_flattened());
        Some([start, start + reached.len(), self.numbers.len()].map(|place| place as u32))
    }
}
