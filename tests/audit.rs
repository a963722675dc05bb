//! The audit log and `tenter log`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Fixture, assert_has, at_once, files_under, guard, no_default_guards, payload};

const FORCE_PUSH: &str = "git push --force origin main";
const TIMEOUT: Duration = Duration::from_secs(120);

/// Denies every command that holds `bad`.
fn guarded(lines: &str) -> Fixture {
    let fixture = Fixture::new();
    let say = "{ rule = 'no', message = 'Not that.' }, { kind = 'warn', rule = 'aside' }";
    fixture.user_config(&(no_default_guards() + &guard("a", say, &format!("settings.guard.when = 'bad'\n{lines}"))));
    fixture
}

fn commands(records: &[Value]) -> Vec<&str> {
    records.iter().map(|record| record["input"]["command"].as_str().unwrap()).collect()
}

fn append(fixture: &Fixture, text: &str) {
    fs::File::options().append(true).open(fixture.log_file()).unwrap().write_all(text.as_bytes()).unwrap();
}

/// So that the next record rotates it.
fn fill_log(fixture: &Fixture) {
    append(fixture, &(" ".repeat(10 << 20) + "\n"));
}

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
fn rotation_keeps_five_private_files() {
    let fixture = guarded("");
    fixture.shell("0");
    for number in 1..=5 {
        fill_log(&fixture);
        fixture.shell(&number.to_string());
    }
    assert_eq!(commands(&fixture.logged(&[])), ["1", "2", "3", "4", "5"]);
    let mut files = files_under(fixture.log_file().parent().unwrap());
    files.retain(|file| !file.ends_with("lock"));
    assert_eq!(files.len(), 5);
    #[cfg(unix)]
    for file in files {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    }
}

#[test]
fn concurrent_hooks_never_interleave_even_at_a_rotation() {
    let fixture = guarded("");
    fixture.shell("first");
    append(&fixture, &(" ".repeat((10 << 20) - 100_000) + "\n"));
    at_once(0..24, |number| fixture.shell(&format!("{number} ").repeat(4000)));
    let records = fixture.logged(&[]);
    assert_eq!(std::collections::HashSet::<_>::from_iter(commands(&records)).len(), 25);
    assert_eq!(fixture.run(&["log"]).stderr, "");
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
        let answer = crate::support::Run::of(&mut limited, payload::shell(command).to_string()).envelope();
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
fn filters_choose_lines_and_the_summary_counts_them() {
    let fixture = guarded("");
    fixture.shell("old");
    let old = payload::with(fixture.logged(&[]).remove(0), json!({ "time": "2001-01-01T00:00:00Z" }));
    fixture.write(fixture.log_file(), format!("{old}\n"));
    fixture.shell("bad");
    fixture.hook(&payload::with(payload::shell("codex"), json!({ "turn_id": "1", "session_id": "other" })));
    let elsewhere = fixture.write("../other/.git/HEAD", "").parent().unwrap().with_file_name("");
    fixture.hook(&payload::with(payload::shell("bad there"), json!({ "cwd": elsewhere })));
    let cases: [(&[&str], &[&str]); 8] = [
        (&["--decision", "ask,deny"], &["bad", "bad there"]),
        (&["--guest", "a", "--here"], &["bad"]),
        (&["--harness", "Codex"], &["codex"]),
        (&["--session", "other"], &["codex"]),
        (&["--since", "1h"], &["bad", "codex", "bad there"]),
        (&["--event", "stop"], &[]),
        (&["-n", "1"], &["bad there"]),
        (&["--decision", "pass", "-n", "1"], &["codex"]),
    ];
    for (args, expected) in cases {
        assert_eq!(commands(&fixture.logged(args)), expected, "{args:?}");
    }
    let summary = fixture.run(&["log", "--summary", "--json"]).json();
    assert_eq!(summary["decisions"], json!({ "deny": 2, "pass": 2 }));
    assert_eq!(summary["rules"], json!([{ "rule": "a.no", "verdict": "deny", "observed": false, "count": 2 }]));
    assert_eq!(summary["guests"][0]["runs"], 4);
    assert_has(&fixture.run(&["log", "--summary"]).stdout, &["2  deny   a.no", "median ms"]);
}

#[test]
fn following_crosses_a_rotation_and_ends_with_its_pipe() {
    let fixture = guarded("");
    fixture.shell("one");
    let mut child = fixture.command(&["log", "--follow", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
    std::thread::spawn(move || output.lines().take(3).try_for_each(|line| sender.send(line.unwrap())));
    let next = || lines.recv_timeout(TIMEOUT).unwrap_or_default();
    let mut seen = next();
    fixture.shell("two");
    fill_log(&fixture);
    fixture.shell("three");
    seen = seen + &next() + &next();
    // Elsewhere only a write finds the pipe closed.
    #[cfg(not(unix))]
    fixture.shell("four");
    let status = (0..1200).find_map(|_| {
        std::thread::sleep(TIMEOUT / 1200);
        child.try_wait().unwrap()
    });
    child.kill().unwrap();
    child.wait().unwrap();
    assert_has(&seen, &["\"one\"", "\"two\"", "\"three\""]);
    assert!(status.is_some_and(|status| status.success()));
}

#[test]
fn the_override_line_permits_the_call() {
    for (fixture, command) in [(Fixture::new(), FORCE_PUSH), (guarded(""), "bad")] {
        assert_ne!(fixture.shell(command).decision(), "pass");
        let shown = fixture.run(&["log"]).stdout;
        let lines: Vec<_> = shown.lines().filter_map(|line| line.split_once("to permit: tenter ")).collect();
        assert_eq!(lines.len(), 1, "{shown}");
        fixture.run(&Vec::from_iter(lines[0].1.split(' '))).exits(0);
        fixture.shell(command).is("pass");
    }
}

#[test]
fn terminal_escapes_are_shown_as_text() {
    let fixture = guarded("");
    fixture.shell("bad \u{1b}[2J\u{9b}\r\nforged");
    let shown = fixture.run(&["log"]).stdout;
    assert_has(&shown, &[r"bad \u{1b}[2J\u{9b}\u{d}\nforged"]);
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
#[cfg(target_os = "linux")]
fn a_log_larger_than_the_memory_is_summarised_and_printed() {
    let fixture = guarded("");
    fixture.shell("bad");
    let line = |ms: usize| {
        let guests = json!([{ "name": "b", "verdict": "pass", "ms": ms as f64 / 1000.0 }]);
        format!(r#"{{"format":1,"decision":"pass","reason":"{}","guests":{guests}}}"#, "x".repeat(20_000)) + "\n"
    };
    append(&fixture, &String::from_iter((1..=999).map(line)));
    let within_16_megabytes = |option: &str| {
        let (tenter, mut shell) = (fixture.command(&[]), std::process::Command::new("/bin/sh"));
        shell.args(["-c", "ulimit -d 16000 && exec \"$0\" log --json $1"]).arg(tenter.get_program()).arg(option);
        shell.current_dir(&fixture.project).env_clear();
        crate::support::Run::of(shell.envs(tenter.get_envs().filter_map(|(name, value)| Some((name, value?)))), "")
    };
    assert_eq!(within_16_megabytes("").exits(0).stdout.lines().count(), 1000);
    let summary = within_16_megabytes("--summary").exits(0).json();
    let times = json!({ "name": "b", "runs": 999, "failures": 0, "median-ms": 0.5, "max-ms": 0.999 });
    assert!(summary["guests"].as_array().unwrap().contains(&times), "{summary}");
}
