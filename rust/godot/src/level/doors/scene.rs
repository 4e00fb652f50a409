//! The doorway of a door's scene, told by its leaves alone, for when it stands in no wall yet.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use hammerite_core::doors::{Naming, Slab, naming_of};
use hammerite_core::geometry::{Collider, Frame};

use crate::level::colliders::{BodyNode, Shapes};
use crate::support::convert::to_affine;

/// Of a doorway's size, in metres.
const PRECISION: f32 = 0.001;

/// The rectangle that the leaves among `nodes` fill as they stand, in the units of their world. None if there is no leaf.
pub fn doorway_of_scene(nodes: &[Gd<Node>], metres_per_unit: Vec3) -> Option<Frame> {
    let (to_metres, mut shapes) = (Affine3A::from_scale(metres_per_unit), Shapes::new());
    // Each with what speaks against it. A wall that comes with the door has the form of a leaf too, but is thicker.
    let leaf_of = |node: &Gd<Node>| {
        let source = BodyNode::of(node.clone())?;
        let pose = to_metres * to_affine(source.look(u32::MAX)?.pose);
        let colliders: Vec<Collider> = source.parts(&mut shapes).iter().filter_map(|it| it.collider(pose, 0)).collect();
        let is_other_part = naming_of(&node.get_name().to_string()).is_some_and(|naming| naming != Naming::Door);
        let is_still = !source.is_made_to_move() && !source.is_loose();
        Some(((is_other_part, is_still), *Slab::leaves_of(&colliders).first()?))
    };
    let mut leaves: Vec<_> = nodes.iter().filter_map(leaf_of).collect();
    leaves.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.thickness.total_cmp(&b.1.thickness)));
    let (best, mut whole) = (!leaves.is_empty()).then(|| leaves.remove(0))?;
    leaves.retain(|(doubts, _)| *doubts == best);
    while let Some((at, joined)) = leaves.iter().enumerate().find_map(|(at, (_, it))| Some((at, whole.joined(it)?))) {
        leaves.remove(at);
        whole = joined;
    }
    // The copy of a box is a little larger than the box, which the inspector would show.
    whole.frame.half_size = (whole.frame.half_size * 2.0 / PRECISION).round() * PRECISION / 2.0;
    let Frame { center, half_size, axes } = whole.frame;
    let (across, stretch) = (axes[0] / metres_per_unit).normalize_and_length();
    Some(Frame {
        center: center / metres_per_unit,
        half_size: half_size.with_x(half_size.x * stretch),
        axes: [across, axes[1]],
    })
}
