//! One configuration file, read and checked.

use std::fmt;
use std::path::{Path, PathBuf};

use super::action::Action;
use super::exception::Exception;
use super::outline::Outline;
use super::schema::{Grant, Mode, OnError, Override, Table};
use super::team::TeamKeys;
use super::when::When;
use crate::cache::Cache;
use crate::digest::Digest;
use crate::disk::{self, MEGABYTE};
use crate::guest::{Role, Source, standard};
use crate::names::named_enum;
use crate::text;
use crate::toml_text::Mistake;

const NAME_LIMIT: usize = 64;

named_enum! {
    /// Highest first. The default guards are tenter's own, and no file's.
    pub enum Layer {
        Managed = "managed",
        User = "user",
        Default = "default",
        Project = "project",
        Local = "local",
    }
}

impl Layer {
    /// Whether the file lies in the repository, and so may be a stranger's.
    pub fn needs_trust(self) -> bool {
        matches!(self, Self::Project | Self::Local)
    }

    pub fn is_under_ceiling(self) -> bool {
        !matches!(self, Self::Managed | Self::Default)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    pub file: PathBuf,
    pub line: Option<usize>,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.display().fmt(formatter)?;
        self.line.map_or(Ok(()), |line| write!(formatter, ":{line}"))
    }
}

/// Why a file cannot be used.
#[derive(Clone, Debug)]
pub struct Fault {
    pub layer: Layer,
    pub location: Location,
    pub message: String,
}

impl Fault {
    /// One that no line is to blame for.
    pub fn of_file(layer: Layer, file: &Path, message: impl Into<String>) -> Self {
        Self { layer, location: Location { file: file.to_owned(), line: None }, message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.location, self.message)
    }
}

impl std::error::Error for Fault {}

#[derive(Clone, Debug)]
pub struct ConfigFile {
    pub layer: Layer,
    pub path: PathBuf,
    pub text: String,
    pub trusted: bool,
    pub max_blocks: Option<u32>,
    pub wrappers: Vec<String>,
    pub team: TeamKeys,
    /// In the order of the file.
    pub entries: Vec<Entry>,
    pub exceptions: Vec<Exception>,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub line: usize,
    pub source: Source,
    /// It is large, and every event moves it several times.
    pub table: Box<Table>,
    /// Its file is trusted, or the person wrote this table into a file that is not.
    pub trusted: bool,
    /// What its guest's file held when the trust in its whole configuration file was checked.
    pub trusted_digest: Option<Digest>,
}

impl Entry {
    /// Whether this table, in a default guard's place, might let through what that guard would not.
    pub fn may_loosen_a_default(&self) -> bool {
        // Every field is named, so that a new key does not compile until someone decides whether it needs trust.
        let Table {
            enabled,
            source,
            roles,
            when,
            on_error,
            mode,
            overrides,
            settings,
            // A wrong pin or a low limit makes the guest fail, which refuses. Grants and higher limits are held back
            // by `Instance`.
            sha256: _,
            limits: _,
            grant: _,
            // These are kept apart from the table, and always need trust.
            except: _,
        } = &*self.table;
        let Some(default) = standard::default_named(&self.name) else { return false };
        (!settings.is_empty() && !default.idle_by_default)
            || *enabled == Some(false)
            || source.is_some()
            || roles.as_ref().is_some_and(|roles| !roles.contains(&Role::Guard))
            || *mode == Some(Mode::Observe)
            || *when != When::default()
            || on_error.is_some_and(|choice| choice != OnError::Deny)
            || overrides.values().any(|verdict| *verdict != Override::Deny)
    }
}

impl ConfigFile {
    pub fn entry(&self, guest: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == guest)
    }

    /// For trying a file out.
    pub fn assume_trusted(&mut self) {
        self.trusted = true;
        self.entries.iter_mut().for_each(|entry| entry.trusted = true);
    }

    /// `None` if there is no such file.
    pub fn read(layer: Layer, path: &Path) -> Result<Option<Self>, Fault> {
        Self::read_text(layer, path)?.map(|text| Self::parse(layer, path, text)).transpose()
    }

    /// The first half of [`Self::read`].
    pub fn read_text(layer: Layer, path: &Path) -> Result<Option<String>, Fault> {
        let message = match disk::read_text(path, MEGABYTE) {
            Ok(Some(text)) => return Ok(Some(text)),
            Ok(None) if path.is_symlink() => "it is a link to a file that does not exist".to_owned(),
            Ok(None) => return Ok(None),
            Err(error) => format!("cannot read it: {error}"),
        };
        Err(Fault::of_file(layer, path, message))
    }

    pub fn parse(layer: Layer, path: &Path, text: String) -> Result<Self, Fault> {
        Self::of_outline(layer, path, Outline::parse(&text), text)
    }

    pub fn parse_with_cache(layer: Layer, path: &Path, text: String, cache: &Cache) -> Result<Self, Fault> {
        Self::of_outline(layer, path, Outline::recall_or_parse(&text, cache), text)
    }

    fn of_outline(layer: Layer, path: &Path, outline: Result<Outline, Mistake>, text: String) -> Result<Self, Fault> {
        let fault =
            |Mistake { line, message }| Fault { layer, location: Location { file: path.to_owned(), line }, message };
        let Outline { max_blocks, wrappers, team, mut guests, actions } = outline.map_err(fault)?;
        team.check(layer).map_err(|error| fault(Mistake { line: None, message: format!("{error:#}") }))?;
        let fault_at = |line, error: anyhow::Error| fault(Mistake { line: Some(line), message: format!("{error:#}") });
        let mut exceptions = Vec::new();
        for (name, line, table) in &guests {
            for (index, except) in table.except.iter().cloned().enumerate() {
                check_name("a guest", name).and_then(|()| except.check()).map_err(|error| fault_at(*line, error))?;
                let location = Location { file: path.to_owned(), line: Some(*line) };
                exceptions.push(Exception { guest: name.clone(), layer, location, index, except });
            }
        }
        // A table with nothing but exceptions is about a guest that another table runs, or about a default guard.
        guests.retain(|(.., table)| {
            table.except.is_empty() || **table != Table { except: table.except.clone(), ..Table::default() }
        });
        let entries = guests.into_iter().map(|(name, line, table)| {
            let source = check_grant(&table.grant).and_then(|()| source_of(&name, &table, path));
            let source = source.map_err(|error| fault_at(line, error))?;
            Ok(Entry { name, line, source, table, trusted: !layer.needs_trust(), trusted_digest: None })
        });
        let actions = actions.into_iter().map(|(name, line, table)| {
            check_name("an action", &name).and_then(|()| table.check()).map_err(|error| fault_at(line, error))?;
            let location = Location { file: path.to_owned(), line: Some(line) };
            Ok(Action { name, layer, location, trusted: false, max_blocks: super::DEFAULT_MAX_BLOCKS, table })
        });
        Ok(Self {
            entries: entries.collect::<Result<_, Fault>>()?,
            actions: actions.collect::<Result<_, Fault>>()?,
            exceptions,
            layer,
            path: path.to_owned(),
            text,
            trusted: !layer.needs_trust(),
            max_blocks,
            wrappers,
            team,
        })
    }
}

/// Such a glob would look set and do nothing.
fn check_grant(grant: &Grant) -> anyhow::Result<()> {
    for glob in grant.read.iter().chain(&grant.create) {
        anyhow::ensure!(
            !glob.starts_with('!'),
            "a grant cannot leave files out, as `{glob}` would; list what it covers"
        );
        let leaves_root = crate::paths::leaves_folder(glob);
        anyhow::ensure!(!leaves_root, "a grant counts from the project's root and stays in it; `{glob}` does not");
    }
    Ok(())
}

/// A name becomes a folder under the state directory, and the part of GUEST.RULE before the dot.
fn check_name(whose: &str, name: &str) -> anyhow::Result<()> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'));
    anyhow::ensure!(
        is_plain && (1..=NAME_LIMIT).contains(&name.len()),
        "{whose}'s name is up to {NAME_LIMIT} letters, digits, `-` and `_`; `{}` is not",
        text::clip(name, NAME_LIMIT)
    );
    Ok(())
}

fn source_of(name: &str, table: &Table, file: &Path) -> anyhow::Result<Source> {
    check_name("a guest", name)?;
    let folder = file.parent().unwrap_or(file);
    match &table.source {
        Some(source) => Source::parse(source, folder),
        None => Source::parse(&format!("std:{name}"), folder).map_err(|error| error.context("no `source` is given")),
    }
}
