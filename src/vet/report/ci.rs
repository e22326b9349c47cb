//! The formats that CI systems read.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::summary::Report;
use crate::{
    base::{error::Position, text},
    vet::{Finding, Severity, checks},
};

const IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn placed(report: &Report) -> impl Iterator<Item = (&Finding, &Position)> {
    report.tally.findings.iter().filter_map(|finding| Some((finding, finding.position.as_ref()?)))
}

pub fn sarif(report: &Report) -> Value {
    let result = |(finding, at): (&Finding, &Position)| {
        let path = at.file.replace(std::path::MAIN_SEPARATOR, "/");
        let relative = || utf8_percent_encode(path.trim_start_matches("./"), IN_A_PATH).to_string();
        let uri = url::Url::from_file_path(&*at.file).map_or_else(|()| relative(), String::from);
        let location =
            json!({"artifactLocation": {"uri": uri}, "region": {"startLine": at.line, "startColumn": at.column}});
        json!({
            "ruleId": finding.check,
            "level": finding.severity,
            // Square brackets would start a link, and braces a placeholder.
            "message": {"text": finding.in_full().replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")},
            "locations": [{"physicalLocation": location}],
            "partialFingerprints": {"kclExportId/v1": finding.id},
        })
    };
    let checks: BTreeSet<&str> = report.tally.findings.iter().map(|finding| finding.check.as_str()).collect();
    let rules: Value = checks.into_iter().map(rule).collect();
    json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "kcl-export", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "results": placed(report).map(result).collect::<Value>(),
        }],
    })
}

/// GitHub's code scanning requires the three texts.
fn rule(check: &str) -> Value {
    let meaning = checks::meaning(check);
    let help =
        format!("{meaning} The result's message says what to change. To waive it, list its id in a file for --ignore.");
    json!({"id": check, "shortDescription": {"text": meaning}, "fullDescription": {"text": meaning}, "help": {"text": help}})
}

pub fn junit(report: &Report) -> String {
    let xml = |text: &str| {
        let legal = text::printable(text).replace(['\u{fffe}', '\u{ffff}'], "");
        legal.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
    };
    let mut files: BTreeMap<&str, [Vec<String>; 2]> =
        report.files.iter().map(|file| (&**file, Default::default())).collect();
    for (finding, at) in placed(report) {
        let line = format!("{}:{}:{}: {} [{}]", at.file, at.line, at.column, finding.in_full(), finding.id);
        files.entry(&at.file).or_default()[usize::from(finding.severity != Severity::Error)].push(xml(&line));
    }
    let counts = format!(
        "tests=\"{}\" failures=\"{}\"",
        files.len(),
        files.values().filter(|[errors, _]| !errors.is_empty()).count()
    );
    let mut out = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n<testsuite name=\"kcl-export vet\" {counts}>\n"
    );
    for (file, [errors, warnings]) in files {
        out += &format!("<testcase classname=\"vet\" name=\"{0}\" file=\"{0}\">", xml(file));
        if !errors.is_empty() {
            out +=
                &format!("<failure message=\"{}\">{}</failure>", text::count(errors.len(), "error"), errors.join("\n"));
        }
        if !warnings.is_empty() {
            out += &format!("<system-out>{}</system-out>", warnings.join("\n"));
        }
        out += "</testcase>\n";
    }
    out + "</testsuite>\n</testsuites>\n"
}

pub fn github(report: &Report) -> String {
    // The runner takes `##[` for a command anywhere in a line.
    let inert = |text: &str| text::printable(text).replace("##[", "## [");
    let data = |text: &str| inert(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let annotation = |(finding, at): (&Finding, &Position)| {
        let (file, title) = (property(at.file.trim_start_matches("./")), property(&finding.id));
        format!(
            "::{} file={file},line={},col={},title={title}::{}\n",
            finding.severity,
            at.line,
            at.column,
            data(&finding.in_full())
        )
    };
    // A kind's name could otherwise start a command.
    let closing = report.closing_lines().into_iter().map(|line| inert(&line).replace("::", ": :") + "\n");
    placed(report).map(annotation).chain(closing).collect()
}
