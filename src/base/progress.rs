//! Long work says how far it has come. Nobody listens unless the command line sets a watcher.

use std::sync::OnceLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Items,
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    Bytes,
}

/// Takes each step's size. Dropping it ends the task.
pub type Advance = Box<dyn Fn(u64) + Send + Sync>;

type Watcher = fn(&str, Option<u64>, Unit) -> Advance;

pub static WATCHER: OnceLock<Watcher> = OnceLock::new();

pub fn start(label: &str, total: Option<u64>, unit: Unit) -> Advance {
    match WATCHER.get() {
        Some(watch) if total != Some(1) => watch(label, total, unit),
        _ => Box::new(drop),
    }
}

pub fn items(label: &str, total: usize) -> Advance {
    start(label, Some(total as u64), Unit::Items)
}
