//! Chooses the files of a folder or an archive that are sources, as Helm does in a chart.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{
    file,
    helm::{CHART_FILE, Chart, Unrendered, is_template, mentions_crd},
    inventory::Inventory,
    proto,
};
use crate::{
    base::{error::Result, progress},
    document::{Bundle, Folder, Input, Loader, decode, has_extension},
    model::Title,
};

pub fn read(bundle: &Bundle, loader: &dyn Loader) -> Result<Inventory> {
    let read_file = |input: &Input| file::read(input, &input.bytes(loader)?);
    match bundle {
        Bundle::File(input) => read_file(input),
        Bundle::Folder(folder) => read_folder(folder, loader),
        Bundle::Served(documents) => {
            let mut found = Inventory::gather(documents.par_iter().map(read_file).collect())?;
            found.specs.iter_mut().for_each(|spec| spec.defers = true);
            Ok(found)
        }
    }
}

fn read_folder(folder: &Folder, loader: &dyn Loader) -> Result<Inventory> {
    let mut charts: BTreeMap<&Path, &Input> = BTreeMap::new();
    for (path, entry) in folder.entries.iter().filter(|(path, _)| path.ends_with(CHART_FILE)) {
        if let (Some(root), Bundle::File(input)) = (path.parent(), entry) {
            charts.insert(root, input);
        }
    }
    let advance = progress::items("Reading", folder.entries.len());
    let read_entry = |(path, entry): &(PathBuf, Bundle)| {
        advance(1);
        let Bundle::File(input) = entry else { return read(entry, loader) };
        let mut around = path.ancestors().filter(|above| charts.contains_key(above));
        let nearest = around.next();
        let outermost = around.last().or(nearest).or(path.parent()).unwrap_or(path);
        read_member(path, input, nearest, if folder.is_archive { &folder.root } else { outermost }, loader)
    };
    let mut found = Inventory::gather(folder.entries.par_iter().map(read_entry).collect())?;
    let mut outermost = charts.iter().filter(|(root, _)| !root.ancestors().skip(1).any(|up| charts.contains_key(up)));
    if let (Some((_, input)), None) = (outermost.next(), outermost.next()) {
        let chart = Chart::parse(&input.name, &decode(&input.name, &input.bytes(loader)?)?)?;
        (found.title, found.version) = (chart.name.map(Title::Chart), chart.app_version);
    }
    Ok(found)
}

/// `source` is what the user would give to Helm.
fn read_member(
    path: &Path,
    input: &Input,
    chart: Option<&Path>,
    source: &Path,
    loader: &dyn Loader,
) -> Result<Inventory> {
    if has_extension(path, &["md", "html", "go", "k", "png", "jpg", "svg", "zip"]) {
        return Ok(Inventory::skipping("other file"));
    }
    let bytes = input.bytes(loader)?;
    let holds_sources = chart.is_none_or(|root| path.starts_with(root.join("crds")));
    let must_parse = holds_sources && has_extension(path, &["yaml", "yml", "json", "proto"]);
    let text = decode(&input.name, &bytes).unwrap_or_default();
    let might_be_source = || {
        let words = ["CustomResourceDefinition", "swagger", "openapi", "definitions"];
        holds_sources && (words.iter().any(|word| text.contains(word)) || proto::looks_like(&text))
    };
    if !(must_parse || mentions_crd(&text) || might_be_source()) {
        return Ok(Inventory::skipping(if chart.is_some() { "other file of a chart" } else { "other file" }));
    }
    let unrendered = || {
        let file = path.strip_prefix(source).unwrap_or(path).display().to_string();
        Ok(Inventory {
            unrendered: vec![Unrendered { source: source.display().to_string(), file }],
            ..Inventory::default()
        })
    };
    let is_rendered = chart.is_some_and(|root| path.starts_with(root.join("templates")));
    if is_rendered && text.contains("{{") {
        return unrendered();
    }
    match file::read(input, &bytes) {
        Err(_) if is_template(&text) && mentions_crd(&text) => unrendered(),
        Err(_) if is_template(&text) => Ok(Inventory::skipping("template")),
        Err(_) if !must_parse && !looks_like_document(&text) => Ok(Inventory::skipping("other file")),
        read => read,
    }
}

/// Tells a broken source without an extension from a script that mentions one.
fn looks_like_document(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let starts = ["{", "---", "apiVersion:", "kind:", "swagger:", "openapi:", "definitions:"];
    first.is_some_and(|line| starts.iter().any(|start| line.starts_with(start))) || proto::looks_like(text)
}
