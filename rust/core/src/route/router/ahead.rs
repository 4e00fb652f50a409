//! Lets a budget spread the dear part of a far sound's routes, which is the search of the mesh, over several ticks.

use super::Router;
use crate::route::Request;
use crate::route::conditions::Conditions;
use crate::route::server::NavigationServer;

impl Router {
    /// Begins the search that `routes` would make for the request, in place of the last. Returns false if it needs none,
    /// or if it would not run on the whole copy of a 3D level's mesh.
    pub fn begin_search(
        &mut self,
        request: &Request,
        conditions: &mut Conditions,
        server: &mut dyn NavigationServer,
    ) -> bool {
        self.apply_changes();
        let margin = self.anchor_margin();
        if self.plane.is_some() || self.grounds.is_stale_in(request.neighbourhood().grown(margin)) {
            return false;
        }
        self.grounds.choose_whole();
        let doors = self.doors_under(conditions);
        let sounds = self.pairs_after_sight(std::slice::from_ref(request), false, &doors, server);
        // Of a sound in a door, one side is searched ahead.
        let Some(pairs) = sounds.first() else { return false };
        self.mesh_search.begin_long(pairs, self.grounds.whole(), self.air.obstacles(), &doors)
    }

    /// Looks into about so many more polygons for `begin_search`. Returns whether that search is over.
    pub fn go_on_searching(&mut self, max_visits: u64) -> bool {
        self.mesh_search.long.go_on(&self.grounds.whole().layout, max_visits)
    }
}
