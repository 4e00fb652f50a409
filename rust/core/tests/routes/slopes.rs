//! What it costs to get over things whose sides are not upright.

use std::f32::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, vec3};
use hammerite_core::geometry::{Collider, Shape};
use hammerite_core::route::Router;

use crate::air::add;
use crate::{new_router, route};

fn on_ground(things: impl IntoIterator<Item = (Arc<Shape>, Affine3A)>) -> Router {
    let mut router = new_router();
    add(&mut router, [vec3(-40.0, -1.0, -40.0), vec3(40.0, 0.0, 40.0)], Affine3A::IDENTITY);
    for (shape, pose) in things {
        router.add_collider(Collider::new(shape, pose, 2).unwrap(), true);
    }
    router
}

/// So many metres from the origin, in any direction.
fn place(rng: &mut Rng, out: f32, height: f32) -> Vec3 {
    Quat::from_rotation_y(rng.f32() * TAU) * vec3(out, height, 0.0)
}

/// Round the origin, with a foot and a top of these radii. The top falls toward +x by `tilt`.
fn mound(foot: f32, top: f32, height: f32, tilt: f32) -> (Arc<Shape>, Affine3A) {
    let turns = (0..12).map(|at| Quat::from_rotation_y(at as f32 / 12.0 * TAU) * Vec3::X);
    let corners = turns.flat_map(|out| [out * foot, (out * top).with_y(height - out.x * top * tilt)]);
    (Shape::hull(&corners.collect::<Vec<_>>()).unwrap(), Affine3A::IDENTITY)
}

fn loss(router: &mut Router, sound: Vec3, ear: Vec3) -> f32 {
    let found = route(router, sound, ear).expect("there is a way over");
    (found.distance - found.length).round()
}

#[test]
fn sound_pays_once_to_go_over_a_wall_that_leans_or_is_round() {
    let mut rng = Rng::with_seed(1);
    let leaning = [0.02, 0.05, -0.15, 0.3].map(|lean| (Shape::cube(), vec3(0.7, 2.0, 0.7), 1.5, lean));
    let round = [(Shape::ball(), vec3(1.2, 3.5, 1.2), 0.0, 0.0), (Shape::ball(), Vec3::splat(2.5), 1.0, 0.0)];
    for (shape, half_size, height, lean) in leaning.into_iter().chain(round) {
        // A ring, so that there is no way round.
        let piece =
            Affine3A::from_scale_rotation_translation(half_size, Quat::from_rotation_z(lean), vec3(10.0, height, 0.0));
        let mut router =
            on_ground((0..60).map(|at| (shape.clone(), Affine3A::from_rotation_y(at as f32 / 60.0 * TAU) * piece)));
        for _ in 0..5 {
            let [sound, ear] = [5.0, 15.0].map(|out| place(&mut rng, out, 0.5));
            assert_eq!(loss(&mut router, sound, ear), 30.0, "{half_size} leaning {lean}, from {sound} to {ear}");
        }
    }
}

#[test]
fn sound_gets_up_a_cliff_that_leans_for_nothing_whichever_way_its_top_falls() {
    let mut rng = Rng::with_seed(2);
    for (foot, tilt) in [(10.2, 0.0), (10.5, 0.03), (11.5, 0.03), (12.0, 0.1), (12.5, 0.2)] {
        let mut router = on_ground([mound(foot, 10.0, 5.0, tilt)]);
        for _ in 0..10 {
            let (sound, on_top) = (place(&mut rng, 15.0, 0.5), place(&mut rng, 5.0, 0.0));
            let ear = on_top.with_y(5.5 - on_top.x * tilt);
            let found = route(&mut router, sound, ear).expect("there is a way up");
            assert!(found.distance < sound.distance(ear) + 4.0, "foot {foot}, tilt {tilt}: {found:?}");
        }
    }
}

#[test]
fn a_hill_costs_only_the_way_over_it() {
    for top in [0.1, 4.0, 14.0] {
        let mut router = on_ground([mound(20.0, top, 5.0, 0.0)]);
        let found = route(&mut router, vec3(-21.0, 0.0, 0.0), vec3(21.0, 0.0, 0.0)).expect("there is a way over");
        let over_the_top = 2.0 * (top + (21.0 - top).hypot(5.0));
        assert!(found.distance < over_the_top + 0.5, "a top of {top} m: {found:?}");
    }
}
