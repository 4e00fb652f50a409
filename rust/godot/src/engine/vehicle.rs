//! Reads the driven wheels of a `VehicleBody3D`.

use godot::classes::{PhysicsRayQueryParameters3D, PhysicsServer3D, VehicleBody3D, VehicleWheel3D};
use godot::prelude::*;
use hammerite_core::engine::Wheels;

/// How far above and below a wheel's contact point the ground is looked for, in metres.
const GROUND_MARGIN: f32 = 0.1;

type Wheel = Gd<VehicleWheel3D>;

/// What a wheel stands on. Both are zero for a vehicle whose wheels cannot tell.
#[derive(Default)]
struct Ground {
    normal: Vector3,
    velocity: Vector3,
}

/// `full_force` is the `engine_force` that is full throttle forward. It is negative where a negative one drives ahead.
pub fn read_wheels(vehicle: &Gd<VehicleBody3D>, full_force: f32) -> Wheels {
    let wheels: Vec<Wheel> = vehicle.get_children().iter_shared().filter_map(|child| child.try_cast().ok()).collect();
    let axis = rolling_axis(&wheels);
    let forces = wheels.iter().map(|wheel| wheel.get_engine_force() * pushing_direction(wheel).dot(axis).signum());
    let shares = forces.chain([vehicle.get_engine_force()]).map(|force| force / full_force);
    let (forward_force, backward_force) =
        shares.fold((0.0, 0.0), |(forward, backward), share| (f32::max(forward, share), f32::max(backward, -share)));
    // A wheel's own `get_rpm` takes +Z for ahead however the wheel is turned, and any ground to be at rest.
    let ahead = vehicle.get_global_basis() * axis * full_force.signum();
    let speed = ground_under(vehicle, &wheels).map(|Ground { normal, velocity }| {
        let along_the_ground = (ahead - normal * ahead.dot(normal)).normalized_or_zero();
        (vehicle.get_linear_velocity() - velocity).dot(along_the_ground)
    });
    Wheels { speed, forward_force, backward_force }
}

/// The way that a positive `engine_force` pushes the wheel, in the vehicle's space.
fn pushing_direction(wheel: &Wheel) -> Vector3 {
    wheel.get_basis().col_a().cross(Vector3::UP)
}

/// The way that the wheels which do not steer push the vehicle, in its own space: +Z, unless they were turned.
fn rolling_axis(wheels: &[Wheel]) -> Vector3 {
    let fixed = wheels.iter().filter(|wheel| !wheel.is_used_as_steering() && wheel.get_steering() == 0.0);
    let sum: Vector3 = fixed.map(pushing_direction).sum();
    // Wheels that face each other cancel out, but for rounding.
    if sum.length() > 0.5 { sum.normalized() } else { Vector3::MODEL_FRONT }
}

/// The ground under a driven wheel, or `None` in the air.
fn ground_under(vehicle: &Gd<VehicleBody3D>, wheels: &[Wheel]) -> Option<Ground> {
    // Godot looks for no ground while a body is frozen, as a network's copy is.
    if wheels.is_empty() || vehicle.is_freeze_enabled() {
        return Some(Ground::default());
    }
    let is_driven = |wheel: &Wheel| wheel.is_used_as_traction() || wheel.get_engine_force() != 0.0;
    let has_driven = wheels.iter().any(is_driven);
    let mut counted = wheels.iter().filter(|wheel| !has_driven || is_driven(wheel));
    let wheel = counted.find(|wheel| wheel.is_in_contact())?;
    let (point, normal) = (wheel.get_contact_point(), wheel.get_contact_normal());
    Some(Ground { normal, velocity: velocity_of_ground(vehicle, point, normal).unwrap_or_default() })
}

/// That of a ferry or a trailer. It takes a ray, since a wheel's `get_contact_body` may point to a body that was freed.
fn velocity_of_ground(vehicle: &Gd<VehicleBody3D>, point: Vector3, normal: Vector3) -> Option<Vector3> {
    if !godot::init::is_main_thread() {
        return None;
    }
    let mut ray = PhysicsRayQueryParameters3D::create(point + normal * GROUND_MARGIN, point - normal * GROUND_MARGIN)?;
    ray.set_collision_mask(vehicle.get_collision_mask());
    ray.set_exclude(&array![vehicle.get_rid()]);
    let hit = vehicle.get_world_3d()?.get_direct_space_state()?.intersect_ray(&ray);
    let state = PhysicsServer3D::singleton().body_get_direct_state(hit.get("rid")?.try_to().ok()?)?;
    Some(state.get_velocity_at_local_position(point - state.get_transform().origin))
}
