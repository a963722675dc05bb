//! A file's text before and after a write, as a guest sees it. `agents/test_changes.py` holds it against real tools.

use serde_json::{Value, json};

use crate::support::echo::echoed;
use crate::support::{Fixture, assert_has, no_default_guards, payload, reporter};

const TEXT: &str = "one\ntwo\nthree\ntwo\n";

fn granted(grant: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.user_config(&(reporter("echo", "{ echo = 'changes' }", grant) + &no_default_guards()));
    fixture.write("a", TEXT);
    fixture
}

fn reading_all() -> Fixture {
    granted("grant.read = ['**']")
}

fn changes(fixture: &Fixture, payload: &Value) -> Vec<Value> {
    let context = echoed(fixture, payload);
    serde_json::from_str(context.lines().find(|line| line.starts_with("[{") || *line == "[]").unwrap()).unwrap()
}

fn after(fixture: &Fixture, payload: &Value) -> Value {
    changes(fixture, payload).pop().unwrap()["after"].take()
}

fn edit(path: &str, old: &str, new: &str) -> Value {
    payload::tool("Edit", json!({ "file_path": path, "old_string": old, "new_string": new }))
}

fn patch(body: &str) -> Value {
    let input = json!({ "command": format!("*** Begin Patch\n{body}\n*** End Patch\n") });
    payload::with(payload::tool("apply_patch", input), json!({ "turn_id": "1" }))
}

#[test]
fn a_file_tool_gives_the_text_only_if_it_matches_to_the_letter() {
    let fixture = reading_all();
    fixture.write("crlf é", "\u{feff}one\r\ntwo\r\n");
    fixture.write("mixed", "one\r\ntwo\n");
    let one = |old: &str, new: &str| json!({ "old_string": old, "new_string": new });
    let with = |tool: &str, fields: Value| payload::tool(tool, payload::with(json!({ "file_path": "a" }), fields));
    for (call, expected) in [
        (payload::write("a", "new"), Some("new")),
        (payload::write("crlf é", "new\n"), None),
        (edit("a", "three", "3"), Some("one\ntwo\n3\ntwo\n")),
        (edit("a", "three\n", ""), Some("one\ntwo\ntwo\n")),
        (edit("a", "three", ""), None),
        (edit("a", "two", "2"), None),
        (edit("a", " one", "1"), None),
        (edit("a", "", "1"), None),
        (edit("absent", "", "1"), Some("1")),
        (edit("crlf é", "one\ntwo", "1\n2"), Some("\u{feff}1\r\n2\r\n")),
        (edit("mixed", "one", "1"), None),
        (with("Edit", payload::with(one("two", "2"), json!({ "replace_all": true }))), Some("one\n2\nthree\n2\n")),
        (with("Edit", payload::with(one("one", "1"), json!({ "content": "decoy" }))), None),
        (with("MultiEdit", json!({ "edits": [one("one", "1"), one("1\ntwo", "2")] })), Some("2\nthree\ntwo\n")),
        (with("MultiEdit", json!({ "edits": [one("one", "1"), one("one", "2")] })), None),
        (with("NotebookEdit", json!({ "new_source": "1" })), None),
    ] {
        assert_eq!(after(&fixture, &call), json!(expected), "{call}");
    }
    let whole = |before: Option<&str>| json!({ "before": before, "creates": before.is_none(), "after": "x", "moved-from": null });
    assert_eq!(changes(&fixture, &payload::write("a", "x")), [whole(Some(TEXT))]);
    assert_eq!(changes(&fixture, &payload::write("new/b", "x")), [whole(None)]);
    let done = payload::with(payload::write("a", "x"), json!({ "hook_event_name": "PostToolUse" }));
    assert!(changes(&fixture, &done).is_empty());
}

#[test]
fn a_patch_gives_it_only_if_each_hunk_has_one_place() {
    let fixture = reading_all();
    for (body, expected) in [
        ("*** Add File: b\n+1\n+\n+2", Some("1\n\n2\n")),
        ("*** Update File: a\n@@\n-one\n+1\n@@ two\n three\n+3", Some("1\ntwo\nthree\n3\ntwo\n")),
        ("*** Update File: a\n three\n-two\n*** End of File", Some("one\ntwo\nthree\n")),
        ("*** Update File: a\n@@\n-two\n+2", None),
        ("*** Update File: a\n@@\n-hree\n+3", None),
        ("*** Update File: a\n@@\n-  one\n+1", None),
        ("*** Update File: a\n@@\n+4", None),
        ("*** Update File: a\n@@ three\n-one\n+1", None),
        ("*** Update File: a\n@@\n-three\n+3\n@@\n-one\n+1", None),
        ("*** Update File: a\n@@\n-one\n+1\n*** Update File: a\n@@\n-three\n+3", None),
        ("*** Update File: a\n@@\n-one\n+1\nstray", None),
    ] {
        assert_eq!(after(&fixture, &patch(body)), json!(expected), "{body}");
    }
    let moved = changes(&fixture, &patch("*** Update File: a\n*** Move to: b\n@@\n-one\n+1"));
    assert_eq!([&moved[0]["before"], &moved[0]["after"]], [&json!(TEXT), &Value::Null]);
    assert_eq!(moved[1]["after"], "1\ntwo\nthree\ntwo\n");
    assert!(moved[1]["moved-from"].as_str().unwrap().ends_with("/a"));
}

/// These are the test's own commands, so each is also run.
#[cfg(unix)]
#[test]
fn a_redirection_gives_what_the_shell_writes() {
    let fixture = reading_all();
    for command in [
        "echo 'x  y' z > a",
        "echo -n \"é\" >> a",
        "printf '%s=%s%%\\n' a 1 b 2 >| a",
        "cat > a <<'EOF'\n$HOME \\n `x`\nEOF",
        "cat <<-EOF >> a\n\tplain \\$x\n\tEOF",
        "cat > a <<< 'x'",
        "echo x | tee a",
        "echo x | cat | tee -a a > /dev/null",
        "tee a <<EOF\nx\nEOF",
        "mkdir -p sub && cd sub && echo x >> ../a && cat ../a",
    ] {
        fixture.write("a", TEXT);
        let seen = changes(&fixture, &payload::shell(command));
        let mut bash = std::process::Command::new("bash");
        assert!(bash.args(["-c", command]).current_dir(fixture.path("")).output().unwrap().status.success());
        let own = seen.iter().find(|change| change["before"] == TEXT).unwrap();
        assert_eq!(own["after"], fixture.text("a"), "{command}");
    }
}

#[test]
fn a_redirection_in_doubt_gives_none() {
    let fixture = reading_all();
    for command in [
        "echo $X > a",
        "echo * > a",
        "echo 'a\\nb' > a",
        "echo -e x > a",
        "printf '%5s' x > a",
        "cat > a <<EOF\n$(date)\nEOF",
        "cat b > a",
        "cat -n > a <<< x",
        "echo x 2> a",
        "echo x > a >&2",
        "{ echo x; test -e b && echo y; } > a",
        "while read line; do echo x >> a; done",
        "echo x | sort | tee a",
        "echo x > /dev/null | tee a",
        "echo() { printf y; }; echo x > a",
        "echo x > a; echo y >> a",
        "echo x > a; sed -i s/x/y/ ./A",
        "echo x > a; rm \"$FILE\"",
        "echo x > a; ./script.sh",
        "ln -sf a b; echo x > b",
    ] {
        let seen = changes(&fixture, &payload::shell(command));
        let mut own = seen.iter().filter(|change| change["before"] == TEXT).peekable();
        assert!(own.peek().is_some() && own.all(|change| change["after"].is_null()), "{command}: {seen:?}");
    }
}

#[test]
fn a_text_that_is_there_stays_within_the_grants() {
    let texts = |fixture: &Fixture, path: &str| {
        fixture.write(path, "one\n");
        let change = changes(fixture, &edit(path, "one", "1")).remove(0);
        [&change["before"], &change["after"]].map(|text| !text.is_null())
    };
    let narrow = granted("grant.read = ['src/**']");
    let home = narrow.home.join(".claude/settings.json").to_str().unwrap().to_owned();
    assert_eq!(texts(&narrow, "src/a"), [true; 2]);
    for path in ["b", "src/.env", "../outside", &home] {
        assert_eq!(texts(&narrow, path), [false; 2], "{path}");
    }
    assert_eq!(after(&narrow, &payload::write("b", "x")), "x");
    assert!(after(&narrow, &payload::shell("echo x >> b")).is_null());
    assert!(after(&narrow, &patch("*** Update File: b\n*** Move to: src/b\n@@\n-one\n+1")).is_null());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../b", narrow.path("src/link")).unwrap();
        assert_eq!(texts(&narrow, "src/link"), [false; 2]);
        assert!(changes(&narrow, &payload::shell("rm src/link"))[0]["before"].is_null());
    }
    assert_eq!(texts(&granted("grant = { read = ['**'], secrets = true }"), ".env"), [true; 2]);

    let wired = granted("grant.wiring = true");
    assert_eq!(texts(&wired, wired.home.join(".claude/settings.json").to_str().unwrap()), [true; 2]);
    assert_eq!(texts(&wired, ".codex/config.toml"), [true; 2]);
    assert_eq!(texts(&wired, "b"), [false; 2]);
    let untrusted = Fixture::new();
    untrusted.user_config(&no_default_guards());
    untrusted.project_config(&reporter("echo", "{ echo = 'changes' }", "grant.wiring = true"));
    assert_eq!(texts(&untrusted, ".codex/config.toml"), [false; 2]);
}

#[test]
fn the_neutral_payload_can_state_a_whole_text_or_an_edit() {
    let fixture = reading_all();
    let sent = |fields: Value| {
        let file = payload::with(json!({ "path": "a", "access": "write", "new-text": "1" }), fields);
        let tool = json!({ "name": "w", "kind": "write", "files": [file] });
        after(&fixture, &json!({ "sender": "mine", "event": "pre-tool", "tool": tool }))
    };
    assert_eq!(sent(json!({ "whole": true })), "1");
    assert_eq!(sent(json!({ "old-text": "one" })), "1\ntwo\nthree\ntwo\n");
    assert!(sent(json!({})).is_null());
}

#[test]
fn check_shows_sizes_and_a_case_states_an_edit() {
    let fixture = reading_all();
    assert_has(&fixture.run(&["check", "echo x >> a"]).stdout, &["leaves  20 bytes, in place of 18"]);
    let change = fixture.run(&["check", "--json", "echo x >> a"]).json()["facts"]["touches"][0]["change"].take();
    assert_eq!(change, json!({ "bytes-before": 18, "creates": false, "bytes-after": 20, "moved-from": null }));

    fixture.project_config(&reporter("seen", "{ echo = 'changes' }", "grant.read = ['*']"));
    let case = "[[case]]\nname = 'a'\nfiles.b = 'x y'\nedit = 'b'\nold = 'x'\nnotes = ['\"after\":\"z y\"']\n";
    fixture.write(".tenter/cases.toml", format!("{case}new = 'z'"));
    fixture.run(&["test"]).exits(0);
    fixture.write(".tenter/cases.toml", case);
    assert_has(&fixture.run(&["test"]).stderr, &["`edit` needs `old` and `new`"]);
}
