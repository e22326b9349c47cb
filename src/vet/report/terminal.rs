//! Findings as a compiler shows them. Colours are stripped when it does not go to a terminal.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::summary::Report;
use crate::{
    base::text,
    vet::{Finding, Severity},
};

pub fn render(report: &Report) -> String {
    let findings = report.tally.findings.iter().map(|finding| shown(finding) + "\n\n");
    findings.chain(report.closing_lines().iter().map(|line| text::printable(line) + "\n")).collect()
}

fn shown(finding: &Finding) -> String {
    let inert = |text: &str| text::printable(&text.replace(['\n', '\t'], " "));
    let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(inert(&finding.sentence())));
    let object =
        Some(inert(&finding.object())).filter(|object| !object.is_empty()).map(|object| format!("in {object}"));
    match (&finding.position, &finding.excerpt) {
        (Some(at), Some(excerpt)) => {
            let line = inert(&excerpt.line);
            let offset = |column: usize| line.char_indices().nth(column - 1).map_or(line.len(), |(offset, _)| offset);
            let mark =
                AnnotationKind::Primary.span(offset(at.column)..offset(at.column + excerpt.width.max(1))).label(object);
            group = group.element(Snippet::source(line).line_start(at.line).path(inert(&at.file)).annotation(mark));
        }
        (at, _) => {
            group =
                group.elements(at.iter().map(|at| Origin::path(inert(&at.file)).line(at.line).char_column(at.column)));
            group = group.elements(object.map(|object| Level::NOTE.message(object)));
        }
    }
    group = group.elements(finding.renderings().map(|note| Level::NOTE.message(inert(&note))));
    group = group.elements(finding.advice.iter().map(|advice| Level::HELP.message(inert(advice))));
    Renderer::styled().render(&[group.element(Level::NOTE.with_name("id").message(inert(&finding.id)))])
}
