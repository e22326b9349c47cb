//! Gives each part of an expression its type and its cost, in one pass.

use std::sync::Arc;

use super::{
    cost::{self, Argument, NEW_LIST, NEW_MAP, UNBOUNDED, sum},
    declared::Declared,
    signatures::overloads,
    types::Static,
};
use crate::{
    base::text,
    cel::{
        compiler::compile,
        environment::Environment,
        function::Function,
        tree::{Access, Call, Comprehension, Expression, Invalid, Kind, Literal, Macro, OptionalMap, Select, Variable},
        types::Type,
    },
    model::Release,
};

/// The methods of the `authorizer` of a policy, which we cannot run.
const AUTHORIZER: [&str; 14] = [
    "path",
    "group",
    "serviceAccount",
    "resource",
    "subresource",
    "namespace",
    "name",
    "fieldSelector",
    "labelSelector",
    "check",
    "allowed",
    "errored",
    "reason",
    "error",
];

/// Says why a string is no pattern, duration or timestamp, as the argument of this function.
pub type Literals = fn(Function, &str) -> Option<String>;

pub struct Checker<'c> {
    pub variables: &'c [(&'static str, Static)],
    /// That of `self`, which bounds the sizes.
    pub root: Option<&'c Declared>,
    /// `None` allows the functions of any release.
    pub release: Option<Release>,
    pub literals: Literals,
}

pub struct Checked {
    pub ty: Static,
    pub cost: u64,
    /// The variables that it mentions.
    pub reads: Vec<String>,
}

/// What is known of a part of an expression.
#[derive(Clone)]
struct Known {
    ty: Static,
    cost: u64,
    size: Option<u64>,
    /// The way from a variable to it. As on the server, the first step stands for `self`, whatever it is.
    path: Vec<Step>,
    /// The sizes of the keys and the values of a list or map that the expression builds.
    entries: Option<(u64, u64)>,
}

#[derive(Clone)]
enum Step {
    Field(String),
    Element,
    Key,
    Index,
}

struct Pass<'p> {
    checker: &'p Checker<'p>,
    locals: Vec<Known>,
    /// Set inside the arguments of `format`, whose list may mix types.
    mixes_types: bool,
}

type Outcome = Result<Known, String>;

impl Checker<'_> {
    /// The error is a clause that says why the server would not compile it.
    pub fn check(&self, text: &str) -> Result<Checked, String> {
        let environment =
            self.variables.iter().fold(Environment::default(), |all, (name, _)| all.with(name, Type::Dynamic));
        let tree = compile(text, &environment)?;
        let known = Pass { checker: self, locals: Vec::new(), mixes_types: false }.expression(&tree.root)?;
        Ok(Checked { ty: known.ty, cost: known.cost, reads: tree.globals_read })
    }

    /// A server takes in new expressions only what the release before it can run, so that it can be rolled back.
    fn has(&self, since: Release) -> bool {
        self.release.is_none_or(|release| since < release)
    }

    fn size_at(&self, path: &[Step]) -> Option<u64> {
        let mut declared = self.root?;
        for step in path.get(1..)? {
            declared = match step {
                Step::Field(name) => declared.fields.get(name)?,
                Step::Element => declared.element.as_deref()?,
                Step::Key => return matches!(declared.ty, Static::Map(..)).then_some(0),
                Step::Index => return None,
            };
        }
        Some(declared.most)
    }
}

impl Known {
    fn new(ty: Static, cost: u64) -> Self {
        Self { ty, cost, size: None, path: Vec::new(), entries: None }
    }

    fn sized(self, size: u64) -> Self {
        Self { size: Some(size), ..self }
    }

    fn size(&self) -> u64 {
        self.size.unwrap_or(UNBOUNDED)
    }

    fn path_to(&self, step: Step) -> Vec<Step> {
        self.path.iter().cloned().chain([step]).collect()
    }
}

impl Pass<'_> {
    fn expression(&mut self, expression: &Expression) -> Outcome {
        let mut known = match &expression.kind {
            Kind::Literal(value) => literal(value),
            // To the server a type's name is a variable, and so it gets the size of `self`.
            Kind::TypeName(_) => Known { path: vec![Step::Element], ..Known::new(Static::Named("type"), 1) },
            Kind::NamedFormat(_) if self.checker.has(Release(31)) => Known::new(Static::Named("Format"), 1),
            Kind::NamedFormat(_) => return Err(too_new("format")),
            Kind::Variable(Variable::Global(position)) => {
                Known { path: vec![Step::Element], ..Known::new(self.checker.variables[*position].1.clone(), 1) }
            }
            Kind::Variable(Variable::Local(position)) => {
                let local = &self.locals[*position];
                Known { cost: 1, size: self.checker.size_at(&local.path).or(local.size), ..local.clone() }
            }
            Kind::Select(select) => self.select(select)?,
            Kind::Index { owner, key, access } => self.index(owner, key, *access)?,
            Kind::Not(operand) => self.call("!_", &[operand])?,
            Kind::Negate(operand) => self.call("-_", &[operand])?,
            Kind::And(left, right) => self.call("_&&_", &[left, right])?,
            Kind::Or(left, right) => self.call("_||_", &[left, right])?,
            Kind::Binary(operator, left, right) => self.call(&operator.to_string(), &[left, right])?,
            Kind::Conditional { condition, then, otherwise } => self.conditional([condition, then, otherwise])?,
            Kind::Fallback { optional, fallback, unwraps } => {
                self.call(if *unwraps { ".orValue" } else { ".or" }, &[optional, fallback])?
            }
            Kind::OptionalMap(map) => self.optional_map(map)?,
            Kind::Comprehension(comprehension) => self.comprehension(comprehension)?,
            Kind::List(items) => {
                let (ty, cost, size) = self.alike(items.iter().map(|item| (&item.value, item.is_optional)))?;
                Known {
                    entries: Some((1, size)),
                    ..Known::new(Static::List(ty.into()), sum([cost, NEW_LIST])).sized(items.len() as u64)
                }
            }
            Kind::Map(entries) => {
                let (key, key_cost, key_size) = self.alike(entries.iter().map(|entry| (&entry.key, false)))?;
                let (value, cost, size) = self.alike(entries.iter().map(|entry| (&entry.value, entry.is_optional)))?;
                let map = Known::new(Static::Map(key.into(), value.into()), sum([key_cost, cost, NEW_MAP]));
                Known { entries: Some((key_size, size)), ..map.sized(entries.len() as u64) }
            }
            Kind::Call(call) => self.function(call)?,
            Kind::Invalid(reason, arguments) => self.invalid(reason, arguments)?,
        };
        known.size = known.size.or_else(|| self.checker.size_at(&known.path)).or(known.ty.is_scalar().then_some(1));
        Ok(known)
    }

    fn select(&mut self, select: &Select) -> Outcome {
        let owner = self.expression(&select.owner)?;
        let (inside, is_optional) = match &owner.ty {
            Static::Optional(inner) => (&**inner, true),
            plain => (plain, select.access == Access::Optional),
        };
        let ty = match inside {
            Static::Map(_, value) => Static::clone(value),
            Static::Object(fields) => fields.get(&select.field).cloned().ok_or_else(|| {
                let near = text::nearest(&select.field, fields.keys().map(String::as_str))
                    .map(|near| format!(", and {near} is"));
                format!("{} is no field here{}", select.key, near.unwrap_or_default())
            })?,
            unknown if unknown.is_unknown() => Static::Dyn,
            other => return Err(format!("a value of type {other} has no field {}", select.key)),
        };
        let ty = if is_optional { Static::Optional(ty.into()) } else { ty };
        Ok(match select.access {
            Access::Test => Known::new(Static::BOOL, owner.cost),
            Access::Optional => Known::new(ty, sum([owner.cost, 1])),
            Access::Plain => {
                let cost = sum([owner.cost, u64::from(matches!(owner.ty, Static::Map(..) | Static::Object(_)))]);
                Known { path: owner.path_to(Step::Field(select.field.clone())), ..Known::new(ty, cost) }
            }
        })
    }

    fn index(&mut self, owner: &Expression, key: &Expression, access: Access) -> Outcome {
        let arguments = [self.expression(owner)?, self.expression(key)?];
        let name = if access == Access::Plain { "_[_]" } else { "_[?_]" };
        let known = self.resolve(name, &[owner, key], &arguments)?;
        let [owner, _] = arguments;
        if access != Access::Plain || matches!(owner.ty, Static::Optional(_)) {
            return Ok(known);
        }
        Ok(Known { path: owner.path_to(Step::Element), size: owner.entries.map(|(_, value)| value), ..known })
    }

    fn conditional(&mut self, parts: [&Expression; 3]) -> Outcome {
        let arguments = parts.iter().map(|part| self.expression(part)).collect::<Result<Vec<_>, _>>()?;
        let (ty, [condition, then, otherwise]) =
            (self.resolve("_?_:_", &parts, &arguments)?.ty, [0, 1, 2].map(|at| &arguments[at]));
        let known = Known::new(ty, sum([condition.cost, then.cost.max(otherwise.cost)]));
        Ok(Known { entries: widest(then, otherwise), ..known.sized(then.size().max(otherwise.size())) })
    }

    fn function(&mut self, call: &Call) -> Outcome {
        let is_pattern = matches!(call.function, Function::Matches | Function::Find | Function::FindAll);
        if let Some(Kind::Literal(Literal::String(text))) =
            call.arguments.get(usize::from(is_pattern)).map(|one| &one.kind)
            && let Some(fault) = (self.checker.literals)(call.function, text)
        {
            return Err(fault);
        }
        if let (Function::Dyn, [only], false) = (call.function, &call.arguments[..], call.is_method) {
            let inner = self.expression(only)?;
            return Ok(Known { ty: Static::Dyn, cost: sum([inner.cost, 1]), path: Vec::new(), ..inner });
        }
        let around = self.mixes_types;
        self.mixes_types |= call.function == Function::Format;
        let known = self.call(
            &format!("{}{}", if call.is_method { "." } else { "" }, call.function),
            &Vec::from_iter(&call.arguments),
        );
        self.mixes_types = around;
        known
    }

    fn call(&mut self, name: &str, parts: &[&Expression]) -> Outcome {
        let arguments = parts.iter().map(|part| self.expression(part)).collect::<Result<Vec<_>, _>>()?;
        self.resolve(name, parts, &arguments)
    }

    /// An argument of type `dyn` may fit several overloads. Then the dearest counts.
    fn resolve(&self, name: &str, parts: &[&Expression], arguments: &[Known]) -> Outcome {
        let types = Vec::from_iter(arguments.iter().map(|argument| &argument.ty));
        let fitting = Vec::from_iter(
            overloads(name).iter().filter_map(|overload| Some((overload, overload.result_for(&types)?))),
        );
        let shown = name.trim_matches(['_', '.', '@']).replace('_', "");
        if fitting.is_empty() {
            let types = Vec::from_iter(types.iter().map(ToString::to_string)).join(", ");
            return Err(format!("{shown} does not apply to ({types})"));
        }
        let fitting = Vec::from_iter(fitting.into_iter().filter(|(overload, _)| self.checker.has(overload.since)));
        let (_, first) = fitting.first().ok_or_else(|| too_new(&shown))?;
        let ty = if fitting.iter().all(|(_, other)| other.is_same_as(first)) { first.clone() } else { Static::Dyn };
        let estimate = |(part, known): (&&Expression, &Known)| Argument {
            size: known.size(),
            is_exact: matches!(part.kind, Kind::Literal(_)),
            item_size: self
                .checker
                .size_at(&known.path_to(Step::Element))
                .filter(|_| !known.path.is_empty())
                .unwrap_or(UNBOUNDED),
            literal: if let Kind::Literal(Literal::Int(number)) = part.kind { Some(number) } else { None },
        };
        let estimates = Vec::from_iter(parts.iter().zip(arguments).map(estimate));
        let each = fitting.iter().map(|(overload, _)| cost::of_call(name, overload, &types, &estimates));
        let (cost, size) = each.fold((0, None), |(cost, size), (more, other)| (cost.max(more), size.max(other)));
        let entries = if let ("_+_", [left, right]) = (name, arguments) { widest(left, right) } else { None };
        Ok(Known { size, entries, ..Known::new(ty, sum(arguments.iter().map(|argument| argument.cost).chain([cost]))) })
    }

    /// The items of a list, or the keys or values of a map: their type, their cost, and the size of the largest.
    fn alike<'e>(
        &mut self,
        parts: impl Iterator<Item = (&'e Expression<'e>, bool)>,
    ) -> Result<(Static, u64, u64), String> {
        let (mut ty, mut cost, mut size) = (Static::Open, 0, 0);
        for (part, is_optional) in parts {
            let known = self.expression(part)?;
            let own = match &known.ty {
                Static::Optional(inner) if is_optional => inner,
                other if is_optional && !other.is_unknown() => {
                    return Err(format!("a ? needs an optional, and not {other}"));
                }
                other => other,
            };
            if !self.mixes_types && !ty.is_same_as(own) {
                return Err(format!("a list or map mixes {ty} and {own}"));
            }
            (ty, cost, size) = (ty.join(own).unwrap_or(Static::Dyn), sum([cost, known.cost]), size.max(known.size()));
        }
        Ok((ty, cost, size))
    }

    fn optional_map(&mut self, map: &OptionalMap) -> Outcome {
        let optional = self.expression(&map.optional)?;
        let value = self.resolve(".value", &[&map.optional], std::slice::from_ref(&optional))?;
        self.locals.push(Known::new(value.ty, 0));
        let body = self.expression(&map.body);
        self.locals.pop();
        let body = body?;
        let ty = if map.is_flat { body.ty.clone() } else { Static::Optional(body.ty.into()) };
        let ty = ty
            .join(&Static::Optional(Static::Open.into()))
            .ok_or(format!("optFlatMap needs an optional, and not {ty}"))?;
        Ok(Known::new(ty, sum([optional.cost, 1, value.cost, NEW_LIST, body.cost, u64::from(!map.is_flat)])))
    }

    fn comprehension(&mut self, comprehension: &Comprehension) -> Outcome {
        let Comprehension { kind, variables, filter, body, .. } = comprehension;
        if variables.len() > 1 && !self.checker.has(Release(32))
            || *kind == Macro::SortBy && !self.checker.has(Release(34))
        {
            return Err(too_new("this macro"));
        }
        if let [first, second] = &variables[..]
            && first == second
        {
            return Err(format!("a macro has two variables named {first}"));
        }
        let range = self.expression(&comprehension.range)?;
        let part = |ty: &Static, step, size| Known { path: range.path_to(step), size, ..Known::new(ty.clone(), 0) };
        let (key_size, value_size) = range.entries.unzip();
        let (key, value) = match &range.ty {
            Static::List(item) => (part(&Static::INT, Step::Index, key_size), part(item, Step::Element, value_size)),
            Static::Map(key, value) => (part(key, Step::Key, key_size), part(value, Step::Element, value_size)),
            unknown if unknown.is_unknown() => {
                (part(&Static::Dyn, Step::Key, key_size), part(&Static::Dyn, Step::Element, value_size))
            }
            other => return Err(format!("a macro cannot go through a value of type {other}")),
        };
        let (outer_count, key_type) = (self.locals.len(), Arc::new(key.ty.clone()));
        match (variables.len(), &range.ty) {
            (1, Static::List(_)) => self.locals.push(value),
            (1, _) => self.locals.push(key),
            _ => self.locals.extend([key, value]),
        }
        let parts = (filter.as_ref().map(|filter| self.expression(filter)).transpose(), self.expression(body));
        self.locals.truncate(outer_count);
        let (filter, body) = (parts.0?, parts.1?);
        let is_test = matches!(kind, Macro::All | Macro::Exists | Macro::ExistsOne);
        if let Some(other) =
            filter.iter().chain(is_test.then_some(&body)).find(|test| Static::BOOL.join(&test.ty).is_none())
        {
            return Err(format!("the condition of a macro is of type {}, and not bool", other.ty));
        }
        // The server expands each macro into a loop, whose own work costs this much once and this much for each item.
        let (ty, once, each) = match kind {
            Macro::All => (Static::BOOL, 1, 3),
            Macro::Exists => (Static::BOOL, 1, 4),
            Macro::ExistsOne => (Static::BOOL, 2, 2),
            Macro::TransformList => (Static::List(body.ty.clone().into()), NEW_LIST + 1, NEW_LIST + 2),
            Macro::TransformMap => (Static::Map(key_type, body.ty.clone().into()), NEW_MAP + 1, 3),
            Macro::TransformMapEntry => (
                Static::Map(Static::Open.into(), Static::Open.into())
                    .join(&body.ty)
                    .ok_or("transformMapEntry needs a map")?,
                NEW_MAP + 1,
                2,
            ),
            Macro::SortBy => (range.ty.clone(), 3 * NEW_LIST + 4, sum([NEW_LIST + 2, range.size().saturating_mul(2)])),
        };
        let steps = range.size().saturating_mul(sum([each, body.cost, filter.map_or(0, |filter| filter.cost)]));
        let known = Known::new(ty, sum([range.cost, once, steps]));
        Ok(if is_test {
            known
        } else {
            Known { entries: (*kind == Macro::TransformList).then(|| (1, body.size())), ..known.sized(range.size()) }
        })
    }

    fn invalid(&mut self, reason: &Invalid, arguments: &[Expression]) -> Outcome {
        let has_authorizer = self.checker.variables.iter().any(|(name, _)| *name == "authorizer");
        match reason {
            Invalid::UnknownFunction(name) if has_authorizer && AUTHORIZER.contains(&&**name) => {
                arguments.iter().try_for_each(|argument| self.expression(argument).map(drop))?;
                let ty = match name.as_str() {
                    "allowed" | "errored" => Static::BOOL,
                    "reason" | "error" => Static::STRING,
                    _ => Static::Dyn,
                };
                Ok(Known::new(ty, 1))
            }
            Invalid::UnknownFunction(name) => Err(format!("{name}() is no function")),
            other => Err(other.to_string()),
        }
    }
}

fn too_new(what: &str) -> String {
    format!("{what} is too new for this release of Kubernetes")
}

fn widest(a: &Known, b: &Known) -> Option<(u64, u64)> {
    [a.entries, b.entries].into_iter().flatten().reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
}

fn literal(value: &Literal) -> Known {
    let (name, size) = match value {
        Literal::Null => ("null", 1),
        Literal::Bool(_) => ("bool", 1),
        Literal::Int(_) => ("int", 1),
        Literal::Uint(_) => ("uint", 1),
        Literal::Double(_) => ("double", 1),
        Literal::String(text) => ("string", text.chars().count()),
        Literal::Bytes(bytes) => ("bytes", bytes.len()),
    };
    Known::new(Static::Named(name), 0).sized(size as u64)
}
