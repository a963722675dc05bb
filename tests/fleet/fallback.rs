//! A broken update locks nobody out.

use std::fs;

use super::{FALLS_BACK, forbidding, levels};
use crate::support::{Team, assert_has, files_under, guard, payload, sha256};

fn in_use() -> Team {
    let team = Team::new(&forbidding("old"));
    team.shell("ls").is_silent();
    team
}

#[test]
fn every_kind_of_broken_update_leaves_the_last_good_policy_in_force() {
    let (team, new) = (in_use(), forbidding("new"));
    let remote = format!("{new}[guests.far]\nsource = 'oci://localhost/far'\nsha256 = '{}'", sha256("far"));
    for (update, cause) in [
        (format!("{new}mdoe = 'observe'"), "did you mean `mode`"),
        (format!("{new}[guests"), "config.toml:3"),
        (new.replace("command", "comand"), "comand"),
        (format!("{new}[guests.careful]\noverride.force-psuh = 'deny'"), "did you mean `force-push`"),
        (format!("{new}[guests.gone]\nsource = 'gone.wasm'"), "gone.wasm is missing"),
        (remote, "has not been fetched"),
        (format!("min-version = '99.1'\nlater-key = 1\n{new}"), "needs tenter 99.1 or later"),
        (format!("min-version = 'soon'\n{new}"), "`min-version` is a version"),
        (format!("format = 9\n{new}"), "needs a later version"),
        (format!("ceiling.signers = ['gone.pub']\n{new}"), "gone.pub is of no use"),
        (format!("ceiling.forbid = ['aprove']\n{new}"), "approve"),
        (format!("ceiling.sources = ['corp.example']\n{new}"), "neither an address"),
    ] {
        team.update(&update);
        team.shell("ls").is("pass").tells_user(FALLS_BACK).tells_user(cause);
        team.shell("old").is("deny").because("policy.no-old");
        team.shell("new").is("pass");
        team.hook(&payload::event("SessionStart")).tells_user(FALLS_BACK);
    }
    team.fixture.write(&team.managed, b"\xff\xfe[\0");
    team.shell("old").is("deny").tells_user("UTF-8");
    assert_has(&team.run(&["list"]).exits(1).stdout, &[FALLS_BACK]);
    assert_eq!(levels(&team, "managed-fallback"), ["problem"]);
    assert_has(&team.run(&["log"]).stdout, &[FALLS_BACK]);

    team.update(&format!("min-version = 'v0.1'\n{new}"));
    team.shell("old").is_silent();
    team.update("broken");
    team.shell("new").is("deny").because("policy.no-new");
}

#[test]
fn it_denies_if_there_never_was_a_good_one_or_that_was_deleted() {
    let team = Team::new("broken");
    for _ in 0..2 {
        team.shell("ls").is("deny").because("The managed configuration is broken");
    }
    team.update(&forbidding("old").replace("command", "comand"));
    team.shell("ls").is("deny").because("comand");
    team.update("broken");
    team.shell("ls").is("deny");

    team.update(&forbidding("old"));
    team.shell("ls").is_silent();
    fs::remove_file(&team.managed).unwrap();
    team.shell("ls").is("deny").because("does not exist");
    team.update("broken");
    team.shell("ls").is("deny").because("The managed configuration is broken");
}

#[test]
fn the_last_good_policy_keeps_its_guests_files() {
    let team = Team::new(&guard("own", "{ message = 'from the good one' }", ""));
    team.shell("ls").is("deny").because("from the good one");
    let component = files_under(&team.beside("")).into_iter().find(|it| it.extension().unwrap() == "wasm").unwrap();
    fs::write(&component, "half a download").unwrap();
    team.shell("ls").because("from the good one").tells_user(FALLS_BACK);

    team.update("# No guests.");
    team.shell("ls").is_silent();
    assert_eq!(files_under(&team.fixture.stored("managed")).len(), 1);
}

#[test]
fn each_of_several_files_takes_effect_or_falls_back_by_itself() {
    let team = in_use();
    let write = |name: &str, text: &str| team.fixture.write(team.beside("config.d").join(name), text);
    write("10 équipe.TOML", &format!("\u{feff}{}", forbidding("first").replace('\n', "\r\n")));
    for ignored in [".hidden.toml", "10.toml~", "10.toml.dpkg-old"] {
        write(ignored, "broken");
    }
    team.shell("ls").is_silent();
    team.shell("old; first").is("deny").because("no-old").because("no-first");

    write("10 équipe.TOML", "broken");
    let second = write("20.toml", "broken from the start");
    team.update(&forbidding("new"));
    team.shell("old").is("pass").tells_user("équipe").tells_user("20.toml");
    team.shell("new; first").is("deny").because("no-new").because("no-first");
    let report = team.run(&["doctor", "--json"]).json();
    let states = Vec::from_iter(report["managed"]["files"].as_array().unwrap().iter().map(|it| it["state"].clone()));
    assert_eq!(states, ["current", "last-good", "left-out"]);

    fs::remove_file(second.with_file_name("10 équipe.TOML")).unwrap();
    fs::remove_file(second).unwrap();
    team.shell("first").is_silent();
}

#[test]
fn namesakes_in_several_files_keep_their_state_apart() {
    let counter =
        crate::support::puppet("count", "settings.guard = { do = [{ count = 'n' }], say = [{ kind = 'warn' }] }");
    let team = Team::new(&counter);
    team.shell("ls").tells_model("1");
    team.fixture.config(team.beside("config.d/other.toml"), &counter);
    team.shell("ls").tells_model("2").tells_model("1");
}

#[test]
fn a_command_that_only_looks_remembers_nothing_and_a_later_format_is_left_alone() {
    let team = Team::new(&forbidding("old"));
    for command in [&["check", "ls"][..], &["list"], &["doctor"], &["replay"]] {
        team.run(command);
    }
    assert!(!team.fixture.stored("managed").exists());

    team.shell("ls").is_silent();
    let record = files_under(&team.fixture.stored("managed")).pop().unwrap();
    fs::write(&record, r#"{"format":2}"#).unwrap();
    team.shell("old").is("deny").because("no-old");
    assert_eq!(fs::read_to_string(&record).unwrap(), r#"{"format":2}"#);
}

#[test]
fn neither_a_new_name_nor_an_empty_file_makes_the_last_good_policy_be_forgotten() {
    let team = in_use();
    let old = team.fixture.write(team.beside("config.d/10.toml"), forbidding("first"));
    team.shell("first").is("deny");
    fs::remove_file(old).unwrap();
    let renamed = team.fixture.write(team.beside("config.d/20.toml"), forbidding("first") + "mdoe = 1");
    for _ in 0..2 {
        team.shell("first").is("deny").because("no-first").tells_user(FALLS_BACK);
    }
    fs::write(renamed, forbidding("second")).unwrap();
    team.shell("first").is_silent();

    team.update("");
    team.shell("old").is_silent();
    team.update("broken");
    team.shell("old").is("deny").because("no-old");
}

#[test]
fn doctor_says_when_the_store_would_fall_back_on_an_older_policy() {
    let team = Team::new(&forbidding("old")).with_store();
    team.run(&["fetch"]).exits(0);
    assert!(levels(&team, "store-behind").is_empty());
    team.update(&forbidding("new"));
    team.shell("new").is("deny");
    assert_eq!(levels(&team, "store-behind"), ["note"]);
    team.update("broken");
    team.shell("old").is("deny").because("no-old");
}
