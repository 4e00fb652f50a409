//! The player's ear: the `AudioListener3D`, else the camera, of a viewport that listens to a world.

use godot::classes::Viewport;
use godot::prelude::*;

use crate::support::arguments::is_position;

#[derive(Clone, Copy, PartialEq)]
pub struct PlayerEar {
    pub transform: Transform3D,
    /// Its own movement shifts the pitch.
    pub tracks_doppler: bool,
}

impl PlayerEar {
    /// The ear that hears the nodes of `viewport`: its own, else that of another viewport onto the same world.
    pub fn of(viewport: &Gd<Viewport>) -> Option<Self> {
        Self::own(viewport).or_else(|| {
            // Godot keeps every viewport in this group.
            let all = viewport.get_tree_or_null()?.get_nodes_in_group("_viewports");
            let others = all.iter_shared().filter_map(|node| node.try_cast::<Viewport>().ok());
            let world = viewport.find_world_3d();
            others
                .filter(|other| other != viewport && other.find_world_3d() == world)
                .find_map(|other| Self::own(&other))
        })
    }

    fn own(viewport: &Gd<Viewport>) -> Option<Self> {
        // Without a camera Godot plays no 3D sound, even to a listener.
        let camera = viewport.get_camera_3d()?;
        if !viewport.is_audio_listener_3d() {
            return None;
        }
        let node: Gd<Node3D> = viewport.get_audio_listener_3d().map_or(camera.upcast(), Gd::upcast);
        let ear =
            Self { transform: node.get_global_transform(), tracks_doppler: node.get("doppler_tracking").booleanize() };
        (ear.transform.is_finite() && is_position(ear.transform.origin)).then_some(ear)
    }
}
