//! The playback that wraps the user's and shapes its samples. It is the only code of ours on the audio thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::native::AudioFrame;
use godot::classes::{AudioServer, IAudioStreamPlayback};
use godot::meta::conv::RawPtr;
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

/// Only its shell (see `voice.rs`) holds it, and only from the audio thread, so its binding is never contended.
#[derive(GodotClass)]
#[class(no_init, internal, base = AudioStreamPlayback)]
pub struct HammeriteAudioMuffler {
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

#[godot_api]
impl IAudioStreamPlayback for HammeriteAudioMuffler {
    /// The feed was started on the main thread, as a plain player's is.
    fn start(&mut self, _from_position: f64) {}

    fn stop(&mut self) {}

    fn is_playing(&self) -> bool {
        self.tail != Some(0)
    }

    fn get_playback_position(&self) -> f64 {
        match &self.feed {
            Feed::Plain(reader) | Feed::Looped(reader) => reader.playback.get_playback_position(),
            Feed::Engine(..) | Feed::Tank(_) => 0.0,
        }
    }

    unsafe fn mix_rawptr(&mut self, buffer: RawPtr<*mut AudioFrame>, rate_scale: f32, frames: i32) -> i32 {
        // SAFETY: Godot lends `frames` initialised frames for this call, and a frame is two `f32`s.
        let buffer =
            unsafe { std::slice::from_raw_parts_mut(buffer.ptr().cast::<StereoSample>(), frames.max(0) as usize) };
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
        frames
    }
}

impl HammeriteAudioMuffler {
    /// Starts at the shared tone, and sets `ended` after its last sample.
    pub fn wrap(feed: Feed, shared: Arc<SharedParameters>, ended: Arc<AtomicBool>) -> Gd<Self> {
        let sample_rate = AudioServer::singleton().get_mix_rate();
        let shaper = Shaper::new(shared.tone(), sample_rate);
        let sender = Sender::new(&TANK_INPUTS, shared.sends(), sample_rate);
        let frames_left = f64::from(shared.lifetime_seconds() * sample_rate);
        Gd::from_object(Self { feed, shared, shaper, sender, frames_left, last: [0.0; 2], tail: None, ended })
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
