//! Where a guest comes from, as its table says.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Address;
use super::standard::{self, Standard};
use crate::{names, paths, text};

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Standard(&'static Standard),
    File(PathBuf),
    Remote(Address),
}

impl Source {
    /// A relative path counts from `folder`.
    pub fn parse(source: &str, folder: &Path) -> Result<Self> {
        if let Some(name) = source.strip_prefix("std:") {
            let names = || standard::all().iter().map(|guest| guest.name);
            return standard::named(name).map(Self::Standard).with_context(|| {
                let (nearest, all) = (names::nearest(name, names()).unwrap_or_default(), text::joined(names(), ", "));
                format!("`{name}` is not a standard guest; did you mean `{nearest}`? They are: {all}")
            });
        }
        if source.contains("://") {
            return source.parse().map(Self::Remote);
        }
        Ok(Self::File(paths::tidy(&folder.join(source))))
    }

    /// What the guest is called if nobody names it.
    pub fn default_name(&self) -> String {
        let stem = match self {
            Self::Standard(guest) => guest.name.into(),
            Self::File(path) => path.file_stem().unwrap_or_default().to_string_lossy(),
            Self::Remote(address) => address.stem().into(),
        };
        stem.replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-")
    }

    pub fn standard(&self) -> Option<&'static Standard> {
        match self {
            Self::Standard(guest) => Some(guest),
            Self::File(_) | Self::Remote(_) => None,
        }
    }

    pub fn standard_name(&self) -> Option<&'static str> {
        self.standard().map(|guest| guest.name)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Standard(guest) => write!(formatter, "std:{}", guest.name),
            Self::File(path) => path.display().fmt(formatter),
            Self::Remote(address) => address.fmt(formatter),
        }
    }
}
