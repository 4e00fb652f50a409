//! A collider's own loss for sound that goes through it.

use godot::prelude::*;
use hammerite_core::hearing::LARGEST;

use crate::support::complain;
use crate::support::convert::object_of;

const META: &str = "hammerite_wall_loss";

/// None if it has none.
pub fn wall_loss_of(owner: u64) -> Option<f32> {
    let object = object_of::<Object>(owner).filter(|object| object.has_meta(META))?;
    let value = object.get_meta(META);
    let is_number = matches!(value.get_type(), VariantType::INT | VariantType::FLOAT);
    let loss = value.try_to_relaxed::<f64>().ok().filter(|&loss| is_number && loss >= 0.0);
    if loss.is_none() {
        let name = object.try_cast::<Node>().map(|node| node.get_name()).unwrap_or_default();
        complain::error(format!("the metadata {META} of {name} is left out. Make it a number, 0 or more."));
    }
    loss.map(|loss| if loss > LARGEST.into() { f32::INFINITY } else { loss as f32 })
}
