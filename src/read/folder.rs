//! Chooses the files of a folder or an archive that are sources.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde_json::Value;

use super::{
    chart::{Charts, Part},
    file,
    helm::{Unrendered, is_template, mentions_crd},
    inventory::{Inventory, Unpatched},
    kustomized::{Files, Kustomized},
    openapi::Spec,
    proto, served, values,
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        progress, threads,
        warning::WarningKind,
    },
    document::{Bundle, Folder, Input, Loader, SNAPSHOT, decode, has_extension},
    model::{Definition, Filter, Title},
    snapshot,
};

/// What reading a source depends on, besides its bytes.
pub struct Reading<'r> {
    pub loader: &'r dyn Loader,
    pub filter: &'r Filter,
    /// The user's values for charts.
    pub values: &'r Value,
    /// The name for a chart's values, if those are wanted in place of its CRDs.
    pub values_name: Option<&'r str>,
}

impl Reading<'_> {
    pub fn read(&self, bundle: &Bundle) -> Result<Inventory> {
        match bundle {
            Bundle::File(input) if self.values_name.is_some() => Err(ErrorKind::Usage.error(
                &input.name,
                "is no Helm chart",
                "pass the chart's folder or archive, or drop --values",
            )),
            Bundle::File(input) => file::read(input, &input.bytes(self.loader)?),
            Bundle::Folder(folder) => self.folder(folder),
            Bundle::Served(place, groups) => served::read(place, groups, self.filter, self.loader),
        }
    }

    fn folder(&self, folder: &Folder) -> Result<Inventory> {
        let files: BTreeMap<&Path, &Input> = folder.entries.iter().map(|(path, input)| (&**path, input)).collect();
        let mut charts = Charts::find(&files, self.values, self.loader)?;
        if let Some(name) = self.values_name.filter(|_| !files.contains_key(&*folder.root.join(SNAPSHOT))) {
            return values::read(charts, &folder.root, name, self.loader);
        }
        let advance = progress::items("Reading", files.len());
        let read_entry = |(path, input): (&&Path, &&Input)| {
            advance(1);
            let chart = path.ancestors().find(|above| charts.outermost.contains_key(above));
            match (chart, charts.parts.get(path)) {
                (Some(_), None) => Ok(Inventory::skipping("other file of a chart")),
                (_, part) => self.member(path, input, chart.zip(part.copied())),
            }
        };
        let kustomized = Kustomized::of(&folder.root, &Files { inside: &files, loader: self.loader })?;
        let mut found = match kustomized.filter(|_| !charts.outermost.contains_key(&*folder.root)) {
            Some(kustomized) => {
                let is_unlisted =
                    |path: &Path| !kustomized.resources.contains_key(path) && !kustomized.patches.contains(path);
                let unlisted = threads::map(files.iter().filter(|(path, _)| is_unlisted(path)), read_entry);
                self.kustomization(&folder.root, &kustomized, unlisted)?
            }
            None => Inventory::gather(threads::map(files.iter(), read_entry))?,
        };
        found.warnings.append(&mut charts.warnings);
        // Beside other sources, such a file is a part of one, or was made from one for an editor.
        if !(found.custom.is_empty() && found.specs.is_empty() && found.protos.is_empty()) {
            found.schemas.retain(|schema| Spec::has_definitions(&schema.root));
        }
        if let (Some((_, chart)), true) = (charts.outermost.pop_first(), charts.outermost.is_empty()) {
            (found.title, found.version) = (chart.name.map(Title::Chart), chart.app_version);
        }
        // Definitions count for more, since a module may have been generated into the folder that holds them.
        match files.get(&*folder.root.join(SNAPSHOT)) {
            _ if found.has_definitions() || !found.unrendered.is_empty() => {}
            Some(input) => found
                .modules
                .push((folder.root.display().to_string(), snapshot::read(&input.name, &input.bytes(self.loader)?)?)),
            None if files.contains_key(&*folder.root.join("kcl.mod")) => {
                let cause = "is a KCL module without a snapshot of its API, as `kcl import` and early releases of kcl-export make them";
                let advice = "pass the definitions that it was made from, or generate it again with this release";
                return Err(ErrorKind::Definition.error(folder.root.display(), cause, advice));
            }
            None => {}
        }
        Ok(found)
    }

    /// The files that a kustomization does not list only add the kinds that it lacks. They are often patches that are
    /// commented out, or another edition of the same CRDs.
    fn kustomization(
        &self,
        root: &Path,
        kustomized: &Kustomized,
        unlisted: Vec<Result<Inventory>>,
    ) -> Result<Inventory> {
        let mut found =
            Inventory::gather(threads::map(&kustomized.resources, |(path, input)| self.member(path, input, None)))?;
        let kind = |one: &Definition| one.kind().map(|gvk| (gvk.group.clone(), gvk.kind.clone()));
        let listed = BTreeSet::from_iter(found.custom.iter().map(kind));
        for more in unlisted {
            let mut more = match more {
                Err(error) if listed.is_empty() && kustomized.unread.is_empty() => return Err(error),
                Err(error) => {
                    found.warnings.push(
                        WarningKind::LeftOut.warning(format!("not in the kustomization, and unreadable: {error}")),
                    );
                    continue;
                }
                Ok(more) => more,
            };
            more.custom.retain(|one| !listed.contains(&kind(one)));
            // A patch names no kind, or one that is listed.
            more.unreadable.retain(|one| {
                !one.gvk.kind.is_empty() && !listed.contains(&Some((one.gvk.group.clone(), one.gvk.kind.clone())))
            });
            found.absorb(more);
        }
        if !kustomized.unread.is_empty() {
            let cause = format!(
                "its kustomization lists what is remote, or not in the folder: {}",
                kustomized.unread.join(", ")
            );
            let advice = "pass those as sources, or run `kustomize build FOLDER | kcl-export generate -`";
            if !found.has_definitions() {
                return Err(ErrorKind::Definition.error(
                    root.display(),
                    format!("holds no definitions; {cause}"),
                    advice,
                ));
            }
            found.warnings.push(WarningKind::LeftOut.warning(format!("{}: {cause}; {advice}", root.display())));
        }
        if kustomized.patches_schemas {
            found.unpatched = Some(Unpatched { folder: root.to_owned(), is_whole: kustomized.unread.is_empty() });
        }
        Ok(found)
    }

    /// `chart` is the outermost one that the file is in, and what the file is to it.
    fn member(&self, path: &Path, input: &Input, chart: Option<(&Path, Part)>) -> Result<Inventory> {
        if has_extension(path, &["md", "html", "go", "k", "png", "jpg", "svg", "zip", "api"]) {
            return Ok(Inventory::skipping("other file"));
        }
        let (bytes, part) = (input.bytes(self.loader)?, chart.map(|(_, part)| part));
        let holds_sources = part.is_none_or(|part| part == Part::Crd);
        let must_parse = holds_sources && has_extension(path, &["yaml", "yml", "json", "proto"]);
        let text = decode(&input.name, &bytes).unwrap_or_default();
        let might_be_source = || {
            if file::is_lfs_pointer(&text) {
                return has_extension(path, &["tgz", "gz"]);
            }
            let words = ["ResourceDefinition", "swagger", "openapi", "definitions", "json-schema.org"];
            holds_sources && (words.iter().any(|word| text.contains(word)) || proto::looks_like(&text))
        };
        if !(must_parse || mentions_crd(&text) || might_be_source()) {
            return Ok(Inventory::skipping(if chart.is_some() { "other file of a chart" } else { "other file" }));
        }
        let unrendered = || {
            let root = chart.map(|(root, _)| root).or(path.parent()).unwrap_or(path);
            let (file, is_chart) = (path.strip_prefix(root).unwrap_or(path).display().to_string(), chart.is_some());
            Ok(Inventory { unrendered: vec![Unrendered::new(root, file, is_chart)], ..Inventory::default() })
        };
        if part == Some(Part::Template) && text.contains("{{") {
            return unrendered();
        }
        match file::read(input, &bytes) {
            Err(_) if is_template(&text) && mentions_crd(&text) => unrendered(),
            Err(_) if is_template(&text) => Ok(Inventory::skipping("template")),
            Err(_) if !must_parse && !looks_like_document(&text) => Ok(Inventory::skipping("other file")),
            read => read,
        }
    }
}

/// Tells a broken source without an extension from a script that mentions one.
fn looks_like_document(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let starts = ["{", "---", "apiVersion:", "kind:", "swagger:", "openapi:", "definitions:"];
    first.is_some_and(|line| starts.iter().any(|start| line.starts_with(start))) || proto::looks_like(text)
}
