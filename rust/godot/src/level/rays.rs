//! The level's colliders, through rays on the physics server.

use glam::{Affine3A, Vec3};
use godot::classes::physics_server_3d::{BodyMode, BodyState, ShapeType};
use godot::classes::{
    CharacterBody3D, Engine, PhysicalBone3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D,
    ProjectSettings, RigidBody3D, SoftBody3D, StaticBody3D,
};
use godot::meta::ClassId;
use godot::prelude::*;
use hammerite_core::hearing::LARGEST;
use hammerite_core::route::{Colliders, Hit};
use rustc_hash::FxHashSet;

use crate::support::complain;
use crate::support::convert::{to_affine, to_core, to_godot};

const WALL_LOSS_META: &str = "hammerite_wall_loss";
/// The lists of bodies that have been looked at start afresh at this size, since bodies come and go.
const MOST_KNOWN_BODIES: usize = 1024;

pub struct Rays {
    space: Rid,
    state: Option<Gd<PhysicsDirectSpaceState3D>>,
    query: Gd<PhysicsRayQueryParameters3D>,
    /// Made once, since that takes longer than the ray.
    keys: [Variant; 5],
    blockers: FxHashSet<u64>,
    /// Characters and props that rays have met.
    passed: Array<Rid>,
    physics_has_own_thread: bool,
}

impl Rays {
    pub fn new(space: Rid) -> Self {
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_hit_back_faces(false);
        let own_thread = ProjectSettings::singleton().get_setting_with_override("physics/3d/run_on_separate_thread");
        Self {
            space,
            state: None,
            query,
            keys: ["position", "normal", "collider_id", "rid", "shape"].map(|key| key.to_variant()),
            blockers: FxHashSet::default(),
            passed: Array::new(),
            physics_has_own_thread: own_thread.booleanize() && !Engine::singleton().is_editor_hint(),
        }
    }

    pub fn set_mask(&mut self, mask: u32) {
        self.query.set_collision_mask(mask);
    }

    fn blocks(&mut self, collider: u64, body: impl Fn() -> Rid) -> bool {
        if self.blockers.contains(&collider) {
            return true;
        }
        let object = object(collider);
        let is = |class: ClassId| object.as_ref().is_some_and(|object| object.is_class(&class.to_gstring()));
        let loose =
            [CharacterBody3D::class_id(), RigidBody3D::class_id(), PhysicalBone3D::class_id(), SoftBody3D::class_id()];
        // CSG, GridMaps, terrain plugins and bodies made on the server alone are known by their mode.
        let blocks = is(StaticBody3D::class_id())
            || !loose.into_iter().any(is) && PhysicsServer3D::singleton().body_get_mode(body()) == BodyMode::STATIC;
        if blocks && object.is_some() {
            if self.blockers.len() >= 64 * MOST_KNOWN_BODIES {
                self.blockers.clear();
            }
            self.blockers.insert(collider);
        }
        blocks
    }
}

impl Colliders for Rays {
    fn cast(&mut self, from: Vec3, to: Vec3) -> Option<Hit> {
        if !self.are_available() || from == to {
            return None;
        }
        if self.state.is_none() {
            self.state = PhysicsServer3D::singleton().space_get_direct_state(self.space);
        }
        if self.passed.len() > MOST_KNOWN_BODIES {
            self.passed.clear();
            self.query.set_exclude(&self.passed);
        }
        self.query.set_from(to_godot(from));
        self.query.set_to(to_godot(to));
        for _ in 0..MOST_KNOWN_BODIES {
            let hit = self.state.as_mut()?.intersect_ray(&self.query);
            if hit.is_empty() {
                return None;
            }
            let collider = hit.get_or_nil(&self.keys[2]).try_to::<i64>().unwrap_or(0) as u64;
            let rid_key = self.keys[3].clone();
            let body = || hit.get_or_nil(&rid_key).try_to().unwrap_or(Rid::Invalid);
            if self.blocks(collider, body) {
                let vector = |key| hit.get_or_nil(key).try_to().map(to_core).ok();
                let shape = (body().to_u64(), hit.get_or_nil(&self.keys[4]).try_to().unwrap_or(0));
                return Some(Hit { point: vector(&self.keys[0])?, normal: vector(&self.keys[1])?, collider, shape });
            }
            self.passed.push(body());
            self.query.set_exclude(&self.passed);
        }
        None
    }

    fn wall_loss(&mut self, collider: u64) -> Option<f32> {
        let value = object(collider).filter(|object| object.has_meta(WALL_LOSS_META))?.get_meta(WALL_LOSS_META);
        let is_number = matches!(value.get_type(), VariantType::INT | VariantType::FLOAT);
        let loss = value.try_to_relaxed::<f64>().ok().filter(|&loss| is_number && loss >= 0.0);
        if loss.is_none() {
            let name = object(collider)?.get("name");
            complain::error(format!(
                "the metadata {WALL_LOSS_META} of {name} is left out. Make it a number, 0 or more."
            ));
        }
        loss.map(|loss| if loss > LARGEST.into() { f32::INFINITY } else { loss as f32 })
    }

    fn box_of(&mut self, hit: &Hit) -> Option<Affine3A> {
        let (server, body, number) = (PhysicsServer3D::singleton(), Rid::new(hit.shape.0), hit.shape.1);
        let shape = Some(server.body_get_shape(body, number))
            .filter(|&shape| server.shape_get_type(shape) == ShapeType::BOX)?;
        let half_size = to_core(server.shape_get_data(shape).try_to().ok()?);
        let pose: Transform3D = server.body_get_state(body, BodyState::TRANSFORM).try_to().ok()?;
        Some(to_affine(pose * server.body_get_shape_transform(body, number)) * Affine3A::from_scale(half_size))
    }

    fn are_available(&self) -> bool {
        !self.physics_has_own_thread || Engine::singleton().is_in_physics_frame()
    }
}

fn object(id: u64) -> Option<Gd<Object>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
}
