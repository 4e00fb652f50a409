//! Tells the storeys of a floor apart, so that the preview can show one of them.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};
use hammerite_core::mesh::floor::{Floor, Piece};

/// In metres. A floor that is nearer to another in height is a table, a landing or a step of it.
const LOWEST_STOREY: f32 = 1.8;
/// Heights are counted in steps of so many metres.
const STEP: f32 = 0.25;
/// A mesh floats over its floor, so a node that is so far under it still stands on it.
const FLOAT: f32 = 0.7;

/// The heights of the floors that lie over each other, from the lowest up. Hills alone have none.
pub fn heights_of(floor: &Floor) -> Vec<f32> {
    let mut cells = BTreeMap::<_, Vec<&Piece>>::new();
    for piece in &floor.pieces {
        let cell = (middle_of(piece, floor).xz() / floor.cell as f32).floor().as_ivec2();
        cells.entry(cell.to_array()).or_default().push(piece);
    }
    let mut counts = BTreeMap::<i32, usize>::new();
    for pieces in cells.values() {
        for middle in pieces.iter().map(|piece| middle_of(piece, floor)) {
            let is_stacked = |other: &&Piece| {
                (middle_of(other, floor).y - middle.y).abs() >= LOWEST_STOREY && covers(other, middle, floor)
            };
            if pieces.iter().any(is_stacked) {
                *counts.entry((middle.y / STEP).round() as i32).or_default() += 1;
            }
        }
    }
    let mut commonest: Vec<_> = counts.into_iter().collect();
    commonest.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut heights: Vec<f32> = Vec::new();
    for height in commonest.into_iter().map(|(steps, _)| steps as f32 * STEP) {
        if heights.iter().all(|other| (other - height).abs() >= LOWEST_STOREY) {
            heights.push(height);
        }
    }
    heights.sort_by(f32::total_cmp);
    heights
}

/// The triangles of the storey that something at `height` is on. Stairs are shared out between two storeys.
pub fn triangles_at(height: f32, heights: &[f32], floor: &Floor) -> Vec<u32> {
    let storey = heights.iter().rposition(|&storey| storey <= height + FLOAT).unwrap_or(0);
    let borders: Vec<f32> = heights.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    let is_on_it = |corners: &&[u32]| {
        let middle = corners.iter().map(|&corner| floor.points[corner as usize].y).sum::<f32>() / 3.0;
        borders.partition_point(|&border| border < middle) == storey
    };
    floor.indices.chunks(3).filter(is_on_it).flatten().copied().collect()
}

fn middle_of(piece: &Piece, floor: &Floor) -> Vec3 {
    piece.corners.iter().map(|&corner| floor.points[corner as usize]).sum::<Vec3>() / piece.corners.len() as f32
}

/// Seen from above. A piece is convex.
fn covers(piece: &Piece, point: Vec3, floor: &Floor) -> bool {
    let corners = piece.corners.iter().map(|&corner| (floor.points[corner as usize] - point).xz());
    let mut turns = corners.clone().zip(corners.cycle().skip(1)).map(|(from, to)| from.perp_dot(to));
    turns.clone().all(|turn| turn >= 0.0) || turns.all(|turn| turn <= 0.0)
}
