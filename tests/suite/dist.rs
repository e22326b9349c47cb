//! What users install: the wheel, the archive and the GitHub Action.

use std::path::{Path, PathBuf};

use crate::{
    assert_has,
    harness::{COMPILERS, PROGRAM, Project, REPOSITORY, Run, finish, installed, python, registry::shell, yaml},
    manual::{TUTORIAL, follow},
};

fn built(ending: &str) -> PathBuf {
    let files =
        Path::new(REPOSITORY).join("dist").read_dir().expect("run `make dist`").map(|entry| entry.unwrap().path());
    let [file] = Vec::from_iter(files.filter(|path| path.to_string_lossy().ends_with(ending))).try_into().unwrap();
    file
}

#[test]
#[ignore = "needs dist/: run `make test-dist`"]
fn the_wheel_runs_the_tutorial_without_rust() {
    let mut project = Project::new();
    shell(&project, "python3 -m venv venv");
    // The folder has all the programs that the installation can reach, and no compiler is among them.
    let programs = project.path("venv/bin").display().to_string();
    let mut pip = project.command(project.path("venv/bin/pip"));
    let run = finish(pip.env("PATH", &programs).args(["install", "--no-index"]).arg(built(".whl")), b"");
    assert_eq!(run.code, 0, "{}", run.err);
    let reachable =
        shell(&project, &format!("PATH={programs}:/usr/bin:/bin; command -v kcl-export; command -v cargo || :"));
    assert_eq!(reachable, format!("{programs}/kcl-export\n"));

    // KCL comes from the tests' own environment, since a test downloads nothing.
    let packages =
        shell(&project, &format!("{} -c 'import site; print(site.getsitepackages()[0])'", python().display()));
    assert!(Path::new(packages.trim()).join(format!("kcl_lib-{}.dist-info", COMPILERS[0])).exists());
    project.environment.insert("PYTHONPATH", packages.trim().to_owned());
    follow(TUTORIAL, &project, &programs);
}

#[test]
#[ignore = "needs dist/: run `make test-dist`"]
fn the_archive_has_the_program_its_completions_and_its_man_pages() {
    let project = Project::new();
    let listing = shell(&project, &format!("tar --strip-components=1 -xvzf {}", built(".tar.gz").display()));
    assert_has!(listing, "/LICENSE", "/completions/_kcl-export\n", "/completions/kcl-export.fish", "/man/kcl-export.1");
    assert_has!(project.read("man/kcl-export-explain.1"), r"\-\-recursive");
    assert_has!(project.read("completions/kcl-export.bash"), "--render");
    assert_eq!(shell(&project, "./kcl-export --version"), project.ok("--version").out);
}

/// Runs the action's steps as a runner does, and returns the last that ran.
fn action(inputs: &[(&'static str, &str)]) -> Run {
    let mut project = Project::new();
    project.write("my deploy/backup.yaml", include_str!("../../examples/deploy/backup.yaml").replace("24", "100"));
    project.write("crd.yaml", include_str!("../../examples/crds/backup.yaml"));
    project.write("path", "");
    let runner = [("RUNNER_TEMP", "."), ("GITHUB_PATH", "path")]
        .map(|(name, path)| (name, project.path(path).display().to_string()));
    project
        .environment
        .extend(runner.into_iter().chain(inputs.iter().map(|(name, value)| (*name, (*value).to_owned()))));
    let step = |number: usize| {
        let script = yaml(include_str!("../../action.yml"))["runs"]["steps"][number]["run"].clone();
        let path = format!("{}:{}:/usr/bin:/bin", project.read("path").trim(), python().parent().unwrap().display());
        finish(project.command("bash").env("PATH", path).args(["-eo", "pipefail", "-c", script.as_str().unwrap()]), b"")
    };
    let installation = step(0);
    if installation.code == 0 { step(1) } else { installation }
}

const ARGS: (&str, &str) = ("ARGS", "vet 'my deploy'\n  --against crd.yaml --waive '$(exit 3)'");

#[test]
fn the_action_runs_a_built_program() {
    let run = action(&[("BINARY", PROGRAM), ARGS]);
    assert_eq!(run.code, 1, "{}", run.err);
    assert_has!(run.out, "my deploy/backup.yaml:5:1");
}

#[test]
#[ignore = "needs dist/: run `make test-dist`"]
fn the_action_installs_a_wheel_or_a_folder_of_them() {
    for wheel in [built(".whl"), Path::new(REPOSITORY).join("dist")] {
        let run = action(&[("WHEEL", wheel.to_str().unwrap()), ARGS]);
        assert_eq!(run.code, 1, "{}", run.err);
        assert_has!(run.out, "1 error");
    }
}

#[test]
fn the_workflows_pass_actionlint() {
    if installed(&["actionlint"]) {
        shell(
            &Project::new(),
            &format!("cd {REPOSITORY}; actionlint examples/workflows/*.yml .github/workflows/*.yml"),
        );
    }
}
