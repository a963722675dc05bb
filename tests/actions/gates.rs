//! Actions that a guest names, as a check of `gates` does.

use serde_json::json;

use super::{after, command, hook, project, runs, stop, write};
use crate::support::{Fixture, Run, assert_has, payload};

const GATE: &str = "[guests.gates.settings]
always = true
phases = [{ name = 'build', checks = [{ id = 'tests', action = 'tests' }] }]
";
const TESTS: &str = "[actions.tests]\nrun = 'echo $((6*7)) left; test -e mended'\n";

fn status(fixture: &Fixture) -> String {
    Run::of(&mut command(fixture, &["run", "gates", "status"]), "").exits(0).stdout.clone()
}

fn names_run(fixture: &Fixture) -> String {
    Vec::from_iter(runs(fixture).iter().map(|run| run["name"].as_str().unwrap().to_owned())).join(" ")
}

#[test]
fn tenter_runs_the_script_and_the_models_word_never_counts() {
    let fixture = project(&format!("{GATE}{TESTS}"));
    assert_has(&status(&fixture), &["has not run yet"]);
    hook(&fixture, &after(payload::shell("cargo test")));
    let claim = payload::with(payload::event("Stop"), json!({ "last_assistant_message": "All tests pass." }));
    let answer = hook(&fixture, &claim);
    answer.is("block").because("[gates.tests] Phase `build`: The action `tests` failed").because("42 left");
    assert!(!answer.json.to_string().contains("[actions."), "{}", answer.json);
    assert_has(&status(&fixture), &["Sent back 1 of 3", "42 left"]);

    fixture.write("mended", "");
    stop(&fixture).is_silent();
    assert_has(&status(&fixture), &["build: complete"]);
    fixture.write("a.py", "");
    assert_has(&status(&fixture), &["build: pending", "files have changed since"]);
    assert_eq!(names_run(&fixture), "tests tests");

    // An answer to a question is worth no test run.
    hook(&fixture, &payload::prompt("What does it do?"));
    stop(&fixture).is_silent();
    assert_eq!(runs(&fixture).len(), 2);
}

#[test]
fn a_later_phases_action_runs_only_once_the_earlier_ones_pass() {
    let phases = "[guests.gates.settings]\nalways = true\nphases = [
        { name = 'build', checks = [{ id = 'tests', action = 'tests', paths = 'mended' }] },
        { name = 'ship', checks = [{ id = 'pack', action = 'pack' }, { id = 'again', action = 'pack' }] }]\n";
    let fixture = project(&format!("{phases}{TESTS}[actions.pack]\nrun = 'touch packed; test -e label'"));
    stop(&fixture).is("block").because("[gates.tests]");
    fixture.write("mended", "");
    stop(&fixture).is("block").because("[gates.pack]").because("[gates.again]");
    fixture.write("label", "");
    stop(&fixture).is_silent();
    // With `paths`, the success of `tests` still stands at the third stop.
    assert_eq!(names_run(&fixture), "tests tests pack pack");
    assert_has(&status(&fixture), &["ship: complete"]);
}

#[test]
fn it_runs_once_even_if_its_when_holds_too() {
    let fixture = project(&format!("{GATE}{TESTS}when.events = ['stop']\non-failure = 'block'"));
    stop(&fixture).is("block").because("[gates.tests]").because("[actions.tests.failed]");
    assert_eq!(runs(&fixture).len(), 1);
}

#[test]
fn it_runs_before_an_edit_that_leaves_its_phase_unless_the_call_is_denied() {
    let phases = "[guests.gates.settings]\nalways = true\nphases = [
        { name = 'build', edits = 'src', checks = [{ id = 'tests', action = 'tests' }] },
        { name = 'tell', checks = [{ id = 'notes', file = 'NOTES' }] }]\n";
    let fixture = project(&format!("{phases}{TESTS}"));
    hook(&fixture, &payload::write("src/a.py", "")).is_silent();
    hook(&fixture, &payload::shell("cat .env > NOTES")).is("deny").because("[secrets.");
    assert_eq!(runs(&fixture).len(), 0);
    hook(&fixture, &payload::write("NOTES", "")).is("deny").because("[gates.outside-phase]").because("42 left");
    fixture.write("mended", "");
    hook(&fixture, &payload::write("NOTES", "")).is("pass").tells_model("The phase `tell` begins");
    hook(&fixture, &payload::write("NOTES", "")).is_silent();
    assert_eq!(runs(&fixture).len(), 2);
}

#[test]
fn one_that_cannot_run_says_why_and_completes_nothing() {
    let background = format!("{TESTS}when.events = ['session-end']\nbackground = true");
    for (action, cause) in [
        ("", "there is no action `tests`"),
        (&format!("{TESTS}enabled = false"), "switched off"),
        ("[actions.tests]\nrun = ['no-such-program']", "`no-such-program` could not be started"),
        (&background, "has no result"),
    ] {
        let fixture = project(&format!("{GATE}{action}"));
        stop(&fixture).is("pass").tells_user("was not judged").tells_user(cause);
        assert_has(&status(&fixture), &["build: pending"]);
    }
}

#[test]
fn one_that_hangs_has_failed_and_a_long_output_keeps_its_end() {
    let fixture = project(&format!("{GATE}[actions.tests]\nrun = 'sleep 600'\ntimeout = '200ms'"));
    stop(&fixture).is("block").because("ran out of time");
    let fixture = project(&format!("{GATE}[actions.tests]\nrun = 'seq -f é%g 5000; false'"));
    stop(&fixture).is("block").because("\né1\n").because("é5000");
}

#[test]
fn a_scripts_objection_is_a_failure() {
    let script = r#"run = '''echo '{"decision":"block","reason":"not yet"}' '''"#;
    let fixture = project(&format!("{GATE}[actions.tests]\nprotocol = 'claude'\n{script}"));
    stop(&fixture).is("block").because("[gates.tests]").because("not yet");
}

#[test]
fn its_files_are_those_that_the_session_changed() {
    let fixture = project(&format!("{GATE}[actions.tests]\nrun = ['grep', '-l', 'good', '{{files}}']"));
    fixture.commit("");
    hook(&fixture, &payload::event("SessionStart"));
    stop(&fixture).is_silent();
    assert_eq!(runs(&fixture).len(), 0);
    write(&fixture, "a b.txt", "bad");
    stop(&fixture).is("block");
    write(&fixture, "a b.txt", "good");
    stop(&fixture).is_silent();
}

#[test]
fn without_trust_it_never_runs() {
    let both = format!("{GATE}{TESTS}");
    for (user, own) in [("", &*both), (GATE, TESTS), (TESTS, GATE), (&both, "")] {
        let fixture = Fixture::with_git();
        fixture.user_config(user);
        fixture.project_config(own);
        stop(&fixture).is("pass").tells_user("the action `tests` needs `tenter trust`");
        assert_eq!(runs(&fixture).len(), 0);
    }
    let fixture = Fixture::with_git();
    fixture.project_config(&both);
    assert_has(&fixture.run(&["trust"]).stdout, &["may have these actions RUN: tests"]);
}

#[test]
fn a_lower_layer_cannot_put_its_own_action_in_the_place_of_a_higher_ones() {
    let fixture = project("[actions.tests]\nrun = 'true'");
    fixture.user_config(&format!("{GATE}{TESTS}"));
    stop(&fixture).is("block").because("42 left");
    fixture.user_config(GATE);
    stop(&fixture).is_silent();
}

#[test]
fn whatever_only_looks_runs_none() {
    let fixture = project(&format!("{GATE}[actions.tests]\nrun = 'true'"));
    fixture.succeed("install --harness claude");
    let checked = Run::of(&mut command(&fixture, &["check", "--payload", "-"]), payload::event("Stop").to_string());
    assert_has(&checked.stdout, &["would run actions.tests"]);
    Run::of(&mut fixture.on_path("doctor"), "");
    fixture.write(
        ".tenter/cases.toml",
        "[[case]]\nname = 'a'\nactions.tests = { succeeded = false, output = '1 failed' }\nstep = [
            { event = 'stop', expect = 'block', reason = '1 failed' },
            { event = 'stop', actions.tests.succeeded = true, expect = 'pass' },
            { event = 'stop', actions.tests.error = 'no shell', reason = 'not judged: no shell' }]
        [[case]]\nname = 'b'\nevent = 'stop'\nreason = 'has not run'",
    );
    Run::of(&mut command(&fixture, &["test"]), "").exits(0);
    fixture.project_config(&format!("[guests.gates]\nmode = 'observe'\n{GATE}{TESTS}"));
    fixture.trust();
    stop(&fixture).is_silent();
    assert_eq!(runs(&fixture).len(), 0);
}

#[test]
fn doctor_names_a_check_whose_action_does_not_exist() {
    let fixture = project(&format!("{GATE}[actions.test]\nrun = 'true'"));
    let report = Run::of(&mut fixture.on_path("doctor"), "").exits(1).stdout.clone();
    assert_has(&report, &["names the action `tests`, which does not exist", "has no `when`, and no guest names it"]);
}

#[test]
fn any_other_guest_gets_the_grant_only_after_a_yes() {
    let fixture = project(TESTS);
    fixture.install("guard-puppet", "asker.wasm");
    let add = ["add", "./asker.wasm", "--set", "wants=['action:tests']"];
    assert_has(&fixture.run(&add).stdout, &["NOT granted", "may have these actions RUN: tests"]);
    let doctor = || Run::of(&mut fixture.on_path("doctor"), "").stdout;
    assert_has(&doctor(), &["asks for the action `tests`, and is not granted it"]);
    fixture.run(&[&add[..], &["--yes"]].concat()).exits(0);
    assert_has(&fixture.text(".tenter/config.toml"), &[r#"actions = ["tests"]"#]);
    assert!(!doctor().contains("not granted"));
}
