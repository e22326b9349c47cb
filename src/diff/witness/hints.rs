//! What constraints mention, and so what is worth trying.

use std::{borrow::Cow, sync::LazyLock};

use regex::Regex;
use serde_json::Value;

use crate::model::{Constraint, Format, Schema};

#[derive(Default, Clone)]
pub struct Hints<'m> {
    pub values: Vec<Value>,
    /// Of strings, lists and maps.
    pub sizes: Vec<usize>,
    pub patterns: Vec<Cow<'m, str>>,
    pub formats: Vec<Format>,
    /// If there are any, only the fields that they mention are edited.
    pub rules: Vec<&'m str>,
}

/// A longer string or list makes no small object.
const LARGEST: u64 = 5_000;

impl<'m> Hints<'m> {
    pub fn add(&mut self, constraint: &'m Constraint) {
        match constraint {
            Constraint::Enum(values) => self.values.extend(values.iter().take(200).cloned()),
            Constraint::Range { limit, .. } | Constraint::MultipleOf(limit) => {
                self.add_number(limit.as_f64().unwrap_or_default())
            }
            Constraint::Size { limit, .. } => self.add_size(*limit),
            Constraint::Pattern(pattern) => self.patterns.push(pattern.into()),
            Constraint::Format(Format::Int32) => self.values.push((1_i64 << 31).into()),
            Constraint::Format(format) => self.formats.push(*format),
            Constraint::Rule(rule) => self.add_rule(&rule.rule),
            other => other.subschemas().iter().for_each(|inner| self.add_all(inner)),
        }
    }

    fn add_all(&mut self, schema: &'m Schema) {
        schema.constraints.iter().for_each(|constraint| self.add(constraint));
        schema.parts().for_each(|part| self.add_all(part));
    }

    fn add_number(&mut self, n: f64) {
        let near = [n, n + 1.0, n - 1.0, n + 0.5, n - 0.5, n * 2.0, n * 3.0];
        self.values
            .extend(near.map(|n| if n.fract() == 0.0 && n.abs() < 9e18 { Value::from(n as i64) } else { n.into() }));
    }

    fn add_size(&mut self, size: u64) {
        self.sizes.extend(
            [size, size.saturating_add(1), size.saturating_sub(1)]
                .into_iter()
                .filter(|size| *size <= LARGEST)
                .map(|size| size as usize),
        );
    }

    fn add_rule(&mut self, rule: &'m str) {
        static CONSTANT: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r#"""".*?"""|'[^']*'|"[^"]*"|(?-u:\b)[0-9]+"#).ok());
        self.rules.push(rule);
        for found in CONSTANT.iter().flat_map(|constant| constant.find_iter(rule)) {
            match found.as_str().parse::<u32>() {
                Ok(number) => {
                    self.add_number(number.into());
                    self.add_size(number.into());
                }
                Err(_) => {
                    let text = found.as_str().trim_matches(['\'', '"']);
                    let before = &rule[..found.start()];
                    // Nobody writes a regular expression as a value. The values that it matches are worth trying.
                    if !["matches(", "find(", "findAll("]
                        .iter()
                        .any(|call| before.trim_end_matches(['r', 'R', ' ']).ends_with(call))
                    {
                        self.values.extend([text.into(), format!("{text}a").into(), format!("a{text}").into()]);
                    } else {
                        self.patterns.push(if before.ends_with(['r', 'R']) {
                            text.into()
                        } else {
                            text.replace(r"\\", r"\").into()
                        });
                    }
                }
            }
        }
    }

    pub fn concern(&self, field: &str) -> bool {
        self.rules.is_empty() || self.rules.iter().any(|rule| rule.contains(field))
    }
}
