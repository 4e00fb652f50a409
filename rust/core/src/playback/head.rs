//! Puts a sound in a direction for headphones: each ear gets it with a delay and a filter of its own.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::aim::Aim;
use super::head_table::HeadTable;
use super::{BLOCK_FRAMES, StereoSample, approach};

/// The direction comes once in a tick. It glides twice with this lag, so that neither it nor its speed has steps.
const TURN_LAG_SECONDS: f32 = 0.025;
/// A direction this near to its target has reached it.
const SAME_DIRECTION: f32 = 1.0e-4;
/// A filter stays the same for so many frames. Its steps are then too small to hear.
const GROUP_FRAMES: usize = 16;
/// A delay is read from four samples, of which one lies after it. And it may drift a little within a group.
const MARGIN_FRAMES: usize = 3;
/// The fade between speakers and headphones.
const SWITCH_SECONDS: f32 = 0.04;
/// The headphones' share starts from here, so that their filters have filled before they are heard.
const OFF: f32 = -0.2;

pub struct Head {
    table: Arc<HeadTable>,
    /// After the first glide, and after the second.
    direction: [Vec3; 2],
    /// The past that the delays reach into, and then the block.
    input: Vec<f32>,
    ears: [Ear; 2],
    /// For how many frames the input has been silent.
    silent_frames: usize,
}

struct Ear {
    /// In frames, at the start of the block and at its end.
    lag: [f32; 2],
    /// Last tap first: as it is, and at the end of the block.
    filter: Vec<f32>,
    next_filter: Vec<f32>,
    /// The past that the filter reaches into, and then the block.
    delayed: Vec<f32>,
}

/// Fades between what speakers get and what headphones get.
pub struct Switch {
    /// That of the headphones.
    share: f32,
    sample_rate: f32,
}

/// The last stage of a voice. On speakers it does nothing, and Godot pans.
pub struct Binaural(Switch, Head);

impl Head {
    /// Starts at `direction`, with no glide. Allocates, so call it on the main thread.
    pub fn new(direction: Vec3, sample_rate: f32) -> Self {
        let table = HeadTable::at_rate(sample_rate);
        let ears = mirrored(direction).map(|direction| {
            let mut filter = vec![0.0; table.taps];
            let lag = [table.left_ear(direction, &mut filter); 2];
            Ear { lag, next_filter: filter.clone(), filter, delayed: vec![0.0; table.taps - 1 + BLOCK_FRAMES] }
        });
        let input = vec![0.0; 2 * (table.max_lag.ceil() as usize + MARGIN_FRAMES) + BLOCK_FRAMES];
        Self { table, direction: [direction; 2], input, ears, silent_frames: 0 }
    }

    /// Adds what the ears hear of `mono`, which has 1 to `BLOCK_FRAMES` samples. Over all directions, each gets its power.
    pub fn add(&mut self, mono: &[f32], direction: Vec3, output: &mut [StereoSample]) {
        let past = self.input.len() - BLOCK_FRAMES;
        let is_silent = mono.iter().all(|&sample| sample == 0.0);
        if is_silent && self.silent_frames > past + self.table.taps {
            return;
        }
        // Out of silence, a sound starts where it belongs.
        let is_new = self.silent_frames > past + self.table.taps;
        self.silent_frames = if is_silent { self.silent_frames + mono.len() } else { 0 };
        let has_turned =
            self.turn(direction, if is_new { f32::INFINITY } else { mono.len() as f32 / self.table.sample_rate });

        self.input[past..][..mono.len()].copy_from_slice(mono);
        for (side, (ear, direction)) in self.ears.iter_mut().zip(mirrored(self.direction[1])).enumerate() {
            ear.lag[0] = ear.lag[1];
            if has_turned {
                ear.lag[1] = self.table.left_ear(direction, &mut ear.next_filter);
            }
            if is_new {
                ear.lag[0] = ear.lag[1];
                ear.filter.copy_from_slice(&ear.next_filter);
            }
            ear.delay(&self.input, mono.len());
            ear.convolve(has_turned, &mut output[..mono.len()], side);
        }
        self.input.copy_within(mono.len()..mono.len() + past, 0);
    }

    /// Returns whether it has moved.
    fn turn(&mut self, target: Vec3, seconds: f32) -> bool {
        if self.direction.iter().all(|direction| direction.abs_diff_eq(target, SAME_DIRECTION)) {
            return false;
        }
        let share = approach(seconds, TURN_LAG_SECONDS);
        self.direction[0] = self.direction[0].lerp(target, share);
        self.direction[1] = self.direction[1].lerp(self.direction[0], share);
        true
    }
}

/// For the left ear, and for the right one as if it were a left one.
fn mirrored(direction: Vec3) -> [Vec3; 2] {
    [direction, direction.with_x(-direction.x)]
}

impl Ear {
    /// By Lagrange's cubic through four samples. The head's centre is halfway into the input's past.
    fn delay(&mut self, input: &[f32], frames: usize) {
        let (past, step) = (input.len() - BLOCK_FRAMES, (self.lag[1] - self.lag[0]) / frames as f32);
        let groups = self.delayed[self.filter.len() - 1..].as_chunks_mut::<GROUP_FRAMES>().0;
        for (group, first) in groups.iter_mut().zip((0..frames).step_by(GROUP_FRAMES)) {
            let delay = (past / 2) as f32 + self.lag[0] + step * first as f32;
            let whole = ((delay + step * (GROUP_FRAMES / 2) as f32) as usize).clamp(1, past - 2);
            let mut part = (delay - whole as f32) + step * Vec4::new(1.0, 2.0, 3.0, 4.0);
            let samples = &input[past + first - whole - 2..][..GROUP_FRAMES + 3];
            for (index, four) in group.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let [oldest, older, at, newer] =
                    [0, 1, 2, 3].map(|shift| Vec4::from_slice(&samples[4 * index + shift..]));
                let square = 0.5 * (newer + older) - at;
                let cube = (oldest - newer) * (1.0 / 6.0) + 0.5 * (at - older);
                let linear = older - at - square - cube;
                *four = (((cube * part + square) * part + linear) * part + at).into();
                part += 4.0 * step;
            }
        }
    }

    fn convolve(&mut self, has_turned: bool, output: &mut [StereoSample], side: usize) {
        let (frames, groups) = (output.len(), output.len().div_ceil(GROUP_FRAMES));
        for (index, group) in output.chunks_mut(GROUP_FRAMES).enumerate() {
            if has_turned {
                let share = 1.0 / (groups - index) as f32;
                self.filter.iter_mut().zip(&self.next_filter).for_each(|(tap, next)| *tap += (next - *tap) * share);
            }
            let mut sums = [0.0; GROUP_FRAMES];
            for (tap, samples) in self.filter.iter().zip(self.delayed[index * GROUP_FRAMES..].windows(GROUP_FRAMES)) {
                for (sums, samples) in sums.as_chunks_mut::<4>().0.iter_mut().zip(samples.as_chunks::<4>().0) {
                    *sums = (Vec4::from(*sums) + *tap * Vec4::from(*samples)).into();
                }
            }
            group.iter_mut().zip(sums).for_each(|(frame, sum)| frame[side] += sum);
        }
        self.delayed.copy_within(frames..frames + self.filter.len() - 1, 0);
    }
}

impl Switch {
    pub fn new(is_binaural: bool, sample_rate: f32) -> Self {
        Self { share: if is_binaural { 1.0 } else { OFF }, sample_rate }
    }

    /// The block holds what speakers get. `add_binaural` is called only if that is needed, with a silent block.
    pub fn blend(
        &mut self,
        block: &mut [StereoSample],
        is_binaural: bool,
        add_binaural: impl FnOnce(&mut [StereoSample]),
    ) {
        if !is_binaural && self.share == OFF {
            return;
        }
        let binaural = &mut [[0.0; 2]; BLOCK_FRAMES][..block.len()];
        add_binaural(binaural);
        if is_binaural && self.share == 1.0 {
            return block.copy_from_slice(binaural);
        }
        let step = if is_binaural { 1.0 } else { -1.0 } / (SWITCH_SECONDS * self.sample_rate);
        for (frame, binaural) in block.iter_mut().zip(binaural) {
            self.share = (self.share + step).clamp(OFF, 1.0);
            *frame = [0, 1].map(|side| frame[side] + (binaural[side] - frame[side]) * self.share.max(0.0));
        }
    }
}

impl Binaural {
    /// Allocates, so call it on the main thread.
    pub fn new(aim: Aim, sample_rate: f32) -> Self {
        Self(Switch::new(aim.is_binaural, sample_rate), Head::new(aim.direction, sample_rate))
    }

    pub fn apply(&mut self, block: &mut [StereoSample], aim: Aim) {
        if aim.is_binaural || self.0.share > OFF {
            let mono = &super::mono_of(block)[..block.len()];
            self.0.blend(block, aim.is_binaural, |output| self.1.add(mono, aim.direction, output));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::super::measuring::{bare_power_at, decibels, power_at, sine};
    use super::*;

    /// `direction` gets the time in seconds.
    fn heard(input: &[f32], rate: f32, block_frames: usize, direction: impl Fn(f32) -> Vec3) -> [Vec<f32>; 2] {
        let (mut head, mut output) = (Head::new(direction(0.0), rate), vec![[0.0; 2]; input.len()]);
        for (index, (mono, output)) in input.chunks(block_frames).zip(output.chunks_mut(block_frames)).enumerate() {
            head.add(mono, direction((index * block_frames) as f32 / rate), output);
        }
        [0, 1].map(|side| output.iter().map(|frame| frame[side]).collect())
    }

    fn click_from(direction: Vec3, rate: f32, block_frames: usize) -> [Vec<f32>; 2] {
        let click: Vec<f32> = (0..1000).map(|frame| f32::from(frame == 500)).collect();
        heard(&click, rate, block_frames, |_| direction)
    }

    #[test]
    fn a_tone_that_circles_once_a_second_gets_no_other_note() {
        const RATE: f32 = 44_100.0;
        for (hertz, up) in
            [(250.0, Vec3::X), (1000.0, Vec3::X), (4000.0, Vec3::X), (1000.0, Vec3::Y), (4000.0, Vec3::Y)]
        {
            // The direction changes in ticks, and is read once in each mix.
            let circle = |seconds: f32| {
                let mix = (seconds * RATE / 512.0).floor() * 512.0 / RATE;
                let (sin, cos) = (TAU * (mix * 60.0).floor() / 60.0).sin_cos();
                up * sin + Vec3::Z * cos
            };
            for side in heard(&sine(hertz / RATE, 66_150), RATE, BLOCK_FRAMES, circle) {
                // The turn itself widens the note: it has a Doppler shift, and swells and fades.
                let others = (20..2000).map(|step| 4.0 * step as f32).filter(|other| (other - hertz).abs() > 50.0);
                let worst = others.map(|other| power_at(&side[22_050..], other / RATE)).fold(0.0, f32::max);
                assert!(decibels(worst) < -56.0, "{hertz} Hz over {up}: {} dB", decibels(worst));
            }
        }
    }

    #[test]
    fn it_sounds_the_same_at_any_rate_and_in_any_blocks() {
        let direction = Vec3::new(0.6, 0.48, -0.64);
        let usual = click_from(direction, 44_100.0, BLOCK_FRAMES);
        assert_eq!(click_from(direction, 44_100.0, 7), usual);
        for rate in [22_050.0, 48_000.0, 96_000.0] {
            for (side, usual) in click_from(direction, rate, BLOCK_FRAMES).iter().zip(&usual) {
                for hertz in [200.0, 1000.0, 4000.0] {
                    let change = decibels(bare_power_at(side, hertz / rate) / bare_power_at(usual, hertz / 44_100.0));
                    assert!(change.abs() < 0.6, "{hertz} Hz at {rate}: {change} dB");
                }
            }
        }
    }

    #[test]
    fn a_sound_from_all_round_is_left_as_it_is_and_wild_turns_do_no_harm() {
        let [left, right] = click_from(Vec3::ZERO, 44_100.0, BLOCK_FRAMES);
        assert!(left == right && (bare_power_at(&left, 0.3) - 1.0).abs() < 1e-3);
        let wild = |seconds: f32| {
            let mut random = fastrand::Rng::with_seed((seconds * 50.0) as u64);
            Vec3::AXES[random.usize(..3)] * random.i8(-1..=1) as f32
        };
        for side in heard(&sine(0.005, 100_000), 44_100.0, BLOCK_FRAMES, wild) {
            assert!(side[200..].windows(3).all(|three| (three[0] - 2.0 * three[1] + three[2]).abs() < 0.01));
        }
    }
}
