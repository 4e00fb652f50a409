//! The properties of an engine sound that are left out for being wrong.

use hammerite_core::engine::Curve;

#[derive(Clone, PartialEq)]
pub struct Mistake {
    /// What it is about. The log counts the mistakes of each subject apart.
    pub subject: &'static str,
    /// It names the property, the cause, the fix, and what happens until then.
    pub text: String,
}

#[derive(Default)]
pub struct Mistakes(pub Vec<Mistake>);

impl Mistakes {
    /// The error of `checked` completes a sentence about `property`.
    pub fn holds(
        &mut self,
        property: &'static str,
        checked: Result<(), String>,
        until_then: impl Fn() -> String,
    ) -> bool {
        let Err(rest) = checked else { return true };
        let text = format!("HammeriteAudioEngineSound.{property} {rest} Until then {}.", until_then());
        self.0.push(Mistake { subject: property, text });
        false
    }

    pub fn number(
        &mut self,
        property: &'static str,
        value: f32,
        check: fn(f32) -> Result<(), String>,
        fallback: f32,
    ) -> f32 {
        if self.holds(property, check(value), || format!("it counts as {fallback}")) { value } else { fallback }
    }

    /// `value`, or `fallback` when it is no number or below `min`. `what` is the whole subject of the sentence.
    pub fn at_least(&mut self, min: f32, value: f32, fallback: f32, what: &'static str) -> f32 {
        if value.is_finite() && value >= min {
            return value;
        }
        let bound = if min > f32::MIN { format!(" of at least {min}") } else { String::new() };
        let text = format!("{what} must be a finite number{bound}. Until it is, it counts as {fallback}.");
        let mistake = Mistake { subject: what, text };
        if !self.0.contains(&mistake) {
            self.0.push(mistake);
        }
        fallback
    }

    pub fn finite(&mut self, value: f32, fallback: f32, what: &'static str) -> f32 {
        self.at_least(f32::MIN, value, fallback, what)
    }

    pub fn curve(
        &mut self,
        property: &'static str,
        curve: Curve,
        checked: Result<(), String>,
        fallback: Curve,
    ) -> Curve {
        let until_then = || format!("it counts as {} to {}", fallback.low, fallback.high);
        if self.holds(property, checked, until_then) { curve } else { fallback }
    }
}
