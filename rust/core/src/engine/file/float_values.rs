//! The two layouts of `float_values`: nine values for the curves and a factor for each engine, after an optional throttle factor.

use super::problem::{Problem, listed, quoted};
use super::values::{Item, Value};
use crate::engine::{Curve, Engine, EngineSound};

const CURVE_VALUES: usize = 9;

pub fn sound_of(value: &Value, mut engines: Vec<Engine>, warnings: &mut Vec<Problem>) -> Result<EngineSound, Problem> {
    let numbers = value.items.iter().map(number_in).collect::<Result<Vec<_>, _>>()?;
    let short = CURVE_VALUES + engines.len();
    let start = match numbers.len().checked_sub(short) {
        Some(start @ (0 | 1)) => start,
        _ => return Err(wrong_count(value, &engines)),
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
    if start == 0 && seems_long(value, &numbers) {
        let message = format!(
            "float_values seems to start with a throttle factor and to have lost a value: its {short} values fit the \
             layout without one, so the pitch is read as {} to {} with exponent {}. Add the missing value; if none is \
             missing, put a throttle factor of 1 first.",
            pitch.low, pitch.high, pitch.exponent
        );
        warnings.push(Problem::new(value.line, message));
    } else if !(0.0..=1.0).contains(&throttle_factor) {
        let cause = format!("the first of these {} values is the throttle factor, and is {throttle_factor}", short + 1);
        warnings
            .push(Problem::new(value.line, format!("{cause}. Make it 0 to 1, or remove the value that is too many.")));
    }
    Ok(EngineSound { throttle_factor, pitch, volume, intensity, engines })
}

fn number_in(item: &Item) -> Result<f32, Problem> {
    item.text.trim().replace('−', "-").parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
        let fix = "Write numbers like 1, -0.5 or 2e-3, with commas between them and no quotes round the list.";
        Problem::new(item.line, format!("{} in float_values is not a number. {fix}", quoted(&item.text)))
    })
}

fn wrong_count(value: &Value, engines: &[Engine]) -> Problem {
    let (found, short) = (value.items.len(), CURVE_VALUES + engines.len());
    let names = listed(engines.iter().map(|engine| engine.name.as_str()));
    let factors = match engines.len() {
        0 => "no factor, since engine_list is empty".to_owned(),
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
