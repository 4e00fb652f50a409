//! A receiver's `type_sensitivity`, which scripts edit in place.

use godot::meta::conv::ByValue;
use godot::meta::error::ConvertError;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use crate::support::arguments::is_amount;

/// A typed dictionary property that, like those of Godot's own classes, also takes an untyped dictionary.
#[derive(Clone, Debug, Default)]
pub struct TypeSensitivity(Dictionary<StringName, f64>);

// SAFETY: it holds only names and numbers, and Godot counts the references to it atomically.
unsafe impl Send for TypeSensitivity {}

impl TypeSensitivity {
    /// Without the entries that are refused, with a message about the receiver.
    pub fn factors(&self, receiver: Option<InstanceId>) -> Vec<(StringName, f32)> {
        let valid =
            self.0.iter_shared().filter(|&(_, factor)| is_amount(receiver, "a receiver's type_sensitivity", factor));
        valid.map(|(name, factor)| (name, factor as f32)).collect()
    }

    /// With a message if it is not.
    pub fn is_valid(&self, receiver: InstanceId) -> bool {
        self.factors(Some(receiver)).len() == self.0.len()
    }
}

impl GodotConvert for TypeSensitivity {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        Dictionary::<StringName, f64>::godot_shape()
    }
}

impl ToGodot for TypeSensitivity {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyDictionary {
        self.0.clone().upcast_any_dictionary()
    }
}

impl FromGodot for TypeSensitivity {
    fn try_from_godot(via: AnyDictionary) -> Result<Self, ConvertError> {
        let untyped = match via.try_cast_dictionary() {
            Ok(typed) => return Ok(Self(typed)),
            Err(untyped) => untyped,
        };
        let mut typed = Dictionary::<StringName, f64>::new();
        for (name, factor) in untyped.iter_shared() {
            // What is no number is refused later, with the message for NaN.
            let factor = factor.try_to_relaxed::<f64>().unwrap_or(f64::NAN);
            typed.set(&StringName::from(&name.stringify()), factor);
        }
        Ok(Self(typed))
    }
}

impl SimpleVar for TypeSensitivity {}
impl Export for TypeSensitivity {}
