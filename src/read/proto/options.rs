//! What can be said of a proto file without parsing it.

#[derive(Debug, Clone, Default)]
#[cfg_attr(not(feature = "proto"), expect(dead_code))]
pub struct ProtoOptions {
    /// A package and its API group.
    pub groups: Vec<(String, String)>,
    /// Fields that Go embeds, as `Message.field`.
    pub inlined: Vec<String>,
}

/// For standard input and files without an extension.
pub fn looks_like(text: &str) -> bool {
    let start = text.trim_start();
    ["/*", "//", "syntax"].iter().any(|opening| start.starts_with(opening))
        && text.lines().any(|line| line.starts_with("syntax") && line.contains("proto") && line.contains(';'))
}
