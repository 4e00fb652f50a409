//! The player's ear, in a viewport that listens to a world: its audio listener, else its camera or the screen's centre.

use godot::classes::Viewport;
use godot::prelude::*;

use crate::support::arguments::is_position;
use crate::support::convert::lift_transform;
use crate::support::space::Dimension;

#[derive(Clone, Copy, PartialEq)]
pub struct PlayerEar {
    /// In 2D it is lifted into 3D, and still in pixels.
    pub transform: Transform3D,
    /// Its own movement shifts the pitch.
    pub tracks_doppler: bool,
    /// The camera or the listener, in 3D. A cut to another is no movement.
    pub node: Option<InstanceId>,
    /// In 2D, the share of the screen that a pixel of the world takes. Godot pans by it, so a zoom is a change of ear.
    screen_per_pixel: Vector2,
}

impl PlayerEar {
    /// The ear that hears the nodes of `viewport`: its own, else that of another viewport onto the same world.
    pub fn of(viewport: &Gd<Viewport>, dimension: Dimension) -> Option<Self> {
        Self::own(viewport, dimension).or_else(|| {
            // Godot keeps every viewport in this group.
            let all = viewport.get_tree_or_null()?.get_nodes_in_group("_viewports");
            let others = all.iter_shared().filter_map(|node| node.try_cast::<Viewport>().ok());
            let world_of = |viewport: &Gd<Viewport>| Some(dimension.world_at(&viewport.clone().upcast())?.id());
            let world = world_of(viewport);
            others
                .filter(|other| other != viewport && world_of(other) == world)
                .find_map(|other| Self::own(&other, dimension))
        })
    }

    fn own(viewport: &Gd<Viewport>, dimension: Dimension) -> Option<Self> {
        let ear = match dimension {
            Dimension::Solid => Self::own_3d(viewport)?,
            Dimension::Flat => Self::own_2d(viewport)?,
        };
        (ear.transform.is_finite() && is_position(ear.transform.origin)).then_some(ear)
    }

    fn own_3d(viewport: &Gd<Viewport>) -> Option<Self> {
        // Without a camera Godot plays no 3D sound, even to a listener.
        let camera = viewport.get_camera_3d()?;
        if !viewport.is_audio_listener_3d() {
            return None;
        }
        let node: Gd<Node3D> = viewport.get_audio_listener_3d().map_or(camera.upcast(), Gd::upcast);
        let tracks_doppler = node.get("doppler_tracking").booleanize();
        let (transform, node) = (node.get_global_transform(), Some(node.instance_id()));
        Some(Self { transform, tracks_doppler, node, screen_per_pixel: Vector2::ZERO })
    }

    fn own_2d(viewport: &Gd<Viewport>) -> Option<Self> {
        if !viewport.is_audio_listener_2d() {
            return None;
        }
        let to_screen = viewport.get_global_canvas_transform() * viewport.get_canvas_transform();
        if !to_screen.is_finite() || to_screen.determinant() == 0.0 {
            return None;
        }
        let screen = viewport.get_visible_rect().size;
        let transform = match viewport.get_audio_listener_2d() {
            Some(listener) => listener.get_global_transform(),
            None => to_screen.affine_inverse().translated_local(screen / 2.0),
        };
        let screen_per_pixel = to_screen.scale() / screen.coord_max(Vector2::ONE);
        Some(Self { transform: lift_transform(transform), tracks_doppler: false, node: None, screen_per_pixel })
    }
}
