//! Compiles tamper's own rules, and the switches and harmless settings that each harness's folder lists.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const HARNESSES: &str = "../../crates/harness/harnesses";

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Harmless {
    files: Vec<String>,
    syntax: String,
    flags: Vec<String>,
    names: Vec<String>,
    texts: Vec<String>,
    growing_lists: Vec<String>,
    choices: BTreeMap<String, Vec<String>>,
    ranges: BTreeMap<String, (i64, i64)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={HARNESSES}");
    rule_files::compile(&[rule_files::files_in("rules"), of_each_harness("off-switches.toml")?].concat());
    let mut code = String::new();
    for file in of_each_harness("harmless-settings.toml")? {
        code += &harmless(&file).map_err(|error| format!("{}: {error}", file.display()))?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("harmless.rs"), format!("&[{code}]"))?)
}

fn of_each_harness(name: &str) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::from_iter(fs::read_dir(HARNESSES)?.flatten().map(|folder| folder.path().join(name)));
    files.retain(|file| file.is_file());
    files.sort();
    Ok(files)
}

fn harmless(file: &Path) -> Result<String, Box<dyn Error>> {
    let Harmless { files, syntax, flags, names, texts, growing_lists, choices, ranges } =
        toml::from_str(&fs::read_to_string(file)?)?;
    let syntax = match syntax.as_str() {
        "json" => "Json",
        "json-with-comments" => "JsonWithComments",
        "toml" => "Toml",
        _ => return Err(format!("`{syntax}` is not a syntax").into()),
    };
    let mut keys = Vec::new();
    for (listed, kind) in [(flags, "Flag"), (names, "Name"), (texts, "Text"), (growing_lists, "GrowingList")] {
        keys.extend(listed.iter().map(|key| format!("({key:?}, Kind::{kind})")));
    }
    keys.extend(choices.iter().map(|(key, values)| format!("({key:?}, Kind::Choice(&{values:?}))")));
    keys.extend(ranges.iter().map(|(key, (least, most))| format!("({key:?}, Kind::Range({least}, {most}))")));
    Ok(format!("Harmless {{ files: &{files:?}, syntax: Syntax::{syntax}, keys: &[{}] }},", keys.join(", ")))
}
