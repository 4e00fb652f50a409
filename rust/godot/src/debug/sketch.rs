//! Shows a drawing in a 3D level, over everything.

use glam::Vec3;
use godot::classes::base_material_3d::{BillboardMode, CullMode, Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::AutoTranslateMode;
use godot::classes::{
    ArrayMesh, Camera3D, Gradient, GradientTexture2D, Label3D, MeshInstance3D, Sprite3D, StandardMaterial3D, label_3d,
    sprite_base_3d,
};
use godot::prelude::*;

use super::drawing::Drawing;
use super::labels::{self, Screen};
use crate::support::convert::to_godot;

/// Half the width of a line, in metres.
const RADIUS: f32 = 0.035;

/// The nodes that show a drawing.
pub struct Sketch {
    pub node: Gd<MeshInstance3D>,
    /// Each with its plate.
    labels: Vec<(Gd<Label3D>, Gd<Sprite3D>)>,
    plate_texture: Gd<GradientTexture2D>,
    drawing: Drawing,
    /// The one that the labels are arranged for.
    view: Option<View>,
}

impl Sketch {
    pub fn new() -> Self {
        let mut material = unlit();
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        material.set_render_priority(10);
        let (mut gradient, mut plate_texture) = (Gradient::new_gd(), GradientTexture2D::new_gd());
        gradient.set_colors(&[labels::PLATE; 2].into());
        plate_texture.set_gradient(&gradient);
        let node = canvas("Lines", &material);
        Self { node, labels: Vec::new(), plate_texture, drawing: Drawing::default(), view: None }
    }

    /// The labels get their places at the next `follow`.
    pub fn show(&mut self, drawing: Drawing) {
        // A game may free any node.
        if !self.node.is_instance_valid() {
            return;
        }
        let (vertices, colors) = strips(&drawing);
        set_triangles(&mut self.node, &vertices, &[(ArrayType::COLOR, colors.to_variant())]);
        let count = drawing.labels.len();
        self.labels.retain(|(label, _)| label.is_instance_valid());
        self.labels.drain(count.min(self.labels.len())..).for_each(|(label, _)| label.free());
        while self.labels.len() < count {
            let (label, plate) = new_label(&self.plate_texture);
            self.node.add_child(&label);
            self.labels.push((label, plate));
        }
        for ((label, _), (at, text, color)) in self.labels.iter_mut().zip(&drawing.labels) {
            label.set_position(to_godot(*at));
            label.set_text(text);
            label.set_modulate(labels::ink(*color));
        }
        (self.drawing, self.view) = (drawing, None);
    }

    /// Keeps the labels apart as the camera moves.
    pub fn follow(&mut self, camera: &Gd<Camera3D>, screen: Screen) {
        let view = View::new(camera, screen);
        if self.view.replace(view) == Some(view) {
            return;
        }
        let places = screen.arrange(&self.drawing, |at| view.project(at));
        for (((label, plate), place), (at, ..)) in self.labels.iter_mut().zip(places).zip(&self.drawing.labels) {
            if !label.is_instance_valid() || !plate.is_instance_valid() {
                continue;
            }
            label.set_visible(place.is_some());
            let Some((place, point)) = place.zip(view.project(*at)) else { continue };
            let offset = (place.center() - point) * Vector2::new(1.0, -1.0);
            label.set_font_size(screen.font_size);
            label.set_pixel_size(view.pixel_size);
            label.set_offset(offset);
            plate.set_region_rect(Rect2::new(Vector2::ZERO, place.size));
            plate.set_pixel_size(view.pixel_size);
            plate.set_offset(offset);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
struct View {
    to_clip: Projection,
    screen: Screen,
    /// Makes a pixel of a label of fixed size as large as one of the screen, so that the text is sharp.
    pixel_size: f32,
}

impl View {
    fn new(camera: &Gd<Camera3D>, screen: Screen) -> Self {
        let lens = camera.get_camera_projection();
        let half_height = if lens.is_orthogonal() { 1.0 } else { 1.0 / lens.cols[1].y };
        let to_clip = lens * Projection::from(camera.get_camera_transform().affine_inverse());
        Self { to_clip, screen, pixel_size: 2.0 * half_height / screen.size.y.max(1.0) }
    }

    /// None behind the camera.
    fn project(&self, at: Vec3) -> Option<Vector2> {
        let clip = self.to_clip * Vector4::new(at.x, at.y, at.z, 1.0);
        (clip.w > 0.0).then(|| (Vector2::new(clip.x, -clip.y) / clip.w + Vector2::ONE) / 2.0 * self.screen.size)
    }
}

/// Each leg is two crossed strips, so that it has a width from every side.
fn strips(drawing: &Drawing) -> (Vec<Vector3>, PackedColorArray) {
    let (mut vertices, mut colors) = (Vec::new(), Vec::new());
    for &([from, to], color) in &drawing.legs {
        let Some(along) = (to - from).try_normalize() else { continue };
        for side in <[Vec3; 2]>::from(along.any_orthonormal_pair()).map(|side| side * RADIUS) {
            let corners = [from - side, from + side, to + side, to - side];
            vertices.extend([0, 1, 2, 0, 2, 3].map(|corner| to_godot(corners[corner])));
            colors.extend([color; 6]);
        }
    }
    (vertices, colors.into())
}

pub fn unlit() -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_cull_mode(CullMode::DISABLED);
    material.set_flag(Flags::DISABLE_FOG, true);
    material
}

/// An empty mesh in world space, which takes no part in lighting.
pub fn canvas(name: &str, material: &Gd<StandardMaterial3D>) -> Gd<MeshInstance3D> {
    let mut node = MeshInstance3D::new_alloc();
    node.set_name(name);
    node.set_as_top_level(true);
    node.set_material_override(material);
    node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    node.set_gi_mode(GiMode::DISABLED);
    node
}

pub fn set_triangles(canvas: &mut Gd<MeshInstance3D>, vertices: &[Vector3], further: &[(ArrayType, Variant)]) {
    canvas.set_mesh(triangles(PackedVector3Array::from(vertices), further).as_ref());
}

/// Of 3D or 2D vertices. None if there are none.
pub fn triangles<T: godot::meta::PackedElement>(
    vertices: PackedArray<T>,
    further: &[(ArrayType, Variant)],
) -> Option<Gd<ArrayMesh>> {
    if vertices.is_empty() {
        return None;
    }
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(ArrayType::VERTEX.ord() as usize, &vertices.to_variant());
    for (kind, values) in further {
        arrays.set(kind.ord() as usize, values);
    }
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    Some(mesh)
}

fn new_label(plate_texture: &Gd<GradientTexture2D>) -> (Gd<Label3D>, Gd<Sprite3D>) {
    let mut plate = Sprite3D::new_alloc();
    plate.set_billboard_mode(BillboardMode::ENABLED);
    plate.set_draw_flag(sprite_base_3d::DrawFlags::DISABLE_DEPTH_TEST, true);
    plate.set_draw_flag(sprite_base_3d::DrawFlags::FIXED_SIZE, true);
    plate.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    plate.set_texture(plate_texture);
    plate.set_region_enabled(true);
    plate.set_render_priority(11);
    let mut label = Label3D::new_alloc();
    label.set_billboard_mode(BillboardMode::ENABLED);
    label.set_draw_flag(label_3d::DrawFlags::DISABLE_DEPTH_TEST, true);
    label.set_draw_flag(label_3d::DrawFlags::FIXED_SIZE, true);
    label.set_auto_translate_mode(AutoTranslateMode::DISABLED);
    label.set_font(labels::font().as_ref());
    label.set_outline_size(0);
    label.set_render_priority(12);
    label.hide();
    label.add_child(&plate);
    (label, plate)
}
