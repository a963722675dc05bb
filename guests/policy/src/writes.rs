//! Whether a rule's words say that a command changes files. What is not listed gets the harness's usual prompt.

use rule_language::Pattern;
use tenter_sdk::prelude::*;

/// Commands that are run in order to write.
const WRITERS: &[&str] = &[
    "mkdir",
    "mkfifo",
    "touch",
    "cp",
    "ln",
    "install",
    "rsync",
    "scp",
    "tee",
    "sponge",
    "truncate",
    "chmod",
    "chown",
    "chgrp",
    "dos2unix",
    "unix2dos",
    "sd",
    "split",
    "zip",
    "unzip",
    "wget",
    "git clone",
    "git init",
    "git worktree add",
    "cargo fmt",
    "cargo fix",
    "rustfmt",
    "go fmt",
    "deno fmt",
    "dprint fmt",
    "ruff format",
    "black",
    "isort",
    "terraform fmt",
    "tofu fmt",
    "dart format",
    "zig fmt",
    "mix format",
    "stylua",
    "taplo fmt",
    "dotnet format",
    "cargo add",
    "cargo remove",
    "cargo update",
    "cargo new",
    "cargo init",
    "go get",
    "go mod tidy",
    "go mod init",
    "uv add",
    "uv remove",
    "uv lock",
    "uv init",
    "uv venv",
    "poetry add",
    "poetry remove",
    "poetry lock",
    "poetry update",
    "npm install",
    "npm i",
    "npm add",
    "npm uninstall",
    "npm update",
    "pnpm install",
    "pnpm i",
    "pnpm add",
    "pnpm remove",
    "pnpm update",
    "yarn add",
    "yarn remove",
    "yarn upgrade",
    "bun install",
    "bun add",
    "bun remove",
    "bun update",
    "pipenv install",
    "pipenv lock",
    "bundle add",
    "bundle update",
    "composer require",
    "composer update",
];
/// Commands that are run in order to delete or replace.
const DELETERS: &[&str] = &[
    "rm",
    "rmdir",
    "unlink",
    "shred",
    "rimraf",
    "trash",
    "mv",
    "rename",
    "patch",
    "gzip",
    "gunzip",
    "git rm",
    "git mv",
    "git clean",
    "git apply",
    "git checkout",
    "git switch",
    "git restore",
    "git stash",
    "git worktree remove",
    "git worktree move",
];
/// With one of these among its words, such a command only looks.
const LOOKING_WORDS: [&str; 5] = ["list", "show", "--check", "--dry-run", "--stat"];
/// Flags that say so for any program.
const EDITING_FLAGS: &[&str] = &["--fix", "--write", "--in-place", "--apply", "--autocorrect"];
const OUTPUT_FLAGS: &[&str] = &["--output", "--output-file", "--outDir", "--out-dir", "--outfile", "--junitxml"];
const DELETING_FLAGS: &[&str] = &["--delete", "-delete", "--hard"];
/// Programs, and the letters of their short flags that say so.
const SHORT_FLAGS: &[(&[&str], &str)] = &[
    (&["sed", "perl", "yq", "clang-format", "autopep8", "yapf", "autoflake"], "i"),
    (&["prettier", "gofmt", "goimports", "gofumpt", "shfmt", "codespell", "typos"], "w"),
    (&["curl"], "oO"),
    (&["sort", "go", "cc", "gcc", "g++", "clang", "clang++", "rustc", "pandoc"], "o"),
    (&["rubocop"], "aA"),
    (&["tar"], "cx"),
];

/// `also` are the flags that the rule demands beside those of its pattern.
fn only_looks(pattern: &Pattern, also: &[String]) -> bool {
    pattern.words.iter().chain(also).any(|word| LOOKING_WORDS.contains(&word.as_str()))
}

/// Whether the command adds a flag that turns the rule's look into an edit, even of files that the host cannot name.
pub fn turns_into_edit(command: &Command, pattern: &Pattern, also: &[String]) -> bool {
    let is_added = |flag: &str| {
        command.argv.iter().any(|word| word.text == flag) && !pattern.words.iter().chain(also).any(|word| word == flag)
    };
    only_looks(pattern, also) && EDITING_FLAGS.iter().copied().any(is_added)
}

pub fn is_named(touch: &Touch, command: &Command, pattern: &Pattern, also: &[String]) -> bool {
    let may_write = !only_looks(pattern, also);
    let starts_with = |commands: &[&str]| {
        commands.iter().any(|words| {
            let words = Vec::from_iter(words.split(' '));
            words[0] == command.program() && pattern.words.get(1..words.len()).is_some_and(|own| *own == words[1..])
        })
    };
    let mut named =
        pattern.words.iter().chain(also).map(|word| word.split('=').next().unwrap_or(word)).collect::<Vec<_>>();
    named.retain(|word| word.starts_with('-'));
    let has_flag = |flags: &[&str]| flags.iter().any(|flag| named.contains(flag));
    // Only the first letter is sure to be a flag: the rest may be a value, or a long name such as Go's `-mod`.
    let has_letter = |letters: &str| named.iter().any(|word| word[1..].starts_with(|it| letters.contains(it)));
    let is_own = |programs: &[&str]| programs.contains(&command.program());
    let is_spelled_out = command.argv.iter().map(|word| &word.text).eq(&pattern.words);
    let names_write = (may_write && starts_with(WRITERS))
        || has_flag(EDITING_FLAGS)
        || has_flag(OUTPUT_FLAGS)
        || SHORT_FLAGS.iter().any(|(programs, letters)| is_own(programs) && has_letter(letters));
    is_spelled_out
        || (may_write && starts_with(DELETERS))
        || has_flag(DELETING_FLAGS)
        || (touch.access != Access::Delete && names_write)
}
