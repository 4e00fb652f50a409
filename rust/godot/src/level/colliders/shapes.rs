//! Copies Godot's collision shapes into the core, once for all bodies that share one.

use std::cell::Cell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{
    ConcavePolygonShape3D, ConvexPolygonShape3D, HeightMapShape3D, PhysicsServer3D, Shape2D, Shape3D,
};
use godot::prelude::*;
use hammerite_core::geometry::{Footprint, Shape};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::flat_shapes;
use super::form::Form;
use crate::support::convert::to_core;

/// A world boundary is copied as a slab of this half size, under its plane.
const BOUNDARY: Vec3 = Vec3::new(20_000.0, 5.0, 20_000.0);

pub struct ShapeCopy {
    /// None for a kind of shape that blocks nothing.
    pub form: Option<Form>,
    /// Its resource has changed since.
    is_stale: Cell<bool>,
    /// The resource, and what is connected to its `changed`.
    connection: Option<(InstanceId, Callable)>,
}

pub struct Shapes {
    copies: FxHashMap<InstanceId, Weak<ShapeCopy>>,
    changed: Arc<Mutex<Vec<InstanceId>>>,
    on_changed: Callable,
}

impl ShapeCopy {
    /// For a shape that has no resource.
    pub fn of(form: Option<Form>) -> Rc<Self> {
        Rc::new(Self { form, is_stale: Cell::new(false), connection: None })
    }

    /// Of a convex outline in 2D.
    pub fn of_outline(outline: Footprint) -> Rc<Self> {
        Self::of(Some(Form::new(Shape::prisms(vec![outline]), Affine3A::IDENTITY)))
    }

    /// False while a worker is at it.
    pub fn is_copied(&self) -> bool {
        self.form.as_ref().is_none_or(Form::is_copied)
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale.get()
    }
}

impl Drop for ShapeCopy {
    fn drop(&mut self) {
        if let Some((resource, callable)) = &self.connection
            && let Ok(mut resource) = Gd::<Resource>::try_from_instance_id(*resource)
        {
            resource.disconnect("changed", callable);
        }
    }
}

impl Shapes {
    pub fn new() -> Self {
        let changed = Arc::new(Mutex::new(Vec::new()));
        let list = changed.clone();
        let on_changed = crate::support::callable::from_fn("hammerite_audio_shape_changed", move |arguments| {
            list.lock().extend(arguments.first().and_then(|id| id.try_to::<InstanceId>().ok()));
        });
        Self { copies: FxHashMap::default(), changed, on_changed }
    }

    /// Of a `Shape3D` or a `Shape2D`.
    pub fn copy_of(&mut self, resource: Gd<impl Inherits<Resource>>) -> Rc<ShapeCopy> {
        let mut resource = resource.upcast::<Resource>();
        let id = resource.instance_id();
        if let Some(copy) = self.copies.get(&id).and_then(Weak::upgrade) {
            return copy;
        }
        if self.copies.len() == self.copies.capacity() {
            self.copies.retain(|_, copy| copy.strong_count() > 0);
            self.copies.reserve(self.copies.len());
        }
        // The stale copy of the same resource may still be connected.
        let callable = self.on_changed.bind(vslice![id]);
        resource.connect_flags("changed", &callable, godot::classes::object::ConnectFlags::REFERENCE_COUNTED);
        let copy =
            Rc::new(ShapeCopy { form: read(resource), is_stale: Cell::new(false), connection: Some((id, callable)) });
        self.copies.insert(id, Rc::downgrade(&copy));
        copy
    }

    /// Marks the copies whose resources have changed. Returns whether there are any.
    pub fn find_stale(&mut self) -> bool {
        let changed = std::mem::take(&mut *self.changed.lock());
        for copy in changed.iter().filter_map(|id| self.copies.remove(id)?.upgrade()) {
            copy.is_stale.set(true);
        }
        !changed.is_empty()
    }
}

/// Godot Physics logs an error when it is asked for the points of a shape that has none, and copies a height map
/// that it is asked for, so those are read from the resource.
fn read(resource: Gd<Resource>) -> Option<Form> {
    godot::classes::match_class! { resource,
        concave @ ConcavePolygonShape3D => Some(surface(concave.get_faces(), concave.is_backface_collision_enabled())),
        convex @ ConvexPolygonShape3D => Some(hull(convex.get_points())),
        ground @ HeightMapShape3D => Some(height_map(ground.get_map_width() as usize, ground.get_map_data())),
        other @ Shape3D => read_from_server(other.get_rid()),
        flat @ Shape2D => flat_shapes::read(flat),
        _ => None,
    }
}

pub fn read_from_server(shape: Rid) -> Option<Form> {
    let server = PhysicsServer3D::singleton();
    let data = server.shape_get_data(shape);
    let field = |name: &str| data.try_to::<VarDictionary>().ok()?.get(name);
    let number = |name: &str| field(name)?.try_to_relaxed::<f32>().ok().filter(|number| number.is_finite());
    let scaled = |shape, half_size: Vec3| Form::new(Some(shape), Affine3A::from_scale(half_size));
    Some(match server.shape_get_type(shape) {
        ShapeType::BOX => scaled(Shape::cube(), to_core(data.try_to().ok()?)),
        ShapeType::SPHERE => scaled(Shape::ball(), Vec3::splat(data.try_to().ok()?)),
        ShapeType::CYLINDER => {
            scaled(Shape::cylinder(), Vec3::splat(number("radius")?).with_y(number("height")? / 2.0))
        }
        ShapeType::CAPSULE => scaled(Shape::capsule(number("radius")?, number("height")?), Vec3::ONE),
        ShapeType::CONVEX_POLYGON => hull(data.try_to().ok()?),
        ShapeType::CONCAVE_POLYGON => {
            surface(field("faces")?.try_to().ok()?, field("backface_collision").is_some_and(|it| it.booleanize()))
        }
        ShapeType::HEIGHTMAP => height_map(number("width")? as usize, field("heights")?.try_to().ok()?),
        ShapeType::WORLD_BOUNDARY => {
            let plane: Plane = data.try_to().ok()?;
            let normal = to_core(plane.normal);
            let (up, height) = (normal.try_normalize()?, plane.d / normal.length());
            let (turn, center) = (Quat::from_rotation_arc(Vec3::Y, up), up * (height - BOUNDARY.y));
            Form::new(Some(Shape::cube()), Affine3A::from_scale_rotation_translation(BOUNDARY, turn, center))
        }
        _ => return None,
    })
}

fn surface(faces: PackedVector3Array, is_two_sided: bool) -> Form {
    Form::from_array(faces, move |corners| {
        // Godot's front faces are clockwise.
        let triangles = corners.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b].map(to_core));
        Some(Shape::surface(triangles.collect(), is_two_sided))
    })
}

fn hull(points: PackedVector3Array) -> Form {
    Form::from_array(points, |points| Shape::hull(&points.iter().copied().map(to_core).collect::<Vec<_>>()))
}

fn height_map(width: usize, heights: PackedFloat32Array) -> Form {
    Form::from_array(heights, move |heights| Shape::height_map(width, heights.to_vec()))
}
