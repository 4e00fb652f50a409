//! Plays first echoes. Voices add their samples to shared lines, so far ahead as each echo is late, and one player reads
//! those. So an echo outlasts its voice, and headphones need a filter for each bearing and not for each echo.
//!
//! One thread mixes all of them in turn, so nothing here waits. The lock only lets them share memory.

use std::array::from_fn;
use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::head::{Head, Switch};
use super::{BLOCK_FRAMES, StereoSample, approach, mono_of};

pub(super) const MAX_ECHOES: usize = 8;
/// The echo of a wall 220 m off.
pub(super) const MAX_SECONDS: f32 = 1.3;
/// So many round the horizon, and then up and down.
const LEVEL_BEARINGS: usize = 8;
const BEARINGS: usize = LEVEL_BEARINGS + 2;
/// Godot mixes so many frames of one player before it turns to the next.
const MIX_FRAMES: usize = 512;
/// A voice that is further ahead of the lines' player has lost its place.
const MAX_LEAD_FRAMES: usize = 4 * MIX_FRAMES;
/// A delay that slid would bend the pitch, so one set of echoes fades into the next. Round a doorway, several come at once.
const FADE_SECONDS: f32 = 0.12;
/// A voice that is stopped or paused leaves a ramp this long, and not a step.
const RAMP_FRAMES: usize = 128;
/// Nor a kink: the ramp begins with the sound's slope, and keeps this share of it from frame to frame.
const SLOPE_KEPT: f32 = 0.8;
/// As far to one side as Godot pans by default.
const MAX_PAN: f32 = 0.6;
const PAN_LAG_SECONDS: f32 = 0.03;

/// One of a few directions that are fixed in the level, so that a turn of the head changes nothing for the voices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bearing(usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Echo {
    /// After the direct sound.
    pub seconds: f32,
    pub gain: f32,
    pub bearing: Bearing,
}

pub type Echoes = SmallVec<[Echo; MAX_ECHOES]>;

/// What is yet to be heard from each bearing.
pub struct EchoLines(Mutex<Lines>);

struct Lines {
    /// Each is a ring, in which a frame's place is its number.
    rings: [Vec<f32>; BEARINGS],
    /// From these frames on, each is silent.
    ends: [u64; BEARINGS],
    frames_read: u64,
}

/// One voice's feed into the lines.
pub struct EchoSender {
    lines: Arc<EchoLines>,
    /// How much later than the voice the lines' player is heard.
    latency: usize,
    /// The echoes that fade out, and those that fade in. Each set has the last two samples that it was sent.
    sets: [(Echoes, [f32; 2]); 2],
    /// The second set's share.
    share: f32,
    /// The next frame to write. None while nothing is sent.
    cursor: Option<u64>,
    sample_rate: f32,
}

/// The lines' player.
pub struct EchoMixer {
    lines: Arc<EchoLines>,
    /// Of each bearing, from −1 (left) to 1.
    pans: [f32; BEARINGS],
    heads: [Head; BEARINGS],
    switch: Switch,
    sample_rate: f32,
}

impl Bearing {
    pub(super) fn nearest(direction: Vec3) -> Self {
        let nearness = |bearing: &Self| bearing.direction().dot(direction);
        (0..BEARINGS).map(Self).max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap_or(Self(0))
    }

    fn direction(self) -> Vec3 {
        match self.0.checked_sub(LEVEL_BEARINGS) {
            None => Quat::from_rotation_y(TAU * self.0 as f32 / LEVEL_BEARINGS as f32) * Vec3::X,
            Some(0) => Vec3::Y,
            Some(_) => Vec3::NEG_Y,
        }
    }
}

impl EchoLines {
    pub fn new(sample_rate: f32) -> Self {
        let length = (MAX_SECONDS * sample_rate) as usize + MAX_LEAD_FRAMES + BLOCK_FRAMES + RAMP_FRAMES;
        Self(Mutex::new(Lines { rings: from_fn(|_| vec![0.0; length]), ends: [0; BEARINGS], frames_read: 0 }))
    }

    /// None while the audio thread is at them.
    pub fn are_silent(&self) -> Option<bool> {
        self.0.try_lock().map(|lines| lines.ends.iter().all(|&end| end <= lines.frames_read))
    }
}

impl Lines {
    /// The places of so many frames from `first` on, in two parts.
    fn span(&mut self, bearing: usize, first: u64, frames: usize) -> [&mut [f32]; 2] {
        let ring = &mut self.rings[bearing];
        let start = (first % ring.len() as u64) as usize;
        let (wrapped, ahead) = ring.split_at_mut(start);
        let count = frames.min(ahead.len());
        [&mut ahead[..count], &mut wrapped[..frames - count]]
    }

    fn add(&mut self, bearing: usize, first: u64, signal: &[f32], gain: f32) {
        self.ends[bearing] = self.ends[bearing].max(first + signal.len() as u64);
        let [ahead, wrapped] = self.span(bearing, first, signal.len());
        let (start, rest) = signal.split_at(ahead.len());
        for (part, signal) in [(ahead, start), (wrapped, rest)] {
            part.iter_mut().zip(signal).for_each(|(sum, sample)| *sum += gain * sample);
        }
    }
}

impl EchoSender {
    /// For a voice that starts after the lines' player. Godot mixes the newest first, so its echoes are heard on time.
    pub fn from_start(lines: Arc<EchoLines>, echoes: Echoes, sample_rate: f32) -> Self {
        Self {
            lines,
            latency: 0,
            sets: [Default::default(), (echoes, [0.0; 2])],
            share: 1.0,
            cursor: None,
            sample_rate,
        }
    }

    /// For a voice that is playing already, which is mixed after the lines' player.
    pub fn joining(lines: Arc<EchoLines>, sample_rate: f32) -> Self {
        Self { latency: MIX_FRAMES, ..Self::from_start(lines, Echoes::new(), sample_rate) }
    }

    pub fn feeds(&self, lines: &Arc<EchoLines>) -> bool {
        Arc::ptr_eq(&self.lines, lines)
    }

    /// Whether `send` would have anything to do.
    pub fn is_busy(&self, echoes: &[Echo]) -> bool {
        !echoes.is_empty() || self.cursor.is_some()
    }

    /// The block has 1 to `BLOCK_FRAMES` frames.
    pub fn send(&mut self, block: &[StereoSample], echoes: &[Echo]) {
        let mut lines = self.lines.0.lock();
        let writable = lines.frames_read..lines.frames_read + MAX_LEAD_FRAMES as u64;
        if self.cursor.take_if(|cursor| !writable.contains(cursor)).is_some() {
            // It was paused, and fades in again.
            (self.sets, self.share) = (Default::default(), 1.0);
        }
        if self.share == 1.0 && self.sets[1].0[..] != *echoes {
            self.sets[0] = std::mem::replace(&mut self.sets[1], (echoes.into(), [0.0; 2]));
            self.share = 0.0;
        }
        let (mono, frames, first) = (mono_of(block), block.len(), self.cursor.unwrap_or(lines.frames_read));
        let before = self.share;
        self.share = (before + frames as f32 / (FADE_SECONDS * self.sample_rate)).min(1.0);
        for ((echoes, last), [from, to]) in
            self.sets.iter_mut().zip([[1.0 - before, 1.0 - self.share], [before, self.share]])
        {
            if echoes.is_empty() || from + to == 0.0 {
                continue;
            }
            let signal = ramped(&mono[..frames], from, to, last);
            for echo in echoes {
                let delay = ((echo.seconds.min(MAX_SECONDS) * self.sample_rate) as usize).saturating_sub(self.latency);
                lines.add(echo.bearing.0, first + delay as u64, &signal[..frames + RAMP_FRAMES], echo.gain);
            }
        }
        let is_over = self.share == 1.0 && self.sets[1].0.is_empty();
        self.cursor = (!is_over).then_some(first + frames as u64);
    }
}

/// The block under a gain that glides, and then a ramp to silence. The ramp that the block before it left, from its
/// `last` two samples, is taken back.
fn ramped(block: &[f32], from: f32, to: f32, last: &mut [f32; 2]) -> [f32; BLOCK_FRAMES + RAMP_FRAMES] {
    let (mut signal, step) = ([0.0; BLOCK_FRAMES + RAMP_FRAMES], (to - from) / block.len() as f32);
    let earlier = *last;
    for (at, (scaled, sample)) in (1..).zip(signal.iter_mut().zip(block)) {
        // A stream's NaN must not stay in the lines.
        *scaled = if sample.is_finite() { sample * (from + step * at as f32) } else { 0.0 };
        *last = [last[1], *scaled];
    }
    for (start, [before, height]) in [(0, earlier.map(|sample| -sample)), (block.len(), *last)] {
        let (mut level, mut slope) = (height, height - before);
        for (at, sample) in (1..).zip(&mut signal[start..][..RAMP_FRAMES]) {
            slope *= SLOPE_KEPT;
            level += slope;
            let share = at as f32 / RAMP_FRAMES as f32;
            *sample += level * (1.0 - share * share * (3.0 - 2.0 * share));
        }
    }
    signal
}

impl EchoMixer {
    /// Allocates, so call it on the main thread.
    pub fn new(lines: Arc<EchoLines>, to_head: Quat, is_binaural: bool, sample_rate: f32) -> Self {
        let directions: [Vec3; BEARINGS] = from_fn(|bearing| to_head * Bearing(bearing).direction());
        Self {
            lines,
            pans: directions.map(|direction| MAX_PAN * direction.x),
            heads: directions.map(|direction| Head::new(direction, sample_rate)),
            switch: Switch::new(is_binaural, sample_rate),
            sample_rate,
        }
    }

    /// `to_head` turns the level's directions into the head's. The block has 1 to `BLOCK_FRAMES` frames.
    pub fn fill(&mut self, block: &mut [StereoSample], to_head: Quat, is_binaural: bool) {
        let (frames, mut lines) = (block.len(), self.lines.0.lock());
        let (first, share) = (lines.frames_read, approach(frames as f32 / self.sample_rate, PAN_LAG_SECONDS));
        let directions: [Vec3; BEARINGS] = from_fn(|bearing| to_head * Bearing(bearing).direction());
        let mut monos = [[0.0; BLOCK_FRAMES]; BEARINGS];
        block.fill([0.0; 2]);
        for (bearing, (mono, pan)) in monos.iter_mut().zip(&mut self.pans).enumerate() {
            let sides = |pan: f32| Vec2::new((1.0 - pan).sqrt(), (1.0 + pan).sqrt());
            let mut gains = sides(*pan);
            *pan += (MAX_PAN * directions[bearing].x - *pan) * share;
            if lines.ends[bearing] <= first {
                continue;
            }
            let [ahead, wrapped] = lines.span(bearing, first, frames);
            let step = (sides(*pan) - gains) / frames as f32;
            for ((sample, unread), frame) in mono.iter_mut().zip(ahead.iter_mut().chain(wrapped)).zip(block.iter_mut())
            {
                // Each side gets half of the power, as from Godot's own players.
                *sample = std::mem::take(unread) * FRAC_1_SQRT_2;
                gains += step;
                *frame = (Vec2::from(*frame) + gains * *sample).into();
            }
        }
        lines.frames_read += frames as u64;
        self.switch.blend(block, is_binaural, |output| {
            for ((head, mono), direction) in self.heads.iter_mut().zip(&monos).zip(directions) {
                head.add(&mono[..frames], direction, output);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::super::measuring::sine;
    use super::*;

    const RATE: f32 = 10_000.0;

    fn echo(seconds: f32) -> Echoes {
        [Echo { seconds, gain: 1.0, bearing: Bearing::nearest(Vec3::Y) }].into_iter().collect()
    }

    /// The voice ends with its `input`. `echoes` gets the number of the mix.
    fn heard(input: &[f32], is_joining: bool, echoes: impl Fn(usize) -> Echoes) -> Vec<f32> {
        let lines = Arc::new(EchoLines::new(RATE));
        let mut mixer = EchoMixer::new(lines.clone(), Quat::IDENTITY, false, RATE);
        let mut sender = match is_joining {
            true => EchoSender::joining(lines.clone(), RATE),
            false => EchoSender::from_start(lines.clone(), echoes(0), RATE),
        };
        let input: Vec<StereoSample> = input.iter().map(|&sample| [sample; 2]).collect();
        let mut output = vec![[0.0; 2]; 100 * MIX_FRAMES];
        for (mix, output) in output.chunks_mut(MIX_FRAMES).enumerate() {
            for is_voices_turn in [!is_joining, is_joining] {
                if is_voices_turn {
                    let blocks = input.chunks(MIX_FRAMES).nth(mix).unwrap_or_default().chunks(BLOCK_FRAMES);
                    blocks.for_each(|block| sender.send(block, &echoes(mix)));
                } else {
                    output.chunks_mut(BLOCK_FRAMES).for_each(|block| mixer.fill(block, Quat::IDENTITY, false));
                }
            }
        }
        assert_eq!(lines.are_silent(), Some(true));
        output.iter().map(|frame| frame[0] / FRAC_1_SQRT_2).collect()
    }

    #[test]
    fn an_echo_is_on_time_whichever_is_mixed_first_and_outlasts_its_voice() {
        let click: Vec<f32> = (0..16_000).map(|frame| f32::from(frame == 15_999 - RAMP_FRAMES)).collect();
        for is_joining in [false, true] {
            let output = heard(&click, is_joining, |_| echo(1.25));
            let loud: Vec<_> = (0..output.len()).filter(|&frame| output[frame].abs() > 1e-6).collect();
            assert_eq!(loud, [15_999 - RAMP_FRAMES + 12_500]);
            assert!((output[loud[0]] - 1.0).abs() < 1e-6);
        }
    }

    #[test]
    fn echoes_that_come_change_and_go_and_a_voice_that_stops_make_no_step() {
        let changing = |mix: usize| if mix % 14 > 9 { Echoes::new() } else { echo(0.1 + 0.013 * (mix % 5) as f32) };
        let output = heard(&sine(0.005, 30_050), false, changing);
        assert!(output.iter().any(|&sample| sample > 0.9));
        assert!(output.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.07));
    }
}
