//! Lets a budget spread the dear part of a far sound's routes, which is the search of the mesh, over several ticks.

use super::{Router, pairs_of};
use crate::route::Request;
use crate::route::conditions::Conditions;
use crate::route::mesh_search::View;
use crate::route::server::NavigationServer;
use crate::route::ways::Ways;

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
        let doors = &self.doors_under(conditions);
        let (obstacles, has_regions) = (self.air.obstacles().clone(), self.grounds.has_regions());
        let ground = self.grounds.chosen_mut();
        ground.layout.fit_portals_in(request.reach().grown(margin), &obstacles);
        // Of a sound in a door, one side is searched ahead.
        let sounds = pairs_of(std::slice::from_ref(request), &mut ground.endpoints, &obstacles);
        let Some(mut pairs) = sounds.into_iter().next() else { return false };
        let (rules, air, mesh) = (self.rules, &mut self.air, &ground.layout.mesh);
        let ways = Ways { rules, air, mesh, has_regions, walls_are_colliders: false, doors, server };
        pairs.iter_mut().for_each(|pair| ways.try_sight(pair));
        self.mesh_search.begin_long(&pairs, View::new(ground, &obstacles, doors))
    }

    /// Looks into about so many more polygons for `begin_search`. Returns whether that search is over.
    pub fn go_on_searching(&mut self, max_visits: u64) -> bool {
        self.mesh_search.long.go_on(&self.grounds.whole().layout, max_visits)
    }
}
