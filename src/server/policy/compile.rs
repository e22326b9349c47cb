//! The expressions of a policy or a webhook, as the server checks them when that is stored.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use crate::{
    cel::check::{Checker, Declared, Static},
    document,
    evaluate::literal_fault,
    model::Release,
    server::remark::{At, Level, Remark},
};

static TYPED: LazyLock<[(&str, Static); 2]> = LazyLock::new(|| {
    let schemas = document::parse_first(&"variables.yaml".into(), include_str!("variables.yaml")).unwrap_or_default();
    ["request", "namespaceObject"]
        .map(|name| (name, Declared::of(&schemas[name], false).map_or(Static::Dyn, |declared| declared.ty)))
});

/// For a ValidatingAdmissionPolicy, or a configuration of webhooks.
pub fn of_expressions(object: &At, release: Option<Release>) -> Vec<Remark> {
    let (spec, mut remarks) = (object.field("spec"), Vec::new());
    let mut variables =
        Vec::from_iter(["object", "oldObject"].map(|name| (name, Static::Dyn)).into_iter().chain(TYPED.clone()));
    variables.extend(spec.get(&["paramKind"]).map(|_| ("params", Static::Dyn)));
    // `wanted` is empty if any type will do.
    let mut check = |at: Option<At>, more: &[(&'static str, Static)], wanted: &[&str]| {
        let at = at.filter(|at| !at.text().trim().is_empty())?;
        let checked = Checker { variables: &[&variables, more].concat(), root: None, release, literals: literal_fault }
            .check(at.text());
        let fault = match checked {
            Ok(checked) if wanted.is_empty() || wanted.iter().any(|name| checked.ty.is(name)) => {
                return Some(checked.ty);
            }
            Ok(checked) => format!("must give a {}, and gives {}", wanted[0], checked.ty),
            Err(reason) => format!("does not compile: {reason}"),
        };
        remarks.push(at.remark(Level::Refusal, "expression", fault));
        None
    };
    let authorizer = ("authorizer", Static::Dyn);
    for condition in spec
        .items(&["matchConditions"])
        .chain(object.items(&["webhooks"]).flat_map(|hook| hook.items(&["matchConditions"])))
    {
        check(condition.get(&["expression"]), std::slice::from_ref(&authorizer), &["bool"]);
    }
    let mut own = BTreeMap::new();
    let declared = |own: &BTreeMap<String, Static>| {
        Vec::from_iter((!own.is_empty()).then(|| ("variables", Static::Object(Arc::new(own.clone())))))
    };
    for variable in spec.items(&["variables"]) {
        let more = [authorizer.clone(), ("variables", Static::Object(Arc::new(own.clone())))];
        own.insert(
            variable.field("name").text().to_owned(),
            check(variable.get(&["expression"]), &more, &[]).map_or(Static::Dyn, without_objects),
        );
    }
    let (for_messages, for_others) = (declared(&own), [declared(&own), vec![authorizer]].concat());
    for validation in spec.items(&["validations"]) {
        check(validation.get(&["expression"]), &for_others, &["bool"]);
        check(validation.get(&["messageExpression"]), &for_messages, &["string"]);
    }
    spec.items(&["auditAnnotations"])
        .for_each(|annotation| drop(check(annotation.get(&["valueExpression"]), &for_others, &["string", "null"])));
    remarks
}

/// A variable keeps its type only as far as that is made of scalars, lists and maps.
fn without_objects(ty: Static) -> Static {
    match ty {
        Static::List(item) => Static::List(without_objects(Static::clone(&item)).into()),
        Static::Map(key, value) => {
            Static::Map(without_objects(Static::clone(&key)).into(), without_objects(Static::clone(&value)).into())
        }
        Static::Named("bool" | "int" | "uint" | "double" | "string" | "bytes" | "duration" | "timestamp" | "null") => {
            ty
        }
        _ => Static::Dyn,
    }
}
