//! The memory folder: which file is what. A file that cannot be used is noted, and the rest still load.

use std::collections::BTreeSet;

use tenter_sdk::prelude::*;

use crate::notes::{self, Span};

pub const IDENTITY: &str = "identity.md";
pub const SHARED: &str = "shared.md";
/// Holds one file for each added fact, since a guest can create a file and cannot change one.
pub const ADDED: &str = "facts";
const AGENTS: &str = "agents";
const ENDINGS: [&str; 4] = ["md", "markdown", "txt", "jsonl"];
const MOST_FAULTS: usize = 10;

pub struct Folder<'a> {
    project: &'a Project,
    pub dir: String,
    pub faults: BTreeSet<String>,
}

impl<'a> Folder<'a> {
    pub fn new(project: &'a Project, dir: &str) -> Self {
        Self { project, dir: path::join("", dir), faults: BTreeSet::new() }
    }

    pub fn fingerprint(&self) -> Result<String> {
        Ok(self.project.fingerprint(&[format!("{}/**", self.dir)])?)
    }

    pub fn top_files(&self) -> Result<Vec<String>> {
        Ok(self.project.find(&format!("{}/*", self.dir))?)
    }

    pub fn agent_files(&self) -> Result<Vec<String>> {
        Ok(self.project.find(&format!("{}/{AGENTS}/*", self.dir))?)
    }

    pub fn added_dir(&self) -> String {
        path::join(&self.dir, ADDED)
    }

    /// Oldest first, since each name starts with a time.
    pub fn added_files(&self) -> Result<Vec<String>> {
        let mut files = self.project.find(&format!("{}/*", self.added_dir()))?;
        files.retain(|file| is_text(file));
        Ok(files)
    }

    /// The words of its name that recall counts. The time in an added fact's name says nothing of its subject.
    pub fn subject_of<'f>(&self, file: &'f str) -> &'f str {
        let is_dated = stem(file).starts_with(|letter: char| letter.is_ascii_digit());
        if is_dated && path::is_inside(file, &self.added_dir()) { "" } else { stem(file) }
    }

    /// The files that recall searches.
    pub fn note_files(&self) -> Result<Vec<String>> {
        let mut files = self.project.find(&format!("{}/**", self.dir))?;
        files.retain(|file| {
            let inner = path::relative_to(file, &self.dir).unwrap_or(file);
            let has_own_time = [IDENTITY, SHARED].iter().any(|name| inner.eq_ignore_ascii_case(name));
            is_text(file) && !has_own_time && !path::is_inside(inner, AGENTS)
        });
        Ok(files)
    }

    /// Empty if it cannot be read.
    pub fn read(&mut self, file: &str) -> String {
        self.project.read_prose(file).unwrap_or_else(|error| {
            self.fault(error.to_string());
            String::new()
        })
    }

    pub fn split(&mut self, file: &str, text: &str) -> Vec<Span> {
        let (spans, fault) = notes::split(file, text);
        if let Some(fault) = fault {
            self.fault(format!("`{file}`: {fault}"));
        }
        spans
    }

    fn fault(&mut self, fault: String) {
        if self.faults.len() < MOST_FAULTS {
            self.faults.insert(fault);
        }
    }
}

pub fn is_named(file: &str, name: &str) -> bool {
    path::file_name(file).to_lowercase() == name.to_lowercase()
}

pub fn holds_facts(file: &str) -> bool {
    stem(file).eq_ignore_ascii_case("facts") && is_text(file)
}

pub fn stem(file: &str) -> &str {
    let name = path::file_name(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn has_ending(file: &str, ending: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(ending))
}

fn is_text(file: &str) -> bool {
    ENDINGS.iter().any(|ending| has_ending(file, ending))
}
