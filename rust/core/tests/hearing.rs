//! Properties of masking, direction and the listeners' indexes, on seeded random turns in open air.

use fastrand::Rng;
use glam::{Vec2, Vec3};
use hammerite_core::hearing::{
    Acuity, Hearing, Host, ListenerId, ListenerSettings, Origin, Overflow, SoundType, Verdict, Whose, masking,
};
use hammerite_core::route::{Conditions, Pace, Request, Route};
use hammerite_core::threads::Wait;

type Perception = hammerite_core::hearing::Perception<&'static str, ()>;

/// A node is its own position, and every route is straight.
struct OpenAir;

impl Host for OpenAir {
    type Node = Vec3;
    type Name = &'static str;
    type Data = ();
    type Remembered = ();
    type Job = Vec<Option<Route>>;

    fn position(&mut self, node: &Vec3) -> Option<Vec3> {
        Some(*node)
    }

    fn forward(&mut self, _: &Vec3) -> Vec3 {
        Vec3::NEG_Z
    }

    fn origin(&mut self, _: &Vec3, _: bool) -> Origin<Self::Name> {
        Origin::default()
    }

    fn ask(&mut self, requests: &[Request], _: &mut Conditions, _: Pace) -> Self::Job {
        requests
            .iter()
            .flat_map(|request| request.ears.iter().map(|ear| Some(Route::straight(request.sound, ear.position))))
            .collect()
    }

    fn collect(&mut self, job: &mut Self::Job, _: &mut Conditions, _: Wait) -> Option<Vec<Option<Route>>> {
        Some(std::mem::take(job))
    }

    fn conditions(&self) -> Conditions {
        Conditions::default()
    }

    fn are_doors_as_in(&self, _: &Conditions) -> bool {
        true
    }

    fn version_near(&mut self, _: Vec3, _: f32) -> u64 {
        0
    }

    fn walkable_near(&mut self, sound: Vec3, offset: Vec2) -> Vec3 {
        sound + Vec3::new(offset.x, 0.0, offset.y)
    }

    fn overflowed(&mut self, limit: Overflow) {
        panic!("{limit:?}");
    }
}

/// What one listener at the origin makes of each turn's sounds, given as position and loudness.
fn hear(seed: u64, emitter: Option<u64>, turns: &[Vec<(Vec3, f32)>]) -> Vec<Perception> {
    let mut hearing = Hearing::default();
    hearing.set_seed(seed);
    hearing.define_types([("step", SoundType { duration: 0.0, ..SoundType::named("step") })]);
    let listener = hearing.add_listener();
    hearing.listeners.subscribe(listener, ["step"]);
    hearing.listeners.switch_on(listener, Vec3::ZERO);
    let mut perceptions = Vec::new();
    for sounds in turns {
        for &(position, loudness) in sounds {
            let origin = Origin { lineage: emitter.into_iter().collect(), ..Origin::default() };
            hearing.report(&mut OpenAir, hearing.new_sound("step", position, loudness, origin));
        }
        hearing.advance(&mut OpenAir, 0.5);
        perceptions.extend(hearing.tick(&mut OpenAir, Whose::Everyone));
    }
    perceptions
}

/// All in reach, and on a coarse grid so that many are equally strong.
fn random_sounds(rng: &mut Rng) -> Vec<(Vec3, f32)> {
    let sound =
        |rng: &mut Rng| (Vec3::new(rng.i8(-3..=3).into(), 0.0, rng.i8(-3..=3).into()) * 4.0, rng.u8(1..4).into());
    (0..rng.usize(1..12)).map(|_| sound(rng)).collect()
}

fn events(perceptions: &[Perception]) -> Vec<(Vec3, f32, Vec3, Vec3)> {
    perceptions.iter().map(|it| (it.sound.position, it.strength, it.direction, it.estimated_position)).collect()
}

/// In degrees, of a sound from +X.
fn error(perception: &Perception) -> f32 {
    perception.direction.z.atan2(perception.direction.x).to_degrees()
}

#[test]
fn masking_has_the_four_rows() {
    assert_eq!(
        [155.0, 255.0, 200.0, 400.0].map(|strength| masking::mask(strength, 400.0)),
        [None, Some(155.0), Some(100.0), Some(400.0)]
    );
}

#[test]
fn the_order_of_reports_makes_no_difference() {
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let mut sounds = random_sounds(&mut rng);
        let before = events(&hear(seed, None, &[sounds.clone()]));
        rng.shuffle(&mut sounds);
        assert_eq!(events(&hear(seed, None, &[sounds])), before, "seed {seed}");
    }
}

#[test]
fn nothing_gains_strength_and_the_strongest_is_heard_first_and_whole() {
    for seed in 0..500 {
        let sounds = random_sounds(&mut Rng::with_seed(seed));
        let strongest = sounds.iter().map(|(at, loudness)| 100.0 * loudness - 5.0 * at.length()).fold(0.0, f32::max);
        let perceptions = hear(seed, None, std::slice::from_ref(&sounds));
        assert_eq!(perceptions.len(), sounds.len(), "seed {seed}");
        assert!(!perceptions[0].is_drowned && (perceptions[0].strength - strongest).abs() < 1e-3, "seed {seed}");
        assert!(perceptions.iter().all(|it| it.strength <= it.arrival_strength), "seed {seed}");
        assert!(perceptions.is_sorted_by(|a, b| a.strength >= b.strength), "seed {seed}");
    }
}

#[test]
fn direction_errors_are_bounded_by_clarity() {
    for seed in 0..2000 {
        let distance = 1.0 + 18.9 * Rng::with_seed(seed).f32();
        let heard = &hear(seed, None, &[vec![(Vec3::X * distance, 1.0)]])[0];
        let clarity = ((100.0 - 5.0 * distance) / 50.0).min(1.0);
        assert!(error(heard).abs() <= 60.0 * (1.0 - clarity) + 1e-3, "seed {seed}");
        assert!(heard.direction.is_normalized() && heard.direction.y == 0.0, "seed {seed}");
        assert!(heard.estimated_position.distance(Vec3::X * distance) <= heard.uncertainty + 1e-4, "seed {seed}");
    }
}

#[test]
fn direction_errors_are_even_also_far_into_a_series() {
    let turns = vec![vec![(Vec3::X * 15.0, 1.0)]; 40];
    for emitter in [None, Some(1)] {
        let mut sixths = [0; 6];
        for seed in 0..1200 {
            sixths[((error(&hear(seed, emitter, &turns)[39]) + 30.0) / 10.0) as usize] += 1;
        }
        // 200 each, give or take four standard deviations.
        assert!(sixths.iter().all(|count| (148..=252).contains(count)), "{emitter:?}: {sixths:?}");
    }
}

#[test]
fn a_series_ends_after_a_second_of_silence() {
    let step = vec![(Vec3::X * 15.0, 1.0)];
    let largest_change = |gap: usize| {
        let turns = [vec![step.clone()], vec![vec![]; gap], vec![step.clone()]].concat();
        let change = |heard: Vec<Perception>| (error(&heard[0]) - error(&heard[1])).abs();
        (0..100).map(|seed| change(hear(seed, Some(1), &turns))).fold(0.0, f32::max)
    };
    assert!(largest_change(1) < 4.0 && largest_change(2) > 40.0);
}

#[test]
fn the_seed_alone_decides_the_errors() {
    let turns = vec![vec![(Vec3::X * 15.0, 1.0)]; 10];
    assert_eq!(events(&hear(1, Some(5), &turns)), events(&hear(1, Some(6), &turns)));
    assert_ne!(events(&hear(1, Some(5), &turns)), events(&hear(2, Some(5), &turns)));
}

/// What the test has told the hearing about one listener.
struct Guard {
    id: ListenerId,
    at: Vec3,
    is_on: bool,
    types: Vec<&'static str>,
    sensitivity: f32,
    is_manual: bool,
    ignores_comrades: bool,
}

/// Adds, removes or changes one guard.
fn stir(hearing: &mut Hearing<OpenAir>, guards: &mut Vec<Guard>, rng: &mut Rng) {
    if guards.is_empty() || rng.u8(..8) == 0 {
        let (id, at) = (hearing.add_listener(), Vec3::X * (1.0 + 30.0 * rng.f32()));
        let (is_on, is_manual, ignores_comrades) = (false, false, false);
        return guards.push(Guard { id, at, is_on, types: Vec::new(), sensitivity: 1.0, is_manual, ignores_comrades });
    }
    let (index, listeners) = (rng.usize(..guards.len()), &mut hearing.listeners);
    let guard = &mut guards[index];
    match rng.u8(..12) {
        0 => listeners.remove(guards.remove(index).id),
        1 | 2 => {
            guard.is_on = false;
            if rng.bool() { listeners.switch_off(guard.id) } else { listeners.depart(guard.id) }
        }
        3..=6 => guard.is_on = listeners.switch_on(guard.id, guard.at),
        7..=9 => {
            guard.types = (0..rng.u8(..4)).map(|_| ["step", "shout"][rng.usize(..2)]).collect();
            listeners.subscribe(guard.id, guard.types.clone());
        }
        _ => {
            (guard.sensitivity, guard.is_manual, guard.ignores_comrades) = (2.0 * rng.f32(), rng.bool(), rng.bool());
            let settings = ListenerSettings {
                acuity: Acuity { sensitivity: guard.sensitivity, ..Acuity::default() },
                is_manual: guard.is_manual,
                ignored_groups: if guard.ignores_comrades { ["comrades"][..].into() } else { Default::default() },
                ..ListenerSettings::default()
            };
            listeners.configure(guard.id, settings);
        }
    }
}

#[test]
fn the_questions_and_the_turns_agree_with_a_plain_list_of_guards() {
    let mut hearers = 0;
    for seed in 0..50 {
        let (mut rng, mut hearing, mut guards) = (Rng::with_seed(seed), Hearing::default(), Vec::new());
        for _ in 0..300 {
            stir(&mut hearing, &mut guards, &mut rng);
            hearing.advance(&mut OpenAir, 1.0);
            let by_comrade = rng.bool();
            let origin =
                Origin { groups: [if by_comrade { "comrades" } else { "thieves" }][..].into(), ..Origin::default() };
            let sound = hearing.new_sound("step", Vec3::ZERO, 1.0, origin);
            let subscribes = |guard: &Guard| guard.is_on && guard.types.contains(&"step");
            let hears = |guard: &Guard| {
                subscribes(guard) && guard.at.x < 20.0 * guard.sensitivity && !(by_comrade && guard.ignores_comrades)
            };

            assert_eq!(hearing.anyone_hears(&"step"), guards.iter().any(subscribes), "seed {seed}");
            let expected: Vec<_> = guards.iter().filter(|guard| hears(guard)).map(|guard| guard.at).collect();
            assert_eq!(hearing.who_would_hear(&mut OpenAir, &sound), expected, "seed {seed}");
            for guard in &guards {
                let verdict = hearing.explain(&mut OpenAir, &sound, guard.id);
                assert_eq!(matches!(verdict, Verdict::Heard { .. }), hears(guard), "seed {seed}: {verdict}");
            }

            hearing.report(&mut OpenAir, sound);
            let in_the_tick: Vec<_> =
                hearing.tick(&mut OpenAir, Whose::Everyone).iter().map(|heard| heard.listener).collect();
            for guard in &guards {
                let by_hand = !hearing.tick(&mut OpenAir, Whose::Only(guard.id)).is_empty();
                let expected = (hears(guard) && !guard.is_manual, hears(guard) && guard.is_manual);
                assert_eq!((in_the_tick.contains(&guard.id), by_hand), expected, "seed {seed}");
            }
            hearers += expected.len();
        }
    }
    assert!(hearers > 5000, "{hearers}");
}
