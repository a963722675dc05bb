//! Finds the searches of a whole project that would print a line of its `.env`.

use tenter_sdk::prelude::*;
use tenter_secrets::variables::CLUES;

use crate::flow::{Flow, Secret};
use crate::patterns;
use crate::rules::SEARCH_FOR_SECRET;

const FILE: &str = ".env";

pub fn interests() -> Vec<Interest> {
    let of_project = |programs: &[&str]| {
        Interest::new().program(programs.iter().copied()).access(["read"]).shape(["tree"]).path([FILE])
    };
    let capitals = || CLUES.iter().map(|clue| clue.to_ascii_uppercase());
    let any_case = || CLUES.iter().copied();
    let (greps, others) = (["grep", "egrep", "fgrep"], ["rg", "ag"]);
    vec![
        of_project(&greps).text(capitals()),
        of_project(&greps).option(["--ignore-case"]).input(any_case()),
        of_project(&others).option(["--unrestricted", "--hidden"]).input(any_case()),
    ]
}

pub fn check(flow: &Flow) -> Option<Verdict> {
    let is_of_project = |touch: &&&Touch| {
        touch.access == Access::Read && touch.recursive && touch.relative.as_deref() == Some("") && !touch.glob
    };
    let mut calls = flow.touches.iter().filter(is_of_project).filter_map(|touch| flow.event.invocation(touch.command?));
    let is_exposed = |call: &Invocation| {
        let is_sought = |pattern: &str| patterns::names_secret_variable(pattern, call.has("--ignore-case"));
        reads_env_files(call, &flow.commands[call.command])
            && patterns::given(call).into_iter().any(is_sought)
            && !call.has("--only-matching")
            && !is_filtered_out(call, flow)
            && flow.exposes_output(call.command, Secret::Settings)
    };
    (!flow.files.allows_in_project(FILE) && calls.any(is_exposed)).then(|| {
        SEARCH_FOR_SECRET.deny("This search looks in `.env` files too, and would print the secrets that it finds there")
    })
}

/// `rg` and `ag` skip both hidden and ignored files, unless they are told otherwise.
fn reads_env_files(call: &Invocation, command: &Command) -> bool {
    // The host lists a repeated option once, and each `-u` lifts one more limit.
    let clusters = command.argv.iter().filter(|word| word.text.starts_with('-') && !word.text.starts_with("--"));
    let unrestricted = clusters.map(|word| word.text.matches('u').count()).sum::<usize>() * usize::from(call.has("-u"));
    let reads_ignored = unrestricted > 0 || call.has("--no-ignore") || call.has("--no-ignore-vcs");
    let globs = call.values("--glob").into_iter().filter_map(|glob| glob.strip_prefix('!'));
    let is_left_out = globs.chain(call.values("--exclude")).any(|glob| glob::matches(path::file_name(glob), FILE));
    !is_left_out
        && match call.program.as_str() {
            "grep" | "egrep" | "fgrep" => true,
            "rg" => reads_ignored && (unrestricted > 1 || call.has("--hidden")) && !call.has("--type"),
            "ag" => unrestricted > 0,
            _ => false,
        }
}

/// As in `| grep -v .env`.
fn is_filtered_out(search: &Invocation, flow: &Flow) -> bool {
    let drops_it = |call: &Invocation| {
        call.has("--invert-match")
            && patterns::given(call).iter().any(|pattern| pattern.contains(FILE))
            && flow.event.feeders(&flow.commands[call.command]).contains(&&flow.commands[search.command])
    };
    flow.calls.iter().any(drops_it)
}
