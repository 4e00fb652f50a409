//! What users see while they edit a level: warnings, suggested names, the earshot preview and the portal's gizmo.
//!
//! The `plugin` looks the scene over and leaves its findings here. Nodes only look them up, so Godot may ask a node at
//! any time without the map, or any other node, being borrowed.

mod census;
mod colliders;
mod earshot;
mod gizmo;
pub mod help;
mod plugin;
mod preview;
mod subject;
mod toolbar;
mod warnings;
mod watch;

use std::collections::BTreeMap;

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};
use parking_lot::Mutex;

#[derive(Clone, Default)]
struct Findings {
    warnings: BTreeMap<InstanceId, Vec<String>>,
    /// The known sound types, with commas between them. None outside the editor.
    names: Option<String>,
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
    } else if property.property_name == "heard_types" {
        let of_elements = format!("{}/{}:{names}", VariantType::STRING_NAME.ord(), suggestion.ord());
        property.hint_info = PropertyHintInfo { hint: PropertyHint::TYPE_STRING, hint_string: (&of_elements).into() };
    }
}

/// Replaces the findings, and has the editor ask again the nodes for which they differ.
fn publish(new: Findings, census: &census::Census) {
    let old = std::mem::replace(&mut *FINDINGS.lock(), new.clone());
    for mut node in census.own_nodes() {
        if old.warnings.get(&node.instance_id()) != new.warnings.get(&node.instance_id()) {
            node.update_configuration_warnings();
        }
    }
    if old.names != new.names {
        census.nodes_with_types().for_each(|mut node| node.notify_property_list_changed());
    }
}
