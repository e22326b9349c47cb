//! The changes of a comparison as the library gives them: one flat type for kinds and fields alike.

use serde_json::Value;

use super::{
    change::{Category, Impact},
    comparison::{Change, Comparison, KindChange},
};

/// One difference between two versions of an API. See [`Diff::changes`](crate::Diff::changes).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ApiChange {
    /// The same on every run. An ignore file waives the change by it.
    pub id: String,
    /// The label of the older side.
    pub from: String,
    /// The label of the newer side.
    pub to: String,
    /// What sort of change it is.
    pub category: Category,
    /// What it means for existing objects.
    pub impact: Impact,
    /// What completes a sentence that starts with the field or the kind. Its wording may change in any release.
    pub message: String,
    /// What to write instead.
    pub advice: Option<String>,
    /// Each kind and path that it reaches.
    pub places: Vec<ChangePlace>,
    /// For a removed kind, the `group/version/Kind` to move to.
    pub replacement: Option<String>,
    /// An object that the older side accepts, and the newer side refuses because of this change.
    pub witness: Option<Value>,
}

/// Where an [`ApiChange`] shows in an object.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangePlace {
    /// As `group/version/Kind`, or the name of a definition if the API has no kinds.
    pub kind: String,
    /// Such as `spec.ports[].name`, with `{}` for a map's values. It is empty for the kind as a whole.
    pub path: String,
}

impl ApiChange {
    /// In the order of the JSON report.
    pub(crate) fn all_in(comparison: &Comparison) -> Vec<Self> {
        let mut all = Vec::new();
        for (kinds, category) in [
            (&comparison.kinds_removed, Category::Removed),
            (&comparison.kinds_added, Category::Added),
            (&comparison.kinds_deprecated, Category::Deprecated),
        ] {
            all.extend(kinds.iter().map(|change| Self::of_kind(comparison, change, category)));
        }
        for fields in [&comparison.changes, &comparison.fields_deprecated, &comparison.schemas_renamed] {
            all.extend(fields.iter().map(|change| Self::of_field(comparison, change)));
        }
        all
    }

    fn of_kind(comparison: &Comparison, change: &KindChange, category: Category) -> Self {
        Self {
            id: change.id.clone(),
            from: comparison.from.clone(),
            to: comparison.to.clone(),
            category,
            impact: change.impact,
            message: change.message(),
            advice: None,
            places: vec![ChangePlace { kind: change.kind.clone(), path: String::new() }],
            replacement: change.replacement.as_ref().map(|replacement| replacement.kind.clone()),
            witness: change.witness.clone(),
        }
    }

    fn of_field(comparison: &Comparison, change: &Change) -> Self {
        Self {
            id: change.id.clone(),
            from: comparison.from.clone(),
            to: comparison.to.clone(),
            category: change.change,
            impact: change.impact,
            message: change.message.clone(),
            advice: change.advice.clone(),
            places: change.at.iter().map(|at| ChangePlace { kind: at.kind.clone(), path: at.path.clone() }).collect(),
            replacement: None,
            witness: change.witness.clone(),
        }
    }
}
