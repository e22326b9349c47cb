//! Seeded: what `diff` calls safe refuses nothing, and what it shows as a witness is one. SEED and ROUNDS widen the search.

use fastrand::Rng;
use kcl_export::{Api, Diff, DiffOptions, ReportFormat, Severity, Validator, VetOptions};
use serde_json::{Map, Value, json};

use crate::harness::{crd, setting, yaml};

const FIELDS: [&str; 3] = ["a", "b", "c"];

/// The keywords of each type, and the values that each may take.
const KEYWORDS: &str = "
string:
  minLength: [0, 1, 2]
  maxLength: [0, 1, 3]
  pattern: ['^a', 'b$', '^[ab]*$']
  enum: [[a], [a, b], ['', ab, abc]]
  format: [date, hostname]
  default: [a, ab]
  nullable: [true]
  allOf: [[{maxLength: 1}], [{minLength: 1}, {pattern: '^a'}]]
  not: [{enum: [a]}]
  x-kubernetes-validations: [[{rule: \"self != 'b'\"}]]
integer:
  minimum: [0, 1, 2]
  maximum: [1, 2, 5]
  exclusiveMinimum: [true]
  exclusiveMaximum: [true]
  multipleOf: [1, 2, 4]
  enum: [[1], [1, 2], [0, 4]]
  type: [number]
  default: [1, 2]
  nullable: [true]
  allOf: [[{maximum: 2}], [{minimum: 1}]]
  anyOf: [[{maximum: 1}, {minimum: 4}], [{maximum: 1}]]
  oneOf: [[{maximum: 1}, {minimum: 4}], [{maximum: 2}, {minimum: 1}]]
array:
  minItems: [0, 1, 2]
  maxItems: [1, 2]
  x-kubernetes-list-type: [atomic, set]
  default: [[]]
  nullable: [true]
object:
  required: [[a], [b], [a, b]]
  minProperties: [1, 2]
  maxProperties: [1, 2]
  x-kubernetes-preserve-unknown-fields: [true]
  default: [{}]
  nullable: [true]
  oneOf: [[{required: [a]}, {required: [b]}]]
  anyOf: [[{required: [a]}, {required: [b]}], [{required: [c]}]]
  allOf: [[{required: [a]}]]
  not: [{required: [b]}]
";

/// Sets or removes one keyword.
fn tweak(schema: &mut Value, keywords: &Value, rng: &mut Rng) {
    let own = keywords.get(schema["type"].as_str().unwrap()).unwrap_or(&keywords["integer"]);
    let (keyword, values) = rng.choice(Vec::from_iter(own.as_object().unwrap())).unwrap();
    if keyword == "type" || schema.as_object_mut().unwrap().remove(keyword).is_none() || rng.bool() {
        schema[keyword] = rng.choice(values.as_array().unwrap()).unwrap().clone();
    }
}

fn schema(keywords: &Value, rng: &mut Rng, depth: usize) -> Value {
    let inner = |rng: &mut Rng| schema(keywords, rng, depth + 1);
    let mut schema = match if depth == 0 { 4 } else { rng.u8(..if depth > 1 { 2 } else { 5 }) } {
        0 => json!({"type": "string"}),
        1 => json!({"type": "integer"}),
        2 => json!({"type": "array", "items": inner(rng)}),
        3 => json!({"type": "object", "additionalProperties": inner(rng)}),
        _ => {
            let fields = FIELDS[..rng.usize(1..=3)].iter().map(|name| (name.to_string(), inner(rng)));
            json!({"type": "object", "properties": Map::from_iter(fields)})
        }
    };
    (0..rng.u8(..3)).for_each(|_| tweak(&mut schema, keywords, rng));
    schema
}

fn mutate(node: &mut Value, keywords: &Value, rng: &mut Rng) {
    let field = *rng.choice(&FIELDS).unwrap();
    let pointers = ["/items".to_owned(), "/additionalProperties".to_owned(), format!("/properties/{field}")];
    match (pointers.iter().find(|pointer| node.pointer(pointer).is_some()), rng.u8(..8)) {
        (Some(pointer), ..4) => mutate(node.pointer_mut(pointer).unwrap(), keywords, rng),
        (_, 4) if node["properties"].is_object() => {
            if node["properties"].as_object_mut().unwrap().remove(field).is_none() {
                let mut added = schema(keywords, rng, 1);
                // The server takes no CRD with a default that its own schema refuses.
                if added.as_object().unwrap().len() > 2 {
                    added.as_object_mut().unwrap().remove("default");
                }
                node["properties"][field] = added;
            }
        }
        _ => tweak(node, keywords, rng),
    }
}

fn value(schema: &Value, rng: &mut Rng) -> Value {
    match schema["type"].as_str() {
        _ if rng.u8(..12) == 0 => Value::Null,
        Some("string") => json!(rng.choice(["", "a", "b", "ab", "abc", "2024-01-02"])),
        Some("integer") => json!(rng.i8(-1..7)),
        Some("array") => (0..rng.u8(..4)).map(|_| value(&schema["items"], rng)).collect(),
        Some("object") => {
            let field = |name: &str| schema["properties"].get(name).or(schema.get("additionalProperties"));
            let entry = |name: &str| {
                let is_set = rng.u8(..6) < if field(name).is_some() { 4 } else { 1 };
                is_set.then(|| (name.to_owned(), value(field(name).unwrap_or(&Value::Null), rng)))
            };
            FIELDS.into_iter().filter_map(entry).collect()
        }
        _ => rng.choice([json!(1.5), json!(2), json!("a"), json!({})]).unwrap(),
    }
}

#[test]
fn safe_changes_refuse_nothing_and_witnesses_hold() {
    let (keywords, first, mut safe, mut proved) = (yaml(KEYWORDS), setting("SEED", 1), 0, 0);
    for seed in first..first + setting("ROUNDS", 6) * 50 {
        let mut rng = Rng::with_seed(seed);
        let old = schema(&keywords, &mut rng, 0);
        let mut new = old.clone();
        (0..rng.u8(1..3)).for_each(|_| mutate(&mut new, &keywords, &mut rng));
        let apis = [&old, &new].map(|spec| Api::parse("crd", crd("Widget", spec).to_string()).unwrap());
        let validators = apis.each_ref().map(|api| Validator::new(api, &VetOptions::default()).unwrap());
        let takes = |side: usize, object: &Value| {
            validators[side].vet(object).iter().all(|finding| finding.severity != Severity::Error)
        };
        let diff = Diff::of(&[("old", &apis[0]), ("new", &apis[1])], &DiffOptions::default()).unwrap();
        let report: Value = serde_json::from_str(&diff.render(ReportFormat::Json).unwrap()).unwrap();
        for witness in report["changes"].as_array().unwrap().iter().filter_map(|change| change.get("witness")) {
            assert!(takes(0, witness) && !takes(1, witness), "seed {seed}: {witness}\n{old}\n{new}");
            proved += 1;
        }
        if diff.summary().breaking + diff.summary().warning == 0 {
            safe += 1;
            for _ in 0..80 {
                let spec = value(&old, &mut rng);
                let object =
                    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": spec});
                assert!(!takes(0, &object) || takes(1, &object), "seed {seed}: {spec}\n{old}\n{new}");
            }
        }
    }
    assert!(safe > 20 && proved > 20, "only {safe} safe pairs and {proved} witnesses were tried");
}
