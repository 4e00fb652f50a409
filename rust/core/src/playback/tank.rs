//! The audio thread's side of a tank: a reverb that many voices feed, and that sounds through a player of its own.
//!
//! One thread mixes all voices and all tanks in turn, so nothing here waits. The atomics only let them share memory.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use glam::Vec2;

use super::approach;
use super::reverb::Reverb;
use super::shaper::StereoSample;

pub const MAX_TANKS: usize = 12;
/// Several of Godot's mixes, which have 512 frames each.
const BUFFER_FRAMES: usize = 4096;
/// Slower than the direct sound's glide, so that one room fades into the next.
const SEND_LAG_SECONDS: f32 = 0.12;
const PAN_LAG_SECONDS: f32 = 0.05;
/// A voice that is stopped or paused leaves a ramp this long, and not a step that the tank would ring with.
const RAMP_FRAMES: usize = 48;

/// The gain with which a voice feeds each tank.
pub type Sends = [f32; MAX_TANKS];

/// The place of one tank, and the ring buffer that voices add their samples to.
pub struct TankInput {
    samples: [AtomicU32; BUFFER_FRAMES],
    frames_read: AtomicU64,
    /// Counts the tanks that have had this place.
    generation: AtomicU32,
    /// The bits of a number from −1 (left) to 1.
    pan: AtomicU32,
}

impl TankInput {
    pub const fn empty() -> Self {
        Self {
            samples: [const { AtomicU32::new(0) }; BUFFER_FRAMES],
            frames_read: AtomicU64::new(0),
            generation: AtomicU32::new(0),
            pan: AtomicU32::new(0),
        }
    }

    /// The tank's own clock.
    pub fn frames_read(&self) -> u64 {
        self.frames_read.load(Relaxed)
    }

    pub fn set_pan(&self, pan: f32) {
        self.pan.store(pan.to_bits(), Relaxed);
    }

    /// Cuts off the tank that had the place, and the voices that still feed it.
    pub fn vacate(&self) {
        self.generation.fetch_add(1, Relaxed);
        for sample in &self.samples {
            sample.store(0, Relaxed);
        }
    }

    fn add(&self, frame: u64, value: f32) {
        let sample = &self.samples[frame as usize % BUFFER_FRAMES];
        sample.store((f32::from_bits(sample.load(Relaxed)) + value).to_bits(), Relaxed);
    }

    fn take(&self, frame: u64) -> f32 {
        let sample = &self.samples[frame as usize % BUFFER_FRAMES];
        let value = f32::from_bits(sample.load(Relaxed));
        sample.store(0, Relaxed);
        value
    }

    fn add_ramp(&self, frame: u64, from: f32) {
        let (mut value, fall) = (from, from / RAMP_FRAMES as f32);
        for frame in frame..frame + RAMP_FRAMES as u64 {
            self.add(frame, value);
            value -= fall;
        }
    }
}

pub struct Tank {
    input: &'static TankInput,
    generation: u32,
    reverb: Reverb,
    pan: f32,
    sample_rate: f32,
}

impl Tank {
    pub fn new(input: &'static TankInput, reverb: Reverb, sample_rate: f32) -> Self {
        let pan = f32::from_bits(input.pan.load(Relaxed));
        Self { input, generation: input.generation.load(Relaxed), reverb, pan, sample_rate }
    }

    pub fn fill(&mut self, block: &mut [StereoSample]) {
        if self.generation != self.input.generation.load(Relaxed) {
            return self.reverb.fill(block, || 0.0);
        }
        let mut frame = self.input.frames_read();
        self.reverb.fill(block, || {
            frame += 1;
            self.input.take(frame - 1)
        });
        self.input.frames_read.store(frame, Relaxed);

        let sides = |pan: f32| Vec2::new((1.0 - pan).sqrt(), (1.0 + pan).sqrt());
        let mut gains = sides(self.pan);
        let target = f32::from_bits(self.input.pan.load(Relaxed));
        self.pan += (target - self.pan) * approach(block.len() as f32 / self.sample_rate, PAN_LAG_SECONDS);
        let step = (sides(self.pan) - gains) / block.len() as f32;
        for frame in block {
            gains += step;
            *frame = (Vec2::from(*frame) * gains).into();
        }
    }
}

/// One voice's feed into the tanks.
pub struct Sender {
    inputs: &'static [TankInput; MAX_TANKS],
    lanes: [Lane; MAX_TANKS],
    sample_rate: f32,
}

#[derive(Clone, Copy)]
struct Lane {
    gain: f32,
    generation: u32,
    /// The next frame to write, and the sample before it. None while nothing is sent.
    cursor: Option<(u64, f32)>,
}

impl Sender {
    /// Starts at `sends`, with no glide.
    pub fn new(inputs: &'static [TankInput; MAX_TANKS], sends: Sends, sample_rate: f32) -> Self {
        let lane =
            |tank: usize| Lane { gain: sends[tank], generation: inputs[tank].generation.load(Relaxed), cursor: None };
        Self { inputs, lanes: std::array::from_fn(lane), sample_rate }
    }

    /// Adds the block to each tank, while the gains glide toward `targets`. Keep blocks to a few milliseconds.
    pub fn send(&mut self, block: &[StereoSample], targets: Sends) {
        for ((lane, input), target) in self.lanes.iter_mut().zip(self.inputs).zip(targets) {
            if lane.gain > 0.0 || target > 0.0 {
                lane.send(block, input, target, approach(block.len() as f32 / self.sample_rate, SEND_LAG_SECONDS));
            }
        }
    }
}

impl Lane {
    fn send(&mut self, block: &[StereoSample], input: &TankInput, target: f32, share: f32) {
        let (generation, read) = (input.generation.load(Relaxed), input.frames_read());
        let writable = read..read + (BUFFER_FRAMES - RAMP_FRAMES).saturating_sub(block.len()) as u64;
        let has_lost_its_place = self.cursor.is_some_and(|(frame, _)| !writable.contains(&frame));
        if has_lost_its_place || generation != self.generation {
            *self = Self { gain: 0.0, generation, cursor: None };
        }
        let (mut frame, mut last) = self.cursor.unwrap_or((read, 0.0));
        // The voice has gone on after all, so the ramp that it left is taken back.
        input.add_ramp(frame, -last);

        let mut gain = self.gain;
        self.gain = if (target - gain).abs() < 1.0e-5 { target } else { gain + (target - gain) * share };
        let step = (self.gain - gain) / block.len() as f32;
        for [left, right] in block {
            gain += step;
            last = 0.5 * (left + right) * gain;
            input.add(frame, last);
            frame += 1;
        }
        input.add_ramp(frame, last);
        self.cursor = if self.gain > 0.0 { Some((frame, last)) } else { None };
    }
}
