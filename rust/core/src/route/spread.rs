//! How one sound spreads through the level: its routes to any ears that are asked about later, for about one search.
//!
//! They come from `search`, as all routes do, with a medium that keeps what it has found. Where one mesh is the whole of
//! a 2D level, a flood of that gives the same distances with no search for each ear.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::answer::{Answer, Route};
use super::direct::Target;
use super::outlets::outlets;
use super::router::Router;
use super::search::search;
use super::snapshot::Snapshot;
use crate::geometry::{Bounds, DOOR_DEPTH, Ear, Obstacles, sides_of};
use crate::medium::Described;
use crate::mesh::plan::flat;
use crate::mesh::raster::Raster;
use crate::mesh::{Mesh, Place};
use crate::walk::{Anchors, Flood, Layout, Sample};

/// A flood goes so many metres past the limit, so that there are distances on both sides of the sound's rim.
const PAST_THE_RIM: f32 = 0.75;

/// A ball that a sound fills if nothing is in its way.
#[derive(Clone, Copy)]
pub struct Disc {
    pub center: Vec3,
    pub radius: f32,
}

/// It stays as it is while the game changes the level.
pub struct Spread {
    level: Snapshot,
    sound: Vec3,
    /// No route is longer.
    pub limit: f32,
    /// No route ends outside of these.
    pub discs: Vec<Disc>,
    /// Of the colliders that have a wall loss of their own, by owner.
    wall_losses: FxHashMap<u64, f32>,
    /// In 2D: the mesh that sound travels on.
    plane: Option<Arc<Layout>>,
    /// One for each side of the sound and each link that it takes, if the `plane` alone decides.
    floods: Vec<Flood>,
}

impl Disc {
    pub fn bounds(self) -> Bounds {
        Bounds::around(self.center, self.radius)
    }
}

impl Router {
    /// Round a sound, and round each place where it comes out of a link.
    pub fn discs_of(&mut self, sound: Vec3, limit: f32) -> Vec<Disc> {
        self.apply_changes();
        let outlets = if self.level.has_links() { outlets(&self.level, sound, |_| limit) } else { Vec::new() };
        let beyond_links = outlets.into_iter().map(|it| Disc { center: it.point, radius: limit - it.route.distance });
        [Disc { center: sound, radius: limit }].into_iter().chain(beyond_links).collect()
    }

    /// `discs` are from `discs_of`. `own_wall_loss` gives the loss of a collider's owner that has one of its own.
    pub fn spread(
        &mut self,
        discs: Vec<Disc>,
        passes_walls: bool,
        own_wall_loss: &dyn Fn(u64) -> Option<f32>,
    ) -> Spread {
        self.apply_changes();
        let (mut level, Disc { center: sound, radius: limit }) = (self.level.clone(), discs[0]);
        let sides_of_disc = |&disc: &Disc| {
            sides_of(disc.center, &level.obstacles).into_iter().map(move |side| Disc { center: side.point, ..disc })
        };
        let starts: Vec<Disc> = discs.iter().flat_map(sides_of_disc).collect();
        level.medium.keep_searches(&starts.iter().map(|start| (start.center, start.radius)).collect::<Vec<_>>());

        level.rules.through_walls |= passes_walls;
        let mut wall_losses = FxHashMap::default();
        if level.rules.through_walls {
            let mut owners = Vec::new();
            level.obstacles.colliders.visit(|it| it.touches(discs[0].bounds()), |collider| owners.push(collider.owner));
            owners.sort_unstable();
            owners.dedup();
            wall_losses.extend(owners.into_iter().filter_map(|owner| Some((owner, own_wall_loss(owner)?))));
        }
        // Walls that cost more than the limit let nothing through.
        level.rules.through_walls &=
            wall_losses.values().chain([&level.rules.wall_loss.per_wall]).any(|&loss| loss < limit);

        let reach = discs.iter().map(|disc| disc.bounds()).fold(Bounds::EMPTY, Bounds::union);
        let (plane, is_all) = plane_of(&level, sound, reach).unzip();
        let mut floods = Vec::new();
        if let Some(plane) = plane.as_ref().filter(|_| is_all == Some(true) && !level.rules.through_walls) {
            let flood = |start: &Disc| {
                let anchors = Anchors::of(start.center, &plane.mesh, &level.obstacles);
                level.mesh.ground.walker.flood(
                    plane.clone(),
                    &anchors,
                    limit - start.radius,
                    limit + PAST_THE_RIM,
                    &level.doors,
                )
            };
            floods.extend(starts.iter().map(flood));
        }
        Spread { level, sound, limit, discs, wall_losses, plane, floods }
    }
}

/// The mesh that sound travels on in a 2D level, and whether nothing else has a say within `reach`. None in 3D.
fn plane_of(level: &Snapshot, sound: Vec3, reach: Bounds) -> Option<(Arc<Layout>, bool)> {
    let air = level.medium.as_mesh(reach, &level.obstacles)?;
    let is_for_air = level.rules.through_air && level.described_at(sound) == Described::Everything;
    Some(if is_for_air || !level.mesh.has_regions() {
        (air, is_for_air)
    } else {
        let mut has_walls = false;
        level.obstacles.colliders.visit(|other| other.touches(reach), |_| has_walls = true);
        (level.mesh.layout_in(reach, &level.obstacles), !has_walls)
    })
}

impl Spread {
    pub fn obstacles(&self) -> &Obstacles {
        &self.level.obstacles
    }

    /// The navigation mesh, as far as the disc goes. None if the level has none.
    pub fn mesh_in(&self, disc: Disc) -> Option<Arc<Mesh>> {
        self.level.mesh.has_regions().then(|| self.level.mesh.mesh_near(disc.center, disc.radius))
    }

    /// Whether distances take no search for each ear.
    pub fn is_flooded(&self) -> bool {
        !self.floods.is_empty()
    }

    /// The part of the plan within a disc's square on which anyone might stand and hear. None if there is none.
    pub fn area_in(&self, disc: Disc) -> Option<Bounds> {
        let (square, mut area) = (disc.bounds(), Bounds::EMPTY);
        let mut add = |part: Bounds| area = if part.touches(square) { area.union(part) } else { area };
        if self.is_flooded() {
            self.floods.iter().flat_map(Flood::bounds_of_polygons).for_each(add);
        } else if self.plane.is_some() {
            add(square);
        } else {
            self.obstacles().colliders.visit(|other| other.touches(square), |collider| add(collider.bounds));
            if let Some(mesh) = self.mesh_in(disc) {
                mesh.visit_polygons(disc.center, disc.center, disc.radius, |it| add(Bounds::of(mesh.outline(it))));
            }
        }
        let (low, high) = (area.low.max(square.low).with_y(0.0), area.high.min(square.high).with_y(0.0));
        (!area.is_empty()).then_some(Bounds { low, high })
    }

    /// For each ear. None where there is no route within the limit.
    pub fn routes(&self, ears: &[Vec3]) -> Vec<Option<Route>> {
        let is_near = |(_, ear): &(usize, &Vec3)| self.discs.iter().any(|it| it.center.distance(**ear) < it.radius);
        let target = |(number, &position)| Target { number, ear: Ear::new(position, self.limit), path: None };
        let targets: Vec<Target> = ears.iter().enumerate().filter(is_near).map(target).collect();
        let (mut pairs, mut answers) = (Vec::new(), vec![Answer::Ok(None); ears.len()]);
        if !targets.is_empty() {
            search(&self.level, self.sound, &targets, true, &mut pairs);
        }
        for pair in pairs {
            let answer = &mut answers[pair.ear];
            let own_loss = |owner| self.wall_losses.get(&owner).copied();
            *answer = pair.answer(std::mem::replace(answer, Ok(None)), self.level.rules.wall_loss, &own_loss);
        }
        answers.into_iter().map(|answer| answer.ok().flatten()).collect()
    }

    /// Those of the `routes`. Where there is none, anything above the limit.
    pub fn distances(&self, ears: &[Vec3]) -> Vec<f32> {
        let by_floods = |&ear: &Vec3| {
            self.floods.first()?;
            sides_of(ear, self.obstacles()).into_iter().filter_map(|side| self.flooded(side.point)).reduce(f32::min)
        };
        self.filled_in(ears, ears.iter().map(by_floods).collect())
    }

    /// In 2D: as `distances`, but an ear in a wall does not come out of it, and gets nothing.
    pub fn open_distances(&self, ears: &[Vec3]) -> Vec<f32> {
        let known = |&ear: &Vec3| {
            if self.is_flooded() {
                return Some(self.flooded(ear).unwrap_or(f32::INFINITY));
            }
            let mut is_open = false;
            self.plane.iter().for_each(|plane| plane.mesh.visit_column(ear, |_| is_open = true));
            (!is_open).then_some(f32::INFINITY)
        };
        self.filled_in(ears, ears.iter().map(known).collect())
    }

    /// `open_distances`, for all points of a raster.
    pub fn samples_on(&self, raster: &Raster) -> Vec<Sample> {
        let unplaced = |distance| Sample { distance, polygon: None };
        if !self.is_flooded() {
            return self.open_distances(&raster.points().collect::<Vec<_>>()).into_iter().map(unplaced).collect();
        }
        let mut samples = vec![unplaced(f32::INFINITY); raster.count()];
        self.floods.iter().for_each(|flood| flood.lower(&mut samples, raster, &self.level.doors));
        samples
    }

    /// How far a wall is from a sample at `from`, on the way to `to`. Infinite if there is none, and None if there is no
    /// telling.
    pub fn distance_to_wall(&self, sample: Sample, from: Vec3, to: Vec3) -> Option<f32> {
        let start = Place { polygon: sample.polygon?, point: from };
        let (_, share) = self.plane.as_ref()?.mesh.follow(start, flat(to), |_| ());
        Some(if share < 1.0 { from.distance(to) * share as f32 } else { f32::INFINITY })
    }

    /// Whether an ear is so near to a portal that it may hear on both sides, which `open_distances` leaves out.
    pub fn is_in_doorway(&self, ear: Vec3) -> bool {
        let is_beside = |portal| self.obstacles().doorway(portal).nearest(ear).distance(ear) <= DOOR_DEPTH;
        self.obstacles().portals_near(Bounds::of([ear])).into_iter().any(is_beside)
    }

    fn flooded(&self, ear: Vec3) -> Option<f32> {
        self.floods.iter().filter_map(|flood| flood.cost_at(flat(ear), &self.level.doors)).reduce(f32::min)
    }

    /// Finds the routes to the ears whose distance is not `known`.
    fn filled_in(&self, ears: &[Vec3], known: Vec<Option<f32>>) -> Vec<f32> {
        let open: Vec<Vec3> =
            ears.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(&ear, _)| ear).collect();
        let mut routes = self.routes(&open).into_iter();
        let mut next = || routes.next().flatten().map_or(f32::INFINITY, |route| route.distance);
        known.into_iter().map(|known| known.unwrap_or_else(&mut next)).collect()
    }
}
