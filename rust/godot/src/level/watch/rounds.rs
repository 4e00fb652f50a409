//! Chooses which pieces to look at in a frame. A level may have far more than a frame has time for, so they stand in three
//! rings round the recent sounds and ears, and the nearer ones get their turns more often.

use glam::{IVec2, Vec3, Vec3Swizzles};
use hammerite_core::geometry::{Bounds, BoundsTree};
use rustc_hash::{FxHashMap, FxHashSet};

/// A frame has so many for the near ring, in glances at a plain body.
pub const NEAR_LOOKS: usize = 128;
/// Playback alone takes only so many of the near looks, since it takes several ticks to follow a change anyway.
pub const NEAR_LOOKS_FOR_PLAYBACK: usize = 32;
/// A question after a silence makes up for at most so many.
pub const MAX_OWED_LOOKS: usize = 2048;
/// For the near and the middle ring: ends are noted by squares of the plan this wide, and the ring reaches as far again.
const SQUARES: [f32; 2] = [16.0, 64.0];
/// Past this many, the squares that have been quiet longest are forgotten.
const MAX_SQUARES: usize = 64;
/// The rings are drawn up again after so much turnover, and a sixteenth of the pieces, since that takes a pass over all.
const MIN_TURNOVER: usize = 48;

/// The far one holds all pieces.
#[derive(Clone, Copy)]
pub enum Ring {
    Near,
    Middle,
    Far,
}

pub struct Rounds {
    /// By ring: its pieces, in turn and as a set. The turns may still list those that have gone.
    turns: [RoundRobin<u32>; 3],
    members: [FxHashSet<u32>; 3],
    neighbourhoods: [Neighbourhoods; 2],
    /// How many pieces and squares have come or gone since the rings were drawn up. Until they are again, they hold more
    /// than they need, but never less.
    turnover: usize,
    /// That of the last frame.
    tick: u64,
    /// The near looks that frames have put off.
    pub owed_looks: usize,
}

impl Ring {
    /// In glances at a plain body.
    pub fn looks_per_frame(self) -> usize {
        [NEAR_LOOKS, 64, 16][self as usize]
    }
}

impl Default for Rounds {
    fn default() -> Self {
        let (turns, members, turnover, tick, owed_looks) = Default::default();
        let neighbourhoods = SQUARES.map(|width| Neighbourhoods { width, squares: FxHashMap::default() });
        Self { turns, members, neighbourhoods, turnover, tick, owed_looks }
    }
}

impl Rounds {
    pub fn of(&mut self, ring: Ring) -> &mut RoundRobin<u32> {
        &mut self.turns[ring as usize]
    }

    /// One whose place is not known yet counts as near.
    pub fn add(&mut self, piece: u32, place: Option<Bounds>) {
        let is_in = |it: &Neighbourhoods| place.is_none_or(|place| it.touch(place));
        let nearest = self.neighbourhoods.iter().position(is_in).unwrap_or(Ring::Far as usize);
        [nearest, Ring::Far as usize].into_iter().for_each(|ring| self.join(ring, piece));
        self.turnover += 1;
    }

    /// Its turns pass to the next piece that gets its number.
    pub fn remove(&mut self) {
        self.turnover += 1;
    }

    pub fn count_as_near(&mut self, piece: u32) {
        self.join(Ring::Near as usize, piece);
    }

    pub fn is_near(&self, bounds: Bounds) -> bool {
        self.neighbourhoods[Ring::Near as usize].touch(bounds)
    }

    /// Returns the pieces near the point, unless another end has lately been there.
    pub fn note_end<T>(&mut self, point: Vec3, pieces: &BoundsTree<T>) -> Option<Vec<u32>> {
        let [near, _] = [Ring::Near, Ring::Middle].map(|ring| {
            let neighbourhoods = &mut self.neighbourhoods[ring as usize];
            let within = pieces.within(neighbourhoods.note(point, self.tick)?);
            self.turnover += neighbourhoods.forget_old_ones();
            within.iter().for_each(|&piece| self.join(ring as usize, piece));
            Some(within)
        });
        near
    }

    pub fn recent_ends(&self) -> impl Iterator<Item = Vec3> {
        self.neighbourhoods[Ring::Near as usize].squares.values().map(|&(point, _)| point)
    }

    /// Returns whether the rings are due to be drawn up.
    pub fn begin_frame(&mut self, tick: u64, piece_count: usize) -> bool {
        let frames = (tick - std::mem::replace(&mut self.tick, tick)).max(1) as usize;
        self.owed_looks = (self.owed_looks + frames * Ring::Near.looks_per_frame()).min(MAX_OWED_LOOKS);
        self.turnover > MIN_TURNOVER + piece_count / 16
    }

    /// `is_wanted` says which pieces are in the near ring wherever they are.
    pub fn draw_up<T>(&mut self, pieces: &BoundsTree<T>, is_wanted: impl Fn(u32) -> bool) {
        let all = || pieces.iter().map(|(piece, _)| piece);
        let [mut near, mut middle] = self.neighbourhoods.each_ref().map(|neighbourhoods| {
            FxHashSet::from_iter(neighbourhoods.bounds().flat_map(|bounds| pieces.within(bounds)))
        });
        near.extend(all().filter(|&piece| is_wanted(piece)));
        middle.retain(|piece| !near.contains(piece));
        self.members = [near, middle, all().collect()];
        for (turns, members) in self.turns.iter_mut().zip(&self.members) {
            turns.items = all().filter(|piece| members.contains(piece)).collect();
        }
        self.turnover = 0;
    }

    fn join(&mut self, ring: usize, piece: u32) {
        let is_nearer = ring == Ring::Middle as usize && self.members[Ring::Near as usize].contains(&piece);
        if !is_nearer && self.members[ring].insert(piece) {
            self.turns[ring].items.push(piece);
        }
    }
}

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
struct Neighbourhoods {
    width: f32,
    /// Each with the latest point in it, and the tick in which that was noted.
    squares: FxHashMap<IVec2, (Vec3, u64)>,
}

impl Neighbourhoods {
    /// Returns the point's neighbourhood, if that is new.
    fn note(&mut self, point: Vec3, tick: u64) -> Option<Bounds> {
        let square = (point.xz() / self.width).floor().as_ivec2();
        self.squares.insert(square, (point, tick)).is_none().then(|| self.bounds_of(square))
    }

    /// Returns how many it has forgotten.
    fn forget_old_ones(&mut self) -> usize {
        let count = self.squares.len();
        if count > 2 * MAX_SQUARES {
            let mut ticks: Vec<u64> = self.squares.values().map(|&(_, tick)| tick).collect();
            let oldest_kept = *ticks.select_nth_unstable(MAX_SQUARES).1;
            self.squares.retain(|_, &mut (_, tick)| tick >= oldest_kept);
        }
        count - self.squares.len()
    }

    fn touch(&self, bounds: Bounds) -> bool {
        self.bounds().any(|near| near.touches(bounds))
    }

    fn bounds(&self) -> impl Iterator<Item = Bounds> {
        self.squares.keys().map(|&square| self.bounds_of(square))
    }

    fn bounds_of(&self, square: IVec2) -> Bounds {
        let corner = |offset: f32| (Vec3::new(square.x as f32, 0.0, square.y as f32) + offset) * self.width;
        Bounds::of([corner(-1.0), corner(2.0)]).at_any_height()
    }
}
