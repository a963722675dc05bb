//! Trying a rule out changes no decision.

use crate::support::{Team, assert_has, guest, payload};

#[test]
fn one_rule_is_observed_while_the_others_decide() {
    let rules = "settings.rules = [{ name = 'old', command = 'old' }, { name = 'new', command = 'new' }]";
    let team = Team::new(&format!("[guests.policy]\n{rules}"));
    team.run(&["override", "policy.new", "observe", "--scope", "managed"]).exits(0);
    team.shell("new").is_silent();
    assert!(!team.shell("old; new").is("deny").because("policy.old").reason().contains("policy.new"));
    assert_has(
        &team.run(&["log", "--summary"]).stdout,
        &["2  deny   policy.new  (observed only)", "1  deny   policy.old\n"],
    );
    assert_has(&team.run(&["check", "new"]).exits(0).stdout, &["new (observed only)"]);
    assert_eq!(team.run(&["replay", "--json"]).json()["apart"]["observed"], 1);
}

#[test]
fn a_validators_finding_is_observed_too() {
    let script = "settings.validator = { on = 'stop', say = [{}] }\noverride.puppet = 'observe'";
    let team = Team::new(&guest("gate", "validator-puppet", script));
    team.hook(&payload::event("Stop")).is_silent();
    let logged = team.fixture.logged(&["--event", "stop"]);
    assert_has(&logged[0]["guests"].to_string(), &[r#""verdict":"block""#, r#""observed":true"#]);
}

#[test]
fn observing_switches_off_no_guard_that_the_person_had() {
    let team = Team::new("[guests.secrets]\nmode = 'observe'\nsettings.paths = ['*.private']");
    team.shell("cat .env").is("deny").because("secrets.env-file");
    team.shell("cat a.private").is_silent();
    assert_has(&team.run(&["log", "--summary"]).stdout, &["(observed only)"]);

    team.update("[guests.careful]\noverride = { force-push = 'observe', stash-drop = 'pass', hard-reset = 'deny' }");
    team.shell("git push --force").is("ask").because("careful.force-push");
    team.shell("git stash drop").is_silent();
    assert_eq!(team.shell("git reset --hard").is("deny").reason().matches("[careful.hard-reset]").count(), 1);

    // What the person has switched off stays off.
    team.fixture.user_config("[guests.careful]\noverride.force-push = 'pass'");
    team.shell("git push --force").is_silent();
}

#[test]
fn observing_one_rule_leaves_a_guard_its_state_and_gives_that_to_no_lower_layer() {
    let team = Team::new("");
    team.fixture.run(&["run", "freeze", "src"]).exits(0);
    let observed = team.run(&["override", "freeze.prompt-by-agent", "observe", "--scope", "managed"]);
    assert_has(&observed.exits(0).stdout, &["is now a managed guard"]);
    team.shell("touch a").is("deny").because("freeze.outside-boundary");
    team.fixture.user_config("[guests.freeze]");
    assert_eq!(team.shell("touch a").is("deny").reason().matches("[freeze.").count(), 1);
}
