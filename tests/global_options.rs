//! Each language's helper has its own table of programs' global options. They must say the same.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::repository;

/// What a row says besides its options. Go's and C's helpers have no use for these.
const MARKS: [&str; 2] = ["anywhere", "toolchain"];
/// Words of the languages themselves.
const SYNTAX: [&str; 4] = ["first", "GlobalOptions", "true", "True"];

type Table = BTreeMap<String, BTreeSet<String>>;

/// In every language, a row is the names of programs and then their options.
fn table(file: &str, start: &str, end: &str) -> Table {
    let text = std::fs::read_to_string(repository().join(file)).unwrap();
    let rows = text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).expect(file).0;
    let words = rows.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    let words = Vec::from_iter(words.filter(|word| !word.is_empty() && !SYNTAX.contains(word)));
    let is_program = |word: &str| !word.starts_with('-') && !MARKS.contains(&word);
    let runs = Vec::from_iter(words.chunk_by(|one, next| is_program(one) == is_program(next)));
    let mut table = Table::new();
    for row in runs.chunks(2) {
        for &program in row[0] {
            table.insert(program.into(), row[1].iter().map(|&word| word.into()).collect());
        }
    }
    table
}

#[test]
fn every_language_knows_the_same_global_options() {
    let rust = table("guests/sdk/src/global_options.rs", "match program {", "_ =>");
    assert!(rust["git"].contains("-C") && rust["oc"].contains("anywhere"), "{rust:?}");
    let mut options = rust.clone();
    options.values_mut().for_each(|row| row.retain(|word| word.starts_with('-')));
    for (file, start, end, expected) in [
        ("python/vendored/tenter/global_options.py", "_BY_PROGRAMS = {", "\n}", &rust),
        ("ts/vendored/tenter/global-options.ts", "BY_PROGRAMS = {", "\n}", &rust),
        ("go/vendored/tenter/global_options.go", "string }{", "\n}", &options),
        ("c/vendored/tenter/global_options.c", "[] = {", "\n}", &options),
    ] {
        assert_eq!(&table(&format!("crates/devkit/templates/{file}"), start, end), expected, "{file}");
    }
}
