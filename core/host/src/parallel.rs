//! The threads that analysis runs on.
//!
//! Analysis code uses rayon through [`prelude`]. In WebAssembly rayon runs everything on the calling thread, so no
//! caller needs a second, serial version.

pub use rayon::{join, prelude};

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
#[cfg(not(target_family = "wasm"))]
pub fn with_workers<T: Send>(threads: Option<usize>, work: impl FnOnce() -> T + Send) -> Result<T, crate::Error> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Workers never wait on anything but the disk, so many more of them than cores only costs memory.
    let threads = threads.unwrap_or(cores).clamp(1, cores * 4);
    if IS_WORKER.get() && rayon::current_num_threads() == threads {
        return Ok(work());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    match pool.start_handler(|_| IS_WORKER.set(true)).build() {
        Ok(pool) => Ok(pool.install(work)),
        Err(cause) => {
            Err(crate::Error::new(crate::ErrorCode::Internal, format!("cannot start {threads} threads: {cause}"))
                .with_help("Pass a smaller --threads, or raise the limit on virtual memory."))
        }
    }
}

/// Runs `work` on the only thread there is; the embedder provides the stack.
#[cfg(target_family = "wasm")]
pub fn with_workers<T: Send>(_threads: Option<usize>, work: impl FnOnce() -> T + Send) -> Result<T, crate::Error> {
    Ok(work())
}
