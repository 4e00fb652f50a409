//! The air of a 2D level against a brute-force search from corner to corner, on seeded random tile maps.

use fastrand::Rng;
use glam::{Affine3A, DVec2, IVec2, Vec2, Vec3};
use hammerite_core::geometry::{Collider, ColliderId, Shape};
use hammerite_core::route::Router;

use crate::{route, routes};

const SIDE: i32 = 14;

fn add(router: &mut Router, [low, high]: [Vec2; 2], pose: Affine3A) -> ColliderId {
    let shape = Shape::prisms(vec![vec![low, low.with_x(high.x), high, low.with_y(high.y)]]).unwrap();
    router.edit_air().add_collider(Collider::new(shape, pose, 1).unwrap(), true)
}

fn add_tile(router: &mut Router, cell: IVec2, pose: Affine3A) -> ColliderId {
    add(router, [cell.as_vec2(), cell.as_vec2() + 1.0], pose)
}

/// With a rim of wall all round.
fn random_walls(rng: &mut Rng) -> Vec<IVec2> {
    let cells = (0..SIDE * SIDE).map(|at| IVec2::new(at % SIDE, at / SIDE));
    cells.filter(|cell| cell.min_element() == 0 || cell.max_element() == SIDE - 1 || rng.f32() < 0.3).collect()
}

/// Dijkstra over points a millimetre off each corner. A leg may not touch a wall, so none passes between two.
fn shortest(walls: &[IVec2], from: DVec2, ears: &[DVec2]) -> Vec<f64> {
    let is_clear = |a: DVec2, b: DVec2| {
        walls.iter().all(|wall| {
            let [near, far] = [-1e-4, 1.0 + 1e-4].map(|side| (wall.as_dvec2() + side - a) / (b - a));
            near.min(far).max_element().max(0.0) > near.max(far).min_element().min(1.0)
        })
    };
    let offsets = [(-1e-3, -1e-3), (1.001, -1e-3), (-1e-3, 1.001), (1.001, 1.001)].map(DVec2::from);
    let corners = walls.iter().flat_map(|wall| offsets.map(|offset| wall.as_dvec2() + offset));
    let is_free = |point: &DVec2| !walls.contains(&point.floor().as_ivec2());
    let mut waiting: Vec<_> = corners.filter(is_free).map(|at| (at, f64::INFINITY)).chain([(from, 0.0)]).collect();
    let mut costs = vec![f64::INFINITY; ears.len()];
    while let Some((at, cost)) = waiting.pop().filter(|(_, cost)| cost.is_finite()) {
        let corners = waiting.iter_mut().map(|(point, known)| (*point, known));
        for (point, known) in corners.chain(ears.iter().copied().zip(&mut costs)) {
            if cost + at.distance(point) < *known && is_clear(at, point) {
                *known = cost + at.distance(point);
            }
        }
        waiting.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
    costs
}

#[test]
fn routes_agree_with_a_brute_force_search_also_after_digging() {
    let (mut reached, mut sealed) = (0, 0);
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let turned = Affine3A::from_rotation_y(rng.f32() * 6.0) * Affine3A::from_translation(Vec3::X * 300.0);
        let pose = if seed % 2 == 0 { Affine3A::IDENTITY } else { turned };
        let (mut walls, mut router) = (random_walls(&mut rng), Router::flat());
        let mut ids: Vec<_> = walls.iter().map(|&wall| add_tile(&mut router, wall, pose)).collect();
        for _ in 0..2 {
            let cells = std::iter::repeat_with(|| IVec2::new(rng.i32(..).rem_euclid(SIDE), rng.i32(0..SIDE)));
            let points: Vec<_> =
                cells.filter(|cell| !walls.contains(cell)).take(13).map(|it| it.as_dvec2() + 0.5).collect();
            let placed: Vec<_> =
                points.iter().map(|at| pose.transform_point3(Vec3::new(at.x as f32, 0.0, at.y as f32))).collect();
            let truths = shortest(&walls, points[0], &points[1..]);
            for (found, truth) in routes(&mut router, placed[0], &placed[1..]).into_iter().zip(truths) {
                // The air keeps 12 mm from each wall, which adds twice that at a corner.
                let tolerance = found.as_ref().map_or(0.0, |route| 0.03 * (route.points.len() - 1) as f64);
                let found = found.map_or(f64::INFINITY, |route| route.distance.into());
                assert!(found == truth || (found - truth).abs() < tolerance, "seed {seed}: {found}, not {truth}");
                (reached, sealed) =
                    (reached + usize::from(truth.is_finite()), sealed + usize::from(truth.is_infinite()));
            }
            for at in (0..5).map(|_| rng.usize(..walls.len() - 5)).collect::<Vec<_>>() {
                if walls[at].min_element() > 0 && walls[at].max_element() < SIDE - 1 {
                    walls.swap_remove(at);
                    router.edit_air().remove_collider(ids.swap_remove(at));
                }
            }
        }
    }
    assert!(reached > 400 && sealed > 100, "{reached} and {sealed}");
}

#[test]
fn sound_bends_through_the_smallest_opening_and_not_through_a_crack_in_a_thin_wall() {
    for seed in 0..40 {
        let pose = Affine3A::from_rotation_y(Rng::with_seed(seed).f32() * 6.0);
        let [sound, ear] = [-1.0, 1.0].map(|x| pose.transform_point3(Vec3::new(x, 0.0, 2.0)));
        let through = |gap: f32| {
            let mut router = Router::flat();
            add(&mut router, [Vec2::new(-0.001, gap / 2.0), Vec2::new(0.001, 50.0)], pose);
            add(&mut router, [Vec2::new(-0.001, -50.0), Vec2::new(0.001, -gap / 2.0)], pose);
            route(&mut router, sound, ear).unwrap().length
        };
        assert!((through(0.6) - 2.0 * 1.7f32.hypot(1.0)).abs() < 0.05, "seed {seed}: {}", through(0.6));
        assert!(through(0.14) > 95.0, "seed {seed}: {}", through(0.14));
    }
}
