//! Codex has no custom slash commands, so each is a skill, which the person names as `$freeze`. The prompt's hook is
//! given what was typed.

use crate::slash::{self, BODY, Command, Form};

pub static FORM: Form = Form { folder: "skills", files, mark: '$', hook_reads_file: false };

/// Keeps the skill off the list that the model chooses from.
const POLICY: &str = "policy:\n  allow_implicit_invocation: false\n";

fn files(Command { name, description, .. }: &Command) -> Vec<(String, String)> {
    let skill = format!("---\nname: {name}\ndescription: {description}\n---\n\n{BODY}");
    vec![(format!("{name}/SKILL.md"), skill), (format!("{name}/agents/openai.yaml"), POLICY.into())]
}

/// The prompt as a slash command, if it is one of tenter's.
pub fn as_typed(prompt: &str) -> Option<String> {
    let prompt = prompt.trim_start();
    slash::starts_with_command(prompt, FORM.mark).then(|| prompt.replacen(FORM.mark, "/", 1))
}
