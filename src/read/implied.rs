//! What a schema of Kubernetes or OpenAPI means beyond what it states.

use std::sync::Arc;

use serde_json::Value;

use super::keywords::{Keywords, Reader, is_set, stated};
use crate::model::{Constraint, Dialect, Extra, Format, Object, Schema, Types};

impl Reader<'_> {
    /// Decides what Kubernetes takes for granted: the type, and what becomes of unknown keys.
    pub(super) fn settle_structure(&self, keywords: &Keywords, schema: &mut Schema, mut object: Option<Object>) {
        let preserves = is_set(keywords, "x-kubernetes-preserve-unknown-fields");
        // In a CRD the format is a mere name, and the declared type holds.
        let format_decides = !self.dialect.is_structural() || schema.types == Types::ALL;
        if is_set(keywords, "x-kubernetes-int-or-string")
            || format_decides && stated(keywords, "format").is_some_and(|f| f == "int-or-string")
        {
            schema.types = Types::INT_OR_STRING;
        }
        if self.dialect.prunes() && !preserves {
            schema.types = schema.implied_types(object.as_ref());
        }
        let keeps_unknown = preserves || self.keeps_unknown;
        let is_pruned_custom = self.dialect.is_structural() && schema.types == Types::OBJECT && !keeps_unknown;
        if is_pruned_custom {
            object.get_or_insert_default();
        }
        if let Some(mut object) = object {
            let says_nothing = object.properties.is_empty() && object.required.is_empty();
            if self.dialect.prunes() && stated(keywords, "patternProperties").is_some()
                || keeps_unknown && object.extra == Extra::Unstated
            {
                object.extra = Extra::Anything;
            }
            let is_free_form = says_nothing && !self.dialect.is_structural() && object.extra == Extra::Unstated;
            if self.dialect.prunes() && !self.in_arm && object.can_be_pruned() {
                object.extra = Extra::Pruned;
            } else if is_pruned_custom && !self.in_arm && object.extra == Extra::Unstated {
                // The server prunes a name that only `required` mentions.
                object.extra = Extra::Forbidden;
            }
            if self.dialect.prunes() && !(object.properties.is_empty() || is_pruned_custom && object.values().is_none())
            {
                object.declare_required();
            }
            schema.members = (!is_free_form).then(|| object.into());
        }
        // The server stops pruning at a list's items too.
        if let (true, Some(items)) = (preserves, &mut schema.items)
            && items.inline().is_some_and(|object| object.is_closed() || object.can_be_pruned())
        {
            Arc::make_mut(items).edit_object(|object| object.extra = Extra::Anything);
        }
    }

    pub(super) fn settle_format(&self, keywords: &Keywords, schema: &mut Schema) {
        let Some(format) = stated(keywords, "format").and_then(Value::as_str).and_then(Format::named) else { return };
        let enforced = match (self.dialect, format) {
            (Dialect::Custom, Format::Int32) | (_, Format::Quantity) => None,
            (Dialect::Custom, _) | (_, Format::Int32) => Some(format),
            (_, Format::Byte) => Some(Format::GoBytes),
            (Dialect::BuiltIn, Format::DateTime) => Some(Format::GoTime),
            // Outside Kubernetes these names mean other things, such as ISO 8601 durations.
            (Dialect::BuiltIn, _) | (_, Format::Duration | Format::Uri | Format::Hostname) => None,
            _ => Some(format),
        };
        let constraint = enforced.map(Constraint::Format).filter(|new| !schema.constraints.contains(new));
        schema.constraints.extend(constraint.filter(|new| new.applies_to().intersects(schema.types)));
    }
}
