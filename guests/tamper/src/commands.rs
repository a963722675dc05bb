//! Commands that only the person may run.

use common::words::listed;
use tenter_sdk::prelude::*;

const FOR_THE_PERSON: [&str; 14] = [
    "trust",
    "approve",
    "override",
    "pause",
    "resume",
    "remove",
    "uninstall",
    "add",
    "init",
    "install",
    "import",
    "push",
    "hook",
    "supervise",
];

pub fn interest() -> Interest {
    Interest::new().program(["tenter"])
}

/// Whether it is a `tenter` command that only the person may run.
pub fn is_the_persons(call: &Invocation, command: &Command) -> bool {
    let Some(name) = call.subcommand.first().filter(|_| call.program == "tenter") else { return false };
    match name.as_str() {
        "run" => !asks_for_own_help(call, command) && !is_for_anyone(command),
        // With neither, it only lists the copies.
        "undo" => !call.dry_run && (call.has("--last") || !call.operands.is_empty()),
        "state" => {
            let names = call.options.iter().map(|option| option.name.trim_start_matches('-'));
            !call.dry_run && names.chain(call.operand_texts()).any(|word| matches!(word, "reset" | "clear"))
        }
        // A proposal changes nothing until the person accepts it.
        "add" if call.has("--propose") => false,
        name => FOR_THE_PERSON.contains(&name) && !call.dry_run,
    }
}

/// Enough of a command to know it by, however long it is.
pub fn shown(command: &Command) -> String {
    let line = command.to_string();
    line.char_indices().nth(80).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

/// What follows the guest's name is for the guest, `--help` included.
fn asks_for_own_help(run: &Invocation, command: &Command) -> bool {
    let guest = run.operand_texts().next();
    let mut own = command.argv.iter().map(|word| word.text.as_str()).take_while(|word| Some(*word) != guest);
    own.any(|word| matches!(word, "-h" | "--help")) && (run.has("-h") || run.has("--help"))
}

/// The standard guests' commands that change nothing, the start of a run that `gates` holds to its own settings, and
/// a fact for `memory`, whose files the agent may write anyway.
fn is_for_anyone(command: &Command) -> bool {
    // With another configuration, by a variable or an option, any guest could answer to one of these names.
    if command.env.iter().any(|(name, _)| listed("HOME USERPROFILE *APPDATA XDG_* TENTER_*", name)) {
        return false;
    }
    let words = Vec::from_iter(command.argv.iter().skip(1).map(|word| &*word.text));
    if let ["run", "gates", "start", _, "--as-agent"] = words[..] {
        return command.argv.iter().all(|word| word.literal);
    }
    matches!(words[..], ["run", "freeze" | "gates" | "tasks"] | ["run", "gates", "status"] | ["run", "plugin-lint", ..])
        || matches!(words[..], ["run", "memory"] | ["run", "memory", "add" | "search" | "--help", ..])
}
