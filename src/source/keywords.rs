//! One JSON Schema to one model schema: the table of keywords.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Number, Value};

use super::{combine, kubernetes};
use crate::{
    error::{Error, Result},
    model::{Bound, Constraint, DefinitionId, Dialect, Extra, Format, Measure, Notation, Object, Rule, Schema, Types},
    text,
};

/// Keywords that say nothing about which values are valid.
const ANNOTATIONS: [&str; 20] = [
    "title",
    "example",
    "examples",
    "externalDocs",
    "readOnly",
    "writeOnly",
    "xml",
    "discriminator",
    "id",
    "$id",
    "$schema",
    "$comment",
    "$anchor",
    "$defs",
    "definitions",
    "contentEncoding",
    "contentMediaType",
    "summary",
    "collectionFormat",
    "allowEmptyValue",
];

/// The definitions around the schema being read.
pub trait References {
    /// What a `$ref` stands for. `place` is where it was written.
    fn resolve(&mut self, reference: &str, place: &dyn Fn() -> String) -> Result<Schema>;
    /// A record's own schema, or `None` while that record is still being read.
    fn expand(&mut self, id: &DefinitionId) -> Result<Option<Schema>>;
}

pub struct Reader<'r> {
    pub origin: &'r str,
    /// Where in the document we are, for messages.
    pub pointer: String,
    pub dialect: Dialect,
    pub notation: Notation,
    /// Every object keeps unknown fields, as in a v1beta1 CRD that does not prune.
    pub keeps_unknown: bool,
    pub references: &'r mut dyn References,
}

type Keywords = Map<String, Value>;

impl Reader<'_> {
    pub fn schema(&mut self, value: &Value) -> Result<Schema> {
        let keywords = match value {
            Value::Object(keywords) => keywords,
            Value::Bool(true) | Value::Null => return Ok(Schema::of(Types::ALL)),
            Value::Bool(false) => {
                return Ok(Schema::of(Types::ALL).with(Constraint::Not(Schema::of(Types::ALL).into())));
            }
            other => return Err(self.wrong(other, "a schema, such as {type: string}")),
        };
        let mut schema = Schema::of(Types::ALL);
        let mut object = None;
        for (keyword, value) in keywords.iter().filter(|(keyword, value)| !value.is_null() || *keyword == "const") {
            self.inside(keyword, |reader| reader.keyword(keyword, value, keywords, &mut schema, &mut object))?;
        }
        self.settle_structure(keywords, &mut schema, object);
        let mut schema = self.combine(keywords, schema)?;
        self.settle_format(keywords, &mut schema);
        if is_set(keywords, "x-kubernetes-embedded-resource") {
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
        let size = |bound, measure| self.whole(value).map(|limit| Constraint::Size { bound, measure, limit });
        let constraint = match keyword {
            _ if !self.knows(keyword) => unsupported(keyword, "the API server does not know this keyword"),
            "description" => {
                schema.description = Some(value.as_str().map_or_else(|| value.to_string().into(), Arc::from));
                return Ok(());
            }
            "type" => return self.types(value, schema),
            "nullable" | "x-nullable" => return self.flag(value).map(|on| schema.nullable |= on),
            "deprecated" => return self.flag(value).map(|on| schema.deprecated = on),
            "default" => {
                let is_placeholder = self.notation == Notation::OpenApi3 && self.dialect == Dialect::BuiltIn;
                schema.default = (!(is_placeholder && is_zero(value))).then(|| value.clone().into());
                return Ok(());
            }
            "properties" | "required" | "additionalProperties" => {
                return self.member(keyword, value, all, object.get_or_insert_default());
            }
            "items" if !value.is_array() => return self.schema(value).map(|items| schema.items = Some(items.into())),
            "items" | "prefixItems" => unsupported(keyword, "KCL has no tuple type"),

            // To Go, an empty list is no list.
            "enum" if self.dialect != Dialect::Plain && self.list(value)?.is_empty() => return Ok(()),
            "enum" => Constraint::Enum(self.list(value)?.to_vec()),
            "const" => Constraint::Enum(vec![value.clone()]),
            "minimum" => self.range(Bound::Min, value, is_set(all, "exclusiveMinimum"))?,
            "maximum" => self.range(Bound::Max, value, is_set(all, "exclusiveMaximum"))?,
            "exclusiveMinimum" | "exclusiveMaximum" if value.is_boolean() => return Ok(()),
            "exclusiveMinimum" => self.range(Bound::Min, value, true)?,
            "exclusiveMaximum" => self.range(Bound::Max, value, true)?,
            "multipleOf" if value.as_f64().is_some_and(|n| n > 0.0) => Constraint::MultipleOf(self.number(value)?),
            "multipleOf" => return Err(self.wrong(value, "a number above zero")),
            "minLength" => size(Bound::Min, Measure::Characters)?,
            "maxLength" => size(Bound::Max, Measure::Characters)?,
            "minItems" => size(Bound::Min, Measure::Items)?,
            "maxItems" => size(Bound::Max, Measure::Items)?,
            "minProperties" => size(Bound::Min, Measure::Properties)?,
            "maxProperties" => size(Bound::Max, Measure::Properties)?,
            "pattern" => Constraint::Pattern(self.text(value)?.to_owned()),
            "uniqueItems" if self.flag(value)? => Constraint::UniqueItems,
            "propertyNames" => Constraint::PropertyNames(self.schema(value)?.into()),
            "not" => Constraint::Not(self.schema(value)?.into()),
            "dependentRequired" => self.dependent_required(value)?,
            "x-kubernetes-validations" => return self.rules(value, schema),
            // On built-in kinds, list types only steer merging.
            "x-kubernetes-list-type" if self.dialect != Dialect::BuiltIn => match self.text(value)? {
                "set" => Constraint::UniqueItems,
                "map" => match stated(all, "x-kubernetes-list-map-keys") {
                    Some(keys) => Constraint::UniqueKeys(self.names(keys)?),
                    None => unsupported(keyword, "x-kubernetes-list-map-keys is missing"),
                },
                _ => return Ok(()),
            },

            // These are read once the rest is known.
            "$ref" | "allOf" | "anyOf" | "oneOf" | "if" | "then" | "else" | "format" => return Ok(()),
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

    /// The server drops a CRD's other keywords as it decodes it.
    fn knows(&self, keyword: &str) -> bool {
        self.dialect != Dialect::Custom || !["const", "if", "propertyNames", "dependentRequired"].contains(&keyword)
    }

    fn member(&mut self, keyword: &str, value: &Value, all: &Keywords, object: &mut Object) -> Result<()> {
        match (keyword, value) {
            ("properties", Value::Object(properties)) => {
                let mut ordered: Vec<_> = properties.iter().collect();
                ordered.sort_by(|a, b| order(a.1).total_cmp(&order(b.1)));
                object.properties.reserve(ordered.len());
                for (name, property) in ordered {
                    let schema = self.inside(name, |reader| reader.schema(property))?;
                    if object.properties.insert(attribute_name(name, property).to_owned(), schema).is_some() {
                        let cause = format!("two properties are named {}", attribute_name(name, property));
                        return Err(Error::new(self.place(), cause, "give one of them another x-kcl-name"));
                    }
                }
            }
            ("properties", other) => return Err(self.wrong(other, "a map from names to schemas")),
            // Draft 3 put `required: true` on the property itself, and hand-written specs still do.
            ("required", Value::Bool(_)) => return Err(self.wrong(value, "a list of names on the enclosing object")),
            ("required", names) => {
                let properties = stated(all, "properties").unwrap_or(&Value::Null);
                let renamed = |name: String| attribute_name(&name, &properties[&name]).to_owned();
                object.required = self.names(names)?.into_iter().map(renamed).collect();
            }
            (_, Value::Bool(true)) if self.dialect == Dialect::Custom && !self.keeps_unknown => {
                object.extra = Extra::Shallow
            }
            (_, Value::Bool(true)) => object.extra = Extra::Anything,
            (_, Value::Bool(false)) => object.extra = Extra::Forbidden,
            (_, values) => object.extra = Extra::Values(self.schema(values)?.into()),
        }
        Ok(())
    }

    /// Decides what was left unsaid: the type, and whether unknown keys are allowed.
    fn settle_structure(&self, keywords: &Keywords, schema: &mut Schema, mut object: Option<Object>) {
        let preserves = is_set(keywords, "x-kubernetes-preserve-unknown-fields");
        // In a CRD the format is a mere name, and the declared type holds.
        let format_decides = self.dialect != Dialect::Custom || schema.types == Types::ALL;
        if is_set(keywords, "x-kubernetes-int-or-string")
            || format_decides && stated(keywords, "format").is_some_and(|f| f == "int-or-string")
        {
            schema.types = Types::INT_OR_STRING;
        }
        schema.secret = stated(keywords, "format").is_some_and(|format| format == "password");
        if schema.types == Types::ALL && !preserves {
            if object.as_ref().is_some_and(|object| !object.properties.is_empty() || object.values().is_some()) {
                schema.types = Types::OBJECT;
            } else if schema.items.is_some() {
                schema.types = Types::ARRAY;
            }
        }
        let keeps_unknown = preserves || self.keeps_unknown;
        if self.dialect == Dialect::Custom && schema.types == Types::OBJECT && !keeps_unknown {
            object.get_or_insert_default();
        }
        if let Some(mut object) = object {
            let says_nothing = object.properties.is_empty() && object.required.is_empty();
            let is_free_form = says_nothing && self.dialect != Dialect::Custom;
            if stated(keywords, "patternProperties").is_some() || keeps_unknown && object.extra == Extra::Unstated {
                object.extra = Extra::Anything;
            }
            // The server prunes a name that only `required` mentions.
            let prunes = self.dialect == Dialect::Custom && schema.types == Types::OBJECT && !keeps_unknown;
            if prunes && object.extra == Extra::Unstated && object.properties.is_empty() && !object.required.is_empty()
            {
                object.extra = Extra::Forbidden;
            }
            if !(object.properties.is_empty() || prunes && object.values().is_none()) {
                let values = object.values().cloned().unwrap_or(Schema::of(Types::ALL));
                for name in
                    object.required.iter().filter(|name| !object.properties.contains_key(*name)).collect::<Vec<_>>()
                {
                    object.properties.insert(name.clone(), values.clone());
                }
            }
            if !(is_free_form && object.extra == Extra::Unstated) {
                schema.members = Some(object.into());
            }
        }
        // The server stops pruning at a list's items too.
        if let (true, Some(items)) = (preserves, &mut schema.items)
            && items.inline().is_some_and(Object::is_closed)
        {
            Arc::make_mut(items).edit_object(|object| object.extra = Extra::Anything);
        }
    }

    fn combine(&mut self, keywords: &Keywords, own: Schema) -> Result<Schema> {
        let mut parts = Vec::new();
        if let Some(reference) = stated(keywords, "$ref") {
            let reference = self.inside("$ref", |reader| reader.text(reference))?;
            let (origin, pointer) = (self.origin, &self.pointer);
            parts.push(self.references.resolve(reference, &|| format!("{origin}: {pointer}"))?);
        }
        let mut schema = own;
        // A CRD states its structure outside `allOf`, whose parts only assert.
        match self.subschemas(keywords, "allOf")? {
            all if self.dialect != Dialect::Custom => parts.extend(all),
            all if all.is_empty() => {}
            all => schema.constraints.push(Constraint::AllOf(all)),
        }
        schema = combine::all_of(schema, parts, self.references)?;
        for (keyword, wrap) in [("anyOf", Constraint::AnyOf as fn(_) -> _), ("oneOf", Constraint::OneOf)] {
            let arms = self.subschemas(keywords, keyword)?;
            if !arms.is_empty() {
                schema = combine::alternatives(schema, arms, wrap, self.dialect, self.references)?;
            }
        }
        if let Some(condition) = stated(keywords, "if").filter(|_| self.knows("if")) {
            let mut branch =
                |name| self.inside(name, |reader| reader.schema(stated(keywords, name).unwrap_or(&Value::Null)));
            let (then, otherwise) = (branch("then")?, branch("else")?);
            let condition = self.inside("if", |reader| reader.schema(condition))?;
            schema = combine::conditional(schema, condition, then, otherwise, self.references)?;
        }
        Ok(schema)
    }

    fn settle_format(&self, keywords: &Keywords, schema: &mut Schema) {
        let Some(format) = stated(keywords, "format").and_then(Value::as_str).and_then(Format::named) else { return };
        let enforced = match (self.dialect, format) {
            (Dialect::Custom, Format::Int32) | (_, Format::Quantity) => None,
            (Dialect::Custom, _) | (_, Format::Int32) => Some(format),
            (_, Format::Byte) => Some(Format::GoBytes),
            (Dialect::BuiltIn, Format::DateTime) => Some(Format::GoTime),
            // Outside Kubernetes these names mean other things, such as ISO 8601 durations.
            (Dialect::BuiltIn, _) | (Dialect::Plain, Format::Duration | Format::Uri | Format::Hostname) => None,
            (Dialect::Plain, _) => Some(format),
        };
        let constraint = enforced.map(Constraint::Format).filter(|new| !schema.constraints.contains(new));
        schema.constraints.extend(constraint.filter(|new| new.applies_to().overlaps(schema.types)));
    }

    fn types(&self, value: &Value, schema: &mut Schema) -> Result<()> {
        let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        schema.types = Types::NONE;
        for name in names {
            match name.as_str().unwrap_or(if name.is_null() { "null" } else { "?" }) {
                "null" => schema.nullable = true,
                "file" => schema.types = schema.types | Types::STRING,
                "" => schema.types = Types::ALL,
                known if let Some(types) = Types::named(known) => schema.types = schema.types | types,
                _ => return Err(self.wrong(name, "one of object, array, string, integer, number or boolean")),
            }
        }
        Ok(())
    }

    fn rules(&self, value: &Value, schema: &mut Schema) -> Result<()> {
        for entry in self.list(value)? {
            let rule = Rule::deserialize(entry).map_err(|_| self.wrong(entry, "a rule, such as {rule: 'self > 0'}"))?;
            schema.constraints.push(Constraint::Rule(rule.into()));
        }
        Ok(())
    }

    fn dependent_required(&self, value: &Value) -> Result<Constraint> {
        let requires = |names: Vec<String>| {
            let object = Object { required: names.into_iter().collect(), ..Object::default() };
            Schema { types: Types::ALL, ..Schema::object(object) }
        };
        let entries = value.as_object().ok_or_else(|| self.wrong(value, "a map from names to lists of names"))?;
        let implication = |(name, others): (&String, &Value)| {
            let absent = Schema::of(Types::ALL).with(Constraint::Not(requires(vec![name.clone()]).into()));
            Ok(Schema::of(Types::ALL).with(Constraint::AnyOf(vec![absent, requires(self.names(others)?)])))
        };
        entries.iter().map(implication).collect::<Result<_>>().map(Constraint::AllOf)
    }

    fn subschemas(&mut self, keywords: &Keywords, keyword: &str) -> Result<Vec<Schema>> {
        let Some(value) = stated(keywords, keyword).filter(|value| !value.is_null()) else { return Ok(Vec::new()) };
        self.inside(keyword, |reader| {
            let all = reader.list(value)?.iter().enumerate();
            all.map(|(index, one)| reader.inside(&index.to_string(), |reader| reader.schema(one))).collect()
        })
    }

    fn range(&self, bound: Bound, value: &Value, exclusive: bool) -> Result<Constraint> {
        Ok(Constraint::Range { bound, limit: self.number(value)?, exclusive })
    }

    /// `1.0` and `1` are the same bound.
    fn number(&self, value: &Value) -> Result<Number> {
        let number = value.as_number().ok_or_else(|| self.wrong(value, "a number"))?;
        let whole = number.as_f64().filter(|n| number.is_f64() && n.fract() == 0.0 && n.abs() < 9e18);
        Ok(whole.map_or_else(|| number.clone(), |n| Number::from(n as i64)))
    }

    fn whole(&self, value: &Value) -> Result<u64> {
        self.number(value)?.as_u64().ok_or_else(|| self.wrong(value, "a whole number, zero or more"))
    }

    fn flag(&self, value: &Value) -> Result<bool> {
        value.as_bool().ok_or_else(|| self.wrong(value, "true or false"))
    }

    fn text<'v>(&self, value: &'v Value) -> Result<&'v str> {
        value.as_str().ok_or_else(|| self.wrong(value, "a string"))
    }

    fn list<'v>(&self, value: &'v Value) -> Result<&'v [Value]> {
        value.as_array().map(Vec::as_slice).ok_or_else(|| self.wrong(value, "a list"))
    }

    fn names(&self, value: &Value) -> Result<Vec<String>> {
        let name = |one: &Value| one.as_str().map(str::to_owned).ok_or_else(|| self.wrong(one, "a name, in quotes"));
        self.list(value)?.iter().map(name).collect()
    }

    fn inside<T>(&mut self, key: &str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let length = self.pointer.len();
        self.pointer.extend(["/", key]);
        let result = read(self);
        self.pointer.truncate(length);
        result
    }

    fn place(&self) -> String {
        format!("{}: {}", self.origin, self.pointer)
    }

    fn wrong(&self, found: &Value, expected: &str) -> Error {
        let found = text::shortened(&found.to_string(), 60);
        Error::new(self.place(), format!("{found} is not valid here"), format!("write {expected}"))
    }
}

fn unsupported(keyword: &str, reason: &'static str) -> Constraint {
    Constraint::Unsupported { keyword: keyword.to_owned(), reason }
}

/// A schema has so few keywords that looking at each is quicker than hashing.
fn stated<'k>(keywords: &'k Keywords, keyword: &str) -> Option<&'k Value> {
    keywords.iter().find_map(|(name, value)| (name == keyword).then_some(value))
}

fn is_set(keywords: &Keywords, keyword: &str) -> bool {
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

fn attribute_name<'v>(name: &'v str, property: &'v Value) -> &'v str {
    let renamed = property.as_object().and_then(|keywords| stated(keywords, "x-kcl-name")?.as_str());
    renamed.filter(|renamed| !renamed.is_empty()).unwrap_or(name)
}
