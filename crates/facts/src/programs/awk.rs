//! `awk`, and the files that its script names.

use super::Effects;
use super::args::Args;
use super::delimited::{skip_past, skip_regex};
use crate::Access::{Read, Write};
use crate::{Word, among};

pub fn effects(words: &[Word]) -> Effects {
    let args = Args::parse(words, "-F -v -f -e -i --field-separator --assign --file --source --include");
    let script_options = "-f -e --file --source";
    let is_assignment = |word: &Word| {
        word.text.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
    };
    let files = args.operands_after_script(script_options).iter().filter(|word| !is_assignment(word));
    let in_place = args.values("-i --include").any(|library| library.text.starts_with("inplace"));
    let effects = Effects::known().with(if in_place { Write } else { Read }, files);
    let scripts = args.values("-e --source").chain(args.operands.first().filter(|_| !args.has(script_options)));
    scripts.map(|script| of_script(&script.text)).fold(effects, Effects::and).incomplete_if(args.has("-f --file"))
}

/// Finds output that is redirected. `>` compares, except in a print statement and outside its brackets.
fn of_script(script: &str) -> Effects {
    let mut effects = Effects::known().incomplete_if(script.contains("system") || script.contains("getline"));
    let (mut printing, mut brackets) = (false, 0_usize);
    let is_of_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut follows_value = false;
    let mut chars = script.chars();
    while let Some(c) = chars.next() {
        let is_division = follows_value;
        if c != ' ' {
            follows_value = is_of_name(c) || matches!(c, ')' | ']' | '"');
        }
        match c {
            '"' => skip_past(&mut chars, '"'),
            '/' if !is_division => skip_regex(&mut chars, '/'),
            _ if is_of_name(c) => {
                let rest = chars.as_str().trim_start_matches(is_of_name);
                if c == 'p' && among("rint rintf", &chars.as_str()[..chars.as_str().len() - rest.len()]) {
                    (printing, brackets) = (true, 0);
                }
                chars = rest.chars();
            }
            ';' | '}' | '\n' => printing = false,
            '(' => brackets += 1,
            ')' => brackets = brackets.saturating_sub(1),
            '>' | '|' if printing && brackets == 0 => {
                let target = chars.as_str().trim_start_matches(['>', ' ']).strip_prefix('"').filter(|_| c == '>');
                let path = target.and_then(|target| target.split_once('"')).map(|(path, _)| Word::literal(path));
                effects = effects.with(Write, path).incomplete_if(true);
                printing = false;
            }
            _ => {}
        }
    }
    effects
}
