//! `all`, `exists`, `exists_one`, `map`, `filter` and their two-variable forms.

use super::{
    refusal::{Result, refuse},
    translator::Translator,
    value::{Scalar, Truth, Type, Value},
};
use crate::{
    cel::{Macro, Use},
    kcl::{
        expr::{Builtin, Expr, Loop, Operator, Quantifier},
        runtime::Helper,
    },
};
use cel::common::ast::ComprehensionExpr;

impl<'m> Translator<'m> {
    pub fn comprehension(&mut self, comprehension: &ComprehensionExpr) -> Result<Value<'m>> {
        Use::expanded(comprehension).map_or_else(|| refuse("it uses an unknown macro"), |found| self.expand(&found))
    }

    pub fn expand(&mut self, found: &Use) -> Result<Value<'m>> {
        let range = self.evaluate(found.range)?;
        let outer = self.variables.len();
        let mut each = self.bind(&range, &found.variables)?;
        let filter = found.filter.map_or(Ok(Value::new(true, Scalar::Bool)), |filter| self.evaluate(filter))?;
        let chosen = filter.truth()?.when_true;
        let body = self.knowing(&chosen, |this| {
            found.body.map_or_else(|| refuse("a macro has no body"), |body| this.evaluate(body))
        })?;
        let first = self.variables.drain(outer..).next().map(|(_, value)| value.expr.bare()).unwrap_or(false.into());

        let over_all = |quantifier, body| each.clone().quantify(quantifier, body);
        let ok = over_all(Quantifier::All, filter.ok.and((!filter.expr.bare()).or(body.ok.clone())));
        if matches!(body.ty, Type::Optional(_)) {
            return refuse("it makes a list of optionals");
        }
        if let Macro::All | Macro::Exists = found.kind {
            let as_all = |truth: Truth| if found.kind == Macro::All { truth } else { truth.flipped() };
            let Truth { when_true, when_false } = as_all(body.truth()?);
            let truth = as_all(Truth {
                when_true: over_all(Quantifier::All, when_true),
                when_false: over_all(Quantifier::Any, when_false),
            });
            let guarded =
                Truth { when_true: range.ok.and(truth.when_true.clone()), when_false: range.ok.and(truth.when_false) };
            return Ok(if ok.is(true) {
                Value::new(truth.when_true, Scalar::Bool).strict_in([&range])
            } else {
                guarded.into()
            });
        }
        each.filter = filter.expr.bare();
        let is_map = matches!(range.ty, Type::Map(_));
        let result = match (found.kind, &body.ty) {
            (Macro::ExistsOne, _) => {
                each.filter = body.truth().map(|_| body.expr.bare())?;
                Value::new(Builtin::Len.of(each.collect(1.into())).binary(Operator::Eq, 1), Scalar::Bool)
            }
            (Macro::Map, _) if is_map => Value::new(
                Helper::ToMap.of([each.collect(Expr::list([first, body.expr.bare()]))]),
                Type::Map(body.ty.clone().into()),
            ),
            (Macro::MapEntries, Type::Map(_)) => {
                let entries = Helper::Entries.of([each.collect(body.expr.bare())]);
                Value::new(Helper::ToMap.of([entries.clone()]), body.ty.clone())
                    .only_if(Helper::HasDistinctKeys.of([entries]))
            }
            (Macro::SortBy, Type::Scalar(_)) if !is_map => Value::new(
                Helper::SortedBy.of([range.expr.clone(), each.collect(body.comparable()?)]),
                range.ty.clone(),
            ),
            // Go walks a map in no fixed order, so no valid rule depends on it.
            (Macro::List, _) => Value::new(each.collect(body.expr.bare()), Type::list(body.ty.clone())),
            _ => return refuse("it makes a map whose keys are not strings"),
        };
        Ok(result.only_if(ok).strict_in([&range]))
    }

    /// Brings a loop's variables into scope.
    fn bind(&mut self, range: &Value<'m>, variables: &[&str]) -> Result<Loop> {
        // The last `_` keeps them apart from our own names, and the number from those that they shadow.
        let rename = |name: &&str| {
            if self.variable(name).is_some() {
                format!("_{name}_{}_", self.variables.len())
            } else {
                format!("_{name}_")
            }
        };
        let mut names: Vec<String> = variables.iter().map(rename).collect();
        let (first, last) = (Expr::name(&names[0]), Expr::name(&names[names.len() - 1]));
        let (over, values) = match (&range.ty, names.len()) {
            (Type::List(items, _), 1) => (range.expr.clone(), vec![Value::element(last, items)?]),
            (Type::List(items, _), 2) => {
                (range.expr.clone(), vec![Value::new(first, Scalar::Int), Value::element(last, items)?])
            }
            (Type::Map(_), 1) => (range.keys(), vec![Value::new(first, Scalar::String)]),
            (Type::Map(values), 2) => {
                names.truncate(1);
                (
                    range.keys(),
                    vec![Value::new(first.clone(), Scalar::String), Value::element(range.expr.index(first), values)?],
                )
            }
            _ => return refuse("it loops over a value that is neither a list nor a map"),
        };
        self.variables.extend(variables.iter().map(|name| (*name).to_owned()).zip(values));
        Ok(Loop { variables: names, over, filter: true.into() })
    }
}
