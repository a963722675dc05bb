//! What `git` does to working files, and the programs that it is told to run.

use tenter_catalogue::{Effect, Role};
use tenter_core::paths::windows::has_drive;

use super::words::{as_pattern, base_name, everything_below, here, join, looks_like_file, or_here, part, within};
use super::{Effects, Run};
use crate::Access::{self, Delete, Read, Write};
use crate::{Invocation, Word};

/// `git checkout NAME` takes a branch or a file. These tables tell them apart without asking the repository.
const BRANCH_PREFIXES: &[&str] = &[
    "origin",
    "upstream",
    "refs",
    "tags",
    "feature",
    "feat",
    "fix",
    "bugfix",
    "hotfix",
    "chore",
    "release",
    "releases",
    "refactor",
    "perf",
    "deps",
    "dependabot",
    "renovate",
    "upgrade",
    "update",
    "bump",
    "wip",
];
const SOURCE_FOLDERS: &[&str] = &["src", "lib", "tests"];
/// A branch may have one of these names, but hardly lies below it.
const PACKAGE_FOLDERS: &[&str] = &["app", "apps", "packages", "crates", "pkg", "cmd", "internal"];
const PLAIN_FILES: &[&str] = &["Makefile", "Dockerfile", "Gemfile", "LICENSE"];

const SUMMARIES: &[&str] = &[
    "--stat",
    "--numstat",
    "--shortstat",
    "--name-only",
    "--name-status",
    "--quiet",
    "--no-patch",
    "--summary",
    "--raw",
    "-e",
    "-t",
    "-s",
];

pub fn listed(call: &Invocation) -> Option<Vec<Word>> {
    let paths = match call.subcommand() {
        _ if call.has_role(Role::Chdir) => return None,
        "ls-files" => call.operands.clone(),
        _ if call.has_any(&["--files-with-matches", "--files-without-match"]) => grep_paths(call),
        _ => return None,
    };
    let files = |path: Word| if path.glob || looks_like_file(&path) { path } else { everything_below(&path) };
    Some(or_here(&pathspecs(&paths)).into_iter().map(files).collect())
}

pub fn grep(call: &Invocation) -> Effects {
    on_paths(Read, &grep_paths(call))
}

/// The subcommands whose operands are paths that they change.
pub fn paths(call: &Invocation) -> Effects {
    match call.subcommand() {
        "rm" => Effects::none().with_trees(Delete, pathspecs(&call.operands), call.has("-r")),
        "clean" => on_paths(Delete, &or_here(&call.operands)),
        "restore" if call.has("--staged") && !call.has("--worktree") => Effects::none(),
        "restore" => on_paths(Write, &call.operands).also_if(call.operands.is_empty(), Effect::Write),
        "reset" if !call.has_any(&["--hard", "--merge", "--keep"]) => Effects::none(),
        "stash" | "push" => on_paths(Write, &or_here(&call.operands)),
        _ => on_paths(Write, &[here()]),
    }
}

/// `submodule foreach` and `bisect run`. The former is taken to run here, for want of a list of the submodules.
pub fn run(call: &Invocation) -> Effects {
    match &call.words[call.parsed.rest..] {
        [] => Effects::none(),
        [script] if call.subcommand() == "foreach" => Effects::none().running([Run::Script(script.text.clone())]),
        argv => Effects::none().running([Run::Argv(argv.to_vec())]),
    }
}

/// Git expands wildcards itself, and its `*` crosses folders. Exclusions such as `:!x` name nothing.
fn pathspecs(words: &[Word]) -> Vec<Word> {
    let pattern = |word: &Word| match word.text.as_str() {
        ":/" => Some(here()),
        text if text.starts_with(":/") => Some(as_pattern(&part(word, &text[2..]))),
        text if text.starts_with(':') => None,
        text if text.starts_with('*') && !word.glob && !text.contains('/') => Some(join(&Word::pattern("**"), word)),
        _ => Some(as_pattern(word)),
    };
    words.iter().filter_map(pattern).collect()
}

fn on_paths(access: Access, paths: &[Word]) -> Effects {
    let paths = pathspecs(paths);
    paths.iter().fold(Effects::none(), |effects, path| effects.with_trees(access, [path], !looks_like_file(path)))
}

/// The operands from `first` on that are paths and not revisions: those after `--`, or else those that look it.
fn path_operands(call: &Invocation, first: usize) -> Vec<Word> {
    match call.parsed.separator {
        Some(before) => call.operands_from(before.max(first)).to_vec(),
        None => call.operands_from(first).iter().filter(|word| looks_like_path(word)).cloned().collect(),
    }
}

fn looks_like_path(word: &Word) -> bool {
    let text = word.text.as_str();
    if text.starts_with(['$', '`']) {
        return text.contains("--name-only") || text.contains("ls-files") || looks_like_file(word);
    }
    let is_range = text.contains("..") && !text.contains("../") && text != "..";
    if is_range || text.contains([':', '^']) || text.contains("@{") {
        return text.starts_with(":/") || has_drive(text);
    }
    let (first, is_nested) = text.split_once('/').map_or((text, false), |(first, _)| (first, true));
    text.starts_with(['.', '/'])
        || text.ends_with('/')
        || text.contains('*')
        || text.contains("/.")
        || SOURCE_FOLDERS.contains(&first)
        || (is_nested && PACKAGE_FOLDERS.contains(&first))
        || PLAIN_FILES.iter().any(|name| text.ends_with(name))
        || (looks_like_file(word) && !(is_nested && BRANCH_PREFIXES.contains(&first)))
}

fn grep_paths(call: &Invocation) -> Vec<Word> {
    path_operands(call, usize::from(!call.has_role(Role::GivesScript)))
}

pub fn show(call: &Invocation) -> Effects {
    let subcommand = call.subcommand();
    let asks_for_patch = call.has_any(&["--patch", "--unified"]);
    let summarises = call.has_any(SUMMARIES) && !matches!(subcommand, "blame" | "annotate");
    if !asks_for_patch && (summarises || subcommand == "log") {
        return Effects::none();
    }
    let blob = |word: &Word| word.text.rsplit_once(':').map(|(_, path)| part(word, path));
    let revisions = &call.operands[..call.parsed.separator.unwrap_or(call.operands.len())];
    let paths = if call.has("--no-index") { call.operands.clone() } else { path_operands(call, 0) };
    Effects::of(Effect::Read)
        .with(Read, revisions.iter().filter(|word| !word.text.starts_with(":!")).filter_map(blob))
        .and(on_paths(Read, &paths))
}

/// Where a call has no `--`, puts one before the operands of `git checkout` that are paths.
pub fn mark_checkout_paths(call: &mut Invocation) {
    let picks_branch = call.has_any(&["-b", "-B", "--orphan", "--track", "--detach"]);
    if call.program != "git" || call.subcommand() != "checkout" || call.parsed.separator.is_some() || picks_branch {
        return;
    }
    call.parsed.separator = match &call.operands[..] {
        [first, ..] if looks_like_path(first) => Some(0),
        [_, _, ..] => Some(1),
        _ => None,
    };
}

pub fn checkout(call: &Invocation) -> Effects {
    let mut files = Vec::new();
    if let ("checkout", Some(before)) = (call.subcommand(), call.parsed.separator) {
        files = call.operands_from(before).to_vec();
    }
    if files.is_empty() && call.has_any(&["--force", "--discard-changes"]) {
        files.push(here());
    }
    // Which files a change of branch rewrites is not known.
    on_paths(Write, &files).also_if(files.is_empty(), Effect::Write)
}

pub fn config(call: &Invocation) -> Effects {
    let verb = call.operands.first().map_or("", |word| &word.text);
    let changes = call.has_any(&[
        "--add",
        "--unset",
        "--unset-all",
        "--replace-all",
        "--remove-section",
        "--rename-section",
        "--edit",
    ]) || matches!(verb, "set" | "unset" | "edit" | "remove-section" | "rename-section");
    let reports = call.has_any(&["--get", "--get-all", "--get-regexp", "--get-urlmatch", "--list"])
        || matches!(verb, "get" | "list");
    let named = call.value("--file");
    if !changes && (reports || call.operands.len() < 2) {
        return Effects::none().with(Read, named);
    }
    let usual = match (call.has("--global"), call.has("--system")) {
        (true, _) => "~/.gitconfig",
        (_, true) => "/etc/gitconfig",
        _ => ".git/config",
    };
    Effects::none().with(Write, [named.unwrap_or_else(|| Word::literal(usual))])
}

pub fn init(call: &Invocation) -> Effects {
    Effects::none().with_trees(Write, [within(call.operands.first(), &Word::literal(".git"))], true)
}

pub fn clone(call: &Invocation) -> Effects {
    let named_after = |url: &Word| {
        let name = base_name(url);
        part(&name, name.text.rsplit(':').next().unwrap_or_default().trim_end_matches(".git"))
    };
    let folder = call.operands.get(1).cloned().or_else(|| call.operands.first().map(named_after));
    Effects::none().with_trees(Write, folder, true)
}

pub fn worktree(call: &Invocation) -> Effects {
    let (first, second) = (call.operands.first(), call.operands.get(1));
    match call.subcommand() {
        "add" => Effects::none().with_trees(Write, first, true),
        "remove" => Effects::none().with_trees(Delete, first, true),
        _ => Effects::none().with_trees(Delete, first, true).surviving().with_trees(Write, second, true),
    }
}
