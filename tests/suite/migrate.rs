//! `migrate` on YAML and JSON: what moves, what is left, and how files are written.

use std::os::unix::fs::PermissionsExt;

use kcl_export::{Api, MigrateOptions, Migration};
use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, crd, snapshot, yaml},
};

const OLD: &str = "
type: object
properties:
  colour: {type: string}
  mode: {type: string}
  size: {type: integer, default: 1}
  legacy: {type: boolean}
  unused: {type: boolean}
  parts: {type: array, items: {type: object, properties: {id: {type: string}}}}
  target: {x-kubernetes-preserve-unknown-fields: true}
";
const NEW: &str = "
type: object
properties:
  look: {type: object, properties: {colour: {type: string}, trim: {type: string}}}
  mode: {type: string, enum: [Fast, slow]}
  size: {type: integer, default: 2}
  parts: {type: array, items: {type: object, required: [count], properties: {name: {type: string}, count: {type: integer}}}}
  target: {x-kubernetes-preserve-unknown-fields: true}
";
const RUN: &str = "migrate deploy --from old --to new";

pub fn in_version(kind: &str, version: &str, spec: &str) -> String {
    let mut crd = crd(kind, &yaml(spec));
    crd["spec"]["versions"][0]["name"] = version.into();
    crd.to_string()
}

/// `old` has Widget in v1beta1 and Gizmo, `new` has another Widget in v1 and Gadget, and both have Holder.
pub fn upgrade() -> Project {
    let project = Project::new();
    project.write("old/widget.json", in_version("Widget", "v1beta1", OLD));
    project.write("new/widget.json", in_version("Widget", "v1", NEW));
    for (path, kind) in [("old/g", "Gizmo"), ("new/g", "Gadget"), ("old/h", "Holder"), ("new/h", "Holder")] {
        project.write(&format!("{path}.json"), in_version(kind, "v1", "{x-kubernetes-preserve-unknown-fields: true}"));
    }
    project.write("steps.yaml", include_str!("../released/steps-1.yaml"));
    project
}

fn widget(name: &str, spec: &str) -> String {
    format!("apiVersion: example.com/v1beta1\nkind: Widget\nmetadata: {{name: {name}}}\nspec: {spec}\n")
}

fn moved(text: &str) -> String {
    text.replace("v1beta1", "v1")
}

#[test]
fn the_steps_of_a_file_reshape_objects_and_a_second_run_changes_nothing() {
    let project = upgrade();
    let before = "\
# Two widgets
apiVersion: 'example.com/v1beta1'
kind: Widget
metadata:
  name: red
spec:
  colour: red  # As the logo
  mode: quick
  unused: true
  parts:
    - id: a
    - {id: b}
---
apiVersion: example.com/v1beta1
kind: Widget
metadata: {name: old}
spec:
  legacy: true
---
{apiVersion: example.com/v1, kind: Gizmo, metadata: {name: g}}
";
    project.write("deploy/a.yaml", before);
    let dry = project.run(&format!("{RUN} --steps steps.yaml --dry-run"));
    assert_eq!((dry.code, project.read("deploy/a.yaml").as_str()), (1, before));
    let json = project.run(&format!("{RUN} --steps steps.yaml --dry-run --format json")).out;

    let run = project.run(&format!("{RUN} --steps steps.yaml"));
    let after = project.read("deploy/a.yaml");
    snapshot("migrate.txt", &format!("{}{}\n{}\n{after}\n{json}", dry.out, dry.err, run.out));
    let spec =
        "{look: {colour: red, trim: red}, mode: Fast, size: 1, parts: [{name: a, count: 1}, {name: b, count: 1}]}";
    assert_eq!((run.code, &yaml(after.split("---").next().unwrap())["spec"]), (1, &yaml(spec)));

    let again = project.run(&format!("{RUN} --steps steps.yaml"));
    assert_has!(again.out, "Changed 0 of 1 file");
    assert_eq!((again.code, project.read("deploy/a.yaml")), (1, after));
}

#[test]
fn without_steps_nothing_is_guessed() {
    let project = upgrade();
    let objects = [widget("fits", "{size: 3}"), widget("red", "{colour: red}")];
    project.write("deploy/a.yaml", objects.join("---\n"));
    project.write(
        "deploy/b.yaml",
        "{apiVersion: example.com/v1, kind: Gizmo, metadata: {name: g}}\n---\n{apiVersion: other.io/v1, kind: X}",
    );
    let run = project.run(RUN);
    assert_has!(
        run.out,
        "deploy/a.yaml:1: example.com/v1beta1/Widget fits moves to example.com/v1; only the apiVersion changes",
        "deploy/a.yaml:9: example.com/v1beta1/Widget red: spec.colour is no known field in example.com/v1",
        "deploy/b.yaml:1: example.com/v1/Gizmo g was removed",
        "no source has them: other.io/v1/X"
    );
    assert_eq!((run.code, project.read("deploy/a.yaml")), (1, format!("{}---\n{}", moved(&objects[0]), objects[1])));
}

#[test]
fn defaults_that_differ_are_written_out_also_where_the_version_stays() {
    let project = Project::new();
    let schema = |delay: u8, more: &str| {
        let retry =
            format!("{{type: object, default: {{}}, properties: {{delay: {{type: integer, default: {delay}}}}}}}");
        format!("{{type: object, properties: {{retry: {retry}, same: {{type: string, default: a}}, {more}}}}}")
    };
    project.write(
        "old/w.json",
        in_version("Widget", "v1", &schema(1, "gone: {type: string, default: x}, mode: {type: string}")),
    );
    project.write("new/w.json", in_version("Widget", "v1", &schema(5, "mode: {type: string, default: fast}")));
    let specs = ["{}", "{retry: {}, mode: a}", "{retry: {delay: 9}, mode: a}"];
    project.write("deploy/a.yaml", specs.map(|spec| moved(&widget("a", spec))).join("---\n"));
    assert_has!(
        project.ok(RUN).out,
        "deploy/a.yaml:4: example.com/v1/Widget a: spec.mode had no default, and now defaults to \"fast\""
    );
    let specs = ["{retry: {delay: 1}}", "{retry: {delay: 1}, mode: a}", specs[2]];
    assert_eq!(project.read("deploy/a.yaml"), specs.map(|spec| moved(&widget("a", spec))).join("---\n"));
}

const KUSTOMIZATION: &str = "\
resources: [a.yaml]
patches:
- path: patch.yaml
- target: {group: example.com, version: v1beta1, kind: Widget, name: a}
  patch: |-
    - {op: add, path: /spec/mode, value: slow}
- patch: |
    # Inline
    apiVersion: example.com/v1beta1
    kind: Widget

    metadata: {name: a}
";

#[test]
fn patches_and_references_move_with_their_object_or_stay_with_it() {
    let holder = "{apiVersion: example.com/v1, kind: Holder, metadata: {name: h}, spec: {
  to: {apiVersion: example.com/v1beta1, kind: Widget, name: a}, other: {apiVersion: x.io/v1alpha1, kind: Widget}}}";
    let followers =
        [("kustomization.yaml", KUSTOMIZATION), ("patch.yaml", &widget("a", "{mode: slow}")), ("h.yaml", holder)];
    for (spec, code) in [("{size: 3}", 0), ("{legacy: true}", 1)] {
        let project = upgrade();
        project.write("deploy/a.yaml", widget("a", spec));
        followers.iter().for_each(|(name, text)| project.write(&format!("deploy/{name}"), text));
        assert_eq!(project.run(RUN).code, code);
        for (name, text) in followers {
            assert_eq!(project.read(&format!("deploy/{name}")), if code == 0 { moved(text) } else { text.to_owned() });
        }
    }
}

#[test]
fn a_json_patch_that_points_at_a_moved_field_is_left() {
    let project = upgrade();
    project
        .write("deploy/kustomization.yaml", "patches:\n- path: p.yaml\n  target: {version: v1beta1, kind: Widget}\n");
    project.write("deploy/p.yaml", "- {op: replace, path: /spec/colour, value: red}\n");
    let run = project.run(&format!("{RUN} --steps steps.yaml"));
    assert_has!(run.out, "deploy/kustomization.yaml:3", "points at colour");
    assert_eq!(run.code, 1);
}

#[test]
fn an_anchor_that_something_else_needs_is_not_edited() {
    let project = upgrade();
    let list = "kind: List\napiVersion: v1\nitems:
- {apiVersion: example.com/v1beta1, kind: Widget, metadata: {name: a}, spec: &spec {size: 1, colour: blue}}
- {apiVersion: example.com/v1, kind: Holder, metadata: {name: b}, spec: *spec}
- {apiVersion: example.com/v1beta1, kind: Widget, metadata: {name: c}}\n";
    project.write("deploy/a.yaml", list);
    assert_has!(
        project.run(&format!("{RUN} --steps steps.yaml")).out,
        "a.yaml:4: example.com/v1beta1/Widget a cannot be rewritten"
    );
    assert_eq!(
        project.read("deploy/a.yaml"),
        list.replace("v1beta1, kind: Widget, metadata: {name: c", "v1, kind: Widget, metadata: {name: c")
    );
}

#[test]
fn a_file_keeps_its_encoding_its_mode_and_its_links() {
    let project = upgrade();
    let text = format!("\u{feff}# Größe\n{}", widget("a", "\n  size: 3")).replace('\n', "\r\n");
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    std::fs::create_dir(project.path("deploy")).unwrap();
    for (index, encode) in encodings.iter().enumerate() {
        let real = project.path(&format!("real{index}"));
        std::fs::write(&real, encode(&text)).unwrap();
        std::fs::set_permissions(&real, PermissionsExt::from_mode(0o751)).unwrap();
        std::os::unix::fs::symlink(real, project.path(&format!("deploy/{index}.yaml"))).unwrap();
    }
    project.ok(RUN);
    for (index, encode) in encodings.iter().enumerate() {
        let real = project.path(&format!("real{index}"));
        assert_eq!(std::fs::read(&real).unwrap(), encode(&moved(&text)));
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o751);
    }
}

#[test]
fn a_file_that_changed_meanwhile_is_not_written() {
    let project = upgrade();
    ["a", "b"].iter().for_each(|name| project.write(&format!("deploy/{name}.yaml"), widget(name, "{size: 3}")));
    let [old, new] = ["old", "new"].map(|side| Api::load([project.path(side)]).unwrap());
    let mut migration = Migration::of([project.path("deploy")], &old, &new, &MigrateOptions::default()).unwrap();
    project.write("deploy/a.yaml", widget("a", "{size: 4}"));
    migration.write().unwrap();
    assert_eq!((migration.summary().changed_files, migration.summary().left), (1, 1));
    assert_eq!(
        Vec::from_iter(project.files("deploy").into_values()),
        [widget("a", "{size: 4}"), moved(&widget("b", "{size: 3}"))]
    );
}

#[test]
fn what_cannot_be_read_is_named() {
    let project = upgrade();
    project.write("deploy/a.yaml", format!("{}---\napiVersion: [\n", widget("a", "{size: 3}")));
    let run = project.run(&format!("{RUN} --format json"));
    let notes = serde_json::from_str::<Value>(&run.out).unwrap()["notes"].take();
    assert_eq!(
        (run.code, json!([notes[0]["effect"], notes[1]["effect"], notes[1]["line"]])),
        (1, json!(["changed", "left", 6]))
    );

    assert_has!(project.error("migrate - --from old --to new"), "cannot be edited in place");
    assert_has!(project.error("migrate missing --from old --to new"), "missing");
    for (step, message) in [
        ("{move: a}", "needs `to`"),
        ("{mov: a, to: b}", "unknown field `mov`"),
        ("{remove: a, when: 'a +'}", "not valid CEL"),
        ("{remove: 'a[].b'}", "put lists and maps in `at`"),
        ("{remove: a, set: b, value: 1}", "exactly one of"),
    ] {
        project
            .write("steps.yaml", format!("format: 1\nmigrations:\n- kinds: [A]\n  from: [v1]\n  steps:\n  - {step}"));
        assert_has!(project.error(&format!("{RUN} --steps steps.yaml")), "steps.yaml: line 6", message);
    }
    project.write("steps.yaml", "format: 2");
    assert_has!(project.error(&format!("{RUN} --steps steps.yaml")), "upgrade kcl-export");
}

#[test]
fn update_migrates_manifests_and_programs() {
    let project = upgrade();
    project.write("crd.json", project.read("old/widget.json"));
    project.write("kcl-export.toml", "[modules.m]\nsources = ['crd.json']\nout = 'm'");
    project.ok("sync");
    let (object, program) =
        (widget("a", "{size: 3}"), "import m.example_com.v1beta1\n\nx = v1beta1.Widget {spec.size = 3}\n");
    project.write("deploy/a.yaml", &object);
    project.write("deploy/main.k", program);
    project.write("crd.json", project.read("new/widget.json"));

    assert_has!(project.error("update --migrate missing"), "missing");
    assert_has!(
        project.ok("update --migrate deploy --dry-run").out,
        "+apiVersion: example.com/v1\n",
        "Would change 2 of 2"
    );
    assert_eq!(project.read("deploy/a.yaml"), object);
    assert_has!(project.ok("update --migrate .").out, "Changed 2 of");
    assert_eq!(Vec::from_iter(project.files("deploy").into_values()), [moved(&object), moved(program)]);
    assert_eq!(project.kcl(&project.read("deploy/main.k")).unwrap()["x"]["apiVersion"], "example.com/v1");
}

#[test]
fn diff_tries_each_object_against_its_replacement() {
    let project = upgrade();
    let items = [widget("fits", "{size: 3}"), widget("red", "{colour: red}")].map(|text| format!("- {}", yaml(&text)));
    for items in [
        items.join("\n"),
        items
            .join(" # &\n")
            .replace("\"Widget\"", "&k Widget")
            .replacen("&k Widget", "&k \"Widget\"", 1)
            .replace("&k Widget", "*k"),
    ] {
        project.write("deploy/list.yaml", format!("apiVersion: v1\nkind: List\nitems:\n{items}\n"));
        let report = project.run("diff old new --manifests deploy --all").out;
        assert_has!(
            report,
            "list.yaml:4: example.com/v1beta1/Widget fits",
            "was removed, and moves to example.com/v1; only the apiVersion changes",
            "list.yaml:5: example.com/v1beta1/Widget red",
            "was removed; use example.com/v1, but spec.colour is no known field"
        );
        assert!(!report.contains("--all") && !report.contains("breaking difference"), "{report}");
    }
    assert_has!(project.run("diff old new --manifests deploy --steps steps.yaml").out, "colour becomes look.colour");
}

#[test]
fn a_target_without_a_kind_moves_and_old_names_in_values_and_paths_are_left() {
    let project = upgrade();
    let run = |entry: &str| {
        project.write("deploy/kustomization.yaml", format!("{entry}\n"));
        let run = project.run(&format!("{RUN} --steps steps.yaml"));
        (run.code, run.out, project.read("deploy/kustomization.yaml"))
    };
    let kindless =
        "patches: [{target: {group: example.com, version: v1beta1}, patch: '[{op: remove, path: /spec/size}]'}]";
    assert_eq!(run(kindless).2.trim_end(), kindless.replace("v1beta1", "v1"));
    for entry in [
        "patches: [{target: {kind: Widget}, patch: '[{op: add, path: /spec/parts/-, value: {id: a}}]'}]",
        "replacements: [{targets: [{select: {kind: Widget}, fieldPaths: [spec.parts.0.id]}]}]",
    ] {
        let (code, report, text) = run(entry);
        assert_has!(report, "points at id");
        assert_eq!((code, text.trim_end()), (1, entry));
    }
}

#[test]
fn a_rule_that_misses_the_new_version_and_a_patch_that_may_clash_have_warnings() {
    let project = upgrade();
    let rule =
        |versions| format!("{{apiGroups: [example.com], apiVersions: [{versions}], resources: [widgets/status]}}");
    let rules = [rule("v1beta1"), rule("v1beta1, v1"), rule("'*'")].join(", ");
    project.write(
        "deploy/h.yaml",
        format!("apiVersion: example.com/v1\nkind: Holder\nmetadata: {{name: h}}\nspec: {{rules: [{rules}]}}\n"),
    );
    project.write("deploy/kustomization.yaml", "patches: [{path: patch.yaml}]\n");
    project.write("deploy/patch.yaml", widget("a", "{mode: slow}"));
    let step = "{at: spec, default: size, value: 1, when: \"self.?mode.orValue('') != 'slow'\"}, {at: spec, copy: mode, to: look.trim}";
    let entry = format!("{{kinds: [Widget], from: [example.com/v1beta1], to: [example.com/v1], steps: [{step}]}}");
    project.write("steps.yaml", format!("{{format: 1, migrations: [{entry}]}}"));
    let report = project.ok(&format!("{RUN} --steps steps.yaml")).out;
    assert_has!(
        report,
        "spec.rules[0] names an API that is gone",
        "spec rules out size",
        "spec.mode does not reach spec.look.trim"
    );
    assert_eq!(report.matches("does not cover example.com/v1/Widget").count(), 1);
}
