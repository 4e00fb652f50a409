//! The way over a lattice on which steps are heard least.

use glam::Vec3;

use super::Lattice;
use crate::mesh::Place;
use crate::mesh::plan::flat;

/// A silent metre costs as much as a metre on which steps are heard at this strength, so that the shorter way wins a tie.
const COST_OF_SILENCE: f32 = 0.01;
/// Straightening gives up on a point after so many later ones have proved to be no gain.
const MAX_MISSES: usize = 6;

impl Lattice {
    /// `exposures` say, for each of the points, how strongly a step there is heard.
    pub fn quietest_path(&self, exposures: &[f32]) -> Vec<Vec3> {
        let mut way = self.search(self.ends, |from, to| self.cost_of_hop(from, to, exposures)).unwrap_or_default();
        for _ in 0..2 {
            way = self.straightened(&way, exposures);
            way.reverse();
        }
        way.into_iter().map(|point| self.floor.points[point as usize]).collect()
    }

    /// Leaves out the points that a straight line can skip without being heard more.
    fn straightened(&self, way: &[u32], exposures: &[f32]) -> Vec<u32> {
        let legs: Vec<_> = way.windows(2).map(|leg| self.cost_of_line(leg[0], leg[1], exposures)).collect();
        let (mut kept, mut from) = (Vec::from_iter(way.first().copied()), 0);
        while from + 1 < way.len() {
            let (mut to, mut by_points) = (from + 1, 0.0);
            for later in from + 1..way.len() {
                by_points += legs[later - 1].unwrap_or_else(|| self.cost_of_hop(way[later - 1], way[later], exposures));
                if self.cost_of_line(way[from], way[later], exposures).is_some_and(|cost| cost <= by_points * 1.0001) {
                    to = later;
                } else if later > to + MAX_MISSES {
                    break;
                }
            }
            kept.push(way[to]);
            from = to;
        }
        kept
    }

    fn cost_of_hop(&self, from: u32, to: u32, exposures: &[f32]) -> f32 {
        let [from, to] = [from, to].map(|point| point as usize);
        self.points()[from].distance(self.points()[to]) * (exposures[from].midpoint(exposures[to]) + COST_OF_SILENCE)
    }

    /// None if the straight line leaves the mesh.
    fn cost_of_line(&self, from: u32, to: u32, exposures: &[f32]) -> Option<f32> {
        let [from, to] = [from, to].map(|point| self.place_of(point));
        if !self.mesh.sees(from, to, |_| ()) {
            return None;
        }
        let length = from.point.distance(to.point);
        let steps = (2.0 * length / self.spacing()).ceil().max(1.0);
        let (mut place, mut sum) = (from, 0.0);
        for step in 0..steps as u32 {
            place = self.mesh.walk(place, flat(from.point.lerp(to.point, (step as f32 + 0.5) / steps)));
            sum += self.exposure_at(place, exposures)?;
        }
        Some(length * (sum / steps + COST_OF_SILENCE))
    }

    /// The mean of the piece's corners, with the nearest counting most.
    fn exposure_at(&self, place: Place, exposures: &[f32]) -> Option<f32> {
        let (mut sum, mut weights) = (0.0, 0.0);
        for &corner in &self.floor.pieces[self.piece_at(place)? as usize].corners {
            let weight = (self.floor.points[corner as usize].distance_squared(place.point) + 1e-4).recip();
            (sum, weights) = (sum + weight * exposures[corner as usize], weights + weight);
        }
        Some(sum / weights)
    }
}
