//! Commands that only the person may run.

use common::words::listed;
use tenter_sdk::prelude::*;

use crate::{Rule, hooks_off};

const FOR_THE_PERSON: &str = "trust approve override pause resume remove uninstall add init install push hook";
const FOR_ANYONE: &str = "check list log doctor inspect test build new replay help";
const GLOBAL_OPTIONS: [&str; 4] = ["--config-dir", "--cache-dir", "--state-dir", "--managed-config"];
const HELP: [&str; 2] = ["-h", "--help"];

const PACKAGE_MANAGERS: &str = "brew port apt apt-get dnf yum zypper apk snap npm pnpm yarn bun pip pip3 pipx uv conda \
    mamba micromamba mise asdf nix scoop winget choco";
const REMOVALS: &str = "uninstall remove rm un del erase purge unlink disable revoke";

pub fn judge(command: &Command) -> Option<Rule> {
    let program = command.program().to_ascii_lowercase();
    let args = command.args();
    if program == "tenter" {
        return (speaks_for_the_person(args) && !only_shows(command)).then_some(Rule::Command);
    }
    let rule = if removes_tenter(&program, &args) {
        Rule::Uninstall
    } else if hooks_off::applies(&program, command) {
        Rule::HooksOff
    } else {
        return None;
    };
    (!args.has(&HELP) && !args.has(&["--version", "--dry-run"])).then_some(rule)
}

/// Enough of a command to know it by, however long it is.
pub fn shown(command: &Command) -> String {
    let line = command.to_string();
    line.char_indices().nth(80).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}

fn speaks_for_the_person(args: Args<'_>) -> bool {
    let mut rest = args.clone();
    // A word that is no subcommand may be the value of a global option newer than this guest.
    while let Some((name, after)) = rest.with_values(&GLOBAL_OPTIONS).subcommand() {
        let acts = match name {
            // What follows the guest's name is for the guest, `--help` included.
            "run" => {
                let for_the_guest = after.subcommand().map_or(0, |(_, args)| args.words().len());
                return !Args::new(&args.words()[..args.words().len() - for_the_guest]).has(&HELP);
            }
            "state" => after.words().iter().any(|word| listed("reset clear", word.text.trim_start_matches('-'))),
            _ if listed(FOR_THE_PERSON, name) => true,
            _ if listed(FOR_ANYONE, name) => false,
            _ => {
                rest = after;
                continue;
            }
        };
        return acts && !args.has(&HELP) && !args.has(&["--dry-run"]);
    }
    false
}

/// The standard guests' commands that change nothing.
fn only_shows(command: &Command) -> bool {
    // With another configuration, by a variable or an option, any guest could answer to one of these names.
    if command.env.iter().any(|(name, _)| listed("HOME USERPROFILE *APPDATA XDG_* TENTER_*", name)) {
        return false;
    }
    let words = Vec::from_iter(command.argv.iter().skip(1).map(|word| &*word.text));
    matches!(words[..], ["run", "freeze" | "gates" | "tasks"] | ["run", "gates", "status"] | ["run", "plugin-lint", ..])
}

fn removes_tenter(program: &str, args: &Args<'_>) -> bool {
    let is_tenter = |word: &Word| word.text.split(['/', '@', ':', ' ']).any(|part| part == "tenter");
    let takes_all = program == "claude" && args.has(&["-a", "--all"]);
    if !takes_all && !args.words().iter().any(is_tenter) {
        return false;
    }
    let verbs =
        Vec::from_iter(args.operands().into_iter().map(|word| &*word.text).filter(|it| *it != "marketplace").take(2));
    match (program, &verbs[..]) {
        // `cargo remove` only edits a manifest.
        ("cargo", verbs) => verbs.first() == Some(&"uninstall"),
        ("claude" | "codex" | "gemini" | "hermes", [noun, verb]) => {
            listed("plugin plugins extension extensions hooks", noun) && listed(REMOVALS, verb)
        }
        _ => listed(PACKAGE_MANAGERS, program) && verbs.iter().any(|verb| listed(REMOVALS, verb)),
    }
}
