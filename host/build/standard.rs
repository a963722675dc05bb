//! Lists the embedded guests with their digests, so that no event has to hash them.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use sha2::{Digest, Sha256};
use toml::{Table, Value};

const SWITCHES: [&str; 3] = ["asks-on-failure", "stays-awake", "idle-by-default"];

pub fn write_table(out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=embedded/guests");
    println!("cargo::rerun-if-changed=embedded/standard.toml");
    let folder = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("embedded");
    let document: Table = fs::read_to_string(folder.join("standard.toml"))?.parse().map_err(|it| format!("{it}"))?;
    let listed = document["guests"].as_array().ok_or("`guests` is no list")?;
    let mut files = Vec::new();
    for entry in fs::read_dir(folder.join("guests"))? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|extension| extension == "wasm"));
    files.sort();

    let mut table = String::from("&[");
    for file in files {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let digest: [u8; 32] = Sha256::digest(fs::read(&file)?).into();
        write!(table, "Standard {{ name: {name:?}, digest: Digest({digest:?}), bytes: include_bytes!({file:?}),")?;
        let position = listed.iter().position(|guest| guest["name"].as_str() == Some(&name));
        let value = |key: &str| listed[position?].get(key);
        let is_on = |key: &str| value(key).and_then(Value::as_bool) == Some(true);
        for key in SWITCHES {
            write!(table, "{}: {},", key.replace('-', "_"), is_on(key))?;
        }
        write!(table, "default_position: {:?},", if is_on("default") { position } else { None })?;
        write!(table, "secret_paths: {:?} }},", value("secret-paths").and_then(Value::as_str))?;
    }
    Ok(fs::write(out.join("standard.rs"), table + "]")?)
}
