//! The cases in `tests/cases`, each as a CRD or a definition, with objects.

use indexmap::IndexMap;
use kcl_export::{Api, Severity, Validator};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Project, REPOSITORY, crd};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    /// The schema of `spec.value`, which the values are for.
    #[serde(default)]
    schema: Value,
    /// In its place, the schema of the whole object.
    pub root: Option<Value>,
    subresources: Option<Value>,
    #[serde(default)]
    accept: Vec<Value>,
    /// By a part of the message that KCL must give: what it blames.
    #[serde(default)]
    reject: IndexMap<String, Vec<Value>>,
    /// The pinned kube-apiserver refuses the CRD, so only the labels vouch for it.
    #[serde(default)]
    pub needs_newer_server: bool,
    /// Rules on the value, in short.
    #[serde(default)]
    rules: Vec<String>,
    /// Rules on the root of the object.
    #[serde(default)]
    root_rules: Vec<Value>,
    /// Outside CRDs, what the schema refers to.
    #[serde(default)]
    definitions: serde_json::Map<String, Value>,
    #[serde(skip)]
    group: String,
    #[serde(skip)]
    dialect: Dialect,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Dialect {
    #[default]
    Custom,
    BuiltIn,
    Plain,
    JsonSchema,
}

/// Those that hold CRDs, which a server can judge.
pub const FILES: [&str; 4] = ["keywords", "formats", "cel", "roots"];

pub fn load(file: &str) -> Vec<Case> {
    let text = std::fs::read_to_string(format!("{REPOSITORY}/tests/cases/{file}.yaml")).unwrap();
    let cases: Vec<Case> = serde_json::from_value(super::yaml(&text)).unwrap();
    let (dialect, domain) = match file {
        "built_in" => (Dialect::BuiltIn, ""),
        "plain" => (Dialect::Plain, ""),
        "json_schema" => (Dialect::JsonSchema, ""),
        _ => (Dialect::Custom, ".example"),
    };
    let case = |(index, case)| Case { group: format!("{file}{index}{domain}"), dialect, ..case };
    cases.into_iter().enumerate().map(case).collect()
}

pub fn spec(cases: &[Case]) -> Value {
    let definitions = || cases.iter().flat_map(Case::definitions).collect::<serde_json::Map<_, _>>();
    match cases[0].dialect {
        Dialect::Custom => json!({"kind": "List", "items": cases.iter().map(Case::crd).collect::<Vec<_>>()}),
        Dialect::JsonSchema => {
            json!({"$schema": "https://json-schema.org/draft/2020-12/schema", "definitions": definitions()})
        }
        _ => json!({"definitions": definitions()}),
    }
}

pub fn module(cases: &[Case], flags: &str) -> Project {
    Project::with_module(spec(cases), flags)
}

impl Case {
    /// A group of its own keeps each case's package small, and so quick to compile.
    pub fn crd(&self) -> Value {
        let mut schema = self.schema.clone();
        if !self.rules.is_empty() {
            schema["x-kubernetes-validations"] = self.rules.iter().map(|rule| json!({"rule": rule})).collect();
        }
        let mut crd = crd("Sample", &json!({"type": "object", "properties": {"value": schema}}));
        let version = &mut crd["spec"]["versions"][0];
        version["schema"]["openAPIV3Schema"]["x-kubernetes-validations"] = json!(self.root_rules);
        self.root.iter().for_each(|root| version["schema"]["openAPIV3Schema"] = root.clone());
        self.subresources.iter().for_each(|all| version["subresources"] = all.clone());
        (crd["spec"]["group"], crd["metadata"]["name"]) = (json!(self.group), json!(format!("samples.{}", self.group)));
        crd
    }

    /// The name of its definition, outside CRDs.
    pub fn id(&self) -> String {
        format!("{}.{}.v1.Sample", if self.dialect == Dialect::BuiltIn { "io.k8s.api" } else { "acme" }, self.group)
    }

    fn definitions(&self) -> impl Iterator<Item = (String, Value)> {
        let sample = json!({"type": "object", "properties": {"value": self.schema}});
        self.definitions.clone().into_iter().chain([(self.id(), sample)])
    }

    pub fn object(&self, value: &Value) -> (String, Value) {
        if self.dialect != Dialect::Custom {
            let folder = if self.dialect == Dialect::BuiltIn { "api." } else { "" };
            return (format!("m.{folder}{}.v1.Sample", self.group), json!({"value": value}));
        }
        let api_version = format!("{}/v1", self.group);
        let mut object = json!({"apiVersion": api_version, "kind": "Sample", "metadata": {"name": "sample"}});
        let fields = if self.root.is_some() { value.clone() } else { json!({"spec": {"value": value}}) };
        object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        (format!("m.{}.v1.Sample", self.group.replace('.', "_")), object)
    }

    /// Each value and, if it is invalid, what is to blame.
    pub fn labelled(&self) -> impl Iterator<Item = (&Value, Option<&str>)> {
        let invalid = self.reject.iter().flat_map(|(blame, all)| all.iter().map(|value| (value, Some(blame.as_str()))));
        self.accept.iter().map(|value| (value, None)).chain(invalid)
    }
}

/// What `vet` says of each object: nothing, or its errors.
pub fn vetted(validator: &Validator, case: &Case, object: &Value) -> Result<(), String> {
    let findings = if case.dialect == Dialect::Custom {
        validator.vet(object)
    } else {
        validator.vet_as(&case.id(), object).unwrap()
    };
    assert!(findings.iter().all(|finding| finding.check != "not-judged"), "{}: {findings:?}", case.name);
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
    let errors: Vec<String> = errors.map(|finding| format!("{}: {}", finding.path, finding.message)).collect();
    if errors.is_empty() { Ok(()) } else { Err(errors.join("; ")) }
}

pub fn validator(cases: &[Case]) -> Validator {
    Validator::new(&Api::parse("cases", spec(cases).to_string()).unwrap(), &Default::default()).unwrap()
}
