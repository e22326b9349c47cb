//! Any text as a pattern and as a CEL rule: always a module, at worst with the constraint reported.

#![no_main]

use kcl_export::{Api, Module, Options};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let rules = json!([{"rule": text, "messageExpression": text}]);
    let ruled = |mut schema: serde_json::Value| {
        schema["x-kubernetes-validations"] = rules.clone();
        schema
    };
    let (string, integer) = (json!({"type": "string"}), json!({"type": "integer"}));
    let record = json!({"properties": {"a": integer, "b": {"x-kubernetes-int-or-string": true}, "s": string}});
    let fields = json!({
        "text": ruled(json!({"type": "string", "pattern": text})),
        "list": ruled(json!({"type": "array", "items": record})),
        "map": ruled(json!({"additionalProperties": integer})),
        "record": ruled(record),
    });
    let spec = json!({"definitions": {"m.v1.Subject": {"properties": fields}}});
    Module::generate(&Api::parse("input", spec.to_string()).unwrap(), &Options::default()).unwrap();
});
