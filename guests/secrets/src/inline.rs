//! The variables that inline code prints, as in `node -p process.env`. It goes by the words around each use.

use common::words::{each, listed};
use tenter_sdk::prelude::*;
use tenter_secrets::variables::is_name_letter;

const INTERPRETERS: &str = "node nodejs tsx bun deno python* ruby perl php";
const ENVIRONMENTS: &str = "process.env Bun.env Deno.env os.environ getenv( $_ENV ENV[ ENV.to_h ENV.inspect $ENV{";
const PRINTERS: [&str; 7] = ["print", "console.", "puts ", "pp ", "echo ", "var_dump", "stdout.write"];
/// Before the environment, these make something else of it than its values.
const HIDERS: &str = "*bool( *Boolean( *len( *keys( *sorted( *list( *! *typeof in *[in *if *not";
/// After the environment, these still give its values.
const WHOLE: [&str; 4] = [".items()", ".copy()", ".toObject()", ".values()"];

pub fn interest() -> Interest {
    Interest::new().program(each(INTERPRETERS)).text(each(ENVIRONMENTS))
}

/// None stands for all of them.
pub fn printed_variables<'a>(call: &'a Invocation, command: &'a Command) -> Vec<Option<&'a str>> {
    if !listed(INTERPRETERS, &call.program) {
        return Vec::new();
    }
    let prints_result = command.argv.iter().any(|word| listed("-p -pe --print", &word.text));
    let code = command.argv[1..].iter().map(|word| &word.text).chain(&command.stdin);
    let mut printed = Vec::new();
    for statement in code.flat_map(|code| code.split([';', '\n'])) {
        for (at, environment) in each(ENVIRONMENTS).filter_map(|it| Some((statement.find(it)?, it))) {
            let before = statement[..at].trim_end_matches("os.");
            // Code in a string is only text, such as a line that a script writes to a file.
            let is_text =
                ['"', '\''].iter().any(|quote| before.matches(*quote).count() % 2 == 1) && !before.ends_with('{');
            let is_hidden = before.split_whitespace().last().is_some_and(|word| listed(HIDERS, word));
            if (prints_result || PRINTERS.iter().any(|printer| before.contains(printer))) && !is_text && !is_hidden {
                printed.extend(variable(&statement[at + environment.len()..]));
            }
        }
    }
    printed
}

/// What the code after the environment picks from it, if it is printed as it is.
fn variable(after: &str) -> Option<Option<&str>> {
    let after = WHOLE.iter().find_map(|whole| after.strip_prefix(whole)).unwrap_or(after);
    let name = after.strip_prefix(".get").unwrap_or(after).trim_start_matches(['.', '(', '[', '"', '\'']);
    let rest = name.trim_start_matches(is_name_letter);
    let name = &name[..name.len() - rest.len()];
    let next = rest.trim_start_matches(['"', '\'', ')', ']', ' ']);
    let is_as_it_is =
        next.is_empty() || next.starts_with([',', '}', '|', '+']) || next.starts_with("??") || next.starts_with("or ");
    is_as_it_is.then_some(Some(name).filter(|name| !name.is_empty()))
}
