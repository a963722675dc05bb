//! Lists the embedded guests with their digests, so that no event has to hash them, and sets up the link.

mod growth;
mod linking;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use sha2::{Digest, Sha256};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=embedded/guests");
    println!("cargo::rerun-if-changed=templates");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    linking::configure(&out)?;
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
    fs::write(out.join("standard.rs"), table + "]")?;
    growth::write_bindings(&out)
}
