//! One constraint to its test.

use serde_json::{Number, Value};

use super::{Checker, Demands, Evidence, Place};
use crate::{
    kcl::{
        defaults,
        expr::{Builtin, Expr, Loop, Node, Operator},
        support::Helper,
        types::Form,
    },
    model::{ANY, Bound, Constraint, Dialect, Format, Measure, Schema, Types},
    re2, text,
};

impl<'m> Checker<'m> {
    /// `owner` is the schema that states the constraint.
    pub(super) fn of_constraint(&self, constraint: &'m Constraint, owner: &'m Schema, at: &Place<'m>) -> Demands {
        if !constraint.applies_to().overlaps(at.types()) || cannot_fail(constraint, at.declared) {
            return Demands::default();
        }
        let (value, keyword) = (at.narrowed(), constraint.keyword());
        let mut evidence = Evidence::Value(constraint.applies_to());
        let (condition, text) = match constraint {
            Constraint::Enum(values) => return self.enumeration(values, owner, at),
            Constraint::Format(Format::Int32) if at.types() == Types::INTEGER => {
                // The commonest check of all. Importing a helper would cost as much again, as would a longer guard.
                let fits = Node::Between(i32::MIN.into(), value, i32::MAX.into()).into();
                return Demands::showing(evidence, fits, at, keyword, &format_test(Format::Int32).1).guarded(&at.expr);
            }
            Constraint::Format(format) => {
                // These helpers pass what is absent or of another type, which spares the compiler a guard.
                let (helper, text) = format_test(*format);
                return Demands::showing(evidence, helper.of([at.expr.bare()]), at, keyword, &text);
            }
            Constraint::PropertyNames(names) => return at.each_key(|key| self.asserted(names, key)),
            Constraint::AllOf(parts) => return parts.iter().map(|part| self.asserted(part, at)).collect(),
            Constraint::AnyOf(_) | Constraint::OneOf(_) | Constraint::Not(_) => {
                return self.alternatives(constraint, at);
            }
            Constraint::Rule(rule) => return self.rule(rule, owner, at),
            Constraint::Unsupported { reason, .. } => return Demands::unenforced(at.subject(keyword), *reason),

            Constraint::Range { bound, limit, exclusive } => {
                let (operator, words) = comparison(*bound, *exclusive);
                (value.binary(operator, self.limit(limit, at)), format!("must be {words} {limit}"))
            }
            Constraint::MultipleOf(factor) => (multiple_of(at, factor), format!("must be a multiple of {factor}")),
            Constraint::Size { bound, measure, limit } => {
                let (size, unit) = size(at, *measure, *bound == Bound::Min && *limit == 1);
                if *measure == Measure::Items {
                    evidence = Evidence::Measure(size.clone());
                }
                let (operator, words) = comparison(*bound, false);
                let count = text::count(usize::try_from(*limit).unwrap_or(usize::MAX), unit);
                (size.binary(operator, i64::try_from(*limit).unwrap_or(i64::MAX)), format!("must have {words} {count}"))
            }
            Constraint::Pattern(pattern) => match re2::for_kcl(pattern) {
                Ok(translated) => (value.matches(translated), format!("must match {}", text::shortened(pattern, 200))),
                Err(reason) => return Demands::unenforced(at.subject(keyword), reason),
            },
            Constraint::UniqueItems => {
                let items = Form::items(at.declared).unwrap_or(&ANY);
                if !items.secret && !items.types.overlaps(Types::OBJECT | Types::ARRAY) {
                    evidence = Evidence::Parts(at.expr.bare());
                }
                (unique_items(at, items), "must not hold duplicates".to_owned())
            }
            Constraint::UniqueKeys(keys) => {
                let (all, is_secret) = list_keys(at, keys);
                if !is_secret {
                    evidence = Evidence::Parts(all.clone());
                }
                (Builtin::IsUnique.of(all), format!("must not hold two items with the same {}", keys.join(" and ")))
            }
        };
        Demands::showing(evidence, condition, at, keyword, &text)
            .guarded(&at.expr.given().and(at.is_of(constraint.applies_to())))
    }

    /// The server cuts the fraction off a bound before it compares an integer with it.
    fn limit(&self, limit: &Number, at: &Place<'m>) -> Expr {
        match limit.as_f64().filter(|n| self.dialect == Dialect::Custom && n.fract() != 0.0) {
            Some(fractional) => at.is_of(Types::INTEGER).choose(fractional as i64, limit),
            None => limit.into(),
        }
    }

    fn enumeration(&self, values: &'m [Value], owner: &Schema, at: &Place<'m>) -> Demands {
        let listed: Vec<String> = values.iter().map(|value| text::shortened(&value.to_string(), 60)).collect();
        let text = format!("must be one of {}", text::some_of(&listed, 12));
        let mut demands = Demands::default();
        // The server refuses null wherever there is an enum, even one that lists it.
        if self.dialect == Dialect::Custom && owner.nullable {
            demands.add(Demands::check(at.expr.binary(Operator::Ne, Node::None), at, "enum", &text));
        }
        if Form::of(at.declared) != Form::Literals || at.declared.enumeration() != Some(values) {
            let holds_objects = values.iter().any(|value| value.is_object() || value.is_array());
            let value = if holds_objects { defaults::plain(at.expr.clone(), at.declared) } else { at.expr.clone() };
            // Go cannot tell an empty string from an absent one.
            let empty = (self.dialect == Dialect::BuiltIn && at.types() == Types::STRING).then(|| Value::from(""));
            let empty = empty.filter(|empty| !values.contains(empty));
            let is_listed =
                value.binary(Operator::In, Expr::list(values.iter().filter(|value| !value.is_null()).chain(&empty)));
            demands.add(
                Demands::showing(Evidence::Value(Types::ALL), is_listed, at, "enum", &text).guarded(&at.expr.given()),
            );
        }
        demands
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

fn comparison(bound: Bound, exclusive: bool) -> (Operator, &'static str) {
    match (bound, exclusive) {
        (Bound::Min, false) => (Operator::Ge, "at least"),
        (Bound::Min, true) => (Operator::Gt, "greater than"),
        (Bound::Max, false) => (Operator::Le, "at most"),
        (Bound::Max, true) => (Operator::Lt, "less than"),
    }
}

fn multiple_of(at: &Place, factor: &Number) -> Expr {
    match factor.as_i64() {
        Some(whole) if !at.types().contains(Types::NUMBER) => {
            at.narrowed().binary(Operator::Modulo, whole).binary(Operator::Eq, 0)
        }
        _ => Helper("is_multiple").of([at.expr.clone(), factor.into()]),
    }
}

/// The size and its unit. `is_emptiness` holds if all that matters is whether it is zero.
fn size(at: &Place, measure: Measure, is_emptiness: bool) -> (Expr, &'static str) {
    match (measure, at.record()) {
        // `len` counts bytes, which only agrees with characters on whether there are any.
        (Measure::Characters, _) if is_emptiness => (Builtin::Len.of(at.narrowed()), "character"),
        (Measure::Characters, _) => (Builtin::Len.of(at.narrowed().method("chars", [])), "character"),
        (Measure::Bytes, _) => (Builtin::Len.of(at.narrowed()), "byte"),
        (Measure::Items, _) => (Builtin::Len.of(at.narrowed()), "item"),
        (Measure::Properties, Some(record)) => {
            let declared = || record.object.properties.keys().map(String::as_str);
            let mut size = Expr::count(declared().map(|name| at.field(name).is_present()));
            if record.is_open() {
                let key = Expr::name("_name");
                let others = Loop::new(&["_name"], at.keys(), key.binary(Operator::NotIn, Expr::list(declared())));
                size = size.binary(Operator::Add, Builtin::Len.of(others.collect(key)));
            }
            (size, "field")
        }
        (Measure::Properties, _) => (Builtin::Len.of(at.keys()), "field"),
    }
}

fn unique_items(at: &Place, items: &Schema) -> Expr {
    match items.types {
        Types::STRING | Types::INTEGER | Types::BOOLEAN if items.default.is_none() => {
            Builtin::IsUnique.of(at.narrowed())
        }
        _ => Helper("is_unique").of([defaults::plain_each(at.expr.clone(), items)]),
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

pub fn format_test(format: Format) -> (Helper, String) {
    let helper = match format {
        Format::Int32 => return (Helper("is_int32"), "must fit in 32 bits".to_owned()),
        Format::Quantity => return (Helper("is_quantity"), "must be a quantity, such as 500m or 2Gi".to_owned()),
        Format::GoBytes => "is_base64",
        Format::GoTime => "is_rfc3339",
        Format::BsonObjectId => "is_bson_object_id",
        Format::Byte => "is_byte",
        Format::Cidr => "is_cidr",
        Format::CreditCard => "is_credit_card",
        Format::Date => "is_date",
        Format::DateTime => "is_date_time",
        Format::Duration => "is_duration",
        Format::Email => "is_email",
        Format::HexColor => "is_hex_color",
        Format::Hostname => "is_hostname",
        Format::Ipv4 => "is_ipv4",
        Format::Ipv6 => "is_ipv6",
        Format::Isbn => "is_isbn",
        Format::Isbn10 => "is_isbn10",
        Format::Isbn13 => "is_isbn13",
        Format::Mac => "is_mac",
        Format::RgbColor => "is_rgb_color",
        Format::Ssn => "is_ssn",
        Format::Uri => "is_uri",
        Format::Uuid => "is_uuid",
        Format::Uuid3 => "is_uuid3",
        Format::Uuid4 => "is_uuid4",
        Format::Uuid5 => "is_uuid5",
    };
    (Helper(helper), format!("must be a valid {}", format.name()))
}
