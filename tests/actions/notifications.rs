//! The event `notification`.

use serde_json::json;

use super::{action, eventually, hook, project, runs};
use crate::support::{Fixture, assert_has, payload};

fn listening() -> Fixture {
    project(&action("events = ['notification'], source = 'permission_prompt'", "echo {message} >> ../heard", ""))
}

#[test]
fn each_agents_own_comes_in_the_same_form() {
    let fixture = listening();
    let claude = |kind| {
        payload::with(
            payload::event("Notification"),
            json!({ "message": "Claude needs you", "notification_type": kind }),
        )
    };
    let hermes = |surface| json!({ "hook_event_name": "pre_approval_request", "extra": { "description": "a delete", "surface": surface } });
    let (gemini, codex) = (fixture.captured("gemini/Notification"), fixture.captured("codex/PermissionRequest-Bash"));
    for payload in [claude("permission_prompt"), claude("idle_prompt"), gemini, codex, hermes("cli"), hermes("smart")] {
        hook(&fixture, &payload).is_silent();
    }
    let heard = "Claude needs you\nTool Confirm Shell Command requires execution\nCodex asks for your approval.\n\
                 Hermes asks for your approval: a delete\n";
    assert_eq!(fixture.text("../heard"), heard);
}

#[test]
fn it_fires_when_a_call_waits_for_tenter_approve() {
    let fixture = listening();
    let push = payload::with(payload::shell("git push --force"), json!({ "turn_id": "1" }));
    let answer = hook(&fixture, &push);
    let id = answer.is("deny").reason().split("`tenter approve ").nth(1).unwrap().split('`').next().unwrap();
    assert_has(&fixture.text("../heard"), &[&format!("`tenter approve {id}`")]);
    fixture.run(&["approve", id]).exits(0);
    hook(&fixture, &push).is("pass");
    assert_eq!(runs(&fixture).len(), 1);
}

#[test]
fn nobody_is_told_of_a_stop_that_is_sent_back() {
    let gate = "[actions.gate]\nwhen.events = ['stop']\nrun = 'test -e done'\non-failure = 'block'";
    let fixture =
        project(&action("events = ['stop']", "echo {message} >> ../heard", &format!("background = true\n{gate}")));
    let stop = |text| hook(&fixture, &payload::with(payload::event("Stop"), json!({ "last_assistant_message": text })));
    stop("early").is("block");
    fixture.write("done", "");
    stop("finished").is("pass");
    eventually("all runs are logged", || runs(&fixture).len() >= 3);
    assert_eq!(fixture.text("../heard"), "finished\n");
}
