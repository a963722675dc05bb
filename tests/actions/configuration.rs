//! The keys of an action, and the commands that show or change them.

use std::path::Path;

use serde_json::json;

use super::{action, command, hook, project, runs, stop, write};
use crate::support::{Fixture, Run, assert_has, payload};

#[test]
fn what_would_do_nothing_is_refused_at_its_line() {
    let cases = [
        ("run = []", "names no program"),
        ("run = 3", "a string or a list of strings"),
        ("run = 'x'\ntimeout = 'soon'", "is no timeout"),
        ("run = 'x'\non_failure = 'tell'", "did you mean `on-failure`"),
        ("run = 'x'\nwhen.agents = 'a'", "`when` needs `events`"),
        ("run = 'x'\nwhen.events = ['command']", "cannot run at `command`"),
        ("run = 'x {files}'\nwhen.events = ['prompt']", "no `{files}` at prompt"),
        ("run = 'x'\nwhen = { events = ['stop'], command = 'git commit' }", "no command for `when.command` at stop"),
        ("run = 'x'\nwhen.command = 'a && b'", "plain words of one command"),
        ("run = 'x'\nwhen.paths = ['../a']", "stay in it"),
        ("run = 'x'\nwhen.paths = []", "is empty"),
        ("run = ['x', '--in={files}']", "a word of its own"),
        ("run = ['sh', '-c', '{message}']", "read as code"),
        ("run = \"bash -ec 'x {files}'\"", "second shell"),
        ("run = 'eval {message}'", "second shell"),
        ("run = 'x'\nwhen.events = ['stop']\nbackground = true\non-failure = 'block'", "nobody waits"),
        ("run = 'x'\nwhen.events = ['stop']\noutput = 'env'", "session-start"),
        ("run = 'x'\ntimeout = 60", "with its unit"),
        ("run = 'x'\nwhen.events = 'stpo'", "did you mean `stop`"),
        ("run = 'x'\nwhen = { events = 'stop', tools = 'Bash' }", "need pre-tool or post-tool"),
        ("run = 'x'\nwhen = { events = 'stop', source = 'a' }", "no cause for `when.source` at stop"),
        ("run = 'x'\nwhen = { events = 'stop', exists = '*.md' }", "no glob"),
        ("run = 'x'\nwhen.paths = '*.{py'", "not in pairs"),
        ("run = 'x'\nwhen.events = 'session-end'\non-failure = 'block'", "nothing to block"),
        ("run = 'x'\nwhen.events = 'notification'\noutput = 'context'", "takes no context"),
        ("run = 'x'\ngrant.approve = true", "with a `protocol`"),
    ];
    let fixture = Fixture::new();
    for (keys, cause) in cases {
        fixture.user_config(&format!("[actions.a]\n{keys}\n"));
        assert_has(&fixture.run(&["list"]).exits(1).stdout, &["config.toml:", cause]);
    }
}

#[test]
fn a_file_saved_on_windows_runs_the_same() {
    let config = action("events = ['stop']", "\ntouch one\ntouch two\n", "timeout = '1M'").replace('\n', "\r\n");
    let fixture = project(&format!("\u{feff}{config}"));
    stop(&fixture).is_silent();
    assert!(fixture.path("one").exists() && fixture.path("two").exists());
}

#[test]
fn a_command_is_matched_however_it_is_spelt() {
    let when = "command = ['git commit', 'npm install', '!git commit --amend', './deploy.sh prod', 'pip install', 'make deploy-*', 'uv run pytest']";
    let fixture = project(&action(when, "false", "on-failure = 'block'"));
    for call in ["git commit -m x", "git add . && sudo git -C api commit", "npm i", "./deploy.sh --now prod"] {
        hook(&fixture, &payload::shell(call)).is("deny").because("[actions.a.failed]");
    }
    for call in ["make deploy-eu", "pip3 install a", "python -m pip install a", "uv run --frozen pytest -q"] {
        hook(&fixture, &payload::shell(call)).is("deny");
    }
    for call in
        ["pytest", "git log commit", "echo git commit", "git commit --amend", "git commit --help", "./deploy.sh dev"]
    {
        hook(&fixture, &payload::shell(call)).is_silent();
    }
}

#[test]
fn each_further_condition_must_hold() {
    let start = |source| payload::with(payload::event("SessionStart"), json!({ "source": source }));
    let (read, shell) = (payload::read("a"), payload::shell("ls"));
    let failed =
        payload::with(shell.clone(), json!({ "hook_event_name": "PostToolUseFailure", "error": "Exit code 2" }));
    for (when, runs_at, sleeps_at) in [
        ("kinds = ['read']", read.clone(), shell.clone()),
        ("tools = '^Read$'", read.clone(), shell.clone()),
        ("events = ['pre-tool'], agents = '^fixer$'", payload::by("fixer", read.clone()), read),
        ("events = ['session-start'], source = 'compact'", start("compact"), start("startup")),
        ("failed = true", failed, super::after(shell)),
    ] {
        let fixture = project(&action(when, "true", ""));
        hook(&fixture, &sleeps_at);
        assert_eq!(runs(&fixture).len(), 0, "{when}");
        hook(&fixture, &runs_at);
        assert_eq!(runs(&fixture).len(), 1, "{when}");
    }
    let fixture =
        project(&action("events = ['stop'], exists = ['Cargo.toml', 'go.mod']", "false", "on-failure = 'block'"));
    stop(&fixture).is_silent();
    fixture.write("go.mod", "");
    stop(&fixture).is("block");
}

#[test]
fn the_commands_that_judge_show_an_action_and_never_run_it() {
    let fixture = project(&action("events = ['pre-tool']", "touch ran", ""));
    fixture.write(".tenter/cases.toml", "[[case]]\nname = 'ls'\ncommand = 'ls'\nexpect = 'pass'\n");
    fixture.succeed("install --harness claude");
    for args in ["check ls", "test", "replay", "doctor", "list"] {
        let run = fixture.succeed(args);
        assert_has(&format!("{}{}", run.stdout, run.stderr), &["actions.a", "touch ran"]);
    }
    assert_eq!(fixture.run(&["check", "ls", "--json"]).json()["actions"][0]["run"], "touch ran");
    assert_eq!(fixture.run(&["list", "--json"]).json()["actions"][0]["trusted"], true);
    assert!(!fixture.path("ran").exists() && runs(&fixture).is_empty());
}

#[test]
fn an_action_can_be_paused_switched_off_and_removed() {
    let table = action("events = ['stop']", "false", "on-failure = 'block'");
    let fixture = project(&table);
    fixture.run(&["pause", "--guest", "a"]).exits(0);
    stop(&fixture).is_silent();
    fixture.run(&["resume"]).exits(0);
    stop(&fixture).is("block");
    fixture.run(&["remove", "a"]).exits(0);
    stop(&fixture).is_silent();
    stop(&project(&format!("{table}enabled = false"))).is_silent();
}

#[test]
fn presets_add_up_in_any_scope() {
    for scope in ["project", "local", "user"] {
        let fixture = Fixture::with_git();
        for preset in ["format", "lint", "test", "test-before-commit", "notify"] {
            fixture.run(&["init", "--preset", preset, "--scope", scope]).exits(0);
        }
        if scope == "user" {
            fixture.trust();
        }
        let listed = fixture.run(&["list", "--json"]).exits(0).json();
        let actions = listed["actions"].as_array().unwrap();
        assert_eq!(actions.len(), 17);
        assert!(actions.iter().all(|action| action["layer"] == scope && action["trusted"] == true), "{listed:#}");
    }
}

#[test]
fn the_rust_presets_work_with_the_real_cargo() {
    let fixture = Fixture::with_git();
    fixture.write("Cargo.toml", "[package]\nname = 'a'\nedition = '2024'\n");
    for preset in ["test", "test-before-commit"] {
        fixture.run(&["init", "--preset", preset]).exits(0);
    }
    fixture.succeed("install --harness claude");
    let with_cargo = |payload: serde_json::Value| {
        let mut command = command(&fixture, &["hook", "--wiring", "project"]);
        let toolchain = Path::new(env!("CARGO")).parent().unwrap();
        command.env("PATH", format!("{}:{}", toolchain.display(), std::env::var("PATH").unwrap()));
        Run::of(&mut command, payload.to_string()).envelope()
    };
    with_cargo(payload::event("Stop")).is_silent();
    write(&fixture, "src/lib.rs", "#[test]\nfn sums() { assert_eq!(1 + 1, 3); }\n");
    with_cargo(payload::event("Stop")).is("block").because("left: 2");
    with_cargo(payload::shell("git commit -m wip")).is("deny").because("left: 2");
    write(&fixture, "src/lib.rs", "#[test]\nfn sums() { assert_eq!(1 + 1, 2); }\n");
    with_cargo(payload::event("Stop")).is_silent();
    with_cargo(payload::shell("git commit -m wip")).is_silent();
}
