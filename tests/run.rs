//! `tenter run`.

use crate::support::{Fixture, assert_has, guest, payload, reporter};

#[test]
fn only_the_named_guest_gets_the_command() {
    let fixture = Fixture::new();
    let steps = "{ echo = 'name' }, { echo = 'args' }, { echo = 'by-person' }";
    fixture.user_config(&(reporter("a", steps, "when.events = ['stop']") + &reporter("b", "{ echo = 'root' }", "")));
    let run = fixture.run(&["run", "a", "--flag", "two words"]);
    assert_eq!(run.exits(0).stdout, "command\n[\"--flag\",\"two words\"]\ntrue\n");
}

#[test]
fn a_finding_or_a_failure_is_printed_and_exits_with_1() {
    let fixture = Fixture::new();
    for (script, said) in [("say = [{ message = 'not yet' }]", "not yet"), ("do = [{ fail = 'no such' }]", "no such")] {
        fixture.user_config(&guest("a", "validator-puppet", &format!("settings.validator.{script}")));
        assert_has(&fixture.run(&["run", "a"]).exits(1).stdout, &[said]);
    }
}

#[test]
fn a_guest_that_cannot_be_spoken_to_is_bad_usage() {
    let fixture = Fixture::new();
    assert_has(&fixture.run(&["run", "freze"]).exits(2).stderr, &["no guest named `freze`", "freeze"]);
    assert_has(&fixture.run(&["run", "careful"]).exits(2).stderr, &["takes no commands"]);
}

#[test]
fn a_freeze_holds_for_the_agent_until_the_person_lifts_it() {
    let fixture = Fixture::new();
    let outside = payload::write("src/web/a.ts", "");
    assert_has(&fixture.run(&["run", "freeze", "src/api"]).exits(0).stdout, &["`src/api`"]);
    fixture.hook(&payload::write("src/api/a.ts", "")).is_silent();
    fixture.hook(&outside).is("deny").because("[freeze.outside-boundary]");
    fixture.shell("tenter run freeze --off").is("deny").because("[tamper.");
    fixture.run(&["run", "freeze", "--off"]).exits(0);
    fixture.hook(&outside).is_silent();
}

#[test]
fn a_standard_guest_that_is_not_configured_may_report_but_not_start_anything() {
    let fixture = Fixture::new();
    fixture.write(".claude-plugin/plugin.json", r#"{"name": "demo"}"#);
    fixture.write("hooks/hooks.json", r#"{"hooks": {},}"#);
    assert_has(&fixture.run(&["run", "plugin-lint"]).exits(1).stdout, &["hooks/hooks.json"]);
    assert_has(&fixture.run(&["run", "gates", "start", "billing"]).exits(2).stderr, &["tenter add gates"]);
}

#[test]
fn a_guests_error_is_its_answer_to_the_person() {
    let fixture = Fixture::new();
    let expected = format!("[plugin-lint] there is no plugin or marketplace in `{}`\n", fixture.project.display());
    assert_eq!(fixture.run(&["run", "plugin-lint"]).exits(1).stdout.replace('\\', "/"), expected.replace('\\', "/"));
}
