//! The player's ear, in a viewport that listens to a world: its audio listener, else its camera or the screen's centre.

use godot::classes::Viewport;
use godot::prelude::*;
use smallvec::SmallVec;

use crate::support::arguments::is_position;
use crate::support::complain;
use crate::support::convert::lift_transform;
use crate::support::space::Dimension;

pub const MAX_EARS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub struct PlayerEar {
    /// In 2D it is lifted into 3D, and still in pixels.
    pub transform: Transform3D,
    /// Its own movement shifts the pitch.
    pub tracks_doppler: bool,
    /// The camera or the listener, in 3D. A cut to another is no movement.
    pub node: Option<InstanceId>,
    /// In 2D, how much of the screen's width a pixel of the world takes along each axis. Godot pans by it, so a zoom is a
    /// change of ear.
    pub rightward: Vector2,
}

impl PlayerEar {
    /// The ears that hear the nodes of `viewport`: its own, and those of the other viewports onto the same world.
    pub fn all(viewport: &Gd<Viewport>, dimension: Dimension) -> SmallVec<[Self; MAX_EARS]> {
        let world_of = |viewport: &Gd<Viewport>| Some(dimension.world_at(&viewport.clone().upcast())?.id());
        // Godot keeps every viewport in this group.
        let all = viewport.get_tree_or_null().map(|tree| tree.get_nodes_in_group("_viewports")).unwrap_or_default();
        let others = all.iter_shared().filter_map(|node| node.try_cast::<Viewport>().ok());
        let of_others = others
            .filter(|other| other != viewport)
            .filter_map(|other| Self::own(&other, dimension).filter(|_| world_of(&other) == world_of(viewport)));
        let mut ears = Self::own(viewport, dimension).into_iter().chain(of_others);
        let served = ears.by_ref().take(MAX_EARS).collect();
        if ears.next().is_some() {
            complain::warning(format!(
                "over {MAX_EARS} viewports listen to one world, and only {MAX_EARS} hear its emitters. Turn the audio \
                 listener off in those that no player uses."
            ));
        }
        served
    }

    fn own(viewport: &Gd<Viewport>, dimension: Dimension) -> Option<Self> {
        let ear = match dimension {
            Dimension::Solid => Self::own_3d(viewport)?,
            Dimension::Flat => Self::own_2d(viewport)?,
        };
        (ear.transform.is_finite() && is_position(ear.transform.origin)).then_some(ear)
    }

    fn own_3d(viewport: &Gd<Viewport>) -> Option<Self> {
        if !viewport.is_audio_listener_3d() {
            return None;
        }
        // Without a camera Godot plays no 3D sound, even to a listener.
        let camera = viewport.get_camera_3d()?;
        let node: Gd<Node3D> = viewport.get_audio_listener_3d().map_or(camera.upcast(), Gd::upcast);
        let tracks_doppler = node.get("doppler_tracking").booleanize();
        let (transform, node) = (node.get_global_transform(), Some(node.instance_id()));
        Some(Self { transform, tracks_doppler, node, rightward: Vector2::ZERO })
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
        let (transform, rightward) = match viewport.get_audio_listener_2d().map(|it| it.get_global_transform()) {
            Some(pose) => (pose, pose.a.normalized_or_zero() * to_screen.scale().x),
            None => {
                (to_screen.affine_inverse().translated_local(screen / 2.0), Vector2::new(to_screen.a.x, to_screen.b.x))
            }
        };
        let rightward = rightward / screen.x.max(1.0);
        Some(Self { transform: lift_transform(transform), tracks_doppler: false, node: None, rightward })
    }
}
