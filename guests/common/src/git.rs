//! What a git command does to the repository, which no list of touched files shows.

use tenter_sdk::prelude::*;

use crate::words::listed;

const COMMITS: &str = "add stage commit commit-tree merge cherry-pick revert am rebase update-index";
const CHANGES: &str = "checkout switch restore reset rm mv clean pull push update-ref read-tree checkout-index \
    filter-branch filter-repo gc prune repack pack-refs fast-import";
/// Subcommands that change the repository unless their next word is one of these.
const LISTINGS: [(&str, &[&str]); 8] = [
    ("stash", &["list", "show"]),
    ("worktree", &["", "list"]),
    ("remote", &["", "show", "get-url"]),
    ("submodule", &["", "status", "summary", "foreach"]),
    ("notes", &["", "list", "show"]),
    ("bisect", &["", "log", "view", "visualize"]),
    ("sparse-checkout", &["", "list"]),
    ("replace", &[""]),
];

pub fn commits(command: &Command) -> bool {
    effective(command).is_some_and(|(name, _)| listed(COMMITS, name))
}

pub fn changes_repository(command: &Command) -> bool {
    let Some((name, args)) = effective(command) else { return false };
    let next = args.subcommand().map_or("", |(word, _)| word);
    match name {
        "branch" | "tag" => changes_ref(args),
        "apply" => args.has(&["--cached", "--index"]) && !args.has(&["--check"]),
        "reflog" => listed("expire delete drop", next),
        "symbolic-ref" => args.operands().len() > 1 || args.has(&["-d", "--delete"]),
        _ => {
            listed(COMMITS, name)
                || listed(CHANGES, name)
                || LISTINGS.iter().any(|(own, listings)| *own == name && !listings.contains(&next))
        }
    }
}

/// The subcommand and its arguments, unless it only shows help or what it would do.
fn effective(command: &Command) -> Option<(&str, Args<'_>)> {
    let (name, args) = command.matches("git")?.subcommand()?;
    let with_messages = args.clone().with_values(&["-m", "--message"]);
    let only_shows = with_messages.has(&["--help", "--dry-run"])
        || args.words().first().is_some_and(|word| word.text == "-h")
        || (listed("add rm mv clean push prune", name) && args.has(&["-n"]));
    (!only_shows).then_some((name, args))
}

fn changes_ref(args: Args<'_>) -> bool {
    let args = args.with_values(&["--sort", "--format"]);
    let lists = ["-l", "--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at", "--verify"];
    args.has(&["-d", "-D", "--delete", "-u", "--set-upstream-to", "--unset-upstream", "--edit-description"])
        || !(args.operands().is_empty() || args.has(&lists))
}
