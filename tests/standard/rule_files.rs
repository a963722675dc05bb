//! The examples in the files of rules that `careful`, `secrets` and `tamper` are built from. The commands are never run.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Fixture, files_under, repository};

fn rules_in(files: impl IntoIterator<Item = PathBuf>) -> Vec<Value> {
    let documents =
        files.into_iter().map(|file| toml::from_str::<Value>(&std::fs::read_to_string(file).unwrap()).unwrap());
    documents.flat_map(|document| document["rules"].as_array().unwrap().clone()).collect()
}

fn toml_files(folder: &str) -> impl Iterator<Item = PathBuf> {
    files_under(&repository().join(folder)).into_iter().filter(|file| file.extension().is_some_and(|it| it == "toml"))
}

fn assert_examples_hold(guest: &str, rules: &[Value]) {
    let fixture = Fixture::new();
    fixture.write("notes.txt", "a line\n");
    let broken_rules = |command: &Value| {
        let answer = fixture.run(&["check", "--json", command.as_str().unwrap()]).json();
        let report = answer["guests"].as_array().unwrap().iter().find(|it| it["name"] == guest).unwrap().clone();
        assert_eq!(report["error"], Value::Null);
        report["rules"].as_array().unwrap().clone()
    };
    let mut wrong = Vec::new();
    for rule in rules {
        let examples = |key: &str| rule[key].as_array().cloned().unwrap_or_default();
        wrong.extend(examples("stops").into_iter().filter(|command| !broken_rules(command).contains(&rule["name"])));
        wrong.extend(examples("passes").into_iter().filter(|command| !broken_rules(command).is_empty()));
    }
    assert!(rules.len() > 2 && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn careful() {
    assert_examples_hold("careful", &rules_in(toml_files("guests/careful/rules")));
}

#[test]
fn secrets() {
    assert_examples_hold("secrets", &rules_in(toml_files("guests/secrets/rules")));
}

#[test]
fn tamper() {
    let switches = toml_files("crates/harness/harnesses").filter(|file| file.ends_with("off-switches.toml"));
    assert_examples_hold("tamper", &rules_in(toml_files("guests/tamper/rules").chain(switches)));
}
