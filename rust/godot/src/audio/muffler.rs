//! Reads one voice's feed on the audio thread, and takes its samples through the stages of playback.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::native::AudioFrame;
use godot::classes::{AudioServer, IAudioStreamPlayback};
use godot::meta::conv::RawPtr;
use godot::prelude::*;
use hammerite_core::playback::{BLOCK_FRAMES, Binaural, Flight, Meter, Sender, Shaper, Sides, StereoSample};

use super::echo_feed::EchoFeed;
use super::mix_clock;
use super::program::Feed;
use super::shared_parameters::{SharedParameters, TANK_INPUTS};
use super::start_signal::StartSignal;

/// Blocks after the stream's end, in which its last sample and the filter die away.
const TAIL_BLOCKS: u8 = 4;
/// What is left of that last sample after each frame.
const TAIL_DECAY: f32 = 0.97;
/// A voice that is stopped in flight fades over so many frames, as Godot fades any other.
const STOP_FRAMES: f32 = 512.0;
/// Decoding takes time in proportion to the pitch, and the audio thread has little.
pub const MAX_RATE: f32 = 64.0;
/// A voice that all but stands still uses up its lifetime as if it played at this rate.
const MIN_AGEING_RATE: f32 = 0.05;

/// What a voice and its muffler tell each other.
#[derive(Default)]
pub struct Progress {
    /// What it waits for, if it is to start together with others.
    pub signal: Option<Arc<StartSignal>>,
    /// The voice is to read no more of its feed.
    pub is_stopped: AtomicBool,
    /// The feed is over, though some of it may still be in flight.
    pub has_ended: AtomicBool,
}

#[derive(GodotClass)]
#[class(no_init, internal, base = AudioStreamPlayback)]
pub struct HammeriteAudioMuffler {
    feed: Feed,
    shared: Arc<SharedParameters>,
    progress: Arc<Progress>,
    meter: Meter,
    flight: Option<Flight>,
    shaper: Shaper,
    /// Of the dry sound, and of the shaped one.
    senders: [Sender; 2],
    echoes: EchoFeed,
    binaural: Binaural,
    sides: Sides,
    /// Of the stream, until it is cut off. Counting them here leaves out the time in which it is paused.
    frames_left: f64,
    /// Falls from 1 to 0 once the voice is stopped.
    fade: f32,
    last: StereoSample,
    /// Blocks left, once the stream has ended.
    tail: Option<u8>,
}

#[godot_api]
impl IAudioStreamPlayback for HammeriteAudioMuffler {
    /// The feed was started on the main thread, as a plain player's is.
    fn start(&mut self, _from: f64) {}

    fn stop(&mut self) {}

    unsafe fn mix_rawptr(&mut self, buffer: RawPtr<*mut AudioFrame>, rate_scale: f32, frames: i32) -> i32 {
        // SAFETY: Godot lends so many initialised frames for this call, and a frame is two `f32`s.
        let buffer = unsafe { std::slice::from_raw_parts_mut(buffer.ptr().cast(), frames.max(0) as usize) };
        self.mix(buffer, rate_scale) as i32
    }
}

impl HammeriteAudioMuffler {
    /// Starts at the shared tone.
    pub fn new(feed: Feed, shared: Arc<SharedParameters>, progress: Arc<Progress>) -> Self {
        let sample_rate = AudioServer::singleton().get_mix_rate();
        Self {
            feed,
            meter: Meter::default(),
            flight: shared.flight_seconds().map(|seconds| Flight::new(seconds, sample_rate)),
            shaper: Shaper::new(shared.tone(), sample_rate),
            senders: shared.sends().map(|sends| Sender::new(&TANK_INPUTS, sends, sample_rate)),
            echoes: EchoFeed::new(&shared, sample_rate),
            binaural: Binaural::new(shared.aim(), sample_rate),
            sides: Sides::new(shared.sides(), sample_rate),
            frames_left: f64::from(shared.lifetime_seconds() * sample_rate),
            fade: 1.0,
            last: [0.0; 2],
            tail: None,
            shared,
            progress,
        }
    }

    pub fn has_flight(&self) -> bool {
        self.flight.is_some()
    }

    /// Returns how many frames it has filled: all, or none once it has ended.
    fn mix(&mut self, buffer: &mut [StereoSample], rate_scale: f32) -> usize {
        mix_clock::note_mix();
        if self.progress.signal.as_ref().is_some_and(|signal| !signal.lets_start()) {
            buffer.fill([0.0; 2]);
            return buffer.len();
        }
        if self.tail == Some(0) {
            self.progress.has_ended.store(true, Ordering::Release);
            self.shared.wake();
            if self.flight.as_mut().is_none_or(Flight::land) {
                buffer.fill([0.0; 2]);
                return 0;
            }
        }
        let (tone, aim, [dry_sends, shaped_sends]) = (self.shared.tone(), self.shared.aim(), self.shared.sends());
        let (sides, is_metered) = (self.shared.sides(), self.shared.is_metered());
        self.echoes.follow(&self.shared);
        for block in buffer.chunks_mut(BLOCK_FRAMES) {
            let pitch = self.shaper.glide(tone, block.len());
            self.fill(block, (rate_scale * pitch).min(MAX_RATE));
            if is_metered && let Some(level) = self.meter.read(block) {
                self.shared.note_reading(level);
            }
            if let Some(flight) = &mut self.flight {
                flight.delay(block, self.shared.flight_seconds().unwrap_or(0.0));
            }
            self.senders[0].send(block, dry_sends);
            self.echoes.send(block, tone);
            self.shaper.shape(block);
            self.senders[1].send(block, shaped_sends);
            match &mut self.feed {
                Feed::Tank(_, spread) => spread.apply(block, aim, self.shared.tail_gain()),
                Feed::Echoes(_) => {}
                _ => self.binaural.apply(block, aim),
            }
            self.sides.apply(block, sides);
        }
        buffer.len()
    }

    fn fill(&mut self, block: &mut [StereoSample], rate: f32) {
        let mut filled = 0;
        if self.tail.is_none() && self.frames_left > 0.0 && self.fade > 0.0 {
            self.frames_left -= f64::from(block.len() as f32 * rate.clamp(MIN_AGEING_RATE, 1.0));
            filled = self.feed.read(block, rate, &self.shared);
        }
        if self.progress.is_stopped.load(Ordering::Relaxed) {
            for frame in block.iter_mut() {
                self.fade = (self.fade - 1.0 / STOP_FRAMES).max(0.0);
                *frame = frame.map(|sample| sample * self.fade);
            }
        }
        if let Some(&last) = block[..filled].last() {
            self.last = last;
        }
        if filled < block.len() && (self.fade == 0.0 || !matches!(self.feed, Feed::Looped(_))) {
            self.tail = Some(self.tail.map_or(TAIL_BLOCKS, |left| left.saturating_sub(1)));
        }
        // A stream that ends away from zero must not click.
        for frame in &mut block[filled..] {
            self.last = self.last.map(|sample| if sample.abs() > 1.0e-6 { sample * TAIL_DECAY } else { 0.0 });
            *frame = self.last;
        }
    }
}
