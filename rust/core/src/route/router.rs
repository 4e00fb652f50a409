//! Tries the ways from a sound to its ears, the cheapest to find first, and keeps the best.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::level::Level;
use super::open_air::{KnownWalls, Obstacle, OpenAir, Walls};
use super::pair::Pair;
use super::portal::Door;
use super::server_search::ServerSearch;
use super::spot::Spot;
use super::tiles::Tiles;
use super::wavefront::{Goal, Wavefront};
use super::way::Way;
use super::{Route, estimate, unread};
use crate::mesh::plan::{flat, nearest_fraction};

/// A bend in open air takes many rays, and is not looked for to save less than this.
const WORTH_A_BEND: f32 = 0.05;
/// Spots are found again after this many ticks, in case a collider has changed unseen.
const SPOT_TICKS: u32 = 60;
/// All are dropped at once, which would be a hitch with many more.
const MOST_SPOTS: usize = 4096;
/// Fewer searches than this are over before another thread has started.
const SEARCHES_FOR_A_THREAD: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PathFinder {
    #[default]
    NavigationServer,
    Wavefront,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    pub path_finder: PathFinder,
    /// The loss for each wall, if sound goes through walls.
    pub wall_loss: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Ear {
    pub position: Vec3,
    /// A dearer route counts as none.
    pub limit: f32,
}

pub struct Request {
    pub sound: Vec3,
    pub ears: Vec<Ear>,
}

#[derive(Default)]
pub struct Router {
    pub rules: Rules,
    /// One for each of the layout's frames.
    pub doors: Vec<Door>,
    layout: Arc<Layout>,
    tiles: Option<Tiles>,
    /// One for each thread.
    wavefronts: Vec<Wavefront>,
    /// By the bits of the position, with the tick at which each was found.
    spots: FxHashMap<[u32; 3], (Arc<Spot>, u32)>,
    tick: u32,
}

impl Router {
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    pub fn set_layout(&mut self, layout: Arc<Layout>) {
        self.doors.resize(layout.frames.len(), Door::default());
        self.layout = layout;
        self.tiles = None;
        self.forget_colliders();
    }

    pub fn forget_colliders(&mut self) {
        self.spots.clear();
    }

    pub fn tick(&mut self) {
        self.tick = self.tick.wrapping_add(1);
    }

    pub fn route(&mut self, level: &mut Level, sound: Vec3, ear: Ear) -> Option<Route> {
        self.routes(level, &[Request { sound, ears: vec![ear] }]).pop()?
    }

    /// The route to each ear of each request, in order. None where there is none within the ear's limit.
    pub fn routes(&mut self, level: &mut Level, requests: &[Request]) -> Vec<Option<Route>> {
        let mut sounds: Vec<Vec<Pair>> = Vec::with_capacity(requests.len());
        for Request { sound, ears } in requests {
            let Some(sound) = ears.first().map(|_| self.spot(level, *sound)) else { continue };
            let mut known = KnownWalls::default();
            sounds.push(ears.iter().map(|&ear| self.try_straight(level, sound.clone(), ear, &mut known)).collect());
        }
        match self.rules.path_finder {
            PathFinder::NavigationServer => sounds.iter_mut().flatten().for_each(|pair| self.try_server(level, pair)),
            PathFinder::Wavefront => self.try_wavefronts(&mut sounds),
        }
        let pairs = sounds.into_iter().flatten();
        pairs.map(|pair| if pair.is_settled() { pair.best } else { self.try_the_rest(level, pair) }).collect()
    }

    /// See [`estimate::walkable_near`].
    pub fn walkable_near(&mut self, level: &mut Level, sound: Vec3, offset: Vec2) -> Vec3 {
        estimate::walkable_near(&self.spot(level, sound), offset, &self.layout, level)
    }

    /// How many polygons the wavefront has looked into so far.
    pub fn polygons_searched(&self) -> u64 {
        self.wavefronts.iter().map(|wavefront| wavefront.polygons_lit).sum()
    }

    /// Of the copy of the mesh, with what searches keep for it.
    pub fn bytes(&self) -> usize {
        self.layout.bytes() + self.wavefronts.iter().map(Wavefront::bytes).sum::<usize>()
    }

    fn spot(&mut self, level: &mut Level, point: Vec3) -> Arc<Spot> {
        let key = point.to_array().map(f32::to_bits);
        // The low bits spread the expiry of spots that were found together over several ticks.
        let lifetime = SPOT_TICKS + (key[0] ^ key[2].rotate_right(18)) % 61;
        if let Some((spot, _)) = self.spots.get(&key).filter(|(_, found)| self.tick.wrapping_sub(*found) < lifetime) {
            return spot.clone();
        }
        let spot = Arc::new(Spot::find(point, &self.layout, level.colliders));
        if level.colliders.are_available() {
            if self.spots.len() >= MOST_SPOTS {
                self.spots.clear();
            }
            self.spots.insert(key, (spot.clone(), self.tick));
        }
        spot
    }

    /// Whether a line between these ends that no collider blocks is really open.
    fn trusts_colliders(&self, level: &mut Level, ends: &[Arc<Spot>]) -> bool {
        let has_mesh = !self.layout.mesh.is_empty() || level.server.has_unread_region_near(Vec3::ZERO, f32::INFINITY);
        !has_mesh || level.colliders.are_available() && ends.iter().all(|end| end.is_solid(level.colliders))
    }

    fn try_straight(&mut self, level: &mut Level, sound: Arc<Spot>, ear: Ear, known: &mut KnownWalls) -> Pair {
        let mut pair = Pair {
            ends: [sound, self.spot(level, ear.position)],
            limit: ear.limit.min(1e30),
            best: None,
            obstacle: None,
        };
        if let [Some(&from), Some(&to)] = [0, 1].map(|end| pair.ends[end].anchors.first())
            && let Some(way) = Way::straight(&self.layout, from, to)
        {
            pair.offer_way(way, false, &self.layout, &self.doors);
        } else if pair.ends[0].point == pair.ends[1].point {
            pair.offer(Route::straight(ear.position, ear.position));
        }
        // The ear's floor takes a ray of its own, so it is looked at only when the line is open.
        if !pair.is_settled() && self.trusts_colliders(level, &pair.ends[..1]) {
            pair.obstacle = self.open_air(level).look(pair.ends[0].air, pair.ends[1].air, known);
            if pair.obstacle.is_none() && self.trusts_colliders(level, &pair.ends) {
                self.offer_line(&mut pair, None, Walls::default());
            }
        }
        if pair.obstacle.is_some() {
            self.try_over(level, &mut pair, known);
        }
        pair
    }

    /// A step behind a counter or a garden wall is hidden, but whoever takes it is in plain sight.
    fn try_over(&self, level: &mut Level, pair: &mut Pair, known: &mut KnownWalls) {
        let [a, b] = pair.ordered().0.map(|end| end.air);
        let hips = [0, 1].map(|end| pair.ends[end].hip(&self.layout, level.colliders));
        let [from, to] = [0, 1].map(|end| hips[end].unwrap_or(pair.ends[end].air));
        let is_open = hips != [None; 2] && self.open_air(level).look(from, to, known).is_none();
        if !is_open || !self.trusts_colliders(level, &pair.ends) {
            return;
        }
        let Some(over) = self.open_air(level).middle_of_obstacle(a, b) else { return };
        let bend = from.lerp(to, nearest_fraction(flat(from), flat(to), flat(over)) as f32);
        let [sound, ear] = pair.points();
        pair.offer(Route::along(&[sound, bend, ear], &[from, bend, to], &self.layout, &self.doors, Walls::default()));
    }

    fn try_server(&mut self, level: &mut Level, pair: &mut Pair) {
        if pair.is_settled() || self.layout.mesh.is_empty() {
            return;
        }
        self.wavefronts.resize_with(self.wavefronts.len().max(1), Wavefront::default);
        let tiles = self.tiles.get_or_insert_with(|| Tiles::new(&self.layout));
        let (layout, doors, wavefront) = (&*self.layout, &*self.doors, &mut self.wavefronts[0]);
        let ([from, spot], is_swapped) = pair.ordered();
        let goal = Goal { spot, limit: pair.search_limit(layout) };
        if let Some(way) = (ServerSearch { layout, doors, tiles, server: level.server, wavefront }).search(from, goal) {
            pair.offer_way(way, is_swapped, &self.layout, &self.doors);
        }
    }

    fn try_wavefronts(&mut self, sounds: &mut [Vec<Pair>]) {
        static CORES: std::sync::LazyLock<usize> =
            std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8)));
        let threads = (sounds.len() / SEARCHES_FOR_A_THREAD).clamp(1, *CORES);
        self.wavefronts.resize_with(self.wavefronts.len().max(threads), Wavefront::default);
        let (layout, doors) = (&*self.layout, &*self.doors);
        let search_all = |wavefront: &mut Wavefront, sounds: &mut [Vec<Pair>]| {
            for pairs in sounds {
                let open = || pairs.iter().filter(|pair| !pair.is_settled());
                let Some(first) = open().next() else { continue };
                let goals: Vec<_> =
                    open().map(|pair| Goal { spot: &pair.ends[1], limit: pair.search_limit(layout) }).collect();
                let ways = wavefront.search(layout, doors, &first.ends[0], &goals, None);
                for (pair, way) in pairs.iter_mut().filter(|pair| !pair.is_settled()).zip(ways) {
                    way.into_iter().for_each(|way| pair.offer_way(way, false, layout, doors));
                }
            }
        };
        if threads == 1 {
            return search_all(&mut self.wavefronts[0], sounds);
        }
        std::thread::scope(|scope| {
            let mut shares = self.wavefronts.iter_mut().zip(sounds.chunks_mut(sounds.len().div_ceil(threads)));
            let own = shares.next();
            for (wavefront, sounds) in shares {
                scope.spawn(|| search_all(wavefront, sounds));
            }
            own.into_iter().for_each(|(wavefront, sounds)| search_all(wavefront, sounds));
        });
    }

    fn try_the_rest(&self, level: &mut Level, mut pair: Pair) -> Option<Route> {
        if level.server.has_unread_region_near(pair.ends[0].point, pair.bound()) {
            let ([from, to], is_swapped) = pair.ordered();
            if let Some(way) = unread::search(&self.layout, level.server, from, to) {
                pair.offer_way(way, is_swapped, &self.layout, &self.doors);
            }
        }
        let [a, b] = pair.ordered().0.map(|end| end.air);
        if let Some(Obstacle::Unmeasured(hit)) = pair.obstacle.filter(|_| pair.room() > WORTH_A_BEND)
            && let Some(bend) = self.open_air(level).bend(a, b, hit)
            && self.trusts_colliders(level, &pair.ends)
        {
            self.offer_line(&mut pair, Some(bend), Walls::default());
        }
        if let Some(wall_loss) = self.rules.wall_loss {
            let mut walls = self.open_air(level).walls(a, b, wall_loss, pair.room());
            if walls.count == 0 && !self.trusts_colliders(level, &pair.ends) {
                // The mesh says that something is in the way, and no collider says how much.
                walls = Walls { count: 1, loss: wall_loss };
            }
            if walls.loss.is_finite() {
                self.offer_line(&mut pair, None, walls);
            }
        }
        pair.best
    }

    fn offer_line(&self, pair: &mut Pair, bend: Option<Vec3>, walls: Walls) {
        let via = |ends: [Vec3; 2]| [Some(ends[0]), bend, Some(ends[1])].into_iter().flatten().collect();
        let [points, air]: [smallvec::SmallVec<[Vec3; 3]>; 2] =
            [pair.points(), [pair.ends[0].air, pair.ends[1].air]].map(via);
        pair.offer(Route::along(&points, &air, &self.layout, &self.doors, walls));
    }

    fn open_air<'a>(&'a self, level: &'a mut Level) -> OpenAir<'a> {
        OpenAir { layout: &self.layout, doors: &self.doors, colliders: level.colliders }
    }
}
