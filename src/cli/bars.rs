//! Progress bars. They draw on standard error, and only on a terminal.

use std::sync::LazyLock;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::progress::{Advance, Unit};

/// Keeps the bars of inputs that are read at once on lines of their own.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub fn start(label: &str, total: Option<u64>, unit: Unit) -> Advance {
    let template = match (unit, total) {
        (Unit::Items, _) => "{msg} {wide_bar} {pos}/{len}",
        (Unit::Bytes, Some(_)) => "{msg} {wide_bar} {bytes}/{total_bytes}",
        (Unit::Bytes, None) => "{msg} {spinner} {bytes}",
    };
    let bar = BARS
        .add(total.map_or_else(ProgressBar::no_length, ProgressBar::new))
        .with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear);
    Box::new(move |step| bar.inc(step))
}
