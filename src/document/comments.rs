//! Hands out the comments of a text in order, so that each goes to exactly one value.

use std::ops::Range;

/// The comments that have not been taken yet. Each comes with its `#`.
#[derive(Default)]
pub struct Comments<'t> {
    text: &'t str,
    rest: &'t [Range<usize>],
    /// Where the last one that was taken ends.
    taken: usize,
}

impl<'t> Comments<'t> {
    pub(super) fn new(text: &'t str, all: &'t [Range<usize>]) -> Self {
        Self { text, rest: all, taken: 0 }
    }

    pub fn take_before(&mut self, offset: usize) -> Vec<&'t str> {
        std::iter::from_fn(|| self.take_if(|start, _| start < offset)).collect()
    }

    /// The comment that follows a value on its line. `end` is where the value ends.
    pub fn take_adjacent(&mut self, end: usize) -> Option<&'t str> {
        self.take_if(|start, text| {
            let is_gap = |between: &str| between.bytes().all(|byte| matches!(byte, b' ' | b'\t' | b','));
            text.get(end..start).is_some_and(is_gap) && !text[..end].ends_with('\n')
        })
    }

    /// The comments on the lines after a block that are indented further than `column`, and so still belong to it.
    pub fn take_indented(&mut self, end: usize, column: usize) -> Vec<&'t str> {
        let next = || {
            let from = end.max(self.taken);
            self.take_if(|start, text| {
                let is_next = text.get(from..start).is_some_and(|between| between.trim_start().is_empty());
                let indented = || text[..start].trim_end_matches(' ');
                is_next && indented().ends_with(['\r', '\n']) && start - indented().len() >= column
            })
        };
        std::iter::from_fn(next).collect()
    }

    fn take_if(&mut self, is_wanted: impl Fn(usize, &str) -> bool) -> Option<&'t str> {
        let (next, rest) = self.rest.split_first().filter(|(next, _)| is_wanted(next.start, self.text))?;
        (self.rest, self.taken) = (rest, next.end);
        Some(&self.text[next.clone()])
    }
}
