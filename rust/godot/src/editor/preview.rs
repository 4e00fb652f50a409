//! The earshot preview of one of the editor's views.

use std::time::{Duration, Instant};

use godot::prelude::*;

use super::census::{Census, types_of};
use super::earshot::Earshot;
use super::nodes::area_number_of;
use super::overlay::Overlay;
use super::storeys;
use super::subject::{self, Kind, Question};
use super::toolbar::{Storey, Toolbar};
use crate::support::convert::flatten;
use crate::support::space::Dimension;
use crate::world::map_handle::MapHandle;
use crate::world::registry;

pub struct Preview {
    pub dimension: Dimension,
    pub overlay: Overlay,
    pub toolbar: Toolbar,
    subject: Option<Gd<Node>>,
    earshot: Option<Earshot>,
    /// The storey that the earshot has been painted for.
    painted: Option<Storey>,
    hearers: usize,
}

impl Preview {
    pub fn new(dimension: Dimension) -> Self {
        let (mut overlay, toolbar) = (Overlay::new(dimension), Toolbar::new(dimension));
        overlay.set_visible(false);
        Self { dimension, overlay, toolbar, subject: None, earshot: None, painted: None, hearers: 0 }
    }

    pub fn follow(&mut self, census: &Census, selected: &[Gd<Node>], delta: f64) {
        self.follow_selection(census, selected);
        self.toolbar.node.set_visible(self.subject.is_some());
        let status = match self.subject.clone() {
            Some(subject) => self.show(&subject, census, delta),
            None => Err(""),
        };
        if status.is_err() {
            self.earshot = None;
            self.overlay.set_visible(false);
        }
        self.toolbar.say(status.as_deref().unwrap_or_else(|why| why));
    }

    fn follow_selection(&mut self, census: &Census, selected: &[Gd<Node>]) {
        self.subject.take_if(|node| !node.is_instance_valid() || !node.is_inside_tree());
        if self.subject.is_none() {
            self.toolbar.unpin();
        }
        if self.toolbar.is_pinned() {
            return;
        }
        // The subject stays while a door or the manager is selected, so that their sliders can be tried on it.
        let bears_on_it = selected.first().is_some_and(|node| {
            let is_in_it = |portal: &&Gd<Node>| *portal == node || node.is_ancestor_of(*portal);
            census.managers.contains(node) || census.portals.iter().filter(is_in_it).count() == 1
        });
        let chosen = subject::among(selected, census).filter(|node| Dimension::of(node) == self.dimension);
        if chosen.is_some() || !bears_on_it {
            if chosen != self.subject {
                self.toolbar.forget_storey();
            }
            self.subject = chosen;
        }
    }

    /// The toolbar's status, or why there is nothing to show.
    fn show(&mut self, subject: &Gd<Node>, census: &Census, delta: f64) -> Result<String, &'static str> {
        let name = self.toolbar.choose(types_of(subject));
        if !self.toolbar.is_on() {
            return Err("");
        }
        let map = registry::map_of(subject).ok_or("this scene has no manager")?;
        let question = match area_number_of(subject) {
            Some(number) => Question::about_area(subject, number, &map)?,
            None => Question::new(subject, name.as_deref().ok_or("it has no sound type")?, &map, census)?,
        };
        let (kind, reach, strength) = (question.kind, question.reach(), question.sound_type.strength);
        // A third of a frame, so that a drag stays smooth and a slow machine still gets there.
        let until = Instant::now() + Duration::from_secs_f64((delta / 3.0).clamp(0.006, 0.05));
        let units = question.units;
        let is_done = self.work_on(question, subject, &map, until);
        self.paint();
        self.overlay.follow_view(flatten(units.per_metre_by_axis()));
        let name = name.unwrap_or_default();
        let status = match kind {
            Kind::Emitter => format!("{name}: {reach:.1} m, heard by {}", self.hearers),
            Kind::Receiver => format!("{name}: {reach:.1} m"),
            Kind::NoiseArea(_) => format!("noise of {strength:.0}"),
        };
        Ok(if is_done { status } else { status + "…" })
    }

    /// Returns whether the picture is final.
    fn work_on(&mut self, question: Question, subject: &Gd<Node>, map: &MapHandle, until: Instant) -> bool {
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
                self.overlay.draw(drawing);
                self.hearers = hearers;
            }
            self.earshot = map.with(|map| Earshot::new(question, is_fine, map));
            self.painted = None;
        }
        if let Some(earshot) = &mut self.earshot {
            map.with(|map| earshot.measure(map, until));
        }
        false
    }

    /// When a pass has ended, or the user has chosen another storey.
    fn paint(&mut self) {
        let Some(earshot) = self.earshot.as_ref().filter(|earshot| earshot.is_done()) else { return };
        if self.painted == Some(self.toolbar.storey()) {
            return;
        }
        let heights = storeys::heights_of(&earshot.floor);
        self.toolbar.offer_storeys(&heights);
        let storey = self.toolbar.storey();
        let height = match storey {
            Storey::Own => Some(earshot.question.center.y),
            Storey::At(height) => Some(height),
            Storey::All => None,
        };
        self.overlay.paint(earshot, height.map(|height| storeys::triangles_at(height, &heights, &earshot.floor)));
        self.overlay.set_visible(true);
        self.painted = Some(storey);
    }
}
