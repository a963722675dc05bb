//! What a git command does to the repository, which no list of touched files shows.

use tenter_sdk::prelude::*;

const COMMITS: [&str; 9] =
    ["add", "commit", "commit-tree", "merge", "cherry-pick", "revert", "am", "rebase", "update-index"];

pub fn commits(call: &Invocation) -> bool {
    changes_repository(call) && call.subcommand.first().is_some_and(|name| COMMITS.contains(&name.as_str()))
}

pub fn changes_repository(call: &Invocation) -> bool {
    call.program == "git" && call.has_effect("repository") && !call.dry_run
}
