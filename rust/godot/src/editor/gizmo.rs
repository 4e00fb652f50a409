//! A portal's rectangle in the 3D view, with a handle on each side.

use godot::classes::{
    Camera3D, EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin, Geometry3D, IEditorNode3DGizmoPlugin, Input,
    QuadMesh,
};
use godot::global::Key;
use godot::prelude::*;

use super::nodes::ask_portal;
use crate::debug::sketch;
use crate::nodes::portal::{HammeriteAudioPortal3D, LARGEST_SIZE};

const COLOR: Color = Color::from_rgb(0.2, 0.9, 0.9);
/// By the handles' numbers.
const SIDES: [Vector3; 4] = [Vector3::RIGHT, Vector3::LEFT, Vector3::UP, Vector3::DOWN];
const SMALLEST_SIZE: f32 = 0.05;
/// How far from the camera, and from the portal, a drag is followed.
const FAR: f32 = 4096.0;

type Gizmo = Option<Gd<EditorNode3DGizmo>>;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorNode3DGizmoPlugin)]
pub struct HammeriteAudioPortalGizmo {
    has_materials: bool,
    /// The portal when the drag began.
    before: Option<Before>,
    base: Base<EditorNode3DGizmoPlugin>,
}

#[derive(Clone, Copy)]
struct Before {
    size: Vector2,
    position: Vector3,
    pose: Transform3D,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for HammeriteAudioPortalGizmo {
    fn get_gizmo_name(&self) -> GString {
        "HammeriteAudioPortal3D".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.try_cast::<HammeriteAudioPortal3D>().is_ok())
    }

    fn redraw(&mut self, gizmo: Gizmo) {
        let (Some(portal), Some(mut gizmo)) = (portal_of(&gizmo), gizmo) else { return };
        if !std::mem::replace(&mut self.has_materials, true) {
            self.base_mut().create_material("frame", COLOR);
            self.base_mut().create_handle_material("handles");
        }
        let size = size_of(&portal);
        let half = Vector3::new(size.x, size.y, 0.0) / 2.0;
        let [a, b, c, d] =
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| Vector3::new(x, y, 0.0) * half);
        // The last line is the way through.
        let lines = PackedVector3Array::from([a, b, b, c, c, d, d, a, Vector3::FORWARD * 0.3, Vector3::BACK * 0.3]);
        let frame = self.base().get_material_ex("frame").gizmo(&gizmo).done();
        gizmo.clear();
        gizmo.add_lines(&lines, frame.as_ref());
        gizmo.add_collision_segments(&lines);
        let handles = SIDES.map(|side| side * half).into();
        gizmo.add_handles(&handles, self.base().get_material("handles").as_ref(), &PackedInt32Array::new());

        // The more shut, the more solid.
        let (mut pane, mut glass) = (QuadMesh::new_gd(), sketch::unlit());
        pane.set_size(size);
        let openness = ask_portal(&portal.upcast(), |portal| portal.present_openness()).unwrap_or(1.0);
        glass.set_albedo(COLOR.with_alpha(0.45 - 0.37 * openness as f32));
        gizmo.add_mesh_ex(&pane).material(&glass).done();
    }

    fn get_handle_name(&self, _: Gizmo, handle: i32, _: bool) -> GString {
        if handle < 2 { "Width" } else { "Height" }.into()
    }

    fn get_handle_value(&self, gizmo: Gizmo, handle: i32, _: bool) -> Variant {
        let size = portal_of(&gizmo).map(|portal| size_of(&portal)).unwrap_or_default();
        if handle < 2 { size.x } else { size.y }.to_variant()
    }

    fn begin_handle_action(&mut self, gizmo: Gizmo, _: i32, _: bool) {
        self.before = portal_of(&gizmo).map(|portal| Before {
            size: size_of(&portal),
            position: portal.get_position(),
            pose: portal.get_global_transform(),
        });
    }

    fn set_handle(&mut self, gizmo: Gizmo, handle: i32, _: bool, camera: Option<Gd<Camera3D>>, mouse: Vector2) {
        let (Some(mut portal), Some(camera), Some(before), Some(&side)) =
            (portal_of(&gizmo), camera, self.before, SIDES.get(handle as usize))
        else {
            return;
        };
        let (eye, to_local) = (camera.project_ray_origin(mouse), before.pose.affine_inverse());
        let sight = [eye, eye + camera.project_ray_normal(mouse) * FAR].map(|point| to_local * point);
        let nearest =
            Geometry3D::singleton().get_closest_points_between_segments(side * -FAR, side * FAR, sight[0], sight[1]);
        let Some(out) = nearest.get(0).map(|point| point.dot(side)).filter(|out| out.is_finite()) else { return };

        // As for a box, the other side stays unless Alt is held. But moving the portal would move a door under it.
        let is_centered = Input::singleton().is_key_pressed(Key::ALT) || portal.get_child_count() > 0;
        let mut size = before.size;
        let length = if handle < 2 { &mut size.x } else { &mut size.y };
        let old = *length;
        *length = snapped(if is_centered { out * 2.0 } else { out + old / 2.0 }).clamp(SMALLEST_SIZE, LARGEST_SIZE);
        let shift = if is_centered { 0.0 } else { (*length - old) / 2.0 };
        let position = before.position + portal.get_basis() * side * shift;
        portal.set("size", &size.to_variant());
        portal.set_position(position);
    }

    fn commit_handle(&mut self, gizmo: Gizmo, _: i32, _: bool, _: Variant, is_cancelled: bool) {
        let (Some(mut portal), Some(before)) = (portal_of(&gizmo), self.before.take()) else { return };
        let old_values = [("size", before.size.to_variant()), ("position", before.position.to_variant())];
        let (false, Some(mut history)) = (is_cancelled, EditorInterface::singleton().get_editor_undo_redo()) else {
            for (property, old) in &old_values {
                portal.set(*property, old);
            }
            return;
        };
        history.create_action("Resize Portal");
        for (property, old) in &old_values {
            history.add_do_property(&portal, *property, &portal.get(*property));
            history.add_undo_property(&portal, *property, old);
        }
        // Whoever follows the history may ask for the gizmos.
        let _reentrant = self.base_mut();
        history.commit_action();
    }
}

fn portal_of(gizmo: &Gizmo) -> Option<Gd<Node3D>> {
    gizmo.as_ref()?.get_node_3d()
}

fn size_of(portal: &Gd<Node3D>) -> Vector2 {
    portal.get("size").try_to().unwrap_or_default()
}

/// To the editor's snap where it tells of it, which is from Godot 4.6, and otherwise to a centimetre.
fn snapped(length: f32) -> f32 {
    let mut editor = EditorInterface::singleton();
    let is_on =
        editor.has_method("is_node_3d_snap_enabled") && editor.call("is_node_3d_snap_enabled", &[]).booleanize();
    let step = if is_on { editor.call("get_node_3d_translate_snap", &[]).try_to::<f32>().ok() } else { None };
    let step = step.filter(|&step| step > 0.0).unwrap_or(0.01);
    (length / step).round() * step
}
