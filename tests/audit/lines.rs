//! What a line holds, and what a failed write costs.

use std::fs;

use serde_json::{Value, json};

use super::{FORCE_PUSH, append, commands, guarded};
use crate::support::{Fixture, Run, assert_has, guard, payload};

#[test]
fn a_line_has_every_field() {
    let fixture = guarded("settings.guard.do = [{ read = 'NOTES.md' }]\ngrant.read = ['*.md']");
    fixture.write("NOTES.md", "text");
    fixture.hook(&payload::with(payload::shell("bad"), json!({ "agent_id": "7", "agent_type": "coder" }))).is("deny");
    let record: Value = serde_json::from_slice(&fs::read(fixture.log_file()).unwrap()).unwrap();
    let expected = json!({
        "format": 1, "session": "session-1", "harness": "claude", "event": "pre-tool", "tool": "Bash",
        "input": { "command": "bad" }, "decision": "deny", "agent-type": "coder",
        "project": tenter_core::paths::text(&fixture.project),
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(record[key], *value, "{key}"));
    humantime::parse_rfc3339(record["time"].as_str().unwrap()).unwrap();
    let guest = &record["guests"][0];
    assert_eq!(guest["sha256"], fixture.run(&["list", "--json"]).json()["guests"][0]["sha256"]);
    assert_eq!(json!([guest["name"], guest["verdict"], guest["read"]]), json!(["a", "deny", ["NOTES.md"]]));
    assert!(guest["ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn credentials_are_in_neither_the_input_nor_the_reason() {
    let fixture = Fixture::new();
    fixture.user_config(&guard("a", "{ message = 'Saw API_TOKEN=hunter2 there' }", ""));
    let patch = "*** Begin Patch\n*** Add File: .env\n+DATABASE=hunter2\n*** End Patch";
    for call in [
        payload::shell("curl -H 'Authorization: Bearer hunter2' https://me:hunter2@example.com"),
        payload::tool("mcp__db__connect", json!({ "options": { "password": "hunter2" } })),
        payload::write(".env", "DATABASE=hunter2"),
        payload::with(payload::tool("apply_patch", json!({ "command": patch })), json!({ "turn_id": "1" })),
    ] {
        fixture.hook(&call).because("hunter2");
    }
    fixture.hook(&payload::prompt("It is hunter2."));
    let log = fs::read_to_string(fixture.log_file()).unwrap();
    assert!(!log.contains("hunter2"), "{log}");
    assert_has(&log, &["Bearer REDACTED", "API_TOKEN=REDACTED there", "Add File: .env", "\"prompt\""]);
}

#[test]
fn a_large_input_is_cut() {
    let fixture = guarded("");
    fixture.hook(&payload::write("a.txt", &"é ".repeat(1 << 20)));
    fixture.hook(&payload::tool("mcp__a__b", json!({ "items": vec![1; 100_000] })));
    assert!(fs::metadata(fixture.log_file()).unwrap().len() < 32 << 10);
    assert_eq!(fixture.logged(&[]).iter().filter(|record| record["truncated"] == true).count(), 2);
}

#[test]
fn a_torn_line_costs_only_itself() {
    let fixture = guarded("");
    fixture.shell("one");
    append(&fixture, r#"{"format":1,"ti"#);
    assert_eq!(commands(&fixture.logged(&[])), ["one"]);
    fixture.shell("two");
    assert_eq!(commands(&fixture.logged(&[])), ["one", "two"]);
    assert_has(&fixture.run(&["log"]).stderr, &["1 damaged"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_changes_no_decision() {
    let fixture = guarded("");
    fixture.link(fixture.log_file(), "/dev/full");
    for (command, decision) in [("bad", "deny"), ("ls", "pass")] {
        assert_has(&fixture.shell(command).is(decision).run.stderr, &["was not written"]);
    }
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_size_changes_no_decision() {
    let fixture = guarded("");
    fixture.shell("ls");
    for (command, decision) in [("bad", "deny"), ("ls", "pass")] {
        let (hook, mut limited) = (fixture.command(&[]), std::process::Command::new("/bin/sh"));
        limited.args(["-c", r#"ulimit -f 0; exec "$0" hook"#]).arg(hook.get_program()).current_dir(&fixture.project);
        limited.env_clear().envs(hook.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let answer = Run::of(&mut limited, payload::shell(command).to_string()).envelope();
        assert_has(&answer.is(decision).run.stderr, &["was not written"]);
    }
}

#[test]
fn check_and_doctors_probes_log_nothing_and_an_unreadable_payload_is_logged() {
    let fixture = Fixture::new();
    fixture.run(&["check", FORCE_PUSH]).exits(1);
    for probe in [payload::shell(FORCE_PUSH), payload::event("PreToolUse")] {
        assert_ne!(fixture.hook(&payload::with(probe, json!({ "session_id": "tenter doctor" }))).decision(), "pass");
    }
    assert!(!fixture.log_file().exists());
    fixture.hook(&payload::event("PreToolUse")).is("deny");
    assert_eq!(fixture.logged(&[])[0]["decision"], "deny");
}

#[test]
fn an_observing_guest_is_logged_and_changes_nothing() {
    let fixture = guarded("mode = 'observe'");
    fixture.shell("bad").is_silent();
    let record = &fixture.logged(&["--guest", "a"])[0];
    let guest = &record["guests"][0];
    assert_eq!(json!([record["decision"], guest["verdict"], guest["observed"]]), json!(["pass", "deny", true]));
    assert_has(&fixture.run(&["log"]).stdout, &["a only observes, and would deny: a.no"]);
}

#[test]
fn a_line_says_who_where_which_version_and_which_policy() {
    let fixture = guarded("");
    let call = payload::with(payload::shell("bad"), json!({ "tool_use_id": "toolu_1" })).to_string();
    let forged = ["USER", "LOGNAME", "USERNAME", "HOSTNAME", "COMPUTERNAME"].map(|name| (name, "forged"));
    Run::of(fixture.command(&["hook"]).envs(forged), &call).envelope();
    fixture.shell("ls");
    let managed = fixture.config("../managed.toml", "max-blocks = 2");
    fixture.pipe(&["hook", "--managed-config", managed.to_str().unwrap()], &call).envelope();
    let [first, second, third] = &fixture.logged(&[])[..] else { panic!("there are not three lines") };
    assert_eq!(json!([first["version"], first["call-id"]]), json!([env!("CARGO_PKG_VERSION"), "toolu_1"]));
    assert!(!first.to_string().contains("forged"), "{first}");
    assert!(first["policy"] == second["policy"] && first["policy"] != third["policy"]);
    assert!(first["managed"].is_null() && third["managed"].is_string());
    #[cfg(unix)]
    for (key, program, option) in [("user", "id", "-un"), ("host", "uname", "-n")] {
        let said = Run::of(std::process::Command::new(program).arg(option), "").stdout;
        assert_eq!([&first[key], &second[key]], [said.trim(); 2]);
    }
}
