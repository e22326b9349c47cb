//! The report as text. Colours are stripped when it does not go to a terminal.

use anstyle::{AnsiColor, Style};

use super::outline::{CAVEAT, Item, Outline};
use crate::{
    base::text,
    diff::{Timeline, change::Impact, timeline::State},
};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const LONGEST_MESSAGE: usize = 160;

fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", text::printable(&text.replace('\n', " ")))
}

fn colour(impact: Impact) -> Style {
    match impact {
        Impact::Breaking => AnsiColor::Red,
        Impact::Warning => AnsiColor::Yellow,
        Impact::Safe => AnsiColor::Green,
    }
    .on_default()
}

pub fn render(
    verdict: &Option<String>,
    outlines: &[Outline],
    timeline: Option<&Timeline>,
    all: bool,
    witnesses: bool,
) -> String {
    let mut blocks: Vec<Vec<String>> = verdict.iter().map(|verdict| vec![paint(BOLD, verdict)]).collect();
    blocks.extend(timeline.map(|timeline| table(timeline, all)));
    for outline in outlines {
        blocks.push(vec![paint(colour(outline.impact).bold(), &outline.verdict)]);
        for section in &outline.sections {
            blocks.push(
                [paint(BOLD, &section.title)]
                    .into_iter()
                    .chain(section.items.iter().flat_map(|item| lines(item, all, witnesses)))
                    .collect(),
            );
        }
        blocks.push(outline.notes.iter().map(|note| paint(Style::new(), note)).collect());
    }
    let proved = outlines
        .iter()
        .flat_map(|outline| &outline.sections)
        .flat_map(|section| &section.items)
        .filter(|item| item.witness.is_some())
        .count();
    let hint =
        (proved > 0 && !witnesses).then(|| format!("--witnesses shows the objects that prove {proved} of these."));
    blocks.last_mut().into_iter().zip(hint).for_each(|(notes, hint)| notes.push(hint));
    blocks.last_mut().into_iter().for_each(|notes| notes.push(paint(DIM, CAVEAT)));
    blocks.iter().filter(|block| !block.is_empty()).map(|block| block.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

fn lines(item: &Item, all: bool, witnesses: bool) -> Vec<String> {
    let plain =
        |text: &str| paint(Style::new(), &text::shortened(text, if all { usize::MAX } else { LONGEST_MESSAGE }));
    let sign = match item.impact {
        Impact::Breaking => '✗',
        Impact::Warning => '!',
        Impact::Safe => '+',
    };
    let head =
        format!("  {} {}", paint(colour(item.impact), &format!("{sign} {}", item.subject)), plain(&item.message));
    // Nobody needs to waive what is safe, so its id and details would only be noise.
    if item.impact == Impact::Safe && !all {
        return vec![format!("{head} {}", paint(DIM, &format!("({})", item.reach)))];
    }
    let reach = (!item.reach.is_empty()).then(|| format!("in {}", item.reach));
    let footer: Vec<String> =
        reach.into_iter().chain((!item.id.is_empty()).then(|| format!("[{}]", item.id))).collect();
    let rest = item
        .details
        .iter()
        .map(|detail| plain(detail))
        .chain((!footer.is_empty()).then(|| paint(DIM, &footer.join(" "))));
    let witness =
        item.witness.iter().filter(|_| witnesses).flat_map(|yaml| yaml.lines()).map(|line| format!("│ {line}"));
    [head].into_iter().chain(rest.chain(witness).map(|line| format!("      {line}"))).collect()
}

fn table(timeline: &Timeline, all: bool) -> Vec<String> {
    let rows: Vec<_> = timeline.kinds.iter().filter(|row| all || row.changes()).collect();
    let width = rows.iter().map(|row| row.kind.chars().count()).max().unwrap_or(4);
    let mut lines = vec![paint(BOLD, &format!("{:width$}  {}", "Kind", timeline.releases.join("  ")))];
    for row in &rows {
        let cell = |(state, release): (&State, &String)| format!("{:^1$}", state.sign(), release.chars().count());
        let cells: Vec<String> = row.states.iter().zip(&timeline.releases).map(cell).collect();
        lines.push(paint(Style::new(), format!("{:width$}  {}", row.kind, cells.join("  ")).trim_end()));
    }
    lines.push(paint(DIM, &timeline.legend(rows.len())));
    lines
}
