//! Runs a schema's CEL rules.

use serde_json::Value;

use super::{
    cel::{OBJECT_BUDGET, Stop, Subject, Subjects},
    fault::{InUpdate, Problem},
    walk::Walk,
};
use crate::{
    base::{path::FieldPath, placeholder::Placeholders},
    model::{Constraint, Rule, Schema},
};

impl<'m> Walk<'m> {
    /// Runs the rules among `constraints`. The faults from index `start` on were found in this value.
    pub fn rules(
        &mut self,
        schema: &'m Schema,
        constraints: impl Iterator<Item = &'m Constraint>,
        value: &Value,
        start: usize,
    ) {
        let end = self.faults.len();
        for constraint in constraints {
            let Constraint::Rule(rule) = constraint else { continue };
            let earlier_faults = &self.faults[start..end];
            // A rule assumes that the value has the schema's types, so it would only report the same mistake again.
            if earlier_faults.iter().any(|fault| matches!(fault.problem, Problem::Type { .. })) {
                return;
            }
            let is_sound = !earlier_faults.iter().any(|fault| fault.refuses() && fault.keyword() != "rule");
            let hides_undeclared = self.dialect.is_custom_resource() && !rule.is_added;
            let subject =
                Subject { model: self.model, schema, value, hides_undeclared, placeholders: Placeholders::default() };
            self.rule(constraint, rule, subject, is_sound);
        }
    }

    /// `is_sound` says that the value meets its other constraints. If it does not, an evaluation error is most likely
    /// a consequence, such as reading a required field that is missing, and is not reported.
    fn rule(&mut self, constraint: &'m Constraint, rule: &Rule, subject: Subject, is_sound: bool) {
        let old = self.old;
        let subjects = Subjects { new: subject, old, old_is_optional: rule.optional_old_self == Some(true) };
        let mut is_transition = false;
        let outcome = self.compiled.with_program(&rule.rule, |program| {
            // The server runs a rule that reads `oldSelf` only on an update, unless it has `optionalOldSelf`.
            is_transition = program.reads_old_self();
            if is_transition && old.is_none() && !subjects.old_is_optional {
                return Ok(true);
            }
            program.holds(subjects, &mut self.budget)
        });
        let problem = match outcome {
            Ok(Ok(true)) => return,
            Ok(Ok(false)) => self
                .computed_message(rule, subjects)
                .map_or(Problem::Breaks(constraint), |text| Problem::Says(constraint, text)),
            Ok(Err(Stop::Error(_))) if !is_sound => return,
            Ok(Err(Stop::Error(why))) => Problem::Says(constraint, format!("{} ({why})", rule.demand())),
            Ok(Err(Stop::Cost)) if self.dialect.limits_the_cost_of_rules() => {
                Problem::Says(constraint, format!("{} (the rule ran past the server's cost limit)", rule.demand()))
            }
            Ok(Err(Stop::Cost)) => return self.give_up("a rule", "it ran past the cost limit"),
            Ok(Err(Stop::Unsupported(reason))) => return self.give_up("a rule", reason),
            Err(reason) => return self.give_up("a rule", reason),
        };
        let blamed = rule.field_path.as_deref().and_then(FieldPath::parse).unwrap_or_default();
        self.report(problem, blamed.find(subject.value));
        let holds_secret = self.holds_secret(subject.schema, subject.value);
        let depends_on_placeholder = self.depends_on_placeholder(rule, subjects);
        if let Some(fault) = self.faults.last_mut() {
            fault.depends_on_placeholder = depends_on_placeholder;
            if let Some(old) = old.filter(|_| is_transition) {
                // A list or an object is shown here too, since the message must say what changed.
                (fault.value, fault.update) =
                    (blamed.find(subject.value).cloned(), InUpdate::Transition(blamed.find(old).cloned()));
            }
            (fault.steps_below_rule, fault.path) = (blamed.0.len(), blamed);
            // A computed message, or an error of evaluation, may be made from any part of the value.
            if holds_secret {
                fault.conceal();
            }
        }
    }

    /// Runs a rule that has failed again, with each placeholder as an unknown value.
    fn depends_on_placeholder(&self, rule: &Rule, subjects: Subjects) -> bool {
        let placeholders = self.placeholders;
        if ![Some(subjects.new.value), subjects.old].into_iter().flatten().any(|value| placeholders.are_in(value)) {
            return false;
        }
        let subjects = Subjects { new: Subject { placeholders, ..subjects.new }, ..subjects };
        // The server makes no second run, so this one is not charged to the object.
        let mut budget = OBJECT_BUDGET;
        let outcome = self.compiled.with_program(&rule.rule, |program| program.holds(subjects, &mut budget));
        matches!(outcome, Ok(Err(Stop::Unsupported(_))))
    }

    fn holds_secret(&self, schema: &'m Schema, value: &Value) -> bool {
        self.model.parts(schema).into_iter().any(|part| match (value, part.inline(), &part.items) {
            _ if part.secret => true,
            (Value::Object(entries), Some(object), _) => entries
                .iter()
                .any(|(name, inner)| object.field(name).is_some_and(|field| self.holds_secret(field, inner))),
            (Value::Array(items), _, Some(each)) => items.iter().any(|item| self.holds_secret(each, item)),
            _ => false,
        })
    }

    /// The value of `messageExpression`. Like the server, we ignore one that fails, is blank or has several lines.
    fn computed_message(&mut self, rule: &Rule, subjects: Subjects) -> Option<String> {
        let expression = rule.message_expression.as_ref()?;
        let text = self.compiled.with_program(expression, |program| program.text(subjects, &mut self.budget));
        text.ok()?.filter(|text| !text.trim().is_empty() && !text.contains('\n'))
    }
}
