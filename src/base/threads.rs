//! Where work runs: threads with room for deep schemas.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{
    error::{Error, ErrorKind, Result},
    limits,
};

/// Past this the disk is the limit, and each thread reserves a stack.
const MOST_THREADS: usize = 8;

pub fn on_pool<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    static POOL: LazyLock<Result<ThreadPool>> = LazyLock::new(|| {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES).build().map_err(cannot_start)
    });
    POOL.as_ref().map_err(Clone::clone)?.install(work)
}

pub fn cannot_start(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    let advice = "raise the limits on memory, processes and open files";
    ErrorKind::Io.error("starting threads", &error, advice).caused_by(error)
}
