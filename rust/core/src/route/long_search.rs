//! A search of the mesh that is spread over several ticks, ahead of the routes that then take their walks from it.
//!
//! It only saves time. If the mesh, a portal or an end changes meanwhile, the routes search for themselves.

use std::sync::{Arc, Weak};

use super::anchors::Anchors;
use super::both_ends::{BothEnds, Task};
use super::layout::Layout;
use super::walk::Walk;
use super::wavefront::Goal;
use crate::geometry::Door;
use crate::mesh::Mesh;

#[derive(Default)]
pub struct LongSearch {
    /// Its own, since other searches come in between.
    pub finder: BothEnds,
    question: Option<Question>,
    /// For each ear of the question, once the search is done.
    walks: Option<Vec<Option<Walk>>>,
}

/// A `Task` that outlasts its tick.
struct Question {
    mesh: Weak<Mesh>,
    layout_version: u64,
    doors: Arc<Vec<Door>>,
    sound: Anchors,
    /// Each with its limit.
    ears: Vec<(Anchors, f32)>,
}

impl LongSearch {
    pub fn begin(&mut self, layout: &Layout, doors: &Arc<Vec<Door>>, sound: &Anchors, goals: &[Goal]) {
        self.finder.begin(Task { layout, doors, sound, goals });
        self.walks = None;
        self.question = Some(Question {
            mesh: Arc::downgrade(&layout.mesh),
            layout_version: layout.version,
            doors: doors.clone(),
            sound: sound.clone(),
            ears: goals.iter().map(|goal| (goal.anchors.clone(), goal.limit)).collect(),
        });
    }

    /// Looks into about so many more polygons. Returns whether there is nothing more to do.
    pub fn go_on(&mut self, layout: &Layout, max_visits: u64) -> bool {
        let question = self.question.as_ref().filter(|question| question.is_about(layout) && self.walks.is_none());
        let Some(Question { doors, sound, ears, .. }) = question else { return true };
        let goals: Vec<_> = ears.iter().map(|(anchors, limit)| Goal { anchors, limit: *limit }).collect();
        let task = Task { layout, doors, sound, goals: &goals };
        self.walks = self.finder.run(task, max_visits).then(|| self.finder.walks(task));
        self.walks.is_some()
    }

    /// What a search for this goal would find. None if this one cannot tell.
    pub fn answer(&self, layout: &Layout, doors: &[Door], sound: &Anchors, goal: Goal) -> Option<Option<Walk>> {
        let (question, walks) = self.question.as_ref().zip(self.walks.as_ref())?;
        // A list of doors that is held is copied before it is changed, so the same address means the same doors.
        if !(question.sound == *sound && question.is_about(layout) && std::ptr::eq(doors, &question.doors[..])) {
            return None;
        }
        let ear = question.ears.iter().position(|(anchors, limit)| anchors == goal.anchors && *limit >= goal.limit)?;
        Some(walks[ear].clone().filter(|walk| walk.cost < goal.limit))
    }
}

impl Question {
    fn is_about(&self, layout: &Layout) -> bool {
        self.mesh.as_ptr() == Arc::as_ptr(&layout.mesh) && self.layout_version == layout.version
    }
}
