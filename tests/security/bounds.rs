//! A host call cannot be made to hang or to fill the memory.

use std::fs::{self, File};

use super::UNHURRIED;
use crate::support::{Fixture, payload, reporter};

fn printed(fixture: &Fixture, steps: &str) -> String {
    fixture.user_config(&reporter("a", steps, &format!("grant.read = ['**']\n{UNHURRIED}")));
    let envelope = fixture.hook(&payload::event("SessionStart"));
    format!("{}{}", envelope.context(), envelope.message())
}

#[cfg(unix)]
#[test]
fn a_fifo_is_never_opened() {
    let fixture = Fixture::new();
    let fifo = |path| assert!(std::process::Command::new("mkfifo").arg(fixture.path(path)).status().unwrap().success());
    fixture.folder(".tenter");
    fixture.write("a.md", "");
    [".gitignore", "pipe.md", ".tenter/pipe.wasm", ".tenter/config.local.toml"].into_iter().for_each(fifo);
    crate::support::assert_has(
        &printed(&fixture, "{ read = 'pipe.md' }, { find = '**/*.md' }, { fingerprint = ['**'] }"),
        &["error: unreadable\n[\"a.md\"]\n", "not a regular file"],
    );
    fixture.project_config("[guests.b]\nsource = 'pipe.wasm'");
    fixture.shell("ls").is("deny").because("pipe.wasm: it is not a regular file");
}

/// Only on Unix is such a file sparse without asking.
#[cfg(unix)]
#[test]
fn a_file_of_five_gigabytes_is_never_read() {
    let fixture = Fixture::new();
    for path in ["huge", ".gitignore", ".tenter/huge.wasm", ".tenter/config.local.toml"] {
        File::create(fixture.write(path, "")).unwrap().set_len(5 << 30).unwrap();
    }
    let said = printed(&fixture, "{ read = 'huge' }, { find = '**/huge' }, { fingerprint = ['**'] }");
    crate::support::assert_has(&said, &["error: too-large\n[\"huge\"]\n", "limit of 1 MB"]);
    fixture.project_config("[guests.b]\nsource = 'huge.wasm'");
    fixture.shell("ls").is("deny").because("limit of 100 MB");
}

#[test]
fn a_find_past_its_limit_fails_and_gives_no_shorter_list() {
    let fixture = Fixture::new();
    for folder in 0..101 {
        // Links, because they are made faster than files.
        let first = fixture.write(format!("many/{folder}/first"), "");
        (0..1000).for_each(|name| fs::hard_link(&first, first.with_file_name(name.to_string())).unwrap());
    }
    let said = printed(&fixture, "{ find = 'many/**' }");
    // On a busy machine the guest's time may end first.
    assert!(said == "error: too-large" || said.contains("time limit"), "{said}");
}

#[test]
fn state_does_not_grow_past_its_limit_over_several_events() {
    let fixture = Fixture::new();
    for _ in 0..3 {
        assert!(printed(&fixture, "{ grow-state = 3000000 }").contains("limit of 8 MB"));
    }
    let stored = crate::support::files_under(&fixture.stored("projects"));
    assert!(stored.iter().map(|file| File::open(file).unwrap().metadata().unwrap().len()).sum::<u64>() < 9 << 20);
}
