//! Lists the embedded guests with their digests, so that no event has to hash them.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use sha2::{Digest, Sha256};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=embedded/guests");
    println!("cargo::rerun-if-changed=templates");
    if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" {
        // A guest's stack and the shell parser's both lie on the main thread, to which Windows gives only 1 MB.
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    }
    let folder = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("embedded/guests");
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "wasm"));
    files.sort();

    let mut table = String::from("&[");
    for file in files {
        let name = file.file_stem().unwrap_or_default();
        let digest: [u8; 32] = Sha256::digest(fs::read(&file)?).into();
        write!(table, "Standard {{ name: {name:?}, digest: Digest({digest:?}), bytes: include_bytes!({file:?}) }},")?;
    }
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("standard.rs"), table + "]")?;
    write_grown_bindings()
}

/// For `tests/growth`: bindings for the WIT as a later tenter might have it, with one more method and a later version.
fn write_grown_bindings() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=embedded/wit");
    let wit = fs::read_to_string("embedded/wit/hook.wit")?;
    let (_, body) =
        wit.split_once("package tenter:hook@0.1.").and_then(|(_, it)| it.split_once(';')).unwrap_or_default();
    let body = body.replace("resource event {", "resource event { added-later: func() -> string;");
    let world = "world every-role { include guard-guest; export validator; export context-injector; }";
    let wit = format!("package tenter:hook@0.1.999;{body}{world}");
    let bindings = format!("wasmtime::component::bindgen!({{ inline: {wit:?}, world: \"every-role\" }});");
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("grown.rs"), bindings)?)
}
