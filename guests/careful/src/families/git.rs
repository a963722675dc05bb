//! Version control commands that drop work or rewrite shared history.

use common::words::listed;
use tenter_sdk::Args;
use tenter_sdk::path::join;

use crate::call::{Call, operands, with_values};
use crate::findings::Findings;
use crate::forms::{self, Forms};
use crate::places::{Places, has_file_extension};
use crate::rules::{
    BRANCH_DELETE, DISCARD_CHANGES, FORCE_PUSH, GIT_CLEAN, HARD_RESET, HISTORY_PURGE, REMOTE_DELETE, Rule, STASH_DROP,
};

/// `git checkout NAME` takes a branch or a file. These tables tell them apart without seeing the repository.
const BRANCH_PREFIXES: &str = "origin upstream refs tags feature feat fix bugfix hotfix chore release releases \
    refactor perf deps dependabot renovate upgrade update bump wip";
const PATHS: &str = ".* /* */ :* src src/* lib lib/* app/* apps/* packages/* crates/* pkg/* cmd/* internal/* \
    tests tests/* *Makefile *Dockerfile *Gemfile LICENSE";

const OTHER_SYSTEMS: &Forms = &[
    (DISCARD_CHANGES, &["hg revert -C|--no-backup !-n", "hg update|up|checkout|co -C|--clean", "svn revert"]),
    (GIT_CLEAN, &["hg purge|clean !-p|--print", "svn cleanup --remove-unversioned"]),
];

pub fn check(call: &Call, places: &Places, found: &mut Findings) {
    if !call.is("git") {
        return forms::check(OTHER_SYSTEMS, call, found);
    }
    let Some((subcommand, args)) = call.command.subcommand() else { return };
    let (global, rest) = call.words.split_at(call.words.len() - args.words().len());
    let folder = global.windows(2).find(|pair| pair[0] == "-C").map_or("", |pair| pair[1]);
    let is_disposable = |path: &str| places.argument_is_disposable(call, &join(folder, path));
    let is_in_scratch = || {
        let names_another = global.iter().any(|word| listed("--git-dir* --work-tree*", word));
        subcommand != "worktree" && !names_another && places.argument_is_temporary(call, folder)
    };
    let mut report = |rule| found.add_call(rule, call, &[&[subcommand], rest].concat());
    if subcommand == "push" {
        push(args).for_each(report);
    } else if let Some(rule) = local_loss(subcommand, args, &is_disposable) {
        // A worktree in a temp folder still shares its branches and stashes with the project.
        let is_of_files = [HARD_RESET, DISCARD_CHANGES, GIT_CLEAN].iter().any(|it| it.name == rule.name);
        if !(is_of_files && is_in_scratch()) {
            report(rule);
        }
    }
}

fn push(args: Args) -> impl Iterator<Item = &'static Rule> {
    let args = with_values(args, "-o --push-option --repo --receive-pack --exec");
    let has_refspec = |mark| operands(&args).iter().any(|refspec| refspec.len() > 1 && refspec.starts_with(mark));
    let forces = args.has(&["-f", "--force", "--mirror"]) || has_refspec('+');
    let deletes = args.has(&["-d", "--delete", "--prune"]) || has_refspec(':');
    let is_real = !args.has(&["-n"]);
    [(is_real && forces).then_some(FORCE_PUSH), (is_real && deletes).then_some(REMOTE_DELETE)].into_iter().flatten()
}

fn local_loss(subcommand: &str, args: Args, is_disposable: &dyn Fn(&str) -> bool) -> Option<&'static Rule> {
    let valued = match subcommand {
        "checkout" => "-b -B --orphan --conflict",
        "switch" => "-c -C --create --force-create --orphan",
        "restore" => "-s --source",
        "clean" => "-e --exclude",
        "stash" | "update-ref" => "-m --message",
        "gc" | "reflog" | "prune" => "--expire --expire-unreachable",
        _ => "",
    };
    let args = with_values(args, valued);
    let operands = operands(&args);
    let action = operands.first().copied().unwrap_or_default();
    let forced = args.has(&["-f", "--force"]);
    let only_disposable = |paths: &[&str]| !paths.is_empty() && paths.iter().all(|path| is_disposable(path));
    let (rule, applies) = match subcommand {
        "reset" => (HARD_RESET, args.has(&["--hard"])),
        "read-tree" => (HARD_RESET, args.has(&["--reset"]) && args.has(&["-u"]) && !args.has(&["-n"])),
        "checkout" => (DISCARD_CHANGES, forced || !chooses_changes(&args) && names_paths(&args)),
        "switch" => (DISCARD_CHANGES, forced || args.has(&["--discard-changes"])),
        "restore" => {
            let only_unstages = args.has(&["-S", "--staged"]) && !args.has(&["-W", "--worktree"]);
            (DISCARD_CHANGES, !args.words().is_empty() && !only_unstages && !chooses_changes(&args))
        }
        "rm" => {
            let takes_tree = args.has(&["-r"]) && !args.has(&["-n", "--cached"]);
            (DISCARD_CHANGES, forced && takes_tree && !only_disposable(&operands))
        }
        "checkout-index" => (DISCARD_CHANGES, forced && !args.has(&["--prefix"])),
        "submodule" => (DISCARD_CHANGES, forced && listed("deinit update", action)),
        "worktree" => (DISCARD_CHANGES, forced && action == "remove" && !only_disposable(&operands[1..])),
        "clean" => (GIT_CLEAN, forced && !args.has(&["-n", "-i", "--interactive"]) && !only_disposable(&operands)),
        "branch" => {
            let deletes_unmerged = args.has(&["-D"]) || forced && args.has(&["-d", "--delete"]);
            (BRANCH_DELETE, deletes_unmerged && !args.has(&["-r", "--remotes"]))
        }
        "update-ref" if action == "refs/stash" => (STASH_DROP, args.has(&["-d"])),
        "update-ref" => (BRANCH_DELETE, args.has(&["-d"]) && action.starts_with("refs/heads/")),
        "stash" => (STASH_DROP, listed("drop clear", action) && args.after_separator().is_none()),
        "reflog" => (HISTORY_PURGE, listed("expire delete drop", action) && !args.has(&["-n"])),
        "gc" => (HISTORY_PURGE, args.values(&["--prune"]).iter().any(|age| listed("now all", age))),
        "prune" => (HISTORY_PURGE, !args.has(&["-n"])),
        "filter-branch" | "filter-repo" => (HISTORY_PURGE, !args.has(&["--analyze", "--version"])),
        _ => return None,
    };
    applies.then_some(rule)
}

/// Picking hunks or a side of a conflict is editing, not discarding.
fn chooses_changes(args: &Args) -> bool {
    args.has(&["-p", "--patch", "--ours", "--theirs"])
}

fn names_paths(checkout: &Args) -> bool {
    if checkout.has(&["-b", "-B", "--orphan", "-t", "--track", "-d", "--detach"]) {
        return false;
    }
    match (checkout.after_separator(), &operands(checkout)[..]) {
        (Some(paths), _) => !paths.is_empty(),
        (None, []) => checkout.has(&["--pathspec-from-file"]),
        (None, [only]) => checkout.has(&["--pathspec-from-file"]) || looks_like_path(only),
        (None, _) => true,
    }
}

fn looks_like_path(name: &str) -> bool {
    if name.starts_with(['$', '`']) {
        return listed("*diff*--name-only* *ls-files*", name);
    }
    let has_branch_prefix = name.split_once('/').is_some_and(|(prefix, _)| listed(BRANCH_PREFIXES, prefix));
    name.contains('*') || name.contains("/.") || listed(PATHS, name) || has_file_extension(name) && !has_branch_prefix
}
