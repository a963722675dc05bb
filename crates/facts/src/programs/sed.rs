//! `sed`, and the files that its script names.

use super::Effects;
use super::args::Args;
use super::delimited::{skip_past, skip_regex};
use crate::Access::{Read, Write};
use crate::{Word, among};

pub fn effects(words: &[Word]) -> Effects {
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
    scripts.map(of_script).fold(effects, Effects::and).incomplete_if(args.has("-f --file"))
}

/// Finds the commands `r`, `w` and `e`, which reach beyond the files being edited.
fn of_script(script: &Word) -> Effects {
    // `"${line}p"` is a known command at an unknown place; `"$script"` may be anything.
    let is_unknown = !script.literal && script.text.starts_with('$') && !script.text.ends_with(['p', 'd', 'q']);
    let mut effects = Effects::known().incomplete_if(is_unknown);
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
