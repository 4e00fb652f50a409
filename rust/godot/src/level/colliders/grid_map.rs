//! Reads the cells of a `GridMap`.

use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::LazyLock;

use glam::{Affine3A, IVec3, Vec3};
use godot::classes::{GridMap, Shape3D};
use godot::prelude::*;
use hammerite_core::geometry::Bounds;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::edits::{EditedNodes, Edits};
use super::lattice::{Cell, Cells, Survey};
use super::shapes::Shapes;
use super::source::{Contents, Context, Part};
use crate::support::convert::{bits_of, to_affine, to_core};
use crate::support::getter::Getter;
use crate::support::node_handle::transform_of;

const ORIENTATIONS: i32 = 24;

static ITEM: LazyLock<Getter> = LazyLock::new(|| Getter::new("GridMap", "get_cell_item", 3_724_960_147));
static ORIENTATION: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("GridMap", "get_cell_item_orientation", 3_724_960_147));

/// A cell holds its item, and from bit 16 on its orientation.
pub struct GridMapCells {
    node: Gd<GridMap>,
    edited: EditedNodes,
    library: Option<Edits>,
    /// The pose of the cell at the origin, and the step to the next along each axis.
    layout: (Affine3A, Vec3),
    /// By what a cell holds: its parts in the cell at the origin.
    kinds: FxHashMap<u64, Vec<Part>>,
    edition: u64,
}

impl GridMapCells {
    pub fn new(node: Gd<GridMap>, edited: &EditedNodes) -> Self {
        let (library, layout, kinds) = Default::default();
        Self { node, edited: edited.clone(), library, layout, kinds, edition: 0 }
    }

    fn read_kind(&self, kind: u64, shapes: &mut Shapes) -> Vec<Part> {
        let (item, orientation) = (kind as i32 & 0xFFFF, kind as i32 >> 16);
        let library = self.node.get_mesh_library().filter(|it| it.get_item_list().contains(item));
        let Some(library) = library.filter(|_| orientation < ORIENTATIONS) else { return Vec::new() };
        let turn = Transform3D::new(self.node.get_basis_with_orthogonal_index(orientation), Vector3::ZERO);
        let listed = library.get_item_shapes(item);
        let part = |at: usize| {
            let (shape, pose) = (listed.get(at)?.try_to::<Gd<Shape3D>>().ok()?, listed.get(at + 1)?.try_to().ok()?);
            Some(Part::new(shapes.copy_of(shape), self.layout.0 * to_affine(turn) * to_affine(pose)))
        };
        (0..listed.len()).step_by(2).filter_map(part).collect()
    }
}

impl Cells for GridMapCells {
    const BLOCK: IVec3 = IVec3::new(8, 4, 8);
    /// As a scene stores them, three numbers for each: x and y, z, and what it holds.
    type Listing = PackedInt32Array;

    fn pose(&self) -> Option<Transform3D> {
        transform_of(&self.node)
    }

    fn survey(&mut self, context: &mut Context) -> Survey {
        let node = &self.node;
        let first = Transform3D::new(Basis::IDENTITY * node.get_cell_scale(), node.map_to_local(Vector3i::ZERO));
        let layout = (to_affine(first), to_core(node.get_cell_size()));
        let has_other_layout = std::mem::replace(&mut self.layout, layout) != layout;
        let is_edited =
            Edits::follow(&mut self.library, node.get_mesh_library().as_ref(), node.instance_id(), &self.edited);
        if has_other_layout || is_edited || self.kinds.values().flatten().any(|part| part.shape.is_stale()) {
            // Most edits of a library are not to the shapes that are in use.
            let key = |part: &Part| (Rc::as_ptr(&part.shape), bits_of(part.pose));
            let is_same = |(&kind, parts): (&u64, &Vec<Part>)| {
                self.read_kind(kind, context.shapes).iter().map(key).eq(parts.iter().map(key))
            };
            if has_other_layout || !self.kinds.iter().all(is_same) {
                self.kinds.clear();
                self.edition += 1;
            }
        }
        if self.node.get_collision_layer() & context.mask != 0 {
            Survey::Edition(self.edition)
        } else {
            Survey::SwitchedOff
        }
    }

    fn listing(&self) -> (PackedInt32Array, u64, usize) {
        let cells = self.node.get("data").try_to::<VarDictionary>().ok().and_then(|data| data.get("cells"));
        let cells: PackedInt32Array = cells.and_then(|cells| cells.try_to().ok()).unwrap_or_default();
        let (hash, count) = (FxBuildHasher.hash_one(cells.as_slice()), cells.len() / 3);
        (cells, hash, count)
    }

    fn cells_of(&self, listing: &PackedInt32Array) -> Vec<Cell> {
        let cell = |&[x_and_y, z, kind]: &[i32; 3]| {
            (IVec3::from([x_and_y, x_and_y >> 16, z].map(|index| i32::from(index as i16))), kind as u64 & 0x1F_FFFF)
        };
        listing.as_slice().as_chunks().0.iter().map(cell).collect()
    }

    fn cells(&self, places: impl Iterator<Item = IVec3>) -> Vec<Cell> {
        let ask = |method: &Getter, at: IVec3| {
            // SAFETY: the lattice has checked the node, and each method takes a cell. Godot gives an integer in 64 bits.
            u64::try_from(unsafe { method.call_with::<_, i64>(&self.node, &Vector3i::new(at.x, at.y, at.z)) }).ok()
        };
        // Godot keeps 16 bits of each coordinate.
        let on_grid = places.filter(|at| at.min_element() >= i16::MIN.into() && at.max_element() <= i16::MAX.into());
        let mut cells: Vec<Cell> = on_grid.filter_map(|at| Some((at, ask(&ITEM, at)?))).collect();
        cells.iter_mut().for_each(|(at, kind)| *kind |= ask(&ORIENTATION, *at).unwrap_or(0) << 16);
        cells
    }

    fn contents(&mut self, cells: &[Cell], _: Bounds, context: &mut Context) -> Contents {
        let mut parts = Vec::new();
        for &(at, kind) in cells {
            if !self.kinds.contains_key(&kind) {
                self.kinds.insert(kind, self.read_kind(kind, context.shapes));
            }
            let shift = Affine3A::from_translation(at.as_vec3() * self.layout.1);
            parts.extend(self.kinds[&kind].iter().map(|part| Part { pose: shift * part.pose, ..part.clone() }));
        }
        Contents { parts, ..Contents::default() }
    }

    fn cell_at(&self, point: Vec3) -> IVec3 {
        ((point - Vec3::from(self.layout.0.translation)) / self.layout.1).round().as_ivec3()
    }

    fn bounds_of(&self, first: IVec3, last: IVec3) -> Bounds {
        let corners = [first.as_vec3() - 0.5, last.as_vec3() + 0.5];
        Bounds::of(corners.map(|corner| Vec3::from(self.layout.0.translation) + corner * self.layout.1))
    }
}
