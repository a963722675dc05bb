//! Embeds the standard guests, and sets up the link.

mod growth;
mod linking;
mod standard;

use std::env;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rustc-check-cfg=cfg(shipped_code)");
    linking::configure(&out)?;
    standard::write_table(&out)?;
    growth::write_bindings(&out)
}
