//! Results go to standard output; errors, warnings and notes to standard error.

use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};

use crate::base::{
    error::{Error, Result},
    text,
    warning::{Warning, WarningKind},
};

/// How a job came out, which is its exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Fine = 0,
    Finding = 1,
    Failed = 2,
}

/// Colours are dropped unless it is a terminal. A reader that has seen enough is no error.
pub fn print(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

/// Prints a text byte for byte.
pub fn print_code(text: &str) -> Result<()> {
    write(std::io::stdout().lock(), text)
}

/// For a report, when standard output holds something else.
pub fn print_aside(text: &str) {
    let _ = write(anstream::stderr().lock(), text);
}

fn write(mut out: impl Write, text: &str) -> Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::io("standard output".as_ref(), error)),
        _ => Ok(()),
    }
}

pub fn error(error: &Error) -> Outcome {
    labelled("error", AnsiColor::Red.on_default().bold(), &error.to_string());
    Outcome::Failed
}

pub fn warning(message: &str) {
    labelled("warning", AnsiColor::Yellow.on_default().bold(), message);
}

pub fn diagnostics(all: &[Warning]) {
    for one in all {
        let show = if matches!(one.kind(), WarningKind::Unused | WarningKind::Assumed) { note } else { warning };
        show(&one.to_string());
    }
}

fn note(message: &str) {
    labelled("note", Style::new().bold(), message);
}

fn labelled(label: &str, style: Style, message: &str) {
    let _ = writeln!(anstream::stderr().lock(), "{style}{label}:{style:#} {}", text::printable(message));
}
