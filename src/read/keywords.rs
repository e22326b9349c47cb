//! One JSON Schema to one model schema: the table of keywords.

use std::{collections::BTreeSet, sync::Arc};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    draft::{ANNOTATIONS, Draft, Formats, is_applicator},
    fault::{Fault, Result, flag, list, names, number, string, whole},
    helm_formats::helm_format,
    kubernetes,
};
use crate::model::{Bound, Constraint, Dialect, Extra, Measure, Notation, Object, Rule, Schema, Types};

pub struct Reader<'r> {
    pub dialect: Dialect,
    pub notation: Notation,
    /// Every object keeps unknown fields, as in a v1beta1 CRD that does not prune.
    pub keeps_unknown: bool,
    /// Set inside `oneOf` and its like, where a schema asserts and gives no structure.
    pub in_arm: bool,
    /// For a JSON Schema.
    pub draft: Option<Draft>,
    pub formats: Formats,
    /// The keywords that the draft gives no meaning, though they may have been meant to have one.
    pub ignored: BTreeSet<String>,
    /// What a keyword such as `$ref` stands for, with this value.
    pub resolve: Resolve<'r>,
}

pub type Resolve<'r> = &'r mut dyn FnMut(&str, &Value) -> Result<Schema>;
pub type Keywords = Map<String, Value>;

impl<'r> Reader<'r> {
    pub fn new(dialect: Dialect, notation: Notation, resolve: Resolve<'r>) -> Self {
        Self {
            dialect,
            notation,
            keeps_unknown: false,
            in_arm: false,
            draft: None,
            formats: Formats::default(),
            ignored: BTreeSet::new(),
            resolve,
        }
    }

    pub fn schema(&mut self, value: &Value) -> Result<Schema> {
        let keywords = match value {
            Value::Object(keywords) => keywords,
            Value::Bool(true) | Value::Null => return Ok(Schema::of(Types::ALL)),
            Value::Bool(false) => return Ok(Schema::never()),
            other => return Err(Fault::wrong(other, "a schema, such as {type: string}")),
        };
        let mut schema = Schema::of(Types::ALL);
        let mut object = None;
        for (keyword, value) in keywords.iter().filter(|(keyword, value)| !value.is_null() || *keyword == "const") {
            if self.means(keyword, keywords) {
                self.keyword(keyword, value, keywords, &mut schema, &mut object)
                    .map_err(|fault| fault.under(keyword))?;
            } else if !keyword.starts_with("x-") && !ANNOTATIONS.contains(&keyword.as_str()) {
                self.ignored.insert(keyword.clone());
            }
        }
        if self.draft.is_some() {
            schema.members = object.filter(|object| *object != Object::default()).map(Into::into);
        } else {
            self.settle_structure(keywords, &mut schema, object);
        }
        if self.dialect.has_applicators() {
            self.apply_to_parts(keywords, &mut schema)?;
        }
        let mut schema = self.combine(keywords, schema)?;
        if self.dialect.has_applicators() {
            self.apply_to_rest(keywords, &mut schema)?;
        }
        schema.secret |= stated(keywords, "format").is_some_and(|format| format == "password");
        // To JSON Schema a format is an annotation.
        if self.draft.is_none() {
            self.settle_format(keywords, &mut schema);
        } else if self.formats == Formats::AsInHelm && self.draft <= Some(Draft::V7) && self.means("format", keywords) {
            schema.constraints.extend(stated(keywords, "format").and_then(Value::as_str).and_then(helm_format));
        }
        if self.draft.is_none() && is_set(keywords, "x-kubernetes-embedded-resource") {
            kubernetes::embed_resource(&mut schema);
        }
        schema.constraints.shrink_to_fit();
        Ok(schema)
    }

    fn keyword(
        &mut self,
        keyword: &str,
        value: &Value,
        all: &Keywords,
        schema: &mut Schema,
        object: &mut Option<Object>,
    ) -> Result<()> {
        let size = |bound, measure| whole(value).map(|limit| Constraint::Size { bound, measure, limit });
        let constraint = match keyword {
            _ if !self.knows(keyword) => unsupported(keyword, "the API server does not know this keyword"),
            _ if self.dialect.has_applicators() && is_applicator(keyword, all) => return Ok(()),
            "description" => {
                schema.description = Some(value.as_str().map_or_else(|| value.to_string().into(), Arc::from));
                return Ok(());
            }
            "type" => return self.types(value, schema),
            "nullable" | "x-nullable" => return flag(value).map(|on| schema.nullable |= on),
            "deprecated" => return flag(value).map(|on| schema.deprecated = on),
            "default" => {
                let is_placeholder = self.notation == Notation::OpenApi3 && self.dialect.has_zero_values();
                schema.default = (!(is_placeholder && is_zero(value))).then(|| value.clone().into());
                return Ok(());
            }
            "properties" | "required" | "additionalProperties" => {
                return self.member(keyword, value, object.get_or_insert_default());
            }
            "items" if !value.is_array() => return self.schema(value).map(|items| schema.items = Some(items.into())),
            "items" | "prefixItems" => unsupported(keyword, "Kubernetes has no tuples"),

            // To Go, an empty list is no list.
            "enum" if !self.dialect.is_plain() && list(value)?.is_empty() => return Ok(()),
            "enum" => Constraint::Enum(list(value)?.to_vec()),
            "const" => Constraint::Enum(vec![value.clone()]),
            "minimum" => range(Bound::Min, value, is_set(all, "exclusiveMinimum"))?,
            "maximum" => range(Bound::Max, value, is_set(all, "exclusiveMaximum"))?,
            "exclusiveMinimum" | "exclusiveMaximum" if value.is_boolean() => return Ok(()),
            "exclusiveMinimum" => range(Bound::Min, value, true)?,
            "exclusiveMaximum" => range(Bound::Max, value, true)?,
            "multipleOf" if value.as_f64().is_some_and(|n| n > 0.0) => Constraint::MultipleOf(number(value)?),
            "multipleOf" => return Err(Fault::wrong(value, "a number above zero")),
            "minLength" => size(Bound::Min, Measure::Characters)?,
            "maxLength" => size(Bound::Max, Measure::Characters)?,
            "minItems" => size(Bound::Min, Measure::Items)?,
            "maxItems" => size(Bound::Max, Measure::Items)?,
            "minProperties" => size(Bound::Min, Measure::Properties)?,
            "maxProperties" => size(Bound::Max, Measure::Properties)?,
            "pattern" => Constraint::Pattern(string(value)?.to_owned()),
            "uniqueItems" if flag(value)? => Constraint::UniqueItems,
            "propertyNames" => Constraint::PropertyNames(self.schema(value)?.into()),
            "not" => Constraint::Not(self.arm(value)?.into()),
            "dependentRequired" => self.dependencies(value)?,
            "dependencies" | "dependentSchemas" if self.dialect.has_applicators() => self.dependencies(value)?,
            "x-kubernetes-validations" => return self.rules(value, schema),
            "x-kubernetes-list-type" if self.dialect.enforces_list_types() => match string(value)? {
                "set" => Constraint::UniqueItems,
                "map" => match stated(all, "x-kubernetes-list-map-keys") {
                    Some(keys) => Constraint::UniqueKeys(names(keys)?),
                    None => unsupported(keyword, "x-kubernetes-list-map-keys is missing"),
                },
                _ => return Ok(()),
            },

            "title" if value.is_string() => {
                return string(value).map(|title| schema.annotations.edit().title = Some(title.into()));
            }
            "example" => {
                schema.annotations.edit().examples.push(value.clone());
                return Ok(());
            }
            "examples" if let Some(examples) = value.as_array() => {
                schema.annotations.edit().examples.extend(examples.iter().cloned());
                return Ok(());
            }
            "x-kubernetes-list-map-keys" | "x-kubernetes-patch-merge-key" if !self.dialect.enforces_list_types() => {
                // The newer keyword has all the keys, where the older one has only the first.
                let keys = stated(all, "x-kubernetes-list-map-keys").and_then(|keys| names(keys).ok());
                schema.annotations.edit().merge_keys =
                    keys.unwrap_or_else(|| Vec::from_iter(value.as_str().map(Into::into)));
                return Ok(());
            }

            // These are read once the rest is known.
            "$ref" | "allOf" | "anyOf" | "oneOf" | "if" | "then" | "else" | "format" => return Ok(()),
            "$dynamicRef" | "$recursiveRef" if self.draft.is_some() => return Ok(()),
            "uniqueItems" => return Ok(()),
            // A schema with properties refuses unknown fields as it is.
            "unevaluatedProperties"
                if *value == false && ["properties", "allOf", "$ref"].iter().any(|key| all.contains_key(*key)) =>
            {
                return Ok(());
            }
            _ if keyword.starts_with("x-") || ANNOTATIONS.contains(&keyword) => return Ok(()),
            _ => unsupported(keyword, "this keyword is not translated"),
        };
        schema.constraints.push(constraint);
        Ok(())
    }

    /// Whether a JSON Schema's draft has the keyword, and lets it stand beside the others.
    fn means(&self, keyword: &str, all: &Keywords) -> bool {
        self.draft.is_none_or(|draft| draft.means(keyword, stated(all, "$ref").is_some_and(Value::is_string)))
    }

    pub(super) fn given<'k>(&self, all: &'k Keywords, keyword: &str) -> Option<&'k Value> {
        stated(all, keyword).filter(|value| !value.is_null() && self.means(keyword, all))
    }

    /// The server drops a CRD's other keywords as it decodes it.
    fn knows(&self, keyword: &str) -> bool {
        !self.dialect.is_custom_resource() || !["const", "if", "propertyNames", "dependentRequired"].contains(&keyword)
    }

    fn member(&mut self, keyword: &str, value: &Value, object: &mut Object) -> Result<()> {
        match (keyword, value) {
            ("properties", Value::Object(properties)) => self.properties(properties, object)?,
            ("properties", other) => return Err(Fault::wrong(other, "a map from names to schemas")),
            // Draft 3 put `required: true` on the property itself, and hand-written specs still do.
            ("required", Value::Bool(_)) => return Err(Fault::wrong(value, "a list of names on the enclosing object")),
            ("required", listed) => object.required = names(listed)?.into_iter().collect(),
            (_, Value::Bool(true)) if self.dialect.is_structural() && !self.keeps_unknown => {
                object.extra = Extra::Shallow
            }
            (_, Value::Bool(true)) => object.extra = Extra::Anything,
            (_, Value::Bool(false)) => object.extra = Extra::Forbidden,
            (_, values) => object.extra = Extra::Values(self.schema(values)?.into()),
        }
        Ok(())
    }

    fn properties(&mut self, properties: &Keywords, object: &mut Object) -> Result<()> {
        let mut ordered: Vec<_> = properties.iter().collect();
        ordered.sort_by(|a, b| order(a.1).total_cmp(&order(b.1)));
        object.properties.reserve(ordered.len());
        for (name, property) in ordered {
            let mut field = self.schema(property).map_err(|fault| fault.under(name))?;
            if let Some(new) = alias(property).filter(|new| new != name) {
                let is_kept = properties.get(new).is_some_and(|other| alias(other).is_none_or(|kept| kept == new));
                if is_kept || object.properties.values().any(|other| other.annotations.code_name() == Some(new)) {
                    let advice = "give one of them another x-kcl-name";
                    return Err(Fault::new(format!("two properties are named {new}"), advice));
                }
                field.annotations.edit().code_name = Some(new.to_owned());
            }
            object.properties.insert(name.clone(), field);
        }
        Ok(())
    }

    fn combine(&mut self, keywords: &Keywords, mut schema: Schema) -> Result<Schema> {
        let mut parts = Vec::new();
        for keyword in
            ["$ref", "$dynamicRef", "$recursiveRef"].into_iter().take(if self.draft.is_some() { 3 } else { 1 })
        {
            if let Some(to) = self.given(keywords, keyword) {
                string(to).map_err(|fault| fault.under(keyword))?;
                parts.push((self.resolve)(keyword, to)?);
            }
        }
        let may_be_wrapper = (!self.dialect.is_structural() || !parts.is_empty())
            && (self.draft.is_none() || schema.types == Types::ALL);
        parts.extend(self.subschemas(keywords, "allOf", self.dialect.is_structural())?);
        let is_bare = schema.members.is_none() && schema.items.is_none() && schema.constraints.is_empty();
        match parts.len() {
            0 => {}
            1 if is_bare && may_be_wrapper => schema = annotated(parts.remove(0), schema),
            _ => schema.constraints.push(Constraint::AllOf(parts)),
        }
        for (keyword, wrap) in [("anyOf", Constraint::AnyOf as fn(_) -> _), ("oneOf", Constraint::OneOf)] {
            let arms = self.subschemas(keywords, keyword, true)?;
            match self.discriminated(keywords, keyword, &arms) {
                Some(choices) => schema.constraints.extend([Constraint::AnyOf(arms)].into_iter().chain(choices)),
                None => schema.constraints.extend((!arms.is_empty()).then(|| wrap(arms))),
            }
        }
        if self.given(keywords, "if").is_some() && self.knows("if") {
            let mut branch = |name| self.arm(stated(keywords, name).unwrap_or(&Value::Null)).map_err(|f| f.under(name));
            schema.constraints.push(Constraint::Conditional([branch("if")?, branch("then")?, branch("else")?].into()));
        }
        Ok(schema)
    }

    pub(super) fn arm(&mut self, value: &Value) -> Result<Schema> {
        let around = std::mem::replace(&mut self.in_arm, true);
        let arm = self.schema(value);
        self.in_arm = around;
        arm
    }

    pub(super) fn subschemas(&mut self, keywords: &Keywords, keyword: &str, are_arms: bool) -> Result<Vec<Schema>> {
        let Some(value) = self.given(keywords, keyword) else { return Ok(Vec::new()) };
        let read = |(index, one)| if are_arms { self.arm(one) } else { self.schema(one) }.map_err(|f| f.under(index));
        list(value).and_then(|all| all.iter().enumerate().map(read).collect()).map_err(|fault| fault.under(keyword))
    }

    fn types(&self, value: &Value, schema: &mut Schema) -> Result<()> {
        let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        schema.types = Types::NONE;
        for name in names {
            match name.as_str().unwrap_or(if name.is_null() { "null" } else { "?" }) {
                "null" => schema.nullable = true,
                "file" => schema.types |= Types::STRING,
                "" => schema.types = Types::ALL,
                known if let Some(types) = Types::named(known) => schema.types |= types,
                _ => return Err(Fault::wrong(name, "one of object, array, string, integer, number or boolean")),
            }
        }
        // Otherwise all types together would say nothing, and take null too.
        if self.draft.is_some() && schema.types == Types::ALL && !schema.nullable {
            schema.constraints.push(Constraint::Not(Schema::null().into()));
        }
        Ok(())
    }

    fn rules(&self, value: &Value, schema: &mut Schema) -> Result<()> {
        for entry in list(value)? {
            let rule =
                Rule::deserialize(entry).map_err(|_| Fault::wrong(entry, "a rule, such as {rule: 'self > 0'}"))?;
            schema.constraints.push(Constraint::Rule(rule.into()));
        }
        Ok(())
    }
}

/// The one schema that a wrapper refers to, with what the wrapper says of it.
fn annotated(inner: Schema, wrapper: Schema) -> Schema {
    Schema {
        description: wrapper.description.or(inner.description),
        annotations: wrapper.annotations.or(inner.annotations),
        deprecated: wrapper.deprecated || inner.deprecated,
        secret: wrapper.secret || inner.secret,
        types: wrapper.types & inner.types,
        nullable: wrapper.nullable || inner.nullable && wrapper.types == Types::ALL,
        default: wrapper.default.or(inner.default),
        ..inner
    }
}

fn range(bound: Bound, value: &Value, exclusive: bool) -> Result<Constraint> {
    Ok(Constraint::Range { bound, limit: number(value)?, exclusive })
}

fn unsupported(keyword: &str, reason: &'static str) -> Constraint {
    Constraint::Unsupported { keyword: keyword.to_owned(), reason: reason.into() }
}

/// A schema has so few keywords that looking at each is quicker than hashing.
pub fn stated<'k>(keywords: &'k Keywords, keyword: &str) -> Option<&'k Value> {
    keywords.iter().find_map(|(name, value)| (name == keyword).then_some(value))
}

pub fn is_set(keywords: &Keywords, keyword: &str) -> bool {
    stated(keywords, keyword).is_some_and(|value| *value == true)
}

/// Go's zero values, which Kubernetes' generator writes as the default of every field that is no pointer.
pub fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(on) => !on,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
    }
}

/// Properties without `x-order` follow those with one.
fn order(property: &Value) -> f64 {
    let order = property.as_object().and_then(|keywords| stated(keywords, "x-order"));
    order.and_then(|order| order.as_f64().or_else(|| order.as_str()?.parse().ok())).unwrap_or(f64::INFINITY)
}

fn alias(property: &Value) -> Option<&str> {
    stated(property.as_object()?, "x-kcl-name")?.as_str().filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(dialect: Dialect, value: Value) -> Result<Schema> {
        let resolve =
            &mut |_: &str, id: &Value| Ok(Schema::of(Types::ALL).with(Constraint::Reference(string(id)?.into())));
        Reader::new(dialect, Notation::Swagger, resolve).schema(&value)
    }

    #[test]
    fn only_kubernetes_prunes_and_never_in_an_arm() {
        let record = json!({"properties": {"a": {}}, "oneOf": [{"properties": {"a": {}}}]});
        let extra = |schema: &Schema| schema.inline().unwrap().extra.clone();
        let [custom, plain] = [Dialect::Custom, Dialect::Plain].map(|dialect| read(dialect, record.clone()).unwrap());
        assert_eq!((extra(&custom), extra(&plain)), (Extra::Pruned, Extra::Unstated));
        assert_eq!(extra(&custom.constraints[0].subschemas()[0]), Extra::Unstated);
        assert_eq!((custom.types, plain.types), (Types::OBJECT, Types::ALL));
    }

    #[test]
    fn names_stay_as_on_the_wire_and_all_of_stays_unfolded() {
        let spec = json!({"properties": {"a": {"x-kcl-name": "b"}}, "allOf": [{"$ref": "Base"}]});
        let schema = read(Dialect::Plain, spec).unwrap();
        let object = schema.inline().unwrap();
        assert!(object.properties["a"].annotations.code_name() == Some("b"));
        assert_eq!(schema.constraints[0].subschemas()[0].constraints, [Constraint::Reference("Base".into())]);
    }

    #[test]
    fn titles_examples_and_merge_keys_are_kept_and_make_no_difference_between_schemas() {
        let keys = json!(["port", "protocol"]);
        let stated = json!({"title": "Ports", "examples": [[]], "x-kubernetes-list-map-keys": keys, "type": "array"});
        let mut schema = read(Dialect::BuiltIn, stated).unwrap();
        assert_eq!(schema, Schema::of(Types::ARRAY));
        let kept = schema.annotations.edit();
        assert_eq!(json!([kept.title, kept.examples, kept.merge_keys]), json!(["Ports", [[]], keys]));
    }

    #[test]
    fn a_fault_has_the_path_of_its_keyword() {
        let fault = read(Dialect::Plain, json!({"properties": {"a": {"anyOf": [{}, {"minimum": "x"}]}}})).unwrap_err();
        assert!(matches!(fault, Fault::Here { path, .. } if path.pointer() == "/properties/a/anyOf/1/minimum"));
    }
}
