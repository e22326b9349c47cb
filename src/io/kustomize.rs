//! Runs the user's own kustomize.

use std::{path::Path, process::Command};

use super::process::{self, Failure};

/// Whether a kustomization may read files that are not below its own folder. Flux lets it, and kustomize does not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    OwnFolder,
    Anywhere,
}

/// Builds a folder with `kustomize`, or else with the copy of it inside `kubectl`. No plugin is switched on.
pub fn build(folder: &Path, reach: Reach) -> Result<Vec<u8>, Failure> {
    let flag = (reach == Reach::Anywhere).then_some("--load-restrictor=LoadRestrictionsNone");
    let run = |program: &str, command: &str| {
        process::output(Command::new(program).arg(command).args(flag).arg(folder).env("GIT_TERMINAL_PROMPT", "0"), b"")
    };
    match run("kustomize", "build") {
        Err(Failure::NotInstalled) => run("kubectl", "kustomize"),
        outcome => outcome,
    }
}
