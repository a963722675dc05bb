//! The managed files as they are now: one named file, those in the folder beside it, and the policies that they include.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use tenter_core::cache::Cache;
use tenter_core::config::{ConfigFile, Fault, Include, Layer};
use tenter_core::digest::Digest;
use tenter_core::guest::Source;
use tenter_core::places;

/// A managed file and the further files that belong to it, in the order in which they run.
pub struct Family {
    pub head: PathBuf,
    pub texts: Vec<(PathBuf, Result<String, Fault>)>,
    /// `--managed-config` names a file that is not there.
    pub absence: Option<Fault>,
}

impl Family {
    pub fn read(head: &Path) -> Self {
        let read = |path: PathBuf| Some((ConfigFile::read_text(Layer::Managed, &path).transpose()?, path));
        let mut texts = Vec::from_iter(read(head.to_owned()).map(|(text, path)| (path, text)));
        let absence = (texts.is_empty() && head != Path::new(places::MANAGED_CONFIG))
            .then(|| Fault::of_file(Layer::Managed, head, "`--managed-config` names this file, but it does not exist"));
        let folder = places::drop_ins(head);
        match drop_ins(&folder) {
            Ok(files) => texts.extend(files.into_iter().filter_map(read).map(|(text, path)| (path, text))),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => {
                let fault = Fault::of_file(Layer::Managed, &folder, format!("cannot list it: {error}"));
                texts.push((folder, Err(fault)));
            }
        }
        Self { head: head.to_owned(), texts, absence }
    }

    /// For trying a policy out, where no earlier one may stand in for it.
    pub fn exactly(head: &Path, cache: &Cache) -> Result<Vec<ConfigFile>, Fault> {
        let Self { texts, absence, .. } = Self::read(head);
        absence.map_or(Ok(()), Err)?;
        let mut files = Vec::new();
        for (path, text) in texts {
            files.extend(with_included(ConfigFile::parse(Layer::Managed, &path, text?)?, cache)?);
        }
        Ok(files)
    }
}

/// Editors and package managers leave hidden files and backups there.
fn drop_ins(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if name.ends_with(".toml") && !name.starts_with('.') {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// The file, and then each policy that it includes.
pub fn with_included(file: ConfigFile, cache: &Cache) -> Result<Vec<ConfigFile>, Fault> {
    let mut included = Vec::new();
    for (name, include) in &file.team.includes {
        let fault = |error| Fault::of_file(Layer::Managed, &file.path, format!("includes.{name}: {error:#}"));
        included.push(read_included(include, cache).map_err(fault)?);
    }
    Ok([file].into_iter().chain(included).collect())
}

pub fn read_included(include: &Include, cache: &Cache) -> Result<ConfigFile> {
    let (address, path) = (include.address()?, cache.downloaded(&stored_name(include.sha256)));
    let text = ConfigFile::read_text(Layer::Managed, &path)?;
    let text = text.with_context(|| format!("{address} has not been fetched; run `tenter fetch`"))?;
    ensure!(
        Digest::of(&text) == include.sha256,
        "the stored copy of {address} does not match its pin; run `tenter fetch` to replace it"
    );
    let mut policy = ConfigFile::parse_with_cache(Layer::Managed, &path, text, cache)?;
    check_publishable(&policy)?;
    // Its guests were published with it, and their pins find them there.
    for entry in policy.entries.iter_mut().filter(|entry| entry.source.standard().is_none()) {
        entry.source = Source::Remote(address.clone());
    }
    Ok(policy)
}

/// A published policy must mean the same on every machine.
pub fn check_publishable(policy: &ConfigFile) -> Result<()> {
    ensure!(policy.team.includes.is_empty(), "a published policy cannot include another");
    for entry in policy.entries.iter().filter(|entry| entry.table.is_on()) {
        ensure!(
            entry.source.standard().is_some() || entry.table.sha256.is_some(),
            "line {}: `{}` needs a `sha256`, so that the policy's pin covers it; `tenter add --scope managed` writes one",
            entry.line,
            entry.name
        );
    }
    let signers = policy.team.ceiling.iter().flat_map(|ceiling| &ceiling.signers).flat_map(|list| &list.0);
    for key in signers {
        ensure!(
            Path::new(key).has_root(),
            "the key `{key}` is not published with the policy, so give its absolute path"
        );
    }
    Ok(())
}

pub fn keep_policy(text: &[u8], cache: &Cache) -> Result<()> {
    cache.keep_download(&stored_name(Digest::of(text)), text)
}

/// Whether it is a policy that another managed file includes.
pub fn is_included(file: &ConfigFile) -> bool {
    file.path.ends_with(stored_name(Digest::of(&file.text)))
}

fn stored_name(digest: Digest) -> String {
    format!("policies/{digest}.toml")
}
