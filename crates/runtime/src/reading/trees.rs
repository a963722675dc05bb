//! Whether a search of a whole folder would come upon a secret file, or leave the project by a link.

use std::path::Path;

use ignore::WalkBuilder;
use tenter_core::paths;
use tenter_core::project::Checkout;
use tenter_facts::Invocation;

use super::Result;
use super::files::Files;

/// A look at so many names takes some tens of milliseconds.
const MAX_ENTRIES: usize = 20_000;

#[derive(Default)]
pub struct Search {
    skips_hidden_and_ignored: bool,
    follows_links: bool,
    /// If there are any, it reads only the files whose names match one.
    names: Vec<String>,
    skipped_folders: Vec<String>,
}

impl Search {
    pub fn everything() -> Self {
        Self::default()
    }

    pub fn of(call: &Invocation) -> Self {
        let texts = |option| Vec::from_iter(call.values(option).into_iter().map(|word| word.text));
        if call.program == "rg" {
            // A glob or a type brings back the files that it names.
            let widens = ["--hidden", "--no-ignore", "--no-ignore-vcs", "--unrestricted", "--iglob", "--type-add"];
            let globs = Vec::from_iter(texts("--glob").into_iter().filter(|glob| !glob.starts_with('!')));
            let is_wide =
                call.has_any(&widens) || call.has("--type") || call.parsed.options.iter().any(|it| it.negated);
            let is_by_name = !call.has("--iglob") && globs.iter().all(|glob| !glob.contains('/'));
            let skips_hidden_and_ignored = !is_wide && globs.is_empty();
            return Self {
                skips_hidden_and_ignored,
                names: if is_by_name { globs } else { Vec::new() },
                ..Self::default()
            };
        }
        let has_capital = |text: &str| text.starts_with('-') && (text.contains('R') || text.contains("dereference"));
        let follows_links = call.program == "diff" || call.words.iter().any(|word| has_capital(&word.text));
        // After an `--exclude` that comes first, grep reads the files that match neither.
        let names = if call.has("--exclude") { Vec::new() } else { texts("--include") };
        Self { follows_links, names, skipped_folders: texts("--exclude-dir"), ..Self::default() }
    }

    pub fn check(&self, start: &Path, files: &Files<'_>) -> Result {
        if !start.is_dir() {
            return Ok(());
        }
        let skipped = self.skipped_folders.clone();
        let mut walk = WalkBuilder::new(start);
        walk.standard_filters(self.skips_hidden_and_ignored).follow_links(self.follows_links);
        if self.skips_hidden_and_ignored {
            walk.add_custom_ignore_filename(".rgignore");
        }
        walk.filter_entry(move |entry| {
            let is_skipped = entry.file_type().is_some_and(|kind| kind.is_dir())
                && skipped.iter().any(|name| entry.file_name() == &**name);
            !is_skipped && !entry.path().parent().is_some_and(|folder| folder.ends_with(".git"))
        });
        for (count, entry) in walk.build().enumerate() {
            let entry =
                entry.ok().filter(|_| count < MAX_ENTRIES).ok_or("it searches more files than tenter checks")?;
            // Of git's own files, the configuration is the one that may hold a credential.
            if entry.file_name() == ".git" {
                let checkout = Checkout::holding(entry.path()).filter(|_| self.reads("config"));
                checkout.iter().try_for_each(Checkout::check_starts_no_program)?;
                continue;
            }
            if self.follows_links && entry.path_is_symlink() {
                files.readable(start, &paths::text(entry.path()))?;
            }
            let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
            if is_file && self.reads(&entry.file_name().to_string_lossy()) && files.is_secret(entry.path()) {
                return Err(format!("it searches {}, which may hold a secret", entry.path().display()));
            }
        }
        Ok(())
    }

    /// A pattern with more than `*` in a plain name is taken to match, since the programs differ on the rest.
    fn reads(&self, name: &str) -> bool {
        let is_plain = |glob: &str| glob.chars().all(|it| it.is_ascii_alphanumeric() || "*._-".contains(it));
        let fits = |glob: &String| glob.is_empty() || !is_plain(glob) || fast_glob::glob_match(glob, name);
        self.names.is_empty() || self.names.iter().any(fits)
    }
}
