//! Compiles tamper's own rules, and the switches that each harness's folder lists.

use std::fs;

const HARNESSES: &str = "../../crates/harness/harnesses";

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed={HARNESSES}");
    let mut switches = Vec::from_iter(fs::read_dir(HARNESSES)?.flatten().map(|it| it.path().join("off-switches.toml")));
    switches.retain(|file| file.is_file());
    switches.sort();
    rule_files::compile(&[rule_files::files_in("rules"), switches].concat());
    Ok(())
}
