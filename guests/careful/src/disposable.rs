//! Names of things that a tool makes again. An entry counts at any depth, and covers everything below it.

use common::words::{each, listed, matches};
use tenter_sdk::Command;

const FOLDERS: &[&str] = &[
    // Any project
    "build _build .build dist .dist out .out .output target obj coverage .coverage* coverage-report \
     .cache .tmp tmp temp .temp test-results test-output test-reports __generated__",
    // JavaScript
    "node_modules bower_components jspm_packages .next .nuxt .svelte-kit .astro .angular .turbo .nx .vite .vitest \
     .parcel-cache .swc .rollup.cache .rpt2_cache .webpack .docusaurus .expo .nitro .vinxi .open-next .serverless \
     .nyc_output .npm .pnpm-store .jest-cache .eslintcache .stylelintcache .sass-cache .contentlayer .react-router \
     storybook-static playwright-report blob-report allure-results allure-report out-tsc web-build dist-ssr dist-es* \
     dist-cjs dist-types dist-electron dist-server .yarn/cache .yarn/unplugged .yarn/berry/cache .pnp.* \
     .vitepress/cache .vercel/output .netlify/cache .wrangler/tmp cypress/screenshots cypress/videos \
     cypress/downloads .bun/install/cache .local/share/pnpm/store",
    // Python
    "__pycache__ __pypackages__ .venv .venv-* .venv3* venv .virtualenv .tox .nox .eggs *.egg-info \
     *.dist-info .*_cache .hypothesis .pytype .pyre .benchmarks .ipynb_checkpoints htmlcov wheelhouse \
     pip-wheel-metadata .pdm-build .pixi/envs cython_debug",
    // C, C++, Zig, Bazel, Nix
    "CMakeFiles cmake-build-* _deps builddir build-debug build-release build-asan build_debug build_release .ccache \
     autom4te.cache .deps .libs *.dSYM vcpkg_installed zig-out zig-cache .zig-cache bazel-bin bazel-out \
     bazel-testlogs buck-out .direnv .pio",
    // JVM and .NET
    ".gradle .kotlin .cxx .externalNativeBuild .bloop .bsp .metals .scala-build .cpcache .shadow-cljs .m2/repository \
     .ivy2/cache bin/Debug bin/Release TestResults .vs .nuget/packages BenchmarkDotNet.Artifacts",
    // Apple, Dart
    "DerivedData Pods Carthage/Build .swiftpm *.xcresult .dart_tool .pub-cache .symlinks Library/Caches",
    // Rust, Go, Ruby, PHP, Elixir, Haskell, Elm
    ".cargo/registry .cargo/git mutants.out go/pkg/mod .gocache vendor/bundle vendor/cache .yardoc .phpunit.cache \
     var/cache bootstrap/cache storage/framework/cache storage/framework/views .elixir_ls .stack-work dist-newstyle \
     elm-stuff",
    // Sites and deployment tools
    "_site .jekyll-cache resources/_gen .quarto .doctrees .terraform .terragrunt-cache cdk.out cdktf.out .aws-sam \
     var/lib/apt/lists __MACOSX",
    // Variables that say what they hold
    "$TMP $TEMP $RUNNER_TEMP $XDG_CACHE_HOME $CARGO_TARGET_DIR $GOCACHE",
];

/// Commands that print where a tool keeps its cache.
const CACHE_QUERIES: &str = "go env GOCACHE, go env GOMODCACHE, npm config get cache, yarn cache dir, pnpm store path, \
    pip cache dir, pip3 cache dir, uv cache dir, poetry config cache-dir, brew --cache";

/// These count only as the last part of a path.
const FILES: &str = "*.pyc *.pyo *.py[co] *.py[cod] *.o *.obj *.a *.so *.class *.beam *.hi *.gcda *.gcno *.profraw \
    *.tsbuildinfo *.js.map *.css.map *.ts.map *.tmp *.temp *.swp *.swo *~ *.orig *.rej *.bak *.pid *.aux *.snap.new \
    *.egg *.whl .DS_Store ._* Thumbs.db nohup.out CMakeCache.txt lcov.info junit.xml coverage.* .phpunit.result.cache \
    package-lock.json pnpm-lock.yaml bun.lockb *.lock .terraform.lock.hcl";

/// A project's logs are by-products; a server's are records.
const PROJECT_FILES: &str = "*.log *.log.*";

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

    pub fn covers(&self, parts: &[&str], in_project: bool) -> bool {
        // `dist*` is meant as `dist` and its kin.
        let parts: Vec<&str> = parts.iter().map(|part| part.trim_end_matches('*')).collect();
        let Some(last) = parts.last() else { return false };
        if parts.contains(&".git") {
            return last.ends_with(".lock");
        }
        listed(FILES, last)
            || is_cache_query(parts[0])
            || in_project && (listed(PROJECT_FILES, last) || self.rebuilt.contains(last))
            || FOLDERS.iter().flat_map(|table| each(table)).any(|entry| occurs(entry, &parts))
    }
}

fn is_cache_query(part: &str) -> bool {
    let command = part.strip_prefix("$(").and_then(|rest| rest.strip_suffix(')'));
    command.is_some_and(|command| CACHE_QUERIES.split(", ").any(|query| query == command))
}

fn occurs(entry: &str, parts: &[&str]) -> bool {
    let starts_with = |rest: &[&str]| {
        let mut rest = rest.iter();
        entry.split('/').all(|pattern| rest.next().is_some_and(|part| matches(pattern, part)))
    };
    let may_start = |part: &str| entry.starts_with('*') || entry.bytes().next() == part.bytes().next();
    (0..parts.len()).any(|at| may_start(parts[at]) && starts_with(&parts[at..]))
}
