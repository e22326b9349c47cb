//! Flux's `postBuild` variables: <https://fluxcd.io/flux/components/kustomize/kustomizations/#post-build-variable-substitution>

use serde_json::Value;

use crate::{
    base::{
        limits,
        path::{FieldPath, Segment},
    },
    document::{Excerpt, Keep, Part, Yaml},
};

#[derive(Clone)]
pub struct Variable {
    pub value: String,
    pub definition: Excerpt,
    pub is_secret: bool,
}

pub enum Lookup {
    Defined(Variable),
    /// It is encrypted, or may be in a ConfigMap or Secret that the repository does not have.
    Hidden,
    Undefined,
}

/// A value or a key that held variables.
#[derive(Clone)]
pub struct Substitution {
    pub path: FieldPath<'static>,
    pub(super) variables: Vec<Variable>,
    /// The name of a variable that stays in the text, since its value is not known.
    pub unknown: Option<String>,
}

pub fn substitute(object: &mut Value, lookup: &dyn Fn(&str) -> Lookup) -> Vec<Substitution> {
    let mut done = Vec::new();
    substitute_at(object, &FieldPath::default(), lookup, &mut done);
    done
}

fn substitute_at(
    value: &mut Value,
    path: &FieldPath<'static>,
    lookup: &dyn Fn(&str) -> Lookup,
    done: &mut Vec<Substitution>,
) {
    let blank = || Substitution { path: path.clone(), variables: Vec::new(), unknown: None };
    match value {
        Value::String(text) if text.contains("${") => {
            let mut substitution = blank();
            let expanded = expand(text, lookup, &mut substitution, 0);
            // Flux replaces variables in the object's YAML, where a string has quotes only if it needs them.
            let is_bare = substitution.unknown.is_none() && read_bare(text).is_some_and(|read| read == **text);
            *value = is_bare.then(|| read_bare(&expanded)).flatten().unwrap_or(expanded.into());
            done.push(substitution);
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                substitute_at(item, &path.child(Segment::Index(index)), lookup, done);
            }
        }
        Value::Object(fields) => {
            for (mut key, mut inner) in std::mem::take(fields) {
                if key.contains("${") {
                    let mut substitution = blank();
                    key = expand(&key, lookup, &mut substitution, 0);
                    done.push(Substitution { path: path.child(key.clone()), ..substitution });
                }
                substitute_at(&mut inner, &path.child(key.clone()), lookup, done);
                fields.insert(key, inner);
            }
        }
        _ => {}
    }
}

/// What YAML makes of a text that stands after a key.
fn read_bare(text: &str) -> Option<Value> {
    let (name, line) = ("".into(), format!("key: {text}"));
    let documents = Part::whole(&name, &line).parse_as(Keep::Lists, Yaml::Kubectl).ok();
    documents.filter(|_| !text.contains('\n'))?.pop()?.value.get_mut("key").map(Value::take)
}

fn expand(mut text: &str, lookup: &dyn Fn(&str) -> Lookup, notes: &mut Substitution, depth: usize) -> String {
    let mut out = String::new();
    while let Some((before, after)) = text.split_once("${") {
        let Some(end) = closing_brace(after).filter(|_| depth < limits::DEPTH) else { break };
        let expression = &after[..end];
        match before.strip_suffix('$') {
            Some(escaped) => out += &format!("{escaped}${{{expression}}}"),
            None => {
                out += before;
                out += &evaluate(expression, lookup, notes, depth).unwrap_or_else(|| format!("${{{expression}}}"));
            }
        }
        text = &after[end + 1..];
    }
    out + text
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut open = 1;
    text.bytes().position(|byte| {
        open += i64::from(byte == b'{') - i64::from(byte == b'}');
        open == 0
    })
}

/// `None` if the value is not known.
fn evaluate(
    expression: &str,
    lookup: &dyn Fn(&str) -> Lookup,
    notes: &mut Substitution,
    depth: usize,
) -> Option<String> {
    let name_length =
        expression.find(|one: char| one != '_' && !one.is_ascii_alphanumeric()).unwrap_or(expression.len());
    let (name, operation) = expression.split_at(name_length);
    let default = [":=", ":-", "=", "-"].iter().find_map(|operator| operation.strip_prefix(operator));
    let result = match (lookup(name), default) {
        (Lookup::Defined(variable), _) if default.is_none() || !variable.value.is_empty() => {
            let result =
                if default.is_some() { Some(variable.value.clone()) } else { transform(&variable.value, operation) };
            notes.variables.push(variable);
            result
        }
        (Lookup::Defined(_) | Lookup::Undefined, Some(default)) => Some(expand(default, lookup, notes, depth + 1)),
        _ => None,
    };
    if result.is_none() {
        notes.unknown.get_or_insert_with(|| name.to_owned());
    }
    result
}

/// `None` for the rarer operations of the shell, such as those with a pattern.
fn transform(value: &str, operation: &str) -> Option<String> {
    let is_literal = |(old, _): &(&str, &str)| !old.is_empty() && !old.contains(['#', '%', '\\', '$']);
    let replacement = |prefix: &str| operation.strip_prefix(prefix)?.split_once('/').filter(is_literal);
    Some(match operation {
        "" => value.to_owned(),
        "^^" => value.to_uppercase(),
        ",," => value.to_lowercase(),
        _ if let Some((old, new)) = replacement("//") => value.replace(old, new),
        _ if let Some((old, new)) = replacement("/") => value.replacen(old, new, 1),
        _ => {
            let slice = operation.strip_prefix(':')?;
            let (start, length) =
                slice.split_once(':').map_or((slice, Ok(usize::MAX)), |(start, length)| (start, length.parse()));
            value.chars().skip(start.parse().ok()?).take(length.ok()?).collect()
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::base::error::Position;

    #[test]
    fn variables_are_replaced_as_flux_replaces_them() {
        let definition = Excerpt::at_position(Position { file: "".into(), line: 1, column: 1 });
        let defined = |value: &str| {
            Lookup::Defined(Variable { value: value.into(), definition: definition.clone(), is_secret: false })
        };
        let lookup = |name: &str| match name {
            "PORT" => defined("8080"),
            "HOST" => defined("a.b.c"),
            "quote" => defined("\""),
            "SEALED" => Lookup::Hidden,
            _ => Lookup::Undefined,
        };
        for (text, expected, unknown) in [
            ("${PORT}", json!(8080), None),
            ("${quote}${PORT}${quote}", json!("8080"), None),
            ("port: ${PORT}", json!("port: 8080"), None),
            ("${PORT}\n", json!("8080\n"), None),
            ("${OTHER:=${PORT}}", json!(8080), None),
            ("${HOST//./-}-${HOST/./-}-${HOST:2:1}", json!("a-b-c-a-b.c-b"), None),
            ("$${PORT} $PORT ${", json!("${PORT} $PORT ${"), None),
            ("${OTHER}-${PORT}", json!("${OTHER}-8080"), Some("OTHER")),
            ("${SEALED:=1}", json!("${SEALED:=1}"), Some("SEALED")),
            ("${HOST%.*}", json!("${HOST%.*}"), Some("HOST")),
        ] {
            let mut value = json!(text);
            let done = substitute(&mut value, &lookup);
            assert_eq!((value, done[0].unknown.as_deref()), (expected, unknown), "{text}");
        }
    }
}
