//! The pool of threads that shares the searches of a burst of sounds.

use std::sync::{Arc, LazyLock};
use std::thread::JoinHandle;

use parking_lot::Mutex;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

const MAX_THREADS: usize = 8;

/// With the pool's threads, from the first burst on.
type Running = (Arc<ThreadPool>, Vec<JoinHandle<()>>);

static POOL: Mutex<Option<Running>> = Mutex::new(None);

/// How many searches can run at once, the caller's included.
pub fn count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS)));
    *COUNT
}

/// Does the first job on this thread and the others on the pool, and returns when all are done.
pub fn run_all<Job: Send>(mut jobs: impl ExactSizeIterator<Item = Job>, work: impl Fn(Job) + Sync) {
    let pool = if jobs.len() > 1 { pool() } else { None };
    let Some(pool) = pool else { return jobs.for_each(work) };
    let (own, work) = (jobs.next(), &work);
    pool.in_place_scope(|scope| {
        jobs.for_each(|job| scope.spawn(move |_| work(job)));
        own.into_iter().for_each(work);
    });
}

/// The threads run this library's code, so they have to end before it is unloaded.
pub fn stop_threads() {
    let Some((pool, threads)) = POOL.lock().take() else { return };
    drop(pool);
    for thread in threads {
        let _ = thread.join();
    }
}

/// None where no thread can be had.
fn pool() -> Option<Arc<ThreadPool>> {
    let mut running = POOL.lock();
    if running.is_none() {
        let mut threads = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(count() - 1).spawn_handler(|thread| {
            threads.push(std::thread::Builder::new().name("Hammerite Audio routes".into()).spawn(|| thread.run())?);
            Ok(())
        });
        *running = Some((Arc::new(builder.build().ok()?), threads));
    }
    running.as_ref().map(|(pool, _)| pool.clone())
}
