//! The functions on scalars, as a table. A method's receiver is its first parameter.

use std::fmt::Display;

use strum::VariantNames;

use super::{
    refusal::{Result, refuse},
    translator::Translator,
    value::{Scalar, Type, Value},
};
use crate::{
    cel::{self, Function as F},
    kcl::{
        expr::{Builtin, Expr, Node, Operator},
        runtime::Helper,
    },
};

use Helper as H;
use How::{Call, Checked, Compare, Converted, Identity, Method, Part};
use Scalar::{
    Bool, Bytes, Cidr, Double, Duration, Int, IntOrString, Ip, NamedFormat, Quantity, Semver, String, Timestamp, Uint,
    Url,
};

/// How an overload is written in KCL.
#[derive(Clone, Copy)]
enum How {
    /// The argument itself.
    Identity,
    /// A method of KCL's strings.
    Method(&'static str),
    Call(Helper),
    /// A helper, and the one that says whether its arguments are valid.
    Checked(Helper, Helper),
    /// An entry of the dict that a helper returns.
    Part(Helper, &'static str),
    Compare(Operator),
    /// A helper whose last argument is first converted, by a helper and its test.
    Converted(Helper, Helper, Helper),
}

/// Each overload: the function, the types of its parameters and of its result, and its translation.
#[rustfmt::skip]
const FUNCTIONS: &[(F, &[Scalar], Scalar, How)] = &[
    (F::Int, &[Int], Int, Identity),
    (F::Int, &[Uint], Int, Identity),
    (F::Int, &[Double], Int, Checked(H::Whole, H::FitsInt)),
    (F::Int, &[String], Int, Checked(H::Whole, H::IsWhole)),
    (F::Int, &[IntOrString], Int, Checked(H::Whole, H::IsWhole)),
    (F::Int, &[Timestamp], Int, Part(H::Calendar, "unix")),
    (F::Uint, &[Uint], Uint, Identity),
    (F::Uint, &[Int], Uint, Checked(H::Whole, H::IsNatural)),
    (F::Uint, &[Double], Uint, Checked(H::Whole, H::IsNatural)),
    (F::Uint, &[String], Uint, Checked(H::Whole, H::IsNatural)),
    (F::Double, &[Double], Double, Identity),
    (F::Double, &[Int], Double, Call(H::BuiltinFloat)),
    (F::Double, &[Uint], Double, Call(H::BuiltinFloat)),
    (F::Double, &[String], Double, Checked(H::Double, H::IsDouble)),
    (F::Double, &[IntOrString], Double, Checked(H::Double, H::IsDouble)),
    (F::Bool, &[Bool], Bool, Identity),
    (F::Bool, &[String], Bool, Checked(H::IsTrue, H::IsBool)),
    (F::String, &[String], String, Identity),
    (F::String, &[Int], String, Call(H::Text)),
    (F::String, &[Uint], String, Call(H::Text)),
    (F::String, &[Bool], String, Call(H::Text)),
    (F::String, &[IntOrString], String, Call(H::Text)),
    (F::String, &[Ip], String, Call(H::IpText)),
    (F::String, &[Cidr], String, Call(H::CidrText)),
    (F::String, &[Duration], String, Call(H::DurationText)),
    (F::Bytes, &[String], Bytes, Call(H::Bytes)),
    (F::Size, &[Bytes], Int, Call(H::ByteCount)),

    (F::StartsWith, &[String, String], Bool, Method("startswith")),
    (F::EndsWith, &[String, String], Bool, Method("endswith")),
    (F::Trim, &[String], String, Method("strip")),
    (F::Replace, &[String, String, String], String, Method("replace")),
    (F::Replace, &[String, String, String, Int], String, Call(H::ReplaceSome)),
    (F::LowerAscii, &[String], String, Call(H::LowerAscii)),
    (F::UpperAscii, &[String], String, Call(H::UpperAscii)),
    (F::CharAt, &[String, Int], String, Checked(H::CharAt, H::IsOffset)),
    (F::Substring, &[String, Int], String, Checked(H::Tail, H::IsOffset)),
    (F::Substring, &[String, Int, Int], String, Checked(H::Substring, H::IsSubstring)),
    (F::IndexOf, &[String, String], Int, Call(H::IndexOf)),
    (F::IndexOf, &[String, String, Int], Int, Checked(H::IndexFrom, H::CanSearch)),
    (F::LastIndexOf, &[String, String], Int, Call(H::LastIndexOf)),
    (F::LastIndexOf, &[String, String, Int], Int, Checked(H::LastIndexFrom, H::CanSearch)),
    (F::StringsQuote, &[String], String, Call(H::Quote)),

    (F::Duration, &[Duration], Duration, Identity),
    (F::Duration, &[String], Duration, Checked(H::Duration, H::IsGoDuration)),
    (F::GetHours, &[Duration], Int, Part(H::InUnits, "hours")),
    (F::GetMinutes, &[Duration], Int, Part(H::InUnits, "minutes")),
    (F::GetSeconds, &[Duration], Int, Part(H::InUnits, "seconds")),
    (F::GetMilliseconds, &[Duration], Int, Part(H::InUnits, "milliseconds")),
    (F::Timestamp, &[Timestamp], Timestamp, Identity),
    (F::Timestamp, &[String], Timestamp, Checked(H::Timestamp, H::IsTimestamp)),
    (F::Timestamp, &[Int], Timestamp, Call(H::FromUnix)),
    (F::GetFullYear, &[Timestamp], Int, Part(H::Calendar, "year")),
    (F::GetMonth, &[Timestamp], Int, Part(H::Calendar, "month")),
    (F::GetDate, &[Timestamp], Int, Part(H::Calendar, "date")),
    (F::GetDayOfMonth, &[Timestamp], Int, Part(H::Calendar, "day_of_month")),
    (F::GetDayOfWeek, &[Timestamp], Int, Part(H::Calendar, "day_of_week")),
    (F::GetDayOfYear, &[Timestamp], Int, Part(H::Calendar, "day_of_year")),
    (F::GetHours, &[Timestamp], Int, Part(H::Calendar, "hours")),
    (F::GetMinutes, &[Timestamp], Int, Part(H::Calendar, "minutes")),
    (F::GetSeconds, &[Timestamp], Int, Part(H::Calendar, "seconds")),
    (F::GetMilliseconds, &[Timestamp], Int, Part(H::Calendar, "milliseconds")),

    (F::IsUrl, &[String], Bool, Call(H::IsUri)),
    (F::Url, &[String], Url, Checked(H::Untyped, H::IsUrl)),
    (F::GetScheme, &[Url], String, Part(H::UrlParts, "scheme")),
    (F::GetHost, &[Url], String, Part(H::UrlParts, "host")),
    (F::GetHostname, &[Url], String, Part(H::UrlParts, "hostname")),
    (F::GetPort, &[Url], String, Part(H::UrlParts, "port")),
    (F::GetEscapedPath, &[Url], String, Call(H::EscapedPath)),

    (F::IsIp, &[String], Bool, Call(H::IsIp)),
    (F::Ip, &[String], Ip, Checked(H::Ip, H::IsIp)),
    (F::Ip, &[Cidr], Ip, Part(H::Untyped, "bits")),
    (F::IpIsCanonical, &[String], Bool, Checked(H::IsCanonicalIp, H::IsIp)),
    (F::Family, &[Ip], Int, Part(H::IpTraits, "family")),
    (F::IsUnspecified, &[Ip], Bool, Part(H::IpTraits, "unspecified")),
    (F::IsLoopback, &[Ip], Bool, Part(H::IpTraits, "loopback")),
    (F::IsLinkLocalMulticast, &[Ip], Bool, Part(H::IpTraits, "link_local_multicast")),
    (F::IsLinkLocalUnicast, &[Ip], Bool, Part(H::IpTraits, "link_local_unicast")),
    (F::IsGlobalUnicast, &[Ip], Bool, Part(H::IpTraits, "global_unicast")),
    (F::IsCidr, &[String], Bool, Call(H::IsStrictCidr)),
    (F::Cidr, &[String], Cidr, Checked(H::Cidr, H::IsStrictCidr)),
    (F::ContainsIp, &[Cidr, Ip], Bool, Call(H::ContainsIp)),
    (F::ContainsIp, &[Cidr, String], Bool, Converted(H::ContainsIp, H::Ip, H::IsIp)),
    (F::ContainsCidr, &[Cidr, Cidr], Bool, Call(H::ContainsCidr)),
    (F::ContainsCidr, &[Cidr, String], Bool, Converted(H::ContainsCidr, H::Cidr, H::IsStrictCidr)),
    (F::Masked, &[Cidr], Cidr, Call(H::Masked)),
    (F::PrefixLength, &[Cidr], Int, Part(H::Untyped, "length")),

    (F::IsQuantity, &[String], Bool, Call(H::IsBareQuantity)),
    (F::Quantity, &[String], Quantity, Checked(H::Quantity, H::IsBareQuantity)),
    (F::Sign, &[Quantity], Int, Call(H::Sign)),
    (F::IsInteger, &[Quantity], Bool, Call(H::IsInteger)),
    (F::AsInteger, &[Quantity], Int, Checked(H::AsInteger, H::IsInteger)),
    (F::AsApproximateFloat, &[Quantity], Double, Call(H::AsFloat)),
    (F::Add, &[Quantity, Quantity], Quantity, Call(H::Plus)),
    (F::Add, &[Quantity, Int], Quantity, Call(H::Plus)),
    (F::Sub, &[Quantity, Quantity], Quantity, Call(H::Minus)),
    (F::Sub, &[Quantity, Int], Quantity, Call(H::Minus)),
    (F::IsLessThan, &[Quantity, Quantity], Bool, Compare(Operator::Lt)),
    (F::IsGreaterThan, &[Quantity, Quantity], Bool, Compare(Operator::Gt)),
    (F::CompareTo, &[Quantity, Quantity], Int, Call(H::CompareQuantities)),

    (F::IsSemver, &[String], Bool, Call(H::IsSemver)),
    (F::Semver, &[String], Semver, Checked(H::Semver, H::IsSemver)),
    (F::Major, &[Semver], Int, Part(H::SemverParts, "major")),
    (F::Minor, &[Semver], Int, Part(H::SemverParts, "minor")),
    (F::Patch, &[Semver], Int, Part(H::SemverParts, "patch")),
    (F::IsLessThan, &[Semver, Semver], Bool, Compare(Operator::Lt)),
    (F::IsGreaterThan, &[Semver, Semver], Bool, Compare(Operator::Gt)),
    (F::CompareTo, &[Semver, Semver], Int, Call(H::Compare)),
];

pub fn unknown<T>(function: impl Display) -> Result<T> {
    refuse(format!("{function}() is not translated for these arguments"))
}

pub fn call<'m>(translator: &Translator<'m>, function: F, arguments: &[Value<'m>]) -> Result<Value<'m>> {
    let overloads = FUNCTIONS.iter().filter(|(known, ..)| *known == function);
    // An overload for int-or-string itself wins over one for either half.
    let exact_overloads = overloads
        .clone()
        .filter(|(_, parameters, ..)| arguments.iter().map(Value::scalar).eq(parameters.iter().copied().map(Some)));
    for (_, parameters, result, how) in exact_overloads.chain(overloads) {
        if let Some(arguments) = fitted(translator, arguments, parameters) {
            return Ok(apply(translator, *how, *result, &arguments)?.strict_in(&arguments));
        }
    }
    call_outside_table(translator, function, arguments)
}

/// The arguments, with each int-or-string narrowed to its parameter's type. `None` if they do not fit.
fn fitted<'m>(translator: &Translator<'m>, arguments: &[Value<'m>], parameters: &[Scalar]) -> Option<Vec<Value<'m>>> {
    if arguments.len() != parameters.len() {
        return None;
    }
    let fit = |(argument, parameter): (&Value<'m>, &Scalar)| {
        let argument = translator.narrowed(argument, *parameter);
        argument.is(*parameter).then_some(argument)
    };
    arguments.iter().zip(parameters).map(fit).collect()
}

/// The functions whose result is not a scalar, or whose translation no `How` describes.
fn call_outside_table<'m>(translator: &Translator<'m>, function: F, arguments: &[Value<'m>]) -> Result<Value<'m>> {
    let overload = |parameters: &[Scalar], translate: &dyn Fn(Vec<Expr>) -> Value<'m>| {
        let Some(arguments) = fitted(translator, arguments, parameters) else { return unknown(function) };
        Ok(translate(arguments.iter().map(|argument| argument.expr.clone()).collect()).strict_in(&arguments))
    };
    let split =
        |helper: Helper, args: Vec<Expr>| Value::new(helper.of(args.iter().map(Expr::bare)), Type::list(String));
    match function {
        F::Size => overload(&[String], &|args| Value::new(Builtin::Len.of(args[0].method("chars", [])), Int)),
        F::Contains => {
            overload(&[String, String], &|args| Value::new(args[1].bare().binary(Operator::In, args[0].clone()), Bool))
        }
        F::Split if arguments.len() == 2 => overload(&[String, String], &|args| split(H::Split, args)),
        F::Split => overload(&[String, String, Int], &|args| split(H::SplitSome, args)),
        F::GetQuery => overload(&[Url], &|args| Value::new(H::Query.of(args), Type::Map(Type::list(String).into()))),
        F::ListsRange => overload(&[Int], &|args| Value::new(H::CountTo.of(args), Type::list(Int))),
        F::FormatNamed => overload(&[String], &|args| {
            let names = Expr::list(cel::NamedFormat::VARIANTS.iter().copied());
            Value::new(args[0].clone(), NamedFormat).optional(args[0].bare().binary(Operator::In, names))
        }),
        // Whether there are messages is known, but not what they say.
        F::Validate => overload(&[NamedFormat, String], &|args| {
            Value::new(Node::None, Type::Unknown).optional(!H::HasFormat.of(args))
        }),
        _ => unknown(function),
    }
}

/// `arguments` fit a row of the table, so there is at least one.
fn apply<'m>(translator: &Translator<'m>, how: How, result: Scalar, arguments: &[Value<'m>]) -> Result<Value<'m>> {
    let args = || arguments.iter().map(|argument| argument.expr.bare());
    // A rule with a malformed constant could never pass, so constants are taken to be valid.
    let validity = |test: Helper, tested: Vec<Expr>| {
        let are_constants = tested.iter().all(|argument| matches!(argument.node(), Node::Str(_)));
        if are_constants { true.into() } else { translator.unless_known(test.of(tested)) }
    };
    let first = &arguments[0];
    let last = &arguments[arguments.len() - 1];
    Ok(match how {
        Identity => Value::new(first.expr.clone(), result),
        Method(name) => {
            let others = arguments[1..].iter().map(|argument| argument.expr.clone());
            Value::new(first.expr.method(name, others), result)
        }
        Call(helper) => Value::new(helper.of(args()), result),
        Checked(helper, test) => Value::new(helper.of(args()), result).only_if(validity(test, args().collect())),
        Part(helper, part) => Value::new(helper.of(args()).attribute(part), result),
        Compare(operator) => Value::new(first.comparable()?.binary(operator, last.comparable()?), result),
        Converted(helper, convert, test) => {
            let call = helper.of([first.expr.bare(), convert.of([last.expr.bare()])]);
            Value::new(call, result).only_if(validity(test, vec![last.expr.bare()]))
        }
    })
}
