//! What lies behind each corner of a mesh, worked out ahead so that a search need not follow cones to find it.
//!
//! A way that turns at a corner goes on between one of its walls and the line of the other. All that the corner sees in
//! those directions is its *shadow* on that side. Among rooms most shadows are small, and only those are kept.

use std::ops::Range;

use smallvec::SmallVec;

use super::cone::Cone;
use crate::mesh::{Corner, Mesh, NONE, Vertex};

/// A shadow that falls on more polygons is not kept. A search would drop most of it unseen.
const MAX_POLYGONS: usize = 24;

/// The default knows none.
#[derive(Default)]
pub struct Shadows {
    /// By corner, for the side of each wall: its part of `polygons` and of `corners`. Empty if it is not kept.
    parts: Vec<[[Range<u32>; 2]; 2]>,
    polygons: Vec<u32>,
    corners: Vec<(Vertex, u32)>,
}

pub struct Shadow<'a> {
    /// Those that it falls on, and those that meet at its corner.
    pub polygons: &'a [u32],
    /// Each with a polygon in which it is seen.
    pub corners: &'a [(Vertex, u32)],
}

impl Shadows {
    pub fn new(mesh: &Mesh) -> Self {
        let mut shadows = Self::default();
        for corner in &mesh.corners {
            let cones = corner
                .walls
                .map(|[first, second]| [Cone { right: first, left: -second }, Cone { right: -first, left: second }]);
            let parts = [0, 1].map(|side| cones.and_then(|cones| shadows.cast(mesh, corner, cones[side])));
            shadows.parts.push(parts.map(Option::unwrap_or_default));
        }
        shadows.polygons.shrink_to_fit();
        shadows.corners.shrink_to_fit();
        shadows
    }

    /// The one that holds `cone`, which ends at one of the corner's walls.
    pub fn of(&self, mesh: &Mesh, corner: u32, cone: Cone) -> Option<Shadow<'_>> {
        let parts = self.parts.get(corner as usize)?;
        let side = usize::from(mesh.corners[corner as usize].walls?[1] == cone.left);
        let [polygons, corners] = parts[side].each_ref().map(|part| part.start as usize..part.end as usize);
        (!polygons.is_empty()).then(|| Shadow { polygons: &self.polygons[polygons], corners: &self.corners[corners] })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.parts) + size_of_val(&*self.polygons) + size_of_val(&*self.corners)
    }

    /// Adds the shadow in these directions, and returns its parts. None if it is too large.
    fn cast(&mut self, mesh: &Mesh, root: &Corner, whole: Cone) -> Option<[Range<u32>; 2]> {
        // Each polygon with the cone that enters it, or with none if it meets the corner.
        let mut reached = SmallVec::<[(u32, Option<Cone>); MAX_POLYGONS]>::from_elem((root.polygon, None), 1);
        let mut corners = SmallVec::<[(Vertex, u32); MAX_POLYGONS]>::new();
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
                let is_new = entering.is_none() || corners.iter().all(|(known, _)| known.corner != edge.corner);
                if edge.corner != NONE && is_new && cone.holds(side.right) {
                    corners.push((edge.into(), polygon));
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
        let starts = [self.polygons.len(), self.corners.len()].map(|start| start as u32);
        self.polygons.extend(reached.into_iter().map(|(polygon, _)| polygon));
        self.corners.extend(corners);
        Some([starts[0]..self.polygons.len() as u32, starts[1]..self.corners.len() as u32])
    }
}
