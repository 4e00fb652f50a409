//! `HammeriteAudioPortal2D`.

use godot::classes::Engine;
use godot::classes::notify::CanvasItemNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::portal_class::portal_class;
use super::portal_state::PortalState;
use crate::support::arguments::{List, Nullable};
use crate::support::findings;

/// The widest that a portal can be, in pixels.
pub const LARGEST_WIDTH: f32 = 32_000.0;
/// Of the rectangle that stands on its line, in metres.
const HEIGHT: f32 = 2.0;
const COLOR: Color = Color::from_rgb(0.2, 0.9, 0.9);

portal_class! {
    /// A door or a window in a 2D level: a line that sound pays to cross.
    ///
    /// The line is centred on the node, along its X axis. Put it in the opening, at about its width: it fits itself to
    /// walls that are up to 0.75 m off. A collider within 0.3 m of it is its door, and no wall.
    struct HammeriteAudioPortal2D: Node2D {
        /// The width of the opening, in pixels.
        #[export(range = (0.0, 512.0, 0.1, or_greater, suffix = "px"))]
        #[var(get, set)]
        width: PhantomVar<f32>,
    }
    size = Vector2::new(32.0, HEIGHT), max_size = LARGEST_WIDTH;
    impl {
        #[func]
        fn get_width(&self) -> f32 {
            self.state.size.x
        }

        #[func]
        fn set_width(&mut self, width: f32) {
            self.edit(|state| state.set_size("a portal's width", Vector2::new(width, HEIGHT)));
        }
    }
}

#[godot_api]
impl INode2D for HammeriteAudioPortal2D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        findings::warnings_of(self.base().instance_id())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.state.validate(property);
    }

    fn on_notification(&mut self, what: CanvasItemNotification) {
        match what {
            CanvasItemNotification::ENTER_TREE
            | CanvasItemNotification::WORLD_2D_CHANGED
            | CanvasItemNotification::EXTENSION_RELOADED => self.enter_world(),
            CanvasItemNotification::EXIT_TREE => self.state.exit_world(),
            CanvasItemNotification::DRAW if Engine::singleton().is_editor_hint() => self.draw_line(),
            _ => {}
        }
    }
}

impl HammeriteAudioPortal2D {
    fn redraw(&mut self) {
        self.base_mut().queue_redraw();
    }

    /// The more shut, the more solid.
    fn draw_line(&mut self) {
        let (end, openness) = (Vector2::RIGHT * self.state.size.x / 2.0, self.state.present_openness() as f32);
        let mut base = self.base_mut();
        base.draw_line_ex(-end, end, COLOR.with_alpha(0.9 - 0.6 * openness)).width(4.0).done();
        base.draw_line(Vector2::UP * 8.0, Vector2::DOWN * 8.0, COLOR);
    }
}
