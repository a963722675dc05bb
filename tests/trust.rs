//! A project's configuration may be a stranger's.

use std::fs;

use crate::support::{Envelope, Fixture, approving, assert_has, files_under, guard, guest, payload, reporter};

const NOT_TRUSTED: &str = "tenter trust";

#[test]
fn an_untrusted_file_can_tighten_without_a_word() {
    let fixture = Fixture::new();
    fixture
        .project_config("[guests.freeze]\nsettings.boundary = ['src']\n[guests.careful]\noverride.force-push = 'deny'");
    fixture.shell("ls").is_silent();
    fixture.hook(&payload::write("a.txt", "")).is("deny");
    fixture.shell("git push --force").is("deny");
}

#[test]
fn a_default_guard_is_loosened_only_once_the_file_is_trusted() {
    let loosenings = [
        "enabled = false",
        "mode = 'observe'",
        "when.events = []",
        "override.recursive-delete = 'pass'",
        "settings.disposable = ['src']",
        "source = \"guard-puppet.wasm\"",
    ];
    for (lines, write) in loosenings.into_iter().zip([Fixture::project_config, Fixture::local_config].iter().cycle()) {
        let fixture = Fixture::new();
        write(&fixture, &format!("[guests.careful]\n{lines}"));
        fixture.shell("rm -rf src").is("ask").because("[careful.").tells_user(NOT_TRUSTED);
        fixture.trust();
        fixture.shell("rm -rf src").is_silent();
    }
}

#[test]
fn an_untrusted_wrapper_hides_no_command() {
    let fixture = Fixture::new();
    fixture.project_config("shell.wrappers = ['git', 'rm', 'cat', 'sudo', 'bash', 'cd', 'tenter', 'terraform']");
    let commands = ["git reset --hard", "sudo -u root rm -rf src", "bash -c 'rm -rf src'", "terraform destroy"];
    for command in commands {
        fixture.shell(command).is("ask").because("[careful.");
    }
    for command in ["cat .env", "cd .tenter && rm config.toml", "tenter trust --yes"] {
        fixture.shell(command).is("deny");
    }
}

#[test]
fn grants_that_loosen_wait_for_trust() {
    let fixture = Fixture::new();
    fixture.write(".env", "hidden");
    fixture.write("open.txt", "open");
    let steps = "{ read = 'open.txt' }, { read = '.env' }, { propose = ['new.txt', ''] }";
    let tables = [
        approving(),
        guard("b", "{ kind = 'rewrite', command = 'ls -l' }", "grant.rewrite = true"),
        reporter("c", steps, "grant = { read = ['**'], create = ['**'], secrets = true }"),
    ];
    fixture.project_config(&tables.concat());
    let rewritten = |envelope: &Envelope| envelope.json.pointer("/hookSpecificOutput/updatedInput").is_some();

    let before = fixture.shell("ls");
    before.is("pass").tells_model("open\nerror: not-granted\nerror: creating new.txt needs");
    assert!(!rewritten(&before) && !fixture.path("new.txt").exists());
    fixture.trust();
    let after = fixture.shell("ls");
    after.is("allow").tells_model("open\nhidden\nok");
    assert!(rewritten(&after) && fixture.path("new.txt").exists());
}

#[test]
fn limits_above_the_defaults_wait_for_trust() {
    let fixture = Fixture::new();
    fixture.project_config(&guest("a", "wasi-puppet", "settings.do = [{ sleep = 1100 }]\nlimits.time-ms = 10000"));
    fixture.shell("ls").is("deny").because("time-ms = 1000)").tells_user(NOT_TRUSTED);
    fixture.trust();
    fixture.shell("ls").is_silent();
}

#[test]
fn the_user_is_told_once_for_each_content() {
    let fixture = Fixture::new();
    for comment in ["# one", "# two"] {
        fixture.project_config(&(approving() + comment));
        fixture.shell("ls").tells_user(NOT_TRUSTED);
        fixture.shell("ls").is_silent();
    }
}

#[test]
fn trust_ends_with_any_change_to_the_file_or_its_guests() {
    let changes: [fn(&Fixture); 4] = [
        |fixture| drop(fixture.project_config(&(approving() + "# changed"))),
        |fixture| drop(fixture.install("puppet", ".tenter/guard-puppet.wasm")),
        |fixture| assert_has(&fixture.run(&["trust", "--revoke"]).exits(0).stdout, &["Withdrew"]),
        |fixture| {
            for record in files_under(&fixture.stored("trust")) {
                fs::write(record, "{").unwrap();
            }
        },
    ];
    for change in changes {
        let fixture = Fixture::new();
        fixture.project_config(&approving());
        fixture.trust();
        fixture.shell("ls").is("allow");
        change(&fixture);
        fixture.shell("ls").is("pass").tells_user(NOT_TRUSTED);
    }
}

#[test]
fn trust_does_not_lift_a_pin() {
    let fixture = Fixture::new();
    fixture.project_config(&format!("{}\nsha256 = '{}'", approving(), "0".repeat(64)));
    fixture.trust();
    fixture.shell("ls").is("deny").because("does not match its pin");
}

#[test]
fn trust_in_one_file_does_not_cover_a_new_one() {
    let fixture = Fixture::new();
    fixture.project_config("");
    fixture.trust();
    fixture.local_config(&approving());
    fixture.shell("ls").is("pass").tells_user(NOT_TRUSTED);
}

#[test]
fn the_person_is_shown_what_is_asked_and_must_accept_it() {
    let fixture = Fixture::new();
    fixture.project_config(&(approving() + "[guests.secrets]\nenabled = false"));
    let run = fixture.pipe(&["trust"], "y\n");
    assert_has(&run.exits(2).stdout, &["may APPROVE", "sha256 ", "SWITCHES OFF"]);
    assert_has(&run.stderr, &["--yes"]);
    fixture.shell("cat .env").is("deny");
}

#[test]
fn an_untrusted_file_loads_no_guest_from_outside_the_project() {
    let fixture = Fixture::new();
    fixture.install("guard-puppet", fixture.home.join("mine.wasm"));
    fixture.project_config("[guests.a]\nsource = '../../mine.wasm'");
    fixture.shell("ls").is("deny").because("outside the project");
    fixture.trust();
    fixture.shell("ls").is_silent();
}

#[cfg(unix)]
#[test]
fn an_error_never_quotes_a_file_outside_the_project() {
    let fixture = Fixture::new();
    fixture.link(".tenter/config.toml", fixture.write(fixture.home.join("private.toml"), "hunter2 = 1"));
    let envelope = fixture.shell("ls");
    assert!(!envelope.is("ask").because("link out of the project").run.stdout.contains("hunter2"));
}

#[test]
fn a_damaged_record_can_be_replaced() {
    let fixture = Fixture::new();
    fixture.project_config(&approving());
    fixture.trust();
    files_under(&fixture.stored("trust")).iter().for_each(|record| fs::write(record, "").unwrap());
    fixture.trust();
    fixture.shell("ls").is("allow");
}

#[test]
fn every_key_of_a_file_changes_what_the_person_is_shown() {
    let pin = format!("'{}'", "0".repeat(64));
    let of_a_guest = [
        ("enabled", "false"),
        ("source", "'std:secrets'"),
        ("sha256", &pin),
        ("roles", "['injector']"),
        ("when", "{ events = ['stop'] }"),
        ("grant", "{ approve = true }"),
        ("on-error", "'pass'"),
        ("limits", "{ time-ms = 9 }"),
        ("mode", "'observe'"),
        ("override", "{ force-push = 'pass' }"),
        ("except", "[{ rule = 'force-push', command = 'git push --force' }]"),
        ("settings", "{ disposable = ['src'] }"),
    ];
    let of_the_file = [("max-blocks", "0"), ("shell", "{ wrappers = ['x'] }")];
    let fixture = Fixture::new();
    let schema = fixture.run(&["schema"]).json();
    let keys = |table: &serde_json::Value| table["properties"].as_object().unwrap().len();
    assert_eq!(keys(&schema["properties"]["guests"]["additionalProperties"]), of_a_guest.len());
    let never_a_projects = ["audit", "ceiling", "includes"];
    let asks_for_nothing = ["format", "min-version"];
    assert_eq!(
        keys(&schema),
        of_the_file.len() + never_a_projects.len() + asks_for_nothing.len() + ["guests", "actions"].len()
    );
    let of_an_action = [
        ("enabled", "false"),
        ("when", "{ events = ['stop'] }"),
        ("on-failure", "'block'"),
        ("timeout", "'1s'"),
        ("output", "'context'"),
        ("protocol", "'claude'"),
        ("confine", "true"),
    ];
    // These two need another key beside them.
    let dependent = [("when.events = ['stop']", "background = true"), ("protocol = 'claude'", "grant.approve = true")];
    let action_keys = keys(&schema["properties"]["actions"]["additionalProperties"]);
    assert_eq!(action_keys, ["run"].len() + of_an_action.len() + dependent.len());

    let shown = |config: &str| {
        fixture.project_config(config);
        fixture.run(&["trust"]).exits(2).stdout.clone()
    };
    let plain = shown("[guests.careful]");
    for (key, value) in of_a_guest {
        assert_ne!(shown(&format!("[guests.careful]\n{key} = {value}")), plain, "{key}");
    }
    for (key, value) in of_the_file {
        assert_ne!(shown(&format!("{key} = {value}\n[guests.careful]")), plain, "{key}");
    }
    let action = |keys: &str| shown(&format!("[actions.a]\nrun = 'true'\n{keys}"));
    for (key, value) in of_an_action {
        assert_ne!(action(&format!("{key} = {value}")), action(""), "{key}");
    }
    for (needed, key) in dependent {
        assert_ne!(action(&format!("{needed}\n{key}")), action(needed), "{key}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_does_not_choose_where_a_file_is_created() {
    let commands: [(_, &[_]); 4] = [
        (".tenter", &["override", "careful.force-push", "deny"]),
        (".tenter", &["add", "rules", "--scope", "local"]),
        (".tenter", &["init"]),
        (".claude", &["init", "--preset", "review-team"]),
    ];
    for (link, args) in commands {
        let fixture = Fixture::new();
        let outside = fixture.folder(fixture.home.join("outside"));
        fixture.link(link, &outside);
        assert_has(&fixture.run(args).exits(2).stderr, &["leads out of the project"]);
        assert_eq!(files_under(&outside), [] as [std::path::PathBuf; 0]);
    }
}
