//! Runs the examples in every file of the catalogue.

use std::fs;
use std::path::{Path, PathBuf};

use tenter_catalogue::Command;

use super::{argv, summary, texts};
use crate::Invocation;
use crate::programs::{handlers, understand};

fn files() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../catalogue/programs");
    let mut files = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    files.sort();
    files
}

fn examples_in(file: &Path) -> Vec<toml::Table> {
    let table: toml::Table = fs::read_to_string(file).unwrap().parse().unwrap();
    table["examples"].as_array().unwrap().iter().map(|example| example.as_table().unwrap().clone()).collect()
}

pub fn all_calls() -> Vec<String> {
    let examples = files().into_iter().flat_map(|file| examples_in(&file));
    examples.map(|example| example["call"].as_str().unwrap().to_owned()).collect()
}

/// The program, its subcommands, its options and then its operands, all by the catalogue's names.
fn canonical(call: &Invocation) -> String {
    let mut words = vec![call.program.clone()];
    words.extend(call.subcommands().map(str::to_owned));
    for option in &call.parsed.options {
        let value = call.value_of(option).map(|value| format!("={}", value.text));
        words.push(format!("{}{}", option.name, value.unwrap_or_default()));
    }
    words.extend(call.operands.iter().map(|operand| operand.text.clone()));
    words.join(" ")
}

/// For a wrapper, only the command that it runs.
fn outcome(call: &str) -> (String, String) {
    let understood = understand(&argv(call), &[], None);
    let own = &understood.invocations[0];
    let wrapped = own.parsed.command().and_then(|command| command.wraps.as_ref()).and_then(|wrapper| {
        let mark = own.words.iter().position(|word| wrapper.after.contains(&word.text.as_str()));
        let start = if wrapper.after.is_empty() { own.parsed.rest } else { mark? + 1 };
        (start < own.words.len()).then(|| format!("wraps[{}]", texts(&own.words[start..])))
    });
    let does = wrapped.unwrap_or_else(|| summary(&understood.effects));
    let does = if own.is_dry_run() { format!("{does} dry-run") } else { does };
    (Vec::from_iter(understood.invocations.iter().map(canonical)).join("; "), does.trim().to_owned())
}

#[test]
fn every_example_holds() {
    let mut wrong = Vec::new();
    for file in files() {
        let name = file.file_name().unwrap().to_string_lossy();
        for example in examples_in(&file) {
            assert!(example.keys().all(|key| ["call", "is", "does"].contains(&key.as_str())), "{name}: {example}");
            let text = |key| example.get(key).and_then(|value| value.as_str());
            let call = text("call").unwrap();
            let (is, does) = outcome(call);
            if text("does") != Some(&does) {
                wrong.push(format!("{name}: {call:?} does {does:?}, not {:?}", text("does").unwrap_or_default()));
            }
            if let Some(expected) = text("is").filter(|expected| *expected != is) {
                wrong.push(format!("{name}: {call:?} is {is:?}, not {expected:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn every_handler_exists() {
    fn count(command: &Command) -> usize {
        usize::from(command.handler.map(handlers::named).is_some())
            + command.subcommands.iter().map(count).sum::<usize>()
    }
    let program = |file: &PathBuf| {
        tenter_catalogue::find(file.file_name()?.to_str()?.strip_suffix(".program.toml")?).map(|(program, _)| program)
    };
    assert!(files().iter().map(|file| count(&program(file).unwrap().root)).sum::<usize>() > 40);
}
