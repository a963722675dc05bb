//! Formatters and fixers, which rewrite the files that they are given.

use super::Effects;
use super::args::{Args, after, after_command};
use super::words::{as_pattern, looks_like_file, or_here};
use crate::Access::Write;
use crate::{Word, among};

enum Writes {
    With(&'static str),
    Unless(&'static str),
}

/// What it works on when given no path.
#[derive(PartialEq)]
enum NoPath {
    Input,
    Folder,
}

use NoPath::{Folder, Input};
use Writes::{Unless, With};

const RUFF: &str = "--config --select --ignore --extend-select --exclude --line-length --target-version --output-format \
    --extend-ignore --extend-exclude --per-file-ignores --fixable --unfixable --cache-dir --stdin-filename --range";
const BIOME: &str = "--config-path --reporter --max-diagnostics --diagnostic-level --log-level --only --skip --since";
const CARGO: &str = "-p -F --package --manifest-path --features --target";

/// Commands, when they write, their default, and their options that take a value.
const FORMATTERS: &[(&str, Writes, NoPath, &str)] = &[
    (
        "prettier",
        With("-w --write"),
        Input,
        "--config --ignore-path --parser --plugin --log-level --print-width --tab-width --trailing-comma \
        --cache-location --cache-strategy --end-of-line --prose-wrap --arrow-parens --quote-props --loglevel \
        --embedded-language-formatting --html-whitespace-sensitivity --config-precedence --object-wrap",
    ),
    (
        "eslint, oxlint, standard",
        With("--fix"),
        Folder,
        "-c -f -o --config --ext --format --rule --max-warnings --ignore-pattern --ignore-path \
        --cache-location --cache-strategy --output-file --fix-type --parser --parser-options --plugin --env --global \
        --rulesdir --resolve-plugins-relative-to --concurrency --flag --report-unused-disable-directives-severity",
    ),
    ("stylelint, markdownlint", With("--fix"), Input, "-c --config --ignore-path"),
    ("biome format, biome check, biome lint", With("--write --fix --apply --apply-unsafe"), Folder, BIOME),
    ("deno fmt, dprint fmt", Unless("--check"), Folder, "-c --config"),
    (
        "black",
        Unless("--check --diff -c --code"),
        Input,
        "-l -t -c --line-length --target-version --config --exclude --extend-exclude --include",
    ),
    (
        "isort",
        Unless("-c --check --check-only --diff --stdout"),
        Input,
        "-l -p -s --profile --line-length --skip --settings-path --src --skip-glob --project",
    ),
    ("ruff format", Unless("--check --diff"), Folder, RUFF),
    ("ruff check, ruff", With("--fix --fix-only --add-noqa"), Folder, RUFF),
    (
        "autopep8, yapf, autoflake, clang-format, swift-format",
        With("-i --in-place"),
        Input,
        "--style -style --max-line-length",
    ),
    ("gofmt, goimports, gofumpt, shfmt", With("-w --write"), Input, "-r -i -local -ln"),
    ("go fmt", Unless("-n"), Folder, ""),
    ("golangci-lint run", With("--fix"), Folder, "-c --config --timeout -E -D"),
    (
        "rustfmt",
        Unless("--check --print-config"),
        Input,
        "--edition --config --config-path --emit --color --style-edition",
    ),
    ("cargo fmt", Unless("--check"), Folder, CARGO),
    ("cargo fix", Unless(""), Folder, CARGO),
    ("cargo clippy", With("--fix"), Folder, CARGO),
    (
        "rubocop, standardrb",
        With("-a -A -x --fix --autocorrect --autocorrect-all --auto-correct"),
        Folder,
        "-c -f --config --only --except --format -r --require --plugin --fail-level",
    ),
    ("terraform fmt, tofu fmt", Unless("-check"), Folder, ""),
    (
        "dart format, zig fmt, mix format, stylua, taplo fmt",
        Unless("--check --check-formatted -o --output"),
        Folder,
        "-l -o",
    ),
    (
        "dotnet format whitespace, dotnet format style, dotnet format analyzers, dotnet format",
        Unless("--verify-no-changes"),
        Folder,
        "-v --verbosity --severity --diagnostics --exclude",
    ),
    ("codespell, typos", With("-w --write-changes"), Folder, "-L -S -I --skip --config"),
];

pub fn effects(name: &str, words: &[Word]) -> Option<Effects> {
    let words = match words {
        [toolchain, rest @ ..] if toolchain.text.starts_with('+') => rest,
        words => words,
    };
    let (rest, (_, writes, default, valued)) =
        FORMATTERS.iter().find_map(|row| Some((after_command(row.0, name, words)?, row)))?;
    let is_cargo = name == "cargo";
    // Cargo hands what follows `--` to the tool, so it is options still.
    let own: Vec<Word> = rest.iter().filter(|word| !(is_cargo && word.text == "--")).cloned().collect();
    let args =
        Args::of(name, &own, &format!("{valued} {}", if is_cargo { "-D -W -A --emit --config --edition" } else { "" }));
    let rewrites = match writes {
        With(options) => args.has(options),
        Unless(options) => !args.has(options),
    };
    // These build the project, or have subcommands that do other things.
    let does_more = matches!(name, "golangci-lint" | "dotnet")
        || (is_cargo && after("fmt", words).is_none())
        || (name == "ruff" && after("clean", words).is_some());
    let effects = Effects::known().incomplete_if(does_more).with(Write, args.values("--output-file"));
    let only_prints = args.values("--emit -write").any(|value| among("stdout false", &value.text));
    if !rewrites || only_prints || args.has("--help --diff --no-fix --dry-run") {
        return Some(effects);
    }
    // A number is the value of some option that is not listed here.
    let named = Vec::from_iter(args.operands.into_iter().filter(|word| word.text.parse::<f32>().is_err()));
    let paths = if *default == Folder { or_here(&named) } else { named };
    Some(paths.iter().fold(effects, |effects, path| {
        // Go writes a tree as `./...`.
        let path = as_pattern(&Word { text: path.text.trim_end_matches("/...").into(), ..path.clone() });
        effects.with_trees(Write, [&path], !looks_like_file(&path))
    }))
}
