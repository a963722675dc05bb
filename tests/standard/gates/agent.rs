//! A run that the agent starts.

use super::evidence::finish;
use super::{gates, stop, succeed};
use crate::adapters::agent::Harness::Claude;
use crate::support::{Fixture, assert_has, payload};

fn configured(settings: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.project_config(&format!("[guests.gates.settings]\n{settings}"));
    fixture
}

/// Plays the whole call, and gives what the command printed.
fn start_as_agent(fixture: &Fixture, name: &str) -> String {
    let command = format!("tenter run gates start {name} --as-agent");
    fixture.shell(&command).is("pass");
    let printed = fixture.run(&["run", "gates", "start", name, "--as-agent"]).to_string();
    succeed(fixture, &command);
    printed
}

#[test]
fn the_agent_starts_a_run_only_if_the_settings_allow_it() {
    let fixture = configured("");
    fixture.hook(&payload::event("SessionStart")).is_silent();
    assert_has(&start_as_agent(&fixture, "fix"), &["`agent-may-start` is off"]);
    stop(&fixture).is_silent();

    let fixture = configured("agent-may-start = true");
    fixture.hook(&payload::event("SessionStart")).tells_model("tenter run gates start NAME --as-agent");
    finish(&Claude.at(&fixture), "tenter run gates start not-found --as-agent", Some(127));
    assert_has(&start_as_agent(&fixture, "a/b"), &["is used in paths"]);
    stop(&fixture).is_silent();
    assert_has(&start_as_agent(&fixture, "fix"), &["The run `fix` is pending"]);
    stop(&fixture).is("block").because("[gates.tests]");
}

#[test]
fn the_agent_never_replaces_resets_or_stops_a_run() {
    let fixture = configured("agent-may-start = true");
    gates(&fixture, &["start", "mine"]);
    stop(&fixture).is("block");
    for name in ["mine", "other"] {
        assert_has(&start_as_agent(&fixture, name), &["only the user may end it"]);
    }
    assert_has(&gates(&fixture, &[]), &["`mine` is pending", "Sent back 1 of 3"]);
    for words in ["start other", "reset", "stop", "stop --as-agent", "start $NAME --as-agent"] {
        fixture.shell(&format!("tenter run gates {words}")).is("deny");
    }
    let run = configured("agent-may-start = true\nalways = true").run(&["run", "gates"]);
    assert_has(&run.exits(1).to_string(), &["a run is on already"]);
}
