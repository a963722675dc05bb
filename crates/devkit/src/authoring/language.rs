//! The languages that `new` and `build` know.

use anyhow::{Context, Result};
use clap::builder::PossibleValue;

use super::Folder;
use super::template::Files;
use tenter_core::text;

/// A folder's language is the first of these whose marker it has.
const ALL: &[Language] = &[
    super::rust::RUST,
    super::javascript::TYPESCRIPT,
    super::javascript::JAVASCRIPT,
    super::python::PYTHON,
    super::c::C,
    super::go::GO,
];

#[derive(Clone, Copy)]
pub struct Language {
    /// The value of `--lang`, and its folder under `templates`.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// The file by which a project in this language is known.
    pub marker: &'static str,
    /// Files to vendor, besides the WIT and the template's `vendored` folder.
    pub vendored: fn() -> Result<Files>,
    /// Runs the toolchain, and returns a component or a core module.
    pub build: fn(&Folder) -> Result<Vec<u8>>,
}

impl Language {
    pub fn of(folder: &Folder) -> Result<Self> {
        ALL.iter().copied().find(|language| folder.path.join(language.marker).is_file()).with_context(|| {
            let markers = text::joined(ALL.iter().map(|language| language.marker), ", ");
            format!("{} holds no guest's source (none of {markers}); `tenter new` starts one", folder.path.display())
        })
    }
}

impl clap::ValueEnum for Language {
    fn value_variants<'a>() -> &'a [Self] {
        ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).aliases(self.aliases))
    }
}
