//! Routes on seeded random levels, against truths that share no code with the router.

mod air;
mod wavefront;

use glam::Vec3;
use hammerite_core::route::{Conditions, Ear, NavigationServer, PathFinder, PathQuery, Request, Route, Router, Tiles};

/// The wavefront never asks it.
struct NoServer;

impl NavigationServer for NoServer {
    fn private_paths(&mut self, _: &Tiles, _: &[&PathQuery]) -> Vec<Vec<Vec3>> {
        unreachable!()
    }

    fn has_unread_region_near(&self, _: Vec3, _: f32) -> bool {
        false
    }

    fn game_path(&mut self, _: Vec3, _: Vec3) -> Vec<Vec3> {
        unreachable!()
    }

    fn nearest_on_game_map(&mut self, _: Vec3) -> Vec3 {
        unreachable!()
    }
}

fn new_router() -> Router {
    let mut router = Router::default();
    router.rules.path_finder = PathFinder::Wavefront;
    router
}

fn routes(router: &mut Router, sound: Vec3, ears: &[Vec3]) -> Vec<Option<Route>> {
    let ears = ears.iter().map(|&position| Ear { position, limit: f32::INFINITY }).collect();
    router.routes(&[Request { sound, ears }], &mut Conditions::default(), &mut NoServer, &|_| None)
}

fn route(router: &mut Router, sound: Vec3, ear: Vec3) -> Option<Route> {
    routes(router, sound, &[ear]).remove(0)
}
