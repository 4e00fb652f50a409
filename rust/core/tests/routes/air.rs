//! The air between boxes, with no mesh.

use fastrand::Rng;
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec3};
use hammerite_core::geometry::{Collider, ColliderId, Shape};
use hammerite_core::route::{AirSettings, Door, Frame, Route, Router};
use hammerite_core::threads::{Wait, Workers};

use crate::{build, new_router, route, routes, routes_within};

/// Its lowest corner and its highest.
pub type Block = [Vec3; 2];

pub fn add(router: &mut Router, [low, high]: Block, pose: Affine3A) -> ColliderId {
    let own = Affine3A::from_scale_rotation_translation((high - low) / 2.0, Quat::IDENTITY, low.midpoint(high));
    router.add_collider(Collider::new(Shape::cube(), pose * own, 1).unwrap(), true)
}

fn level(blocks: &[Block], pose: Affine3A, settings: AirSettings) -> Router {
    let mut router = new_router();
    router.configure_air(settings);
    for &block in blocks {
        add(&mut router, block, pose);
    }
    router
}

/// Six slabs round the space from `low` to `high`.
fn shell(low: Vec3, high: Vec3) -> Vec<Block> {
    let of_axis = |axis: Vec3| {
        let across = Vec3::ONE - axis;
        [low - 0.1, high].map(|at| [(low - 0.1) * across + at * axis, (high + 0.1) * across + (at + 0.1) * axis])
    };
    Vec3::AXES.into_iter().flat_map(of_axis).collect()
}

/// Two rooms, with a wall of 2 cm at x = 0 that has a hole of this height and width in its middle.
fn rooms_with_hole(height: f32, width: f32) -> Vec<Block> {
    let (y, z) = (height / 2.0, width / 2.0);
    let pieces = [[-2.0, -2.0, -y, 2.0], [y, -2.0, 2.0, 2.0], [-y, -2.0, y, -z], [-y, z, y, 2.0]];
    let wall = pieces.map(|[y0, z0, y1, z1]| [vec3(-0.01, y0, z0), vec3(0.01, y1, z1)]);
    shell(Vec3::splat(-2.0), Vec3::splat(2.0)).into_iter().chain(wall).collect()
}

fn any_pose(rng: &mut Rng) -> Affine3A {
    let [a, b, c] = [(); 3].map(|()| rng.f32() * 7.0);
    Affine3A::from_rotation_translation(Quat::from_euler(EulerRot::YXZ, a, b, c), point_in(rng, 50.0))
}

fn point_in(rng: &mut Rng, half_size: f32) -> Vec3 {
    (vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0) * half_size
}

fn clutter(rng: &mut Rng) -> Vec<Block> {
    let slab = |_| {
        let (center, half_size) =
            (point_in(rng, 4.0), (Vec3::ONE - Vec3::AXES[rng.usize(..3)]) * (1.0 + rng.f32()) + 0.05);
        [center - half_size, center + half_size]
    };
    shell(Vec3::splat(-4.0), Vec3::splat(4.0)).into_iter().chain((0..14).map(slab)).collect()
}

fn free_points(rng: &mut Rng, blocks: &[Block], count: usize) -> Vec<Vec3> {
    let is_free = |point: &Vec3| blocks.iter().all(|&[low, high]| point.clamp(low, high).distance(*point) > 0.05);
    std::iter::repeat_with(|| point_in(rng, 4.0)).filter(is_free).take(count).collect()
}

/// Whether a leg gets more than a millimetre into a block.
pub fn cuts(route: &Route, blocks: &[Block]) -> bool {
    let leg_cuts = |leg: &[Vec3], &[low, high]: &Block| {
        let [a, b] = [low + 0.001, high - 0.001].map(|side| (side - leg[0]) / (leg[1] - leg[0]));
        a.min(b).max_element().max(0.0) < a.max(b).min_element().min(1.0)
    };
    route.points.windows(2).any(|leg| blocks.iter().any(|block| leg_cuts(leg, block)))
}

#[test]
fn sound_bends_through_the_smallest_opening_and_not_through_a_crack_at_any_angle() {
    let ends = [vec3(-1.0, 1.5, 1.5), vec3(1.0, 1.5, 1.5)];
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let scale = [1.0, 1.0, 0.1, 50.0][seed as usize % 4];
        let pose = Affine3A::from_scale(Vec3::splat(scale)) * any_pose(&mut rng);
        let settings = AirSettings { smallest_opening: 0.6 * scale, ..AirSettings::default() };
        let [sound, ear] = ends.map(|end| pose.transform_point3(end));
        let through_hole = route(&mut level(&rooms_with_hole(0.6, 0.6), pose, settings), sound, ear);
        let round_the_corner = 2.0 * ends[1].distance(vec3(0.01, 0.3, 0.3)) + 0.02;
        let found = through_hole.map_or(f32::INFINITY, |route| route.length / scale);
        assert!((0.99..1.15).contains(&(found / round_the_corner)), "seed {seed}: {found}, not {round_the_corner}");
        assert_eq!(route(&mut level(&rooms_with_hole(3.0, 0.149), pose, settings), sound, ear), None, "seed {seed}");
    }
}

#[test]
fn a_route_among_clutter_cuts_nothing_and_is_the_same_both_ways_and_at_its_limit() {
    let mut bent = 0;
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let blocks = clutter(&mut rng);
        let mut router = level(&blocks, Affine3A::IDENTITY, AirSettings::default());
        let points = free_points(&mut rng, &blocks, 11);
        for (found, &ear) in routes(&mut router, points[0], &points[1..]).into_iter().zip(&points[1..]) {
            let back = route(&mut router, ear, points[0]);
            assert_eq!(found.is_some(), back.is_some(), "seed {seed}");
            let Some((found, back)) = found.zip(back) else { continue };
            assert!(!cuts(&found, &blocks), "seed {seed}: {found:?}");
            assert!((found.distance - back.distance).abs() < 0.01, "seed {seed}: {found:?}, and back {back:?}");
            let within_limit = routes_within(&mut router, points[0], &[ear], found.distance + 0.01);
            assert!(within_limit[0].is_some(), "seed {seed}: {found:?}");
            bent += usize::from(found.points.len() > 2);
        }
    }
    assert!(bent > 100, "{bent}");
}

#[test]
fn ears_that_are_asked_about_together_share_the_search_and_get_the_same_routes() {
    let (mut steps_at_once, mut steps_one_by_one) = (0, 0);
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let blocks = clutter(&mut rng);
        let [mut whole, mut sliced] = [(); 2].map(|()| Router::solid(Workers::NONE));
        for &block in &blocks {
            add(&mut whole, block, Affine3A::IDENTITY);
            add(&mut sliced, block, Affine3A::IDENTITY);
        }
        let points = free_points(&mut rng, &blocks, 21);
        let one_by_one: Vec<_> = points[1..].iter().map(|&ear| route(&mut sliced, points[0], ear)).collect();
        assert_eq!(one_by_one, routes(&mut whole, points[0], &points[1..]), "seed {seed}");
        steps_at_once += whole.air_steps();
        steps_one_by_one += sliced.air_steps();
    }
    assert!(steps_at_once > 1000 && steps_at_once * 2 < steps_one_by_one, "{steps_one_by_one} and {steps_at_once}");
}

#[test]
fn a_door_charges_what_it_costs_now() {
    let mut router = level(&rooms_with_hole(1.0, 1.0), Affine3A::IDENTITY, AirSettings::default());
    let frame = Frame { center: Vec3::ZERO, axes: [Vec3::Z, Vec3::Y], half_size: Vec2::splat(0.5) };
    let door = |closed_loss| Door { shutness: 1.0, closed_loss, ..Door::default() };
    let portal = router.add_portal(frame, door(0.0), true);
    let (sound, ear) = (vec3(-1.5, 0.0, 1.5), vec3(1.5, 0.0, 1.5));
    let open = route(&mut router, sound, ear).unwrap();
    router.set_door(portal, door(f32::INFINITY));
    assert_eq!(route(&mut router, sound, ear), None);
    router.set_door(portal, door(3.0));
    assert!((route(&mut router, sound, ear).unwrap().distance - open.distance - 3.0).abs() < 0.02);
}

#[test]
fn a_level_that_has_changed_and_one_built_on_threads_answer_as_a_fresh_one() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let mut blocks = clutter(&mut rng);
        if seed % 2 == 0 {
            // With no ceiling, the changes move the skyline too.
            blocks.remove(3);
        }
        let points = free_points(&mut rng, &blocks, 13);
        let answers = |router: &mut Router| routes(router, points[0], &points[1..]);
        let fresh = || level(&blocks, Affine3A::IDENTITY, AirSettings::default());

        let mut changed = level(&blocks[..10], Affine3A::IDENTITY, AirSettings::default());
        let extra: Vec<_> =
            clutter(&mut rng)[6..].iter().map(|&block| add(&mut changed, block, Affine3A::IDENTITY)).collect();
        let before = answers(&mut changed);
        changed.build_ahead(&points, Wait::No);
        extra.into_iter().for_each(|id| changed.remove_collider(id));
        for &block in &blocks[10..] {
            add(&mut changed, block, Affine3A::IDENTITY);
        }
        let mut on_threads = fresh();
        let expected = answers(&mut fresh());
        assert_ne!(before, expected, "seed {seed}");
        for router in [&mut changed, &mut on_threads] {
            build(router, &points);
            for (found, expected) in answers(router).iter().zip(&expected) {
                let [found, expected] =
                    [found, expected].map(|route| route.as_ref().map_or(-1.0, |route| route.distance));
                assert!((found - expected).abs() < 0.01, "seed {seed}: {found}, not {expected}");
            }
        }
    }
}

#[test]
fn under_open_sky_sound_pays_to_go_over_what_is_higher_than_the_climb() {
    for (height, thickness, climb, is_free) in [
        (1.2, 0.1, 1.5, true),
        (2.0, 0.1, 1.5, false),
        (2.0, 3.0, 1.5, false),
        (2.0, 0.1, 3.0, true),
        (9.0, 0.1, f32::INFINITY, true),
    ] {
        let mut yard = shell(vec3(-6.0, 0.0, -3.0), vec3(6.0, 12.0, 3.0));
        yard.remove(3);
        yard.push([vec3(-thickness / 2.0, 0.0, -3.0), vec3(thickness / 2.0, height, 3.0)]);
        let mut router =
            level(&yard, Affine3A::IDENTITY, AirSettings { open_sky_climb: climb, ..AirSettings::default() });
        let found = route(&mut router, vec3(-4.0, 0.1, 0.0), vec3(4.0, 0.1, 0.0)).expect("there is a way over");
        let loss = (found.distance - found.length).round();
        assert_eq!(loss, if is_free { 0.0 } else { 30.0 }, "{height} m high, {thickness} m thick, climb {climb}");
        let over_the_top = 2.0 * (4.0 - thickness / 2.0).hypot(height - 0.1) + thickness;
        assert!((found.length - over_the_top).abs() < 0.1);
    }
}

#[test]
fn sound_takes_the_shorter_way_round_a_pillar() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let half_width = 0.1 + rng.f32() * 0.65;
        let mut hall = shell(vec3(-9.0, 0.0, -9.0), vec3(9.0, 3.0, 9.0));
        hall.push([vec3(-half_width, 0.0, -half_width), vec3(half_width, 3.0, half_width)]);
        let pose = Affine3A::from_rotation_translation(Quat::from_rotation_y(rng.f32() * 7.0), point_in(&mut rng, 9.0));
        let [from, to] =
            [-1.0, 1.0].map(|side| vec3(side * (1.5 + rng.f32() * 6.0), 1.5, (rng.f32() * 2.0 - 1.0) * half_width));
        let by = |z: f32| {
            from.distance(vec3(-half_width, 1.5, z)) + 2.0 * half_width + to.distance(vec3(half_width, 1.5, z))
        };
        let shortest = by(half_width).min(by(-half_width));
        let mut router = level(&hall, pose, AirSettings::default());
        let found = route(&mut router, pose.transform_point3(from), pose.transform_point3(to)).unwrap().length;
        assert!((found - shortest).abs() < 0.1, "seed {seed}: {found}, not {shortest}");
    }
}

#[test]
fn stairs_up_to_the_top_of_the_walls_open_no_free_way_over_them() {
    let mut yard = shell(vec3(-5.0, 0.0, -3.0), vec3(25.0, 2.7, 3.0));
    yard.remove(3);
    yard.push([vec3(-0.1, 0.0, -3.0), vec3(0.1, 2.8, 3.0)]);
    yard.extend(
        (0..12).map(|step| step as f32).map(|step| [vec3(15.0 + step / 2.0, 0.0, -3.0), vec3(25.0, step * 0.2, 3.0)]),
    );
    let mut router = level(&yard, Affine3A::IDENTITY, AirSettings::default());
    let over_the_wall = route(&mut router, vec3(-1.0, 0.1, 0.0), vec3(1.0, 1.6, 0.0));
    assert_eq!(over_the_wall.map(|route| (route.distance - route.length).round()), Some(30.0));
    let from_its_top = route(&mut router, vec3(0.0, 2.8, 0.0), vec3(-0.3, 0.1, 2.0)).unwrap();
    assert!((3.3..3.6).contains(&from_its_top.length), "{from_its_top:?}");
    let up_a_cliff_and_down_the_stairs = route(&mut router, vec3(28.0, 0.1, 0.0), vec3(12.0, 1.6, 0.0)).unwrap();
    assert!((17.0..19.5).contains(&up_a_cliff_and_down_the_stairs.length), "{up_a_cliff_and_down_the_stairs:?}");
}

#[test]
fn on_a_huge_level_the_air_round_every_ear_stays_and_a_driving_ear_leaves_none_behind() {
    let ears: Vec<Vec3> = (0..40).map(|at| vec3((at % 8 * 200) as f32, 1.0, (at / 8 * 200) as f32)).collect();
    let wall_by = |&ear: &Vec3| [ear + vec3(2.0, -1.0, -3.0), ear + vec3(2.2, 3.0, 3.0)];
    let floor = [vec3(-100.0, -1.0, -100.0), vec3(1500.0, 0.0, 900.0)];
    let blocks: Vec<Block> = ears.iter().map(wall_by).chain([floor]).collect();
    let mut router = level(&blocks, Affine3A::IDENTITY, AirSettings::default());
    // The second pass drops what the first has touched beside the ears' own districts.
    (0..2).for_each(|_| build(&mut router, &ears));
    let whole = router.air_bytes();
    assert!((0..3).all(|_| router.build_ahead(&ears, Wait::No)), "nothing has to be built again");
    assert_eq!(router.air_bytes(), whole);

    let mut sizes = Vec::new();
    for x in (0..1400).step_by(100) {
        build(&mut router, &[vec3(x as f32, 1.0, 500.0)]);
        sizes.push(router.air_bytes());
    }
    assert!(sizes[13] < whole && sizes[13] < sizes[6] / 10 * 11, "{whole}, then {sizes:?}");
    for ear in ears {
        let length = route(&mut router, ear, ear + Vec3::X * 4.2).unwrap().length;
        assert!((length - (0.2 + 2.0 * 2.0f32.hypot(3.0))).abs() < 0.1, "{ear}: {length}");
    }
}

#[test]
fn a_row_of_uprights_lets_sound_by_if_it_is_mostly_gaps_and_is_tight_if_it_has_only_cracks() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let (width, is_bars) = (0.01 + rng.f32() * 0.1, seed % 2 == 0);
        let pitch = width * if is_bars { 2.5 + rng.f32() * 2.0 } else { 1.0 + rng.f32() * 0.2 };
        let starts = (0..).map(|number| number as f32 * pitch - 2.0).take_while(|&start| start < 2.0);
        let row: Vec<Block> = starts.map(|z| [vec3(0.0, -2.0, z), vec3(width.min(0.04), 2.0, z + width)]).collect();
        let pose = any_pose(&mut rng);
        let mut router = level(&shell(Vec3::splat(-2.0), Vec3::splat(2.0)), pose, AirSettings::default());
        if seed % 4 < 2 {
            row.into_iter().for_each(|block| _ = add(&mut router, block, pose));
        } else {
            let mut faces = Vec::new();
            for [low, high] in row {
                let own =
                    Affine3A::from_scale_rotation_translation((high - low) / 2.0, Quat::IDENTITY, low.midpoint(high));
                let upright = Collider::new(Shape::cube(), own, 1).unwrap();
                upright.visit_triangles(upright.bounds, |face| faces.push(face));
            }
            router.add_collider(Collider::new(Shape::surface(faces, false), pose, 2).unwrap(), true);
        }
        // The line is too slanted to pass straight through a crack.
        let [from, to] = [vec3(-0.4, rng.f32(), -1.2), vec3(0.4, rng.f32(), 1.2)].map(|end| pose.transform_point3(end));
        let length = route(&mut router, from, to).map(|route| (route.distance - from.distance(to)).round());
        assert_eq!(length, is_bars.then_some(0.0), "seed {seed}: {width} m wide, {pitch} m apart");
    }
}
