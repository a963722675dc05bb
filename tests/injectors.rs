//! Notes for the model, and their budget.

use crate::support::{Fixture, guest, payload, reporter};

/// Where Claude Code cuts a hook's context.
const HARNESS_CAP: usize = 10_000;

fn note(name: &str, text: &str, priority: u8) -> String {
    guest(
        name,
        "injector-puppet",
        &format!("settings.injector.say = [{{ message = '{text}', priority = {priority} }}]"),
    )
}

#[test]
fn notes_keep_the_order_of_the_file_and_are_not_doubled() {
    let fixture = Fixture::new();
    fixture.user_config(
        &[note("z", "first", 0), note("a", "second", 9), note("b", "first", 0), note("c", " ", 0)].concat(),
    );
    assert_eq!(fixture.hook(&payload::event("SessionStart")).context(), "first\n\nsecond");
}

#[test]
fn over_the_budget_the_lowest_priority_goes_and_the_user_is_told() {
    let fixture = Fixture::new();
    let [a, b, c] = ["a", "b", "c"].map(|letter| letter.repeat(4000));
    fixture.user_config(&[note("middle", &a, 5), note("low", &b, 1), note("high", &c, 9)].concat());
    let envelope = fixture.hook(&payload::event("SessionStart"));
    assert_eq!(envelope.tells_user("4000 bytes of context from low").context(), format!("{a}\n\n{c}"));
}

#[test]
fn a_project_cannot_crowd_out_the_users_notes() {
    let fixture = Fixture::new();
    fixture.user_config(&note("user", &"u".repeat(6000), 0));
    fixture.project_config(&note("project", &"p".repeat(6000), 255));
    assert_eq!(fixture.hook(&payload::event("SessionStart")).tells_user("from project").context(), "u".repeat(6000));
}

#[test]
fn a_note_that_could_never_fit_is_cut() {
    let fixture = Fixture::new();
    fixture.user_config(&note("long", &"é".repeat(20_000), 0));
    let envelope = fixture.hook(&payload::event("SessionStart"));
    assert!(envelope.tells_model("éé…").tells_user("from long").context().len() < HARNESS_CAP);
}

#[test]
fn a_note_that_an_event_cannot_deliver_comes_once_with_the_next() {
    let fixture = Fixture::new();
    fixture.user_config(&reporter("a", "{ echo = 'name' }", "when.events = ['pre-compact']"));
    fixture.hook(&payload::event("PreCompact")).is_silent();
    assert_eq!(fixture.hook(&payload::event("SessionStart")).context(), "pre-compact");
    fixture.hook(&payload::event("SessionStart")).is_silent();
}
