//! What a guest learns of the credentials in a file or a prompt, and when that wakes it.

use serde_json::{Value, json};

use crate::support::echo::echoed;
#[cfg(unix)]
use crate::support::echo::echoing;
use crate::support::{Fixture, assert_has, no_default_guards, payload, puppet, reporter};

const KIND: &str = "a GitHub token";

/// Put together here, so that no scanner takes this file for a leak.
pub fn token() -> String {
    ["ghp", "_", "R8kq2LmZ7vTn4WcY1bHs", "9DfJ3gPa6UeX0oNi"].concat()
}

fn is_woken(fixture: &Fixture, payload: &Value) -> bool {
    let answer = fixture.pipe(&["check", "--json", "--payload", "-"], payload.to_string()).json();
    answer["guests"].as_array().unwrap().iter().find(|guest| guest["name"] == "a").unwrap()["woken"] == true
}

fn interested_in(interests: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.user_config(&puppet("a", &format!("settings.interests = [{interests}]")));
    fixture
}

#[test]
fn a_read_names_the_kinds_in_its_file() {
    let fixture = Fixture::new();
    fixture.user_config(&(no_default_guards() + &reporter("echo", "{ echo = 'credentials' }", "")));
    fixture.write("conf/é b.yml", format!("\u{feff}token: {}\r\n", token()));
    fixture.write("conf/.hidden.txt", token());
    fixture.write("conf/plain.txt", "token: ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx");
    fixture.write("latin1.txt", [b"\xe9 ", token().as_bytes()].concat());
    fixture.write("large.log", token() + &"\n".repeat(1 << 20));
    fixture.write("../outside.txt", token());
    for (command, expected) in [
        ("cat 'conf/é b.yml' conf/plain.txt absent", json!([[KIND], [], []])),
        ("cat latin1.txt ../outside.txt large.log", json!([[KIND], [KIND], []])),
        ("cat conf/*.yml conf/*.txt conf/.h*", json!([[KIND], [], [KIND]])),
        ("grep -r token conf", json!([[]])),
        ("echo > latin1.txt", json!([[]])),
    ] {
        assert_eq!(echoed(&fixture, &payload::shell(command)), expected.to_string(), "{command}");
    }
    let shown = fixture.run(&["check", "--read", "latin1.txt"]).stdout;
    assert_has(&shown, &["holds   a GitHub token"]);
    assert!(!shown.contains(&token()));
    let document = fixture.run(&["check", "--json", "--read", "latin1.txt"]).json();
    assert_eq!(document["facts"]["touches"][0]["credentials"], json!([KIND]));
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_device_is_not_read() {
    let fixture = echoing(&["credentials"]);
    assert!(std::process::Command::new("mkfifo").arg(fixture.path("pipe")).status().unwrap().success());
    assert_eq!(echoed(&fixture, &payload::shell("cat pipe pip* /dev/zero")), "[[],[],[]]");
}

#[test]
fn only_a_file_that_holds_one_wakes_the_guest_and_only_at_its_event() {
    let fixture = interested_in("{ event = ['pre-tool'], secret = ['content'] }");
    fixture.write("a.yml", token());
    fixture.write("b.yml", "plain");
    assert!(is_woken(&fixture, &payload::read("a.yml")));
    assert!(!is_woken(&fixture, &payload::read("b.yml")));
    assert!(!is_woken(&fixture, &payload::with(payload::read("a.yml"), json!({ "hook_event_name": "PostToolUse" }))));
    assert!(is_woken(&fixture, &payload::prompt("It declares nothing about prompts.")));
}

#[test]
fn a_guest_can_sleep_through_prompts_and_outputs_that_hold_none() {
    let fixture = interested_in("{ secret = ['prompt'] }, { secret = ['output'] }");
    let ran = |stdout: &str| {
        let fields = json!({ "hook_event_name": "PostToolUse", "tool_response": { "stdout": stdout } });
        payload::with(payload::shell("make"), fields)
    };
    assert!(is_woken(&fixture, &payload::prompt(&format!("Use {}.", token()))));
    assert!(!is_woken(&fixture, &payload::prompt("Use my token.")));
    assert!(is_woken(&fixture, &ran(&token())));
    assert!(!is_woken(&fixture, &ran("done")));
    assert!(!is_woken(&fixture, &payload::shell("cat a.yml")));
}
