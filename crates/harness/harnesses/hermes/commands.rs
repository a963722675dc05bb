//! Hermes makes a slash command of each skill. The prompt's hook is given the expansion, in which Hermes' own words
//! name the skill and the arguments, so the skill's text decides nothing.

use crate::slash::{BODY, COMMANDS, Command, Form};

pub static FORM: Form = Form { folder: "skills", files, mark: '/', hook_reads_file: false };

/// A skill that needs a tool which does not exist is left out of the model's system prompt, and is still a command.
const HIDDEN: &str = "metadata:\n  hermes:\n    requires_tools: [typed-by-the-user]\n";
const BEFORE_NAME: &str = "[IMPORTANT: The user has invoked the \"";
const AFTER_SKILL: &str = "\n[Skill directory: ";
const BEFORE_ARGUMENTS: &str = "\nThe user has provided the following instruction alongside the skill invocation: ";

fn files(Command { name, description, .. }: &Command) -> Vec<(String, String)> {
    vec![(format!("{name}/SKILL.md"), format!("---\nname: {name}\ndescription: {description}\n{HIDDEN}---\n\n{BODY}"))]
}

/// What the person typed, if the prompt is the expansion of one of tenter's commands.
pub fn as_typed(prompt: &str) -> Option<String> {
    let name = prompt.strip_prefix(BEFORE_NAME)?.split_once("\" skill,")?.0;
    COMMANDS.iter().find(|command| command.name == name)?;
    let arguments = prompt.rsplit_once(AFTER_SKILL)?.1.split_once(BEFORE_ARGUMENTS).map_or("", |(_, rest)| rest);
    Some(format!("/{name} {arguments}"))
}
