//! Judges the values for a chart, as Helm does once it has merged them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    catalog::Catalog,
    finding::Subject,
    judge::{Judge, Unplaced},
    placeholders::strip_sops,
    rendered::pointing_at,
    secrets::Passwords,
    tally::Tally,
};
use crate::{
    base::{
        path::{FieldPath, Segment},
        placeholder::Placeholders,
    },
    document::{Excerpt, Written},
    evaluate::{Compiled, Evaluator, Fault, Problem},
    model::{Chart, Definition, Gvk, Model, OwnNulls, values::layered},
    render::{Clue, HelmRelease, Workspace},
};

/// The schemas of a chart and its subcharts, ready to judge by.
pub struct ValuesSchema {
    chart: Arc<Chart>,
    model: Model,
    compiled: Compiled,
    passwords: Passwords,
}

impl ValuesSchema {
    pub fn new(chart: Arc<Chart>) -> Self {
        let model = Model { definitions: chart.definitions.clone(), ..Model::default() };
        Self { compiled: Compiled::of(&model), passwords: Passwords::of(model.definitions.values()), model, chart }
    }

    /// `None` if the definition says more than the chart's own schemas do, or if the chart has none.
    fn behind(catalog: &Catalog, definition: &Definition) -> Option<Self> {
        catalog.model().charts.get(&definition.id).cloned().map(Self::new)
    }

    /// Also returns the values that were judged. We refuse only what every release of Helm refuses.
    fn faults(&self, given: &Value) -> (Vec<Fault<'_>>, Value) {
        let refuses = |(faults, _): &(Vec<Fault>, Value)| faults.iter().any(Fault::refuses);
        let kept = self.faults_with(given, OwnNulls::Kept);
        refuses(&kept)
            .then(|| self.faults_with(given, OwnNulls::Dropped))
            .filter(|dropped| dropped.0.len() < kept.0.len())
            .unwrap_or(kept)
    }

    pub fn takes(&self, release: &HelmRelease) -> bool {
        !self.faults(&release.values()).0.iter().any(Fault::refuses)
    }

    fn faults_with(&self, given: &Value, own_nulls: OwnNulls) -> (Vec<Fault<'_>>, Value) {
        let evaluator = Evaluator { model: &self.model, compiled: &self.compiled };
        let (sections, merged) = self.chart.top.sections(given, own_nulls);
        let mut faults = Vec::new();
        for mut section in sections {
            let found = self
                .model
                .definitions
                .get(section.schema)
                .into_iter()
                .flat_map(|schema| evaluator.judge(schema, &mut section.values));
            faults.extend(found.map(|fault| Fault { path: section.path.join(&fault.path), ..fault }));
        }
        (faults, merged)
    }
}

impl Judge<'_> {
    /// `layers` are the documents of values files in their order, and `start` is what to point at if there are none.
    pub fn values(self, definition: &Definition, layers: &[Written], start: &Excerpt) -> Tally {
        let mut given = layers.iter().fold(json!({}), |all, layer| layered(&all, &layer.value));
        let placeholders =
            Placeholders { are_encrypted: strip_sops(&mut given), are_variables: self.expects_variables };
        let quotes_lines = !layers.iter().any(|layer| self.catalog.passwords.may_be_in(&layer.value));
        let exact = ValuesSchema::behind(self.catalog, definition);
        let (faults, judged) = match &exact {
            Some(schema) => schema.faults(&given),
            None => (self.catalog.evaluator().judge_update(definition, &mut given, None, placeholders), given),
        };
        let mut tally = Tally { objects: 1, ..Tally::default() };
        for fault in faults {
            let (place, _) = nearest(layers, &fault.path).unwrap_or((start.clone(), 0));
            let subject = Subject::document(&definition.id, place.file());
            let found = self.fault(
                fault,
                &subject,
                &|path| self.catalog.passwords.shown_path(path, false),
                placeholders,
                &judged,
                &mut tally,
            );
            tally.findings.extend(found.map(|one| one.finding.pointing_at(place.pointer(one.is_in_key), quotes_lines)));
        }
        tally
            .findings
            .sort_by_cached_key(|finding| finding.position.as_ref().map(|at| (at.file.clone(), at.line, at.column)));
        tally
    }

    /// The values that a chart has by itself. What they leave out is for its users to give.
    pub fn own_values(self, schema: &ValuesSchema, name: &str, values: &[Written]) -> Tally {
        let ((faults, judged), mut tally) = (schema.faults(&json!({})), Tally::default());
        let is_blank = |path: &FieldPath| {
            path.find(&judged).is_none_or(|value| [json!(null), json!(""), json!([]), json!({})].contains(value))
        };
        for fault in faults.into_iter().filter(|fault| fault.refuses() && !is_blank(&fault.path)) {
            let Some((place, _)) = nearest(values, &fault.path).filter(|(_, depth)| *depth > 0) else { continue };
            let quotes_line = !schema.passwords.may_be_in(&judged);
            let subject = Subject::document("Values", name);
            let found = self.fault(
                fault,
                &subject,
                &|path| schema.passwords.shown_path(path, false),
                Placeholders::default(),
                &judged,
                &mut tally,
            );
            tally.findings.extend(found.map(|one| pointing_at(one.finding, &place, one.is_in_key, quotes_line)));
        }
        tally
    }

    /// `schema` is that of its chart, or the reason why there is none.
    pub fn release(self, workspace: &Workspace, release: &HelmRelease, schema: Result<&ValuesSchema, &str>) -> Tally {
        let (object, mut tally) = (release.object, Tally::default());
        if Gvk::of(&object.value).is_some_and(|gvk| self.skips(&gvk)) {
            return tally;
        }
        let subject = self.subject(&object.value, "");
        let leave = |reason: &str, tally: &mut Tally| {
            let finding = subject.error("not-judged", &release.inline, format!("was not judged: {reason}"));
            let finding = self.not_judged(
                &format!("values of a {}: {reason}", object.value["kind"].as_str().unwrap_or_default()),
                finding,
                tally,
            );
            tally
                .findings
                .extend(finding.map(|one| pointing_at(one, &object.place(workspace, &release.inline), true, false)));
        };
        match schema {
            Ok(schema) => self.release_values(workspace, release, schema, &mut tally),
            Err(reason) if release.inline_values().is_some() || !release.layers.is_empty() || release.gap.is_some() => {
                leave(reason, &mut tally)
            }
            Err(_) => {}
        }
        if let Some(key) = release.gap.filter(|_| schema.is_ok()) {
            leave(&format!("some come from its {key}"), &mut tally);
        }
        tally
            .findings
            .iter_mut()
            .for_each(|finding| finding.rendered_by.extend(release.rendering.map(|one| one.name.clone())));
        tally
    }

    fn release_values(self, workspace: &Workspace, release: &HelmRelease, schema: &ValuesSchema, tally: &mut Tally) {
        let (object, layers, mut given) = (release.object, &release.layers, release.values());
        let are_encrypted = strip_sops(&mut given) || object.value.get("sops").is_some();
        let placeholders =
            Placeholders { are_encrypted, are_variables: release.rendering.is_none_or(|one| one.may_have_variables) };
        let (faults, judged) = schema.faults(&given);
        let judge = Self { conceals_values: object.has_secret_variable(), ..self };
        let quotes_lines = !judge.conceals_values && !schema.passwords.may_be_in(&given);
        let subject = self.subject(&object.value, "");
        for fault in faults {
            let inline = release.inline_values().map(|values| reach(values, &fault.path)).unwrap_or_default();
            let in_layer = nearest(layers, &fault.path).filter(|(_, depth)| *depth > inline.0.len());
            // Values that we do not have, or a patch that has not been applied, may supply or mend what is not given here.
            let is_given = fault.path.find(&given).is_some_and(|value| fault.is_in_key || !value.is_object())
                && !matches!(fault.problem, Problem::Missing);
            if !is_given && (release.gap.is_some() || release.may_be_patched) {
                continue;
            }
            let shown_path = |path: &FieldPath<'static>| release.inline.join(&schema.passwords.shown_path(path, false));
            let Some(Unplaced { finding, is_in_key, lacks_quotes, .. }) =
                judge.fault(fault, &subject, &shown_path, placeholders, &judged, tally)
            else {
                continue;
            };
            let path = &release.inline.join(&inline);
            let clue = Clue {
                path,
                is_in_key,
                lacks_quotes,
                scope: path.0.len(),
                is_in_base: &|_| true,
                is_in_copy: &|_| true,
            };
            let place = in_layer.map_or_else(|| object.blame(workspace, &clue), |(place, _)| place);
            tally.findings.push(pointing_at(finding, &place, is_in_key, quotes_lines));
        }
    }
}

/// The last layer that has the most of a path, and how many steps that is.
fn nearest(layers: &[Written], path: &FieldPath<'static>) -> Option<(Excerpt, usize)> {
    let reached = layers.iter().map(|layer| (layer, reach(&layer.value, path)));
    reached.max_by_key(|(_, path)| path.0.len()).map(|(layer, path)| (layer.excerpt.inside(&path), path.0.len()))
}

/// The part of a path that the values have. A subchart's `global` may have been given at the top.
fn reach(values: &Value, path: &FieldPath<'static>) -> FieldPath<'static> {
    let global =
        path.0.iter().position(|step| *step == Segment::from("global")).map(|at| FieldPath(path.0[at..].to_vec()));
    let longest =
        (0..=path.0.len()).rev().map(|length| path.prefix(length)).find(|prefix| prefix.find(values).is_some());
    global.filter(|global| global.find(values).is_some()).or(longest).unwrap_or_default()
}
