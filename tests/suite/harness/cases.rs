//! The cases in `tests/cases`, each as a CRD with objects.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Project, REPOSITORY, crd};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    schema: Value,
    #[serde(default)]
    pub accept: Vec<Value>,
    #[serde(default)]
    pub reject: Vec<Value>,
    /// A part of every refusal's message.
    #[serde(default)]
    pub says: String,
    /// The pinned kube-apiserver refuses the CRD, so only the labels vouch for it.
    #[serde(default)]
    pub needs_newer_server: bool,
    /// Rules on the value, in short.
    #[serde(default)]
    rules: Vec<String>,
    /// Rules on the root of the object.
    #[serde(default)]
    root_rules: Vec<Value>,
    #[serde(skip)]
    group: String,
}

pub fn load(file: &str) -> Vec<Case> {
    let text = std::fs::read_to_string(format!("{REPOSITORY}/tests/cases/{file}.yaml")).unwrap();
    let cases: Vec<Case> = serde_json::from_value(super::yaml(&text)).unwrap();
    cases
        .into_iter()
        .enumerate()
        .map(|(index, case)| Case { group: format!("{file}{index}.example"), ..case })
        .collect()
}

pub fn module(cases: &[Case], flags: &str) -> Project {
    Project::with_module(json!({"kind": "List", "items": cases.iter().map(Case::crd).collect::<Vec<_>>()}), flags)
}

impl Case {
    /// A group of its own keeps each case's package small, and so quick to compile.
    pub fn crd(&self) -> Value {
        let mut schema = self.schema.clone();
        if !self.rules.is_empty() {
            schema["x-kubernetes-validations"] = self.rules.iter().map(|rule| json!({"rule": rule})).collect();
        }
        let mut crd = crd("Sample", &json!({"type": "object", "properties": {"value": schema}}));
        crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["x-kubernetes-validations"] = json!(self.root_rules);
        (crd["spec"]["group"], crd["metadata"]["name"]) = (json!(self.group), json!(format!("samples.{}", self.group)));
        crd
    }

    pub fn object(&self, value: &Value) -> (String, Value) {
        let api_version = format!("{}/v1", self.group);
        let object = json!({"apiVersion": api_version, "kind": "Sample", "metadata": {"name": "sample"}, "spec": {"value": value}});
        (format!("m.{}.v1.Sample", self.group.replace('.', "_")), object)
    }

    /// Each value, and whether it is valid.
    pub fn labelled(&self) -> impl Iterator<Item = (&Value, bool)> {
        self.accept.iter().map(|value| (value, true)).chain(self.reject.iter().map(|value| (value, false)))
    }
}
