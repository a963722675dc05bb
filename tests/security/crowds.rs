//! Many hooks at once, and hooks that are killed.

use std::io::Write;
use std::process::Stdio;
use std::time::Instant;

use serde_json::Value;

use super::{UNHURRIED, policy};
use crate::support::{Fixture, at_once, no_default_guards, payload, reporter};

fn counting() -> Fixture {
    let fixture = Fixture::new();
    fixture.user_config(&[policy(""), reporter("counter", "{ count = 'n' }", UNHURRIED), no_default_guards()].concat());
    fixture
}

/// A command, and the decision that it must get.
fn case(index: usize) -> (&'static str, &'static str) {
    [("ls", "pass"), ("forbidden", "deny")][index % 2]
}

/// Returns the count that the state holds, and the number of records in the log.
fn open_everything(fixture: &Fixture) -> (usize, usize) {
    let (state, log) = (fixture.run(&["state", "counter", "--json"]), fixture.run(&["log", "--json", "-n", "1000"]));
    assert_eq!((state.exits(0).stderr.as_str(), log.exits(0).stderr.as_str()), ("", ""));
    let records: Vec<Value> = log.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let count = state.json()["state"][0]["values"]["n"].as_str().unwrap().parse().unwrap();
    assert_eq!(fixture.shell("ls").is("pass").context(), format!("{}", count + 1));
    fixture.shell("forbidden").is("deny").because("against policy");
    (count, records.len())
}

#[test]
fn sixty_four_hooks_at_once_are_all_answered_counted_and_logged() {
    let fixture = &counting();
    at_once((0..64).map(case), |(command, decision)| _ = fixture.shell(command).is(decision));
    assert_eq!(open_everything(fixture), (32, 64));
}

#[test]
fn two_hundred_killed_hooks_print_nothing_wrong_and_damage_nothing() {
    let (fixture, mut random) = (counting(), fastrand::Rng::with_seed(6));
    fixture.shell("ls").is("pass");
    let started = Instant::now();
    fixture.shell("ls").is("pass");
    let (lifetime, mut answered_passes, mut silent) = (started.elapsed(), 2, 0);
    for (command, decision) in (0..200).map(case) {
        let mut child = fixture.command(&["hook"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(payload::shell(command).to_string().as_bytes()).unwrap();
        std::thread::sleep(lifetime.min(std::time::Duration::from_millis(100)).mul_f64(random.f64() * 1.2));
        child.kill().unwrap();
        let printed = child.wait_with_output().unwrap().stdout;
        if printed.is_empty() {
            silent += 1;
            continue;
        }
        let envelope: Value = serde_json::from_slice(&printed).unwrap();
        assert_eq!(envelope["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("pass"), decision);
        answered_passes += usize::from(decision == "pass");
    }
    let (count, records) = open_everything(&fixture);
    assert!(silent > 0 && (answered_passes..=102).contains(&count) && records >= 202 - silent);
}
