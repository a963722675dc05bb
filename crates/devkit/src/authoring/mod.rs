//! Making a guest: a project from a template, and a component from a project.

mod bindings;
mod c;
pub mod cases;
mod component;
mod global_options;
mod go;
mod installed;
mod javascript;
mod language;
mod names;
mod python;
mod rust;
mod rustflags;
mod sources;
pub mod template;
mod tool;
mod vendored;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use language::Language;
use tenter_core::{disk, paths, text};

/// The folder that holds a guest's source.
pub struct Folder {
    /// Absolute.
    pub path: PathBuf,
    /// The folder's own name, which is also the guest's.
    pub name: String,
}

impl Folder {
    pub fn at(path: &Path) -> Result<Self> {
        let path = paths::tidy(&std::path::absolute(path)?);
        let name = path.file_name().with_context(|| format!("{} has no name to give a guest", path.display()))?;
        Ok(Self { name: name.to_string_lossy().into_owned(), path })
    }

    /// Where `build` leaves the component.
    pub fn component(&self) -> PathBuf {
        self.path.join(format!("{}.wasm", self.name))
    }

    /// The component, which must be there.
    pub fn built(&self) -> Result<PathBuf> {
        let component = self.component();
        ensure!(component.exists(), "{} is missing; run `tenter build` first", component.display());
        Ok(component)
    }

    /// As the file of its language's package manager names it.
    pub fn licence(&self) -> Option<String> {
        let read = |name: &str| disk::read_text(&self.path.join(name), disk::MEGABYTE).ok().flatten();
        let in_toml = |name, table: &str| {
            let document: toml::Table = text::without_bom(&read(name)?).parse().ok()?;
            document.get(table)?.get("license")?.as_str().map(str::to_owned)
        };
        let in_json = |name| {
            let document: serde_json::Value = serde_json::from_str(text::without_bom(&read(name)?)).ok()?;
            document["license"].as_str().map(str::to_owned)
        };
        in_toml("Cargo.toml", "package")
            .or_else(|| in_json("package.json"))
            .or_else(|| in_toml("pyproject.toml", "project"))
    }

    pub fn build(&self) -> Result<PathBuf> {
        ensure!(self.path.is_dir(), "{} is not a folder", self.path.display());
        let language = Language::of(self)?;
        vendored::restore(self, language)?;
        let bytes = component::wrap((language.build)(self)?)?;
        let file = self.component();
        disk::write_users(&file, &bytes).with_context(|| format!("cannot write {}", file.display()))?;
        Ok(file)
    }
}
