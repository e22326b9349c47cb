//! A server-side apply, by the manager that applied the old object.

use serde_json::Value;

use super::{remark::items, stored::store};
use crate::model::{ANY, Definition, Model, Schema};

/// What the old manifest stated and the new one does not is removed. What the server filled in stays, unless the new
/// manifest states it. `live` is the old object as it is stored.
pub fn applied(model: &Model, schema: &Schema, live: &Value, old: &Value, new: &Value) -> Value {
    let resolved = model.resolve(schema);
    match (live, new) {
        (Value::Object(kept), Value::Object(stated)) => {
            let field = |name: &str| resolved.inline().and_then(|object| object.field(name)).unwrap_or(&ANY);
            let unowned = kept.iter().filter(|(name, _)| !stated.contains_key(*name) && old.get(name).is_none());
            let given = stated.iter().map(|(name, value)| {
                let merged = if is_atomic(name, field(name)) {
                    value.clone()
                } else {
                    applied(model, field(name), &live[name], &old[name], value)
                };
                (name.clone(), merged)
            });
            given.chain(unowned.map(|(name, value)| (name.clone(), value.clone()))).collect()
        }
        (Value::Array(_), Value::Array(stated)) if let Some(key) = schema.annotations.merge_keys().first() => {
            let each = resolved.items.as_deref().unwrap_or(&ANY);
            let merged =
                |item: &Value| applied(model, each, counterpart(live, key, item), counterpart(old, key, item), item);
            stated.iter().map(merged).collect()
        }
        _ => new.clone(),
    }
}

/// An apply replaces a selector as a whole.
fn is_atomic(name: &str, schema: &Schema) -> bool {
    name == "selector" || name.ends_with("Selector") || schema.reference().is_some_and(|id| id.ends_with("Selector"))
}

/// Only ports have a second key.
fn counterpart<'l>(list: &'l Value, key: &str, item: &Value) -> &'l Value {
    let protocol = |one: &'_ Value| one["protocol"].as_str().unwrap_or("TCP").to_owned();
    list.as_array()
        .and_then(|all| all.iter().find(|one| one[key] == item[key] && protocol(one) == protocol(item)))
        .unwrap_or(&Value::Null)
}

/// Changes a manifest as the old object makes the server change it, before it is validated.
pub fn prepare_update(model: &Model, definition: &Definition, new: &mut Value, old: &Value) {
    if definition.is_built_in_kind() {
        drop_emptied(model, &definition.schema, new, old);
    }
    if *definition.id == *"io.k8s.api.core.v1.Service" {
        keep_address(new, old);
        drop_stale_settings(new, old);
    }
    if *definition.id == *"io.k8s.api.batch.v1.Job" {
        keep_generated_selector(new, old);
    }
}

/// A Job keeps the selector that the server generated for it, so it needs none of its own if it turns manual.
fn keep_generated_selector(new: &mut Value, old: &Value) {
    if new["spec"]["manualSelector"] == true && old["spec"]["manualSelector"] != true {
        new["spec"]["manualSelector"] = false.into();
    }
}

/// An apply removes a record that has lost all its fields, unless it has a default that no manifest has stated.
fn drop_emptied(model: &Model, schema: &Schema, new: &mut Value, old: &Value) {
    let resolved = model.resolve(schema);
    match new {
        Value::Object(fields) if let Some(object) = resolved.inline().filter(|_| old.is_object()) => {
            fields.retain(|name, value| {
                let is_emptied = value.as_object().is_some_and(|now| now.is_empty())
                    && old[name].as_object().is_some_and(|then| !then.is_empty());
                let field = object.properties.get(name).unwrap_or(&ANY);
                drop_emptied(model, field, value, &old[name]);
                !is_emptied
                    || is_atomic(name, field)
                    || object.required.contains(name)
                    || has_unstated_default(model, field, &old[name])
            })
        }
        Value::Array(all)
            if let Some((key, each)) = schema.annotations.merge_keys().first().zip(resolved.items.as_deref()) =>
        {
            all.iter_mut().for_each(|item| drop_emptied(model, each, item, counterpart(old, key, item)));
        }
        _ => {}
    }
}

fn has_unstated_default(model: &Model, schema: &Schema, record: &Value) -> bool {
    let mut live = record.clone();
    store(model, schema, &mut live);
    live.as_object().is_some_and(|fields| fields.keys().any(|name| record.get(name).is_none()))
}

/// A Service keeps its address, or its lack of one, if the manifest does not state it.
fn keep_address(new: &mut Value, old: &Value) {
    let spec = &new["spec"];
    let kept =
        if old["spec"]["clusterIP"] == "None" { Some(&old["spec"]["clusterIP"]) } else { spec["clusterIPs"].get(0) };
    let is_open = (spec.is_object() || spec.is_null())
        && spec["clusterIP"].as_str().is_none_or(str::is_empty)
        && spec["type"] != "ExternalName";
    if let Some(address) = kept.filter(|_| is_open).cloned() {
        new["spec"]["clusterIP"] = address;
    }
}

/// A Service that changes its type loses the settings of the old type, even if its manifest still has them.
fn drop_stale_settings(new: &mut Value, old: &Value) {
    let (old, Some(spec)) = (&old["spec"], new.get_mut("spec").filter(|spec| spec.is_object())) else { return };
    let stale = Vec::from_iter(
        type_dependent_fields(spec).filter(|field| !type_dependent_fields(old).any(|unused| unused == *field)),
    );
    for field in stale {
        let ports = spec.get_mut("ports").and_then(Value::as_array_mut).filter(|_| field == "nodePort");
        for port in ports
            .into_iter()
            .flatten()
            .filter(|port| items(&old["ports"]).iter().any(|before| before[field] == port[field]))
        {
            port.as_object_mut().map(|fields| fields.shift_remove(field));
        }
        if spec[field] == old[field]
            || old[field].is_null() && ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"].contains(&field)
        {
            spec.as_object_mut().map(|fields| fields.shift_remove(field));
        }
    }
}

/// The fields that a Service of this type has no use for.
fn type_dependent_fields(spec: &Value) -> impl Iterator<Item = &'static str> + use<> {
    let is = |name: &str| spec["type"] == name;
    let is_exposed = is("NodePort") || is("LoadBalancer");
    let groups: [(bool, &[&str]); 5] = [
        (is("ExternalName"), &["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy"]),
        (!is_exposed, &["nodePort"]),
        (!is_exposed && (is("ExternalName") || items(&spec["externalIPs"]).is_empty()), &["externalTrafficPolicy"]),
        (!is("LoadBalancer"), &["allocateLoadBalancerNodePorts", "loadBalancerClass"]),
        (!is("LoadBalancer") || spec["externalTrafficPolicy"] != "Local", &["healthCheckNodePort"]),
    ];
    groups.into_iter().filter(|(is_unused, _)| *is_unused).flat_map(|(_, fields)| fields.iter().copied())
}
