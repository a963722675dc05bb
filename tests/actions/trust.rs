//! No action runs without the person's trust.

use super::{action, hook, project, runs, stop};
use crate::support::{Fixture, assert_has, payload};

fn touching() -> String {
    action("events = ['session-start', 'pre-tool', 'stop']", "touch ran", "")
}

#[test]
fn an_untrusted_clones_action_never_runs() {
    for more in ["", "confine = true", "background = true", "protocol = 'claude'"] {
        let fixture = Fixture::with_git();
        fixture.project_config(&(touching() + more));
        fixture.local_config(&(touching() + more));
        hook(&fixture, &payload::event("SessionStart")).tells_user("tenter trust");
        // The person's own edit of that file trusts no action in it.
        fixture.run(&["add", "freeze"]).exits(0);
        hook(&fixture, &payload::shell("ls")).is("pass");
        stop(&fixture).is("pass");
        assert_has(&fixture.run(&["doctor"]).exits(1).stdout, &["these never run: actions.a"]);
        assert!(!fixture.path("ran").exists() && runs(&fixture).is_empty(), "{more}");
    }
}

#[test]
fn a_change_ends_the_trust() {
    let fixture = project(&touching());
    stop(&fixture);
    fixture.project_config(&touching().replace("ran", "other"));
    stop(&fixture).tells_user("does not run actions.a");
    assert!(fixture.path("ran").exists() && !fixture.path("other").exists());
}

#[test]
fn trust_shows_each_command_in_full_and_as_text() {
    let (fixture, long) = (Fixture::new(), "x".repeat(5000));
    fixture.project_config(&format!(
        "actions.a.run = \"echo {long} end\\n\\u001b[2Ksecond\\rline\"\nactions.b.run = ['a b', 'c']"
    ));
    let shown = fixture.run(&["trust"]).exits(2).stdout.clone();
    assert_has(
        &shown,
        &[&format!("| echo {long} end\n"), r"| \u{1b}[2Ksecond\u{d}line", "| \"a b\" c", "all your rights"],
    );
}

#[test]
fn the_persons_own_action_waits_for_trust_in_each_project() {
    let fixture = Fixture::with_git();
    fixture.user_config(&touching());
    stop(&fixture).tells_user("does not run actions.a, because this project");
    stop(&fixture).is_silent();
    // Making a configuration says nothing of the project's code.
    fixture.run(&["init"]).exits(0);
    stop(&fixture);
    assert_eq!(runs(&fixture).len(), 0);

    assert_has(&fixture.run(&["trust", "--yes"]).exits(0).stdout, &["can load its code", "| touch ran"]);
    stop(&fixture);
    assert_eq!(runs(&fixture).len(), 1);

    fixture.project_config("# Changed.");
    stop(&fixture);
    fixture.trust();
    fixture.run(&["trust", "--revoke"]).exits(0);
    stop(&fixture);
    assert_eq!(runs(&fixture).len(), 1);
}

#[test]
fn another_clone_in_the_same_place_is_not_trusted() {
    let fixture = Fixture::with_git();
    fixture.user_config(&touching());
    fixture.project_config(&touching());
    fixture.commit(".");
    fixture.trust();
    stop(&fixture);
    fixture.bash("cd .. && mv project old && sleep 0.05 && git clone -q old project");
    stop(&fixture);
    let records_creation = fixture.project.metadata().unwrap().created().is_ok();
    assert_eq!(runs(&fixture).len(), if records_creation { 2 } else { 4 });
}

#[test]
fn a_project_cannot_switch_off_a_higher_layers_action() {
    let fixture = project("[actions.a]\nenabled = false\nrun = 'true'");
    fixture.user_config(&touching());
    stop(&fixture);
    assert!(fixture.path("ran").exists());
}
