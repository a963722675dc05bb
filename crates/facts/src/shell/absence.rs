//! Writes that happen only if their file is absent, as in `[ -f .env ] || cp .env.example .env`.

use std::path::{Path, PathBuf};

use tenter_core::paths;

use super::lists::last_name;
use super::syntax::Pipeline;
use super::walker::Walker;
use crate::Writing;

/// What a test says of a file.
pub struct FileTest {
    path: PathBuf,
    succeeds_if_present: bool,
}

impl FileTest {
    pub fn new(cwd: &str, file: &str, succeeds_if_present: bool) -> Self {
        Self { path: paths::tidy(&Path::new(cwd).join(file)), succeeds_if_present }
    }
}

impl Walker<'_> {
    /// For the pipeline that has just been followed.
    pub fn file_test(&self, pipeline: &Pipeline) -> Option<FileTest> {
        let is_test = |name: &str| matches!(name, "[" | "test");
        let command = self.facts.commands.last().filter(|_| last_name(pipeline).is_some_and(is_test))?;
        let words = command.argv.iter().map(|word| (word.literal && !word.glob).then_some(word.text.as_str()));
        let (is_negated, file) = match Option::<Vec<_>>::from_iter(words)?[..] {
            ["test", "-f" | "-e" | "-s", file] | ["[", "-f" | "-e" | "-s", file, "]"] => (false, file),
            ["test", "!", "-f" | "-e" | "-s", file] | ["[", "!", "-f" | "-e" | "-s", file, "]"] => (true, file),
            _ => return None,
        };
        Some(FileTest::new(command.cwd.as_ref()?, file, is_negated == pipeline.negated))
    }

    /// The touches from `first` on happen only if the test has had this result.
    pub fn spare_if_present(&mut self, test: Option<&FileTest>, has_succeeded: bool, first: usize) {
        let Some(FileTest { path, .. }) = test.filter(|test| test.succeeds_if_present != has_succeeded) else { return };
        for touch in &mut self.facts.touches[first..] {
            if touch.writing == Writing::Replaces && Path::new(&touch.as_named) == path {
                (touch.writing, touch.recipe) = (Writing::Edits, None);
            }
        }
    }
}
