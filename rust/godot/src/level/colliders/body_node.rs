//! A node that has shapes of its own. It is read as a node, because the physics server has to wait for its thread, lags
//! behind a node that has moved, and stands still in the editor.

use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use glam::Affine3A;
use godot::classes::collision_object_3d::DisableMode;
use godot::classes::{
    AnimatableBody2D, AnimatableBody3D, CsgShape3D, PhysicsBody2D, PhysicsBody3D, RigidBody2D, RigidBody3D,
    StaticBody2D, StaticBody3D, collision_object_2d,
};
use godot::prelude::*;
use rustc_hash::FxHasher;

use super::shapes::Shapes;
use super::source::{Part, Slot};
use crate::support::convert::{bits_of, lift_transform, to_affine};
use crate::support::getter::Getter;
use crate::support::node_handle::{flat_transform_of, transform_of};
use crate::support::space::is_disabled;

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

#[derive(Clone)]
pub enum BodyNode {
    Solid(Gd<PhysicsBody3D>),
    Flat(Gd<PhysicsBody2D>),
    Csg(Gd<CsgShape3D>),
}

/// What a look at all of a body shows.
pub struct BodyLook {
    pub pose: Transform3D,
    /// Changes whenever the parts do. None while it blocks nothing.
    pub fingerprint: Option<u64>,
}

/// One of a body's shapes.
struct Placed {
    shape: Gd<Resource>,
    pose: Affine3A,
    slot: Slot,
    is_one_way: bool,
}

/// What may be asked of one that has been freed.
impl BodyNode {
    /// None for another kind of node.
    pub fn of(node: Gd<Node>) -> Option<Self> {
        godot::classes::match_class! { node,
            body @ PhysicsBody3D => Some(Self::Solid(body)),
            body @ PhysicsBody2D => Some(Self::Flat(body)),
            csg @ CsgShape3D => Some(Self::Csg(csg)),
            _ => None,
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
            Self::Solid(body) => body.is_instance_valid() && body.clone().try_cast::<StaticBody3D>().is_err(),
            Self::Flat(body) => body.is_instance_valid() && body.clone().try_cast::<StaticBody2D>().is_err(),
            Self::Csg(_) => false,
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

    /// None out of the tree.
    pub fn pose(&self) -> Option<Transform3D> {
        match self {
            Self::Solid(body) => transform_of(body),
            Self::Flat(body) => flat_transform_of(body),
            Self::Csg(csg) => transform_of(csg),
        }
    }

    /// None out of the tree.
    pub fn look(&self, mask: u32) -> Option<BodyLook> {
        let pose = self.pose()?;
        let fingerprint = self.layers_in(mask).and_then(|layers| self.fingerprint(self.owners().as_slice(), layers));
        Some(BodyLook { pose, fingerprint })
    }

    fn node(&self) -> Option<Gd<Node>> {
        match self {
            Self::Solid(body) => body.is_instance_valid().then(|| body.clone().upcast()),
            Self::Flat(body) => body.is_instance_valid().then(|| body.clone().upcast()),
            Self::Csg(csg) => csg.is_instance_valid().then(|| csg.clone().upcast()),
        }
    }
}

/// It must not have been freed, and it must have each of the `owners` that are given.
impl BodyNode {
    /// Its collision layers.
    pub fn layers(&self) -> u32 {
        match self {
            // SAFETY: that is the method's type.
            Self::Solid(body) if body.is_instance_valid() => unsafe { LAYER.call::<i64>(body) as u32 },
            Self::Solid(_) => 0,
            Self::Flat(body) => body.get_collision_layer(),
            Self::Csg(csg) => csg.get_collision_layer(),
        }
    }

    /// All of its layers, if it collides on one of `mask`.
    pub fn layers_in(&self, mask: u32) -> Option<u32> {
        Some(self.layers()).filter(|layers| layers & mask != 0 && self.is_in_physics())
    }

    /// The numbers of its shape owners, in rising order. CSG has one.
    pub fn owners(&self) -> PackedInt32Array {
        match self {
            Self::Solid(body) => body.clone().get_shape_owners(),
            Self::Flat(body) => body.clone().get_shape_owners(),
            Self::Csg(_) => [0].into(),
        }
    }

    /// Whether it is a body that has shapes, even if all are disabled.
    pub fn has_shapes(&self) -> bool {
        !matches!(self, Self::Csg(_)) && !self.owners().is_empty()
    }

    /// Of those on the server, so many are the node's own.
    pub fn shape_count(&self) -> i32 {
        let count = |&owner: &i32| match self {
            Self::Solid(body) => body.shape_owner_get_shape_count(owner as u32),
            Self::Flat(body) => body.shape_owner_get_shape_count(owner as u32),
            Self::Csg(_) => 1,
        };
        self.owners().as_slice().iter().map(count).sum()
    }

    /// Whether the owner is a child node, such as a `CollisionShape3D`.
    pub fn is_shape_node(&self, owner: i32) -> bool {
        let object = match self {
            Self::Solid(body) => body.shape_owner_get_owner(owner as u32),
            Self::Flat(body) => body.shape_owner_get_owner(owner as u32),
            Self::Csg(_) => None,
        };
        let classes = ["CollisionShape3D", "CollisionShape2D", "CollisionPolygon3D", "CollisionPolygon2D"];
        object.is_some_and(|object| classes.into_iter().any(|class| object.is_class(class)))
    }

    /// Of the shape that has this number on the server, which is under `shape_count`.
    pub fn owner_of(&self, shape: i32) -> i32 {
        match self {
            Self::Solid(body) => body.shape_find_owner(shape) as i32,
            Self::Flat(body) => body.shape_find_owner(shape) as i32,
            Self::Csg(_) => 0,
        }
    }

    /// None if no shape is enabled. The layers count, since a door may open by leaving one of several.
    pub fn fingerprint(&self, owners: &[i32], layers: u32) -> Option<u64> {
        if let Self::Csg(csg) = self {
            // CSG makes a new mesh whenever it makes its collider again.
            return owners.first().map(|_| csg.get_base().to_u64());
        }
        let mut hasher = None;
        self.visit_shapes(owners, |Placed { shape, pose, is_one_way, .. }| {
            let hasher = hasher.get_or_insert_with(FxHasher::default);
            (shape.instance_id_unchecked(), bits_of(pose), is_one_way, layers).hash(hasher);
        });
        hasher.map(|hasher| hasher.finish())
    }

    /// Those that are enabled.
    pub fn parts(&self, shapes: &mut Shapes) -> Vec<Part> {
        self.parts_of(self.owners().as_slice(), shapes)
    }

    pub fn parts_of(&self, owners: &[i32], shapes: &mut Shapes) -> Vec<Part> {
        let mut parts = Vec::new();
        self.visit_shapes(owners, |Placed { shape, pose, slot, is_one_way }| {
            parts.push(Part { shape: shapes.copy_of(shape), pose, slot, is_one_way });
        });
        parts
    }

    /// A body whose processing is disabled leaves the physics space, unless its `disable_mode` says otherwise.
    fn is_in_physics(&self) -> bool {
        let may_leave = match self {
            // SAFETY: the body has just been checked, and that is the method's type.
            Self::Solid(body) if body.is_instance_valid() && unsafe { CAN_PROCESS.call(body) } => false,
            Self::Solid(body) => body.get_disable_mode() == DisableMode::REMOVE,
            Self::Flat(body) => {
                !body.can_process() && body.get_disable_mode() == collision_object_2d::DisableMode::REMOVE
            }
            Self::Csg(csg) => return csg.is_inside_tree() && csg.is_root_shape() && csg.is_using_collision(),
        };
        !(may_leave && self.node().is_some_and(is_disabled))
    }

    /// The enabled ones.
    fn visit_shapes(&self, owners: &[i32], mut visit: impl FnMut(Placed)) {
        for &owner in owners {
            match self {
                Self::Solid(body) => solid_shapes(body, owner).for_each(&mut visit),
                Self::Flat(body) => flat_shapes(body, owner as u32).for_each(&mut visit),
                Self::Csg(csg) => {
                    if let Some(shape) = self.is_in_physics().then(|| csg.clone().bake_collision_shape()).flatten() {
                        visit(Placed { shape: shape.upcast(), pose: Affine3A::IDENTITY, slot: 0, is_one_way: false });
                    }
                }
            }
        }
    }
}

fn solid_shapes(body: &Gd<PhysicsBody3D>, owner: i32) -> impl Iterator<Item = Placed> {
    let number = i64::from(owner);
    // SAFETY: the body is checked first, and those are the methods' types. Godot passes an integer in 64 bits.
    let (pose, count): (Transform3D, i64) = unsafe {
        let is_on = body.is_instance_valid() && !IS_OFF.call_with::<_, bool>(body, &number);
        if is_on { (POSE.call_with(body, &number), SHAPE_COUNT.call_with(body, &number)) } else { Default::default() }
    };
    (0..count as i32).filter_map(move |at| {
        let shape = body.shape_owner_get_shape(owner as u32, at)?.upcast();
        Some(Placed { shape, pose: to_affine(pose), slot: slot_of(owner as u32, at), is_one_way: false })
    })
}

fn flat_shapes(body: &Gd<PhysicsBody2D>, owner: u32) -> impl Iterator<Item = Placed> {
    let count = if body.is_shape_owner_disabled(owner) { 0 } else { body.shape_owner_get_shape_count(owner) };
    (0..count).filter_map(move |at| {
        Some(Placed {
            shape: body.shape_owner_get_shape(owner, at)?.upcast(),
            pose: to_affine(lift_transform(body.shape_owner_get_transform(owner))),
            slot: slot_of(owner, at),
            is_one_way: body.is_shape_owner_one_way_collision_enabled(owner),
        })
    })
}

fn slot_of(owner: u32, shape: i32) -> Slot {
    Slot::from(owner) | (shape as Slot) << 32
}
