//! `awk`, and the files and commands that its script names.

use tenter_catalogue::{Effect, Role};

use super::delimited::{skip_past, skip_regex};
use super::{Effects, Run};
use crate::Access::{Read, Write};
use crate::{Invocation, Word};

pub fn effects(call: &Invocation) -> Effects {
    let is_assignment = |word: &Word| {
        word.text.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
    };
    let files = call.file_operands().iter().filter(|word| !is_assignment(word));
    let in_place = call.values("--include").iter().any(|library| library.text.starts_with("inplace"));
    let effects = Effects::none().with(if in_place { Write } else { Read }, files);
    let mut scripts = call.values("--source");
    if !call.has_role(Role::GivesScript) {
        scripts.extend(call.operands.first().cloned());
    }
    scripts.iter().map(|script| of_script(&script.text)).fold(effects, Effects::and)
}

/// Finds commands, and output that is redirected. `>` compares, except in a print statement and outside its brackets.
fn of_script(script: &str) -> Effects {
    let mut effects = Effects::none();
    let (mut printing, mut brackets) = (false, 0_usize);
    let is_of_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut follows_value = false;
    let mut chars = script.chars();
    loop {
        let from_here = chars.as_str();
        let Some(c) = chars.next() else { return effects };
        let is_division = follows_value;
        if c != ' ' {
            follows_value = is_of_name(c) || matches!(c, ')' | ']' | '"');
        }
        match c {
            '"' => {
                skip_past(&mut chars, '"');
                let piped = chars.as_str().trim_start().strip_prefix('|');
                if piped.is_some_and(|rest| rest.trim_start().starts_with("getline")) {
                    effects = effects.running(command(from_here));
                }
            }
            '/' if !is_division => skip_regex(&mut chars, '/'),
            _ if is_of_name(c) => {
                let rest = chars.as_str().trim_start_matches(is_of_name);
                match &from_here[..from_here.len() - rest.len()] {
                    "print" | "printf" => (printing, brackets) = (true, 0),
                    "system" => effects = effects.running(command(rest.trim_start_matches(['(', ' ']))).and(unseen()),
                    "getline" => effects = effects.and(unseen()),
                    _ => {}
                }
                chars = rest.chars();
            }
            // gawk loads further code with `@load` and `@include`.
            '@' => effects = effects.and(unseen()),
            ';' | '}' | '\n' => printing = false,
            '(' => brackets += 1,
            ')' => brackets = brackets.saturating_sub(1),
            '|' if printing && brackets == 0 => {
                effects = effects.running(command(chars.as_str().trim_start())).and(unseen());
                printing = false;
            }
            '>' if printing && brackets == 0 => {
                let path = string(chars.as_str().trim_start_matches(['>', ' '])).map(|(path, _)| Word::literal(path));
                effects = effects.with(Write, path).and(Effects::of(Effect::Write));
                printing = false;
            }
            _ => {}
        }
    }
}

fn unseen() -> Effects {
    Effects::of(Effect::Execute)
}

/// The command that starts with a string. Whatever is joined to that string is unknown.
fn command(text: &str) -> Option<Run> {
    let (start, rest) = string(text)?;
    let is_whole = rest.trim_start_matches(' ').starts_with([')', '|', ';', '}', '\n']);
    Some(Run::Typed(if is_whole { start } else { start + super::words::UNKNOWN }))
}

/// The string that the text starts with, and what follows it.
fn string(text: &str) -> Option<(String, &str)> {
    let inside = text.strip_prefix('"')?;
    let mut chars = inside.chars();
    skip_past(&mut chars, '"');
    let written = inside[..inside.len() - chars.as_str().len()].strip_suffix('"')?;
    Some((written.replace("\\\"", "\""), chars.as_str()))
}
