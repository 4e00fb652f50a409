//! The nodes that show an earshot in the 3D view or in the 2D one. They are no part of the edited scene.

use godot::classes::base_material_3d::{Flags, TextureParam};
use godot::classes::control::{LayoutPreset, MouseFilter};
use godot::classes::mesh::ArrayType;
use godot::classes::{
    Control, EditorInterface, Gradient, GradientTexture1D, MeshInstance2D, MeshInstance3D, StandardMaterial3D,
};
use godot::prelude::*;

use super::earshot::Earshot;
use crate::debug::drawing::Drawing;
use crate::debug::flat_sketch::FlatSketch;
use crate::debug::labels::Screen;
use crate::debug::sketch::{self, Sketch};
use crate::support::convert::{flatten, to_godot};
use crate::support::space::Dimension;

/// From the share of the strength that is heard to a colour. The step at the start makes the edge of earshot plain.
const RAMP: [(f32, Color); 6] = [
    (0.002, Color::from_rgba(0.1, 0.3, 1.0, 0.0)),
    (0.008, Color::from_rgba(0.1, 0.3, 1.0, 0.6)),
    (0.25, Color::from_rgba(0.55, 0.15, 0.8, 0.65)),
    (0.5, Color::from_rgba(0.95, 0.25, 0.35, 0.7)),
    (0.75, Color::from_rgba(1.0, 0.6, 0.1, 0.75)),
    (1.0, Color::from_rgba(1.0, 1.0, 0.4, 0.8)),
];
/// Keeps the colours from flickering against a floor that the mesh lies exactly on.
const LIFT: Vector3 = Vector3::new(0.0, 0.03, 0.0);
/// Before the editor's own scale.
const FONT_SIZE: f32 = 14.0;

pub enum Overlay {
    /// It hangs under the plugin, which shares the edited scene's world.
    Solid { node: Gd<Node3D>, floor: Gd<MeshInstance3D>, paint: Gd<StandardMaterial3D>, sketch: Sketch },
    /// It lies over the 2D view, and under the editor's handles.
    Flat { node: Gd<Control>, floor: Gd<MeshInstance2D>, sketch: FlatSketch },
}

impl Overlay {
    pub fn new(dimension: Dimension) -> Self {
        if dimension == Dimension::Solid {
            let mut paint = sketch::unlit();
            paint.set_texture(TextureParam::ALBEDO, &ramp());
            paint.set_flag(Flags::USE_TEXTURE_REPEAT, false);
            // Over the editor's own drawing of the navigation mesh.
            paint.set_render_priority(5);
            let (mut node, floor, sketch) = (Node3D::new_alloc(), sketch::canvas("Floor", &paint), Sketch::new());
            node.set_name("EarshotPreview");
            node.add_child(&floor);
            node.add_child(&sketch.node);
            return Self::Solid { node, floor, paint, sketch };
        }
        let (mut node, mut floor, sketch) = (Control::new_alloc(), MeshInstance2D::new_alloc(), FlatSketch::new());
        floor.set_name("Floor");
        floor.set_texture(&ramp());
        node.set_name("FlatEarshotPreview");
        node.set_anchors_preset(LayoutPreset::FULL_RECT);
        node.set_mouse_filter(MouseFilter::IGNORE);
        node.set_clip_contents(true);
        node.add_child(&floor);
        node.add_child(&sketch.node);
        Self::Flat { node, floor, sketch }
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Solid { node, .. } => node.clone().upcast(),
            Self::Flat { node, .. } => node.clone().upcast(),
        }
    }

    pub fn set_visible(&mut self, is_visible: bool) {
        match self {
            Self::Solid { node, .. } => node.set_visible(is_visible),
            Self::Flat { node, .. } => node.set_visible(is_visible),
        }
    }

    pub fn draw(&mut self, drawing: Drawing) {
        match self {
            Self::Solid { sketch, .. } => sketch.show(drawing),
            Self::Flat { sketch, .. } => sketch.show(drawing),
        }
    }

    /// With the triangles of one storey, it shows them through everything. With None it shows all, where they are in sight.
    pub fn paint(&mut self, Earshot { floor: measured, shares, .. }: &Earshot, storey: Option<Vec<u32>>) {
        let indices = storey.as_ref().unwrap_or(&measured.indices);
        let points = if indices.is_empty() { &[][..] } else { &measured.points }.iter().copied();
        let on_ramp: PackedVector2Array = shares.iter().map(|&share| Vector2::new(share, 0.0)).collect();
        let indices: PackedInt32Array = indices.iter().map(|&index| index as i32).collect();
        let further = [(ArrayType::TEX_UV, on_ramp.to_variant()), (ArrayType::INDEX, indices.to_variant())];
        match self {
            Self::Solid { floor, paint, .. } => {
                paint.set_flag(Flags::DISABLE_DEPTH_TEST, storey.is_some());
                let vertices: Vec<_> = points.map(|point| to_godot(point) + LIFT).collect();
                sketch::set_triangles(floor, &vertices, &further);
            }
            Self::Flat { floor, .. } => {
                let vertices: PackedVector2Array = points.map(flatten).collect();
                floor.set_mesh(sketch::triangles(vertices, &further).as_ref());
            }
        }
    }

    /// Follows the editor's camera, or its scrolling and zoom.
    pub fn follow_view(&mut self, pixels_per_metre: Vector2) {
        let editor = EditorInterface::singleton();
        let font_size = (FONT_SIZE * editor.get_editor_scale()) as i32;
        match self {
            Self::Solid { sketch, .. } => {
                let Some(view) = editor.get_editor_viewport_3d() else { return };
                let Some(camera) = view.get_camera_3d() else { return };
                sketch.follow(&camera, Screen { size: view.get_visible_rect().size, font_size });
            }
            Self::Flat { node, floor, sketch } => {
                let Some(view) = editor.get_editor_viewport_2d() else { return };
                let to_screen = view.get_global_canvas_transform().scaled_local(pixels_per_metre);
                // Setting it would have the idle editor draw in each frame.
                if floor.get_transform() != to_screen {
                    floor.set_transform(to_screen);
                }
                sketch.follow(to_screen, Screen { size: node.get_size(), font_size });
            }
        }
    }
}

fn ramp() -> Gd<GradientTexture1D> {
    let mut gradient = Gradient::new_gd();
    gradient.set_offsets(&RAMP.map(|(share, _)| share).into());
    gradient.set_colors(&RAMP.map(|(_, color)| color).into());
    let mut texture = GradientTexture1D::new_gd();
    texture.set_gradient(&gradient);
    texture
}
