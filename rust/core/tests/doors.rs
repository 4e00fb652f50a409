//! Leaves of seeded sizes in seeded doorways, against where the test has hung them.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use hammerite_core::doors::{Evidence, Piece, Placed, Slab, Surroundings, openness};
use hammerite_core::geometry::{Collider, Colliders, Shape};

/// In a wall that lies in the plane z = 0 of its own space, with its threshold at the origin.
struct Doorway {
    pose: Affine3A,
    walls: Colliders,
    /// Of the leaf.
    size: Vec3,
}

fn block(low: Vec3, high: Vec3, pose: Affine3A) -> Collider {
    let own = Affine3A::from_scale_rotation_translation((high - low) / 2.0, Quat::IDENTITY, low.midpoint(high));
    Collider::new(Shape::cube(), pose * own, 1).unwrap()
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

impl Doorway {
    fn new(rng: &mut Rng, leaf_height: f32) -> Self {
        let size = vec3(between(rng, 0.7, 1.6), leaf_height, between(rng, 0.03, 0.12));
        let (half, depth) = (size.x / 2.0 + between(rng, 0.0, 0.03), between(rng, 0.02, 0.3));
        let place = vec3(rng.f32(), rng.f32(), rng.f32()) * 200.0;
        let pose = Affine3A::from_rotation_translation(Quat::from_rotation_y(rng.f32() * TAU), place);
        let mut blocks = vec![
            [vec3(-6.0, -0.2, -6.0), vec3(6.0, 0.0, 6.0)],
            [vec3(-6.0, 0.0, -depth), vec3(-half, 4.0, depth)],
            [vec3(half, 0.0, -depth), vec3(6.0, 4.0, depth)],
            [vec3(-half, size.y.max(2.0) + 0.02, -depth), vec3(half, 4.0, depth)],
        ];
        // A door at the end of a corridor opens toward another wall.
        if rng.bool() {
            blocks.push([vec3(-6.0, 0.0, size.x + 0.2), vec3(6.0, 4.0, size.x + 0.4)]);
        }
        let mut walls = Colliders::default();
        for [low, high] in blocks {
            walls.add(block(low, high, pose));
        }
        Self { pose, walls, size }
    }

    fn leaf(&self, motion: Affine3A) -> Collider {
        block(self.size.with_y(0.0) / -2.0, self.size * vec3(0.5, 1.0, 0.5), self.pose * motion)
    }

    fn swing(&self, angle: f32) -> Affine3A {
        let hinge = Vec3::NEG_X * self.size.x / 2.0;
        Affine3A::from_rotation_translation(Quat::from_rotation_y(angle), hinge) * Affine3A::from_translation(-hinge)
    }

    /// The middle of the leaf, where that is thought to shut.
    fn shut_middle(&self, motion: Affine3A) -> Option<Vec3> {
        let pivot = (self.pose * motion).transform_point3(Vec3::NEG_X * self.size.x / 2.0);
        let surroundings =
            Surroundings { colliders: &self.walls, is_wall: &|_| true, pivots: &[pivot], has_twin: false };
        let shut = surroundings.shut(Slab::leaves_of(&[self.leaf(motion)]).first()?, Evidence::Named)?;
        Some(self.pose.inverse().transform_point3(shut.slab.frame.center))
    }
}

#[test]
fn a_leaf_is_found_to_shut_in_its_doorway_however_it_stands() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let height = between(rng, 2.0, 2.6);
        let doorway = Doorway::new(rng, height);
        let slide = |along: Vec3| Affine3A::from_translation(along * doorway.size);
        let motions = [
            Affine3A::IDENTITY,
            doorway.swing(between(rng, -1.9, 1.9)),
            doorway.swing(-FRAC_PI_2),
            slide(Vec3::X * between(rng, 0.15, 1.1)),
            slide(Vec3::Y * between(rng, 0.15, 1.0)),
        ];
        for (number, motion) in motions.into_iter().enumerate() {
            let middle = doorway.shut_middle(motion);
            let is_right = middle.is_some_and(|middle| middle.distance(Vec3::Y * height / 2.0) < 0.04);
            assert!(is_right, "seed {seed}, motion {number}: {middle:?}");
        }
    }
}

#[test]
fn a_low_gate_in_a_high_doorway_closes_nothing() {
    for seed in 0..50 {
        assert_eq!(Doorway::new(&mut Rng::with_seed(seed), 1.0).shut_middle(Affine3A::IDENTITY), None, "seed {seed}");
    }
}

#[test]
fn openness_is_the_share_of_the_swing_or_of_the_slide_whatever_the_size_of_the_portal() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut doorway = Doorway::new(rng, 2.0);
        doorway.pose = Affine3A::from_translation(Vec3::NEG_Y);
        let half_size = doorway.size.truncate() / 2.0 + Vec2::new(rng.f32(), rng.f32()) * 0.3;
        let piece = Piece::new(&doorway.leaf(Affine3A::IDENTITY), half_size).unwrap();
        let share = between(rng, 0.01, 0.99);
        let slid = [Vec3::X, Vec3::Y].map(|axis| Affine3A::from_translation(axis * doorway.size * share));
        for motion in slid.into_iter().chain([doorway.swing(share * FRAC_PI_2)]) {
            let found = openness(&[(piece, Some(Placed::of(&doorway.leaf(motion))))], half_size, FRAC_PI_2);
            assert!((found - share).abs() < 0.001, "seed {seed}: {found} for {share}");
        }
    }
}
