//! The library, as a program outside the crate uses it.

use std::error::Error as _;

use kcl_export::{
    Api, Compression, Diff, DiffOptions, ErrorKind, Module, Options, Package, PublishOptions, PublishStatus,
    ReportFormat, WarningKind, WriteMode,
};
use serde_json::{Value, json};

use crate::harness::{Project, SHOP, installed, registry::Registry, widget};

#[test]
fn a_program_generates_diffs_and_publishes() {
    if !installed(&["docker-registry"]) {
        return;
    }
    let (project, old) = (Project::new(), Api::parse("old", SHOP).unwrap());
    let new = Api::parse("new", SHOP.replace("[article]", "[article, price]")).unwrap();
    let diff = Diff::of(&[("old", &old), ("new", &new)], &DiffOptions::default()).unwrap();
    let report: Value = serde_json::from_str(&diff.render(ReportFormat::Json).unwrap()).unwrap();
    assert_eq!((diff.summary().breaking, &report["changes"][0]["change"]), (1, &json!("required")));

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
    let validator =
        kcl_export::Validator::new(&Api::parse("crd", widget().to_string()).unwrap(), &Default::default()).unwrap();
    let object = |size| json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": {"size": size}});
    let counts = std::thread::scope(|scope| {
        let (validator, object) = (&validator, &object);
        [0, 1, 2]
            .map(|size| scope.spawn(move || validator.vet(&object(size)).len()))
            .map(|thread| thread.join().unwrap())
    });
    assert_eq!(counts, [1, 0, 0]);
}
