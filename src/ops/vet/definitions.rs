//! What to judge by: the sources, the CRDs among the files, and catalogs.

use std::{path::Path, sync::Arc};

use url::Url;

use super::{context::Context, inputs::Inputs, options::VetOptions};
use crate::{
    base::{
        error::{ErrorKind, Position, Result},
        threads,
        warning::Warning,
    },
    document::shown,
    fetch::Fetcher,
    io::files,
    known::Table,
    manifests::Unreadable,
    model::{Definition, Gvk, Stated},
    ops::{
        api::{Api, Loading},
        rules::RuleFlags,
    },
    read,
    render::Rendering,
    vet::{Catalog, Finding},
};

pub fn catalog(mut model: Stated, options: &VetOptions, warnings: &mut Vec<Warning>) -> Result<Catalog> {
    // An overlay changes the definition of a chart's values, which then says more than the chart does.
    let amended = model.amended.clone();
    model.charts.retain(|id, _| options.overlay.is_empty() && !amended.contains(id));
    let flags = RuleFlags { release: options.kubernetes_version.as_deref(), overlays: &options.overlay };
    let (model, note) = flags.amend(model, true)?;
    warnings.extend(note);
    Ok(Catalog::new(model))
}

/// Also returns the findings about the CRDs.
pub fn with_crds(
    inputs: &Inputs,
    charts: &[Rendering],
    context: &Context,
    api: &Api,
    options: &VetOptions,
) -> Result<(Stated, Vec<Finding>)> {
    let (mut versions, mut findings) = (Vec::new(), Vec::new());
    for (file, version) in inputs.crds(charts) {
        match version {
            Ok(definition) => versions.push(definition),
            Err(error) => findings.push(Finding::unreadable("definition", Unreadable::new(&file, &error))),
        }
    }
    let mut model = api.model.clone();
    if !options.context.is_empty() {
        read::apply_crds(&mut model, context.crds()?)?;
    }
    for (rival, other) in read::apply_crds(&mut model, versions)? {
        let kind = rival.gvk.as_ref().map(ToString::to_string).unwrap_or_default();
        let position = Position { file: rival.origin, line: 1, column: 1 };
        let finding =
            Finding::in_file("duplicate-definition", position, format!("defines {kind} differently than {other} does"));
        let finding =
            finding.advising("each object is judged by the one that it fits best, so leave one out with --exclude");
        findings.push(if options.strict { finding } else { finding.demoted() });
    }
    if model.definitions.is_empty() && findings.is_empty() && options.catalog.is_empty() {
        return Err(ErrorKind::Usage.error(
            "--against",
            "is missing, and the files hold no CRD",
            "name a source, such as --against k8s:1.36, or run `kcl-export add --for PATH`",
        ));
    }
    Ok((model, findings))
}

/// Returns whether any catalog has one of the kinds.
pub fn add_from_catalogs<'k>(
    model: &mut Stated,
    kinds: impl Iterator<Item = &'k Gvk>,
    options: &VetOptions,
) -> Result<bool> {
    let fetcher = Loading::new(&options.load).fetcher;
    let is_missing = |catalog: &&String| address(catalog).is_none() && !Path::new(catalog).is_dir();
    if let Some(missing) = options.catalog.iter().find(is_missing) {
        return Err(ErrorKind::Usage.error(
            format!("--catalog {missing}"),
            "is no folder or URL",
            "name one that holds GROUP/kind_version.json",
        ));
    }
    let look_up = |gvk: &&Gvk| options.catalog.iter().find_map(|catalog| entry(&fetcher, catalog, gvk).transpose());
    let found = threads::map_few_at_a_time(&Vec::from_iter(kinds), look_up)
        .into_iter()
        .flatten()
        .collect::<Result<Vec<_>>>()?;
    let has_any = !found.is_empty();
    read::add_kinds(model, found).map(|()| has_any)
}

fn address(catalog: &str) -> Option<Url> {
    Url::parse(catalog).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

fn entry(fetcher: &Fetcher, catalog: &str, gvk: &Gvk) -> Result<Option<Definition>> {
    let Some(inside) = gvk.catalog_path() else { return Ok(None) };
    let (name, bytes): (Arc<str>, _) = match address(catalog) {
        Some(mut url) => {
            url.path_segments_mut().into_iter().for_each(|mut path| {
                path.pop_if_empty().extend(inside.split('/'));
            });
            (shown(&url).into(), fetcher.optional_file(&url)?)
        }
        None => {
            let path = Path::new(catalog).join(inside);
            (path.to_string_lossy().into(), path.is_file().then(|| files::read(&path)).transpose()?)
        }
    };
    let is_built_in = Table::built_in().owner(gvk) == Some("k8s");
    bytes.map(|bytes| read::catalog_entry(&name, &bytes, gvk, is_built_in)).transpose()
}
