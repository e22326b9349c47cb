//! Walks a rule's tree.

use base64::prelude::*;
use cel::common::ast::{self, EntryExpr, IdedExpr, LiteralValue};

use super::{
    refusal::{Result, refuse},
    value::{Scalar, Type, Value},
};
use crate::{
    base::limits,
    cel::Order,
    kcl::expr::{Expr, Node, Operator},
    model::{Definition, Model, Schema},
};

/// The server's own parser stops at 250.
const DEEPEST: usize = 250;

pub struct Translator<'m> {
    pub model: &'m Model,
    /// The innermost last.
    pub variables: Vec<(String, Value<'m>)>,
    /// Conditions that hold wherever the part being translated is evaluated.
    pub facts: Vec<Expr>,
    pub guard: Expr,
    pub presumed: Vec<&'m Schema>,
    pub kind: Option<&'m Definition>,
    depth: usize,
}

impl<'m> Translator<'m> {
    pub fn new(
        subject: &Expr,
        schema: &'m Schema,
        model: &'m Model,
        kind: Option<&'m Definition>,
        has_optional_old_self: bool,
    ) -> Self {
        let this = Value::stored(subject.clone(), schema);
        let old = has_optional_old_self.then(|| ("oldSelf".to_owned(), this.clone().optional(false.into())));
        let variables = [("self".to_owned(), this)].into_iter().chain(old).collect();
        Self { model, variables, facts: Vec::new(), guard: true.into(), presumed: Vec::new(), kind, depth: 0 }
    }

    pub fn evaluate(&mut self, tree: &IdedExpr) -> Result<Value<'m>> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return refuse("it nests too deeply");
        }
        let value = match &tree.expr {
            ast::Expr::Literal(value) => literal(value),
            ast::Expr::Ident(name) => self.identifier(name),
            ast::Expr::Select(select) => self.select(select),
            ast::Expr::Call(call) => self.call(call),
            ast::Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            ast::Expr::List(list) => self.list(list),
            ast::Expr::Map(map) => self.map(map),
            ast::Expr::Struct(_) | ast::Expr::Unspecified => refuse("it builds a message"),
        }?;
        self.depth -= 1;
        if [&value.expr, &value.ok, &value.present].iter().any(|part| part.size() > limits::CHECK_SIZE) {
            return refuse("its check would be too large");
        }
        Ok(value)
    }

    /// Translates a part that is evaluated only where `fact` holds.
    pub fn knowing<T>(&mut self, fact: &Expr, translate: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.facts.len();
        self.facts.extend(fact.conjuncts());
        let result = translate(self);
        self.facts.truncate(before);
        result
    }

    pub fn unless_known(&self, condition: Expr) -> Expr {
        if self.facts.iter().any(|fact| fact.is_small_and_equal(&condition)) { true.into() } else { condition }
    }

    pub fn variable(&self, name: &str) -> Option<&Value<'m>> {
        self.variables.iter().rev().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    fn identifier(&self, name: &str) -> Result<Value<'m>> {
        let type_name = match name {
            _ if let Some(value) = self.variable(name) => return Ok(value.clone()),
            "string" => "str",
            "int" | "uint" | "double" | "bool" | "bytes" | "list" | "map" | "null_type" | "type" => name,
            _ => return refuse(format!("{name} is not defined")),
        };
        Ok(Value::new(type_name, Scalar::Type))
    }

    fn list(&mut self, list: &ast::ListExpr) -> Result<Value<'m>> {
        let items: Vec<Value> = list.elements.iter().map(|item| self.evaluate(item)).collect::<Result<_>>()?;
        let unwrapped: Vec<(Value, Expr)> = items.iter().map(Value::unwrapped).collect();
        if items.iter().filter(|item| matches!(item.ty, Type::Optional(_))).count() != list.optional_indices.len() {
            return refuse("it makes a list of optionals");
        }
        let expr = if list.optional_indices.is_empty() {
            Expr::list(items.iter().map(|item| item.expr.bare()))
        } else {
            let parts = unwrapped.iter().map(|(item, present)| {
                present.choose(Expr::list([item.expr.bare()]), Expr::list::<Expr>([])).untyped()
            });
            parts.reduce(|all, part| all.binary(Operator::Add, part)).unwrap_or(Expr::list::<Expr>([]))
        };
        let ty = common_type(unwrapped.iter().map(|(item, _)| item))?;
        Ok(Value::new(expr, Type::list(ty)).strict_in(&items))
    }

    fn map(&mut self, map: &ast::MapExpr) -> Result<Value<'m>> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for entry in &map.entries {
            let EntryExpr::MapEntry(ast::MapEntryExpr { key, value, optional: false }) = &entry.expr else {
                return refuse("it makes a map with optional entries");
            };
            let key = self.evaluate(key)?;
            let Node::Str(key) = key.expr.node() else {
                return refuse("it makes a map whose keys are not constant strings");
            };
            keys.push(key.clone());
            values.push(self.evaluate(value)?);
        }
        if keys.iter().any(|key| key.starts_with('_')) {
            return refuse("it makes a map with a key that KCL hides");
        }
        let dict = Expr::from(Node::Dict(keys.into_iter().zip(values.iter().map(|value| value.expr.bare())).collect()));
        Ok(Value::new(dict.untyped(), Type::Map(common_type(&values)?.into())).strict_in(&values))
    }
}

/// One type for the items of a literal, or the branches of a conditional.
pub fn common_type<'v, 'm: 'v>(values: impl IntoIterator<Item = &'v Value<'m>>) -> Result<Type<'m>> {
    values.into_iter().try_fold(Type::Unknown, |common, value| merged(&common, &value.ty))
}

fn merged<'m>(a: &Type<'m>, b: &Type<'m>) -> Result<Type<'m>> {
    use Scalar::{Int, IntOrString, String};
    let loaded = |schema| Value::stored(Expr::name("_each"), schema);
    Ok(match (a, b) {
        (Type::Unknown, other) | (other, Type::Unknown) => other.clone(),
        (Type::Scalar(a), Type::Scalar(b)) if a == b => Type::Scalar(*a),
        (Type::Scalar(Int | String | IntOrString), Type::Scalar(Int | String | IntOrString)) => IntOrString.into(),
        (Type::Object(x), Type::Object(y)) if x.members == y.members => a.clone(),
        (Type::Stored(x), Type::Stored(y)) if x == y => a.clone(),
        // Only where reading the stored item takes no conversion.
        (Type::Stored(schema), other) | (other, Type::Stored(schema))
            if !schema.nullable && loaded(schema).expr.bare() == Expr::name("_each") =>
        {
            merged(&loaded(schema).ty, other)?
        }
        (Type::List(x, first), Type::List(y, second)) => {
            Type::List(merged(x, y)?.into(), if first == second { *first } else { Order::Fixed })
        }
        (Type::Map(x), Type::Map(y)) => Type::Map(merged(x, y)?.into()),
        (Type::Optional(x), Type::Optional(y)) => Type::Optional(merged(x, y)?.into()),
        _ => return refuse("it mixes values of different types"),
    })
}

fn literal<'m>(value: &LiteralValue) -> Result<Value<'m>> {
    Ok(match value {
        LiteralValue::Boolean(on) => Value::new(*on.inner(), Scalar::Bool),
        LiteralValue::Int(whole) => Value::new(*whole.inner(), Scalar::Int),
        LiteralValue::UInt(whole) if let Ok(whole) = i64::try_from(*whole.inner()) => Value::new(whole, Scalar::Uint),
        LiteralValue::Double(n) if let Some(n) = serde_json::Number::from_f64(*n.inner()) => {
            Value::new(&n, Scalar::Double)
        }
        LiteralValue::String(text) => Value::new(text.inner(), Scalar::String),
        LiteralValue::Bytes(bytes) => Value::new(BASE64_STANDARD.encode(bytes.inner()).as_str(), Scalar::Bytes),
        LiteralValue::Null => Value::new(Node::None, Scalar::Null),
        LiteralValue::UInt(_) | LiteralValue::Double(_) => {
            return refuse("it holds a number that is too large for KCL");
        }
    })
}
