//! Replaces each alias with the events of the value that it names, within the limits on what aliases may add.

use std::ops::Range;

use foldhash::HashMap;

use super::{
    fault::{Fault, Problem},
    parser::{Events, depth_after},
};
use crate::{base::limits, document::event::EventKind};

/// The events of a text, none of which is an alias.
pub struct Expanded<'t> {
    events: Events<'t>,
    /// Where the last event was written. For the events that an alias stands for, that is the alias.
    pub offset: usize,
    depth: usize,
    /// The events of the anchored values of this document. An anchor inside another shares its events.
    recording: Vec<EventKind>,
    anchors: HashMap<String, Range<usize>>,
    /// The anchors whose values have not ended yet, innermost last.
    open_anchors: Vec<OpenAnchor>,
    /// The part of the recording that the current alias has still to give.
    replay: Range<usize>,
    replayed_events: usize,
    replayed_bytes: usize,
}

struct OpenAnchor {
    name: String,
    first_event: usize,
    depth: usize,
}

impl<'t> Expanded<'t> {
    pub fn new(text: &'t str) -> Result<Self, Fault> {
        Ok(Self {
            events: Events::new(text)?,
            offset: 0,
            depth: 0,
            recording: Vec::new(),
            anchors: HashMap::default(),
            open_anchors: Vec::new(),
            replay: 0..0,
            replayed_events: 0,
            replayed_bytes: 0,
        })
    }

    /// `None` at the end of the text.
    pub fn next_event(&mut self) -> Result<Option<EventKind>, Fault> {
        let event = match self.replay.next() {
            Some(index) => self.replayed(index)?,
            None => {
                let Some(event) = self.events.next().transpose()? else { return Ok(None) };
                self.offset = event.bytes.start;
                if let EventKind::Alias(name) = &event.kind {
                    let unknown = Fault { offset: self.offset, problem: Problem::UnknownAnchor };
                    self.replay = self.anchors.get(name).ok_or(unknown)?.clone();
                    return self.next_event();
                }
                if let Some(name) = event.anchor {
                    self.open_anchors.push(OpenAnchor { name, first_event: self.recording.len(), depth: self.depth });
                }
                event.kind
            }
        };
        self.depth = depth_after(self.depth, &event, self.offset)?;
        self.record(&event);
        Ok(Some(event))
    }

    fn replayed(&mut self, index: usize) -> Result<EventKind, Fault> {
        let event = &self.recording[index];
        self.replayed_events += 1;
        if let EventKind::Scalar(scalar) = event {
            self.replayed_bytes += scalar.text.len() + scalar.tag.as_ref().map_or(0, String::len);
        }
        if self.replayed_events > limits::ALIAS_EVENTS {
            Err(Fault::limit(self.offset, "its aliases add too many nodes"))
        } else if self.replayed_bytes > limits::ALIAS_BYTES {
            Err(Fault::limit(self.offset, "its aliases add too much text"))
        } else {
            Ok(event.clone())
        }
    }

    fn record(&mut self, event: &EventKind) {
        if !self.open_anchors.is_empty() {
            self.recording.push(event.clone());
        }
        if let Some(anchor) = self.open_anchors.pop_if(|anchor| anchor.depth == self.depth) {
            self.anchors.insert(anchor.name, anchor.first_event..self.recording.len());
        }
        // An anchor does not outlive its document.
        if self.depth == 0 {
            self.anchors.clear();
            self.recording.clear();
        }
    }
}
