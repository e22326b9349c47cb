//! Judges what kustomize and Helm put out, and points at the files that it was made from.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::{
    finding::Finding,
    identity::{Sighting, Sightings},
    judge::{Judge, Unplaced},
    tally::Tally,
};
use crate::{
    base::{path::FieldPath, threads},
    document::Excerpt,
    manifests::Role,
    model::Gvk,
    render::{Clue, Deployed, Obstacle, Rendering, Trouble, Workspace},
};

impl Judge<'_> {
    pub fn rendering(self, workspace: &Workspace, rendering: &Rendering) -> Tally {
        let judge = Judge {
            expects_objects: true,
            expects_variables: rendering.may_have_variables,
            label: &rendering.label,
            ..self
        };
        let mut tally = Tally::default();
        threads::map(&rendering.objects, |object| judge.deployed(workspace, object))
            .into_iter()
            .for_each(|more| tally.absorb(more));
        tally.findings.extend(repeated_objects(workspace, &rendering.objects));
        tally.findings.iter_mut().for_each(|finding| finding.rendered_by = vec![rendering.name.clone()]);
        tally
    }

    pub fn obstacle(self, obstacle: Obstacle, tally: &mut Tally) {
        let Obstacle { trouble, place, rendering, message, advice } = obstacle;
        let what = format!("{rendering}: {message}");
        let finding =
            pointing_at(Finding::in_file(trouble.into(), place.pointer(false).start, message), &place, false, true);
        let finding = Finding { rendered_by: vec![rendering], ..finding.advising(advice) };
        let listed = if trouble == Trouble::NotJudged { self.not_judged(&what, finding, tally) } else { Some(finding) };
        tally.findings.extend(listed);
    }

    fn deployed(self, workspace: &Workspace, object: &Deployed) -> Tally {
        let judge = Self { conceals_values: object.has_secret_variable(), ..self };
        let (mut tally, mut value, role) = (Tally::default(), object.value.clone(), Role::of(&object.value));
        let mut found = judge.object(&mut value, &role, "", &mut tally);
        if tally.objects > 0 {
            found.extend(self.unknown_variables(object, &mut tally));
        }
        if found.is_empty() {
            return tally;
        }
        let quotes_lines = !judge.conceals_values && !self.catalog.passwords.may_be_in(&object.value);
        let ids_in = |value: Value| -> HashSet<String> {
            self.value(value).iter().map(|one| one.general_id().to_owned()).collect()
        };
        let in_base = OnceCell::new();
        for Unplaced { mut finding, path, is_in_key, lacks_quotes, scope } in found {
            let id = finding.general_id();
            let is_in_base = &|base: &Value| in_base.get_or_init(|| ids_in(base.clone())).contains(id);
            let clue = Clue {
                path: &path,
                is_in_key,
                lacks_quotes,
                scope,
                is_in_base,
                is_in_copy: &|copy| ids_in(copy).contains(id),
            };
            let place = object.blame(workspace, &clue);
            if lacks_quotes
                && place.pointer(false).line.is_some_and(|line| line.contains("\"${") || line.contains("'${"))
            {
                finding.advice = Some("kustomize drops these quotes before Flux replaces the variable, so put quotes inside the variable's value".to_owned());
            }
            tally.findings.push(pointing_at(finding, &place, is_in_key, quotes_lines));
        }
        tally
    }

    /// Those that led to no fault, and so have not been counted.
    fn unknown_variables(self, object: &Deployed, tally: &mut Tally) -> Vec<Unplaced> {
        let (subject, mut found) = (self.subject(&object.value, ""), Vec::new());
        for (path, name) in object.unknown_variables() {
            let reason = format!("the files do not give the value of ${{{name}}}");
            let finding = subject.error("not-judged", path, format!("was not judged: {reason}"));
            let counted = format!("a value of {} {}: it holds a variable", finding.kind, path.without_indices());
            if !tally.unjudged.contains_key(&counted) {
                found.extend(
                    self.not_judged(&reason, finding, tally).map(|finding| Unplaced::new(finding, path.clone())),
                );
            }
        }
        found
    }
}

/// The line may be in a file that has more on it than this object.
pub(super) fn pointing_at(finding: Finding, place: &Excerpt, is_in_key: bool, quotes_line: bool) -> Finding {
    let pointer = place.pointer(is_in_key);
    let is_harmless =
        |line: &String| !["Secret", "secretGenerator", "stringData", "literals"].iter().any(|word| line.contains(word));
    let quotes_line = quotes_line && pointer.line.as_ref().is_some_and(is_harmless);
    finding.pointing_at(pointer, quotes_line)
}

fn repeated_objects(workspace: &Workspace, objects: &[Deployed]) -> Vec<Finding> {
    let mut by_name: HashMap<_, Vec<&Deployed>> = HashMap::default();
    objects
        .iter()
        .for_each(|object| by_name.entry((object.name(), object.value["kind"].as_str())).or_default().push(object));
    // Finding an object's place takes time, so it is done only for those that may be repeated.
    let suspects = objects.iter().filter(|object| by_name[&(object.name(), object.value["kind"].as_str())].len() > 1);
    let sighting = |object: &Deployed| {
        let position = object.place(workspace, &FieldPath::of(["metadata", "name"])).pointer(false).start;
        Sighting::of(&Gvk::of(&object.value)?, &object.value, position)
    };
    let mut sightings = Sightings::default();
    suspects.filter_map(sighting).filter_map(|sighting| sightings.add(sighting)).collect()
}
