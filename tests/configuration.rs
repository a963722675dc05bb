//! The layers of configuration, and what a mistake in one does.

use serde_json::{Value, json};

use crate::support::{Envelope, Fixture, Run, assert_has, guard, payload, reporter};

const CAREFUL_OFF: &str = "[guests.careful]\nenabled = false";

fn under_managed(fixture: &Fixture, toml: &str, payload: &Value) -> Envelope {
    let managed = fixture.config(fixture.home.join("managed/config.toml"), toml);
    fixture.pipe(&["hook", "--managed-config", managed.to_str().unwrap()], payload.to_string()).envelope()
}

#[test]
fn tables_of_one_name_run_as_an_instance_for_each_layer_highest_first() {
    let fixture = Fixture::new();
    let saying = |layer| guard("a", &format!("{{ message = '{layer}' }}"), "");
    fixture.local_config(&saying("local"));
    fixture.project_config(&saying("project"));
    fixture.user_config(&saying("user"));
    fixture.trust();
    let envelope = under_managed(&fixture, &saying("managed"), &payload::shell("ls"));
    assert_eq!(envelope.reason(), "[a.puppet] managed\n[a.puppet] user\n[a.puppet] project\n[a.puppet] local");
}

#[test]
fn a_lower_layer_cannot_weaken_a_higher_one_even_when_trusted() {
    let fixture = Fixture::new();
    fixture.user_config("[guests.careful]");
    for weakening in ["enabled = false", "mode = 'observe'", "override.force-push = 'allow'\ngrant.approve = true"] {
        fixture.project_config(&format!("[guests.careful]\n{weakening}"));
        fixture.trust();
        fixture.shell("git push --force").is("ask");
    }
    fixture.user_config(CAREFUL_OFF);
    under_managed(&fixture, "[guests.careful]", &payload::shell("git push --force")).is("ask");
}

#[test]
fn a_default_guard_can_be_switched_off_alone() {
    let fixture = Fixture::new();
    fixture.user_config(CAREFUL_OFF);
    fixture.shell("git push --force").is_silent();
    fixture.shell("cat .env").is("deny");
}

#[test]
fn a_named_wrapper_is_seen_through() {
    let fixture = Fixture::new();
    fixture.shell("my-runner git reset --hard").is_silent();
    fixture.user_config("shell.wrappers = ['my-runner']");
    fixture.shell("my-runner git reset --hard").is("ask");
}

#[test]
fn a_mistake_is_named_with_its_file_its_line_and_the_nearest_right_word() {
    let nested = format!("[guests.careful]\nsettings.a = {}", "[".repeat(10_000));
    let cases = [
        ("max-block = 1", 1, "did you mean `max-blocks`"),
        ("\n[guest.careful]", 2, "did you mean `guests`"),
        ("[shell]\nwrapper = []", 2, "did you mean `wrappers`"),
        ("[guests.careful]\n\non_error = 'ask'", 3, "did you mean `on-error`"),
        ("\u{feff}# é\r\n[guests.careful]\r\n\r\nenable = false\r\n", 4, "did you mean `enabled`"),
        ("[guests.careful]\ngrant.raed = []", 2, "did you mean `read`"),
        ("[guests.careful]\nlimits = { time = 5 }", 2, "did you mean `time-ms`"),
        ("[guests.careful]\nwhen.events = ['pretool']", 2, "did you mean `pre-tool`"),
        ("[guests.careful]\nmode = 'Observe'", 2, "did you mean `observe`"),
        ("\n[guests.carefull]", 2, "did you mean `careful`"),
        ("[guests.careful]\noverride.force-psuh = 'pass'", 1, "did you mean `force-push`"),
        ("[guests.careful]\nsettings.disposible = []", 2, "disposable"),
        ("[guests.careful]\nenabled = 'no'", 2, "expected a boolean"),
        ("[guests.careful]\nwhen.agents = '('", 2, "not a valid regex"),
        ("[guests.careful]\nsha256 = 'abc'", 2, "64 hexadecimal digits"),
        ("[guests.careful]\ngrant.read = ['**', '!private/**']", 1, "`!private/**`"),
        ("[guests.careful]\ngrant.read = ['../shared/**']", 1, "`../shared/**`"),
        ("[guests.careful]\ngrant.create = ['/etc/*']", 1, "`/etc/*`"),
        ("[guests.'../x']\nsource = 'x.wasm'", 1, "a guest's name"),
        ("[guests.careful]\n[guests.careful]", 2, "duplicate"),
        ("\nmax-blocks =\u{a0}2", 2, "no-break space"),
        ("format = 2", 1, "later version"),
        ("new-key = 1\nformat = 2", 2, "later version"),
        ("[guests.careful", 1, "expected `]`"),
        (&nested, 2, "recurs"),
    ];
    let fixture = Fixture::new();
    for (toml, line, cause) in cases {
        fixture.user_config(toml);
        fixture.shell("ls").is("ask").because(&format!("config.toml:{line}: ")).because(cause);
        fixture.shell("git reset --hard").because("[careful.");
    }
}

#[test]
fn a_file_that_is_no_text_is_a_broken_layer() {
    let fixture = Fixture::new();
    let cases: [(&[u8], _); 2] = [(b"\xff\xfe#\0", "not saved as UTF-8"), (&vec![b'#'; 2 << 20], "limit of 1 MB")];
    for (bytes, cause) in cases {
        fixture.write(".tenter/config.toml", bytes);
        fixture.shell("ls").is("ask").because(cause);
    }
    fixture.folder(".tenter/config.local.toml");
    fixture.shell("ls").is("ask").because("not a regular file");
}

#[test]
fn a_broken_layer_neither_switches_protection_off_nor_locks_the_user_out() {
    for break_layer in [Fixture::user_config, Fixture::project_config, Fixture::local_config] {
        let fixture = Fixture::new();
        break_layer(&fixture, "oops");
        let place = ".toml:1: ";
        fixture.hook(&payload::read("a.txt")).is("pass").tells_user(place);
        fixture.hook(&payload::tool("Grep", json!({ "pattern": "a" }))).is("pass");
        fixture.hook(&payload::write("a.txt", "")).is("ask").because(place);
        fixture.hook(&payload::read(".env")).is("deny").because("[secrets.");
        fixture.hook(&payload::prompt("hello")).is("pass").tells_user(place);
        fixture.hook(&payload::event("Stop")).is("pass").tells_user(place);
        under_managed(&fixture, &guard("a", "{}", ""), &payload::shell("ls")).is("deny").because("[a.puppet]");
    }
}

#[test]
fn a_broken_managed_layer_denies_calls_and_nothing_else() {
    let fixture = Fixture::new();
    under_managed(&fixture, "oops", &payload::read("a.txt")).is("deny").because("config.toml:1: ");
    for payload in [payload::prompt("hello"), payload::event("Stop")] {
        under_managed(&fixture, "oops", &payload).is("pass").tells_user("config.toml:1: ");
    }
}

#[test]
fn a_managed_file_that_is_named_and_missing_is_a_broken_layer() {
    let (fixture, cause) = (Fixture::new(), "gone.toml: `--managed-config` names this file");
    let run =
        |command, payload: Value| fixture.pipe(&[command, "--managed-config", "../gone.toml"], payload.to_string());
    run("hook", payload::shell("ls")).envelope().is("deny").because(cause);
    run("hook", payload::prompt("hello")).envelope().is("pass").tells_user(cause);
    for command in ["list", "doctor"] {
        assert_has(&run(command, Value::Null).exits(1).stdout, &[cause]);
    }
}

#[test]
fn a_file_saved_on_windows_means_the_same() {
    let fixture = Fixture::new();
    fixture
        .project_config("\u{feff}# Été\r\n\r\n[guests.freeze]\r\nsettings.boundary = [\r\n  'mes données',\r\n]\r\n");
    fixture.hook(&payload::write("mes données/a.txt", "")).is_silent();
    fixture.hook(&payload::write("a.txt", "")).is("deny").because("[freeze.");
}

#[test]
fn a_variable_that_points_into_the_repository_is_not_obeyed() {
    let fixture = Fixture::new();
    fixture.user_config(&reporter("users", "{ count = 'n' }", ""));
    fixture.write("planted/tenter/config.toml", CAREFUL_OFF);
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut places = vec![fixture.path("planted"), "planted".into()];
    #[cfg(unix)]
    {
        fixture.link(fixture.home.join("door"), fixture.path("planted"));
        places.push(fixture.home.join("door"));
    }
    for (place, count) in places.iter().zip(1..) {
        let mut command = fixture.command(&["hook"]);
        command.env("XDG_CONFIG_HOME", place).env("XDG_STATE_HOME", place);
        let envelope = Run::of(&mut command, payload::shell("git reset --hard").to_string()).envelope();
        assert_eq!(envelope.is("ask").context(), count.to_string());
    }
}
