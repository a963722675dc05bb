//! Actions and the harness's timeout.

use std::fs;

use super::{action, command, project, runs};
use crate::support::{Envelope, Fixture, Run, assert_has, at_once, payload, repository};

const SETTINGS: &str = ".claude/settings.json";

fn stop_by(fixture: &Fixture, wiring: &str) -> Envelope {
    let mut command = command(fixture, &["hook", "--harness", "claude", "--wiring", wiring]);
    Run::of(&mut command, payload::event("Stop").to_string()).envelope()
}

fn doctor(fixture: &Fixture) -> Run {
    Run::of(&mut fixture.on_path("doctor"), "")
}

#[test]
fn install_leaves_ten_minutes_and_more_if_an_action_needs_it() {
    let timeout =
        |fixture: &Fixture, file, event: &str| fixture.settings(file)["hooks"][event][0]["hooks"][0]["timeout"].clone();
    let fixture = project(&action("events = ['stop']", "true", ""));
    fixture.succeed("install --harness claude,gemini");
    assert_eq!(timeout(&fixture, SETTINGS, "Stop"), 660);
    assert_eq!(timeout(&fixture, ".gemini/settings.json", "AfterAgent"), 660_000);
    assert!(!doctor(&fixture).stdout.contains("may take"));

    fixture.project_config(&action("events = ['stop']", "true", "timeout = '20m'"));
    fixture.trust();
    assert_has(
        &doctor(&fixture).exits(1).stdout,
        &["may take 1200 s", "leaves it 655 s", "tenter install --harness claude"],
    );
    fixture.succeed("install --harness claude,gemini,hermes");
    assert_eq!(timeout(&fixture, SETTINGS, "Stop"), 1205);
    let report = doctor(&fixture).stdout;
    assert_has(&report, &["leaves it 295 s", "Hermes waits no longer"]);
    assert_eq!(report.matches("may take").count(), 1, "{report}");
}

#[test]
fn released_wiring_runs_actions_and_doctor_says_that_it_is_short() {
    let fixture = project(&action("events = ['stop']", "touch ran", ""));
    fixture.write(SETTINGS, fs::read(repository().join("tests/formats/format-1/settings.json")).unwrap());
    stop_by(&fixture, "project").is_silent();
    assert!(fixture.path("ran").exists());
    assert_has(&doctor(&fixture).exits(1).stdout, &["may take 600 s", "leaves it 25 s"]);
}

#[test]
fn an_action_ends_before_the_wired_timeout() {
    let fixture = project(&action(
        "events = ['stop']",
        "sleep 600",
        "on-failure = 'block'\n[actions.b]\nwhen.events = 'stop'\nrun = 'true'",
    ));
    fixture.succeed("install --harness claude");
    fixture.write(SETTINGS, fixture.text(SETTINGS).replace("660", "9"));
    stop_by(&fixture, "project")
        .is("block")
        .because("ran out of time")
        .because("waits only 9s")
        .tells_user("the actions before it have used up the time");
}

#[test]
fn it_may_outlast_the_hooks_usual_deadline() {
    let fixture = project(&action("events = ['stop']", "sleep 26; echo $((6*7)); false", "on-failure = 'block'"));
    fixture.succeed("install --harness claude");
    stop_by(&fixture, "project").is("block").because("\n42");
}

#[test]
fn wired_twice_it_runs_once() {
    let background = "[actions.b]\nwhen.events = ['stop']\nrun = 'true'\nbackground = true";
    let fixture = project(&action("events = ['stop']", "sleep 0.3", background));
    for round in 1..=4 {
        at_once(["user", "project"], |wiring| stop_by(&fixture, wiring).is_silent());
        super::eventually("both are logged", || runs(&fixture).len() >= 2 * round);
    }
    assert_eq!(runs(&fixture).len(), 8);
}
