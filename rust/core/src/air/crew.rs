//! Shares searches of the air among threads. A search builds the blocks that it lacks, so each thread has a grid of its
//! own, which copies from the level's as it goes.

use std::sync::Arc;

use super::graph::Graph;
use super::grid::Grid;
use super::ways::WayFinder;
use crate::threads;

/// A thread's grid is handed in when it has more stacks than this, which bounds the memory of the copies.
const MAX_STACKS: usize = 4000;

/// All that one thread needs for a search.
pub struct Searcher {
    pub graph: Graph,
    pub finder: WayFinder,
}

#[derive(Default)]
pub struct Crew {
    searchers: Vec<Searcher>,
}

impl Searcher {
    pub fn new(graph: Graph) -> Self {
        Self { graph, finder: WayFinder::default() }
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes() + self.finder.bytes()
    }
}

impl Crew {
    /// The result for each item, in order. With fewer than `items_for_a_thread` for each of two, `own` does them all.
    pub fn map<Item: Sync, Done: Send>(
        &mut self,
        own: &mut Searcher,
        items: &[Item],
        items_for_a_thread: usize,
        work: impl Fn(&mut Searcher, &Item) -> Done + Sync,
    ) -> Vec<Done> {
        let count = threads::count().min(items.len() / items_for_a_thread);
        if count < 2 {
            return items.iter().map(|item| work(own, item)).collect();
        }
        let Graph { grid, obstacles, extent, .. } = &mut own.graph;
        while self.searchers.len() < count {
            self.searchers.push(Searcher::new(Graph::new(grid.blank(), Arc::default())));
        }
        let searchers = &mut self.searchers[..count];
        let source = Arc::new(std::mem::replace(grid, grid.blank()));
        for Searcher { graph, .. } in &mut *searchers {
            (graph.grid.source, graph.obstacles, graph.extent) = (Some(source.clone()), obstacles.clone(), *extent);
        }
        let results = threads::map(searchers, items, work);
        // An edit would have to copy all obstacles if another holder were left.
        for Searcher { graph, .. } in &mut *searchers {
            (graph.grid.source, graph.obstacles) = (None, Arc::default());
        }
        if let Some(source) = Arc::into_inner(source) {
            *grid = source;
        }
        if searchers.iter().any(|searcher| searcher.graph.grid.stack_count() > MAX_STACKS) {
            self.hand_in(grid);
        }
        results
    }

    /// Gives the level's grid what the threads have built, and leaves them nothing. Call it before that grid drops a block.
    pub fn hand_in(&mut self, grid: &mut Grid) {
        for Searcher { graph, .. } in &mut self.searchers {
            grid.merge(std::mem::replace(&mut graph.grid, grid.blank()));
            graph.clear();
        }
    }

    pub fn searchers(&self) -> &[Searcher] {
        &self.searchers
    }
}
