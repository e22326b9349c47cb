//! The library, as a program outside the crate uses it.

use std::error::Error as _;

use kcl_export::{
    Api, ChangeCategory, Compression, Diff, DiffOptions, ErrorKind, Impact, Module, Options, Package, PublishOptions,
    PublishStatus, Validator, WarningKind, WriteMode,
};
use serde_json::{Value, json};

use crate::harness::{Project, SHOP, crd, installed, registry::Registry, widget};

#[test]
fn a_program_generates_diffs_and_publishes() {
    if !installed(&["docker-registry"]) {
        return;
    }
    let (project, old) = (Project::new(), Api::parse("old", SHOP).unwrap());
    let new = Api::parse("new", SHOP.replace("[article]", "[article, price]")).unwrap();
    let diff = Diff::of(&[("old", &old), ("new", &new)], &DiffOptions::default()).unwrap();
    assert_eq!((diff.summary().breaking, diff.changes()[0].category), (1, ChangeCategory::Required));

    let registry = Registry::anonymous(&project);
    let mut options = PublishOptions::default();
    (options.plain_http, options.username, options.password) = (true, Some("ci".into()), Some("unused".into()));
    let publish = |api: &Api| {
        Module::generate(api, &Options::default())?.write(project.path("m"))?;
        Package::read(project.path("m"), Compression::None)?
            .publish(&format!("oci://{}/shop", registry.address), &options)
    };
    assert_eq!(
        [&old, &old].map(|api| publish(api).unwrap().status),
        [PublishStatus::Published, PublishStatus::Unchanged]
    );
    assert_eq!(publish(&new).unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(registry.tags("shop"), json!(["1.0.0"]));
}

#[test]
fn a_diff_gives_its_changes_and_their_impact_on_objects_as_types() {
    let sized = |kind: &str, size: Value| crd(kind, &json!({"type": "object", "properties": {"size": size}}));
    let api = |name: &str, crds: &[Value]| Api::parse(name, Value::from(crds).to_string()).unwrap();
    let old = api("old", &[sized("Widget", json!({"type": "integer"})), sized("Gadget", json!({"type": "integer"}))]);
    let new = api("new", &[sized("Widget", json!({"type": "integer", "maximum": 5}))]);
    let sides = [("1.0", &old), ("2.0", &new)];

    let diff = Diff::of(&sides, &DiffOptions::default()).unwrap();
    let [removal, bound] = &diff.changes()[..] else { panic!("{:#?}", diff.changes()) };
    assert_eq!((removal.category, removal.impact), (ChangeCategory::Removed, Impact::Breaking));
    assert_eq!((&*removal.places[0].kind, &*removal.places[0].path), ("example.com/v1/Gadget", ""));
    assert_eq!((bound.category, bound.impact), (ChangeCategory::Bound, Impact::Breaking));
    assert_eq!((&*bound.from, &*bound.to, &*bound.places[0].path), ("1.0", "2.0", "spec.size"));
    assert!(bound.witness.as_ref().unwrap()["spec"]["size"].as_i64() > Some(5));
    assert_eq!(diff.object_impacts(), []);

    let project = Project::new();
    project.write("a.yaml", "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: 9}}");
    let mut options = DiffOptions::default();
    options.manifests = vec![project.path("a.yaml")];
    let diff = Diff::of(&sides, &options).unwrap();
    let [object] = &diff.object_impacts()[..] else { panic!("{:#?}", diff.object_impacts()) };
    assert_eq!((&object.change_id, object.impact, &*object.name), (&bound.id, Impact::Breaking, "a"));
    assert_eq!(diff.changes().len(), 1);
}

#[test]
fn a_deep_value_is_vetted_from_a_thread_with_a_small_stack() {
    let spec = "definitions: {Node: {properties: {next: {$ref: '#/definitions/Node'}, size: {minimum: 1}}}}";
    let validator = Validator::new(&Api::parse("spec", spec).unwrap(), &Default::default()).unwrap();
    let deep = (0..120).fold(json!({"size": 0}), |inner, _| Value::from_iter([("next", inner)]));
    let vet_both_ways = || [validator.vet_as("Node", &deep).unwrap(), validator.vet(&deep)];
    let [as_node, as_object] = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(32 * 1024).spawn_scoped(scope, vet_both_ways);
        thread.unwrap().join().unwrap()
    });
    assert_eq!(as_node[0].path, "next.".repeat(120) + "size");
    assert_eq!(as_object[0].path, "apiVersion");
}

#[test]
fn a_check_writes_nothing_and_a_warning_has_a_kind() {
    let (project, api) = (Project::new(), Api::parse("crd", widget().to_string()).unwrap());
    let module = Module::generate(&api, &Options::default()).unwrap();
    assert_eq!(module.diagnostics()[0].kind(), WarningKind::Assumed);
    assert_eq!(module.write_with(project.path("m"), WriteMode::Check).unwrap().changed.len(), module.files().count());
    assert!(!project.path("m").exists());
}

#[test]
fn an_error_has_a_kind_a_position_and_a_source() {
    let error = Api::parse("spec.yaml", "definitions:\n  A:\n    minimum: many").unwrap_err();
    let at = error.position().unwrap();
    assert_eq!((error.kind(), &*at.file, at.line, at.column), (ErrorKind::Definition, "spec.yaml", 3, 14));
    let error = Api::load([Project::new().path("missing.yaml")]).unwrap_err();
    let cause: &std::io::Error = error.source().unwrap().downcast_ref().unwrap();
    assert_eq!((error.kind(), cause.kind()), (ErrorKind::Io, std::io::ErrorKind::NotFound));
}

#[test]
fn one_validator_serves_several_threads() {
    let validator = Validator::new(&Api::parse("crd", widget().to_string()).unwrap(), &Default::default()).unwrap();
    let object = |size| json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": {"size": size}});
    let counts = std::thread::scope(|scope| {
        let (validator, object) = (&validator, &object);
        [0, 1, 2]
            .map(|size| scope.spawn(move || validator.vet(&object(size)).len()))
            .map(|thread| thread.join().unwrap())
    });
    assert_eq!(counts, [1, 0, 0]);
}
