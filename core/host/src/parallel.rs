//! The threads that analysis runs on.
//!
//! Analysis code uses rayon through [`prelude`]. In WebAssembly rayon runs everything on the calling thread, so no
//! caller needs a second, serial version.

use rayon::prelude::*;
pub use rayon::{join, prelude};

/// Fewer small items are not worth handing to another thread.
const BATCH: usize = 256;

/// The parser recurses once per level of nesting, and the syntax crate's limits assume this much room.
/// Only the pages that get used cost memory.
pub const STACK_BYTES: usize = 256 << 20;

#[cfg(not(target_family = "wasm"))]
thread_local! {
    /// Whether this thread is one of ours. Those of rayon's own pool have small stacks.
    static IS_WORKER: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs `work` on a pool of `threads` workers (one per core by default), each with a stack of [`STACK_BYTES`].
///
/// A front end runs the whole of a request in one, since any step may parse. A call within it uses the same pool.
pub fn with_workers<T: Send>(threads: Option<usize>, work: impl FnOnce() -> T + Send) -> Result<T, crate::Error> {
    let mut answer = None;
    run_on_workers(threads, Box::new(|| answer = Some(work())))?;
    Ok(answer.expect("the work has run"))
}

/// Maps many small items in order. It is for callers that are generic over many types, for each of which a parallel
/// iterator would be compiled anew.
pub fn map_in_batches<T: Send, U: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> U + Sync) -> Vec<U> {
    let (mut items, work) = (items.into_iter(), &work);
    let next_batch = || Some(Vec::from_iter(items.by_ref().take(BATCH))).filter(|batch| !batch.is_empty());
    let mut batches: Vec<(Vec<T>, Vec<U>)> = std::iter::from_fn(next_batch).map(|batch| (batch, Vec::new())).collect();
    let jobs =
        batches.iter_mut().map(|(batch, mapped)| Box::new(move || mapped.extend(batch.drain(..).map(work))) as Job);
    run_all(jobs.collect());
    batches.into_iter().flat_map(|(_, mapped)| mapped).collect()
}

/// Maps items in order whose work varies by orders of magnitude. Small batches keep every core busy to the end.
pub fn map_uneven<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync + Send) -> Vec<U> {
    items.par_iter().with_max_len(4).map(work).collect()
}

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

fn run_all(jobs: Vec<Job>) {
    jobs.into_par_iter().for_each(|job| job());
}

#[cfg(not(target_family = "wasm"))]
fn run_on_workers(threads: Option<usize>, job: Job) -> Result<(), crate::Error> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Workers never wait on anything but the disk, so many more of them than cores only costs memory.
    let threads = threads.unwrap_or(cores).clamp(1, cores * 4);
    if IS_WORKER.get() && rayon::current_num_threads() == threads {
        job();
        return Ok(());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let pool = pool.start_handler(|_| IS_WORKER.set(true)).build().map_err(|cause| {
        crate::Error::new(crate::ErrorCode::Internal, format!("cannot start {threads} threads: {cause}"))
            .with_help("Pass a smaller --threads, or raise the limit on virtual memory.")
    })?;
    pool.install(job);
    Ok(())
}

/// There is only one thread, and the embedder provides its stack.
#[cfg(target_family = "wasm")]
fn run_on_workers(_threads: Option<usize>, job: Job) -> Result<(), crate::Error> {
    job();
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn batches_come_back_in_order() {
        for count in [0, 1, super::BATCH, 3 * super::BATCH + 1] {
            assert_eq!(super::map_in_batches(0..count, |n| n * 2), Vec::from_iter((0..count).map(|n| n * 2)));
        }
    }
}
