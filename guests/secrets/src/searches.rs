//! Finds the searches of a folder that would print a secret from its `.env`.

use common::words::each;
use tenter_sdk::prelude::*;
use tenter_secrets::variables::{self, CLUES};

use crate::flow::{Flow, Secret};
use crate::patterns;
use crate::rules::SEARCH_FOR_SECRET;

/// The files that it looks for in a folder that is searched or staged. To find all others it would have to walk the tree.
pub const FILES: [&str; 4] = [".env", ".env.local", ".env.development", ".env.production"];

pub fn globs() -> [String; 4] {
    FILES.map(|name| format!("**/{name}"))
}

pub fn interests() -> Vec<Interest> {
    let of_tree = |programs: &str| Interest::new().program(each(programs)).access(["read"]).shape(["tree"]);
    let any_case = || CLUES.iter().copied();
    vec![
        of_tree("grep egrep fgrep").text(CLUES.iter().map(|clue| clue.to_ascii_uppercase())),
        of_tree("grep egrep fgrep").option(["--ignore-case"]).input(any_case()),
        of_tree("rg ag").option(["--unrestricted", "--hidden"]).input(any_case()),
    ]
}

pub fn check(flow: &Flow, project: &Project) -> Option<Verdict> {
    let mut trees = flow.touches.iter().filter(|touch| touch.access == Access::Read && touch.recursive);
    let file = trees.find_map(|tree| exposed_file(tree, flow, project))?;
    Some(SEARCH_FOR_SECRET.deny(&format!("This search would print a line of `{file}` that holds a secret")))
}

fn exposed_file(tree: &Touch, flow: &Flow, project: &Project) -> Option<String> {
    let (folder, call) = (tree.relative.as_deref()?, flow.event.invocation(tree.command?)?);
    let ignores_case = call.has("--ignore-case");
    let sought =
        Vec::from_iter(patterns::given(call).into_iter().flat_map(|it| patterns::secret_names(it, ignores_case)));
    if sought.is_empty() || call.has("--only-matching") || !reads_hidden_and_ignored(call, &flow.commands[call.command])
    {
        return None;
    }
    let is_printed = |line: &str| {
        let Some((name, value)) = line.split_once('=') else { return false };
        let (name, has_value) = (name.trim().to_ascii_uppercase(), !value.trim().trim_matches(['"', '\'']).is_empty());
        has_value && variables::is_secret(&name) && sought.iter().any(|part| name.contains(&part.to_ascii_uppercase()))
    };
    let files = FILES.iter().filter(|name| !is_left_out(name, call)).map(|name| [folder, name].join("/"));
    let mut files = files.map(|file| file.trim_start_matches('/').to_owned()).filter(|file| !flow.files.allows(file));
    let file = files
        .find(|file| project.read(file).is_ok_and(|text| String::from_utf8_lossy(&text).lines().any(is_printed)))?;
    (!is_filtered_out(call, flow) && flow.exposes_output(call.command, Secret::Settings)).then_some(file)
}

fn is_left_out(name: &str, call: &Invocation) -> bool {
    let globs = call.values("--glob").into_iter().filter_map(|glob| glob.strip_prefix('!'));
    globs.chain(call.values("--exclude")).any(|glob| glob::matches(path::file_name(glob), name))
}

/// `rg` and `ag` skip both hidden and ignored files, unless they are told otherwise.
fn reads_hidden_and_ignored(call: &Invocation, command: &Command) -> bool {
    // The host lists a repeated option once, and each `-u` lifts one more limit.
    let clusters = command.argv.iter().filter(|word| word.text.starts_with('-') && !word.text.starts_with("--"));
    let unrestricted = clusters.map(|word| word.text.matches('u').count()).sum::<usize>() * usize::from(call.has("-u"));
    let reads_ignored = unrestricted > 0 || call.has("--no-ignore") || call.has("--no-ignore-vcs");
    match call.program.as_str() {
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
            && patterns::given(call).iter().any(|pattern| pattern.contains(".env"))
            && flow.event.feeders(&flow.commands[call.command]).contains(&&flow.commands[search.command])
    };
    flow.calls.iter().any(drops_it)
}
