//! The earshot preview. Its nodes hang under the plugin, which shares the edited scene's world but is no part of it.

use std::time::{Duration, Instant};

use godot::classes::base_material_3d::{Flags, TextureParam};
use godot::classes::mesh::ArrayType;
use godot::classes::{EditorInterface, Gradient, GradientTexture1D, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use super::census::{Census, types_of};
use super::earshot::Earshot;
use super::subject::{self, Kind, Question};
use super::toolbar::Toolbar;
use crate::debug::sketch::{self, Sketch};
use crate::support::convert::to_godot;
use crate::world::map_handle::MapHandle;
use crate::world::registry;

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

pub struct Preview {
    pub node: Gd<Node3D>,
    pub toolbar: Toolbar,
    floor: Gd<MeshInstance3D>,
    sketch: Sketch,
    subject: Option<Gd<Node3D>>,
    earshot: Option<Earshot>,
    hearers: usize,
}

impl Preview {
    pub fn new() -> Self {
        let (mut node, floor, sketch) = (Node3D::new_alloc(), sketch::canvas("Floor", &ramp()), Sketch::new());
        node.set_name("EarshotPreview");
        node.add_child(&floor);
        node.add_child(&sketch.node);
        node.hide();
        Self { node, toolbar: Toolbar::new(), floor, sketch, subject: None, earshot: None, hearers: 0 }
    }

    pub fn follow(&mut self, census: &Census, selected: &[Gd<Node3D>], delta: f64) {
        self.follow_selection(census, selected);
        self.toolbar.node.set_visible(self.subject.is_some());
        let status = match self.subject.clone() {
            Some(subject) => self.show(&subject, census, delta),
            None => Err(""),
        };
        if status.is_err() {
            self.earshot = None;
            self.node.hide();
        }
        self.toolbar.say(status.as_deref().unwrap_or_else(|why| why));
    }

    fn follow_selection(&mut self, census: &Census, selected: &[Gd<Node3D>]) {
        self.subject.take_if(|node| !node.is_instance_valid() || !node.is_inside_tree());
        if self.subject.is_none() {
            self.toolbar.unpin();
        }
        if self.toolbar.is_pinned() {
            return;
        }
        // The subject stays while a door or the manager is selected, so that their sliders can be tried on it.
        let bears_on_it = selected.first().is_some_and(|node| {
            let is_in_it = |portal: &&Gd<Node3D>| *portal == node || node.is_ancestor_of(*portal);
            census.managers.contains(node) || census.portals.iter().filter(is_in_it).count() == 1
        });
        let chosen = subject::among(selected, census);
        if chosen.is_some() || !bears_on_it {
            self.subject = chosen;
        }
    }

    /// The toolbar's status, or why there is nothing to show.
    fn show(&mut self, subject: &Gd<Node3D>, census: &Census, delta: f64) -> Result<String, &'static str> {
        let name = self.toolbar.choose(types_of(subject));
        if !self.toolbar.is_on() {
            return Err("");
        }
        let map = registry::map_of(&subject.clone().upcast()).ok_or("this scene has no manager")?;
        let question = match subject.clone().try_cast() {
            Ok(area) => Question::about_area(&area, &map)?,
            Err(_) => Question::new(subject, name.as_deref().ok_or("it has no sound type")?, &map, census)?,
        };
        let (kind, reach, strength) = (question.kind, question.reach(), question.sound_type.strength);
        // A third of a frame, so that a drag stays smooth and a slow machine still gets there.
        let until = Instant::now() + Duration::from_secs_f64((delta / 3.0).clamp(0.006, 0.05));
        let is_done = self.work_on(question, subject, &map, until);
        let name = name.unwrap_or_default();
        let status = match kind {
            Kind::Emitter => format!("{name}: {reach:.1} m, heard by {}", self.hearers),
            Kind::Receiver => format!("{name}: {reach:.1} m"),
            Kind::NoiseArea(_) => format!("noise of {strength:.0}"),
        };
        Ok(if is_done { status } else { status + "…" })
    }

    /// Returns whether the picture is final.
    fn work_on(&mut self, question: Question, subject: &Gd<Node3D>, map: &MapHandle, until: Instant) -> bool {
        let next_pass = match &self.earshot {
            // A rough pass is never given up, or a long drag would show nothing.
            Some(old) if !old.is_fine && !old.is_done() => None,
            Some(old) if old.question == question && old.is_fine && old.is_done() => return true,
            Some(old) if old.question == question => (!old.is_fine).then_some(true),
            _ => Some(false),
        };
        if let Some(is_fine) = next_pass {
            if !is_fine {
                let (drawing, hearers) =
                    if question.kind == Kind::Emitter { question.hearers(subject) } else { Default::default() };
                let view = EditorInterface::singleton().get_editor_viewport_3d();
                self.sketch.show(drawing, view.and_then(|view| view.get_camera_3d()));
                self.hearers = hearers;
            }
            self.earshot = map.with(|map| Earshot::new(question, is_fine, map));
        }
        let Some(earshot) = &mut self.earshot else { return false };
        map.with(|map| earshot.measure(map, until));
        if earshot.is_done() {
            paint(&mut self.floor, earshot);
            self.node.show();
        }
        false
    }
}

fn paint(canvas: &mut Gd<MeshInstance3D>, Earshot { floor, shares, .. }: &Earshot) {
    let vertices: Vec<_> = floor.points.iter().map(|&point| to_godot(point) + LIFT).collect();
    let on_ramp: PackedVector2Array = shares.iter().map(|&share| Vector2::new(share, 0.0)).collect();
    let indices: PackedInt32Array = floor.indices.iter().map(|&index| index as i32).collect();
    let further = [(ArrayType::TEX_UV, on_ramp.to_variant()), (ArrayType::INDEX, indices.to_variant())];
    sketch::set_triangles(canvas, &vertices, &further);
}

fn ramp() -> Gd<StandardMaterial3D> {
    let mut gradient = Gradient::new_gd();
    gradient.set_offsets(&RAMP.map(|(share, _)| share).into());
    gradient.set_colors(&RAMP.map(|(_, color)| color).into());
    let mut texture = GradientTexture1D::new_gd();
    texture.set_gradient(&gradient);
    let mut material = sketch::unlit();
    material.set_texture(TextureParam::ALBEDO, &texture);
    material.set_flag(Flags::USE_TEXTURE_REPEAT, false);
    // Over the editor's own drawing of the navigation mesh.
    material.set_render_priority(5);
    material
}
