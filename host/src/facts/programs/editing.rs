//! Programs whose first operand is a script, a filter or a mode, and whose others are files.

use super::Effects;
use super::args::Args;
use super::words::looks_like_file;
use crate::facts::Access::{Read, Write};
use crate::facts::{Word, among};

/// `chmod`, `chown` and `chgrp`.
pub fn permissions(words: &[Word]) -> Effects {
    let args = Args::parse(words, "--reference --from");
    // A mode such as `-x` looks like an option.
    let files = args.operands_after_script("--reference -r -w -x -X -s -t");
    Effects::known().with_trees(Write, files, args.has("-R --recursive"))
}

pub fn sed(words: &[Word]) -> Effects {
    // BSD's `-i` takes the backup suffix as a word of its own.
    let is_suffix = |at: usize| {
        let (option, word) = (&words[at - 1].text, &words[at].text);
        let in_place = option.starts_with('-') && !option.starts_with("--") && option.ends_with(['i', 'I']);
        in_place && (word.is_empty() || among(".bak .orig .old .backup .tmp .bk ~", word))
    };
    let words: Vec<Word> =
        (0..words.len()).filter(|&at| at == 0 || !is_suffix(at)).map(|at| words[at].clone()).collect();
    let args = Args::parse(&words, "-e -f -l --expression --file --line-length -i? -I?");
    let script_options = "-e -f --expression --file";
    let access = if args.has("-i -I --in-place") { Write } else { Read };
    let effects = Effects::known().with(access, args.operands_after_script(script_options));
    let scripts = args.values("-e --expression").chain(args.operands.first().filter(|_| !args.has(script_options)));
    scripts.map(sed_script).fold(effects, Effects::and).incomplete_if(args.has("-f --file"))
}

/// Finds the commands `r`, `w` and `e`, which reach beyond the files being edited.
fn sed_script(script: &Word) -> Effects {
    // `"${line}p"` is a known command at an unknown place; `"$script"` may be anything.
    let is_unknown = !script.literal && script.text.starts_with('$') && !script.text.ends_with(['p', 'd', 'q']);
    let mut effects = Effects::known().incomplete_if(is_unknown);
    let mut chars = script.text.chars();
    while let Some(command) = chars.next() {
        match command {
            '/' => skip_past(&mut chars, '/'),
            '\\' | 's' | 'y' => {
                let Some(delimiter) = chars.next() else { break };
                skip_past(&mut chars, delimiter);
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
            'e' | 'r' | 'R' | 'w' | 'W' => return effects.incomplete_if(true),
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

fn skip_past(chars: &mut std::str::Chars<'_>, end: char) {
    while let Some(c) = chars.next().filter(|&c| c != end) {
        if c == '\\' {
            chars.next();
        }
    }
}

pub fn awk(words: &[Word]) -> Effects {
    let args = Args::parse(words, "-F -v -f -e -i --field-separator --assign --file --source --include");
    let script_options = "-f -e --file --source";
    let is_assignment = |word: &Word| {
        word.text.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
    };
    let files = args.operands_after_script(script_options).iter().filter(|word| !is_assignment(word));
    let in_place = args.values("-i --include").any(|library| library.text.starts_with("inplace"));
    let effects = Effects::known().with(if in_place { Write } else { Read }, files);
    let scripts = args.values("-e --source").chain(args.operands.first().filter(|_| !args.has(script_options)));
    scripts.map(|script| awk_script(&script.text)).fold(effects, Effects::and).incomplete_if(args.has("-f --file"))
}

/// Finds output that is redirected. `>` compares, except in a print statement and outside its brackets.
fn awk_script(script: &str) -> Effects {
    let mut effects = Effects::known().incomplete_if(script.contains("system") || script.contains("getline"));
    let (mut printing, mut brackets) = (false, 0_usize);
    let mut chars = script.chars();
    while let Some(c) = chars.next() {
        match c {
            '"' => skip_past(&mut chars, '"'),
            'p' if chars.as_str().starts_with("rint") => (printing, brackets) = (true, 0),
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

pub fn jq(words: &[Word]) -> Effects {
    let valued = "-L --indent --arg: --argjson: --slurpfile: --rawfile: --argfile:";
    let args = Args::parse(words, valued);
    // The operands after these options are values.
    let (before_values, _) = Args::scan(words, valued, |args| args.has("--args --jsonargs"));
    // With `-f`, the first operand is the filter's file instead of the filter.
    let files = before_values.operands_from(1);
    Effects::known().with(Read, files).with(Read, args.values("--slurpfile --rawfile --argfile"))
}

pub fn yq(words: &[Word]) -> Effects {
    let valued = "-o -p -I --output-format --input-format --indent --from-file --expression --arg: --argjson:";
    let args = Args::parse(words, valued);
    let operands = args.operands_from(usize::from(among("e eval ea eval-all", args.subcommand())));
    let files = match operands {
        _ if args.has("--from-file --expression") => operands,
        [only] if looks_like_file(only) && (!only.text.starts_with('.') || only.text.starts_with("./")) => operands,
        _ => operands.get(1..).unwrap_or_default(),
    };
    Effects::known().with(if args.has("-i --inplace --in-place") { Write } else { Read }, files)
}
