//! The level's colliders, through rays on the physics server.

use glam::Vec3;
use godot::classes::physics_server_3d::{BodyMode, BodyState, ShapeType};
use godot::classes::{
    CharacterBody3D, Engine, PhysicalBone3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D,
    ProjectSettings, RigidBody3D, SoftBody3D, StaticBody3D,
};
use godot::meta::ClassId;
use godot::prelude::*;
use hammerite_core::hearing::LARGEST;
use hammerite_core::route::{Colliders, Hit};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::complain;
use crate::convert::{to_core, to_godot};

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
    /// By collider and shape: see `Hit::least_width`.
    widths: FxHashMap<(u64, i32), f32>,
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
            widths: FxHashMap::default(),
            passed: Array::new(),
            physics_has_own_thread: own_thread.booleanize() && !Engine::singleton().is_editor_hint(),
        }
    }

    pub fn set_mask(&mut self, mask: u32) {
        self.query.set_collision_mask(mask);
    }

    pub fn forget_colliders(&mut self) {
        self.blockers.clear();
        self.widths.clear();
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
                self.forget_colliders();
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
                let shape = hit.get_or_nil(&self.keys[4]).try_to().unwrap_or(0);
                let least_width = *self.widths.entry((collider, shape)).or_insert_with(|| least_width(body(), shape));
                return Some(Hit {
                    point: vector(&self.keys[0])?,
                    normal: vector(&self.keys[1])?,
                    collider,
                    least_width,
                });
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

    fn are_available(&self) -> bool {
        !self.physics_has_own_thread || Engine::singleton().is_in_physics_frame()
    }
}

/// The middle one of a box's three sides: however the box is turned, it is at least that wide.
fn least_width(body: Rid, shape: i32) -> f32 {
    let server = PhysicsServer3D::singleton();
    let rid = server.body_get_shape(body, shape);
    let half_size =
        (server.shape_get_type(rid) == ShapeType::BOX).then(|| server.shape_get_data(rid).try_to::<Vector3>().ok());
    let Some(half_size) = half_size.flatten() else { return 0.0 };
    let pose = server.body_get_state(body, BodyState::TRANSFORM).try_to::<Transform3D>().unwrap_or_default();
    let mut sides =
        (half_size * (pose * server.body_get_shape_transform(body, shape)).basis.get_scale().abs()).to_array();
    sides.sort_by(f32::total_cmp);
    2.0 * sides[1]
}

fn object(id: u64) -> Option<Gd<Object>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id as i64)?).ok()
}
