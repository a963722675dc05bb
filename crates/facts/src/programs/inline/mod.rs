//! Code given to an interpreter on its command line or standard input. Only the plain cases are found, so it is never
//! complete: `tokens` splits the code, `reader` follows its expressions, and `calls` records what the `functions` do.

mod calls;
mod functions;
mod reader;
mod tokens;
mod value;

use tenter_catalogue::Role;

use super::Effects;
use crate::Access::{Read, Write};
use crate::Invocation;

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Python,
    JavaScript,
    Ruby,
    Perl,
    Php,
}

pub fn python(source: &str) -> Effects {
    reader::read(Language::Python, source).with_rewrites_as_edits()
}

pub fn effects(call: &Invocation, stdin: Option<&str>) -> Effects {
    let language = match call.program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pypy" | "py" => Language::Python,
        "php" => Language::Php,
        "perl" => Language::Perl,
        "ruby" => Language::Ruby,
        _ => Language::JavaScript,
    };
    let mut code = call.role_values(Role::Code);
    // Node's `-p` is a switch beside `-e`, and takes the code otherwise.
    if call.subcommand() == "eval" || (code.is_empty() && call.has("--print")) {
        code.extend(call.value("--print").or(call.operands.first().cloned()));
    }
    let lines = Vec::from_iter(code.iter().map(|word| word.text.as_str()));
    let reads_input = lines.is_empty() && call.operands.first().is_none_or(|script| script.text == "-");
    let effects = match stdin {
        Some(source) if reads_input && !call.has_role(Role::Module) => reader::read(language, source),
        _ => reader::read(language, &lines.join("\n")),
    };
    // Perl and Ruby loop over the files after the code.
    if matches!(language, Language::Perl | Language::Ruby) && call.has_any(&["-n", "-p", "-a", "-i"]) {
        let files = call.operands_from(usize::from(lines.is_empty()));
        return effects.with(if call.has("-i") { Write } else { Read }, files);
    }
    effects
}
