//! Kubernetes-style `generated.proto` files, read as the JSON that their Go types serialise to.

mod conventions;
mod markers;
mod messages;

use std::sync::Arc;

use foldhash::HashMap;
use prost_types::FileDescriptorProto;

use crate::{
    error::{Error, Result},
    model::Definition,
};

#[derive(Debug, Clone, Default)]
pub struct ProtoOptions {
    /// A package and its API group.
    pub groups: Vec<(String, String)>,
    /// Fields that Go embeds, as `Message.field`.
    pub inlined: Vec<String>,
}

#[derive(Debug)]
pub struct ProtoFile {
    name: Arc<str>,
    descriptor: FileDescriptorProto,
    /// The line and leading comment of each declaration, by its path in the descriptor.
    sites: HashMap<Vec<i32>, (i32, String)>,
}

impl ProtoFile {
    pub fn parse(name: &Arc<str>, text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let mut descriptor = protox_parse::parse(name, &text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or(&text);
            Error::new(
                format!("{name}:{}", before.matches('\n').count() + 1),
                &error,
                "fix the syntax; proto2 and proto3 are read",
            )
        })?;
        let locations = descriptor.source_code_info.take().into_iter().flat_map(|info| info.location);
        let sites = locations
            .map(|at| (at.path, (at.span.first().map_or(1, |line| line + 1), at.leading_comments.unwrap_or_default())));
        Ok(Self { name: name.clone(), descriptor, sites: sites.collect() })
    }

    pub fn has_messages(&self) -> bool {
        !self.descriptor.message_type.is_empty()
    }

    fn place(&self, path: &[i32]) -> String {
        format!("{}:{}", self.name, self.sites.get(path).map_or(1, |(line, _)| *line))
    }

    fn comment(&self, path: &[i32]) -> markers::Comment<'_> {
        markers::Comment::parse(self.sites.get(path).map_or("", |(_, comment)| comment))
    }
}

/// For standard input and files without an extension.
pub fn looks_like(text: &str) -> bool {
    let start = text.trim_start();
    ["/*", "//", "syntax"].iter().any(|opening| start.starts_with(opening))
        && text.lines().any(|line| line.starts_with("syntax") && line.contains("proto") && line.contains(';'))
}

pub fn read(files: &[ProtoFile], options: &ProtoOptions) -> Result<Vec<Definition>> {
    if files.is_empty() { Ok(Vec::new()) } else { messages::Messages::new(files, options)?.definitions() }
}
