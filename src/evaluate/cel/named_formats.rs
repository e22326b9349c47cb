//! `format.dns1123Label().validate(…)` and its like. A rule can read the complaints, so they are the server's own words.

use std::sync::LazyLock;

use regex::Regex;

use crate::{cel::NamedFormat, evaluate::formats, model::Format};

/// A pattern, and how the server describes it.
struct Shape {
    pattern: &'static str,
    description: &'static str,
    examples: &'static [&'static str],
    compiled: LazyLock<Option<Regex>>,
}

macro_rules! shape {
    ($pattern:literal, $description:literal, $examples:expr) => {
        Shape {
            pattern: $pattern,
            description: $description,
            examples: &$examples,
            compiled: LazyLock::new(|| Regex::new(concat!("^(?:", $pattern, ")$")).ok()),
        }
    };
}

static LABEL: Shape = shape!(
    "[a-z0-9]([-a-z0-9]*[a-z0-9])?",
    "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start and end with an alphanumeric character",
    ["my-name", "123-abc"]
);
static LETTER_LABEL: Shape = shape!(
    "[a-z]([-a-z0-9]*[a-z0-9])?",
    "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character",
    ["my-name", "abc-123"]
);
static SUBDOMAIN: Shape = shape!(
    r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*",
    "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character",
    ["example.com"]
);
static NAME: Shape = shape!(
    "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]",
    "must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character",
    ["MyName", "my.name", "123-abc"]
);
static LABEL_VALUE: Shape = shape!(
    "(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?",
    "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character",
    ["MyValue", "my_value", "12345"]
);

impl Shape {
    fn matches(&self, text: &str) -> bool {
        self.compiled.as_ref().is_some_and(|pattern| pattern.is_match(text))
    }

    fn complaint(&self) -> String {
        let examples = Vec::from_iter(self.examples.iter().map(|example| format!("'{example}', "))).join(" or ");
        format!("{} (e.g. {examples}regex used for validation is '{}')", self.description, self.pattern)
    }

    fn complaints(&self, text: &str, longest: usize) -> Vec<String> {
        let too_long = (text.len() > longest).then(|| format!("must be no more than {longest} characters"));
        let has_only_dots_wrong = std::ptr::eq(self, &LABEL) && SUBDOMAIN.matches(text);
        let misshapen = (!self.matches(text))
            .then(|| if has_only_dots_wrong { "must not contain dots".to_owned() } else { self.complaint() });
        too_long.into_iter().chain(misshapen).collect()
    }
}

pub fn complaints(format: NamedFormat, text: &str) -> Vec<String> {
    // A prefix may end in a dash, which the server masks along with the character before it.
    let masked = text.strip_suffix('-').and_then(|rest| Some(format!("{}a", rest.get(..rest.len().checked_sub(1)?)?)));
    let prefix = masked.as_deref().unwrap_or(text);
    let unless =
        |format: Format, complaint: &str| Vec::from_iter((!formats::is(format, text)).then(|| complaint.to_owned()));
    match format {
        NamedFormat::Dns1123Label => LABEL.complaints(text, 63),
        NamedFormat::Dns1123Subdomain => SUBDOMAIN.complaints(text, 253),
        NamedFormat::Dns1035Label => LETTER_LABEL.complaints(text, 63),
        NamedFormat::Dns1123LabelPrefix => LABEL.complaints(prefix, 63),
        NamedFormat::Dns1123SubdomainPrefix => SUBDOMAIN.complaints(prefix, 253),
        NamedFormat::Dns1035LabelPrefix => LETTER_LABEL.complaints(prefix, 63),
        NamedFormat::QualifiedName => of_qualified_name(text),
        NamedFormat::LabelValue => LABEL_VALUE.complaints(text, 63),
        NamedFormat::Uri => unless(Format::Uri, &format!("parse {text:?}: invalid URI for request")),
        NamedFormat::Uuid => unless(Format::Uuid, "does not match the UUID format"),
        NamedFormat::Byte => unless(Format::Byte, "invalid base64"),
        NamedFormat::Date => unless(Format::Date, "invalid date"),
        NamedFormat::Datetime => unless(Format::DateTime, "invalid datetime"),
    }
}

fn of_qualified_name(text: &str) -> Vec<String> {
    let (domain, name) = text.split_once('/').map_or((None, text), |(domain, name)| (Some(domain), name));
    if name.contains('/') {
        return vec![format!(
            "a qualified name {} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')",
            NAME.complaint()
        )];
    }
    let empty = |part: &str| part.is_empty().then(|| "must be non-empty".to_owned());
    let of_domain = domain
        .into_iter()
        .flat_map(|domain| empty(domain).map_or_else(|| SUBDOMAIN.complaints(domain, 253), |one| vec![one]));
    let of_name = empty(name).into_iter().chain(NAME.complaints(name, 63));
    of_domain.map(|one| format!("prefix part {one}")).chain(of_name.map(|one| format!("name part {one}"))).collect()
}
