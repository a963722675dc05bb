//! What a payload leaves out and earlier events tell.

use serde_json::{Value, json};

use super::agent::Agent;
use super::agent::Harness::{Copilot, Cursor, Gemini, Hermes};
use crate::support::{Fixture, payload, puppet, reporter};

/// Where a relative path starts, from the project's root.
fn place(hermes: &Agent, session: &str) -> String {
    let heard = hermes.send(&payload::with(hermes.write("a", "one"), json!({ "session_id": session })));
    let finding = heard.reason.lines().next().unwrap();
    let touches: Value = serde_json::from_str(finding.strip_prefix("[a.puppet] ").unwrap()).unwrap();
    touches[0]["relative"].as_str().unwrap().trim_end_matches('a').to_owned()
}

fn showing_touches() -> Fixture {
    let fixture = Fixture::new();
    fixture.folder("sub/deep");
    fixture
        .user_config(&puppet("a", r#"settings.guard = { on = "pre-tool", do = [{ echo = "touches" }], say = [{}] }"#));
    fixture
}

#[test]
fn hermess_directory_is_followed_from_call_to_call() {
    let steps = [
        (json!({ "command": "cd sub" }), "sub/"),
        (json!({ "command": "ls" }), "sub/"),
        (json!({ "command": "(cd deep && ls)" }), "sub/"),
        (json!({ "command": "cd missing" }), "sub/"),
        (json!({ "command": "cd deep && sleep 9", "background": true }), "sub/"),
        (json!({ "command": "cd deep && ls" }), "sub/deep/"),
        (json!({ "command": "cd ../.." }), ""),
        (json!({ "command": "pwd", "workdir": "sub" }), "sub/"),
    ];
    let fixture = showing_touches();
    let hermes = Hermes.at(&fixture);
    for (input, expected) in steps {
        hermes.send(&payload::with(hermes.event("post-tool"), json!({ "tool_input": input }))).is_silent();
        assert_eq!(place(&hermes, "hermes"), expected, "after {input}");
    }
    assert_eq!(place(&hermes, "another session"), "");
    hermes.send(&hermes.event("session-end")).is_silent();
    assert_eq!(place(&hermes, "hermes"), "");
}

#[test]
fn a_cd_that_hermes_never_ran_moves_nothing() {
    let fixture = showing_touches();
    let hermes = Hermes.at(&fixture);
    hermes.send(&hermes.shell("cd sub")).is("refuse");
    let fields = json!({ "session_id": "hermes", "tool_input": { "command": "cd sub" } });
    hermes.send(&payload::with(hermes.captured("post_tool_call-terminal-blocked"), fields)).is_silent();
    assert_eq!(place(&hermes, "hermes"), "");
}

#[test]
fn a_hermes_subagent_gets_its_context_with_its_first_prompt() {
    let fixture = Fixture::new();
    let when = r#"when.events = ["session-start", "subagent-start"]"#;
    fixture.user_config(&reporter("a", r#"{ echo = "name" }"#, when));
    let hermes = Hermes.at(&fixture);
    let steps = [
        ("on_session_start", ""),
        ("subagent_start", ""),
        ("on_session_start-subagent", ""),
        ("pre_llm_call-subagent", "subagent-start"),
        ("pre_llm_call-subagent", ""),
        ("pre_llm_call", "session-start"),
    ];
    for (name, context) in steps {
        assert_eq!(hermes.send(&hermes.captured(name)).context, context, "{name}");
    }
}

#[test]
fn a_hermes_subagent_is_sent_back_or_else_its_parent_is_told() {
    let fixture = Fixture::new();
    fixture.user_config(&puppet("a", r#"settings.validator = { on = "subagent-stop", say = [{ message = "no" }] }"#));
    let hermes = Hermes.at(&fixture);
    let mut verify = hermes.captured("pre_verify");
    hermes.send(&verify).is_silent();
    verify["extra"]["platform"] = "subagent".into();
    hermes.send(&verify).is("refuse").because("no");
    hermes.send(&hermes.captured("subagent_stop")).is_silent();
    assert_eq!(hermes.send(&hermes.captured("pre_llm_call")).context, "[a.puppet] no");
}

#[test]
fn a_blocks_reason_that_returns_as_a_prompt_does_not_reset_the_count() {
    let fixture = Fixture::new();
    fixture.user_config(&puppet("a", r#"settings.validator = { on = "stop", say = [{ message = "no" }] }"#));
    for agent in [Gemini, Cursor, Copilot].map(|harness| harness.at(&fixture)) {
        for _ in 0..3 {
            let blocked = agent.send(&agent.event("stop"));
            agent.send(&payload::with(agent.event("prompt"), json!({ "prompt": blocked.is("refuse").reason })));
        }
        agent.send(&agent.event("stop")).is("pass");
    }
}

#[test]
fn a_person_who_later_quotes_that_reason_is_still_the_person() {
    let fixture = Fixture::new();
    let script = r#"settings.validator = { on = "stop", say = [{ message = "no" }] }
        settings.injector = { on = "prompt", do = [{ echo = "by-person" }], say = [{}] }"#;
    fixture.user_config(&puppet("a", script));
    let gemini = Gemini.at(&fixture);
    let by_person = |text: &str| gemini.send(&payload::with(gemini.event("prompt"), json!({ "prompt": text }))).context;
    let reason = gemini.send(&gemini.event("stop")).reason;
    assert_eq!(by_person(&reason), "false");
    assert_eq!(by_person(&format!("What does {reason} mean?")), "true");
}
