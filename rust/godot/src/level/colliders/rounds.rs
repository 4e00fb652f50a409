//! Chooses which bodies to look at in a frame. Nothing tells when one moves or is switched, and a level may have far
//! more than a frame has time for, so those near recent sounds and ears come first.

use glam::{IVec2, Vec3, Vec3Swizzles};
use hammerite_core::geometry::Bounds;
use rustc_hash::FxHashMap;

/// Sounds and ears are noted by squares of the plan this wide, and the bodies within as much again count as near.
const SQUARE: f32 = 16.0;
/// Past this many, the squares that have been quiet longest are forgotten.
const MAX_SQUARES: usize = 64;

/// Items that take turns, a bounded amount of work in each frame.
pub struct RoundRobin<T> {
    pub items: Vec<T>,
    next: usize,
    /// The work that may still be done. It is negative after an item that took more than there was.
    credit: isize,
    /// How many items are left of this frame's lap.
    left: usize,
}

impl<T> Default for RoundRobin<T> {
    fn default() -> Self {
        Self { items: Vec::new(), next: 0, credit: 0, left: 0 }
    }
}

impl<T: Copy> RoundRobin<T> {
    pub fn start_lap(&mut self, work: usize) {
        (self.credit, self.left) = (self.credit.min(0) + work as isize, self.items.len());
    }

    /// None when the lap is over or the work is spent.
    pub fn next_turn(&mut self) -> Option<T> {
        if self.credit <= 0 || self.left == 0 || self.items.is_empty() {
            return None;
        }
        (self.next, self.left) = ((self.next + 1) % self.items.len(), self.left - 1);
        Some(self.items[self.next])
    }

    pub fn charge(&mut self, work: usize) {
        self.credit -= work as isize;
    }
}

/// Where routes have lately been asked for. A still emitter asks only once, so a square stays until others crowd it out.
#[derive(Default)]
pub struct Neighbourhoods {
    /// Each with the latest point in it, and when that was noted.
    squares: FxHashMap<IVec2, (Vec3, u64)>,
}

impl Neighbourhoods {
    /// Returns the point's neighbourhood, if that is new.
    pub fn note(&mut self, point: Vec3, frame: u64) -> Option<Bounds> {
        let square = (point.xz() / SQUARE).floor().as_ivec2();
        self.squares.insert(square, (point, frame)).is_none().then(|| bounds_of(square))
    }

    /// Returns how many it has forgotten.
    pub fn forget_old_ones(&mut self) -> usize {
        let count = self.squares.len();
        if count > 2 * MAX_SQUARES {
            let mut frames: Vec<u64> = self.squares.values().map(|&(_, frame)| frame).collect();
            let oldest_kept = *frames.select_nth_unstable(MAX_SQUARES).1;
            self.squares.retain(|_, &mut (_, frame)| frame >= oldest_kept);
        }
        count - self.squares.len()
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.squares.values().map(|&(point, _)| point)
    }

    pub fn bounds(&self) -> impl Iterator<Item = Bounds> {
        self.squares.keys().copied().map(bounds_of)
    }
}

fn bounds_of(square: IVec2) -> Bounds {
    let corner =
        |offset: f32, y: f32| Vec3::new((square.x as f32 + offset) * SQUARE, y, (square.y as f32 + offset) * SQUARE);
    Bounds::of([corner(-1.0, f32::MIN), corner(2.0, f32::MAX)])
}
