//! Joins all that was found into one model.

use std::collections::btree_map::Entry;

use super::{
    crd,
    draft::Formats,
    helm,
    inventory::Inventory,
    json_schema,
    openapi::{self, Spec, require_equal},
    proto::{self, ProtoOptions},
    supplied,
};
use crate::{
    base::{
        error::{Error, Result},
        warning::Warning,
    },
    document::Loader,
    model::{Filter, Gvk, Model, Stated, Title},
};

/// A fault in a kind that the filter leaves out is no error.
pub fn assemble(
    mut found: Inventory,
    proto: &ProtoOptions,
    root_name: Option<&str>,
    filter: &Filter,
    loader: &dyn Loader,
) -> Result<(Stated, Vec<Warning>)> {
    let (wanted, passed_over): (Vec<_>, Vec<_>) = found.unreadable.into_iter().partition(|one| filter.takes(&one.gvk));
    if let Some(crd::Unreadable { gvk, error }) = wanted.into_iter().next() {
        return Err(or_exclude(error, &gvk));
    }
    let first = found.specs.first();
    let mut model = Model {
        title: found.title.or_else(|| first?.info("title").map(Title::Document)),
        version: found.version.or_else(|| first?.info("version")),
        release: found.release.or_else(|| found.specs.iter().find_map(Spec::release)),
        is_cluster: found.specs.iter().any(|spec| spec.defers),
        unread: passed_over.into_iter().map(|one| one.gvk).collect(),
        charts: found.charts.into_iter().collect(),
        unavailable: found.unavailable,
        unserved_groups: found.unserved_groups,
        ..Model::default()
    };
    let mut names = root_name.map(str::to_owned).into_iter();
    let schemas = json_schema::read(
        found.schemas.into_iter().map(|spec| (spec, names.next())).collect(),
        Formats::Annotations,
        loader,
        &mut found.warnings,
    )?;
    for definition in
        [schemas, openapi::read(found.specs, Some(loader))?, proto::read(&found.protos, proto)?, found.custom]
            .into_iter()
            .flatten()
    {
        match model.definitions.entry(definition.id.clone()) {
            Entry::Vacant(slot) => drop(slot.insert(definition)),
            Entry::Occupied(first) => match (require_equal(first.get(), &definition), definition.kind()) {
                (Err(error), Some(gvk)) if filter.takes(gvk) => return Err(or_exclude(error, gvk)),
                (outcome, None) => outcome?,
                _ => {}
            },
        }
    }
    for (place, module) in found.modules {
        found.warnings.extend(model.adopt(module, &place));
    }
    supplied::add_missing(&mut model)?;
    found.warnings.extend(helm::Unrendered::warnings(&found.unrendered));
    Ok((Stated(model), found.warnings))
}

fn or_exclude(error: Error, gvk: &Gvk) -> Error {
    let pattern = if gvk.kind.is_empty() {
        format!("{}/*", gvk.group)
    } else if gvk.group.is_empty() || gvk.version.is_empty() {
        gvk.kind.clone()
    } else {
        gvk.to_string()
    };
    error.or_try(format!("leave it out with --exclude '{pattern}'"))
}
