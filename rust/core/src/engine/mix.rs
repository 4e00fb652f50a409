//! Mixes a running engine on the audio thread: its start sound, then its loops, then its stop sound.

use glam::Vec2;

use super::Curve;
use super::layers::{LayerKind, MIN_RECORDED_PITCH, Placing, cross_fade};
use crate::playback::{StereoSample, approach};

const BLOCK_FRAMES: usize = 128;
/// The time constant that smooths the steps between physics ticks.
const LAG_SECONDS: f32 = 0.03;
/// How long the loops overlap a start or stop sound. A short sound overlaps them for half of its length.
const OVERLAP_SECONDS: f32 = 0.15;
/// How long the loops take to come and go where they overlap nothing.
const BARE_FADE_SECONDS: f32 = 0.03;
/// A recording may be cut anywhere, so each end of it is faded for this long.
const EDGE_SECONDS: f32 = 0.005;
/// Below this pitch a loop is all but standing still on one sample, so it is faded out.
const MIN_PITCH: f32 = 0.02;
/// Decoding takes time in proportion to the rate, and the audio thread has little.
const MAX_RATE: f32 = 64.0;

/// A stream that is being played.
pub trait Samples {
    /// Fills `block` at `rate` times the stream's own speed, and returns how many frames it had before it ended.
    fn read(&mut self, block: &mut [StereoSample], rate: f32) -> usize;
    fn rewind(&mut self);

    /// As `read`, but starts the stream again when it ends.
    fn read_looped(&mut self, block: &mut [StereoSample], rate: f32) -> usize {
        let count = self.read(block, rate);
        if count == block.len() {
            return count;
        }
        self.rewind();
        count + self.read(&mut block[count..], rate)
    }
}

/// What the mix glides toward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MixTarget {
    pub drive: f32,
    pub pitch: f32,
    /// From 0 to 1: how far the coasting loops have taken over.
    pub coasting: f32,
    /// The gain of the loops.
    pub volume: f32,
    /// The gain of the start and the stop sound.
    pub clip_volume: f32,
    /// The pitch that each layer was recorded at, by its drive. At that pitch it plays at its own speed.
    pub recorded_pitch: Curve,
}

/// One loop.
pub struct Layer<S> {
    pub samples: S,
    pub kind: LayerKind,
    /// The drive at which it was recorded.
    pub drive: f32,
}

/// A start or a stop sound.
pub struct Clip<S> {
    samples: S,
    /// `None` until it has ended, for a stream that does not know its length.
    seconds: Option<f32>,
    played_seconds: f32,
    gain: f32,
}

pub struct Mix<S> {
    sample_rate: f32,
    /// Each with its gain at the end of the last block.
    layers: Vec<(Layer<S>, Placing, f32)>,
    start: Option<Clip<S>>,
    stop: Option<Clip<S>>,
    now: MixTarget,
    /// From 0 to 1: how far the loops have come in.
    started: f32,
    /// From 0 to 1: how far the running engine has faded out. `None` while it runs.
    stopped: Option<f32>,
}

impl<S: Samples> Clip<S> {
    /// `seconds` is 0 for a stream that does not know its length.
    pub fn new(samples: S, seconds: f32) -> Self {
        Self { samples, seconds: Some(seconds).filter(|&seconds| seconds > 0.0), played_seconds: 0.0, gain: 0.0 }
    }

    fn seconds_left(&self) -> f32 {
        self.seconds.map_or(f32::INFINITY, |seconds| seconds - self.played_seconds)
    }

    fn overlap_seconds(&self) -> f32 {
        self.seconds.map_or(BARE_FADE_SECONDS, |seconds| (seconds / 2.0).clamp(EDGE_SECONDS, OVERLAP_SECONDS))
    }

    /// `seconds` is how much of the clip the block holds.
    fn add_to(&mut self, block: &mut [StereoSample], rate: f32, seconds: f32, gain: f32) {
        if self.seconds_left() <= 0.0 {
            return;
        }
        self.played_seconds += seconds;
        let edges = (self.played_seconds.min(self.seconds_left() - seconds) / EDGE_SECONDS).clamp(0.0, 1.0);
        let mut frames = [[0.0; 2]; BLOCK_FRAMES];
        let frames = &mut frames[..block.len()];
        let count = self.samples.read(frames, rate);
        let mut gain = gain * edges;
        if count < frames.len() {
            self.seconds = Some(self.played_seconds);
            let last = frames[count.saturating_sub(1)];
            frames[count..].fill(last);
            gain = 0.0;
        }
        add_ramped(block, frames, &mut self.gain, gain);
    }
}

impl<S: Samples> Mix<S> {
    /// Starts at `target`, with no glide.
    pub fn new(
        layers: Vec<Layer<S>>,
        start: Option<Clip<S>>,
        stop: Option<Clip<S>>,
        target: MixTarget,
        sample_rate: f32,
    ) -> Self {
        let placings = Placing::of_all(&layers.iter().map(|layer| (layer.kind, layer.drive)).collect::<Vec<_>>());
        let layers = layers.into_iter().zip(placings).map(|(layer, placing)| (layer, placing, 0.0)).collect();
        Self { sample_rate, layers, start, stop, now: target, started: 0.0, stopped: None }
    }

    /// From the next block on, the engine gives way to its stop sound.
    pub fn stop(&mut self) {
        self.stopped.get_or_insert(0.0);
    }

    pub fn has_ended(&self) -> bool {
        self.stopped == Some(1.0) && self.stop.as_ref().is_none_or(|stop| stop.seconds_left() <= 0.0)
    }

    /// `rate` speeds up all of it, as `pitch_scale` and the Doppler shift do.
    pub fn fill(&mut self, frames: &mut [StereoSample], target: MixTarget, rate: f32) {
        frames.fill([0.0; 2]);
        for block in frames.chunks_mut(BLOCK_FRAMES) {
            self.add_block(block, target, rate.min(MAX_RATE));
        }
    }

    fn add_block(&mut self, block: &mut [StereoSample], target: MixTarget, rate: f32) {
        let seconds = block.len() as f32 / self.sample_rate;
        let clip_seconds = seconds * rate;
        self.glide(target, seconds);

        match &self.start {
            Some(start) if start.seconds_left() > start.overlap_seconds() => {}
            Some(start) => self.started += clip_seconds / start.overlap_seconds(),
            None => self.started += seconds / BARE_FADE_SECONDS,
        }
        self.started = self.started.min(1.0);
        if let Some(stopped) = &mut self.stopped {
            let step = self.stop.as_ref().map_or(seconds / BARE_FADE_SECONDS, |stop| seconds / stop.overlap_seconds());
            *stopped = (*stopped + step).min(1.0);
        }
        let (start_gain, loops_gain) = cross_fade(self.started);
        let (running_gain, _) = cross_fade(self.stopped.unwrap_or(0.0));

        if let Some(start) = &mut self.start {
            start.add_to(block, rate, clip_seconds, self.now.clip_volume * start_gain * running_gain);
        }
        self.add_layers(block, rate, self.now.volume * loops_gain * running_gain);
        if let (Some(stop), Some(stopped)) = (&mut self.stop, self.stopped) {
            stop.add_to(block, rate, clip_seconds, self.now.clip_volume * cross_fade(stopped).1);
        }
    }

    /// The drive glides, and not each loop's gain, so that the power stays equal on the way.
    fn glide(&mut self, target: MixTarget, seconds: f32) {
        let share = approach(seconds, LAG_SECONDS);
        let toward = |now: f32, target: f32| {
            // Arriving lets a loop that has faded out rest.
            if (target - now).abs() < 1.0e-4 { target } else { now + (target - now) * share }
        };
        self.now = MixTarget {
            drive: toward(self.now.drive, target.drive.max(0.0)),
            pitch: toward(self.now.pitch, target.pitch),
            coasting: toward(self.now.coasting, target.coasting),
            volume: toward(self.now.volume, target.volume),
            clip_volume: toward(self.now.clip_volume, target.clip_volume),
            recorded_pitch: target.recorded_pitch,
        };
    }

    fn add_layers(&mut self, block: &mut [StereoSample], rate: f32, volume: f32) {
        let volume = volume * (self.now.pitch / MIN_PITCH).min(1.0);
        for (layer, placing, last_gain) in &mut self.layers {
            let gain = volume * placing.gain(self.now.drive, self.now.coasting);
            if gain == 0.0 && *last_gain == 0.0 {
                continue;
            }
            let recorded_pitch = match layer.kind {
                LayerKind::Single => 1.0,
                LayerKind::Driven | LayerKind::Coasting => {
                    self.now.recorded_pitch.at(layer.drive).max(MIN_RECORDED_PITCH)
                }
            };
            let layer_rate = (rate * self.now.pitch / recorded_pitch).min(MAX_RATE);
            let mut frames = [[0.0; 2]; BLOCK_FRAMES];
            let frames = &mut frames[..block.len()];
            layer.samples.read_looped(frames, layer_rate);
            add_ramped(block, frames, last_gain, gain);
        }
    }
}

/// Adds `frames` to `block` while `gain` moves evenly to `to`.
fn add_ramped(block: &mut [StereoSample], frames: &[StereoSample], gain: &mut f32, to: f32) {
    let step = (to - *gain) / block.len() as f32;
    for (sum, frame) in block.iter_mut().zip(frames) {
        *gain += step;
        *sum = (Vec2::from(*sum) + Vec2::from(*frame) * *gain).into();
    }
    *gain = to;
}
