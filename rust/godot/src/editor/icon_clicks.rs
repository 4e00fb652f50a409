//! Lets a click on an icon in the 2D view select its node, or the instanced scene that the node is in.
//!
//! The icons are drawn over everything, but Godot picks whatever lies on top under them, such as a roof or a tile map.
//! It gives a plugin no say unless that edits the selected node. So this lets Godot pick first, and then corrects it.

use godot::classes::{Control, EditorInterface, EditorPlugin, IEditorPlugin, InputEvent, InputEventMouseButton};
use godot::global::MouseButton;
use godot::prelude::*;

use super::census::Census;
use super::icons::flat_icon_at;
use super::nodes::is_editable;
use crate::support::space::lineage;

/// In pixels. A press that moves further before its release is a drag.
const LONGEST_CLICK: f32 = 4.0;
/// While one of these is selected, a click in the view paints a tile or puts a point.
const DRAWN_BY_CLICKS: [&str; 9] = [
    "TileMapLayer",
    "TileMap",
    "Polygon2D",
    "CollisionPolygon2D",
    "Line2D",
    "Path2D",
    "LightOccluder2D",
    "NavigationRegion2D",
    "NavigationObstacle2D",
];

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct HammeriteAudioIconClicks {
    /// From before Godot has dealt with the present mouse button.
    selected_before: Vec<InstanceId>,
    /// Where the button went down on an icon, and the node to select for it.
    press: Option<(Vector2, InstanceId)>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for HammeriteAudioIconClicks {
    fn enter_tree(&mut self) {
        self.base_mut().set_force_draw_over_forwarding_enabled();
    }

    /// The overlay is the control that takes the view's input, and this is the only call that hands it out.
    fn forward_canvas_force_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        let on_input = self.base().callable("on_view_input");
        if let Some(mut overlay) = overlay.filter(|overlay| !overlay.is_connected("gui_input", &on_input)) {
            overlay.connect("gui_input", &on_input);
        }
    }

    fn input(&mut self, event: Gd<InputEvent>) {
        if event.is_class("InputEventMouseButton") {
            self.selected_before = selected().iter().map(Gd::instance_id).collect();
        }
    }
}

#[godot_api]
impl HammeriteAudioIconClicks {
    #[func(gd_self)]
    fn on_view_input(mut this: Gd<Self>, event: Gd<InputEvent>) {
        let Ok(click) = event.try_cast::<InputEventMouseButton>() else { return };
        // With a key held, a click has Godot's other meanings, such as adding to the selection.
        if click.get_button_index() != MouseButton::LEFT || click.get_modifiers_mask().ord() != 0 {
            return;
        }
        let at = click.get_position();
        let target = if click.is_pressed() { this.bind_mut().press(at) } else { this.bind_mut().release(at) };
        if let Some((target, mut selection)) = target.zip(EditorInterface::singleton().get_selection())
            && !selected().contains(&target)
        {
            selection.clear();
            selection.add_node(&target);
        }
    }
}

impl HammeriteAudioIconClicks {
    /// Returns the node to select at once, so that a drag moves it and not what Godot has picked.
    fn press(&mut self, at: Vector2) -> Option<Gd<Node>> {
        self.press = None;
        let root = EditorInterface::singleton().get_edited_scene_root()?;
        let target = selectable_for(flat_icon_at(&Census::take(Some(root.clone())), at)?, &root)?;
        let selected = selected();
        let has_picked = !selected.iter().map(Gd::instance_id).eq(self.selected_before.iter().copied());
        let is_drawn = |node: &Gd<Node>| DRAWN_BY_CLICKS.iter().any(|&class| node.is_class(class));
        if !has_picked && selected.iter().any(is_drawn) {
            return None;
        }
        self.press = Some((at, target.instance_id()));
        // Otherwise the press may be on a handle of what is selected, and only the release tells.
        has_picked.then_some(target)
    }

    fn release(&mut self, at: Vector2) -> Option<Gd<Node>> {
        let (_, target) = self.press.take().filter(|(pressed_at, _)| pressed_at.distance_to(at) <= LONGEST_CLICK)?;
        // A double click opens the instanced scene, and so takes this one out of the tree.
        Gd::<Node>::try_from_instance_id(target).ok().filter(|target| target.is_inside_tree())
    }
}

/// By Godot's own rules: an instanced scene or a group stands for its parts, and what is locked takes no click.
fn selectable_for(node: Gd<Node>, root: &Gd<Node>) -> Option<Gd<Node>> {
    let editable = lineage(node).find(|node| is_editable(node, root))?;
    let group = lineage(editable.clone()).filter(|node| node.has_meta("_edit_group_")).last();
    Some(group.unwrap_or(editable)).filter(|node| !node.has_meta("_edit_lock_"))
}

fn selected() -> Vec<Gd<Node>> {
    let selection = EditorInterface::singleton().get_selection();
    selection.map(|selection| selection.get_selected_nodes().iter_shared().collect()).unwrap_or_default()
}
