//! Patterns that mean the same to the engines of JavaScript, Python and Go.

use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::{evaluate::re2, model::Format};

/// `None` if it cannot be written for all three.
pub fn portable(pattern: &str) -> Option<String> {
    let translated = re2::for_rust(pattern).ok()?;
    let escapes = pattern.replace(r"\\", "");
    let has_plain_escapes =
        escapes.split('\\').skip(1).all(|rest| rest.starts_with(|one| r"dws.^$*+?()[]{}|/".contains(one)));
    let has_oddity = escapes.replace("(?:", "").contains("(?")
        || ["[:", "[]", "[^]", r"\w-", r"\d-", r"\s-", "{,", r"[^\"].iter().any(|odd| escapes.contains(odd));
    if has_plain_escapes && !has_oddity && !pattern.contains("[[") {
        return Some(pattern.to_owned());
    }
    print(&regex_syntax::parse(&translated).ok()?)
}

fn print(hir: &Hir) -> Option<String> {
    let grouped = |inner: &Hir| match (inner.kind(), print(inner)?) {
        (HirKind::Class(_) | HirKind::Alternation(_), text) => Some(text),
        (_, text) if text.chars().count() == 1 => Some(text),
        (_, text) => Some(format!("(?:{text})")),
    };
    Some(match hir.kind() {
        HirKind::Empty => String::new(),
        HirKind::Literal(bytes) => {
            str::from_utf8(&bytes.0).ok()?.chars().map(|one| escaped(one, r"\.^$*+?()[]{}|")).collect()
        }
        HirKind::Class(Class::Unicode(class)) if !class.ranges().is_empty() => {
            let (mut class, is_negated) = (class.clone(), class.ranges().last()?.end() == char::MAX);
            if is_negated {
                class.negate();
            }
            let range = |start: char, end: char| {
                [start, end].map(|one| escaped(one, r"\^[]-"))[..if start == end { 1 } else { 2 }].join("-")
            };
            let ranges: String = class.iter().map(|one| range(one.start(), one.end())).collect();
            if ranges.is_empty() {
                r"[\s\S]".to_owned()
            } else {
                format!("[{}{ranges}]", if is_negated { "^" } else { "" })
            }
        }
        HirKind::Look(Look::Start) => "^".to_owned(),
        HirKind::Look(Look::End) => "$".to_owned(),
        HirKind::Repetition(repetition) => {
            let count = match (repetition.min, repetition.max) {
                (0, None) => "*".to_owned(),
                (1, None) => "+".to_owned(),
                (0, Some(1)) => "?".to_owned(),
                (least, most) => format!("{{{least},{}}}", most.map(|most| most.to_string()).unwrap_or_default()),
            };
            grouped(&repetition.sub)? + &count
        }
        HirKind::Capture(capture) => grouped(&capture.sub)?,
        HirKind::Concat(parts) => parts.iter().map(print).collect::<Option<_>>()?,
        HirKind::Alternation(parts) => {
            format!("(?:{})", parts.iter().map(print).collect::<Option<Vec<_>>>()?.join("|"))
        }
        HirKind::Class(_) | HirKind::Look(_) => return None,
    })
}

fn escaped(one: char, special: &str) -> String {
    match one {
        _ if special.contains(one) => format!(r"\{one}"),
        _ if one.is_ascii_control() => format!(r"\x{:02x}", u32::from(one)),
        _ => one.to_string(),
    }
}

/// It takes all that the format takes, and a little more. Validators differ too much on `format` itself to use that.
pub fn of_format(format: Format) -> Option<&'static str> {
    Some(match format {
        Format::Int32 => return None,
        Format::Quantity => r"^ *[+-]?[0-9]*(\.[0-9]*)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)? *$",
        Format::GoBytes => {
            r"^[\r\n]*(([A-Za-z0-9+/][\r\n]*){4})*(([A-Za-z0-9+/][\r\n]*){2}[A-Za-z0-9+/=][\r\n]*=[\r\n]*)?$"
        }
        Format::Byte => "^([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}([A-Za-z0-9+/]{2}|[A-Za-z0-9+/=]=)$",
        Format::GoTime | Format::DateTime => {
            "^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])[Tt][0-9]{1,2}:[0-9]{2}:[0-9]{2}.*([Zz]|[+-][0-9]{2}:[0-9]{2})"
        }
        Format::Date => "^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])$",
        Format::Duration => r"^[+-]?0$|[0-9]\.?\s*[nuµμmshdwNUMSHDW]",
        Format::BsonObjectId => "^[0-9a-fA-F]{24}$",
        Format::Cidr => "^[0-9a-fA-F:.]+/[0-9]+$",
        Format::Ipv4 => r"^([0-9a-fA-F:]*:)?[0-9]+(\.[0-9]+){3}$",
        Format::Ipv6 => "^[0-9a-fA-F]*:[0-9a-fA-F:.]+$",
        Format::Email => "@",
        Format::Hostname => "^[^ /:@_]+$",
        Format::HexColor => "^#?([0-9a-fA-F]{3}){1,2}$",
        Format::RgbColor => r"^rgb\([\s0-9,]+\)$",
        Format::CreditCard | Format::Isbn | Format::Isbn10 | Format::Isbn13 => "([0-9][^0-9]*){9}",
        Format::Mac => "^[0-9a-fA-F:.-]{12,}$",
        Format::Ssn => "^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$",
        Format::Uri => r"^([A-Za-z][A-Za-z0-9+.-]*:|/|\*$)",
        Format::Uuid | Format::Uuid3 | Format::Uuid4 | Format::Uuid5 => {
            "^[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}$"
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_engines_read_differently_is_rewritten() {
        for (pattern, expected) in [
            (r"^[a-z]+(\.\d{2})?$", Some(r"^[a-z]+(\.\d{2})?$")),
            (r"(?i)^(a|b1)\z", Some("^(?:[Aa]|[Bb]1)$")),
            (r"^[[:digit:]\_]+\:", Some("^[0-9_]+:")),
            (r"(?m)^a", None),
        ] {
            assert_eq!(super::portable(pattern).as_deref(), expected);
        }
    }
}
