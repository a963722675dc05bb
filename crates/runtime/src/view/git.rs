//! What git says of the project, cut down to a guest's grant.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use tenter_core::paths;
use tenter_loss::questions::Questions;

use super::{READ_LIMIT, View, ViewError, from_root};
use crate::event_context::EventContext;

pub struct GitView<'a> {
    pub view: &'a View,
    pub event_context: &'a EventContext,
    pub deadline: Instant,
}

impl GitView<'_> {
    pub fn questions(&self) -> Result<Questions> {
        Questions::about(&self.event_context.workspace.project, self.deadline)
    }

    pub fn status(&self, path: &str) -> Result<String> {
        let root = &self.view.root;
        // A linked folder must not show what exists outside the project.
        let is_inside =
            |file: &PathBuf| file == root || file.parent().is_some_and(|it| paths::resolve(it).starts_with(root));
        let file = from_root(root, path).map(|named| paths::tidy(&root.join(named))).filter(is_inside);
        Ok(self.questions()?.status(&file.with_context(|| format!("`{path}` is outside the project"))?)?.to_owned())
    }

    /// `revision` is `HEAD`, or empty for the index. Git follows no link, so the name alone decides.
    pub fn read(&self, revision: &str, path: &str) -> Result<Vec<u8>, ViewError> {
        let is_granted = |named: &String| self.view.shows_file(named) && !named.contains(['\n', '\r', '\0']);
        let named = from_root(&self.view.root, path).filter(is_granted).ok_or(ViewError::NotGranted)?;
        let found = self.questions().and_then(|git| git.file(revision, &self.view.root.join(named), READ_LIMIT));
        found.map_err(|_| ViewError::Unreadable)?.ok_or(ViewError::NotFound)?.map_err(|_| ViewError::TooLarge)
    }

    pub fn session_changes(&self) -> Result<Vec<String>> {
        Ok(self.granted(self.questions()?.session_changes(self.event_context.session().as_ref())?))
    }

    pub fn staged_files(&self) -> Result<Vec<String>> {
        Ok(self.granted(self.questions()?.staged_files()?))
    }

    fn granted(&self, files: BTreeSet<PathBuf>) -> Vec<String> {
        let named = files.iter().filter_map(|path| Some(paths::text(path.strip_prefix(&self.view.root).ok()?)));
        let mut granted = Vec::from_iter(named.filter(|path| self.view.shows_file(path)));
        granted.sort();
        granted
    }
}
