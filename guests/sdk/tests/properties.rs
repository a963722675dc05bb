//! Invariants, checked on every short string of awkward pieces.

use tenter_sdk::testing::{self, FakeTouch};
use tenter_sdk::{glob, path};

fn every_string_of(pieces: &[&str]) -> Vec<String> {
    let longer = |strings: &Vec<String>| {
        Some(strings.iter().flat_map(|start| pieces.iter().map(move |piece| format!("{start}{piece}"))).collect())
    };
    std::iter::successors(Some(vec![String::new()]), longer).take(6).flatten().collect()
}

#[test]
fn a_path_lies_inside_its_ancestors_and_its_fixed_prefix() {
    for named in every_string_of(&["/", "é", ".", "*", "$A", "["]) {
        let joined = path::join("/a", &named);
        assert_eq!(path::join("/b", &joined), joined, "{named}");
        for folder in path::ancestors(&joined) {
            assert_eq!(path::join(folder, path::relative_to(&joined, folder).unwrap()), joined, "{named}");
            assert!(glob::covers(folder, &joined) && glob::passes_through(&joined, folder), "{named}");
        }
        let touch = FakeTouch::write(&named).build();
        match touch.fixed_prefix() {
            Some(prefix) => assert!(path::is_inside(&touch.path, prefix) && !prefix.contains(['*', '$']), "{named}"),
            None => assert!(named.starts_with('$'), "{named}"),
        }
    }
}

#[cfg(feature = "regex")]
#[test]
fn a_plain_pattern_matches_as_the_engine_would() {
    for pattern in every_string_of(&["^", "$", "a", "-"]) {
        let regex = tenter_sdk::Regex::new(&pattern).unwrap();
        for text in ["", "a", "A", "a-", "-a", "aa-a", "a\n", "\na", "éa", "^a$"] {
            assert_eq!(regex.is_match(text), regex.captures(text).is_some(), "{pattern} on {text:?}");
        }
    }
}

#[test]
fn nothing_after_the_separator_is_an_option() {
    for words in every_string_of(&["-", "f", "o", "é", "=", " "]) {
        let command = testing::command(&format!("x -- {words}"));
        assert!(!command.args().has(&["-f", "--f"]), "{words}");
        assert_eq!(command.args().operands().len(), words.split_whitespace().count(), "{words}");

        let command = testing::command(&format!("x -o 1 {words}"));
        assert_eq!(command.args().values(&["-o"])[0], "1", "{words}");
    }
}
