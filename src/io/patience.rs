//! How often we ask a server again.

use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};

use super::timeout;

/// Whether a later request may get another answer.
pub fn is_transient(status: u16) -> bool {
    matches!(status, 408 | 429 | 500..)
}

/// Tries up to five times, with growing pauses. `wait` is `None` for a failure that would only come again, and
/// otherwise the least pause that the server asked for.
pub fn retrying<T, E>(attempt: impl FnMut() -> Result<T, E>, wait: impl Fn(&E) -> Option<Duration>) -> Result<T, E> {
    let pauses = ExponentialBuilder::new().with_min_delay(Duration::from_millis(250)).with_max_times(4);
    let wait_longer = |failure: &E, pause| {
        std::thread::sleep(wait(failure).unwrap_or_default().min(timeout()).saturating_sub(pause));
    };
    attempt.retry(pauses).when(|failure| wait(failure).is_some()).notify(wait_longer).call()
}
