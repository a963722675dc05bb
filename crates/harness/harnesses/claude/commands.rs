//! Claude Code's command files. The prompt's hook is given what was typed.

use crate::slash::{BODY, Command, Form};

pub static FORM: Form = Form { folder: "commands", files, mark: '/', hook_reads_file: false };

fn files(Command { name, description, hint }: &Command) -> Vec<(String, String)> {
    let hint = hint.map(|hint| format!("argument-hint: \"{hint}\"\n")).unwrap_or_default();
    let text = format!("---\ndescription: {description}\n{hint}disable-model-invocation: true\n---\n\n{BODY}");
    vec![(format!("{name}.md"), text)]
}
