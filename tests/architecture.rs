//! The host's modules use one another in one direction: down the table in `ARCHITECTURE.md`.

use std::collections::BTreeSet;
use std::fs;

use regex_lite::Regex;

use crate::support::{files_under, repository};

/// Row by row, and from left to right within a row.
fn table() -> Vec<String> {
    let map = fs::read_to_string(repository().join("ARCHITECTURE.md")).unwrap();
    let section = map.split("\n## ").find(|section| section.starts_with("Modules of the host")).unwrap();
    let first_cells = section.lines().filter_map(|row| row.split('|').nth(1));
    first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

/// The first name of every path that starts at the crate's root. `depth` is how many `super`s lead there.
fn names_from_root(source: &str, depth: usize) -> Vec<String> {
    let code = Regex::new("(?m)^ *//.*").unwrap().replace_all(source, "").replace(&"super::".repeat(depth), "crate::");
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let (mut open_groups, mut starts_a_path) = (0, true);
        for piece in path.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            let name = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric() && letter != '_');
            if starts_a_path && !name.is_empty() {
                names.push(name.to_owned());
                starts_a_path = false;
            }
            open_groups += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            starts_a_path |= open_groups == 1 && piece.ends_with(',');
            if open_groups <= 0 {
                break;
            }
        }
    }
    names
}

#[test]
fn every_form_of_path_is_seen() {
    let source = "//! crate::no\nuse crate::a::b;\nuse crate::{\n    c::{d, e},\n    f,\n};\nuse super::g;\n\
                  use super::super::h;\nfn i() { crate::j(k, l) }";
    assert_eq!(names_from_root(source, 2), ["a", "c", "f", "h", "j"]);
}

#[test]
fn every_module_is_in_the_table_and_uses_only_those_after_it() {
    let (table, sources) = (table(), repository().join("host/src"));
    let mut modules = BTreeSet::new();
    for file in files_under(&sources).iter().filter(|file| file.extension().is_some_and(|it| it == "rs")) {
        let path = file.strip_prefix(&sources).unwrap().with_extension("");
        let parts: Vec<_> = path.iter().map(|part| part.to_str().unwrap()).filter(|part| *part != "mod").collect();
        if matches!(parts[..], ["lib" | "main"]) {
            continue;
        }
        let above: Vec<_> = table.iter().take_while(|module| *module != parts[0]).collect();
        assert!(above.len() < table.len(), "`{}` needs a row in ARCHITECTURE.md", parts[0]);
        for used in names_from_root(&fs::read_to_string(file).unwrap(), parts.len()) {
            assert!(!above.contains(&&used), "{} uses `{used}`, which is above it in ARCHITECTURE.md", file.display());
        }
        modules.insert(parts[0].to_owned());
    }
    assert_eq!(modules, BTreeSet::from_iter(table), "ARCHITECTURE.md names a module that is gone");
}
