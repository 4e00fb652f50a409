//! The routes for a batch of requests, on their way: the main thread asks the server, and any thread searches.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;

use super::answer::Answer;
use super::conditions::Conditions;
use super::direct::Target;
use super::pair::Pair;
use super::rules::WallLoss;
use super::search::search;
use super::server::{NavigationServer, may_ask, path_to};
use super::snapshot::Snapshot;
use crate::geometry::Request;
use crate::threads::{Piece, Task, Wait, Workers};

/// So many sounds are worth a thread of their own, however few ears they have.
const SOUNDS_FOR_A_THREAD: usize = 4;
/// On a mesh with no colliders, most of the work is one search that all ears share.
const EARS_FOR_A_THREAD_ON_A_MESH: usize = 128;
/// With no threads, the main thread does so many ears between two looks at the clock.
const EARS_AT_A_TIME: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// The caller waits, and takes a share of the work.
    AtOnce,
    /// Workers do it while the game goes on. They let more urgent work go first for so long.
    Background(Duration),
}

pub struct Job {
    /// Until the searches begin. They then hold the level only for as long as they run.
    inquiry: Option<Inquiry>,
    searches: Option<Task<Vec<Pair>>>,
    ear_count: usize,
    wall_loss: WallLoss,
}

/// A job while the server is asked.
struct Inquiry {
    level: Snapshot,
    sounds: Vec<Sound>,
    /// The numbers of the sound and of its ear that are next.
    next: (usize, usize),
    pace: Pace,
    workers: Workers,
    in_medium: bool,
}

type Sound = (Vec3, Vec<Target>);

impl Job {
    pub(super) fn new(level: Snapshot, requests: &[Request], pace: Pace, workers: Workers) -> Self {
        let mut numbers = 0..;
        let sound = |Request { sound, ears }: &Request| {
            (*sound, ears.iter().zip(&mut numbers).map(|(&ear, number)| Target { number, ear, path: None }).collect())
        };
        let sounds = requests.iter().filter(|request| !request.ears.is_empty()).map(sound).collect();
        let wall_loss = level.rules.wall_loss;
        let inquiry = Inquiry { level, sounds, next: (0, 0), pace, workers, in_medium: true };
        Self { inquiry: Some(inquiry), searches: None, ear_count: numbers.start, wall_loss }
    }

    /// For a caller that has the medium's distances already.
    pub(super) fn without_medium(mut self) -> Self {
        self.inquiry.iter_mut().for_each(|inquiry| inquiry.in_medium = false);
        self
    }

    /// Takes it further, for as long as the caller can wait. Returns whether it is done.
    pub fn go_on(&mut self, wait: Wait, conditions: &mut Conditions, server: &mut dyn NavigationServer) -> bool {
        if let Some(inquiry) = self.inquiry.take_if(|inquiry| inquiry.ask(wait, conditions, server)) {
            self.searches = Some(inquiry.start_searches());
        }
        self.searches.as_ref().is_some_and(|task| task.wait(wait))
    }

    /// Once it is done: one for each ear of each request, in order. `own_wall_loss` gives the loss of a collider's
    /// owner that has one of its own.
    pub fn answers(self, own_wall_loss: &dyn Fn(u64) -> Option<f32>) -> Vec<Answer> {
        let mut answers = vec![Ok(None); self.ear_count];
        for pair in self.searches.iter().flat_map(Task::take_results).flatten() {
            let answer = &mut answers[pair.ear];
            *answer = pair.answer(std::mem::replace(answer, Ok(None)), self.wall_loss, own_wall_loss);
        }
        answers
    }
}

impl Inquiry {
    /// Gets on by at least one ear. Returns whether the server has been asked all that it will be.
    fn ask(&mut self, wait: Wait, conditions: &mut Conditions, server: &mut dyn NavigationServer) -> bool {
        let queries_before = conditions.server_queries;
        while let Some((sound, targets)) =
            self.sounds.get_mut(self.next.0).filter(|_| may_ask(&self.level, conditions, server))
        {
            // Regions that cannot be read take a query for each hidden ear. The others have a count that fits any budget.
            if conditions.server_queries > queries_before && !self.level.mesh.unread.is_empty() && !wait.has_time() {
                return false;
            }
            let target = &mut targets[self.next.1];
            target.path = path_to(*sound, target.ear, &self.level, conditions, server).map(Box::new);
            self.next =
                if self.next.1 + 1 < targets.len() { (self.next.0, self.next.1 + 1) } else { (self.next.0 + 1, 0) };
        }
        true
    }

    fn start_searches(self) -> Task<Vec<Pair>> {
        let Self { level, sounds, pace, workers, in_medium, .. } = self;
        let has_colliders = !level.obstacles.colliders.is_empty();
        let ears = if has_colliders { level.medium.ears_for_a_thread() } else { EARS_FOR_A_THREAD_ON_A_MESH };
        let (shares, workers, patience) = match pace {
            Pace::AtOnce => {
                let shares = share_out(sounds, ears, workers.count());
                let workers = if shares.len() > 1 { workers.beside_the_caller() } else { Workers::NONE };
                (shares, workers, Duration::ZERO)
            }
            Pace::Background(patience) if workers == Workers::NONE => {
                (share_out(sounds, EARS_AT_A_TIME, usize::MAX), workers, patience)
            }
            Pace::Background(patience) => {
                (share_out(sounds, ears, workers.in_the_background().count()), workers.in_the_background(), patience)
            }
        };
        let level = Arc::new(level);
        let piece = |share: Vec<Sound>| {
            let level = level.clone();
            Box::new(move || {
                let mut pairs = Vec::new();
                share.iter().for_each(|(sound, targets)| search(&level, *sound, targets, in_medium, &mut pairs));
                pairs
            }) as Piece<Vec<Pair>>
        };
        Task::start(shares.into_iter().map(piece).collect(), workers, patience)
    }
}

/// Makes shares of about `ears` ears or more. The ears of one sound share a search, so they are split among no more than
/// `threads` shares, and only while there are too few sounds to keep those busy.
fn share_out(sounds: Vec<Sound>, ears: usize, threads: usize) -> Vec<Vec<Sound>> {
    let max_parts = threads.div_ceil(sounds.len().max(1)).max(1);
    let mut shares: Vec<Vec<Sound>> = Vec::new();
    for (sound, targets) in sounds {
        let mut parts: Vec<Sound> =
            (0..(targets.len() / ears).clamp(1, max_parts)).map(|_| (sound, Vec::new())).collect();
        // In turn, since ears that stand together tend to cost alike.
        let count = parts.len();
        targets.into_iter().enumerate().for_each(|(at, target)| parts[at % count].1.push(target));
        for part in parts {
            let has_room = |share: &&mut Vec<Sound>| {
                share.len() < SOUNDS_FOR_A_THREAD
                    && share.iter().map(|(_, targets)| targets.len()).sum::<usize>() < ears
            };
            match shares.last_mut().filter(has_room) {
                Some(share) => share.push(part),
                None => shares.push(vec![part]),
            }
        }
    }
    shares
}
