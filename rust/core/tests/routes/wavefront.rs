//! The wavefront against a brute-force search that knows nothing of meshes, on seeded random grids.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, DVec2, Vec2, Vec3};
use hammerite_core::mesh::{Polygons, Region};
use hammerite_core::route::{Door, Frame, Links, Router};

use crate::{build, new_router, route, routes, routes_within};

const SIDE: i32 = 9;

struct Grid {
    open: Vec<(i32, i32)>,
    /// Across the middle of a cell, from wall to wall, with its loss.
    doors: Vec<((i32, i32), f32)>,
}

impl Grid {
    fn random(rng: &mut Rng) -> Self {
        let cells = (0..SIDE).flat_map(|x| (0..SIDE).map(move |z| (x, z)));
        let mut grid = Self { open: cells.clone().filter(|_| rng.f32() > 0.3).collect(), doors: Vec::new() };
        // Cells that touch only at a corner would let the brute force through, and not the mesh.
        while let Some((x, z)) = cells.clone().find(|&(x, z)| {
            let [a, b, c, d] = [(x, z), (x + 1, z), (x, z + 1), (x + 1, z + 1)].map(|cell| grid.open.contains(&cell));
            a == d && b == c && a != b
        }) {
            grid.open.push(if grid.open.contains(&(x, z)) { (x + 1, z) } else { (x, z) });
        }
        let is_passage = |&&(x, z): &&(i32, i32)| !grid.open.contains(&(x, z - 1)) && !grid.open.contains(&(x, z + 1));
        grid.doors = grid.open.iter().filter(is_passage).map(|&cell| (cell, rng.f32() * 6.0)).collect();
        grid
    }

    /// Squares and triangles of either winding in two regions, and long rectangles that make T-junctions.
    fn router(&self, rng: &mut Rng, transform: Affine3A) -> Router {
        let mut regions = [Polygons::default(), Polygons::default()];
        let mut left = self.open.clone();
        while let Some((x, z)) = left.pop() {
            let longer = left.iter().position(|&cell| cell == (x, z - 1)).filter(|_| rng.bool());
            let near = longer.map_or(z, |at| left.remove(at).1);
            let [a, b, c, d] =
                [(x, near), (x + 1, near), (x + 1, z + 1), (x, z + 1)].map(|(x, z)| Vec3::new(x as f32, 0.0, z as f32));
            for face in if rng.bool() { vec![vec![a, b, c, d]] } else { vec![vec![a, b, c], vec![d, c, a]] } {
                let region = &mut regions[usize::from(x > SIDE / 2)];
                region.indices.extend((region.vertices.len() as u32..).take(face.len()));
                region.sizes.push(face.len() as u32);
                region.vertices.extend(face);
            }
        }
        let regions = regions.map(|polygons| Region { polygons: Arc::new(polygons), transform, margin: 0.25 });
        let frame = |&((x, z), _): &((i32, i32), f32)| Frame {
            center: transform.transform_point3(Vec3::new(x as f32 + 0.43, 1.0, z as f32 + 0.5)),
            axes: [transform.transform_vector3(Vec3::Z), Vec3::Y],
            half_size: Vec2::new(0.6, 1.0),
        };
        let mut router = new_router();
        for door in &self.doors {
            router.add_portal(frame(door), Door { shutness: 1.0, closed_loss: door.1, ..Door::default() }, true);
        }
        router.set_mesh(&regions, Links::default());
        router
    }

    /// Half of the points lie exactly on edges and vertices.
    fn random_point(&self, rng: &mut Rng) -> DVec2 {
        let (x, z) = self.open[rng.usize(..self.open.len())];
        let inside = if rng.bool() {
            [rng.f64(), rng.f64()]
        } else {
            [rng.u8(0..3), rng.u8(0..3)].map(|half| f64::from(half) / 2.0)
        };
        DVec2::new(x.into(), z.into()) + DVec2::from(inside)
    }

    fn leg_cost(&self, a: DVec2, b: DVec2) -> f64 {
        let mut cuts = vec![0.0, 1.0];
        cuts.extend(
            (0..=SIDE)
                .flat_map(|line| ((f64::from(line) - a) / (b - a)).to_array())
                .filter(|at| (0.0..1.0).contains(at)),
        );
        cuts.sort_by(f64::total_cmp);
        let covers = |at: DVec2, (x, z): (i32, i32)| {
            (at - DVec2::new(x.into(), z.into()) - 0.5).abs().max_element() <= 0.5 + 1e-9
        };
        if !cuts.windows(2).all(|cut| self.open.iter().any(|&cell| covers(a.lerp(b, cut[0].midpoint(cut[1])), cell))) {
            return f64::INFINITY;
        }
        let is_crossed = |&&(cell, _): &&((i32, i32), f32)| {
            let at = (f64::from(cell.0) + 0.43 - a.x) / (b.x - a.x);
            (0.0..1.0).contains(&at) && covers(a.lerp(b, at), cell)
        };
        a.distance(b) + self.doors.iter().filter(is_crossed).map(|&(_, loss)| f64::from(loss)).sum::<f64>()
    }

    /// Dijkstra over every pair of grid points.
    fn cheapest(&self, from: DVec2, ears: &[DVec2]) -> Vec<f64> {
        let points = (0..=SIDE).flat_map(|x| (0..=SIDE).map(move |z| DVec2::new(x.into(), z.into())));
        let mut waiting: Vec<(DVec2, f64)> = points.map(|point| (point, f64::INFINITY)).chain([(from, 0.0)]).collect();
        let mut costs = vec![f64::INFINITY; ears.len()];
        while let Some((at, cost)) = waiting.pop().filter(|(_, cost)| cost.is_finite()) {
            for (point, known) in
                waiting.iter_mut().map(|(point, known)| (*point, known)).chain(ears.iter().copied().zip(&mut costs))
            {
                if cost + at.distance(point) < *known {
                    *known = known.min(cost + self.leg_cost(at, point));
                }
            }
            waiting.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        costs
    }
}

#[test]
fn one_search_finds_the_cheapest_route_to_every_ear() {
    let mut reached = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let grid = Grid::random(&mut rng);
        let transform = if seed % 2 == 0 { Affine3A::IDENTITY } else { Affine3A::from_rotation_y(rng.f32() * 6.0) };
        let mut router = grid.router(&mut rng, transform);
        let place = |point: DVec2| transform.transform_point3(Vec3::new(point.x as f32, 0.0, point.y as f32));
        let sound = grid.random_point(&mut rng);
        let points: Vec<DVec2> = (0..20).map(|_| grid.random_point(&mut rng)).collect();
        let ears: Vec<Vec3> = points.iter().copied().map(place).collect();
        let found = routes(&mut router, place(sound), &ears);
        for ((forth, ear), cost) in found.into_iter().zip(ears).zip(grid.cheapest(sound, &points)) {
            let back = route(&mut router, ear, place(sound));
            for found in [forth, back].map(|route| route.map_or(f64::INFINITY, |route| route.distance.into())) {
                // A point on an edge is moved 2 mm inside.
                assert!(
                    found == cost || (found - cost).abs() < 0.01,
                    "seed {seed}, {sound} to {ear:?}: {found}, not {cost}"
                );
            }
            reached += usize::from(cost.is_finite());
        }
    }
    assert!(reached > 2000, "{reached}");
}

fn squares(has_floor: impl Fn(i32, i32) -> bool) -> Router {
    let mut router = new_router();
    set_squares(&mut router, has_floor);
    router.join_mesh_now();
    router
}

/// Squares of a metre, up to 150 along each axis.
fn set_squares(router: &mut Router, has_floor: impl Fn(i32, i32) -> bool) {
    let mut polygons = Polygons::default();
    for (x, z) in (0..150).flat_map(|x| (0..150).map(move |z| (x, z))) {
        if has_floor(x, z) {
            polygons
                .push([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(a, b)| Vec3::new((x + a) as f32, 0.0, (z + b) as f32)));
        }
    }
    router.set_mesh(
        &[Region { polygons: Arc::new(polygons), transform: Affine3A::IDENTITY, margin: 0.25 }],
        Links::default(),
    );
}

/// With a pillar in every sixteenth square, and a wall at x = 140 that is open only at z = 0.
fn hall_of_pillars() -> Router {
    squares(|x, z| (x % 4 != 2 || z % 4 != 2) && (x != 140 || z == 0))
}

#[test]
fn a_way_round_a_shut_gate_leads_into_a_dead_end_and_back() {
    let mut router = squares(|x, z| x == 0 && z < 6);
    let frame = Frame { center: Vec3::new(0.5, 1.0, 1.5), axes: [Vec3::Z, Vec3::Y], half_size: Vec2::new(2.0, 1.0) };
    router.add_portal(frame, Door { shutness: 1.0, closed_loss: 100.0, ..Door::default() }, true);
    let found = route(&mut router, Vec3::new(0.1, 0.0, 0.5), Vec3::new(0.9, 0.0, 0.5)).unwrap();
    assert!((found.distance - 2.0 * 3.0_f32.hypot(0.4)).abs() < 0.15, "{}", found.distance);
}

#[test]
fn a_way_round_a_long_wall_is_exact_and_floods_the_hall_from_neither_side() {
    let mut router = hall_of_pillars();
    let (inside, behind) = (Vec3::new(139.5, 0.0, 145.0), Vec3::new(141.5, 0.0, 145.0));
    let truth = 1.0 + 2.0 * 144.0_f32.hypot(0.5);
    for (from, to) in [(inside, behind), (behind, inside)] {
        let before = router.polygons_searched();
        let found = route(&mut router, from, to).unwrap();
        assert!((found.distance - truth).abs() < 0.01, "{} for {truth}", found.distance);
        assert_eq!((found.points[0], found.points[1].x > 140.5), (from, from.x > 140.5));
        let visits = router.polygons_searched() - before;
        assert!(visits < 2 * u64::from(router.mesh().polygon_count()), "{visits} visits");
    }
}

#[test]
fn ears_that_are_searched_from_their_own_end_get_the_routes_that_they_get_as_sounds() {
    let (mut router, mut rng) = (hall_of_pillars(), Rng::with_seed(1));
    let mut point =
        |xs: std::ops::Range<u8>| Vec3::new(f32::from(rng.u8(xs)) + 0.5, 0.0, f32::from(rng.u8(..37) * 4) + 0.5);
    for _ in 0..3 {
        let (sound, ears) = (point(100..140), [point(141..150), point(0..140), point(141..150)]);
        for (forth, ear) in routes(&mut router, sound, &ears).into_iter().zip(ears) {
            let back = route(&mut router, ear, sound).unwrap();
            assert!((forth.unwrap().distance - back.distance).abs() < 0.01, "{sound} to {ear}");
        }
    }
}

#[test]
fn a_large_mesh_answers_as_it_is_now_before_it_has_been_joined() {
    let (sound, ear) = (Vec3::new(139.5, 0.0, 100.0), Vec3::new(141.5, 0.0, 100.0));
    let by_gap = |z: f32| 1.0 + 2.0 * (99.0 - z).hypot(0.5);
    let mut router = squares(|x, z| x > 130 && (x != 140 || z == 0));
    assert!((route(&mut router, sound, ear).unwrap().distance - by_gap(0.0)).abs() < 0.01);
    set_squares(&mut router, |x, z| x > 130 && (x != 140 || z == 90));
    for is_joined in [false, true] {
        assert_eq!(router.is_mesh_joined(), is_joined);
        let found = routes_within(&mut router, sound, &[ear], 30.0).remove(0).unwrap();
        assert!((found.distance - by_gap(90.0)).abs() < 0.01, "{found:?}");
        build(&mut router, &[]);
    }
}

#[test]
fn broken_and_overlapping_polygons_give_answers() {
    let mut reached = 0;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let point = |rng: &mut Rng| match rng.u8(..40) {
            0 => Vec3::NAN,
            1 => Vec3::splat(1e30),
            _ => {
                Vec3::from([(); 3].map(|()| f32::from(rng.u8(..5)) + rng.f32() * 0.01 * f32::from(rng.u8(..2))))
                    * Vec3::new(1.0, 0.1, 1.0)
            }
        };
        let region = |rng: &mut Rng| {
            let vertices = (0..16).map(|_| point(rng)).collect();
            let polygons = Polygons {
                are_exact: false,
                vertices,
                indices: (0..90).map(|_| rng.u32(..17)).collect(),
                sizes: (0..30).map(|_| rng.u32(..6)).collect(),
            };
            Region { polygons: Arc::new(polygons), transform: Affine3A::IDENTITY, margin: 0.25 }
        };
        let regions = [region(&mut rng), region(&mut rng)];
        let frame = Frame { center: Vec3::new(2.0, 1.0, 2.0), axes: [Vec3::X, Vec3::Y], half_size: Vec2::ONE };
        let mut router = new_router();
        router.add_portal(frame, Door::default(), true);
        router.set_mesh(&regions, Links::default());
        for _ in 0..10 {
            let [from, to] = [(); 2].map(|()| Vec3::new(rng.f32(), 0.2, rng.f32()) * 4.0);
            if let Some(route) = route(&mut router, from, to) {
                assert!(route.length >= from.distance(to) - 1e-4, "seed {seed}");
                reached += 1;
            }
        }
    }
    assert!(reached > 1000, "{reached}");
}
