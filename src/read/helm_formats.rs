//! The formats that Helm enforces in a chart's schema, through <https://github.com/santhosh-tekuri/jsonschema>.

use crate::model::{Constraint, Format};

const LABEL: &str = "[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?";
const OCTET: &str = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
const DATE: &str = "[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])";
const TIME: &str = r"([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\.[0-9]+)?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])";

/// A pattern may take a little more than Helm does, and never takes less. `None` for a name that Helm ignores.
pub fn helm_format(name: &str) -> Option<Constraint> {
    let pattern = match name {
        "ipv6" => return Some(Constraint::Format(Format::Ipv6)),
        "date" => return Some(Constraint::Format(Format::Date)),
        "ipv4" => format!(r"{OCTET}(\.{OCTET}){{3}}"),
        "hostname" => format!(r"{LABEL}(\.{LABEL})*\.?"),
        "time" => TIME.to_owned(),
        "date-time" => format!("{DATE}[Tt]{TIME}"),
        "duration" => "P([0-9]+W|([0-9]+[YMD])+(T([0-9]+[HMS])+)?|T([0-9]+[HMS])+)".to_owned(),
        "email" => format!(r#"("[^"\\]*"|[A-Za-z0-9!#$%&'*+/=?^_`{{|}}~.-]*)@(\[.*\]|{LABEL}(\.{LABEL})*\.?)"#),
        "uuid" => "[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}".to_owned(),
        "uri" | "iri" => "[A-Za-z][A-Za-z0-9+.-]*:.*".to_owned(),
        "json-pointer" => "(/([^/~]|~[01])*)*".to_owned(),
        "uri-reference"
        | "iri-reference"
        | "uri-template"
        | "relative-json-pointer"
        | "regex"
        | "period"
        | "semver" => {
            return Some(Constraint::Unsupported {
                keyword: "format".into(),
                reason: format!("{name} is left to Helm").into(),
            });
        }
        _ => return None,
    };
    Some(Constraint::Pattern(format!("^({pattern})$")))
}
