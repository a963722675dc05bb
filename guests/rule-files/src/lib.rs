//! Turns files of rules into a static table. `guests/careful/rules/README.md` describes the files.
//!
//! A condition stays JSON, beside the programs that it names, so that an event parses only those that could apply.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RULE_KEYS: [&str; 7] = ["name", "message", "manual", "stops", "passes", "when", "same-when"];

/// Every `.toml` file in the folder.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    println!("cargo::rerun-if-changed={folder}");
    let mut files = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    files
}

/// Writes `rules.rs`, an expression of type `&[BuiltIn<_>]`. A mistake in a file stops the build.
pub fn compile(files: &[PathBuf]) {
    let mut code = String::from("&[");
    for file in files {
        match rules_of(file) {
            Ok(rules) => code += &rules,
            Err(error) => {
                error.to_string().lines().for_each(|line| println!("cargo::error={}: {line}", file.display()))
            }
        }
    }
    let folder = env::var("OUT_DIR").expect("it runs as a build script");
    fs::write(Path::new(&folder).join("rules.rs"), code + "]").expect("the build folder can be written");
}

fn rules_of(file: &Path) -> Result<String> {
    let document: Value = toml::from_str(&fs::read_to_string(file)?).map_err(|error| error.to_string())?;
    let rules = document["rules"].as_array().ok_or("it has no `[[rules]]`")?;
    let mut code = String::new();
    for rule in rules {
        let name = rule["name"].as_str().ok_or("a rule has no `name`")?;
        if let Some(key) = rule.as_object().into_iter().flatten().find(|(key, _)| !RULE_KEYS.contains(&key.as_str())) {
            return Err(format!("`{}` is not a key of a rule", key.0).into());
        }
        if texts(&rule["stops"]).is_empty() {
            return Err(format!("`{name}` needs an example in `stops`").into());
        }
        let message = rule["message"].as_str().unwrap_or_default();
        write!(code, "BuiltIn {{ name: {name:?}, message: {message:?}, when: &[")?;
        let mut sources = vec![rule];
        if let Some(other) = rule["same-when"].as_str() {
            sources.push(rules.iter().find(|it| it["name"] == other).ok_or("`same-when` names no rule of this file")?);
        }
        for when in sources.iter().filter_map(|source| source["when"].as_array()).flatten() {
            code += &condition(when.clone())?;
        }
        code += "] },";
    }
    Ok(code)
}

fn condition(mut when: Value) -> Result<String> {
    let judge = when.as_object_mut().ok_or("`when` holds tables")?.remove("judge");
    let judge = match judge.as_ref().and_then(Value::as_str) {
        Some(name) => format!("Some(judges::{})", name.replace('-', "_")),
        None => "None".into(),
    };
    let commands = [texts(&when["command"]), texts(&when["program"])].concat();
    let mut programs = Vec::from_iter(commands.iter().filter_map(|command| command.split(' ').next()));
    programs.retain(|program| !program.starts_with('!'));
    programs.dedup();
    Ok(format!("When {{ programs: &{programs:?}, json: {:?}, judge: {judge} }},", when.to_string()))
}

/// A list may be one string.
fn texts(value: &Value) -> Vec<&str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str).collect()
}
