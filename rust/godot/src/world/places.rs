//! Reads an emitter's `places` from their nodes. No signal tells that one was moved or edited, so they are looked at.

use std::cell::RefCell;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use godot::classes::{CollisionShape2D, CollisionShape3D, Path2D, Path3D, match_class};
use godot::prelude::*;
use hammerite_core::extent::{AreaShape, Line, Place, Places, Volume};

use super::area_shapes::{self, HALF_HEIGHT};
use crate::support::convert::{lift, to_affine, to_core, to_godot};
use crate::support::node_handle::{ReadPlaces, Spatial};
use crate::support::units::Units;
use crate::support::{arguments, complain};

/// So many nodes are looked at in one reading. More take turns.
const LOOKS_IN_A_READING: usize = 64;

/// Only for the main thread, while its emitter is in the tree.
#[derive(Default)]
pub struct PlaceWatch(RefCell<Watch>);

#[derive(Default)]
struct Watch {
    /// The array that scripts have, and may edit.
    nodes: Option<AnyArray>,
    /// One for each of `nodes`.
    entries: Vec<Entry>,
    next_to_look_at: usize,
    /// As of the last reading.
    read: Option<(Units, Arc<Places>)>,
}

#[derive(Default)]
struct Entry {
    node: Option<(InstanceId, Spatial, Kind)>,
    /// None while the node is null, freed, out of the tree or disabled.
    seen: Option<(Transform3D, Form)>,
    places: Vec<Place>,
}

enum Kind {
    Point,
    Path3D(Gd<Path3D>),
    Path2D(Gd<Path2D>),
    Shape3D(Gd<CollisionShape3D>),
    Shape2D(Gd<CollisionShape2D>),
}

/// In its node's own space.
enum Form {
    Point,
    Line3D(PackedVector3Array),
    Line2D(PackedVector2Array),
    /// With the pose that they have there.
    Shapes(Affine3A, Vec<AreaShape>),
}

impl PlaceWatch {
    pub fn watch(&self, nodes: AnyArray) {
        self.0.replace(Watch { nodes: Some(nodes), ..Watch::default() });
    }
}

impl ReadPlaces for PlaceWatch {
    fn read(&self, units: Units) -> Option<Arc<Places>> {
        // A message about a node may run a script's logger, which may ask again.
        let Watch { nodes, entries, next_to_look_at, read } = &mut *self.0.try_borrow_mut().ok()?;
        let nodes = nodes.as_ref().filter(|nodes| !nodes.is_empty())?;
        let count = nodes.len();
        if count != entries.len() || read.as_ref().is_some_and(|(known, _)| *known != units) {
            (*entries, *read) = ((0..count).map(|_| Entry::default()).collect(), None);
        }
        for _ in 0..if read.is_none() { count } else { count.min(LOOKS_IN_A_READING) } {
            *next_to_look_at = (*next_to_look_at + 1) % count;
            if entries[*next_to_look_at].follow(&nodes.get(*next_to_look_at).unwrap_or_default(), units) {
                *read = None;
            }
        }
        let all = || entries.iter().flat_map(|entry| &entry.places).cloned().collect();
        Some(read.get_or_insert_with(|| (units, Arc::new(Places::new(all())))).1.clone())
    }
}

impl Entry {
    /// Returns whether it has changed.
    fn follow(&mut self, node: &Variant, units: Units) -> bool {
        let id = node.object_id_unchecked();
        if id != self.node.as_ref().map(|(id, ..)| *id) {
            let node = id.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
            self.node = node.and_then(|node| Some((node.instance_id(), Spatial::of(node.clone())?, Kind::of(node))));
        }
        let seen = self.node.as_ref().and_then(|(_, node, kind)| Some((node.transform()?, kind.form()?)));
        if seen == self.seen {
            return false;
        }
        let placed = |(pose, form): &(Transform3D, Form)| form.placed(units.scale() * to_affine(*pose));
        (self.places, self.seen) = (seen.as_ref().map(placed).unwrap_or_default(), seen);
        let mut corners = self.places.iter().map(Place::bounds).flat_map(|bounds| [bounds.low, bounds.high]);
        let origin = self.seen.as_ref().and_then(|(pose, _)| arguments::fault_of_position(pose.origin));
        let fault = origin.or_else(|| corners.find_map(|at| arguments::fault_of_position(to_godot(at.into()))));
        if let (Some(fault), Some((_, node, _))) = (fault, &self.node) {
            self.places.clear();
            complain::error(format!("the position of the place {} was {fault}", node.node().get_name()));
        }
        true
    }
}

impl Kind {
    fn of(node: Gd<Node>) -> Self {
        match_class! { node,
            path @ Path3D => Self::Path3D(path),
            path @ Path2D => Self::Path2D(path),
            shape @ CollisionShape3D => Self::Shape3D(shape),
            shape @ CollisionShape2D => Self::Shape2D(shape),
            _ => Self::Point,
        }
    }

    /// Its node must exist. None if that has no curve or shape, or is disabled.
    fn form(&self) -> Option<Form> {
        Some(match self {
            Self::Point => Form::Point,
            Self::Path3D(path) => Form::Line3D(path.get_curve()?.get_baked_points()),
            Self::Path2D(path) => Form::Line2D(path.get_curve()?.get_baked_points()),
            Self::Shape3D(node) => {
                let Some((offset, shape)) = area_shapes::read(node.get_shape().filter(|_| !node.is_disabled())?) else {
                    complain::warning(format!(
                        "the place {} has a shape that holds no space, and is left out. Use a box or a convex shape.",
                        node.get_name()
                    ));
                    return None;
                };
                Form::Shapes(Affine3A::from_translation(to_core(offset)), vec![shape])
            }
            Self::Shape2D(node) => {
                // Pressed flat, so that all of its parts lie in the plane.
                let pose = Affine3A::from_scale(Vec3::ONE.with_y(0.01 / HALF_HEIGHT));
                Form::Shapes(pose, area_shapes::read_flat(node.get_shape().filter(|_| !node.is_disabled())?))
            }
        })
    }
}

impl Form {
    fn placed(&self, pose: Affine3A) -> Vec<Place> {
        let line = |points: &mut dyn Iterator<Item = Vector3>| {
            let points = points.map(|point| pose.transform_point3(to_core(point)));
            Line::new(points.collect()).map(|line| Place::Line(Arc::new(line))).into_iter().collect()
        };
        match self {
            Self::Point => vec![Place::Point(pose.translation.into())],
            Self::Line3D(points) => line(&mut points.as_slice().iter().copied()),
            Self::Line2D(points) => line(&mut points.as_slice().iter().copied().map(lift)),
            Self::Shapes(own_pose, shapes) => shapes
                .iter()
                .filter_map(|shape| Volume::new(shape)?.placed(pose * *own_pose))
                .map(Place::Volume)
                .collect(),
        }
    }
}

/// A curve shares its baked points with their copies, and bakes into new memory while a copy is held. So the address
/// tells an edit, however long the river is.
impl PartialEq for Form {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Point, Self::Point) => true,
            (Self::Line3D(own), Self::Line3D(other)) => std::ptr::eq(own.as_slice(), other.as_slice()),
            (Self::Line2D(own), Self::Line2D(other)) => std::ptr::eq(own.as_slice(), other.as_slice()),
            (Self::Shapes(own_pose, own), Self::Shapes(other_pose, other)) => own_pose == other_pose && own == other,
            _ => false,
        }
    }
}
