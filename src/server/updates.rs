//! The update of a built-in object, by the rules in `updates.yaml`.

use std::sync::{LazyLock, OnceLock};

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::{
    merge::{applied, prepare_update},
    remark::{At, Level, Remark},
    stored::stored,
};
use crate::{
    base::{
        path::{FieldPath, Segment},
        placeholder::Placeholders,
        text,
    },
    document,
    evaluate::{Program, REPLACE, Same, Scope},
    model::{Definition, Gvk, Model, Release},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Rule {
    fixed: Vec<String>,
    except: Vec<String>,
    at: Option<String>,
    left: Option<String>,
    when: Option<String>,
    rule: Option<String>,
    message: Option<String>,
    since: Option<u32>,
    until: Option<u32>,
    /// `when` and `rule`.
    #[serde(skip)]
    programs: [OnceLock<Option<Program>>; 2],
    #[serde(skip)]
    paths: OnceLock<Paths>,
}

struct Paths {
    /// Those under `fixed`, `at` and `left`.
    scopes: Vec<FieldPath<'static>>,
    except: Vec<FieldPath<'static>>,
}

static RULES: LazyLock<IndexMap<String, Vec<Rule>>> = LazyLock::new(|| {
    let all = document::parse_first(&"updates.yaml".into(), include_str!("updates.yaml")).unwrap_or_default();
    let rules = |list: &Value| Vec::deserialize(list).unwrap_or_default();
    all.as_object().into_iter().flatten().map(|(kinds, list)| (kinds.clone(), rules(list))).collect()
});

fn rules_of(gvk: &Gvk, release: Option<Release>) -> impl Iterator<Item = &'static Rule> {
    let name = format!("{}/{}", gvk.group_name(), gvk.kind);
    let Release(minor) = release.unwrap_or(Release(u32::MAX));
    let rules =
        RULES.iter().filter(move |(kinds, _)| kinds.split(", ").any(|one| one == name)).flat_map(|(_, rules)| rules);
    rules.filter(move |rule| (rule.since.unwrap_or(0)..=rule.until.unwrap_or(u32::MAX)).contains(&minor))
}

pub fn has_update_rules(gvk: &Gvk) -> bool {
    rules_of(gvk, None).next().is_some()
}

/// What an update may do to a field of a built-in kind, in words. `None` if nothing stands in its way.
pub fn update_limit(gvk: &Gvk, release: Option<Release>, path: &FieldPath) -> Option<UpdateLimit> {
    let limit = |rule: &Rule| {
        let Paths { scopes, except } = rule.paths();
        let is_inside = |others: &[FieldPath]| others.iter().any(|other| path.0.starts_with(&other.0));
        let is_above = |others: &[FieldPath]| others.iter().any(|other| other.0.starts_with(&path.0));
        // The server ignores these two in an object inside another.
        let is_type_meta =
            |path: &FieldPath| matches!(path.0.last().and_then(Segment::name), Some("apiVersion" | "kind"));
        let free = Vec::from_iter(except.iter().filter(|path| !is_type_meta(path)).cloned());
        match (is_inside(scopes), &rule.message) {
            _ if is_inside(except) => None,
            (false, ..) => is_above(scopes).then_some(UpdateLimit::Partly),
            _ if is_above(&free) => Some(UpdateLimit::Partly),
            (_, Some(message)) => Some(UpdateLimit::Conditional(message.clone())),
            _ => Some(UpdateLimit::Never),
        }
    };
    rules_of(gvk, release).filter_map(limit).min()
}

/// The strictest first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum UpdateLimit {
    Never,
    Conditional(String),
    /// Some of the fields inside it have a limit.
    Partly,
}

/// An object before and after an apply, both as the server stores them.
pub struct Update {
    pub old: Value,
    pub new: Value,
}

impl Update {
    /// Both manifests have been decoded, and have the types that the definition gives.
    pub fn of(model: &Model, definition: &Definition, old: &Value, new: &Value) -> Self {
        let live = stored(model, definition, old);
        if !definition.dialect.is_built_in() {
            return Self { old: live, new: new.clone() };
        }
        let mut merged = applied(model, &definition.schema, &live, old, new);
        prepare_update(model, definition, &mut merged, &live);
        Self { new: stored(model, definition, &merged), old: live }
    }

    pub fn remarks(&self, model: &Model, gvk: &Gvk, conceals: bool, placeholders: Placeholders) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for rule in rules_of(gvk, model.release) {
            let Paths { scopes, except } = rule.paths();
            for scope in scopes {
                let mut changes = Changes { scope, except, found: Vec::new() };
                changes.gather(&self.old, At::top(&self.new));
                let holds = |index: usize, text: &Option<String>| {
                    let program = rule.programs[index].get_or_init(|| Program::compile(text.as_ref()?).ok());
                    program.as_ref().map(|program| {
                        Scope::new(model, Placeholders::default(), [Ok(&self.new), Ok(&self.old)]).holds(program)
                    })
                };
                // A condition that fails has met an object that is refused for another reason.
                if changes.found.is_empty()
                    || holds(0, &rule.when).is_some_and(|holds| holds != Ok(true))
                    || holds(1, &rule.rule).is_some_and(|holds| holds != Ok(false))
                {
                    continue;
                }
                let most = if rule.fixed.is_empty() { 1 } else { usize::MAX };
                remarks.extend(
                    changes.found.iter().take(most).map(|(old, new)| rule.remark(old, new, conceals, placeholders)),
                );
            }
        }
        remarks
    }
}

impl Rule {
    fn paths(&self) -> &Paths {
        self.paths.get_or_init(|| Paths {
            scopes: self
                .fixed
                .iter()
                .chain(&self.at)
                .chain(&self.left)
                .filter_map(|path| FieldPath::parse(path))
                .collect(),
            except: self.except.iter().filter_map(|path| FieldPath::parse(path)).collect(),
        })
    }

    fn remark(&self, old: &Value, new: &At, conceals: bool, placeholders: Placeholders) -> Remark {
        let message = self.message.as_deref().unwrap_or("cannot be changed");
        let shown = |value: &Value| {
            if value.is_null() { "nothing".to_owned() } else { text::shortened(&value.to_string(), 80) }
        };
        if self.left.is_some() {
            return new.unjudged(message);
        } else if [old, new.value].iter().any(|value| value.as_str().is_some_and(|text| placeholders.is_one(text))) {
            return new.unjudged("it cannot be changed, and we do not have its value");
        }
        let values = if conceals { String::new() } else { format!(", got {}, was {}", shown(new.value), shown(old)) };
        new.remark(Level::Refusal, "immutable", format!("{message}{values}")).advising(REPLACE)
    }
}

/// The search for what has changed below a path.
struct Changes<'c, 'v> {
    scope: &'c FieldPath<'static>,
    except: &'c [FieldPath<'static>],
    found: Vec<(&'v Value, At<'v>)>,
}

impl<'v> Changes<'_, 'v> {
    fn gather(&mut self, old: &'v Value, new: At<'v>) {
        let path = new.path.without_indices();
        let is_above = |other: &FieldPath| other.0.len() > path.0.len() && other.0.starts_with(&path.0);
        if Same(old) == Same(new.value)
            || self.except.contains(&path)
            || !is_above(self.scope) && !path.0.starts_with(&self.scope.0)
        {
            return;
        }
        let leads_further = is_above(self.scope) || self.except.iter().any(is_above);
        match (old, new.value) {
            (Value::Array(before), Value::Array(after)) if before.len() == after.len() => {
                before.iter().zip(after).enumerate().for_each(|(index, (old, value))| {
                    self.gather(old, At { value, path: new.path.child(Segment::Index(index)) })
                });
            }
            (Value::Object(_), Value::Object(_)) => self.gather_fields(old, &new),
            (Value::Object(_), Value::Null) | (Value::Null, Value::Object(_)) if leads_further => {
                self.gather_fields(old, &new)
            }
            _ if is_above(self.scope) => {}
            _ => self.found.push((old, new)),
        }
    }

    fn gather_fields(&mut self, old: &'v Value, new: &At<'v>) {
        let gone = old.as_object().into_iter().flatten().filter(|(name, _)| new.value.get(name).is_none());
        for (name, _) in new.value.as_object().into_iter().flatten().chain(gone) {
            self.gather(&old[name], new.field(name));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_is_read_and_compiles() {
        assert!(RULES.len() > 20);
        for (kinds, rules) in RULES.iter() {
            assert!(!rules.is_empty(), "{kinds}");
            for rule in rules {
                assert!(
                    rule.when.is_none() || rule.message.is_some(),
                    "{kinds}: `explain` needs the condition in words"
                );
                assert!(
                    rule.fixed
                        .iter()
                        .chain(&rule.except)
                        .chain(&rule.at)
                        .chain(&rule.left)
                        .all(|path| FieldPath::parse(path).is_some())
                );
                rule.when.iter().chain(&rule.rule).for_each(|text| assert_eq!(Program::compile(text).err(), None));
            }
        }
    }
}
