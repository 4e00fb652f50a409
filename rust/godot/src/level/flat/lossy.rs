//! Cells that let sound through at a loss: a door that is a tile, a curtain or a hedge.
//!
//! Each side of such a cell is a border that charges half of the loss. Sound pays once on its way in, and once on its way
//! out.

use glam::{Affine3A, Vec2, Vec3};
use hammerite_core::geometry::Footprint;
use hammerite_core::mesh::plan::ring;
use hammerite_core::route::{Door, Frame, Router};

use super::tile_kinds::in_plane;
use crate::support::complain;

/// With the portals, a map has no more borders than this. That is 8,192 square tiles.
const MAX_BORDERS: usize = 32_768;
/// Of a post, in metres.
const POST_WIDTH: f32 = 0.05;

pub struct LossyCell {
    /// In the pixels of its layer.
    pub outline: Footprint,
    /// In metres.
    pub loss: f32,
}

/// Those of one chunk, each with its number in the router and its cell's loss.
#[derive(Default)]
pub struct Borders(Vec<(u32, Frame, f32)>);

impl LossyCell {
    /// The poses of a unit square at each corner. A way can bend at these posts to pass one cell of a row and not two, and
    /// they close the cracks between the cell and its wall.
    pub fn posts(&self, pose: Affine3A) -> impl Iterator<Item = Affine3A> {
        let size = in_plane(Vec2::splat(POST_WIDTH));
        let at = move |corner: Vec3| {
            Affine3A::from_translation(corner - size / 2.0) * Affine3A::from_scale(size.with_y(1.0))
        };
        self.corners(pose).into_iter().map(at)
    }

    fn corners(&self, pose: Affine3A) -> Vec<Vec3> {
        self.outline.iter().map(|&corner| pose.transform_point3(in_plane(corner))).collect()
    }
}

impl Borders {
    /// False, with a message, if the map is too full for those of the cells.
    pub fn have_room_for(&self, cells: &[LossyCell], router: &Router) -> bool {
        let wanted: usize = cells.iter().map(|cell| cell.outline.len()).sum();
        let has_room =
            wanted <= self.0.len() || router.obstacles().frames().len() + wanted - self.0.len() <= MAX_BORDERS;
        if !has_room {
            complain::error(format!(
                "a map has over {} cells with a loss, and the rest are walls. Give a loss only to doors and thin barriers.",
                MAX_BORDERS / 4
            ));
        }
        has_room
    }

    /// Those that are as they were stay in the router.
    pub fn replace(&mut self, cells: &[LossyCell], pose: Affine3A, is_new: bool, router: &mut Router) {
        let mut before = std::mem::take(&mut self.0);
        for cell in cells {
            for frame in ring(&cell.corners(pose)).filter_map(frame_between) {
                let known = before.iter().position(|&(_, other, loss)| (other, loss) == (frame, cell.loss));
                let number = known.map(|at| before.swap_remove(at).0).unwrap_or_else(|| {
                    // An infinite loss would ease at half the shutness.
                    let door = Door { shutness: 0.5, closed_loss: cell.loss.min(f32::MAX), ..Door::default() };
                    router.add_border(frame, door, is_new)
                });
                self.0.push((number, frame, cell.loss));
            }
        }
        for (number, ..) in before {
            router.remove_portal(number);
        }
    }
}

/// None for a side that has no length or no finite place.
fn frame_between((from, to): (Vec3, Vec3)) -> Option<Frame> {
    let axes = [(to - from).try_normalize()?, Vec3::Y];
    Some(Frame { center: from.midpoint(to), axes, half_size: Vec2::new(from.distance(to) / 2.0, 1.0) })
}
