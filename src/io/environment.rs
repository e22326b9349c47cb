//! Settings from the environment.

use std::time::Duration;

pub const TIMEOUT_VARIABLE: &str = "KCL_EXPORT_TIMEOUT";

/// How long a server may stay silent.
pub fn timeout() -> Duration {
    let seconds = variable(TIMEOUT_VARIABLE).and_then(|text| text.parse::<u32>().ok());
    Duration::from_secs(seconds.unwrap_or(30).into())
}

/// A variable that is set and not empty.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
