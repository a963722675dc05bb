//! Finds the commands that print secret variables, by name or with all the others.

use common::words::{each, listed};
use tenter_sdk::prelude::*;
use tenter_secrets::variables::{self, CLUES};

use crate::expansions::{defaulted_variables, shown_variables};
use crate::flow::{Flow, PRINTERS, Secret};
use crate::inline;
use crate::rules::PRINT_ENVIRONMENT;
use crate::tracing::Traced;
use crate::written::Piece;

const DECLARERS: &str = "export declare typeset";
/// No interest can ask for a command with no arguments, and `export` is too common to wake the guest each time.
const BARE_EXPORTS: [&str; 4] = ["export |", "export|", "export;", "export &"];

pub fn interests() -> Vec<Interest> {
    let clues = || CLUES.iter().map(|clue| clue.to_ascii_uppercase());
    let printers = || Interest::new().program(each(PRINTERS));
    vec![
        Interest::new().program(["env", "printenv", "set", "declare", "typeset"]),
        printers().text(["$"]).text(clues()),
        printers().text(["${!"]),
        // The host puts a default in the variable's place.
        printers().input(["${"]).input(CLUES.iter().copied()),
        Interest::new().program(["cat"]).text(["$"]).text(clues()),
        Interest::new().program(["curl"]).option(["--verbose"]).text(clues()),
        Interest::new().program(["export"]).option(["-p", "-x"]),
        Interest::new().program(["export"]).input(BARE_EXPORTS),
        inline::interest(),
    ]
}

pub fn check(flow: &Flow) -> Option<Verdict> {
    let has_default = |piece: &Piece| defaulted_variables(piece.text).into_iter().any(variables::is_secret);
    let has_defaults = flow.written.pieces.iter().any(has_default);
    let what = flow.calls.iter().find_map(|call| exposed(call, flow, has_defaults))?;
    Some(PRINT_ENVIRONMENT.deny(&format!("This would print {what}")))
}

fn exposed(call: &Invocation, flow: &Flow, has_defaults: bool) -> Option<String> {
    let (index, command) = (call.command, &flow.commands[call.command]);
    let by_code = inline::printed_variables(call, command);
    if lists_all(call, command, flow) || by_code.contains(&None) {
        let secret = if has_loaded_a_file(index, flow) { Secret::Settings } else { Secret::Environment };
        return flow.exposes_output(index, secret).then(|| "the environment, with any secrets in it".into());
    }
    let unknown_words = command.argv.iter().filter(|word| !word.literal);
    let in_arguments = inherited(unknown_words.flat_map(|word| shown_variables(&word.text)).collect(), flow);
    if let Some(name) = in_arguments
        && (flow.traced[index] == Traced::BySet || (call.program == "curl" && call.has("--verbose")))
    {
        return Some(format!("the value of `{name}` in its trace"));
    }
    let name = match call.program.as_str() {
        "cat" => in_document(command, flow),
        program if listed(PRINTERS, program) => in_arguments.or_else(|| unnamed(command, flow, has_defaults)),
        program if program == "printenv" || (listed(DECLARERS, program) && call.has("-p")) => {
            call.operand_texts().find(|name| variables::is_secret(name))
        }
        _ => by_code.into_iter().flatten().find(|name| variables::is_secret(name)),
    }?;
    flow.exposes_output(index, Secret::Value).then(|| format!("the value of `{name}`"))
}

/// The first that is a secret from outside the call. A name in lower case is the script's own, such as a loop's `key`.
fn inherited<'n>(names: Vec<&'n str>, flow: &Flow) -> Option<&'n str> {
    names
        .into_iter()
        .find(|name| !name.contains(char::is_lowercase) && variables::is_secret(name) && !flow.written.sets(name))
}

/// In a here-string, or a here-document whose delimiter has no quotes.
fn in_document<'a>(command: &'a Command, flow: &Flow) -> Option<&'a str> {
    let expands = |piece: &&Piece| {
        piece.text.split_once("<<").is_some_and(|(_, rest)| !rest.contains('\'') && !rest.starts_with('"'))
    };
    inherited(shown_variables(command.stdin.as_ref()?), flow).filter(|_| flow.written.of(command).iter().any(expands))
}

/// One that the command's words do not name: it has a default, or is among a loop's words and printed as `${!name}`.
fn unnamed<'a>(command: &Command, flow: &Flow<'a>, has_defaults: bool) -> Option<&'a str> {
    let mut names = Vec::new();
    if has_defaults {
        names.extend(flow.written.of(command).iter().flat_map(|piece| defaulted_variables(piece.text)));
    }
    if command.argv.iter().any(|word| word.text.contains("${!") && !shown_variables(&word.text).is_empty()) {
        let loops = flow.written.pieces.iter().filter_map(|piece| piece.text.trim_start().strip_prefix("for "));
        names.extend(loops.flat_map(|head| head.split_whitespace().skip(2)));
    }
    inherited(names, flow)
}

fn lists_all(call: &Invocation, command: &Command, flow: &Flow) -> bool {
    let has_only_options = command.argv[1..].iter().all(|word| listed("-p -x -px -xp", &word.text));
    let lists = match call.program.as_str() {
        "printenv" => call.operands.is_empty(),
        "env" => !call.has("--ignore-environment"),
        "export" if command.argv.len() == 1 => {
            flow.event.shell().is_some_and(|text| BARE_EXPORTS.iter().any(|it| text.contains(it)))
        }
        "set" => command.argv.len() == 1,
        program => listed(DECLARERS, program) && has_only_options,
    };
    // A new container has only the variables that it is given.
    let is_bare = |run: &Invocation| run.is("docker run") && !run.has("--env-file") && !run.has("--env");
    lists
        && !call.dry_run
        && !(call.remote && flow.calls.iter().any(|run| run.command + 1 == call.command && is_bare(run)))
}

fn has_loaded_a_file(index: usize, flow: &Flow) -> bool {
    let is_earlier =
        |touch: &&&Touch| touch.access == Access::Read && touch.command.is_some_and(|command| command < index);
    flow.touches.iter().filter(is_earlier).any(|touch| flow.files.of_touch(touch).is_some())
        || flow.calls.iter().any(|call| call.command <= index && call.has("--env-file"))
        || flow.commands[index].wrappers.iter().any(|wrapper| listed("dotenv* doppler op", wrapper))
}
