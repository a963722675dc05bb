//! Rust guests: a `cdylib` on a vendored copy of the SDK.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::template::Files;
use super::tool::{self, Tool};
use super::{Folder, Language, rustflags};

pub const RUST: Language = Language { name: "rust", aliases: &["rs"], marker: "Cargo.toml", vendored: sdk, build };

pub(super) const TARGET: &str = "wasm32-unknown-unknown";
const INSTALL: &str = "curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- --target wasm32-unknown-unknown";
pub(super) const CARGO: Tool = Tool { program: "cargo", install: INSTALL };
pub(super) const RUSTC: Tool = Tool { program: "rustc", install: INSTALL };

/// Cargo's message about a crate that it has built.
#[derive(Deserialize)]
struct Built {
    filenames: Vec<PathBuf>,
}

/// The SDK looks for the WIT two folders up, which from here is the project's own copy.
fn sdk() -> Result<Files> {
    let sdk: Files = serde_json::from_str(include_str!("../../embedded/sdk.json"))?;
    let mut files = Files::new();
    for (path, text) in sdk {
        let text = text.replace("../../crates/catalogue", "../tenter-catalogue");
        files.insert(Path::new("vendor/tenter-sdk").join(path), text);
    }
    for (path, text) in tenter_catalogue::SOURCES {
        files.insert(Path::new("vendor/tenter-catalogue").join(path), (*text).to_owned());
    }
    Ok(files)
}

fn build(folder: &Folder) -> Result<Vec<u8>> {
    let mut cargo = CARGO.command(&folder.path)?;
    let library = tool::run(RUSTC.command(&folder.path)?.args(["--print", "target-libdir", "--target", TARGET]))?;
    ensure!(
        Path::new(library.trim_end()).is_dir(),
        "Rust's {TARGET} target is missing; install it with: rustup target add {TARGET}"
    );
    rustflags::hide_folders(&mut cargo, folder, Path::new(library.trim_end()))?;
    // Cargo is asked where the module is, since its configuration can put that anywhere.
    cargo.args(["build", "--release", "--lib", "--target", TARGET, "--message-format", "json-render-diagnostics"]);
    let messages = tool::run(&mut cargo)?;
    let built = messages.lines().filter_map(|line| serde_json::from_str::<Built>(line).ok());
    let module = built
        .flat_map(|built| built.filenames)
        .rfind(|file| file.extension().is_some_and(|extension| extension == "wasm"))
        .context("cargo built no WebAssembly; Cargo.toml needs `crate-type = [\"cdylib\"]` under [lib]")?;
    fs::read(&module).with_context(|| format!("cannot read {}", module.display()))
}
