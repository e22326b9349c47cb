//! Where work runs: threads with room for deep schemas, and a runtime for the async client crates.

use std::{sync::LazyLock, time::Duration};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{
    error::{Error, Result},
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

pub const TIMEOUT_VARIABLE: &str = "KCL_EXPORT_TIMEOUT";

/// How long a server may stay silent.
pub fn timeout() -> Duration {
    let seconds = std::env::var(TIMEOUT_VARIABLE).ok().and_then(|text| text.parse::<u32>().ok());
    Duration::from_secs(seconds.unwrap_or(30).into())
}

pub fn block_on<F: Future>(future: F) -> Result<F::Output> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(cannot_start)?.block_on(future))
}

fn cannot_start(error: impl std::error::Error) -> Error {
    Error::new("starting threads", error, "raise the limits on memory, processes and open files")
}
