//! Names for variables, aliases, files and folders, each of which must differ from the others beside it.

use foldhash::HashMap;
use heck::ToSnakeCase;

use super::stanza::Subject;
use crate::kcl::names;

/// The names that are taken in one package or folder, in lower case, each with the last number that was added to it.
#[derive(Default, Clone)]
pub struct Scope(HashMap<String, usize>);

impl Scope {
    pub fn reserve(&mut self, name: &str) {
        self.0.entry(name.to_lowercase()).or_insert(1);
    }

    /// Takes the first of the wishes that is free, and otherwise the last one with a number.
    pub fn claim(&mut self, wishes: &[String]) -> String {
        let last = wishes.last().cloned().unwrap_or_default();
        let mut name = wishes.iter().find(|wish| self.is_free(wish)).unwrap_or(&last).clone();
        while !self.is_free(&name) {
            let number = self.0.entry(last.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{last}_{number}");
        }
        self.reserve(&name);
        name
    }

    /// The same for a variable or an alias, which cannot have a name that means something to KCL.
    pub fn claim_identifier(&mut self, wishes: &[String]) -> String {
        let is_special =
            |name: &str| names::is_keyword(name) || names::is_builtin(name) || names::is_standard_module(name);
        self.claim(&Vec::from_iter(
            wishes.iter().map(|wish| if is_special(wish) { format!("{wish}_") } else { wish.clone() }),
        ))
    }

    fn is_free(&self, name: &str) -> bool {
        !self.0.contains_key(&name.to_lowercase())
    }
}

/// `web_deployment`, and then `prod_web_deployment`. The variable of a part of an object is private: `_labels`.
pub fn variable_wishes(subject: &Subject) -> Vec<String> {
    let (kind, namespace, name) = match subject {
        Subject::Value { name } => return vec![format!("_{}", identifier(name, "value"))],
        Subject::Object { kind, namespace, name } => (identifier(kind, "object"), words(namespace), words(name)),
    };
    let with_kind = |name: &str| match name {
        "" => kind.clone(),
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => format!("{kind}_{name}"),
        _ if name == kind || name.ends_with(&format!("_{kind}")) => name.to_owned(),
        _ => format!("{name}_{kind}"),
    };
    let mut wishes = vec![with_kind(&name)];
    wishes.extend((!namespace.is_empty()).then(|| with_kind(&words(&format!("{namespace} {name}")))));
    wishes
}

/// `fallback` stands in front of words that do not start with a letter.
fn identifier(text: &str, fallback: &str) -> String {
    match words(text) {
        words if words.starts_with(|c: char| c.is_ascii_alphabetic()) => words,
        words if words.is_empty() => fallback.to_owned(),
        words => format!("{fallback}_{words}"),
    }
}

fn words(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii(), " ").to_snake_case()
}
