//! Slides the bends of a way along the edges that they rest on, to where the way is shortest.

use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use super::wrap::Bend;

const ROUNDS: usize = 6;

/// Where each bend would come to rest if its edge were endless and nothing else were in the way.
///
/// Each round treats the legs as springs, the stiffer the shorter, and solves for all bends together: the two edges
/// of a jamb are so near that neither could move far on its own. This is iteratively reweighted least squares, and
/// its equations are tridiagonal.
pub fn resting_points(bends: &[Bend]) -> SmallVec<[Vec3; 8]> {
    let mut points: SmallVec<[Vec3; 8]> = bends.iter().map(|bend| bend.point).collect();
    // For each bend: how far it moves is the first number, plus the second times how far the next bend moves.
    let mut moves: SmallVec<[(f32, f32); 8]> = smallvec![(0.0, 0.0); bends.len()];
    for _ in 0..ROUNDS {
        for at in 1..bends.len() - 1 {
            let (back, on) = (points[at - 1] - points[at], points[at + 1] - points[at]);
            let [behind, ahead] = [back, on].map(|leg| leg.length().max(1e-3).recip());
            let edge = bends[at].edge;
            let (pull_back, pull_on) = (behind * edge.dot(bends[at - 1].edge), ahead * edge.dot(bends[at + 1].edge));
            let stiffness = (behind + ahead - pull_back * moves[at - 1].1).max(1e-6);
            let force = edge.dot(back * behind + on * ahead) + pull_back * moves[at - 1].0;
            moves[at] = (force / stiffness, pull_on / stiffness);
        }
        let mut next = 0.0;
        for at in (1..bends.len() - 1).rev() {
            next = moves[at].0 + moves[at].1 * next;
            points[at] += bends[at].edge * next;
        }
    }
    points
}
