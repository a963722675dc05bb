//! Findings, and the limit on blocked stops.

use serde_json::{Value, json};

use crate::support::{Fixture, guard, guest, payload};

fn validating(top: &str, say: &str, lines: &str) -> Fixture {
    let fixture = Fixture::new();
    let script = format!("settings.events = ['stop', 'subagent-stop']\nsettings.validator.say = [{say}]\n{lines}");
    fixture.user_config(&format!("{top}\n{}", guest("a", "validator-puppet", &script)));
    fixture
}

fn stop() -> Value {
    payload::event("Stop")
}

fn subagent_stop(id: &str) -> Value {
    payload::with(payload::event("SubagentStop"), json!({ "agent_id": id, "agent_type": "reviewer" }))
}

#[track_caller]
fn assert_blocks_then_lets_go(fixture: &Fixture, payload: &Value, times: usize) {
    for _ in 0..times {
        fixture.hook(payload).is("block");
    }
    fixture.hook(payload).is("pass").tells_user("max-blocks");
}

#[test]
fn an_error_blocks_with_every_finding_listed() {
    let say = "{ rule = 'one', message = 'first', path = 'a.md', line = 3 },
        { rule = 'two', message = 'second', path = 'b.md' }, { kind = 'warning', rule = 'three', message = 'third' }";
    let envelope = validating("", say, "").hook(&stop());
    assert_eq!(envelope.is("block").reason(), "[a.one] a.md:3: first\n[a.two] b.md: second\n[a.three] warning: third");
}

#[test]
fn a_warning_alone_goes_to_the_user_and_lets_the_agent_stop() {
    let envelope = validating("", "{ kind = 'warning', message = 'hm' }", "").hook(&stop());
    assert_eq!(envelope.json, json!({ "systemMessage": "[a.puppet] hm" }));
}

#[test]
fn a_finding_can_be_overridden() {
    validating("", "{}", "override.puppet = 'pass'").hook(&stop()).is_silent();
    validating("", "{}", "override.puppet = 'warn'").hook(&stop()).is("pass").tells_user("[a.puppet]");
    validating("", "{ kind = 'warning' }", "override.puppet = 'deny'").hook(&stop()).is("block");
}

#[test]
fn a_stop_is_blocked_at_most_max_blocks_times_in_a_row() {
    for (top, times) in [("", 3), ("max-blocks = 1", 1), ("max-blocks = 0", 0)] {
        let fixture = validating(top, "{}", "");
        assert_blocks_then_lets_go(&fixture, &stop(), times);
        assert_blocks_then_lets_go(&fixture, &stop(), times);
    }
}

/// Each validator objects while the last message holds its name.
fn objecting(top: &str, count: usize) -> Fixture {
    let table = |index| {
        let script = format!("settings.validator = {{ when = '<{index}>', say = [{{}}] }}");
        guest(&format!("a{index}"), "validator-puppet", &script)
    };
    let fixture = Fixture::new();
    fixture.user_config(&format!("{top}\n{}", String::from_iter((0..count).map(table))));
    fixture
}

fn stop_saying(text: &str) -> Value {
    payload::with(stop(), json!({ "last_assistant_message": text }))
}

#[test]
fn other_findings_have_their_own_count_and_going_round_in_a_circle_ends() {
    let fixture = objecting("max-blocks = 2", 2);
    for text in ["<0> <1>", "<0> <1>", "<1>", "<0>", "<1>", "<0>"] {
        fixture.hook(&stop_saying(text)).is("block");
    }
    fixture.hook(&stop_saying("<1>")).is("pass").tells_user("blocked 6 times in a row (max-blocks)");
}

#[test]
fn findings_that_are_new_each_time_do_not_block_for_ever() {
    let fixture = objecting("max-blocks = 1", 11);
    for index in 0..10 {
        fixture.hook(&stop_saying(&format!("<{index}>"))).is("block");
    }
    fixture.hook(&stop_saying("<10>")).is("pass").tells_user("max-blocks");
}

#[test]
fn a_validator_that_fails_is_held_to_the_same_limit() {
    assert_blocks_then_lets_go(&validating("", "", "settings.validator.do = ['trap']"), &stop(), 3);
}

#[test]
fn blocks_are_counted_for_each_agent_and_session() {
    let fixture = validating("max-blocks = 1", "{ message = 'unfinished' }", "");
    let stops =
        [stop(), subagent_stop("a1"), subagent_stop("../a2"), payload::with(stop(), json!({ "session_id": "b" }))];
    for stop in &stops {
        fixture.hook(stop).is("block");
    }
    for stop in &stops {
        fixture.hook(stop).is("pass").tells_user("unfinished");
    }
}

#[test]
fn only_the_persons_prompt_resets_the_count() {
    for (prompt, next) in [("UserPromptSubmit", "block"), ("UserPromptSubmit-task-notification", "pass")] {
        let fixture = validating("max-blocks = 1", "{}", "");
        fixture.hook(&stop()).is("block");
        let prompt = fixture.captured(&format!("claude/{prompt}"));
        fixture.hook(&payload::with(prompt, json!({ "session_id": stop()["session_id"] }))).is_silent();
        fixture.hook(&stop()).is(next);
    }
}

#[test]
fn a_good_stop_resets_the_count() {
    let fixture = validating("max-blocks = 1", "{}", "settings.validator.when = 'bad'");
    for (message, decision) in [("bad", "block"), ("good", "pass"), ("bad", "block")] {
        fixture.hook(&payload::with(stop(), json!({ "last_assistant_message": message }))).is(decision);
    }
}

#[test]
fn a_stop_that_waits_for_background_work_is_neither_validated_nor_counted() {
    let fixture = validating("max-blocks = 1", "{}", "");
    let with_task = |status| payload::with(stop(), json!({ "background_tasks": [{ "status": status }] }));
    fixture.hook(&with_task("completed")).is("block");
    fixture.hook(&with_task("running")).is_silent();
    fixture.hook(&stop()).is("pass").tells_user("max-blocks");
}

#[test]
fn a_guard_cannot_hold_a_waiting_agent_for_ever() {
    let fixture = Fixture::new();
    fixture.user_config(&guard("a", "{}", ""));
    assert_blocks_then_lets_go(&fixture, &fixture.captured("claude/Stop-background"), 3);
}

#[test]
fn where_blocks_cannot_be_counted_a_repeated_stop_is_let_go() {
    let fixture = validating("", "{}", "");
    fixture.write(fixture.home.join(".local/state"), "a file in the folder's place");
    fixture.hook(&fixture.captured("claude/Stop")).is("block");
    fixture.hook(&fixture.captured("claude/Stop-repeat")).is("pass").tells_user("cannot count");
}
