//! The result of comparing two sources. The serialised form is a promise: see `docs/guides/diff.md`.

use serde::Serialize;
use serde_json::Value;

use super::change::{Category, Impact};
use crate::{base::path::FieldPath, manifests::Unreadable, model::Stability};

#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    pub from: String,
    pub to: String,
    pub summary: Summary,
    pub kinds_removed: Vec<KindChange>,
    pub kinds_added: Vec<KindChange>,
    pub kinds_deprecated: Vec<KindChange>,
    pub changes: Vec<Change>,
    pub fields_deprecated: Vec<Change>,
    pub schemas_renamed: Vec<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manifests: Option<Manifests>,
    /// The API groups of the old side that the new one does not speak of.
    pub out_of_scope: Vec<String>,
    /// Whether some kind reaches a change by more paths than are listed.
    pub paths_truncated: bool,
    /// Whether definitions stand in for kinds.
    #[serde(skip)]
    pub by_definition: bool,
}

/// How many findings a comparison has of each impact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Some objects that were valid no longer are.
    pub breaking: usize,
    /// They may not be, or may mean something else.
    pub warning: usize,
    /// Nothing that was valid is touched.
    pub safe: usize,
    /// Waived by an ignore file.
    pub ignored: usize,
}

#[derive(Debug, Serialize)]
pub struct KindChange {
    pub id: String,
    pub kind: String,
    #[serde(rename = "severity")]
    pub impact: Impact,
    pub stability: Stability,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replacement: Option<Replacement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Value>,
}

#[derive(Debug, Serialize)]
pub struct Replacement {
    pub kind: String,
    #[serde(skip)]
    pub api_version: Option<String>,
    /// Whether changing `apiVersion` is all that it takes.
    pub drop_in: bool,
    pub changes: Vec<Change>,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub id: String,
    pub change: Category,
    #[serde(rename = "severity")]
    pub impact: Impact,
    pub message: String,
    pub advice: Option<String>,
    pub old: Option<String>,
    pub new: Option<String>,
    /// The KCL schema that holds the field, where the source names one.
    pub schema: Option<String>,
    pub at: Vec<Location>,
    /// An object that the old side accepts, and the new one refuses because of this change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Value>,
}

#[derive(Debug, Serialize)]
pub struct Location {
    pub kind: String,
    pub path: String,
    /// Without group and version.
    #[serde(skip)]
    pub short_kind: String,
    #[serde(skip)]
    pub last_field: String,
    #[serde(skip)]
    pub steps: FieldPath<'static>,
}

#[derive(Debug, Default, Serialize)]
pub struct Manifests {
    pub objects: usize,
    /// How many KCL files were read.
    #[serde(skip_serializing_if = "is_zero")]
    pub programs: usize,
    /// The kinds of objects that could not be judged, since the old source lacks them.
    pub unknown_kinds: Vec<String>,
    pub findings: Vec<ObjectImpact>,
}

/// What a change means for one of the objects that [`DiffOptions::manifests`](crate::DiffOptions::manifests) names.
///
/// A document that does not parse is reported in the same form, with the `change_id` `syntax:` and an empty `kind`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ObjectImpact {
    /// The same on every run: the change's id, then `@` and the object.
    pub id: String,
    /// The id of the [`ApiChange`](crate::ApiChange), or of the fault if no single change explains it.
    pub change_id: String,
    /// How grave it is for this object.
    #[serde(rename = "severity")]
    pub impact: Impact,
    /// The file that holds the object.
    pub file: String,
    /// Where the object's document or its item of a List starts, counted from 1.
    pub line: usize,
    /// As `group/version/Kind`.
    pub kind: String,
    /// As `namespace/name`, or the name alone.
    pub name: String,
    /// Such as `spec.ports[0].name`. It is empty for the object itself.
    pub path: String,
    /// What completes a sentence that starts with the path.
    pub message: String,
    /// What to write instead.
    pub advice: Option<String>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl ObjectImpact {
    /// What the `change_id` of a finding in a KCL program starts with.
    pub(crate) const PROGRAM: &str = "kcl:";

    pub(crate) fn is_in_program(&self) -> bool {
        self.change_id.starts_with(Self::PROGRAM)
    }

    /// Whether it stands for a document that does not parse.
    pub(crate) fn is_unreadable(&self) -> bool {
        self.change_id.strip_suffix(':') == Some(Unreadable::CHECK)
    }
}

impl Comparison {
    fn kind_lists(&mut self) -> [&mut Vec<KindChange>; 3] {
        [&mut self.kinds_removed, &mut self.kinds_deprecated, &mut self.kinds_added]
    }

    fn change_lists(&mut self) -> [&mut Vec<Change>; 3] {
        [&mut self.changes, &mut self.fields_deprecated, &mut self.schemas_renamed]
    }

    /// Drops what is waived and, given manifests, what they do not use. Then counts the rest.
    pub fn settle(&mut self, is_waived: &mut dyn FnMut(&str) -> bool) {
        let before = self.impacts().len();
        let mut used = None;
        if let Some(Manifests { findings, .. }) = &mut self.manifests {
            findings.retain(|finding| !is_waived(&finding.id) & !is_waived(&finding.change_id));
            used = Some(findings.iter().map(|finding| finding.change_id.clone()).collect::<foldhash::HashSet<_>>());
        }
        let mut stays = |id: &str| !is_waived(id) && used.as_ref().is_none_or(|used| used.contains(id));
        self.kind_lists().into_iter().for_each(|list| list.retain(|one| stays(&one.id)));
        self.change_lists().into_iter().for_each(|list| list.retain(|one| stays(&one.id)));
        let left = self.impacts();
        let count = |impact| left.iter().filter(|one| **one == impact).count();
        let [breaking, warning, safe] = [Impact::Breaking, Impact::Warning, Impact::Safe].map(count);
        self.summary = Summary { breaking, warning, safe, ignored: before - left.len() };
    }

    fn impacts(&mut self) -> Vec<Impact> {
        if let Some(manifests) = &self.manifests {
            return manifests.findings.iter().map(|finding| finding.impact).collect();
        }
        let mut all: Vec<Impact> = self.kind_lists().into_iter().flatten().map(|one| one.impact).collect();
        all.extend(self.change_lists().into_iter().flatten().map(|one| one.impact));
        all
    }
}

impl KindChange {
    /// What completes a sentence that starts with the kind.
    pub fn message(&self) -> String {
        match (self.impact, &self.notice, &self.replacement) {
            (Impact::Safe, ..) => "was added".to_owned(),
            (_, Some(notice), _) => format!("is deprecated: {notice}"),
            (_, _, None) => "was removed, and no other of its name is left".to_owned(),
            (_, _, Some(Replacement { kind, api_version, drop_in, changes })) => {
                // The kind keeps its name, so its apiVersion says all.
                let target = api_version.as_ref().unwrap_or(kind);
                let breaking = changes.iter().filter(|change| change.impact == Impact::Breaking).count();
                let effort = if *drop_in {
                    "drop-in".to_owned()
                } else {
                    crate::base::text::count(breaking, "breaking difference")
                };
                format!("was removed; use {target} ({effort})")
            }
        }
    }
}
