//! Code given to an interpreter on its command line or standard input. Only the plain cases are found, so it is never
//! complete: `tokens` splits the code, `reader` follows its expressions, and `calls` records what the `functions` do.

mod calls;
mod functions;
mod reader;
mod tokens;
mod value;

use super::args::{Args, after};
use super::{Effects, formatters, generators, harmless, simple};
use crate::Access::{Read, Write};
use crate::Word;

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Python,
    JavaScript,
    Ruby,
    Perl,
    Php,
}

pub fn python(source: &str) -> Effects {
    reader::read(Language::Python, source)
}

pub fn effects(name: &str, words: &[Word], stdin: Option<&str>) -> Option<Effects> {
    Some(match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pypy" | "py" => python_command(words, stdin),
        "node" | "nodejs" | "tsx" | "ts-node" => javascript(words, stdin),
        "bun" if words.first()?.text.starts_with('-') => javascript(words, stdin),
        "deno" => {
            let args = Args::parse(after("eval", words)?, "--ext");
            reader::read(Language::JavaScript, &args.operands.first()?.text)
        }
        "php" => {
            let (args, rest) = Args::leading(words, "-r -d -c");
            code(Language::Php, args.values("-r"), rest, stdin)
        }
        "perl" => line_editor(Language::Perl, words, "-e -E -I -i? -M? -m? -F? -x? -C? -d?", stdin),
        "ruby" => line_editor(Language::Ruby, words, "-e -r -I -C -i? -F? -x? -W?", stdin),
        _ => return None,
    })
}

/// Reads the code that options gave, or else standard input, unless a script is named.
fn code<'a>(language: Language, given: impl Iterator<Item = &'a Word>, rest: &[Word], stdin: Option<&str>) -> Effects {
    let lines: Vec<&str> = given.map(|word| word.text.as_str()).collect();
    match stdin {
        Some(source) if lines.is_empty() && rest.first().is_none_or(|script| script.text == "-") => {
            reader::read(language, source)
        }
        _ => reader::read(language, &lines.join("\n")),
    }
}

fn python_command(words: &[Word], stdin: Option<&str>) -> Effects {
    let (args, rest) = Args::scan(words, "-c -m -W -X", |args| args.has("-c -m") || !args.operands.is_empty());
    match args.value("-m").map(|module| module.text.as_str()) {
        Some(module @ "json.tool") => simple::effects(module, rest, stdin).unwrap_or_default(),
        Some(module @ "pip") => harmless::effects(module, rest).unwrap_or_default(),
        Some(module) => {
            formatters::effects(module, rest).or_else(|| generators::effects(module, rest)).unwrap_or_default()
        }
        None => code(Language::Python, args.values("-c"), &args.operands, stdin),
    }
}

fn javascript(words: &[Word], stdin: Option<&str>) -> Effects {
    let (args, rest) = Args::leading(words, "-e -pe --eval -r --require --import --input-type --env-file");
    // `-p` is a switch beside `-e`, and takes the code otherwise.
    let printed = rest.first().filter(|_| args.has("-p --print") && !args.has("-e -pe --eval"));
    code(Language::JavaScript, args.values("-e -pe --eval --print").chain(printed), rest, stdin)
}

/// Perl and Ruby, which loop over the files after the code when given `-n` or `-p`.
fn line_editor(language: Language, words: &[Word], valued: &str, stdin: Option<&str>) -> Effects {
    let (args, rest) = Args::leading(words, valued);
    let files = if args.has("-e -E") { rest } else { rest.get(1..).unwrap_or_default() };
    let files = files.iter().filter(|_| args.has("-n -p -a -i"));
    code(language, args.values("-e -E"), rest, stdin).with(if args.has("-i") { Write } else { Read }, files)
}
