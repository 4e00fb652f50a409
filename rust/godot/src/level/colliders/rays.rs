//! Rays on the physics server. Routes do not depend on them: they only find colliders that the copy has missed.

use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{
    Engine, PhysicsBody3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D, ProjectSettings,
    SoftBody3D, StaticBody3D,
};
use godot::prelude::*;
use smallvec::SmallVec;

/// A ray goes on this far behind a face that it has hit.
const STEP_THROUGH: f32 = 0.005;
const MAX_HITS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ServerShape {
    pub body: Rid,
    pub index: i32,
}

pub struct RayHit {
    pub point: Vector3,
    /// The object that the body belongs to, if it has one.
    pub owner: Option<InstanceId>,
    pub shape: ServerShape,
}

pub struct Rays {
    space: Rid,
    state: Option<Gd<PhysicsDirectSpaceState3D>>,
    /// None where there is no space.
    query: Option<Gd<PhysicsRayQueryParameters3D>>,
    /// Of a hit's dictionary. They are made once, since that takes longer than the ray.
    keys: [Variant; 4],
    physics_has_own_thread: bool,
    is_in_editor: bool,
}

impl Rays {
    pub fn new(space: Rid) -> Self {
        let own_thread = ProjectSettings::singleton().get_setting_with_override("physics/3d/run_on_separate_thread");
        Self {
            space,
            state: None,
            query: space.is_valid().then(PhysicsRayQueryParameters3D::new_gd),
            keys: ["position", "collider_id", "rid", "shape"].map(|key| key.to_variant()),
            physics_has_own_thread: own_thread.booleanize(),
            is_in_editor: Engine::singleton().is_editor_hint(),
        }
    }

    pub fn set_mask(&mut self, mask: u32) {
        self.query.iter_mut().for_each(|query| query.set_collision_mask(mask));
    }

    /// The editor never steps the physics, and physics on its own thread answers only in the physics tick. A 2D level
    /// has no space here.
    pub fn are_available(&self) -> bool {
        self.space.is_valid()
            && !self.is_in_editor
            && (!self.physics_has_own_thread || Engine::singleton().is_in_physics_frame())
    }

    /// Each face on the line that looks toward `from`. Only while rays are available.
    pub fn hits(&mut self, mut from: Vector3, to: Vector3) -> SmallVec<[RayHit; 2]> {
        let mut hits = SmallVec::new();
        while hits.len() < MAX_HITS
            && from.distance_to(to) > STEP_THROUGH
            && let Some(hit) = self.first_hit(from, to)
        {
            from = hit.point.move_toward(to, STEP_THROUGH);
            hits.push(hit);
        }
        hits
    }

    fn first_hit(&mut self, from: Vector3, to: Vector3) -> Option<RayHit> {
        if self.state.is_none() {
            self.state = PhysicsServer3D::singleton().space_get_direct_state(self.space);
        }
        let query = self.query.as_mut()?;
        query.set_from(from);
        query.set_to(to);
        let hit = Some(self.state.as_mut()?.intersect_ray(&*query)).filter(|hit| !hit.is_empty())?;
        let [point, owner, body, index] = self.keys.each_ref().map(|key| hit.get_or_nil(key));
        let shape = ServerShape { body: body.try_to().ok()?, index: index.try_to().ok()? };
        Some(RayHit { point: point.try_to().ok()?, owner: InstanceId::try_from_i64(owner.try_to().ok()?), shape })
    }
}

impl RayHit {
    /// Characters and rigid bodies do not. A frozen one that serves as a wall is read as a node.
    pub fn blocks_sound(&self) -> bool {
        let owner = self.owner.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
        match owner {
            Some(owner) if owner.clone().try_cast::<StaticBody3D>().is_ok() => true,
            Some(owner)
                if owner.clone().try_cast::<PhysicsBody3D>().is_ok()
                    || owner.clone().try_cast::<SoftBody3D>().is_ok() =>
            {
                false
            }
            _ => PhysicsServer3D::singleton().body_get_mode(self.shape.body) == BodyMode::STATIC,
        }
    }
}
