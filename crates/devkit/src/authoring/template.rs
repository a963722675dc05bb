//! A new project's files. They come from these folders under `templates`, a later one winning:
//! `shared/common`, `shared/ROLE`, `LANGUAGE/common`, `LANGUAGE/ROLE` and `LANGUAGE/vendored`.
//!
//! `{{name}}` and `{{role}}` are filled in, except in vendored files. A file's `.in` suffix is dropped, and
//! `gitignore.in` becomes `.gitignore`: under their real names, `cargo package` would act on them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};

use super::{Folder, Language, vendored};
use tenter_core::disk;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");
const NAME_LIMIT: usize = 64;

/// Text by its path from the project's folder.
pub type Files = BTreeMap<PathBuf, String>;

pub fn create(folder: &Folder, language: Language, role: &str) -> Result<()> {
    check_name(&folder.name)?;
    let is_free = folder.path.symlink_metadata().is_err() || folder.path.read_dir().is_ok_and(|it| it.count() == 0);
    ensure!(is_free, "{} already exists, and was left as it is; choose another name", folder.path.display());

    let mut files = Files::new();
    for owner in ["shared", language.name] {
        files.extend(layer(owner, "common")?);
        files.extend(layer(owner, role)?);
    }
    for text in files.values_mut() {
        *text = text.replace("{{name}}", &folder.name).replace("{{role}}", role);
    }
    write_missing(folder, &files)?;
    vendored::restore(folder, language)
}

/// The name goes unquoted into commands, and must suit every language's package manager.
fn check_name(name: &str) -> Result<()> {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|it| matches!(it, 'a'..='z' | '0'..='9'));
    ensure!(
        name.starts_with(char::is_alphabetic) && name.split(['-', '_']).all(is_word) && name.len() <= NAME_LIMIT,
        "`{name}` cannot name a guest: start with a letter, and use up to {NAME_LIMIT} of a-z, 0-9 and single \
         hyphens or underscores, as in `no-force-push`"
    );
    Ok(())
}

pub(super) fn layer(owner: &str, part: &str) -> Result<Files> {
    let root = Path::new(owner).join(part);
    let mut files = Files::new();
    let mut pending = Vec::from_iter(TEMPLATES.get_dir(&root));
    while let Some(folder) = pending.pop() {
        pending.extend(folder.dirs());
        for file in folder.files() {
            files.insert(real_name(file.path().strip_prefix(&root)?), str::from_utf8(file.contents())?.to_owned());
        }
    }
    Ok(files)
}

fn real_name(path: &Path) -> PathBuf {
    match path.extension() {
        _ if path.ends_with("gitignore.in") => path.with_file_name(".gitignore"),
        Some(extension) if extension == "in" => path.with_extension(""),
        _ => path.to_owned(),
    }
}

pub(super) fn write_missing(folder: &Folder, files: &Files) -> Result<()> {
    for (name, text) in files {
        let path = folder.path.join(name);
        if path.symlink_metadata().is_err() {
            disk::write_users(&path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    Ok(())
}
