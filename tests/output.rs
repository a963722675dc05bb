//! What becomes of a command whose standard output takes no text.

use std::process::{Output, Stdio};

use crate::support::Fixture;

const COMMANDS: [&[&str]; 10] = [
    &["schema"],
    &["man"],
    &["completions", "bash"],
    &["--help"],
    &["--version"],
    &["list"],
    &["check", "--json", "ls"],
    &["log", "--json"],
    &["log", "--summary"],
    &["log", "--follow"],
];

fn run_each(stdout: impl Fn() -> Stdio) -> [(String, Output); 10] {
    let fixture = Fixture::new();
    fixture.shell("ls");
    COMMANDS.map(|args| (args.join(" "), fixture.command(args).stdout(stdout()).output().unwrap()))
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for (command, output) in run_each(|| std::fs::File::options().write(true).open("/dev/full").unwrap().into()) {
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains("cannot write to standard output"),
            "{command}: {said}"
        );
    }
}

#[test]
fn a_closed_pipe_is_not() {
    for (command, output) in run_each(|| std::io::pipe().unwrap().1.into()) {
        assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    }
}
