//! Stands in for the host's list of embedded guests. A configuration needs only their names.

use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut table = String::from("&[");
    for entry in fs::read_dir("../host/embedded/guests")? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default();
        table += &format!("Standard {{ name: {name:?}, digest: Digest([0; 32]), bytes: &[] }},");
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("standard.rs"), table + "]")?)
}
