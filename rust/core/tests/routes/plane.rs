//! The air of a 2D level against a brute-force search from corner to corner, on seeded random tile maps.

use fastrand::Rng;
use glam::{Affine3A, DVec2, IVec2, Vec2, Vec3};
use hammerite_core::geometry::{Collider, ColliderId, Shape};
use hammerite_core::route::{Door, Frame, Router};

use crate::{build, flat_router, route, routes};

const SIDE: i32 = 14;

fn add(router: &mut Router, [low, high]: [Vec2; 2], pose: Affine3A) -> ColliderId {
    let shape = Shape::prisms(vec![vec![low, low.with_x(high.x), high, low.with_y(high.y)]]).unwrap();
    router.add_collider(Collider::new(shape, pose, 1).unwrap(), true)
}

fn add_tile(router: &mut Router, cell: IVec2, pose: Affine3A) -> ColliderId {
    add(router, [cell.as_vec2(), cell.as_vec2() + 1.0], pose)
}

fn square(cell: &IVec2) -> Vec<DVec2> {
    [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|corner| (cell + corner).as_dvec2()).to_vec()
}

/// With a rim of wall all round.
fn random_walls(rng: &mut Rng) -> Vec<IVec2> {
    let cells = (0..SIDE * SIDE).map(|at| IVec2::new(at % SIDE, at / SIDE));
    cells.filter(|cell| cell.min_element() == 0 || cell.max_element() == SIDE - 1 || rng.f32() < 0.3).collect()
}

/// Dijkstra over points just off each corner of the convex `walls`, which run anticlockwise. A leg may not touch a wall, so
/// none passes between two.
pub fn shortest(walls: &[Vec<DVec2>], from: DVec2, ears: &[DVec2]) -> Vec<f64> {
    let touches = |wall: &Vec<DVec2>, a: DVec2, b: DVec2| {
        let (mut enters, mut leaves) = (0.0f64, 1.0f64);
        for (&start, &end) in wall.iter().zip(wall.iter().cycle().skip(1)) {
            let [at_a, at_b] = [a, b].map(|point| (end - start).normalize().perp_dot(point - start) + 1e-4);
            match (at_a < 0.0, at_b < 0.0) {
                (true, true) => return false,
                (true, false) => enters = enters.max(at_a / (at_a - at_b)),
                (false, true) => leaves = leaves.min(at_a / (at_a - at_b)),
                (false, false) => {}
            }
        }
        enters <= leaves
    };
    let is_clear = |a: DVec2, b: DVec2| !walls.iter().any(|wall| touches(wall, a, b));
    let off_corners = |wall: &Vec<DVec2>| {
        let middle = wall.iter().sum::<DVec2>() / wall.len() as f64;
        wall.iter().map(|&corner| middle.lerp(corner, 1.002)).collect::<Vec<_>>()
    };
    let corners = walls.iter().flat_map(off_corners).filter(|&corner| is_clear(corner, corner));
    let mut waiting: Vec<_> = corners.map(|at| (at, f64::INFINITY)).chain([(from, 0.0)]).collect();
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
        let (mut walls, mut router) = (random_walls(&mut rng), flat_router());
        let mut ids: Vec<_> = walls.iter().map(|&wall| add_tile(&mut router, wall, pose)).collect();
        for _ in 0..2 {
            let cells = std::iter::repeat_with(|| IVec2::new(rng.i32(..).rem_euclid(SIDE), rng.i32(0..SIDE)));
            let points: Vec<_> =
                cells.filter(|cell| !walls.contains(cell)).take(13).map(|it| it.as_dvec2() + 0.5).collect();
            let placed: Vec<_> =
                points.iter().map(|at| pose.transform_point3(Vec3::new(at.x as f32, 0.0, at.y as f32))).collect();
            let truths = shortest(&walls.iter().map(square).collect::<Vec<_>>(), points[0], &points[1..]);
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
                    router.remove_collider(ids.swap_remove(at));
                }
            }
        }
    }
    assert!(reached > 400 && sealed > 100, "{reached} and {sealed}");
}

#[test]
fn a_map_that_was_built_ahead_gives_the_same_routes() {
    const LARGE: i32 = 70;
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let pose = Affine3A::from_rotation_y(if seed % 2 == 0 { 0.0 } else { rng.f32() * 6.0 });
        let cells = (0..LARGE * LARGE).map(|at| IVec2::new(at % LARGE, at / LARGE));
        let (walls, mut floor): (Vec<_>, Vec<_>) = cells.partition(|_| rng.f32() < 0.33);
        rng.shuffle(&mut floor);
        let middle = |cell: &IVec2| pose.transform_point3(Vec3::new(cell.x as f32 + 0.5, 0.0, cell.y as f32 + 0.5));
        let (ends, doors) = (floor[..40].iter().map(middle).collect::<Vec<_>>(), &floor[40..][..20 * seed as usize]);
        let [mut ahead, mut at_once] = [(); 2].map(|()| {
            let mut router = flat_router();
            walls.iter().for_each(|&wall| _ = add_tile(&mut router, wall, pose));
            for center in doors.iter().map(middle) {
                let frame = Frame { center, axes: [pose.transform_vector3(Vec3::X), Vec3::Y], half_size: Vec2::ONE };
                router.add_portal(frame, Door { shutness: 1.0, closed_loss: 5.0, ..Door::default() }, true);
            }
            router
        });
        build(&mut ahead, &[]);
        at_once.floor();
        for (&sound, ear_count) in ends[..10].iter().zip([1, 30].into_iter().cycle()) {
            let [first, second] = [&mut ahead, &mut at_once].map(|it| routes(it, sound, &ends[10..][..ear_count]));
            for pair in first.into_iter().zip(second) {
                let [a, b] = <[_; 2]>::from(pair).map(|route| route.map_or(f32::INFINITY, |route| route.distance));
                assert!(a == b || (a - b).abs() < 0.001, "seed {seed}, from {sound}: {a}, not {b}");
            }
        }
    }
}

#[test]
fn routes_between_hexagons_agree_with_a_brute_force_search() {
    let middle =
        |cell: IVec2| DVec2::new(0.5 * f64::from(cell.x - cell.y + 1), 0.75 * f64::from(cell.x + cell.y) + 0.5);
    let corners = [(0.0, -0.5), (0.5, -0.25), (0.5, 0.25), (0.0, 0.5), (-0.5, 0.25), (-0.5, -0.25)].map(DVec2::from);
    for seed in 0..60 {
        let (cells, mut router) = (random_walls(&mut Rng::with_seed(seed)), flat_router());
        let walls: Vec<_> = cells.iter().map(|&cell| corners.map(|corner| middle(cell) + corner).to_vec()).collect();
        for wall in &walls {
            let shape = Shape::prisms(vec![wall.iter().map(|at| at.as_vec2()).collect()]).unwrap();
            router.add_collider(Collider::new(shape, Affine3A::IDENTITY, 1).unwrap(), true);
        }
        let floor = (0..SIDE * SIDE).map(|at| IVec2::new(at % SIDE, at / SIDE)).filter(|cell| !cells.contains(cell));
        let points: Vec<_> = floor.map(middle).step_by(3).collect();
        let placed: Vec<_> = points.iter().map(|at| Vec3::new(at.x as f32, 0.0, at.y as f32)).collect();
        let sound = seed as usize % points.len();
        for (ear, truth) in placed.iter().zip(shortest(&walls, points[sound], &points)) {
            let found = route(&mut router, placed[sound], *ear).map_or(f64::INFINITY, |route| route.distance.into());
            assert!(found == truth || (found - truth).abs() < 0.02 * truth + 0.01, "seed {seed}: {found}, not {truth}");
        }
    }
}

#[test]
fn sound_bends_through_the_smallest_opening_and_not_through_a_crack_in_a_thin_wall() {
    for seed in 0..40 {
        // Walls along the axes take a quicker way through the code.
        let pose = Affine3A::from_rotation_y(if seed == 0 { 0.0 } else { Rng::with_seed(seed).f32() * 6.0 });
        let [sound, ear] = [-1.0, 1.0].map(|x| pose.transform_point3(Vec3::new(x, 0.0, 2.0)));
        let through = |gap: f32| {
            let mut router = flat_router();
            add(&mut router, [Vec2::new(-0.001, gap / 2.0), Vec2::new(0.001, 50.0)], pose);
            add(&mut router, [Vec2::new(-0.001, -50.0), Vec2::new(0.001, -gap / 2.0)], pose);
            route(&mut router, sound, ear).unwrap().length
        };
        assert!((through(0.6) - 2.0 * 1.7f32.hypot(1.0)).abs() < 0.05, "seed {seed}: {}", through(0.6));
        assert!(through(0.14) > 95.0, "seed {seed}: {}", through(0.14));
    }
}
