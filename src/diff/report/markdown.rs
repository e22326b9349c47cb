//! The report as a comment on a pull request.

use super::outline::{CAVEAT, Item, Outline};
use crate::{
    base::text::{self, markdown_code},
    diff::{Timeline, change::Impact},
};

/// GitHub refuses a comment of more than 65,536 characters.
const LONGEST: usize = 60_000;

/// A name in a spec must not notify anybody.
fn escaped(text: &str) -> String {
    text::markdown(text).replace('@', "@&#8203;")
}

pub fn render(verdict: &Option<String>, outlines: &[Outline], timeline: Option<&Timeline>, all: bool) -> String {
    let mut lines: Vec<String> = verdict.iter().map(|verdict| format!("## {}\n", escaped(verdict))).collect();
    lines.extend(timeline.into_iter().flat_map(|timeline| table(timeline, all)));
    let (mut length, mut left_out) = (lines.iter().map(String::len).sum::<usize>(), 0);
    for outline in outlines {
        lines.push(format!("### {}\n", escaped(&outline.verdict)));
        for section in &outline.sections {
            let fits = |line: &String| {
                length += line.len();
                all || length < LONGEST
            };
            let items: Vec<String> = section.items.iter().map(item).take_while(fits).collect();
            left_out += section.items.len() - items.len();
            let (title, body) = (escaped(&section.title), items.join("\n"));
            length += title.len() + 64;
            lines.extend((!items.is_empty()).then(
                || match section.items.iter().all(|item| item.impact == Impact::Safe) {
                    true => format!("<details><summary>{title}</summary>\n\n{body}\n\n</details>\n"),
                    false => format!("**{title}**\n\n{body}\n"),
                },
            ));
        }
        lines.extend(outline.notes.iter().map(|note| escaped(note) + "\n"));
    }
    lines.extend(
        (left_out > 0).then(|| format!("{left_out} more are left out to fit a comment. `--all` lists everything.\n")),
    );
    lines.push(format!("_{CAVEAT}_\n"));
    lines.join("\n")
}

fn item(item: &Item) -> String {
    let mut line =
        format!("- **{}** {} {}", item.impact, code(&item.subject), escaped(&text::shortened(&item.message, 300)));
    line.extend((!item.reach.is_empty()).then(|| format!(" — in {}", escaped(&item.reach))));
    line.extend((!item.id.is_empty()).then(|| format!(" <sub>{}</sub>", code(&item.id))));
    line.extend(item.details.iter().map(|detail| format!("\n  - {}", escaped(&text::shortened(detail, 300)))));
    if let Some(yaml) = &item.witness {
        // No run of backticks in the text can close it.
        let fence = "`".repeat(3.max(1 + yaml.split(|c| c != '`').map(str::len).max().unwrap_or(0)));
        line += &format!(
            "\n<details><summary>An object that proves it</summary>\n\n{fence}yaml\n{yaml}\n{fence}\n\n</details>"
        )
        .replace('\n', "\n  ");
    }
    line
}

/// Outside a table, a bar in a code span needs no backslash.
fn code(text: &str) -> String {
    if text.contains('|') { escaped(text) } else { markdown_code(text) }
}

fn table(timeline: &Timeline, all: bool) -> Vec<String> {
    let line = |first: String, cells: Vec<String>| format!("| {first} | {} |", cells.join(" | "));
    let rows: Vec<_> = timeline.kinds.iter().filter(|row| all || row.changes()).collect();
    let mut lines = vec![
        line("Kind".into(), timeline.releases.iter().map(|release| escaped(release)).collect()),
        line("---".into(), vec![":-:".into(); timeline.releases.len()]),
    ];
    lines.extend(
        rows.iter()
            .map(|row| line(markdown_code(&row.kind), row.states.iter().map(|state| state.sign().into()).collect())),
    );
    lines.push(format!("\n{}\n", timeline.legend(rows.len())));
    lines
}
