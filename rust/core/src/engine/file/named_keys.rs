//! The optional keys that each say one thing: `pitch`, `gears`, `layers` and the rest.
//!
//! A mistake in one is a warning, and the key is left out. A file may have used such a key for a purpose of its own.

use super::numbers::{DecimalComma, has_unit, likeliest_decimal_comma, numbers_in, parse_number};
use super::problem::{Problem, listed, quoted};
use super::sections::Section;
use super::tag::{StreamPath, Tag};
use super::values::{TagParser, Value};
use crate::engine::{Curve, EngineSound, ThrottleSeconds, check_gears, check_layers, units};

/// The readable form of `float_values`.
pub const CURVE_KEYS: [&str; 4] = ["pitch", "volume", "intensity", "factors"];
/// In the order of reading: the layers and the gears are checked against the pitch and the factors, and `coast`
/// against the other keys for coasting.
pub const NAMED_KEYS: [&str; 14] = [
    "pitch",
    "volume",
    "intensity",
    "factors",
    "free_rev",
    "throttle_seconds",
    "gears",
    "reverse_gear",
    "layers",
    "coast_layers",
    "coast_volume",
    "coast",
    "start_sound",
    "stop_sound",
];

pub fn has_layers(section: &Section) -> bool {
    section.entries.contains_key("layers")
}

impl TagParser<'_> {
    pub fn read_named_keys(&mut self, section: &Section, tag: &mut Tag) {
        // A key that `float_values` or its like refers to is the file's own variable.
        let variables = std::mem::take(&mut self.referenced);
        for key in NAMED_KEYS.into_iter().filter(|&key| !variables.contains(key)) {
            if let Err(problem) = self.read_named_key(section, key, tag) {
                self.warnings
                    .push(Problem::new(problem.line, format!("{} Until then {key} is ignored.", problem.message)));
            }
        }
        self.referenced.extend(variables);
    }

    fn read_named_key(&mut self, section: &Section, key: &str, tag: &mut Tag) -> Result<(), Problem> {
        let Some(mut value) = self.value(section, key)? else { return Ok(()) };
        if !matches!(key, "start_sound" | "stop_sound") {
            value.unquote();
        }
        let key = Key { name: key, value };
        if let Some(other) = section.entries.get("float_values").filter(|_| CURVE_KEYS.contains(&key.name)) {
            let fix = "Remove one of the two forms.";
            let message = format!("{} is also given by float_values on line {}. {fix}", key.name, other.line());
            return Err(Problem::new(key.value.line, message));
        }
        key.refuse_written_unit()?;
        let sound = &mut tag.sound;
        match key.name {
            "pitch" => sound.pitch = key.curve(|pitch| units::check_pitch(pitch, has_layers(section)))?,
            "volume" => sound.volume = key.volume()?,
            "intensity" => sound.intensity = key.curve(units::check_intensity)?,
            "factors" => key.set_factors(sound)?,
            "free_rev" => sound.free_rev = key.share(units::check_share_of_revs)?,
            "coast" if sound.throttle_factor != 1.0 => {
                return Err(key.problem("is also given by the throttle factor in float_values. Make that factor 1."));
            }
            "coast" => sound.coast = key.coast(sound)?,
            "coast_volume" => sound.coast_volume = key.share(units::check_coast_volume)?,
            "throttle_seconds" => sound.throttle_seconds = key.throttle_seconds()?,
            "gears" => key.set_gears(sound)?,
            "reverse_gear" => sound.reverse_gear = key.reverse_gear(sound)?,
            "layers" => tag.layers = key.layers(sound)?,
            "coast_layers" => {
                tag.coast_layers = key.layers(sound)?;
                sound.has_coast_layers = !tag.coast_layers.is_empty();
            }
            "start_sound" => tag.start_sound = key.stream()?,
            _ => tag.stop_sound = key.stream()?,
        }
        Ok(())
    }
}

struct Key<'a> {
    name: &'a str,
    value: Value,
}

impl Key<'_> {
    /// `rest` completes a sentence that starts with the key's name.
    fn problem(&self, rest: &str) -> Problem {
        Problem::new(self.value.line, format!("{} {rest}", self.name))
    }

    /// For a problem that a decimal comma can cause.
    fn number_problem(&self, rest: &str) -> Problem {
        match likeliest_decimal_comma(&self.value.items) {
            Some(comma) => self.problem(&format!("{rest} {}", comma.advice())),
            None => self.problem(rest),
        }
    }

    fn wrong_count(&self, needs: &str) -> Problem {
        let count = self.value.items.len();
        self.number_problem(&format!("has {count} {}, but needs {needs}.", if count == 1 { "value" } else { "values" }))
    }

    /// For a list that is valid with its comma read either way.
    fn ambiguous(&self, comma: &DecimalComma) -> Problem {
        let advice = comma.advice();
        self.problem(&format!("can be read in two ways. {advice} If two are meant, put a blank after each comma."))
    }

    fn refuse_written_unit(&self) -> Result<(), Problem> {
        let Some(unit) = units::of_key(self.name) else { return Ok(()) };
        // In a list of layers, every other item is a file's name.
        let (first, step) = if self.name.ends_with("layers") { (1, 2) } else { (0, 1) };
        let Some(item) = self.value.items.iter().skip(first).step_by(step).find(|item| has_unit(item)) else {
            return Ok(());
        };
        let message = format!("{} has {}. Write the number alone, as {unit}.", self.name, quoted(&item.text));
        Err(Problem::new(item.line, message))
    }

    fn numbers(&self) -> Result<Vec<f32>, Problem> {
        numbers_in(&self.value.items, self.name)
    }

    fn curve(&self, check_unit: impl Fn(Curve) -> Result<(), String>) -> Result<Curve, Problem> {
        let (low, high, exponent) = match self.numbers()?[..] {
            [low, high] => (low, high, 1.0),
            [low, high, exponent] => (low, high, exponent),
            _ => return Err(self.wrong_count("low, high and, if you like, an exponent")),
        };
        if exponent < 0.0 {
            return Err(self
                .problem("has a negative exponent. Use 1 for a straight line; swap low and high for a falling one."));
        }
        let items = &self.value.items;
        let is_doubtful = |comma: &DecimalComma| match &items[..] {
            // `0,5` may be meant as one steady value, but `0,1` is the commonest range of all.
            [_, _] => comma.is_below_one() && high != 1.0,
            // `[1,2,1]` is how float_values spells a straight line.
            _ => comma.is_below_one() || exponent != 1.0 || items[1].gap != items[2].gap,
        };
        if let Some(comma) = likeliest_decimal_comma(items).filter(is_doubtful) {
            return Err(self.ambiguous(&comma));
        }
        let curve = Curve { low, high, exponent };
        check_unit(curve).map_err(|rest| self.number_problem(&rest))?;
        Ok(curve)
    }

    fn volume(&self) -> Result<Curve, Problem> {
        let volume = self.curve(units::check_volume)?;
        if (volume.low, volume.high) == (0.0, 0.0) {
            return Err(self.problem("is 0 to 0, which is silence. Give it as a ratio, not in decibels: 1 is 0 dB."));
        }
        Ok(volume)
    }

    fn set_factors(&self, sound: &mut EngineSound) -> Result<(), Problem> {
        let factors = self.numbers()?;
        if factors.len() != sound.engines.len() {
            let names = listed(sound.engines.iter().map(|engine| engine.name.as_str()));
            return Err(self.wrong_count(&format!("{}: one for each engine ({names})", sound.engines.len())));
        }
        factors.iter().copied().try_for_each(units::check_factor).map_err(|rest| self.number_problem(&rest))?;
        for (engine, factor) in sound.engines.iter_mut().zip(factors) {
            engine.factor = factor;
        }
        Ok(())
    }

    fn share(&self, check_unit: fn(f32) -> Result<(), String>) -> Result<f32, Problem> {
        let [share] = self.numbers()?[..] else { return Err(self.wrong_count("one, from 0 to 1")) };
        check_unit(share).map_err(|rest| self.problem(&rest))?;
        Ok(share)
    }

    fn coast(&self, sound: &EngineSound) -> Result<f32, Problem> {
        let coast = self.share(units::check_share_of_revs)?;
        if coast == 0.0 && sound.has_coasting_tone() {
            return Err(self.problem(
                "is 0, but an engine with coast_layers or a coast_volume keeps its revs as it coasts. Remove the line, \
                 or give a share above 0.",
            ));
        }
        Ok(coast)
    }

    fn reverse_gear(&self, sound: &EngineSound) -> Result<f32, Problem> {
        let top = self.share(units::check_reverse_gear)?;
        self.require_throttled_engine(sound)?;
        Ok(top)
    }

    fn require_throttled_engine(&self, sound: &EngineSound) -> Result<(), Problem> {
        match sound.main_engine() {
            Some(_) => Ok(()),
            None => Err(self.problem("needs a throttled engine, and this sound has none. Add one to engine_list.")),
        }
    }

    fn throttle_seconds(&self) -> Result<ThrottleSeconds, Problem> {
        let [rise, fall] = self.numbers()?[..] else {
            return Err(self.wrong_count("2: the time to rise, and to fall"));
        };
        if rise < 0.0 || fall < 0.0 {
            return Err(self.problem("has a negative time. Use 0 for a throttle that follows at once."));
        }
        if let Some(comma) = likeliest_decimal_comma(&self.value.items).filter(|comma| comma.is_below_one()) {
            return Err(self.ambiguous(&comma));
        }
        units::check_throttle_time(rise.max(fall)).map_err(|rest| self.number_problem(&rest))?;
        Ok(ThrottleSeconds { rise, fall })
    }

    fn set_gears(&self, sound: &mut EngineSound) -> Result<(), Problem> {
        let gears = self.numbers()?;
        check_gears(&gears).map_err(|rest| self.number_problem(&rest))?;
        if !gears.is_empty() {
            self.require_throttled_engine(sound)?;
        }
        sound.gears = gears;
        Ok(())
    }

    fn layers(&self, sound: &EngineSound) -> Result<Vec<(StreamPath, f32)>, Problem> {
        let fix = "Write each loop with the drive at which it was recorded: [(\"idle.wav\", 0), (\"high.wav\", 1)].";
        let mut layers = Vec::new();
        for pair in self.value.items.chunks(2) {
            let path = &pair[0];
            if parse_number(path).is_some() || path.text.trim().is_empty() {
                return Err(
                    self.number_problem(&format!("has {} in place of a file's name. {fix}", quoted(&path.text)))
                );
            }
            let Some(drive) = pair.get(1).and_then(parse_number) else {
                return Err(self.problem(&format!("has no drive after {}. {fix}", quoted(&path.text))));
            };
            layers.push((StreamPath::new(path), drive));
        }
        let drives: Vec<f32> = layers.iter().map(|(_, drive)| *drive).collect();
        check_layers(&drives, sound).map_err(|rest| self.problem(&rest))?;
        Ok(layers)
    }

    fn stream(&self) -> Result<Option<StreamPath>, Problem> {
        match &self.value.items[..] {
            [] => Ok(None),
            [item] => Ok(Some(StreamPath::new(item)).filter(|stream| !stream.path.is_empty())),
            _ => Err(self.problem("names several files. Name one, in quotes.")),
        }
    }
}
