//! A link in the 3D view: a line, with a cross at each end.

use godot::classes::{EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;

use crate::nodes::link::{COLOR, HammeriteAudioLink3D};

/// Half the width of a cross, in metres.
const CROSS: f32 = 0.2;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorNode3DGizmoPlugin)]
pub struct HammeriteAudioLinkGizmo {
    has_material: bool,
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for HammeriteAudioLinkGizmo {
    fn get_gizmo_name(&self) -> GString {
        "HammeriteAudioLink3D".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.try_cast::<HammeriteAudioLink3D>().is_ok())
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let link = gizmo.as_ref().and_then(|gizmo| gizmo.get_node_3d()?.try_cast::<HammeriteAudioLink3D>().ok());
        let (Some(link), Some(mut gizmo)) = (link, gizmo) else { return };
        if !std::mem::replace(&mut self.has_material, true) {
            // A link mostly runs inside walls.
            self.base_mut().create_material_ex("line", COLOR).on_top(true).done();
        }
        let ends = link.bind().state.ends;
        let arms = [Vector3::RIGHT, Vector3::UP, Vector3::BACK].map(|axis| axis * CROSS);
        let crosses = ends.into_iter().flat_map(|end| arms.into_iter().flat_map(move |arm| [end - arm, end + arm]));
        let lines: PackedVector3Array = ends.into_iter().chain(crosses).collect();
        let material = self.base().get_material_ex("line").gizmo(&gizmo).done();
        gizmo.clear();
        gizmo.add_lines(&lines, material.as_ref());
        gizmo.add_collision_segments(&lines);
    }
}
