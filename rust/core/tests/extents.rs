//! Properties of places and of the search for their parts, on seeded random shapes.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use hammerite_core::extent::{AreaShape, Extent, Line, PartSearch, Place, Places, Volume, Wanted, Way};
use hammerite_core::playback::shape_of_places;
use hammerite_core::route::{Ear, Route, Shortcuts};

fn random_point(rng: &mut Rng, half_size: f32) -> Vec3 {
    (Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0) * half_size
}

fn line(points: Vec<Vec3>) -> Arc<Places> {
    Arc::new(Places::new(vec![Place::Line(Arc::new(Line::new(points).unwrap()))]))
}

fn new_search(extent: Extent, ear: Vec3, wanted: Wanted) -> PartSearch {
    PartSearch::new(extent, Ear::new(ear, f32::INFINITY), wanted, Shortcuts::none())
}

/// `loss` is what a route from a point costs beside its length. Returns the ways, and how many routes were asked for.
fn search(mut search: PartSearch, loss: impl Fn(Vec3) -> f32) -> (Vec<Way>, usize) {
    let (ear, mut asked) = (search.ear.position, 0);
    while let Some(ends) = search.next_wave(None) {
        asked += ends.len();
        let route = |to: Vec3| Route { distance: ear.distance(to) + loss(to), ..Route::straight(ear, to) };
        search.take(ends.iter().map(|end| Some(route(end.position)).filter(|it| it.distance < end.limit)), None);
    }
    (search.into_ways(), asked)
}

#[test]
fn the_nearest_part_of_a_winding_line_is_as_near_as_any_of_its_points() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let corners: Vec<Vec3> = (0..rng.usize(1..8)).map(|_| random_point(rng, 30.0)).collect();
        let ear = random_point(rng, 40.0);
        let along = corners.windows(2).flat_map(|leg| (0..=2000).map(|step| leg[0].lerp(leg[1], step as f32 / 2000.0)));
        let truth = along.chain([corners[0]]).map(|point| point.distance(ear)).fold(f32::INFINITY, f32::min);
        // A part may cut a sharp bend, by up to half of its length.
        let found = line(corners).distance_to(ear);
        assert!(found > truth - 0.03 && found < truth + (truth / 12.0).max(0.5), "seed {seed}: {found}, not {truth}");
    }
}

#[test]
fn every_point_of_a_volume_has_a_part_near_it_and_every_part_is_in_the_volume() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (size, ear) = (random_point(rng, 60.0).abs() + 0.1, random_point(rng, 20.0) + Vec3::X * 80.0);
        let pose = Affine3A::from_quat(Quat::from_scaled_axis(random_point(rng, 2.0)));
        let volume = Volume::new(&AreaShape::Box { size }).and_then(|volume| volume.placed(pose)).unwrap();
        let parts = Places::new(vec![Place::Volume(volume)]).parts(ear, f32::INFINITY);
        let is_inside = |point: Vec3| pose.inverse().transform_point3(point).abs().cmple(size / 2.0 + 0.01).all();
        assert!(parts.len() < 200 && parts.iter().all(|part| is_inside(part.position)), "seed {seed}");
        let point = pose.transform_point3(random_point(rng, 0.5) * size);
        assert!(parts.iter().any(|part| part.position.distance(point) < point.distance(ear)), "seed {seed}");
    }
}

#[test]
fn the_search_finds_the_cheapest_of_many_points_whatever_it_expects() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let points: Vec<Vec3> = (0..rng.usize(1..50)).map(|_| random_point(rng, 300.0)).collect();
        let losses = [0.0, 10.0, 200.0, f32::INFINITY];
        let loss = |point: Vec3| losses[point.x.to_bits() as usize % losses.len()];
        let truth = points.iter().map(|&point| point.length() + loss(point)).fold(f32::INFINITY, f32::min);
        let places = Extent::Places(Arc::new(Places::new(points.into_iter().map(Place::Point).collect())));
        for (wanted, expected) in [(Wanted::Cheapest, 0.0), (Wanted::NearlyCheapest, rng.f32() * 500.0)] {
            let (ways, _) = search(new_search(places.clone(), Vec3::ZERO, wanted).expecting(expected), loss);
            assert_eq!(ways.first().map_or(f32::INFINITY, |way| way.route.distance), truth, "seed {seed}");
        }
    }
}

#[test]
fn a_river_a_hundred_times_as_long_takes_no_more_routes() {
    for half_length in [250.0, 25_000.0] {
        let river = Extent::Places(line(vec![Vec3::X * -half_length, Vec3::X * half_length]));
        let (ways, asked) = search(new_search(river, Vec3::Z * 5.0, Wanted::NearlyCheapest), |_| 0.0);
        assert!(asked < 40 && (ways[0].route.distance - 5.0).abs() < 0.01, "{asked} routes");
    }
}

#[test]
fn between_two_loudspeakers_the_level_has_no_step_where_the_cheaper_changes() {
    let places = Arc::new(Places::new([-10.0, 10.0].map(|x| Place::Point(Vec3::X * x)).into()));
    let gain_at = |step: i16| {
        let ear = Vec3::X * f32::from(step) / 100.0;
        let new = new_search(Extent::Places(places.clone()), ear, Wanted::NearlyCheapest);
        let (mut ways, _) = search(new, |_| 0.0);
        // The left one is behind a curtain that takes 12 dB.
        ways.iter_mut().filter(|way| way.part.position.x < 0.0).for_each(|way| way.route.barriers.volume_db = -12.0);
        let shape = shape_of_places(&ways, places.distance_to(ear), 0.5).unwrap();
        shape.shadow(0.5).gain() / (places.distance_to(ear) + shape.detour)
    };
    let gains: Vec<f32> = (-800..800).map(gain_at).collect();
    assert!(gains.windows(2).all(|pair| (pair[1] / pair[0] - 1.0).abs() < 0.02));
    assert!((gains[800] - 0.1).abs() < 1e-4);
}
