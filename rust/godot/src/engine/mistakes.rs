//! The properties of an engine sound that are left out for being wrong.

use hammerite_core::engine::Curve;

/// Each names the property, the cause, the fix, and what happens until then.
#[derive(Default)]
pub struct Mistakes(pub Vec<String>);

impl Mistakes {
    /// The error of `checked` completes a sentence about `property`.
    pub fn holds(&mut self, property: &str, checked: Result<(), String>, until_then: impl Fn() -> String) -> bool {
        let Err(rest) = checked else { return true };
        self.0.push(format!("HammeriteAudioEngineSound.{property} {rest} Until then {}.", until_then()));
        false
    }

    pub fn number(&mut self, property: &str, value: f32, check: fn(f32) -> Result<(), String>, fallback: f32) -> f32 {
        if self.holds(property, check(value), || format!("it counts as {fallback}")) { value } else { fallback }
    }

    pub fn curve(&mut self, property: &str, curve: Curve, checked: Result<(), String>, fallback: Curve) -> Curve {
        let until_then = || format!("it counts as {} to {}", fallback.low, fallback.high);
        if self.holds(property, checked, until_then) { curve } else { fallback }
    }
}
