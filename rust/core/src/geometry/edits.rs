//! Where an edited mesh or height map differs from what it was, so that only the air there is worked out again.

use std::collections::BTreeMap;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::bounds::Bounds;

/// The differences within a cube of so many units become one.
const CUBE: f32 = 16.0;

/// The bounds of each triangle that only one of the lists has.
pub fn of_triangles<'a>(old: &'a [[Vec3; 3]], new: &'a [[Vec3; 3]]) -> impl Iterator<Item = Bounds> + 'a {
    // An edit in place leaves most of the list as it is.
    let same_at_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[same_at_start..], &new[same_at_start..]);
    let same_at_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let [old, new] = [old, new].map(|list| &list[..list.len() - same_at_end]);
    [(old, new), (new, old)].into_iter().flat_map(|(list, other)| {
        let bits_of = |triangle: &[Vec3; 3]| triangle.map(|corner| corner.to_array().map(f32::to_bits));
        let in_other: FxHashSet<_> = other.iter().map(bits_of).collect();
        list.iter().filter(move |triangle| !in_other.contains(&bits_of(triangle))).map(|&triangle| Bounds::of(triangle))
    })
}

/// A short list of boxes that holds all of these.
pub fn gathered(differences: impl Iterator<Item = Bounds>) -> Vec<Bounds> {
    let mut cubes = BTreeMap::<[i32; 3], Bounds>::new();
    for bounds in differences.filter(|bounds| !bounds.is_empty()) {
        let known = cubes.entry((bounds.center() / CUBE).floor().as_ivec3().to_array()).or_insert(bounds);
        *known = known.union(bounds);
    }
    let mut list = Vec::new();
    Bounds::add_to(&mut list, &Vec::from_iter(cubes.into_values()));
    list
}
