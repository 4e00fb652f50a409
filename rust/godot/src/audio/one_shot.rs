//! What makes a one-shot differ from an emitter: only so many play at once, and none can play for ever.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Weak};

use godot::classes::AudioStream;
use godot::prelude::*;

use super::looping::interactive_length;
use super::shared_parameters::SharedParameters;
use crate::support::complain;
use crate::support::node_handle::Spatial;

/// Far more than anyone can tell apart, and as many as Godot mixes without strain.
const MAX_AT_ONCE: usize = 256;
/// A stream that never ends, such as a generator, is cut off after this long, or after four times its length.
const MIN_LIFETIME_SECONDS: f64 = 30.0;

thread_local! {
    /// Oldest first.
    static SOUNDING: RefCell<Vec<Weak<Rank>>> = const { RefCell::new(Vec::new()) };
}

/// Marks a sound as a one-shot, and counts it for as long as it exists. Make it on the main thread.
pub struct OneShot {
    rank: Arc<Rank>,
    /// It starts when it first enters the tree, and plays on when it is given another parent.
    pub has_begun: bool,
}

struct Rank {
    /// The bits of the gain with which the player hears it.
    level: AtomicU32,
    gives_way: AtomicBool,
    shared: Arc<SharedParameters>,
}

impl OneShot {
    pub fn new(level: f32, shared: Arc<SharedParameters>) -> Self {
        let rank = Arc::new(Rank { level: level.to_bits().into(), gives_way: false.into(), shared });
        SOUNDING.with_borrow_mut(|sounding| sounding.push(Arc::downgrade(&rank)));
        Self { rank, has_begun: false }
    }

    pub fn set_level(&self, level: f32) {
        self.rank.level.store(level.to_bits(), Relaxed);
    }

    /// Whether it has to end, to make room for louder ones.
    pub fn gives_way(&self) -> bool {
        self.rank.gives_way.load(Relaxed)
    }
}

impl Rank {
    fn level(&self) -> f32 {
        f32::from_bits(self.level.load(Relaxed))
    }
}

/// A one-shot at the top level does not move with its parent.
pub fn set_top_level(node: &mut Spatial, is_top_level: bool) {
    match node {
        Spatial::Solid(node) => node.set_as_top_level(is_top_level),
        Spatial::Flat(node) => node.set_as_top_level(is_top_level),
    }
}

/// How much of a one-shot's stream is played at the most.
pub fn lifetime_seconds(stream: &Gd<AudioStream>) -> f32 {
    interactive_length(stream).map_or(MIN_LIFETIME_SECONDS.max(4.0 * stream.get_length()), |length| length + 0.05)
        as f32
}

/// Whether a new one of this level would play, so that it is worth a node.
pub fn has_room_for(level: f32) -> bool {
    let is_full = SOUNDING.with_borrow(|sounding| {
        let as_loud = sounding.iter().filter_map(Weak::upgrade).filter(|rank| rank.level() >= level);
        sounding.len() >= MAX_AT_ONCE && as_loud.count() >= MAX_AT_ONCE
    });
    if is_full {
        note_loss(level);
    }
    !is_full
}

/// Once a tick: tells the quietest of those past the limit to give way.
pub fn keep_to_limit() {
    let surplus = SOUNDING.with_borrow_mut(|sounding| {
        sounding.retain(|rank| rank.strong_count() > 0);
        if sounding.len() <= MAX_AT_ONCE {
            return Vec::new();
        }
        let mut ranks: Vec<_> = sounding.iter().filter_map(Weak::upgrade).collect();
        ranks.sort_by(|a, b| b.level().total_cmp(&a.level()));
        let surplus = ranks.split_off(MAX_AT_ONCE.min(ranks.len()));
        *sounding = ranks.iter().map(Arc::downgrade).collect();
        surplus
    });
    for rank in surplus {
        rank.gives_way.store(true, Relaxed);
        rank.shared.wake();
        note_loss(rank.level());
    }
}

fn note_loss(level: f32) {
    if level > 0.0 {
        complain::warning(format!(
            "over {MAX_AT_ONCE} sounds of play_at() and play_one_shot() are playing at once, and only guards hear the \
             quietest. Play fewer or shorter ones."
        ));
    }
}
