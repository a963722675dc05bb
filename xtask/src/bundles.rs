//! Files from elsewhere in the checkout that a crate must carry, since each is packaged alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The parts of an example that make sense in any project.
const PRESET_FOLDERS: [&str; 2] = [".tenter", ".claude/agents"];
/// What a new Rust project needs of the SDK.
const SDK_PARTS: [&str; 6] = ["Cargo.toml", "src", "macros/Cargo.toml", "macros/src", "regex/Cargo.toml", "regex/src"];

/// Each embedded file, and what it should hold.
pub fn all(root: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let embedded = Path::new("host/embedded");
    Ok(vec![
        // Copies, since a checkout on Windows turns a link into a file that holds a path.
        ("host/LICENSE-APACHE".into(), fs::read(root.join("LICENSE-APACHE"))?),
        ("host/LICENSE-MIT".into(), fs::read(root.join("LICENSE-MIT"))?),
        ("crates/runtime/embedded/wit/hook.wit".into(), fs::read(root.join("wit/hook.wit"))?),
        (embedded.join("presets.json"), serde_json::to_vec_pretty(&presets(root)?)?),
        (embedded.join("standard.toml"), fs::read(root.join("guests/standard.toml"))?),
        (
            "crates/devkit/embedded/sdk.json".into(),
            serde_json::to_vec_pretty(&texts(&root.join("guests/sdk"), &SDK_PARTS)?)?,
        ),
    ])
}

/// Every example that has a configuration.
fn presets(root: &Path) -> Result<BTreeMap<String, BTreeMap<String, String>>> {
    let mut presets = BTreeMap::new();
    for entry in fs::read_dir(root.join("examples"))? {
        let entry = entry?;
        if entry.path().join(".tenter/config.toml").exists() {
            presets.insert(entry.file_name().to_string_lossy().into_owned(), texts(&entry.path(), &PRESET_FOLDERS)?);
        }
    }
    Ok(presets)
}

/// The files at or below these paths, by their path from `base`.
fn texts(base: &Path, paths: &[&str]) -> Result<BTreeMap<String, String>> {
    let mut texts = BTreeMap::new();
    for start in paths.iter().map(|path| base.join(path)).filter(|start| start.exists()) {
        for entry in walkdir::WalkDir::new(start) {
            let path = entry?.into_path();
            if path.is_file() {
                let name = path.strip_prefix(base)?.to_string_lossy().replace('\\', "/");
                texts.insert(name, fs::read_to_string(&path).with_context(|| path.display().to_string())?);
            }
        }
    }
    Ok(texts)
}
