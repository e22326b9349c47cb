//! `add` by name, and sources that are kustomizations.

use serde_json::json;

use crate::{
    assert_has,
    harness::{Project, REPOSITORY, crd, installed, upstream::tag, widget_up_to},
};

/// A project in which git takes the folder `hub` for GitHub.
fn beside_a_hub() -> Project {
    let project = Project::new();
    let hub = project.path("hub").display().to_string();
    project.write("home/.gitconfig", format!("[url \"file://{hub}/\"]\ninsteadOf = https://github.com/\n"));
    project
}

fn crd_of(group: &str, kind: &str) -> String {
    crd(kind, &json!({"type": "object"})).to_string().replace("example.com", group)
}

#[test]
fn every_name_in_the_table_is_added_at_its_newest_stable_tag() {
    if !installed(&["git"]) {
        return;
    }
    let project = beside_a_hub();
    let table: toml_edit::DocumentMut = include_str!("../../src/known/projects.toml").parse().unwrap();
    let mut expected = Vec::new();
    for (name, known) in table["projects"].as_table().unwrap().iter().filter(|(name, _)| *name != "k8s") {
        let (repository, path) = known["source"].as_str().unwrap()["github:".len()..].split_once("//").unwrap();
        let file = if path.ends_with("ml") { path.to_owned() } else { format!("{path}/crd.yaml") };
        project.write(&format!("hub/{repository}/{file}"), crd_of(known["groups"][0].as_str().unwrap(), "Widget"));
        let prefix = known.get("tag_prefix").map_or("", |prefix| prefix.as_str().unwrap());
        tag(&project, &format!("hub/{repository}"), &format!("{prefix}v1.10.0"));
        let others = format!(
            "for t in {prefix}v1.9.0 {prefix}v2.0.0-rc.1 chart-3.0.0 20260101; do git -C hub/{repository} tag -f $t; done"
        );
        crate::harness::registry::shell(&project, &others);
        expected
            .push((name, format!("[modules.{name}]\nsources = [\"github:{repository}@{prefix}v1.10.0//{path}\"]\n")));
    }
    assert_eq!(expected.len(), 68);
    project.ok(&format!("add {}", Vec::from_iter(expected.iter().map(|(name, _)| *name)).join(" ")));
    let (file, list) = (project.read("kcl-export.toml"), project.ok("add --list").out);
    for (name, table) in expected {
        assert_has!(file, table);
        assert_has!(list, name);
    }
    assert_has!(project.read("modules/kong/README.md"), "https://github.com/Kong/kubernetes-configuration", "MIT");
}

#[test]
fn a_path_wins_a_typo_gets_a_suggestion_and_users_have_tables_of_their_own() {
    if !installed(&["git"]) {
        return;
    }
    let project = beside_a_hub();
    assert_has!(project.error("add cert-manger"), "write cert-manager", "add --list");
    project.write("keda/crd.json", widget_up_to(1));
    project.ok("add keda");
    assert_has!(project.read("kcl-export.toml"), "sources = [\"keda\"]");

    project.write("hub/acme/operators/crds/crd.json", crd_of("acme.example", "Anvil"));
    ["anvil-1.0.0", "anvil-1.1.0", "anvil-2.0.0"]
        .iter()
        .for_each(|name| drop(tag(&project, "hub/acme/operators", name)));
    project.ok(&format!("add anvil@1.0.0 --name old --table {REPOSITORY}/tests/released/table-1.toml"));
    project.write(
        "kcl-export.toml",
        format!("tables = ['{REPOSITORY}/tests/released/table-1.toml']\n{}", project.read("kcl-export.toml")),
    );
    project.ok("add anvil --range 1.x");
    assert_has!(
        project.read("kcl-export.toml"),
        "operators@anvil-1.0.0//crds",
        "operators@anvil-1.1.0//crds",
        "range = \"1.x\""
    );
    project.write("bad.toml", "[projects.a]\nsorce = 'x'");
    assert_has!(project.error("add --list --table bad.toml"), "bad.toml: line 2", "sorce");
}

#[test]
fn the_advice_for_an_unknown_kind_mends_it() {
    if !installed(&["git"]) {
        return;
    }
    let project = beside_a_hub();
    project.write("hub/argoproj/argo-rollouts/manifests/crds/crd.json", crd_of("argoproj.io", "Rollout"));
    tag(&project, "hub/argoproj/argo-rollouts", "v1.0.0");
    let object = |api_version: &str, kind: &str| {
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}}).to_string()
    };
    project.write("deploy/rollout.json", object("argoproj.io/v1", "Rollout"));
    project.write("deploy/own.json", object("own.example/v1", "Thing"));
    project.write("deploy/crd.json", widget_up_to(1));
    project.write("deploy/widget.json", object("example.com/v1", "Widget"));
    project.ok("add deploy/crd.json --name m");
    assert_has!(project.run("vet deploy").out, "run `kcl-export add argo-rollouts`");
    assert_has!(project.run("convert deploy/rollout.json").err, "run `kcl-export add argo-rollouts`");

    let added = project.ok("add --vet-only --for deploy/rollout.json deploy/own.json deploy/widget.json");
    assert_eq!(added.out, "Added argo-rollouts 1.0.0 for vetting\n");
    assert_has!(added.err, "these groups: own.example;");
    assert!(!project.path("modules/argo-rollouts").exists());
    project.ok("vet deploy/rollout.json");
    assert_has!(project.ok("add --for deploy/rollout.json").out, "Nothing to add");
}

#[test]
fn a_kustomization_of_crds_is_a_source() {
    let project = Project::new();
    let patch = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.com}\nspec: {conversion: {strategy: None}}";
    project
        .write("crd/kustomization.yaml", "resources: [bases/widget.yaml, ../more]\npatches: [{path: patches/on.yaml}]");
    project.write("crd/bases/widget.yaml", widget_up_to(10));
    project.write("crd/experimental/widget.yaml", widget_up_to(99));
    ["on", "off"].iter().for_each(|name| project.write(&format!("crd/patches/{name}.yaml"), patch));
    project.write("more/kustomization.yaml", "resources: [gadget.yaml]");
    project.write("more/gadget.yaml", crd_of("example.com", "Gadget"));
    project.ok("diff crd crd/bases,more --fail-on any");
    project.ok("generate crd --strict");

    project.write("remote/kustomization.yaml", "resources: ['https://example.com/a.yaml', 'github.com/a/b//c?ref=v1']");
    assert_has!(project.error("generate remote"), "remote", "https://example.com/a.yaml", "github.com/a/b//c?ref=v1");

    if installed(&["kustomize"]) {
        let path = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/size/maximum";
        let patch = json!({"target": {"name": "widgets.example.com"}, "patch": json!([{"op": "replace", "path": path, "value": 99}]).to_string()});
        project.write(
            "crd/kustomization.yaml",
            json!({"resources": ["bases/widget.yaml"], "patches": [patch]}).to_string(),
        );
        project.ok("diff crd crd/experimental --fail-on any");
    }
}
