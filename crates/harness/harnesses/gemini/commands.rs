//! Gemini CLI's command files. The prompt's hook is given the expansion, so that starts with what was typed.

use crate::slash::{self, BODY, Command, Form};

pub static FORM: Form = Form { folder: "commands", files, mark: '/', hook_reads_file: true };

fn files(Command { name, description, .. }: &Command) -> Vec<(String, String)> {
    let text = format!("description = \"{description}\"\nprompt = \"\"\"\n/{name} {{{{args}}}}\n\n{BODY}\"\"\"\n");
    vec![(format!("{name}.toml"), text)]
}

/// A prompt on the command line comes after the context from the session's start. That context could hold the closing
/// mark too, so only the last one counts.
pub fn as_typed(prompt: &str) -> Option<String> {
    let typed = prompt.strip_prefix("<hook_context>")?.rsplit_once("</hook_context>")?.1.trim_start();
    slash::starts_with_command(typed, FORM.mark).then(|| typed.to_owned())
}
