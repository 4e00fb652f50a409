//! An engine that follows a vehicle's wheels: braking, reverse, jumps and boosts.

use fastrand::Rng;
use hammerite_core::engine::{Controls, Demand, Drivetrain, EngineSound, Levels, Wheels};

use crate::{assert_near, car, read, van};

const TICK: f32 = 1.0 / 60.0;
const FULL_SPEED: f32 = 20.0;
const IN_THE_AIR: Option<f32> = None;

struct Vehicle {
    sound: EngineSound,
    drivetrain: Drivetrain,
    controls: [Controls; 1],
}

impl Vehicle {
    fn new(text: String) -> Self {
        Self { sound: read(text).unwrap().sound, drivetrain: Drivetrain::default(), controls: Default::default() }
    }

    fn tick(&mut self, speed: Option<f32>, force: f32) -> Demand {
        let wheels = Wheels { speed, forward_force: force.max(0.0), backward_force: (-force).max(0.0) };
        let demand = self.drivetrain.follow(wheels, FULL_SPEED, TICK);
        self.controls[0].follow(demand);
        self.sound.advance(&mut self.controls, TICK);
        demand
    }

    /// The levels once they have settled.
    fn hold(&mut self, speed: impl Into<Option<f32>>, force: f32) -> Levels {
        let speed = speed.into();
        for _ in 0..900 {
            self.tick(speed, force);
        }
        self.sound.levels(&self.controls)
    }

    /// Negative in reverse.
    fn gear(&self) -> i32 {
        self.sound.gear(&self.controls) as i32 * if self.sound.is_reversing(&self.controls) { -1 } else { 1 }
    }
}

#[test]
fn a_force_against_the_travel_is_the_brake_until_the_vehicle_stands() {
    for way in [1.0, -1.0] {
        let mut car = Vehicle::new(car());
        car.hold(3.0 * way, way);
        for speed in [3.0, 1.0, 0.3] {
            assert_eq!(car.hold(speed * way, -way), car.hold(speed * way, 0.0), "{speed}");
            assert_eq!(car.gear(), way as i32);
        }
        assert_near(car.hold(0.0, -way).drive, 0.7);
        assert_eq!(car.gear(), -way as i32);
    }
}

#[test]
fn a_start_on_a_hill_has_the_throttle_open_as_it_rolls_back() {
    let mut car = Vehicle::new(car());
    assert_eq!(car.hold(-1.0, 0.0).drive, 0.0);
    assert_near(car.hold(-1.0, 1.0).drive, 0.7);
    assert_eq!(car.gear(), 1);
}

#[test]
fn a_car_that_has_spun_round_slides_backward_at_idle() {
    let mut van = Vehicle::new(van());
    van.hold(18.0, 1.0);
    for force in [0.0, 1.0] {
        assert_eq!((van.hold(-15.0, force).drive, van.gear()), (0.0, 1));
    }
}

#[test]
fn reverse_has_one_gear_which_is_as_long_as_the_first_unless_the_file_says() {
    for (text, top) in [
        (van(), 0.25),
        (van().replace("reverse_gear", ";"), 0.2),
        (van().replace("\ngears", "\n;"), 0.25),
        (van().replace("\ngears", "\n;").replace("reverse_gear", ";"), 1.0),
    ] {
        let mut van = Vehicle::new(text);
        assert_near(van.hold(-0.5 * top * FULL_SPEED, -1.0).drive, 0.5);
        assert_near(van.hold(-top * FULL_SPEED, 0.0).drive, 1.0);
        van.hold(-FULL_SPEED, -1.0);
        assert_eq!(van.gear(), -1);
    }
}

#[test]
fn a_tank_that_turns_on_the_spot_has_its_throttle_open() {
    let wheels = Wheels { speed: Some(0.0), forward_force: 1.0, backward_force: 1.0 };
    let demand = Drivetrain::default().follow(wheels, FULL_SPEED, TICK);
    assert_eq!((demand.throttle, demand.is_reversing), (1.0, false));
}

#[test]
fn in_the_air_the_gear_stays_and_the_revs_follow_the_throttle() {
    let mut van = Vehicle::new(van());
    let on_the_ground = van.hold(10.0, 1.0).drive;
    for (force, drive) in [(1.0, 1.0), (0.5, 0.5), (0.0, 0.0)] {
        assert_near(van.hold(IN_THE_AIR, force).drive, drive);
        assert_eq!(van.gear(), 3);
    }
    van.tick(Some(10.0), 1.0);
    assert!(van.sound.levels(&van.controls).drive < 0.5 * on_the_ground, "the revs leap as it lands");
    assert_eq!(van.hold(10.0, 1.0).drive, on_the_ground);
}

#[test]
fn past_the_full_speed_only_the_pitch_rises_and_ever_less() {
    for text in [car(), car().replace("\ngears", "\n;")] {
        let mut car = Vehicle::new(text);
        let [full, boosted, faster, wild] = [1.0, 1.25, 1.5, 1.0e30].map(|share| car.hold(share * FULL_SPEED, 1.0));
        assert_near(full.drive, 1.0);
        assert!(boosted.pitch > 1.05 * full.pitch && faster.pitch > 1.02 * boosted.pitch, "{boosted:?} {faster:?}");
        assert!(wild.drive > faster.drive && wild.drive < 1.25, "{wild:?}");
        assert_eq!((wild.volume, wild.intensity), (full.volume, full.intensity));
    }
}

#[test]
fn any_ride_keeps_the_drive_in_bounds_and_never_opens_the_throttle_against_the_travel() {
    let wild = [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX];
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut vehicle = Vehicle::new(if rng.bool() { car() } else { van() });
        for _ in 0..30 {
            let speed = if rng.u8(..20) == 0 { wild[rng.usize(..4)] } else { 60.0 * rng.f32() - 20.0 };
            let (speed, force) = (Some(speed).filter(|_| rng.u8(..4) > 0), 2.0 * rng.f32() - 1.0);
            let gear_before = vehicle.gear().abs();
            for _ in 0..rng.usize(1..40) {
                let demand = vehicle.tick(speed, force);
                let drive = vehicle.sound.levels(&vehicle.controls).drive;
                assert!((0.0..1.25).contains(&drive), "seed {seed}: {drive}");
                let is_braking = speed.is_some_and(|speed| speed.is_finite() && speed * force.signum() < -2.0);
                assert!(!is_braking || demand.throttle == 0.0, "seed {seed}: {speed:?} {force}");
            }
            assert!(speed.is_some() || vehicle.gear().abs() == gear_before, "seed {seed}: a change in the air");
        }
    }
}
