//! The icons of emitters and receivers in the 3D view and in the 2D one. A click on one selects its node.

use godot::classes::base_material_3d::Transparency;
use godot::classes::{
    Control, EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin, Image, ImageTexture,
};
use godot::prelude::*;

use super::census::Census;
use super::nodes::{is_emitter, is_receiver};

const EMITTER: &str = include_str!("../../../../addons/hammerite_audio/icons/HammeriteAudioEmitter2D.svg");
const RECEIVER: &str = include_str!("../../../../addons/hammerite_audio/icons/HammeriteAudioReceiver2D.svg");
const BLUE_OF_2D: &str = "#8da5f3";
const RED_OF_3D: &str = "#fc7f7f";
/// As a share of the 3D view's height.
const SIZE_IN_3D: f32 = 0.035;
/// In pixels, before the editor's own scale.
const SIZE_IN_2D: f32 = 22.0;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorNode3DGizmoPlugin)]
pub struct HammeriteAudioIconGizmo {
    has_materials: bool,
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for HammeriteAudioIconGizmo {
    fn get_gizmo_name(&self) -> GString {
        "HammeriteAudio emitters and receivers".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.map(Gd::upcast).is_some_and(|node| is_receiver(&node) || is_emitter(&node))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some((node, mut gizmo)) = gizmo.and_then(|gizmo| Some((gizmo.get_node_3d()?, gizmo))) else { return };
        if !std::mem::replace(&mut self.has_materials, true) {
            for (name, svg) in [("emitter", EMITTER), ("receiver", RECEIVER)] {
                let texture = badge(&svg.replace(BLUE_OF_2D, RED_OF_3D));
                self.base_mut().create_icon_material_ex(name, texture.as_ref()).on_top(true).done();
            }
        }
        let name = if is_receiver(&node.upcast()) { "receiver" } else { "emitter" };
        let mut material = self.base().get_material_ex(name).gizmo(&gizmo).done();
        if let Some(material) = &mut material {
            // Godot makes an icon that lies on top opaque, and the disc would be a square.
            material.set_transparency(Transparency::ALPHA);
        }
        gizmo.clear();
        gizmo.add_unscaled_billboard_ex(material.as_ref()).default_scale(SIZE_IN_3D).done();
    }
}

/// After the library was reloaded: the gizmos went with the old one, and Godot asks for them only once.
pub fn restore_gizmos(census: &Census) {
    for mut node in census.nodes_with_types().filter_map(|node| node.try_cast::<Node3D>().ok()) {
        if node.get_gizmos().is_empty() {
            node.clear_gizmos();
            node.update_gizmos();
        }
    }
}

pub struct FlatIcons {
    emitter: Option<Gd<ImageTexture>>,
    receiver: Option<Gd<ImageTexture>>,
}

impl FlatIcons {
    pub fn new() -> Self {
        Self { emitter: badge(EMITTER), receiver: badge(RECEIVER) }
    }

    pub fn draw(&self, census: &Census, overlay: &mut Gd<Control>) {
        let size = Vector2::splat(size_in_2d());
        for (nodes, texture) in [(&census.emitters, &self.emitter), (&census.receivers, &self.receiver)] {
            let Some(texture) = texture else { continue };
            for center in nodes.iter().filter_map(center_in_2d) {
                overlay.draw_texture_rect(texture, Rect2::new(center - size / 2.0, size), false);
            }
        }
    }
}

/// The node whose icon is on top at a pixel of the 2D view.
pub fn flat_icon_at(census: &Census, at: Vector2) -> Option<Gd<Node>> {
    let is_hit = |node: &&Gd<Node>| center_in_2d(node).is_some_and(|it| it.distance_to(at) <= size_in_2d() / 2.0);
    census.emitters.iter().chain(&census.receivers).rfind(is_hit).cloned()
}

/// None for a node that has no icon in the 2D view.
fn center_in_2d(node: &Gd<Node>) -> Option<Vector2> {
    let node = node.is_instance_valid().then(|| node.clone())?.try_cast::<Node2D>().ok()?;
    node.is_visible_in_tree().then(|| to_2d_view(&node).origin)
}

fn size_in_2d() -> f32 {
    SIZE_IN_2D * EditorInterface::singleton().get_editor_scale()
}

/// From a node's own space to the pixels of the 2D view.
pub fn to_2d_view(node: &Gd<Node2D>) -> Transform2D {
    let view = EditorInterface::singleton().get_editor_viewport_2d();
    view.map(|view| view.get_global_canvas_transform()).unwrap_or_default() * node.get_global_transform_with_canvas()
}

/// The class's icon on a dark disc, which shows against any level.
fn badge(svg: &str) -> Option<Gd<ImageTexture>> {
    let disc = r##"viewBox="-4 -4 24 24"><circle cx="8" cy="8" r="12" fill="#1d2229"/>"##;
    let mut image = Image::new_gd();
    image.load_svg_from_string_ex(&svg.replace(r#"viewBox="0 0 16 16">"#, disc)).scale(3.0).done();
    image.generate_mipmaps();
    ImageTexture::create_from_image(&image)
}
