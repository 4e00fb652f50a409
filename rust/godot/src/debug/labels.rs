//! Finds each label of a drawing a place on the screen where it covers no other.

use glam::Vec3;
use godot::classes::{Font, ThemeDb};
use godot::prelude::*;

use super::drawing::Drawing;

/// Behind each label, so that it can be read against any level.
pub const PLATE: Color = Color::from_rgba(0.03, 0.03, 0.05, 0.85);
/// A label that finds no room within so many rows above or below its point is left out.
const MAX_ROWS: u8 = 8;
/// In a game, the font is so many times smaller than the view is high.
const LINES_IN_A_VIEW: f32 = 42.0;
const SMALLEST_FONT: i32 = 8;

/// In pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Screen {
    pub size: Vector2,
    pub font_size: i32,
}

impl Screen {
    pub fn of_game(size: Vector2) -> Self {
        Self { size, font_size: ((size.y / LINES_IN_A_VIEW) as i32).max(SMALLEST_FONT) }
    }

    /// The plate of each label. None for one that has no room, or whose point is out of view.
    pub fn arrange(self, drawing: &Drawing, project: impl Fn(Vec3) -> Option<Vector2>) -> Vec<Option<Rect2>> {
        let (view, font) = (Rect2::new(Vector2::ZERO, self.size), font());
        let padding = Vector2::new(self.font_size as f32 * 0.6, 0.0);
        let mut plates: Vec<Option<Rect2>> = Vec::new();
        for (at, text, _) in &drawing.labels {
            let point = project(*at).filter(|&point| view.contains_point(point));
            let place = point.zip(font.as_ref()).and_then(|(point, font)| {
                let size = (font.get_string_size_ex(text).font_size(self.font_size).done() + padding).ceil();
                let is_free = |plate: &Rect2| !plates.iter().flatten().any(|other| other.intersects(*plate));
                self.places(point, size).find(is_free)
            });
            plates.push(place);
        }
        plates
    }

    /// The rows above and below a point that are in view, nearest first.
    fn places(self, point: Vector2, size: Vector2) -> impl Iterator<Item = Rect2> {
        let left = (point.x - size.x / 2.0).min(self.size.x - size.x).max(0.0);
        let rises = (1..=MAX_ROWS).flat_map(|row| [f32::from(row) + 0.25, -f32::from(row) - 0.25]);
        let tops = rises.map(move |rise| point.y - rise * (size.y + 2.0) - size.y / 2.0);
        tops.filter(move |&top| top >= 0.0 && top + size.y <= self.size.y)
            .map(move |top| Rect2::new(Vector2::new(left, top).round(), size))
    }
}

/// Godot's own, since a game's font may be made for titles.
pub fn font() -> Option<Gd<Font>> {
    ThemeDb::singleton().get_fallback_font()
}

/// Pale enough to be read on the plate.
pub fn ink(color: Color) -> Color {
    color.lightened(0.3)
}
