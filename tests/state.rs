//! What guests keep between events, and the files that they have created.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Fixture, assert_has, at_once, files_under, guard, no_default_guards, payload, reporter};

const COUNT: &str = "{ count = 'n' }";

fn start(fields: Value) -> Value {
    payload::with(payload::event("SessionStart"), fields)
}

fn printed(fixture: &Fixture, steps: &str, lines: &str) -> String {
    fixture.user_config(&reporter("a", steps, lines));
    fixture.hook(&start(json!({}))).context().to_owned()
}

#[test]
fn values_are_set_listed_and_removed() {
    let fixture = Fixture::new();
    printed(
        &fixture,
        "{ set = ['t/2', 'é'] }, { set = ['t/1', 'x'] }, { set = ['t/3', 'x'] }, { set = ['u', 'x'] }",
        "",
    );
    assert_eq!(printed(&fixture, "{ get = 't/2' }, { get = 'project:t/2' }, { remove = 't/3' }", ""), "é\nnull\nok");
    assert_eq!(printed(&fixture, "{ keys = 't/' }", ""), r#"["t/1","t/2"]"#);
}

#[test]
fn each_session_and_each_worktree_has_its_own() {
    let fixture = Fixture::new();
    fixture.user_config(&reporter("a", "{ count = 'n' }, { count = 'project:n' }", ""));
    let cases = [
        (json!({}), "1\n1"),
        (json!({ "cwd": fixture.folder("sub") }), "2\n2"),
        (json!({ "session_id": "../../other" }), "1\n3"),
        (json!({ "cwd": fixture.worktree(fixture.home.join("tree")) }), "1\n1"),
    ];
    for (fields, counts) in cases {
        assert_eq!(fixture.hook(&start(fields)).context(), counts);
    }
}

#[test]
fn no_guest_sees_anothers_state_even_under_the_same_name() {
    let fixture = Fixture::new();
    fixture.user_config(&reporter("a", "{ set = ['key', 'private'] }", ""));
    fixture.hook(&start(json!({}))).tells_model("ok");
    fixture.user_config(&reporter("b", "{ get = 'key' }", ""));
    fixture.project_config(&reporter("a", "{ keys = '' }", ""));
    assert_eq!(fixture.hook(&start(json!({}))).context(), "null\n\n[]");
}

#[test]
fn nothing_is_saved_or_created_for_a_denied_call() {
    let fixture = Fixture::new();
    fixture.user_config(&reporter("a", "{ count = 'n' }, { propose = ['new.md', ''] }", "grant.create = ['*.md']"));
    fixture.shell("cat .env").is("deny");
    assert!(!fixture.path("new.md").exists());
    assert_eq!(fixture.shell("git reset --hard").is("ask").context(), "1\nok");
    assert_eq!(fixture.shell("ls").context(), "2\nok");
}

#[test]
fn nothing_is_saved_or_created_for_a_guest_that_fails() {
    let fixture = Fixture::new();
    for ending in ["'trap'", "{ fail = 'no' }"] {
        printed(&fixture, &format!("{COUNT}, {{ propose = ['new.md', ''] }}, {ending}"), "grant.create = ['*.md']");
    }
    assert_eq!(printed(&fixture, COUNT, ""), "1");
    assert!(!fixture.path("new.md").exists());
}

#[test]
fn a_rewritten_call_counts_once() {
    let fixture = Fixture::new();
    let rewriting = guard("b", "{ kind = 'rewrite', command = 'ls -l' }", "grant.rewrite = true");
    fixture.user_config(&(reporter("a", COUNT, "") + &rewriting));
    fixture.shell("ls").tells_model("1\n");
    fixture.shell("ls").tells_model("2\n");
}

#[test]
fn hooks_that_run_at_once_lose_no_update() {
    let fixture = Fixture::new();
    fixture.user_config(&(reporter("a", COUNT, "limits.time-ms = 10000") + &no_default_guards()));
    let mut counts = at_once(0..32, |_| fixture.shell("ls").context().parse::<u32>().unwrap());
    counts.sort_unstable();
    assert_eq!(counts, Vec::from_iter(1..=32));
}

#[test]
fn state_has_a_size_limit() {
    let refusal = printed(&Fixture::new(), "{ grow-state = 3000000 }", "limits.time-ms = 10000");
    assert_eq!(refusal, "error: state would outgrow its limit of 8 MB");
}

#[test]
fn damaged_state_costs_its_memory_tells_the_person_and_stops_no_work() {
    for damage in ["", "{", "\0\0\0\0", r#"{"format": 1}"#] {
        let fixture = Fixture::new();
        fixture.user_config(&guard("a", "{ kind = 'warn' }", &format!("settings.guard.do = [{COUNT}]")));
        fixture.shell("ls").tells_model("1");
        let file = files_under(&fixture.stored("projects")).into_iter().find(|file| !file.ends_with("lock")).unwrap();
        fs::write(&file, damage).unwrap();
        assert_has(&fixture.run(&["doctor"]).stdout, &["is damaged", "tenter state reset a"]);
        fixture.shell("ls").is("pass").tells_model("1").tells_user("is damaged, so a has forgotten it");
        assert_eq!(fixture.shell("ls").tells_model("2").message(), "");
        assert_eq!(fixture.text(file.with_extension("json.damaged")), damage);
        assert_has(&fixture.run(&["doctor"]).stdout, &["Damaged state was moved to", ".json.damaged"]);
    }
}

#[test]
fn where_the_harness_shows_no_messages_the_model_tells_of_damaged_state() {
    let fixture = Fixture::new();
    fixture.run(&["run", "freeze", "src"]).exits(0);
    files_under(&fixture.stored("projects")).iter().for_each(|file| fs::write(file, "").unwrap());
    fixture.hook(&fixture.captured("hermes/pre_tool_call-write_file"));
    let answer = fixture.hook(&fixture.captured("hermes/pre_llm_call"));
    assert_has(&answer.json.to_string(), &["Tell the user: The state in", "freeze has forgotten it"]);
}

#[test]
fn a_freeze_whose_state_is_empty_can_be_lifted_and_set_again() {
    let fixture = Fixture::new();
    fixture.run(&["run", "freeze", "src"]).exits(0);
    files_under(&fixture.stored("projects")).iter().for_each(|file| fs::write(file, "").unwrap());
    assert_has(&fixture.run(&["run", "freeze", "--off"]).exits(0).stderr, &["is damaged"]);
    fixture.shell("ls").is_silent();
    fixture.run(&["run", "freeze", "src"]).exits(0);
    fixture.shell("touch a").is("deny");
}

#[test]
fn a_file_is_created_within_the_grant_and_never_over_another() {
    let fixture = Fixture::new();
    fixture.write("notes/old.md", "old");
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut cases = vec![
        ("notes/deep/new.md", "ok"),
        ("notes/old.md", "ok"),
        ("elsewhere.md", "needs `grant.create`"),
        ("notes/../elsewhere.md", "needs `grant.create`"),
        ("../outside.md", "outside the project"),
        ("notes/.env", "secret"),
        ("notes/.git/hooks/pre-commit", "secret"),
    ];
    #[cfg(unix)]
    {
        fixture.link("notes/out", "../../absent");
        fixture.link("notes/dangling.md", "../elsewhere.md");
        cases.extend([("notes/out/new.md", "outside the project"), ("notes/dangling.md", "needs `grant.create`")]);
    }
    let mut expected = files_under(&fixture.project);
    for (path, answer) in cases {
        let printed = printed(&fixture, &format!("{{ propose = ['{path}', 'new'] }}"), "grant.create = ['notes/**']");
        assert!(printed.contains(answer), "{path}: {printed}");
    }
    expected.push(fixture.path("notes/deep/new.md"));
    expected.sort();
    assert_eq!(files_under(&fixture.project), expected);
    let contents = ["notes/deep/new.md", "notes/old.md"].map(|path| fixture.text(path));
    assert_eq!(contents, ["new", "old"]);
}

#[test]
fn state_is_shown_and_reset_for_one_guest() {
    let fixture = Fixture::new();
    fixture.user_config(&["a", "b"].map(|name| reporter(name, "{ count = 'n' }", "")).concat());
    fixture.hook(&payload::event("SessionStart"));
    assert_has(&fixture.run(&["state", "a"]).stdout, &["user.a  (session session-1)", "n = 1"]);
    fixture.run(&["state", "reset", "a"]).exits(0);
    fixture.run(&["state", "reset", "a"]).exits(2);
    assert_eq!(fixture.run(&["state", "a", "--json"]).json()["state"], json!([]));
    assert_eq!(fixture.run(&["state", "b", "--json"]).json()["state"][0]["values"], json!({ "n": "1" }));
    assert_eq!(fixture.logged(&["--event", "state"]).len(), 1);
}
