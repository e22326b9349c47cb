//! Input past a limit is refused with its name, within a small address space.

use std::io::Write;

use serde_json::{Map, Value, json};

use crate::{
    assert_has,
    harness::{COMPILERS, PROGRAM, Project, Run, crd, finish},
    sources::archive,
};

const MIB: usize = 1 << 20;

fn confined(project: &Project, arguments: &str) -> Run {
    let script = format!("ulimit -v 1500000 && exec {PROGRAM} {arguments}");
    finish(project.command("sh").args(["-c", &script]), b"")
}

fn refusal(name: &str, contents: impl AsRef<[u8]>) -> String {
    let project = Project::new();
    project.write(name, contents);
    let run = confined(&project, &format!("generate {name}"));
    assert_eq!(run.code, 2, "{}", run.err);
    assert!(!project.path("out").exists());
    assert_has!(run.err, name, "\n  try: ");
    run.err
}

fn reference(name: impl std::fmt::Display) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

/// The definitions D0 to Dn, each made from a reference to the next.
fn chain(n: usize, link: impl Fn(Value) -> Value) -> String {
    let links = (0..n).map(|index| (format!("D{index}"), link(reference(format!("D{}", index + 1)))));
    let end = (format!("D{n}"), json!({"type": "string", "minLength": 1}));
    json!({"definitions": links.chain([end]).collect::<Map<_, _>>()}).to_string()
}

#[test]
fn a_file_past_the_size_limit() {
    let project = Project::new();
    std::fs::File::create(project.path("huge.json")).unwrap().set_len(513 * MIB as u64).unwrap();
    // A stream's size is known only once it has been read, which takes room.
    let piped = finish(project.command("sh").args(["-c", &format!("cat huge.json | {PROGRAM} generate -")]), b"");
    for run in [confined(&project, "generate huge.json"), confined(&project, "diff huge.json huge.json"), piped] {
        assert_eq!(run.code, 2, "{}", run.err);
        assert_has!(run.err, "512 MiB");
    }
}

#[test]
fn nesting_past_the_limit() {
    let deep = 100_000;
    assert_has!(refusal("deep.json", r#"{"a":"#.repeat(deep)), "128 levels");
    assert_has!(refusal("deep.yaml", "a: ".to_owned() + &"[".repeat(deep)), "128 levels");
    assert_has!(refusal("block.yaml", "- ".repeat(deep)), "128 levels");
    assert_has!(refusal("chain.json", chain(5000, |next| json!({"type": "array", "items": next}))), "128");
    refusal("deep.proto", format!("syntax = \"proto2\";\n{}", "message M {".repeat(deep)));
}

#[test]
fn nesting_within_the_limit_compiles() {
    let leaf = json!({"type": "integer", "minimum": 1});
    let spec = (0..55).fold(leaf, |inner, _| json!({"type": "object", "properties": {"a": inner}}));
    let object = |leaf: i32| json!({"spec": (0..55).fold(json!(leaf), |inner, _| json!({"a": inner}))});
    let objects = [1, 0].map(|leaf| ("m.example_com.v1.Deep".to_owned(), object(leaf)));
    // Before 0.13, the compiler's time doubles with each level of any object.
    let verdicts = Project::with_module(crd("Deep", &spec), "").verdicts_of(COMPILERS[0], &objects);
    assert_eq!(verdicts[0].as_ref().unwrap()["spec"], object(1)["spec"]);
    assert_has!(verdicts[1].as_ref().unwrap_err(), "must be at least 1");
}

#[test]
fn yaml_aliases_that_multiply() {
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", vec![format!("*l{}", n - 1); 10].join(", "));
    assert_has!(refusal("nodes.yaml", "l0: &l0 x\n".to_owned() + &(1..12).map(level).collect::<String>()), "alias");
    let long = format!("l0: &l0 {}\n", "x".repeat(MIB));
    assert_has!(refusal("text.yaml", long + &(1..5).map(level).collect::<String>()), "alias");
}

#[test]
fn definitions_that_multiply() {
    let doubling = chain(60, |next| json!({"type": ["array", "object"], "items": next, "additionalProperties": next}));
    assert_has!(refusal("doubling.json", doubling), "200000");
}

#[test]
fn a_cycle_of_aliases() {
    let spec = json!({"definitions": {"A": reference("B"), "B": reference("A")}});
    assert_has!(refusal("cycle.json", spec.to_string()), "#/definitions/A", "cycle");
}

#[test]
fn archives_that_expand_or_nest_past_the_limit() {
    let gzip = |bytes: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let mut header = tar::Header::new_gnu();
    header.set_path("chart/crds/a.yaml").unwrap();
    header.set_size(100 * MIB as u64);
    header.set_cksum();
    let member = [gzip(header.as_bytes()), gzip(&vec![b' '; MIB]).repeat(100)].concat();
    assert_has!(refusal("bomb.tgz", member.repeat(40)), "256 MiB");
    let nested = (0..10).fold(archive(&[]), |inner, _| archive(&[("chart/charts/inner.tgz", &inner)]));
    assert_has!(refusal("nested.tgz", nested), "8 nested");
}

#[test]
fn a_rule_too_large_to_translate_is_reported() {
    let rules = [
        "(1 + ".repeat(5000) + "self" + &")".repeat(5000) + " > 0",
        "self".to_owned() + &" + self".repeat(4000) + " > 0",
        (0..40).fold("self > 0".to_owned(), |inner, _| format!("(({inner}) || 1 / self > 0) == (self > 1)")),
        "true || ".repeat(5000) + "true",
    ];
    let project = Project::new();
    for rule in rules {
        let spec = json!({"type": "integer", "x-kubernetes-validations": [{"rule": rule}]});
        project.write("crd.json", crd("Large", &spec).to_string());
        let run = confined(&project, "generate crd.json");
        assert_eq!(run.code, 0, "{}", run.err);
        assert_has!(run.out, "0 of 1 CEL rule enforced");
    }
}

#[test]
fn records_that_refer_to_each_other_through_alternatives() {
    let arms = |to: usize| json!([{"type": "string"}, {"$ref": format!("#/$defs/R{to}")}, {"$ref": "#/$defs/Gone"}]);
    let record = |own: usize| {
        let fields = (0..24).filter(|to| *to != own).map(|to| (format!("r{to}"), json!({"anyOf": arms(to)})));
        (format!("R{own}"), json!({"type": "object", "properties": Value::from_iter(fields)}))
    };
    let gone = ("Gone".to_owned(), json!({"type": "object", "properties": {"deleted": {"type": "boolean"}}}));
    let project = Project::new();
    project.write("spec.json", json!({"$defs": Value::from_iter((0..24).map(record).chain([gone]))}).to_string());
    project.ok("generate spec.json --name m --out m --compact");
    let objects = [json!({"r1": {"r2": {"r0": "id"}}}), json!({"r1": 1})].map(|object| ("m.R0".to_owned(), object));
    let verdicts = project.verdicts_of(COMPILERS[0], &objects);
    assert!(verdicts[0].is_ok() && verdicts[1].is_err(), "{verdicts:?}");
}
