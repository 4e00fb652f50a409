//! A point near a sound that an agent can walk to from the sound's floor.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::server::{NavigationServer, floor_on_server};
use super::snapshot::Snapshot;
use crate::geometry::{Obstacles, bits_of, open_point};
use crate::mesh::plan::flat;
use crate::mesh::{Mesh, Place};
use crate::walk::{Anchors, floor_under};

/// A guess that is more metres up or down than this has left the sound's floor by the stairs.
const MAX_CLIMB: f32 = 0.75;
/// Without a mesh, a guess keeps so many metres from walls.
const WALL_CLEARANCE: f32 = 0.5;
/// A collider this high over the mesh is in an agent's way, if its normal points up or down by less than `STEEP`.
const KNEE_HEIGHT: Vec3 = Vec3::new(0.0, 0.5, 0.0);
const STEEP: f32 = 0.7;
/// A sound within so many metres of a region that cannot be read may stand on it.
const UNREAD_NEARBY: f32 = 2.0;
const MAX_FOOTINGS: usize = 1024;

/// What the sounds of late stand on. Finding that takes several times as long as a guess, and each listener makes one.
#[derive(Default)]
pub struct Footings {
    /// The level's, when they were found.
    version: u64,
    /// By the bits of the sound's position.
    known: FxHashMap<[u32; 3], Footing>,
}

struct Footing {
    /// The sound, clear of any collider.
    open: Vec3,
    mesh: Weak<Mesh>,
    place: Option<Place>,
}

impl Footings {
    /// Forgets them all if the level has changed.
    pub fn follow(&mut self, version: u64) {
        if std::mem::replace(&mut self.version, version) != version || self.known.len() > MAX_FOOTINGS {
            self.known.clear();
        }
    }

    fn of(&mut self, sound: Vec3, mesh: &Arc<Mesh>, obstacles: &Obstacles) -> &Footing {
        let find = || {
            let open = open_point(sound, obstacles);
            Footing {
                open,
                mesh: Arc::downgrade(mesh),
                place: Anchors::of(open, mesh, obstacles).places.last().copied(),
            }
        };
        let footing = self.known.entry(bits_of(sound)).or_insert_with(find);
        if footing.mesh.as_ptr() != Arc::as_ptr(mesh) {
            *footing = find();
        }
        footing
    }
}

/// Toward `offset` on the plan, and no further from the sound than that is long, if the floor allows.
pub fn walkable_near(
    sound: Vec3,
    offset: Vec2,
    level: &Snapshot,
    footings: &mut Footings,
    server: &mut dyn NavigationServer,
) -> Vec3 {
    let (offset, obstacles) = (Vec3::new(offset.x, 0.0, offset.y), &*level.obstacles);
    let first_fit = |floor: Vec3, walk: &mut dyn FnMut(Vec3) -> Vec3| {
        let fits = |guess: &Vec3| guess.distance(sound) <= offset.length() && (guess.y - floor.y).abs() < MAX_CLIMB;
        let shares = if offset == Vec3::ZERO { &[][..] } else { &[0.95, 0.6, 0.3] };
        shares.iter().map(|&share| walk(floor + offset * share)).find(fits).unwrap_or(floor)
    };
    let mesh = level.mesh.mesh_near(sound, offset.length());
    let &Footing { open, place, .. } = footings.of(sound, &mesh, obstacles);
    if let Some(floor) = place {
        return first_fit(floor.point, &mut |to| {
            let end = mesh.walk(floor, flat(to)).point;
            // A layer of floor tiles runs on under the walls, and so does a mesh that was baked before them.
            if has_wall_between(floor.point, end, obstacles) { floor.point } else { end }
        });
    }
    if level.mesh.has_unread_region_near(sound, UNREAD_NEARBY)
        && let Some(floor) = floor_on_server(open, level, server)
    {
        return first_fit(floor, &mut |to| server.path(floor, to, None).pop().unwrap_or(floor));
    }
    let floor = open.with_y(floor_under(open, obstacles).unwrap_or(open.y));
    first_fit(floor, &mut |to| {
        let wall = obstacles.colliders.first_hit(open, to.with_y(open.y));
        wall.map_or(to, |wall| floor.lerp(to, wall.share).move_towards(floor, WALL_CLEARANCE))
    })
}

fn has_wall_between(from: Vec3, to: Vec3, obstacles: &Obstacles) -> bool {
    let stop_at_wall =
        |normal: Vec3| if normal.y.abs() < STEEP { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    obstacles.colliders.cast(from + KNEE_HEIGHT, to + KNEE_HEIGHT, |hit| stop_at_wall(hit.normal)).is_break()
}
