//! Progress bars. They draw on standard error, only on a terminal and only for the command line.

use std::sync::LazyLock;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// Keeps the bars of inputs that are read at once on lines of their own.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Progress {
    #[default]
    Hidden,
    OnTerminal,
}

impl Progress {
    pub fn items(self, label: &str, total: usize) -> ProgressBar {
        self.bar(label, Some(total as u64), "{msg} {wide_bar} {pos}/{len}")
    }

    pub fn bytes(self, label: &str, total: Option<u64>) -> ProgressBar {
        match total {
            Some(_) => self.bar(label, total, "{msg} {wide_bar} {bytes}/{total_bytes}"),
            None => self.bar(label, total, "{msg} {spinner} {bytes}"),
        }
    }

    fn bar(self, label: &str, total: Option<u64>, template: &str) -> ProgressBar {
        match (self, ProgressStyle::with_template(template)) {
            (Self::OnTerminal, Ok(style)) => BARS
                .add(total.map_or_else(ProgressBar::no_length, ProgressBar::new))
                .with_style(style)
                .with_message(label.to_owned())
                .with_finish(ProgressFinish::AndClear),
            _ => ProgressBar::hidden(),
        }
    }
}
