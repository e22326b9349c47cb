//! Folding outside Kubernetes. The structure that comes out takes every valid value, and is as narrow as that allows.
//! What it cannot say stays beside it as the source stated it, for `judge.k`.

use serde_json::Value;

use super::{
    code_names,
    fold::Folder,
    join::{anything, as_part, join, loosened},
    merge, reach,
};
use crate::{
    base::error::Result,
    evaluate,
    model::{ANY, Constraint, Definition, DefinitionId, Extra, Object, Outline, Schema, Types},
};

/// How far below a value the fields that only a branch names are declared.
const DEEPEST_BRANCH: usize = 8;

impl<'m> Folder<'m> {
    pub(super) fn fold_plain(&mut self, stated: &Schema, owner: &Definition) -> Result<Schema> {
        let mut own = stated.clone();
        if own.inline().is_some_and(|object| !object.properties.is_empty() && object.extra != Extra::Forbidden) {
            own.edit_object(Object::declare_required);
        }
        code_names::apply(&mut own);
        own = self.fold_parts(own, owner)?;
        own.types = self.reach.types(stated, owner.dialect, 0);
        let around = std::mem::replace(&mut self.is_lossy, false);
        for constraint in std::mem::take(&mut own.constraints) {
            own = self.fold_constraint(own, constraint, owner)?;
        }
        let outline = self.model.outline([stated]);
        if own.constraints.iter().any(|one| !one.subschemas().is_empty()) {
            self.declare(&mut own, &outline, owner, 0)?;
            close_by_unevaluated(&mut own, stated, &outline);
        }
        if own.inline().is_some_and(|object| object.extra == Extra::Unstated)
            && own.constraints.iter().any(Constraint::admits_fields)
        {
            own.edit_object(|object| object.extra = Extra::Anything);
        }
        if std::mem::replace(&mut self.is_lossy, around) {
            own.constraints.push(Constraint::AllOf(vec![stated.clone()]));
        }
        let takes_null = || stated.says_nothing() || evaluate::accepts(self.model, stated, owner.dialect, &Value::Null);
        own.nullable = own.nullable && owner.dialect.has_openapi_conventions()
            || (stated.nullable || stated.types == Types::ALL) && takes_null();
        Ok(own)
    }

    fn fold_constraint(&mut self, mut own: Schema, constraint: Constraint, owner: &Definition) -> Result<Schema> {
        match &constraint {
            Constraint::Reference(id) => return self.refer(own, id, owner),
            Constraint::AllOf(parts) => {
                let parts = self.fold_each(parts, owner)?;
                return merge::all_of(own, parts, owner.dialect, self);
            }
            Constraint::AnyOf(arms) | Constraint::OneOf(arms) => {
                let mut arms = self.fold_each(arms, owner)?;
                own.nullable |= arms.iter().any(|arm| arm.nullable && arm.types != Types::ALL);
                arms.retain(|arm| arm.types.intersects(own.types));
                if let Some(union) = if arms.len() == 1 { arms.pop() } else { merge::union_by_type(&arms) } {
                    return merge::all_of(own, vec![union], owner.dialect, self);
                }
                let joined = self.joined(arms, owner)?;
                own = self.narrowed(own, joined, owner)?;
            }
            Constraint::Tuple { parts, has_rest: true } if own.items.is_none() => {
                let parts = self.fold_each(parts, owner)?;
                own.items = Some(as_part(self.joined(parts, owner)?).into());
            }
            Constraint::Patterned { keys, parts }
                if parts.len() > keys.patterns.len()
                    && keys.declared.is_empty()
                    && own
                        .inline()
                        .is_none_or(|object| object.properties.is_empty() && object.extra == Extra::Unstated) =>
            {
                let mut parts = self.fold_each(parts, owner)?;
                // One pattern and no other key is a map, whose values are checked by their own type.
                let only = Some(&keys.patterns[..]).filter(|all| all.len() == 1 && parts[1].is_never());
                let values = if only.is_some() { parts.swap_remove(0) } else { as_part(self.joined(parts, owner)?) };
                own.edit_object(|object| object.extra = Extra::Values(values.into()));
                if let Some([pattern]) = only {
                    return Ok(own.with(Constraint::PropertyNames(
                        ANY.clone().with(Constraint::Pattern(pattern.clone())).into(),
                    )));
                }
            }
            other => own.types &= reach::own(other),
        }
        Ok(if own.constraints.contains(&constraint) { own } else { own.with(constraint) })
    }

    fn fold_each(&mut self, all: &[Schema], owner: &Definition) -> Result<Vec<Schema>> {
        all.iter().map(|one| self.fold_plain(one, owner)).collect()
    }

    fn refer(&mut self, own: Schema, id: &DefinitionId, owner: &Definition) -> Result<Schema> {
        let reference = || ANY.clone().with(Constraint::Reference(id.clone()));
        let Some(mut target) = self.written_out(id)? else { return Ok(own.with(Constraint::Reference(id.clone()))) };
        // A record's checks see only objects.
        let others = own.types & target.types & !Types::OBJECT;
        let speaks_of_others = |one: &&Schema| {
            one.items.is_some() || one.constraints.iter().any(|one| one.applies_to().intersects(others))
        };
        if target.reference() == Some(id)
            && !others.is_empty()
            && self.model.definitions.get(id).map(|found| &found.schema).iter().any(speaks_of_others)
        {
            target
                .constraints
                .push(Constraint::Conditional([Schema::of(Types::OBJECT), ANY.clone(), reference()].into()));
        }
        merge::all_of(own, vec![target], owner.dialect, self)
    }

    /// Records that refer to each other through alternatives would copy each other without end. So in the fields that
    /// are copied from one, alternatives of several records have no type.
    fn joined(&mut self, arms: Vec<Schema>, owner: &Definition) -> Result<Schema> {
        let objects =
            Vec::from_iter(arms.iter().filter(|arm| arm.types.contains(Types::OBJECT)).map(|arm| &arm.members));
        let copies = !self.is_copying && objects.iter().any(|members| *members != objects[0]);
        let mut all = Schema::of(Types::NONE);
        for mut arm in arms {
            if copies {
                let was_lossy = self.is_lossy;
                self.is_copying = true;
                let expanded = merge::expanded(arm, self);
                (self.is_copying, self.is_lossy) = (false, was_lossy);
                arm = expanded?;
            }
            all = join(all, loosened(arm), owner.is_open);
        }
        Ok(all)
    }

    /// Takes over what the alternatives agree on, where the schema itself is silent.
    fn narrowed(&mut self, mut own: Schema, joined: Schema, owner: &Definition) -> Result<Schema> {
        own.items = own.items.or(joined.items.clone());
        if own.members.is_none() {
            own.members = joined
                .members
                .clone()
                .filter(|_| joined.inline().is_none_or(|object| object.is_record() || object.values().is_some()));
        } else if let Some(more) = joined.inline().filter(|more| !more.properties.is_empty()) {
            let is_new =
                |name: &String| self.model.object(&own).is_none_or(|object| !object.properties.contains_key(name));
            if own.reference().is_some() && more.properties.keys().any(is_new) {
                own = merge::expanded(own, self)?;
            }
            if own.inline().is_some_and(|object| takes_more(object, owner)) {
                own.edit_object(|object| {
                    if object.properties.is_empty() && object.extra == Extra::Unstated && more.extra == Extra::Anything
                    {
                        object.extra = Extra::Anything;
                    }
                    for (name, field) in &more.properties {
                        let known = object.properties.entry(name.clone()).or_insert_with(|| field.clone());
                        if known.says_nothing() && known.default.is_none() {
                            *known = Schema {
                                description: known.description.take().or(field.description.clone()),
                                ..field.clone()
                            };
                        }
                    }
                    let missing = Vec::from_iter(
                        object.required.iter().filter(|name| !object.properties.contains_key(*name)).cloned(),
                    );
                    object.properties.extend(missing.into_iter().map(|name| (name, anything(None))));
                });
            }
        }
        if own.enumeration().is_none() && own.types == Types::STRING {
            own.constraints.extend(joined.constraints);
        }
        Ok(own)
    }

    /// Gives a place to each field that only a branch or an alternative names. What that says of it binds only there.
    fn declare(&mut self, own: &mut Schema, outline: &Outline<'_>, owner: &Definition, depth: usize) -> Result<()> {
        if depth > DEEPEST_BRANCH || outline.0.len() < 2 {
            return Ok(());
        }
        let is_new = |name: &String| self.model.object(own).is_none_or(|object| !object.properties.contains_key(name));
        let has_fields = || outline.names().any(|name| !outline.field(name).is_empty());
        // Below the top, only a closed record needs them.
        let is_wanted = if depth == 0 { has_fields() } else { self.model.object(own).is_some_and(Object::is_record) };
        if is_wanted && own.types.contains(Types::OBJECT) && outline.names().any(is_new) {
            if !owner.is_open {
                *own = merge::expanded(own.clone(), self)?;
            }
            if own.reference().is_none() && own.inline().is_none_or(|object| takes_more(object, owner)) {
                own.edit_object(|object| {
                    if object.extra == Extra::Unstated && (object.properties.is_empty() || outline.admits_others()) {
                        object.extra = Extra::Anything;
                    }
                    for name in outline.names().filter(|name| {
                        !outline.0.iter().any(|one| one.inline().is_some_and(|all| code_names::of(name, all) != *name))
                    }) {
                        object
                            .properties
                            .entry(name.clone())
                            .or_insert_with(|| anything(outline.field(name).first().copied()));
                    }
                });
            }
        }
        if owner.is_open {
            return Ok(());
        }
        let mut fields = own.inline().map(|object| object.properties.clone()).unwrap_or_default();
        for (name, field) in &mut fields {
            let stated = outline.field(name);
            if stated.len() > 1 || depth > 0 {
                self.declare(field, &self.model.outline(stated), owner, depth + 1)?;
            }
        }
        if !fields.is_empty() {
            own.edit_object(|object| object.properties = fields);
        }
        match &mut own.items {
            Some(items) if outline.items().len() > 1 => {
                self.declare(std::sync::Arc::make_mut(items), &self.model.outline(outline.items()), owner, depth + 1)
            }
            _ => Ok(()),
        }
    }

    /// Where a base is asked for, its subtypes may stand. So it takes their fields, and they do not take each other's.
    pub(super) fn with_subtypes(&mut self, base: Schema, owner: &Definition) -> Result<Schema> {
        let arms = owner.subtypes.iter().map(|id| Schema::named(id.clone())).chain([base.clone()]).collect();
        let joined = self.joined(arms, owner)?;
        self.narrowed(base, joined, owner)
    }
}

/// Whether declaring one more field lets nothing in that the object refuses. OpenAPI's authors close a record beside
/// alternatives that add to it, and mean no harm.
fn takes_more(object: &Object, owner: &Definition) -> bool {
    object.values().is_none()
        && (object.extra != Extra::Forbidden
            || owner.dialect.has_openapi_conventions() && !object.properties.is_empty())
}

/// With `unevaluatedProperties: false`, a field that no schema names is refused in any case.
fn close_by_unevaluated(own: &mut Schema, stated: &Schema, outline: &Outline) {
    let is_closing =
        |one: &Constraint| matches!(one, Constraint::Unevaluated { of: Types::OBJECT, parts } if parts[1].is_never());
    let has_all = |object: &Object| outline.names().all(|name| object.properties.contains_key(name));
    if stated.constraints.iter().any(is_closing) && !outline.admits_others() && own.inline().is_some_and(has_all) {
        own.edit_object(|object| object.extra = Extra::Forbidden);
    }
}
