//! The functions on scalars, as a table. A method's receiver is its first parameter.

use super::{
    Result, refuse,
    translator::Translator,
    value::{Scalar, Type, Value},
};
use crate::kcl::{
    expr::{Builtin, Expr, Node, Operator},
    support::Helper,
};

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
    Call(&'static str),
    /// A helper, and the one that says whether its arguments are valid.
    Checked(&'static str, &'static str),
    /// An entry of the dict that a helper returns.
    Part(&'static str, &'static str),
    Compare(Operator),
    /// A helper whose last argument is first converted, by a helper and its test.
    Converted(&'static str, &'static str, &'static str),
}

#[rustfmt::skip]
const FUNCTIONS: &[(&str, &[Scalar], Scalar, How)] = &[
    ("int", &[Int], Int, Identity),
    ("int", &[Uint], Int, Identity),
    ("int", &[Double], Int, Checked("whole", "fits_int")),
    ("int", &[String], Int, Checked("whole", "is_whole")),
    ("int", &[IntOrString], Int, Checked("whole", "is_whole")),
    ("int", &[Timestamp], Int, Part("calendar", "unix")),
    ("uint", &[Uint], Uint, Identity),
    ("uint", &[Int], Uint, Checked("whole", "is_natural")),
    ("uint", &[Double], Uint, Checked("whole", "is_natural")),
    ("uint", &[String], Uint, Checked("whole", "is_natural")),
    ("double", &[Double], Double, Identity),
    ("double", &[Int], Double, Identity),
    ("double", &[Uint], Double, Identity),
    ("double", &[String], Double, Checked("float_", "is_double")),
    ("double", &[IntOrString], Double, Checked("float_", "is_double")),
    ("bool", &[Bool], Bool, Identity),
    ("bool", &[String], Bool, Checked("is_true", "is_bool")),
    ("string", &[String], String, Identity),
    ("string", &[Int], String, Call("text")),
    ("string", &[Uint], String, Call("text")),
    ("string", &[Bool], String, Call("text")),
    ("string", &[IntOrString], String, Call("text")),
    ("string", &[Ip], String, Call("ip_text")),
    ("string", &[Cidr], String, Call("cidr_text")),
    ("string", &[Duration], String, Call("duration_text")),
    ("bytes", &[String], Bytes, Call("bytes")),
    ("size", &[Bytes], Int, Call("byte_count")),

    ("startsWith", &[String, String], Bool, Method("startswith")),
    ("endsWith", &[String, String], Bool, Method("endswith")),
    ("trim", &[String], String, Method("strip")),
    ("replace", &[String, String, String], String, Method("replace")),
    ("replace", &[String, String, String, Int], String, Call("replace_some")),
    ("lowerAscii", &[String], String, Call("lower_ascii")),
    ("upperAscii", &[String], String, Call("upper_ascii")),
    ("charAt", &[String, Int], String, Checked("char_at", "is_offset")),
    ("substring", &[String, Int], String, Checked("tail", "is_offset")),
    ("substring", &[String, Int, Int], String, Checked("substring", "is_substring")),
    ("indexOf", &[String, String], Int, Call("index_of")),
    ("indexOf", &[String, String, Int], Int, Checked("index_from", "can_search")),
    ("lastIndexOf", &[String, String], Int, Call("last_index_of")),
    ("lastIndexOf", &[String, String, Int], Int, Checked("last_index_from", "can_search")),
    ("strings.quote", &[String], String, Call("quote")),

    ("duration", &[Duration], Duration, Identity),
    ("duration", &[String], Duration, Checked("duration", "is_go_duration")),
    ("getHours", &[Duration], Int, Part("in_units", "hours")),
    ("getMinutes", &[Duration], Int, Part("in_units", "minutes")),
    ("getSeconds", &[Duration], Int, Part("in_units", "seconds")),
    ("getMilliseconds", &[Duration], Int, Part("in_units", "milliseconds")),
    ("timestamp", &[Timestamp], Timestamp, Identity),
    ("timestamp", &[String], Timestamp, Checked("timestamp", "is_timestamp")),
    ("timestamp", &[Int], Timestamp, Call("from_unix")),
    ("getFullYear", &[Timestamp], Int, Part("calendar", "year")),
    ("getMonth", &[Timestamp], Int, Part("calendar", "month")),
    ("getDate", &[Timestamp], Int, Part("calendar", "date")),
    ("getDayOfMonth", &[Timestamp], Int, Part("calendar", "day_of_month")),
    ("getDayOfWeek", &[Timestamp], Int, Part("calendar", "day_of_week")),
    ("getDayOfYear", &[Timestamp], Int, Part("calendar", "day_of_year")),
    ("getHours", &[Timestamp], Int, Part("calendar", "hours")),
    ("getMinutes", &[Timestamp], Int, Part("calendar", "minutes")),
    ("getSeconds", &[Timestamp], Int, Part("calendar", "seconds")),
    ("getMilliseconds", &[Timestamp], Int, Part("calendar", "milliseconds")),

    ("isURL", &[String], Bool, Call("is_uri")),
    ("url", &[String], Url, Checked("untyped", "is_url")),
    ("getScheme", &[Url], String, Part("url_parts", "scheme")),
    ("getHost", &[Url], String, Part("url_parts", "host")),
    ("getHostname", &[Url], String, Part("url_parts", "hostname")),
    ("getPort", &[Url], String, Part("url_parts", "port")),
    ("getEscapedPath", &[Url], String, Call("escaped_path")),

    ("isIP", &[String], Bool, Call("is_ip")),
    ("ip", &[String], Ip, Checked("ip", "is_ip")),
    ("ip", &[Cidr], Ip, Part("untyped", "bits")),
    ("ip.isCanonical", &[String], Bool, Checked("is_canonical_ip", "is_ip")),
    ("family", &[Ip], Int, Part("ip_traits", "family")),
    ("isUnspecified", &[Ip], Bool, Part("ip_traits", "unspecified")),
    ("isLoopback", &[Ip], Bool, Part("ip_traits", "loopback")),
    ("isLinkLocalMulticast", &[Ip], Bool, Part("ip_traits", "link_local_multicast")),
    ("isLinkLocalUnicast", &[Ip], Bool, Part("ip_traits", "link_local_unicast")),
    ("isGlobalUnicast", &[Ip], Bool, Part("ip_traits", "global_unicast")),
    ("isCIDR", &[String], Bool, Call("is_strict_cidr")),
    ("cidr", &[String], Cidr, Checked("cidr", "is_strict_cidr")),
    ("containsIP", &[Cidr, Ip], Bool, Call("contains_ip")),
    ("containsIP", &[Cidr, String], Bool, Converted("contains_ip", "ip", "is_ip")),
    ("containsCIDR", &[Cidr, Cidr], Bool, Call("contains_cidr")),
    ("containsCIDR", &[Cidr, String], Bool, Converted("contains_cidr", "cidr", "is_strict_cidr")),
    ("masked", &[Cidr], Cidr, Call("masked")),
    ("prefixLength", &[Cidr], Int, Part("untyped", "length")),

    ("isQuantity", &[String], Bool, Call("is_bare_quantity")),
    ("quantity", &[String], Quantity, Checked("quantity", "is_bare_quantity")),
    ("sign", &[Quantity], Int, Call("sign")),
    ("isInteger", &[Quantity], Bool, Call("is_integer")),
    ("asInteger", &[Quantity], Int, Checked("as_integer", "is_integer")),
    ("asApproximateFloat", &[Quantity], Double, Call("as_float")),
    ("add", &[Quantity, Quantity], Quantity, Call("plus")),
    ("add", &[Quantity, Int], Quantity, Call("plus")),
    ("sub", &[Quantity, Quantity], Quantity, Call("minus")),
    ("sub", &[Quantity, Int], Quantity, Call("minus")),
    ("isLessThan", &[Quantity, Quantity], Bool, Compare(Operator::Lt)),
    ("isGreaterThan", &[Quantity, Quantity], Bool, Compare(Operator::Gt)),
    ("compareTo", &[Quantity, Quantity], Int, Call("compare_quantities")),

    ("isSemver", &[String], Bool, Call("is_semver")),
    ("semver", &[String], Semver, Checked("semver", "is_semver")),
    ("major", &[Semver], Int, Part("semver_parts", "major")),
    ("minor", &[Semver], Int, Part("semver_parts", "minor")),
    ("patch", &[Semver], Int, Part("semver_parts", "patch")),
    ("isLessThan", &[Semver, Semver], Bool, Compare(Operator::Lt)),
    ("isGreaterThan", &[Semver, Semver], Bool, Compare(Operator::Gt)),
    ("compareTo", &[Semver, Semver], Int, Call("compare")),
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
        |helper| move |all: Vec<Expr>| Value::new(Helper(helper).of(all.iter().map(Expr::bare)), Type::list(String));
    match (name, arguments.len()) {
        ("size", _) => with(&[String], &|all| Value::new(Builtin::Len.of(all[0].method("chars", [])), Int)),
        ("contains", _) => {
            with(&[String, String], &|all| Value::new(all[1].bare().binary(Operator::In, all[0].clone()), Bool))
        }
        ("split", 2) => with(&[String, String], &strings("split")),
        ("split", _) => with(&[String, String, Int], &strings("split_some")),
        ("getQuery", _) => {
            with(&[Url], &|all| Value::new(Helper("query").of(all), Type::Map(Type::list(String).into())))
        }
        ("lists.range", _) => with(&[Int], &|all| Value::new(Helper("count_to").of(all), Type::list(Int))),
        ("format.named", _) => with(&[String], &|all| {
            Value::new(all[0].clone(), NamedFormat)
                .optional(all[0].bare().binary(Operator::In, Expr::list(NAMED_FORMATS)))
        }),
        // Whether there are messages is known, but not what they say.
        ("validate", _) => with(&[NamedFormat, String], &|all| {
            Value::new(Node::None, Type::Unknown).optional(!Helper("has_format").of(all))
        }),
        (_, 0) if let Some(format) = name.strip_prefix("format.").filter(|one| NAMED_FORMATS.contains(one)) => {
            Ok(Value::new(format, NamedFormat))
        }
        _ => unknown(name),
    }
}

fn apply<'m>(translator: &Translator<'m>, how: How, result: Scalar, arguments: &[Value<'m>]) -> Result<Value<'m>> {
    let all = || arguments.iter().map(|one| one.expr.bare());
    // A rule with a malformed constant could never pass, so constants are taken to be valid.
    let test = |helper, tested: Vec<Expr>| match tested.iter().all(|one| matches!(one.node(), Node::Str(_))) {
        true => true.into(),
        false => translator.unless_known(Helper(helper).of(tested)),
    };
    let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
    Ok(match how {
        Identity => Value::new(first.expr.clone(), result),
        Method(name) => Value::new(first.expr.method(name, arguments[1..].iter().map(|one| one.expr.clone())), result),
        Call(helper) => Value::new(Helper(helper).of(all()), result),
        Checked(helper, valid) => Value::new(Helper(helper).of(all()), result).only_if(test(valid, all().collect())),
        Part(helper, part) => Value::new(Helper(helper).of(all()).attribute(part), result),
        Compare(operator) => Value::new(first.comparable()?.binary(operator, last.comparable()?), result),
        Converted(helper, convert, valid) => {
            let call = Helper(helper).of([first.expr.bare(), Helper(convert).of([last.expr.bare()])]);
            Value::new(call, result).only_if(test(valid, vec![last.expr.bare()]))
        }
    })
}
