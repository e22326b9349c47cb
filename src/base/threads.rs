//! Where work runs: threads with room for deep schemas.

use std::sync::{
    LazyLock, Mutex, PoisonError,
    atomic::{AtomicUsize, Ordering},
};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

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

/// Works on the items in parallel, and returns the results in their order.
/// Each use of a parallel iterator compiles rayon's scheduler anew, so all go through this one.
pub fn map<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let slots = Vec::from_iter(items.into_iter().map(|item| Mutex::new((Some(item), None))));
    each_index(slots.len(), &|index| {
        let (item, result) = &mut *slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        *result = item.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// The same for items that take much memory and do parallel work of their own. In `map`, a thread that waits for such
/// inner work starts another item, so any number can be under way. Here there is at most one for each thread.
pub fn map_few_at_a_time<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = |_| {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(indices.map_while(|index| Some((index, work(items.get(index)?)))))
    };
    let mut results = Vec::from_iter(map(0..rayon::current_num_threads(), take_turns).into_iter().flatten());
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// As `map`, for work that can fail. The error is that of the first item that has one.
pub fn try_map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    map(items, work).into_iter().collect()
}

fn each_index(count: usize, work: &(dyn Fn(usize) + Sync)) {
    // Items differ widely in size, so any one of them may go to an idle thread.
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}

pub fn cannot_start(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    let advice = "raise the limits on memory, processes and open files";
    ErrorKind::Io.error("starting threads", &error, advice).caused_by(error)
}
