//! `tenter log --verify`: every edit is found, and no accident passes for one.

use std::fs;
use std::io::Write;
use std::process::Stdio;
use std::time::Instant;

use super::{append, assert_broken, assert_intact, commands, file, fill_log, guarded};
use crate::support::{Fixture, assert_has, at_once, payload, sha256};

const OLD_LINE: &str = "{\"format\":1,\"time\":\"2026-01-01T00:00:00Z\",\"event\":\"pause\",\"guests\":[]}\n";
const TORN_LINE: &str = r#"{"format":1,"ti"#;

/// What a hook leaves that is killed after it has renamed the files.
fn rotate_by_hand(fixture: &Fixture) {
    for age in (0..4).rev().filter(|age| file(fixture, *age).exists()) {
        fs::rename(file(fixture, age), file(fixture, age + 1)).unwrap();
    }
}

fn without_the_lock(fixture: &Fixture, command: &str) {
    let lock = fs::File::open(fixture.stored("log/lock")).unwrap();
    lock.lock().unwrap();
    fixture.shell(command);
}

/// Three files with every kind of line. The last line is a refusal.
fn eventful() -> Fixture {
    let fixture = guarded("");
    fixture.write(fixture.log_file(), OLD_LINE.repeat(2));
    fixture.shell("one é");
    append(&fixture, TORN_LINE);
    fixture.shell("two");
    append(&fixture, OLD_LINE);
    rotate_by_hand(&fixture);
    fixture.shell("three");
    without_the_lock(&fixture, "four");
    fixture.shell("five");
    rotate_by_hand(&fixture);
    for command in ["six", "seven", "bad"] {
        fixture.shell(command);
    }
    fixture
}

fn lines_of(fixture: &Fixture, age: usize) -> Vec<String> {
    fixture.text(file(fixture, age)).split_inclusive('\n').map(str::to_owned).collect()
}

#[test]
fn accidents_lose_nothing_and_are_named() {
    let fixture = eventful();
    let logged = fixture.logged(&["--event", "pre-tool"]);
    assert_eq!(commands(&logged), ["one é", "two", "three", "four", "five", "six", "seven", "bad"]);
    let latest = logged[7]["hash"].as_str().unwrap();
    assert_intact(&fixture, &["7 lines", "3 lines came from", "1 line broke off", "1 line had to be written", latest]);
    let last = lines_of(&fixture, 0).pop().unwrap();
    assert_eq!(sha256(last.rsplit_once(",\"hash\"").unwrap().0), latest);
    append(&fixture, TORN_LINE);
    assert_intact(&fixture, &["2 lines broke off", "1 line could still be changed"]);
}

#[test]
fn any_changed_byte_or_removed_line_is_found() {
    let (fixture, mut random) = (eventful(), fastrand::Rng::with_seed(7));
    for age in 0..3 {
        let (path, lines) = (file(&fixture, age), lines_of(&fixture, age));
        let whole = lines.concat().into_bytes();
        let is_found = |edited: Vec<u8>| {
            fs::write(&path, &edited).unwrap();
            assert_eq!(fixture.run(&["log", "--verify"]).code, Some(1), "{}", String::from_utf8_lossy(&edited));
        };
        for place in 0..lines.len() {
            is_found([&lines[..place], &lines[place + 1..]].concat().concat().into_bytes());
        }
        let anywhere = Vec::from_iter((0..60).map(|_| (random.usize(..whole.len()), random.u8(..))));
        let at_the_ends =
            [0, 1, whole.len() - 3, whole.len() - 2, whole.len() - 1].map(|at| b"\n \"".map(|to| (at, to)));
        for (place, byte) in anywhere.into_iter().chain(at_the_ends.concat()).filter(|(at, to)| whole[*at] != *to) {
            is_found([&whole[..place], &[byte], &whole[place + 1..]].concat());
        }
        fs::write(&path, whole).unwrap();
    }
    assert_intact(&fixture, &[]);
}

#[test]
fn a_removed_or_swapped_file_and_an_added_line_are_found() {
    let (fixture, aside) = (eventful(), "../aside");
    for (age, says) in
        [(0, "at the end of the log"), (1, "2 lines (`seq` 3 to 4) are missing"), (2, "retention did not")]
    {
        fs::rename(file(&fixture, age), fixture.path(aside)).unwrap();
        assert_broken(&fixture, says);
        fs::rename(fixture.path(aside), file(&fixture, age)).unwrap();
    }
    let [current, newer, older] = [0, 1, 2].map(|age| lines_of(&fixture, age));
    for added in [OLD_LINE, &current[0]] {
        fixture.write(file(&fixture, 0), [&current[..1], &[added.to_owned()], &current[1..]].concat().concat());
        assert_broken(&fixture, "audit.jsonl:");
    }
    fixture.write(file(&fixture, 0), current.concat());
    fixture.write(file(&fixture, 1), older.concat());
    fixture.write(file(&fixture, 2), newer.concat());
    assert_broken(&fixture, "the order was changed");
}

#[test]
fn later_lines_hide_neither_a_cut_nor_a_damaged_seal() {
    for (old, new, says) in
        [(None, "", "(`seq` 2) is missing"), (Some("\"hash\""), "\"hush\"", ":2: this line was changed")]
    {
        let fixture = guarded("");
        fixture.shell("one");
        fixture.shell("bad");
        let lines = lines_of(&fixture, 0);
        fixture.write(fixture.log_file(), lines[0].clone() + &lines[1].replace(old.unwrap_or(&lines[1]), new));
        for command in ["two", "three", "bad"] {
            fixture.shell(command);
        }
        assert_broken(&fixture, says);
    }
}

#[test]
fn a_line_that_arrives_after_a_writer_has_looked_is_no_edit() {
    let fixture = guarded("");
    fixture.shell("one");
    fixture.shell("two");
    without_the_lock(&fixture, "late");
    let mut lines = lines_of(&fixture, 0);
    lines.swap(1, 2);
    fixture.write(fixture.log_file(), lines.concat());
    assert_intact(&fixture, &["1 line had to be written outside the chain"]);
}

#[test]
fn a_rotation_that_was_killed_halfway_is_finished_by_the_next() {
    let fixture = guarded("");
    for command in ["1", "2", "3"] {
        fixture.shell(command);
        fill_log(&fixture);
    }
    fs::rename(file(&fixture, 2), file(&fixture, 3)).unwrap();
    assert_intact(&fixture, &["3 lines"]);
    fixture.shell("4");
    assert_intact(&fixture, &["4 lines"]);
    assert!(!file(&fixture, 4).exists());
}

#[test]
fn an_older_version_may_rotate_the_log() {
    let fixture = guarded("");
    for command in ["1", "2", "3", "4", "5"] {
        fixture.shell(command);
        rotate_by_hand(&fixture);
    }
    fixture.write(fixture.log_file(), OLD_LINE);
    fixture.shell("6");
    assert_intact(&fixture, &["without the chain has rotated the log"]);
    fs::remove_file(file(&fixture, 4)).unwrap();
    assert_broken(&fixture, "retention did not");
}

#[test]
fn the_chain_outlasts_a_crowd_of_hooks_kills_and_rotations() {
    let (fixture, mut random) = (guarded("[audit]\nfile-mb = 1"), fastrand::Rng::with_seed(11));
    let long = |number: usize| format!("{number:03} ").repeat(4000);
    fixture.shell("first");
    let started = Instant::now();
    fixture.shell(&long(0));
    let lifetime = started.elapsed();
    at_once(1..=64, |number| fixture.shell(&long(number)));
    assert_eq!(fixture.logged(&[]).len(), 66);
    assert!(file(&fixture, 1).exists());
    for number in 0..200 {
        let mut hook = fixture.command(&["hook"]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        hook.stdin.take().unwrap().write_all(payload::shell(&long(number)).to_string().as_bytes()).unwrap();
        // The line is written near the end of a hook's life.
        std::thread::sleep(lifetime.mul_f64(0.5 + random.f64() * 0.6));
        hook.kill().unwrap();
        hook.wait().unwrap();
    }
    fixture.shell("last");
    assert_intact(&fixture, &[]);
    fixture.write(fixture.log_file(), fixture.text(fixture.log_file()).replace("\"last\"", "\"lost\""));
    assert_broken(&fixture, "this line was changed");
}

#[test]
fn a_log_that_does_not_exist_is_intact_and_no_filter_applies() {
    let fixture = guarded("");
    assert_intact(&fixture, &["no chained line yet"]);
    assert!(!fixture.stored("log").exists());
    assert_has(&fixture.run(&["log", "--verify", "--since", "1h"]).exits(2).stderr, &["cannot be used with"]);
}
