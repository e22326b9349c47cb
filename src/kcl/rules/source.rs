//! A rule table as the text of its KCL file.

use std::fmt::Write;

use foldhash::HashSet;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::{
    table::RuleTable,
    template::{ARGUMENTS, SUBJECT},
};
use crate::{
    base::text,
    kcl::{
        runtime::{Helper, support::Library},
        syntax::{docstring, literal, names::SUPPORT_ALIAS},
    },
};

/// The lambda that a schema's check calls, with its node's key and its attributes.
pub const ENTRY: &str = "of";

/// A longer expression costs more to compile twice than a call to it does.
const LONG_EXPRESSION: usize = 160;

/// JSON that is wider than this is spread over several lines.
const WIDTH: usize = 120;

impl RuleTable<'_> {
    /// The helpers that the file takes from the support package. It has its own copy of all others, so that a
    /// program does not compile what only other packages need.
    pub fn shared_helpers(&self) -> Option<Helper> {
        self.has_entries.then_some(Helper::Faults)
    }

    /// `support` and `rules` are the relative import paths of those two folders.
    pub fn source(&self, support: &str, rules: &str) -> String {
        // An attribute of the schema being checked would hide a builtin of the same name.
        let builtins =
            self.needs.builtins.iter().copied().chain(["json"]).chain(self.needs.uses_regex.then_some("regex"));
        let library = Library::new(&self.needs.helpers, builtins, &self.needs.table);
        let mut out = library.imports;
        for other in &self.others {
            let _ = writeln!(out, "import {rules}.{other} as _rules_{other}");
        }
        if self.has_entries {
            let _ = writeln!(out, "import {support} as {SUPPORT_ALIAS}");
        }
        let others = Vec::from_iter(self.others.iter().map(|other| format!("\"{other}\" = _rules_{other}.table")));
        let repeated = self.repeated_expressions();
        let parts = [
            (
                "The demands on each value. Its tests and rules name a lambda, then say what each failure means.",
                decoded(&self.nodes),
            ),
            ("Each lambda gives a list of conditions on the value.", self.lambda_source(&repeated)),
            ("The tables of other packages.", format!("{{{}}}", others.join(", "))),
        ];
        out += "\n_rules: any = [\n";
        for (comment, code) in parts {
            let _ = writeln!(out, "    # {comment}\n    {code}");
        }
        out += "]\n";
        for (expression, name) in &repeated {
            let _ = writeln!(out, "{name} = lambda {SUBJECT}, {ARGUMENTS} {{\n    {expression}\n}}\n");
        }
        out += &library.definitions;
        let mut exports = Vec::new();
        if self.has_entries {
            let call = format!("{SUPPORT_ALIAS}.{}(_schema, _attributes, _rules)", Helper::Faults.name());
            let _ = writeln!(out, "_{ENTRY} = lambda _schema, _attributes {{\n    {call}\n}}\n");
            exports.push(ENTRY);
        }
        if self.has_links {
            // KCL copies a value that is assigned, but not one that a lambda returns.
            out += "_table = lambda {\n    _rules\n}\n\n";
            exports.push("table");
        }
        out.extend(exports.iter().map(|name| format!("{name} = _{name}\n")));
        out
    }

    /// The long expressions that several lambdas have, each with the name under which it is written once.
    fn repeated_expressions(&self) -> IndexMap<&str, String> {
        let mut seen = HashSet::default();
        let mut repeated = IndexMap::new();
        for expression in self.lambdas.keys().flatten().filter(|one| one.len() > LONG_EXPRESSION) {
            if !seen.insert(expression) {
                let name = format!("_repeated_{}", repeated.len() + 1);
                repeated.entry(expression.as_str()).or_insert(name);
            }
        }
        repeated
    }

    fn lambda_source(&self, repeated: &IndexMap<&str, String>) -> String {
        if self.lambdas.is_empty() {
            return "{}".into();
        }
        let mut out = String::from("{\n");
        for (expressions, lambda) in &self.lambdas {
            let call = |name| format!("{name}({SUBJECT}, {ARGUMENTS})");
            let code =
                Vec::from_iter(expressions.iter().map(|one| repeated.get(one.as_str()).map_or(one.clone(), call)));
            let _ = writeln!(out, "        {} = lambda {SUBJECT}, {ARGUMENTS} {{", literal::string(&lambda.name));
            if lambda.tests.iter().all(|test| test.source.is_none()) {
                let _ = writeln!(out, "            [{}]\n        }}", code.join(", "));
                continue;
            }
            out += "            [\n";
            for (code, test) in code.iter().zip(&lambda.tests) {
                if let Some(rule) = &test.source {
                    let _ = writeln!(out, "                # {}", docstring::line(&text::one_line(rule)));
                }
                let _ = writeln!(out, "                {code}");
            }
            out += "            ]\n        }\n";
        }
        out + "    }"
    }
}

/// An expression for the value, which the compiler sees only as one string.
fn decoded(value: &impl Serialize) -> String {
    let mut code = String::from("_json.decode(r\"\"\"");
    spread(&serde_json::to_value(value).unwrap_or_default(), 0, 0, &mut code);
    code + "\"\"\")"
}

/// Writes JSON with as much on each line as fits. `taken` is how much of the line is already used.
fn spread(value: &Value, depth: usize, taken: usize, out: &mut String) {
    let start = out.len();
    if depth > 0 && on_one_line(value, out, start + WIDTH.saturating_sub(taken)) {
        return;
    }
    out.truncate(start);
    let (open, close, parts): (_, _, Vec<(Option<&String>, &Value)>) = match value {
        Value::Object(entries) => ('{', '}', entries.iter().map(|(key, part)| (Some(key), part)).collect()),
        Value::Array(items) => ('[', ']', items.iter().map(|item| (None, item)).collect()),
        scalar => {
            on_one_line(scalar, out, usize::MAX);
            return;
        }
    };
    out.push(open);
    for (index, (key, part)) in parts.into_iter().enumerate() {
        out.push_str(if index > 0 { ",\n" } else { "\n" });
        let line = out.len();
        out.extend(std::iter::repeat_n("  ", depth + 1));
        if let Some(key) = key {
            literal::push_json_string(key, out);
            out.push_str(": ");
        }
        spread(part, depth + 1, out.len() - line, out);
    }
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", depth));
    out.push(close);
}

/// Returns whether the text ends before `limit`. It stops early if not.
fn on_one_line(value: &Value, out: &mut String, limit: usize) -> bool {
    match value {
        Value::Object(entries) => {
            out.push('{');
            for (index, (key, part)) in entries.iter().enumerate() {
                out.push_str(if index > 0 { ", " } else { "" });
                literal::push_json_string(key, out);
                out.push_str(": ");
                if !on_one_line(part, out, limit) {
                    return false;
                }
            }
            out.push('}');
        }
        Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index > 0 { ", " } else { "" });
                if !on_one_line(item, out, limit) {
                    return false;
                }
            }
            out.push(']');
        }
        Value::String(text) => literal::push_json_string(text, out),
        other => out.push_str(&other.to_string()),
    }
    out.len() < limit
}
