//! The suites in `../shared`: real specs, labelled cases and the scripts that judge them.

use std::{collections::BTreeSet, path::PathBuf, process::Command};

use crate::harness::{PROGRAM, Project, REPOSITORY, Run, finish, python};

pub fn shared(path: &str) -> String {
    let folder = std::env::var_os("SHARED").map_or(PathBuf::from(REPOSITORY).join("../shared"), PathBuf::from);
    folder
        .join(path)
        .canonicalize()
        .unwrap_or_else(|error| panic!("{path} in {folder:?}: {error}"))
        .display()
        .to_string()
}

fn tool(name: &str, arguments: &[&str]) -> Run {
    finish(Command::new(python()).arg(shared(&format!("tools/{name}"))).args(arguments), b"")
}

fn entries(folder: &str) -> impl Iterator<Item = String> {
    std::fs::read_dir(shared(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap())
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

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn objects_get_the_servers_verdict() {
    let run = tool("conform", &["--exporter", PROGRAM, "--skip", "cel", "-v", &shared("cases")]);
    let (mut case, mut failures) = ("", BTreeSet::new());
    for line in run.out.lines() {
        let name = line.split(": ").next().unwrap_or_default();
        match name.strip_prefix("    ") {
            Some(file) => drop(failures.insert(format!("{case}/{file}"))),
            None => case = name,
        }
    }
    let listed = include_str!("../known-failures.txt").lines().filter(|line| !line.starts_with('#'));
    let known: BTreeSet<String> = listed.map(|line| line.split_once(' ').expect("a reason").0.to_owned()).collect();
    let total = run.out.lines().find(|line| line.starts_with("total: "));
    println!("{}", total.unwrap_or_else(|| panic!("conform did not finish: {}", run.err)));
    assert!(known.iter().all(|name| name.contains("/reject/")), "no valid object may be a known failure");
    assert_eq!(failures, known, "{}", run.out);
}

#[test]
#[ignore = "needs ../shared: run `make conformance`"]
fn real_modules_are_formatted_and_lint_clean() {
    let crds: Vec<String> = entries("cases/crds").map(|name| shared("cases/crds") + "/" + &name + "/input").collect();
    let crds = crds.into_iter().filter(|path| PathBuf::from(path).exists()).collect::<Vec<_>>().join(" ");
    for inputs in [crds, shared("data/k8s/swagger-1.36.json"), shared("data/k8s/openapi-v3-1.34")] {
        let project = Project::new();
        project.ok(&format!("generate {inputs} --name m --out m"));
        project.compiler(&["style", "m"]).unwrap();
    }
}
