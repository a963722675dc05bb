//! A lower layer cannot take from a higher one its time, its room, its state or its verdict.

use serde_json::{Value, json};

use super::{Team, UNHURRIED, objector, policy, slow_guests};
use crate::support::{Run, guard, guest, payload, reporter};

/// Backtracks for years on [`LONG_NAME`].
const SLOW_REGEX: &str = "when.agents = '^(a|a?)+\\1$'";
const LONG_NAME: &str = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!";

fn stop(text: &str) -> Value {
    payload::with(payload::event("Stop"), json!({ "last_assistant_message": text }))
}

fn by_subagent(payload: Value) -> Value {
    payload::with(payload, json!({ "agent_id": "1", "agent_type": LONG_NAME }))
}

fn note(name: &str, on: &str, bytes: usize, priority: u8) -> String {
    let say = format!("say = [{{ message = 'from {name}', priority = {priority} }}]");
    let script = format!("settings.injector = {{ on = '{on}', do = [{{ huge = {bytes} }}], {say} }}");
    guest(name, "injector-puppet", &format!("{script}\n{UNHURRIED}"))
}

#[test]
fn a_table_of_the_same_name_neither_replaces_nor_reconfigures_a_managed_guest() {
    let team = Team::new(&policy(""));
    let attempts = [
        policy("enabled = false"),
        policy("mode = 'observe'"),
        policy("when.events = []"),
        policy("override.puppet = 'allow'\ngrant.approve = true"),
        guard("policy", "{ kind = 'allow' }", "grant.approve = true"),
        guard("other", "{ kind = 'rewrite', command = 'ls' }", "grant.rewrite = true"),
        guest("crashing", "guard-puppet", "settings.guard.do = ['trap']\non-error = 'pass'"),
    ];
    for table in attempts {
        team.fixture.user_config(&table);
        team.fixture.project_config(&table);
        team.fixture.trust();
        team.hook(&payload::shell("forbidden")).is("deny").because("against policy");
    }
}

#[test]
fn a_managed_guard_judges_a_rewrite_even_after_lower_guests_used_up_the_time() {
    let team = Team::new(&policy("on-error = 'pass'"));
    let rewriter = guard("a", "{ kind = 'rewrite', command = 'forbidden' }", "grant.rewrite = true");
    team.fixture.project_config(&(rewriter + &slow_guests(1, "limits.time-ms = 60000")));
    team.fixture.trust();
    team.hook(&payload::shell("ls")).is("deny").because("against policy");
}

#[test]
fn many_lower_reasons_crowd_out_no_managed_one() {
    let team = Team::new(&guard("policy", "{ message = 'first' }, { message = 'second' }", UNHURRIED));
    let talker = |index| guard(&format!("a{index}"), &format!("{{ message = '{}' }}", "x".repeat(1500)), "");
    team.fixture.project_config(&(0..10).map(talker).collect::<String>());
    team.hook(&payload::shell("ls")).is("deny").because("first").because("second").because("more.");
}

#[test]
fn lower_context_crowds_out_no_managed_note_even_when_carried_from_an_earlier_event() {
    for event in ["prompt", "pre-compact"] {
        let team = Team::new(&note("managed", "prompt", 1000, 0));
        team.fixture.project_config(&note("project", event, 9400, 255));
        team.hook(&payload::event("PreCompact"));
        let envelope = team.hook(&payload::prompt("go"));
        let whole = format!("from managed{}", "x".repeat(1000));
        assert!(envelope.tells_model(&whole).tells_user("budget").context().len() <= 9500);
    }
}

#[test]
fn a_lower_validator_cannot_spend_or_lower_the_managed_blocks() {
    let team = Team::new(&objector("policy", "late"));
    team.fixture.user_config("max-blocks = 0");
    team.fixture.project_config(&format!("max-blocks = 3\n{}", objector("a", "early")));
    team.fixture.trust();
    for text in ["early", "early", "early", "late", "late", "late"] {
        team.hook(&stop(text)).is("block");
    }
    team.hook(&stop("early and late")).is("pass").tells_user("max-blocks");
}

#[test]
fn a_broken_lower_file_lets_no_stop_prompt_or_call_past_a_managed_guest() {
    let team = Team::new(&(policy("") + &objector("gate", "done")));
    team.fixture.user_config("[");
    team.fixture.project_config("[");
    team.hook(&stop("done")).is("block").because("not yet");
    team.hook(&payload::prompt("forbidden")).is("block").because("against policy");
    team.hook(&payload::shell("forbidden")).is("deny").because("against policy");
}

#[test]
fn a_strangers_slow_regex_is_that_guests_failure() {
    let team = Team::new(&objector("gate", "done"));
    team.fixture.project_config(&slow_guests(50, SLOW_REGEX));
    let envelope = team.hook(&by_subagent(stop("done")));
    assert!(!envelope.is("block").because("not yet").message().contains("not decided"));
    team.hook(&by_subagent(payload::shell("ls"))).is("pass").tells_user("`when` regex");
}

#[test]
fn a_lower_layer_that_fills_its_state_leaves_the_managed_guests_alone() {
    let team = Team::new(&reporter("a", "{ count = 'n' }", UNHURRIED));
    team.fixture.user_config(&reporter("a", "{ set = ['n', '99'] }, { grow-state = 3000000 }", UNHURRIED));
    for count in ["1\n", "2\n"] {
        assert!(team.hook(&payload::event("SessionStart")).tells_model("outgrow").context().starts_with(count));
    }
}

#[test]
fn no_variable_switches_the_managed_layer_off() {
    let team = Team::new(&policy(""));
    let folders =
        ["XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_STATE_HOME", "CLAUDE_PROJECT_DIR", "TMPDIR", "ProgramData"];
    let guesses = ["TENTER_MANAGED_CONFIG", "TENTER_CONFIG", "TENTER_CONFIG_DIR", "TENTER_DISABLE", "TENTER_OFF", "CI"];
    let (file, empty) = (team.fixture.write("../file", ""), team.fixture.folder("../empty"));
    for value in ["".into(), "1".into(), file, empty, team.fixture.project.clone()] {
        let mut command = team.command();
        command.envs(folders.iter().chain(&guesses).map(|name| (name, &value)));
        Run::of(&mut command, payload::shell("forbidden").to_string()).envelope().is("deny").because("against policy");
    }
}

/// The timeout that `install` writes is 30 s, and tenter gives up at 25 s.
#[test]
fn pitfall_a_hang_is_answered_before_the_harnesss_timeout_and_undoes_no_managed_block() {
    let team = Team::new(&objector("gate", "done"));
    team.fixture.project_config(&slow_guests(1, SLOW_REGEX));
    team.fixture.trust();
    std::thread::scope(|scope| {
        scope.spawn(|| _ = team.hook(&by_subagent(payload::shell("ls"))).is("deny").because("within 25 s"));
        team.hook(&by_subagent(stop("done"))).is("block").because("not yet").tells_user("within 25 s");
    });
}
