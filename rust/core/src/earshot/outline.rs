//! The outline of an area in the plane, by marching squares: it runs between the points of a raster that are inside and
//! those that are not.

use std::ops::RangeInclusive;

use glam::{DVec2, I64Vec2, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::mesh::plan::{flat, raised, ring, signed_area};
use crate::mesh::raster::Raster;

/// The outline is found between two points by halving so often.
const HALVINGS: usize = 4;
/// It has a square corner where the point so far toward that from the cut corner is on the same side.
const TOWARD_CORNER: f64 = 0.6;
/// A point that makes less of an area with its neighbours than this, in square metres, is left out.
const MIN_AREA: f64 = 1e-4;

#[derive(Default)]
pub struct Outline {
    /// Round the area and round each of its holes.
    pub loops: Vec<Vec<Vec3>>,
    /// The area, cut so that no part has a hole.
    pub polygons: Vec<Vec<Vec3>>,
}

/// Where the outline passes between a point that is inside and its neighbour.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Passing {
    inside: I64Vec2,
    outward: I64Vec2,
}

/// For each passing: its point, and the square corner between that and the next, if there is one.
type Points = FxHashMap<Passing, (DVec2, Option<DVec2>)>;

/// The points of some columns of a raster. All others count as outside.
struct Strip<'a> {
    raster: &'a Raster,
    are_inside: &'a [bool],
    columns: RangeInclusive<i64>,
}

impl Outline {
    /// `are_inside` is for the raster's points, and `test` says the same of any others. `to_rim` may know how far the
    /// outline is from a point that is inside, toward a neighbour that is not.
    pub fn add(
        &mut self,
        raster: &Raster,
        are_inside: &[bool],
        to_rim: impl Fn(I64Vec2, I64Vec2) -> Option<f32>,
        test: impl Fn(&[Vec3]) -> Vec<bool>,
    ) {
        let whole = Strip { raster, are_inside, columns: 0..=raster.size.x - 1 };
        let loops = whole.loops();
        let found = whole.find_points(&loops, to_rim, test);
        let lines: Vec<Vec<Vec3>> = loops.iter().map(|passings| whole.line_of(passings, &found)).collect();
        let holes = loops.iter().zip(&lines).filter(|(_, line)| signed_area(line) < 0.0).map(|(passings, _)| passings);
        let cuts = columns_through(holes);
        if cuts.is_empty() {
            self.polygons.extend(lines.iter().cloned());
        } else {
            let borders: Vec<i64> = [0].into_iter().chain(cuts).chain([raster.size.x - 1]).collect();
            for pair in borders.windows(2) {
                let strip = Strip { columns: pair[0]..=pair[1], ..whole };
                self.polygons.extend(strip.loops().iter().map(|passings| strip.line_of(passings, &found)));
            }
        }
        self.loops.extend(lines);
        self.loops.retain(|line| line.len() >= 3);
        self.polygons.retain(|line| line.len() >= 3);
    }
}

impl Strip<'_> {
    fn has(&self, place: I64Vec2) -> bool {
        self.columns.contains(&place.x)
            && (0..self.raster.size.y).contains(&place.y)
            && self.are_inside[self.raster.number_of(place)]
    }

    /// Each with the inside on its left.
    fn loops(&self) -> Vec<Vec<Passing>> {
        let (mut loops, mut passed) = (Vec::new(), FxHashSet::default());
        // Every loop passes some point on its side of lower x.
        let places = (0..self.raster.size.y).flat_map(|y| self.columns.clone().map(move |x| I64Vec2::new(x, y)));
        for inside in places.filter(|&place| self.has(place) && !self.has(place + I64Vec2::NEG_X)) {
            let first = Passing { inside, outward: I64Vec2::NEG_X };
            if !passed.contains(&inside) {
                let next = |&last: &Passing| Some(self.after(last)).filter(|&next| next != first);
                let passings: Vec<_> = std::iter::successors(Some(first), next).collect();
                passed.extend(passings.iter().filter(|it| it.outward == first.outward).map(|it| it.inside));
                loops.push(passings);
            }
        }
        loops
    }

    fn after(&self, Passing { inside, outward }: Passing) -> Passing {
        let ahead = outward.perp();
        if !self.has(inside + ahead) {
            Passing { inside, outward: ahead }
        } else if self.has(inside + ahead + outward) {
            Passing { inside: inside + ahead + outward, outward: -ahead }
        } else {
            Passing { inside: inside + ahead, outward }
        }
    }

    fn line_of(&self, passings: &[Passing], found: &Points) -> Vec<Vec3> {
        let is_cut = |it: &Passing| !self.columns.contains(&(it.inside + it.outward).x);
        let mut line = Vec::with_capacity(passings.len());
        for (passing, next) in ring(passings) {
            // Where the strip is cut off, its outline runs through the raster's own points.
            let (point, corner) =
                if is_cut(&passing) { (self.raster.at(passing.inside), None) } else { found[&passing] };
            line.push(point);
            line.extend(corner.filter(|_| !is_cut(&next)));
        }
        without_straight_points(&line)
    }

    fn find_points(
        &self,
        loops: &[Vec<Passing>],
        to_rim: impl Fn(I64Vec2, I64Vec2) -> Option<f32>,
        test: impl Fn(&[Vec3]) -> Vec<bool>,
    ) -> Points {
        let (passings, mut step) = (loops.concat(), self.raster.spacing / 2.0);
        let beyond = |it: &Passing, distance: f64| self.raster.at(it.inside) + it.outward.as_dvec2() * distance;
        let (mut found, mut unknown) = (FxHashMap::with_capacity_and_hasher(passings.len(), FxBuildHasher), Vec::new());
        for passing in &passings {
            match to_rim(passing.inside, passing.inside + passing.outward) {
                // Never on a point of the raster, where two passings would meet.
                Some(distance) => {
                    _ = found
                        .insert(*passing, (beyond(passing, f64::from(distance).clamp(0.05 * step, 1.95 * step)), None))
                }
                None => unknown.push(*passing),
            }
        }
        let mut points: Vec<DVec2> = unknown.iter().map(|passing| beyond(passing, step)).collect();
        for _ in 0..HALVINGS {
            step /= 2.0;
            let are_inside = test(&points.iter().map(|&point| raised(point, 0.0)).collect::<Vec<_>>());
            for ((point, passing), is_inside) in points.iter_mut().zip(&unknown).zip(are_inside) {
                *point += passing.outward.as_dvec2() * if is_inside { step } else { -step };
            }
        }
        found.extend(unknown.into_iter().zip(points).map(|(passing, point)| (passing, (point, None))));

        // Each with its corner, and whether that juts out of the area.
        let (mut turns, mut probes) = (Vec::new(), Vec::new());
        for (passing, next) in
            passings.iter().map(|&it| (it, self.after(it))).filter(|(it, next)| it.outward != next.outward)
        {
            let (from, to, juts_out) = (found[&passing].0, found[&next].0, passing.inside == next.inside);
            // Two corners that face each other across one square might touch.
            if !juts_out || !self.has(passing.inside + passing.outward + next.outward) {
                let corner = from + (to - from) * next.outward.abs().as_dvec2();
                turns.push((passing, corner, juts_out));
                probes.push(raised(from.midpoint(to).lerp(corner, TOWARD_CORNER), 0.0));
            }
        }
        for ((passing, corner, juts_out), is_inside) in turns.into_iter().zip(test(&probes)) {
            found.entry(passing).and_modify(|found| found.1 = (is_inside == juts_out).then_some(corner));
        }
        found
    }
}

/// As few as there can be, rising, so that each hole has a point in one of them.
fn columns_through<'a>(holes: impl Iterator<Item = &'a Vec<Passing>>) -> Vec<i64> {
    let span = |hole: &Vec<Passing>| {
        let columns = hole.iter().map(|passing| (passing.inside + passing.outward).x);
        columns.fold((i64::MIN, i64::MAX), |(last, first), column| (last.max(column), first.min(column)))
    };
    let (mut spans, mut cuts): (Vec<_>, Vec<i64>) = (holes.map(span).collect(), Vec::new());
    spans.sort_unstable();
    for (last, first) in spans {
        if cuts.last().is_none_or(|&cut| cut < first) {
            cuts.push(last);
        }
    }
    cuts
}

fn without_straight_points(line: &[DVec2]) -> Vec<Vec3> {
    let mut kept: Vec<Vec3> = Vec::with_capacity(line.len());
    for (at, &point) in line.iter().enumerate() {
        let before = kept.last().map_or(line[line.len() - 1], |&last| flat(last));
        let after = line.get(at + 1).copied().or(kept.first().map(|&first| flat(first))).unwrap_or(point);
        if (point - before).perp_dot(after - point).abs() > MIN_AREA {
            kept.push(raised(point, 0.0));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Bounds;

    #[test]
    fn the_polygons_of_a_hall_of_pillars_have_its_area_and_no_holes() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..50 {
            let is_pillar: Vec<bool> = (0..100).map(|_| random.f32() < 0.15).collect();
            let is_free = |point: &Vec3| {
                let (x, z) = (point.x.floor() as i32, point.z.floor() as i32);
                (0..10).contains(&x) && (0..10).contains(&z) && !is_pillar[(10 * z + x) as usize]
            };
            let raster = Raster::over(Bounds::of([Vec3::ZERO, Vec3::splat(10.0)]), 0.5);
            let mut outline = Outline::default();
            let are_inside: Vec<bool> = raster.points().map(|point| is_free(&point)).collect();
            outline.add(&raster, &are_inside, |_, _| None, |points| points.iter().map(is_free).collect());
            let area = |lines: &[Vec<Vec3>]| lines.iter().map(|line| signed_area(line)).sum::<f64>();
            let free = is_pillar.iter().filter(|&&is_pillar| !is_pillar).count() as f64;
            assert!((area(&outline.loops) - free).abs() < 1.0, "round {round}: {} of {free}", area(&outline.loops));
            assert!((area(&outline.polygons) - area(&outline.loops)).abs() < 0.01, "round {round}");
            assert!(outline.polygons.iter().all(|polygon| signed_area(polygon) > 0.0), "round {round}");
        }
    }
}
