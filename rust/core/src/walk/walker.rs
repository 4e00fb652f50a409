//! Finds the walks from a sound to its ears, on any thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::anchors::Anchors;
use super::both_ends::BothEnds;
use super::layout::Layout;
use super::steps::Walk;
use super::wavefront::{Flood, Goal};
use crate::geometry::{Door, Obstacles, Request};

/// A search counts the way through the middle of a window, which can be so many metres too long.
const WINDOW_SLACK: f32 = 2.0;
const ROUNDING_SLACK: f32 = 0.01;

#[derive(Default)]
pub struct Walker {
    /// The memories that no thread is using.
    spare: Mutex<Vec<BothEnds>>,
    polygons_searched: AtomicU64,
}

impl Walker {
    /// For each ear: the cheapest walk, if that may be within its limit. All ends are in the open.
    pub fn walks(
        &self,
        layout: &Layout,
        request: &Request,
        obstacles: &Obstacles,
        doors: &[Door],
    ) -> Vec<Option<Walk>> {
        let anchors = |point| Anchors::of(point, &layout.mesh, obstacles);
        let ears: Vec<Anchors> = request.ears.iter().map(|ear| anchors(ear.position)).collect();
        let ears = ears.iter().zip(&request.ears).map(|(anchors, ear)| (anchors, ear.limit));
        self.walks_between(layout, &anchors(request.sound), ears, doors)
    }

    /// `walks`, for ends whose anchors are known. Each ear comes with its limit.
    pub fn walks_between<'a>(
        &self,
        layout: &Layout,
        sound: &Anchors,
        ears: impl Iterator<Item = (&'a Anchors, f32)>,
        doors: &[Door],
    ) -> Vec<Option<Walk>> {
        let slack = if layout.stops.is_empty() { ROUNDING_SLACK } else { WINDOW_SLACK };
        let (mut walks, mut open, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        for (anchors, limit) in ears {
            let straight = Walk::straight(layout, doors, [sound, anchors]);
            if straight.as_ref().is_none_or(|walk| walk.pays(doors)) {
                // A search goes by way of the anchors, which the route then leaves out.
                let limit = limit + slack + 2.0 * (aside(sound) + aside(anchors));
                goals.push(Goal { anchors, limit: straight.as_ref().map_or(limit, |walk| limit.min(walk.cost)) });
                open.push(walks.len());
            }
            walks.push(straight);
        }
        if !goals.is_empty() {
            let mut memory = self.spare.lock().pop().unwrap_or_default();
            let searched_before = memory.polygons_searched();
            for (at, found) in open.into_iter().zip(memory.search(layout, doors, sound, &goals)) {
                walks[at] = found.or(walks[at].take());
            }
            self.polygons_searched.fetch_add(memory.polygons_searched().saturating_sub(searched_before), Relaxed);
            self.spare.lock().push(memory);
        }
        walks
    }

    /// See [`Wavefront::flood`](super::wavefront::Wavefront::flood).
    pub fn flood(&self, layout: Arc<Layout>, sound: &Anchors, spent: f32, limit: f32, doors: &[Door]) -> Flood {
        let mut memory = self.spare.lock().pop().unwrap_or_default();
        let flood = memory.from_sound.flood(layout, doors, sound, spent, limit);
        self.spare.lock().push(memory);
        flood
    }

    /// How many polygons its searches have looked into so far.
    pub fn polygons_searched(&self) -> u64 {
        self.polygons_searched.load(Relaxed)
    }

    pub fn bytes(&self) -> usize {
        self.spare.lock().iter().map(BothEnds::bytes).sum()
    }
}

fn aside(anchors: &Anchors) -> f32 {
    anchors.places.iter().map(|&place| anchors.distance_to(place) as f32).fold(0.0, f32::max)
}
