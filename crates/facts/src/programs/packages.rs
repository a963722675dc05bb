//! Package managers. Only their changes to the manifest and its lock file are known.

use super::args::{Args, after};
use super::words::within;
use super::{Effects, formatters, generators, simple};
use crate::Access::Write;
use crate::{Word, among};

struct Manager {
    name: &'static str,
    files: &'static str,
    /// Subcommands that change the files when given an operand, such as a package.
    with_operand: &'static str,
    /// Subcommands that change them in any case.
    always: &'static str,
}

const NODE_CHANGES: &str = "install, i, add, uninstall, remove, rm, un, version, pkg set, pkg delete";

const MANAGERS: &[Manager] = &[
    Manager {
        name: "npm",
        files: "package.json package-lock.json",
        with_operand: NODE_CHANGES,
        always: "init, update, audit fix",
    },
    Manager {
        name: "pnpm",
        files: "package.json pnpm-lock.yaml",
        with_operand: NODE_CHANGES,
        always: "init, update, up",
    },
    Manager { name: "yarn", files: "package.json yarn.lock", with_operand: "add, remove", always: "init, upgrade, up" },
    Manager { name: "bun", files: "package.json bun.lock", with_operand: NODE_CHANGES, always: "init, update" },
    Manager { name: "cargo", files: "Cargo.toml Cargo.lock", with_operand: "add, remove, rm", always: "update" },
    Manager { name: "uv", files: "pyproject.toml uv.lock", with_operand: "add, remove", always: "lock" },
    Manager {
        name: "poetry",
        files: "pyproject.toml poetry.lock",
        with_operand: "add, remove",
        always: "lock, update",
    },
    Manager {
        name: "pipenv",
        files: "Pipfile Pipfile.lock",
        with_operand: "install, uninstall",
        always: "lock, update",
    },
    Manager { name: "go", files: "go.mod go.sum", with_operand: "get", always: "mod tidy, mod init" },
    Manager { name: "bundle", files: "Gemfile Gemfile.lock", with_operand: "add, remove", always: "update" },
    Manager {
        name: "composer",
        files: "composer.json composer.lock",
        with_operand: "require, remove",
        always: "update",
    },
];

const FOLDER: &str = "-C --prefix --cwd --dir --directory --project";
const VALUED: &str = "--registry --cache --cache-dir --store-dir --loglevel --reporter --omit --include --features \
    --before --tag --install-strategy --backend --network-timeout --network-concurrency --python -diff?";
/// Options that leave the manifest alone, or choose one by a name whose folder is not known.
const ELSEWHERE: &str = "-g --global --no-save --dry-run --check --help -w --workspace --filter -p --package --manifest-path \
    --locked --frozen-lockfile --immutable -diff";

/// Packages' programs that are often started with no `exec`, as in `pnpm prettier`.
const NODE_TOOLS: &str = "prettier eslint oxlint stylelint markdownlint biome dprint rimraf del-cli openapi-typescript \
    tailwindcss tsc esbuild";

pub fn effects(name: &str, words: &[Word]) -> Option<Effects> {
    node_tool(name, words).or_else(|| manifest_change(name, words))
}

fn node_tool(name: &str, words: &[Word]) -> Option<Effects> {
    let (tool, own) = after("run", words).unwrap_or(words).split_first()?;
    // With no path of its own, it is more likely a script of the same name.
    if !among("pnpm yarn bun", name) || !among(NODE_TOOLS, &tool.text) || own.iter().all(|it| it.text.starts_with('-'))
    {
        return None;
    }
    let effects = formatters::effects(&tool.text, own)
        .or_else(|| generators::effects(&tool.text, own))
        .or_else(|| simple::effects(&tool.text, own, None))?;
    Some(effects.incomplete_if(true))
}

fn manifest_change(name: &str, words: &[Word]) -> Option<Effects> {
    let manager = MANAGERS.iter().find(|manager| manager.name == name)?;
    let args = Args::parse(words, &format!("{FOLDER} {VALUED}"));
    let operands = |subcommands: &str| subcommands.split(',').find_map(|subcommand| after(subcommand, &args.operands));
    let changes =
        operands(manager.always).is_some() || operands(manager.with_operand).is_some_and(|rest| !rest.is_empty());
    if !changes || args.has(ELSEWHERE) {
        return Some(Effects::default());
    }
    let only_locks = among("update lock upgrade audit", args.subcommand());
    let files = manager.files.split(' ').skip(usize::from(only_locks));
    Some(Effects::default().with(Write, files.map(|file| within(args.value(FOLDER), &Word::literal(file)))))
}
