//! How `vet` reads files: as kubectl and Helm do, without what the user leaves out, and with nothing secret shown.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, crd, installed, setting, upstream::serve_folder, yaml},
};

fn project(spec: &str) -> Project {
    let project = Project::new();
    project.write("crd.json", crd("Widget", &yaml(spec)).to_string());
    project
}

fn widget(name: &str, spec: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: {name}}}\nspec: {spec}\n")
}

fn vet(project: &Project, text: impl AsRef<[u8]>, flags: &str) -> (i32, String) {
    let run = project.pipe(format!("vet - --against crd.json {flags}").trim(), text.as_ref());
    (run.code, run.out + &run.err)
}

#[test]
fn a_surprising_reading_is_named_and_what_kubectl_takes_is_only_a_warning() {
    let project = project(
        "{type: object, properties: {id: {type: string}, 'on': {type: boolean}, size: {type: integer, minimum: 9}}}",
    );
    for (spec, advice) in [
        ("{id: 012345678901}", "kubectl reads 012345678901 as 12345678901, so put it in quotes"),
        ("{id: no}", "kubectl reads no as false"),
        ("{size: 010}", "kubectl reads 010 as 8"),
        ("{on: true}", "kubectl reads a key such as on"),
        ("{'on': tRUE}", "kubectl reads tRUE as a string"),
        ("{size: 9, <<: {size: 1}}", "must be at least 9"),
    ] {
        let (code, said) = vet(&project, widget("a", spec), "");
        assert_eq!(code, 1, "{spec}");
        assert_has!(said, advice);
    }
    let sound = widget("a", "{}");
    for text in [
        widget("a", "{id: a, id: b}").into_bytes(),
        format!("{sound}...\n{sound}").into(),
        [sound.as_bytes(), b"# caf\xe9"].concat(),
    ] {
        assert_has!(vet(&project, &text, "").1, "0 errors, 1 warning");
        assert_eq!(vet(&project, &text, "--strict").0, 1);
    }
}

#[test]
fn no_secret_is_shown_through_a_message_a_syntax_error_or_a_key() {
    let rule =
        "x-kubernetes-validations: [{rule: 'size(self.pin) > 9', messageExpression: 'self.pin + \" is short\"'}]";
    let project =
        project(&format!("{{type: object, properties: {{pin: {{type: string, format: password}}}}, {rule}}}"));
    let secret = "{x-kubernetes-group-version-kind: [{group: '', version: v1, kind: Secret}], properties: {metadata: {type: object}, stringData: {additionalProperties: {type: string}, propertyNames: {pattern: '^[a-z]+$'}}}}";
    project.write("core.yaml", format!("definitions: {{io.k8s.api.core.v1.Secret: {secret}}}"));
    let secret = |data: &str| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\nstringData: {data}");
    for text in [
        widget("a", "{pin: hunter2}"),
        widget("a", "{pin:hunter2}"),
        secret("{a: hunter2: x}"),
        secret("{password:hunter2: 1}"),
    ] {
        for format in ["text", "json", "sarif", "junit", "github"] {
            let (code, said) = vet(&project, &text, &format!("--against core.yaml --format {format}"));
            assert!(code == 1 && !said.contains("hunter2"), "{said}");
        }
    }
}

#[test]
fn encrypted_values_and_variables_are_not_judged_and_the_rest_is() {
    let rule = "x-kubernetes-validations: [{rule: '!has(self.a) || self.a.size() < 3'}, {rule: '!has(self.b) || self.b != 1'}]";
    let project =
        project(&format!("{{type: object, properties: {{a: {{type: string}}, b: {{type: integer}}}}, {rule}}}"));
    let sops = |spec: &str| {
        widget("a", &spec.replace("SEALED", "'ENC[AES256_GCM,data:YQ==,type:int]'")) + "sops: {mac: x, version: 3.9.0}"
    };
    for (text, code) in [
        (sops("{a: SEALED, b: SEALED}"), 0),
        (sops("{a: SEALED, b: 1}"), 1),
        (sops("{c: SEALED}"), 1),
        (widget("a", "{b: '${SIZE}'}"), 0),
        (widget("a", "{a: '${NAME}', b: 1}"), 1),
    ] {
        let (found, said) = vet(&project, &text, "");
        assert!(found == code && said.contains("Not judged: 1"), "{text}\n{said}");
        assert_eq!(vet(&project, &text, "--strict").0, 1);
    }
}

#[test]
fn files_kinds_and_findings_are_left_out_by_flags_or_by_the_project() {
    let project = project("{type: object, properties: {size: {type: integer}}}");
    project.write("deploy/a.yaml", widget("test-a", "{size: x}"));
    project.write("deploy/drafts/b.yaml", "a: b: c");
    project.write("deploy/c.yaml", "{apiVersion: other.example/v1, kind: Thing, metadata: {name: c}}");
    let expected = ["1 excluded file, 1 excluded object", "Waived: 1 finding"];
    let by_flags = project
        .ok("vet deploy --against crd.json --exclude drafts/** --skip-kind other.example/* --waive type:*@test-*");
    assert_has!(by_flags.out, expected[0], expected[1]);
    let table = "[vet]\nexclude = ['deploy/drafts']\nskip-kind = 'Thing'\nwaive = ['type:Widget.*']\n";
    project.write("kcl-export.toml", format!("{table}[modules.widgets]\nsources = ['crd.json']"));
    assert_eq!(project.ok("vet deploy").out, by_flags.out);
    project.write("kcl-export.toml", "[vet]\nexlude = []");
    assert_has!(project.error("vet deploy"), "line 2", "write exclude");
}

#[test]
fn one_identity_twice_is_a_warning_unless_the_objects_are_applied_apart() {
    let project = project("{type: object}");
    ["a/1", "a/2", "b/1", "c/1", "c/2"]
        .iter()
        .for_each(|name| project.write(&format!("all/{name}.yaml"), widget("same", "{}")));
    project.write("all/c/kustomization.yaml", "resources: [1.yaml]");
    assert_has!(
        project.ok("vet all --against crd.json").out,
        "object at all/a/1.yaml:1",
        "--> all/a/2.yaml:1",
        "0 errors, 1 warning"
    );
}

#[test]
fn crds_that_differ_give_one_verdict_in_any_order() {
    let project = Project::new();
    for (name, field) in [("old", "a"), ("new", "b")] {
        project.write(
            &format!("{name}.json"),
            crd("Widget", &json!({"type": "object", "properties": {field: {"type": "integer"}}})).to_string(),
        );
    }
    project.write("good.yaml", widget("a", "{a: 1}") + "---\n" + &widget("b", "{b: 1}"));
    project.write("bad.yaml", widget("c", "{a: 1, b: 1}"));
    let said = project.ok("vet old.json new.json good.yaml").out;
    assert_has!(said, "defines example.com/v1/Widget differently than new.json does");
    project.ok("vet good.yaml new.json old.json");
    assert_eq!(project.run("vet old.json new.json bad.yaml").code, 1);
}

#[test]
fn a_catalog_is_asked_once_and_only_for_kinds_that_no_source_has() {
    let project = project("{type: object}");
    let spec = "{type: object, additionalProperties: false, required: [size], properties: {size: {type: integer, default: 1}, port: {oneOf: [{type: string}, {type: integer}]}}, x-kubernetes-validations: [{rule: self.size < 5}]}";
    project.write(
        "catalog/other.example/thing_v1.json",
        json!({"type": "object", "properties": {"spec": yaml(spec)}}).to_string(),
    );
    let thing = |spec: &str| {
        widget("a", "{}")
            + "---\n"
            + &widget("a", spec).replace("example.com", "other.example").replace("Widget", "Thing")
    };
    let (address, requests) = serve_folder(&project.path("catalog"));
    for catalog in ["catalog", &format!("http://{address}")] {
        for (spec, code) in [("{port: 80}", 0), ("{port: http}", 0), ("{size: 5}", 1), ("{sise: 1}", 1)] {
            assert_eq!(vet(&project, thing(spec), &format!("--catalog {catalog}")).0, code, "{spec}");
        }
    }
    assert_eq!(vet(&project, thing("{}"), &format!("--offline --catalog http://{address}")).0, 0);
    assert_eq!(requests.load(Ordering::SeqCst), 1);
    assert_has!(
        vet(&project, thing("{}").replace("Thing", "Other"), &format!("--catalog http://{address}")).1,
        "no source has Other"
    );
    assert_has!(vet(&project, thing("{}"), "--catalog nowhere").1, "is no folder or URL");
}

#[test]
fn skip_unknown_hides_no_kind_that_the_sources_rule_out() {
    let project = project("{type: object}");
    let kind = |name: &str| json!({"x-kubernetes-group-version-kind": [{"group": "", "version": "v1", "kind": name}], "properties": {"metadata": {}}});
    let core: Value =
        ["Pod", "Node", "Namespace"].iter().map(|name| (format!("io.k8s.api.core.v1.{name}"), kind(name))).collect();
    project.write("core.json", json!({"definitions": core}).to_string());
    for (api_version, kind, code) in [
        ("policy/v1beta1", "PodSecurityPolicy", 1),
        ("example.com/v1", "Widgte", 1),
        ("example.com/v1", "Gadget", 0),
        ("a.example/v1", "Pod", 0),
    ] {
        let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}});
        assert_eq!(vet(&project, object.to_string(), "--against core.json --skip-unknown").0, code, "{kind}");
    }
}

#[test]
fn values_get_helms_own_verdict() {
    if !installed(&["helm"]) {
        return;
    }
    let project = Project::new();
    let dependencies =
        "[{name: db, version: 1.0.0, condition: db.enabled}, {name: db, alias: cache, version: 1.0.0, tags: [fast]}]";
    project.write(
        "app/Chart.yaml",
        format!("{{apiVersion: v2, name: app, version: 1.0.0, dependencies: {dependencies}}}"),
    );
    project.write("app/values.yaml", "{port: 80, db: {enabled: false}, tags: {fast: false}, tls: {mode: none}}");
    let top = "{required: [port, host], properties: {port: {type: integer}, host: {type: string}, tls: {required: [mode], additionalProperties: false, properties: {mode: {}}}}}";
    project.write("app/values.schema.json", yaml(top).to_string());
    project.write("app/charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}");
    project.write("app/charts/db/values.yaml", "size: 1");
    let inner = "{required: [size, user, global], properties: {size: {type: integer}, global: {required: [zone]}}}";
    project.write("app/charts/db/values.schema.json", yaml(inner).to_string());
    let layers = [
        "host: a",
        "host: a\n---\nport: 81",
        "port: null",
        "port: x",
        "port: 1",
        "tls: {mode: null}",
        "tls: {other: 1}",
        "tls: null",
        "db: {enabled: true, user: u}",
        "db: {size: null}",
        "tags: {fast: true}",
        "cache: {user: u, global: {zone: a}}",
        "global: {zone: a}",
    ];
    layers.iter().enumerate().for_each(|(index, text)| project.write(&format!("{index}.yaml"), text));
    let (mut random, mut taken) = (fastrand::Rng::with_seed(setting("SEED", 1)), 0);
    for _ in 0..60 {
        let indices =
            [random.usize(..2)].into_iter().chain((0..random.usize(..4)).map(|_| random.usize(..layers.len())));
        let mut seen = std::collections::BTreeSet::new();
        let files = Vec::from_iter(indices.filter(|index| seen.insert(*index)).map(|index| format!("{index}.yaml")));
        let helm = project.command("helm").args(["template", "app", "--values", &files.join(",")]).output().unwrap();
        let ours = project.run(&format!("vet {} --against app --values --strict", files.join(" ")));
        assert_eq!(
            ours.code == 0,
            helm.status.success(),
            "{files:?}: {ours:?} {}",
            String::from_utf8_lossy(&helm.stderr)
        );
        taken += usize::from(ours.code == 0);
    }
    assert!((10..50).contains(&taken), "{taken}");

    let release =
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n  values: {host: 1}";
    assert_has!(
        project.pipe("vet - --against app --values", release.as_bytes()).out,
        "host: must be of type string",
        "input:5:18"
    );
    assert_has!(project.pipe("vet - --against app --values", widget("a", "{}").as_bytes()).out, "no file of values");
}

#[test]
fn reports_for_ci_hold_what_their_readers_require() {
    let project = project("{type: object, properties: {size: {type: integer}}}");
    project.write(
        "deploy/a b.yaml",
        widget("a", r"{size: 'C:\[x]'}") + "---\n{apiVersion: a.example/v1, kind: '##[error]', metadata: {name: a}}",
    );
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", project.path("deploy/result")).unwrap();
    let arguments = format!("vet {} --against crd.json --skip-unknown --format", project.path("deploy").display());
    let sarif: Value = serde_json::from_str(&project.run(&format!("{arguments} sarif")).out).unwrap();
    let (rule, result) = (&sarif["runs"][0]["tool"]["driver"]["rules"][0], &sarif["runs"][0]["results"][0]);
    assert!(["shortDescription", "fullDescription", "help"].iter().all(|key| rule[key]["text"].is_string()));
    assert_has!(result["message"]["text"].as_str().unwrap(), r"C:\\\\\[x\]");
    assert_has!(result["locations"].to_string(), "\"file:///", "a%20b.yaml");
    assert!(!project.run(&format!("{arguments} github")).out.contains("##["));
    let (code, said) = vet(&project, "[".repeat(200) + &"]".repeat(200), "");
    assert!(code == 2 && !said.contains("Depth {"), "{said}");
}

#[test]
fn a_variable_excuses_only_the_rules_that_can_read_it() {
    let spec = yaml(
        "{type: object, x-kubernetes-validations: [{rule: 'self.job.steps.exists(step, step.name == self.first)', message: no such step}], \
        properties: {first: {type: string}, job: {type: object, properties: {steps: {type: array, \
        items: {type: object, properties: {name: {type: string}, run: {type: string}}}}}}}}",
    );
    let project = Project::new();
    project.write("crd.json", crd("Widget", &spec).to_string());
    for (step, code) in [("{name: a, run: 'echo ${HOME}'}", 1), ("{name: '${STEP}'}", 0)] {
        let widget = format!(
            "{{apiVersion: example.com/v1, kind: Widget, metadata: {{name: a}}, spec: {{first: b, job: {{steps: [{step}]}}}}}}"
        );
        assert_eq!(project.pipe("vet - --against crd.json", widget.as_bytes()).code, code, "{step}");
    }
}
