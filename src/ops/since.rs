//! What changes for those who move from one published module to the next.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::{
    api::Api,
    diff::{Diff, DiffOptions},
    shaping::Shaping,
    waivers::Waivers,
};
use crate::{
    base::{error::Result, text},
    diff::report::ReportFormat,
    document::SNAPSHOT,
    kcl::{self, Checks},
    package::{Exports, Files, KCL_MOD, KclMod, Lost},
    snapshot,
};

/// How many changes to names a report lists. The JSON has all.
const MOST_LISTED: usize = 40;

/// The changes since the version before.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Since {
    /// That version's tag.
    pub previous: String,
    /// How many of them break a program, and were not waived.
    pub breaking: usize,
    /// Whether the API or the module gained something that programs may come to use.
    pub(super) has_additions: bool,
    /// The lowest version that may have those, if this one may not.
    pub needed_version: Option<String>,
    /// For a terminal.
    pub text: String,
    /// For release notes.
    pub markdown: String,
    /// The report of `diff`, with `module` for the changes to import paths, names and options.
    pub json: Value,
}

/// A break that is none of the API.
#[derive(Serialize)]
struct Break {
    id: String,
    message: String,
}

impl Since {
    /// Each side is a label, such as its tag, and its files. `None` if one has no snapshot.
    pub(super) fn of(sides: [(&str, &Files); 2], waivers: &mut Waivers) -> Result<Option<Self>> {
        let [(previous, old), (tag, new)] = sides;
        let Some((before, after)) = old.get(Path::new(SNAPSHOT)).zip(new.get(Path::new(SNAPSHOT))) else {
            return Ok(None);
        };
        let apis = [Api::of_snapshot(previous, before)?, Api::of_snapshot(tag, after)?];
        let options = DiffOptions { witnesses: true, all: true, ..DiffOptions::default() };
        let diff = Diff::compare(&[(previous, &apis[0]), (tag, &apis[1])], &options, waivers)?;
        let mut breaks = of_options(&snapshot::options(previous, before)?, &snapshot::options(tag, after)?);
        breaks.extend(of_names(old, new));
        breaks.retain(|one| !waivers.waives(&one.id));

        let [mut text, mut markdown] = [diff.render(ReportFormat::Text)?, diff.render(ReportFormat::Markdown)?];
        if !breaks.is_empty() {
            let title =
                format!("{} to the module's imports, names and options", text::count(breaks.len(), "breaking change"));
            text += &format!("\n{title}\n");
            markdown += &format!("\n### {title}\n\n");
            for Break { id, message } in breaks.iter().take(MOST_LISTED) {
                text += &text::printable(&format!("  {message}  [{id}]\n"));
                markdown += &format!("- {}\n", text::markdown(message));
            }
        }
        if let Some(more) = breaks.len().checked_sub(MOST_LISTED).filter(|more| *more > 0) {
            text += &format!("  and {more} more, which --format json lists\n");
            markdown += &format!("- and {more} more\n");
        }
        let mut json: Value = serde_json::from_str(&diff.render(ReportFormat::Json)?).unwrap_or_default();
        json["module"] = json!(breaks);
        let breaking = diff.summary().breaking + breaks.len();
        let has_additions = diff.summary().safe > 0 || !Exports::of(new).lost_in(&Exports::of(old)).is_empty();
        Ok(Some(Self {
            previous: previous.to_owned(),
            breaking,
            has_additions,
            needed_version: None,
            text,
            markdown,
            json,
        }))
    }
}

fn of_options(old: &Shaping, new: &Shaping) -> Vec<Break> {
    let strictness = |checks| [Checks::None, Checks::Schema, Checks::All].iter().position(|one| *one == checks);
    let all = [
        (strictness(new.checks) > strictness(old.checks), "checks", "enforces more constraints"),
        (new.complete && !old.complete, "complete", "refuses partial objects"),
        (new.nested_checks && !old.nested_checks, "nested-checks", "refuses partial nested instances"),
        (new.omit_status && !old.omit_status, "omit-status", "takes status away"),
        (new.omit_defaults && !old.omit_defaults, "omit-defaults", "no longer fills in defaults"),
    ];
    let broken = all.into_iter().filter(|(breaks, ..)| *breaks);
    broken
        .map(|(_, flag, effect)| Break { id: format!("option:{flag}"), message: format!("--{flag} now {effect}") })
        .collect()
}

fn of_names(old: &Files, new: &Files) -> Vec<Break> {
    let name = |files: &Files| {
        let manifest = KclMod::parse(KCL_MOD.as_ref(), files.get(Path::new(KCL_MOD))?).ok()?;
        Some(kcl::segment(&manifest.name).to_string())
    };
    let root = name(old).unwrap_or_default();
    let lost = if name(old) == name(new) {
        Exports::of(old).lost_in(&Exports::of(new))
    } else {
        vec![Lost::Import(String::new())]
    };
    let whole = |path: &str| format!("{root}.{path}").trim_matches('.').to_owned();
    let broken = |one: &Lost| match one {
        Lost::Import(path) => {
            Break { id: format!("import:{}", whole(path)), message: format!("import {} no longer works", whole(path)) }
        }
        Lost::Name(path) => {
            Break { id: format!("name:{}", whole(path)), message: format!("the name {} is gone", whole(path)) }
        }
    };
    lost.iter().map(broken).collect()
}
