//! What playback asks of the level besides routes.

use glam::{Affine3A, Vec3};
use godot::prelude::*;
use hammerite_core::playback::{
    Cast, Mirror, Passage, Reflection, Room, RouteShape, SECOND_WAY_MARGIN, SecondWay, first_surface, probes,
    share_inside,
};
use hammerite_core::route::{Ear, Request, Route};
use rustc_hash::FxHashMap;

use super::{Level, wall_loss};
use crate::support::complain;
use crate::support::convert::object_of;

const ABSORPTION_META: &str = "hammerite_absorption";

impl Level {
    /// Where the level is in the world. It moves if the level is a ship or a train.
    pub fn pose(&self) -> Affine3A {
        self.space.pose()
    }

    /// `absorption` is that of the colliders that have none of their own.
    pub fn room_at(&self, position: Vec3, absorption: f32) -> Room {
        self.cast_from(position, absorption, Room::measure)
    }

    /// Of a room that was measured at `position`, in cubic metres.
    pub fn volume_of(&self, room: &Room, position: Vec3) -> f32 {
        self.cast_from(position, 0.0, |point, cast| room.volume(point, cast))
    }

    /// The walls that an ear sees.
    pub fn mirrors_round(&self, ear: Vec3) -> Vec<Mirror> {
        self.cast_from(ear, 0.0, Mirror::all_round)
    }

    /// In the level's space. `absorption` is that of the colliders that have none of their own.
    pub fn reflections(&self, mirrors: &[Mirror], source: Vec3, ear: Vec3, absorption: f32) -> Vec<Reflection> {
        let source = self.open_point(source);
        self.cast_from(ear, absorption, |ear, cast| {
            mirrors.iter().filter_map(|it| it.reflect(source, ear, cast)).collect()
        })
    }

    /// From 0 for a position outside the room to 1 for one inside.
    pub fn share_inside(&self, room: &Room, position: Vec3) -> f32 {
        share_inside(room, self.open_point(position), self.router.obstacles())
    }

    /// See [`Passage::along`]. The result is in the level's space.
    pub fn passage(&self, route: &Route, inside: f32, room: &Room, ears_room: &Room) -> Passage {
        let points: Vec<Vec3> = route.points.iter().map(|&point| self.space.to_level(point)).collect();
        Passage::along(&points, inside, room, ears_room, self.router.obstacles())
    }

    /// Whether neither a collider nor a portal is between two points, which may lie on a floor.
    pub fn is_empty_between(&self, from: Vec3, to: Vec3) -> bool {
        self.router.obstacles().is_empty_between(self.open_point(from), self.open_point(to))
    }

    /// How many walls and floors a thud passes on the straight line. 0 too if one of them lets nothing through.
    pub fn walls_for_thud(&mut self, from: Vec3, to: Vec3) -> usize {
        let walls = self.router.walls_between(self.space.to_level(from), self.space.to_level(to));
        let is_soundproof = |&owner: &u64| wall_loss::wall_loss_of(owner).is_some_and(f32::is_infinite);
        if walls.iter().flat_map(|wall| &wall.owners).any(is_soundproof) { 0 } else { walls.len() }
    }

    /// The routes that `second_way` needs. None if there is no use in asking.
    pub fn probes_for_second_way(&self, best: &Route) -> Option<Request> {
        let (&source, &ear) = (best.points.first()?, best.points.last()?);
        let obstacles = self.router.obstacles();
        // With no colliders, there is no telling what the ear sees.
        if obstacles.colliders.is_empty() {
            return None;
        }
        let (arrival, _) = RouteShape::of(best).directions(source, ear);
        let arrival = self.space.to_level(ear + arrival) - self.space.to_level(ear);
        let probe = |point| Ear::new(self.space.to_world(point), best.distance + SECOND_WAY_MARGIN);
        let ears = probes(self.open_point(ear), arrival, obstacles).map(probe).to_vec();
        Some(Request { sound: source, ears })
    }

    /// A way that costs nearly the same as `best`, and arrives from elsewhere.
    pub fn second_way(&self, best: &Route, probed: &[Route]) -> Option<SecondWay> {
        let (obstacles, open_ear) = (self.router.obstacles(), self.open_point(*best.points.last()?));
        SecondWay::find(best, probed, &|point| obstacles.is_clear(self.space.to_level(point), open_ear))
    }

    /// In the level's space, and clear of any collider that it lies on or in.
    fn open_point(&self, position: Vec3) -> Vec3 {
        self.router.open_point(self.space.to_level(position))
    }

    fn cast_from<R>(&self, position: Vec3, usual_absorption: f32, work: impl FnOnce(Vec3, &mut Cast) -> R) -> R {
        let mut known = FxHashMap::default();
        let mut absorption = |owner: Option<u64>| {
            owner
                .and_then(|owner| *known.entry(owner).or_insert_with(|| absorption_of(owner)))
                .unwrap_or(usual_absorption)
        };
        let (obstacles, doors) = (self.router.obstacles(), self.router.doors());
        let mut cast = |from, direction| first_surface(from, direction, obstacles, doors, &mut absorption);
        work(self.open_point(position), &mut cast)
    }
}

/// None if the collider's owner has none of its own.
fn absorption_of(owner: u64) -> Option<f32> {
    let object = object_of::<Object>(owner).filter(|object| object.has_meta(ABSORPTION_META))?;
    let value = object.get_meta(ABSORPTION_META);
    let is_number = matches!(value.get_type(), VariantType::INT | VariantType::FLOAT);
    let share = value.try_to_relaxed::<f64>().ok().filter(|share| is_number && (0.0..=1.0).contains(share));
    if share.is_none() {
        let name = object.try_cast::<Node>().map(|node| node.get_name()).unwrap_or_default();
        complain::error(format!("the metadata {ABSORPTION_META} of {name} is left out. Make it a number from 0 to 1."));
    }
    share.map(|share| share as f32)
}
