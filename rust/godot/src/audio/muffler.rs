//! Reads one voice's feed on the audio thread, and shapes its samples.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::AudioServer;
use godot::prelude::*;
use hammerite_core::playback::{BLOCK_FRAMES, Sender, Shaper, StereoSample};

use super::program::Feed;
use super::shared_parameters::{SharedParameters, TANK_INPUTS};

/// Blocks after the stream's end, in which its last sample and the filter die away.
const TAIL_BLOCKS: u8 = 4;
/// Decoding takes time in proportion to the pitch, and the audio thread has little.
pub const MAX_RATE: f32 = 64.0;
/// A voice that all but stands still uses up its lifetime as if it played at this rate.
const MIN_AGEING_RATE: f32 = 0.05;

pub struct Muffler {
    feed: Feed,
    shared: Arc<SharedParameters>,
    shaper: Shaper,
    sender: Sender,
    /// Of the stream, until it is cut off. Counting them here leaves out the time in which it is paused.
    frames_left: f64,
    last: StereoSample,
    /// Blocks left, once the stream has ended.
    tail: Option<u8>,
    ended: Arc<AtomicBool>,
}

impl Muffler {
    /// Starts at the shared tone, and sets `ended` after its last sample.
    pub fn new(feed: Feed, shared: Arc<SharedParameters>, ended: Arc<AtomicBool>) -> Self {
        let sample_rate = AudioServer::singleton().get_mix_rate();
        let shaper = Shaper::new(shared.tone(), sample_rate);
        let sender = Sender::new(&TANK_INPUTS, shared.sends(), sample_rate);
        let frames_left = f64::from(shared.lifetime_seconds() * sample_rate);
        Self { feed, shared, shaper, sender, frames_left, last: [0.0; 2], tail: None, ended }
    }

    /// Returns how many frames it has filled: all, or none once it has ended.
    pub fn mix(&mut self, buffer: &mut [StereoSample], rate_scale: f32) -> usize {
        if self.tail == Some(0) {
            buffer.fill([0.0; 2]);
            self.ended.store(true, Ordering::Release);
            self.shared.wake();
            return 0;
        }
        for block in buffer.chunks_mut(BLOCK_FRAMES) {
            let pitch = self.shaper.glide(self.shared.tone(), block.len());
            self.fill(block, (rate_scale * pitch).min(MAX_RATE));
            self.shaper.shape(block);
            self.sender.send(block, self.shared.sends());
        }
        buffer.len()
    }

    fn fill(&mut self, block: &mut [StereoSample], rate: f32) {
        let mut filled = 0;
        if self.tail.is_none() && self.frames_left > 0.0 {
            self.frames_left -= f64::from(block.len() as f32 * rate.clamp(MIN_AGEING_RATE, 1.0));
            filled = self.feed.read(block, rate, &self.shared);
        }
        if let Some(&last) = block[..filled].last() {
            self.last = last;
        }
        if filled < block.len() && !matches!(self.feed, Feed::Looped(_)) {
            self.tail = Some(self.tail.map_or(TAIL_BLOCKS, |left| left.saturating_sub(1)));
        }
        // A stream that ends away from zero must not click.
        for frame in &mut block[filled..] {
            self.last = self.last.map(|sample| if sample.abs() > 1.0e-6 { sample * 0.97 } else { 0.0 });
            *frame = self.last;
        }
    }
}
