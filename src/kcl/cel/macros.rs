//! `all`, `exists`, `exists_one`, `map`, `filter` and their two-variable forms.

use super::{
    refusal::{Result, refuse},
    translator::Translator,
    value::{Scalar, Truth, Type, Value},
};
use crate::{
    cel::{Comprehension, Macro},
    kcl::{
        expr::{Builtin, Expr, Loop, Operator, Quantifier},
        runtime::Helper,
    },
};

impl<'m> Translator<'m> {
    pub fn comprehension(&mut self, comprehension: &Comprehension<'m>) -> Result<Value<'m>> {
        let range = self.evaluate(&comprehension.range)?;
        let outer_count = self.locals.len();
        let (mut each, first_variable) = self.bind(&range, &comprehension.variables)?;
        let filter = match &comprehension.filter {
            Some(filter) => self.evaluate(filter)?,
            None => Value::new(true, Scalar::Bool),
        };
        let is_chosen = filter.truth()?.when_true;
        let body = self.knowing(&is_chosen, |this| this.evaluate(&comprehension.body))?;
        self.locals.truncate(outer_count);

        let is_item_ok = filter.ok.and((!filter.expr.bare()).or(body.ok.clone()));
        let ok = each.clone().quantify(Quantifier::All, is_item_ok);
        if matches!(body.ty, Type::Optional(_)) {
            return refuse("it makes a list of optionals");
        }
        if let Macro::All | Macro::Exists = comprehension.kind {
            // `exists(x, p)` is `!all(x, !p)`.
            let as_all = |truth: Truth| if comprehension.kind == Macro::All { truth } else { truth.flipped() };
            let Truth { when_true, when_false } = as_all(body.truth()?);
            let truth = as_all(Truth {
                when_true: each.clone().quantify(Quantifier::All, when_true),
                when_false: each.quantify(Quantifier::Any, when_false),
            });
            if ok.is(true) {
                return Ok(Value::new(truth.when_true, Scalar::Bool).strict_in([&range]));
            }
            // One deciding item absorbs the errors of the others, so `ok` is not demanded.
            let when_true = range.ok.and(truth.when_true);
            let when_false = range.ok.and(truth.when_false);
            return Ok(Truth { when_true, when_false }.into());
        }
        each.filter = filter.expr.bare();
        let is_map = matches!(range.ty, Type::Map(_));
        let result = match (comprehension.kind, &body.ty) {
            (Macro::ExistsOne, _) => {
                // Refuses a body that is not a boolean.
                body.truth()?;
                each.filter = body.expr.bare();
                Value::new(Builtin::Len.of(each.collect(1.into())).binary(Operator::Eq, 1), Scalar::Bool)
            }
            (Macro::TransformMap, _) if is_map => Value::new(
                Helper::ToMap.of([each.collect(Expr::list([first_variable, body.expr.bare()]))]),
                Type::Map(body.ty.clone().into()),
            ),
            (Macro::TransformMapEntry, Type::Map(_)) => {
                let entries = Helper::Entries.of([each.collect(body.expr.bare())]);
                Value::new(Helper::ToMap.of([entries.clone()]), body.ty.clone())
                    .only_if(Helper::HasDistinctKeys.of([entries]))
            }
            (Macro::SortBy, Type::Scalar(_)) if !is_map => Value::new(
                Helper::SortedBy.of([range.expr.clone(), each.collect(body.comparable()?)]),
                range.ty.clone(),
            ),
            // Go walks a map in no fixed order, so no valid rule depends on it.
            (Macro::TransformList, _) => Value::new(each.collect(body.expr.bare()), Type::list(body.ty.clone())),
            _ => return refuse("it makes a map whose keys are not strings"),
        };
        Ok(result.only_if(ok).strict_in([&range]))
    }

    /// Brings a macro's variables into scope. Gives the KCL loop, and the value of the first variable in it.
    fn bind(&mut self, range: &Value<'m>, variables: &[String]) -> Result<(Loop, Expr)> {
        let mut names: Vec<String> = variables.iter().map(|variable| self.loop_variable_name(variable)).collect();
        let first = Expr::name(&names[0]);
        let last = Expr::name(&names[names.len() - 1]);
        let (over, values) = match (&range.ty, names.len()) {
            (Type::List(items, _), 1) => (range.expr.clone(), vec![Value::element(last, items)?]),
            (Type::List(items, _), 2) => {
                (range.expr.clone(), vec![Value::new(first, Scalar::Int), Value::element(last, items)?])
            }
            (Type::Map(_), 1) => (range.keys(), vec![Value::new(first, Scalar::String)]),
            (Type::Map(values), 2) => {
                // The loop runs over the keys that the server sees, and looks each value up.
                names.truncate(1);
                (
                    range.keys(),
                    vec![Value::new(first.clone(), Scalar::String), Value::element(range.expr.index(first), values)?],
                )
            }
            _ => return refuse("it loops over a value that is neither a list nor a map"),
        };
        let first_value = values[0].expr.bare();
        self.locals.extend(variables.iter().cloned().zip(values));
        Ok((Loop { variables: names, over, filter: true.into() }, first_value))
    }

    /// The last `_` keeps the name apart from our own, and a number from a variable that it shadows.
    fn loop_variable_name(&self, variable: &str) -> String {
        let is_shadowing = self.globals.iter().chain(&self.locals).any(|(name, _)| name == variable);
        if is_shadowing {
            format!("_{variable}_{}_", self.globals.len() + self.locals.len())
        } else {
            format!("_{variable}_")
        }
    }
}
