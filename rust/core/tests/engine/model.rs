//! Throttle and intensity in, pitch and volume out.

use hammerite_core::engine::{Controls, EngineKind, Levels};

use crate::{NUMBERS, edited, excavator, read};

/// Each engine's (throttle, intensity), held for a second.
fn settled(text: &str, inputs: [(f32, f32); 3]) -> Levels {
    let mut controls = inputs.map(|(throttle, intensity)| {
        let mut controls = Controls::default();
        controls.set_throttle(throttle);
        controls.set_intensity(intensity);
        controls
    });
    let sound = read(text).unwrap().sound;
    sound.advance(&mut controls, 1.0);
    sound.levels(&controls)
}

#[track_caller]
fn assert_sounds(levels: Levels, pitch: f32, volume: f32) {
    assert!((levels.pitch - pitch).abs() < 1e-5 && (levels.volume - volume).abs() < 1e-5, "{levels:?}");
}

const OFF: (f32, f32) = (0.0, 0.0);
const FULL: (f32, f32) = (1.0, 1.0);
const COASTING: (f32, f32) = (0.0, 1.0);

#[test]
fn the_excavator_idles_revs_and_digs() {
    assert_sounds(settled(&excavator(), [OFF, OFF, OFF]), 1.0, 1.0);
    assert_sounds(settled(&excavator(), [FULL, OFF, OFF]), 2.0, 5.0);
    assert_sounds(settled(&excavator(), [OFF, OFF, COASTING]), 1.12, 1.48);
}

#[test]
fn the_drive_is_not_capped_but_each_load_is() {
    assert_sounds(settled(&excavator(), [(-7.0, 9.0), (1.0, -1.0), COASTING]), 2.12, 5.48);
}

#[test]
fn the_throttle_factor_lets_a_coasting_engine_sound() {
    assert_sounds(settled(&excavator(), [COASTING, OFF, OFF]), 1.0, 1.0);
    let long = edited(NUMBERS, "[0.25, 1,2,1, 1,5,1, 0,0.5,1, 1,0.2,0.12]");
    assert_sounds(settled(&long, [COASTING, OFF, OFF]), 1.75, 4.0);
}

#[test]
fn an_engines_kind_follows_its_type_and_connection() {
    let arm = |text: String| read(text).unwrap().sound.engines[2].kind;
    assert_eq!(arm(excavator()), EngineKind::AutoLock);
    assert_eq!(arm(edited("half_lock", "normal")), EngineKind::Throttled);
    assert_eq!(arm(edited("hinge_torque", "slider_force")), EngineKind::Throttled);
    assert_eq!(arm(edited("hinge_torque", "hinge_gyro")), EngineKind::Gyro);
    assert_sounds(settled(&edited("hinge_torque", "hinge_gyro"), [OFF, OFF, COASTING]), 1.12, 1.48);
}

#[test]
fn inertia_is_the_same_at_any_frame_rate() {
    let sound = read(excavator()).unwrap().sound;
    let drive_after = |seconds: f32, steps: u16| {
        let mut controls = Controls::default();
        controls.set_throttle(1.0);
        controls.set_intensity(1.0);
        for _ in 0..steps {
            sound.advance(std::slice::from_mut(&mut controls), seconds / f32::from(steps));
        }
        sound.levels(&[controls]).drive
    };
    assert!((0.3..0.9).contains(&drive_after(0.1, 1)));
    for steps in [3, 6, 24, 1000] {
        assert!((drive_after(0.1, steps) - drive_after(0.1, 1)).abs() < 1e-4, "{steps} steps");
        assert_eq!(drive_after(1.0, steps), 1.0);
    }
}

#[test]
fn guards_hear_a_revving_engine_louder() {
    assert_eq!(settled(&excavator(), [OFF, OFF, OFF]).loudness(2.0), 2.0);
    assert_eq!(settled(&excavator(), [FULL, OFF, OFF]).loudness(2.0), 3.0);
}
