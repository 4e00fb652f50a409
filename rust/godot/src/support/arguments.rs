//! What scripts pass in: the types that allow for null and untyped arrays, and the checks on values.

use glam::Vec3;
use godot::meta::conv::ByValue;
use godot::meta::error::ConvertError;
use godot::meta::shape::GodotShape;
use godot::meta::{Element, GodotImmutable};
use godot::prelude::*;
use godot::register::property::SimpleVar;
use hammerite_core::hearing::LARGEST;
use hammerite_core::mesh::plan::FARTHEST;

use crate::support::complain;
use crate::support::convert::to_core;
use crate::support::culprit::Culprit;

/// An object parameter or property that can default to null. A freed object counts as null, with a message.
pub struct Nullable<T: GodotClass>(pub Option<Gd<T>>);

impl<T: GodotClass> Nullable<T> {
    pub fn id(&self) -> Option<InstanceId> {
        self.0.as_ref().map(Gd::instance_id_unchecked)
    }
}

impl<T: GodotClass> std::fmt::Debug for Nullable<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: GodotClass> Clone for Nullable<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: GodotClass> GodotConvert for Nullable<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        Option::<Gd<T>>::godot_shape()
    }
}

impl<T: GodotClass> ToGodot for Nullable<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        self.0.clone()
    }

    /// Nothing is `null` itself, and not an object that is null.
    fn to_variant(&self) -> Variant {
        self.0.as_ref().map_or_else(Variant::nil, Gd::to_variant)
    }
}

impl<T: GodotClass> FromGodot for Nullable<T> {
    fn try_from_godot(via: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(via))
    }

    fn try_from_variant(variant: &Variant) -> Result<Self, ConvertError> {
        if variant.get_type() == VariantType::OBJECT && !variant.booleanize() {
            if variant.stringify() == "<Freed Object>" {
                complain::error(
                    "a node that has been freed was passed in, and counts as null. Check it with is_instance_valid().",
                );
            }
            return Ok(Self(None));
        }
        variant.try_to().map(Self)
    }
}

impl<T: GodotClass> SimpleVar for Nullable<T> {}
impl<T: Inherits<Node>> Export for Nullable<T> {}

// SAFETY: the only default that is made of it is null, which nobody can change.
unsafe impl<T: GodotClass> GodotImmutable for Nullable<T> {}

/// A `Node` parameter that can default to null, and is only looked up if it is needed.
#[derive(Clone, Copy, Debug, Default)]
pub struct NodeId(pub Option<InstanceId>);

impl GodotConvert for NodeId {
    type Via = Option<Gd<Node>>;

    fn godot_shape() -> GodotShape {
        Option::<Gd<Node>>::godot_shape()
    }
}

impl ToGodot for NodeId {
    type Pass = ByValue;

    fn to_godot(&self) -> Self::Via {
        Gd::try_from_instance_id(self.0?).ok()
    }
}

impl FromGodot for NodeId {
    fn try_from_godot(via: Self::Via) -> Result<Self, ConvertError> {
        Ok(Self(via.map(|node| node.instance_id_unchecked())))
    }

    fn try_from_variant(variant: &Variant) -> Result<Self, ConvertError> {
        match variant.object_id_unchecked() {
            None => variant.try_to::<Self::Via>().map(|_| Self(None)),
            id => Ok(Self(id)),
        }
    }
}

// SAFETY: as for `Nullable`.
unsafe impl GodotImmutable for NodeId {}

/// A parameter of any type that can default to null.
#[derive(Clone, Debug, Default)]
pub struct Anything(pub Variant);

impl GodotConvert for Anything {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for Anything {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for Anything {
    fn try_from_godot(via: Variant) -> Result<Self, ConvertError> {
        Ok(Self(via))
    }
}

// SAFETY: as for `Nullable`.
unsafe impl GodotImmutable for Anything {}

/// A typed array property that, like those of Godot's own classes, also takes an untyped array.
#[derive(Clone, Debug)]
pub struct List<T: Element>(pub Array<T>);

impl<T: Element> Default for List<T> {
    fn default() -> Self {
        Self(Array::new())
    }
}

impl<T: Element> GodotConvert for List<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> ToGodot for List<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone().upcast_any_array()
    }
}

impl<T: Element> FromGodot for List<T> {
    fn try_from_godot(via: AnyArray) -> Result<Self, ConvertError> {
        let converted = |untyped: AnyArray| untyped.iter_shared().map(|item| item.try_to_relaxed::<T>()).collect();
        via.try_cast_array().or_else(converted).map(Self)
    }
}

impl<T: Element + Clone> SimpleVar for List<T> {}
impl<T: Element + Clone> Export for List<T> {}

/// Whether `value` is from 0 to `max`. If not, says so of the culprit's `what`.
pub fn is_up_to(culprit: impl Into<Culprit>, what: &'static str, value: f64, max: f64) -> bool {
    let is_valid = (0.0..=max).contains(&value);
    if !is_valid {
        let fault = if value.is_nan() {
            "NaN"
        } else if value < 0.0 {
            "negative"
        } else {
            "too large"
        };
        complain::error_about(
            culprit,
            what,
            format!("{what} was {fault}, and is refused. Give a number from 0 to {max}."),
        );
    }
    is_valid
}

pub fn is_amount(culprit: impl Into<Culprit>, what: &'static str, value: f64) -> bool {
    is_up_to(culprit, what, value, LARGEST.into())
}

pub fn is_position(position: Vector3) -> bool {
    to_core(position).abs().cmple(Vec3::splat(FARTHEST)).all()
}

/// The end of the sentence "The position was…". None for a position that can be used.
pub fn fault_of_position(position: Vector3) -> Option<String> {
    if is_position(position) {
        return None;
    }
    let fault = if position.is_finite() { "over 10,000 km from the origin" } else { "not finite" };
    Some(format!("{fault}, and is refused. Look for a division by zero where it is computed."))
}

/// None, with a message about `what`, for a position that cannot be used.
pub fn position(culprit: impl Into<Culprit>, what: &'static str, position: Vector3) -> Option<Vec3> {
    if let Some(fault) = fault_of_position(position) {
        complain::error_about(culprit, what, format!("{what} was {fault}"));
        return None;
    }
    Some(to_core(position))
}

/// A sound's position and loudness. None, with a message, if either is refused.
pub fn sound(emitter: Option<InstanceId>, at: Vector3, loudness: f64) -> Option<(Vec3, f32)> {
    let at = position(emitter, "the position of a sound", at)?;
    is_amount(emitter, "the loudness of a sound", loudness).then_some((at, loudness as f32))
}

/// Says so if `what` is being used on another thread.
pub fn is_on_main_thread(what: &'static str) -> bool {
    let is_main = godot::init::is_main_thread();
    if !is_main {
        complain::error_about(
            Culprit::Nobody,
            what,
            format!("{what} was used from a thread, and did nothing. Use call_deferred() or set_deferred()."),
        );
    }
    is_main
}
