//! Generated modules give the verdicts that `tests/cases` records.

use serde_json::Value;

use crate::harness::{COMPILERS, cases};

/// Whether all that was given came out, as it was given.
fn keeps(given: &Value, output: &Value) -> bool {
    match (given, output) {
        (Value::Object(given), Value::Object(_)) => given.iter().all(|(key, value)| keeps(value, &output[key])),
        (Value::Array(given), Value::Array(output)) => {
            given.len() == output.len() && given.iter().zip(output).all(|(a, b)| keeps(a, b))
        }
        // The server puts a default in place of a null, and so do some compilers.
        _ => given == output || given.is_null(),
    }
}

/// Older compilers word a missing attribute in one way only.
fn in_own_words(blame: &str, version: &str) -> String {
    match blame.strip_prefix("attribute ").and_then(|rest| rest.strip_suffix(" is missing")) {
        Some(name) if version != COMPILERS[0] => format!("attribute '{name}' of"),
        _ => blame.to_owned(),
    }
}

/// The compiler's own words, without the source that it quotes.
fn said(message: &str) -> String {
    message.lines().filter(|line| !line.trim_start().starts_with(|c: char| c.is_ascii_digit())).collect()
}

/// Where a nested check says `[*]`, a table gives the index or the key. A table also names a repeated or null item.
fn blames(message: &str, blame: &str) -> bool {
    let pattern =
        regex_lite::escape(blame).replace(r"\[\*\]", r"(\[(\*|\d+)\]|\.\w+)").replacen(": ", r"(\[\d+\])?: ", 1);
    regex_lite::Regex::new(&pattern).unwrap().is_match(&said(message))
}

fn judge(file: &str, flags: &str, compilers: &[&str]) {
    let cases = cases::load(file);
    let samples: Vec<_> =
        cases.iter().flat_map(|case| case.labelled().map(move |(value, blame)| (case, value, blame))).collect();
    let objects: Vec<_> = samples.iter().map(|(case, value, _)| case.object(value)).collect();
    let (project, mut wrong) = (cases::module(&cases, &format!("--strict {flags}")), Vec::new());
    for version in compilers {
        let verdicts = project.verdicts_of(version, &objects);
        for (((case, value, blame), (_, object)), verdict) in samples.iter().zip(&objects).zip(verdicts) {
            let is_right = match (&verdict, blame) {
                (Ok(output), None) => keeps(object, output),
                (Err(message), Some(blame)) => blames(message, &in_own_words(blame, version)),
                _ => false,
            };
            if !is_right {
                let verdict = verdict.map_err(|message| said(&message));
                wrong.push(format!("KCL {version}: {}: {value}: {blame:?}: {verdict:?}", case.name));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn keywords() {
    judge("keywords", "", &COMPILERS);
}

#[test]
fn formats() {
    judge("formats", "", &COMPILERS);
}

#[test]
fn cel() {
    judge("cel", "", &COMPILERS);
}

#[test]
fn a_compact_module_gives_the_same_verdicts() {
    judge("keywords", "--compact", &COMPILERS[..1]);
}

#[test]
fn nested_checks_give_the_same_verdicts() {
    for file in ["keywords", "cel", "roots", "built_in"] {
        judge(file, "--nested-checks", &[COMPILERS[0], COMPILERS[2]]);
    }
}

#[test]
fn built_in_kinds() {
    judge("built_in", "", &COMPILERS);
}

#[test]
fn plain_openapi() {
    judge("plain", "", &COMPILERS);
}

#[test]
fn json_schema() {
    judge("json_schema", "", &COMPILERS);
}

#[test]
fn roots() {
    judge("roots", "", &COMPILERS);
}

#[test]
fn verdicts_do_not_depend_on_defaults_being_put_out() {
    ["keywords", "cel", "roots"]
        .into_iter()
        .for_each(|file| judge(file, "--omit-defaults", &[COMPILERS[0], COMPILERS[2]]));
}

#[test]
fn vet_gives_the_same_verdicts() {
    let mut wrong = Vec::new();
    for file in cases::FILES.into_iter().chain(["built_in", "plain", "json_schema", "evaluated"]) {
        let cases = cases::load(file);
        let validator = cases::validator(&cases);
        for (case, (value, blame)) in cases.iter().flat_map(|case| case.labelled().map(move |one| (case, one))) {
            let verdict = cases::vetted(&validator, case, &case.object(value).1);
            wrong.extend((verdict.is_ok() != blame.is_none()).then(|| format!("{}: {value}: {verdict:?}", case.name)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
