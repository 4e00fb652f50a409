//! Rays on the physics server. Routes do not depend on them: they only find colliders that the copy has missed.

use godot::classes::{
    Engine, PhysicsDirectSpaceState2D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters2D,
    PhysicsRayQueryParameters3D, PhysicsServer2D, PhysicsServer3D, ProjectSettings, physics_server_2d,
    physics_server_3d,
};
use godot::prelude::*;

use crate::support::convert::{flatten, lift, to_core};
use crate::support::space::{Dimension, World};

/// A ray passes no more faces than this.
const MAX_HITS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShapeOnServer {
    pub body: Rid,
    pub index: i32,
}

pub struct RayHit {
    pub point: Vector3,
    /// The object that the body belongs to, if it has one.
    pub owner: Option<InstanceId>,
    pub shape: ShapeOnServer,
}

/// What is left of a line.
pub struct Ray {
    from: Vector3,
    to: Vector3,
    step: f32,
    hits: usize,
}

/// Points are in the world's own units.
pub struct Rays {
    space: Rid,
    dimension: Dimension,
    /// None in an engine that is built without physics.
    query: Option<Query>,
    /// Of a hit's dictionary. They are made once, since that takes longer than the ray.
    keys: [Variant; 4],
    physics_has_own_thread: bool,
    /// That thread has carried out all that scripts have asked of it.
    is_caught_up: bool,
    is_in_editor: bool,
}

/// Each with the state of its space, from the first ray on.
enum Query {
    Solid(Gd<PhysicsRayQueryParameters3D>, Option<Gd<PhysicsDirectSpaceState3D>>),
    Flat(Gd<PhysicsRayQueryParameters2D>, Option<Gd<PhysicsDirectSpaceState2D>>),
}

impl Rays {
    pub fn new(world: &World) -> Self {
        let (space, own_thread) = match world {
            World::Solid(world) => (world.get_space(), "physics/3d/run_on_separate_thread"),
            World::Flat(world) => (world.get_space(), "physics/2d/run_on_separate_thread"),
        };
        let query = space.is_valid().then(|| match world {
            World::Solid(_) => Query::Solid(PhysicsRayQueryParameters3D::new_gd(), None),
            World::Flat(_) => Query::Flat(PhysicsRayQueryParameters2D::new_gd(), None),
        });
        Self {
            space,
            dimension: world.dimension(),
            query,
            keys: ["position", "collider_id", "rid", "shape"].map(|key| key.to_variant()),
            physics_has_own_thread: space.is_valid()
                && ProjectSettings::singleton().get_setting_with_override(own_thread).booleanize(),
            is_caught_up: false,
            is_in_editor: Engine::singleton().is_editor_hint(),
        }
    }

    pub fn dimension(&self) -> Dimension {
        self.dimension
    }

    pub fn set_mask(&mut self, mask: u32) {
        match &mut self.query {
            Some(Query::Solid(query, _)) => query.set_collision_mask(mask),
            Some(Query::Flat(query, _)) => query.set_collision_mask(mask),
            None => {}
        }
    }

    /// Scripts may have run.
    pub fn doubt(&mut self) {
        self.is_caught_up = false;
    }

    /// The editor never steps the physics, and physics on its own thread answers only in the physics tick.
    pub fn are_available(&self) -> bool {
        self.space.is_valid()
            && !self.is_in_editor
            && (!self.physics_has_own_thread || Engine::singleton().is_in_physics_frame())
    }

    pub fn start(&self, [from, to]: [Vector3; 2]) -> Ray {
        // It goes on so many metres or pixels behind a face that it has hit.
        let step = if self.dimension == Dimension::Solid { 0.005 } else { 0.1 };
        Ray { from, to, step: (from.distance_to(to) / 10.0).min(step), hits: 0 }
    }

    /// The next face that looks toward the ray's start. Only while rays are available.
    pub fn next_hit(&mut self, ray: &mut Ray) -> Option<RayHit> {
        let is_spent = ray.hits == MAX_HITS || !ray.from.distance_to(ray.to).is_finite();
        let hit =
            (!is_spent && ray.from.distance_to(ray.to) > ray.step).then(|| self.first_hit(ray.from, ray.to))??;
        (ray.from, ray.hits) = (hit.point.move_toward(ray.to, ray.step), ray.hits + 1);
        Some(hit)
    }

    pub fn is_of_static_body(&self, hit: &RayHit) -> bool {
        let body = hit.shape.body;
        match self.dimension {
            Dimension::Solid => PhysicsServer3D::singleton().body_get_mode(body) == physics_server_3d::BodyMode::STATIC,
            Dimension::Flat => PhysicsServer2D::singleton().body_get_mode(body) == physics_server_2d::BodyMode::STATIC,
        }
    }

    fn first_hit(&mut self, from: Vector3, to: Vector3) -> Option<RayHit> {
        // A ray would else hit a body that has been freed. Any question makes the thread catch up.
        let has_to_wait = self.physics_has_own_thread && !std::mem::replace(&mut self.is_caught_up, true);
        let hit = match self.query.as_mut()? {
            Query::Solid(query, state) => {
                if has_to_wait || state.is_none() {
                    PhysicsServer3D::singleton().space_is_active(self.space);
                    *state = PhysicsServer3D::singleton().space_get_direct_state(self.space);
                }
                query.set_from(from);
                query.set_to(to);
                state.as_mut()?.intersect_ray(&*query)
            }
            Query::Flat(query, state) => {
                if has_to_wait || state.is_none() {
                    PhysicsServer2D::singleton().space_is_active(self.space);
                    *state = PhysicsServer2D::singleton().space_get_direct_state(self.space);
                }
                query.set_from(flatten(to_core(from)));
                query.set_to(flatten(to_core(to)));
                state.as_mut()?.intersect_ray(&*query)
            }
        };
        let hit = Some(hit).filter(|hit| !hit.is_empty())?;
        let [point, owner, body, index] = self.keys.each_ref().map(|key| hit.get_or_nil(key));
        let point =
            if point.get_type() == VariantType::VECTOR2 { lift(point.try_to().ok()?) } else { point.try_to().ok()? };
        let shape = ShapeOnServer { body: body.try_to().ok()?, index: index.try_to().ok()? };
        Some(RayHit { point, owner: InstanceId::try_from_i64(owner.try_to().ok()?), shape })
    }
}
