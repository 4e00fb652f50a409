//! Engine sound: the resource, the way from an `.ini` file to it, and the emitter that plays it.

mod editor;
pub mod emitter;
mod export;
mod follow;
mod ini;
mod layer;
pub mod loader;
mod mistakes;
mod motor;
mod part;
mod pitchable;
mod snapshot;
mod sound;
mod state;
mod vehicle;

use crate::support::complain;

/// `value`, or `fallback` and one complaint when it is no number or below `min`.
fn at_least(min: f32, value: f32, fallback: f32, property: &'static str) -> f32 {
    if value.is_finite() && value >= min {
        return value;
    }
    let bound = if min > f32::MIN { format!(" of at least {min}") } else { String::new() };
    complain::error_about(
        property,
        format!("{property} must be a finite number{bound}. Until it is, it counts as {fallback}."),
    );
    fallback
}

fn finite(value: f32, fallback: f32, property: &'static str) -> f32 {
    at_least(f32::MIN, value, fallback, property)
}
