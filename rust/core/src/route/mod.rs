//! How a sound gets to an ear: through open air, over the mesh or through walls, whichever is cheapest.

mod estimate;
mod gate;
mod layout;
mod level;
mod open_air;
mod pair;
mod portal;
mod router;
mod server_search;
mod spot;
mod tiles;
mod unread;
mod wavefront;
mod way;

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use smallvec::SmallVec;

pub use layout::Layout;
pub use level::{Colliders, Hit, Level, NavigationServer};
use open_air::Walls;
pub use portal::{Door, Frame};
pub use router::{Ear, PathFinder, Request, Router, Rules};
pub use tiles::{Tile, Tiles};

/// The share of brightness that is lost at a shut door, at a wall, and at most in bends.
const DOOR_MUFFLING: f32 = 0.6;
const WALL_MUFFLING: f32 = 0.8;
const BEND_MUFFLING: f32 = 0.7;
/// A smaller turn (radians) is a wrinkle of the mesh, not a corner to look at.
const REAL_TURN: f32 = 0.05;
/// Points nearer to each other than this are one.
const SAME_POINT: f32 = 0.005;

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub reachable: bool,
    /// `length` plus the losses; infinite when not reachable.
    pub distance: f32,
    pub length: f32,
    /// From the sound to the ear; empty when not reachable.
    pub points: SmallVec<[Vec3; 6]>,
    /// The last doorway or real corner, else the sound.
    pub apparent_position: Vec3,
    /// 0 in the open, toward 1 with bends, doors and walls.
    pub muffling: f32,
}

#[derive(Clone, Copy)]
struct Waypoint {
    point: Vec3,
    portal: Option<u32>,
}

impl Waypoint {
    fn plain(point: Vec3) -> Self {
        Self { point, portal: None }
    }
}

impl Route {
    pub fn unreachable(sound: Vec3) -> Self {
        Self {
            reachable: false,
            distance: f32::INFINITY,
            length: f32::INFINITY,
            points: SmallVec::new(),
            apparent_position: sound,
            muffling: 1.0,
        }
    }

    /// For when there is no sound to speak of.
    pub fn nowhere() -> Arc<Self> {
        static NOWHERE: LazyLock<Arc<Route>> = LazyLock::new(|| Arc::new(Route::unreachable(Vec3::ZERO)));
        NOWHERE.clone()
    }

    pub fn straight(sound: Vec3, ear: Vec3) -> Self {
        Self::through(&[Waypoint::plain(sound), Waypoint::plain(ear)], &[], Walls::default())
    }

    /// From the ear along the last leg. None when the sound is at the ear.
    pub fn direction(&self) -> Option<Vec3> {
        let toward = self.apparent_position - *self.points.last()?;
        (toward.length() > 1e-4).then(|| toward.normalize())
    }

    fn through(waypoints: &[Waypoint], doors: &[Door], walls: Walls) -> Self {
        let (sound, ear) = (waypoints[0].point, waypoints[waypoints.len() - 1].point);
        let mut points = SmallVec::<[Vec3; 6]>::new();
        let mut portals = SmallVec::<[u32; 4]>::new();
        let mut apparent_position = sound;
        let mut turned = 0.0;
        points.push(sound);
        for (at, waypoint) in waypoints.iter().enumerate().take(waypoints.len() - 1).skip(1) {
            let (behind, point) = (points[points.len() - 1], waypoint.point);
            portals.extend(waypoint.portal.filter(|portal| !portals.contains(portal)));
            let ahead = waypoints[at..].iter().map(|next| next.point).find(|next| next.distance(point) > SAME_POINT);
            let Some(ahead) = ahead else { continue };
            let mut is_landmark = waypoint.portal.is_some();
            if behind.distance(point) > SAME_POINT {
                let turn = (point - behind).angle_between(ahead - point);
                turned += turn;
                // Many small turns, round a tower, add up to a corner.
                is_landmark |= turn > REAL_TURN || (point - apparent_position).angle_between(ahead - point) > REAL_TURN;
                points.push(point);
            }
            if is_landmark {
                apparent_position = point;
            }
        }
        points.push(ear);

        let length: f32 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let crossed = || portals.iter().map(|&portal| &doors[portal as usize]);
        let in_bends = BEND_MUFFLING * (1.0 - (-(turned - REAL_TURN).max(0.0) / std::f32::consts::PI).exp());
        let brightness = (1.0 - in_bends)
            * crossed().map(|door| 1.0 - DOOR_MUFFLING * door.shutness).product::<f32>()
            * (1.0 - WALL_MUFFLING).powi(walls.count as i32);
        let distance = length + walls.loss + crossed().map(Door::loss).sum::<f32>();
        Self { reachable: true, distance, length, points, apparent_position, muffling: 1.0 - brightness }
    }

    /// Along straight legs, charged for each portal on them. `air` has the same points, the ends clear of surfaces.
    fn along(points: &[Vec3], air: &[Vec3], layout: &Layout, doors: &[Door], walls: Walls) -> Self {
        let mut waypoints = SmallVec::<[Waypoint; 6]>::new();
        waypoints.push(Waypoint::plain(points[0]));
        for (leg, in_air) in points.windows(2).zip(air.windows(2)) {
            for (portal, near) in layout.crossings(in_air[0], in_air[1]) {
                let point = layout.frames[portal as usize].plane_crossing(leg[0], leg[1]).unwrap_or(near);
                waypoints.push(Waypoint { point, portal: Some(portal) });
            }
            waypoints.push(Waypoint::plain(leg[1]));
        }
        Self::through(&waypoints, doors, walls)
    }
}
