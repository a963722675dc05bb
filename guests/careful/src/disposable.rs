//! Whether a path, as a command names it, is of something that a tool makes again.

use common::words::listed;
use tenter_disposable::{of_file, of_folder};
use tenter_sdk::Command;

/// Variables that say what they hold.
const VARIABLES: &str = "$TMP $TEMP $RUNNER_TEMP $XDG_CACHE_HOME $CARGO_TARGET_DIR $GOCACHE";

/// Commands that print where a tool keeps its cache.
const CACHE_QUERIES: &str = "go env GOCACHE, go env GOMODCACHE, npm config get cache, yarn cache dir, pnpm store path, \
    pip cache dir, pip3 cache dir, uv cache dir, poetry config cache-dir, brew --cache";

/// Folders that hold source in some projects: the name, and the arguments that show it to be made by a tool.
const REBUILT: &[(&str, &str)] = &[
    ("bin", "obj obj/ */obj */obj/ dotnet"),
    ("vendor", "composer composer.lock bundle mod"),
    ("deps", "_build _build/ mix"),
    ("public", "hugo gatsby"),
    ("site", "mkdocs"),
    ("env", "venv virtualenv"),
];

pub struct Disposable {
    /// The names from `REBUILT` that this call vouches for.
    rebuilt: Vec<&'static str>,
}

impl Disposable {
    pub fn new(commands: &[Command]) -> Self {
        let words = || commands.iter().flat_map(|it| it.argv[1..].iter().map(|word| &*word.text).chain([it.program()]));
        let mentions = |signs| words().any(|word| listed(signs, word));
        Self { rebuilt: REBUILT.iter().filter(|(_, signs)| mentions(*signs)).map(|(name, _)| *name).collect() }
    }

    /// Whether it lies in a folder that this call shows to be made by a tool.
    pub fn is_rebuilt(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.rebuilt.contains(part))
    }

    pub fn covers(&self, parts: &[&str], in_project: bool) -> bool {
        // `dist*` is meant as `dist` and its kin.
        let parts: Vec<&str> = parts.iter().map(|part| part.trim_end_matches('*')).collect();
        let Some(last) = parts.last() else { return false };
        if parts.contains(&".git") {
            return last.ends_with(".lock");
        }
        of_file(last, in_project).or(of_folder(&parts)).is_some()
            || is_cache_query(parts[0])
            || (in_project && self.rebuilt.contains(last))
            || parts.iter().any(|part| listed(VARIABLES, part))
    }
}

fn is_cache_query(part: &str) -> bool {
    let command = part.strip_prefix("$(").and_then(|rest| rest.strip_suffix(')'));
    command.is_some_and(|command| CACHE_QUERIES.split(", ").any(|query| query == command))
}
