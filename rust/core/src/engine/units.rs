//! Finds the values that cannot be meant, since they are in another unit than their key's.
//!
//! Each error completes a sentence about the key with the cause, and adds the unit.

use super::Curve;

/// Over five octaves up. No recording is sped up further on purpose.
const MAX_PITCH: f32 = 40.0;
/// The loudest vehicle of the game Life has 40.
const MAX_VOLUME: f32 = 50.0;
/// Guards would hear it from over forty times as far as its emitter says.
const MAX_INTENSITY: f32 = 40.0;
/// A twentieth of the engine's load would give the highest revs.
const MAX_FACTOR: f32 = 20.0;
/// A ship's engine has answered by then.
const MAX_THROTTLE_SECONDS: f32 = 60.0;

// Each completes "Give it as".
const PITCH: &str = "a ratio, not in rpm, hertz, semitones or percent: 1 is as recorded, and 2 an octave higher";
const VOLUME: &str = "a ratio, not in decibels or percent: 1 is as recorded, and 0.5 is 6 dB less";
const INTENSITY: &str = "a share of the loudness, not in decibels or percent: 0.5 adds half of it";
const FACTOR: &str = "a share of the drive, not in percent or rpm: 1 is the highest revs";
const SHARE_OF_VOLUME: &str = "a share of the volume, not in decibels or percent";
const SHARE_OF_SPEED: &str = "a share of the vehicle's top speed, not in km/h or as a gear ratio";
pub(super) const SHARE_OF_REVS: &str = "a share of the revs, not in rpm or percent: 0 for idle, and 1 for the highest";
const SHARE_OF_LOAD: &str = "a share of the revs, not in percent or rpm";
const SECONDS: &str = "seconds, not milliseconds";

/// The unit of the numbers in a named key of a file, if it has any.
pub(super) fn of_key(key: &str) -> Option<&'static str> {
    Some(match key {
        "pitch" => PITCH,
        "volume" => VOLUME,
        "intensity" => INTENSITY,
        "factors" => FACTOR,
        "free_rev" | "coast" => SHARE_OF_LOAD,
        "coast_volume" => SHARE_OF_VOLUME,
        "gears" | "reverse_gear" => SHARE_OF_SPEED,
        "layers" | "coast_layers" => SHARE_OF_REVS,
        "throttle_seconds" => SECONDS,
        _ => return None,
    })
}

/// Layers play at the engine's pitch over their own, so with nothing but layers the pitch may be in rpm.
pub fn check_pitch(pitch: Curve, has_layers: bool) -> Result<(), String> {
    check_curve(pitch, if has_layers { f32::MAX } else { MAX_PITCH }, PITCH)
}

pub fn check_volume(volume: Curve) -> Result<(), String> {
    check_curve(volume, MAX_VOLUME, VOLUME)
}

pub fn check_intensity(intensity: Curve) -> Result<(), String> {
    check_curve(intensity, MAX_INTENSITY, INTENSITY)
}

fn check_curve(Curve { low, high, .. }: Curve, limit: f32, unit: &str) -> Result<(), String> {
    let (least, most) = (low.min(high), low.max(high));
    // A curve that starts a little below 0 is a way to keep it at 0 for the first part of the drive.
    let is_negative = least <= -1.0 || (least < 0.0 && most <= 0.0);
    if is_negative || most > limit { Err(format!("is {low} to {high}. Give it as {unit}.")) } else { Ok(()) }
}

pub fn check_factor(factor: f32) -> Result<(), String> {
    if factor.abs() <= MAX_FACTOR {
        return Ok(());
    }
    Err(format!("has {factor}. Give it as {FACTOR}."))
}

/// For `free_rev` and `coast`.
pub fn check_share_of_revs(share: f32) -> Result<(), String> {
    check_share(share, SHARE_OF_LOAD)
}

pub fn check_coast_volume(share: f32) -> Result<(), String> {
    check_share(share, SHARE_OF_VOLUME)
}

pub fn check_reverse_gear(top: f32) -> Result<(), String> {
    check_share(top, SHARE_OF_SPEED)
}

fn check_share(share: f32, unit: &str) -> Result<(), String> {
    if (0.0..=1.0).contains(&share) { Ok(()) } else { Err(format!("is {share}. Make it 0 to 1: {unit}.")) }
}

pub fn check_throttle_time(seconds: f32) -> Result<(), String> {
    if seconds <= MAX_THROTTLE_SECONDS {
        return Ok(());
    }
    Err(format!("has {seconds}. Give it as {SECONDS}: up to {MAX_THROTTLE_SECONDS}."))
}
