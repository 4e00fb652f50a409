//! Towns of 300 by 300 m under open sky, against a brute-force search on their plan.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use glam::{Affine3A, DVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use hammerite_core::mesh::{Polygons, Region};
use hammerite_core::route::{AirSettings, Conditions, Limit, Links, Pace, Route, Router};
use hammerite_core::threads::{Wait, Workers};

use crate::air::{Block, add, cuts};
use crate::plane::shortest;
use crate::{EmptyServer, build, new_router, request, route, routes_within};

const PLOT: f32 = 75.0;
const EAR_HEIGHT: f32 = 1.6;
/// Of a shot.
const REACH: f32 = 600.0;
const GROUND: Block = [vec3(-20.0, -1.0, -20.0), vec3(320.0, 0.0, 320.0)];

fn block(low: Vec2, high: Vec2, height: f32) -> Block {
    [vec3(low.x, 0.0, low.y), vec3(high.x, height, high.y)]
}

/// A wall of 4 m all round. A `gate` of 2 m is so far along its first side.
fn yard(low: Vec2, high: Vec2, gate: Option<f32>) -> Vec<Block> {
    let [before, after] = gate.map_or([low.x + 1.0; 2], |along| [low.x + along, low.x + along + 2.0]);
    let sides = [
        [low, vec2(before + if gate.is_some() { 0.0 } else { 0.5 }, low.y + 0.4)],
        [vec2(after, low.y), vec2(high.x, low.y + 0.4)],
        [low, vec2(low.x + 0.4, high.y)],
        [vec2(high.x - 0.4, low.y), high],
        [vec2(low.x, high.y - 0.4), high],
    ];
    sides.map(|[low, high]| block(low, high, 4.0)).to_vec()
}

/// Each plot has a building, a yard with a gate, or a yard with none.
fn town(rng: &mut Rng) -> Vec<Block> {
    let mut blocks = Vec::new();
    for plot in 0..16 {
        let corner = vec2((plot % 4) as f32, (plot / 4) as f32) * PLOT;
        let mut street = || vec2(rng.f32(), rng.f32()) * 15.0 + 2.0;
        let (low, high) = (corner + street(), corner + PLOT - street());
        match rng.u8(..5) {
            0 | 1 => blocks.push(block(low, high, 6.0 + rng.f32().powi(4) * 100.0)),
            2 | 3 => blocks.extend(yard(low, high, Some(2.0 + rng.f32() * 30.0))),
            _ => blocks.extend(yard(low, high, None)),
        }
    }
    blocks
}

fn level(blocks: &[Block], mut router: Router) -> Router {
    blocks.iter().chain([&GROUND]).for_each(|&block| _ = add(&mut router, block, Affine3A::IDENTITY));
    router
}

/// In which no sound gets over a wall, so that the plan tells all.
fn sealing(mut router: Router) -> Router {
    router.configure_air(AirSettings { open_sky_loss: f32::INFINITY, ..AirSettings::default() });
    router
}

fn places(rng: &mut Rng, blocks: &[Block], count: usize) -> Vec<Vec3> {
    let is_free = |point: &Vec3| blocks.iter().all(|&[low, high]| point.clamp(low, high).distance(*point) > 0.5);
    std::iter::repeat_with(|| vec3(rng.f32() * 300.0, EAR_HEIGHT, rng.f32() * 300.0))
        .filter(is_free)
        .take(count)
        .collect()
}

/// Squares of 5 m that keep clear of the blocks, as a coarse bake would.
fn mesh_of(blocks: &[Block]) -> Region {
    let mut polygons = Polygons::default();
    for low in (0..3600).map(|at| vec3((at % 60) as f32, 0.0, (at / 60) as f32) * 5.0 + Vec3::Y * 0.3) {
        let high = low + vec3(5.0, 0.0, 5.0);
        if blocks.iter().all(|block| !(block[0].cmplt(high) & low.cmplt(block[1])).all()) {
            polygons.push([low, low.with_x(high.x), high, low.with_z(high.z)]);
        }
    }
    Region { polygons: Arc::new(polygons), transform: Affine3A::IDENTITY, margin: 0.25 }
}

/// As a game with a budget gets them.
fn routes_in_the_background(router: &mut Router, sound: Vec3, ears: &[Vec3]) -> Vec<Option<Route>> {
    let conditions = &mut Conditions::default();
    let mut job = router.job(&request(sound, ears, REACH), conditions, Pace::Background(Duration::ZERO));
    while !job.go_on(Wait::Until(Instant::now()), conditions, &mut EmptyServer) {
        std::thread::sleep(Duration::from_millis(1));
    }
    job.answers(&|_| None).into_iter().map(Result::unwrap).collect()
}

#[test]
fn no_ear_in_a_town_is_deaf_and_none_in_a_sealed_yard_hears() {
    let (mut excesses, mut sealed) = (Vec::new(), 0);
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let blocks = town(&mut rng);
        let outline = |&[low, high]: &Block| {
            [low, low.with_x(high.x), high, low.with_z(high.z)].map(|at| at.xz().as_dvec2()).to_vec()
        };
        let (plan, mut router): (Vec<_>, _) =
            (blocks.iter().map(outline).collect(), level(&blocks, sealing(new_router())));
        for ends in places(&mut rng, &blocks, 55).chunks(11) {
            let on_plan: Vec<DVec2> = ends.iter().map(|end| end.xz().as_dvec2()).collect();
            let truths = shortest(&plan, on_plan[0], &on_plan[1..]);
            for ((found, truth), ear) in
                routes_within(&mut router, ends[0], &ends[1..], REACH).iter().zip(truths).zip(&ends[1..])
            {
                let case = format!("seed {seed}, from {} to {ear}: {found:?}, not {truth}", ends[0]);
                assert_eq!(found.is_some(), truth < f64::from(REACH), "{case}");
                sealed += usize::from(found.is_none());
                if let Some(found) = found {
                    assert!(!cuts(found, &blocks), "{case}");
                    excesses.push(f64::from(found.distance) / truth - 1.0);
                }
            }
        }
    }
    excesses.sort_by(f64::total_cmp);
    let [least, median, most_of_all, most] =
        [0.0, 0.5, 0.95, 1.0].map(|share| excesses[((excesses.len() - 1) as f64 * share) as usize]);
    assert!(excesses.len() > 150 && sealed > 30, "{} and {sealed}", excesses.len());
    // A far search is greedy, and may take the second best street.
    assert!(
        least > -0.005 && median < 0.005 && most_of_all < 0.08 && most < 0.25,
        "{least}, {median}, {most_of_all}, {most}"
    );
}

#[test]
fn a_town_answers_alike_with_a_mesh_in_the_background_and_with_no_threads() {
    for seed in 10..12 {
        let mut rng = Rng::with_seed(seed);
        let blocks = town(&mut rng);
        let [mut plain, mut baked] = [(); 2].map(|()| level(&blocks, new_router()));
        let mut alone = level(&blocks, Router::solid(Workers::NONE));
        let ends = places(&mut rng, &blocks, 33);
        baked.set_mesh(&[mesh_of(&blocks)], Links::default());
        build(&mut baked, &ends);
        for ends in ends.chunks(11) {
            let (sound, ears) = (ends[0], &ends[1..]);
            let expected = routes_within(&mut plain, sound, ears, REACH);
            assert_eq!(routes_within(&mut baked, sound, ears, REACH), expected, "seed {seed}");
            assert_eq!(routes_in_the_background(&mut baked, sound, ears), expected, "seed {seed}");
            assert_eq!(routes_in_the_background(&mut alone, sound, ears), expected, "seed {seed}");
            let one_by_one = ears.iter().flat_map(|&ear| routes_within(&mut alone, sound, &[ear], REACH));
            assert_eq!(one_by_one.collect::<Vec<_>>(), expected, "seed {seed}");
        }
    }
}

#[test]
fn a_job_answers_for_the_level_as_it_was_when_it_began() {
    let mut router = level(&yard(Vec2::ZERO, Vec2::splat(30.0), Some(20.0)), sealing(Router::solid(Workers::NONE)));
    let (sound, ear, conditions) = (vec3(5.0, 1.0, 5.0), vec3(5.0, 1.0, -5.0), &mut Conditions::default());
    let mut job = router.job(&request(sound, &[ear], REACH), conditions, Pace::Background(Duration::ZERO));
    add(&mut router, block(vec2(19.0, 0.0), vec2(23.0, 0.4), 4.0), Affine3A::IDENTITY);
    assert_eq!(route(&mut router, sound, ear), None);
    job.go_on(Wait::ToTheEnd, conditions, &mut EmptyServer);
    assert!(job.answers(&|_| None)[0].as_ref().is_ok_and(Option::is_some));
}

#[test]
fn a_search_that_cannot_tell_says_so() {
    let mut router = sealing(new_router());
    add(&mut router, [vec3(-3000.0, -1.0, -3000.0), vec3(3000.0, 0.0, 3000.0)], Affine3A::IDENTITY);
    add(&mut router, [vec3(-0.5, 0.0, -2500.0), vec3(0.5, 10.0, 2500.0)], Affine3A::IDENTITY);
    let mut answer = |limit| {
        router.routes(&request(vec3(-5.0, 1.0, 0.0), &[vec3(5.0, 1.0, 0.0)], limit), &mut EmptyServer, &|_| None)
    };
    assert_eq!(answer(150.0), [Ok(None)]);
    assert_eq!(answer(f32::INFINITY), [Err(Limit::SearchedArea)]);
}
