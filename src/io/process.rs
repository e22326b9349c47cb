//! Running another program for its output.

use std::{
    io::{self, Write},
    process::{Command, Stdio},
};

use crate::base::text;

pub enum Failure {
    NotInstalled,
    /// What it said, or why it did not start.
    Failed(String),
}

pub fn output(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, Failure> {
    let mut run = || {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let stdin = child.stdin.take();
        // It may answer before it has read all.
        std::thread::scope(|scope| {
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        })
    };
    match run() {
        Ok(done) if done.status.success() => Ok(done.stdout),
        Ok(done) => Err(Failure::Failed(text::shortened(&text::one_line(&String::from_utf8_lossy(&done.stderr)), 500))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Failure::NotInstalled),
        Err(error) => Err(Failure::Failed(error.to_string())),
    }
}
