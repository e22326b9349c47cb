//! What schemas and constraints say, in words. KCL's checks and `vet` give the same messages.

use super::{Bound, Constraint, Format, Measure, Rule, Schema};
use crate::base::text;

impl Constraint {
    /// What completes a sentence that starts with the value.
    pub fn demand(&self) -> String {
        let side = |bound: &Bound, exclusive: bool| match (bound, exclusive) {
            (Bound::Min, false) => "at least",
            (Bound::Min, true) => "greater than",
            (Bound::Max, false) => "at most",
            (Bound::Max, true) => "less than",
        };
        match self {
            Self::Enum(values) => {
                let listed: Vec<String> = values.iter().map(|value| text::shortened(&value.to_string(), 60)).collect();
                format!("must be one of {}", text::some_of(&listed, 12))
            }
            Self::Range { bound, limit, exclusive } => format!("must be {} {limit}", side(bound, *exclusive)),
            Self::MultipleOf(factor) => format!("must be a multiple of {factor}"),
            Self::Size { bound, measure, limit } => {
                let unit = match measure {
                    Measure::Characters => "character",
                    Measure::Bytes => "byte",
                    Measure::Items => "item",
                    Measure::Properties => "field",
                };
                format!(
                    "must have {} {}",
                    side(bound, false),
                    text::count(usize::try_from(*limit).unwrap_or(usize::MAX), unit)
                )
            }
            Self::Pattern(pattern) => format!("must match {}", text::shortened(pattern, 200)),
            Self::Format(format) => format.demand().to_owned(),
            Self::UniqueItems => "must not hold duplicates".to_owned(),
            Self::UniqueKeys(keys) => format!("must not hold two items with the same {}", keys.join(" and ")),
            Self::AnyOf(arms) => format!("must match at least one of: {}", labels(arms)),
            Self::OneOf(arms) => format!("must match exactly one of: {}", labels(arms)),
            Self::Contains { item, least, most, .. } => {
                let amount = most.map_or(format!("at least {least}"), |most| format!("from {least} to {most}"));
                format!("must hold {amount} of: {}", labels(std::slice::from_ref(item)))
            }
            Self::Not(inner) if inner.says_nothing() => "must not be there".to_owned(),
            Self::Not(_) => format!("must not match: {}", labels(self.subschemas())),
            Self::Rule(rule) => rule.demand(),
            _ => format!("must meet its {}", self.keyword()),
        }
    }
}

impl Format {
    fn demand(self) -> &'static str {
        match self {
            Self::Int32 => "must fit in 32 bits",
            Self::Quantity => "must be a quantity, such as 500m or 2Gi",
            Self::Byte | Self::GoBytes => "must be base64",
            Self::DateTime | Self::GoTime => "must be a date and time, such as 2030-01-31T12:00:00Z",
            Self::Date => "must be a date, such as 2030-01-31",
            Self::Duration => "must be a duration, such as 90s or 1h30m",
            Self::BsonObjectId => "must be a BSON object id of 24 hexadecimal digits",
            Self::Cidr => "must be a CIDR block, such as 10.0.0.0/8",
            Self::CreditCard => "must be a credit card number",
            Self::Email => "must be an email address",
            Self::HexColor => "must be a colour such as #ff8800",
            Self::RgbColor => "must be a colour such as rgb(255, 136, 0)",
            Self::Hostname => "must be a host name",
            Self::Ipv4 => "must be an IPv4 address",
            Self::Ipv6 => "must be an IPv6 address",
            Self::Isbn => "must be an ISBN",
            Self::Isbn10 => "must be an ISBN of 10 digits",
            Self::Isbn13 => "must be an ISBN of 13 digits",
            Self::Mac => "must be a MAC address",
            Self::Ssn => "must be a US social security number",
            Self::Uri => "must be a URL or an absolute path",
            Self::Uuid => "must be a UUID",
            Self::Uuid3 => "must be a UUID of version 3",
            Self::Uuid4 => "must be a UUID of version 4",
            Self::Uuid5 => "must be a UUID of version 5",
        }
    }
}

impl Rule {
    pub fn demand(&self) -> String {
        let stated = self.message.as_deref().map(str::trim).filter(|message| !message.is_empty());
        stated.map_or_else(|| format!("failed rule: {}", text::one_line(&self.rule)), str::to_owned)
    }
}

impl Schema {
    pub fn mentions_deprecation(&self) -> bool {
        self.description.as_deref().is_some_and(|text| text.contains("eprecated") || text.contains("EPRECATED"))
    }

    /// The sentence that deprecates it. Kubernetes says so only in prose.
    pub fn deprecation(&self) -> Option<String> {
        const NOTICES: [&str; 6] = [
            "Deprecated:",
            "Deprecated.",
            "DEPRECATED",
            "his field is deprecated",
            "his API is deprecated",
            "Deprecated in ",
        ];
        let text = self.description.as_deref().unwrap_or_default();
        if !(self.deprecated || self.mentions_deprecation()) {
            return None;
        }
        let paragraph = text.split("\n\n").find(|paragraph| NOTICES.iter().any(|notice| paragraph.contains(notice)));
        let flagged =
            || text.rsplit("\n\n").next().filter(|last| last.contains("eprecated")).unwrap_or("no reason is given");
        let notice = paragraph.or_else(|| self.deprecated.then(flagged))?;
        Some(text::one_line(notice.split_once("Deprecated:").map_or(notice, |(_, rest)| rest)))
    }
}

fn labels(arms: &[Schema]) -> String {
    text::shortened(&arms.iter().map(label).collect::<Vec<_>>().join("; "), 300)
}

/// A few words that tell one arm from the others.
fn label(arm: &Schema) -> String {
    let object = arm.inline().into_iter();
    let mut parts: Vec<String> = arm.reference().map(ToString::to_string).into_iter().collect();
    parts.extend(object.clone().flat_map(|object| &object.required).map(|name| format!("{name} is set")));
    let fields = object.flat_map(|object| &object.properties).map(|(name, field)| (name, label(field)));
    parts.extend(fields.filter(|(_, label)| label != "any").map(|(name, label)| format!("{name} is {label}")));
    parts.extend(arm.constraints.iter().map(|constraint| match constraint {
        Constraint::Not(inner) => format!("not ({})", label(inner)),
        Constraint::Reference(id) => id.to_string(),
        Constraint::AnyOf(arms) => arms.iter().map(label).collect::<Vec<_>>().join(" or "),
        other => other.to_string(),
    }));
    if parts.is_empty() { arm.types.to_string() } else { parts.join(" and ") }
}
