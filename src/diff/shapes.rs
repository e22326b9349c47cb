//! Compares two schemas by shape, up to the named definitions that they refer to.

use std::sync::LazyLock;

use heck::ToSnakeCase;

use super::{
    change::{Category, Difference, Impact, Trigger},
    constraints, implication,
    side::Side,
};
use crate::{
    base::{
        path::{FieldPath, Segment},
        text,
    },
    model::{
        ANY, Bound, Constraint, Definition, Extra, Measure, NameSource, Notation, Object, RootStatus, Schema, Types,
    },
};

use Impact::{Breaking, Safe, Warning};

static FREE_FORM: LazyLock<Object> = LazyLock::new(|| Object { extra: Extra::Anything, ..Object::default() });

/// A schema, and the definition that it is or is part of.
#[derive(Clone, Copy)]
pub struct DefinedSchema<'m> {
    pub schema: &'m Schema,
    pub owner: &'m Definition,
}

#[derive(Clone, Copy)]
pub struct Pair<'m> {
    pub old: DefinedSchema<'m>,
    pub new: DefinedSchema<'m>,
    /// Whether this is the top of an object, where `status` is the server's to write.
    pub is_root: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Scope {
    pub status: bool,
    pub descriptions: bool,
}

pub struct Comparer<'m> {
    old: &'m Side<'m>,
    new: &'m Side<'m>,
    scope: Scope,
    pair: Pair<'m>,
    path: FieldPath<'m>,
    /// Whether a constraint around the path looks at fields, and so at a new default or a null that stays.
    is_watched: bool,
    pub differences: Vec<(FieldPath<'m>, Difference<'m>)>,
    /// Where the comparison goes on in named definitions.
    pub links: Vec<(FieldPath<'m>, Pair<'m>)>,
}

impl<'m> Comparer<'m> {
    pub fn run(old: &'m Side<'m>, new: &'m Side<'m>, scope: Scope, pair: Pair<'m>) -> Self {
        let mut comparer = Self {
            old,
            new,
            scope,
            pair,
            path: FieldPath::default(),
            is_watched: false,
            differences: Vec::new(),
            links: Vec::new(),
        };
        if pair.is_root {
            comparer.renaming(pair.old.owner, pair.new.owner);
            comparer.resource(pair.old.owner, pair.new.owner);
        }
        comparer.value(pair.old.schema, pair.new.schema);
        comparer
    }

    /// Whether both notations can say the same things. A cluster publishes a CRD's schema in full.
    fn is_alike(&self) -> bool {
        let (old, new) = (self.pair.old.owner, self.pair.new.owner);
        let is_whole_crd = |one: &Definition| one.dialect.is_custom_resource() && one.notation != Notation::Swagger;
        old.notation == new.notation || is_whole_crd(old) && is_whole_crd(new)
    }

    fn report(&mut self, difference: Difference<'m>) {
        self.differences.push((self.path.clone(), difference));
    }

    fn inside(&mut self, segment: Segment<'m>, compare: impl FnOnce(&mut Self)) {
        self.path.0.push(segment);
        compare(self);
        self.path.0.pop();
    }

    fn value(&mut self, old: &'m Schema, new: &'m Schema) {
        if let Some(retyping) = self.retyping(old, new) {
            let is_widening = retyping.impact == Safe;
            self.report(retyping);
            if !is_widening {
                return;
            }
        }
        self.annotations(old, new);
        let around = self.is_watched;
        self.is_watched |= new.constraints.iter().any(|one| {
            !matches!(
                one,
                Constraint::Size { bound: Bound::Min, .. } | Constraint::Size { measure: Measure::Items, .. }
            )
        });
        self.contents(old, new);
        self.is_watched = around;
    }

    fn contents(&mut self, old: &'m Schema, new: &'m Schema) {
        let is_partial = |a: &Schema, b: &Schema| a.reference().is_some() && b.reference().is_none();
        // Against a reference, an inline object's constraints are compared with the definition's.
        if !is_partial(old, new) && !is_partial(new, old) {
            let binds_old_values = |one: &Difference| match one.trigger {
                Trigger::Breaks(constraint) => constraint.applies_to().intersects(old.types),
                _ => true,
            };
            for mut one in constraints::compare(&old.constraints, &new.constraints, self.is_alike())
                .into_iter()
                .filter(binds_old_values)
            {
                if let Trigger::Breaks(constraint) = one.trigger
                    && implication::is_implied(constraint, old, self.old.evaluator(), self.pair.old.owner.dialect)
                {
                    one.impact = Safe;
                }
                self.report(one);
            }
        }
        if (old.types & new.types).contains(Types::ARRAY) && (old.items.is_some() || new.items.is_some()) {
            let [old, new] = [old, new].map(|list| list.items.as_deref().unwrap_or(&ANY));
            self.inside(Segment::Items, |this| this.value(old, new));
        }
        if !(old.types & new.types).contains(Types::OBJECT) {
            return;
        }
        match (old.inline(), new.inline()) {
            _ if (old.members.is_none() || new.members.is_none()) && !self.is_alike() => {}
            _ if old.reference().is_some() || new.reference().is_some() => self.link(old, new),
            (old, new) => self.members(old.unwrap_or(&FREE_FORM), new.unwrap_or(&FREE_FORM)),
        }
    }

    fn retyping(&self, old: &Schema, new: &Schema) -> Option<Difference<'m>> {
        let name = |side: &Side, schema: &Schema| match side.model.object(schema) {
            Some(object) if !object.is_record() && object.values().is_some() && schema.types == Types::OBJECT => {
                "map".to_owned()
            }
            _ => schema.types.to_string(),
        };
        let is_map = |side: &Side, schema| {
            side.model.object(schema).map(|object| !object.is_record() && object.values().is_some())
        };
        let swaps_map = is_map(self.old, old).zip(is_map(self.new, new)).is_some_and(|(was, is)| was != is);
        // One notation's string is another's quantity, and its object another's anything.
        let differs = if self.is_alike() { old.types != new.types } else { !old.types.intersects(new.types) };
        if !differs && !swaps_map {
            return None;
        }
        let (before, after) = (name(self.old, old), name(self.new, new));
        let (impact, trigger) = match new.types.contains(old.types) {
            _ if !differs && self.holds_old_fields(old, new) => (Safe, Trigger::Never),
            _ if !differs => (Breaking, Trigger::Set),
            true => (Safe, Trigger::Never),
            false => (Breaking, Trigger::NotOfType),
        };
        let message = format!("changed its type from {before} to {after}");
        Some(Difference::new(Category::Retyped, impact, message, trigger).between(Some(before), Some(after)))
    }

    /// Whether fixed fields became a map whose values may have the type of each. They are then compared one by one.
    fn holds_old_fields(&self, old: &Schema, new: &Schema) -> bool {
        let values = self.new.model.object(new).and_then(Object::values);
        let before = self.old.model.object(old).filter(|object| object.is_closed());
        before
            .zip(values)
            .is_some_and(|(old, values)| old.properties.values().all(|one| values.types.contains(one.types)))
    }

    fn annotations(&mut self, old: &'m Schema, new: &'m Schema) {
        let is_alike = self.is_alike();
        if old.default != new.default && (is_alike || old.default.is_some() && new.default.is_some()) {
            let message = match (&old.default, &new.default) {
                (Some(old), Some(new)) => format!("now defaults to {new}, in place of {old}"),
                (None, Some(new)) => format!("now defaults to {new}"),
                (old, None) => format!("no longer defaults to {}", old.as_deref().unwrap_or(&serde_json::Value::Null)),
            };
            self.report(
                Difference::new(Category::Default, Warning, message, Trigger::Unset)
                    .between(old.default.as_ref(), new.default.as_ref()),
            );
        }
        if old.nullable != new.nullable && is_alike {
            let (impact, message, trigger) = match self.path.0.last() {
                _ if self.pair.new.owner.dialect.null_is_a_value() && new.nullable => {
                    (Safe, "now takes null", Trigger::Never)
                }
                // It was dropped, and now it is judged.
                _ if new.nullable && (self.is_watched || new.enumeration().is_some()) => {
                    (Warning, "now keeps a null", Trigger::Never)
                }
                _ if new.nullable => (Safe, "now takes null", Trigger::Never),
                // The server drops a null field, but refuses a null item.
                Some(Segment::Items) if new.default.is_none() => (Breaking, "no longer takes null", Trigger::Unset),
                _ => (Warning, "no longer takes null", Trigger::Never),
            };
            self.report(
                Difference::new(Category::Constraint, impact, message, trigger)
                    .between(Some(old.nullable), Some(new.nullable)),
            );
        }
        // A kind's own deprecation is reported with the kinds.
        if let Some(notice) =
            new_deprecation(old, new).filter(|_| !(self.path.0.is_empty() && self.pair.new.owner.kind().is_some()))
        {
            self.report(Difference::new(
                Category::Deprecated,
                Warning,
                format!("is deprecated: {notice}"),
                Trigger::Set,
            ));
        }
        if self.scope.descriptions && old.description != new.description {
            let [before, after] = [old, new].map(|one| one.description.as_deref().map(text::one_line));
            if before != after {
                self.report(
                    Difference::new(Category::Description, Safe, "has a new description", Trigger::Never)
                        .between(before, after),
                );
            }
        }
    }

    fn link(&mut self, old: &'m Schema, new: &'m Schema) {
        let resolve = |side: &'m Side<'m>, schema: &'m Schema, owner| {
            let named = schema.reference().and_then(|id| side.model.definitions.get(id));
            named.map_or(DefinedSchema { schema, owner }, |owner| DefinedSchema { schema: &owner.schema, owner })
        };
        let (before, after) =
            (resolve(self.old, old, self.pair.old.owner), resolve(self.new, new, self.pair.new.owner));
        // Our own small ObjectMeta says nothing about the source.
        if before.owner.name_source == NameSource::Supplied || after.owner.name_source == NameSource::Supplied {
            return;
        }
        if old.reference().is_some() && new.reference().is_some() {
            self.renaming(before.owner, after.owner);
        }
        self.links.push((self.path.clone(), Pair { old: before, new: after, is_root: false }));
    }

    fn renaming(&mut self, old: &Definition, new: &Definition) {
        if old.id == new.id && old.name_source == new.name_source {
            return;
        }
        let (before, after) = ((self.old.name_of)(old), (self.new.name_of)(new));
        if before != after {
            let message = format!("has the KCL schema {after}, in place of {before}");
            self.report(
                Difference::new(Category::Renamed, Warning, message, Trigger::Never).between(Some(before), Some(after)),
            );
        }
    }

    /// What a CRD says of its resource, beside the schema.
    fn resource(&mut self, old: &Definition, new: &Definition) {
        if let Some((old, new)) = old.scope.zip(new.scope).filter(|(old, new)| old != new) {
            let difference = Difference::new(Category::Constraint, Breaking, format!("is now {new}"), Trigger::Moves);
            self.report(difference.between(Some(old), Some(new)));
        }
        if let Some((old, new)) = old.plural.as_ref().zip(new.plural.as_ref()).filter(|(old, new)| old != new) {
            let message = format!("is now the resource {new}, in place of {old}");
            let advice = Some("create the stored objects again, and rename the resource in RBAC rules".to_owned());
            let difference = Difference::new(Category::Constraint, Warning, message, Trigger::Moves);
            self.report(Difference { advice, ..difference.between(Some(old), Some(new)) });
        }
        let message = match (old.status, new.status) {
            (RootStatus::Dropped, RootStatus::Stored) => "is no longer a subresource, and so is validated and stored",
            (RootStatus::Stored, RootStatus::Dropped) => "is now a subresource, and so is dropped from what you apply",
            _ => return,
        };
        let [was, is] = [old, new].map(|one| Some(one.status == RootStatus::Dropped));
        let difference = Difference::new(Category::Constraint, Warning, message, Trigger::Moves).between(was, is);
        self.inside("status".into(), |this| this.report(difference));
    }

    fn is_skipped(&self, name: &str) -> bool {
        let (old, new) = (self.pair.old.owner, self.pair.new.owner);
        let is_top_of_kind = self.path.0.is_empty() && old.gvk.is_some();
        // Specs prepared for `kcl import` have had every kind's status cut out.
        let is_cut = [old, new].iter().any(|one| one.notation == Notation::Annotated) && !self.is_alike();
        is_top_of_kind
            && (["apiVersion", "kind"].contains(&name) && new.gvk.is_some()
                || name == "status"
                    && (is_cut || self.pair.is_root && !self.scope.status && new.status != RootStatus::Stored))
    }

    fn members(&mut self, old: &'m Object, new: &'m Object) {
        let names =
            old.properties.keys().chain(new.properties.keys().filter(|name| !old.properties.contains_key(*name)));
        let only_required = old
            .required
            .union(&new.required)
            .filter(|name| !old.properties.contains_key(*name) && !new.properties.contains_key(*name));
        let added: Vec<&str> =
            new.properties.keys().map(String::as_str).filter(|name| !old.properties.contains_key(*name)).collect();
        for name in names.chain(only_required) {
            if !self.is_skipped(name) {
                self.inside(name.as_str().into(), |this| this.field(name, old, new, &added));
            }
        }
        if old.values().is_some() || new.values().is_some() && !old.is_closed() {
            let [before, after] = [old, new].map(|map| map.values().unwrap_or(&ANY));
            self.inside(Segment::Values, |this| this.value(before, after));
        }
        if old.is_closed() != new.is_closed() && self.is_alike() && new.values().is_none() {
            let (impact, message) = if new.is_closed() {
                (Warning, "no longer keeps unknown fields")
            } else {
                (Safe, "now keeps unknown fields")
            };
            let trigger = if new.is_closed() { Trigger::Set } else { Trigger::Never };
            self.report(
                Difference::new(Category::Constraint, impact, message, trigger)
                    .between(Some(old.is_closed()), Some(new.is_closed())),
            );
        }
    }

    fn field(&mut self, name: &str, old: &'m Object, new: &'m Object, added: &[&str]) {
        let after = new.properties.get(name);
        match (old.properties.get(name), after) {
            (Some(before), Some(after)) => self.value(before, after),
            (Some(before), None) if let Some(values) = new.values().filter(|_| old.is_closed()) => {
                self.value(before, values)
            }
            (Some(before), None) => {
                let (impact, trigger) =
                    if new.is_closed() { (Breaking, Trigger::Set) } else { (Warning, Trigger::Moves) };
                let advice = self.successor(name, before, old, new, added);
                return self.report(Difference {
                    advice,
                    ..Difference::new(Category::Removed, impact, "was removed", trigger)
                });
            }
            (None, Some(after))
                if !old.is_closed()
                    && (after.types != Types::ALL || !after.constraints.is_empty() || after.members.is_some()) =>
            {
                let message = format!("was added as {}, where any value was kept", after.types);
                let added = Difference::new(Category::Added, Warning, message, Trigger::NotOfType);
                self.report(added.between(Some(Types::ALL), Some(after.types)));
            }
            (None, Some(after))
                if after.default.is_some() && self.is_watched && self.pair.new.owner.dialect.has_valid_defaults() =>
            {
                let message = "was added with a default, which the constraints around it will see";
                self.report(Difference::new(Category::Added, Warning, message, Trigger::Unset));
            }
            (None, Some(_)) => self.report(Difference::new(Category::Added, Safe, "was added", Trigger::Never)),
            (None, None) => {}
        }
        // A proto file marks only some of its required fields.
        let may_omit = |one: DefinedSchema| one.owner.notation == Notation::Proto && !self.is_alike();
        match (old.required.contains(name), new.required.contains(name)) {
            (false, true) if may_omit(self.pair.old) => {}
            (true, false) if may_omit(self.pair.new) => {}
            (false, true)
                if let Some(default) = after
                    .filter(|_| !self.pair.new.owner.dialect.follows_the_standard())
                    .and_then(|field| field.default.as_ref()) =>
            {
                let message = "is now required, but has a default";
                self.report(
                    Difference::new(Category::Required, Safe, message, Trigger::Never)
                        .between(None::<&str>, Some(default)),
                );
            }
            (false, true) => {
                self.report(Difference::new(Category::Required, Breaking, "is now required", Trigger::Unset))
            }
            (true, false) => {
                self.report(Difference::new(Category::Optional, Safe, "is no longer required", Trigger::Never))
            }
            _ => {}
        }
    }

    /// Where a removed field may have gone.
    fn successor(&self, name: &str, removed: &Schema, old: &Object, new: &Object, added: &[&str]) -> Option<String> {
        let children: Vec<&String> =
            self.old.model.object(removed).into_iter().flat_map(|inner| inner.properties.keys()).collect();
        let is_only_loss = old.properties.len() + added.len() == new.properties.len() + 1;
        match added[..] {
            _ if !children.is_empty()
                && children
                    .iter()
                    .all(|child| new.properties.contains_key(*child) && !old.properties.contains_key(*child)) =>
            {
                Some(format!("write {} one level up", text::some_of(&children, 4)))
            }
            [only] if is_only_loss && is_renaming((name, removed), (only, &new.properties[only])) => {
                Some(format!("see the new {only}"))
            }
            _ => None,
        }
    }
}

/// Whether a new field looks like an old one under another name: it has its type, and a like name or its description.
fn is_renaming((old_name, old): (&str, &Schema), (new_name, new): (&str, &Schema)) -> bool {
    let [old_words, new_words] = [old_name, new_name].map(ToSnakeCase::to_snake_case);
    let shares_word =
        old_words.split('_').any(|word| word.len() > 2 && new_words.split('_').any(|other| other == word));
    let is_described_alike = old.description.is_some() && old.description == new.description;
    old.types == new.types && (shares_word || is_described_alike || text::nearest(old_name, [new_name]).is_some())
}

/// The sentence that deprecates it, if the old schema had none.
pub fn new_deprecation(old: &Schema, new: &Schema) -> Option<String> {
    if (old.deprecated, &old.description) == (new.deprecated, &new.description)
        || old.deprecated
        || old.mentions_deprecation()
    {
        return None;
    }
    new.deprecation()
}
