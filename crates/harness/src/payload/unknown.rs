//! What a tool that tenter does not know does with the `command` in its input.

use serde_json::Value;

use super::fields::Fields;
use super::mcp;
use super::tools::{PATH_KEYS, SYSTEM_SHELL, Shape};
use tenter_facts::Action;

/// In an MCP tool's name or its server's, these tell a shell's command from a database's or an editor's.
const SHELL_WORDS: &[&str] = &["shell", "bash", "zsh", "sh", "terminal", "tmux", "process", "commander"];
const RUN_WORDS: &[&str] = &["run", "exec", "execute"];
const POWERSHELL_WORDS: &[&str] = &["powershell", "pwsh"];
/// Words in a tool's name, and the shell that each stands for.
const OTHER_SHELLS: [(&str, &str); 5] =
    [("fish", "fish"), ("nushell", "nu"), ("nu", "nu"), ("xonsh", "xonsh"), ("elvish", "elvish")];
/// With one of these, the command runs on another machine.
const REMOTE_WORDS: &[&str] = &["ssh", "remote", "sandbox", "container", "pod"];

/// For a tool of the harness's own. Agents that borrow another's hooks send tools under names of their own.
pub fn shape(name: &str, input: &Value) -> Shape {
    let Some(command) = input.text("command") else { return Shape::Unknown };
    let names_a_file = input.first_text(PATH_KEYS).is_some();
    match command {
        "view" if names_a_file => Shape::Read,
        _ if names_a_file && mcp::EDITOR_WRITES.contains(&command) => Shape::Write,
        _ if command.trim_start().starts_with("*** Begin Patch") => Shape::Patch,
        _ if name.to_ascii_lowercase().contains("bash") => Shape::Shell,
        _ => other_shell(name).map_or(SYSTEM_SHELL, Shape::OtherShell),
    }
}

/// The shell that a tool's name speaks of, unless that is bash or one of its kin.
fn other_shell(name: &str) -> Option<&'static str> {
    let (lower, words) = (name.to_ascii_lowercase(), mcp::words(name));
    if POWERSHELL_WORDS.iter().any(|word| lower.contains(word)) {
        return Some("pwsh");
    }
    OTHER_SHELLS.iter().find(|(word, _)| words.iter().any(|own| own == word)).map(|(_, shell)| *shell)
}

/// The shell text that an MCP tool would run on this machine, going by its name.
pub fn mcp_command(name: &str, input: &Value) -> Option<Action> {
    let script = input.first_text(&["command"])?.to_owned();
    let words = mcp::words(name);
    let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let runs_it = has_any(SHELL_WORDS) || (has_any(RUN_WORDS) && has_any(&["command"]));
    let is_remote = has_any(REMOTE_WORDS) || mcp::is_remote(input);
    match other_shell(name) {
        _ if is_remote => None,
        Some(shell) if runs_it || shell == "pwsh" => Some(Action::OtherShell { shell: shell.into(), script }),
        _ => runs_it.then_some(Action::Presumed(script)),
    }
}
