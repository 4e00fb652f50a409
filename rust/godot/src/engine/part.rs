//! Finds the vehicle's node that an engine sound sits on.

use std::collections::VecDeque;

use godot::prelude::*;
use hammerite_core::engine::Pattern;

use crate::support::complain;

/// The nearest match under the emitter's parent, else in the physics body that the emitter is in.
pub fn find(emitter: &Gd<Node3D>, patterns: &PackedStringArray) -> Option<Gd<Node3D>> {
    let mut ancestors = std::iter::successors(emitter.get_parent(), |node| node.get_parent());
    let roots = [emitter.get_parent(), ancestors.find(|node| node.is_class("PhysicsBody3D"))];
    patterns.as_slice().iter().find_map(|text| {
        let fix =
            |why| format!("\"{text}\" in part_patterns is a bad regular expression: {why}. Write \".*\" for any text.");
        let pattern = Pattern::new(&text.to_string()).map_err(|why| complain::error_of(emitter, fix(why))).ok()?;
        roots.iter().flatten().find_map(|root| search(root.clone(), &pattern))
    })
}

fn search(root: Gd<Node>, pattern: &Pattern) -> Option<Gd<Node3D>> {
    let mut queue = VecDeque::from([root]);
    while let Some(node) = queue.pop_front() {
        queue.extend(node.get_children().iter_shared());
        if let Some(part) = node.try_cast::<Node3D>().ok().filter(|part| pattern.matches(&part.get_name().to_string()))
        {
            return Some(part);
        }
    }
    None
}
