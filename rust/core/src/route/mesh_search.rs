//! Finds each pair's walk over the navigation mesh, with the path finder that the game has chosen.

use std::sync::{Arc, LazyLock};

use super::anchors::Anchors;
use super::endpoint::Endpoint;
use super::layout::Layout;
use super::pair::Pair;
use super::server::NavigationServer;
use super::server_search::ServerSearch;
use super::tiles::Tiles;
use super::unread;
use super::walk::Walk;
use super::wavefront::{Goal, Wavefront};
use crate::geometry::{Door, Obstacles};

/// Fewer searches than this are over before another thread has started.
const SEARCHES_FOR_A_THREAD: usize = 12;
/// A search counts the way through the middle of a window, which can be this much too long.
const WINDOW_SLACK: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PathFinder {
    #[default]
    NavigationServer,
    Wavefront,
}

#[derive(Default)]
pub struct MeshSearch {
    layout: Arc<Layout>,
    /// The layout as the navigation server gets it, from when that was first needed.
    tiles: Option<Tiles>,
    /// One for each thread.
    wavefronts: Vec<Wavefront>,
}

/// What a search reads.
#[derive(Clone, Copy)]
struct View<'a> {
    layout: &'a Layout,
    obstacles: &'a Obstacles,
    doors: &'a [Door],
}

impl MeshSearch {
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    pub fn set_layout(&mut self, layout: Arc<Layout>) {
        (self.layout, self.tiles) = (layout, None);
    }

    /// For the pairs of each sound, in order: the walks from the sound to the ear that were found.
    pub fn walks(
        &mut self,
        sounds: &[Vec<Pair>],
        path_finder: PathFinder,
        server: &mut dyn NavigationServer,
        obstacles: &Obstacles,
        doors: &[Door],
    ) -> Vec<Vec<Option<Walk>>> {
        let view = View { layout: &self.layout, obstacles, doors };
        let mut walks: Vec<Vec<_>> =
            sounds.iter().map(|pairs| pairs.iter().map(|pair| view.straight_walk(pair)).collect()).collect();
        let threads = if path_finder == PathFinder::Wavefront { thread_count(sounds.len()) } else { 1 };
        self.wavefronts.resize_with(self.wavefronts.len().max(threads), Wavefront::default);
        if path_finder == PathFinder::Wavefront {
            view.search_on_threads(&mut self.wavefronts[..threads], sounds, &mut walks);
        }
        for (pair, walk) in sounds.iter().flatten().zip(walks.iter_mut().flatten()) {
            let ([from, to], is_swapped) = pair.ordered();
            let mut found = None;
            if path_finder == PathFinder::NavigationServer && view.needs_search(pair, walk) {
                let tiles = self.tiles.get_or_insert_with(|| Tiles::new(view.layout));
                let mut search =
                    ServerSearch { layout: view.layout, doors, tiles, server, wavefront: &mut self.wavefronts[0] };
                found = search.search(view.anchors(from), view.goal(pair, to));
            }
            // The game's own map has every region, so its path is asked for even where the copy has one.
            if !pair.is_settled() && server.has_unread_region_near(pair.ends[0].point, pair.bound()) {
                let on_game_map = unread::search(obstacles, doors, server, from, to);
                found = found.into_iter().chain(on_game_map).min_by(|a, b| a.cost.total_cmp(&b.cost));
            }
            if let Some(found) = found.filter(|found| walk.as_ref().is_none_or(|walk| found.cost < walk.cost)) {
                *walk = Some(if is_swapped { found.reversed() } else { found });
            }
        }
        walks
    }

    /// How many polygons the wavefronts have looked into so far.
    pub fn polygons_searched(&self) -> u64 {
        self.wavefronts.iter().map(|wavefront| wavefront.polygons_searched).sum()
    }

    /// Of the copy of the mesh, with what searches keep for it.
    pub fn bytes(&self) -> usize {
        self.layout.bytes() + self.wavefronts.iter().map(Wavefront::bytes).sum::<usize>()
    }
}

impl<'a> View<'a> {
    fn anchors(&self, end: &'a Endpoint) -> &'a Anchors {
        end.anchors(&self.layout.mesh, self.obstacles)
    }

    fn straight_walk(&self, pair: &Pair) -> Option<Walk> {
        if pair.is_settled() || self.layout.mesh.is_empty() {
            return None;
        }
        Walk::straight(self.layout, self.doors, pair.ends.each_ref().map(|end| self.anchors(end)))
    }

    /// False if the pair has a route, or a straight walk, that nothing can better.
    fn needs_search(&self, pair: &Pair, straight: &Option<Walk>) -> bool {
        !pair.is_settled() && !self.layout.mesh.is_empty() && straight.as_ref().is_none_or(|walk| walk.pays(self.doors))
    }

    /// A search goes by way of the anchors, which the route then leaves out.
    fn goal(&self, pair: &Pair, end: &'a Endpoint) -> Goal<'a> {
        let aside =
            |anchors: &Anchors| anchors.places.iter().map(|&place| anchors.distance_to(place)).fold(0.0, f64::max);
        let both_aside: f64 = pair.ends.iter().map(|end| aside(self.anchors(end))).sum();
        let slack = if self.layout.stops.is_empty() { 0.01 } else { WINDOW_SLACK };
        Goal { anchors: self.anchors(end), limit: pair.bound() + slack + 2.0 * both_aside as f32 }
    }

    fn search_on_threads(self, wavefronts: &mut [Wavefront], sounds: &[Vec<Pair>], walks: &mut [Vec<Option<Walk>>]) {
        if let [only] = wavefronts {
            return self.search(only, sounds, walks);
        }
        let share = sounds.len().div_ceil(wavefronts.len());
        std::thread::scope(|scope| {
            let mut shares = wavefronts.iter_mut().zip(sounds.chunks(share).zip(walks.chunks_mut(share)));
            let own = shares.next();
            for (wavefront, (sounds, walks)) in shares {
                scope.spawn(move || self.search(wavefront, sounds, walks));
            }
            if let Some((wavefront, (sounds, walks))) = own {
                self.search(wavefront, sounds, walks);
            }
        });
    }

    /// One search for all ears of each sound.
    fn search(self, wavefront: &mut Wavefront, sounds: &[Vec<Pair>], walks: &mut [Vec<Option<Walk>>]) {
        for (pairs, walks) in sounds.iter().zip(walks) {
            let open: Vec<usize> = (0..pairs.len()).filter(|&at| self.needs_search(&pairs[at], &walks[at])).collect();
            let Some(&first) = open.first() else { continue };
            let goals: Vec<_> = open.iter().map(|&at| self.goal(&pairs[at], &pairs[at].ends[1])).collect();
            let found = wavefront.search(self.layout, self.doors, self.anchors(&pairs[first].ends[0]), &goals, None);
            for (at, walk) in open.into_iter().zip(found) {
                walks[at] = walk.or(walks[at].take());
            }
        }
    }
}

fn thread_count(sounds: usize) -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8)));
    (sounds / SEARCHES_FOR_A_THREAD).clamp(1, *CORES)
}
