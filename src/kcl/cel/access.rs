//! Fields, keys and indices, and what the server sees there.

use cel::common::ast::SelectExpr;

use super::{
    refusal::{Result, refuse},
    translator::Translator,
    value::{Scalar, Type, Value},
};
use crate::{
    cel::unescaped,
    kcl::{
        expr::{Builtin, Expr, Node, Operator},
        runtime::Helper,
        syntax::names,
        types::defaults,
    },
    model::{Constraint, OBJECT_META, Object, RootStatus, Schema, Types},
};

static STRING: Schema = Schema::of(Types::STRING);

impl<'m> Translator<'m> {
    pub fn select(&mut self, select: &SelectExpr) -> Result<Value<'m>> {
        let owner = self.evaluate(&select.operand)?;
        let key = Value::new(select.field.as_str(), Scalar::String);
        if select.test {
            let found = self.access(&owner, &key, true)?;
            return Ok(Value::new(found.present, Scalar::Bool).only_if(found.ok));
        }
        self.access(&owner, &key, false)
    }

    /// `owner[key]` or `owner.key`. What is missing gives an empty optional if `optional`, else an error.
    pub fn access(&mut self, owner: &Value<'m>, key: &Value<'m>, optional: bool) -> Result<Value<'m>> {
        let (inner, has_owner) = owner.unwrapped();
        let (value, exists) = match (&inner.ty, key.expr.node()) {
            (Type::Object(schema), Node::Str(name)) => self.field(&inner.expr, schema, &unescaped(name))?,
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
        let is_optional = optional || matches!(owner.ty, Type::Optional(_));
        Ok(if is_optional { value.optional(has_owner.and(exists)) } else { value.only_if(exists) }
            .strict_in([owner, key]))
    }

    pub fn has_key(&self, map: &Value<'m>, key: &Value<'m>) -> Expr {
        let entry = map.expr.index(key.expr.bare());
        self.unless_known(if map.keeps_null() { entry.defined() } else { entry.given() })
    }

    /// The field's value and whether it exists. To CEL a null field is absent, and a default is there.
    fn field(&mut self, owner: &Expr, schema: &'m Schema, name: &str) -> Result<(Value<'m>, Expr)> {
        let list = schema
            .constraints
            .iter()
            .filter(|one| matches!(one, Constraint::AllOf(_)))
            .flat_map(Constraint::subschemas);
        let mut objects = self.model.object(schema).into_iter().chain(list.filter_map(Schema::inline));
        let declared =
            objects.find_map(|object: &'m Object| Some((object.properties.get(name)?, object.required.contains(name))));
        // The metadata of an embedded resource that is otherwise free-form.
        let implied =
            (schema.members.is_none() && ["name", "generateName"].contains(&name)).then_some((&STRING, false));
        let Some((field, is_required)) = declared.or(implied).filter(|_| names::is_declarable(name)) else {
            return refuse(format!("it reads {name}, which the schema does not declare"));
        };
        let expr = owner.attribute(name);
        let is_own = *owner.node() == Node::This;
        let in_root = |parent: Expr| self.kind.filter(|_| *owner == parent);
        let is_metadata = name == "metadata"
            && (schema.members.is_none() || field.reference().is_some_and(|id| **id == *OBJECT_META));
        Ok(match field.default.as_deref() {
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
            _ if is_metadata || is_own && is_required && !field.nullable => {
                self.guard = self.guard.and(expr.given());
                (Value::stored(expr, field), true.into())
            }
            _ if is_required && !field.nullable => {
                self.presumed.push(field);
                (Value::stored(expr, field), true.into())
            }
            _ => (Value::stored(expr.clone(), field), self.unless_known(expr.given())),
        })
    }
}
