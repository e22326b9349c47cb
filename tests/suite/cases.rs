//! Generated modules give the verdicts that `tests/cases` records.

use serde_json::Value;

use crate::harness::cases;

/// Whether all that was given came out, as it was given.
fn keeps(given: &Value, output: &Value) -> bool {
    match (given, output) {
        (Value::Object(given), Value::Object(_)) => given.iter().all(|(key, value)| keeps(value, &output[key])),
        (Value::Array(given), Value::Array(output)) => {
            given.len() == output.len() && given.iter().zip(output).all(|(a, b)| keeps(a, b))
        }
        _ => given == output,
    }
}

fn judge(file: &str, flags: &str) {
    let cases = cases::load(file);
    let samples: Vec<_> =
        cases.iter().flat_map(|case| case.labelled().map(move |(value, valid)| (case, value, valid))).collect();
    let objects: Vec<_> = samples.iter().map(|(case, value, _)| case.object(value)).collect();
    let verdicts = cases::module(&cases, &format!("--strict {flags}")).verdicts(&objects);
    let wrong = samples.iter().zip(verdicts).filter(|((case, value, valid), verdict)| match verdict {
        Ok(output) => !valid || !keeps(value, &output["spec"]["value"]),
        Err(message) => *valid || !message.contains(&case.says),
    });
    let wrong: Vec<String> =
        wrong.map(|((case, value, _), verdict)| format!("{}: {value}: {verdict:?}", case.name)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn keywords() {
    judge("keywords", "");
}

#[test]
fn formats() {
    judge("formats", "");
}

#[test]
fn cel() {
    judge("cel", "");
}

#[test]
fn a_compact_module_gives_the_same_verdicts() {
    judge("keywords", "--compact");
}
