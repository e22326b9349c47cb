//! What a report must not show.

use serde_json::Value;

use crate::{
    base::path::{FieldPath, Segment},
    model::{Definition, Gvk, Object, Schema},
};

/// The names of the fields that have the format `password`.
pub struct Passwords(Vec<String>);

impl Passwords {
    pub fn of<'d>(definitions: impl Iterator<Item = &'d Definition>) -> Self {
        let mut passwords = Self(Vec::new());
        let others = definitions.filter(|one| !one.gvk.as_ref().is_some_and(Gvk::is_secret));
        others.for_each(|definition| passwords.gather(&definition.schema));
        passwords
    }

    fn gather(&mut self, schema: &Schema) {
        let is_password = |field: &Schema| {
            field.secret
                || field.items.iter().any(|items| items.secret)
                || field.inline().and_then(Object::values).is_some_and(|values| values.secret)
        };
        for (name, field) in schema.inline().into_iter().flat_map(|object| &object.properties) {
            self.0.extend((is_password(field) && !self.0.contains(name)).then(|| name.clone()));
        }
        schema.children().for_each(|child| self.gather(child));
    }

    fn has(&self, key: &str) -> bool {
        !self.0.is_empty() && self.0.iter().any(|name| name == before_value(key))
    }

    /// Whether a line of this value's text may hold a secret.
    pub fn may_be_in(&self, value: &Value) -> bool {
        match value {
            Value::Object(entries) => entries.iter().any(|(key, inner)| match (key.as_str(), inner.as_str()) {
                ("kind", Some(kind)) => {
                    kind.eq_ignore_ascii_case("secret")
                        && ["metadata", "data"].iter().any(|key| entries.contains_key(*key))
                }
                _ => key == "stringData" || self.has(key) || self.may_be_in(inner),
            }),
            Value::Array(items) => items.iter().any(|item| self.may_be_in(item)),
            _ => false,
        }
    }

    /// Without a space after its colon, `{password:abc}` is one key. The path that is shown ends such a key early.
    pub fn shown_path(&self, path: &FieldPath<'static>, is_in_secret: bool) -> FieldPath<'static> {
        let is_below_password = path.0.iter().filter_map(Segment::name).any(|key| key == "stringData" || self.has(key));
        let shown = |step: &Segment<'static>| match step.name() {
            Some(key) if (is_in_secret || is_below_password) && before_value(key).len() + 1 < key.len() => {
                format!("{}…", &key[..=before_value(key).len()]).into()
            }
            _ => step.clone(),
        };
        FieldPath(path.0.iter().map(shown).collect())
    }
}

fn before_value(key: &str) -> &str {
    key.split([':', '=']).next().unwrap_or_default()
}
