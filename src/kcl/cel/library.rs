//! The functions on scalars, as a table. A method's receiver is its first parameter.

use super::{
    refusal::{Result, refuse},
    translator::Translator,
    value::{Scalar, Type, Value},
};
use crate::kcl::{
    expr::{Builtin, Expr, Node, Operator},
    runtime::Helper,
};

use Helper as H;
use How::{Call, Checked, Compare, Converted, Identity, Method, Part};
use Scalar::{
    Bool, Bytes, Cidr, Double, Duration, Int, IntOrString, Ip, NamedFormat, Quantity, Semver, String, Timestamp, Uint,
    Url,
};

#[derive(Clone, Copy)]
enum How {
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

#[rustfmt::skip]
const FUNCTIONS: &[(&str, &[Scalar], Scalar, How)] = &[
    ("int", &[Int], Int, Identity),
    ("int", &[Uint], Int, Identity),
    ("int", &[Double], Int, Checked(H::Whole, H::FitsInt)),
    ("int", &[String], Int, Checked(H::Whole, H::IsWhole)),
    ("int", &[IntOrString], Int, Checked(H::Whole, H::IsWhole)),
    ("int", &[Timestamp], Int, Part(H::Calendar, "unix")),
    ("uint", &[Uint], Uint, Identity),
    ("uint", &[Int], Uint, Checked(H::Whole, H::IsNatural)),
    ("uint", &[Double], Uint, Checked(H::Whole, H::IsNatural)),
    ("uint", &[String], Uint, Checked(H::Whole, H::IsNatural)),
    ("double", &[Double], Double, Identity),
    ("double", &[Int], Double, Identity),
    ("double", &[Uint], Double, Identity),
    ("double", &[String], Double, Checked(H::BuiltinFloat, H::IsDouble)),
    ("double", &[IntOrString], Double, Checked(H::BuiltinFloat, H::IsDouble)),
    ("bool", &[Bool], Bool, Identity),
    ("bool", &[String], Bool, Checked(H::IsTrue, H::IsBool)),
    ("string", &[String], String, Identity),
    ("string", &[Int], String, Call(H::Text)),
    ("string", &[Uint], String, Call(H::Text)),
    ("string", &[Bool], String, Call(H::Text)),
    ("string", &[IntOrString], String, Call(H::Text)),
    ("string", &[Ip], String, Call(H::IpText)),
    ("string", &[Cidr], String, Call(H::CidrText)),
    ("string", &[Duration], String, Call(H::DurationText)),
    ("bytes", &[String], Bytes, Call(H::Bytes)),
    ("size", &[Bytes], Int, Call(H::ByteCount)),

    ("startsWith", &[String, String], Bool, Method("startswith")),
    ("endsWith", &[String, String], Bool, Method("endswith")),
    ("trim", &[String], String, Method("strip")),
    ("replace", &[String, String, String], String, Method("replace")),
    ("replace", &[String, String, String, Int], String, Call(H::ReplaceSome)),
    ("lowerAscii", &[String], String, Call(H::LowerAscii)),
    ("upperAscii", &[String], String, Call(H::UpperAscii)),
    ("charAt", &[String, Int], String, Checked(H::CharAt, H::IsOffset)),
    ("substring", &[String, Int], String, Checked(H::Tail, H::IsOffset)),
    ("substring", &[String, Int, Int], String, Checked(H::Substring, H::IsSubstring)),
    ("indexOf", &[String, String], Int, Call(H::IndexOf)),
    ("indexOf", &[String, String, Int], Int, Checked(H::IndexFrom, H::CanSearch)),
    ("lastIndexOf", &[String, String], Int, Call(H::LastIndexOf)),
    ("lastIndexOf", &[String, String, Int], Int, Checked(H::LastIndexFrom, H::CanSearch)),
    ("strings.quote", &[String], String, Call(H::Quote)),

    ("duration", &[Duration], Duration, Identity),
    ("duration", &[String], Duration, Checked(H::Duration, H::IsGoDuration)),
    ("getHours", &[Duration], Int, Part(H::InUnits, "hours")),
    ("getMinutes", &[Duration], Int, Part(H::InUnits, "minutes")),
    ("getSeconds", &[Duration], Int, Part(H::InUnits, "seconds")),
    ("getMilliseconds", &[Duration], Int, Part(H::InUnits, "milliseconds")),
    ("timestamp", &[Timestamp], Timestamp, Identity),
    ("timestamp", &[String], Timestamp, Checked(H::Timestamp, H::IsTimestamp)),
    ("timestamp", &[Int], Timestamp, Call(H::FromUnix)),
    ("getFullYear", &[Timestamp], Int, Part(H::Calendar, "year")),
    ("getMonth", &[Timestamp], Int, Part(H::Calendar, "month")),
    ("getDate", &[Timestamp], Int, Part(H::Calendar, "date")),
    ("getDayOfMonth", &[Timestamp], Int, Part(H::Calendar, "day_of_month")),
    ("getDayOfWeek", &[Timestamp], Int, Part(H::Calendar, "day_of_week")),
    ("getDayOfYear", &[Timestamp], Int, Part(H::Calendar, "day_of_year")),
    ("getHours", &[Timestamp], Int, Part(H::Calendar, "hours")),
    ("getMinutes", &[Timestamp], Int, Part(H::Calendar, "minutes")),
    ("getSeconds", &[Timestamp], Int, Part(H::Calendar, "seconds")),
    ("getMilliseconds", &[Timestamp], Int, Part(H::Calendar, "milliseconds")),

    ("isURL", &[String], Bool, Call(H::IsUri)),
    ("url", &[String], Url, Checked(H::Untyped, H::IsUrl)),
    ("getScheme", &[Url], String, Part(H::UrlParts, "scheme")),
    ("getHost", &[Url], String, Part(H::UrlParts, "host")),
    ("getHostname", &[Url], String, Part(H::UrlParts, "hostname")),
    ("getPort", &[Url], String, Part(H::UrlParts, "port")),
    ("getEscapedPath", &[Url], String, Call(H::EscapedPath)),

    ("isIP", &[String], Bool, Call(H::IsIp)),
    ("ip", &[String], Ip, Checked(H::Ip, H::IsIp)),
    ("ip", &[Cidr], Ip, Part(H::Untyped, "bits")),
    ("ip.isCanonical", &[String], Bool, Checked(H::IsCanonicalIp, H::IsIp)),
    ("family", &[Ip], Int, Part(H::IpTraits, "family")),
    ("isUnspecified", &[Ip], Bool, Part(H::IpTraits, "unspecified")),
    ("isLoopback", &[Ip], Bool, Part(H::IpTraits, "loopback")),
    ("isLinkLocalMulticast", &[Ip], Bool, Part(H::IpTraits, "link_local_multicast")),
    ("isLinkLocalUnicast", &[Ip], Bool, Part(H::IpTraits, "link_local_unicast")),
    ("isGlobalUnicast", &[Ip], Bool, Part(H::IpTraits, "global_unicast")),
    ("isCIDR", &[String], Bool, Call(H::IsStrictCidr)),
    ("cidr", &[String], Cidr, Checked(H::Cidr, H::IsStrictCidr)),
    ("containsIP", &[Cidr, Ip], Bool, Call(H::ContainsIp)),
    ("containsIP", &[Cidr, String], Bool, Converted(H::ContainsIp, H::Ip, H::IsIp)),
    ("containsCIDR", &[Cidr, Cidr], Bool, Call(H::ContainsCidr)),
    ("containsCIDR", &[Cidr, String], Bool, Converted(H::ContainsCidr, H::Cidr, H::IsStrictCidr)),
    ("masked", &[Cidr], Cidr, Call(H::Masked)),
    ("prefixLength", &[Cidr], Int, Part(H::Untyped, "length")),

    ("isQuantity", &[String], Bool, Call(H::IsBareQuantity)),
    ("quantity", &[String], Quantity, Checked(H::Quantity, H::IsBareQuantity)),
    ("sign", &[Quantity], Int, Call(H::Sign)),
    ("isInteger", &[Quantity], Bool, Call(H::IsInteger)),
    ("asInteger", &[Quantity], Int, Checked(H::AsInteger, H::IsInteger)),
    ("asApproximateFloat", &[Quantity], Double, Call(H::AsFloat)),
    ("add", &[Quantity, Quantity], Quantity, Call(H::Plus)),
    ("add", &[Quantity, Int], Quantity, Call(H::Plus)),
    ("sub", &[Quantity, Quantity], Quantity, Call(H::Minus)),
    ("sub", &[Quantity, Int], Quantity, Call(H::Minus)),
    ("isLessThan", &[Quantity, Quantity], Bool, Compare(Operator::Lt)),
    ("isGreaterThan", &[Quantity, Quantity], Bool, Compare(Operator::Gt)),
    ("compareTo", &[Quantity, Quantity], Int, Call(H::CompareQuantities)),

    ("isSemver", &[String], Bool, Call(H::IsSemver)),
    ("semver", &[String], Semver, Checked(H::Semver, H::IsSemver)),
    ("major", &[Semver], Int, Part(H::SemverParts, "major")),
    ("minor", &[Semver], Int, Part(H::SemverParts, "minor")),
    ("patch", &[Semver], Int, Part(H::SemverParts, "patch")),
    ("isLessThan", &[Semver, Semver], Bool, Compare(Operator::Lt)),
    ("isGreaterThan", &[Semver, Semver], Bool, Compare(Operator::Gt)),
    ("compareTo", &[Semver, Semver], Int, Call(H::Compare)),
];

const NAMED_FORMATS: [&str; 13] = [
    "dns1123Label",
    "dns1123Subdomain",
    "dns1035Label",
    "qualifiedName",
    "dns1123LabelPrefix",
    "dns1123SubdomainPrefix",
    "dns1035LabelPrefix",
    "labelValue",
    "uri",
    "uuid",
    "byte",
    "date",
    "datetime",
];

pub fn unknown<T>(name: &str) -> Result<T> {
    refuse(format!("{name}() is not translated for these arguments"))
}

pub fn call<'m>(translator: &Translator<'m>, name: &str, arguments: &[Value<'m>]) -> Result<Value<'m>> {
    let narrowed = |parameters: &[Scalar]| {
        let all: Vec<Value> =
            arguments.iter().zip(parameters).map(|(one, wanted)| translator.narrowed(one, *wanted)).collect();
        (arguments.len() == parameters.len() && all.iter().zip(parameters).all(|(one, wanted)| one.is(*wanted)))
            .then_some(all)
    };
    let overloads = FUNCTIONS.iter().filter(|(known, ..)| *known == name);
    // An overload for int-or-string itself wins over one for either half.
    let exact = overloads
        .clone()
        .filter(|(_, parameters, ..)| arguments.iter().map(Value::scalar).eq(parameters.iter().copied().map(Some)));
    if let Some((all, result, how)) =
        exact.chain(overloads).find_map(|(_, parameters, result, how)| Some((narrowed(parameters)?, result, how)))
    {
        return Ok(apply(translator, *how, *result, &all)?.strict_in(&all));
    }
    let with = |parameters: &[Scalar], make: &dyn Fn(Vec<Expr>) -> Value<'m>| {
        let all = narrowed(parameters).map_or_else(|| unknown(name), Ok)?;
        Ok(make(all.iter().map(|one| one.expr.clone()).collect()).strict_in(&all))
    };
    let strings =
        |helper: Helper| move |all: Vec<Expr>| Value::new(helper.of(all.iter().map(Expr::bare)), Type::list(String));
    match (name, arguments.len()) {
        ("size", _) => with(&[String], &|all| Value::new(Builtin::Len.of(all[0].method("chars", [])), Int)),
        ("contains", _) => {
            with(&[String, String], &|all| Value::new(all[1].bare().binary(Operator::In, all[0].clone()), Bool))
        }
        ("split", 2) => with(&[String, String], &strings(H::Split)),
        ("split", _) => with(&[String, String, Int], &strings(H::SplitSome)),
        ("getQuery", _) => with(&[Url], &|all| Value::new(H::Query.of(all), Type::Map(Type::list(String).into()))),
        ("lists.range", _) => with(&[Int], &|all| Value::new(H::CountTo.of(all), Type::list(Int))),
        ("format.named", _) => with(&[String], &|all| {
            Value::new(all[0].clone(), NamedFormat)
                .optional(all[0].bare().binary(Operator::In, Expr::list(NAMED_FORMATS)))
        }),
        // Whether there are messages is known, but not what they say.
        ("validate", _) => {
            with(&[NamedFormat, String], &|all| Value::new(Node::None, Type::Unknown).optional(!H::HasFormat.of(all)))
        }
        (_, 0) if let Some(format) = name.strip_prefix("format.").filter(|one| NAMED_FORMATS.contains(one)) => {
            Ok(Value::new(format, NamedFormat))
        }
        _ => unknown(name),
    }
}

fn apply<'m>(translator: &Translator<'m>, how: How, result: Scalar, arguments: &[Value<'m>]) -> Result<Value<'m>> {
    let all = || arguments.iter().map(|one| one.expr.bare());
    // A rule with a malformed constant could never pass, so constants are taken to be valid.
    let test = |helper: Helper, tested: Vec<Expr>| match tested.iter().all(|one| matches!(one.node(), Node::Str(_))) {
        true => true.into(),
        false => translator.unless_known(helper.of(tested)),
    };
    let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
    Ok(match how {
        Identity => Value::new(first.expr.clone(), result),
        Method(name) => Value::new(first.expr.method(name, arguments[1..].iter().map(|one| one.expr.clone())), result),
        Call(helper) => Value::new(helper.of(all()), result),
        Checked(helper, valid) => Value::new(helper.of(all()), result).only_if(test(valid, all().collect())),
        Part(helper, part) => Value::new(helper.of(all()).attribute(part), result),
        Compare(operator) => Value::new(first.comparable()?.binary(operator, last.comparable()?), result),
        Converted(helper, convert, valid) => {
            let call = helper.of([first.expr.bare(), convert.of([last.expr.bare()])]);
            Value::new(call, result).only_if(test(valid, vec![last.expr.bare()]))
        }
    })
}
