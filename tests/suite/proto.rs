//! `generated.proto` files as a source.

use serde_json::json;

use crate::{
    assert_has,
    harness::{Project, yaml},
};

const GARAGE: &str = r#"syntax = "proto2";

package example.com.garage.v1;

import "k8s.io/apimachinery/pkg/apis/meta/v1/generated.proto";

// Car is driven.
// +genclient
message Car {
  optional .k8s.io.apimachinery.pkg.apis.meta.v1.ObjectMeta metadata = 1;
  optional CarSpec spec = 2;
}

message CarSpec {
  // How many can ride.
  // +required
  // +featureGate=Seating
  // +k8s:minimum=1
  optional int32 seats = 1;
  // +optional
  // +default="red"
  // +kubebuilder:validation:MaxLength=5
  optional string colour = 2;
  optional string uID = 3;
  optional Engine engine = 4;
  optional TrailerTemplateSpec trailer = 5;
  optional .k8s.io.apimachinery.pkg.apis.meta.v1.Time built = 6;
  optional .k8s.io.apimachinery.pkg.api.resource.Quantity load = 7;
  optional .k8s.io.apimachinery.pkg.util.intstr.IntOrString gear = 8;
  optional .k8s.io.apimachinery.pkg.runtime.RawExtension radio = 9;
  map<string, Drivers> drivers = 10;
}

message Engine {
  optional int64 power = 1;
}

// +protobuf.nullable=true
message Drivers {
  repeated string items = 1;
}

message TrailerTemplateSpec {
  optional .k8s.io.apimachinery.pkg.apis.meta.v1.ObjectMeta metadata = 1;
}
"#;
const GROUP: &str = "--proto-group example.com.garage=garage.example.com";

fn schema(project: &Project, name: &str) -> String {
    let is_declaration = |text: &str| text.contains(&format!("schema {name}:"));
    let (path, _) = project.files("m").into_iter().find(|(_, text)| is_declaration(text)).unwrap();
    format!("m.{}.{name}", path.rsplit_once('/').unwrap().0.replace('/', "."))
}

#[test]
fn schemas_describe_the_json_form_with_the_markers_constraints() {
    let project = Project::with_module(GARAGE, &format!("{GROUP} --proto-inline CarSpec.engine"));
    let car = |spec: &str| (schema(&project, "Car"), json!({"spec": yaml(spec)}));
    let full =
        "{seats: 2, colour: blue, uID: a, power: 90, trailer: {metadata: {name: t}}, built: '2020-01-02T03:04:05Z',
        load: 0.5, gear: top, radio: {any: [thing]}, drivers: {day: [a, b]}}";
    let verdicts = project.verdicts(&[car(full), car("{seats: 1}")]);
    assert_eq!(verdicts[0], Ok(json!({"apiVersion": "garage.example.com/v1", "kind": "Car", "spec": yaml(full)})));
    assert_eq!(verdicts[1].as_ref().unwrap()["spec"], json!({"seats": 1, "colour": "red"}));

    let faults = [
        ("{}", "seats"),
        ("{seats: 0}", "seats: must be at least 1"),
        ("{seats: 1, colour: yellow}", "colour: must have at most 5"),
        ("{seats: 1, engine: {power: 1}}", "engine"),
        ("{seats: 1, load: 5kg}", "load: must be a quantity"),
        ("{seats: 1, built: yesterday}", "built: must be a date and time"),
        ("{seats: 1, trailer: {kind: TrailerTemplateSpec}}", "kind"),
    ];
    for ((_, says), verdict) in faults.iter().zip(project.verdicts(&faults.map(|(spec, _)| car(spec)))) {
        assert_has!(verdict.unwrap_err(), says);
    }
}

#[test]
fn comments_become_descriptions_without_their_markers() {
    let project = Project::with_module(GARAGE.replace('\n', "\r\n"), GROUP);
    let code: String = project.files("m").into_values().collect();
    assert_has!(code, "Car is driven.", "How many can ride.", "Feature gate: Seating.");
    assert!(!code.contains("+genclient") && !code.contains("+required"));
}

#[test]
fn built_in_packages_have_the_swaggers_place_and_their_group() {
    let project = Project::new();
    project.write("in/generated.proto", GARAGE.replace("example.com.garage.v1", "k8s.io.api.rbac.v1"));
    project.ok("generate in");
    assert_has!(project.read("out/k8s/api/rbac/v1/car.k"), r#"= "rbac.authorization.k8s.io/v1""#);
    assert_has!(project.read("out/k8s/api/rbac/v1/car_spec.k"), "uid?: str");
    project.write("in/generated.proto", GARAGE.replace("example.com.garage.v1", "k8s.io.garage.pkg.apis.cars.v1"));
    assert_has!(project.error("generate in"), "--proto-group");
}

#[test]
fn a_go_tree_is_read_without_its_fixtures() {
    let project = Project::new();
    project.write("testdata/tree/patch/testdata/swagger.json", "{");
    assert_has!(project.error("generate testdata/tree"), "swagger.json");
    project.write("testdata/tree/v1/generated.proto", GARAGE);
    assert_has!(project.ok(&format!("generate testdata/tree {GROUP}")).out, "1 kind");
}

#[test]
fn errors_name_the_file_and_line() {
    let project = Project::new();
    let error = |text: &str, flags: &str| {
        project.write("car.proto", text);
        project.error(&format!("generate car.proto {flags}"))
    };
    assert_has!(error(GARAGE, ""), "car.proto:9", "--proto-group example.com.garage.v1=GROUP");
    assert_has!(error(&GARAGE.replace("spec = 2;", "spec 2;"), GROUP), "car.proto: line 11, column 25");
    assert_has!(error(GARAGE, &format!("{GROUP} --proto-inline Car.wings")), "Car.wings", "names no field");
    assert_has!(error("", ""), "car.proto", "without messages");
    let importing = GARAGE
        .replace("\nimport", "import \"parts/v1/generated.proto\";\nimport")
        .replace("optional Engine", "optional .parts.v1.Engine");
    assert_has!(error(&importing, GROUP), "car.proto:4", "parts/v1/generated.proto", "car.proto:25");
}

#[test]
fn protos_can_be_compared() {
    let project = Project::new();
    project.write("old.proto", GARAGE);
    project.write("new.proto", GARAGE.replace("minimum=1", "minimum=2"));
    let run = project.run(&format!("diff old.proto new.proto {GROUP}"));
    assert_eq!(run.code, 1, "{}", run.err);
    assert_has!(run.out, "seats", "minimum");
    project.write("new.proto", GARAGE.replace("+k8s:minimum=1", "+k8s:minimum=1\n  // +default=ref(TwoSeats)"));
    assert_has!(project.ok(&format!("diff old.proto new.proto {GROUP}")).out, "Warnings (1)", "+default");
}

#[test]
fn markers_in_their_other_spellings_are_enforced_or_reported() {
    let proto = r#"syntax = "proto2";
package k8s.io.api.paint.v1;
// +kubebuilder:validation:XValidation:rule="has(self.code)"
message PaintReview {
  // +kubebuilder:validation:Enum={Red,Blue}
  optional string request = 1;
  // +kubebuilder:validation:Enum=a;bb
  // +kubebuilder:validation:items:MaxLength=1
  repeated string response = 2;
  // +kubebuilder:validation:Pattern="^\d+$"
  // +k8s:ifEnabled(Codes)=+k8s:maxLength=3
  optional string code = 3;
}"#;
    let project = Project::with_module(proto, "");
    assert_has!(project.error("generate spec.yaml --strict"), "XValidation", "ifEnabled", "2 constraints");
    let objects = [
        "{request: Red, response: [a], code: '12'}",
        "{request: x}",
        "{response: [c]}",
        "{response: [bb]}",
        "{code: x}",
    ];
    let verdicts = project.verdicts(&objects.map(|object| ("m.api.paint.v1.PaintReview".to_owned(), yaml(object))));
    assert_eq!(verdicts[0].as_ref().unwrap()["apiVersion"], "paint.k8s.io/v1");
    for (verdict, says) in verdicts[1..].iter().zip(["Red", "must be one of", "must have at most", r"pattern ^\d+$"]) {
        assert_has!(verdict.as_ref().unwrap_err(), says);
    }
}
