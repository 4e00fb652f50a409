//! A handle at each end of the selected 2D portal, which drags its `width`.

use godot::classes::{
    Control, EditorInterface, EditorPlugin, IEditorPlugin, InputEvent, InputEventMouseButton, InputEventMouseMotion,
};
use godot::global::MouseButton;
use godot::prelude::*;

use super::icons::to_2d_view;
use crate::nodes::portal_2d::LARGEST_WIDTH;

/// A press within so many pixels of a handle takes it.
const GRAB_RADIUS: f32 = 9.0;
const SMALLEST_WIDTH: f32 = 1.0;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct HammeriteAudioWidthHandles {
    drag: Option<Drag>,
    base: Base<EditorPlugin>,
}

/// The portal as it was when the drag began.
struct Drag {
    portal: Gd<Node2D>,
    /// 1 for the end on its positive X axis, and -1 for the other.
    side: f32,
    width: f32,
    transform: Transform2D,
    pose: Transform2D,
}

#[godot_api]
impl IEditorPlugin for HammeriteAudioWidthHandles {
    fn handles(&self, object: Gd<Object>) -> bool {
        object.is_class("HammeriteAudioPortal2D")
    }

    fn forward_canvas_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        let (Some(mut overlay), Some(portal)) = (overlay, selected_portal()) else { return };
        let theme = EditorInterface::singleton().get_editor_theme();
        let Some(icon) = theme.and_then(|theme| theme.get_icon("EditorHandle", "EditorIcons")) else { return };
        for side in [1.0, -1.0] {
            overlay.draw_texture(&icon, handle_of(&portal, side) - icon.get_size() / 2.0);
        }
    }

    fn forward_canvas_gui_input(&mut self, event: Option<Gd<InputEvent>>) -> bool {
        self.drag.take_if(|drag| !drag.portal.is_instance_valid() || !drag.portal.is_inside_tree());
        let Some(event) = event else { return false };
        let is_taken = godot::classes::match_class! { event,
            click @ InputEventMouseButton => self.click(&click),
            motion @ InputEventMouseMotion => self.drag.as_mut().map(|drag| drag.follow(&motion)).is_some(),
            _ => false,
        };
        if is_taken {
            self.base().update_overlays();
        }
        is_taken
    }
}

impl HammeriteAudioWidthHandles {
    /// Returns whether the click was for a handle.
    fn click(&mut self, click: &Gd<InputEventMouseButton>) -> bool {
        let button = (click.get_button_index(), click.is_pressed());
        if button == (MouseButton::LEFT, true) {
            self.drag = Drag::begin(click.get_position());
            return self.drag.is_some();
        }
        let is_cancelled = button == (MouseButton::RIGHT, true);
        let Some(drag) = self.drag.take_if(|_| is_cancelled || button == (MouseButton::LEFT, false)) else {
            return false;
        };
        // Whoever follows the history may ask what this plugin handles.
        let _reentrant = self.base_mut();
        drag.end(is_cancelled);
        true
    }
}

impl Drag {
    fn begin(mouse: Vector2) -> Option<Self> {
        let portal = selected_portal().filter(|portal| to_2d_view(portal).determinant() != 0.0)?;
        let radius = GRAB_RADIUS * EditorInterface::singleton().get_editor_scale();
        let side = [1.0, -1.0].into_iter().find(|&side| handle_of(&portal, side).distance_to(mouse) <= radius)?;
        let (width, transform, pose) = (width_of(&portal), portal.get_transform(), portal.get_global_transform());
        Some(Self { portal, side, width, transform, pose })
    }

    fn follow(&mut self, motion: &Gd<InputEventMouseMotion>) {
        let in_world =
            self.portal.get_global_transform() * (to_2d_view(&self.portal).affine_inverse() * motion.get_position());
        let out = (self.pose.affine_inverse() * in_world).x * self.side;
        // The other end stays unless Alt is held. But moving the portal would move a door under it.
        let is_centered = motion.is_alt_pressed() || self.portal.get_child_count() > 0;
        let width = if is_centered { out * 2.0 } else { out + self.width / 2.0 };
        let width = width.round().clamp(SMALLEST_WIDTH, LARGEST_WIDTH);
        let shift = if is_centered { 0.0 } else { (width - self.width) / 2.0 };
        self.portal.set("width", &width.to_variant());
        self.portal.set_position(self.transform * Vector2::new(self.side * shift, 0.0));
    }

    fn end(mut self, is_cancelled: bool) {
        let old_values = [("width", self.width.to_variant()), ("position", self.transform.origin.to_variant())];
        let is_kept = !is_cancelled && width_of(&self.portal) != self.width;
        let (true, Some(mut history)) = (is_kept, EditorInterface::singleton().get_editor_undo_redo()) else {
            for (property, old) in &old_values {
                self.portal.set(*property, old);
            }
            return;
        };
        history.create_action("Resize Portal");
        for (property, old) in &old_values {
            history.add_do_property(&self.portal, *property, &self.portal.get(*property));
            history.add_undo_property(&self.portal, *property, old);
        }
        history.commit_action();
    }
}

fn selected_portal() -> Option<Gd<Node2D>> {
    let selected = EditorInterface::singleton().get_selection()?.get_selected_nodes();
    let portal = selected.iter_shared().find(|node| node.is_class("HammeriteAudioPortal2D"))?;
    portal.try_cast::<Node2D>().ok().filter(|portal| portal.is_visible_in_tree())
}

fn width_of(portal: &Gd<Node2D>) -> f32 {
    portal.get("width").try_to().unwrap_or_default()
}

/// In the pixels of the view.
fn handle_of(portal: &Gd<Node2D>, side: f32) -> Vector2 {
    to_2d_view(portal) * Vector2::new(side * width_of(portal) / 2.0, 0.0)
}
