//! What `doctor`, `trust`, `list` and `check` print for a person, compared with the `.txt` files in this folder.
//!
//! `UPDATE_EXPECT=1 cargo test snapshots` writes those files again. Read the difference before you commit it.

mod transcript;

use serde_json::json;

use crate::support::{Fixture, guard, payload};
use transcript::Transcript;

/// A project file that loosens in most of the ways that there are.
fn demanding() -> Fixture {
    let fixture = Fixture::new();
    let own =
        guard("licence", "{ kind = 'allow' }", "grant = { read = ['LICENSE'], approve = true }\nmode = 'observe'");
    fixture.project_config(&format!(
        "max-blocks = 5\nshell.wrappers = ['chronic']\n\n\
         [guests.careful]\noverride.force-push = 'deny'\n\n\
         [guests.freeze]\nenabled = false\n\n\
         {own}"
    ));
    fixture
}

#[test]
fn doctor_with_nothing_wired() {
    let fixture = Fixture::new();
    fixture.folder("../.codex");
    Transcript::new(&fixture).run(&["doctor"]).run(&["doctor", "--harness", "gemini"]).matches("doctor-unwired");
}

#[test]
fn doctor_with_sound_wiring() {
    let fixture = Fixture::new();
    fixture.succeed("install --harness claude");
    fixture.hook(&payload::shell("ls"));
    Transcript::new(&fixture).run(&["doctor"]).run(&["doctor", "--harness", "cursor,copilot"]).matches("doctor-sound");
}

#[test]
fn doctor_with_agents_that_wait_for_consent() {
    let fixture = Fixture::new();
    fixture.succeed("install --harness codex,gemini,hermes");
    Transcript::new(&fixture).run(&["doctor"]).matches("doctor-consent");
}

#[test]
fn doctor_with_faulty_settings_and_an_untrusted_project() {
    let fixture = demanding();
    fixture.succeed("install --harness claude");
    let mut settings = fixture.settings(".claude/settings.json");
    settings["disableAllHooks"] = true.into();
    settings["hooks"]["Stop"] = json!([]);
    settings["hooks"]["PreToolUse"][0]["matcher"] = "Bash".into();
    fixture.write(".claude/settings.json", settings.to_string());
    fixture.write(".codex/hooks.json", r#"{"tenter": true}"#);
    Transcript::new(&fixture).run(&["doctor"]).matches("doctor-faulty");
}

#[test]
fn trust_with_no_configuration_and_with_a_broken_one() {
    let fixture = Fixture::new();
    let mut transcript = Transcript::new(&fixture);
    transcript.run(&["trust"]);
    fixture.project_config("[guests.careful]\nenabeld = false\n");
    transcript.run(&["trust"]).matches("trust-nothing");
}

#[test]
fn trust_from_the_review_to_its_withdrawal() {
    Transcript::new(&demanding())
        .run(&["trust"])
        .run(&["trust", "--yes"])
        .run(&["trust"])
        .run(&["trust", "--revoke"])
        .matches("trust-review");
}

#[test]
fn list_of_the_default_guards() {
    Transcript::new(&Fixture::new()).run(&["list"]).run(&["list", "secrets"]).matches("list-defaults");
}

#[test]
fn list_before_and_after_trust() {
    let fixture = demanding();
    let mut transcript = Transcript::new(&fixture);
    transcript.run(&["list"]);
    fixture.trust();
    transcript.run(&["list"]).matches("list-project");
}

#[test]
fn list_with_faults_and_a_pause() {
    let fixture = Fixture::new();
    fixture.run(&["pause", "1h", "careful"]).exits(0);
    fixture.user_config("[guests.gone]\nsource = 'gone.wasm'\n");
    fixture.project_config("max-blocks = 'many'\n");
    Transcript::new(&fixture).run(&["list"]).matches("list-faults");
}

#[test]
fn check_of_a_pass_an_ask_and_a_deny() {
    Transcript::new(&Fixture::new())
        .run(&["check", "ls src | sort > files.txt"])
        .run(&["check", "git push --force origin main"])
        .run(&["check", "--read", ".env"])
        .matches("check");
}
