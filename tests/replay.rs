//! `tenter replay`.

use std::fs;

use serde_json::{Value, json};

use crate::adapters::agent::ALL;
use crate::support::{Fixture, assert_has, files_under, guard, payload, payloads_of, repository};

const CANDIDATE: [&str; 2] = ["--config", "../next/config.toml"];

/// Answers the commands that hold `when`.
fn rule(kind: &str, when: &str, lines: &str) -> String {
    let say = format!("{{ kind = '{kind}', rule = 'r', command = 'true' }}");
    guard("a", &say, &format!("settings.guard.when = '{when}'\n{lines}"))
}

#[track_caller]
fn replay(fixture: &Fixture, args: &[&str]) -> Value {
    fixture.run(&[&["replay", "--json"], args].concat()).exits(0).json()
}

#[track_caller]
fn try_out(fixture: &Fixture, candidate: &str, args: &[&str]) -> Value {
    fixture.config(CANDIDATE[1], candidate);
    replay(fixture, &[&CANDIDATE, args].concat())
}

fn changes(found: &Value) -> Vec<String> {
    let brief = |it: &Value| format!("{} {} {} {}", it["call"], it["old"], it["new"], it["rules"]).replace('"', "");
    found["changes"].as_array().unwrap().iter().map(brief).collect()
}

fn sample(name: &str) -> String {
    fs::read_to_string(repository().join(format!("tests/transcripts/{name}.jsonl"))).unwrap()
}

#[test]
fn changes_are_shown_in_both_directions_and_nothing_is_written() {
    let fixture = Fixture::new();
    fixture.project_config(&rule("deny", "old", ""));
    for command in ["old", "new 1", "new 2", "ls"] {
        fixture.shell(command);
    }
    fixture.write("../other/.git/HEAD", "");
    fixture.hook(&payload::with(payload::shell("new"), json!({ "cwd": fixture.home.join("other") })));
    assert_eq!(replay(&fixture, &[])["unchanged"], 4);

    let effects = "settings.guard.do = [{ count = 'n' }, { propose = ['made', 'x'] }]\ngrant.create = ['made']";
    fixture.config(CANDIDATE[1], &rule("ask", "new", effects));
    let everything =
        || Vec::from_iter(files_under(&fixture.home).into_iter().map(|file| (fs::read(&file).unwrap(), file)));
    let before = everything();
    let found = replay(&fixture, &CANDIDATE);
    assert_eq!(
        changes(&found),
        ["Bash: old deny pass [a.r]", "Bash: new 1 pass ask [a.r]", "Bash: new 2 pass ask [a.r]"]
    );
    assert_eq!(found["rules"][0], json!({ "rule": "a.r", "old": "pass", "new": "ask", "count": 2 }));
    let plain = fixture.run(&[&["replay", "--decision", "deny"], &CANDIDATE[..]].concat());
    assert_has(&plain.stdout, &["deny → pass  [a.r]  Bash: old", "1 would change, 0 would not"]);
    assert_has(&plain.stderr, &["Replayed 1 of 1"]);
    assert!(before == everything());
}

#[test]
fn the_candidate_is_trusted_and_a_broken_one_is_refused() {
    let fixture = Fixture::new();
    fixture.shell("git push --force origin main");
    assert_eq!(try_out(&fixture, "guests.careful.enabled = false", &[])["changes"][0]["new"], "pass");
    for broken in ["[guests", "guests.careful.settings.nonsense = 1", "guests.a.source = 'gone.wasm'"] {
        fixture.config(CANDIDATE[1], broken);
        assert_has(&fixture.run(&["replay", CANDIDATE[0], CANDIDATE[1]]).exits(2).stderr, &["config.toml"]);
    }
    assert_has(&fixture.run(&["replay", "--config", "gone.toml"]).exits(2).stderr, &["gone.toml is missing"]);
}

#[test]
fn an_ask_that_became_a_deny_or_an_approved_pass_is_no_change() {
    let fixture = Fixture::new();
    fixture.project_config(&rule("ask", "x", ""));
    let call = payload::with(payload::shell("x"), json!({ "turn_id": "1" }));
    let refusal = fixture.hook(&call);
    let id = &refusal.is("deny").reason().split_once("tenter approve ").unwrap().1[..16];
    fixture.run(&["approve", id]).exits(0);
    fixture.hook(&call).is("pass");
    assert_eq!(replay(&fixture, &[])["apart"], json!({ "adapted": 2 }));
    assert_eq!(changes(&try_out(&fixture, &rule("deny", "x", ""), &[])), ["Bash: x ask deny [a.r]"; 2]);
}

#[test]
fn what_cannot_be_compared_is_counted_apart() {
    let fixture = Fixture::new();
    let watcher = guard("w", "{}", "settings.guard.when = 'watched'\nmode = 'observe'");
    fixture.user_config(&(rule("deny", "hunter2", "") + &watcher));
    fixture.shell("watched").is("pass");
    fixture.shell("API_TOKEN=hunter2 make").is("deny");
    fixture.shell(&format!("echo {} hunter2", "x".repeat(20_000))).is("deny");
    fixture.hook(&payload::prompt("hunter2")).is("block");
    fixture.run(&["pause", "1h", "a"]).exits(0);
    fixture.shell("hunter2").is("pass");
    let apart = json!({ "paused": 1, "observed": 1, "truncated": 1, "redacted": 1, "incomplete": 1 });
    for found in [replay(&fixture, &[]), try_out(&fixture, "", &[])] {
        assert_eq!((&found["changed"], &found["apart"]), (&json!(0), &apart));
    }
}

#[test]
fn enforcing_what_was_observed_is_a_change_and_so_is_a_rewrite() {
    let fixture = Fixture::new();
    fixture.project_config(&rule("deny", "x", "mode = 'observe'"));
    fixture.shell("TOKEN=abc x");
    for (kind, expected) in [("deny", "pass deny [a.r]"), ("rewrite", "pass rewrite [a.r]")] {
        let found = try_out(&fixture, &rule(kind, "x", "grant.rewrite = true"), &[]);
        assert_eq!(changes(&found), [format!("Bash: TOKEN=REDACTED x {expected}")]);
    }
}

#[test]
fn every_harnesss_captured_calls_replay_unchanged() {
    let fixture = Fixture::new();
    let say = "{ rule = 'all' }";
    fixture.user_config(&guard("a", say, "when.kinds = ['shell', 'write', 'mcp']"));
    for harness in ALL {
        for file in files_under(&payloads_of(&harness.name())) {
            let name = file.file_stem().unwrap().to_str().unwrap();
            if ["pretooluse", "beforetool", "pre_tool"].iter().any(|event| name.to_lowercase().contains(event)) {
                fixture.hook(&fixture.captured(&format!("{}/{name}", harness.name())));
            }
        }
    }
    let found = replay(&fixture, &["--event", "pre-tool"]);
    assert_eq!((&found["changes"], &found["apart"]), (&json!([]), &json!({})));
    assert!(found["unchanged"].as_u64().unwrap() > 40, "{found}");
}

#[test]
fn transcripts_are_told_by_content_and_guests_get_the_recorded_time_and_agent() {
    let fixture = Fixture::new();
    fixture.write("../old/a/1.jsonl", format!("\u{feff}{}", sample("claude-subagent").replace('\n', "\r\n\r\n")));
    fixture.write("../old/a/resumed.jsonl", sample("claude-subagent"));
    fixture.write("../old/b.jsonl", sample("codex").replace("exit 3", r"exit 3 #\ud83d") + "{\"torn");
    fixture.write("../old/other.jsonl", "{\"unrelated\": 1}\n");
    let found = try_out(&fixture, &rule("deny", "oops", "settings.guard.do = [{ echo = 'time' }]"), &["../old"]);
    assert_eq!(changes(&found), ["Bash: echo oops; exit 3 #\u{fffd} pass deny [a.r]"]);
    assert_has(found["changes"][0]["reason"].as_str().unwrap(), &["1798209913672"]);
    let found = try_out(&fixture, &rule("ask", "unittest", "when.agents = 'implementer'"), &["../old"]);
    assert_eq!(changes(&found), ["Bash: python3 -m unittest pass ask [a.r]"; 2]);
    assert_has(&fixture.run(&["replay", "../old/other.jsonl"]).exits(2).stderr, &["holds no audit log"]);
    assert_has(&fixture.run(&["replay", "../gone"]).exits(2).stderr, &["cannot read"]);
}

#[test]
fn a_transcripts_old_decision_is_a_pass_or_else_the_current_configurations() {
    let fixture = Fixture::new();
    let function =
        |name, arguments: Value| json!({ "type": "function_call", "name": name, "arguments": arguments.to_string() });
    let patch = "*** Begin Patch\n*** Add File: .tenter/config.toml\n+x\n*** End Patch";
    let items = [
        function("exec_command", json!({ "cmd": "TOKEN=hunter2 git push -f origin main", "shell": "bash" })),
        function("shell", json!({ "command": ["bash", "-lc", "cat .env"] })),
        json!({ "type": "custom_tool_call", "name": "apply_patch", "input": patch }),
        // Harmless once the session's project stands for this one.
        function("exec_command", json!({ "cmd": "touch /home/dev/project/a" })),
    ];
    let lines = items.map(|item| format!("{}\n", json!({ "type": "response_item", "payload": item })));
    fixture.write("../r", sample("codex") + &lines.concat());
    fixture.user_config("[guests.project]");
    let found = replay(&fixture, &["../r"]);
    assert_eq!((&found["changed"], &found["unchanged"]), (&json!(3), &json!(3)), "{found}");
    assert_has(&changes(&found).join("\n"), &["TOKEN=REDACTED git", "[careful.", "[secrets.", "[tamper."]);
    assert_eq!(try_out(&fixture, "", &["../r"])["unchanged"], 6);
}

#[test]
fn a_long_log_keeps_its_order() {
    let fixture = Fixture::new();
    fixture.shell("ls");
    let record = fixture.logged(&[]).remove(0);
    let line = |number| {
        format!("{}\n", payload::with(record.clone(), json!({ "input": { "command": format!("n{number}") } })))
    };
    fixture.write(fixture.log_file(), (0..450).map(line).collect::<String>());
    let expected = [99, 199, 299, 399].map(|number| format!("Bash: n{number} pass deny [a.r]"));
    assert_eq!(changes(&try_out(&fixture, &rule("deny", "99", ""), &[])), expected);
}
