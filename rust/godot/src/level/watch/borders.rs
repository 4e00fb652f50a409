//! The copy of cells that let sound through at a loss.
//!
//! Each side of such a cell is a border that charges half of the loss. Sound pays once on its way in, and once on its way
//! out. A post stands at each corner. A way can bend there to pass one cell of a row and not two, and the posts close the
//! cracks between the cell and its wall.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Vec2, Vec3};
use hammerite_core::geometry::{Collider, ColliderId, Shape};
use hammerite_core::mesh::plan::ring;
use hammerite_core::route::{Door, Frame, Router};
use rustc_hash::FxHashMap;

use crate::level::colliders::LossyCell;
use crate::level::colliders::flat_shapes::rectangle_between;
use crate::level::flat::in_plane;
use crate::support::complain;

/// With the portals, a map has no more borders than this. That is 8,192 square tiles.
const MAX_BORDERS: usize = 32_768;
/// In metres.
const POST_WIDTH: f32 = 0.05;

static POST: LazyLock<Option<Arc<Shape>>> = LazyLock::new(|| {
    Shape::prisms(vec![rectangle_between(Vec2::splat(-POST_WIDTH / 2.0), Vec2::splat(POST_WIDTH / 2.0))])
});

/// Those of one piece, by the bits of their outlines and losses.
#[derive(Default)]
pub struct Borders(FxHashMap<Vec<u32>, Placed>);

/// The router's numbers for one cell.
#[derive(Default)]
struct Placed {
    borders: Vec<u32>,
    colliders: Vec<ColliderId>,
}

impl Borders {
    /// Those that are as they were stay in the router. `pose` is as at the last call, unless `clear` has been called since.
    pub fn replace(&mut self, cells: &[LossyCell], pose: Affine3A, owner: u64, router: &mut Router) {
        let key = |cell: &LossyCell| {
            let numbers = cell.outline.iter().flat_map(Vec2::to_array).chain([cell.loss]);
            numbers.map(f32::to_bits).chain([cell.has_posts.into()]).collect::<Vec<u32>>()
        };
        let kept = cells.iter().filter_map(|cell| self.0.remove_entry(&key(cell))).collect();
        self.clear(router);
        self.0 = kept;
        for cell in cells {
            self.0.entry(key(cell)).or_insert_with(|| place(cell, pose, owner, router));
        }
    }

    pub fn clear(&mut self, router: &mut Router) {
        for (_, Placed { borders, colliders }) in self.0.drain() {
            borders.into_iter().for_each(|border| router.remove_portal(border));
            colliders.into_iter().for_each(|id| router.remove_collider(id));
        }
    }
}

fn place(cell: &LossyCell, pose: Affine3A, owner: u64, router: &mut Router) -> Placed {
    let corners: Vec<Vec3> = cell.outline.iter().map(|&at| pose.transform_point3(in_plane(at))).collect();
    let mut placed = Placed::default();
    let mut shapes = Vec::new();
    if router.obstacles().frames().len() + corners.len() > MAX_BORDERS {
        complain::error(format!(
            "a map has over {} cells with a loss, and the rest are walls. Give a loss only to doors and thin barriers.",
            MAX_BORDERS / 4
        ));
        shapes.push((Shape::prisms(vec![cell.outline.clone()]), pose));
    } else {
        // An infinite loss would ease at half the shutness.
        let door = Door { shutness: 0.5, closed_loss: cell.loss.min(f32::MAX), ..Door::default() };
        let frames = ring(&corners).filter_map(frame_between);
        placed.borders.extend(frames.map(|frame| router.add_border(frame, door.clone())));
        shapes.extend(
            corners.iter().filter(|_| cell.has_posts).map(|&at| (POST.clone(), Affine3A::from_translation(at))),
        );
    }
    let colliders = shapes.into_iter().filter_map(|(shape, pose)| Collider::new(shape?, pose, owner));
    placed.colliders.extend(colliders.map(|collider| router.add_collider(collider, false)));
    placed
}

/// None for a side that has no length or no finite place.
fn frame_between((from, to): (Vec3, Vec3)) -> Option<Frame> {
    let axes = [(to - from).try_normalize()?, Vec3::Y];
    Some(Frame { center: from.midpoint(to), axes, half_size: Vec2::new(from.distance(to) / 2.0, 1.0) })
}
