//! `tenter log` with its filters, its summary and `--follow`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;

use super::{FORCE_PUSH, commands, fill_log, guarded};
use crate::support::{Fixture, assert_has, payload};

const TIMEOUT: Duration = Duration::from_secs(120);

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
#[cfg(target_os = "linux")]
fn a_log_larger_than_the_memory_is_summarised_and_printed() {
    let fixture = guarded("");
    fixture.shell("bad");
    let line = |ms: usize| {
        let guests = json!([{ "name": "b", "verdict": "pass", "ms": ms as f64 / 1000.0 }]);
        format!(r#"{{"format":1,"decision":"pass","reason":"{}","guests":{guests}}}"#, "x".repeat(20_000)) + "\n"
    };
    super::append(&fixture, &String::from_iter((1..=999).map(line)));
    let within_16_megabytes = |option: &str| {
        let (tenter, mut shell) = (fixture.command(&[]), std::process::Command::new("/bin/sh"));
        shell.args(["-c", "ulimit -d 16000 && exec \"$0\" log --json $1"]).arg(tenter.get_program()).arg(option);
        shell.current_dir(&fixture.project).env_clear();
        crate::support::Run::of(shell.envs(tenter.get_envs().filter_map(|(name, value)| Some((name, value?)))), "")
    };
    assert_eq!(within_16_megabytes("").exits(0).stdout.lines().count(), 1000);
    assert_eq!(within_16_megabytes("--verify").exits(0).json()["lines"], 1);
    let summary = within_16_megabytes("--summary").exits(0).json();
    let times = json!({ "name": "b", "runs": 999, "failures": 0, "median-ms": 0.5, "max-ms": 0.999 });
    assert!(summary["guests"].as_array().unwrap().contains(&times), "{summary}");
}
