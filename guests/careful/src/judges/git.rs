//! Git commands that are harmless in a scratch clone or on disposable paths, and changes inside `.git`.

use tenter_sdk::path::join;

use super::{Case, as_found};

/// Passes a change to the files of a clone in a temp folder. A worktree there still shares its branches and stashes
/// with the project, so the rules for those name no judge.
pub fn outside_scratch(case: &Case<'_>) -> Vec<String> {
    let call = case.call();
    let names_another = call.is("git worktree") || call.has("--git-dir") || call.has("--work-tree");
    if !names_another && case.places.holds_temporary(&case.locate(&folder(case))) { Vec::new() } else { as_found(case) }
}

/// Also passes a call whose operands are all disposable.
pub fn lasting_paths(case: &Case<'_>) -> Vec<String> {
    let (call, folder) = (case.call(), folder(case));
    let is_disposable = |path| case.places.holds_disposable(&case.locate(&join(&folder, path)));
    if !call.operands.is_empty() && call.operand_texts().all(is_disposable) {
        Vec::new()
    } else {
        outside_scratch(case)
    }
}

fn folder(case: &Case<'_>) -> String {
    let folders = case.call().options.iter().filter(|option| option.global && option.name == "-C");
    folders.filter_map(|option| option.value.as_ref()).fold(String::new(), |folder, next| join(&folder, &next.text))
}

/// Passes a pattern or a tree that only might take in `.git`, which other rules judge.
pub fn inside_git(case: &Case<'_>) -> Vec<String> {
    let is_inside = case.touch().relative.as_deref().is_some_and(|path| path.starts_with(".git/"));
    if is_inside { as_found(case) } else { Vec::new() }
}
