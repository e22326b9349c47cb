//! A CEL value in KCL: its type, how it is represented, and when it is an error.

use std::rc::Rc;

use super::refusal::{Result, refuse};
use crate::{
    cel::{Container, Order, Text},
    kcl::{
        expr::{Builtin, Expr, Loop, Operator},
        runtime::Helper,
        types::{Form, defaults},
    },
    model::{Constraint, Format, Schema, Types},
};

/// CEL's scalar types. The KCL helpers say how a type without a counterpart in KCL is represented.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Null,
    /// Represented by the name that KCL's `typeof` gives.
    Type,
    IntOrString,
    Duration,
    Timestamp,
    Quantity,
    Url,
    Ip,
    Cidr,
    Semver,
    /// One of `format.dns1123Label()` and its like.
    NamedFormat,
}

#[derive(Debug, Clone)]
pub enum Type<'m> {
    Scalar(Scalar),
    Object(&'m Schema),
    List(Rc<Type<'m>>, Order),
    Map(Rc<Type<'m>>),
    Optional(Rc<Type<'m>>),
    /// An item or a map's value as it stands in the object. It gets its type when it is read.
    Stored(&'m Schema),
    /// The items of an empty literal, or a value that we cannot compute.
    Unknown,
}

#[derive(Debug, Clone)]
pub struct Value<'m> {
    /// Safe to evaluate only where `ok` and `present` hold.
    pub expr: Expr,
    pub ty: Type<'m>,
    /// The condition under which CEL gives a value rather than an error. Always safe to evaluate.
    pub ok: Expr,
    /// For an optional, whether it has a value. Safe where `ok` holds.
    pub present: Expr,
    /// For a condition that may be an error, a shorter way to say `ok and expr` and `ok and not expr`.
    truth: Option<Truth>,
}

/// Both are always safe to evaluate. Where neither holds, the condition is an error.
#[derive(Debug, Clone)]
pub struct Truth {
    pub when_true: Expr,
    pub when_false: Expr,
}

impl Truth {
    pub fn flipped(self) -> Self {
        Self { when_true: self.when_false, when_false: self.when_true }
    }
}

impl From<Truth> for Value<'_> {
    fn from(truth: Truth) -> Self {
        let ok = truth.when_true.or(truth.when_false.clone());
        Self { truth: Some(truth.clone()), ..Self::new(truth.when_true, Scalar::Bool).only_if(ok) }
    }
}

impl From<Scalar> for Type<'_> {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl Type<'_> {
    pub fn list(items: impl Into<Self>) -> Self {
        Self::List(Rc::new(items.into()), Order::Fixed)
    }
}

impl<'m> Value<'m> {
    pub fn new(expr: impl Into<Expr>, ty: impl Into<Type<'m>>) -> Self {
        Self { expr: expr.into(), ty: ty.into(), ok: true.into(), present: true.into(), truth: None }
    }

    /// `condition` is tested before the value's own.
    pub fn only_if(self, condition: Expr) -> Self {
        if condition.is(true) { self } else { Self { ok: condition.and(self.ok), truth: None, ..self } }
    }

    /// A result that is an error if any of its inputs is.
    pub fn strict_in<'v>(self, inputs: impl IntoIterator<Item = &'v Self>) -> Self
    where
        'm: 'v,
    {
        self.only_if(Expr::all(inputs.into_iter().map(|input| input.ok.clone())))
    }

    pub fn optional(self, present: Expr) -> Self {
        Self { ty: Type::Optional(self.ty.into()), present, truth: None, ..self }
    }

    /// The value inside an optional, and whether there is one. Any other value is always there.
    pub fn unwrapped(&self) -> (Self, Expr) {
        let ty = if let Type::Optional(inner) = &self.ty { Type::clone(inner) } else { self.ty.clone() };
        (Self::new(self.expr.clone(), ty), self.present.clone())
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Type::Scalar(scalar) = self.ty { Some(scalar) } else { None }
    }

    pub fn is(&self, scalar: Scalar) -> bool {
        self.scalar() == Some(scalar)
    }

    pub fn truth(&self) -> Result<Truth> {
        if !self.is(Scalar::Bool) {
            return refuse("a value that is not a boolean stands as a condition");
        }
        let plain = || Truth { when_true: self.ok.and(self.expr.bare()), when_false: self.ok.and(!self.expr.bare()) };
        Ok(self.truth.clone().unwrap_or_else(plain))
    }

    /// A value of the object, as CEL sees it.
    pub fn stored(expr: Expr, schema: &'m Schema) -> Self {
        let expr = if matches!(Form::of(schema), Form::Union | Form::Literals) { expr.untyped() } else { expr };
        let parsed = |helper: Helper, scalar| Self::new(helper.of([expr.bare()]), scalar);
        let ty = match schema.types {
            Types::STRING => match Text::of(schema) {
                Text::Duration => return parsed(Helper::StoredDuration, Scalar::Duration),
                Text::Timestamp => {
                    return parsed(Helper::Timestamp, Scalar::Timestamp).only_if(Helper::IsUpperCase.of([expr.bare()]));
                }
                Text::Bytes => Scalar::Bytes.into(),
                Text::String => Scalar::String.into(),
            },
            Types::BOOLEAN => Scalar::Bool.into(),
            Types::INTEGER => Scalar::Int.into(),
            Types::NUMBER => Scalar::Double.into(),
            // A quantity can only be read through `string()`, which suits its fractions too.
            types if types == Types::INT_OR_STRING || types == Types::NUMBER | Types::STRING => {
                Scalar::IntOrString.into()
            }
            _ => match Container::of(schema) {
                Some(Container::List(items)) => {
                    Type::List(Rc::new(items.map_or(Type::Unknown, Type::Stored)), Order::of(schema))
                }
                Some(Container::Map(values)) => Type::Map(Rc::new(Type::Stored(values))),
                Some(Container::Record) => Type::Object(schema),
                None => Type::Unknown,
            },
        };
        Self::new(expr, ty)
    }

    /// An item of a list, or a value of a map, whose items have this type.
    pub fn element(expr: Expr, ty: &Type<'m>) -> Result<Self> {
        match ty {
            Type::Stored(schema) if schema.nullable => refuse("it reads items that may be null"),
            Type::Stored(schema) => Ok(Self::stored(expr, schema)),
            // KCL's type checker may know a computed item as a literal or a union.
            Type::Scalar(Scalar::String | Scalar::IntOrString) => Ok(Self::new(expr.untyped(), ty.clone())),
            _ => Ok(Self::new(expr, ty.clone())),
        }
    }

    /// A list whose items are as CEL sees them, and their type.
    pub fn items(&self) -> Result<(Expr, Type<'m>)> {
        let Type::List(ty, _) = &self.ty else { return refuse("a value that is not a list is used as one") };
        let item = Self::element(Expr::name("_each"), ty)?;
        if item.expr.bare() == Expr::name("_each") {
            return Ok((self.expr.clone(), item.ty));
        }
        Ok((Loop::new(&["_each"], self.expr.clone(), true.into()).collect(item.expr), item.ty))
    }

    /// An expression for which KCL's `==` and `<` mean what CEL's do.
    pub fn comparable(&self) -> Result<Expr> {
        Ok(match &self.ty {
            Type::Scalar(Scalar::Quantity) => Helper::Amount.of([self.expr.clone()]),
            Type::Scalar(_) => self.expr.bare(),
            Type::Object(schema) if has_own_equality(schema) => return refuse(OWN_EQUALITY),
            Type::Map(inner)
                if let Type::Stored(schema) = **inner
                    && (schema.nullable || has_own_equality(schema)) =>
            {
                return refuse(OWN_EQUALITY);
            }
            Type::List(..) => match self.items()? {
                (_, Type::Scalar(Scalar::Quantity)) => return refuse(OWN_EQUALITY),
                (list, Type::Scalar(_) | Type::Unknown) => list,
                (_, Type::Object(schema)) if has_own_equality(schema) => return refuse(OWN_EQUALITY),
                (list, Type::Object(schema)) => defaults::plain_each(list, schema),
                (list, inner) => Self::new(list.clone(), inner).comparable().map(|_| Helper::Plain.of([list]))?,
            },
            Type::Object(schema) => defaults::plain(self.expr.clone(), schema),
            Type::Map(inner) if let Type::Stored(schema) = **inner => defaults::plain_each(self.expr.clone(), schema),
            Type::Map(_) => Helper::Plain.of([self.expr.clone()]),
            Type::Optional(_) => {
                self.present.choose(Expr::list([self.unwrapped().0.comparable()?]), Expr::list::<Expr>([]))
            }
            Type::Stored(_) | Type::Unknown => return refuse("it compares a value of unknown type"),
        })
    }

    /// The keys of a map that the server sees.
    pub fn keys(&self) -> Expr {
        Helper::Keys.of([self.expr.bare(), self.keeps_null().into()])
    }

    pub fn keeps_null(&self) -> bool {
        matches!(&self.ty, Type::Map(values) if matches!(**values, Type::Stored(schema) if schema.nullable))
    }

    /// Whether an int-or-string holds a value of this type.
    pub fn holds(&self, scalar: Scalar) -> Expr {
        Builtin::TypeOf.of(self.expr.bare()).binary(Operator::Eq, if scalar == Scalar::String { "str" } else { "int" })
    }
}

const OWN_EQUALITY: &str = "it compares values whose parts have an equality of their own";

/// Whether two values can be equal in CEL and differ as plain data.
fn has_own_equality(schema: &Schema) -> bool {
    let is_parsed = |one: &Constraint| matches!(one, Constraint::Format(Format::Duration | Format::DateTime));
    Order::of(schema) != Order::Fixed
        || schema.constraints.iter().any(is_parsed)
        // To a rule, a null differs from a field that is absent.
        || schema.children().any(|part| part.nullable || has_own_equality(part))
}
