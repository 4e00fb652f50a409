//! The kinds of thing that have colliders, and how each is read. Nodes are read as nodes, because the physics server
//! has to wait for its thread, lags behind a node that has moved, and stands still in the editor.

use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::LazyLock;

use glam::{Affine3A, Vec3};
use godot::classes::collision_object_3d::DisableMode;
use godot::classes::physics_server_3d::{BodyState, ShapeType};
use godot::classes::{
    AnimatableBody2D, AnimatableBody3D, CollisionObject2D, CsgShape3D, GridMap, MeshLibrary, PhysicsBody2D,
    PhysicsBody3D, PhysicsServer3D, RigidBody2D, RigidBody3D, Shape2D, Shape3D, StaticBody2D, StaticBody3D,
    collision_object_2d,
};
use godot::prelude::*;
use hammerite_core::geometry::Collider;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};
use smallvec::SmallVec;

use super::rays::{Rays, ServerShape};
use super::shapes::{ShapeCopy, Shapes};
use crate::support::convert::{lift_transform, to_affine};
use crate::support::getter::Getter;
use crate::support::node_handle::transform_of;
use crate::support::space::is_disabled;

/// Reading so many cells of a GridMap takes about as long as looking at one body.
const CELLS_PER_BODY: usize = 100;

// Each frame looks at over a hundred bodies.
static CAN_PROCESS: LazyLock<Getter> = LazyLock::new(|| Getter::new("Node", "can_process", 36_873_697));
static LAYER: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("CollisionObject3D", "get_collision_layer", 3_905_245_786));
static IS_OFF: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("CollisionObject3D", "is_shape_owner_disabled", 1_116_898_809));
static POSE: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("CollisionObject3D", "shape_owner_get_transform", 1_965_739_696));
static SHAPE_COUNT: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("CollisionObject3D", "shape_owner_get_shape_count", 923_996_154));

pub enum Source {
    /// With the numbers of its shape owners.
    Body(Gd<PhysicsBody3D>, PackedInt32Array),
    FlatBody(Gd<PhysicsBody2D>),
    Csg(Gd<CsgShape3D>),
    Grid(Gd<GridMap>),
    /// A shape that only the server knows of, and a short line that hits it. The server has no way to ask whether a
    /// body still exists but a ray.
    Server(ServerShape, [Vector3; 2]),
}

/// What a quick look shows.
pub struct Look {
    pub pose: Transform3D,
    /// Changes whenever the parts do. None while it blocks nothing.
    pub fingerprint: Option<u64>,
    /// The work that it took, in looks at a plain body.
    pub cost: usize,
}

/// A shape at its place in its source.
#[derive(Clone)]
pub struct Part {
    pub shape: Rc<ShapeCopy>,
    pub pose: Affine3A,
    /// Tells the shapes of a body apart, however they move. 0 in any other source.
    pub slot: Slot,
    /// A jump-through platform in 2D. It is ground to stand on, and blocks no sound.
    pub is_one_way: bool,
}

/// The number of a shape's owner in its body, and above that its own number there.
pub type Slot = u64;

/// One of a body's shapes.
type Placed<S> = (Gd<S>, Affine3A, Slot);

impl Part {
    /// None if it blocks nothing. It waits for the copy of the shape.
    pub fn collider(&self, source_pose: Affine3A, owner: u64) -> Option<Collider> {
        let form = self.shape.form.as_ref()?;
        Collider::new(form.shape()?, source_pose * self.pose * form.pose, owner)
    }
}

impl Source {
    /// None for a node that has no colliders.
    pub fn of(node: Gd<Node>) -> Option<Self> {
        godot::classes::match_class! { node,
            body @ PhysicsBody3D => Some(Self::Body(body.clone(), body.clone().get_shape_owners())),
            body @ PhysicsBody2D => Some(Self::FlatBody(body)),
            csg @ CsgShape3D => Some(Self::Csg(csg)),
            grid @ GridMap => Some(Self::Grid(grid)),
            _ => None,
        }
    }

    /// None once it has been freed.
    pub fn node(&self) -> Option<Gd<Node>> {
        match self {
            Self::Body(body, _) => body.is_instance_valid().then(|| body.clone().upcast()),
            Self::FlatBody(body) => body.is_instance_valid().then(|| body.clone().upcast()),
            Self::Csg(csg) => csg.is_instance_valid().then(|| csg.clone().upcast()),
            Self::Grid(grid) => grid.is_instance_valid().then(|| grid.clone().upcast()),
            Self::Server(..) => None,
        }
    }

    pub fn is_made_to_move(&self) -> bool {
        self.node().is_some_and(|node| {
            godot::classes::match_class! { node,
                _ @ AnimatableBody3D => true,
                _ @ AnimatableBody2D => true,
                _ => false,
            }
        })
    }

    /// Whether it is a character or a rigid body, which is no part of the level as a rule.
    pub fn is_loose(&self) -> bool {
        match self {
            Self::Body(body, _) => body.is_instance_valid() && body.clone().try_cast::<StaticBody3D>().is_err(),
            Self::FlatBody(body) => body.is_instance_valid() && body.clone().try_cast::<StaticBody2D>().is_err(),
            _ => false,
        }
    }

    /// None unless it is a rigid body.
    pub fn is_frozen(&self) -> Option<bool> {
        godot::classes::match_class! { self.node()?,
            body @ RigidBody3D => Some(body.is_freeze_enabled()),
            body @ RigidBody2D => Some(body.is_freeze_enabled()),
            _ => None,
        }
    }

    /// Its collision layers. It must not have been freed.
    pub fn layers(&self) -> u32 {
        match self {
            Self::Body(body, _) => body.get_collision_layer(),
            Self::FlatBody(body) => body.get_collision_layer(),
            Self::Csg(csg) => csg.get_collision_layer(),
            Self::Grid(grid) => grid.get_collision_layer(),
            Self::Server(..) => u32::MAX,
        }
    }

    /// Whether it has shapes, even if all are disabled. It must not have been freed.
    pub fn has_shapes(&self) -> bool {
        match self {
            Self::Body(body, _) => !body.clone().get_shape_owners().is_empty(),
            Self::FlatBody(body) => !body.clone().get_shape_owners().is_empty(),
            _ => false,
        }
    }

    /// Whether the node's own shapes include the one with this number on the server. A script can add more there.
    pub fn has_server_shape(&self, index: i32) -> bool {
        let Self::Body(body, owners) = self else { return true };
        index < owners.as_slice().iter().map(|&owner| body.shape_owner_get_shape_count(owner as u32)).sum()
    }

    /// None if it is gone.
    pub fn look(&mut self, mask: u32, rays: &mut Rays) -> Option<Look> {
        if let Self::Server(shape, line) = self { look_on_server(*shape, *line, rays) } else { self.look_at_node(mask) }
    }

    /// None if it is gone, or is no node.
    pub fn look_at_node(&mut self, mask: u32) -> Option<Look> {
        match self {
            Self::Body(body, owners) => look_at_body(body, owners, mask),
            Self::FlatBody(body) => look_at_flat_body(body, mask),
            Self::Csg(csg) => look_at_csg(csg, mask),
            Self::Grid(grid) => look_at_grid(grid, mask),
            Self::Server(..) => None,
        }
    }

    /// Those that are enabled. It must not have been freed.
    pub fn parts(&mut self, shapes: &mut Shapes) -> Vec<Part> {
        match self {
            Self::Body(body, owners) => {
                *owners = body.get_shape_owners();
                copies_of(shapes_of(body, owners), shapes)
            }
            Self::FlatBody(body) => {
                let parts = copies_of(flat_shapes_of(body.upcast_ref::<CollisionObject2D>()), shapes).into_iter();
                parts.map(|part| Part { is_one_way: is_one_way(body, part.slot), ..part }).collect()
            }
            Self::Csg(csg) => {
                let has_collider = csg.is_inside_tree() && csg.is_root_shape() && csg.is_using_collision();
                let baked = has_collider.then(|| csg.bake_collision_shape()).flatten();
                copies_of(baked.map(|shape| (shape, Affine3A::IDENTITY, 0)), shapes)
            }
            Self::Grid(grid) => {
                grid.get_mesh_library().map(|library| parts_of_grid(grid, &library, shapes)).unwrap_or_default()
            }
            Self::Server(ServerShape { body, index }, _) => {
                let shape = ShapeCopy::from_server(PhysicsServer3D::singleton().body_get_shape(*body, *index));
                vec![Part { shape, pose: Affine3A::IDENTITY, slot: 0, is_one_way: false }]
            }
        }
    }
}

fn copies_of<S: Inherits<Resource>>(placed: impl IntoIterator<Item = Placed<S>>, shapes: &mut Shapes) -> Vec<Part> {
    placed
        .into_iter()
        .map(|(shape, pose, slot)| Part { shape: shapes.copy_of(shape), pose, slot, is_one_way: false })
        .collect()
}

/// None if there is no shape. The layers count, since a door may open by leaving one of several.
fn fingerprint_of<S: GodotClass>(shapes: impl IntoIterator<Item = Placed<S>>, layers: u32) -> Option<u64> {
    let mut hasher = None;
    for (shape, pose, _) in shapes {
        (shape.instance_id_unchecked(), bits_of(pose), layers).hash(hasher.get_or_insert_with(FxHasher::default));
    }
    hasher.map(|hasher| hasher.finish())
}

pub fn bits_of(pose: Affine3A) -> [u32; 12] {
    pose.to_cols_array().map(f32::to_bits)
}

fn look_at_body(body: &Gd<PhysicsBody3D>, owners: &mut PackedInt32Array, mask: u32) -> Option<Look> {
    let mut look = Look { pose: transform_of(body)?, fingerprint: None, cost: 1 };
    // SAFETY: `transform_of` has found the body alive, and those are the methods' types.
    let (layer, can_process): (i64, bool) = unsafe { (LAYER.call(body), CAN_PROCESS.call(body)) };
    // A body whose processing is disabled leaves the physics space, unless its `disable_mode` says otherwise.
    let is_taken_out =
        !can_process && body.get_disable_mode() == DisableMode::REMOVE && is_disabled(body.clone().upcast());
    if layer as u32 & mask != 0 && !is_taken_out {
        *owners = body.get_shape_owners();
        (look.fingerprint, look.cost) = (fingerprint_of(shapes_of(body, owners), layer as u32), owners.len().max(1));
    }
    Some(look)
}

fn look_at_csg(csg: &Gd<CsgShape3D>, mask: u32) -> Option<Look> {
    let pose = transform_of(csg)?;
    let blocks = csg.is_root_shape() && csg.is_using_collision() && csg.get_collision_layer() & mask != 0;
    // CSG makes a new mesh whenever it makes its collider again.
    Some(Look { pose, fingerprint: blocks.then(|| csg.get_base().to_u64()), cost: 1 })
}

fn look_at_grid(grid: &Gd<GridMap>, mask: u32) -> Option<Look> {
    let mut look = Look { pose: transform_of(grid)?, fingerprint: None, cost: 1 };
    if grid.get_collision_layer() & mask != 0 {
        let (cells, library) = (cells_of(grid), grid.get_mesh_library().map(|library| library.instance_id()));
        let layout = [first_cell_pose(grid), Affine3A::from_scale(cell_size(grid))].map(bits_of);
        look.fingerprint = Some(FxBuildHasher.hash_one((cells.as_slice(), library, layout)));
        look.cost += cells.len() / 3 / CELLS_PER_BODY;
    }
    Some(look)
}

/// The enabled ones.
fn shapes_of(body: &Gd<PhysicsBody3D>, owners: &PackedInt32Array) -> SmallVec<[Placed<Shape3D>; 2]> {
    let mut shapes = SmallVec::new();
    if !body.is_instance_valid() {
        return shapes;
    }
    for owner in owners.as_slice().iter().map(|&owner| i64::from(owner)) {
        // SAFETY: the body has just been checked, and those are the methods' types. Godot passes an integer in 64 bits.
        let (is_off, pose, count): (bool, Transform3D, i64) = unsafe {
            (IS_OFF.call_with(body, &owner), POSE.call_with(body, &owner), SHAPE_COUNT.call_with(body, &owner))
        };
        if !is_off {
            let placed =
                |at| Some((body.shape_owner_get_shape(owner as u32, at)?, to_affine(pose), slot_of(owner as u32, at)));
            shapes.extend((0..count as i32).filter_map(placed));
        }
    }
    shapes
}

/// The enabled ones.
fn flat_shapes_of(body: &CollisionObject2D) -> Vec<Placed<Shape2D>> {
    let mut shapes = Vec::new();
    for owner in body.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        if !body.is_shape_owner_disabled(owner) {
            let pose = to_affine(lift_transform(body.shape_owner_get_transform(owner)));
            let placed = |at| Some((body.shape_owner_get_shape(owner, at)?, pose, slot_of(owner, at)));
            shapes.extend((0..body.shape_owner_get_shape_count(owner)).filter_map(placed));
        }
    }
    shapes
}

fn slot_of(owner: u32, shape: i32) -> Slot {
    Slot::from(owner) | (shape as Slot) << 32
}

fn is_one_way(body: &Gd<PhysicsBody2D>, slot: Slot) -> bool {
    body.is_shape_owner_one_way_collision_enabled(slot as u32)
}

fn look_at_flat_body(body: &Gd<PhysicsBody2D>, mask: u32) -> Option<Look> {
    if !body.is_instance_valid() || !body.is_inside_tree() {
        return None;
    }
    let is_taken_out = !body.can_process()
        && body.get_disable_mode() == collision_object_2d::DisableMode::REMOVE
        && is_disabled(body.clone().upcast());
    let mut look = Look { pose: lift_transform(body.get_global_transform()), fingerprint: None, cost: 1 };
    if body.get_collision_layer() & mask != 0 && !is_taken_out {
        let shapes = flat_shapes_of(body.upcast_ref::<CollisionObject2D>());
        let one_way: SmallVec<[bool; 8]> = shapes.iter().map(|&(.., slot)| is_one_way(body, slot)).collect();
        let of_shapes = fingerprint_of(shapes, body.get_collision_layer());
        look.fingerprint = of_shapes.map(|of_shapes| FxBuildHasher.hash_one((of_shapes, one_way)));
    }
    Some(look)
}

fn look_on_server(shape: ServerShape, [from, to]: [Vector3; 2], rays: &mut Rays) -> Option<Look> {
    let hit = rays.hits(from, to).into_iter().find(|hit| hit.shape == shape)?;
    let server = PhysicsServer3D::singleton();
    let rid = server.body_get_shape(shape.body, shape.index);
    let pose = server.body_get_state(shape.body, BodyState::TRANSFORM).try_to::<Transform3D>().ok()?;
    // Reading a large shape at each look would take too long. Where the ray hits it has to do.
    let is_large = matches!(server.shape_get_type(rid), ShapeType::CONCAVE_POLYGON | ShapeType::HEIGHTMAP);
    let data = if is_large { hit.point.to_variant() } else { server.shape_get_data(rid) };
    let fingerprint = Some(FxBuildHasher.hash_one((rid, data.hash_u32())));
    Some(Look { pose: pose * server.body_get_shape_transform(shape.body, shape.index), fingerprint, cost: 8 })
}

/// As a scene stores them, three numbers for each: x and y, z, and the item with its orientation above it. Nothing
/// else gives all cells in one call, and a GridMap has no signal for a change to one.
fn cells_of(grid: &Gd<GridMap>) -> PackedInt32Array {
    let cells = grid.get("data").try_to::<VarDictionary>().ok().and_then(|data| data.get("cells"));
    cells.and_then(|cells| cells.try_to().ok()).unwrap_or_default()
}

fn cell_size(grid: &Gd<GridMap>) -> Vec3 {
    crate::support::convert::to_core(grid.get_cell_size())
}

fn first_cell_pose(grid: &Gd<GridMap>) -> Affine3A {
    to_affine(Transform3D::new(
        Basis::from_scale(Vector3::ONE * grid.get_cell_scale()),
        grid.map_to_local(Vector3i::ZERO),
    ))
}

fn parts_of_grid(grid: &Gd<GridMap>, library: &Gd<MeshLibrary>, shapes: &mut Shapes) -> Vec<Part> {
    let (first, size, items) = (first_cell_pose(grid), cell_size(grid), library.get_item_list());
    // By item and orientation: its parts in the cell at the origin.
    let mut kinds = FxHashMap::<(i32, i32), Vec<Part>>::default();
    let mut parts = Vec::new();
    for &[x_and_y, z, content] in cells_of(grid).as_slice().as_chunks().0 {
        let (item, orientation) = (content & 0xFFFF, content >> 16 & 0x1F);
        let of_kind = kinds.entry((item, orientation)).or_insert_with(|| {
            let listed = if items.contains(item) && orientation < 24 {
                library.get_item_shapes(item)
            } else {
                return Vec::new();
            };
            let cell =
                first * to_affine(Transform3D::new(grid.get_basis_with_orthogonal_index(orientation), Vector3::ZERO));
            let part = |at: usize| {
                let (shape, pose) = (listed.get(at)?.try_to::<Gd<Shape3D>>().ok()?, listed.get(at + 1)?.try_to().ok()?);
                Some(Part { shape: shapes.copy_of(shape), pose: cell * to_affine(pose), slot: 0, is_one_way: false })
            };
            (0..listed.len()).step_by(2).filter_map(part).collect()
        });
        let offset = Vec3::from([x_and_y, x_and_y >> 16, z].map(|index| f32::from(index as i16))) * size;
        let placed = |part: &Part| Part { pose: Affine3A::from_translation(offset) * part.pose, ..part.clone() };
        parts.extend(of_kind.iter().map(placed));
    }
    parts
}
