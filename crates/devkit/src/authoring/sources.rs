//! The files of a project that a build reads.

use std::path::{Path, PathBuf};

use super::Folder;

const EXTENSIONS: [&str; 12] = ["rs", "ts", "mts", "cts", "js", "mjs", "cjs", "py", "c", "h", "go", "wit"];
const NAMES: [&str; 4] = ["Cargo.toml", "requirements.txt", "compile_flags.txt", "go.mod"];
/// A build writes these, and a project may lack the `.gitignore` that says so.
const GENERATED: [&str; 3] = ["target", "node_modules", "tenter/bindings"];

impl Folder {
    /// `except` are the files that only the cases read.
    pub(super) fn sources(&self, except: &[PathBuf]) -> Vec<PathBuf> {
        let imports_json = self.path.join("package.json").exists();
        let is_source = |path: &Path| {
            let has = |extension: &str| path.extension() == Some(extension.as_ref());
            let is_data = imports_json && has("json") && !path.ends_with("package-lock.json");
            is_data || EXTENSIONS.into_iter().any(has) || NAMES.iter().any(|name| path.ends_with(name))
        };
        let generated = GENERATED.map(|name| self.path.join(name));
        let mut walk = ignore::WalkBuilder::new(&self.path);
        walk.require_git(false).filter_entry(move |entry| !generated.iter().any(|folder| folder == entry.path()));
        let files = walk.build().flatten().map(ignore::DirEntry::into_path);
        files.filter(|path| is_source(path) && !except.contains(path)).collect()
    }

    /// One that was changed after the component was built.
    pub(super) fn newer_source(&self, except: &[PathBuf]) -> Option<PathBuf> {
        let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        let built = modified(&self.component())?;
        self.sources(except).into_iter().find(|path| modified(path) > Some(built))
    }
}
