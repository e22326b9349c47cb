//! Runs the user's own kustomize.

use std::{path::Path, process::Command};

use super::process::{self, Failure};

/// Builds a folder with `kustomize`, or else with the copy of it inside `kubectl`. No plugin is switched on.
pub fn build(folder: &Path) -> Result<Vec<u8>, Failure> {
    let run = |program: &str, command: &str| process::output(Command::new(program).arg(command).arg(folder), b"");
    match run("kustomize", "build") {
        Err(Failure::NotInstalled) => run("kubectl", "kustomize"),
        outcome => outcome,
    }
}
