//! `HammeriteAudioLink3D` and `HammeriteAudioLink2D`. Each member hands over to the `LinkState`.

use godot::classes::Engine;
use godot::classes::notify::{CanvasItemNotification, Node3DNotification};
use godot::prelude::*;

use super::link_state::LinkState;
use super::stateful::Stateful;
use crate::support::convert::to_core;
use crate::support::units::Point;

/// In the editor.
pub const COLOR: Color = Color::from_rgb(0.9, 0.5, 1.0);

/// The class provides `fn redraw(&mut self)`, which runs in the editor when an end has moved.
macro_rules! link_class {
    ($(#[$($class_doc:tt)*])* struct $class:ident: $base:ident { point: $point:ident }) => {
        $(#[$($class_doc)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = $base)]
        pub struct $class {
            /// Off, it carries no sound.
            #[export]
            #[var(get, set)]
            enabled: PhantomVar<bool>,
            /// One end, relative to the node. Sound goes both ways.
            #[export]
            #[var(get, set)]
            start_position: PhantomVar<$point>,
            /// The other end, relative to the node.
            #[export]
            #[var(get, set)]
            end_position: PhantomVar<$point>,
            /// How many metres it adds to a route. Below 0 it is the distance between the ends. It may be less than that, as for
            /// stairs between two floors that lie side by side.
            #[export(range = (-1.0, 100.0, 0.1, or_greater, suffix = "m"))]
            #[var(get, set)]
            length: PhantomVar<f64>,
            /// The share of a sound's brightness that it takes.
            #[export(range = (0.0, 1.0, 0.01))]
            #[var(get, set)]
            muffling: PhantomVar<f64>,
            #[init(val = LinkState::new(base.to_init_gd().into()))]
            pub state: LinkState,
            base: Base<$base>,
        }

        #[godot_api]
        impl $class {
            #[func]
            fn get_enabled(&self) -> bool {
                self.state.enabled
            }

            #[func]
            fn set_enabled(&mut self, enabled: bool) {
                self.state.change(|state| state.enabled = enabled);
            }

            #[func]
            fn get_start_position(&self) -> $point {
                Point::of(to_core(self.state.ends[0]))
            }

            #[func]
            fn set_start_position(&mut self, position: $point) {
                self.set_end(0, position);
            }

            #[func]
            fn get_end_position(&self) -> $point {
                Point::of(to_core(self.state.ends[1]))
            }

            #[func]
            fn set_end_position(&mut self, position: $point) {
                self.set_end(1, position);
            }

            #[func]
            fn get_length(&self) -> f64 {
                self.state.length
            }

            #[func]
            fn set_length(&mut self, length: f64) {
                self.state.set_length(length);
            }

            #[func]
            fn get_muffling(&self) -> f64 {
                self.state.muffling
            }

            #[func]
            fn set_muffling(&mut self, share: f64) {
                self.state.set_muffling(share);
            }
        }

        impl $class {
            fn set_end(&mut self, end: usize, position: $point) {
                self.state.set_end(end, position.lifted());
                if Engine::singleton().is_editor_hint() && godot::init::is_main_thread() {
                    self.redraw();
                }
            }
        }

        impl Stateful<LinkState> for $class {
            fn state(&self) -> &LinkState {
                &self.state
            }

            fn state_mut(&mut self) -> &mut LinkState {
                &mut self.state
            }
        }
    };
}

link_class! {
    /// Carries sound between two points, through whatever lies between them: a speaking tube, a duct or a stairwell.
    ///
    /// It needs no navigation mesh. Sound bends on its way to one end and from the other, and seems to come from that end.
    struct HammeriteAudioLink3D: Node3D { point: Vector3 }
}

link_class! {
    /// Carries sound between two points of a 2D level, through whatever lies between them: a duct, or stairs.
    ///
    /// It needs no navigation mesh. Sound bends on its way to one end and from the other, and seems to come from that end.
    struct HammeriteAudioLink2D: Node2D { point: Vector2 }
}

#[godot_api]
impl INode3D for HammeriteAudioLink3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        // SAFETY: the state is a field of this node.
        unsafe { self.state.on_notification::<Self>(what.into()) };
        if what == Node3DNotification::EXTENSION_RELOADED {
            // The gizmo went with the old library, and Godot asks for one only once.
            self.base_mut().clear_gizmos();
            self.redraw();
        }
    }
}

#[godot_api]
impl INode2D for HammeriteAudioLink2D {
    fn on_notification(&mut self, what: CanvasItemNotification) {
        // SAFETY: the state is a field of this node.
        unsafe { self.state.on_notification::<Self>(what.into()) };
        if what == CanvasItemNotification::DRAW && Engine::singleton().is_editor_hint() {
            let ends = [self.get_start_position(), self.get_end_position()];
            let mut base = self.base_mut();
            base.draw_dashed_line_ex(ends[0], ends[1], COLOR).width(2.0).dash(6.0).done();
            ends.into_iter().for_each(|end| base.draw_circle(end, 4.0, COLOR));
        }
    }
}

impl HammeriteAudioLink3D {
    fn redraw(&mut self) {
        self.base_mut().update_gizmos();
    }
}

impl HammeriteAudioLink2D {
    fn redraw(&mut self) {
        self.base_mut().queue_redraw();
    }
}
