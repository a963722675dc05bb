//! A phase's limit on what is edited.

use serde_json::Value;

use super::{NOTES, always, example, gates, started, stop, succeed};
use crate::adapters::agent::ALL;
use crate::support::{Envelope, Fixture, assert_has, payload};

const PHASES: &str = "[guests.gates.settings]\nphases = [
    { name = 'plan', edits = [], checks = [{ id = 'plan', file = 'plans/{run}.md' }] },
    { name = 'build', edits = ['**', '!tests', '!CHANGES'], checks = [{ id = 'tests', command = 'make test' }] },
    { name = 'tell', edits = 'docs/*.md', instructions = 'Be brief.', checks = [{ id = 'log', file = 'CHANGES' }] },
]";

fn planned() -> Fixture {
    let fixture = Fixture::new();
    fixture.project_config(PHASES);
    gates(&fixture, &["start", "café"]);
    fixture
}

fn write(fixture: &Fixture, path: &str) -> Envelope {
    fixture.hook(&payload::write(path, "x"))
}

#[test]
fn the_agent_moves_from_phase_to_phase_within_one_turn() {
    let fixture = planned();
    let refusal = write(&fixture, "src/a.rs");
    refusal.is("deny").because("the phase `plan` lets you change only `plans/café.md`").because("`build` allows it");
    refusal.because("[gates.plan]");
    write(&fixture, "plans/café.md").is_silent();
    fixture.write("plans/café.md", "A plan.");
    write(&fixture, "src/a.rs").is("pass").tells_model("The phase `build` begins.");
    assert_has(&gates(&fixture, &[]), &["plan: complete", "change only `**`, and not `tests`"]);

    write(&fixture, "tests/a.rs").is("deny").because("No later phase").because("tenter run gates reset");
    write(&fixture, "CHANGES").is("deny").because("[gates.tests]");
    // Tests that pass do not by themselves end the phase.
    succeed(&fixture, "make test");
    write(&fixture, "src/b.rs").is_silent();
    write(&fixture, "CHANGES").is("pass").tells_model("The phase `tell` begins. Be brief.");
    write(&fixture, "src/b.rs").is("deny").because("the phase `tell`");

    fixture.write("CHANGES", "Done.");
    stop(&fixture).is("block").because("files have changed since");
    succeed(&fixture, "make test");
    stop(&fixture).is("pass").tells_user("is complete");
    write(&fixture, "tests/a.rs").is_silent();
}

#[test]
fn a_stop_moves_the_limit_on_and_back() {
    let fixture = planned();
    fixture.write("plans/café.md", "A plan.");
    succeed(&fixture, "make test");
    stop(&fixture).is("block").because("[gates.log]");
    write(&fixture, "src/a.rs").is("deny");
    fixture.write("src/a.rs", "the person's edit");
    stop(&fixture).is("block").because("[gates.tests]");
    write(&fixture, "src/b.rs").is_silent();
}

#[test]
fn the_limit_holds_for_the_shell_and_in_every_harness() {
    let fixture = planned();
    for command in ["sed -i s/a/b/ src/a.rs", "rm a", "mv plans/café.md b", "echo > plans/../a", "touch ~/a"] {
        fixture.shell(command).is("deny").because("[gates.outside-phase]");
    }
    for command in ["cat src/a.rs > /dev/null", "make test > /tmp/out", "mkdir -p plans && echo a > plans/café.md"] {
        fixture.shell(command).is_silent();
    }
    for agent in ALL.map(|harness| harness.at(&fixture)) {
        agent.send(&agent.write("src/a.rs", "x")).is("refuse").because("the phase `plan`");
    }
    fixture.hook(&payload::by("helper", payload::write("src/a.rs", "x"))).is("deny");
}

#[test]
fn an_exhausted_run_keeps_its_limit() {
    let fixture = started();
    (0..4).for_each(|_| drop(stop(&fixture)));
    assert_has(&gates(&fixture, &[]), &["exhausted"]);
    write(&fixture, "billing.py").is("deny");
    write(&fixture, NOTES).is_silent();
}

#[test]
fn gates_that_are_always_on_keep_their_limit_after_a_good_stop() {
    let fixture = always("phases = [{ name = 'only', edits = 'src', checks = [{ id = 'it', file = 'src/a' }] }]");
    fixture.write("src/a", "x");
    stop(&fixture).is_silent();
    write(&fixture, "src/b").is_silent();
    write(&fixture, "b").is("deny").because("widen `edits`");
}

#[test]
fn it_sleeps_while_no_run_is_on_and_through_reads() {
    let fixture = example();
    let is_woken = |command| {
        let answer = fixture.run(&["check", "--json", command]).json();
        let is_gates = |guest: &&Value| guest["name"] == "gates";
        answer["guests"].as_array().unwrap().iter().find(is_gates).unwrap()["woken"] == true
    };
    assert!(!is_woken("touch billing.py"));
    gates(&fixture, &["start", "billing"]);
    assert!(is_woken("touch billing.py") && !is_woken("cat billing.py"));
}

#[test]
fn bad_limits_are_refused_by_name() {
    let fixture = Fixture::new();
    for (edits, cause) in [("'!tests'", "only leaves files out"), ("'../a'", "inside the project"), ("'['", "glob")] {
        fixture.project_config(&PHASES.replace("edits = []", &format!("edits = {edits}")));
        assert_has(&fixture.run(&["run", "gates"]).exits(1).to_string(), &["phases[0]", cause]);
    }
}
