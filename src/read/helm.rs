//! What tells a Helm template that holds CRDs, and what to say of one that was not rendered.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use crate::{
    base::{
        error::{Error, ErrorKind},
        text,
        warning::{Warning, WarningKind},
    },
    document::has_extension,
};

const GUARDED: &str = "with --set for any value that switches the CRDs on (`values` in kcl-export.toml)";

/// A CRD that is a Go template, so only Helm can produce it.
#[derive(Debug)]
pub struct Unrendered {
    /// What the user would give to Helm: a folder or an archive.
    pub source: PathBuf,
    pub is_chart: bool,
    file: String,
    /// What came of asking Helm, if it is installed.
    pub attempt: Option<String>,
}

impl Unrendered {
    pub fn new(root: &Path, file: String, is_chart: bool) -> Self {
        let archive = root.parent().filter(|above| has_extension(above, &["tgz", "gz"]));
        Self { source: archive.unwrap_or(root).to_owned(), is_chart, file, attempt: None }
    }

    fn describe(&self, all: &[Self]) -> (String, String) {
        let files: Vec<&str> =
            all.iter().filter(|one| one.source == self.source).map(|one| one.file.as_str()).collect();
        let mut cause = format!("has CRDs in Helm templates, which only Helm can render: {}", text::some_of(&files, 3));
        cause.extend(self.attempt.iter().map(|outcome| format!("; {outcome}")));
        let source = self.source.display().to_string();
        let plain = source.chars().all(|c| c.is_alphanumeric() || "/._-:".contains(c));
        let chart = if plain { source } else { format!("'{}'", source.replace('\'', r"'\''")) };
        let install = if self.attempt.is_none() && self.is_chart { "install helm; or " } else { "" };
        (cause, format!("{install}helm template --include-crds {chart} | kcl-export generate -\n    {GUARDED}"))
    }

    pub fn error(&self, all: &[Self]) -> Error {
        let (cause, advice) = self.describe(all);
        ErrorKind::Definition.error(self.source.display(), cause, advice)
    }

    pub fn warnings(all: &[Self]) -> Vec<Warning> {
        let warning = |one: &Self| {
            let (cause, advice) = one.describe(all);
            WarningKind::LeftOut.warning(format!("{}: {cause}\n  try: {advice}", one.source.display()))
        };
        BTreeMap::from_iter(all.iter().map(|one| (&one.source, one))).into_values().map(warning).collect()
    }
}

/// Replaces a syntax error with its real cause when the text is a template.
pub fn explain(error: Error, name: &str, text: &str) -> Error {
    if !(is_template(text) && mentions_crd(text)) {
        return error;
    }
    let advice = "helm template --include-crds CHART | kcl-export generate -";
    ErrorKind::Definition.error(name, "is a Helm template, which only Helm can render", advice)
}

pub fn is_template(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("{{") || line.contains(": {{"))
}

/// A reference to a CRD, as in a patch or a hook, is indented and has no names.
pub fn mentions_crd(text: &str) -> bool {
    let is_kind = |line: &str| {
        let value = line.trim_start_matches([' ', '"']).strip_prefix("kind").unwrap_or_default();
        let value = value.trim_start_matches([' ', ':', '"', '\'']);
        value.starts_with("CustomResourceDefinition") || value.starts_with("CompositeResourceDefinition")
    };
    text.lines().any(|line| is_kind(line) && (!line.starts_with(' ') || text.contains("plural")))
}
