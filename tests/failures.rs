//! What a guest's failure means, by role and event.

use std::fs;

use serde_json::Value;

use crate::support::{Fixture, guard, guest, payload, sha256};

/// A guest that is gone, with what the configuration says of it.
fn missing(lines: &str) -> String {
    format!("[guests.a]\nsource = 'gone.wasm'\n{lines}")
}

fn trapping(role: &str, lines: &str) -> String {
    guest("a", &format!("{role}-puppet"), &format!("settings.{role}.do = ['trap']\n{lines}"))
}

#[track_caller]
fn assert_polarity(cause: &str, cases: impl IntoIterator<Item = (String, Value, &'static str)>) {
    for (table, payload, decision) in cases {
        let fixture = Fixture::new();
        fixture.user_config(&table);
        let envelope = fixture.hook(&payload);
        assert_eq!(envelope.decision(), decision, "{table}\n{}", envelope.run);
        if decision == "pass" {
            envelope.tells_user(cause)
        } else {
            envelope.because(cause)
        };
    }
}

#[test]
fn a_guest_that_traps_gets_its_on_error() {
    let (call, stop) = (|| payload::shell("ls"), || payload::event("Stop"));
    assert_polarity(
        "[a] this guest failed: it trapped",
        [
            (trapping("guard", ""), call(), "deny"),
            (trapping("guard", "on-error = 'ask'"), call(), "ask"),
            (trapping("guard", "on-error = 'pass'"), call(), "pass"),
            (trapping("guard", ""), payload::event("SessionStart"), "pass"),
            (trapping("validator", ""), stop(), "block"),
            (trapping("validator", ""), payload::event("TaskCompleted"), "block"),
            (trapping("validator", "on-error = 'ask'"), stop(), "block"),
            (trapping("validator", "on-error = 'pass'"), stop(), "pass"),
            (trapping("injector", ""), call(), "pass"),
            (trapping("injector", ""), payload::prompt("hello"), "pass"),
            (trapping("injector", ""), stop(), "pass"),
            (trapping("injector", "on-error = 'deny'"), call(), "deny"),
        ],
    );
}

#[test]
fn a_missing_guest_gets_the_on_error_of_its_recorded_roles() {
    assert_polarity(
        "gone.wasm is missing",
        [
            (missing(""), payload::shell("ls"), "deny"),
            (missing(""), payload::event("SessionStart"), "pass"),
            (missing("on-error = 'ask'"), payload::shell("ls"), "ask"),
            (missing("when.events = ['stop']"), payload::event("Stop"), "block"),
            (missing("roles = ['validator']"), payload::event("Stop"), "block"),
            (missing("roles = ['injector']"), payload::prompt("hello"), "pass"),
        ],
    );
}

#[test]
fn a_missing_guest_is_not_felt_where_it_would_not_have_run() {
    let cases = [
        ("roles = ['injector']", payload::shell("ls")),
        ("roles = ['validator']", payload::shell("ls")),
        ("when.kinds = ['write']", payload::shell("ls")),
        ("", payload::prompt("hello")),
        ("", payload::event("Stop")),
    ];
    let fixture = Fixture::new();
    for (lines, payload) in cases {
        fixture.user_config(&missing(lines));
        fixture.hook(&payload).is_silent();
    }
}

#[test]
fn careful_asks_when_it_fails() {
    let starved = |name| format!("[guests.{name}]\nlimits.memory-mb = 0");
    // Each command wakes its guard, which would let it pass.
    let (removal, copy) = (payload::shell("rm a"), payload::shell("cp .env .env.old"));
    assert_polarity("memory limit", [(starved("careful"), removal, "ask"), (starved("secrets"), copy, "deny")]);
}

#[test]
fn a_damaged_guest_denies_with_the_cause() {
    let fixture = Fixture::new();
    fixture.user_config(&missing(""));
    let path = fixture.install("guard-puppet", fixture.home.join(".config/tenter/gone.wasm"));
    let whole = fs::read(&path).unwrap();
    fixture.shell("ls").is_silent();
    let cases: [(&[u8], _); 5] = [
        (b"", "not a WebAssembly file"),
        (b"version https://git-lfs.github.com/spec/v1\n", "not a WebAssembly file"),
        (b"\0asm\x01\0\0\0", "a core module"),
        (b"\0asm\x0d\0\x01\0", "not a tenter guest"),
        (&whole[..whole.len() / 2], "not a valid component"),
    ];
    for (bytes, cause) in cases {
        fixture.write(&path, bytes);
        fixture.shell("ls").is("deny").because("config.toml:1").because(cause);
    }
}

#[test]
fn a_pin_is_enforced() {
    let fixture = Fixture::new();
    let digest = sha256(fs::read(fixture.install("guard-puppet", "copy.wasm")).unwrap());
    let config = fixture.user_config(&guard("a", "{ kind = 'warn' }", &format!("sha256 = '{digest}'")));
    fixture.shell("ls").is("pass").tells_model("[a.puppet]");
    fixture.install("puppet", config.with_file_name("guard-puppet.wasm"));
    fixture.shell("ls").is("deny").because("does not match its pin").because(&digest);
}

#[test]
fn a_guest_that_can_only_warn_never_denies_by_failing() {
    let (call, by_its_word) = (|| payload::shell("ls"), "settings.wants = ['only-warns']");
    let overridden = |to: &str| format!("settings.rules = ['x', 'y']\noverride = {{ x = 'pass', {to} }}");
    assert_polarity(
        "it trapped",
        [
            (trapping("guard", by_its_word), call(), "pass"),
            (trapping("validator", by_its_word), payload::event("Stop"), "pass"),
            (trapping("guard", &overridden("y = 'warn'")), call(), "pass"),
            (trapping("guard", "settings.rules = ['x', 'y']\noverride.x = 'warn'"), call(), "deny"),
            (trapping("guard", &format!("{by_its_word}\noverride.x = 'deny'")), call(), "deny"),
            (trapping("guard", &format!("{by_its_word}\non-error = 'ask'")), call(), "ask"),
        ],
    );
    let fixture = Fixture::new();
    fixture.user_config(&guard("a", "{ kind = 'deny' }", by_its_word));
    fixture.shell("ls").is("pass").tells_model("[a.puppet]");
}

#[test]
fn a_refusal_for_a_fault_names_a_command_that_lets_the_work_go_on() {
    let long_error = guest("a", "guard-puppet", &format!("settings.guard.do = [{{ fail = '{}' }}]", "x".repeat(5000)));
    for config in
        [trapping("guard", ""), missing(""), long_error, "[guests.careful]\nsettings.x = 1".into(), "[".into()]
    {
        let fixture = Fixture::new();
        fixture.user_config(&config);
        let refusal = fixture.shell("touch a");
        let remedy = refusal.because("`tenter doctor`").reason().split('`').find(|it| it.starts_with("tenter pause"));
        fixture.run(&Vec::from_iter(remedy.expect(&config).split(' ').skip(1))).exits(0);
        fixture.shell("touch a").is("pass");
    }
}

#[test]
fn a_guests_own_error_is_passed_on_whatever_its_words() {
    for words in ["out of fuel", "fuel allocated for hostcalls has been exhausted"] {
        let table = guest("a", "guard-puppet", &format!("settings.guard.do = [{{ fail = '{words}' }}]"));
        assert_polarity(words, [(table, payload::shell("ls"), "deny")]);
    }
}
