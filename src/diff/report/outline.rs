//! A comparison in words, which text, Markdown and HTML then each arrange in their way.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::{
    base::text::{self, count},
    diff::{
        change::{Category, Impact},
        comparison::{Change, Comparison, KindChange, Location, Manifests, ObjectImpact},
    },
    model::Stability,
};

pub const CAVEAT: &str = "Schemas do not show behaviour, feature gates or which APIs a cluster has switched on.";

/// Deprecations come in waves, and must not push what breaks off the screen.
const MOST_DEPRECATIONS: usize = 6;

#[derive(Serialize)]
pub struct Outline {
    pub verdict: String,
    #[serde(rename = "severity")]
    pub impact: Impact,
    pub sections: Vec<Section>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Section {
    pub title: String,
    /// Whether the title ends in the number of its items.
    pub is_counted: bool,
    pub items: Vec<Item>,
}

#[derive(Serialize)]
pub struct Item {
    #[serde(rename = "severity")]
    pub impact: Impact,
    /// A kind or a path.
    pub subject: String,
    pub message: String,
    /// Which kinds it reaches, in brief.
    pub reach: String,
    /// Empty where it would only repeat the subject.
    pub id: String,
    pub details: Vec<String>,
    /// How many of them, at the start, are differences that break.
    pub breaking_details: usize,
    /// Every kind and path.
    pub places: Vec<String>,
    /// The name of every kind that it reaches, with spaces between.
    pub kinds: String,
    /// As YAML.
    pub witness: Option<String>,
    /// The id, also where it is not shown.
    pub anchor: String,
}

impl Outline {
    pub fn new(comparison: &Comparison, all: bool) -> Self {
        let summary = comparison.summary;
        let impact = match (summary.breaking, summary.warning) {
            (0, 0) => Impact::Safe,
            (0, _) => Impact::Warning,
            _ => Impact::Breaking,
        };
        let mut outline = Self { verdict: String::new(), impact, sections: Vec::new(), notes: Vec::new() };
        let verdict = match &comparison.manifests {
            Some(manifests) => outline.add_findings(manifests),
            None => outline.add_changes(comparison, all),
        };
        outline.verdict = format!("{} → {}: {verdict}", comparison.from, comparison.to);
        let (groups, named) =
            (count(comparison.out_of_scope.len(), "API group"), text::some_of(&comparison.out_of_scope, 5));
        outline.notes.extend(
            (!named.is_empty())
                .then(|| format!("Out of scope: {groups} that {} does not describe ({named}).", comparison.to)),
        );
        outline.sections.retain(|section| !section.items.is_empty());
        outline.notes.extend(
            (summary.ignored > 0).then(|| format!("{} waived by --ignore.", count(summary.ignored, "finding"))),
        );
        outline.notes.extend(
            comparison.paths_truncated.then(|| "Some changes are reached by more paths than are listed.".to_owned()),
        );
        outline
    }

    fn add(&mut self, title: &str, items: impl Iterator<Item = Item>) {
        let items: Vec<Item> = items.collect();
        self.sections.push(Section { title: format!("{title} ({})", items.len()), is_counted: true, items });
    }

    fn add_changes(&mut self, comparison: &Comparison, all: bool) -> String {
        let (noun, summary) = (if comparison.by_definition { "definition" } else { "kind" }, comparison.summary);
        let (added, others): (Vec<&Change>, Vec<&Change>) =
            comparison.changes.iter().partition(|one| one.change == Category::Added && one.impact == Impact::Safe);
        let of = |impact| others.iter().filter(move |one| one.impact == impact).map(|one| change(one));
        self.add(&format!("Removed {noun}s"), comparison.kinds_removed.iter().map(|one| kind(one, all)));
        self.add("Breaking changes", of(Impact::Breaking));
        self.add("Warnings", of(Impact::Warning).chain(comparison.schemas_renamed.iter().map(change)));
        self.add(&format!("Deprecated {noun}s"), comparison.kinds_deprecated.iter().map(|one| kind(one, all)));
        if all || comparison.fields_deprecated.len() <= MOST_DEPRECATIONS {
            self.add("Deprecated fields", comparison.fields_deprecated.iter().map(change));
        } else {
            let names = comparison.fields_deprecated.iter().filter_map(|one| Some(nearest(one)?.last_field.as_str()));
            let names = text::some_of(&Vec::from_iter(names.collect::<BTreeSet<_>>()), MOST_DEPRECATIONS);
            self.notes.push(format!(
                "Deprecated: {}, among them {names}. --all lists them.",
                count(comparison.fields_deprecated.len(), "field")
            ));
        }
        self.add("Safe changes", of(Impact::Safe));
        if all {
            self.add(
                "Additions",
                comparison.kinds_added.iter().map(|one| kind(one, all)).chain(added.iter().map(|one| change(one))),
            );
        } else if comparison.kinds_added.len() + added.len() > 0 {
            self.notes.push(format!(
                "Added: {} and {}. --all lists them.",
                count(comparison.kinds_added.len(), noun),
                count(added.len(), "field")
            ));
        }

        let of_stability = |(stability, name)| {
            let n = comparison.kinds_removed.iter().filter(|one| one.stability == stability).count();
            (n > 0 || stability == Stability::Stable).then(|| format!("{n} {name}"))
        };
        let stabilities = [(Stability::Stable, "stable"), (Stability::Beta, "beta"), (Stability::Alpha, "alpha")];
        let removed = match (comparison.kinds_removed.len(), comparison.by_definition) {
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
                count(n - comparison.kinds_removed.len(), "breaking field change"),
                count(warnings, "warning")
            ),
        }
    }

    fn add_findings(&mut self, manifests: &Manifests) -> String {
        let of_one_object = |a: &ObjectImpact, b: &ObjectImpact| {
            (&a.file, a.line, &a.kind, &a.name) == (&b.file, b.line, &b.kind, &b.name)
        };
        for findings in manifests.findings.chunk_by(of_one_object) {
            let item = |finding: &ObjectImpact| Item {
                impact: finding.impact,
                subject: subject_of(finding),
                message: advised(&finding.message, &finding.advice),
                witness: None,
                anchor: finding.id.clone(),
                reach: String::new(),
                id: finding.id.clone(),
                details: Vec::new(),
                breaking_details: 0,
                places: Vec::new(),
                kinds: String::new(),
            };
            let ObjectImpact { file, line, kind, name, .. } = &findings[0];
            self.sections.push(Section {
                title: if findings[0].is_unreadable() || findings[0].is_in_program() {
                    format!("{file}:{line}")
                } else {
                    format!("{file}:{line}: {kind} {name}")
                },
                is_counted: false,
                items: findings.iter().map(item).collect(),
            });
        }
        if !manifests.unknown_kinds.is_empty() {
            self.notes
                .push(format!("Not judged, since a side lacks them: {}.", text::some_of(&manifests.unknown_kinds, 8)));
        }
        let objects = count(manifests.objects, "object");
        let unreadable = manifests.findings.iter().filter(|finding| finding.is_unreadable()).count();
        let (in_programs, in_objects): (Vec<_>, Vec<_>) =
            manifests.findings.iter().filter(|one| !one.is_unreadable()).partition(|one| one.is_in_program());
        let affected = in_objects.chunk_by(|a, b| of_one_object(a, b)).count();
        let breaking = in_objects.iter().filter(|one| one.impact == Impact::Breaking).count();
        let verdict = match affected {
            0 if !manifests.unknown_kinds.is_empty() => {
                format!(
                    "no findings in your {objects}, but {} could not be judged",
                    count(manifests.unknown_kinds.len(), "kind")
                )
            }
            0 => format!("nothing touches your {objects}"),
            _ => format!(
                "{} and {} in {}your {objects}",
                count(breaking, "breaking finding"),
                count(in_objects.len() - breaking, "warning"),
                if manifests.objects == 1 { String::new() } else { format!("{affected} of ") }
            ),
        };
        let of_programs =
            format!("{} in your {}", count(in_programs.len(), "finding"), count(manifests.programs, "KCL file"));
        let verdict = match (manifests.objects, manifests.programs) {
            (_, 0) => verdict,
            (0, _) => of_programs,
            _ => format!("{verdict}; {of_programs}"),
        };
        match unreadable {
            0 => verdict,
            _ if manifests.objects + manifests.programs == 0 => {
                format!("{} could not be read", count(unreadable, "document"))
            }
            _ => format!("{} could not be read; {verdict}", count(unreadable, "document")),
        }
    }
}

fn subject_of(finding: &ObjectImpact) -> String {
    match finding.path.as_str() {
        _ if finding.is_unreadable() => "the document".to_owned(),
        "" => finding.kind.clone(),
        path if finding.is_in_program() => format!("{} {path}", finding.kind),
        path => path.to_owned(),
    }
}

fn kind(one: &KindChange, all: bool) -> Item {
    let changes = one.replacement.iter().flat_map(|replacement| &replacement.changes);
    let listed = changes.filter(|change| all || change.impact == Impact::Breaking);
    let mut details: Vec<String> = listed
        .map(|change| format!("{} {}", shortest_path(change), advised(&change.message, &change.advice)))
        .collect();
    if !all && details.len() > 2 {
        let more = details.split_off(1).len();
        details[0].push_str(&format!(" (and {more} more; --all lists them)"));
    }
    let (subject, message) = (one.kind.clone(), one.message());
    Item {
        impact: one.impact,
        subject,
        message,
        reach: String::new(),
        id: String::new(),
        anchor: one.id.clone(),
        witness: one.witness.as_ref().and_then(yaml),
        breaking_details: one
            .replacement
            .iter()
            .flat_map(|to| &to.changes)
            .filter(|it| it.impact == Impact::Breaking)
            .count(),
        details,
        places: Vec::new(),
        kinds: String::new(),
    }
}

fn change(one: &Change) -> Item {
    let subject = shortest_path(one);
    let short: foldhash::HashMap<&str, &str> = one.at.iter().map(|at| (&*at.kind, &*at.short_kind)).collect();
    // The kind that the example path belongs to comes first.
    let mut kinds: Vec<&str> = one.at.iter().map(|at| at.kind.as_str()).collect::<BTreeSet<_>>().into_iter().collect();
    let first: BTreeSet<&str> = one.at.iter().filter(|at| at.path == subject).map(|at| at.kind.as_str()).collect();
    kinds.sort_by_key(|kind| !first.contains(kind));
    let names: indexmap::IndexSet<&str> = kinds.iter().map(|kind| short[kind]).collect();
    let all_kinds = Vec::from_iter(names.iter().copied()).join(" ");
    let listed = if kinds.len() == 1 { kinds[0].to_owned() } else { text::some_of(&Vec::from_iter(names), 3) };
    let paths = one.at.iter().map(|at| &at.path).collect::<BTreeSet<_>>().len();
    let sides = [("was", &one.old), ("now", &one.new)]
        .into_iter()
        .filter(|_| matches!(one.change, Category::Rule | Category::Pattern | Category::Description));
    let quoted = sides.filter_map(|(side, text)| {
        Some(format!("{side}: {}", text.as_ref()?.trim_start_matches(&format!("{} ", one.change))))
    });
    Item {
        impact: one.impact,
        subject: subject.to_owned(),
        message: advised(&one.message, &one.advice),
        anchor: one.id.clone(),
        witness: one.witness.as_ref().and_then(yaml),
        reach: if paths > 1 { format!("{listed}, by {paths} paths") } else { listed },
        id: one.id.clone(),
        details: quoted.collect(),
        breaking_details: 0,
        kinds: all_kinds,
        places: one.at.iter().map(|at| format!("{} {}", at.kind, at.path)).collect(),
    }
}

fn nearest(change: &Change) -> Option<&Location> {
    change.at.iter().min_by_key(|at| (!at.path.starts_with("spec"), at.path.len()))
}

fn shortest_path(change: &Change) -> &str {
    nearest(change).map(|at| at.path.as_str()).filter(|path| !path.is_empty()).unwrap_or("the object")
}

fn advised(message: &str, advice: &Option<String>) -> String {
    advice.iter().fold(message.to_owned(), |message, advice| format!("{message}; {advice}"))
}

fn yaml(witness: &serde_json::Value) -> Option<String> {
    serde_saphyr::to_string(witness).ok().map(|text| text::printable(text.trim_end()))
}
