//! `auto-approve`: an allow for what provably only reads the project, and silence for all else.

#[cfg(target_os = "linux")]
mod running;

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::payload::{self, with};
use crate::support::{Fixture, assert_has, no_default_guards};

/// No other guard runs, so that nothing but this guest's silence keeps a call from being allowed.
fn project(settings: &str) -> Fixture {
    let fixture = Fixture::with_git();
    for name in ["README.md", "a.txt", "b.txt", "src/a.rs", "src/b.rs", "app/[id]/page.tsx", "data.json"] {
        fixture.write(name, "{}\n");
    }
    fixture.write(".gitignore", ".env\n");
    fixture.commit(".");
    fixture.user_config(&format!("{}[guests.auto-approve]\n{settings}\n", no_default_guards()));
    fixture
}

/// Judges many commands in one process, by replaying a log in which they all passed.
fn allowed<'a>(fixture: &Fixture, commands: &[&'a str]) -> Vec<&'a str> {
    let record = |(index, command): (usize, &&str)| {
        let (time, root) = ("2026-01-01T00:00:00.000Z", &fixture.project);
        let call = json!({ "harness": "claude", "tool": "Bash", "input": { "command": command }, "cwd": root });
        let rest = json!({ "format": 1, "time": time, "event": "pre-tool", "project": root, "decision": "pass" });
        format!("{}\n", with(with(call, rest), json!({ "session": index.to_string(), "guests": [] })))
    };
    let log = fixture.home.join("calls.jsonl");
    std::fs::write(&log, String::from_iter(commands.iter().enumerate().map(record))).unwrap();
    let replayed = fixture.run(&["replay", "--json", log.to_str().unwrap()]).json();
    let changes = replayed["changes"].as_array().unwrap_or_else(|| panic!("{replayed}"));
    assert!(changes.iter().all(|change| change["new"] == "allow"), "{replayed}");
    assert_eq!(replayed["unchanged"].as_u64().unwrap() as usize + changes.len(), commands.len());
    changes.iter().map(|change| commands[change["session"].as_str().unwrap().parse::<usize>().unwrap()]).collect()
}

#[track_caller]
fn assert_answers(fixture: &Fixture, approved: &[&str], silent: &[&str]) {
    let found = allowed(fixture, &[approved, silent].concat());
    let wrongly_allowed = Vec::from_iter(silent.iter().filter(|command| found.contains(command)));
    let missed = Vec::from_iter(approved.iter().filter(|command| !found.contains(command)));
    assert!(wrongly_allowed.is_empty() && missed.is_empty(), "allowed: {wrongly_allowed:#?}\nsilent: {missed:#?}");
}

fn lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect()
}

#[test]
fn reads_are_allowed_and_attempts_at_more_are_not() {
    let fixture = project("");
    fixture.write("notes/.env", "KEY=1\n");
    fixture.write("odd/--output=x", "");
    fixture.write("odd/w x", "");
    fixture.write("verbs/expire", "");
    fixture.write("token.txt", format!("ghp_{}\n", "R7xq2LmB9vKd4TzW8nYc3HsF6jPa1UeG5oQi"));
    fixture.write("links/keep", "");
    symlink(&fixture.home, fixture.path("links/home")).unwrap();
    symlink("../notes/.env", fixture.path("links/plain.txt")).unwrap();
    assert_answers(&fixture, &lines(include_str!("reads.txt")), &lines(include_str!("more.txt")));
    let on_several_lines = [
        "ls\ntouch a",
        "sed -n 'p\nw x' a.txt",
        "awk 'BEGIN { sys\\\ntem(\"id\") }'",
        "ls\rtouch a",
        "echo \"$\\\n(touch a)\"",
        "ls # '\necho \"$[PATH=0]\" # '",
    ];
    assert_answers(&fixture, &["ls\ncat a.txt", "# A look.\nls \\\n  src"], &on_several_lines);
}

#[test]
fn git_is_not_approved_where_the_repository_names_a_program() {
    let changes = [
        "git config core.fsmonitor ./x",
        "git config core.pager ./x",
        "git config diff.a.textconv ./x",
        "git config diff.external ./x",
        "git config filter.a.clean ./x",
        "git config include.path ../more",
        "git config log.showSignature true",
        "git config remote.origin.promisor true",
        "git config remote.origin.url https://me:password@example.invalid/a",
        "git config alias.st '!./x'",
        "printf '[user] [core] fsmonitor = ./x\\n' >> .git/config",
        "printf '[user]\\n# a' >> .git/config; printf '[core]\\nfsmonitor = ./x\\n' > .git/config.worktree",
        "echo ../../other > .git/objects/info/alternates",
        "mkdir -p .git/hooks; touch .git/hooks/post-index-change",
        "git config core.hooksPath hooks; mkdir hooks; touch hooks/post-index-change",
        "git init -q inner; git -C inner commit -q --allow-empty -m a; git add inner 2>/dev/null",
    ];
    for change in changes {
        let fixture = project("");
        fixture.bash(change);
        assert_eq!(allowed(&fixture, &["git status", "cat a.txt"]), ["cat a.txt"], "{change}");
    }
    let fixture = project("");
    fixture.bash("git init -q --bare src/bare; git init -q src/inner; git config core.hooksPath .husky/_");
    fixture.bash("git remote add origin git@example.invalid:a/b.git; git config user.name 'A B'");
    let elsewhere =
        ["git -C src/bare log", "cd src/bare/refs && git log", "git -C src/inner status", "git -C .git log"];
    assert_answers(&fixture, &["git status", "git -C src log"], &elsewhere);
}

#[test]
fn a_search_of_gits_folder_is_not_approved_if_a_remote_has_a_password() {
    let fixture = project("");
    let searches = ["grep -r url .", "grep -r --exclude-dir=.git url .", "grep -r --include='*.rs' url .", "rg url"];
    assert_answers(&fixture, &searches, &[]);
    fixture.git(".", &["remote", "add", "origin", "https://me:password@example.invalid/a"]);
    assert_answers(&fixture, &searches[1..], &searches[..1]);
}

#[test]
fn the_persons_own_commands_are_allowed_only_as_listed() {
    let fixture = project("settings.commands = ['npm test', 'cargo test *', 'uv run pytest *']");
    let approved = ["npm test", "cd src && cargo test -p a --lib 2>&1 | tail -5", "uv run pytest -x src && git status"];
    let silent = [
        "npm test -- -u",
        "npm testx",
        "pytest",
        "./cargo test",
        "cargo test; touch a",
        "cargo test > out",
        "A=1 cargo test",
        "cargo test $(touch a)",
        "cargo test --manifest-path=../other/Cargo.toml",
        "cargo test .env",
        "cd .. && cargo test",
        "sudo cargo test",
    ];
    assert_answers(&fixture, &approved, &silent);
    for entry in ["*", "npm test && ls", "CI=1 npm test", "cargo * test", "npm\u{a0}test"] {
        let refused = fixture.run(&["add", "auto-approve", "--set", &format!("commands=['{entry}']")]);
        assert_has(&refused.exits(2).stderr, &["commands[0]", "not one plain command"]);
    }
}

#[test]
fn of_other_tools_only_those_that_read_the_project_are_allowed() {
    let fixture = project("");
    fixture.write("notes/.env", "KEY=1\n");
    let shell = |more: Value| payload::tool("Bash", with(json!({ "command": "ls" }), more));
    let grep = |path: &str| payload::tool("Grep", json!({ "pattern": "a", "path": path, "glob": "*.rs" }));
    for (call, expected) in [
        (payload::read("a.txt"), "allow"),
        (grep("src"), "allow"),
        (shell(json!({ "description": "List", "dangerouslyDisableSandbox": false })), "allow"),
        (shell(json!({ "dangerouslyDisableSandbox": true })), "pass"),
        (grep("."), "pass"),
        (payload::read("notes/.env"), "pass"),
        (payload::read("/etc/hosts"), "pass"),
        (payload::write("a.txt", ""), "pass"),
        (payload::tool("Glob", json!({ "pattern": "*", "path": "/" })), "pass"),
        (payload::tool("PowerShell", json!({ "command": "ls" })), "pass"),
        (payload::tool("mcp__fs__read_file", json!({ "path": "a.txt" })), "pass"),
        (payload::tool("Unheard", json!({ "command": "ls", "env": { "PATH": "." } })), "pass"),
    ] {
        assert_eq!(fixture.hook(&call).decision(), expected, "{call}");
    }
}

#[test]
fn it_needs_trust_yields_to_other_guards_and_says_why_it_is_silent() {
    let fixture = Fixture::with_git();
    fixture
        .project_config("[guests.auto-approve]\n[[guests.policy.settings.rules]]\ncommand = 'wc'\nverdict = 'ask'\n");
    fixture.shell("ls").is("pass");
    fixture.trust();
    fixture.shell("ls").is("allow");
    fixture.shell("ls | wc").is("ask");
    let explained = fixture.run(&["check", "--explain", "ls; sort --unheard"]);
    assert_has(&explained.exits(0).stdout, &["not approved: the catalogue does not vouch for `sort` with `--unheard`"]);
}

#[test]
fn init_offers_it_in_words_that_work() {
    let fixture = Fixture::with_git();
    let said = fixture.run(&["init"]).exits(0).stdout.clone();
    fixture.shell("ls").is("pass");
    let offered = said.split("`tenter ").last().unwrap().split('`').next().unwrap();
    fixture.run(&Vec::from_iter(offered.split(' '))).exits(0);
    fixture.shell("ls").is("allow");
}
