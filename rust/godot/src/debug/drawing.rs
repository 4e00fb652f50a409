//! Lines and labels in a level, in the core's metres: for `debug_draw` and the editor's preview, in 3D and in 2D.

use glam::Vec3;
use godot::prelude::*;
use hammerite_core::hearing::Verdict;

pub const HEARD: Color = Color::from_rgb(0.3, 1.0, 0.45);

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
    /// Straight lines. A later one lies on top of an earlier one.
    pub legs: Vec<([Vec3; 2], Color)>,
    pub labels: Vec<(Vec3, String, Color)>,
}

impl Drawing {
    pub fn line(&mut self, points: &[Vec3], color: Color) {
        self.legs.extend(points.windows(2).map(|leg| ([leg[0], leg[1]], color)));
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

    /// The label gives way to earlier ones.
    pub fn label(&mut self, at: Vec3, text: String, color: Color) {
        self.labels.push((at, text, color));
    }
}
