//! What Kubernetes does that its definitions do not say.

use crate::model::{
    Bound, Constraint, Extra, Format, Gvk, Measure, OBJECT_META, Object, RootStatus, Schema, Types, upstream_path,
};

/// The JSON form of a Go type with its own encoder, which specs and protos describe wrongly or not at all.
pub fn json_form(id: &str) -> Option<Schema> {
    let (package, name) = id.rsplit_once('.')?;
    let path = upstream_path(package)?;
    let formatted = |types, format| Schema::of(types).with(Constraint::Format(format));
    if path.starts_with("apiextensions") {
        let props = Schema::named(format!("{package}.JSONSchemaProps").into());
        let or_list = |items| Schema {
            types: Types::OBJECT | Types::ARRAY,
            members: props.members.clone(),
            ..Schema::list(items)
        };
        return match name {
            "JSON" => Some(Schema { nullable: true, ..Schema::of(Types::ALL) }),
            "JSONSchemaPropsOrBool" => Some(Schema { types: Types::OBJECT | Types::BOOLEAN, ..props }),
            "JSONSchemaPropsOrArray" => Some(or_list(props.clone())),
            "JSONSchemaPropsOrStringArray" => Some(or_list(Schema::of(Types::STRING))),
            _ => None,
        };
    }
    match (path.strip_prefix("apimachinery.pkg.")?, name) {
        ("api.resource", "Quantity" | "QuantityValue") => {
            Some(formatted(Types::NUMBER | Types::STRING, Format::Quantity))
        }
        ("util.intstr", "IntOrString") => Some(Schema::of(Types::INT_OR_STRING)),
        ("runtime", "RawExtension" | "Unknown") => Some(Schema::of(Types::ALL)),
        ("apis.meta.v1", "Time" | "MicroTime") => Some(formatted(Types::STRING, Format::GoTime)),
        ("apis.meta.v1", "Duration") => Some(Schema::of(Types::STRING)),
        ("apis.meta.v1", "FieldsV1") => Some(Schema::object(Object { extra: Extra::Anything, ..Object::default() })),
        _ => None,
    }
}

/// Makes `apiVersion` and `kind` constants, and leaves `status` to the server unless it is stored as given.
pub fn make_kind(schema: &mut Schema, gvk: &Gvk, status: RootStatus) {
    schema.edit_object(|object| {
        for (index, (name, value)) in
            [("apiVersion", gvk.api_version()), ("kind", gvk.kind.clone())].into_iter().enumerate()
        {
            pin(object, index, name, value);
        }
        if status != RootStatus::Stored {
            object.required.remove("status");
            object.properties.get_mut("status").into_iter().for_each(|status| status.default = None);
        }
        if gvk.is_secret() {
            let data = object.properties.iter_mut().filter(|(name, _)| ["data", "stringData"].contains(&name.as_str()));
            data.for_each(|(_, field)| field.secret = true);
        }
    });
}

pub fn pin(object: &mut Object, index: usize, name: &str, value: String) {
    let description = object.properties.get(name).and_then(|stated| stated.description.clone());
    let constant = Schema { description, default: Some(Box::new(value.clone().into())), ..Schema::of(Types::STRING) };
    put(object, index, name, constant.with(Constraint::Enum(vec![value.into()])));
    object.required.insert(name.to_owned());
}

/// Replaces a property where it stands, or adds it at `index`.
fn put(object: &mut Object, index: usize, name: &str, schema: Schema) {
    let index = object.properties.get_index_of(name).unwrap_or(index.min(object.properties.len()));
    object.properties.shift_insert(index, name.to_owned(), schema);
}

/// `metadata` is an ObjectMeta whatever a CRD says, and what the CRD does say applies on top.
pub fn type_metadata(object: &mut Object) {
    let mut metadata = Schema::named(OBJECT_META.into());
    if let Some(stated) = object.properties.get("metadata") {
        metadata.description = stated.description.clone();
        let is_reference = |part: &Schema| part.reference().is_some();
        metadata.constraints =
            stated.constraints.iter().filter(|c| !c.subschemas().iter().any(is_reference)).cloned().collect();
        if let Some(inner) = stated.inline().filter(|inner| !inner.properties.is_empty() || !inner.required.is_empty())
        {
            let mut demands = Object { extra: Extra::Anything, ..inner.clone() };
            // Go drops an empty string before the server looks for it.
            let required = demands
                .properties
                .iter_mut()
                .filter(|(name, field)| inner.required.contains(*name) && field.types == Types::STRING);
            required.for_each(|(_, field)| {
                field.constraints.push(Constraint::Size { bound: Bound::Min, measure: Measure::Characters, limit: 1 })
            });
            metadata.constraints.push(Constraint::AllOf(vec![Schema::object(demands)]));
        }
    }
    put(object, 2, "metadata", metadata);
}

/// `x-kubernetes-embedded-resource`: a whole object, with its own `apiVersion`, `kind` and `metadata`.
pub fn embed_resource(schema: &mut Schema) {
    const TYPE_META: [&str; 2] = ["apiVersion", "kind"];
    const PATTERNS: [&str; 2] = ["^([^/]+|[^/]*/[^/]*)$", "^[A-Za-z]([-A-Za-z0-9]{0,61}[A-Za-z0-9])?$"];
    let declare = |object: &mut Object| {
        for (index, (name, pattern)) in TYPE_META.into_iter().zip(PATTERNS).enumerate() {
            let stated = object.properties.get(name).cloned().unwrap_or(Schema::of(Types::STRING));
            put(object, index, name, stated.with(Constraint::Pattern(pattern.to_owned())));
            object.required.insert(name.to_owned());
        }
    };
    let has_own_fields =
        |object: &Object| object.properties.keys().any(|name| !TYPE_META.contains(&&**name) && name != "metadata");
    (schema.types, schema.embedded) = (Types::OBJECT, true);
    if schema.inline().is_some_and(|object| object.is_closed() || object.can_be_pruned() || has_own_fields(object)) {
        schema.edit_object(|object| {
            declare(object);
            type_metadata(object);
        });
    } else {
        // No record, because an open KCL schema refuses instances of the kinds that users put here.
        let mut demands = Object { extra: Extra::Anything, ..schema.inline().cloned().unwrap_or_default() };
        declare(&mut demands);
        demands.properties.insert("metadata".into(), Schema::of(Types::OBJECT));
        schema.members = None;
        schema.constraints.insert(0, Constraint::AllOf(vec![Schema::object(demands)]));
    }
}
