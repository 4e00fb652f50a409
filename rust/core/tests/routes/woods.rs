//! The crowns of trees, under open sky.

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, vec3};
use hammerite_core::geometry::{Collider, Shape};
use hammerite_core::route::Router;
use hammerite_core::threads::{Wait, Workers};

use crate::air::add;
use crate::routes_within;

const WOOD: f32 = 60.0;

/// Its middle and its radius.
type Ball = (Vec3, f32);

fn add_ball(router: &mut Router, (middle, radius): Ball) {
    let pose = Affine3A::from_scale_rotation_translation(Vec3::splat(radius), Quat::IDENTITY, middle);
    router.add_collider(Collider::new(Shape::ball(), pose, 1).unwrap(), true);
}

fn place(rng: &mut Rng, height: f32) -> Vec3 {
    vec3(rng.f32() * WOOD, height, rng.f32() * WOOD)
}

/// Their lower halves are at the height of an ear.
fn crowns(rng: &mut Rng) -> Vec<Ball> {
    (0..40).map(|_| (place(rng, 3.0), 1.5 + rng.f32() * 1.5)).collect()
}

fn wood(add_crown: impl Fn(&mut Router, Ball), crowns: &[Ball]) -> Router {
    let mut router = Router::solid(Workers::NONE);
    add(&mut router, [vec3(-5.0, -1.0, -5.0), vec3(WOOD + 5.0, 0.0, WOOD + 5.0)], Affine3A::IDENTITY);
    // So that there is sky to search.
    add(&mut router, [vec3(-5.0, 0.0, -5.0), vec3(-4.0, 30.0, -4.0)], Affine3A::IDENTITY);
    crowns.iter().for_each(|&crown| add_crown(&mut router, crown));
    router.build_ahead(&[Vec3::ZERO], Wait::ToTheEnd);
    router
}

fn distance_to_leg(point: Vec3, leg: &[Vec3]) -> f32 {
    let share = (point - leg[0]).dot(leg[1] - leg[0]) / leg[0].distance_squared(leg[1]);
    point.distance(leg[0].lerp(leg[1], share.clamp(0.0, 1.0)))
}

#[test]
fn the_air_over_round_crowns_is_little_larger_than_that_over_square_ones() {
    let crowns = crowns(&mut Rng::with_seed(1));
    let add_box = |router: &mut Router, (at, half): Ball| _ = add(router, [at - half, at + half], Affine3A::IDENTITY);
    let (round, square) = (wood(add_ball, &crowns).air_bytes(), wood(add_box, &crowns).air_bytes());
    assert!(round * 2 < square * 3, "{round} and {square}");
}

#[test]
fn a_shot_in_a_wood_passes_the_crowns_closely_and_leaves_the_sky_unsearched() {
    let mut rng = Rng::with_seed(2);
    let crowns = crowns(&mut rng);
    let mut router = wood(add_ball, &crowns);
    let is_free = |point: &Vec3| crowns.iter().all(|(middle, radius)| middle.distance(*point) > radius + 0.5);
    let ends: Vec<Vec3> = std::iter::repeat_with(|| place(&mut rng, 1.6)).filter(is_free).take(110).collect();
    let mut hidden = 0;
    for ends in ends.chunks(11) {
        for (found, ear) in routes_within(&mut router, ends[0], &ends[1..], 100.0).into_iter().zip(&ends[1..]) {
            let found = found.unwrap_or_else(|| panic!("{ear} is deaf to {}", ends[0]));
            // A ball's copy has flat faces, which lie a little within it.
            let cuts = |leg: &[Vec3]| crowns.iter().any(|&(at, radius)| distance_to_leg(at, leg) < radius * 0.9);
            assert!(!found.points.windows(2).any(cuts), "{found:?}");
            assert!(found.distance < ends[0].distance(*ear) * 1.05 + 0.5, "{found:?}");
            hidden += u64::from(found.points.len() > 2);
        }
    }
    assert!(hidden > 30 && router.air_steps() < hidden * 150, "{} steps for {hidden} ears", router.air_steps());
}
