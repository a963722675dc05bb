//! What a tool that tenter does not know does with the `command` in its input.

use serde_json::Value;

use super::fields::Fields;
use super::mcp;
use super::tools::{PATH_KEYS, SYSTEM_SHELL, Shape};

/// In an MCP tool's name or its server's, these tell a shell's command from a database's or an editor's.
const SHELL_WORDS: &[&str] = &["shell", "bash", "zsh", "sh", "terminal", "tmux", "process", "commander"];
const RUN_WORDS: &[&str] = &["run", "exec", "execute"];
const POWERSHELL_WORDS: &[&str] = &["powershell", "pwsh"];
/// With one of these, the command runs on another machine.
const REMOTE_WORDS: &[&str] = &["ssh", "remote", "sandbox", "container", "pod"];

/// For a tool of the harness's own. Agents that borrow another's hooks send tools under names of their own.
pub fn shape(name: &str, input: &Value) -> Shape {
    let Some(command) = input.text("command") else { return Shape::Unknown };
    let names_a_file = input.first_text(PATH_KEYS).is_some();
    let name = name.to_ascii_lowercase();
    match command {
        "view" if names_a_file => Shape::Read,
        _ if names_a_file && mcp::EDITOR_WRITES.contains(&command) => Shape::Write,
        _ if command.trim_start().starts_with("*** Begin Patch") => Shape::Patch,
        _ if POWERSHELL_WORDS.iter().any(|word| name.contains(word)) => Shape::PowerShell,
        _ if name.contains("bash") => Shape::Shell,
        _ => SYSTEM_SHELL,
    }
}

/// The shell text that an MCP tool would run on this machine, going by its name.
pub fn mcp_command<'a>(name: &str, input: &'a Value) -> Option<&'a str> {
    let command = input.first_text(&["command"])?;
    let words = mcp::words(name);
    let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let runs_it = has_any(SHELL_WORDS) || (has_any(RUN_WORDS) && has_any(&["command"]));
    let is_remote = has_any(REMOTE_WORDS) || mcp::is_remote(input);
    if runs_it && !is_remote { Some(command) } else { None }
}
