//! Runs one policy on one request.

use serde_json::{Value, json};

use crate::{
    base::{path::FieldPath, placeholder::Placeholders, text},
    evaluate::{Program, Scope, Stop},
    server::{
        matching::{self, UNKNOWN_NAMESPACE},
        remark::items,
        request::Request,
    },
};

/// In the order in which `scope` gives their values.
const VARIABLES: [&str; 7] = ["variables", "request", "object", "oldObject", "params", "namespaceObject", "authorizer"];
const UNCOMPILED: &str = "one of its expressions does not compile";

pub struct Policy {
    pub name: String,
    pub spec: Value,
    conditions: Vec<Expression>,
    variables: Vec<(String, Expression)>,
    validations: Vec<Validation>,
}

struct Expression {
    text: String,
    program: Option<Program>,
}

struct Validation {
    rule: Expression,
    message: Option<String>,
    computed_message: Expression,
}

/// What one validation makes of a request that it does not simply pass.
pub enum Verdict {
    /// With the field that it is most likely about.
    Fails(String, FieldPath<'static>),
    Unknown(&'static str),
}

impl Expression {
    fn new(text: &Value) -> Self {
        let text = text.as_str().unwrap_or_default().trim();
        Self { text: text.to_owned(), program: Program::with_variables(text, &VARIABLES).ok() }
    }

    fn holds<'v>(&'v self, scope: &mut Scope<'v>) -> Result<bool, Stop> {
        scope.holds(self.program.as_ref().ok_or(Stop::Unsupported(UNCOMPILED))?)
    }
}

impl Policy {
    pub fn new(object: &Value) -> Self {
        let (spec, name) = (&object["spec"], |one: &Value| one["name"].as_str().unwrap_or_default().to_owned());
        let validation = |one: &Value| Validation {
            rule: Expression::new(&one["expression"]),
            message: one["message"].as_str().map(str::trim).filter(|message| !message.is_empty()).map(str::to_owned),
            computed_message: Expression::new(&one["messageExpression"]),
        };
        Self {
            name: name(&object["metadata"]),
            spec: spec.clone(),
            conditions: items(&spec["matchConditions"]).iter().map(|one| Expression::new(&one["expression"])).collect(),
            variables: items(&spec["variables"])
                .iter()
                .map(|one| (name(one), Expression::new(&one["expression"])))
                .collect(),
            validations: items(&spec["validations"]).iter().map(validation).collect(),
        }
    }

    pub fn ignores_failures(&self) -> bool {
        self.spec["failurePolicy"] == "Ignore"
    }

    pub fn run(&self, request: &Request, params: &Value, namespace: Option<&Value>) -> Vec<Verdict> {
        let verdicts = self.run_with(request, params, namespace, Placeholders::default());
        if !verdicts.iter().any(|verdict| matches!(verdict, Verdict::Fails(..))) {
            return verdicts;
        }
        // A failure stands only if it does not depend on a placeholder.
        let inputs = [Some(request.object), request.old, Some(params), namespace];
        if inputs.into_iter().flatten().any(|input| request.placeholders.are_in(input)) {
            return self.run_with(request, params, namespace, request.placeholders);
        }
        verdicts
    }

    /// Each of the `unknown` placeholders stops the expression that needs it.
    fn run_with(
        &self,
        request: &Request,
        params: &Value,
        namespace: Option<&Value>,
        unknown: Placeholders,
    ) -> Vec<Verdict> {
        let (stored, about, none) = (request.stored(), about(request), json!({}));
        let namespace =
            if request.namespace().is_some() { namespace.ok_or(UNKNOWN_NAMESPACE) } else { Ok(&Value::Null) };
        let authorizer = Err("it asks the authorizer");
        let mut scope = Scope::new(
            request.model,
            unknown,
            [Ok(&none), Ok(&about), Ok(&stored.new), Ok(&stored.old), Ok(params), namespace, authorizer],
        );
        scope.define(1, "userInfo", Err("it depends on who makes the request"));

        let failure = |text: &str, stop: Stop| match stop {
            Stop::Unsupported(reason) => Some(Verdict::Unknown(reason)),
            _ if self.ignores_failures() => None,
            Stop::Error(why) => Some(Verdict::Fails(
                format!("{} ends in an error: {why}", text::one_line(text)),
                blamed(text, request.object),
            )),
            Stop::Cost => {
                Some(Verdict::Fails(format!("{} runs past the cost limit", text::one_line(text)), FieldPath::default()))
            }
        };
        let conditions =
            Vec::from_iter(self.conditions.iter().map(|condition| (condition, condition.holds(&mut scope))));
        let doubt = matching::all(conditions.iter().map(|(_, outcome)| match outcome {
            Err(Stop::Unsupported(reason)) => Err(*reason),
            outcome => Ok(*outcome != Ok(false)),
        }));
        if doubt == Ok(false) {
            return Vec::new();
        } else if let Some((condition, Err(stop))) =
            conditions.into_iter().find(|(_, outcome)| matches!(outcome, Err(Stop::Error(_) | Stop::Cost)))
        {
            return Vec::from_iter(
                failure(&condition.text, stop).map(|verdict| doubt.map_or_else(Verdict::Unknown, |_| verdict)),
            );
        }
        self.variables
            .iter()
            .for_each(|(name, variable)| scope.define(0, name, variable.program.as_ref().ok_or(UNCOMPILED)));

        let mut verdicts = Vec::new();
        for validation in &self.validations {
            let Validation { rule, message, computed_message } = validation;
            let verdict = match rule.holds(&mut scope) {
                Ok(true) => None,
                Ok(false) => {
                    let program = computed_message.program.as_ref().filter(|_| !request.conceals);
                    let computed = program
                        .and_then(|program| scope.text(program).ok()?)
                        .filter(|text| !text.trim().is_empty() && !text.trim().contains('\n'));
                    let message = computed
                        .or(message.clone())
                        .unwrap_or_else(|| format!("failed expression: {}", text::one_line(&rule.text)));
                    Some(Verdict::Fails(message, blamed(&rule.text, request.object)))
                }
                Err(stop) => failure(&rule.text, stop),
            };
            // A doubt matters only if the request would otherwise fail.
            verdicts.extend(verdict.map(|verdict| doubt.map_or_else(Verdict::Unknown, |_| verdict)));
        }
        verdicts
    }
}

fn about(request: &Request) -> Value {
    let gvk = request.gvk;
    let kind = json!({"group": gvk.group, "version": gvk.version, "kind": gvk.kind});
    let resource = json!({"group": gvk.group, "version": gvk.version, "resource": request.definition.resource(gvk)});
    let own_name = (gvk.group.is_empty() && gvk.kind == "Namespace").then(|| request.name());
    json!({
        "kind": kind, "requestKind": kind, "resource": resource, "requestResource": resource,
        "name": request.name(), "namespace": request.namespace().or(own_name), "operation": request.operation(), "dryRun": false,
        "options": {"apiVersion": "meta.k8s.io/v1", "kind": if request.old.is_some() { "UpdateOptions" } else { "CreateOptions" }},
    })
}

/// A policy names no field. The longest `object.a.b` in the expression that the manifest has is the best guess.
fn blamed(expression: &str, object: &Value) -> FieldPath<'static> {
    let is_in_path = |one: char| one.is_ascii_alphanumeric() || "_.?".contains(one);
    let chains = expression.split(|one| !is_in_path(one)).filter_map(|word| word.strip_prefix("object."));
    let reached = |chain: &str| {
        let path = FieldPath::of(chain.split('.').map(|name| name.trim_start_matches('?').to_owned()));
        (0..=path.0.len()).rev().map(|length| path.prefix(length)).find(|prefix| prefix.find(object).is_some())
    };
    chains.filter_map(reached).max_by_key(|path| path.0.len()).unwrap_or_default()
}
