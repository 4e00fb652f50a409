//! One caption on the screen: an arrow and a label.

use godot::classes::control::{MouseFilter, SizeFlags};
use godot::classes::node::AutoTranslateMode;
use godot::classes::{Control, HBoxContainer, Label, PanelContainer, Polygon2D};
use godot::prelude::*;

use super::topic::{Topic, View};

/// An arrow that points up, in font sizes.
const ARROW: [(f32, f32); 7] =
    [(0.0, -0.65), (0.42, -0.05), (0.12, -0.05), (0.12, 0.6), (-0.12, 0.6), (-0.12, -0.05), (-0.42, -0.05)];
const FAINTEST_ARROW: f32 = 0.45;

pub struct Line {
    pub panel: Gd<PanelContainer>,
    pub label: Gd<Label>,
    pub arrow: Gd<Polygon2D>,
    pub topic: Topic,
    /// Seconds since it was last heard.
    pub age: f64,
    arrow_box: Gd<Control>,
}

impl Line {
    pub fn new(topic: Topic) -> Self {
        let (mut panel, mut row) = (PanelContainer::new_alloc(), HBoxContainer::new_alloc());
        let (mut arrow_box, arrow, mut label) = (Control::new_alloc(), Polygon2D::new_alloc(), Label::new_alloc());
        panel.set_theme_type_variation("HammeriteAudioCaptionPanel");
        panel.set_h_size_flags(SizeFlags::SHRINK_CENTER);
        // A plain label has no BBCode, and its text has been translated piece by piece.
        label.set_theme_type_variation("HammeriteAudioCaption");
        label.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        arrow_box.add_child(&arrow);
        row.add_child(&arrow_box);
        row.add_child(&label);
        panel.add_child(&row);
        for mut control in [panel.clone().upcast::<Control>(), row.upcast(), arrow_box.clone()] {
            control.set_mouse_filter(MouseFilter::IGNORE);
        }
        Self { panel, label, arrow, topic, age: 0.0, arrow_box }
    }

    /// False once a game has freed one of its nodes.
    pub fn is_whole(&self) -> bool {
        self.label.is_instance_valid() && self.arrow.is_instance_valid()
    }

    /// The arrow takes the label's size and colour.
    pub fn aim(&mut self, view: &View) {
        self.arrow.set_rotation(self.topic.angle(view));

        let size = self.label.get_theme_font_size("font_size") as f32;
        let mut color = self.label.get_theme_color("font_color");
        color.a *= FAINTEST_ARROW.lerp(1.0, self.topic.clarity);
        self.arrow_box.set_custom_minimum_size(Vector2::splat(1.4 * size));
        self.arrow.set_position(self.arrow_box.get_size() / 2.0);
        self.arrow.set_polygon(&ARROW.iter().map(|&(x, y)| Vector2::new(x, y) * size).collect());
        self.arrow.set_color(color);
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        // Freeing it at once could run a script while the captions are borrowed.
        if self.panel.is_instance_valid() {
            self.panel.queue_free();
        }
    }
}
