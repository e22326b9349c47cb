//! Evaluates a program's tree on one value.

use serde_json::Value;

use super::{
    library, lists,
    machine::{Meter, NO_OVERLOAD, OVERFLOW, Result, STEP, Stop, error},
    operators::{self, look_up},
    program::Program,
    value::{Map, Subject, Val},
};
use crate::cel::{
    Access, Call, Comprehension, Expression, Kind, ListItem, Literal, Macro, MapEntry, OptionalMap, Select, Variable,
};

impl Program {
    /// Runs a rule, and takes its cost from `budget`.
    pub(in crate::evaluate) fn holds(&self, subjects: Subjects, budget: &mut u64) -> Result<bool> {
        self.run(&subjects.read()?, budget)?.truth()
    }

    /// Runs a `messageExpression`. It gives `None` if that fails or is not a string.
    pub(in crate::evaluate) fn text(&self, subjects: Subjects, budget: &mut u64) -> Option<String> {
        if let Val::Str(text) = self.run(&subjects.read().ok()?, budget).ok()? { Some(text.into_owned()) } else { None }
    }

    pub(super) fn run<'v>(&'v self, globals: &[Val<'v>], budget: &mut u64) -> Result<Val<'v>> {
        Meter::run(budget, |meter| Run { program: self, globals, locals: Vec::new(), meter }.evaluate(&self.tree.root))
    }
}

/// A rule's `self` and `oldSelf`.
#[derive(Clone, Copy)]
pub struct Subjects<'v> {
    pub new: Subject<'v>,
    pub old: Option<&'v Value>,
    pub old_is_optional: bool,
}

impl<'v> Subjects<'v> {
    fn read(self) -> Result<[Val<'v>; 2]> {
        let old = self.old.map(|value| Subject { value, ..self.new }.read().unwrap_or_else(Val::Failed));
        Ok([self.new.read()?, if self.old_is_optional { Val::optional(old) } else { old.unwrap_or(Val::Null) }])
    }
}

struct Run<'v, 'r> {
    program: &'v Program,
    /// The values of the environment's variables.
    globals: &'r [Val<'v>],
    /// The values of the enclosing macros' variables, the outermost first.
    locals: Vec<Val<'v>>,
    meter: &'r Meter,
}

impl<'v> Run<'v, '_> {
    fn evaluate(&mut self, expression: &'v Expression) -> Result<Val<'v>> {
        // The server charges nothing for constants and logic. We charge a little, so that every run ends.
        let is_free =
            matches!(expression.kind, Kind::Literal(_) | Kind::And(..) | Kind::Or(..) | Kind::Conditional { .. });
        self.meter.charge(if is_free { 1 } else { STEP })?;
        match &expression.kind {
            Kind::Literal(value) => Ok(literal(value)),
            Kind::TypeName(name) => Ok(Val::Type(name.into())),
            Kind::NamedFormat(format) => Ok(Val::Format(*format)),
            Kind::Variable(Variable::Global(position)) => match self.globals.get(*position) {
                Some(Val::Failed(stop)) => Err(stop.clone()),
                value => value.cloned().ok_or(NO_OVERLOAD),
            },
            Kind::Variable(Variable::Local(position)) => self.locals.get(*position).cloned().ok_or(NO_OVERLOAD),
            Kind::Select(select) => self.select(select),
            Kind::Index { owner, key, access } => self.index(owner, key, *access),
            Kind::Not(operand) => Ok(Val::Bool(!self.test(operand)?)),
            Kind::Negate(operand) => match self.evaluate(operand)? {
                Val::Int(whole) => whole.checked_neg().map(Val::Int).ok_or(OVERFLOW),
                Val::Double(number) => Ok(Val::Double(-number)),
                Val::Zero => Ok(Val::Zero),
                _ => Err(NO_OVERLOAD),
            },
            Kind::And(left, right) => decide(false, [left, right].into_iter().map(|side| self.test(side))),
            Kind::Or(left, right) => decide(true, [left, right].into_iter().map(|side| self.test(side))),
            Kind::Conditional { condition, then, otherwise } => {
                let branch = if self.test(condition)? { then } else { otherwise };
                self.evaluate(branch)
            }
            Kind::Binary(operator, left, right) => {
                operators::binary(*operator, &self.evaluate(left)?, &self.evaluate(right)?, self.meter)
            }
            Kind::Fallback { optional, fallback, unwraps } => match self.evaluate(optional)?.unwrapped()? {
                Some(value) if *unwraps => Ok(value),
                Some(value) => Ok(Val::optional(Some(value))),
                None => self.evaluate(fallback),
            },
            Kind::OptionalMap(map) => self.optional_map(map),
            Kind::Comprehension(comprehension) => self.comprehension(comprehension),
            Kind::List(items) => self.list(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Call(call) => self.call(call),
            // Only the methods of a policy's authorizer get here, and reading that says why it cannot be run.
            Kind::Invalid(_, arguments) => arguments
                .first()
                .map_or(Ok(Val::Null), |receiver| self.evaluate(receiver))
                .and(Err(Stop::Unsupported("it could not be compiled"))),
        }
    }

    fn test(&mut self, condition: &'v Expression) -> Result<bool> {
        self.evaluate(condition)?.truth()
    }

    fn select(&mut self, select: &'v Select) -> Result<Val<'v>> {
        let owner = self.evaluate(&select.owner)?;
        let find = |owner: &Val<'v>| match owner {
            Val::Map(map) => map.select(&select.key, &select.field).transpose(),
            // Only a field that must be there is an error in a value that has no fields.
            _ if select.access != Access::Plain && !matches!(owner, Val::List(_)) => Ok(None),
            _ => Err(NO_OVERLOAD),
        };
        access_part(owner, select.access, find, || format!("no such key: {}", select.key))
    }

    fn index(&mut self, owner: &'v Expression, key: &'v Expression, access: Access) -> Result<Val<'v>> {
        let owner = self.evaluate(owner)?;
        let key = self.evaluate(key)?;
        let find = |owner: &Val<'v>| match (owner, &key) {
            (Val::Map(map), _) => look_up(map, &key, self.meter),
            (Val::List(list), Val::Int(index)) => {
                usize::try_from(*index).ok().and_then(|index| list.get(index)).transpose()
            }
            (Val::List(list), Val::Zero) => list.get(0).transpose(),
            (Val::List(list), Val::Double(index)) if index.fract() == 0.0 && *index >= 0.0 => {
                list.get(*index as usize).transpose()
            }
            (Val::List(list), Val::Uint(index)) => list.get(*index as usize).transpose(),
            _ => Err(NO_OVERLOAD),
        };
        access_part(owner, access, find, || "no such key or index".to_owned())
    }

    fn call(&mut self, call: &'v Call) -> Result<Val<'v>> {
        let mut arguments = Vec::with_capacity(call.arguments.len());
        for argument in &call.arguments {
            arguments.push(self.evaluate(argument)?);
        }
        let pattern = call.constant_pattern().and_then(|text| self.program.patterns.get(text));
        library::call(call.function, &arguments, pattern, self.meter)
    }

    fn list(&mut self, items: &'v [ListItem]) -> Result<Val<'v>> {
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            if let Some(value) = self.element(&item.value, item.is_optional)? {
                values.push(value);
            }
        }
        Ok(Val::list(values))
    }

    fn map(&mut self, entries: &'v [MapEntry]) -> Result<Val<'v>> {
        let mut pairs = Vec::with_capacity(entries.len());
        for entry in entries {
            let key = self.evaluate(&entry.key)?;
            if let Some(value) = self.element(&entry.value, entry.is_optional)? {
                // A key that comes again replaces the earlier one.
                self.meter.charge(pairs.len() / 16)?;
                pairs.retain(|(known, _)| operators::order(known, &key) != Ok(Some(std::cmp::Ordering::Equal)));
                pairs.push((key, value));
            }
        }
        Ok(Val::Map(Map::Made(pairs.into())))
    }

    /// A value in a list or map literal. It is `None` if it is marked with `?` and is an empty optional.
    fn element(&mut self, expression: &'v Expression, is_optional: bool) -> Result<Option<Val<'v>>> {
        let value = self.evaluate(expression)?;
        if is_optional { value.unwrapped() } else { Ok(Some(value)) }
    }

    fn optional_map(&mut self, map: &'v OptionalMap) -> Result<Val<'v>> {
        let Some(value) = self.evaluate(&map.optional)?.unwrapped()? else { return Ok(Val::Optional(None)) };
        self.locals.push(value);
        let result = self.evaluate(&map.body);
        self.locals.pop();
        if map.is_flat { result } else { Ok(Val::optional(Some(result?))) }
    }

    fn comprehension(&mut self, comprehension: &'v Comprehension) -> Result<Val<'v>> {
        let meter = self.meter;
        let range = self.evaluate(&comprehension.range)?;
        meter.charge(range.weight())?;
        let bindings = bindings(range, comprehension.variables.len() > 1)?;
        // Lazy, so that `all` and `exists` stop at the item that decides them.
        let steps = bindings.into_iter().filter_map(|binding| self.iteration(comprehension, binding).transpose());
        let collect = Iterator::collect::<Result<Vec<(Val, Val)>>>;
        match comprehension.kind {
            Macro::All => decide(false, steps.map(|step| step?.1.truth())),
            Macro::Exists => decide(true, steps.map(|step| step?.1.truth())),
            Macro::ExistsOne => {
                let mut matches = 0;
                for (_, body) in collect(steps)? {
                    matches += usize::from(body.truth()?);
                }
                Ok(Val::Bool(matches == 1))
            }
            Macro::TransformList => Ok(Val::list(collect(steps)?.into_iter().map(|(_, body)| body))),
            Macro::TransformMap => Ok(Val::Map(Map::Made(collect(steps)?.into()))),
            Macro::TransformMapEntry => merged_maps(collect(steps)?, meter),
            Macro::SortBy => lists::sorted_by(collect(steps)?),
        }
    }

    /// Gives the values of the first variable and of the body, or `None` if the filter skips the item.
    fn iteration(
        &mut self,
        comprehension: &'v Comprehension,
        (first, second): Binding<'v>,
    ) -> Result<Option<(Val<'v>, Val<'v>)>> {
        self.meter.charge(STEP)?;
        let outer_count = self.locals.len();
        self.locals.push(first.clone());
        self.locals.extend(second);
        // No `?` here: `all` and `exists` go on after an error, so the variables must be removed in any case.
        let body = self.filtered_body(comprehension);
        self.locals.truncate(outer_count);
        Ok(body?.map(|body| (first, body)))
    }

    fn filtered_body(&mut self, comprehension: &'v Comprehension) -> Result<Option<Val<'v>>> {
        if let Some(filter) = &comprehension.filter
            && !self.test(filter)?
        {
            return Ok(None);
        }
        self.evaluate(&comprehension.body).map(Some)
    }
}

/// The values of a macro's one or two variables in one iteration.
type Binding<'v> = (Val<'v>, Option<Val<'v>>);

fn bindings(range: Val, has_two_variables: bool) -> Result<Vec<Binding>> {
    let mut bindings = Vec::with_capacity(range.weight());
    match range {
        Val::List(list) => {
            for (index, item) in list.iter().enumerate() {
                bindings.push(if has_two_variables { (Val::count(index), Some(item?)) } else { (item?, None) });
            }
        }
        Val::Map(map) => {
            for (key, value) in map.entries()? {
                bindings.push((key, has_two_variables.then_some(value)));
            }
        }
        _ => return Err(NO_OVERLOAD),
    }
    Ok(bindings)
}

/// `&&` and `all` if `decisive` is false, and `||` and `exists` if it is true. In CEL an operand with the decisive
/// value wins over an error in another operand, whichever comes first.
fn decide<'v>(decisive: bool, outcomes: impl Iterator<Item = Result<bool>>) -> Result<Val<'v>> {
    let mut first_error = None;
    for outcome in outcomes {
        match outcome {
            Ok(value) if value == decisive => return Ok(Val::Bool(decisive)),
            Ok(_) => {}
            Err(error @ Stop::Error(_)) => first_error = first_error.or(Some(error)),
            Err(Stop::Cost) => return Err(Stop::Cost),
            // What we cannot run might have decided it.
            Err(unknown) => first_error = Some(unknown),
        }
    }
    first_error.map_or(Ok(Val::Bool(!decisive)), Err)
}

/// Selects or indexes with `find`. If the owner is an optional then so is the result, as in `self.?a.b`.
fn access_part<'v>(
    owner: Val<'v>,
    access: Access,
    find: impl FnOnce(&Val<'v>) -> Result<Option<Val<'v>>>,
    describe_missing: impl FnOnce() -> String,
) -> Result<Val<'v>> {
    let (found, is_optional) = match &owner {
        Val::Optional(inner) => (inner.as_deref().map_or(Ok(None), find)?, true),
        plain => (find(plain)?, access == Access::Optional),
    };
    match access {
        Access::Test => Ok(Val::Bool(found.is_some())),
        _ if is_optional => Ok(Val::optional(found)),
        _ => found.ok_or_else(|| Stop::Error(describe_missing().into())),
    }
}

/// The result of `transformMapEntry`, whose body gives a map for each item.
fn merged_maps<'v>(steps: Vec<(Val<'v>, Val<'v>)>, meter: &Meter) -> Result<Val<'v>> {
    let mut entries: Vec<(Val, Val)> = Vec::new();
    for (_, body) in steps {
        let Val::Map(map) = body else { return Err(NO_OVERLOAD) };
        for (key, value) in map.entries()? {
            for (earlier_key, _) in &entries {
                if operators::equal(earlier_key, &key, meter)? {
                    return Err(error("a key is there twice"));
                }
            }
            entries.push((key, value));
        }
    }
    Ok(Val::Map(Map::Made(entries.into())))
}

fn literal(value: &Literal) -> Val<'_> {
    match value {
        Literal::Null => Val::Null,
        Literal::Bool(value) => Val::Bool(*value),
        Literal::Int(value) => Val::Int(*value),
        Literal::Uint(value) => Val::Uint(*value),
        Literal::Double(value) => Val::Double(*value),
        Literal::String(text) => text.as_str().into(),
        Literal::Bytes(bytes) => Val::Bytes(bytes.as_slice().into()),
    }
}
