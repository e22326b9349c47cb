//! A value that checks speak of: how to name it, and what its KCL type guarantees.

use super::check::{CheckList, Subject, What};
use crate::{
    base::path::{FieldPath, Segment},
    kcl::{
        expr::{Builtin, Expr, Loop, Node, Operator, Quantifier},
        runtime::Helper,
        syntax::names,
        types::{Form, Record, defaults},
    },
    model::{ANY, Dialect, Model, Schema, Types},
};

static STRING: Schema = Schema::of(Types::STRING);

#[derive(Debug, Clone)]
pub struct Place<'m> {
    pub expr: Expr,
    /// For messages.
    pub path: FieldPath<'static>,
    /// The schema that gave the value its KCL type.
    pub declared: &'m Schema,
    pub model: &'m Model,
    /// Messages must not show it.
    pub is_secret: bool,
    /// The variable that holds its key in the nearest map around it.
    pub key: Option<Expr>,
    dialect: Dialect,
    /// Whether the check block is that of a kind's root.
    in_kind: bool,
    /// How many loops it is inside.
    loops: usize,
}

impl<'m> Place<'m> {
    pub fn this(declared: &'m Schema, model: &'m Model, dialect: Dialect, in_kind: bool) -> Self {
        let (expr, path, is_secret) = (Node::This.into(), FieldPath::default(), declared.secret);
        Self { expr, path, declared, model, is_secret, key: None, dialect, in_kind, loops: 0 }
    }

    fn inner(&self, expr: Expr, path: FieldPath<'static>, schema: &'m Schema) -> Self {
        let declared = if Form::of(schema) == Form::Untyped { &ANY } else { schema };
        Self { expr, path, declared, is_secret: self.is_secret || schema.secret, key: self.key.clone(), ..*self }
    }

    /// KCL lists an instance just before it checks it. That costs each check a look at all earlier ones, so it is for roots.
    pub fn last_instance_of(&self, schema: &str) -> Self {
        Self { expr: Helper::Newest.of([Node::Instances(schema.to_owned()).into()]), ..self.clone() }
    }

    pub fn typed_as(&self, schema: &'m Schema) -> Self {
        self.inner(self.expr.clone(), self.path.clone(), schema)
    }

    /// The same value under a name of its own, outside any loop.
    pub fn renamed(&self, expr: Expr) -> Self {
        Self { expr, key: None, loops: 0, in_kind: false, ..self.clone() }
    }

    pub fn secret(&self) -> Self {
        Self { is_secret: true, ..self.clone() }
    }

    pub fn is_this(&self) -> bool {
        *self.expr.node() == Node::This
    }

    pub fn subject(&self, keyword: &str) -> Subject {
        Subject { path: self.path.clone(), what: What::Keyword(keyword.to_owned()) }
    }

    /// The types that the value can have here.
    pub fn types(&self) -> Types {
        if self.is_this() { Types::OBJECT } else { self.declared.types }
    }

    pub fn record(&self) -> Option<Record<'m>> {
        if self.is_this() { Record::declared_by(self.declared) } else { Record::of(self.declared, self.model) }
    }

    /// The value, for operations that only one of its types allows.
    pub fn narrowed(&self) -> Expr {
        match Form::of(self.declared) {
            Form::Union | Form::Literals => self.expr.untyped(),
            Form::Untyped | Form::Single => self.expr.clone(),
        }
    }

    /// Whether the value, which is given, has one of these types.
    pub fn is_of(&self, types: Types) -> Expr {
        const NAMES: [(Types, &str); 5] = [
            (Types::INTEGER, "int"),
            (Types::NUMBER, "float"),
            (Types::STRING, "str"),
            (Types::BOOLEAN, "bool"),
            (Types::ARRAY, "list"),
        ];
        if types.contains(self.types()) || !types.intersects(self.types()) {
            return types.contains(self.types()).into();
        }
        // An object's type is `dict` or the name of any schema, so objects are told by what they are not.
        let is_object = types.contains(Types::OBJECT);
        let listed = NAMES.iter().filter(|(one, _)| self.types().contains(*one) && types.contains(*one) != is_object);
        let names: Vec<&str> = listed.map(|(_, name)| *name).collect();
        let type_name = Builtin::TypeOf.of(self.expr.bare());
        let is_listed = match names[..] {
            [only] => type_name.binary(Operator::Eq, only),
            _ => type_name.binary(Operator::In, Expr::list(names)),
        };
        if is_object { !is_listed } else { is_listed }
    }

    /// Whether the server sees the field. It drops a null, unless the schema allows or does not know it,
    /// and then fills in a default.
    pub fn is_present(&self) -> Expr {
        match (&self.declared.default, self.keeps_null()) {
            (Some(_), _) if self.dialect.fills_in_defaults() => true.into(),
            (_, true) => self.expr.defined(),
            (_, false) => self.expr.given(),
        }
    }

    fn keeps_null(&self) -> bool {
        self.declared.nullable || self.declared.types == Types::ALL
    }

    /// A field of the value, which is an object.
    pub fn field(&self, name: &str) -> Self {
        let path = self.path.child(name.to_owned());
        if name == "name" && self.in_kind && self.expr == Expr::name("metadata") {
            return self.inner(Helper::NameOf.of([self.expr.clone()]), path, &STRING);
        }
        let Some(record) = self.record() else {
            return self.inner(self.narrowed().index(name), path, Form::values(self.declared).unwrap_or(&ANY));
        };
        match record.object.properties.get(name).filter(|_| names::is_declarable(name)) {
            Some(schema) => self.inner(self.narrowed().attribute(name), path, schema),
            None if record.is_open() => self.inner(self.expr.untyped().index(name), path, &ANY),
            None => self.inner(Node::Undefined.into(), path, &ANY),
        }
    }

    /// A field as the server validates it: with its default, which KCL may have left out.
    pub fn defaulted_field(&self, name: &str) -> Self {
        let field = self.field(name);
        let stated = self.record().and_then(|record| record.object.properties.get(name));
        match stated.filter(|_| self.dialect.fills_in_defaults()) {
            Some(schema) => Self { expr: defaults::or_default(field.expr.clone(), schema), ..field },
            None => field,
        }
    }

    /// The keys that the server sees in the value, which is an object.
    pub fn keys(&self) -> Expr {
        let values = self.model.object(self.declared).and_then(|object| object.values());
        let keeps_null = self.element("", values).keeps_null();
        Helper::Keys.of([self.expr.bare(), keeps_null.into()])
    }

    pub fn each_item(&self, demand: impl FnOnce(&Self) -> CheckList) -> CheckList {
        let item = self.element("_item", Form::items(self.declared));
        let each = Loop::new(&[&self.variable("_item")], self.narrowed(), true.into());
        self.within(demand(&item), each, Types::ARRAY)
    }

    /// The values under all keys but `except`.
    pub fn each_value(&self, except: &[&str], demand: impl FnOnce(&Self) -> CheckList) -> CheckList {
        let key = self.variable("_key");
        let value = Self { key: Some(Expr::name(&key)), ..self.element("_value", Form::values(self.declared)) };
        let mut each = Loop::new(&[&key, &self.variable("_value")], self.narrowed(), true.into());
        if self.record().is_some() || !except.is_empty() {
            each.over = self.expr.untyped();
            each.filter = Expr::name(&key).binary(Operator::NotIn, Expr::list(except.iter().copied()));
            each.filter = each.filter.and(!Expr::name(&key).method("startswith", ["_".into()]));
        }
        self.within(demand(&value), each, Types::OBJECT)
    }

    /// Any one of the value's keys.
    pub fn key(&self) -> Self {
        Self { path: self.path.child(Segment::Keys), is_secret: false, ..self.element("_key", Some(&STRING)) }
    }

    pub fn each_key(&self, demand: impl FnOnce(&Self) -> CheckList) -> CheckList {
        self.within(demand(&self.key()), Loop::new(&[&self.variable("_key")], self.keys(), true.into()), Types::OBJECT)
    }

    pub fn element(&self, variable: &str, declared: Option<&'m Schema>) -> Self {
        let (name, path) = (Expr::name(&self.variable(variable)), self.path.child(Segment::Items));
        Self { loops: self.loops + 1, ..self.inner(name, path, declared.unwrap_or(&ANY)) }
    }

    pub fn variable(&self, name: &str) -> String {
        if self.loops == 0 { name.to_owned() } else { format!("{name}{}", self.loops + 1) }
    }

    fn within(&self, mut list: CheckList, each: Loop, container: Types) -> CheckList {
        for check in &mut list.checks {
            let filter = each.filter.and(std::mem::replace(&mut check.guard, true.into()));
            let each = Loop { filter, ..each.clone() };
            check.within(each.clone(), each.quantify(Quantifier::All, check.condition.clone()));
        }
        list.guarded(&self.expr.given().and(self.is_of(container)))
    }
}
