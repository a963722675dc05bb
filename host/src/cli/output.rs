//! Talking to a person. Nearly every line quotes a guest, an agent or a repository, so all of it is made printable.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::text;

/// Like `println!`, but a closed pipe is no error.
macro_rules! say {
    ($($format:tt)*) => { $crate::cli::output::print_line(&format!($($format)*)) };
}

pub(crate) use say;

pub fn print_line(line: &str) {
    print_raw(&text::printable(line));
}

/// For text that is JSON already, whose escapes must stay as they are.
pub fn print_raw(line: &str) {
    let _ = writeln!(std::io::stdout(), "{}", text::printable_json(line));
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_raw(&serde_json::to_string_pretty(value)?);
    Ok(())
}

pub fn warn(message: impl AsRef<str>) {
    let _ = writeln!(std::io::stderr(), "{}", text::printable(message.as_ref()));
}

pub fn indented(text: &str, spaces: usize) -> String {
    text::joined(text.lines().map(|line| format!("{:spaces$}{line}", "")), "\n")
}

pub fn one_line(text: &str) -> String {
    text.replace('\n', "\\n")
}

pub fn confirm(question: &str) -> Result<bool> {
    ensure!(std::io::stdin().is_terminal(), "there is no terminal to ask on; pass --yes to accept");
    eprint!("{} [y/N] ", text::printable(question));
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

pub fn exit(success: bool) -> Result<ExitCode> {
    Ok(if success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
