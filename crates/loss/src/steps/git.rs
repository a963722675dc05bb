//! What each git command can destroy.

use std::path::{Path, PathBuf};

use tenter_catalogue::{Effect, Role};
use tenter_core::paths;
use tenter_facts::{Command, Facts, Invocation, Word};

use super::{Deed, Discard, GitDeed, Revision, invocation};

const OTHER_REPOSITORY: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];
/// Others build on these, whatever holds their commits.
const SHARED_BRANCHES: [&str; 4] = ["main", "master", "develop", "trunk"];
const UNKNOWN_WORD: &str = "part of the command is known only when it runs";

pub fn deeds<'a>(call: &Invocation, facts: &Facts) -> Vec<Deed<'a>> {
    let command = &facts.commands[call.command as usize];
    let (deeds, doubt) = match call.program.as_str() {
        "git" => (of_git(call, command, facts), doubt(call, command)),
        "tar" if call.has("--extract") => (unpacked_archive(call, command, facts), None),
        _ => return Vec::new(),
    };
    if deeds.is_empty() {
        return Vec::new();
    }
    let Some(folder) = folder(call, command) else { return vec![Deed::Unknown("its folder cannot be known")] };
    deeds.into_iter().map(|deed| Deed::Git(folder.clone(), deed)).chain(doubt.map(Deed::Unknown)).collect()
}

/// Where the program runs, after its own options have moved it.
pub fn folder(call: &Invocation, command: &Command) -> Option<PathBuf> {
    let is_other = command.env.iter().any(|(name, _)| OTHER_REPOSITORY.contains(&name.as_str()));
    let moves = call.role_values(Role::Chdir).into_iter().chain(call.values("--directory"));
    let moves = Vec::from_iter(moves);
    if is_other || call.has_any(&["--git-dir", "--work-tree"]) || moves.iter().any(|it| !it.literal || it.glob) {
        return None;
    }
    let folder = moves.iter().fold(PathBuf::from(command.cwd.as_ref()?), |folder, next| folder.join(&next.text));
    Some(paths::resolve(&folder))
}

/// Why the deeds may not be all.
fn doubt(call: &Invocation, command: &Command) -> Option<&'static str> {
    let has = |start: &str| call.parsed.options.iter().any(|option| option.name.starts_with(start));
    let is_shared = |word: &Word| SHARED_BRANCHES.contains(&branch_name(&word.text));
    if call.words.iter().any(|word| !word.literal) || has("--pathspec-from") || has("--stdin") {
        Some(UNKNOWN_WORD)
    } else if has("--recurse") || command.wrappers.iter().any(|wrapper| wrapper == "git") {
        Some("it reaches into submodules")
    } else if call.subcommand() == "push" && (has("--prune") || call.operands.iter().any(is_shared)) {
        Some("others may rely on what it deletes")
    } else {
        None
    }
}

fn of_git(call: &Invocation, command: &Command, facts: &Facts) -> Vec<GitDeed> {
    let subcommands = Vec::from_iter(call.subcommands());
    let operands = Vec::from_iter(call.operands.iter().map(|word| word.text.clone()));
    let first = operands.first().map(String::as_str);
    let is_forced = call.has("--force");
    let everything = |from| Discard { from, working_files: true, index: true, ..Discard::default() };
    // Picking hunks or a side of a conflict is editing.
    if call.has_any(&["--patch", "--ours", "--theirs", "--interactive"]) {
        return Vec::new();
    }
    let discard = match subcommands[..] {
        ["reset"] if call.has("--hard") => everything(revision(first)),
        ["reset"] if call.has_any(&["--soft", "--keep", "--merge"]) => return moved_head(call, first),
        ["reset"] => {
            // A revision among the pathspecs matches no file.
            let has_paths = operands.len() > 1 || names_files(call, command);
            let pathspecs = if has_paths { operands.clone() } else { Vec::new() };
            Discard { pathspecs, index: true, ..Discard::default() }
        }
        ["read-tree"] if call.has("--reset") && call.has("-u") => everything(revision(first)),
        ["checkout" | "switch"] => return checkout(call, command, operands),
        ["restore"] => Discard {
            from: revision(call.value("--source").as_ref().map(|source| source.text.as_str())),
            working_files: call.has("--worktree") || !call.has("--staged"),
            index: call.has("--staged"),
            pathspecs: operands.clone(),
            overlays: false,
        },
        ["checkout-index"] if is_forced && !call.has("--prefix") => {
            let pathspecs = if call.has("--all") { vec![".".into()] } else { operands.clone() };
            Discard { pathspecs, working_files: true, ..Discard::default() }
        }
        ["rm"] if is_forced => {
            Discard { pathspecs: operands.clone(), working_files: !call.has("--cached"), ..everything(Revision::Usual) }
        }
        ["apply"] if call.has("--reverse") && !call.has("--cached") => return reversed_diff(command, facts),
        ["clean"] if is_forced => return vec![GitDeed::Clean(clean_words(call))],
        ["stash", "drop"] => return vec![GitDeed::DropStash(Some(first.map_or(0, stash_number)))],
        ["stash", "clear"] => return vec![GitDeed::DropStash(None)],
        _ => return of_refs(call, &operands),
    };
    [GitDeed::Discard(discard)].into_iter().chain(moved_head(call, first)).collect()
}

/// The other ways to reset a branch leave its files as they are.
fn moved_head(call: &Invocation, to: Option<&str>) -> Vec<GitDeed> {
    let drops_commits = call.subcommand() == "reset" && call.has_any(&["--hard", "--keep", "--merge"]);
    Vec::from_iter(to.filter(|to| drops_commits && *to != "HEAD").map(|to| moved("HEAD".into(), Some(to))))
}

fn checkout(call: &Invocation, command: &Command, operands: Vec<String>) -> Vec<GitDeed> {
    let first = operands.first().map(String::as_str);
    let reset = call.value("-B").or(call.value("--force-create"));
    let makes_branch = reset.is_some() || call.has_any(&["-b", "--orphan", "--detach", "--track"]);
    let mut deeds =
        Vec::from_iter(reset.map(|name| moved(format!("refs/heads/{}", name.text), first.or(Some("HEAD")))));
    let is_forced = call.has_any(&["--force", "--discard-changes"]);
    let whole = Discard { working_files: true, index: true, ..Discard::default() };
    let before = if has_separator(call) { call.parsed.separator } else { None };
    let discard = match before {
        _ if call.subcommand() == "switch" || makes_branch => None,
        _ if call.has("--pathspec-from-file") => Some(Discard::default()),
        Some(before) if before == operands.len() => None,
        Some(0) => Some(Discard { pathspecs: operands.clone(), index: false, ..whole }),
        Some(before) => {
            let from = Revision::Named(operands[0].clone());
            Some(Discard { pathspecs: operands[before..].to_vec(), from, overlays: true, ..whole })
        }
        None if operands.len() > 1 || names_files(call, command) => {
            Some(Discard { pathspecs: operands.clone(), from: Revision::FirstWord, overlays: !is_forced, ..whole })
        }
        None => None,
    };
    let forced = || Discard { from: revision(first), working_files: true, index: true, ..Discard::default() };
    deeds.extend(discard.or_else(|| is_forced.then(forced)).map(GitDeed::Discard));
    deeds
}

/// Whether a lone operand could be a path, and not only a revision.
fn names_files(call: &Invocation, command: &Command) -> bool {
    let exists = |word: &Word| folder(call, command).is_some_and(|it| it.join(&word.text).symlink_metadata().is_ok());
    let is_pattern = |word: &Word| word.text.starts_with(':') || word.text.contains(['*', '?', '[']);
    call.parsed.separator.is_some() || call.operands.iter().any(|word| is_pattern(word) || exists(word))
}

/// The facts supply one where `git checkout` looks as if it were given paths.
fn has_separator(call: &Invocation) -> bool {
    call.words.iter().any(|word| word.text == "--")
}

fn of_refs(call: &Invocation, operands: &[String]) -> Vec<GitDeed> {
    let deleted = |folder: &str| operands.iter().map(|name| moved(format!("{folder}/{name}"), None)).collect();
    let is_forced = call.has("--force");
    let branch = |name: &str| format!("refs/heads/{name}");
    let overwrites = call.has_any(&["-M", "-C"]) || (is_forced && call.has_any(&["--move", "--copy"]));
    match (call.subcommand(), operands) {
        ("branch", _) if call.has("--remotes") => Vec::new(),
        ("branch", _) if call.has("-D") || (is_forced && call.has("--delete")) => deleted("refs/heads"),
        ("branch", [name]) if overwrites || is_forced => vec![moved(branch(name), Some("HEAD"))],
        ("branch", [from, name]) if overwrites => vec![moved(branch(name), Some(from))],
        ("branch", [name, to]) if is_forced => vec![moved(branch(name), Some(to))],
        ("tag", _) if call.has("--delete") => deleted("refs/tags"),
        ("update-ref", [name, ..]) if call.has("-d") && name == "refs/stash" => vec![GitDeed::DropStash(None)],
        ("update-ref", [name, ..]) if call.has("-d") => vec![moved(name.clone(), None)],
        ("update-ref", [name, to, ..]) => vec![moved(name.clone(), Some(to))],
        ("push", [remote, names @ ..]) => {
            let deleted = names.iter().filter(|name| call.has("--delete") || name.starts_with(':'));
            deleted.map(|name| moved(format!("refs/remotes/{remote}/{}", branch_name(name)), None)).collect()
        }
        _ => Vec::new(),
    }
}

fn branch_name(refspec: &str) -> &str {
    refspec.trim_start_matches(':').trim_start_matches("refs/heads/")
}

fn moved(name: String, to: Option<&str>) -> GitDeed {
    GitDeed::MoveRef { name, to: to.map(plain_revision) }
}

fn revision(word: Option<&str>) -> Revision {
    word.filter(|word| *word != "HEAD").map_or(Revision::Usual, |word| Revision::Named(plain_revision(word)))
}

/// One that git cannot take for an option. A lone dash is the branch before this one.
fn plain_revision(word: &str) -> String {
    if word.starts_with('-') { "@{-1}".to_owned() } else { word.to_owned() }
}

/// A word that is no plain number gives one that no stash has.
fn stash_number(word: &str) -> usize {
    let number = word.trim_start_matches("refs/").trim_start_matches("stash@{").trim_end_matches('}');
    number.parse().unwrap_or(usize::MAX)
}

fn clean_words(call: &Invocation) -> Vec<String> {
    let mut words = vec!["-c".to_owned(), "core.quotePath=false".into(), "clean".into(), "--dry-run".into()];
    for option in call.parsed.options.iter().filter(|option| !option.global) {
        match (&*option.name, call.value_of(option)) {
            // A second `--force` takes the repositories inside this one too.
            (name @ ("--force" | "-d" | "-x" | "-X"), _) => words.push(name.to_owned()),
            ("--exclude", Some(pattern)) => words.push(format!("--exclude={}", pattern.text)),
            _ => {}
        }
    }
    words.push("--".into());
    words.extend(call.operands.iter().map(|word| word.text.clone()));
    words
}

/// The git command of this name whose output the command reads.
fn feeder<'a>(command: &Command, facts: &'a Facts, subcommand: &str) -> Option<&'a Invocation> {
    let mut feeders = command.fed_by.iter().filter_map(|index| invocation(facts, Some(*index)));
    // One whose output is saved in a file leaves a copy of what it prints.
    feeders.find(|call| call.program == "git" && call.subcommand() == subcommand && !call.effects.has(Effect::Write))
}

/// `git diff | git apply -R`.
fn reversed_diff(command: &Command, facts: &Facts) -> Vec<GitDeed> {
    let Some(diff) = feeder(command, facts, "diff").filter(|diff| !diff.has("--cached")) else { return Vec::new() };
    let paths = diff.operands_from(diff.parsed.separator.unwrap_or(0)).iter().map(|word| word.text.clone());
    let pathspecs = paths.filter(|path| command.cwd.as_ref().is_some_and(|cwd| Path::new(cwd).join(path).exists()));
    vec![GitDeed::Discard(Discard { pathspecs: pathspecs.collect(), working_files: true, ..Discard::default() })]
}

/// `git archive HEAD | tar -x`, where it lands on the checkout that it comes from.
fn unpacked_archive(tar: &Invocation, command: &Command, facts: &Facts) -> Vec<GitDeed> {
    let Some(archive) = feeder(command, facts, "archive") else { return Vec::new() };
    let lands_here = folder(tar, command) == folder(archive, command);
    let Some((from, paths)) = archive.operands.split_first().filter(|_| lands_here && !archive.has("--prefix")) else {
        return Vec::new();
    };
    let pathspecs = paths.iter().map(|word| word.text.clone()).collect();
    let from = Revision::Named(plain_revision(&from.text));
    vec![GitDeed::Discard(Discard { pathspecs, from, working_files: true, index: false, overlays: true })]
}
