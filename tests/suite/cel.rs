//! The CEL compiler as `generate` and `vet` share it. What rules mean is tested by `tests/cases/cel.yaml`.

use std::path::Path;

use serde_json::json;

use crate::{
    assert_has,
    harness::{Project, REPOSITORY, crd, files_under},
};

fn crd_with_rule(rule: &str) -> serde_json::Value {
    crd("Widget", &json!({"type": "integer", "x-kubernetes-validations": [{"rule": rule}]}))
}

#[test]
fn generate_and_vet_show_the_parsers_error() {
    let project = Project::new();
    project.write("spec.yaml", crd_with_rule("self > 1 &&\nself < )").to_string());
    project.write("widget.yaml", "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: 2}");
    for command in ["generate spec.yaml --name m --out m --verbose", "vet widget.yaml --against spec.yaml --strict"] {
        let run = project.run(command);
        assert_has!(run.out + &run.err, "not valid CEL at line 2, column 8: unexpected token");
    }
}

#[test]
fn a_token_that_the_parser_quotes_cannot_break_the_docstring() {
    let project = Project::with_module(crd_with_rule("self \"\"\"${a}\\\\\n\"\"\""), "");
    assert_has!(project.read("m/example_com/v1/widget.k"), "mismatched input");
    assert_eq!(project.kcl("import m.example_com.v1\nspec = v1.Widget {spec = 2}.spec"), Ok(json!({"spec": 2})));
}

#[test]
fn only_the_compiler_uses_the_cel_crate() {
    let files = files_under(&Path::new(REPOSITORY).join("src"));
    let uses_crate = |code: &str| code.contains("cel::common") || code.contains("use ::cel");
    let users: Vec<&String> = files.iter().filter(|(_, code)| uses_crate(code)).map(|(path, _)| path).collect();
    assert!(!users.is_empty() && users.iter().all(|path| path.starts_with("cel/")), "{users:?}");
}
