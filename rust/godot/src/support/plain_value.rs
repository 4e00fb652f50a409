//! Values that can go into a file or over the network: those that hold no object.

use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use serde_json::{Number, Value};

/// Anything that is nested deeper is taken to hold itself.
const MAX_DEPTH: usize = 32;

/// A copy that shares nothing with `value`. None if that holds an object, a callable, a signal or a RID.
pub fn plain_copy(value: &Variant) -> Option<Variant> {
    is_plain(value, MAX_DEPTH).then(|| bytes_to_var(&var_to_bytes(value)))
}

pub fn from_json(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(truth) => truth.to_variant(),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => whole.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Value::String(text) => text.to_variant(),
        Value::Array(items) => items.iter().map(from_json).collect::<VarArray>().to_variant(),
        Value::Object(fields) => {
            let mut dictionary = VarDictionary::new();
            for (name, field) in fields {
                dictionary.set(name.as_str(), &from_json(field));
            }
            dictionary.to_variant()
        }
    }
}

/// None for a value that JSON has no form for.
pub fn to_json(value: &Variant) -> Option<Value> {
    to_json_within(value, MAX_DEPTH)
}

fn to_json_within(value: &Variant, depth: usize) -> Option<Value> {
    let inner = |value: &Variant| to_json_within(value, depth.checked_sub(1)?);
    Some(match value.get_type() {
        VariantType::NIL => Value::Null,
        VariantType::BOOL => value.booleanize().into(),
        VariantType::INT => value.try_to::<i64>().ok()?.into(),
        VariantType::FLOAT => {
            let number: f64 = value.try_to().ok()?;
            // Godot's JSON parser gives whole numbers as floats.
            let is_whole = number.fract() == 0.0 && number.is_sign_positive() && number < 1e15;
            if is_whole { (number as i64).into() } else { Number::from_f64(number)?.into() }
        }
        VariantType::STRING | VariantType::STRING_NAME => value.stringify().to_string().into(),
        VariantType::ARRAY => Value::Array(
            value.try_to::<AnyArray>().ok()?.iter_shared().map(|item| inner(&item)).collect::<Option<_>>()?,
        ),
        VariantType::DICTIONARY => {
            let field = |(name, field): (Variant, Variant)| Some((inner(&name)?.as_str()?.into(), inner(&field)?));
            Value::Object(value.try_to::<AnyDictionary>().ok()?.iter_shared().map(field).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

fn is_plain(value: &Variant, depth: usize) -> bool {
    let is_plain_inside = |value: &Variant| depth > 0 && is_plain(value, depth - 1);
    // Even an empty array of a class cannot be stored without objects.
    let is_typed_plainly = |method: &str| value.call(method, &[]) != VariantType::OBJECT.ord().to_variant();
    match value.get_type() {
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => false,
        VariantType::ARRAY => {
            is_typed_plainly("get_typed_builtin")
                && value.try_to::<AnyArray>().is_ok_and(|array| array.iter_shared().all(|item| is_plain_inside(&item)))
        }
        VariantType::DICTIONARY => {
            let are_entries_plain = |dictionary: AnyDictionary| {
                dictionary.iter_shared().all(|(key, value)| is_plain_inside(&key) && is_plain_inside(&value))
            };
            is_typed_plainly("get_typed_key_builtin")
                && is_typed_plainly("get_typed_value_builtin")
                && value.try_to().is_ok_and(are_entries_plain)
        }
        _ => true,
    }
}
