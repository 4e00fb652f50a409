//! Routes on seeded random levels, against truths that share no code with the router.

mod air;
mod edits;
mod outdoors;
mod plane;
mod server;
mod slopes;
mod wavefront;
mod woods;

use glam::Vec3;
use hammerite_core::route::{Ear, NavigationServer, Request, Route, Router};
use hammerite_core::threads::{Wait, Workers};

/// A server that has not built its map yet.
struct EmptyServer;

impl NavigationServer for EmptyServer {
    fn path(&mut self, _: Vec3, _: Vec3, _: Option<u32>) -> Vec<Vec3> {
        Vec::new()
    }

    fn nearest(&mut self, _: Vec3) -> Vec3 {
        Vec3::ZERO
    }

    fn size(&mut self) -> usize {
        0
    }
}

fn new_router() -> Router {
    Router::solid(Workers::one_for_each_core())
}

fn flat_router() -> Router {
    Router::flat(Workers::one_for_each_core())
}

/// As a game does, tick by tick.
fn build(router: &mut Router, ears: &[Vec3]) {
    while !router.build_ahead(ears, Wait::No) {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

fn request(sound: Vec3, ears: &[Vec3], limit: f32) -> [Request; 1] {
    [Request { sound, ears: ears.iter().map(|&position| Ear::new(position, limit)).collect() }]
}

fn routes_within(router: &mut Router, sound: Vec3, ears: &[Vec3], limit: f32) -> Vec<Option<Route>> {
    let answers = router.routes(&request(sound, ears, limit), &mut EmptyServer, &|_| None);
    answers.into_iter().map(|answer| answer.expect("no limit is passed")).collect()
}

fn routes(router: &mut Router, sound: Vec3, ears: &[Vec3]) -> Vec<Option<Route>> {
    routes_within(router, sound, ears, f32::INFINITY)
}

fn route(router: &mut Router, sound: Vec3, ear: Vec3) -> Option<Route> {
    routes(router, sound, &[ear]).remove(0)
}
