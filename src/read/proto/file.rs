//! One parsed file, with its comments.

use std::sync::Arc;

use foldhash::HashMap;
use prost_types::FileDescriptorProto;

use super::markers;
use crate::base::error::{ErrorKind, Position, Result};

#[derive(Debug)]
pub struct ProtoFile {
    pub name: Arc<str>,
    pub descriptor: FileDescriptorProto,
    /// The line and leading comment of each declaration, by its path in the descriptor.
    sites: HashMap<Vec<i32>, (i32, String)>,
}

impl ProtoFile {
    pub fn parse(name: &Arc<str>, text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let mut descriptor = protox_parse::parse(name, &text).map_err(|error| {
            let position = Position::of_offset(name, &text, error.span().map_or(text.len(), |span| span.start));
            ErrorKind::Syntax.error_at(position, &error, "fix the syntax; proto2 and proto3 are read").caused_by(error)
        })?;
        let locations = descriptor.source_code_info.take().into_iter().flat_map(|info| info.location);
        let sites = locations
            .map(|at| (at.path, (at.span.first().map_or(1, |line| line + 1), at.leading_comments.unwrap_or_default())));
        Ok(Self { name: name.clone(), descriptor, sites: sites.collect() })
    }

    pub fn has_messages(&self) -> bool {
        !self.descriptor.message_type.is_empty()
    }

    pub fn place(&self, path: &[i32]) -> String {
        format!("{}:{}", self.name, self.sites.get(path).map_or(1, |(line, _)| *line))
    }

    pub fn comment(&self, path: &[i32]) -> markers::Comment<'_> {
        markers::Comment::parse(self.sites.get(path).map_or("", |(_, comment)| comment))
    }
}
