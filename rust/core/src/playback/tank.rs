//! The audio thread's side of a tank: a reverb that many voices feed, and that sounds through a player of its own.
//!
//! One thread mixes all voices and all tanks in turn, so nothing here waits. The lock only lets them share memory.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use parking_lot::{Mutex, MutexGuard};

use super::reverb::Reverb;
use super::{StereoSample, approach, mono_of};

pub const MAX_TANKS: usize = 12;
/// Several of Godot's mixes, which have 512 frames each.
const BUFFER_FRAMES: usize = 4096;
/// Slower than the direct sound's glide, so that one room fades into the next.
const SEND_LAG_SECONDS: f32 = 0.12;
/// A voice that is stopped or paused leaves a ramp this long, and not a step that the tank would ring with.
const RAMP_FRAMES: usize = 48;

static SILENCE: [f32; BUFFER_FRAMES] = [0.0; BUFFER_FRAMES];

/// The gain with which a voice feeds each tank.
pub type Sends = [f32; MAX_TANKS];

/// The place of one tank, and the buffer that voices add their samples to.
pub struct TankInput {
    unread: Mutex<Unread>,
    frames_read: AtomicU64,
    /// Counts the tanks that have had this place.
    generation: AtomicU32,
}

/// The samples from the tank's next frame on.
struct Unread {
    samples: [f32; BUFFER_FRAMES],
    /// All after so many are zero.
    used: usize,
    /// That of the tank which they are for.
    generation: u32,
}

impl TankInput {
    pub const fn empty() -> Self {
        Self {
            unread: Mutex::new(Unread { samples: [0.0; BUFFER_FRAMES], used: 0, generation: 0 }),
            frames_read: AtomicU64::new(0),
            generation: AtomicU32::new(0),
        }
    }

    /// The tank's own clock.
    pub fn frames_read(&self) -> u64 {
        self.frames_read.load(Relaxed)
    }

    /// Cuts off the tank that had the place, and the voices that still feed it.
    pub fn vacate(&self) {
        self.generation.fetch_add(1, Relaxed);
    }

    /// Only on the audio thread.
    fn unread(&self) -> MutexGuard<'_, Unread> {
        let (mut unread, generation) = (self.unread.lock(), self.generation.load(Relaxed));
        if std::mem::replace(&mut unread.generation, generation) != generation {
            unread.discard(BUFFER_FRAMES);
        }
        unread
    }
}

impl Unread {
    /// Adds to the frames from `first` on. Each gets `signal` times a gain that starts at `gain` and grows by `step`.
    fn add(&mut self, first: usize, signal: &[f32], gain: f32, step: f32) {
        self.used = self.used.max(first + signal.len());
        for (at, (sample, value)) in self.samples[first..].iter_mut().zip(signal).enumerate() {
            *sample += value * (gain + step * at as i32 as f32);
        }
    }

    fn add_ramp(&mut self, first: usize, from: f32) {
        self.add(first, &[1.0; RAMP_FRAMES], from, -from / RAMP_FRAMES as f32);
    }

    fn discard(&mut self, frames: usize) {
        let left = self.used.saturating_sub(frames);
        self.samples.copy_within(self.used - left..self.used, 0);
        self.samples[left..self.used].fill(0.0);
        self.used = left;
    }
}

pub struct Tank {
    input: &'static TankInput,
    generation: u32,
    reverb: Reverb,
}

impl Tank {
    pub fn new(input: &'static TankInput, reverb: Reverb) -> Self {
        Self { input, generation: input.generation.load(Relaxed), reverb }
    }

    /// The block has at most `BUFFER_FRAMES`.
    pub fn fill(&mut self, block: &mut [StereoSample]) {
        if self.generation != self.input.generation.load(Relaxed) {
            return self.reverb.fill(block, &SILENCE[..block.len()]);
        }
        let mut unread = self.input.unread();
        self.reverb.fill(block, &unread.samples[..block.len()]);
        unread.discard(block.len());
        self.input.frames_read.fetch_add(block.len() as u64, Relaxed);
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

    /// Adds the block to each tank, while the gains glide toward `targets`. It has 1 to `BLOCK_FRAMES` frames.
    pub fn send(&mut self, block: &[StereoSample], targets: Sends) {
        if self.lanes.iter().zip(targets).all(|(lane, target)| lane.gain == 0.0 && target == 0.0) {
            return;
        }
        let mono = &mono_of(block)[..block.len()];
        for ((lane, input), target) in self.lanes.iter_mut().zip(self.inputs).zip(targets) {
            if lane.gain > 0.0 || target > 0.0 {
                lane.send(mono, input, target, self.sample_rate);
            }
        }
    }
}

impl Lane {
    fn send(&mut self, block: &[f32], input: &TankInput, target: f32, sample_rate: f32) {
        let (generation, read) = (input.generation.load(Relaxed), input.frames_read());
        let writable = read..read + (BUFFER_FRAMES - RAMP_FRAMES).saturating_sub(block.len()) as u64;
        let has_lost_its_place = self.cursor.is_some_and(|(frame, _)| !writable.contains(&frame));
        if has_lost_its_place || generation != self.generation {
            *self = Self { gain: 0.0, generation, cursor: None };
        }
        let (frame, last) = self.cursor.unwrap_or((read, 0.0));
        let (first, mut unread) = ((frame - read) as usize, input.unread());
        // The voice has gone on after all, so the ramp that it left is taken back.
        unread.add_ramp(first, -last);

        let before = self.gain;
        let share = || approach(block.len() as f32 / sample_rate, SEND_LAG_SECONDS);
        self.gain = if (target - before).abs() < 1.0e-5 { target } else { before + (target - before) * share() };
        let step = (self.gain - before) / block.len() as f32;
        unread.add(first, block, before + step, step);
        let last = block[block.len() - 1] * self.gain;
        unread.add_ramp(first + block.len(), last);
        self.cursor = if self.gain > 0.0 { Some((frame + block.len() as u64, last)) } else { None };
    }
}
