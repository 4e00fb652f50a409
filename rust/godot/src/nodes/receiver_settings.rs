//! A receiver's properties: their defaults, and what they mean for its listener.

use godot::classes::{CollisionObject2D, CollisionObject3D};
use godot::prelude::*;
use hammerite_core::hearing::{Acuity, ListenerSettings};

use crate::support::arguments::List;
use crate::support::convert::number_of;
use crate::support::node_handle::Spatial;
use crate::support::space::{self, Dimension};
use crate::world::registry;
use crate::world::type_sensitivity::TypeSensitivity;

// The values of `listen_mode`, as the classes declare them.
const LISTEN_PHYSICS: i64 = 0;
pub const LISTEN_MANUAL: i64 = 1;

/// As the classes' help describes them.
pub struct ReceiverSettings {
    pub heard_types: Array<StringName>,
    pub enabled: bool,
    pub sensitivity: f64,
    pub type_sensitivity: TypeSensitivity,
    pub min_strength: f64,
    pub clear_strength: f64,
    pub max_direction_error_degrees: f64,
    pub body: Option<InstanceId>,
    pub ignored_groups: Array<StringName>,
    pub never_ignored_types: Array<StringName>,
    pub listen_mode: i64,
    pub memory_seconds: f64,
    pub memory_turns: i64,
}

impl Default for ReceiverSettings {
    fn default() -> Self {
        Self {
            heard_types: Array::new(),
            enabled: true,
            sensitivity: 1.0,
            type_sensitivity: TypeSensitivity::default(),
            min_strength: 0.0,
            clear_strength: 50.0,
            max_direction_error_degrees: 60.0,
            body: None,
            ignored_groups: Array::new(),
            never_ignored_types: Array::new(),
            listen_mode: LISTEN_PHYSICS,
            memory_seconds: 5.0,
            memory_turns: 0,
        }
    }
}

impl ReceiverSettings {
    /// The arrays themselves, which a script may edit in place.
    pub fn lists(&self) -> [List<StringName>; 3] {
        [&self.heard_types, &self.ignored_groups, &self.never_ignored_types].map(|names| List(names.clone()))
    }

    /// None unless one was set, and once that is freed.
    pub fn body(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.body?).ok()
    }

    pub fn to_core(&self, receiver: &Spatial) -> ListenerSettings<StringName> {
        let node = receiver.node();
        let body = self.body().or_else(|| default_body(&node, receiver.dimension()));
        ListenerSettings {
            acuity: Acuity {
                sensitivity: self.sensitivity as f32,
                min_strength: self.min_strength as f32,
                clear_strength: self.clear_strength as f32,
                max_direction_error: self.max_direction_error_degrees.to_radians() as f32,
            },
            is_manual: self.listen_mode == LISTEN_MANUAL,
            memory_seconds: self.memory_seconds,
            own_nodes: body.iter().chain([&node]).map(number_of).collect(),
            ignored_groups: self.ignored_groups.iter_shared().collect(),
            never_ignored_types: self.never_ignored_types.iter_shared().collect(),
            type_sensitivity: self.type_sensitivity.factors(Some(node.instance_id())),
            memory_turns: self.memory_turns as u64,
            node_number: number_of(&node),
        }
    }
}

/// The nearest collision object above the receiver, else its parent. None if that holds the whole level.
fn default_body(receiver: &Gd<Node>, dimension: Dimension) -> Option<Gd<Node>> {
    let manager = Gd::<Node>::try_from_instance_id(registry::manager_of(receiver)?).ok()?;
    let parent = receiver.get_parent()?;
    let is_collision_object = |node: &Gd<Node>| match dimension {
        Dimension::Solid => node.clone().try_cast::<CollisionObject3D>().is_ok(),
        Dimension::Flat => node.clone().try_cast::<CollisionObject2D>().is_ok(),
    };
    let body = space::lineage(parent.clone()).find(is_collision_object).unwrap_or(parent);
    (body != manager && !body.is_ancestor_of(&manager)).then_some(body)
}
