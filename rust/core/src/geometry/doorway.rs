//! Fits a portal to the doorway that it stands in, so that one that is a little too small still seals it.

use glam::{Vec2, Vec3};

use super::bounds::Bounds;
use super::colliders::Colliders;
use super::portal::{DOOR_DEPTH, Frame};

/// How far a portal grows toward a jamb, a sill or a floor.
const MAX_GROWTH: f32 = 0.75;
/// How far it grows upward between two jambs.
const MAX_RISE: f32 = 4.0;
/// The plane is felt over in steps of this length.
const STEP: f32 = 0.05;
/// A portal that stands clear of its wall moves by one of these, along its normal.
const SHIFTS: [f32; 7] = [0.0, 0.1, -0.1, 0.2, -0.2, DOOR_DEPTH, -DOOR_DEPTH];

/// All that a portal can cover or feel, however it is fitted.
pub fn reach_of(frame: &Frame) -> Bounds {
    let grown = Frame { half_size: frame.half_size + MAX_GROWTH, ..*frame };
    let corners = grown.corners();
    Bounds::of(corners.into_iter().chain(corners.map(|corner| corner + Vec3::Y * MAX_RISE))).grown(2.0 * DOOR_DEPTH)
}

/// `others` are the portals near it. They count as jambs, or each half of a double door would cover the other.
pub fn fit(frame: &Frame, others: &[Frame], colliders: &Colliders) -> Frame {
    // Whichever of its axes is more upright becomes the height, and points up.
    let [across, up] = if frame.axes[0].y.abs() > frame.axes[1].y.abs() { [1, 0] } else { [0, 1] };
    let frame = Frame {
        axes: [frame.axes[across], frame.axes[up] * frame.axes[up].y.signum()],
        half_size: Vec2::new(frame.half_size[across], frame.half_size[up]),
        ..*frame
    };
    let upper_half = grown(&frame, [0.0, 0.0, -frame.half_size.y, 0.0]);
    // A portal whose node was put on the floor has only its upper half in the doorway.
    let [whole, upper] = [frame, upper_half].map(|frame| Probe { frame, others, colliders });
    let gap = |side| whole.gap(side, MAX_GROWTH);
    let Some((probe, [left, right])) = [whole, upper].into_iter().find_map(|probe| Some((probe, probe.jambs()?)))
    else {
        // It is in no doorway, and only closes up to what is near.
        return grown(&frame, [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y].map(|side| gap(side).unwrap_or(0.0)));
    };
    let wide = Probe { frame: grown(&probe.frame, [left, right, 0.0, 0.0]), ..probe };
    let mut up = upper.gap(Vec2::Y, MAX_GROWTH);
    if up.is_none() && frame.axes[1].y > 0.7 {
        let jambs = wide.jambs_above();
        up = upper.gap(Vec2::Y, jambs).or(Some(jambs));
    }
    let fitted = grown(&frame, [left, right, gap(Vec2::NEG_Y).unwrap_or(0.0), up.unwrap_or(0.0)]);
    Frame { center: fitted.center + frame.normal() * wide.shift_into_wall(), ..fitted }
}

fn grown(frame: &Frame, [left, right, down, up]: [f32; 4]) -> Frame {
    Frame {
        center: frame.at(Vec2::new(right - left, up - down) / 2.0),
        half_size: frame.half_size + Vec2::new(left + right, down + up) / 2.0,
        ..*frame
    }
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    frame: Frame,
    others: &'a [Frame],
    colliders: &'a Colliders,
}

impl Probe<'_> {
    /// The gaps to the wall on the left and on the right, if there is one on both sides.
    fn jambs(&self) -> Option<[f32; 2]> {
        Some([self.gap(Vec2::NEG_X, MAX_GROWTH)?, self.gap(Vec2::X, MAX_GROWTH)?])
    }

    /// The widest gap between one side of the portal and the wall. None if most of that side has no wall in reach.
    fn gap(&self, side: Vec2, reach: f32) -> Option<f32> {
        let starts = [-0.7, 0.0, 0.7].map(|along| side.perp() * along * self.frame.half_size);
        let gaps = starts.map(|start| self.gap_from(start, side, reach));
        (gaps.iter().flatten().count() >= 2).then(|| gaps.into_iter().flatten().fold(0.0, f32::max))
    }

    /// `start` is on the portal's middle line, so that a wall which the portal overlaps is met from the open.
    fn gap_from(&self, start: Vec2, side: Vec2, reach: f32) -> Option<f32> {
        let to_rim = side.abs().dot(self.frame.half_size);
        let at = |beyond: f32| self.frame.at(start + side * (to_rim + beyond));
        let edge_on = self.colliders.first_hit(self.frame.at(start), at(reach));
        let edge_on = edge_on.map(|hit| (hit.share * (to_rim + reach) - to_rim + STEP / 2.0).max(0.0));
        let steps = (0..).map(|step| step as f32 * STEP).take_while(|&beyond| beyond <= edge_on.unwrap_or(reach));
        // A wall with no thickness, or one that the portal stands in front of, is met only from its face.
        steps.into_iter().find(|&beyond| self.is_walled(at(beyond + 0.001))).or(edge_on)
    }

    fn is_walled(&self, point: Vec3) -> bool {
        let depth = self.frame.normal() * (DOOR_DEPTH + STEP);
        let (from, to) = (point - depth, point + depth);
        self.colliders.block(from, to) || self.others.iter().any(|other| other.crossing(from, to).is_some())
    }

    /// How far above the portal both jambs go on.
    fn jambs_above(&self) -> f32 {
        let Vec2 { x: half_width, y: half_height } = self.frame.half_size;
        let has_jambs = |&rise: &f32| {
            [Vec2::NEG_X, Vec2::X]
                .into_iter()
                .all(|side| self.gap_from(Vec2::Y * (half_height + rise), side, STEP.min(half_width) * 2.0).is_some())
        };
        let rises = (1..).map(|step| step as f32 * 2.0 * STEP).take_while(|&rise| rise <= MAX_RISE);
        rises.take_while(has_jambs).last().unwrap_or(0.0)
    }

    /// Sound would slip between the wall and a portal that stands in front of it.
    fn shift_into_wall(&self) -> f32 {
        let reach = self.frame.axes[0] * (self.frame.half_size.x + STEP);
        let is_between_jambs = |&shift: &f32| {
            let middle = self.frame.center + self.frame.normal() * shift;
            [reach, -reach].into_iter().any(|aside| self.colliders.block(middle, middle + aside))
        };
        SHIFTS.into_iter().find(is_between_jambs).unwrap_or(0.0)
    }
}
