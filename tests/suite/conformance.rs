//! The suites in `../shared`: real specs, labelled cases and the scripts that judge them.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    process::Command,
};

use regex_lite::Regex;
use serde_json::Value;

use crate::{
    assert_has,
    diff::rows,
    editor::kubeconform,
    harness::{COMPILERS, PROGRAM, Project, REPOSITORY, Run, files_under, finish, http, python, with_compiler, yaml},
};

/// The absolute path of a file or folder in the shared data.
pub fn shared(path: &str) -> String {
    let folder = std::env::var_os("SHARED").map_or(PathBuf::from(REPOSITORY).join("../shared"), PathBuf::from);
    folder
        .join(path)
        .canonicalize()
        .unwrap_or_else(|error| panic!("{path} in {folder:?}: {error}"))
        .display()
        .to_string()
}

/// Runs a script of the shared `tools` folder with the newest compiler.
pub fn tool(name: &str, arguments: &[&str]) -> Run {
    tool_with(COMPILERS[0], name, arguments)
}

fn tool_with(compiler: &str, name: &str, arguments: &[&str]) -> Run {
    finish(
        with_compiler(&mut Command::new(python()), compiler).arg(shared(&format!("tools/{name}"))).args(arguments),
        b"",
    )
}

fn entries(folder: &str) -> impl Iterator<Item = String> {
    std::fs::read_dir(shared(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap())
}

fn real_crds() -> String {
    entries("cases/crds").map(|name| shared(&format!("cases/crds/{name}/input"))).collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn modules_say_all_that_the_swagger_says() {
    let specs: Vec<String> = entries("data/k8s").filter(|name| name.ends_with(".json")).collect();
    assert!(!specs.is_empty());
    for name in specs {
        let (project, spec) = (Project::new(), shared(&format!("data/k8s/{name}")));
        project.ok(&format!("generate {spec} --out m"));
        let run = tool("faithful", &[&spec, project.path("m").to_str().unwrap()]);
        println!("{name}: {}", run.out.lines().rev().nth(1).unwrap_or_default());
        assert_eq!(run.code, 0, "{name}: {}{}", run.out, run.err);
    }
}

/// Runs `conform` on the folders. Its failures must be exactly those that `known-failures.txt` lists for these cases.
fn conform(compiler: &str, flags: &[&str], folders: &[&str]) {
    let folders: Vec<String> = folders.iter().map(|folder| shared(folder)).collect();
    let arguments =
        ["--exporter", PROGRAM, "-v"].iter().chain(flags).copied().chain(folders.iter().map(String::as_str));
    let run = tool_with(compiler, "conform", &arguments.collect::<Vec<_>>());
    let (mut cases, mut failures) = (Vec::new(), BTreeSet::new());
    for line in run.out.lines() {
        let name = line.split(": ").next().unwrap_or_default();
        match name.strip_prefix("    ") {
            Some(file) => drop(failures.insert(format!("{}/{file}", cases.last().unwrap()))),
            None => cases.push(name),
        }
    }
    let listed = include_str!("../known-failures.txt").lines().filter(|line| !line.starts_with('#'));
    let known = listed.map(|line| line.split_once(' ').expect("a reason").0.to_owned());
    let known: BTreeSet<String> = known.filter(|name| cases.contains(&name.split('/').next().unwrap())).collect();
    let total = run.out.lines().find(|line| line.starts_with("total: "));
    println!("KCL {compiler} {flags:?}: {}", total.unwrap_or_else(|| panic!("conform did not finish: {}", run.err)));
    assert!(known.iter().all(|name| name.contains("/reject/")), "no valid object may be a known failure");
    assert_eq!(failures, known, "{}", run.out);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn objects_get_the_servers_verdict() {
    conform(COMPILERS[0], &[], &["cases", "suites/verdicts", "suites/crossplane"]);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn vet_gives_the_servers_verdict() {
    conform(COMPILERS[0], &["--vet"], &["cases", "suites/verdicts", "suites/vet", "suites/crossplane"]);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn built_in_kinds_get_the_servers_verdict() {
    conform(COMPILERS[0], &[], &["suites/builtin"]);
    conform(COMPILERS[0], &["--vet"], &["suites/builtin"]);
}

/// A built-in overlay skips a path that matches no field. Given with `--overlay`, the same file fails on such a path.
#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn every_built_in_rule_has_its_place_and_its_check() {
    let (project, rules) = (Project::new(), PathBuf::from(REPOSITORY).join("src/overlay/rules"));
    let generate = |release: &str| {
        format!(
            "generate {} --kubernetes-version {release} --complete --strict --compact --name m --out m",
            shared(&format!("data/k8s/swagger-{release}.json"))
        )
    };
    let overlays: String =
        files_under(&rules).keys().map(|name| format!(" --overlay {}", rules.join(name).display())).collect();
    project.write("crd.json", crate::harness::widget().to_string());
    project.ok(&format!("{} crd.json{overlays}", generate("1.36")));
    for release in ["1.28", "1.31", "1.34", "1.36"] {
        project.ok(&generate(release));
    }
    let program = "import m.api.apps.v1\nx = v1.Deployment {metadata.name = 'a', spec = {selector.matchLabels.a = 'b', \
        template = {metadata.labels.a = 'b', spec.containers = [{name = 'a', image = 'a', resources = {limits.cpu = 1, requests.cpu = 'CPU'}}]}}}";
    assert!(project.kcl(&program.replace("CPU", "500m")).is_ok());
    assert_has!(project.kcl(&program.replace("CPU", "2")).unwrap_err(), "each request must be within its limit");
    let imports = project
        .files("m")
        .into_keys()
        .filter_map(|path| Some(path.rsplit_once('/').filter(|_| path.ends_with(".k"))?.0.replace('/', ".")));
    project
        .kcl(
            &imports
                .enumerate()
                .map(|(n, package)| format!("import m.{package} as p{n}\n"))
                .chain(["x = 1".into()])
                .collect::<String>(),
        )
        .unwrap();
    project.compiler(&["style", "m"]).unwrap();
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn older_compilers_give_the_same_verdicts() {
    // `conform` starts Python anew for each invalid object. The next test judges those of the real CRDs far sooner.
    let classes = ["bound", "cel", "duplicate", "enum", "format", "length", "pattern", "required", "type", "unknown"];
    let skipped = Vec::from_iter(classes.into_iter().flat_map(|class| ["--skip", class]));
    for compiler in &COMPILERS[1..] {
        conform(compiler, &[], &["suites/verdicts"]);
        conform(compiler, &skipped, &["cases/crds"]);
    }
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn older_compilers_refuse_every_invalid_object_of_the_real_crds() {
    let mut faults = Vec::new();
    let mut invalid_count = 0;
    for case in entries("cases/crds") {
        let project = Project::new();
        project.ok(&format!("generate {} --name m --out m", shared(&format!("cases/crds/{case}/input"))));
        let schemas = schemas_by_kind(&project);
        let [valid, invalid] =
            ["accept", "reject"].map(|label| samples(&format!("cases/crds/{case}/{label}"), &schemas));
        // One valid object of each kind must pass, or a module that refuses everything would seem right.
        let mut kinds = BTreeSet::new();
        let controls = valid.iter().filter(|sample| kinds.insert(&sample.schema));
        let all =
            Vec::from_iter(controls.map(|sample| (sample, true)).chain(invalid.iter().map(|sample| (sample, false))));
        let objects = Vec::from_iter(all.iter().map(|(sample, _)| (sample.schema.clone(), sample.object.clone())));
        for compiler in &COMPILERS[1..] {
            for ((sample, is_valid), verdict) in all.iter().zip(project.verdicts_of(compiler, &objects)) {
                let is_right = match &verdict {
                    Ok(_) => *is_valid,
                    // The object is decoded at run time, so an error of the compiler proper is no verdict on it.
                    Err(message) => !is_valid && message.contains("EvaluationError"),
                };
                if !is_right {
                    faults.push(format!("KCL {compiler}: {}: {verdict:?}", sample.path));
                }
            }
        }
        invalid_count += invalid.len();
    }
    println!("KCL {:?}: {invalid_count} invalid objects each, {} wrong verdicts", &COMPILERS[1..], faults.len());
    assert!(invalid_count > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

/// By `apiVersion` and `kind`, the schema of each kind in the module `m`, as `m.FOLDERS.FILE.Name`.
/// Importing that one file compiles sooner than importing its package.
fn schemas_by_kind(project: &Project) -> BTreeMap<[String; 2], String> {
    let attributes = ["apiVersion", "kind"].map(|name| Regex::new(&format!(r#"(?m)^    {name}: "([^"]+)""#)).unwrap());
    let mut schemas = BTreeMap::new();
    for (path, code) in project.files("m") {
        let Some(file) = path.strip_suffix(".k") else { continue };
        for schema in code.split("\nschema ").skip(1) {
            let name = schema.split([':', '(']).next().unwrap();
            if let [Some(api_version), Some(kind)] = attributes.each_ref().map(|attribute| attribute.captures(schema)) {
                let key = [api_version[1].to_owned(), kind[1].to_owned()];
                schemas.insert(key, format!("m.{}.{name}", file.replace('/', ".")));
            }
        }
    }
    schemas
}

/// A labelled object of the shared data, and the schema that is to judge it.
struct Sample {
    path: String,
    schema: String,
    object: Value,
}

fn samples(folder: &str, schemas: &BTreeMap<[String; 2], String>) -> Vec<Sample> {
    let sample = |(name, text): (String, String)| {
        let object = yaml(&text);
        let key = ["apiVersion", "kind"].map(|field| object[field].as_str().unwrap().to_owned());
        let schema = schemas.get(&key).unwrap_or_else(|| panic!("no schema for {key:?}")).clone();
        Sample { path: format!("{folder}/{name}"), schema, object }
    };
    files_under(shared(folder).as_ref()).into_iter().map(sample).collect()
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn json_schemas_get_the_standards_verdict() {
    COMPILERS.iter().for_each(|compiler| conform(compiler, &[], &["suites/json-schema"]));
    conform(COMPILERS[0], &["--vet"], &["suites/json-schema"]);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn the_json_schema_test_suite_fails_only_where_that_is_known() {
    let (project, suite) = (Project::new(), shared("data/json-schema-test-suite"));
    let run = tool(
        "json-schema-suite",
        &[&suite, "--exporter", PROGRAM, "--json", project.path("results").to_str().unwrap()],
    );
    println!("KCL: {}", run.out.lines().last().unwrap_or_else(|| panic!("{}", run.err)));
    let results =
        Vec::from_iter(project.read("results").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let ran = Vec::from_iter(results.iter().filter(|one| one["outcome"] != "skipped"));
    let name = |one: &&Value| ["file", "test"].map(|key| one[key].as_str().unwrap()).join(": ");
    let known = include_str!("../known-failures-json-schema.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(str::to_owned);
    assert_eq!(BTreeSet::from_iter(ran.iter().filter(|one| one["outcome"] != "right").map(name)), known.collect());

    let is_wrong_in_vet = |one: &&&Value| {
        let mut schema = one["schema"].clone();
        let draft = if one["draft"] == "draft7" { "draft-07" } else { "draft/2020-12" };
        let dialect = Value::from(format!("https://json-schema.org/{draft}/schema"));
        schema.as_object_mut().map(|all| all.entry("$schema").or_insert(dialect.clone()));
        project.write("value.json", schema.to_string());
        project.write(
            "case.json",
            serde_json::json!({"$schema": dialect, "title": "Case", "$ref": "value.json"}).to_string(),
        );
        let validator = kcl_export::Validator::new(
            &kcl_export::Api::load([project.path("case.json")]).unwrap(),
            &Default::default(),
        );
        validator.unwrap().vet_as("Case", &one["data"]).unwrap().is_empty() != one["valid"]
    };
    let wrong = Vec::from_iter(ran.iter().filter(is_wrong_in_vet).map(name));
    println!("vet: right {}/{}", ran.len() - wrong.len(), ran.len());
    assert!(ran.len() > 2000 && wrong.is_empty(), "{wrong:?}");
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn converted_objects_come_back() {
    let all = ["cases/crds", "cases/k8s", "suites/builtin"].map(shared);
    for (compiler, cases) in COMPILERS.into_iter().zip([&all[..], &all[..1], &all[..1]]) {
        let arguments = ["--exporter", PROGRAM].into_iter().chain(cases.iter().map(String::as_str));
        let run = tool_with(compiler, "roundtrip", &Vec::from_iter(arguments));
        println!("KCL {compiler}: {}", run.out.lines().last().unwrap_or_default());
        assert_eq!(run.code, 0, "{}{}", run.out, run.err);
    }
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn converted_real_manifests_are_formatted_and_lint_clean() {
    let project = Project::new();
    project.ok(&format!("generate {} --name k8s --out k8s --compact", shared("data/k8s/swagger-1.34.json")));
    project.ok(&format!("convert {} --module k8s --out app", shared("cases/k8s/manifests-1.34/accept")));
    assert_eq!(project.printed("app", &["k8s"]).len(), entries("cases/k8s/manifests-1.34/accept").count());
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn upgrades_are_carried_out() {
    let run = tool("migrations", &["--exporter", PROGRAM, &shared("suites/migrate")]);
    println!("{}", run.out);
    assert_eq!(run.code, 0, "{}", run.err);
    let run = finish(Command::new(shared("suites/checks/diff-misses-names-and-subresources/check")).arg(PROGRAM), b"");
    assert_eq!(run.code, 0, "{}", run.out);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn the_servers_rules_invent_no_break() {
    let sides = ["1.28", "1.36"].map(|release| shared(&format!("data/k8s/swagger-{release}.json"))).join(" ");
    let [plain, ruled] = ["", "--kubernetes-version 1.28,1.36"].map(|flag| -> Value {
        serde_json::from_str(&Project::new().ok(&format!("diff {sides} {flag} --format json --fail-on never")).out)
            .unwrap()
    });
    let replacements = |report: &Value| {
        Vec::from_iter(report["kinds_removed"].as_array().unwrap().iter().map(|one| one["replacement"].clone()))
    };
    assert_eq!(replacements(&ruled), replacements(&plain));
    let breaking = |report: &Value| {
        let all = report["changes"].as_array().unwrap().iter().filter(|one| one["severity"] == "breaking");
        BTreeSet::from_iter(all.map(|one| one["id"].as_str().unwrap().to_owned()))
    };
    // From 1.34 the server really refuses an autoscaler's target that has no group.
    let more = &breaking(&ruled) - &breaking(&plain);
    assert!(!more.is_empty() && more.iter().all(|id| id.contains("scaleTargetRef")), "{more:?}");

    let manual = std::fs::read_to_string(PathBuf::from(REPOSITORY).join("docs/guides/diff.md")).unwrap();
    let waivers = manual.split("```text\n# We run").nth(1).unwrap().split("```").next().unwrap();
    for waiver in waivers.lines().skip(1) {
        assert_has!(ruled.to_string(), format!("\"{}\"", waiver.split('@').next().unwrap()));
    }
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn failed_checks_say_where() {
    let run = tool("located", &["--exporter", PROGRAM, "-v", &shared("cases/crds"), &shared("suites/builtin")]);
    println!("{}", run.out);
    assert_eq!(run.code, 0, "{}", run.err);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn programs_survive_a_change_to_their_module() {
    // Each check is a script that needs the KCL compiler from the first Python on the PATH.
    let path = format!("{}:{}", python().parent().unwrap().display(), std::env::var("PATH").unwrap());
    let run =
        finish(Command::new(shared("tools/checks")).args([PROGRAM, &shared("suites/modules")]).env("PATH", path), b"");
    assert_eq!(run.code, 0, "{}{}", run.out, run.err);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn few_lines_of_code_are_long() {
    let kubernetes = format!("{} --kubernetes-version 1.36 --complete", shared("data/k8s/swagger-1.36.json"));
    for inputs in [kubernetes, real_crds()] {
        let project = Project::new();
        project.ok(&format!("generate {inputs} --name m --out m"));
        let mut files = project.files("m");
        files.retain(|path, _| path.ends_with(".k") && !path.starts_with("support/") && !path.starts_with("rules/"));
        // Every second piece is a docstring.
        let code = files.values().flat_map(|text| text.split("\"\"\"\n").step_by(2)).flat_map(str::lines);
        let lines = Vec::from_iter(code.filter(|line| !["", "r"].contains(&line.trim())));
        let long = lines.iter().filter(|line| line.chars().count() > 120).count();
        println!("{long} of {} lines of code are longer than 120 characters", lines.len());
        assert!(lines.len() > 1000 && long * 100 <= lines.len() * 3);
    }
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn modules_of_kcl_import_can_be_replaced() {
    let run = tool("dropin", &["--exporter", PROGRAM, "-v", &shared("suites/kcl-import")]);
    println!("{}", run.out.lines().last().unwrap_or_default());
    assert_eq!(run.code, 0, "{}{}", run.out, run.err);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn every_kind_file_of_the_real_crds_can_be_imported_alone() {
    let project = Project::new();
    project.ok(&format!("generate {} --name m --out m", real_crds()));
    let row = Regex::new(r"(?m)^\| \[(\w+)\].* alone: `(import [\w.]+)`").unwrap();
    let readme = project.read("m/README.md");
    let programs: Vec<String> =
        row.captures_iter(&readme).map(|found| format!("{} as p\nx: [p.{}] = []", &found[2], &found[1])).collect();
    assert_eq!(
        programs.len(),
        project
            .files("m")
            .values()
            .filter(|code| code.contains("\n    kind: \"") && code.contains("\n    apiVersion: \""))
            .count()
    );
    println!("{} kind files", programs.len());
    assert_eq!(project.agreed(&programs).into_iter().filter_map(Result::err).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn real_modules_are_formatted_and_lint_clean() {
    for inputs in [real_crds(), shared("data/k8s/swagger-1.36.json"), shared("data/k8s/openapi-v3-1.34")] {
        let project = Project::new();
        project.ok(&format!("generate {inputs} --name m --out m"));
        project.compiler(&["style", "m"]).unwrap();
    }
}

/// Each attribute's type and whether it is required, by file and name.
fn attributes(input: &str) -> BTreeMap<String, BTreeMap<String, (String, bool)>> {
    let project = Project::new();
    project.ok(&format!("generate {} --out m --no-docs", shared(input)));
    let declaration = Regex::new(r#"(?m)^    ([$\w]+|"[^"]+")(\??): (.*?)(?: = .*)?$"#).unwrap();
    let declared = |code: &str| {
        let body = code.rsplit("\"\"\"").next().unwrap();
        let all = declaration.captures_iter(body);
        // The swagger has no enums, so a union of strings counts as a string.
        let kcl_type = |text: &str| if text.starts_with('"') && text.contains(" | ") { "str" } else { text }.to_owned();
        all.map(|found| (found[1].to_owned(), (kcl_type(&found[3]), found[2].is_empty()))).collect()
    };
    let files = project.files("m").into_iter().filter(|(_, code)| code.contains("\nschema "));
    files.map(|(path, code)| (path, declared(&code))).collect()
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn protos_give_the_swaggers_attributes_and_types() {
    let (protos, swagger) = (attributes("data/k8s/proto-1.36"), attributes("data/k8s/swagger-1.36.json"));
    let (mut messages, mut alike, mut required, mut marked, mut faults) = (0, 0, 0, 0, Vec::new());
    for (path, ours, theirs) in protos.iter().filter_map(|(path, ours)| Some((path, ours, swagger.get(path)?))) {
        messages += 1;
        let names: BTreeSet<&String> = ours.keys().chain(theirs.keys()).collect();
        let mut same_required = true;
        for name in names {
            match (ours.get(name), theirs.get(name)) {
                (Some((ours, is_marked)), Some((theirs, is_required))) if ours == theirs => {
                    same_required &= is_marked == is_required;
                    if !["apiVersion", "kind"].contains(&name.as_str()) {
                        required += usize::from(*is_required);
                        marked += usize::from(*is_required && *is_marked);
                    }
                    if *is_marked && !is_required {
                        println!("only the proto requires {path}: {name}");
                    }
                }
                (ours, theirs) => faults.push(format!("{path}: {name}: {ours:?} against {theirs:?}")),
            }
        }
        alike += usize::from(same_required);
    }
    println!(
        "{messages} shared messages, {alike} with the same required set; {marked} of {required} required fields are marked"
    );
    assert!(messages > 700 && required > 0, "the modules were not understood");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn real_manifests_compile_against_the_module_from_protos() {
    let project = Project::new();
    project.ok(&format!("generate {} --name m --out m", shared("data/k8s/proto-1.36")));
    let valid = "cases/k8s/manifests-1.34/accept";
    for name in entries(valid) {
        let object = std::fs::read_to_string(shared(&format!("{valid}/{name}"))).unwrap();
        // That group's protos are in kube-aggregator, which the data does not hold.
        if !object.contains("apiregistration.k8s.io/") {
            project.write(&format!("case/accept/{name}"), object);
        }
    }
    project.write("case/about.txt", "");
    let [module, case] = ["m", "case"].map(|name| project.path(name).display().to_string());
    let run = tool("conform", &["--module", &module, "-v", &case]);
    println!("{}", run.out);
    assert_eq!(run.code, 0, "{}", run.err);
    assert_has!(run.out, format!("accept {0}/{0}", project.files("case/accept").len()));
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn every_rule_of_the_real_crds_is_enforced() {
    let summary = Project::new().ok(&format!("generate {}", real_crds())).out;
    let counts = Regex::new(r"(\d+) of (\d+) CEL rules").unwrap().captures(&summary).unwrap();
    println!("{}", &counts[0]);
    assert_eq!(counts[1], counts[2]);
}

fn diff(old: &str, new: &str) -> Value {
    let [old, new] = [old, new].map(|name| shared(&format!("data/{name}")));
    serde_json::from_str(&Project::new().ok(&format!("diff {old} {new} --format json --fail-on never")).out).unwrap()
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn diffs_agree_with_the_truth_files() {
    let names: Vec<String> = entries("data/diff-truth").collect();
    assert!(!names.is_empty());
    for name in names {
        let truth: Value =
            serde_json::from_slice(&std::fs::read(shared(&format!("data/diff-truth/{name}"))).unwrap()).unwrap();
        let [old, new] = ["from", "to"].map(|key| format!("k8s/swagger-{}.json", truth[key].as_str().unwrap()));
        let report = diff(&old, &new);
        let strings = |list: &Value, of: &dyn Fn(&Value) -> String| {
            list.as_array().unwrap().iter().map(of).collect::<BTreeSet<_>>()
        };
        for key in ["kinds_removed", "kinds_added"] {
            assert_eq!(
                strings(&report[key], &|one| one["kind"].to_string()),
                strings(&truth[key], &Value::to_string),
                "{name}"
            );
        }
        let row = |one: &Value| format!("{} {} {}", one["change"], one["kind"], one["path"]).replace('"', "");
        assert_eq!(rows(&report), strings(&truth["fields"], &row), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn unlike_sources_of_one_release_raise_no_alarm() {
    let report = diff("k8s/swagger-1.34.json", "k8s/openapi-v3-1.34");
    assert_eq!((rows(&report), &report["schemas_renamed"]), (BTreeSet::new(), &Value::Array(Vec::new())));
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn a_real_module_differs_in_nothing_from_its_source_and_its_snapshot_is_small() {
    let crds = entries("cases/crds").map(|name| shared(&format!("cases/crds/{name}/input")));
    for source in crds
        .chain(["swagger-1.36.json", "openapi-v3-1.34", "proto-1.36"].map(|name| shared(&format!("data/k8s/{name}"))))
    {
        let project = Project::new();
        project.ok(&format!("generate {source} --out m"));
        project.ok(&format!("diff {source} m --status --fail-on any"));
        let size = |flags: &str| {
            let packed: Value =
                serde_json::from_str(&project.ok(&format!("pack m --format json {flags}")).out).unwrap();
            project.path(packed["path"].as_str().unwrap()).metadata().unwrap().len() as f64
        };
        let with = ["", "--gzip"].map(size);
        std::fs::remove_file(project.path("m/.kcl-export.api")).unwrap();
        let added = [with[0] / size("") - 1.0, with[1] / size("--gzip") - 1.0];
        println!("{source}: the snapshot adds {:.1}%, or {:.1}% with --gzip", added[0] * 100.0, added[1] * 100.0);
        assert!(added.iter().all(|share| *share <= 0.25));
    }
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn repositories_are_vetted_as_their_deployers_read_them() {
    // The real repositories name charts on public hosts, and no test may leave this machine.
    let refusing = format!("http://{}", http::serve(|_| http::response(403, &[], "")));
    let project = Project::new();
    let mut command = project.command(shared("tools/checks"));
    command.env("HTTPS_PROXY", &refusing).env("HTTP_PROXY", &refusing).arg(PROGRAM);
    let run = finish(command.args([shared("suites/repos"), shared("suites/checks")]), b"");
    println!("{}", run.out);
    assert_eq!(run.code, 0, "{}{}", run.out, run.err);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn requests_get_the_servers_answer() {
    let run = tool("requests", &["--exporter", PROGRAM, "-v", &shared("suites/requests.jsonl")]);
    println!("{}", run.out);
    // Go tells an empty map from an absent one here, and no reader of the manifest would.
    let wrong = Vec::from_iter(run.out.lines().filter(|line| line.contains(": wants ")));
    assert_eq!(wrong, ["update/configmap-empty-binary-data: wants reject, got accept"], "{}", run.err);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn every_real_crd_passes_as_an_object() {
    let sources = format!("--against {} --kubernetes-version 1.34", shared("data/k8s/swagger-1.34.json"));
    println!(
        "{}",
        Project::new()
            .ok(&format!("vet {} {} {sources}", real_crds(), shared("data/gitops-crds")))
            .out
            .lines()
            .rfind(|line| line.starts_with("Vetted"))
            .unwrap()
    );
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn rare_cel_gets_the_servers_verdict_or_a_declared_gap() {
    let suite = shared("suites/cel");
    let run = tool("conform", &["--exporter", PROGRAM, "-v", "--vet", &suite]);
    assert_eq!(run.code, 0, "{}", run.out);
    let (run, mut case) = (tool("conform", &["--exporter", PROGRAM, "-v", &suite]), "");
    for line in run.out.lines() {
        if let Some(failure) = line.strip_prefix("    ") {
            assert!(failure.starts_with("reject/"), "{case}: {failure}");
            assert_has!(Project::new().error(&format!("generate {suite}/{case}/input --strict")), "--strict");
        } else {
            case = line.split(':').next().unwrap();
        }
    }
    assert_has!(run.out, "compile 11/11");
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn json_schemas_take_every_valid_object_and_refuse_what_they_can_state() {
    let run = tool("exported", &["--exporter", PROGRAM, &shared("cases/crds"), &shared("cases/k8s")]);
    let total = run.out.lines().last().unwrap_or_default();
    println!("{total}");
    assert_eq!(run.code, 0, "{}{}", run.out, run.err);
    for class in ["bound", "enum", "length", "required", "type", "unknown"] {
        let found = Regex::new(&format!(r" {class} (\d+)/(\d+)")).unwrap().captures(total).unwrap();
        let [refused, all] = [1, 2].map(|group| found[group].parse::<u32>().unwrap());
        assert!(refused * 100 >= all * 95, "{class}: {total}");
    }
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn kubeconform_and_a_catalog_read_the_json_schemas() {
    let swagger = format!("{} --kubernetes-version 1.34", shared("data/k8s/swagger-1.34.json"));
    let crds = entries("cases/crds").map(|name| (shared(&format!("cases/crds/{name}/input")), format!("crds/{name}")));
    let (mut refused, mut invalid) = (0, 0);
    for (sources, case) in crds.chain([(swagger, "k8s/manifests-1.34".to_owned())]) {
        let project = Project::new();
        project.ok(&format!("schemas {sources} --out schemas"));
        let [accept, reject] = ["accept", "reject"].map(|folder| shared(&format!("cases/{case}/{folder}")));
        let run = kubeconform(&project, &accept);
        assert_eq!(run.code, 0, "{case}: {}{}", run.out, run.err);
        assert_has!(kubeconform(&project, &reject).out, " is invalid: ", "Errors: 0, Skipped: 0");

        project.ok(&format!("vet {accept} --catalog schemas"));
        let report: Value =
            serde_json::from_str(&project.run(&format!("vet {reject} --catalog schemas --format json")).out).unwrap();
        let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
        refused += BTreeSet::from_iter(errors.map(|finding| finding["file"].as_str().unwrap())).len();
        invalid += entries(&format!("cases/{case}/reject")).count();
    }
    println!("vet --catalog refuses {refused} of {invalid}");
    assert!(refused * 100 >= invalid * 98);
}
