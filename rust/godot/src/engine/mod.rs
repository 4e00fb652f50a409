//! Engine sound: the resource, the way from an `.ini` file to it, and the emitter that plays it.

mod editor;
pub mod emitter;
mod export;
mod follow;
mod ini;
pub mod loader;
mod machine;
mod motor;
mod part;
mod sound;

use crate::support::complain;

/// `value`, or `fallback` and one complaint when it is no number or below `least`.
fn at_least(least: f32, value: f32, fallback: f32, property: &str) -> f32 {
    if value.is_finite() && value >= least {
        return value;
    }
    let bound = if least > f32::MIN { format!(" of at least {least}") } else { String::new() };
    complain::error(format!("{property} must be a finite number{bound}. Until it is, it counts as {fallback}."));
    fallback
}

fn finite(value: f32, fallback: f32, property: &str) -> f32 {
    at_least(f32::MIN, value, fallback, property)
}
