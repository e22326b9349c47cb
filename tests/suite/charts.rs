//! Charts are read as Helm reads them, and the real `helm` says how that is.

use serde_json::json;

use crate::{
    assert_has,
    harness::{Project, crd, installed, registry::shell},
    sources::archive,
};

fn kind(name: &str) -> String {
    serde_saphyr::to_string(&crd(name, &json!({"type": "object"}))).unwrap()
}

fn chart(name: &str, rest: &str) -> String {
    format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n{rest}")
}

fn without_helm(project: &mut Project) {
    project.environment.insert("PATH", "without helm".into());
}

#[test]
fn the_kinds_of_a_chart_are_those_that_helm_installs() {
    if !installed(&["helm"]) {
        return;
    }
    let mut project = Project::new();
    let dependencies =
        "dependencies:\n- {name: used, version: 1.0.0}\n- {name: unused, version: 1.0.0, condition: unused.enabled}";
    project.write("chart/Chart.yaml", chart("top", dependencies));
    project.write("chart/values.yaml", "unused: {enabled: false}");
    project.write("chart/.helmignore", "*.draft.yaml\nold/");
    for name in ["used", "unused", "_old"] {
        project.write(&format!("chart/charts/{name}/Chart.yaml"), chart(name, ""));
    }
    project.write(
        "chart/top-0.9.0.tgz",
        archive(&[("top/Chart.yaml", b"name: top"), ("top/crds/a.yaml", kind("Leftover").as_bytes())]),
    );
    let paths = "crds/a.yaml crds/deep/b.yml charts/used/crds/c.yaml crds/d.txt crds/e.draft.yaml crds/old/f.yaml crds/g.yaml.bak \
        examples/h.yaml tests/i.yaml charts/unused/crds/j.yaml charts/_old/crds/k.yaml";
    for (path, letter) in paths.split(' ').zip('A'..) {
        project.write(&format!("chart/{path}"), kind(&format!("Kind{letter}")));
    }
    shell(&project, "helm template --include-crds chart > rendered.yaml");
    assert_has!(project.ok("generate rendered.yaml --name top --out m").out, "3 kinds");
    without_helm(&mut project);
    project.ok("generate chart --out m --check --strict");
}

#[test]
fn a_dependency_that_was_not_fetched_is_a_warning_and_a_mere_mention_of_crds_is_none() {
    let mut project = Project::new();
    without_helm(&mut project);
    project.write("chart/Chart.yaml", chart("top", "description: a\ndescription: b"));
    project.write("chart/crds/a.yaml", kind("Widget"));
    project.write(
        "chart/templates/hook.yaml",
        "kind: Job\nname: {{ .Release.Name }}\ntarget:\n  kind: CustomResourceDefinition",
    );
    project.ok("generate chart --strict");
    project.write("chart/Chart.yaml", chart("top", "dependencies: [{name: base, version: 1.0.0}]"));
    assert_has!(project.ok("generate chart").err, "the dependency base is not in charts/", "helm dependency build");
}

#[test]
fn templates_are_rendered_with_the_modules_values_and_no_kind_is_lost_without_helm() {
    if !installed(&["helm"]) {
        return;
    }
    let mut project = Project::new();
    project.write("chart/Chart.yaml", chart("top", ""));
    project.write("chart/values.yaml", "crds: {enabled: false}");
    project.write(
        "chart/templates/crd.yaml",
        format!("{{{{- if .Values.crds.enabled }}}}\n{}\n{{{{- end }}}}", kind("Widget")),
    );
    assert_has!(project.error("generate chart"), "with these values, helm leaves them out", "--set");
    project.write("chart/crds/a.yaml", kind("Gadget"));
    project.write("on.yaml", "crds: {enabled: true}");
    shell(&project, "helm package chart");
    for (source, values) in [("chart", "values.crds.enabled = true"), ("top-1.0.0.tgz", "values = 'on.yaml'")] {
        project.write("kcl-export.toml", format!("[modules.m]\nsources = ['{source}']\nstrict = true\n{values}"));
        project.ok("sync");
        assert!(project.path("modules/m/example_com/v1/widget.k").exists());
    }
    project.write("kcl-export.toml", project.read("kcl-export.toml").replace("strict = true", ""));
    without_helm(&mut project);
    assert_has!(project.error("sync"), "would lose example.com/v1/Widget", "install helm");
    project.ok("sync --force");
}

#[test]
fn an_xrd_gives_the_composite_and_its_claim_with_crossplanes_fields() {
    let xrd = |version: &str, rest: &str| {
        let schema =
            "{type: object, properties: {spec: {type: object, required: [size], properties: {size: {type: integer}}}}}";
        format!(
            "---\napiVersion: apiextensions.crossplane.io/{version}\nkind: CompositeResourceDefinition\nspec:\n  group: example.com\n  {rest}\n  versions: [{{name: v1, served: true, schema: {{openAPIV3Schema: {schema}}}}}]\n"
        )
    };
    let project = Project::with_module(
        xrd("v1", "names: {kind: XDisk}\n  claimNames: {kind: Disk}") + &xrd("v2", "names: {kind: App}"),
        "",
    );
    let selector = json!({"compositionRef": {"name": "a"}});
    let objects = [
        ("XDisk", json!({"size": 1, "compositionRef": {"name": "a"}, "resourceRefs": []}), true),
        ("Disk", json!({"size": 1, "compositeDeletePolicy": "Foreground"}), true),
        ("Disk", json!({"size": 1, "resourceRefs": []}), false),
        ("App", json!({"size": 1, "crossplane": selector}), true),
        ("App", json!({"size": 1, "compositionRef": {"name": "a"}}), false),
        ("App", json!({"crossplane": selector}), false),
    ];
    let verdicts = project
        .verdicts(&objects.clone().map(|(kind, spec, _)| (format!("m.example_com.v1.{kind}"), json!({"spec": spec}))));
    assert_eq!(Vec::from_iter(verdicts.iter().map(Result::is_ok)), objects.map(|(.., is_valid)| is_valid));
}
