//! Levels that are edited piece by piece, against the same levels made at once.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, Vec3, vec3};
use hammerite_core::geometry::{Bounds, Collider, Colliders, Shape, Triangle};

use crate::{new_router, routes};

const SIDE: usize = 41;

fn point(random: &mut Rng, half_size: f32) -> Vec3 {
    vec3(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 2.0 * half_size
}

/// `shape` gives the level's only collider, a little different each time.
fn hold_edits_against_fresh_levels(seed: u64, mut shape: impl FnMut(&mut Rng) -> Arc<Shape>) {
    let random = &mut Rng::with_seed(seed);
    let mut collider = |random: &mut Rng| Collider::new(shape(random), Affine3A::IDENTITY, 1).unwrap();
    let mut router = new_router();
    let (mut id, mut bent) = (router.add_collider(collider(random), true), 0);
    for edit in 0..12 {
        let (mut fresh, edited) = (new_router(), collider(random));
        fresh.add_collider(edited.clone(), true);
        id = router.replace_collider(id, edited);
        let ends: Vec<Vec3> = (0..9).map(|_| point(random, 10.0) + Vec3::Y).collect();
        let [found, expected] = [&mut router, &mut fresh].map(|router| routes(router, ends[0], &ends[1..]));
        bent += found.iter().flatten().filter(|route| route.points.len() > 2).count();
        let [found, expected] =
            [found, expected].map(|all| Vec::from_iter(all.into_iter().map(|it| Some(it?.distance))));
        assert_eq!(found, expected, "seed {seed}, edit {edit}");
    }
    assert!(bent > 12, "seed {seed}: only {bent} routes met anything");
}

#[test]
fn a_height_map_that_is_dug_and_heaped_gives_the_routes_of_a_fresh_one() {
    for seed in 0..3 {
        let (mut heights, mut heaps) = (vec![0.0; SIDE * SIDE], Vec::new());
        hold_edits_against_fresh_levels(seed, |random| {
            heaps.push(random.usize(10..30) * SIDE + random.usize(10..22));
            heights[heaps[heaps.len() - 1]..][..8].fill(4.0);
            if heaps.len() > 4 {
                heights[heaps.remove(0)..][..8].fill(-1.0);
            }
            Shape::height_map(SIDE, heights.clone()).unwrap()
        });
    }
}

#[test]
fn a_mesh_that_gains_and_loses_walls_in_any_order_gives_the_routes_of_a_fresh_one() {
    let quad = |a: Vec3, b: Vec3, up: Vec3| -> [Triangle; 2] { [[a, b, b + up], [a, b + up, a + up]] };
    for seed in 0..3 {
        let mut walls = Vec::new();
        hold_edits_against_fresh_levels(seed, |random| {
            walls.truncate(3);
            walls.push(quad(point(random, 8.0), point(random, 8.0), Vec3::Y * 3.0));
            random.shuffle(&mut walls);
            let floor = quad(vec3(20.0, 0.0, -20.0), vec3(-20.0, 0.0, -20.0), Vec3::Z * 40.0);
            Shape::surface([&floor, walls.as_flattened()].concat(), true)
        });
    }
}

#[test]
fn an_edit_renews_only_the_routes_near_it() {
    let ground = |corner: f32| {
        let heights = [vec![corner], vec![0.0; 201 * 201 - 1]].concat();
        Collider::new(Shape::height_map(201, heights).unwrap(), Affine3A::IDENTITY, 1).unwrap()
    };
    let mut router = new_router();
    let id = router.add_collider(ground(0.0), true);
    router.apply_changes();
    let before = router.versions().latest();
    router.replace_collider(id, ground(-2.0));
    router.apply_changes();
    assert!(router.versions().near(Vec3::ZERO, 50.0) <= before);
    assert!(router.versions().near(vec3(-99.0, 0.0, -99.0), 2.0) > before);
}

#[test]
fn very_many_colliders_are_found_as_a_list_of_them_says_and_a_copy_keeps_its_own() {
    let (random, mut colliders) = (&mut Rng::with_seed(1), Colliders::default());
    let mut all = Vec::new();
    for owner in 0..20_000 {
        let collider = Collider::new(Shape::cube(), Affine3A::from_translation(point(random, 300.0)), owner).unwrap();
        all.push((collider.bounds, owner, colliders.add(collider)));
    }
    let (copy, of_copy) = (colliders.clone(), all.clone());
    random.shuffle(&mut all);
    for (_, owner, id) in all.split_off(8000) {
        assert_eq!(colliders.remove(id).map(|collider| collider.owner), Some(owner));
    }
    for (colliders, list) in [(&colliders, &all), (&copy, &of_copy)] {
        assert_eq!(colliders.bounds(), list.iter().map(|it| it.0).fold(Bounds::EMPTY, Bounds::union));
        for near in (0..50).map(|_| Bounds::around(point(random, 300.0), 40.0)) {
            let mut found = Vec::new();
            colliders.visit(|it| it.touches(near), |it| found.extend(it.bounds.touches(near).then_some(it.owner)));
            let mut expected: Vec<u64> = list.iter().filter(|it| it.0.touches(near)).map(|it| it.1).collect();
            found.sort_unstable();
            expected.sort_unstable();
            assert_eq!(found, expected);
        }
    }
}
