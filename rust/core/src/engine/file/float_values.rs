//! The two layouts of `float_values`: nine values for the curves and a factor for each engine, after an optional throttle factor.

use super::named_keys::has_layers;
use super::numbers::{DecimalComma, decimal_commas, numbers_in, parse_number};
use super::problem::{Problem, listed, quoted};
use super::sections::Section;
use super::values::{Item, Value};
use crate::engine::{Curve, Engine, EngineSound, units};

const CURVE_VALUES: usize = 9;

pub fn sound_of(
    value: &Value,
    mut engines: Vec<Engine>,
    tag: &Section,
    warnings: &mut Vec<Problem>,
) -> Result<EngineSound, Problem> {
    let numbers = numbers_in(&value.items, "float_values")?;
    let short = CURVE_VALUES + engines.len();
    let start = match numbers.len().checked_sub(short) {
        Some(start @ (0 | 1)) => start,
        _ => return Err(wrong_count(value, &engines, tag)),
    };
    let curve = |index: usize, name: &str| {
        let at = start + 3 * index;
        let curve = Curve { low: numbers[at], high: numbers[at + 1], exponent: numbers[at + 2] };
        if curve.exponent < 0.0 {
            let cause = format!(
                "the exponent of the {name}, value {} of float_values, is negative ({})",
                at + 3,
                curve.exponent
            );
            let fix = "Use 1 for a straight line; swap low and high for a falling one.";
            return Err(Problem::new(value.items[at + 2].line, format!("{cause}. {fix}")));
        }
        Ok(curve)
    };
    let (pitch, volume, intensity) = (curve(0, "pitch")?, curve(1, "volume")?, curve(2, "intensity")?);
    for (engine, &factor) in engines.iter_mut().zip(&numbers[start + CURVE_VALUES..]) {
        engine.factor = factor;
    }
    let throttle_factor = if start == 1 { numbers[0] } else { 1.0 };
    let doubt = if start == 1 { doubt_long(value, &numbers, pitch) } else { doubt_short(value, &numbers, pitch) };
    let mut sound = EngineSound { throttle_factor, pitch, volume, intensity, engines, ..EngineSound::default() };
    match doubt {
        // In the wrong layout any value may be in another's place, and its unit is not the cause.
        Some(doubt) => warnings.push(doubt),
        None => warnings.extend(
            replace_wrong_units(&mut sound, has_layers(tag)).into_iter().map(|text| Problem::new(value.line, text)),
        ),
    }
    Ok(sound)
}

/// Gives each value that cannot be meant its default, and returns a warning for it.
fn replace_wrong_units(sound: &mut EngineSound, has_layers: bool) -> Vec<String> {
    let (default, mut warnings) = (EngineSound::standard(), Vec::new());
    let curves = [
        ("pitch", units::check_pitch(sound.pitch, has_layers), &mut sound.pitch, default.pitch),
        ("volume", units::check_volume(sound.volume), &mut sound.volume, default.volume),
        ("intensity", units::check_intensity(sound.intensity), &mut sound.intensity, default.intensity),
    ];
    for (name, checked, curve, default @ Curve { low, high, .. }) in curves {
        if let Err(rest) = checked {
            warnings.push(format!("the {name} in float_values {rest} Until then it is {low} to {high}."));
            *curve = default;
        }
    }
    for engine in &mut sound.engines {
        if let Err(rest) = units::check_factor(engine.factor) {
            warnings
                .push(format!("float_values, as the factor of {}, {rest} Until then it is 1.", quoted(&engine.name)));
            engine.factor = 1.0;
        }
    }
    warnings
}

/// A warning for values that fit the layout without a throttle factor, but seem to be meant as the other.
fn doubt_short(value: &Value, numbers: &[f32], pitch: Curve) -> Option<Problem> {
    if !seems_long(value, numbers) {
        return None;
    }
    let message = format!(
        "float_values seems to start with a throttle factor and to have lost a value: its {} values fit the \
         layout without one, so the pitch is read as {} to {} with exponent {}. Add the missing value; if none is \
         missing, put a throttle factor of 1 first.",
        numbers.len(),
        pitch.low,
        pitch.high,
        pitch.exponent
    );
    Some(Problem::new(value.line, message))
}

/// A warning for values that fit the layout with a throttle factor, but seem to be meant as the other.
fn doubt_long(value: &Value, numbers: &[f32], pitch: Curve) -> Option<Problem> {
    if let Some(comma) = find_decimal_comma(&value.items, numbers) {
        let message = format!(
            "float_values seems to have a decimal comma. That makes it one value longer, so its first is read as a \
             throttle factor, and the pitch as {} to {}. {} If the list is right, put a blank after each comma.",
            pitch.low,
            pitch.high,
            comma.advice()
        );
        return Some(Problem::new(comma.whole.line, message));
    }
    if (0.0..=1.0).contains(&numbers[0]) {
        return None;
    }
    let cause = format!("the first of these {} values is the throttle factor, and is {}", numbers.len(), numbers[0]);
    Some(Problem::new(value.line, format!("{cause}. Make it 0 to 1, or remove the value that is too many.")))
}

fn wrong_count(value: &Value, engines: &[Engine], tag: &Section) -> Problem {
    let (found, short) = (value.items.len(), CURVE_VALUES + engines.len());
    let names = listed(engines.iter().map(|engine| engine.name.as_str()));
    let factors = match engines.len() {
        0 => "no factor, since engine_list is empty".to_owned(),
        1 if !tag.entries.contains_key("engine_list") => "one factor, since the tag has no engine_list".to_owned(),
        1 => format!("a factor for the engine {names}"),
        count => format!("a factor for each of the {count} engines ({names})"),
    };
    let hint = if found > short { " Decimals take a point, not a comma." } else { "" };
    let message = format!(
        "float_values has {found} values, but needs {short}: low, high and exponent of pitch, volume and intensity, then \
         {factors}. With a throttle factor first, it needs {}.{hint}",
        short + 1
    );
    Problem::new(value.line, message)
}

/// Whether values that fit the short layout were meant as the long one: by their spacing, their comment or their sense.
fn seems_long(value: &Value, numbers: &[f32]) -> bool {
    let gap = |index: usize| value.items[index].gap;
    let first_stands_alone = gap(1) > gap(2) && (gap(3) < gap(1) || gap(6) > gap(5)) && gap(3).max(gap(4)) > gap(2);
    let comments = value.comments.trim_start().to_lowercase();
    let oddities_if_long = (1..=CURVE_VALUES + 1).map(|lost| {
        let mut restored = numbers.to_vec();
        restored.insert(lost.min(numbers.len()), f32::NAN);
        oddities(&restored[1..])
    });
    let makes_more_sense = oddities_if_long.min() < Some(oddities(numbers));
    (0.0..=1.0).contains(&numbers[0]) && (first_stands_alone || comments.starts_with("throttle") || makes_more_sense)
}

/// How many of the three curves nobody is likely to write. NaN stands for a value that could be anything.
fn oddities(numbers: &[f32]) -> usize {
    let is_odd = |&&[low, high, exponent]: &&[f32; 3]| {
        low > high || (low == high && (exponent - 1.0).abs() > 0.0) || exponent == 0.0 || exponent > 4.0
    };
    numbers[..CURVE_VALUES].as_chunks().0.iter().filter(is_odd).count()
}

/// The comma that, read as a point, turns the long layout into a short one with better spacing or more sense.
fn find_decimal_comma<'a>(items: &'a [Item], numbers: &[f32]) -> Option<DecimalComma<'a>> {
    let gaps: Vec<usize> = items.iter().map(|item| item.gap).collect();
    if gaps[1] > gaps[2] && is_spaced_in_threes(&gaps[1..]) {
        return None;
    }
    let is_only_tight_comma = gaps[1..].iter().filter(|&&gap| gap == 0).count() == 1;
    let oddities_as_read = unlikely_values(&numbers[1..]) + usize::from(!(0.0..=1.0).contains(&numbers[0]));
    let suspects = decimal_commas(items).filter_map(|comma| {
        let (mut gaps, mut numbers) = (gaps.clone(), numbers.to_vec());
        gaps.remove(comma.index + 1);
        numbers.remove(comma.index + 1);
        numbers[comma.index] = parse_number(&comma.joined())?;
        let (fits_spacing, oddities) = (is_only_tight_comma || is_spaced_in_threes(&gaps), unlikely_values(&numbers));
        let rank = (!fits_spacing, oddities, !comma.is_below_one());
        if fits_spacing || oddities < oddities_as_read { Some((rank, comma)) } else { None }
    });
    suspects.min_by_key(|(rank, _)| *rank).map(|(_, comma)| comma)
}

/// Whether the gaps before the values set the three curves apart from each other and from the factors.
fn is_spaced_in_threes(gaps: &[usize]) -> bool {
    let within = gaps[1];
    let mut starts = [3, 6, CURVE_VALUES].into_iter().filter_map(|index| gaps.get(index));
    [2, 4, 5, 7, 8].iter().all(|&index| gaps[index] == within) && starts.all(|&gap| gap > within)
}

/// `oddities`, and the large values that the digits after a comma make: an idle at twice its pitch, a factor of 12.
fn unlikely_values(numbers: &[f32]) -> usize {
    let large_factors = numbers[CURVE_VALUES..].iter().filter(|&&factor| factor > 4.0).count();
    oddities(numbers) + usize::from(numbers[0] >= 2.0) + large_factors
}
