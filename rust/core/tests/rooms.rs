//! Rooms against Sabine's formula, and the reverb against what it was tuned to.

use glam::Vec3;
use hammerite_core::playback::{MAX_TANKS, Reverb, Room, Sender, StereoSample, Surface, Tank, TankInput};

const RATE: f32 = 44_100.0;

/// The inside of a box from the origin to `size`.
fn shoebox(size: Vec3, absorption: f32) -> impl FnMut(Vec3, Vec3) -> Option<Surface> {
    move |from, direction| {
        let distances = (Vec3::select(direction.cmpgt(Vec3::ZERO), size, Vec3::ZERO) - from).abs() / direction.abs();
        let axis = distances.min_position();
        let normal = Vec3::AXES[axis] * -direction[axis].signum();
        Some(Surface { distance: distances[axis], normal, absorption, openness: 0.0 })
    }
}

fn power(frames: &[StereoSample]) -> f32 {
    frames.as_flattened().iter().map(|sample| sample * sample).sum::<f32>() / frames.len() as f32
}

/// Noise below about 700 Hz.
fn rumble(frames: usize) -> Vec<f32> {
    let (mut random, mut first, mut second) = (fastrand::Rng::with_seed(7), 0.0, 0.0);
    let next = |_| {
        first += 0.15 * (random.f32() - 0.5 - first);
        second += 0.15 * (first - second);
        second
    };
    (0..frames).map(next).collect()
}

#[test]
fn any_shoebox_decays_as_sabine_says_wherever_it_is_measured() {
    for seed in 0..500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let scale = 1.5 + 25.0 * random.f32().powi(2);
        let size = Vec3::new(scale, 2.2 + 0.4 * scale * random.f32(), scale * (1.0 + 1.5 * random.f32()));
        let absorption = 0.05 + 0.4 * random.f32();
        let point = size * (0.001 + 0.998 * Vec3::new(random.f32(), random.f32().powi(4), random.f32()));
        let room = Room::measure(point, &mut shoebox(size, absorption));
        let area = 2.0 * (size.x * size.y + size.y * size.z + size.z * size.x);
        let sabine = 0.161 * size.element_product() / (area * absorption);
        assert!((0.7..1.3).contains(&(room.decay_seconds / sabine)), "seed {seed}: {room:?} against {sabine}");
        let volume = room.volume(point, &mut shoebox(size, absorption)) / size.element_product();
        assert!((0.5..1.5).contains(&volume) && room.openness == 0.0, "seed {seed}: {volume} of {size}");
    }
}

#[test]
fn a_field_and_the_void_do_not_ring() {
    let mut field = |from: Vec3, direction: Vec3| {
        let ground = Surface { distance: -from.y / direction.y, normal: Vec3::Y, absorption: 0.0, openness: 0.0 };
        (direction.y < 0.0).then_some(ground)
    };
    for room in [Room::measure(Vec3::Y, &mut field), Room::measure(Vec3::Y, &mut |_, _| None)] {
        assert_eq!((room.decay_seconds, room.openness), (0.0, 1.0));
    }
}

#[test]
fn the_reverb_keeps_its_level_and_its_decay_and_its_sides_differ() {
    for (decay, mean_free_path) in [(0.15, 1.0), (0.5, 3.0), (1.5, 4.0), (2.0, 11.0), (6.0, 2.5)] {
        let frames = |seconds: f32| (seconds * RATE) as usize;
        let steady = frames(decay + 2.0);
        let input = rumble(steady);
        let mut output = vec![[0.0; 2]; steady + frames(decay)];
        let mut reverb = Reverb::new(decay, mean_free_path, RATE);
        reverb.fill(&mut output[..steady], &input);
        reverb.fill(&mut output[steady..], &vec![0.0; frames(decay)]);

        let heard = &output[frames(decay)..steady];
        let level = power(heard) / (input.iter().map(|sample| sample * sample).sum::<f32>() / steady as f32);
        assert!((10.0 * level.log10()).abs() < 2.0, "{decay} s: {level}");
        let alike = 2.0 * heard.iter().map(|[left, right]| left * right).sum::<f32>() / heard.len() as f32;
        assert!((alike / power(heard)).abs() < 0.3, "{decay} s: {}", alike / power(heard));
        let at = |share: f32| power(&output[steady + frames(share * decay)..][..frames(0.2 * decay)]);
        let measured = 0.6 * decay * 60.0 / (10.0 * (at(0.1) / at(0.7)).log10());
        assert!((measured / decay - 1.0).abs() < 0.12, "{decay} s: {measured}");
    }
}

#[test]
fn a_tank_gets_every_sample_once_whether_it_is_mixed_before_or_after_the_voice() {
    static INPUTS: [TankInput; MAX_TANKS] = [const { TankInput::empty() }; MAX_TANKS];
    let input = rumble(20 * 512);
    let mut expected = vec![[0.0; 2]; input.len()];
    Reverb::new(0.3, 1.0, RATE).fill(&mut expected, &input);

    let sends = std::array::from_fn(|tank| if tank < 2 { 1.0 } else { 0.0 });
    let mut sender = Sender::new(&INPUTS, sends, RATE);
    let mut tanks = [0, 1].map(|tank| Tank::new(&INPUTS[tank], Reverb::new(0.3, 1.0, RATE)));
    let (mut before, mut after) = (expected.clone(), expected.clone());
    for (mix, samples) in input.chunks(512).enumerate() {
        tanks[0].fill(&mut before[mix * 512..][..512]);
        for block in samples.chunks(128) {
            sender.send(&block.iter().map(|&sample| [sample; 2]).collect::<Vec<_>>(), sends);
        }
        tanks[1].fill(&mut after[mix * 512..][..512]);
    }
    for heard in [&before[512..], &after] {
        assert!(heard.iter().zip(&expected).all(|(a, b)| (a[0] - b[0]).abs() < 1e-5));
    }
}

#[test]
fn a_large_dead_room_keeps_its_level_also_at_a_low_mix_rate() {
    for rate in [RATE, 11_025.0] {
        let (input, mut output) = (rumble(40_000), vec![[0.0; 2]; 40_000]);
        Reverb::new(0.2, 15.0, rate).fill(&mut output, &input);
        let level = power(&output[10_000..]) / (input.iter().map(|sample| sample * sample).sum::<f32>() / 40_000.0);
        assert!((10.0 * level.log10()).abs() < 2.0, "{rate} Hz: {level}");
    }
}

#[test]
fn the_reverb_is_the_same_in_blocks_of_any_length() {
    let input = rumble(4000);
    let [whole, cut] = [input.len(), 37].map(|length| {
        let (mut reverb, mut output) = (Reverb::new(0.3, 1.0, RATE), vec![[0.0; 2]; input.len()]);
        output.chunks_mut(length).zip(input.chunks(length)).for_each(|(block, input)| reverb.fill(block, input));
        output
    });
    assert!(power(&whole) > 0.0 && whole == cut);
}

#[test]
fn a_bad_sample_does_not_spoil_the_reverb_for_good() {
    let (mut reverb, mut block) = (Reverb::new(0.3, 1.0, RATE), [[0.0; 2]; 2048]);
    reverb.fill(&mut block, &[f32::NAN; 2048]);
    assert_eq!(power(&block), 0.0);
    reverb.fill(&mut block, &[0.5; 2048]);
    assert!(power(&block) > 0.0);
}
