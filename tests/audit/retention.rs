//! Rotation, and the keys that say how much of the log is kept.

use std::fs;
use std::time::{Duration, SystemTime};

use super::{append, assert_broken, assert_intact, commands, file, fill_log, guarded};
use crate::support::{Fixture, assert_has, at_once, files_under, payload};

const DAY: Duration = Duration::from_secs(24 * 3600);

/// Logs each command in a file of its own, if files hold one megabyte.
fn in_small_files(fixture: &Fixture, args: &[&str], commands: &[&str]) {
    for command in commands {
        fixture.pipe(&[&["hook"], args].concat(), payload::shell(command).to_string()).envelope();
        append(fixture, &(" ".repeat(1 << 20) + "\n"));
    }
}

fn make_old(fixture: &Fixture, age: usize, days: u32) {
    let file = fs::File::options().write(true).open(file(fixture, age)).unwrap();
    file.set_modified(SystemTime::now() - DAY * days).unwrap();
}

#[test]
fn rotation_keeps_five_private_files() {
    let fixture = guarded("");
    fixture.shell("0");
    for number in 1..=5 {
        fill_log(&fixture);
        fixture.shell(&number.to_string());
    }
    assert_eq!(commands(&fixture.logged(&[])), ["1", "2", "3", "4", "5"]);
    assert_intact(&fixture, &["5 lines", "Retention has removed the lines up to `seq` 1."]);
    let mut files = files_under(fixture.log_file().parent().unwrap());
    files.retain(|file| !file.ends_with("lock"));
    assert_eq!(files.len(), 5);
    #[cfg(unix)]
    for file in files {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    }
}

#[test]
fn concurrent_hooks_never_interleave_even_at_a_rotation() {
    let fixture = guarded("");
    fixture.shell("first");
    append(&fixture, &(" ".repeat((10 << 20) - 100_000) + "\n"));
    at_once(0..24, |number| fixture.shell(&format!("{number} ").repeat(4000)));
    let records = fixture.logged(&[]);
    assert_eq!(std::collections::HashSet::<_>::from_iter(commands(&records)).len(), 25);
    assert_eq!(fixture.run(&["log"]).stderr, "");
}

#[test]
fn size_and_count_are_settings_and_a_removal_by_hand_is_no_retention() {
    let fixture = guarded("[audit]\nfile-mb = 1\nkeep-files = 6");
    in_small_files(&fixture, &[], &["1", "2", "3", "4", "5", "6", "7", "8", "9"]);
    assert_eq!(commands(&fixture.logged(&[])), ["3", "4", "5", "6", "7", "8", "9"]);
    assert_intact(&fixture, &["up to `seq` 2"]);
    fs::remove_file(file(&fixture, 6)).unwrap();
    assert_broken(&fixture, "audit.5.jsonl:1: 1 line (`seq` 3) is missing before this line, and retention did not");
}

#[test]
fn a_rotation_does_not_excuse_a_file_that_was_removed_before_it() {
    let fixture = guarded("[audit]\nfile-mb = 1\nkeep-files = 3");
    in_small_files(&fixture, &[], &["1", "2", "3"]);
    fs::remove_file(file(&fixture, 2)).unwrap();
    in_small_files(&fixture, &[], &["4"]);
    assert_broken(&fixture, "(`seq` 1) is missing");
}

#[test]
fn old_files_go_at_a_sessions_start() {
    let fixture = guarded("[audit]\nfile-mb = 1\nkeep-days = 30");
    in_small_files(&fixture, &[], &["1", "2"]);
    fixture.shell("3");
    make_old(&fixture, 2, 31);
    make_old(&fixture, 1, 29);
    fixture.hook(&payload::event("SessionStart"));
    assert_eq!(commands(&fixture.logged(&["--event", "pre-tool"])), ["2", "3"]);
    assert_intact(&fixture, &["up to `seq` 1"]);
}

#[test]
fn a_file_that_never_fills_is_rotated_by_its_age() {
    let fixture = guarded("[audit]\nkeep-days = 30");
    fixture.write(fixture.log_file(), "{\"format\":1,\"time\":\"2001-01-01T00:00:00Z\",\"event\":\"pause\"}\n");
    make_old(&fixture, 0, 31);
    fixture.hook(&payload::event("SessionStart"));
    assert_eq!(fixture.logged(&[]).len(), 1);
    assert_intact(&fixture, &["1 line"]);
}

#[test]
fn the_users_file_cannot_shorten_what_a_managed_one_keeps() {
    let cases = [("file-mb = 1", 5), ("file-mb = 1\nkeep-files = 2", 3), ("syslog = false", 6)];
    for (managed, kept) in cases {
        let fixture = guarded("[audit]\nfile-mb = 1\nkeep-files = 1\nkeep-days = 1");
        let path = fixture.config("../managed.toml", &format!("[audit]\n{managed}"));
        let args = ["--managed-config", path.to_str().unwrap()];
        in_small_files(&fixture, &args, &["1", "2", "3", "4", "5"]);
        make_old(&fixture, 0, 9);
        in_small_files(&fixture, &args, &["6"]);
        assert_eq!(fixture.logged(&[]).len(), kept, "{managed}");
    }
}

#[test]
fn nothing_is_removed_while_the_file_that_sets_retention_is_broken() {
    let fixture = guarded("[audit]\nfile-mb = 1\nkeep-files = 9");
    in_small_files(&fixture, &[], &["1", "2", "3", "4", "5", "6"]);
    fixture.user_config("broken");
    fill_log(&fixture);
    fixture.shell("7");
    assert_intact(&fixture, &["7 lines"]);
}

#[test]
fn a_value_that_makes_no_sense_is_refused() {
    let cases = [
        ("file-mb = 0", "from 1 to 100"),
        ("keep-files = -1", "from 1 to 200"),
        ("keep-days = 99999999999", "from 1 to 36500"),
        ("syslog-socket = 'logs.example:514'", "no local socket"),
    ];
    for (line, says) in cases {
        assert_has(&guarded(&format!("[audit]\n{line}")).run(&["check", "ls"]).to_string(), &[says]);
    }
}
