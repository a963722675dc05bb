//! Runs every example in `secrets.toml`.

use std::convert::Infallible;

use tenter_secrets::examples::{self, fill};
use tenter_secrets::{Listed, paths, tokens, variables};

fn ask<T>(question: fn(&[&str], Option<usize>) -> T, path: &str) -> T {
    let parts = Vec::from_iter(path.split('/').filter(|part| !part.is_empty()));
    question(&parts, path.starts_with('~').then(|| parts.len() - 1))
}

#[test]
fn each_path_is_of_its_kind_and_is_withheld() {
    for (kind, path) in examples::FILES {
        assert_eq!(ask(paths::of_file, path), Some(*kind), "{path}");
        assert!(ask(paths::is_withheld_file, path), "{path}");
    }
    for (kind, path) in examples::FOLDERS {
        assert_eq!(ask(paths::of_folder, path), Some(*kind), "{path}");
        assert!(ask(paths::is_withheld_folder, path), "{path}");
    }
    for pattern in examples::PATTERNS {
        assert!(ask(paths::of_pattern, pattern).is_some(), "{pattern}");
    }
}

#[test]
fn what_is_harmless_or_only_withheld_passes_the_guard() {
    for path in examples::HARMLESS.iter().chain(examples::WITHHELD) {
        assert_eq!(ask(paths::of_file, path), None, "{path}");
    }
    for path in examples::WITHHELD {
        let is_in_folder = path.rsplit_once('/').is_some_and(|(folder, _)| ask(paths::is_withheld_folder, folder));
        assert!(is_in_folder || ask(paths::is_withheld_file, path), "{path}");
    }
    for path in ["src/main.rs", ".env.example", "id_rsa.pub", ".m2/settings.xml", "docs/secrets.md"] {
        assert!(!ask(paths::is_withheld_file, path), "{path}");
    }
}

#[test]
fn each_token_is_found_wherever_it_stands_and_its_spans_cover_it() {
    for (what, example) in examples::TOKENS {
        for (seed, before) in (0..).zip(["", "\"", "=", ":-", "\\n", "é", "a b "]) {
            let (token, random_parts) = fill(example, seed);
            let mut text = format!("{before}{token} {token}");
            assert_eq!(Vec::from_iter(tokens::find(&text).iter().map(|it| it.what)), [*what], "{text}");
            tokens::spans(&text).into_iter().rev().for_each(|span| text.replace_range(span, ""));
            assert!(random_parts.iter().all(|part| !text.contains(part)), "{example}: {text}");
        }
    }
}

#[test]
fn a_token_that_the_guard_passes_is_still_known_by_its_start() {
    for example in examples::MADE_UP.iter().chain(examples::UNLOGGED) {
        let (token, _) = fill(example, 1);
        assert!(tokens::find(&token).is_empty() && tokens::after_prefix(&token).is_some(), "{example}");
    }
}

#[test]
fn a_listed_path_covers_all_below_it() {
    let entries = ["*.tfvars", "Ops/vault/", "./keys/*", "**/deep/x", "~/token", "app/[id]"].map(String::from);
    let listed = Listed::new(&entries, |entry| Ok::<_, Infallible>(entry.replace('~', "/home"))).unwrap();
    for (relative, expected) in [
        ("a/b.tfvars", true),
        ("ops/vault/a/b", true),
        ("ops/vault-old", false),
        ("a/ops/vault", false),
        ("keys", true),
        ("a/deep/x/y", true),
        ("app/[id]/a", true),
        ("token", false),
    ] {
        assert_eq!(listed.covers(&format!("/home/p/{relative}"), Some(relative)), expected, "{relative}");
    }
    assert!(listed.covers("/home/token", None) && !listed.covers("/other/ops/vault", None));
}

#[test]
fn each_variable_is_secret_or_not() {
    for name in examples::SECRET_VARIABLES {
        assert!(variables::is_secret(name), "{name}");
    }
    for name in examples::OTHER_VARIABLES {
        assert!(!variables::is_secret(name), "{name}");
    }
}
