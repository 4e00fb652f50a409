//! A car's drive: free revving, coasting, the throttle's times and the gears.

use hammerite_core::engine::{Controls, EngineSound};

use crate::{assert_near, car, car_with, excavator, read, van};

const TICK: f32 = 1.0 / 60.0;

struct Ride {
    sound: EngineSound,
    controls: [Controls; 1],
}

impl Ride {
    fn new(text: String) -> Self {
        Self { sound: read(text).unwrap().sound, controls: Default::default() }
    }

    /// The drive after `seconds`.
    fn hold(&mut self, throttle: f32, intensity: f32, seconds: f32) -> f32 {
        self.controls[0].set_throttle(throttle);
        self.controls[0].set_intensity(intensity);
        self.sound.advance(&mut self.controls, seconds);
        self.sound.levels(&self.controls).drive
    }

    fn gear(&self) -> usize {
        self.sound.gear(&self.controls)
    }
}

#[test]
fn the_throttle_alone_revs_it_at_a_standstill() {
    for text in [car(), car_with("gears", "[]")] {
        let mut ride = Ride::new(text);
        assert_eq!(ride.hold(0.0, 0.0, 9.0), 0.0);
        assert_near(ride.hold(1.0, 0.0, 9.0), 0.7);
        assert_near(ride.hold(-0.5, 0.0, 9.0), 0.35);
        assert_near(ride.hold(1.0, 1.0, 9.0), 1.0);
    }
}

#[test]
fn coasting_keeps_its_share_of_the_drive() {
    let mut ride = Ride::new(car());
    let driven = ride.hold(1.0, 0.95, 9.0);
    assert_near(driven, 0.95);
    assert_near(ride.hold(0.0, 0.95, 9.0), 0.8 * driven);
}

#[test]
fn a_coasting_tone_keeps_the_pitch_unless_the_file_says_how_far_it_falls() {
    let without = |key: &str| van().replace(&format!("\n{key} ="), "\n;");
    for (text, pitch, volume) in [
        (van(), 2.8, 0.5),
        (without("coast_layers"), 2.8, 0.5),
        (without("coast_volume"), 2.8, 1.0),
        (van() + "coast = 0.5", 1.9, 0.5),
    ] {
        let mut ride = Ride::new(text);
        for (throttle, expected) in [(1.0, [2.8, 1.0, 0.0]), (0.0, [pitch, volume, 1.0])] {
            ride.hold(throttle, 0.9, 9.0);
            let levels = ride.sound.levels(&ride.controls);
            assert_near(levels.pitch, expected[0]);
            assert_eq!([levels.volume, levels.coasting], expected[1..]);
        }
    }
}

#[test]
fn hydraulics_at_work_are_not_coasting() {
    let sound = read(excavator() + "coast_volume = 0.5").unwrap().sound;
    let mut controls = [Controls::default(); 3];
    assert_eq!(sound.levels(&controls).volume, 0.5);
    controls[2].set_intensity(1.0);
    assert_near(sound.levels(&controls).volume, 1.48);
}

#[test]
fn the_throttle_rises_and_falls_in_its_own_times_at_any_frame_rate() {
    for steps in [1, 7, 300] {
        let mut ride = Ride::new(car_with("free_rev", "1"));
        let mut hold =
            |throttle, seconds: f32| (0..steps).fold(0.0, |_, _| ride.hold(throttle, 0.0, seconds / steps as f32));
        assert_near(hold(1.0, 0.3), 0.95);
        hold(1.0, 9.0);
        assert_near(hold(0.0, 1.0), 0.05);
        hold(1.0, 9.0);
        // Heading for full reverse, it is shut halfway there.
        assert_near(hold(-1.0, 2.0_f32.ln() / 3.0 + 0.3), 0.95);
    }
    assert_eq!(Ride::new(car_with("throttle_seconds", "[0, 0]")).hold(1.0, 0.0, TICK), 0.7);
}

#[test]
fn the_revs_rise_in_each_gear_and_drop_with_a_short_dip_at_each_change() {
    let mut ride = Ride::new(car());
    let mut last = ride.hold(1.0, 0.0, 9.0);
    let (mut changes, mut since_change) = (Vec::new(), f32::INFINITY);
    let mut lowest_share = [1.0_f32; 4];
    for tick in 1..=600 {
        let (intensity, gear_before) = (tick as f32 / 600.0, ride.gear());
        let drive = ride.hold(1.0, intensity, TICK);
        since_change += TICK;
        if ride.gear() != gear_before {
            changes.push((ride.gear(), tick));
            assert!(last > 0.99, "it changed at {last}");
            since_change = 0.0;
        }
        let in_gear = intensity / ride.sound.gears[ride.gear() - 1];
        lowest_share[ride.gear() - 1] = lowest_share[ride.gear() - 1].min(drive / in_gear);
        if since_change > 0.4 {
            assert!(drive > last, "tick {tick}");
            assert!(ride.gear() == 1 || (drive - in_gear).abs() < 0.002, "tick {tick}");
        }
        assert!((drive - last).abs() < 0.3, "a jump in tick {tick}");
        last = drive;
    }
    assert_eq!(changes, [(2, 121), (3, 271), (4, 421)]);
    assert!(lowest_share[1..].iter().all(|share| (0.7..0.85).contains(share)), "{lowest_share:?}");
}

#[test]
fn it_does_not_hunt_at_a_boundary() {
    let mut ride = Ride::new(car());
    ride.hold(1.0, 0.46, 9.0);
    for tick in 0..600 {
        ride.hold(1.0, 0.45 + 0.05 * (tick as f32 / 20.0).sin(), TICK);
        assert_eq!(ride.gear(), 3);
    }
    ride.hold(1.0, 0.37, TICK);
    assert_eq!(ride.gear(), 2);
    ride.hold(1.0, 0.6, TICK);
    assert_eq!(ride.gear(), 2, "a change is not undone at once");
}

#[test]
fn a_jump_in_speed_goes_straight_to_its_gear() {
    let mut ride = Ride::new(car());
    ride.hold(1.0, 1.0, 1.0);
    assert_eq!(ride.gear(), 4);
    ride.hold(0.0, 0.0, TICK);
    assert_eq!(ride.gear(), 1);
}

#[test]
fn gears_that_are_taken_away_in_mid_ride_are_gone_at_once() {
    let mut ride = Ride::new(car());
    ride.hold(1.0, 0.8, 9.0);
    for gears in [vec![0.5, 1.0], vec![]] {
        ride.sound.gears = gears;
        assert_eq!(ride.gear(), ride.sound.gears.len().max(1));
        assert_near(ride.hold(0.0, 0.8, 9.0), 0.64);
    }
}

#[test]
fn only_the_throttled_engine_with_the_largest_factor_has_the_gears() {
    let mut sound = read(excavator() + "gears = [0.5, 1]").unwrap().sound;
    sound.engines.reverse();
    sound.engines[0].factor = 2.0;
    let gear_with = |moving: usize| {
        let mut controls = [Controls::default(); 3];
        controls[moving].set_intensity(1.0);
        sound.advance(&mut controls, 1.0);
        sound.gear(&controls)
    };
    assert_eq!([0, 1, 2].map(gear_with), [1, 1, 2]);
}
