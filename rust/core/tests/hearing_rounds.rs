//! A budget, pruning and shared searches change no result, on seeded random games in open air.

use fastrand::Rng;
use glam::{Vec2, Vec3};
use hammerite_core::hearing::{Hearing, Host, ListenerId, Origin, Overflow, SoundType, SourceSettings, Whose, masking};
use hammerite_core::route::{Conditions, Pace, Request, Route};
use hammerite_core::threads::Wait;

type Perception = hammerite_core::hearing::Perception<&'static str, ()>;

/// A node is an index into `places`. Every route is straight, and is found only within its limit.
struct Field {
    places: Vec<Vec3>,
    searches: usize,
    /// Says when a job in the background is done.
    workers: Rng,
}

impl Host for Field {
    type Node = usize;
    type Name = &'static str;
    type Data = ();
    type Remembered = ();
    type Job = Vec<Option<Route>>;

    fn position(&mut self, node: &usize) -> Option<Vec3> {
        Some(self.places[*node])
    }

    fn forward(&mut self, _: &usize) -> Vec3 {
        Vec3::NEG_Z
    }

    fn origin(&mut self, _: &usize, _: bool) -> Origin<Self::Name> {
        Origin::default()
    }

    fn ask(&mut self, requests: &[Request], _: &mut Conditions, _: Pace) -> Self::Job {
        self.searches += requests.len();
        let mut routes = Vec::new();
        for Request { sound, ears } in requests {
            let straight = ears.iter().map(|ear| (Route::straight(*sound, ear.position), ear.limit));
            routes.extend(straight.map(|(route, limit)| (route.distance <= limit).then_some(route)));
        }
        routes
    }

    fn collect(&mut self, job: &mut Self::Job, _: &mut Conditions, wait: Wait) -> Option<Vec<Option<Route>>> {
        (wait == Wait::ToTheEnd || self.workers.u8(..4) == 0).then(|| std::mem::take(job))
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

fn point(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), 0.0, rng.f32()) * 20.0
}

/// The ears come first in the field's places, and then the machines.
fn game(rng: &mut Rng, ears: usize, machines: usize, hum: SoundType) -> (Hearing<Field>, Field, Vec<ListenerId>) {
    let mut field =
        Field { places: (0..ears + machines).map(|_| point(rng)).collect(), searches: 0, workers: Rng::with_seed(1) };
    let mut hearing = Hearing::default();
    hearing.define_types([("hum", hum)]);
    let listeners: Vec<_> = (0..ears).map(|_| hearing.add_listener()).collect();
    for (node, &id) in listeners.iter().enumerate() {
        hearing.listeners.subscribe(id, ["step"]);
        hearing.listeners.switch_on(id, node);
    }
    for node in ears..ears + machines {
        hearing.start_source(&mut field, node, SourceSettings { type_name: "hum", loudness: 1.0, interval: 0.0 });
    }
    (hearing, field, listeners)
}

fn hum() -> SoundType {
    SoundType { strength: 300.0, range: 12.0, background: true, ..SoundType::named("hum") }
}

/// All perceptions of thirty ticks. With `slicer`, each tick does only a few steps of the work, and routes take a while.
fn play(seed: u64, mut slicer: Option<Rng>) -> Vec<(ListenerId, u64, f32, Vec3)> {
    let mut rng = Rng::with_seed(seed);
    let (ears, machines, covers) = (rng.usize(1..12), rng.usize(..6), rng.bool());
    let (mut hearing, mut field, _) = game(&mut rng, ears, machines, SoundType { covers, ..hum() });
    hearing.speed_of_sound = if rng.bool() { 100.0 } else { 0.0 };
    let mut perceptions: Vec<Perception> = Vec::new();
    for _ in 0..30 {
        let moved = rng.usize(..field.places.len());
        field.places[moved] = point(&mut rng);
        for _ in 0..rng.usize(..4) {
            let position = if rng.bool() { Vec3::ONE } else { point(&mut rng) };
            let loudness = if rng.u8(..8) == 0 { 30.0 } else { 0.5 + rng.f32() };
            hearing.report(&mut field, hearing.new_sound("step", position, loudness, Origin::default()));
        }
        hearing.advance(&mut field, 1.0 / 60.0);
        match &mut slicer {
            None => perceptions.extend(hearing.tick(&mut field, Whose::Everyone)),
            Some(slicer) => {
                hearing.open_round(&mut field, true);
                for _ in 0..slicer.usize(..12) {
                    hearing.work(&mut field, Wait::No);
                }
            }
        }
    }
    hearing.finish_rounds(&mut field);
    perceptions.extend(std::iter::from_fn(|| hearing.take_delivery()));
    perceptions.iter().map(|it| (it.listener, it.sound.number, it.strength, it.direction)).collect()
}

#[test]
fn any_pace_gives_the_events_of_whole_ticks() {
    let mut count = 0;
    for seed in 0..300 {
        let whole = play(seed, None);
        assert_eq!(play(seed, Some(Rng::with_seed(!seed))), whole, "seed {seed}");
        count += whole.len();
    }
    assert!(count > 20_000, "{count}");
}

#[test]
fn pruned_machines_mask_as_all_of_them_would_under_any_falloff() {
    let mut masked = 0;
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let hum = SoundType { falloff: (0..rng.usize(..6)).map(|_| rng.f32()).collect(), ..hum() };
        let (ears, machines) = (rng.usize(1..6), rng.usize(1..6));
        let (mut hearing, mut field, listeners) = game(&mut rng, ears, machines, hum.clone());
        hearing.report(&mut field, hearing.new_sound("step", point(&mut rng), 1.5, Origin::default()));
        for heard in hearing.tick(&mut field, Whose::Everyone) {
            let ear = field.places[listeners.iter().position(|&id| id == heard.listener).unwrap()];
            let hums = field.places[ears..].iter().filter_map(|at| hum.arrival_strength(1.0, 12.0, at.distance(ear)));
            let expected = masking::mask(heard.arrival_strength, hums.fold(0.0, f32::max)).unwrap_or(0.0);
            assert!((heard.strength - expected).abs() < 1e-3, "seed {seed}");
            masked += usize::from(expected < heard.arrival_strength);
        }
    }
    assert!(masked > 500, "{masked}");
}

#[test]
fn a_crowd_takes_no_more_searches_than_it_has_ears_or_machines() {
    for (ears, machines) in [(30, 20), (3, 20), (30, 2)] {
        let hum = SoundType { range: 100.0, ..hum() };
        let (mut hearing, mut field, _) = game(&mut Rng::with_seed(1), ears, machines, hum);
        hearing.report(&mut field, hearing.new_sound("step", Vec3::ONE, 2.0, Origin::default()));
        assert_eq!(hearing.tick(&mut field, Whose::Everyone).len(), ears);
        assert!((2..=1 + ears.min(machines)).contains(&field.searches), "{ears}, {machines}: {}", field.searches);
    }
}

#[test]
fn a_machine_that_is_heard_is_masked_by_all_machines_but_itself() {
    let mut masked = 0;
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let (mut hearing, mut field, listeners) = game(&mut rng, 1, 5, hum());
        hearing.tick(&mut field, Whose::Everyone);
        hearing.listeners.subscribe(listeners[0], ["hum"]);
        field.places.push(point(&mut rng));
        hearing.start_source(&mut field, 6, SourceSettings { type_name: "hum", loudness: 1.0, interval: 0.0 });
        let faint = hearing.new_sound("hum", field.places[0], 0.01, Origin::default());
        hearing.report(&mut field, faint);
        let hums = field.places[1..].iter().map(|at| hum().arrival_strength(1.0, 12.0, at.distance(field.places[0])));
        let others = hums.take(5).flatten().fold(3.0, f32::max);
        for heard in hearing.tick(&mut field, Whose::Everyone).iter().filter(|heard| heard.sound.source.is_some()) {
            let expected = masking::mask(heard.arrival_strength, others).unwrap_or(0.0);
            assert!((heard.strength - expected).abs() < 1e-3, "seed {seed}");
            masked += usize::from(expected < heard.arrival_strength);
        }
    }
    assert!(masked > 200, "{masked}");
}

#[test]
fn the_exposure_gives_the_strengths_of_a_preview() {
    let (mut heard, mut covered) = (0, 0);
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let (mut hearing, mut field, _) = game(&mut rng, 5, 2, SoundType { covers: true, ..hum() });
        let exposure = hearing.exposure(
            &mut field,
            &hearing.new_sound("step", Vec3::ZERO, 1.0, Origin::default()),
            (Vec3::ZERO, 30.0),
        );
        let at = point(&mut rng);
        let is_covered = exposure
            .covers
            .iter()
            .any(|it| it.position.distance(at) <= it.reach && it.hides(it.position.distance(at), 0.0));
        let mut strengths: Vec<f32> =
            exposure.guards.iter().map(|it| it.heard_strength(it.ear.distance(at), 0.0)).collect();
        strengths.retain(|&strength| strength > 0.0 && !is_covered);
        strengths.sort_by(|a, b| b.total_cmp(a));
        let previewed = hearing.preview(&mut field, hearing.new_sound("step", at, 1.0, Origin::default()));
        assert_eq!(previewed.iter().map(|it| it.strength).collect::<Vec<_>>(), strengths, "seed {seed}");
        heard += strengths.len();
        covered += usize::from(is_covered);
    }
    assert!(heard > 300 && covered > 50, "{heard}, {covered}");
}
