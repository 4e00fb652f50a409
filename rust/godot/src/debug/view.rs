//! The manager's `debug_draw`: a hidden child that draws what has lately become of each sound, and the doors that were found.

use glam::Vec3;
use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{CanvasItem, CanvasLayer};
use godot::prelude::*;
use hammerite_core::hearing::{Outcome, Verdict};

use super::drawing::{Drawing, HEARD, color_of};
use super::flat_sketch::FlatSketch;
use super::labels::Screen;
use super::sketch::Sketch;
use crate::support::convert::flatten;
use crate::support::space::Dimension;
use crate::world::map::Map;
use crate::world::map_handle::MapHandle;

/// In the map's time, so that a paused game keeps its drawing.
const SECONDS_SHOWN: f64 = 2.0;
const MAX_SHOWN: usize = 128;
const MAX_LABELS_AT_AN_EAR: usize = 3;
/// More doors than this get only their outlines.
const MAX_NAMED_DOORS: usize = 64;
const DOOR: Color = Color::from_rgb(0.2, 0.9, 0.9);
const ARROW_LENGTH: f32 = 1.8;
const PERCEIVED: Color = Color::from_rgb(1.0, 0.8, 0.1);
/// Over the level, where no `CanvasModulate` darkens it, and over most games' own layers.
const CANVAS_LAYER: i32 = 100;

enum AnySketch {
    Solid(Sketch),
    Flat(FlatSketch),
}

#[derive(GodotClass)]
#[class(no_init, internal, base = Node)]
pub struct HammeriteAudioDebugView {
    map: MapHandle,
    /// None while it is being shown.
    sketch: Option<AnySketch>,
    /// Newest first, each with the time at which it came.
    shown: Vec<(Outcome, f64)>,
    /// The doors that were found, by their names and corners, and the version of the level that they are of.
    doors: Vec<(String, [Vec3; 4])>,
    level_version: u64,
    base: Base<Node>,
}

#[godot_api]
impl INode for HammeriteAudioDebugView {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::INTERNAL_PROCESS
            && let Some((has_news, units)) = self.map.clone().with(|map| (self.take_news(map), map.host.units))
            && let Some(mut sketch) = self.sketch.take()
        {
            let (drawing, view) = (has_news.then(|| self.draw()), self.to_gd().upcast());
            // Showing adds and removes labels, and the tree's signals may then bring this node a notification.
            let unborrowed = self.base_mut();
            sketch.show(drawing, &view, flatten(units.per_metre_by_axis()));
            drop(unborrowed);
            self.sketch = Some(sketch);
        }
    }
}

impl AnySketch {
    /// With no new drawing, it only follows the camera.
    fn show(&mut self, drawing: Option<Drawing>, view: &Gd<Node>, pixels_per_metre: Vector2) {
        let Some(viewport) = view.get_viewport() else { return };
        let screen = Screen::of_game(viewport.get_visible_rect().size);
        match self {
            Self::Solid(sketch) => {
                if let Some(drawing) = drawing {
                    sketch.show(drawing);
                }
                if viewport.is_instance_valid()
                    && let Some(camera) = viewport.get_camera_3d()
                {
                    sketch.follow(&camera, screen);
                }
            }
            Self::Flat(sketch) => {
                if let Some(drawing) = drawing {
                    sketch.show(drawing);
                }
                if let Some(manager) = view.get_parent().and_then(|parent| parent.try_cast::<CanvasItem>().ok()) {
                    sketch.follow(manager.get_canvas_transform().scaled_local(pixels_per_metre), screen);
                }
            }
        }
    }
}

impl HammeriteAudioDebugView {
    pub fn new(map: MapHandle) -> Gd<Self> {
        let (child, sketch): (Gd<Node>, _) = if map.dimension() == Dimension::Flat {
            let (mut layer, sketch) = (CanvasLayer::new_alloc(), FlatSketch::new());
            layer.set_name("Layer");
            layer.set_layer(CANVAS_LAYER);
            layer.add_child(&sketch.node);
            (layer.upcast(), AnySketch::Flat(sketch))
        } else {
            let sketch = Sketch::new();
            (sketch.node.clone().upcast(), AnySketch::Solid(sketch))
        };
        let (shown, doors, level_version) = Default::default();
        let mut view = Gd::from_init_fn(|base| Self { map, sketch: Some(sketch), shown, doors, level_version, base });
        view.set_name("DebugDraw");
        view.add_child(&child);
        // Turns can be taken while the tree is paused.
        view.set_process_mode(ProcessMode::ALWAYS);
        view.set_process_internal(true);
        view
    }

    /// Returns whether the drawing is out of date.
    fn take_news(&mut self, map: &mut Map) -> bool {
        let (now, before) = (map.hearing.now(), self.shown.len());
        self.shown.retain(|(_, since)| (0.0..SECONDS_SHOWN).contains(&(now - since)));
        let news = map.hearing.trace.as_mut().map(std::mem::take).unwrap_or_default();
        let has_changed = !news.is_empty() || self.shown.len() != before;
        // A walker's next step takes the place of the last.
        let subject = |it: &Outcome| (it.listener, it.emitter.ok_or(it.sound));
        for outcome in news {
            self.shown
                .retain(|(old, _)| subject(old) != subject(&outcome) || old.sound_type.name != outcome.sound_type.name);
            self.shown.insert(0, (outcome, now));
            self.shown.truncate(MAX_SHOWN);
        }
        self.take_doors(map) || has_changed
    }

    /// Returns whether they are other doors than before.
    fn take_doors(&mut self, map: &Map) -> bool {
        let Some(level) = map.host.level.as_ref().filter(|level| level.version() != self.level_version) else {
            return false;
        };
        self.level_version = level.version();
        let doors: Vec<_> =
            level.found_doors().map(|(leaves, corners)| (leaves[0].get_name().to_string(), corners)).collect();
        std::mem::replace(&mut self.doors, doors) != self.doors
    }

    fn draw(&self) -> Drawing {
        let mut drawing = Drawing::default();
        for (number, (outcome, _)) in self.shown.iter().enumerate() {
            let color = color_of(&outcome.verdict);
            match &outcome.route {
                Some(route) if outcome.perceived.is_none() => drawing.line(&route.points, color.with_alpha(0.7)),
                None if outcome.verdict == Verdict::NoRoute => {
                    drawing.line(&[outcome.sound, outcome.ear], color.with_alpha(0.25));
                }
                _ => {}
            }
            drawing.cross(outcome.sound, color);
            let mut newer = self.shown[..number].iter().filter(|(other, _)| other.listener == outcome.listener);
            if newer.clone().count() < MAX_LABELS_AT_AN_EAR {
                let name = &outcome.sound_type.name;
                let ear = newer.next().map_or(outcome.ear, |(newest, _)| newest.ear);
                drawing.label(ear, format!("{name}: {}", outcome.verdict.brief()), color);
            }
        }
        for (name, [a, b, c, d]) in &self.doors {
            drawing.line(&[*a, *b, *c, *d, *a], DOOR);
            if self.doors.len() <= MAX_NAMED_DOORS {
                drawing.label(a.midpoint(*c), format!("door: {name}"), DOOR);
            }
        }
        // What was heard comes last, and so lies on top.
        for (outcome, _) in self.shown.iter().filter(|(outcome, _)| outcome.perceived.is_some()) {
            if let Some(route) = &outcome.route {
                drawing.line(&route.points, HEARD);
            }
        }
        for (Outcome { ear, route, perceived, .. }, _) in &self.shown {
            if let Some((truth, perceived)) = route.as_ref().and_then(|route| route.direction()).zip(*perceived) {
                drawing.arrow(*ear, truth * ARROW_LENGTH, Color::WHITE);
                drawing.arrow(*ear, perceived * ARROW_LENGTH * 0.8, PERCEIVED);
            }
        }
        drawing
    }
}
