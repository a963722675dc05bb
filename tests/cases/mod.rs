//! `tenter test`.

mod git;
mod junit;
mod project;
mod watch;

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::{Fixture, Run, assert_has, guard};

const DENIES_RM: &str = "settings.guard = { when = 'rm', say = [{ rule = 'removal', message = 'Sûr?' }] }\n";

/// The project's folder is a guest's.
fn authoring() -> Fixture {
    let fixture = Fixture::new();
    fixture.install("puppet", "project.wasm");
    fixture
}

fn test(cases: &str) -> Run {
    let fixture = authoring();
    fixture.write("cases.toml", cases);
    fixture.run(&["test"])
}

fn one_case(lines: &str) -> String {
    format!("[[case]]\nname = 'only'\n{lines}\n")
}

#[test]
fn every_kind_of_case_passes_however_the_file_was_saved() {
    let cases = include_str!("guest.toml");
    let summary = format!("\n{} passed, 0 failed", cases.matches("[[case]]").count());
    for saved in [cases.to_owned(), format!("\u{feff}{}", cases.replace('\n', "\r\n"))] {
        assert_has(&test(&saved).exits(0).stdout, &[&summary]);
    }
}

#[test]
fn every_expectation_can_fail_and_shows_both_sides() {
    for (expectation, expected, actual) in [
        ("expect = 'ask'", "expected  ask", "actual    deny"),
        ("rules = []", "expected  none", "actual    project.removal"),
        ("rules = ['removal', 'other']", "expected  removal, other", "actual    project.removal"),
        ("findings = ['removal']", "expected  removal", "actual    none"),
        ("reason = 'Sure'", "\"Sure\"", "Sûr?"),
        ("notes = ['Sûr']", "\"Sûr\"", "actual    none"),
        ("rewrite = 'ls'", "expected  \"ls\"", "actual    none"),
        ("creates = ['a']", "expected  a", "actual    none"),
        ("kept = ['a']", "expected  a", "actual    none"),
        ("woken = false", "expected  no guest runs", "actual    a guest ran"),
        ("error = 'trapped'", "\"trapped\"", "actual    none"),
    ] {
        let run = test(&(DENIES_RM.to_owned() + &one_case(&format!("command = 'rm a'\n{expectation}"))));
        assert_has(&run.exits(1).stdout, &["FAIL  only (cases.toml:2)", expected, actual, "0 passed, 1 failed"]);
    }
}

#[test]
fn a_failure_never_passes_as_the_expected_verdict() {
    let cases: [(&str, &[&str]); 5] = [
        ("command = 'a'\nexpect = 'deny'\nsettings.guard.do = [{ panic = 'boo' }]", &["| boo", "backtrace"]),
        ("command = 'a'\nexpect = 'deny'\nerror = 'time'\nsettings.guard.do = ['trap']", &["it trapped"]),
        ("event = 'stop'\nexpect = 'block'\nsettings.validator.do = [{ fail = 'oh' }]", &["failed: oh"]),
        ("event = 'session-end'\nexpect = 'pass'\nsettings.colour = 1", &["colour"]),
        ("event = 'session-end'\nexpect = 'pass'\nsettings.describe = [{ panic = 'early' }]", &["| early"]),
    ];
    for (lines, parts) in cases {
        assert_has(&test(&one_case(lines)).exits(1).stdout, parts);
    }
}

#[test]
fn a_file_that_would_test_nothing_or_something_else_is_refused() {
    assert_has(&test("# later\n").exits(2).stderr, &["has no cases"]);
    for (lines, part) in [
        ("command = 'a'", "cases.toml:1: this case expects nothing"),
        ("command = 'a'\nexpcet = 'deny'", "cases.toml:4: unknown key `expcet`; did you mean `expect`?"),
        ("command = 'a'\nexpect = 'denied'", "did you mean `deny`?"),
        ("expect = 'pass'", "nothing happens"),
        ("command = 'a'\nread = 'b'\nexpect = 'pass'", "two events"),
        ("command = 'a'\nevent = 'stop'\nexpect = 'pass'", "does not happen at stop"),
        ("command = 'a'\ncontent = 'b'\nexpect = 'pass'", "`content` goes only with `write`"),
        ("command = 'a'\nreason = ''", "would match anything"),
        ("command = 'a'\n[[case.step]]\ncommand = 'b'\nexpect = 'pass'", "belong in the steps"),
        ("payload = '{ cut'\nexpect = 'deny'", "not valid JSON"),
        ("payload = { tool_name = 'Bash' }\nexpect = 'deny'", "cannot be read"),
        ("payload = 1\nharness = 'cursor'\nexpect = 'deny'", "not a JSON object"),
        ("payload = '../a.json'\nexpect = 'deny'", "outside the folder"),
        ("command = 'a'\nexpect = 'pass'\nfiles = { '../a' = '' }", "cases.toml:5: a path counts from the project's"),
        ("command = 'a'\nexpect = 'pass'\nfiles = { '/a' = '' }", "stays in it"),
        ("command = 'a'\nexpect = 'pass'\ncopy = ['a/../..']", "stays in it"),
        ("command = 'a'\nexpect = 'pass'\ncopy = ['absent']", "finds no file"),
    ] {
        assert_has(&test(&one_case(lines)).exits(2).stderr, &[part]);
    }
}

#[test]
fn a_guest_runs_alone() {
    let fixture = authoring();
    fixture.user_config(&guard("mine", "{}", ""));
    fixture.write("cases.toml", one_case("command = 'git reset --hard'\nexpect = 'pass'"));
    fixture.run(&["test"]).exits(0);
    assert_has(&fixture.run(&["test", "--guest", "std:careful"]).exits(1).stdout, &["actual    ask"]);
}

#[test]
fn a_missing_or_outdated_component_is_named() {
    let fixture = Fixture::new();
    fixture.write("mine/cases.toml", one_case("command = 'a'\nexpect = 'pass'"));
    let source = fixture.write("mine/src/lib.rs", "");
    assert_has(&fixture.run(&["test", "mine"]).exits(2).stderr, &["mine.wasm is missing", "`tenter build`"]);
    fixture.install("puppet", "mine/mine.wasm");
    assert_eq!(fixture.run(&["test", "mine/cases.toml"]).exits(0).stderr, "");
    let later = SystemTime::now() + Duration::from_secs(60);
    File::options().write(true).open(source).unwrap().set_modified(later).unwrap();
    assert_has(&fixture.run(&["test", "mine"]).exits(0).stderr, &["older than", "lib.rs", "`tenter build`"]);
}

#[test]
fn a_filter_chooses_cases_and_must_find_one() {
    let fixture = authoring();
    fixture.write("cases.toml", include_str!("guest.toml"));
    assert_has(&fixture.run(&["test", "--filter", "REWRITE"]).exits(0).stdout, &["\n1 passed"]);
    assert_has(&fixture.run(&["test", "--filter", "absent"]).exits(2).stderr, &["no case"]);
}

#[test]
fn no_expectation_holds_at_an_event_that_no_guest_wants() {
    let at_stop =
        |expectation: &str| test(&one_case(&format!("settings.events = ['prompt']\nevent = 'stop'\n{expectation}")));
    for empty in ["expect = 'pass'", "rules = []", "findings = []", "notes = []", "creates = []", "kept = []"] {
        assert_has(&at_stop(empty).exits(1).stdout, &["no guest wants `stop`", "`woken = false`"]);
    }
    assert_has(&at_stop("expect = 'pass'\nwoken = false").exits(0).stdout, &["ok    only\n"]);
    let prepares = "settings.events = ['prompt']\nstep = [{ event = 'stop' }, { prompt = 'go', expect = 'pass' }]";
    assert_has(&test(&one_case(prepares)).exits(0).stdout, &["ok    only\n"]);
}

#[test]
fn a_pass_for_which_no_guest_was_woken_says_so() {
    let fixture = Fixture::new();
    let run = |lines: &str| {
        fixture.write("cases.toml", one_case(lines));
        fixture.run(&["test", "--guest", "std:careful"])
    };
    // It sleeps through the one, and does not want the other's kind of tool.
    for call in ["command = 'ls'", "tool = 'Agent'"] {
        let passed = run(&format!("{call}\nexpect = 'pass'"));
        assert_has(&passed.exits(0).stdout, &["ok    only (no guest was woken)\n"]);
        assert_has(&run(&format!("{call}\nwoken = true")).exits(1).stdout, &["actual    no guest was woken"]);
    }
    let steps = "step = [\n{ command = 'git push -f', woken = true },\n{ command = 'ls', expect = 'pass' },\n]";
    assert_has(&run(steps).exits(0).stdout, &["ok    only (no guest was woken at line 5)\n"]);
}
