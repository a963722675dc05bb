//! What an action's result does to the decision.

use serde_json::json;

use super::{action, after, command, eventually, hook, project, runs, stop, write};
use crate::support::{Fixture, Run, assert_has, guest, payload};

#[test]
fn the_model_is_told_when_a_formatter_changes_a_file() {
    let fixture = project(&action("paths = '*.txt'", r#"for file in {files}; do echo neat > "$file"; done"#, ""));
    write(&fixture, "a.txt", "untidy\n").is("pass").tells_model("changed `a.txt`");
    assert_eq!(fixture.text("a.txt"), "neat\n");
    write(&fixture, "a.txt", "neat\n").is_silent();
}

#[test]
fn a_failure_is_told_blocks_or_is_ignored() {
    let failing = |events: &str, choice: &str| {
        project(&action(&format!("events = ['{events}']"), "echo line $((3+4)); exit 3", choice))
    };
    let call = payload::shell("ls");
    hook(&failing("post-tool", ""), &after(call.clone())).is("pass").tells_model("exit status 3.\nline 7");
    hook(&failing("pre-tool", "on-failure = 'block'"), &call).is("deny").because("line 7");
    hook(&failing("pre-tool", "on-failure = 'ignore'"), &call).is_silent();

    let telling = failing("stop", "");
    stop(&telling).is("pass").tells_user("line 7");
    hook(&telling, &payload::prompt("go on")).tells_model("line 7");

    let blocking = failing("stop", "on-failure = 'block'");
    for _ in 0..3 {
        stop(&blocking).is("block").because("line 7");
    }
    stop(&blocking).is("pass").tells_user("max-blocks");
    let line = &runs(&blocking)[0];
    assert_eq!(
        (&line["name"], &line["at"], &line["result"], &line["exit-code"]),
        (&json!("a"), &json!("stop"), &json!("failed"), &json!(3))
    );
}

#[test]
fn long_output_is_cut_to_its_faults_and_its_end() {
    let script = r"seq 3000; printf 'loading\r\033[31merror\033[0m: no such thing\n'; seq 3000; echo 1 failed; false";
    let fixture = project(&action("events = ['stop']", script, "on-failure = 'block'"));
    let answer = stop(&fixture);
    answer.because("3000\nerror: no such thing\n1\n").because("lines left out]").because("3000\n1 failed");
    assert!(answer.reason().len() < 4500);
}

#[test]
fn output_becomes_context_without_its_credentials() {
    let token = format!("ghp_{}", "R7xq2LmB9vKd4TzW8nYc3HsF6jPa1UeG5oQi");
    let fixture = project(&action("events = ['session-start']", "cat note; echo noise >&2", "output = 'context'"));
    fixture.write("note", format!("On main.\n{token}\n"));
    let answer = hook(&fixture, &payload::event("SessionStart"));
    assert!(answer.context().starts_with("On main.") && !answer.context().contains(&token), "{}", answer.run);
    assert!(!answer.context().contains("noise"));
}

#[test]
fn none_runs_for_a_denied_call_or_after_one_that_denies() {
    let second = "[actions.b]\nwhen.events = ['pre-tool']\nrun = 'touch b'";
    let fixture =
        project(&action("events = ['pre-tool']", "test ! -e closed", &format!("on-failure = 'block'\n{second}")));
    hook(&fixture, &payload::read(".env")).is("deny");
    assert_eq!(runs(&fixture).len(), 0);
    fixture.write("closed", "");
    hook(&fixture, &payload::shell("ls")).is("deny");
    assert!(!fixture.path("b").exists());
    std::fs::remove_file(fixture.path("closed")).unwrap();
    hook(&fixture, &payload::shell("ls")).is_silent();
    assert!(fixture.path("b").exists());
}

#[test]
fn the_agent_does_not_wait_for_the_background() {
    let fixture = project(&action(
        "events = ['stop']",
        "until test -e go; do sleep 0.05; done; echo late; exit 4",
        "background = true",
    ));
    stop(&fixture).is_silent();
    assert_eq!(runs(&fixture).len(), 0);
    fixture.write("go", "");
    eventually("the run is logged", || runs(&fixture).len() == 1);
    assert_has(&fixture.run(&["log"]).stdout, &["action  a at stop", "exit status 4", "    late"]);
}

#[test]
fn an_action_gets_the_event_on_its_input_and_in_variables() {
    let fixture =
        project(&action("events = ['stop']", "cat > input; echo $TENTER_EVENT $TENTER_SESSION $PWD > variables", ""));
    hook(
        &fixture,
        &payload::with(payload::event("Stop"), json!({ "transcript_path": "/t", "cwd": fixture.folder("sub") })),
    );
    assert_eq!(fixture.settings("input")["transcript_path"], "/t");
    assert_eq!(fixture.text("variables"), format!("stop session-1 {}\n", fixture.project.display()));
}

#[test]
fn variables_reach_claude_codes_shell_as_text() {
    let fixture = project(&action("events = ['session-start']", "cat vars", "output = 'env'"));
    fixture.write("vars", "\u{feff}# Mine\r\nexport A=\"b c\"\r\n\r\nD=it's $(touch x)\r\n");
    let start = |payload: serde_json::Value| {
        let mut command = command(&fixture, &["hook"]);
        Run::of(command.env("CLAUDE_ENV_FILE", fixture.path("exports")), payload.to_string()).envelope()
    };
    start(payload::event("SessionStart")).is_silent();
    assert_eq!(fixture.bash(r#". ./exports; echo "$A|$D""#), "b c|it's $(touch x)\n");
    start(fixture.captured("codex/SessionStart")).tells_user("Codex lets no hook set them");
    fixture.write("vars", "A=1\nrm -r x\n");
    start(payload::event("SessionStart")).tells_user("line 2 of its output is not NAME=VALUE");
}

#[test]
fn an_agent_that_an_action_starts_runs_no_actions() {
    let script =
        format!("echo 1 >> count; echo '{}' | '{}' hook", payload::event("Stop"), env!("CARGO_BIN_EXE_tenter"));
    let fixture = project(&action("events = ['stop']", &script, ""));
    // Setting the variable by hand switches nothing off.
    Run::of(command(&fixture, &["hook"]).env("TENTER_ACTION", "a"), payload::event("Stop").to_string()).envelope();
    assert_eq!(fixture.text("count"), "1\n");
}

fn hermes(fixture: &Fixture, event: &str, more: serde_json::Value) -> crate::support::Envelope {
    hook(fixture, &payload::with(json!({ "hook_event_name": event, "session_id": "s", "extra": {} }), more))
}

#[test]
fn in_hermes_a_failure_after_a_tool_comes_with_the_stop_unless_it_was_mended() {
    let fixture = project(&action("paths = '*.py'", "! grep -H bad {files}", ""));
    let write = |name: &str, text: &str| {
        fixture.write(name, text);
        hermes(
            &fixture,
            "post_tool_call",
            json!({ "tool_name": "write_file", "tool_input": { "path": name, "content": text } }),
        )
    };
    write("a.py", "bad one").is_silent();
    write("b.py", "bad two").is_silent();
    write("a.py", "good").is_silent();
    let answer = hermes(&fixture, "pre_verify", json!({}));
    assert!(!answer.is("block").because("b.py:bad two").reason().contains("bad one"));
    hermes(&fixture, "pre_verify", json!({})).is_silent();

    write("a.py", "bad three");
    assert_has(hermes(&fixture, "pre_llm_call", json!({})).json["context"].as_str().unwrap(), &["a.py:bad three"]);
}

#[test]
fn a_stop_that_waits_for_the_background_runs_none_and_says_so_once() {
    let fixture = project(&action("events = 'stop'", "false", "on-failure = 'block'"));
    let waiting = payload::with(payload::event("Stop"), json!({ "background_tasks": [{ "status": "running" }] }));
    hook(&fixture, &waiting).is("pass").tells_user("does not run actions.a, because work is still running");
    hook(&fixture, &waiting).is_silent();
    stop(&fixture).is("block");
}

#[test]
fn a_stop_counts_once_for_a_layer_whose_guest_and_action_both_block() {
    let objecting = |name| guest(name, "validator-puppet", "settings.validator.say = [{}]");
    let fixture = Fixture::with_git();
    fixture.user_config(&format!("{}\n{}", objecting("u"), action("events = 'stop'", "false", "on-failure = 'block'")));
    fixture.project_config(&objecting("p"));
    fixture.trust();
    for _ in 0..3 {
        stop(&fixture).is("block").because("[u.").because("[p.").because("[actions.a.");
    }
    stop(&fixture).is("pass").tells_user("blocked 3 times in a row");
}
