//! `HammeriteAudioPortal3D`.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::portal_class::portal_class;
use super::portal_state::PortalState;
use crate::support::arguments::{List, Nullable};
use crate::support::findings;

/// The widest and highest that a portal can be, in metres.
pub const LARGEST_SIZE: f32 = 1000.0;

portal_class! {
    /// A door, window, hatch or vent: a rectangle that sound pays to cross.
    ///
    /// The rectangle is centred on the node, in its XY plane. Put it in the opening, at about its size: it fits itself to
    /// jambs that are up to 0.75 m off. It charges every route through that opening, in the air and over the navigation
    /// mesh. A collider within 0.3 m of it is its door, and no wall.
    struct HammeriteAudioPortal3D: Node3D {
        /// The width and the height of the opening, in metres.
        #[export]
        #[var(get, set, hint = NONE, hint_string = "suffix:m")]
        size: PhantomVar<Vector2>,
    }
    size = Vector2::new(1.2, 2.2), max_size = LARGEST_SIZE;
    impl {
        #[func]
        fn get_size(&self) -> Vector2 {
            self.state.size
        }

        #[func]
        fn set_size(&mut self, size: Vector2) {
            self.edit(|state| state.set_size("a portal's size", size));
        }
    }
}

#[godot_api]
impl INode3D for HammeriteAudioPortal3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        findings::warnings_of(self.base().instance_id())
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.state.validate(property);
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.enter_world(),
            Node3DNotification::EXTENSION_RELOADED => {
                self.enter_world();
                // The gizmo went with the old library, and Godot asks for one only once.
                self.base_mut().clear_gizmos();
                self.redraw();
            }
            Node3DNotification::EXIT_WORLD => self.state.exit_world(),
            _ => {}
        }
    }
}

impl HammeriteAudioPortal3D {
    fn redraw(&mut self) {
        self.base_mut().update_gizmos();
    }
}
