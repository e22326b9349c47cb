//! Compares the constraints on one value.

use std::{borrow::Cow, cmp::Ordering, sync::LazyLock};

use regex::{Captures, Regex};
use serde_json::Value;

use super::change::{Category, Difference, Impact, Trigger};
use crate::{
    base::{
        path::{FieldPath, Segment},
        text,
    },
    evaluate::Same,
    model::{ANY, Bound, Constraint, Rule, Schema, Types},
};

/// If the sources are not `alike`, what only one of them states may be all that the other cannot say.
pub fn compare<'m>(old: &'m [Constraint], new: &'m [Constraint], alike: bool) -> Vec<Difference<'m>> {
    let unmatched = |ours: &'m [Constraint], theirs: &[Constraint]| -> Vec<&'m Constraint> {
        ours.iter().filter(|one| !says_nothing(one) && !theirs.iter().any(|other| means_the_same(one, other))).collect()
    };
    let mut gone = unmatched(old, new);
    let mut pairs = Vec::new();
    for after in unmatched(new, old) {
        let before = gone.iter().position(|before| corresponds(before, after)).map(|index| gone.remove(index));
        pairs.push((before, Some(after)));
    }
    pairs.extend(gone.into_iter().map(|before| (Some(before), None)));
    // New conjunctions on one value share an id, and so are reported as one.
    let is_conjunction = |one: &&Constraint| matches!(one, Constraint::AllOf(_) | Constraint::Amended(_));
    let joint = Vec::from_iter(
        pairs.iter().filter(|(before, _)| before.is_none()).filter_map(|(_, after)| after.filter(is_conjunction)),
    );
    let comparable = pairs.into_iter().filter(|(before, after)| alike || before.is_some() && after.is_some());
    comparable.flat_map(|(before, after)| differences(before, after, &joint)).collect()
}

fn says_nothing(constraint: &Constraint) -> bool {
    matches!(constraint, Constraint::Size { bound: Bound::Min, limit: 0, .. })
}

fn means_the_same(a: &Constraint, b: &Constraint) -> bool {
    let (ours, theirs) = (a.subschemas(), b.subschemas());
    let covers = |these: &[Schema], those: &[Schema]| {
        these.iter().all(|one| those.iter().any(|other| asserts_the_same(one, other)))
    };
    match (a, b) {
        (Constraint::Rule(a), Constraint::Rule(b)) => {
            (a.rule == b.rule || without_layout(&a.rule) == without_layout(&b.rule))
                && (a.optional_old_self == Some(true)) == (b.optional_old_self == Some(true))
        }
        (Constraint::UniqueKeys(a), Constraint::UniqueKeys(b)) => {
            a.len() == b.len() && a.iter().all(|key| b.contains(key))
        }
        (
            Constraint::Conditional(_)
            | Constraint::Tuple { .. }
            | Constraint::Patterned { .. }
            | Constraint::Contains { .. }
            | Constraint::Unevaluated { .. }
            | Constraint::Merged { .. },
            _,
        ) => frame(a) == frame(b) && ours.iter().zip(theirs).all(|(one, other)| asserts_the_same(one, other)),
        _ => {
            a == b
                || a.keyword() == b.keyword()
                    && !ours.is_empty()
                    && ours.len() == theirs.len()
                    && covers(ours, theirs)
                    && covers(theirs, ours)
        }
    }
}

/// A rule with one space for each run of white space outside its strings.
fn without_layout(rule: &str) -> Cow<'_, str> {
    static STRING_OR_SPACE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let raw = r#"(?-u:\b)[rR](?:""".*?"""|'''.*?'''|"[^"]*"|'[^']*')"#;
        let escaped = r#""""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"#;
        Regex::new(&format!(r"(?s)({raw}|{escaped})|\s+")).ok()
    });
    let keep_strings = |found: &Captures| found.get(1).map_or(" ", |string| string.as_str()).to_owned();
    STRING_OR_SPACE.as_ref().map_or(rule.into(), |pattern| pattern.replace_all(rule.trim(), keep_strings))
}

/// What constraints that hold schemas refuse, in words.
fn demands(constraints: &[&Constraint]) -> String {
    fn gather(constraint: &Constraint, path: &FieldPath, all: &mut Vec<String>) {
        match constraint {
            Constraint::AllOf(_) | Constraint::Amended(_) => {
                constraint.subschemas().iter().for_each(|part| inside(part, path, all))
            }
            Constraint::PropertyNames(keys) => inside(keys, &path.child(Segment::Keys), all),
            other => all.push(format!("{path} {}", other.demand()).trim_start().to_owned()),
        }
    }
    fn inside(schema: &Schema, path: &FieldPath, all: &mut Vec<String>) {
        if schema.types != Types::ALL && schema.members.is_none() && schema.items.is_none() {
            all.push(format!("{path} must be of type {}", schema.types).trim_start().to_owned());
        }
        schema.constraints.iter().for_each(|constraint| gather(constraint, path, all));
        schema.items.iter().for_each(|items| inside(items, &path.child(Segment::Items), all));
        if let Some(object) = schema.inline() {
            all.extend(object.required.iter().map(|name| format!("{} must be set", path.child(name.clone()))));
            object.properties.iter().for_each(|(name, field)| inside(field, &path.child(name.clone()), all));
            object.values().iter().for_each(|values| inside(values, &path.child(Segment::Values), all));
        }
    }
    let mut all = Vec::new();
    constraints.iter().for_each(|constraint| gather(constraint, &FieldPath::default(), &mut all));
    if all.is_empty() { constraints[0].demand() } else { text::some_of(&all, 4) }
}

/// All of a constraint but its schemas, and what a chart supplies.
fn frame(constraint: &Constraint) -> Option<Constraint> {
    let mut frame = Some(constraint).filter(|one| !matches!(one, Constraint::Merged { .. }))?.clone();
    frame.subschemas_mut().fill(ANY.clone());
    Some(frame)
}

/// Equal but for descriptions and the order of keywords.
fn asserts_the_same(a: &Schema, b: &Schema) -> bool {
    let inner = |a: Option<&Schema>, b: Option<&Schema>| {
        a.zip(b).map_or(a.is_some() == b.is_some(), |(a, b)| asserts_the_same(a, b))
    };
    let members = match (a.inline(), b.inline()) {
        (Some(a), Some(b)) => {
            (&a.required, a.properties.len(), a.is_closed()) == (&b.required, b.properties.len(), b.is_closed())
                && inner(a.values(), b.values())
                && a.properties.iter().all(|(name, field)| inner(Some(field), b.properties.get(name)))
        }
        _ => a.members == b.members,
    };
    (a.types, a.nullable, a.constraints.len()) == (b.types, b.nullable, b.constraints.len())
        && members
        && inner(a.items.as_deref(), b.items.as_deref())
        && a.constraints.iter().all(|one| b.constraints.iter().any(|other| means_the_same(one, other)))
}

/// Whether one is the other's next edition. A rule is known by its message.
fn corresponds(before: &Constraint, after: &Constraint) -> bool {
    match (before, after) {
        (Constraint::Rule(before), Constraint::Rule(after)) => {
            before.message.is_some() && before.message == after.message
        }
        _ => before.keyword() == after.keyword(),
    }
}

fn differences<'m>(
    before: Option<&'m Constraint>,
    after: Option<&'m Constraint>,
    joint: &[&Constraint],
) -> Vec<Difference<'m>> {
    use Impact::{Breaking, Safe, Warning};
    let Some(either) = after.or(before) else { return Vec::new() };
    let category = match either {
        Constraint::Enum(_) => Category::Enum,
        Constraint::Range { .. } | Constraint::Size { .. } | Constraint::MultipleOf(_) => Category::Bound,
        Constraint::Pattern(_) => Category::Pattern,
        Constraint::Format(_) => Category::Format,
        Constraint::Rule(_) => Category::Rule,
        _ => Category::Constraint,
    };
    let trigger = after.map_or(Trigger::Never, Trigger::Breaks);
    let (impact, message) = match (before, after) {
        (Some(Constraint::Enum(old)), Some(Constraint::Enum(new))) => {
            let lost = missing(old, new).map(|lost| {
                Difference::new(category, Breaking, format!("no longer takes {lost}"), trigger)
                    .between(Some(&lost), None::<&str>)
            });
            let won = missing(new, old).map(|won| {
                Difference::new(category, Safe, format!("also takes {won}"), Trigger::Never)
                    .between(None::<&str>, Some(&won))
            });
            return lost.into_iter().chain(won).collect();
        }
        (None, Some(Constraint::Enum(_))) => (Breaking, format!("now takes only {either}")),
        (Some(Constraint::Enum(_)), None) => (Safe, format!("is no longer limited to {either}")),
        (None, Some(Constraint::Rule(rule))) => (Warning, format!("has a new rule: {}", gist(rule))),
        (Some(Constraint::Rule(rule)), None) => (Safe, format!("lost the rule: {}", gist(rule))),
        (_, Some(Constraint::Rule(rule))) => (Warning, format!("has a rewritten rule: {}", gist(rule))),
        (None, Some(_)) if !either.subschemas().is_empty() => (
            Warning,
            format!(
                "has a new demand: {}",
                demands(if joint.contains(&either) { joint } else { std::slice::from_ref(&either) })
            ),
        ),
        (None, Some(Constraint::Unsupported { .. })) => (Warning, format!("now has {either}")),
        (None, _) => (Breaking, format!("now has {either}")),
        (_, None) => (Safe, format!("no longer has {either}")),
        (Some(_), Some(new)) if !new.subschemas().is_empty() => {
            (Warning, format!("has a changed demand: {}", demands(&[new])))
        }
        (Some(old), Some(new)) if category == Category::Pattern || old.to_string() == new.to_string() => {
            (Warning, format!("has another {}", new.keyword()))
        }
        (Some(old), Some(new)) => (tightening(old, new), format!("now has {new}, in place of {old}")),
    };
    vec![
        Difference::new(category, impact, message, if impact == Safe { Trigger::Never } else { trigger })
            .between(before, after),
    ]
}

fn missing(values: &[Value], from: &[Value]) -> Option<String> {
    let from: foldhash::HashSet<Same> = from.iter().map(Same).collect();
    let mut lost: Vec<String> =
        values.iter().filter(|value| !from.contains(&Same(value))).map(Value::to_string).collect();
    lost.sort();
    (!lost.is_empty()).then(|| lost.join(", "))
}

fn gist(rule: &Rule) -> String {
    text::one_line(rule.message.as_deref().unwrap_or(&rule.rule))
}

/// For what cannot be ordered, such as two patterns, a warning.
fn tightening(old: &Constraint, new: &Constraint) -> Impact {
    let inwards = |bound, order: Ordering| if bound == Bound::Min { order } else { order.reverse() };
    let order = match (old, new) {
        (Constraint::Size { limit: old, bound, .. }, Constraint::Size { limit: new, .. }) => {
            Some(inwards(*bound, new.cmp(old)))
        }
        (
            Constraint::Range { limit: old, bound, exclusive: was },
            Constraint::Range { limit: new, exclusive: is, .. },
        ) => new.as_f64().partial_cmp(&old.as_f64()).map(|order| inwards(*bound, order).then(is.cmp(was))),
        (Constraint::MultipleOf(old), Constraint::MultipleOf(new)) => old
            .as_f64()
            .zip(new.as_f64())
            .map(|(old, new)| if old % new == 0.0 { Ordering::Less } else { Ordering::Greater }),
        _ => None,
    };
    order.map_or(Impact::Warning, |order| if order.is_gt() { Impact::Breaking } else { Impact::Safe })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn impacts(old: &[Constraint], new: &[Constraint], alike: bool) -> Vec<Impact> {
        compare(old, new, alike).iter().map(|one| one.impact).collect()
    }

    fn at_most(limit: i32, exclusive: bool) -> [Constraint; 1] {
        [Constraint::Range { bound: Bound::Max, limit: limit.into(), exclusive }]
    }

    #[test]
    fn a_bound_breaks_only_when_it_moves_inwards() {
        assert_eq!(impacts(&at_most(5, false), &at_most(5, true), true), [Impact::Breaking]);
        assert_eq!(impacts(&at_most(5, false), &at_most(6, false), true), [Impact::Safe]);
    }

    #[test]
    fn an_enum_that_loses_and_gains_is_two_changes() {
        let [old, new] = [["a", "b"], ["b", "c"]].map(|all| [Constraint::Enum(all.map(|one| json!(one)).into())]);
        assert_eq!(impacts(&old, &new, true), [Impact::Breaking, Impact::Safe]);
    }

    #[test]
    fn what_only_one_of_two_unlike_sources_states_is_no_change() {
        assert_eq!(impacts(&[], &at_most(5, false), false), []);
    }
}
