//! The documents of one API server. Only an aggregated API, or one that is not wanted, may be left out.

use serde_json::Value;

use super::{file, inventory::Inventory, openapi::Spec};
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
        warning::WarningKind,
    },
    document::{Loader, Served},
    model::Filter,
};

pub fn read(place: &str, groups: &[Served], filter: &Filter, loader: &dyn Loader) -> Result<Inventory> {
    let read_group = |Served { document, .. }: &Served| {
        let input = document.as_ref().map_err(Clone::clone)?;
        file::read(input, &input.bytes(loader)?)
    };
    let read: Vec<Result<Inventory>> = threads::map(groups.iter(), read_group);
    let specs = read.iter().flatten().flat_map(|found| &found.specs);
    let known: foldhash::HashSet<String> = specs.flat_map(Spec::names).map(str::to_owned).collect();
    let whole = |found: Inventory| match found
        .specs
        .iter()
        .find_map(|spec| Some((spec, dangling(&spec.root["components"], &known)?)))
    {
        Some((spec, name)) => Err(ErrorKind::Definition.error(
            &spec.name,
            format!("$ref to {name} points to nothing"),
            "report it to the API's authors",
        )),
        None => Ok(found),
    };
    let mut all = Inventory::default();
    for (Served { api_version, is_aggregated, .. }, found) in groups.iter().zip(read) {
        match found.and_then(whole) {
            Ok(found) => all.absorb(found),
            Err(_) if filter.excludes_all_of(api_version) => {}
            Err(error) if *is_aggregated => {
                let message = format!("{place}: left out {api_version}: {}", error.cause_and_advice().0);
                all.warnings.push(WarningKind::LeftOut.warning(message));
                all.unavailable.push(api_version.clone());
            }
            Err(error) => return Err(error.or_try(format!("leave it out with --exclude '{api_version}/*'"))),
        }
    }
    all.specs.iter_mut().for_each(|spec| spec.defers = true);
    Ok(all)
}

fn dangling(value: &Value, known: &foldhash::HashSet<String>) -> Option<String> {
    match value {
        Value::Object(entries) => {
            let name = value["$ref"].as_str().and_then(|to| to.strip_prefix("#/components/schemas/"));
            let name = name.map(|name| name.replace("~1", "/").replace("~0", "~")).filter(|name| !known.contains(name));
            name.or_else(|| entries.values().find_map(|inner| dangling(inner, known)))
        }
        Value::Array(items) => items.iter().find_map(|inner| dangling(inner, known)),
        _ => None,
    }
}
