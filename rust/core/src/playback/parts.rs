//! Makes one sound of the parts that an ear hears of a river, of many loudspeakers or of the open sky.
//!
//! The same samples from several directions are one voice that is panned less far. It is as loud as its loudest part.

use glam::Vec3;

use super::shadow::Shadow;
use super::smooth_step;
use super::steering::RouteShape;
use crate::extent::{Way, left_indoors, nearly_as_cheap};

/// A part fades out from this share of the way from the cheapest route's cost to the dearest that is heard.
const FADES_FROM: f32 = 0.4;
/// Nearer than about so many metres, a wide part spreads round the ear, and coming nearer makes it no louder.
const NEAR: f32 = 1.0;
/// Parts count as one opening as the cosine between their directions rises over this range.
const SAME_DIRECTION: (f32, f32) = (0.5, 0.9);
/// The muffling of an ambience at the end of its range, beside that of doors and corners.
const DEEP_MUFFLING: f32 = 0.7;

struct Arrival {
    /// From the ear, of length 1.
    direction: Vec3,
    /// From 0 for a part that is all round the ear to 1 for a point.
    focus: f32,
    /// Of each band, without what distance takes.
    gains: Vec3,
    muffling: f32,
}

/// `ways` begin with the cheapest. The nearest part is `straight` metres off, and the detour counts from that.
pub fn shape_of_places(ways: &[Way], straight: f32, corner_loss: f32) -> Option<RouteShape> {
    let cheapest = ways.first()?;
    let cost = |way: &Way| way.route.distance - way.part.inset;
    let mut arrivals = arrivals(ways, corner_loss);
    for (arrival, way) in arrivals.iter_mut().zip(ways) {
        arrival.gains *= (cost(cheapest).max(NEAR) / cost(way).max(NEAR)).min(1.0);
    }
    let mut shape = merged(cheapest, &arrivals);
    shape.detour = (ways.iter().map(cost).fold(f32::INFINITY, f32::min) - straight).max(0.0);
    shape.extra_length = (cheapest.route.length - cheapest.part.inset - straight).max(0.0);
    Some(shape)
}

/// `ways` begin with the cheapest. All that the sound loses is in the shape's shadow.
pub fn shape_of_sky(ways: &[Way], range: f32, corner_loss: f32) -> Option<RouteShape> {
    let cheapest = ways.first()?;
    let share_of_range = |metres: f32| if metres > 0.0 { metres / range } else { 0.0 };
    let with_openings = |openings: f32| {
        let mut arrivals = arrivals(ways, corner_loss);
        for (arrival, Way { route, .. }) in arrivals.iter_mut().zip(ways) {
            arrival.gains *= left_indoors(route.length, share_of_range(route.distance), openings);
            arrival.muffling +=
                (1.0 - arrival.muffling) * DEEP_MUFFLING * smooth_step((0.0, 1.0), share_of_range(route.length));
        }
        arrivals
    };
    // Under a roof that is open on all sides, more of it is left than behind one window.
    let openings = weights(&with_openings(1.0)).iter().sum::<f32>().max(1.0);
    let mut shape = merged(cheapest, &with_openings(openings));
    (shape.detour, shape.extra_length) = (0.0, 0.0);
    Some(shape)
}

fn arrivals(ways: &[Way], corner_loss: f32) -> Vec<Arrival> {
    let least = ways[0].route.distance;
    let fading = (least + FADES_FROM * (nearly_as_cheap(least) - least), nearly_as_cheap(least));
    let of_way = |way @ Way { part, route }: &Way| {
        let (shape, [source, ear], length) = (RouteShape::of(route), ends_of(way), route.length - part.inset);
        Arrival {
            direction: shape.to_place(source, ear).normalize_or_zero(),
            focus: if part.is_wide { length / length.hypot(NEAR) } else { 1.0 },
            gains: shape.shadow(corner_loss).gains() * (1.0 - smooth_step(fading, route.distance)),
            muffling: shape.muffling(corner_loss),
        }
    };
    ways.iter().map(of_way).collect()
}

fn merged(cheapest: &Way, arrivals: &[Arrival]) -> RouteShape {
    let weights = weights(arrivals);
    let pulls = arrivals.iter().zip(&weights).map(|(arrival, weight)| arrival.direction * arrival.focus * weight);
    let mean = pulls.sum::<Vec3>() / weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    let (shadow, muffling) = Shadow::of_loudest(arrivals.iter().map(|arrival| (arrival.gains, arrival.muffling)));
    RouteShape::of(&cheapest.route).among_parts(ends_of(cheapest), mean, shadow, muffling)
}

/// The power of each beside the loudest. Those from one direction share theirs, so it does not matter how finely the
/// sound was cut.
fn weights(arrivals: &[Arrival]) -> Vec<f32> {
    let loudest = arrivals.iter().map(|arrival| arrival.gains.y).fold(f32::MIN_POSITIVE, f32::max);
    let power = |arrival: &Arrival| (arrival.gains.y / loudest).powi(2).max(f32::MIN_POSITIVE);
    let of_arrival = |own: &Arrival| {
        let likeness = |other: &Arrival| smooth_step(SAME_DIRECTION, own.direction.dot(other.direction));
        let sharers: f32 = arrivals.iter().map(|other| likeness(other) * (power(other) / power(own)).min(1.0)).sum();
        power(own) / sharers.max(1.0)
    };
    arrivals.iter().map(of_arrival).collect()
}

fn ends_of(Way { part, route }: &Way) -> [Vec3; 2] {
    [part.position, route.points.last().copied().unwrap_or(part.position)]
}
