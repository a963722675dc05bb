//! The commands with which an administrator writes, tries and checks a policy.

use std::fs;

use serde_json::json;

use super::{forbidding, levels};
use crate::support::{Fixture, Team, assert_has, sha256};

#[test]
fn add_creates_a_managed_file_with_pinned_guests() {
    let team = Team::new("");
    fs::remove_file(&team.managed).unwrap();
    let component = team.fixture.install("guard-puppet", "own.wasm");
    team.run(&["add", "./own.wasm", "--scope", "managed", "--set", "guard.say=[{message='managed'}]"]).exits(0);
    let pin = sha256(fs::read(&component).unwrap());
    assert_has(&team.fixture.text(&team.managed), &["source = \"guests/own.wasm\"", &pin]);
    assert!(!team.fixture.path(".tenter").exists());
    team.colleague(Fixture::new()).shell("ls").is("deny").because("managed");

    team.run(&["add", "careful", "--scope", "managed", "--set", "override.no-such-rule=deny"]).exits(2);
    team.fixture.write(team.beside("config.d/more.toml"), "[guests.careful]");
    let elsewhere = team.run(&["override", "careful.force-push", "pass", "--scope", "managed"]);
    assert_has(&elsewhere.exits(2).stderr, &["more.toml; change it in that file"]);
    team.run(&["remove", "own", "--scope", "managed"]).exits(0);
    team.shell("ls").is_silent();
}

#[test]
fn test_and_replay_try_the_files_as_they_are_and_never_an_earlier_policy() {
    let team = Team::new(&forbidding("old"));
    team.shell("old").is("deny");
    team.fixture.write(team.beside("config.d/more.toml"), forbidding("more"));
    team.fixture.write(".tenter/cases.toml", "[[case]]\nname = 'a'\ncommand = 'more'\nexpect = 'deny'");
    team.run(&["test"]).exits(0);

    team.fixture.write("next.toml", format!("ceiling.forbid = ['pause']\n{}", forbidding("new")));
    let replayed = team.run(&["replay", "--config", "next.toml", "--scope", "managed", "--json"]).json();
    assert_eq!(replayed["rules"], json!([{ "rule": "policy.no-old", "old": "deny", "new": "pass", "count": 1 }]));

    team.update("mdoe = 1");
    for command in ["test", "replay"] {
        assert_has(&team.run(&[command]).exits(2).stderr, &["mdoe"]);
    }
}

#[test]
fn doctor_gives_a_fleet_the_same_digest_for_the_same_policy() {
    let policy = format!("ceiling.forbid = ['pause']\n{}", forbidding("old"));
    let (team, other) = (Team::new(&policy), Team::new(&policy.replace('\n', "\r\n")));
    other.fixture.user_config("[guests.careful]");
    team.fixture.write(
        ".claude/settings.json",
        r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"tenter hook"}]}]}}"#,
    );
    let [one, two] = [&team, &other].map(|team| team.run(&["doctor", "--json"]).json());
    assert_eq!(one["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(one["agents"]["claude"], json!(["project"]));
    assert_eq!(one["managed"]["ceiling"]["forbid"], json!(["pause"]));
    assert_eq!(one["managed"]["files"][0]["sha256"], sha256(&policy));
    assert_eq!(one["managed"]["digest"], two["managed"]["digest"]);
    assert_ne!(one["policy"], two["policy"]);
    assert_eq!(levels(&team, "managed"), ["ok"]);

    team.update(&forbidding("new"));
    assert_ne!(team.run(&["doctor", "--json"]).json()["managed"]["digest"], one["managed"]["digest"]);
    assert_eq!(team.fixture.run(&["doctor", "--json"]).json()["managed"], json!(null));
}

#[test]
fn doctor_fails_for_a_log_that_was_edited() {
    let team = Team::new(&forbidding("old"));
    team.shell("old").is("deny");
    assert!(levels(&team, "audit-log").is_empty());
    let (report, line) = (team.run(&["doctor", "--json"]).json(), team.fixture.logged(&[]).pop().unwrap());
    assert_eq!(
        json!([report["user"], report["host"], report["policy"], report["managed"]["digest"]]),
        json!([line["user"], line["host"], line["policy"], line["managed"]])
    );
    let log = team.fixture.log_file();
    team.fixture.write(&log, team.fixture.text(&log).replace("deny", "pass"));
    assert_eq!(levels(&team, "audit-log"), ["problem"]);
}

#[test]
fn no_option_of_every_command_hides_one_that_the_agent_may_not_run() {
    let fixture = Fixture::new();
    let help = fixture.run(&["--help"]).stdout;
    let options =
        Vec::from_iter(help.lines().filter_map(|line| line.trim().split_once(" <")).map(|(option, _)| option));
    let options = Vec::from_iter(options.into_iter().filter(|option| option.starts_with("--")));
    assert!(options.contains(&"--store-dir"));
    for option in options {
        fixture.shell(&format!("tenter {option} log trust --yes")).is("deny").because("[tamper.");
    }
}
