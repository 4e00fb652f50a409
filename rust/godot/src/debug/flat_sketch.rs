//! Shows a drawing over a 2D level. It is drawn in the screen's pixels, so that it is as clear at any zoom.

use godot::classes::mesh::ArrayType;
use godot::classes::node::AutoTranslateMode;
use godot::classes::{Label, LabelSettings, MeshInstance2D, StyleBoxFlat, Theme};
use godot::global::HorizontalAlignment;
use godot::prelude::*;

use super::drawing::Drawing;
use super::labels::{self, Screen};
use super::sketch::triangles;
use crate::support::convert::flatten;

/// A line is so many times thinner than the font is high.
const LINES_IN_A_LETTER: f32 = 5.0;

pub struct FlatSketch {
    /// It belongs where nothing transforms it.
    pub node: Gd<MeshInstance2D>,
    labels: Vec<Gd<Label>>,
    theme: Gd<Theme>,
    lettering: Gd<LabelSettings>,
    drawing: Drawing,
    /// The one that the nodes are made for.
    view: Option<(Transform2D, Screen)>,
}

impl FlatSketch {
    pub fn new() -> Self {
        let (mut plate, mut theme, mut lettering) = (StyleBoxFlat::new_gd(), Theme::new_gd(), LabelSettings::new_gd());
        plate.set_bg_color(labels::PLATE);
        theme.set_stylebox("normal", "Label", &plate);
        lettering.set_font(labels::font().as_ref());
        let mut node = MeshInstance2D::new_alloc();
        node.set_name("Lines");
        Self { node, labels: Vec::new(), theme, lettering, drawing: Drawing::default(), view: None }
    }

    /// It appears at the next `follow`.
    pub fn show(&mut self, drawing: Drawing) {
        (self.drawing, self.view) = (drawing, None);
    }

    /// `to_screen` takes metres to the screen's pixels.
    pub fn follow(&mut self, to_screen: Transform2D, screen: Screen) {
        // A game may free any node.
        if self.view.replace((to_screen, screen)) == Some((to_screen, screen)) || !self.node.is_instance_valid() {
            return;
        }
        self.draw_lines(to_screen, screen.font_size as f32 / LINES_IN_A_LETTER);
        let count = self.drawing.labels.len();
        self.labels.retain(Gd::is_instance_valid);
        self.labels.drain(count.min(self.labels.len())..).for_each(Gd::free);
        while self.labels.len() < count {
            let label = self.new_label();
            self.node.add_child(&label);
            self.labels.push(label);
        }
        self.lettering.set_font_size(screen.font_size);
        let places = screen.arrange(&self.drawing, |at| Some(to_screen * flatten(at)));
        for ((label, place), (_, text, color)) in self.labels.iter_mut().zip(places).zip(&self.drawing.labels) {
            label.set_text(text);
            label.set_self_modulate(labels::ink(*color));
            label.set_visible(place.is_some());
            if let Some(place) = place {
                label.set_position(place.position);
                label.set_size(place.size);
            }
        }
    }

    fn draw_lines(&mut self, to_screen: Transform2D, width: f32) {
        let (mut vertices, mut colors) = (Vec::new(), Vec::new());
        for &(ends, color) in &self.drawing.legs {
            let [from, to] = ends.map(|end| to_screen * flatten(end));
            let Some(along) = (to - from).try_normalized().filter(|along| along.is_finite()) else { continue };
            let side = along.orthogonal() * width / 2.0;
            let corners = [from - side, from + side, to + side, to - side];
            vertices.extend([0, 1, 2, 0, 2, 3].map(|corner| corners[corner]));
            colors.extend([color; 6]);
        }
        let colors = [(ArrayType::COLOR, PackedColorArray::from(colors).to_variant())];
        self.node.set_mesh(triangles(PackedVector2Array::from(vertices), &colors).as_ref());
    }

    fn new_label(&self) -> Gd<Label> {
        let mut label = Label::new_alloc();
        label.set_theme(&self.theme);
        label.set_label_settings(&self.lettering);
        label.set_horizontal_alignment(HorizontalAlignment::CENTER);
        label.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        label
    }
}
