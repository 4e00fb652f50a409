//! Joins regions whose borders run side by side, as the navigation server's edge connections do.

use glam::Vec3;

use super::plan::{PlanIndex, flat, nearest_fraction};
use super::soup::Soup;
use super::{CRACK, Link};

/// Borders that run side by side for less than this only touch at a corner.
const MIN_OVERLAP: f32 = 0.05;
/// The cosine of the widest angle between two borders that still face each other.
const FACING: f64 = 0.8;
const LINK_SPACING: f32 = 1.5;

/// Fills each gap that is within both regions' margins with a polygon. Regions that overlap have no gap to fill, and get links.
pub fn join_regions(soup: &mut Soup, margin_of: impl Fn(u32) -> f32) -> Vec<Link> {
    let borders = soup.borders();
    let ends: Vec<[Vec3; 2]> = borders.iter().map(|border| [soup.point(border.from), soup.point(border.to)]).collect();
    let regions: Vec<u32> = borders.iter().map(|border| soup.faces[border.face as usize].region).collect();
    let index = PlanIndex::new(ends.iter().copied());
    let mut links = Vec::new();
    for (&[a, b], &region) in ends.iter().zip(&regions) {
        index.visit(a, b, margin_of(region), |other| {
            if regions[other as usize] <= region {
                return;
            }
            let margin = margin_of(region).min(margin_of(regions[other as usize]));
            let Some(seam) = seam([a, b], ends[other as usize], margin) else { return };
            let outward = -(flat(b) - flat(a)).normalize().perp();
            let gaps = [seam[1] - seam[0], seam[2] - seam[3]].map(|across| flat(across).dot(outward) as f32);
            if gaps[0].min(gaps[1]) > -CRACK && gaps[0].max(gaps[1]) > CRACK {
                soup.add(&seam, region);
            } else {
                let spans = (seam[0].distance(seam[3]) / LINK_SPACING).ceil().min(16.0);
                let shares = (0..=spans as u32).map(|span| span as f32 / spans);
                links.extend(shares.map(|at| Link {
                    from: seam[0].lerp(seam[3], at),
                    to: seam[1].lerp(seam[2], at),
                    is_one_way: false,
                }));
            }
        });
    }
    links
}

/// The four corners of the strip between two borders, starting and ending on the first.
fn seam(first: [Vec3; 2], second: [Vec3; 2], margin: f32) -> Option<[Vec3; 4]> {
    let direction = |[a, b]: [Vec3; 2]| (flat(b) - flat(a)).normalize_or_zero();
    if direction(first).dot(direction(second)) > -FACING {
        return None;
    }
    let onto = |[a, b]: [Vec3; 2], point| a.lerp(b, nearest_fraction(flat(a), flat(b), flat(point)) as f32);
    let (start, end) = (onto(first, second[1]), onto(first, second[0]));
    let (start_across, end_across) = (onto(second, start), onto(second, end));
    let is_near = start.distance(start_across) <= margin && end.distance(end_across) <= margin;
    (is_near && start.distance(end) > MIN_OVERLAP).then_some([start, start_across, end_across, end])
}
