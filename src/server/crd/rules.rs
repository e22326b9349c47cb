//! The defaults and CEL rules of a structural schema.

use serde_json::Value;

use super::structure::{EMBEDDED, LIST_TYPE, RULES, children, field_at};
use crate::{
    cel::{
        OLD_SELF, SELF,
        check::{Checked, Checker, Declared, Static},
    },
    evaluate::{Evaluator, Fault, literal_fault},
    model::Dialect,
    read,
    server::remark::{At, Level, Remark},
};

const MOST_FOR_A_RULE: u64 = 10_000_000;
const MOST_FOR_A_SCHEMA: u64 = 100_000_000;
const REASONS: [&str; 4] = ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];
const BOUND_IT: &str = "add maxItems, maxProperties or maxLength to what it reads, and to the lists and maps around it";

/// What the schemas around a schema mean for it.
#[derive(Clone, Copy)]
struct Surroundings {
    is_root: bool,
    /// How many values it can have in one object. `None` if a list or map around it has no bound.
    count: Option<u64>,
    /// Whether its values can be paired with those before an update.
    has_old_values: bool,
    /// The server does not look at the defaults inside a map's values.
    checks_defaults: bool,
}

struct Walk<'m> {
    evaluator: Evaluator<'m>,
    remarks: Vec<Remark>,
    total_cost: u64,
}

pub fn judge(evaluator: Evaluator, root: &At) -> Vec<Remark> {
    let mut walk = Walk { evaluator, remarks: Vec::new(), total_cost: 0 };
    walk.schema(root, Surroundings { is_root: true, count: Some(1), has_old_values: true, checks_defaults: true });
    if walk.total_cost > MOST_FOR_A_SCHEMA && !walk.remarks.iter().any(|remark| remark.check == "cost") {
        walk.remarks.push(too_dear(root, "has rules that together may cost", walk.total_cost, MOST_FOR_A_SCHEMA));
    }
    walk.remarks
}

fn too_dear(at: &At, start: &str, cost: u64, most: u64) -> Remark {
    let factor = cost as f64 / most as f64;
    let amount = if factor > 100.0 { "over 100".to_owned() } else { format!("{:.2}", (factor * 100.0).ceil() / 100.0) };
    at.remark(Level::Refusal, "cost", format!("{start} {amount} times what the server allows")).advising(BOUND_IT)
}

impl Walk<'_> {
    fn schema(&mut self, schema: &At, around: Surroundings) {
        let value = schema.value;
        schema
            .get(&["default"])
            .filter(|_| around.checks_defaults)
            .iter()
            .for_each(|default| self.default(value, default));
        let declared = value.get(RULES).and_then(|_| Declared::of(value, around.is_root || value[EMBEDDED] == true));
        for rule in schema.items(&[RULES]) {
            self.wording(value, &rule);
            match &declared {
                Some(declared) => self.rule(&rule, declared, around),
                None => self.refuse(&rule, "needs a schema that has a type, and whose items have one"),
            }
        }
        let most = match value["type"].as_str() {
            Some("array") => value["maxItems"].as_u64(),
            Some("object") if !value["additionalProperties"].is_null() => value["maxProperties"].as_u64(),
            _ => Some(1),
        };
        let has_pairs = value["type"] != "array" || value[LIST_TYPE] == "map";
        let inner = Surroundings {
            is_root: false,
            count: around.count.zip(most).map(|(a, b)| a.saturating_mul(b)),
            has_old_values: around.has_old_values,
            checks_defaults: around.checks_defaults && !value["additionalProperties"].is_object(),
        };
        for child in children(schema) {
            let is_unpaired = !has_pairs && std::ptr::eq(child.value, &value["items"]);
            self.schema(&child, Surroundings { has_old_values: inner.has_old_values && !is_unpaired, ..inner });
        }
    }

    fn default(&mut self, schema: &Value, default: &At) {
        let Some(schema) = read::crd_schema(schema) else { return };
        let faults = self.evaluator.judge_default(&schema, Dialect::Custom, default.value);
        for fault in faults.into_iter().filter(Fault::refuses) {
            self.remarks.push(Remark {
                path: default.path.join(&fault.path),
                ..default.remark(Level::Refusal, "default", fault.message())
            });
        }
    }

    fn refuse(&mut self, at: &At, message: impl Into<String>) {
        self.remarks.push(at.remark(Level::Refusal, "expression", message));
    }

    fn wording(&mut self, schema: &Value, rule: &At) {
        let [text, message, path] = ["rule", "message", "fieldPath"].map(|key| rule.field(key));
        if message.text().trim().contains(['\n', '\r'])
            || message.text().trim().is_empty() && !message.text().is_empty()
        {
            self.refuse(&message, "must be one line");
        } else if text.text().trim().contains(['\n', '\r']) && message.text().is_empty() {
            self.refuse(&message, "must be set, since the rule has several lines");
        }
        if let Some(reason) = rule.get(&["reason"]).filter(|reason| !REASONS.contains(&reason.text())) {
            self.refuse(&reason, format!("must be one of {}", REASONS.join(", ")));
        }
        if !path.text().is_empty() && field_at(schema, path.text()).is_none() {
            self.refuse(&path, "must lead to a field of this schema, as .spec.size does");
        }
    }

    fn rule(&mut self, rule: &At, declared: &Declared, around: Surroundings) {
        let old = if rule.value["optionalOldSelf"] == true {
            Static::Optional(declared.ty.clone().into())
        } else {
            declared.ty.clone()
        };
        let variables = [(SELF, declared.ty.clone()), (OLD_SELF, old)];
        let checker = Checker {
            variables: &variables,
            root: Some(declared),
            release: self.evaluator.model.release,
            literals: literal_fault,
        };
        let text = rule.field("rule");
        let Some(checked) =
            self.expression(&checker, &text, "bool", around.count.unwrap_or(declared.most_in_a_request()))
        else {
            return;
        };
        match (checked.reads.iter().any(|name| name == OLD_SELF), rule.get(&["optionalOldSelf"])) {
            (true, _) if !around.has_old_values => {
                self.refuse(&text, "must not read oldSelf inside a list whose type is not map")
            }
            (false, Some(optional)) => self.refuse(&optional, "must not be set, since the rule does not read oldSelf"),
            _ => {}
        }
        rule.get(&["messageExpression"])
            .filter(|at| !at.text().is_empty())
            .and_then(|at| self.expression(&checker, &at, "string", 1));
    }

    /// `count` is how often it may run on one object.
    fn expression(&mut self, checker: &Checker, at: &At, wanted: &str, count: u64) -> Option<Checked> {
        let checked =
            checker.check(at.text()).map_err(|reason| self.refuse(at, format!("does not compile: {reason}"))).ok()?;
        if !checked.ty.is(wanted) {
            self.refuse(at, format!("must give a {wanted}, and gives {}", checked.ty));
            return None;
        }
        let cost = checked.cost.saturating_mul(count);
        self.total_cost = self.total_cost.saturating_add(cost);
        self.remarks.extend((cost > MOST_FOR_A_RULE).then(|| too_dear(at, "may cost", cost, MOST_FOR_A_RULE)));
        Some(checked)
    }
}
