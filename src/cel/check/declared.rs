//! What a CRD's schema is to CEL: a type, and the most that a value of it can hold.
//!
//! The figures are those of `SchemaDeclType` in <https://github.com/kubernetes/apiserver/blob/master/pkg/cel/common/schemas.go>.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Value, json};

use super::types::Static;

/// The size of the largest request, which bounds whatever the schema does not.
const REQUEST_BYTES: u64 = 3 << 20;

#[derive(Debug)]
pub struct Declared {
    pub ty: Static,
    /// Bytes, items or entries.
    pub(super) most: u64,
    /// The length of its shortest JSON.
    shortest: u64,
    /// The items of a list, or the values of a map.
    pub(super) element: Option<Box<Declared>>,
    pub(super) fields: BTreeMap<String, Declared>,
}

impl Declared {
    /// `None` for a schema without a type, which a rule cannot see. `is_root` says that it is that of a whole object.
    pub fn of(schema: &Value, is_root: bool) -> Option<Self> {
        let bound = |key: &str| schema[key].as_i64().map(|most| most.max(0).unsigned_abs());
        let string_bytes = bound("maxLength").map(|characters| characters.saturating_mul(4));
        let scalar = |name, most, shortest| Some(Self::plain(Static::Named(name), most, shortest));
        if schema["x-kubernetes-int-or-string"] == true {
            return Some(Self::plain(Static::Dyn, string_bytes.unwrap_or(REQUEST_BYTES - 2), 1));
        }
        match (schema["type"].as_str()?, schema["format"].as_str().unwrap_or_default()) {
            ("boolean", _) => scalar("bool", 0, 4),
            ("integer", _) => scalar("int", 0, 1),
            ("number", _) => scalar("double", 0, 1),
            ("string", "byte") => scalar("bytes", bound("maxLength").unwrap_or(REQUEST_BYTES - 2), 2),
            ("string", "duration") => scalar("duration", 32, 3),
            ("string", "date") => scalar("timestamp", 12, 12),
            ("string", "date-time") => scalar("timestamp", 32, 21),
            ("string", _) => {
                let longest_choice = schema["enum"]
                    .as_array()
                    .and_then(|all| all.iter().map(|one| one.as_str().map_or(0, str::len) as u64).max());
                scalar("string", string_bytes.or(longest_choice).unwrap_or(REQUEST_BYTES - 2), 2)
            }
            ("array", _) => {
                let item = Self::of(&schema["items"], false)?;
                let most = bound("maxItems").unwrap_or((REQUEST_BYTES - 2) / (item.shortest + 1));
                Some(Self::plain(Static::List(item.ty.clone().into()), most, 2).holding(item))
            }
            ("object", _) if schema["additionalProperties"].is_object() => {
                let value = Self::of(&schema["additionalProperties"], false)?;
                let most = bound("maxProperties").unwrap_or((REQUEST_BYTES - 2) / (value.shortest + 6));
                Some(Self::plain(Static::Map(Static::STRING.into(), value.ty.clone().into()), most, 2).holding(value))
            }
            ("object", _) => Some(Self::object(schema, is_root || schema["x-kubernetes-embedded-resource"] == true)),
            _ => None,
        }
    }

    /// How many of its values fit into one request.
    pub fn most_in_a_request(&self) -> u64 {
        REQUEST_BYTES / (self.shortest + 1)
    }

    fn plain(ty: Static, most: u64, shortest: u64) -> Self {
        Self { ty, most, shortest, element: None, fields: BTreeMap::new() }
    }

    fn holding(self, element: Self) -> Self {
        Self { element: Some(element.into()), ..self }
    }

    fn object(schema: &Value, is_resource: bool) -> Self {
        let text = json!({"type": "string"});
        let metadata = json!({"type": "object", "properties": {"name": text, "generateName": text}});
        let stated = &schema["properties"];
        let names = &stated["metadata"]["properties"];
        let has_all = [&stated["kind"], &stated["apiVersion"], &names["name"], &names["generateName"]]
            .iter()
            .all(|one| one["type"] == "string");
        let implied = [("kind", &text), ("apiVersion", &text), ("metadata", &metadata)]
            .into_iter()
            .filter(|_| is_resource && !has_all);
        let properties: BTreeMap<&str, &Value> =
            stated.as_object().into_iter().flatten().map(|(name, one)| (name.as_str(), one)).chain(implied).collect();
        let (mut fields, mut shortest) = (BTreeMap::new(), 2);
        for (name, property) in properties {
            let Some(field) = Self::of(property, false) else { continue };
            if schema["required"].as_array().is_some_and(|all| all.iter().any(|one| one == name))
                && property["default"].is_null()
            {
                shortest += name.len() as u64 + field.shortest + 4;
            }
            fields.insert(name.to_owned(), field);
        }
        let types = fields.iter().map(|(name, field)| (name.clone(), field.ty.clone())).collect();
        Self { fields, ..Self::plain(Static::Object(Arc::new(types)), 0, shortest) }
    }
}
