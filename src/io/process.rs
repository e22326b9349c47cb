//! Running another program for its output.

use std::{
    io::{self, Read, Write},
    process::{Command, Stdio},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use crate::base::text;

pub enum Failure {
    NotInstalled,
    /// What it wrote to standard error, or why it did not start.
    Failed(String),
    /// It wrote nothing for too long, and was stopped.
    Silent,
}

#[derive(Clone, Copy)]
enum Stream {
    Output,
    Errors,
}

impl Failure {
    /// On one line, and short enough for a message.
    pub fn summary(&self) -> String {
        match self {
            Self::NotInstalled => "it is not installed".to_owned(),
            Self::Failed(said) => text::shortened(&text::one_line(said), 500),
            Self::Silent => "it did not answer in time".to_owned(),
        }
    }
}

pub fn output(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, Failure> {
    output_unless_silent(command, input, Duration::MAX)
}

/// Stops the program once it has written nothing to either stream for `patience`.
pub fn output_unless_silent(command: &mut Command, input: &[u8], patience: Duration) -> Result<Vec<u8>, Failure> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Failure::NotInstalled,
        _ => Failure::Failed(error.to_string()),
    };
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    // These threads are not joined, since a child of the program may keep a pipe open after the program is stopped.
    let (sender, pieces) = mpsc::channel();
    if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
        let input = input.to_vec();
        thread::Builder::new().spawn(move || stdin.write_all(&input)).map_err(failed)?;
    }
    forward(child.stdout.take(), Stream::Output, sender.clone()).map_err(failed)?;
    forward(child.stderr.take(), Stream::Errors, sender).map_err(failed)?;
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    loop {
        match pieces.recv_timeout(patience) {
            Ok((Stream::Output, piece)) => output.extend(piece),
            Ok((Stream::Errors, piece)) => errors.extend(piece),
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                let _ = child.kill().and_then(|()| child.wait());
                return Err(Failure::Silent);
            }
        }
    }
    if child.wait().map_err(failed)?.success() {
        Ok(output)
    } else {
        Err(Failure::Failed(String::from_utf8_lossy(&errors).into_owned()))
    }
}

fn forward(pipe: Option<impl Read + Send + 'static>, stream: Stream, to: Sender<(Stream, Vec<u8>)>) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    let copy = move || {
        let mut buffer = vec![0; 64 * 1024];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && to.send((stream, buffer[..count].to_vec())).is_ok()
        {}
    };
    thread::Builder::new().spawn(copy).map(drop)
}
