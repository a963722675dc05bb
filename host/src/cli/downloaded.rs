//! A remote guest that a person only looks at, so that it is neither pinned nor kept.

use std::fs;

use anyhow::Result;
use tempfile::TempDir;

use tenter_core::guest::Source;
use tenter_devkit::remote::{self, Wanted};
use tenter_runtime::workspace::Workspace;

pub struct Downloaded {
    pub named: Source,
    /// A temporary file if the source is remote, and otherwise the same.
    pub local: Source,
    _folder: Option<TempDir>,
}

impl Downloaded {
    pub fn of(named: Source, workspace: &Workspace) -> Result<Self> {
        let Source::Remote(address) = &named else { return Ok(Self { local: named.clone(), named, _folder: None }) };
        let bytes = remote::download(address, Wanted::default(), &workspace.places.home)?.bytes;
        let folder = tempfile::tempdir()?;
        // A guest that no table names is called after its file.
        let file = folder.path().join(format!("{}.wasm", named.default_name()));
        fs::write(&file, bytes)?;
        Ok(Self { named, local: Source::File(file), _folder: Some(folder) })
    }
}
