//! Reads each definition of some documents, and all that they refer to.

use std::sync::Arc;

use serde_json::Value;

use super::{
    extensions,
    resolver::Resolver,
    spec::Spec,
    target::{Site, Target},
};
use crate::{
    base::{
        error::{ErrorKind, Result},
        threads,
    },
    document::Loader,
    model::{Constraint, Definition, DefinitionId, Dialect, Extra, NameSource, RootStatus, Schema, Types},
    read::{
        crd,
        fault::{self, Fault},
        keywords::Reader,
        kubernetes,
        references::{self, Definitions},
    },
};

/// The documents may refer to one another.
pub fn read(specs: Vec<Spec>, loader: Option<&dyn Loader>) -> Result<Vec<Definition>> {
    let specs: Vec<Arc<Spec>> = specs.into_iter().map(Arc::new).collect();
    let definitions = read_all(&mut Resolver::new(&specs, loader))?;
    // Freeing the documents takes a while, and the other cores are idle until rendering starts.
    rayon::spawn(move || drop(specs));
    // The server adds a list kind to each CRD that it publishes.
    let is_served_list = |one: &Definition| {
        let items = one.schema.inline().and_then(|list| list.properties.get("items")?.items.as_deref());
        one.dialect.is_custom_resource() && items.is_some_and(|items| items.reference().is_some())
    };
    Ok(definitions.into_values().filter(|one| !is_served_list(one)).collect())
}

fn read_all(resolver: &mut Resolver) -> Result<Definitions> {
    let (mut definitions, mut next) = (Definitions::new(), 0);
    let mut read_ahead = read_in_parallel(resolver).into_iter();
    while let Some(target) = resolver.queue.get(next).cloned() {
        next += 1;
        let ready = read_ahead.next().flatten();
        let is_same = || resolver.named.get(&target.id).is_some_and(|first| first.value() == target.value());
        if definitions.contains_key(&target.id) && (target.spec.defers || is_same()) {
            continue;
        }
        let definition = match ready {
            Some(definition) => definition,
            None => definition(&target, &mut |reference| resolver.resolve(&target.spec, reference))
                .map_err(|fault| target.error(fault))?,
        };
        match definitions.get(&target.id) {
            Some(first) => require_equal(first, &definition)?,
            None => drop(definitions.insert(target.id, definition)),
        }
    }
    if let Some(target) = references::first_in_a_cycle(&definitions).and_then(|id| resolver.named.get(id)) {
        return Err(target.error(references::cycle()));
    }
    references::name_recursive_parts(&mut definitions);
    let has_discriminator =
        |id: &DefinitionId| resolver.named.get(id).is_some_and(|target| target.value().get("discriminator").is_some());
    references::find_subtypes(&mut definitions, has_discriminator);
    Ok(definitions)
}

/// Reads the first definition of each name in the queue. One that has a fault, or a reference that would add to the
/// queue, is `None` and is read again in its turn, so that neither the result nor the error depends on the threads.
fn read_in_parallel(resolver: &Resolver) -> Vec<Option<Definition>> {
    threads::map(&resolver.queue, |target| {
        resolver.named.get(&target.id).filter(|first| first.key() == target.key())?;
        let unknown = || Fault::new("leads to a new place", "read it in its turn");
        definition(target, &mut |reference| resolver.resolve_known(&target.spec, reference).ok_or_else(unknown)).ok()
    })
}

fn definition(target: &Target, resolve: &mut dyn FnMut(&str) -> fault::Result<Schema>) -> fault::Result<Definition> {
    let (value, dialect, is_record) = (target.value(), target.dialect(), target.is_record());
    let name_source = match extensions::name_source(value)? {
        _ if matches!(target.site, Site::Inner(_)) => NameSource::Anonymous,
        NameSource::Dotted { .. } if dialect.is_custom_resource() => NameSource::Group,
        stated => stated,
    };
    let (notation, status) = (target.spec.notation(value), target.status());
    let resolve = &mut |_: &str, reference: &Value| resolve(fault::string(reference)?);
    let mut schema = Reader::new(dialect, notation, resolve).schema(value)?;
    if is_record {
        finish_record(&mut schema, value, dialect, status);
    } else if let Some(form) = kubernetes::json_form(&target.id) {
        schema = form;
    }
    let (id, origin, gvk) = (target.id.clone(), target.spec.name.clone(), extensions::gvk(value));
    Ok(Definition {
        id,
        origin,
        name_source,
        dialect,
        notation,
        gvk,
        scope: None,
        plural: None,
        status,
        is_record,
        is_open: false,
        subtypes: Vec::new(),
        schema,
    })
}

fn finish_record(schema: &mut Schema, value: &Value, dialect: Dialect, status: RootStatus) {
    let gvk = extensions::gvk(value);
    if let Some(gvk) = gvk.as_ref().filter(|_| dialect.is_custom_resource()) {
        return crd::make_custom_kind(schema, gvk, status);
    }
    if let Some(id) = schema.reference().cloned() {
        (schema.members, schema.constraints) = (None, vec![Constraint::AllOf(vec![Schema::named(id)])]);
    }
    let has_parts = schema.constraints.iter().any(|one| one.target().is_some() || !one.subschemas().is_empty());
    if schema.members.is_none() && !has_parts {
        schema.edit_object(|object| object.extra = Extra::Anything);
    }
    if dialect.prunes() || gvk.is_some() {
        schema.types = Types::OBJECT;
    }
    if let Some(gvk) = gvk {
        kubernetes::make_kind(schema, &gvk, RootStatus::Unknown);
    } else if value.get("x-kubernetes-group-version-kind").is_none() {
        // How specs that were prepared for `kcl import` spell a constant.
        for name in ["apiVersion", "kind"] {
            let stated = &value["properties"][name];
            if let Some(constant) = stated["default"].as_str().filter(|_| stated["readOnly"] == true) {
                schema.edit_object(|object| kubernetes::pin(object, 0, name, constant.to_owned()));
            }
        }
    }
}

/// A source that does not state a kind's scope or subresources agrees with any other.
pub fn require_equal(first: &Definition, second: &Definition) -> Result<()> {
    let is_scoped_alike = first.scope.zip(second.scope).is_none_or(|(ours, theirs)| ours == theirs);
    let has_like_status = first.status == second.status || [first.status, second.status].contains(&RootStatus::Unknown);
    if (&first.schema, &first.name_source, &first.gvk) == (&second.schema, &second.name_source, &second.gvk)
        && is_scoped_alike
        && has_like_status
    {
        return Ok(());
    }
    let name = first.gvk.as_ref().map_or_else(|| first.id.to_string(), ToString::to_string);
    let cause = format!("defines {name} differently from {}", first.origin);
    let advice = "pass only one of the two, or compare them with `kcl-export diff`";
    Err(ErrorKind::Conflict.error(&second.origin, cause, advice))
}
