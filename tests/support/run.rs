//! One run of the binary.

use std::fmt;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

use super::Envelope;

/// Displays as the command, its input, its status and both streams.
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    invocation: String,
}

impl Run {
    pub fn of(command: &mut Command, input: impl AsRef<[u8]>) -> Self {
        let input = input.as_ref();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The binary need not read all of its input, so a closed pipe is no failure.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let invocation =
            format!("command: {command:?}\ninput: {}\n{}", start_of(&String::from_utf8_lossy(input)), output.status);
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr, invocation }
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "wrong exit status\n{self}");
        self
    }

    /// Standard output, which must be exactly one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("the output is not one JSON value: {error}\n{self}"),
        }
    }

    /// A hook's answer, which must come with exit status 0 and with no panic behind it.
    #[track_caller]
    pub fn envelope(self) -> Envelope {
        assert!(!self.stderr.contains("panicked"), "the host panicked\n{self}");
        Envelope { json: self.exits(0).json(), run: self }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}\nstdout: {}\nstderr: {}", self.invocation, start_of(&self.stdout), start_of(&self.stderr))
    }
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(4000)]
}
