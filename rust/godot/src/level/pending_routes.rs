//! Routes from the question to the answer. They are asked in the world's space, and found in the level's.

use std::rc::Rc;

use glam::Vec3;
use hammerite_core::route::{Answer, Conditions, Ear, Job, Limit, Pace, Request, Route};
use hammerite_core::threads::Wait;

use super::space::LevelSpace;
use super::watch::{Sort, Target};
use super::{Level, wall_loss};
use crate::support::complain;

/// Routes are found again while the physics server shows colliders on them that the copy lacked, but only so often.
const MAX_ATTEMPTS: usize = 200;
/// A question about so few ears also checks what blocks them, which the game may have switched off in this very frame.
const FEW_EARS: usize = 4;
/// `look_round_ends` takes so many looks at a time, in about a fifth of a millisecond.
const LOOKS_IN_A_STEP: usize = 48;
/// A route may stray so many metres from its request's neighbourhood, by way of the mesh.
const LOOK_MARGIN: f32 = 2.0;

/// Dropping it drops the work that has not begun.
pub struct PendingRoutes {
    /// None once it is collected.
    job: Option<Job>,
    /// In the level's space.
    requests: Vec<Request>,
    /// For each route: its sound and its ear, in the world.
    ends: Vec<[Vec3; 2]>,
    /// As it lay when the routes were asked for.
    space: LevelSpace,
    pace: Pace,
    attempts: usize,
    /// Lets the level count them.
    _token: Rc<()>,
}

impl Level {
    /// The route to each ear of each request, in order. None where there is none within the ear's limit.
    pub fn routes(&mut self, requests: &[Request]) -> Vec<Option<Route>> {
        let conditions = &mut Conditions::default();
        let mut pending = self.ask(requests, conditions, Pace::AtOnce);
        self.collect(&mut pending, conditions, Wait::ToTheEnd).unwrap_or_default()
    }

    /// Takes a few of the looks that `ask` would take all at once for these ends. Returns whether there were any.
    pub fn look_round_ends(&mut self, ends: impl Iterator<Item = Vec3>) -> bool {
        let (colliders, target) = (&mut self.colliders, &mut Target { router: &mut self.router, space: &self.space });
        ends.for_each(|end| _ = self.scout.note_end(self.space.to_level(end), colliders, target));
        colliders.look_at_unseen(LOOKS_IN_A_STEP, target)
    }

    /// Starts to find `routes`, for a part of a turn.
    pub fn ask(&mut self, requests: &[Request], conditions: &mut Conditions, pace: Pace) -> PendingRoutes {
        let ends = requests.iter().flat_map(|it| it.ears.iter().map(|ear| [it.sound, ear.position])).collect();
        let with_ears = requests.iter().filter(|request| !request.ears.is_empty());
        let requests: Vec<Request> = with_ears.map(|request| self.request_in_level(request)).collect();
        self.prepare_for(&requests, conditions);
        let mut job = self.router.job(&requests, conditions, pace);
        job.go_on(Wait::No, conditions, &mut self.navigation);
        PendingRoutes {
            job: Some(job),
            requests,
            ends,
            space: self.space,
            pace,
            attempts: 1,
            _token: self.pending.clone(),
        }
    }

    /// None while the routes are still on their way.
    pub fn collect(
        &mut self,
        pending: &mut PendingRoutes,
        conditions: &mut Conditions,
        wait: Wait,
    ) -> Option<Vec<Option<Route>>> {
        // The looks along the routes would finish the copy at once.
        if self.is_behind() && wait != Wait::ToTheEnd {
            return None;
        }
        loop {
            let job = pending.job.take_if(|job| job.go_on(wait, conditions, &mut self.navigation))?;
            let answers = job.answers(&wall_loss::wall_loss_of);
            let scouted_before = conditions.scouted_legs;
            if !self.has_scouted_more(&answers, pending, conditions) || pending.attempts == MAX_ATTEMPTS {
                return Some(self.routes_in_world(answers, pending));
            }
            conditions.scouted_legs = scouted_before;
            pending.attempts += 1;
            pending.job = Some(self.router.job(&pending.requests, conditions, pending.pace));
        }
    }

    pub fn has_pending_routes(&self) -> bool {
        Rc::strong_count(&self.pending) > 1
    }

    fn request_in_level(&self, Request { sound, ears }: &Request) -> Request {
        let ears = ears.iter().map(|&ear| Ear { position: self.space.to_level(ear.position), ..ear }).collect();
        Request { sound: self.space.to_level(*sound), ears }
    }

    /// Looks for changes where the routes may run. A door that a script has swung since the frame's first look counts for
    /// a turn that has only just begun.
    fn prepare_for(&mut self, requests: &[Request], conditions: &mut Conditions) {
        let has_just_begun = self.router.are_doors_as_in(conditions);
        self.look_at_ends(requests, conditions);
        for request in requests {
            self.look_near(request.neighbourhood().grown(LOOK_MARGIN), request.sound);
        }
        self.complete_copy_for(requests);
        let target = &mut Target { router: &mut self.router, space: &self.space };
        requests.iter().for_each(|request| self.scout.look_under(request, conditions, &mut self.colliders, target));
        self.follow_portals();
        if has_just_begun {
            conditions.take_doors_of(self.router.conditions());
        }
    }

    fn look_at_ends(&mut self, requests: &[Request], conditions: &Conditions) {
        let ear_count: usize = requests.iter().map(|request| request.ears.len()).sum();
        let checks_blockers = ear_count <= FEW_EARS && !conditions.is_playback;
        let (colliders, target) = (&mut self.colliders, &mut Target { router: &mut self.router, space: &self.space });
        for request in requests {
            let is_sound_new = self.scout.note_end(request.sound, colliders, target);
            if !conditions.is_playback {
                colliders.look_beside(request.sound, target);
            }
            for ear in &request.ears {
                let is_ear_new = self.scout.note_end(ear.position, colliders, target);
                // Playback has no time for all the pieces at a new place.
                if checks_blockers || conditions.is_playback && (is_sound_new || is_ear_new) {
                    colliders.look_along([request.sound, ear.position], Sort::All, target);
                }
            }
        }
        if conditions.is_playback {
            colliders.place_moving_near_ends(target);
        } else {
            colliders.look_at_unseen(usize::MAX, target);
        }
    }

    fn complete_copy_for(&mut self, requests: &[Request]) {
        if self.colliders.owes_any() {
            requests.iter().for_each(|request| self.complete_copy_in(request.reach()));
        }
    }

    /// Whether a look along the routes has shown colliders that the copy lacked.
    fn has_scouted_more(&mut self, answers: &[Answer], pending: &PendingRoutes, conditions: &mut Conditions) -> bool {
        // A mesh with no collider under it decides alone.
        if self.flat.is_none() && self.router.obstacles().colliders.is_empty() && !self.has_no_mesh() {
            return false;
        }
        if self.changes.has_any() {
            self.colliders.begin_look(true);
        }
        let (alterations, moves) = (self.colliders.alterations, self.colliders.moves);
        let target = &mut Target { router: &mut self.router, space: &self.space };
        self.scout.look_along(answers.iter().flatten().flatten(), conditions, &mut self.colliders, target);
        self.complete_copy_for(&pending.requests);
        self.give_floor();
        // A route that is found in the background can never catch up with what moves in each tick.
        self.colliders.alterations != alterations || self.colliders.moves != moves && pending.pace == Pace::AtOnce
    }

    fn routes_in_world(&mut self, answers: Vec<Answer>, pending: &PendingRoutes) -> Vec<Option<Route>> {
        self.passed_limit = answers.iter().find_map(|answer| answer.as_ref().err().copied());
        if let Some(limit) = self.passed_limit {
            complain::warning(format!("a sound is not heard, because {}.", describe(limit)));
        }
        if !self.has_said_empty && self.is_empty() && self.has_its_floor() && !self.awaits_colliders() {
            self.has_said_empty = true;
            complain::warning(
                "this map has no navigation mesh and no colliders, so nothing stops a sound. Give its walls and floors colliders.",
            );
        }
        let in_world = |(answer, &ends): (Answer, &[Vec3; 2])| {
            let mut route = answer.ok()??;
            pending.space.route_to_world(&mut route, ends);
            Some(route)
        };
        answers.into_iter().zip(&pending.ends).map(in_world).collect()
    }
}

/// The cause and the fix, as the end of a sentence.
pub fn describe(limit: Limit) -> &'static str {
    match limit {
        Limit::SearchedArea => {
            "the search for a way round passed its limit of about 350 by 350 m on both sides of what is in the way. \
             Give the sound a shorter range, or join the two sides with an opening or a link"
        }
        Limit::PlaneExtent => {
            "it or its ear is past the limit of a 2D level, which is 16 km from the origin. \
             Move the level nearer to the origin, or raise pixels_per_meter"
        }
    }
}
