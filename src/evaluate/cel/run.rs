//! Runs a program.

use ::cel::common::ast::LiteralValue;

use super::{
    library, lists,
    machine::{Meter, NO_OVERLOAD, OVERFLOW, Result, STEP, Stop, error},
    operators::{self, look_up},
    program::{Access, Loop, Op, Program},
    value::{Map, Subject, Val},
};
use crate::cel::Macro;

impl Program {
    pub fn holds(&self, subject: Subject, budget: &mut u64) -> Result<bool> {
        self.run(subject, budget)?.truth()
    }

    pub fn text(&self, subject: Subject, budget: &mut u64) -> Option<String> {
        if let Val::Str(text) = self.run(subject, budget).ok()? { Some(text.into_owned()) } else { None }
    }

    fn run<'v>(&'v self, subject: Subject<'v>, budget: &mut u64) -> Result<Val<'v>> {
        let variables = vec![subject.read()?, Val::Optional(None)];
        Meter::run(budget, |meter| Run { variables, meter }.evaluate(&self.root))
    }
}

struct Run<'v, 'r> {
    variables: Vec<Val<'v>>,
    meter: &'r Meter,
}

impl<'v> Run<'v, '_> {
    fn evaluate(&mut self, op: &'v Op) -> Result<Val<'v>> {
        // To the server, constants and logic are free.
        let is_free = matches!(op, Op::Literal(_) | Op::Junction(..) | Op::Conditional(_));
        self.meter.charge(if is_free { 1 } else { STEP })?;
        match op {
            Op::Literal(value) => Ok(literal(value)),
            Op::Type(name) => Ok(Val::Type(name)),
            Op::Format(format) => Ok(Val::Format(*format)),
            Op::Variable(slot) => self.variables.get(*slot).cloned().ok_or(NO_OVERLOAD),
            Op::Select { of, key, field, access } => reach(
                self.evaluate(of)?,
                *access,
                || format!("no such key: {key}"),
                |owner| {
                    if let Val::Map(map) = owner { map.select(key, field).transpose() } else { Err(NO_OVERLOAD) }
                },
            ),
            Op::Index(sides, access) => self.index(sides, *access),
            Op::Not(inner) => Ok(Val::Bool(!self.test(inner)?)),
            Op::Negate(inner) => match self.evaluate(inner)? {
                Val::Int(whole) => whole.checked_neg().map(Val::Int).ok_or(OVERFLOW),
                Val::Double(n) => Ok(Val::Double(-n)),
                _ => Err(NO_OVERLOAD),
            },
            Op::Junction(decisive, sides) => decide(*decisive, sides.iter().map(|side| self.test(side))),
            Op::Conditional(parts) => {
                self.test(&parts[0]).and_then(|holds| self.evaluate(&parts[if holds { 1 } else { 2 }]))
            }
            Op::Binary(operator, sides) => {
                operators::binary(*operator, &self.evaluate(&sides[0])?, &self.evaluate(&sides[1])?, self.meter)
            }
            Op::Fallback { sides, unwraps } => match self.evaluate(&sides[0])?.unwrapped()? {
                Some(value) => Ok(if *unwraps { value } else { Val::optional(Some(value)) }),
                None => self.evaluate(&sides[1]),
            },
            Op::OptionalMap { sides, is_flat } => match self.evaluate(&sides[0])?.unwrapped()? {
                Some(value) => {
                    let result = self.with([value], |run| run.evaluate(&sides[1]))?;
                    Ok(if *is_flat { result } else { Val::optional(Some(result)) })
                }
                None => Ok(Val::Optional(None)),
            },
            Op::Loop(each) => self.repeat(each),
            Op::List(items) => {
                let items = items.iter().filter_map(|(item, is_optional)| self.present(item, *is_optional).transpose());
                items.collect::<Result<Vec<_>>>().map(Val::list)
            }
            Op::Map(entries) => self.map(entries),
            Op::Call(function, arguments, pattern) => {
                let arguments: Vec<Val> = arguments.iter().map(|one| self.evaluate(one)).collect::<Result<_>>()?;
                library::call(*function, &arguments, pattern.as_ref(), self.meter)
            }
        }
    }

    fn test(&mut self, op: &'v Op) -> Result<bool> {
        self.evaluate(op)?.truth()
    }

    fn present(&mut self, op: &'v Op, is_optional: bool) -> Result<Option<Val<'v>>> {
        self.evaluate(op).and_then(|value| if is_optional { value.unwrapped() } else { Ok(Some(value)) })
    }

    fn with<T>(&mut self, values: impl IntoIterator<Item = Val<'v>>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.variables.len();
        self.variables.extend(values);
        let result = work(self);
        self.variables.truncate(outer);
        result
    }

    fn index(&mut self, [owner, key]: &'v [Op; 2], access: Access) -> Result<Val<'v>> {
        let (owner, key) = (self.evaluate(owner)?, self.evaluate(key)?);
        reach(
            owner,
            access,
            || "no such key or index".to_owned(),
            |owner| match (owner, &key) {
                (Val::Map(map), _) => look_up(map, &key, self.meter),
                (Val::List(list), Val::Int(index)) => {
                    usize::try_from(*index).ok().and_then(|index| list.get(index)).transpose()
                }
                (Val::List(list), Val::Uint(index)) => list.get(*index as usize).transpose(),
                _ => Err(NO_OVERLOAD),
            },
        )
    }

    fn map(&mut self, entries: &'v [(Op, Op, bool)]) -> Result<Val<'v>> {
        let mut all = Vec::new();
        for (key, value, is_optional) in entries {
            let key = self.evaluate(key)?;
            all.extend(self.present(value, *is_optional)?.map(|value| (key, value)));
        }
        Ok(Val::Map(Map::Made(all.into())))
    }

    fn repeat(&mut self, each: &'v Loop) -> Result<Val<'v>> {
        let range = self.evaluate(&each.range)?;
        self.meter.charge(range.weight())?;
        let (entries, is_list) = match range {
            Val::List(list) => {
                ((0..).zip(list.iter()).map(|(index, item)| Ok((Val::Int(index), item?))).collect::<Result<_>>()?, true)
            }
            Val::Map(map) => (map.entries()?, false),
            _ => return Err(NO_OVERLOAD),
        };
        let meter = self.meter;
        let bodies = entries.into_iter().filter_map(|(key, value): (Val<'v>, Val<'v>)| {
            let first = if is_list && !each.has_two_variables { value.clone() } else { key };
            let step = |run: &mut Self| {
                run.meter.charge(STEP)?;
                let is_chosen = each.filter.as_ref().map_or(Ok(true), |filter| run.test(filter))?;
                is_chosen.then(|| run.evaluate(&each.body)).transpose()
            };
            let body = self.with([first.clone()].into_iter().chain(each.has_two_variables.then_some(value)), step);
            body.transpose().map(|body| body.map(|body| (first, body)))
        });
        if let Macro::All | Macro::Exists = each.kind {
            return decide(each.kind == Macro::Exists, bodies.map(|body| body?.1.truth()));
        }
        let results: Vec<(Val, Val)> = bodies.collect::<Result<_>>()?;
        match each.kind {
            Macro::ExistsOne => Ok(Val::Bool(
                results.iter().map(|(_, body)| body.truth().map(usize::from)).sum::<Result<usize>>()? == 1,
            )),
            Macro::Map => Ok(Val::Map(Map::Made(results.into()))),
            Macro::MapEntries => joined(results, meter),
            Macro::SortBy => lists::sorted_by(results),
            _ => Ok(Val::list(results.into_iter().map(|(_, body)| body))),
        }
    }
}

/// One decisive value wins over an error, wherever it stands.
fn decide<'v>(decisive: bool, outcomes: impl Iterator<Item = Result<bool>>) -> Result<Val<'v>> {
    let mut undecided = Ok(Val::Bool(!decisive));
    for outcome in outcomes {
        match outcome {
            Ok(value) if value == decisive => return Ok(Val::Bool(decisive)),
            Ok(_) => {}
            Err(error @ Stop::Error(_)) => undecided = undecided.and(Err(error)),
            Err(stop) => return Err(stop),
        }
    }
    undecided
}

/// After one optional step, the later ones are optional too.
fn reach<'v>(
    owner: Val<'v>,
    access: Access,
    missing: impl FnOnce() -> String,
    get: impl FnOnce(&Val<'v>) -> Result<Option<Val<'v>>>,
) -> Result<Val<'v>> {
    let (found, is_optional) = match &owner {
        Val::Optional(inner) => (inner.as_deref().map_or(Ok(None), get)?, true),
        plain => (get(plain)?, access == Access::Optional),
    };
    match access {
        Access::Test => Ok(Val::Bool(found.is_some())),
        _ if is_optional => Ok(Val::optional(found)),
        _ => found.ok_or_else(|| Stop::Error(missing().into())),
    }
}

fn joined<'v>(results: Vec<(Val<'v>, Val<'v>)>, meter: &Meter) -> Result<Val<'v>> {
    let mut all: Vec<(Val, Val)> = Vec::new();
    for (_, part) in results {
        let Val::Map(part) = part else { return Err(NO_OVERLOAD) };
        for (key, value) in part.entries()? {
            if !operators::every(&all, |(known, _)| Ok(!operators::equal(known, &key, meter)?))? {
                return Err(error("a key is there twice"));
            }
            all.push((key, value));
        }
    }
    Ok(Val::Map(Map::Made(all.into())))
}

fn literal(value: &LiteralValue) -> Val<'_> {
    match value {
        LiteralValue::Null => Val::Null,
        LiteralValue::Boolean(on) => Val::Bool(*on.inner()),
        LiteralValue::Int(whole) => Val::Int(*whole.inner()),
        LiteralValue::UInt(whole) => Val::Uint(*whole.inner()),
        LiteralValue::Double(n) => Val::Double(*n.inner()),
        LiteralValue::String(text) => text.inner().into(),
        LiteralValue::Bytes(bytes) => Val::Bytes(bytes.inner().into()),
    }
}
