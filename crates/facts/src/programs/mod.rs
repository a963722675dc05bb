//! What common programs read, write and delete. Knows their arguments, and nothing of shell syntax.
//!
//! A read is of contents that the program prints, copies or sends. Counting lines, hashing, and using a key to log in
//! are not reads. A path that starts with `~/` counts from the home folder.

mod archives;
mod args;
mod awk;
mod copying;
mod databases;
mod delimited;
mod diffs;
mod editing;
mod effects;
mod fd;
mod find;
mod formatters;
mod generators;
mod git;
mod harmless;
mod inline;
mod network;
mod packages;
mod search;
mod sed;
mod simple;
#[cfg(test)]
mod tests;
mod words;

pub use effects::{Effects, Run};
pub use inline::python;

use crate::{Word, among};
use args::Args;

/// GNU programs that macOS and the BSDs install with a `g` in front.
const GNU: &str = "awk base64 cat chgrp chmod chown cp cut date dd diff du echo egrep fgrep find grep head install ln \
    ls mkdir mv od patch printf readlink realpath rm rmdir sed shred sort stat tac tail tar tee touch tr truncate uniq \
    unlink wc";

/// What one program does, once its wrappers are taken off. `stdin` is the text that it is known to get.
pub fn effects(argv: &[Word], stdin: Option<&str>) -> Effects {
    let Some((name, words)) = program(argv) else { return Effects::default() };
    let Some(effects) = known_effects(&name, words, stdin) else { return Effects::default() };
    let asks_about_itself = matches!(words, [only] if among("--help --version", &only.text));
    let effects = if asks_about_itself { Effects::known() } else { effects };
    // The project's own `bin/test` may be anything.
    effects.incomplete_if(argv[0].text.contains('/') && !words::is_absolute(&argv[0].text))
}

/// The paths that a program prints, as patterns, if it is one that lists paths.
pub fn listed_paths(argv: &[Word]) -> Option<Vec<Word>> {
    let (name, words) = program(argv)?;
    match name.as_str() {
        "find" => find::listed(words),
        "fd" | "fdfind" => fd::listed(words),
        "git" => git::listed(words),
        "ls" => listed_by_ls(words),
        name => search::listed(name, words),
    }
}

fn known_effects(name: &str, words: &[Word], stdin: Option<&str>) -> Option<Effects> {
    Some(match name {
        "cp" | "mv" | "ln" | "install" => copying::local(name, words),
        "rsync" => copying::rsync(words),
        "scp" => copying::scp(words),
        "dd" => copying::dd(words),
        "chmod" | "chown" | "chgrp" => editing::permissions(words),
        "sed" => sed::effects(words),
        "awk" | "mawk" | "nawk" => awk::effects(words),
        "jq" | "gojq" | "jaq" => editing::jq(words),
        "yq" => editing::yq(words),
        "find" => find::effects(words),
        "fd" | "fdfind" => fd::effects(words),
        "git" => git::effects(words, stdin),
        "patch" => diffs::patch(words, stdin),
        "apply_patch" | "applypatch" | "apply-patch" => diffs::apply_patch(words, stdin),
        "sqlite3" | "duckdb" => databases::file_client(words, stdin),
        "curl" => network::curl(words),
        "wget" => network::wget(words),
        "openssl" => network::openssl(words),
        "ssh-keygen" => network::ssh_keygen(words),
        _ => {
            return harmless::effects(name, words)
                .or_else(|| simple::effects(name, words, stdin))
                .or_else(|| search::effects(name, words, stdin))
                .or_else(|| archives::effects(name, words))
                .or_else(|| formatters::effects(name, words))
                .or_else(|| generators::effects(name, words))
                .or_else(|| inline::effects(name, words, stdin))
                .or_else(|| copying::cloud(name, words))
                .or_else(|| packages::effects(name, words));
        }
    })
}

/// The program's plain name and its arguments. None for a script such as `./install`, which only shares a name.
fn program(argv: &[Word]) -> Option<(String, &[Word])> {
    let (first, words) = argv.split_first()?;
    let path = first.text.to_ascii_lowercase();
    let name = match path.rsplit_once(['/', '\\']) {
        Some((folder, name)) if words::is_absolute(&path) || folder.ends_with("bin") => name,
        Some(_) => return None,
        None => &path,
    };
    let name = name.strip_suffix(".exe").unwrap_or(name);
    let name = name.strip_prefix('g').filter(|plain| among(GNU, plain)).unwrap_or(name);
    Some((name.to_owned(), words))
}

fn listed_by_ls(words: &[Word]) -> Option<Vec<Word>> {
    let args = Args::parse(words, "-I -w --ignore");
    if args.has("-l -g -o -n -R") {
        return None;
    }
    if args.operands.is_empty() {
        return Some(vec![Word::pattern("*")]);
    }
    // The names within a folder are printed without it, so they are not paths from here.
    let printed_whole = |path: &Word| args.has("-d --directory") || path.glob || words::looks_like_file(path);
    args.operands.iter().all(printed_whole).then(|| args.operands.clone())
}
