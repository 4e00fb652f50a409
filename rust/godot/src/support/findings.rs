//! What the editor's plugin has found out about the edited scene. Nodes only look it up, so Godot may ask a node at any
//! time without the map, or any other node, being borrowed.

use std::collections::BTreeMap;

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};
use parking_lot::Mutex;

#[derive(Clone, Default)]
pub struct Findings {
    pub warnings: BTreeMap<InstanceId, Vec<String>>,
    /// The known sound types, with commas between them. None outside the editor.
    pub names: Option<String>,
}

static FINDINGS: Mutex<Findings> = Mutex::new(Findings { warnings: BTreeMap::new(), names: None });

pub fn warnings_of(node: InstanceId) -> PackedStringArray {
    FINDINGS.lock().warnings.get(&node).into_iter().flatten().map(GString::from).collect()
}

/// Lets the inspector offer the known names, and still take a new one.
pub fn suggest_sound_types(property: &mut PropertyInfo) {
    let Some(names) = FINDINGS.lock().names.clone() else { return };
    let suggestion = PropertyHint::ENUM_SUGGESTION;
    if property.property_name == "sound_type" {
        property.hint_info = PropertyHintInfo { hint: suggestion, hint_string: (&names).into() };
    } else if property.property_name == "heard_types" || property.property_name == "never_ignored_types" {
        let of_elements = format!("{}/{}:{names}", VariantType::STRING_NAME.ord(), suggestion.ord());
        property.hint_info = PropertyHintInfo { hint: PropertyHint::TYPE_STRING, hint_string: (&of_elements).into() };
    }
}

/// Returns the findings that were there before.
pub fn replace(new: Findings) -> Findings {
    std::mem::replace(&mut *FINDINGS.lock(), new)
}
