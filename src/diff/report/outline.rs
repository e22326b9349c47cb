//! A step in words, which text, Markdown and HTML then each arrange in their way.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{
    diff::{
        Step,
        change::{Category, Severity},
        step::{Change, Finding, KindChange, Manifests},
    },
    model::Stability,
    text::{self, count},
};

/// Deprecations come in waves, and must not push what breaks off the screen.
const MOST_DEPRECATIONS: usize = 6;

#[derive(Serialize)]
pub struct Outline {
    pub verdict: String,
    pub severity: Severity,
    pub sections: Vec<Section>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Section {
    pub title: String,
    pub items: Vec<Item>,
}

#[derive(Serialize)]
pub struct Item {
    pub severity: Severity,
    /// A kind or a path.
    pub subject: String,
    pub message: String,
    /// Which kinds it reaches, in brief.
    pub reach: String,
    /// Empty where it would only repeat the subject.
    pub id: String,
    pub details: Vec<String>,
    /// Every kind and path.
    pub places: Vec<String>,
}

impl Outline {
    pub fn new(step: &Step, all: bool) -> Self {
        let summary = step.summary;
        let severity = match (summary.breaking, summary.warning) {
            (0, 0) => Severity::Safe,
            (0, _) => Severity::Warning,
            _ => Severity::Breaking,
        };
        let mut outline = Self { verdict: String::new(), severity, sections: Vec::new(), notes: Vec::new() };
        let verdict = match &step.manifests {
            Some(manifests) => outline.add_findings(step, manifests),
            None => outline.add_changes(step, all),
        };
        outline.verdict = format!("{} → {}: {verdict}", step.from, step.to);
        outline.sections.retain(|section| !section.items.is_empty());
        outline.notes.extend(
            (summary.ignored > 0).then(|| format!("{} waived by --ignore.", count(summary.ignored, "finding"))),
        );
        outline
            .notes
            .extend(step.paths_truncated.then(|| "Some changes are reached by more paths than are listed.".to_owned()));
        outline
    }

    fn add(&mut self, title: &str, items: impl Iterator<Item = Item>) {
        let items: Vec<Item> = items.collect();
        self.sections.push(Section { title: format!("{title} ({})", items.len()), items });
    }

    fn add_changes(&mut self, step: &Step, all: bool) -> String {
        let (noun, summary) = (if step.by_definition { "definition" } else { "kind" }, step.summary);
        let (added, others): (Vec<&Change>, Vec<&Change>) =
            step.changes.iter().partition(|one| one.change == Category::Added);
        let of = |severity| others.iter().filter(move |one| one.severity == severity).map(|one| change(one));
        self.add(&format!("Removed {noun}s"), step.kinds_removed.iter().map(|one| kind(one, all)));
        self.add("Breaking changes", of(Severity::Breaking));
        self.add("Warnings", of(Severity::Warning).chain(step.schemas_renamed.iter().map(change)));
        self.add(&format!("Deprecated {noun}s"), step.kinds_deprecated.iter().map(|one| kind(one, all)));
        if all || step.fields_deprecated.len() <= MOST_DEPRECATIONS {
            self.add("Deprecated fields", step.fields_deprecated.iter().map(change));
        } else {
            let names = step.fields_deprecated.iter().filter_map(|one| shortest_path(one).rsplit('.').next());
            let names = text::some_of(&Vec::from_iter(names.collect::<BTreeSet<_>>()), MOST_DEPRECATIONS);
            self.notes.push(format!(
                "Deprecated: {}, among them {names}. --all lists them.",
                count(step.fields_deprecated.len(), "field")
            ));
        }
        self.add("Safe changes", of(Severity::Safe));
        if all {
            self.add(
                "Additions",
                step.kinds_added.iter().map(|one| kind(one, all)).chain(added.iter().map(|one| change(one))),
            );
        } else if step.kinds_added.len() + added.len() > 0 {
            self.notes.push(format!(
                "Added: {} and {}. --all lists them.",
                count(step.kinds_added.len(), noun),
                count(added.len(), "field")
            ));
        }

        let of_stability = |(stability, name)| {
            let n = step.kinds_removed.iter().filter(|one| one.stability == stability).count();
            (n > 0 || stability == Stability::Stable).then(|| format!("{n} {name}"))
        };
        let stabilities = [(Stability::Stable, "stable"), (Stability::Beta, "beta"), (Stability::Alpha, "alpha")];
        let removed = match (step.kinds_removed.len(), step.by_definition) {
            (n, true) | (n @ 0, _) => format!("{} removed", count(n, noun)),
            (n, false) => format!(
                "{} removed ({})",
                count(n, noun),
                stabilities.into_iter().filter_map(of_stability).collect::<Vec<_>>().join(", ")
            ),
        };
        match (summary.breaking, summary.warning, summary.safe) {
            (0, 0, 0) => "no changes".to_owned(),
            (0, warnings, safe) => {
                format!("nothing breaks; {}, {}", count(warnings, "warning"), count(safe, "safe change"))
            }
            (n, warnings, _) => format!(
                "{removed}, {}, {}",
                count(n - step.kinds_removed.len(), "breaking field change"),
                count(warnings, "warning")
            ),
        }
    }

    fn add_findings(&mut self, step: &Step, manifests: &Manifests) -> String {
        let of_one_object =
            |a: &Finding, b: &Finding| (&a.file, a.line, &a.kind, &a.name) == (&b.file, b.line, &b.kind, &b.name);
        for findings in manifests.findings.chunk_by(of_one_object) {
            let item = |finding: &Finding| Item {
                severity: finding.severity,
                subject: if finding.path.is_empty() { &finding.kind } else { &finding.path }.clone(),
                message: finding.message.clone(),
                reach: String::new(),
                id: finding.id.clone(),
                details: step
                    .kinds_removed
                    .iter()
                    .filter(|one| one.id == finding.change_id)
                    .flat_map(|one| kind(one, false).details)
                    .collect(),
                places: Vec::new(),
            };
            let Finding { file, line, kind, name, .. } = &findings[0];
            self.sections.push(Section {
                title: format!("{file}:{line}: {kind} {name}"),
                items: findings.iter().map(item).collect(),
            });
        }
        if !manifests.unknown_kinds.is_empty() {
            self.notes.push(format!(
                "Not judged, since {} lacks them: {}.",
                step.from,
                text::some_of(&manifests.unknown_kinds, 8)
            ));
        }
        let (objects, summary) = (count(manifests.objects, "object"), step.summary);
        match self.sections.len() {
            0 if !manifests.unknown_kinds.is_empty() => {
                format!(
                    "no findings in your {objects}, but {} could not be judged",
                    count(manifests.unknown_kinds.len(), "kind")
                )
            }
            0 => format!("nothing touches your {objects}"),
            n => format!(
                "{} and {} in {n} of your {objects}",
                count(summary.breaking, "breaking finding"),
                count(summary.warning, "warning")
            ),
        }
    }
}

fn kind(one: &KindChange, all: bool) -> Item {
    let changes = one.replacement.iter().flat_map(|replacement| &replacement.changes);
    let listed = changes.filter(|change| all || change.severity == Severity::Breaking);
    let mut details: Vec<String> =
        listed.map(|change| format!("{} {}", shortest_path(change), change.message)).collect();
    if !all && details.len() > 2 {
        let more = details.split_off(1).len();
        details[0].push_str(&format!(" (and {more} more; --all lists them)"));
    }
    let (subject, message) = (one.kind.clone(), one.message());
    Item {
        severity: one.severity,
        subject,
        message,
        reach: String::new(),
        id: String::new(),
        details,
        places: Vec::new(),
    }
}

fn change(one: &Change) -> Item {
    let subject = shortest_path(one);
    let name = |kind: &str| kind.rsplit('/').next().unwrap_or_default().to_owned();
    // The kind that the example path belongs to comes first.
    let mut kinds: Vec<&str> = one.at.iter().map(|at| at.kind.as_str()).collect::<BTreeSet<_>>().into_iter().collect();
    kinds.sort_by_cached_key(|kind| !one.at.iter().any(|at| at.kind == *kind && at.path == subject));
    let names: indexmap::IndexSet<String> = kinds.iter().map(|kind| name(kind)).collect();
    let listed = if kinds.len() == 1 { kinds[0].to_owned() } else { text::some_of(&Vec::from_iter(names), 3) };
    let paths = one.at.iter().map(|at| &at.path).collect::<BTreeSet<_>>().len();
    let sides = [("was", &one.old), ("now", &one.new)]
        .into_iter()
        .filter(|_| matches!(one.change, Category::Rule | Category::Pattern | Category::Description));
    let quoted = sides.filter_map(|(side, text)| {
        Some(format!("{side}: {}", text.as_ref()?.trim_start_matches(&format!("{} ", one.change))))
    });
    Item {
        severity: one.severity,
        subject: subject.to_owned(),
        message: one.message.clone(),
        reach: if paths > 1 { format!("{listed}, by {paths} paths") } else { listed },
        id: one.id.clone(),
        details: quoted.collect(),
        places: one.at.iter().map(|at| format!("{} {}", at.kind, at.path)).collect(),
    }
}

fn shortest_path(change: &Change) -> &str {
    let paths = change.at.iter().map(|at| at.path.as_str());
    paths
        .min_by_key(|path| (!path.starts_with("spec"), path.len()))
        .filter(|path| !path.is_empty())
        .unwrap_or("the object")
}
