//! Which files an action gets, and that their names stay names.

use std::fs;

use serde_json::json;

use super::{action, after, hook, project, runs, stop, write};
use crate::support::{Fixture, payload};

const LIST: &str = r"printf '%s\0' {files} > ../given";

/// The files of the last run, if there was one since this was last asked.
fn given(fixture: &Fixture) -> Vec<String> {
    let file = fixture.home.join("given");
    let text = fs::read_to_string(&file).unwrap_or_default();
    let _ = fs::remove_file(file);
    text.split_terminator('\0').map(str::to_owned).collect()
}

/// Sends both events for a command of this test's own, and runs it between them.
fn run_shell(fixture: &Fixture, script: &str, cwd_afterwards: &str) {
    let call = payload::with(payload::shell(script), json!({ "tool_use_id": script }));
    hook(fixture, &call).is("pass");
    fixture.bash(script);
    hook(fixture, &payload::with(after(call), json!({ "cwd": fixture.path(cwd_afterwards) })));
}

#[test]
fn a_file_tool_a_patch_and_the_shell_all_count() {
    let fixture = project(&action("paths = ['*.py', '!vendor']", LIST, ""));
    write(&fixture, "src/a.py", "");
    assert_eq!(given(&fixture), ["src/a.py"]);

    let patch = "*** Begin Patch\n*** Add File: b.py\n+1\n*** Add File: b.md\n+1\n*** Delete File: c.py\n*** End Patch";
    fixture.bash("touch b.py b.md");
    hook(
        &fixture,
        &payload::with(after(payload::tool("apply_patch", json!({ "command": patch }))), json!({ "turn_id": "1" })),
    );
    assert_eq!(given(&fixture), ["b.py"]);

    run_shell(&fixture, "echo 1 > src/d.py && cp src/d.py e.py", ".");
    assert_eq!(given(&fixture), ["e.py", "src/d.py"]);
    run_shell(&fixture, "sed -i.orig s/1/2/ src/*.py", ".");
    assert_eq!(given(&fixture), ["src/a.py", "src/d.py"]);
    // Claude Code reports where the call has left the shell.
    run_shell(&fixture, "cd src && echo 1 > f.py", "src");
    assert_eq!(given(&fixture), ["src/f.py"]);
}

#[test]
fn with_no_such_file_it_does_not_run() {
    let fixture = project(&action("paths = ['*.py', '!vendor']", LIST, ""));
    fixture.write("a.py", "");
    fixture.link(fixture.path("out.py"), fixture.write("../outside.py", ""));
    for path in ["a.md", "vendor/a.py", "../outside.py", "out.py", ".git/a.py"] {
        write(&fixture, path, "");
    }
    hook(&fixture, &after(payload::read("a.py")));
    hook(&fixture, &after(payload::shell("rm gone.py; cat a.py")));
    hook(
        &fixture,
        &payload::with(payload::write("a.py", ""), json!({ "hook_event_name": "PostToolUseFailure", "error": "no" })),
    );
    assert_eq!(runs(&fixture).len(), 0);
}

#[test]
fn at_a_stop_they_are_those_that_the_session_changed() {
    let fixture = project(&action("events = ['stop'], paths = '*.py'", LIST, ""));
    fixture.write("persons.py", "");
    hook(&fixture, &payload::event("SessionStart"));
    hook(&fixture, &payload::prompt("go"));
    stop(&fixture);
    assert_eq!(runs(&fixture).len(), 0);

    write(&fixture, "a.py", "");
    // No fact names this file.
    run_shell(&fixture, "echo 'touch by-script.py' > make.sh; sleep 0.05", ".");
    run_shell(&fixture, "sleep 0.05; bash ./make.sh", ".");
    fixture.commit(".");
    stop(&fixture);
    assert_eq!(given(&fixture), ["a.py", "by-script.py"]);
}

#[test]
fn that_needs_no_repository_and_a_delete_is_a_change() {
    let fixture = Fixture::new();
    fs::remove_dir_all(fixture.path(".git")).unwrap();
    fixture.project_config(&action("events = ['stop'], paths = 'src'", "false", "on-failure = 'block'"));
    fixture.trust();
    stop(&fixture).is_silent();
    hook(&fixture, &after(payload::shell("rm src/a.py")));
    stop(&fixture).is("block");
}

#[test]
fn a_name_is_never_an_option_or_shell_text() {
    const PIECES: [&str; 18] = [
        "-",
        "--",
        "@",
        " ",
        "'",
        "\"",
        "$(touch x)",
        "`touch x`",
        ";touch x;",
        "*",
        "\n",
        "\\",
        "é",
        "=",
        "{files}",
        "$1",
        "#",
        "a",
    ];
    let forms = [
        r"printf '%s\0' {files}".to_owned(),
        r#"printf '%s\0' "{files}""#.to_owned(),
        r"printf '%s\0' '{files}'".to_owned(),
        "# it's a comment\nname=\"$(printf %s. {files})\"; printf '%s\\0' \"${name%.}\"".to_owned(),
    ];
    let mut configs = Vec::from_iter(forms.iter().map(|form| action("paths = '*'", &format!("{form} > ../given"), "")));
    configs.push(
        r#"actions.a = { when.paths = '*', run = ['sh', '-c', 'printf "%s\0" "$@" > ../given', 'sh', '{files}'] }"#
            .into(),
    );
    let mut random = fastrand::Rng::with_seed(1);
    for config in configs {
        let fixture = project(&config);
        for _ in 0..12 {
            let name = String::from_iter((0..random.usize(1..5)).map(|_| PIECES[random.usize(..PIECES.len())])) + "z";
            write(&fixture, fixture.path(&name).to_str().unwrap(), "").is_silent();
            let [word] = &given(&fixture)[..] else { panic!("{name:?} is not one word for {config}") };
            assert_eq!(word.strip_prefix("./").unwrap_or(word), name);
            assert!(!word.starts_with(['-', '@']) && !fixture.path("x").exists(), "{name:?} in {config}");
        }
    }
}

#[test]
fn a_message_stays_text_too() {
    let fixture =
        project(&action("events = ['prompt']", r#"printf '%s\0' {message} "said: {message}" > ../given"#, ""));
    hook(&fixture, &payload::prompt("--help $(touch x) *"));
    assert_eq!(given(&fixture), [" --help $(touch x) *", "said:  --help $(touch x) *"]);
}

#[test]
fn it_runs_in_the_worktree_that_the_call_works_on() {
    let commit = "[actions.b]\nwhen.command = 'git commit'\nrun = 'pwd; false'\non-failure = 'block'";
    let at_stop = "[actions.c]\nwhen = { events = 'stop', paths = '*.py' }\nrun = 'false'\non-failure = 'block'";
    let fixture = project(&action("paths = 'src/*.py'", "touch {files} ran", &format!("{commit}\n{at_stop}")));
    fixture.bash("git worktree add -q .claude/worktrees/a && git init -q ../other");
    write(&fixture, ".claude/worktrees/a/src/a.py", "");
    assert!(fixture.path(".claude/worktrees/a/ran").exists() && !fixture.path("ran").exists());
    stop(&fixture).is_silent();
    for call in ["cd .claude/worktrees/a && git commit", "git -C .claude/worktrees/a commit"] {
        hook(&fixture, &payload::shell(call)).is("deny").because("project/.claude/worktrees/a");
    }
    hook(&fixture, &payload::shell("git -C ../other commit")).is_silent();
    hook(&fixture, &payload::shell("cd $WHERE && git commit")).is("deny");
}
