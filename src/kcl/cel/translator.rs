//! Walks a rule's tree, and translates its variables and literals. The other files add methods for the rest.

use base64::prelude::*;

use super::{
    refusal::{Result, refuse},
    value::{Scalar, Type, Value},
};
use crate::{
    base::limits,
    cel::{Expression, Invalid, Kind, ListItem, Literal, MapEntry, Order, TypeName, Variable},
    kcl::expr::{Expr, Node, Operator},
    model::{Definition, Model, Schema},
};

/// A variable's name in the rule, and its translation.
pub type Binding<'m> = (String, Value<'m>);

pub struct Translator<'m> {
    pub model: &'m Model,
    /// The variables of the environment, in its order.
    pub globals: Vec<Binding<'m>>,
    /// The variables of the enclosing macros, the outermost first.
    pub locals: Vec<Binding<'m>>,
    /// Conditions that hold wherever the part being translated is evaluated.
    pub facts: Vec<Expr>,
    /// The condition under which the check applies at all. See `Translation::guard`.
    pub guard: Expr,
    /// The required fields that have been read without a test for their presence.
    pub presumed: Vec<&'m Schema>,
    /// The kind, if the check stands in the schema of a kind's root.
    pub kind: Option<&'m Definition>,
}

impl<'m> Translator<'m> {
    pub fn new(globals: Vec<Binding<'m>>, model: &'m Model, kind: Option<&'m Definition>) -> Self {
        Self { model, globals, locals: Vec::new(), facts: Vec::new(), guard: true.into(), presumed: Vec::new(), kind }
    }

    pub fn evaluate(&mut self, expression: &Expression<'m>) -> Result<Value<'m>> {
        let value = match &expression.kind {
            Kind::Literal(value) => literal(value),
            Kind::TypeName(name) => type_value(*name),
            Kind::NamedFormat(format) => Ok(Value::new(<&str>::from(format), Scalar::NamedFormat)),
            Kind::Variable(variable) => self.variable(*variable),
            Kind::Select(select) => self.select(select),
            Kind::Index { owner, key, access } => self.index(owner, key, *access),
            Kind::Not(operand) => self.not(operand),
            Kind::Negate(operand) => self.negate(operand),
            Kind::And(left, right) => self.junction(false, left, right),
            Kind::Or(left, right) => self.junction(true, left, right),
            Kind::Conditional { condition, then, otherwise } => self.conditional(condition, then, otherwise),
            Kind::Binary(operator, left, right) => self.binary(*operator, left, right),
            Kind::Fallback { optional, fallback, .. } => self.fallback(optional, fallback),
            Kind::OptionalMap(map) => self.optional_map(map),
            Kind::Comprehension(comprehension) => self.comprehension(comprehension),
            Kind::List(items) => self.list(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Call(call) => self.call(call),
            Kind::Invalid(Invalid::UnknownFunction(name), arguments) => self.unknown_call(name, arguments),
            Kind::Invalid(reason, _) => refuse(reason.to_string()),
        }?;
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

    /// The condition, or `True` if it is among the facts.
    pub fn unless_known(&self, condition: Expr) -> Expr {
        if self.facts.iter().any(|fact| fact.is_small_and_equal(&condition)) { true.into() } else { condition }
    }

    fn variable(&self, variable: Variable) -> Result<Value<'m>> {
        let binding = match variable {
            Variable::Global(position) => self.globals.get(position),
            Variable::Local(position) => self.locals.get(position),
        };
        match binding {
            Some((_, value)) => Ok(value.clone()),
            None => refuse("it reads a variable that has no value in KCL"),
        }
    }

    fn list(&mut self, list: &[ListItem<'m>]) -> Result<Value<'m>> {
        let items: Vec<Value> = list.iter().map(|item| self.evaluate(&item.value)).collect::<Result<_>>()?;
        let marked_count = list.iter().filter(|item| item.is_optional).count();
        let unwrapped: Vec<(Value, Expr)> = items.iter().map(Value::unwrapped).collect();
        if items.iter().filter(|item| matches!(item.ty, Type::Optional(_))).count() != marked_count {
            return refuse("it makes a list of optionals");
        }
        let expr = if marked_count == 0 {
            Expr::list(items.iter().map(|item| item.expr.bare()))
        } else {
            // Each item becomes a list of one or none, and these are added up.
            let parts = unwrapped.iter().map(|(item, present)| {
                present.choose(Expr::list([item.expr.bare()]), Expr::list::<Expr>([])).untyped()
            });
            parts.reduce(|all, part| all.binary(Operator::Add, part)).unwrap_or(Expr::list::<Expr>([]))
        };
        let ty = common_type(unwrapped.iter().map(|(item, _)| item))?;
        Ok(Value::new(expr, Type::list(ty)).strict_in(&items))
    }

    fn map(&mut self, entries: &[MapEntry<'m>]) -> Result<Value<'m>> {
        let mut keys = Vec::new();
        let mut values = Vec::new();
        for entry in entries {
            if entry.is_optional {
                return refuse("it makes a map with optional entries");
            }
            let key = self.evaluate(&entry.key)?;
            let Node::Str(key) = key.expr.node() else {
                return refuse("it makes a map whose keys are not constant strings");
            };
            keys.push(key.clone());
            values.push(self.evaluate(&entry.value)?);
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

/// A type is represented by its name, in the spelling of KCL's `typeof`.
fn type_value<'m>(name: TypeName) -> Result<Value<'m>> {
    match name {
        TypeName::String => Ok(Value::new("str", Scalar::Type)),
        TypeName::OptionalType | TypeName::Duration | TypeName::Timestamp | TypeName::Ip | TypeName::Cidr => {
            refuse(format!("{} is not defined", <&str>::from(name)))
        }
        _ => Ok(Value::new(<&str>::from(name), Scalar::Type)),
    }
}

fn literal<'m>(value: &Literal) -> Result<Value<'m>> {
    Ok(match value {
        Literal::Bool(value) => Value::new(*value, Scalar::Bool),
        Literal::Int(value) => Value::new(*value, Scalar::Int),
        Literal::Uint(value) if let Ok(value) = i64::try_from(*value) => Value::new(value, Scalar::Uint),
        Literal::Double(value) if let Some(number) = serde_json::Number::from_f64(*value) => {
            Value::new(&number, Scalar::Double)
        }
        Literal::String(text) => Value::new(text.as_str(), Scalar::String),
        Literal::Bytes(bytes) => Value::new(BASE64_STANDARD.encode(bytes).as_str(), Scalar::Bytes),
        Literal::Null => Value::new(Node::None, Scalar::Null),
        Literal::Uint(_) | Literal::Double(_) => return refuse("it holds a number that is too large for KCL"),
    })
}
