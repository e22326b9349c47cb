//! Comments, and the `+marker` lines in them.

use std::sync::Arc;

use serde_json::{Number, Value};

use crate::{
    model::{Bound, Constraint, Format, Measure, Schema, Types},
    read::keywords::is_zero,
};

const KUBEBUILDER: &str = "kubebuilder:validation:";
/// The other `+k8s:` markers that constrain a new object. Most of the rest steer code generators.
const UNTRANSLATED: [&str; 9] =
    ["unionmember", "zerooroneofmember", "neq", "forbidden", "subfield", "item", "member", "ifenabled", "ifdisabled"];

pub struct Comment<'c> {
    prose: Vec<&'c str>,
    /// Each marker's name and value.
    markers: Vec<(&'c str, &'c str)>,
}

impl<'c> Comment<'c> {
    pub fn parse(text: &'c str) -> Self {
        let mut comment = Self { prose: Vec::new(), markers: Vec::new() };
        for line in text.lines() {
            match line.trim().strip_prefix('+').filter(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic())) {
                Some(marker) => comment.markers.push(split(marker)),
                None => comment.prose.push(line.strip_prefix(' ').unwrap_or(line).trim_end()),
            }
        }
        comment
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.markers.iter().any(|(name, _)| names.contains(name))
    }

    /// Unmarked fields are optional: Go's `omitempty` decides for those, and the proto does not show it.
    pub fn is_required(&self) -> bool {
        self.has(&["required", "k8s:required", "kubebuilder:validation:Required"])
            && !self.has(&["optional", "k8s:optional", "kubebuilder:validation:Optional"])
    }

    pub fn description(&self) -> Option<Arc<str>> {
        // As in the swagger, what follows `---` is for Kubernetes' developers.
        let prose: Vec<&str> = self.prose.iter().copied().take_while(|line| line.trim() != "---").collect();
        let mut text = prose.join("\n").trim().to_owned();
        for (_, gate) in self.markers.iter().filter(|(name, _)| *name == "featureGate") {
            text.extend([if text.is_empty() { "" } else { "\n\n" }, "Feature gate: ", gate, "."]);
        }
        (!text.is_empty()).then(|| text.into())
    }

    /// Adds a field's or a message's description, default and constraints to its schema.
    pub fn apply(&self, schema: &mut Schema) {
        schema.description = self.description();
        for (name, value) in &self.markers {
            if ["default", "kubebuilder:default"].contains(name) {
                if value.starts_with("ref(") {
                    schema
                        .constraints
                        .push(unsupported(name, "it names a Go constant, whose value the proto does not hold"));
                } else {
                    schema.default = Some(literal(value, schema.types)).filter(|value| !is_zero(value)).map(Box::new);
                }
            } else if let Some(constraint) = self.constraint(name, value, schema) {
                let zero = if self.is_required() { None } else { excluded_zero(&constraint, schema.types) };
                let any = |constraint| Schema::of(Types::ALL).with(constraint);
                schema.constraints.push(match zero {
                    Some(zero) => Constraint::AnyOf(vec![any(Constraint::Enum(vec![zero])), any(constraint)]),
                    None => constraint,
                });
            }
        }
    }

    fn constraint(&self, marker: &str, value: &str, schema: &Schema) -> Option<Constraint> {
        let name = marker.strip_prefix("k8s:").or(marker.strip_prefix(KUBEBUILDER))?.to_ascii_lowercase();
        let (types, items) = (schema.types, schema.items.as_deref());
        let asserting = |marker: &str, value: &str, subject: &Schema| {
            Some(Schema::of(Types::ALL).with(self.constraint(marker, value, subject)?))
        };
        let each_item = |each| Constraint::AllOf(vec![Schema::list(each)]);
        let on_items = |marker: &str| asserting(marker, value, items?).map(each_item);
        let size = |bound, measure| value.parse().ok().map(|limit| Constraint::Size { bound, measure, limit });
        let range = |bound, flag: &str| {
            let exclusive = self.markers.iter().any(|(name, value)| name.ends_with(flag) && *value != "false");
            value.parse::<Number>().ok().map(|limit| Constraint::Range { bound, limit, exclusive })
        };
        let inner = || {
            let (name, value) = split(value.strip_prefix('+')?);
            asserting(name, value, items.unwrap_or(&Schema::of(Types::STRING)))
        };
        let known = match name.as_str() {
            "minimum" => range(Bound::Min, ":ExclusiveMinimum"),
            "maximum" => range(Bound::Max, ":ExclusiveMaximum"),
            "multipleof" => value
                .parse::<u64>()
                .ok()
                .filter(|factor| *factor > 0)
                .map(|factor| Constraint::MultipleOf(factor.into())),
            "minlength" => size(Bound::Min, Measure::Characters),
            "maxlength" => size(Bound::Max, Measure::Characters),
            "maxbytes" => size(Bound::Max, Measure::Bytes),
            "minitems" => size(Bound::Min, Measure::Items),
            "maxitems" => size(Bound::Max, Measure::Items),
            "minproperties" => size(Bound::Min, Measure::Properties),
            "maxproperties" => size(Bound::Max, Measure::Properties),
            "pattern" => Some(Constraint::Pattern(unquoted(value))),
            "enum" if value.is_empty() => return None,
            "enum" if items.is_some() => on_items(marker),
            "enum" => {
                let values = braced(value).map_or_else(|| value.split(';'), |inside| inside.split(','));
                Some(Constraint::Enum(values.map(|one| literal(one.trim(), types)).collect()))
            }
            _ if name.starts_with("items:") => on_items(&marker.replacen("items:", "", 1)),
            // Kubernetes' own sample objects break its name formats, and its swagger has none of them.
            "format" if marker.starts_with("k8s:") => {
                Some(unsupported(&format!("{marker}={value}"), "name formats are left to the server"))
            }
            "format" if value == "date-time" => Some(Constraint::Format(Format::GoTime)),
            "format" => Format::named(&unquoted(value)).map(Constraint::Format),
            "unique" | "uniqueitems" => ["set", "true"].contains(&value).then_some(Constraint::UniqueItems),
            "eachkey" => inner().map(|keys| Constraint::PropertyNames(keys.into())),
            "eachval" if types == Types::ARRAY => inner().map(each_item),
            "eachval" => inner().map(|values| Constraint::AllOf(vec![Schema::map(values)])),
            // Read elsewhere, or no demand on a new object.
            "required" | "optional" | "type" | "exclusiveminimum" | "exclusivemaximum" | "schemaless" => return None,
            _ if value == "+k8s:optional" || value == "+k8s:immutable" => return None,
            _ if marker.starts_with(KUBEBUILDER) || UNTRANSLATED.contains(&name.split('(').next()?) => None,
            _ => return None,
        };
        known.or_else(|| Some(unsupported(marker, "this marker is not translated")))
    }
}

/// `+k8s:alpha(since: "1.36")=+k8s:required` says when a rule moved into the markers. The rule held before.
fn split(marker: &str) -> (&str, &str) {
    let is_staged = marker.starts_with("k8s:alpha") || marker.starts_with("k8s:beta");
    let marker = marker.split_once("=+").filter(|_| is_staged).map_or(marker, |(_, inner)| inner);
    let (name, value) = marker.split_once('=').unwrap_or((marker, ""));
    let value = if name.starts_with("k8s:") { value.split(" #").next().unwrap_or(value) } else { value };
    (name.split_whitespace().next().unwrap_or(name).trim_end_matches(':'), value.trim())
}

/// Go cannot tell a zero from an absent value, so the server takes one for an optional field.
fn excluded_zero(constraint: &Constraint, types: Types) -> Option<Value> {
    match constraint {
        Constraint::Range { bound: Bound::Min, limit, .. } if limit.as_f64() > Some(0.0) => Some(0.into()),
        Constraint::Format(Format::GoTime) => None,
        Constraint::Format(_) | Constraint::Pattern(_) | Constraint::Size { bound: Bound::Min, .. } => {
            (types == Types::STRING).then(|| "".into())
        }
        _ => None,
    }
}

fn literal(text: &str, types: Types) -> Value {
    let parsed = serde_json::from_str(text).ok().filter(|_| types != Types::STRING);
    parsed.unwrap_or_else(|| unquoted(text).into())
}

fn unquoted(text: &str) -> String {
    let raw = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.and_then(|_| serde_json::from_str(text).ok()).unwrap_or_else(|| raw.or(quoted).unwrap_or(text).to_owned())
}

fn braced(text: &str) -> Option<&str> {
    text.strip_prefix('{')?.strip_suffix('}')
}

fn unsupported(marker: &str, reason: &'static str) -> Constraint {
    Constraint::Unsupported { keyword: format!("+{marker}"), reason: reason.into() }
}
