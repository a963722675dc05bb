//! `tenter pause` and `tenter resume`.

use serde_json::json;

use crate::support::{Fixture, assert_has, guard, payload};

/// Guests `a` and `b` each deny the commands that hold their name twice.
fn guarded() -> Fixture {
    let fixture = Fixture::new();
    let table = |name| guard(name, "{}", &format!("settings.guard.when = '{name}{name}'"));
    fixture.user_config(&["a", "b"].map(table).concat());
    fixture
}

fn decisions(fixture: &Fixture) -> [String; 2] {
    ["aa", "bb"].map(|command| fixture.shell(command).decision().to_owned())
}

#[test]
fn one_guest_or_all_are_paused_and_resumed_on_the_record() {
    let fixture = guarded();
    let steps: [(&[&str], _); 4] = [
        (&["pause", "10m", "a"], ["pass", "deny"]),
        (&["resume", "a"], ["deny", "deny"]),
        (&["pause"], ["pass", "pass"]),
        (&["resume"], ["deny", "deny"]),
    ];
    for (args, expected) in steps {
        fixture.run(args).exits(0);
        assert_eq!(decisions(&fixture), expected, "{args:?}");
    }
    let records = fixture.logged(&[]);
    assert_eq!(
        json!([records[0]["event"], records[1]["paused"], records[3]["event"]]),
        json!(["pause", ["a"], "resume"])
    );
}

#[test]
fn a_managed_guest_never_pauses() {
    let fixture = guarded();
    let managed = fixture.config("../managed/config.toml", &["a", "m"].map(|name| guard(name, "{}", "")).concat());
    let run = |args: &[&str]| {
        fixture
            .pipe(&[args, &["--managed-config", managed.to_str().unwrap()]].concat(), payload::shell("ls").to_string())
    };
    assert_has(&run(&["pause", "1h", "m"]).exits(2).stderr, &["is managed"]);
    run(&["pause", "1h", "a"]).exits(0);
    assert_has(&run(&["pause", "1h"]).exits(0).stdout, &["m (managed)"]);
    run(&["hook"]).envelope().is("deny").because("[a.").because("[m.");
    assert!(!run(&["log"]).stdout.contains("tenter override"));
}

#[test]
fn tamper_stays_on_unless_it_is_named() {
    let fixture = Fixture::new();
    fixture.run(&["pause", "1h"]).exits(0);
    fixture.shell("git push --force origin main").is("pass");
    fixture.shell("tenter pause 1d").because("[tamper.");
    fixture.shell("tenter state reset freeze").because("[tamper.");
    fixture.run(&["pause", "1h", "tamper"]).exits(0);
    fixture.shell("tenter pause 1d").is("pass");
}

#[test]
fn a_pause_ends_by_itself() {
    let fixture = guarded();
    fixture.run(&["pause", "1ms"]).exits(0);
    std::thread::sleep(std::time::Duration::from_millis(2));
    assert_eq!(decisions(&fixture), ["deny", "deny"]);
    assert_eq!(fixture.run(&["list", "--json"]).json()["pauses"], json!([]));
}

#[test]
fn it_holds_in_one_project_unless_everywhere() {
    let fixture = guarded();
    fixture.write("../other/.git/HEAD", "");
    let there = payload::with(payload::shell("aa"), json!({ "cwd": fixture.home.join("other") }));
    fixture.run(&["pause"]).exits(0);
    fixture.hook(&there).is("deny");
    fixture.run(&["pause", "--everywhere"]).exits(0);
    fixture.hook(&there).is("pass");
}

#[test]
fn doctor_list_and_a_new_session_mention_it() {
    let fixture = guarded();
    fixture.run(&["pause", "1h", "a"]).exits(0);
    for command in ["doctor", "list"] {
        assert_has(&fixture.run(&[command]).stdout, &["a is paused until"]);
    }
    fixture.hook(&payload::event("SessionStart")).tells_user("Paused: a");
}

#[test]
fn a_bad_request_or_a_damaged_file_pauses_nothing() {
    let fixture = guarded();
    for args in [["pause", "2d", "a"], ["pause", "soon", "a"], ["pause", "1h", "nobody"]] {
        fixture.run(&args).exits(2);
    }
    fixture.write(fixture.stored("pause.json"), "{");
    assert_eq!(decisions(&fixture), ["deny", "deny"]);
}
