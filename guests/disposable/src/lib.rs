//! Names of things that a tool makes again. The host leaves them out of what a call would lose, and `careful` goes by
//! them where it has only a command's words. This crate is a part of tenter, and its interface may change.

pub const TEMP_FOLDERS: [&str; 7] =
    ["/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/var/folders", "/private/var/folders", "/dev/shm"];

/// Each counts at any depth, and covers everything below it.
const FOLDERS: &[&str] = &[
    // Any project
    ".coverage coverage-report .cache test-results test-output test-reports __generated__",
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
];

/// Some projects keep source or notes under these names.
const LIKELY_FOLDERS: &str =
    "build _build .build dist .dist out .out .output target obj coverage .coverage* .tmp tmp temp .temp";

/// These count only as the last part of a path.
const FILES: &str = "*.pyc *.pyo *.py[co] *.py[cod] *.o *.a *.so *.class *.beam *.hi *.gcda *.gcno *.profraw \
    *.tsbuildinfo *.js.map *.css.map *.ts.map *.tmp *.temp *.swp *.swo *.rej *.pid *.aux *.snap.new *.egg *.whl \
    .DS_Store ._* Thumbs.db nohup.out CMakeCache.txt lcov.info junit.xml coverage.xml coverage.out .phpunit.result.cache";
const LIKELY_FILES: &str = "*.obj *~ *.orig *.bak coverage.*";
const LOCK_FILES: &str = "package-lock.json pnpm-lock.yaml bun.lockb *.lock .terraform.lock.hcl";
/// A project's logs are by-products; a server's are records.
const PROJECT_FILES: &str = "*.log *.log.*";

/// Below these, `build` or `node_modules` is an installed part of the system.
const INSTALLED: [&str; 12] = [
    "/bin",
    "/boot",
    "/etc",
    "/lib",
    "/lib64",
    "/sbin",
    "/usr/lib",
    "/System",
    "/private/etc",
    "C:/Windows",
    "C:/Program Files",
    "C:/Program Files (x86)",
];

/// How far a name shows that a tool made the thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Likely,
    Sure,
}

/// For a path in parts, by the names of its folders. The last part may be one too.
pub fn of_folder(parts: &[&str]) -> Option<Sign> {
    (1..=parts.len()).filter_map(|end| of_last_folder(&parts[..end])).max()
}

/// Like [`of_folder`], by an entry that ends in the last part.
pub fn of_last_folder(parts: &[&str]) -> Option<Sign> {
    let ends_with = |entry: &str| {
        let mut names = parts.iter().rev();
        entry.rsplit('/').all(|pattern| names.next().is_some_and(|name| matches(pattern, name)))
    };
    if FOLDERS.iter().flat_map(|table| table.split_ascii_whitespace()).any(ends_with) {
        return Some(Sign::Sure);
    }
    listed(LIKELY_FOLDERS, parts.last()?).then_some(Sign::Likely)
}

/// For a file, by its own name alone.
pub fn of_file(name: &str, in_project: bool) -> Option<Sign> {
    if listed(FILES, name) || is_lock_file(name) || (in_project && listed(PROJECT_FILES, name)) {
        return Some(Sign::Sure);
    }
    listed(LIKELY_FILES, name).then_some(Sign::Likely)
}

/// A tool writes these even where git tracks them.
pub fn is_lock_file(name: &str) -> bool {
    listed(LOCK_FILES, name)
}

/// `path` is absolute, with `/` between its parts.
pub fn is_installed(path: &str) -> bool {
    let is_in = |folder: &str| path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    INSTALLED.into_iter().any(is_in)
}

fn listed(table: &str, name: &str) -> bool {
    table.split_ascii_whitespace().any(|pattern| matches(pattern, name))
}

/// The name may itself be a pattern, which then has to be spelt like the entry.
fn matches(pattern: &str, name: &str) -> bool {
    // Most entries fail at their first or last letter, and this runs for each file of a tree.
    let (wanted, found) = (pattern.as_bytes(), name.as_bytes());
    let fits = |wanted: Option<&u8>, found| matches!(wanted, Some(b'*' | b']')) || wanted == found;
    fits(wanted.first(), found.first())
        && fits(wanted.last(), found.last())
        && (pattern == name || (pattern.contains('*') && fast_glob::glob_match(pattern, name)))
}
