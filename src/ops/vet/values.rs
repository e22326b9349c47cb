//! Files of values for a chart.

use crate::{
    base::{
        error::{Position, Result},
        path::FieldPath,
    },
    document::{Excerpt, Written, Yaml},
    manifests::{self, ManifestFile, Reading, Unreadable},
    model::{Definition, Gvk},
    render,
    vet::{Finding, Judge, Tally},
};

/// The files that were named are laid over each other in their order, as with Helm's `--values`. Each file of a folder
/// is a case of its own, and so is each HelmRelease and Application.
pub fn judge(files: &mut [ManifestFile], judge: Judge, schema: &Definition) -> Result<Tally> {
    let (mut tally, mut cases, mut named) = (Tally::default(), Vec::new(), None::<(Excerpt, Vec<Written>)>);
    let mut is_whole = true;
    for file in files {
        let (mut layers, findings_before, cases_before) = (Vec::new(), tally.findings.len(), cases.len());
        let keep = |batch: manifests::Batch| Written::all(batch.into_entries().into_iter().map(|entry| entry.document));
        manifests::read(file, Reading::WholeDocuments(Yaml::Kubectl), keep, |result| match result {
            Ok(documents) => layers.extend(documents),
            Err(unreadable) => tally.findings.push(Finding::unreadable(Unreadable::CHECK, unreadable)),
        })?;
        let is_object = |one: &mut Written| Gvk::of(&one.value).is_some() && one.value["metadata"].is_object();
        let objects = Vec::from_iter(layers.extract_if(.., is_object));
        cases
            .extend(objects.iter().filter_map(|object| Some((object.excerpt.clone(), render::inline_values(object)?))));
        if let Some(object) = objects.first().filter(|_| cases.len() == cases_before) {
            let finding = Finding::in_file(
                "type",
                object.excerpt.locate(&FieldPath::of(["kind"])),
                "is a Kubernetes object, and no file of values",
            );
            tally.findings.push(finding.advising("vet it without --values"));
        }
        // To Helm, an empty file gives no values, which a chart may refuse.
        let start = Excerpt::at_position(Position { file: file.name.clone(), line: 1, column: 1 });
        match (tally.findings.len() > findings_before, layers.is_empty() && !objects.is_empty()) {
            (true, _) => is_whole &= !file.is_named,
            (_, true) => {}
            _ if file.is_named => named.get_or_insert((start, Vec::new())).1.extend(layers),
            _ => cases.push((start, layers)),
        }
    }
    for (start, layers) in named.filter(|_| is_whole).into_iter().chain(cases) {
        tally.absorb(judge.values(schema, &layers, &start));
    }
    Ok(tally)
}
