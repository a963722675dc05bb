//! `sed`, and the files that its script names.

use tenter_catalogue::{Effect, Role};

use super::delimited::{skip_past, skip_regex};
use super::{Effects, Run};
use crate::Access::{Read, Write};
use crate::{Invocation, Word, Writing};

pub fn effects(call: &Invocation) -> Effects {
    let mut effects = Effects::none().with(if call.has("--in-place") { Write } else { Read }, call.file_operands());
    let mut scripts = call.values("--expression");
    if !call.has_role(Role::GivesScript) {
        scripts.extend(call.operands.first().cloned());
    }
    // With `-n` only what the script prints is left of the file, unless a suffix asks for a backup.
    let has_backup = call.value("--in-place").is_some_and(|suffix| !suffix.text.is_empty());
    if call.has("--quiet") && !has_backup {
        effects = effects.by(Writing::Replaces);
    }
    scripts.iter().map(of_script).fold(effects, Effects::and)
}

/// Finds the commands `r`, `w` and `e`, which reach beyond the files being edited.
fn of_script(script: &Word) -> Effects {
    // `"${line}p"` is a known command at an unknown place; `"$script"` may be anything.
    let is_unknown = !script.literal && script.text.starts_with('$') && !script.text.ends_with(['p', 'd', 'q']);
    let mut effects = Effects::none().also_if(is_unknown, Effect::Execute);
    let mut chars = script.text.chars();
    while let Some(command) = chars.next() {
        match command {
            '/' => skip_regex(&mut chars, '/'),
            '\\' | 's' | 'y' => {
                let Some(delimiter) = chars.next() else { break };
                (if command == 'y' { skip_past } else { skip_regex })(&mut chars, delimiter);
                if command != '\\' {
                    skip_past(&mut chars, delimiter);
                }
                // `i` among the flags is not the insert command.
                chars = chars.as_str().trim_start_matches(|c: char| c.is_ascii_digit() || "gpiImM".contains(c)).chars();
            }
            'a' | 'i' | 'c' | '#' => skip_past(&mut chars, '\n'),
            ':' | 'b' | 't' | 'T' => chars = chars.as_str().trim_start_matches(|c| !";\n".contains(c)).chars(),
            'r' | 'R' | 'w' | 'W' if script.literal => {
                let path: String = chars.by_ref().take_while(|&c| c != '\n').collect();
                let access = if matches!(command, 'r' | 'R') { Read } else { Write };
                effects = effects.with(access, [Word::literal(path.trim())]);
            }
            'e' if chars.as_str().starts_with(' ') => {
                let command: String = chars.by_ref().take_while(|&c| c != '\n').collect();
                effects = effects.running([Run::Typed(command)]).and(Effects::of(Effect::Execute));
            }
            'e' => return effects.and(Effects::of(Effect::Execute)),
            'r' | 'R' | 'w' | 'W' => return effects.and(Effects::of(Effect::Write)),
            // A shell variable, as in `${line}p`.
            '$' if !script.literal => {
                let name = chars.as_str().trim_start_matches(['{', '(']);
                chars = name.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').chars();
            }
            _ => {}
        }
    }
    effects
}
