//! The one pool of threads, and the tasks that it works on. With no threads, whoever waits for a task does its pieces.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use rayon_core::{ThreadPool, ThreadPoolBuilder};

const MAX_CORES: usize = 8;
/// A task with less patience is urgent. It does not wait for the threads of those that are not.
const URGENT: Duration = Duration::from_millis(3);

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_CORES)));
/// With its threads, from the first task on.
static POOL: Mutex<Option<(ThreadPool, Vec<JoinHandle<()>>)>> = Mutex::new(None);
/// The tasks that have pieces left for the pool.
static OPEN: Mutex<Vec<Weak<dyn Open>>> = Mutex::new(Vec::new());
/// How many of the pool's threads are at work: on tasks that are not urgent, and on those that are.
static BUSY: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

/// How many of the pool's threads a task may have at once. Those of other tasks count, so that the game keeps a core.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Workers(usize);

/// How long the caller stays for a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    No,
    /// It sleeps for a task only once. What has outlasted one such wait is left to the workers.
    Until(Instant),
    /// It does pieces itself until all are done.
    ToTheEnd,
}

/// A part of a task that one thread does in one go.
pub type Piece<T> = Box<dyn FnOnce() -> T + Send>;

/// Dropping the last copy drops the pieces that have not begun.
pub struct Task<T>(Arc<Shared<T>>);

struct Shared<T> {
    state: Mutex<State<T>>,
    piece_done: Condvar,
    workers: Workers,
    patience: Duration,
}

struct State<T> {
    /// Each with its place in `results`.
    waiting: VecDeque<(usize, Piece<T>)>,
    results: Vec<Option<std::thread::Result<T>>>,
    running: usize,
    /// Of all tasks, the one that is due first gets the next free worker.
    due: Instant,
    has_been_slept_for: bool,
}

trait Open: Send + Sync {
    fn has_pieces(&self) -> bool;
    fn is_urgent(&self) -> bool;
    /// None while it has all the workers that it may have.
    fn due(&self) -> Option<Instant>;
    /// Returns false if there was none to do.
    fn do_piece(&self) -> bool;
}

impl Workers {
    pub const NONE: Self = Self(0);

    pub fn one_for_each_core() -> Self {
        Self(*CORES)
    }

    pub fn count(self) -> usize {
        self.0
    }

    /// For a caller that takes a core itself.
    pub fn beside_the_caller(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// For work that should leave the game a core, and still get on where there is only one.
    pub fn in_the_background(self) -> Self {
        Self(self.beside_the_caller().0.max(self.0.min(1)))
    }
}

impl Wait {
    /// Whether the caller has time for more work of its own.
    pub fn has_time(self) -> bool {
        match self {
            Self::No => false,
            Self::Until(deadline) => Instant::now() < deadline,
            Self::ToTheEnd => true,
        }
    }
}

impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Send + 'static> Task<T> {
    /// Each piece lets those of more urgent tasks go first for `patience`, so that no task starves.
    pub fn start(pieces: Vec<Piece<T>>, workers: Workers, patience: Duration) -> Self {
        let count = pieces.len();
        let state = State {
            results: pieces.iter().map(|_| None).collect(),
            waiting: pieces.into_iter().enumerate().collect(),
            running: 0,
            due: Instant::now() + patience,
            has_been_slept_for: false,
        };
        let mut pool = (workers.0 > 0).then(|| POOL.lock());
        let pool = pool.as_deref_mut().and_then(running_pool);
        let workers = if pool.is_some() { workers } else { Workers::NONE };
        let shared = Arc::new(Shared { state: Mutex::new(state), piece_done: Condvar::new(), workers, patience });
        if let Some(pool) = pool {
            OPEN.lock().push(Arc::<Shared<T>>::downgrade(&shared));
            (0..workers.0.min(count)).for_each(|_| pool.spawn(do_open_pieces));
        }
        Self(shared)
    }

    /// Returns whether all pieces are done. With no workers, any wait does at least one.
    pub fn wait(&self, wait: Wait) -> bool {
        let shared = &*self.0;
        if wait == Wait::ToTheEnd || wait != Wait::No && shared.workers == Workers::NONE {
            while shared.do_piece() && wait.has_time() {}
        }
        let mut state = shared.state.lock();
        let is_busy = |state: &mut State<T>| state.running > 0 || !state.waiting.is_empty();
        match wait {
            Wait::ToTheEnd => shared.piece_done.wait_while(&mut state, is_busy),
            Wait::Until(deadline) if shared.workers != Workers::NONE && !state.has_been_slept_for => {
                state.has_been_slept_for = true;
                shared.piece_done.wait_while_until(&mut state, is_busy, deadline);
            }
            _ => {}
        }
        !is_busy(&mut state)
    }

    /// What the pieces have returned since the last call, in their order. One that has panicked does so here.
    pub fn take_results(&self) -> Vec<T> {
        let results = self.0.state.lock().results.iter_mut().filter_map(Option::take).collect::<Vec<_>>();
        results.into_iter().map(|result| result.unwrap_or_else(|panic| resume_unwind(panic))).collect()
    }

    /// Leaves it to a worker, if the task has any, to free a large value that its results replace.
    pub fn discard(&self, value: impl Send + 'static) {
        if let Some((pool, _)) = POOL.lock().as_ref().filter(|_| self.0.workers != Workers::NONE) {
            pool.spawn(|| drop(value));
        }
    }

    /// Drops the pieces that have not begun, and waits for the others.
    pub fn cancel(&self) {
        let mut state = self.0.state.lock();
        state.waiting.clear();
        self.0.piece_done.wait_while(&mut state, |state| state.running > 0);
    }
}

impl<T: Send> Open for Shared<T> {
    fn has_pieces(&self) -> bool {
        !self.state.lock().waiting.is_empty()
    }

    fn is_urgent(&self) -> bool {
        self.patience < URGENT
    }

    fn due(&self) -> Option<Instant> {
        let state = self.state.lock();
        let rivals: usize = BUSY[usize::from(self.is_urgent())..].iter().map(|count| count.load(SeqCst)).sum();
        (rivals < self.workers.0).then_some(state.due)
    }

    fn do_piece(&self) -> bool {
        let mut state = self.state.lock();
        let Some((at, piece)) = state.waiting.pop_front() else { return false };
        state.running += 1;
        state.due = Instant::now() + self.patience;
        drop(state);
        let result = catch_unwind(AssertUnwindSafe(piece));
        let mut state = self.state.lock();
        state.results[at] = Some(result);
        state.running -= 1;
        self.piece_done.notify_all();
        true
    }
}

/// The threads run this library's code, so they have to end before it is unloaded.
pub fn stop() {
    OPEN.lock().clear();
    let Some((pool, threads)) = POOL.lock().take() else { return };
    drop(pool);
    for thread in threads {
        let _ = thread.join();
    }
}

fn do_open_pieces() {
    while let Some(task) = take_most_urgent_task() {
        task.do_piece();
        BUSY[usize::from(task.is_urgent())].fetch_sub(1, SeqCst);
    }
}

/// The caller counts as busy from then on.
fn take_most_urgent_task() -> Option<Arc<dyn Open>> {
    let mut open = OPEN.lock();
    open.retain(|task| task.upgrade().is_some_and(|task| task.has_pieces()));
    let with_room = open.iter().filter_map(Weak::upgrade).filter_map(|task| Some((task.due()?, task)));
    with_room
        .min_by_key(|(due, _)| *due)
        .map(|(_, task)| task)
        .inspect(|task| _ = BUSY[usize::from(task.is_urgent())].fetch_add(1, SeqCst))
}

/// None where no thread can be had.
fn running_pool(running: &mut Option<(ThreadPool, Vec<JoinHandle<()>>)>) -> Option<&ThreadPool> {
    if running.is_none() {
        let mut threads = Vec::new();
        // The one more is for an urgent task, which should not wait for a long piece to end.
        let builder = ThreadPoolBuilder::new().num_threads(*CORES + 1).spawn_handler(|thread| {
            threads.push(std::thread::Builder::new().name("Hammerite Audio".into()).spawn(|| {
                let_the_game_go_on();
                thread.run();
            })?);
            Ok(())
        });
        *running = Some((builder.build().ok()?, threads));
    }
    running.as_ref().map(|(pool, _)| pool)
}

/// Linux often wakes a thread on the core of the one that has work for it, and stops that one for some milliseconds. A
/// batch thread has the same share of the processor, and waits its turn.
fn let_the_game_go_on() {
    #[cfg(target_os = "linux")]
    // SAFETY: it only reads the parameters, for which zeros are valid. If it fails, the thread stays as it is.
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn squares(workers: Workers) -> Task<u32> {
        Task::start((0..5u32).map(|it| Box::new(move || it * it) as Piece<u32>).collect(), workers, Duration::ZERO)
    }

    #[test]
    fn with_no_workers_each_wait_does_a_piece_however_late_it_is() {
        let task = squares(Workers::NONE);
        assert!(!task.wait(Wait::No) && task.take_results().is_empty());
        let waits = std::iter::repeat_with(|| task.wait(Wait::Until(Instant::now()))).take_while(|is_done| !is_done);
        assert_eq!((waits.count(), task.take_results()), (4, vec![0, 1, 4, 9, 16]));
    }

    #[test]
    fn workers_finish_a_task_that_nobody_waits_for() {
        let task = squares(Workers::one_for_each_core());
        while !task.wait(Wait::No) {
            std::thread::yield_now();
        }
        assert_eq!(task.take_results(), [0, 1, 4, 9, 16]);
    }
}
