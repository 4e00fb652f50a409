//! Lines and labels in a level, drawn over everything: for `debug_draw`, and for the editor's preview.

use glam::Vec3;
use godot::classes::base_material_3d::{BillboardMode, CullMode, Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::label_3d::DrawFlags;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Camera3D, Label3D, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;
use hammerite_core::hearing::Verdict;

use crate::support::convert::to_godot;

pub const HEARD: Color = Color::from_rgb(0.3, 1.0, 0.45);
/// Half the width of a line, in metres.
const RADIUS: f32 = 0.035;
const FONT_SIZE: i32 = 32;
/// Makes a line of text about a fortieth as high as the view.
const PIXEL_SIZE: f32 = 0.0015;
/// A label that finds no room within so many rows above its point is left out.
const MAX_ROWS: u8 = 8;

pub fn color_of(verdict: &Verdict) -> Color {
    match verdict {
        Verdict::Heard { .. } => HEARD,
        Verdict::Covered { .. } | Verdict::Drowned { .. } | Verdict::TooWeak { .. } => Color::from_rgb(0.45, 0.7, 1.0),
        Verdict::NoRoute | Verdict::RouteTooLong { .. } => Color::from_rgb(1.0, 0.42, 0.38),
        _ => Color::from_rgb(0.8, 0.8, 0.8),
    }
}

#[derive(Default)]
pub struct Drawing {
    vertices: Vec<Vector3>,
    colors: Vec<Color>,
    labels: Vec<(Vec3, String, Color)>,
}

impl Drawing {
    /// Each leg is two crossed strips, so that it has a width from every side.
    pub fn line(&mut self, points: &[Vec3], color: Color) {
        for leg in points.windows(2) {
            let Some(along) = (leg[1] - leg[0]).try_normalize() else { continue };
            for side in <[Vec3; 2]>::from(along.any_orthonormal_pair()).map(|side| side * RADIUS) {
                let corners = [leg[0] - side, leg[0] + side, leg[1] + side, leg[1] - side];
                self.vertices.extend([0, 1, 2, 0, 2, 3].map(|corner| to_godot(corners[corner])));
                self.colors.extend([color; 6]);
            }
        }
    }

    pub fn arrow(&mut self, from: Vec3, along: Vec3, color: Color) {
        let (tip, aside) = (from + along, along.cross(Vec3::Y).normalize_or(Vec3::X) * 0.18);
        let neck = tip - along.normalize_or_zero() * 0.35;
        self.line(&[from, tip], color);
        self.line(&[neck - aside, tip, neck + aside], color);
    }

    pub fn cross(&mut self, at: Vec3, color: Color) {
        for axis in Vec3::AXES {
            self.line(&[at - axis * 0.2, at + axis * 0.2], color);
        }
    }

    /// The label moves up until it covers no earlier one.
    pub fn label(&mut self, at: Vec3, text: String, color: Color) {
        self.labels.push((at, text, color));
    }
}

/// The nodes that show a drawing.
pub struct Sketch {
    pub node: Gd<MeshInstance3D>,
    labels: Vec<Gd<Label3D>>,
}

impl Sketch {
    pub fn new() -> Self {
        let mut material = unlit();
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        material.set_render_priority(10);
        Self { node: canvas("Lines", &material), labels: Vec::new() }
    }

    pub fn show(&mut self, Drawing { vertices, colors, labels }: Drawing, camera: Option<Gd<Camera3D>>) {
        // A game may free any node.
        if !self.node.is_instance_valid() {
            return;
        }
        set_triangles(&mut self.node, &vertices, &[(ArrayType::COLOR, PackedColorArray::from(colors).to_variant())]);
        self.labels.retain(Gd::is_instance_valid);
        self.labels.drain(labels.len().min(self.labels.len())..).for_each(Gd::free);
        while self.labels.len() < labels.len() {
            let label = new_label();
            self.node.add_child(&label);
            self.labels.push(label);
        }
        let view = camera.map_or(View::default(), View::new);
        let mut taken: Vec<Rect2> = Vec::new();
        for (label, (at, text, color)) in self.labels.iter_mut().zip(&labels) {
            let size = Vector2::new(text.chars().count() as f32 * 0.52, 1.15) * FONT_SIZE as f32;
            let place = |rise: f32| Rect2::new(view.place(*at) + Vector2::new(0.0, rise) - size / 2.0, size).grow(-1.0);
            let mut rises = (1..=MAX_ROWS).map(|row| f32::from(row) * size.y);
            let rise = rises.find(|&rise| !taken.iter().any(|other| other.intersects(place(rise))));
            if let Some(rise) = rise {
                taken.push(place(rise));
            }
            label.set_visible(rise.is_some());
            label.set_position(to_godot(*at));
            label.set_offset(Vector2::new(0.0, rise.unwrap_or(0.0)));
            label.set_pixel_size(PIXEL_SIZE * view.zoom);
            label.set_text(text);
            label.set_modulate(*color);
        }
    }
}

/// Where labels fall on the screen, in their own pixels, with y up.
struct View {
    to_screen: Projection,
    /// Half the view's height, a metre from the camera. A label of fixed size is measured against it.
    zoom: f32,
    aspect: f32,
}

impl View {
    fn new(camera: Gd<Camera3D>) -> Self {
        let lens = camera.get_camera_projection();
        let zoom = if lens.is_orthogonal() { 1.0 } else { 1.0 / lens.cols[1].y };
        let to_screen = lens * Projection::from(camera.get_camera_transform().affine_inverse());
        Self { to_screen, zoom, aspect: lens.cols[1].y / lens.cols[0].x }
    }

    fn place(&self, at: Vec3) -> Vector2 {
        let clip = self.to_screen * Vector4::new(at.x, at.y, at.z, 1.0);
        Vector2::new(clip.x * self.aspect, clip.y) / (clip.w * PIXEL_SIZE)
    }
}

impl Default for View {
    fn default() -> Self {
        Self { to_screen: Projection::IDENTITY, zoom: 1.0, aspect: 1.0 }
    }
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
    if vertices.is_empty() {
        return canvas.set_mesh(Gd::null_arg());
    }
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(ArrayType::VERTEX.ord() as usize, &PackedVector3Array::from(vertices).to_variant());
    for (kind, values) in further {
        arrays.set(kind.ord() as usize, values);
    }
    let mut mesh = ArrayMesh::new_gd();
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    canvas.set_mesh(&mesh);
}

fn new_label() -> Gd<Label3D> {
    let mut label = Label3D::new_alloc();
    label.set_billboard_mode(BillboardMode::ENABLED);
    label.set_draw_flag(DrawFlags::DISABLE_DEPTH_TEST, true);
    label.set_draw_flag(DrawFlags::FIXED_SIZE, true);
    label.set_auto_translate_mode(godot::classes::node::AutoTranslateMode::DISABLED);
    label.set_font_size(FONT_SIZE);
    label.set_outline_render_priority(11);
    label.set_render_priority(12);
    label
}
