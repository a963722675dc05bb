//! Makes the `Harness` enum from the list of modules in `harnesses/mod.rs`. A macro could declare both, but rustfmt
//! does not look into the modules that a macro declares.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=harnesses");
    let list = fs::read_to_string("harnesses/mod.rs")?;
    let names: Vec<_> = list.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';')).collect();
    for entry in fs::read_dir("harnesses")? {
        let entry = entry?;
        if entry.path().join("mod.rs").exists() && !names.iter().any(|name| entry.file_name() == *name) {
            println!("cargo::error=harnesses/mod.rs lacks the line `pub mod {};`", entry.file_name().display());
        }
    }

    let (mut variants, mut specs) = (String::new(), String::new());
    for name in names {
        let variant = name[..1].to_uppercase() + &name[1..];
        variants += &format!("{variant} = {name:?}, ");
        specs += &format!("&{name}::SPEC, ");
    }
    let code = format!(
        "tenter_core::named_enum! {{ pub enum Harness {{ {variants} }} }}\n\
         /// In the order of the variants.\n\
         pub static SPECS: [&crate::spec::Spec; Harness::ALL.len()] = [{specs}];\n"
    );
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("harnesses.rs"), code)
}
