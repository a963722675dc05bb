//! Keeps the builder's folders out of a Rust guest, where each place that can panic holds the path of its file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use serde::Deserialize;

use super::rust::{CARGO, RUSTC, TARGET};
use super::{Folder, tool};

/// Not `env::home_dir`, which may ask the name service.
const HOME: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
const ENCODED: &str = "CARGO_ENCODED_RUSTFLAGS";

#[derive(Default, Deserialize)]
struct Metadata {
    workspace_root: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    manifest_path: PathBuf,
}

/// Cargo takes flags from only one of its sources, so these go where the author's own still count.
pub fn hide_folders(cargo: &mut Command, folder: &Folder, target_library: &Path) -> Result<()> {
    let remaps = remaps(folder, target_library)?;
    let encoded = env::var(ENCODED).map(|flags| flags.split_terminator('\x1f').map(String::from).collect());
    if let Ok(own) = encoded.or_else(|_| env::var("RUSTFLAGS").map(|flags| words(&flags))) {
        cargo.env(ENCODED, [own, remaps].concat().join("\x1f"));
    } else {
        // The flags of every table that fits the target are joined.
        let flags = toml::Value::from([general_flags(folder), remaps].concat());
        cargo.arg("--config").arg(format!("target.'cfg(all())'.rustflags={flags}"));
    }
    Ok(())
}

/// Cargo names the workspace's own files by relative paths already.
fn remaps(folder: &Folder, target_library: &Path) -> Result<Vec<String>> {
    let asking = ["metadata", "--format-version", "1", "--filter-platform", TARGET];
    let metadata = tool::run(CARGO.command(&folder.path)?.args(asking))?;
    let Metadata { workspace_root, packages } = serde_json::from_str(&metadata).unwrap_or_default();
    let outside = packages.iter().map(|it| &it.manifest_path).filter(|path| !path.starts_with(&workspace_root));
    // The last one that fits counts, and a folder sorts before those in it.
    let parents = BTreeSet::from_iter(outside.filter_map(|manifest| manifest.ancestors().nth(2)));
    let remap = |from: &Path, to: &str| format!("--remap-path-prefix={}={to}", from.display());
    let mut flags = Vec::from_iter(parents.into_iter().map(|parent| remap(parent, "/crates")));

    // With `rust-src` installed, the standard library's paths lead there. They get the form that they have without it.
    let rustlib = target_library.ancestors().nth(2);
    if let Some(source) = rustlib.map(|it| it.join("src").join("rust")).filter(|source| source.is_dir()) {
        let version = tool::run(RUSTC.command(&folder.path)?.arg("-vV"))?;
        let commit = version.lines().find_map(|line| line.strip_prefix("commit-hash: ")).unwrap_or_default();
        flags.push(remap(&source, &format!("/rustc/{commit}")));
    }
    Ok(flags)
}

/// The author's `build.rustflags`, which Cargo drops once there are flags for the target. None if the author has such.
fn general_flags(folder: &Folder) -> Vec<String> {
    let home =
        env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(PathBuf::from(env::var_os(HOME)?).join(".cargo")));
    let mut folders = Vec::from_iter(folder.path.ancestors().map(|it| it.join(".cargo")));
    folders.extend(home.filter(|home| !folders.contains(home)));
    let read = |folder: &PathBuf| {
        let text = ["config", "config.toml"].iter().find_map(|name| fs::read_to_string(folder.join(name)).ok())?;
        toml::from_str::<serde_json::Value>(&text).ok()
    };
    let files = Vec::from_iter(folders.iter().rev().filter_map(read));
    let variable = format!("CARGO_TARGET_{}_RUSTFLAGS", TARGET.to_uppercase().replace('-', "_"));
    if env::var_os(variable).is_some() || files.iter().any(|file| !file["target"][TARGET]["rustflags"].is_null()) {
        return Vec::new();
    }
    let mut flags = Vec::new();
    for own in files.iter().map(|file| &file["build"]["rustflags"]) {
        flags.extend(own.as_str().map(words).unwrap_or_default());
        flags.extend(own.as_array().into_iter().flatten().filter_map(|flag| flag.as_str().map(String::from)));
    }
    flags.extend(env::var("CARGO_BUILD_RUSTFLAGS").map(|own| words(&own)).unwrap_or_default());
    flags
}

fn words(flags: &str) -> Vec<String> {
    flags.split_whitespace().map(String::from).collect()
}
