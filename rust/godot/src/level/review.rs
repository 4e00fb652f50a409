//! What the editor's preview, warnings and "Check Level" ask of a level. There, the level's space is the world's.

use std::collections::BTreeMap;

use glam::Vec3;
use hammerite_core::doors::{Evidence, Slab, Surroundings};
use hammerite_core::geometry::{Bounds, Collider, Colliders};
use hammerite_core::route::{Door, Ear, Frame, Request, Rules};

use super::Level;

/// How far in front of a portal and behind it the ends of a test route are, in metres.
const STAND_OFF: f32 = 0.5;
/// A way past a shut portal that is up to this much longer than the portal is wide goes through a gap beside it. A
/// longer one is another door.
const GAP_DETOUR: f32 = 4.0;
/// Two points count as cut off if no route is shorter than this plus a few times the straight line.
const LONGEST_DETOUR: f32 = 200.0;

impl Level {
    pub fn copied_colliders(&self) -> &Colliders {
        &self.router.obstacles().colliders
    }

    /// Otherwise only the navigation mesh says where sound goes from there.
    pub fn has_air_over_ground_at(&mut self, point: Vec3) -> bool {
        self.router.rules().through_air && self.router.has_collider_under(point)
    }

    /// A point in front of the portal and one behind it.
    pub fn sides_of(&self, portal: &Frame) -> [Vec3; 2] {
        let portal = self.space.follow_frame(portal, None);
        [STAND_OFF, -STAND_OFF].map(|off| portal.center + portal.normal() * off)
    }

    /// For each portal, the length of a short way round it while all portals are shut, if there is one.
    pub fn ways_round(&mut self, portals: &[Frame]) -> Vec<Option<f32>> {
        let rules = self.router.rules();
        self.router.set_rules(Rules { through_walls: false, ..rules });
        let ways = self.with_doors(1.0, |level| {
            let way_round = |portal: &Frame| {
                let [sound, position] = level.sides_of(portal);
                let limit = 2.0 * level.space.follow_frame(portal, None).half_size.x + GAP_DETOUR;
                let route = level.routes(&[Request { sound, ears: vec![Ear::new(position, limit)] }]).pop()??;
                Some(route.length)
            };
            portals.iter().map(way_round).collect()
        });
        self.router.set_rules(rules);
        ways
    }

    /// Sorts the points, by their numbers, into groups between which no sound passes while all portals are open.
    pub fn groups_of(&mut self, points: &[Vec3]) -> Vec<Vec<usize>> {
        self.with_doors(0.0, |level| {
            let (mut groups, mut left) = (Vec::new(), Vec::from_iter(0..points.len()));
            while let Some(first) = left.pop() {
                let sound = points[first];
                let ear = |&at: &usize| Ear::new(points[at], LONGEST_DETOUR + 4.0 * sound.distance(points[at]));
                let mut routes = level.routes(&[Request { sound, ears: left.iter().map(ear).collect() }]).into_iter();
                let (mut group, others): (Vec<_>, _) =
                    left.into_iter().partition(|_| routes.next().flatten().is_some());
                group.push(first);
                groups.push(group);
                left = others;
            }
            groups
        })
    }

    /// The owners of the thin colliders that seal an opening through which the navigation mesh runs.
    pub fn leaves_on_mesh(&self) -> Vec<u64> {
        let (colliders, mesh) = (self.copied_colliders(), self.mesh());
        let mut by_owner = BTreeMap::<u64, Vec<Collider>>::new();
        colliders.iter().for_each(|collider| by_owner.entry(collider.owner).or_default().push(collider.clone()));
        let has_mesh_through = |Slab { frame, thickness }: &Slab| {
            // In 2D the middle is on the floor already.
            let foot = frame.center - frame.axes[1] * (frame.half_size.y - STAND_OFF).max(0.0);
            let floor_on = |side: f32| {
                let point = foot + frame.normal() * side * (thickness / 2.0 + STAND_OFF);
                mesh.nearest(point, 2.0 * STAND_OFF).filter(|floor| frame.depth(floor.point) * side > 0.0)
            };
            floor_on(1.0).zip(floor_on(-1.0)).is_some_and(|(a, b)| mesh.sees(a, b, |_| ()))
        };
        let is_leaf = |(owner, own): &(u64, Vec<Collider>)| {
            let is_wall = &|other| other != *owner;
            let surroundings = Surroundings { colliders, is_wall, pivots: &[], has_twin: false };
            let closes = |slab: &Slab| surroundings.shut_as_it_stands(slab, Evidence::Moves).is_some();
            Slab::leaves_of(own).iter().any(|slab| closes(slab) && has_mesh_through(slab))
        };
        by_owner.into_iter().filter(is_leaf).map(|(owner, _)| owner).collect()
    }

    /// The bounds of the colliders that block sound, by the number of the object that has them.
    pub fn blockers(&self) -> BTreeMap<u64, Vec<Bounds>> {
        let mut blockers = BTreeMap::<_, Vec<_>>::new();
        for collider in self.copied_colliders().iter() {
            blockers.entry(collider.owner).or_default().push(collider.bounds);
        }
        blockers
    }

    /// Puts the doors back afterwards. One that is shut here lets nothing through.
    fn with_doors<R>(&mut self, shutness: f32, work: impl FnOnce(&mut Self) -> R) -> R {
        let numbers = self.router.obstacles().frames().map(|(number, _)| number);
        let doors: Vec<_> = numbers.map(|number| (number, self.router.doors()[number as usize].clone())).collect();
        for (number, door) in &doors {
            self.router.set_door(*number, Door { shutness, closed_loss: f32::INFINITY, ..door.clone() });
        }
        let result = work(self);
        for (number, door) in doors {
            self.router.set_door(number, door);
        }
        result
    }
}
