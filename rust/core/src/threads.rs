//! The pool of threads that shares the searches of a burst of sounds, or of one sound with many ears.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread::JoinHandle;

use parking_lot::Mutex;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

const MAX_THREADS: usize = 8;

/// With the pool's threads, from the first burst on.
type Running = (Arc<ThreadPool>, Vec<JoinHandle<()>>);

static POOL: Mutex<Option<Running>> = Mutex::new(None);

/// How many searches can run at once, the caller's included.
pub(crate) fn count() -> usize {
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS)));
    *COUNT
}

/// The result for each item, in order. The first worker runs on this thread and the others on the pool, and each takes
/// the next item when it is free.
pub(crate) fn map<Worker: Send, Item: Sync, Done: Send>(
    workers: &mut [Worker],
    items: &[Item],
    work: impl Fn(&mut Worker, &Item) -> Done + Sync,
) -> Vec<Done> {
    let Some((own, others)) = workers.split_first_mut() else { return Vec::new() };
    let pool = if others.is_empty() { None } else { pool() };
    let Some(pool) = pool else { return items.iter().map(|item| work(own, item)).collect() };
    let next = AtomicUsize::new(0);
    let results: Vec<Mutex<Option<Done>>> = items.iter().map(|_| Mutex::new(None)).collect();
    let take_items = &|worker: &mut Worker| loop {
        let at = next.fetch_add(1, Ordering::Relaxed);
        let Some(item) = items.get(at) else { break };
        let done = work(worker, item);
        *results[at].lock() = Some(done);
    };
    pool.in_place_scope(|scope| {
        others.iter_mut().for_each(|worker| scope.spawn(move |_| take_items(worker)));
        take_items(own);
    });
    results.into_iter().filter_map(Mutex::into_inner).collect()
}

/// `map`, for work that keeps nothing from item to item. Fewer than `items_for_a_thread` are not worth waking one for.
pub fn share<Item: Sync, Done: Send>(
    items: &[Item],
    items_for_a_thread: usize,
    work: impl Fn(&Item) -> Done + Sync,
) -> Vec<Done> {
    let workers = (items.len() / items_for_a_thread).clamp(1, count());
    map(&mut vec![(); workers], items, |(), item| work(item))
}

/// The threads run this library's code, so they have to end before it is unloaded.
pub fn stop() {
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
