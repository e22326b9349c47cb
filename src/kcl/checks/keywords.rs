//! One constraint to its test.

use serde_json::{Number, Value};

use super::{check::CheckList, checker::Checker, message::Evidence, place::Place};
use crate::{
    evaluate::re2,
    kcl::{
        expr::{Builtin, Expr, Loop, Node, Operator},
        runtime::Helper,
        types::{Form, defaults},
    },
    model::{ANY, Bound, Constraint, Format, Measure, Schema, Types},
};

impl<'m> Checker<'m> {
    /// `owner` is the schema that states the constraint.
    pub(super) fn of_constraint(&self, constraint: &'m Constraint, owner: &'m Schema, at: &Place<'m>) -> CheckList {
        if !constraint.applies_to().intersects(at.types()) || cannot_fail(constraint, at.declared) {
            return CheckList::default();
        }
        let (value, keyword) = (at.narrowed(), constraint.keyword());
        let mut evidence = Evidence::Value(constraint.applies_to());
        let condition = match constraint {
            _ if self.is_for_the_table(constraint, at) => return self.judged(constraint, at),
            Constraint::Enum(values) => return self.enumeration(values, &constraint.demand(), owner, at),
            Constraint::Format(Format::Int32) if at.types() == Types::INTEGER => {
                // The commonest check of all. Importing a helper would cost as much again, as would a longer guard.
                let fits = Node::Between(i32::MIN.into(), value, i32::MAX.into()).into();
                return CheckList::showing(evidence, fits, at, keyword, &constraint.demand()).guarded(&at.expr);
            }
            Constraint::Format(format) => {
                // These helpers pass what is absent or of another type, which spares the compiler a guard.
                let test = Helper::of_format(*format).of([at.expr.bare()]);
                return CheckList::showing(evidence, test, at, keyword, &constraint.demand());
            }
            Constraint::PropertyNames(names) => return at.each_key(|key| self.asserted(names, key)),
            Constraint::AllOf(parts) => return parts.iter().map(|part| self.asserted(part, at)).collect(),
            Constraint::Amended(part) => {
                let around = self.is_amending.replace(true);
                let list = self.asserted(part, at);
                self.is_amending.set(around);
                return list;
            }
            Constraint::AnyOf(_) | Constraint::OneOf(_) | Constraint::Not(_) => {
                return self.alternatives(constraint, at);
            }
            Constraint::Reference(_)
            | Constraint::Conditional(_)
            | Constraint::Tuple { .. }
            | Constraint::Patterned { .. }
            | Constraint::Contains { .. }
            | Constraint::Unevaluated { .. }
            | Constraint::Merged { .. } => return self.judged(constraint, at),
            Constraint::Rule(rule) => return self.rule(rule, owner, at),
            Constraint::Unsupported { reason, .. } => return CheckList::unenforced(at.subject(keyword), &**reason),

            Constraint::Range { bound, limit, exclusive } => {
                value.binary(comparison(*bound, *exclusive), self.limit(limit, at))
            }
            Constraint::MultipleOf(factor) => multiple_of(at, factor),
            Constraint::Size { bound, measure, limit } => {
                let size = size(at, *measure, *bound == Bound::Min && *limit == 1);
                if *measure == Measure::Items {
                    evidence = Evidence::Measure(size.clone());
                }
                size.binary(comparison(*bound, false), i64::try_from(*limit).unwrap_or(i64::MAX))
            }
            Constraint::Pattern(pattern) => match self.translated(pattern) {
                Ok(translated) => value.matches(translated),
                Err(reason) => return CheckList::unenforced(at.subject(keyword), reason),
            },
            Constraint::UniqueItems => {
                let items = Form::items(at.declared).unwrap_or(&ANY);
                if !items.secret && !items.types.intersects(Types::OBJECT | Types::ARRAY) {
                    evidence = Evidence::Parts(at.expr.bare());
                }
                unique_items(at, items)
            }
            Constraint::UniqueKeys(keys) => {
                let (all, is_secret) = list_keys(at, keys);
                if !is_secret {
                    evidence = Evidence::Parts(all.clone());
                }
                Builtin::IsUnique.of(all)
            }
        };
        CheckList::showing(evidence, condition, at, keyword, &constraint.demand())
            .guarded(&at.expr.given().and(at.is_of(constraint.applies_to())))
    }

    fn translated(&self, pattern: &str) -> Result<String, re2::Refusal> {
        // An overlay means what it would in a CRD.
        if self.dialect.has_ecma_patterns() && !self.is_amending.get() {
            re2::compile_ecma(pattern).and(re2::ecma_for_kcl(pattern))
        } else {
            re2::for_kcl(pattern)
        }
    }

    fn limit(&self, limit: &Number, at: &Place<'m>) -> Expr {
        match self.dialect.limit_for_integers(limit) {
            Some(whole) => at.is_of(Types::INTEGER).choose(whole, limit),
            None => limit.into(),
        }
    }

    fn enumeration(&self, values: &'m [Value], text: &str, owner: &Schema, at: &Place<'m>) -> CheckList {
        let mut list = CheckList::default();
        if self.dialect.enum_refuses_null() && owner.nullable {
            list.add(CheckList::check(at.expr.binary(Operator::Ne, Node::None), at, "enum", text));
        }
        if Form::of(at.declared) != Form::Literals || at.declared.enumeration() != Some(values) {
            let holds_objects = values.iter().any(|value| value.is_object() || value.is_array());
            let value = if holds_objects { defaults::plain(at.expr.clone(), at.declared) } else { at.expr.clone() };
            let empty = (self.dialect.has_zero_values() && !self.is_amending.get() && at.types() == Types::STRING)
                .then(|| Value::from(""));
            let empty = empty.filter(|empty| !values.contains(empty));
            let is_listed =
                value.binary(Operator::In, Expr::list(values.iter().filter(|value| !value.is_null()).chain(&empty)));
            list.add(
                CheckList::showing(Evidence::Value(Types::ALL), is_listed, at, "enum", text).guarded(&at.expr.given()),
            );
        }
        list
    }
}

/// Each check costs every program that imports the package, whether it is used or not.
fn cannot_fail(constraint: &Constraint, declared: &Schema) -> bool {
    let is_bounded = |side: Bound| {
        declared.constraints.iter().any(|other| match other {
            Constraint::Range { bound, limit, .. } => *bound == side && is_int32(limit),
            Constraint::Enum(values) => values.iter().all(|value| value.as_number().is_some_and(is_int32)),
            _ => false,
        })
    };
    match constraint {
        Constraint::Size { bound: Bound::Min, limit: 0, .. } => true,
        Constraint::Size { bound, measure: Measure::Characters, limit } => declared.enumeration().is_some_and(|all| {
            let mut lengths = all.iter().filter_map(Value::as_str).map(|text| text.chars().count() as u64);
            lengths.all(|length| if *bound == Bound::Min { length >= *limit } else { length <= *limit })
        }),
        Constraint::Format(Format::Int32) => is_bounded(Bound::Min) && is_bounded(Bound::Max),
        _ => false,
    }
}

fn is_int32(number: &Number) -> bool {
    number.as_i64().is_some_and(|n| i32::try_from(n).is_ok())
}

fn comparison(bound: Bound, exclusive: bool) -> Operator {
    match (bound, exclusive) {
        (Bound::Min, false) => Operator::Ge,
        (Bound::Min, true) => Operator::Gt,
        (Bound::Max, false) => Operator::Le,
        (Bound::Max, true) => Operator::Lt,
    }
}

fn multiple_of(at: &Place, factor: &Number) -> Expr {
    match factor.as_i64() {
        Some(whole) if !at.types().contains(Types::NUMBER) => {
            at.narrowed().binary(Operator::Modulo, whole).binary(Operator::Eq, 0)
        }
        _ => Helper::IsMultiple.of([at.expr.clone(), factor.into()]),
    }
}

/// `is_emptiness` holds if all that matters is whether it is zero.
fn size(at: &Place, measure: Measure, is_emptiness: bool) -> Expr {
    match (measure, at.record()) {
        // `len` counts bytes, which only agrees with characters on whether there are any.
        (Measure::Characters, _) if is_emptiness => Builtin::Len.of(at.narrowed()),
        (Measure::Characters, _) => Builtin::Len.of(at.narrowed().method("chars", [])),
        (Measure::Bytes, _) => Builtin::Len.of(at.narrowed()),
        (Measure::Items, _) => Builtin::Len.of(at.narrowed()),
        (Measure::Properties, Some(record)) => {
            let declared = || record.object.properties.keys().map(String::as_str);
            let mut size = Expr::count(declared().map(|name| at.field(name).is_present()));
            if record.is_open() {
                let key = Expr::name("_name");
                let others = Loop::new(&["_name"], at.keys(), key.binary(Operator::NotIn, Expr::list(declared())));
                size = size.binary(Operator::Add, Builtin::Len.of(others.collect(key)));
            }
            size
        }
        (Measure::Properties, _) => Builtin::Len.of(at.keys()),
    }
}

fn unique_items(at: &Place, items: &Schema) -> Expr {
    match items.types {
        Types::STRING | Types::INTEGER | Types::BOOLEAN if items.default.is_none() => {
            Builtin::IsUnique.of(at.narrowed())
        }
        _ => Helper::IsUnique.of([defaults::plain_each(at.expr.clone(), items)]),
    }
}

/// The keys of a list's items, and whether one of them is secret.
fn list_keys(at: &Place, keys: &[String]) -> (Expr, bool) {
    let item = at.element("_item", Form::items(at.declared));
    let each = Loop::new(&[&at.variable("_item")], at.narrowed(), item.expr.given().and(item.is_of(Types::OBJECT)));
    let fields: Vec<Place> = keys.iter().map(|key| item.defaulted_field(key)).collect();
    let key = if let [only] = &fields[..] {
        only.expr.clone()
    } else {
        Expr::list(fields.iter().map(|one| one.expr.clone()))
    };
    (each.collect(key), fields.iter().any(|field| field.is_secret))
}
