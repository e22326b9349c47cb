//! `migrate` on KCL programs. A migrated program is run against the new module.

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, yaml},
    migrate::upgrade,
};

const RUN: &str = "migrate app --from before/m --to m --steps steps.yaml";

/// With the old module in `before/m`, and the new one in `m`.
fn modules(project: Project, flags: &str) -> Project {
    project.ok(&format!("generate old --name m --out before/m {flags}"));
    project.ok(&format!("generate new --name m --out m {flags}"));
    project
}

/// The migrated program, and what it puts out.
fn migrated(project: &Project, program: &str) -> (String, Value) {
    project.write("app/main.k", program);
    project.ok(RUN);
    let code = project.read("app/main.k");
    project.ok(RUN);
    assert_eq!(project.read("app/main.k"), code);
    let output = project.kcl(&code).unwrap_or_else(|why| panic!("{code}\n{why}"));
    (code, output)
}

/// The report on a program that must stay as it is.
fn left(project: &Project, program: &str) -> String {
    project.write("app/main.k", program);
    let run = project.run(RUN);
    assert_eq!((run.code, project.read("app/main.k").as_str()), (1, program), "{}", run.out);
    run.out
}

#[test]
fn attributes_are_reshaped_and_strings_and_comments_stay() {
    let program = r#"import m.example_com.v1beta1  # v1beta1.Widget

_colour = "bl" + "ue"
_part = v1beta1.WidgetPart {id = "v1beta1.Widget"}

x = v1beta1.Widget {
    metadata.labels = {colour = 'id'}
    spec.colour = _colour
    spec: {
        parts = [_part, {id = "b"}]  # colour
    }
}
"#;
    let project = modules(upgrade(), "");
    let steps = project.read("steps.yaml");
    project.write("steps.yaml", steps.lines().filter(|line| !line.contains("copy:")).collect::<Vec<_>>().join("\n"));
    let (code, output) = migrated(&project, program);
    assert_has!(
        code,
        "import m.example_com.v1  # v1beta1.Widget\n",
        "{name = \"v1beta1.Widget\", count = 1}",
        "spec.look.colour = _colour",
        "]  # colour\n"
    );
    let spec = "{look: {colour: blue}, size: 1, parts: [{name: v1beta1.Widget, count: 1}, {name: b, count: 1}]}";
    assert_eq!((&output["x"]["spec"], &output["x"]["metadata"]["labels"]), (&yaml(spec), &json!({"colour": "id"})));
}

#[test]
fn imports_are_joined_split_and_renamed() {
    let project = modules(upgrade(), "");
    let both = "import m.example_com.v1\nimport m.example_com.v1beta1 as beta\n\nh = v1.Holder {}\ng = v1.Gizmo {}\nx = beta.Widget {}\n";
    let joined = "import m.example_com.v1\n\nh = v1.Holder {}\ng = v1.Gadget {}\nx = v1.Widget {}\n";
    assert_eq!(migrated(&project, both).0, joined);

    let interpolated = "import m.example_com.v1beta1\r\n\r\nx = v1beta1.Widget {}\r\n_f = lambda {\r\n    \"${v1beta1.Widget}\"\r\n}\r\n";
    assert_eq!(migrated(&project, interpolated).0, interpolated.replace("com.v1beta1", "com.v1 as v1beta1"));

    project.write("app/other.k", "import other.v1\n");
    let (code, _) =
        migrated(&project, "import m.example_com.v1beta1\nf = lambda -> v1beta1.Widget {\n    v1beta1.Widget {}\n}\n");
    assert_eq!(
        code,
        "import m.example_com.v1 as examplev1\nf = lambda -> examplev1.Widget {\n    examplev1.Widget {}\n}\n"
    );
}

#[test]
fn names_that_hold_their_version_follow_it() {
    let project = modules(upgrade(), "--layout kcl-import");
    let program = "import m.v1beta1.example_com_v1beta1_widget as w\nx = w.Widget {spec = w.ExampleComV1beta1WidgetSpec {size = 3}}\n";
    assert_eq!(migrated(&project, program).0, program.replace("1beta1", "1"));
}

#[test]
fn what_cannot_be_decided_is_listed_by_line() {
    let project = modules(upgrade(), "");
    let start = "import m.example_com.v1beta1 as api\n\n";
    for (code, message) in [
        ("x = api.Widget {spec = option('spec')}", "main.k:3: api.Widget: spec is computed"),
        ("x = api.Widget {spec = {**option('base'), size = 1}}", "main.k:3: api.Widget: spec is computed"),
        ("x = api.Widget {spec.legacy = True}", "main.k:3: api.Widget: spec is a legacy widget"),
        ("x = api.Widget {spec.unused = True}", "try: remove it"),
        ("x = api.Widget {apiVersion = 'example.com/v1beta1'}", "apiVersion is spelt out in a string"),
        ("schema Mine(api.Widget):\n    _a = 1", "main.k:3: api.Widget takes values from elsewhere"),
    ] {
        assert_has!(left(&project, &format!("{start}{code}\n")), message);
    }
    let plain = "x = {\n    apiVersion = \"example.com/v1beta1\"\n    kind = \"Widget\"\n}\n";
    assert_has!(
        left(&project, plain),
        "main.k:2: example.com/v1beta1/Widget: apiVersion is a string",
        "write example.com/v1,"
    );
}

const SHOP: &str = "
swagger: '2.0'
definitions:
  shop.v1.Amount: {properties: {value: {type: integer}}}
  shop.v1.Order: {properties: {total: {$ref: '#/definitions/shop.v1.Amount'}, weight: {$ref: '#/definitions/shop.v1.Amount'}}}
  shop.v1.Note: {properties: {text: {type: string}}}
";

#[test]
fn a_schema_is_renamed_only_where_its_attribute_takes_another() {
    let project = Project::new();
    project.write("old/shop.yaml", SHOP);
    project.write(
        "new/shop.yaml",
        SHOP.replacen("v1.Amount'", "v1.Price'", 1)
            .replace("v1.Note: {properties: {text: {type: string", "v1.Price: {properties: {value: {type: integer"),
    );
    project.write("steps.yaml", "{format: 1, migrations: []}");
    let project = modules(project, "");
    let program =
        "import m.v1\n_total = v1.Amount {value = 1}\nx = v1.Order {total = _total, weight = v1.Amount {value = 2}}\n";
    assert_eq!(migrated(&project, program).0, program.replacen("Amount", "Price", 1));

    assert_has!(
        left(&project, "import m.v1\n_a = v1.Amount {}\nx = v1.Order {total = _a, weight = _a}\n"),
        "main.k:2: v1.Amount is given to attributes"
    );
    assert_has!(
        left(&project, "import m.v1\n_f = lambda {\n    v1.Amount {}\n}\nx = v1.Order {total = _f()}\n"),
        "main.k:3: v1.Amount may be given"
    );
    assert_has!(left(&project, "import m.v1\nx = v1.Note {}\n"), "main.k:2: v1.Note is not in the new module");
}

#[test]
fn diff_reports_on_programs_with_modules_and_with_sources() {
    let project = modules(upgrade(), "");
    project.write("app/main.k", "import m.example_com.v1beta1\n\nx = v1beta1.Widget {spec.size = 1}\n");
    project.write("app/gone.k", "import m.example_com.v1\n\ng = v1.Gizmo {}\n");
    for sides in ["before/m m", "old new"] {
        let run = project.run(&format!("diff {sides} --manifests app"));
        assert_has!(
            run.out,
            "3 findings in your 2 KCL files",
            "app/gone.k:3",
            "v1.Gizmo was removed",
            "app/main.k:1",
            "becomes m.example_com.v1"
        );
        assert_eq!(run.code, 1);
    }
    assert_has!(project.ok("diff m m --manifests app/gone.k").out, "0 findings in your 1 KCL file");
}

#[test]
fn no_jumble_of_kcl_makes_it_panic() {
    let project = modules(upgrade(), "");
    let pieces = [
        "v1beta1.Widget {",
        "v1beta1.WidgetSpec",
        "spec",
        "colour",
        "parts",
        "apiVersion",
        "_a",
        "\n_a = ",
        ".",
        " = ",
        ":",
        ",",
        "{",
        "}",
        "[",
        "]",
        "(",
        ")",
        "**",
        "\n",
        " if ",
        " for ",
        "else",
        "'",
        "\"\"\"",
        "\\",
        "#",
        "é",
        "import ",
        " as ",
        "schema ",
        "->",
        "1",
    ];
    let mut rng = fastrand::Rng::with_seed(crate::harness::setting("SEED", 1));
    for index in 0..3_000 {
        let code: String = (0..rng.usize(..24)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let start = ["", "x = v1beta1.Widget {spec = {"][index % 2];
        project.write(
            &format!("app/{index}/main.k"),
            format!("import m.example_com.v1beta1\n{start}{code}{}", ["", "}}"][index % 2]),
        );
    }
    let run = project.run(RUN);
    assert_has!(run.out, "of 3000 files");
    assert_eq!((run.code, run.err.as_str()), (1, ""));
}

#[test]
fn a_dict_with_the_type_of_a_kind_is_reshaped_or_left() {
    let project = modules(upgrade(), "");
    let program = |code: &str| format!("import m.example_com.v1beta1 as w\n{code}\n");
    for code in [
        "x: w.Widget = {spec.colour = 'red'}",
        "_all: [w.Widget] = [{spec.colour = 'red'}, w.Widget {}]\nx = _all[0]",
        "_f = lambda -> w.Widget {\n    {spec.colour = 'red'}\n}\nx = _f()",
    ] {
        assert_eq!(migrated(&project, &program(code)).1["x"]["spec"]["look"]["colour"], "red", "{code}");
    }
    for code in ["schema App:\n    widget: w.Widget = {}", "x: w.Widget = make()", "f = lambda x: w.Widget {\n    x\n}"]
    {
        assert_has!(left(&project, &program(code)), "w.Widget takes values from elsewhere");
    }
}

#[test]
fn a_read_of_a_renamed_attribute_leaves_the_file() {
    let project = modules(upgrade(), "");
    let start = "import m.example_com.v1beta1 as w\n_own = {id = 'b'}\n_part = {id = 'a'}\nx = w.Widget {spec.parts = [_part]}\n";
    for read in ["_part.id", "_part['id']", "x.spec?.parts[0].id", "'is ${_part.id}'"] {
        assert_has!(left(&project, &format!("{start}y = {read}\n")), "main.k:5: id is read here");
    }
    assert_eq!(migrated(&project, &format!("{start}y = _own.id\n")).1["y"], "b");
}
