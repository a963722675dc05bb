//! Asking the view about many files at once.

use tenter_sdk::ViewErrorKind;
use tenter_sdk::prelude::*;

/// The error speaks of the project, since the globs are the guest's own and mean nothing to the reader.
pub fn fingerprint(globs: &[String], project: &Project) -> Result<String> {
    project.fingerprint(globs).map_err(|error| match error.kind {
        ViewErrorKind::TooLarge => "the project has too many files to list; have git ignore large folders".into(),
        _ => format!("the project's files cannot be listed: {error}").into(),
    })
}
