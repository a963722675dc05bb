//! Lists and counts, as a person reads them.

use crate::support::{Fixture, assert_has, guest, payload};

/// `careful` runs from the user's layer and from the project's.
fn with_namesakes() -> Fixture {
    let fixture = Fixture::new();
    fixture.user_config("[guests.careful]");
    fixture.project_config("[guests.careful]");
    fixture
}

#[test]
fn a_guest_in_two_layers_is_one_name_to_choose() {
    let fixture = with_namesakes();
    assert_has(&fixture.run(&["remove", "nope"]).exits(2).stderr, &["there are: careful, secrets, tamper, freeze\n"]);
    fixture.run(&["pause", "1h", "careful"]).exits(0);
    fixture.hook(&payload::event("SessionStart")).tells_user("Paused: careful. ");
    fixture.shell("ls");
    assert_eq!(fixture.run(&["check", "ls"]).exits(0).stdout.matches("careful").count(), 1);
    assert_has(&fixture.run(&["log", "--event", "pre-tool"]).exits(0).stdout, &["paused: careful\n"]);
}

#[test]
fn check_tells_namesakes_apart_by_their_layers() {
    let shown = with_namesakes().run(&["check", "git reset --hard"]).stdout;
    assert_has(&shown, &["\ncareful (user)    ask ", "\ncareful (project) ask ", "\nsecrets           pass "]);
}

#[cfg(unix)]
#[test]
fn install_and_doctor_tell_namesakes_apart_by_their_layers() {
    let fixture = with_namesakes();
    fixture.trust();
    for command in ["install --harness claude", "doctor"] {
        assert_has(&fixture.succeed(command).stdout, &["careful (user), secrets, tamper, freeze, careful (project)"]);
    }
}

#[test]
fn a_file_that_is_granted_twice_is_listed_once() {
    let fixture = Fixture::new();
    let add = ["add", "project", "--set", "scaffold=true", "--set", "grant.read=['.tenter/context.json']"];
    for args in [&add[..4], &add, &["list", "project"], &["inspect", "project"]] {
        let run = fixture.run(args);
        let reads = run.exits(0).stdout.lines().find(|line| line.contains(" reads ")).unwrap();
        assert_eq!(reads.matches(".tenter/context.json").count(), 1, "{run}");
    }
}

#[test]
fn a_guest_with_no_event_is_called_idle() {
    assert_has(&Fixture::new().run(&["add", "policy"]).exits(0).stdout, &["(guard, idle with these settings)"]);
}

#[test]
fn one_of_a_kind_is_singular() {
    let fixture = Fixture::new();
    fixture.shell("ls");
    fixture.write(fixture.log_file(), fixture.text(fixture.log_file()) + "damaged\n{\"format\": 99}\n");
    let replayed = fixture.run(&["replay"]);
    assert_has(&replayed.exits(0).stdout, &["1 event: "]);
    assert_has(&replayed.stderr, &["of 1 event.", "1 damaged line.", "1 line from a later version"]);
    assert_has(&fixture.run(&["log", "--summary"]).exits(0).stdout, &["1 decision: 1 pass"]);

    fixture
        .user_config(&format!("max-blocks = 1\n{}", guest("a", "validator-puppet", "settings.validator.say = [{}]")));
    fixture.hook(&payload::event("Stop")).is("block");
    fixture.hook(&payload::event("Stop")).tells_user("blocked 1 time in a row");
}
