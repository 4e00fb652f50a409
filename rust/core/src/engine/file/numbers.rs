//! The numbers in a list, and the commas in it that may have been meant as decimal points.

use super::problem::{Problem, quoted};
use super::values::Item;

pub fn parse_number(item: &Item) -> Option<f32> {
    item.text.trim().replace('−', "-").parse().ok().filter(|number: &f32| number.is_finite())
}

/// Whether it is a number with a unit after it, such as `-6 dB`, `50%` or `25 km/h`.
pub fn has_unit(item: &Item) -> bool {
    let text = item.text.trim();
    let number = text.trim_end_matches(|letter: char| letter.is_alphabetic() || "%×/".contains(letter));
    // With a point before its letters it is a file's name: `2.wav`.
    number != text && !number.ends_with('.') && parse_number(&Item { text: number.into(), ..*item }).is_some()
}

pub fn numbers_in(items: &[Item], key: &str) -> Result<Vec<f32>, Problem> {
    let not_a_number = |item: &Item| {
        let fix = "Write numbers like 1, -0.5 or 2e-3, with commas between them and no quotes round the list.";
        Problem::new(item.line, format!("{} in {key} is not a number. {fix}", quoted(&item.text)))
    };
    items.iter().map(|item| parse_number(item).ok_or_else(|| not_a_number(item))).collect()
}

/// Two whole numbers with nothing but a comma between them, such as `0,5`.
pub struct DecimalComma<'a> {
    /// Of the first of the two in its list.
    pub index: usize,
    pub whole: &'a Item,
    pub fraction: &'a Item,
}

pub fn decimal_commas(items: &[Item]) -> impl Iterator<Item = DecimalComma<'_>> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let pairs = items.windows(2).enumerate();
    pairs.map(|(index, pair)| DecimalComma { index, whole: &pair[0], fraction: &pair[1] }).filter(move |comma| {
        let whole = comma.whole.text.trim_start_matches(['+', '-', '−']);
        comma.fraction.gap == 0 && is_digits(whole) && is_digits(&comma.fraction.text)
    })
}

impl DecimalComma<'_> {
    /// The one number that the two may stand for.
    pub fn joined(&self) -> Item {
        Item { text: format!("{}.{}", self.whole.text, self.fraction.text), line: self.whole.line, gap: self.whole.gap }
    }

    /// Most decimals in these files are below 1.
    pub fn is_below_one(&self) -> bool {
        self.whole.text == "0" && self.fraction.text != "0"
    }

    /// The cause and the fix, for a message.
    pub fn advice(&self) -> String {
        let written = quoted(&format!("{},{}", self.whole.text, self.fraction.text));
        format!(
            "Decimals take a point, not a comma: {written} is two values, and {} is one.",
            quoted(&self.joined().text)
        )
    }
}

/// The likeliest decimal comma among `items`, if there is any.
pub fn likeliest_decimal_comma(items: &[Item]) -> Option<DecimalComma<'_>> {
    decimal_commas(items).min_by_key(|comma| !comma.is_below_one())
}
