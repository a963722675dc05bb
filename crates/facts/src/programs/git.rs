//! What `git` does to working files. Changes to the repository itself are not listed, so they count as incomplete.

use super::args::Args;
use super::words::{as_pattern, base_name, everything_below, here, join, looks_like_file, or_here, part, within};
use super::{Effects, Run, copying, diffs};
use crate::Access::{self, Delete, Read, Write};
use crate::{Word, among};

const REPORTS: &str = "status rev-parse rev-list ls-files ls-tree ls-remote describe shortlog merge-base name-rev \
    for-each-ref show-ref show-branch check-ignore check-attr check-ref-format count-objects cherry range-diff \
    diff-tree diff-index diff-files whatchanged verify-commit verify-tag var version help fetch";

const GREP_VALUED: &str = "-e -f -A -B -C -m --max-depth --max-count --threads";
const GREP_LISTS: &str = "-l -L --name-only --files-with-matches --files-without-match";

pub fn effects(words: &[Word], stdin: Option<&str>) -> Effects {
    let (options, rest) = global_options(words);
    let Some((subcommand, words)) = rest.split_first() else { return Effects::known() };
    let effects = if words.first().is_some_and(|word| among("-h --help", &word.text)) {
        Effects::known()
    } else {
        subcommand_effects(&subcommand.text, words, stdin)
    };
    // These settings can name a program to run.
    let runs_more = options.values("-c").any(|setting| {
        let setting = setting.text.to_ascii_lowercase();
        ["fsmonitor", "external", "command", "textconv"].iter().any(|key| setting.contains(key))
    });
    Effects { chdir: folder(&options), ..effects.incomplete_if(runs_more) }
}

pub fn listed(words: &[Word]) -> Option<Vec<Word>> {
    let (options, rest) = global_options(words);
    let (subcommand, words) = rest.split_first().filter(|_| folder(&options).is_none())?;
    let paths = match subcommand.text.as_str() {
        "ls-files" => Args::parse(words, "-x -X --exclude --exclude-from").operands,
        "grep" => {
            Some(Args::parse(words, GREP_VALUED)).filter(|args| args.has(GREP_LISTS)).map(|args| grep_paths(&args))?
        }
        _ => return None,
    };
    let files = |path: Word| if path.glob || looks_like_file(&path) { path } else { everything_below(&path) };
    Some(or_here(&pathspecs(&paths)).into_iter().map(files).collect())
}

fn global_options(words: &[Word]) -> (Args, &[Word]) {
    Args::leading(words, "-C -c --git-dir --work-tree --namespace --config-env --attr-source")
}

fn folder(options: &Args) -> Option<Word> {
    options.values("-C --work-tree").fold(None, |folder, next| Some(within(folder.as_ref(), next)))
}

fn subcommand_effects(subcommand: &str, words: &[Word], stdin: Option<&str>) -> Effects {
    let parse = |valued| Args::parse(words, valued);
    match subcommand {
        _ if among(REPORTS, subcommand) => Effects::known(),
        "diff" | "show" | "log" | "blame" | "annotate" | "cat-file" => show(subcommand, words),
        "grep" => match parse(GREP_VALUED) {
            args if args.has(GREP_LISTS) || args.has("-q -c --quiet --count") => Effects::known(),
            args => on_paths(Read, &grep_paths(&args)).incomplete_if(args.has("-O --open-files-in-pager")),
        },
        "rm" | "mv" | "clean" if parse("-e").has("-n --dry-run") => Effects::known(),
        "rm" => match parse("") {
            args if args.has("--cached") => Effects::default(),
            args => Effects::known().with_trees(Delete, pathspecs(&args.operands), args.has("-r")),
        },
        "mv" => copying::local("mv", words),
        "clean" => on_paths(Delete, &or_here(&parse("-e --exclude").operands)),
        "checkout" | "switch" => checkout(subcommand, &parse("-b -B -c -C --orphan --create")),
        "restore" => match parse("-s --source") {
            args if args.has("-S --staged") && !args.has("-W --worktree") => Effects::default(),
            args => on_paths(Write, &args.operands).incomplete_if(args.operands.is_empty()),
        },
        "reset" if parse("").has("--hard --merge --keep") => on_paths(Write, &[here()]).incomplete_if(true),
        "stash" => stash(&parse("-m --message --output")),
        "apply" => diffs::git_apply(words, stdin),
        "config" => config(&parse("-f --file --type --default")),
        "clone" => clone(words),
        "init" => {
            let args = parse("-b --initial-branch --template --separate-git-dir --object-format");
            Effects::known().with_trees(Write, [within(args.operands.first(), &Word::literal(".git"))], true)
        }
        "worktree" => worktree(&parse("-b -B --reason")),
        "archive" => Effects::default().with(Write, parse("-o --output").values("-o --output")),
        "branch" | "tag" => {
            let args = parse("--contains --no-contains --merged --no-merged --points-at --sort --format");
            let changes = args.has("-d -D -m -M -c -C -f -u --delete --move --copy --set-upstream-to --unset-upstream");
            Effects::known().incomplete_if(changes || !(args.operands.is_empty() || args.has("-l --list")))
        }
        "submodule" | "bisect" | "rebase" if !started(subcommand, words).is_empty() => {
            Effects { runs: started(subcommand, words), ..Effects::default() }
        }
        "remote" | "submodule" | "notes" => Effects::known()
            .incomplete_if(!matches!(parse("").subcommand(), "" | "show" | "get-url" | "status" | "list")),
        "reflog" => Effects::known().incomplete_if(among("expire delete drop", parse("").subcommand())),
        "symbolic-ref" => Effects::known().incomplete_if(parse("").operands.len() > 1 || parse("").has("-d --delete")),
        _ => Effects::default(),
    }
}

/// The commands that git is told to run. Those of `submodule foreach` are taken to run here, for want of a list of
/// the submodules.
fn started(subcommand: &str, words: &[Word]) -> Vec<Run> {
    if subcommand == "rebase" {
        let args = Args::parse(words, "-x --exec --onto -s -X");
        return args.values("-x --exec").map(|script| Run::Script(script.text.clone())).collect();
    }
    let Some((verb, rest)) = Args::leading(words, "").1.split_first() else { return Vec::new() };
    match (verb.text.as_str(), Args::leading(rest, "").1) {
        ("foreach", [script]) => vec![Run::Script(script.text.clone())],
        ("foreach" | "run", argv @ [_, ..]) => vec![Run::Argv(argv.to_vec())],
        _ => Vec::new(),
    }
}

/// Git expands wildcards itself, and its `*` crosses folders. Exclusions such as `:!x` name nothing.
fn pathspecs(words: &[Word]) -> Vec<Word> {
    let pattern = |word: &Word| match word.text.as_str() {
        ":/" => Some(here()),
        text if text.starts_with(':') => None,
        text if text.starts_with('*') && !word.glob && !text.contains('/') => Some(join(&Word::pattern("**"), word)),
        _ => Some(as_pattern(word)),
    };
    words.iter().filter_map(pattern).collect()
}

fn on_paths(access: Access, paths: &[Word]) -> Effects {
    pathspecs(paths)
        .iter()
        .fold(Effects::known(), |effects, path| effects.with_trees(access, [path], !looks_like_file(path)))
}

/// The operands from `first` on that are paths and not revisions: those after `--`, or else those that look it.
fn paths(args: &Args, first: usize) -> Vec<Word> {
    let is_path = |word: &&Word| {
        let text = &word.text;
        let is_range = text.contains("..") && !text.contains("../") && text != "..";
        let is_revision = is_range || text.contains([':', '^']) || text.contains("@{") || text.starts_with("origin/");
        !is_revision && (word.glob || text.starts_with(['.', '/']) || text.ends_with('/') || looks_like_file(word))
    };
    match args.separator {
        Some(before) => args.operands_from(before.max(first)).to_vec(),
        None => args.operands_from(first).iter().filter(is_path).cloned().collect(),
    }
}

fn grep_paths(args: &Args) -> Vec<Word> {
    paths(args, usize::from(!args.has("-e -f")))
}

fn show(subcommand: &str, words: &[Word]) -> Effects {
    let valued = "-n -S -G -L -U? -O --grep --author --committer --since --until --after --before --max-count --output";
    let args = Args::parse(words, valued);
    let asks_for_patch = args.has("-p -u -U --patch") && subcommand != "cat-file";
    let summarises = args
        .has("--stat --numstat --shortstat --name-only --name-status --quiet --no-patch --summary --raw")
        || (args.has("-s -e -t") && !among("blame annotate", subcommand));
    let effects = Effects::known().with(Write, args.values("--output"));
    if !asks_for_patch && (summarises || subcommand == "log") {
        return effects;
    }
    let blob = |word: &Word| word.text.rsplit_once(':').map(|(_, path)| part(word, path));
    let revisions = &args.operands[..args.separator.unwrap_or(args.operands.len())];
    let paths = if args.has("--no-index") { args.operands.clone() } else { paths(&args, 0) };
    effects
        .with(Read, revisions.iter().filter(|word| !word.text.starts_with(":!")).filter_map(blob))
        .and(on_paths(Read, &paths))
}

/// Which files a change of branch rewrites is not known.
fn checkout(subcommand: &str, args: &Args) -> Effects {
    let mut files = Vec::new();
    if subcommand == "checkout" && !args.has("-b -B --orphan -t --track --detach") {
        files = paths(args, 0);
        if args.separator.is_none() && args.operands.len() > 1 {
            files = args.operands_from(usize::from(files.first() != args.operands.first())).to_vec();
        }
    }
    if files.is_empty() {
        let discards = args.has("-f --force --discard-changes");
        return Effects::default().with_trees(Write, discards.then(here), true);
    }
    on_paths(Write, &files)
}

fn stash(args: &Args) -> Effects {
    let paths = match args.subcommand() {
        _ if args.separator == Some(0) => &args.operands[..],
        "list" | "show" => return Effects::known().with(Write, args.values("--output")),
        "push" => args.operands_from(1),
        "" | "save" | "pop" | "apply" | "branch" => &[],
        _ => return Effects::default(),
    };
    on_paths(Write, &or_here(paths)).incomplete_if(true)
}

fn config(args: &Args) -> Effects {
    let changes = args.has("--add --unset --unset-all --replace-all --remove-section --rename-section -e --edit")
        || among("set unset edit remove-section rename-section", args.subcommand());
    let reports =
        args.has("--get --get-all --get-regexp --get-urlmatch -l --list") || among("get list", args.subcommand());
    let named = args.value("-f --file");
    if !changes && (reports || args.operands.len() < 2) {
        return Effects::known().with(Read, named);
    }
    let usual = match (args.has("--global"), args.has("--system")) {
        (true, _) => "~/.gitconfig",
        (_, true) => "/etc/gitconfig",
        _ => ".git/config",
    };
    Effects::known().with(Write, [named.unwrap_or(&Word::literal(usual))])
}

fn clone(words: &[Word]) -> Effects {
    let valued =
        "-b -o -c -j -u --branch --origin --config --jobs --depth --filter --reference --template --shallow-since";
    let args = Args::parse(words, valued);
    let named_after = |url: &Word| {
        let name = base_name(url);
        part(&name, name.text.rsplit(':').next().unwrap_or_default().trim_end_matches(".git"))
    };
    let folder = args.operands.get(1).cloned().or_else(|| args.operands.first().map(named_after));
    Effects::known().with_trees(Write, folder, true)
}

fn worktree(args: &Args) -> Effects {
    let (first, second) = (args.operands.get(1), args.operands.get(2));
    match args.subcommand() {
        "list" => Effects::known(),
        "add" => Effects::default().with_trees(Write, first, true),
        "remove" => Effects::default().with_trees(Delete, first, true),
        "move" => Effects::default().with_trees(Delete, first, true).with_trees(Write, second, true),
        _ => Effects::default(),
    }
}
