//! How a map refers to a node without ever holding a dead one.
//!
//! One of the addon's nodes keeps a `NodeLease` in a field, and gives out `NodeHandle`s. A handle answers only while
//! its lease exists, and a field cannot outlive its node. So handles read positions without the bindings' checks, which
//! cost ten times the call: a sound reads every subscriber and every portal.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::{Arc, LazyLock};

use godot::prelude::*;
use hammerite_core::extent::Places;

use super::convert::{lift, lift_transform};
use super::getter::Getter;
use super::space::{Dimension, find_anchor};
use super::units::Units;

/// A node that has a place. A 2D one's place is given lifted into 3D, and still in pixels.
#[derive(Clone)]
pub enum Spatial {
    Solid(Gd<Node3D>),
    Flat(Gd<Node2D>),
}

impl From<Gd<Node3D>> for Spatial {
    fn from(node: Gd<Node3D>) -> Self {
        Self::Solid(node)
    }
}

impl From<Gd<Node2D>> for Spatial {
    fn from(node: Gd<Node2D>) -> Self {
        Self::Flat(node)
    }
}

impl Spatial {
    pub fn of(node: Gd<Node>) -> Option<Self> {
        node.try_cast().map(Self::Solid).or_else(|node| node.try_cast().map(Self::Flat)).ok()
    }

    pub fn dimension(&self) -> Dimension {
        match self {
            Self::Solid(_) => Dimension::Solid,
            Self::Flat(_) => Dimension::Flat,
        }
    }

    /// It must not have been freed.
    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Solid(node) => node.clone().upcast(),
            Self::Flat(node) => node.clone().upcast(),
        }
    }

    /// None if it has been freed or is out of the tree.
    pub fn transform(&self) -> Option<Transform3D> {
        match self {
            Self::Solid(node) => transform_of(node),
            Self::Flat(node) => flat_transform_of(node),
        }
    }

    /// Under its parent. It must not have been freed.
    pub fn local_transform(&self) -> Transform3D {
        match self {
            Self::Solid(node) => node.get_transform(),
            Self::Flat(node) => lift_transform(node.get_transform()),
        }
    }
}

/// Kept by a node for as long as it is in the tree, and nowhere else.
pub struct NodeLease(Rc<Leased>);

#[derive(Clone)]
pub struct NodeHandle(Weak<Leased>);

struct Leased {
    node: Spatial,
    anchor: Cell<Option<InstanceId>>,
    places: RefCell<Option<Rc<dyn ReadPlaces>>>,
}

/// The nodes that an emitter's sound comes from.
pub trait ReadPlaces {
    /// As they stand now. None while it has none, and so sounds from its own position.
    fn read(&self, units: Units) -> Option<Arc<Places>>;
}

impl NodeLease {
    /// # Safety
    /// The lease must be dropped before `node` is freed, which keeping it in a field of that node ensures.
    pub unsafe fn new(node: impl Into<Spatial>) -> Self {
        Self(Rc::new(Leased { node: node.into(), anchor: Cell::new(None), places: RefCell::new(None) }))
    }

    pub fn handle(&self) -> NodeHandle {
        NodeHandle(Rc::downgrade(&self.0))
    }

    /// Has handles give the position of another node, such as a part of a vehicle.
    pub fn set_anchor(&self, anchor: Option<InstanceId>) {
        self.0.anchor.set(anchor);
    }

    pub fn set_places(&self, places: Rc<dyn ReadPlaces>) {
        self.0.places.replace(Some(places));
    }
}

/// Each answer is None once the lease has ended. None of these runs a script, so it cannot end in between.
impl NodeHandle {
    pub fn node(&self) -> Option<Gd<Node>> {
        Some(self.0.upgrade()?.node.node())
    }

    pub fn places(&self, units: Units) -> Option<Arc<Places>> {
        self.0.upgrade()?.places.borrow().as_ref()?.read(units)
    }

    /// The anchor's, if there is one.
    pub fn position(&self) -> Option<Vector3> {
        let leased = self.0.upgrade()?;
        if let Some(anchor) = find_anchor(leased.anchor.get()) {
            return Some(anchor.get_global_position());
        }
        // SAFETY: the lease exists, so its node does, and those are the methods' types.
        Some(unsafe {
            match &leased.node {
                Spatial::Solid(node) => GLOBAL_POSITION.call(node),
                Spatial::Flat(node) => lift(GLOBAL_POSITION_2D.call(node)),
            }
        })
    }

    pub fn transform(&self) -> Option<Transform3D> {
        let leased = self.0.upgrade()?;
        // SAFETY: the lease exists, so its node does, and those are the methods' types.
        Some(unsafe {
            match &leased.node {
                Spatial::Solid(node) => GLOBAL_TRANSFORM.call(node),
                Spatial::Flat(node) => lift_transform(GLOBAL_TRANSFORM_2D.call(node)),
            }
        })
    }
}

/// For a node that is not the addon's, at the cost of one check. None if it has been freed or is out of the tree.
pub fn transform_of(node: &Gd<impl Inherits<Node3D>>) -> Option<Transform3D> {
    // SAFETY: the node has just been checked, and those are the methods' types.
    unsafe { (node.is_instance_valid() && IS_INSIDE_TREE.call(node)).then(|| GLOBAL_TRANSFORM.call(node)) }
}

/// As `transform_of`, lifted into 3D.
pub fn flat_transform_of(node: &Gd<impl Inherits<Node2D>>) -> Option<Transform3D> {
    let node = node.is_instance_valid().then(|| node.upcast_ref::<Node2D>())?;
    node.is_inside_tree().then(|| lift_transform(node.get_global_transform()))
}

static GLOBAL_POSITION: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("Node3D", "get_global_position", 3_360_562_783));
static GLOBAL_TRANSFORM: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("Node3D", "get_global_transform", 3_229_777_777));
static GLOBAL_POSITION_2D: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("Node2D", "get_global_position", 3_341_600_327));
static GLOBAL_TRANSFORM_2D: LazyLock<Getter> =
    LazyLock::new(|| Getter::new("CanvasItem", "get_global_transform", 3_814_499_831));
static IS_INSIDE_TREE: LazyLock<Getter> = LazyLock::new(|| Getter::new("Node", "is_inside_tree", 36_873_697));
