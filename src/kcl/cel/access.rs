//! Fields, keys and indices, and what the server sees there.

use super::{
    refusal::{Result, refuse},
    translator::Translator,
    value::{Scalar, Type, Value},
};
use crate::{
    cel::{Access, Expression, Property, Select, unescaped},
    kcl::{
        expr::{Builtin, Expr, Node, Operator},
        runtime::Helper,
        syntax::names,
        types::defaults,
    },
    model::{OBJECT_META, RootStatus, Schema},
};

impl<'m> Translator<'m> {
    pub fn select(&mut self, select: &Select<'m>) -> Result<Value<'m>> {
        let owner = self.evaluate(&select.owner)?;
        let key = Value::new(select.key.as_str(), Scalar::String);
        self.access(&owner, &key, select.property, select.access)
    }

    pub fn index(&mut self, owner: &Expression<'m>, key: &Expression<'m>, access: Access) -> Result<Value<'m>> {
        let owner = self.evaluate(owner)?;
        let key = self.evaluate(key)?;
        self.access(&owner, &key, None, access)
    }

    /// `owner[key]` or `owner.key`. `property` is the record's property, if the compiler has found it.
    fn access(
        &mut self,
        owner: &Value<'m>,
        key: &Value<'m>,
        property: Option<Property<'m>>,
        access: Access,
    ) -> Result<Value<'m>> {
        let (inner, has_owner) = owner.unwrapped();
        let (value, exists) = match (&inner.ty, key.expr.node()) {
            (Type::Object(record), Node::Str(name)) => {
                let name = unescaped(name);
                // The compiler does not follow a record through a call or a conditional, as the translation does.
                match property.or_else(|| Property::find(self.model, record, &name)) {
                    Some(property) if names::is_declarable(&name) => self.field(&inner.expr, record, &name, property),
                    _ => return refuse(format!("it reads {name}, which the schema does not declare")),
                }
            }
            (Type::Map(values), _) if key.is(Scalar::String) => {
                let entry = inner.expr.index(key.expr.bare());
                (Value::element(entry, values)?, self.has_key(&inner, key))
            }
            (Type::List(items, _), _) if key.is(Scalar::Int) || key.is(Scalar::Uint) => {
                let in_range = [
                    key.expr.binary(Operator::Ge, 0),
                    Builtin::Len.of(inner.expr.clone()).binary(Operator::Gt, key.expr.clone()),
                ];
                (
                    Value::element(inner.expr.index(key.expr.clone()), items)?,
                    Expr::all(in_range.map(|part| self.unless_known(part))),
                )
            }
            _ => return refuse("it selects from a value whose fields are not known"),
        };
        let is_optional = access != Access::Plain || matches!(owner.ty, Type::Optional(_));
        let found = if is_optional { value.optional(has_owner.and(exists)) } else { value.only_if(exists) };
        let found = found.strict_in([owner, key]);
        if access == Access::Test {
            return Ok(Value::new(found.present, Scalar::Bool).only_if(found.ok));
        }
        Ok(found)
    }

    pub fn has_key(&self, map: &Value<'m>, key: &Value<'m>) -> Expr {
        let entry = map.expr.index(key.expr.bare());
        self.unless_known(if map.keeps_null() { entry.defined() } else { entry.given() })
    }

    /// The field's value and whether it exists. To CEL a null field is absent, and a default is there.
    fn field(&mut self, owner: &Expr, record: &Schema, name: &str, property: Property<'m>) -> (Value<'m>, Expr) {
        let Property { schema: field, is_required } = property;
        let expr = owner.attribute(name);
        let is_own = *owner.node() == Node::This;
        // The kind, if the check stands in a kind's root and the field's owner is `parent`.
        let in_root = |parent: Expr| if *owner == parent { self.kind } else { None };
        let is_metadata = name == "metadata"
            && (record.members.is_none() || field.reference().is_some_and(|id| **id == *OBJECT_META));
        match field.default.as_deref() {
            // The server drops the status of a new object if that is a subresource.
            _ if name == "status"
                && in_root(Node::This.into()).is_some_and(|kind| kind.status == RootStatus::Dropped) =>
            {
                (Value::stored(expr, field), false.into())
            }
            Some(_) => {
                let value = defaults::or_default(expr, field);
                let exists = if field.nullable { self.unless_known(value.given()) } else { true.into() };
                (Value::stored(value, field), exists)
            }
            // An object with no name at all is not finished, and gets no verdict.
            _ if name == "name" && in_root(Expr::name("metadata")).is_some() => {
                let name = Helper::NameOf.of([owner.clone()]);
                self.guard = self.guard.and(name.given());
                (Value::stored(name, field), true.into())
            }
            // The server turns an embedded resource's null metadata into an empty one.
            _ if is_metadata && in_root(Node::This.into()).is_none() => {
                let given = Helper::GivenOr.of([expr.clone(), Node::Dict(Vec::new()).into()]);
                (Value::stored(given, field), self.unless_known(expr.defined()))
            }
            // A required field that is missing is reported by KCL itself, so the rule waits until it is set.
            _ if is_metadata || is_own && is_required && !field.nullable => {
                self.guard = self.guard.and(expr.given());
                (Value::stored(expr, field), true.into())
            }
            _ if is_required && !field.nullable => {
                self.presumed.push(field);
                (Value::stored(expr, field), true.into())
            }
            _ => (Value::stored(expr.clone(), field), self.unless_known(expr.given())),
        }
    }
}
