//! `gates`: runs, phases and checks of files. Its modules have the rest.

mod agent;
mod edits;
mod evidence;

use serde_json::json;

use crate::adapters::agent::Harness::Claude;
use crate::support::{Envelope, Fixture, assert_has, payload};

const NOTES: &str = ".tenter/runs/billing/research.md";
const GOOD_NOTES: &str = "# Findings\nTotals are in cents.\n# Plan\nAdd a discount.\n";

fn example() -> Fixture {
    Fixture::of_example("gated-phases")
}

fn started() -> Fixture {
    let fixture = example();
    gates(&fixture, &["start", "billing"]);
    fixture
}

fn always(settings: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.project_config(&format!("[guests.gates.settings]\nalways = true\n{settings}"));
    gates(&fixture, &["status"]);
    fixture
}

fn one_phase(checks: &str) -> String {
    format!("phases = [{{ name = 'only', checks = [{checks}] }}]")
}

#[track_caller]
fn gates(fixture: &Fixture, args: &[&str]) -> String {
    fixture.run(&[&["run", "gates"], args].concat()).exits(0).stdout.clone()
}

fn stop(fixture: &Fixture) -> Envelope {
    fixture.hook(&payload::event("Stop"))
}

fn succeed(fixture: &Fixture, command: &str) {
    evidence::finish(&Claude.at(fixture), command, Some(0));
}

#[test]
fn the_example_goes_through_its_phases_in_order() {
    let fixture = example();
    stop(&fixture).is_silent();
    gates(&fixture, &["start", "billing"]);
    fixture.hook(&payload::prompt("Add discounts")).tells_model("1. research: pending").tells_model(NOTES);
    fixture.write("billing.py", "changed");
    assert!(!stop(&fixture).is("block").because("[gates.research-notes]").reason().contains("gates.tests"));
    fixture.write(NOTES, GOOD_NOTES);
    stop(&fixture).is("block").because("[gates.tests]");
    succeed(&fixture, "python3 -m unittest");
    stop(&fixture).is("block").because("[gates.verdict]");
    fixture.write(".tenter/runs/billing/validation.json", r#"{"verdict": "pass"}"#);
    stop(&fixture).is("pass").tells_user("`billing` is complete");

    fixture.write("billing.py", "changed again");
    assert_has(&gates(&fixture, &[]), &["research: complete", "build: pending", "validate: pending"]);
    stop(&fixture).is("block").because("files have changed since");
    gates(&fixture, &["stop"]);
    stop(&fixture).is_silent();
}

#[test]
fn an_agent_that_progresses_is_not_let_go_with_the_defaults() {
    let fixture = started();
    let blocked_thrice = |id| {
        for _ in 0..3 {
            stop(&fixture).is("block").because(id);
        }
    };
    blocked_thrice("[gates.research-notes]");
    fixture.write(NOTES, GOOD_NOTES);
    blocked_thrice("[gates.tests]");
    succeed(&fixture, "python3 -m unittest");
    blocked_thrice("[gates.verdict]");
    stop(&fixture).is("pass").tells_user("exhausted after 3 tries");
}

#[test]
fn a_check_that_passes_is_progress_and_so_is_a_phase_with_the_same_ids() {
    let files = ["a", "b", "c", "d", "e"];
    let checks = files.map(|file| format!("{{ id = '{file}', file = '{file}' }}"));
    let phases = files.map(|file| format!("{{ name = '{file}', checks = [{{ id = 'it', file = '{file}' }}] }}"));
    for settings in [one_phase(&checks.join(", ")), format!("phases = [{}]", phases.join(", "))] {
        let fixture = always(&settings);
        for file in files {
            stop(&fixture).is("block");
            fixture.write(file, "done");
        }
        stop(&fixture).is_silent();
    }
}

#[test]
fn with_no_settings_a_run_asks_for_tests() {
    let fixture = Fixture::new();
    fixture.project_config("[guests.gates]");
    stop(&fixture).is_silent();
    gates(&fixture, &["start", "fix"]);
    stop(&fixture).is("block").because("[gates.tests]");
    succeed(&fixture, "npm run test");
    stop(&fixture).is("pass");
}

#[test]
fn pitfall_a_files_presence_does_not_complete_its_phase() {
    let fixture = started();
    fixture.write(NOTES, GOOD_NOTES);
    assert_has(&gates(&fixture, &["status"]), &["research: pending"]);
    fixture.write(NOTES, "# Findings\nTODO\n# Plan\n");
    stop(&fixture).is("block").because("nothing under `Plan`").because("`TODO` on line 2");
}

#[test]
fn pitfall_a_gate_that_always_fails_does_not_burn_the_session() {
    let fixture = started();
    for _ in 0..3 {
        stop(&fixture).is("block");
    }
    stop(&fixture).is("pass").tells_user("exhausted after 3 tries").tells_user("[gates.research-notes]");
    stop(&fixture).is("pass");
    assert_has(&gates(&fixture, &["status"]), &["research: exhausted"]);
    assert_has(&gates(&fixture, &["reset"]), &["research: pending"]);
    stop(&fixture).is("block");
}

#[test]
fn pitfall_its_own_fault_and_background_work_block_no_stop() {
    let fixture = always(&one_phase("{ id = 'secret', file = '.env' }"));
    fixture.write(".env", "A=1");
    stop(&fixture).is("pass").tells_user("was not judged");
    let fixture = started();
    fixture.hook(&fixture.captured("claude/Stop-background")).is("pass");
    assert!(!gates(&fixture, &["status"]).contains("Sent back"));
}

#[test]
fn pitfall_only_the_persons_prompt_starts_a_turn() {
    let fixture = always("max-tries = 1");
    fixture.hook(&payload::prompt("Fix it"));
    fixture.write("a.rs", "1");
    fixture.hook(&payload::prompt("<task-notification>done</task-notification>"));
    stop(&fixture).is("block");
    fixture.hook(&payload::prompt("<task-notification>done</task-notification>"));
    stop(&fixture).is("pass").tells_user("exhausted");
    fixture.hook(&payload::prompt("Try again"));
    fixture.write("a.rs", "22");
    stop(&fixture).is("block");
}

#[test]
fn pitfall_the_run_is_told_again_at_each_session_start_after_compaction() {
    let fixture = started();
    fixture.write(NOTES, GOOD_NOTES);
    stop(&fixture).is("block");
    for _ in 0..2 {
        let answer = fixture.hook(&fixture.captured("claude/SessionStart-compact"));
        answer.tells_model("research: complete").tells_model("build: pending").tells_model("[tests]");
    }
}

#[test]
fn pitfall_a_subagents_stop_owes_nothing() {
    let fixture = started();
    for name in ["claude/SubagentStop", "claude/SubagentStop-compaction"] {
        fixture.hook(&fixture.captured(name)).is_silent();
    }
}

#[test]
fn pitfall_a_runs_name_must_be_a_safe_file_name() {
    let fixture = example();
    for name in ["", "..", "../x", "a/b", "a\\b", "a b", "*", "-x", ".a", "a.", "$(x)", &"a".repeat(65)] {
        let run = fixture.run(&["run", "gates", "start", name]);
        assert_has(&run.exits(1).to_string(), &["is used in paths"]);
    }
    assert_has(&gates(&fixture, &["start", "café-v1.2"]), &[".tenter/runs/café-v1.2/research.md"]);
    assert_has(&fixture.run(&["run", "gates", "start", "other"]).exits(1).to_string(), &["is not complete"]);
}

#[test]
fn the_agent_cannot_reset_a_run() {
    started().shell("tenter run gates reset").is("deny");
}

#[test]
fn files_are_checked_as_people_save_them() {
    let cases = [
        ("sections = 'Étude'", "\u{FEFF}## 1. ÉTUDE:\r\n\r\n### Part\r\ntext\r\n", "```\n# Étude\ntext\n```"),
        ("sections = '## Plan'", "**Plan**\n---\n- step", "# Plan\n<!-- say how -->\n# Risks\nnone"),
        ("matches = '(?i)^status: done$'", "a\r\nStatus: done  \r\nb", "Status: done soon"),
        ("matches = '(?i:status): done$'", "Status: done\nb", "Status: DONE\nb"),
        ("not-matches = '^- \\[ \\]'", "- [x] a", "- [x] a\n- [ ] b"),
        ("no-placeholders = true", "A todo list, ${{ env.A }}, [insert rows](a.md)", "By {{author}}"),
        ("json = { a.b = 0, '/c/0' = true }", "\u{FEFF}{\"a\":{\"b\":0.0,\"d\":1},\"c\":[true]}", r#"{"a":{"b":"0"}}"#),
        ("json = { 'a.b' = 1 }", r#"{"a":{"b":1}}"#, r#"{"a":{"b":1},}"#),
    ];
    for (check, good, bad) in cases {
        let fixture = always(&one_phase(&format!("{{ id = 'it', file = 'my notes', {check} }}")));
        for (text, decision) in [(bad, "block"), (good, "pass")] {
            fixture.write("my notes", text);
            assert_eq!(stop(&fixture).decision(), decision, "{check} on {}", json!(text));
        }
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    let cases = [
        ("{ id = 'a', fiel = 'x' }", "unknown field `fiel`"),
        ("{ id = 'a' }", "either `file` or `command`"),
        ("{ id = 'a', action = 'a', command = 'a' }", "or `action`"),
        ("{ id = 'a', action = 'a', exact = true }", "goes with `command`"),
        ("{ id = 'a', file = 'x' }, { id = 'a', file = 'y' }", "checks[1]`: each check needs an `id`"),
        ("{ id = 'a', file = '../x' }", "inside the project"),
        ("{ id = 'a', file = '{name}.md' }", "only variable"),
        ("{ id = 'a', file = 'x', matches = '(' }", "not a valid regex"),
        ("{ id = 'a', command = 'a && b' }", "one program"),
        ("{ id = 'a', command = ['cargo', 'test'] }", "alternatives"),
        ("{ id = 'a', command = 'a', sections = 'b' }", "go with `file`"),
    ];
    let fixture = Fixture::new();
    for (checks, cause) in cases {
        fixture.project_config(&format!("[guests.gates.settings]\n{}", one_phase(checks)));
        assert_has(&fixture.run(&["run", "gates"]).exits(1).to_string(), &[cause]);
    }
}
