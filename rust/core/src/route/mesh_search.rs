//! Finds each pair's walk over the navigation mesh, with the path finder that the game has chosen.

use std::sync::Arc;

use super::anchors::Anchors;
use super::both_ends::{BothEnds, Task};
use super::endpoint::Endpoint;
use super::ground::Ground;
use super::layout::Layout;
use super::long_search::LongSearch;
use super::pair::Pair;
use super::server::NavigationServer;
use super::server_search::Inquiry;
use super::tiles::Tiles;
use super::unread;
use super::walk::Walk;
use super::wavefront::{Goal, Wavefront};
use crate::geometry::{Door, Obstacles};
use crate::threads;

/// Fewer searches than this are over before another thread has woken.
const SEARCHES_FOR_A_THREAD: usize = 4;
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
    /// One for each thread.
    wavefronts: Vec<BothEnds>,
    pub long: LongSearch,
}

/// Who looks for the walks that are not straight.
#[derive(Clone, Copy)]
pub struct Finders {
    /// Without this, the server is asked only about unread regions.
    pub server: bool,
    /// It serves the ears that the server has left.
    pub wavefront: bool,
}

/// What a search reads.
#[derive(Clone, Copy)]
pub struct View<'a> {
    layout: &'a Layout,
    tiles: &'a Tiles,
    obstacles: &'a Obstacles,
    doors: &'a [Door],
}

/// The search for one pair's walk.
struct Progress {
    /// The cheapest so far, from the sound to the ear.
    walk: Option<Walk>,
    /// No further search can better it.
    is_final: bool,
}

impl Progress {
    /// Of a pair that needs no walk.
    const NONE: Self = Self { walk: None, is_final: true };

    fn offer(&mut self, found: Option<Walk>, is_reversed: bool) {
        if let Some(found) = found.filter(|found| self.walk.as_ref().is_none_or(|walk| found.cost < walk.cost)) {
            self.walk = Some(if is_reversed { found.reversed() } else { found });
        }
    }
}

impl MeshSearch {
    /// For the pairs of each sound, in order: the walks from the sound to the ear that were found.
    ///
    /// `server_work` is what the turn's queries have cost so far.
    pub fn walks(
        &mut self,
        sounds: &[Vec<Pair>],
        view: View,
        finders: Finders,
        server: &mut dyn NavigationServer,
        server_work: &mut usize,
    ) -> Vec<Vec<Option<Walk>>> {
        let begin =
            |pair| if finders.server || finders.wavefront { view.try_straight_walk(pair) } else { Progress::NONE };
        let mut searches: Vec<Vec<_>> = sounds.iter().map(|pairs| pairs.iter().map(begin).collect()).collect();
        let thread_count = (sounds.len() / SEARCHES_FOR_A_THREAD).clamp(1, threads::count());
        self.wavefronts.resize_with(self.wavefronts.len().max(thread_count), BothEnds::default);
        if finders.server {
            let all = sounds.iter().flatten().zip(searches.iter_mut().flatten());
            view.ask_server(
                all.filter(|(_, search)| !search.is_final),
                &mut self.wavefronts[0].from_sound,
                server,
                server_work,
            );
        }
        let jobs: Vec<_> = sounds.iter().zip(&searches).filter(|_| finders.wavefront).collect();
        let search = |wavefront: &mut _, (pairs, searches): &(&Vec<_>, &Vec<_>)| {
            view.search(wavefront, &self.long, pairs, searches)
        };
        let found = threads::map(&mut self.wavefronts[..thread_count], &jobs, search);
        for (searches, found) in searches.iter_mut().zip(found) {
            found.into_iter().for_each(|(at, walk)| searches[at].offer(walk, false));
        }
        for (pair, search) in sounds.iter().flatten().zip(searches.iter_mut().flatten()) {
            // The game's own map has every region, so its path is asked for even where the copy has one.
            if !pair.is_settled() && server.has_unread_region_near(pair.ends[0].point, pair.bound()) {
                let ([from, to], is_swapped) = pair.ordered();
                search.offer(unread::search(view.obstacles, view.doors, server, from, to), is_swapped);
            }
        }
        searches.into_iter().map(|searches| searches.into_iter().map(|search| search.walk).collect()).collect()
    }

    /// For the pairs of one sound that have no straight walk. Returns whether there are any.
    pub fn begin_long(
        &mut self,
        pairs: &[Pair],
        ground: &Ground,
        obstacles: &Obstacles,
        doors: &Arc<Vec<Door>>,
    ) -> bool {
        let view = View::new(ground, obstacles, doors);
        let open = pairs.iter().filter(|pair| !view.try_straight_walk(pair).is_final);
        let goals: Vec<_> = open.map(|pair| view.goal(pair, &pair.ends[1])).collect();
        if !goals.is_empty() {
            self.long.begin(view.layout, doors, view.anchors(&pairs[0].ends[0]), &goals);
        }
        !goals.is_empty()
    }

    /// How many polygons the wavefronts have looked into so far.
    pub fn polygons_searched(&self) -> u64 {
        self.all_wavefronts().map(BothEnds::polygons_searched).sum()
    }

    /// Of what the searches keep.
    pub fn bytes(&self) -> usize {
        self.all_wavefronts().map(BothEnds::bytes).sum()
    }

    fn all_wavefronts(&self) -> impl Iterator<Item = &BothEnds> {
        self.wavefronts.iter().chain([&self.long.finder])
    }
}

impl<'a> View<'a> {
    pub fn new(ground: &'a Ground, obstacles: &'a Obstacles, doors: &'a [Door]) -> Self {
        Self { layout: &ground.layout, tiles: &ground.tiles, obstacles, doors }
    }

    fn anchors<'e>(&self, end: &'e Endpoint) -> &'e Anchors {
        end.anchors(&self.layout.mesh, self.obstacles)
    }

    fn try_straight_walk(&self, pair: &Pair) -> Progress {
        if pair.is_settled() || self.layout.mesh.is_empty() {
            return Progress::NONE;
        }
        let walk = Walk::straight(self.layout, self.doors, pair.ends.each_ref().map(|end| self.anchors(end)));
        Progress { is_final: walk.as_ref().is_some_and(|walk| !walk.pays(self.doors)), walk }
    }

    /// A search goes by way of the anchors, which the route then leaves out.
    fn goal<'e>(&self, pair: &Pair, end: &'e Endpoint) -> Goal<'e> {
        let aside =
            |anchors: &Anchors| anchors.places.iter().map(|&place| anchors.distance_to(place)).fold(0.0, f64::max);
        let both_aside: f64 = pair.ends.iter().map(|end| aside(self.anchors(end))).sum();
        let slack = if self.layout.stops.is_empty() { 0.01 } else { WINDOW_SLACK };
        Goal { anchors: self.anchors(end), limit: pair.bound() + slack + 2.0 * both_aside as f32 }
    }

    /// For as many of the pairs as the turn can afford, in order.
    fn ask_server<'b>(
        self,
        open: impl Iterator<Item = (&'a Pair, &'b mut Progress)>,
        wavefront: &mut Wavefront,
        server: &mut dyn NavigationServer,
        work: &mut usize,
    ) {
        let mut inquiries = Vec::new();
        for (pair, search) in open {
            let ([from, to], is_swapped) = pair.ordered();
            let (from, goal) = (self.anchors(from), self.goal(pair, to));
            if let Some(inquiry) = Inquiry::new(self.layout, self.tiles, from, goal, work) {
                inquiries.push((inquiry, from, goal, is_swapped, search));
            }
        }
        let queries: Vec<_> = inquiries.iter().flat_map(|(inquiry, ..)| &inquiry.queries).collect();
        let paths = if queries.is_empty() { Vec::new() } else { server.private_paths(self.tiles, &queries) };
        let mut paths = paths.into_iter();
        for (inquiry, from, goal, is_swapped, search) in inquiries {
            let own: Vec<_> = paths.by_ref().take(inquiry.queries.len()).collect();
            let answer = inquiry.answer(&own, wavefront, self.layout, self.doors, from, goal);
            search.offer(answer.walk, is_swapped);
            search.is_final = answer.is_final;
        }
    }

    /// One search for all ears of a sound that are still open. Returns the number of each, with its walk.
    fn search(
        self,
        wavefront: &mut BothEnds,
        long: &LongSearch,
        pairs: &[Pair],
        searches: &[Progress],
    ) -> Vec<(usize, Option<Walk>)> {
        let Self { layout, doors, .. } = self;
        let sound = || self.anchors(&pairs[0].ends[0]);
        let (mut found, mut open, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (pair, search)) in pairs.iter().zip(searches).enumerate().filter(|(_, (_, it))| !it.is_final) {
            let mut goal = self.goal(pair, &pair.ends[1]);
            goal.limit = search.walk.as_ref().map_or(goal.limit, |walk| goal.limit.min(walk.cost));
            if let Some(walk) = long.answer(layout, doors, sound(), goal) {
                found.push((at, walk));
            } else {
                open.push(at);
                goals.push(goal);
            }
        }
        if !goals.is_empty() {
            found.extend(open.into_iter().zip(wavefront.search(Task { layout, doors, sound: sound(), goals: &goals })));
        }
        found
    }
}
