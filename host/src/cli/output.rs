//! Talking to a person. Nearly every line quotes a guest, an agent or a repository, so all of it is made printable.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

use anyhow::{Result, bail, ensure};

use tenter_core::text;

/// Why standard output stopped taking text. The command still does its work, and [`finish`] reports the failure.
static FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Like `println!`, but it never panics.
macro_rules! say {
    ($($format:tt)*) => { $crate::cli::output::print_line(&format!($($format)*)) };
}

pub(crate) use say;

pub fn print_line(line: &str) {
    print_raw(&text::printable(line));
}

/// For text that is JSON already, whose escapes must stay as they are.
pub fn print_raw(line: &str) {
    if !has_failed() {
        note_write(writeln!(io::stdout(), "{}", text::printable_json(line)));
    }
}

pub fn note_write(result: io::Result<()>) {
    if let Err(error) = result {
        let _ = FAILURE.set(error);
    }
}

pub fn has_failed() -> bool {
    FAILURE.get().is_some()
}

/// Fails if output was lost. A closed pipe is no error, since its reader wanted no more.
pub fn finish() -> Result<()> {
    note_write(io::stdout().flush());
    match FAILURE.get() {
        Some(error) if error.kind() != ErrorKind::BrokenPipe => bail!("cannot write to standard output: {error}"),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_raw(&serde_json::to_string_pretty(value)?);
    Ok(())
}

pub fn warn(message: impl AsRef<str>) {
    let _ = writeln!(io::stderr(), "{}", text::printable(message.as_ref()));
}

/// Prints how a file would change, if it would. `None` is no file.
pub fn diff(path: &std::path::Path, before: Option<&str>, after: Option<&str>) {
    let path = path.display().to_string();
    let [old, new] = [before, after].map(|text| text.map_or("/dev/null", |_| &path));
    let lines = similar::TextDiff::from_lines(before.unwrap_or_default(), after.unwrap_or_default());
    if before != after {
        print_line(lines.unified_diff().header(old, new).to_string().trim_end());
    }
}

pub fn indented(text: &str, spaces: usize) -> String {
    text::joined(text.lines().map(|line| format!("{:spaces$}{line}", "")), "\n")
}

pub fn one_line(text: &str) -> String {
    text.replace('\n', "\\n")
}

pub fn confirm(question: &str) -> Result<bool> {
    ensure!(io::stdin().is_terminal(), "there is no terminal to ask on; pass --yes to accept");
    eprint!("{} [y/N] ", text::printable(question));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

pub fn exit(success: bool) -> Result<ExitCode> {
    Ok(if success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
