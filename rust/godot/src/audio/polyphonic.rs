//! Follows the sounds in an `AudioStreamPolyphonic`, which is how an animation's audio track plays its keys.
//!
//! Its playback tells of nothing, and only answers whether an id plays. An id is `slot << 32 | serial`. A new sound
//! takes the first free slot, and the next serial from 1 on.

use godot::classes::{AudioStreamPlayback, AudioStreamPlaybackPolyphonic};
use godot::prelude::*;

/// So many serials, and so many slots past the last one in use, are tried in each look.
const LOOK_AHEAD: i64 = 3;
/// Sounds that begin and end between two looks leave a gap in the serials. One this wide is crossed bit by bit.
const MAX_GAP: i64 = 96;

#[derive(Default)]
pub struct PolyphonicWatch {
    playback: Option<InstanceId>,
    sounding: Vec<i64>,
    last_serial: i64,
    /// How far past the last serial the search for the end of a gap has got.
    gap: i64,
}

impl PolyphonicWatch {
    pub fn is_sounding(&self) -> bool {
        !self.sounding.is_empty()
    }

    /// Returns whether a sound has begun since the last look.
    pub fn look(&mut self, playback: Option<&Gd<AudioStreamPlayback>>) -> bool {
        let id = playback.map(Gd::instance_id_unchecked);
        if id != self.playback {
            *self = Self { playback: id, ..Self::default() };
        }
        let Some(Ok(playback)) = playback.map(|playback| playback.clone().try_cast::<AudioStreamPlaybackPolyphonic>())
        else {
            return false;
        };
        let serial_before = self.last_serial;
        self.gap = self.gap % MAX_GAP + LOOK_AHEAD;
        while self.find_next(&playback, 0) || self.find_next(&playback, self.gap) {}
        self.sounding.retain(|&id| playback.is_stream_playing(id));
        self.last_serial != serial_before
    }

    /// Looks for a sound among the serials that follow the last one, after `skipped` of them.
    fn find_next(&mut self, playback: &Gd<AudioStreamPlaybackPolyphonic>, skipped: i64) -> bool {
        let slots = self.sounding.iter().map(|id| (id >> 32) + 1).max().unwrap_or(0) + LOOK_AHEAD;
        let first = self.last_serial + skipped + 1;
        for serial in first..first + LOOK_AHEAD {
            if let Some(id) = (0..slots).map(|slot| slot << 32 | serial).find(|&id| playback.is_stream_playing(id)) {
                self.sounding.push(id);
                self.last_serial = serial;
                return true;
            }
        }
        false
    }
}
