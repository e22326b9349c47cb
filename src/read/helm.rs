//! What tells a Helm chart and its templates.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::base::{
    error::{Error, ErrorKind, Result},
    text,
    warning::{Warning, WarningKind},
};

pub const CHART_FILE: &str = "Chart.yaml";

/// A CRD that is a Go template, so only Helm can produce it.
#[derive(Debug)]
pub struct Unrendered {
    pub source: String,
    pub file: String,
}

impl Unrendered {
    fn describe(source: &str, all: &[Self]) -> (String, String) {
        let files: Vec<&str> = all.iter().filter(|one| one.source == source).map(|one| one.file.as_str()).collect();
        let cause = format!("has CRDs in Helm templates, which only Helm can render: {}", text::some_of(&files, 3));
        let plain = source.chars().all(|c| c.is_alphanumeric() || "/._-:".contains(c));
        let chart = if plain { source.to_owned() } else { format!("'{}'", source.replace('\'', r"'\''")) };
        (cause, format!("helm template --include-crds {chart} | kcl-export generate -"))
    }

    pub fn error(&self, all: &[Self]) -> Error {
        let (cause, advice) = Self::describe(&self.source, all);
        ErrorKind::Definition.error(&self.source, cause, advice)
    }

    pub fn warnings(all: &[Self]) -> Vec<Warning> {
        let sources: BTreeSet<&str> = all.iter().map(|one| one.source.as_str()).collect();
        let warning = |source| {
            let (cause, advice) = Self::describe(source, all);
            WarningKind::LeftOut.warning(format!("{source}: {cause}\n  try: {advice}"))
        };
        sources.into_iter().map(warning).collect()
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

pub fn mentions_crd(text: &str) -> bool {
    let is_kind = |line: &str| line.trim_start_matches([' ', '"']).starts_with("kind");
    text.lines().any(|line| is_kind(line) && line.contains("CustomResourceDefinition"))
}

/// Typed, so that `appVersion: 1.10` is not read as a number.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Chart {
    pub name: Option<String>,
    pub app_version: Option<String>,
}

impl Chart {
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let advice = "fix the chart, or pass its crds/ folder";
        serde_saphyr::from_str(text).map_err(|error| ErrorKind::Syntax.error(name, &error, advice).caused_by(error))
    }
}
