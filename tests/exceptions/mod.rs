//! `except`: one rule lifted for one command, path or tool.

mod approving;

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{Fixture, assert_has, guard, payload, puppet};

/// With work that git lacks in `scratch` and in `src`.
fn project() -> Fixture {
    let fixture = Fixture::with_git();
    for name in ["scratch/a.txt", "scratch/deep/b.txt", "src/c.txt", "src/scratch/d.txt"] {
        fixture.write(name, name);
    }
    fixture
}

#[track_caller]
fn assert_lifts_only(fixture: &Fixture, lifted: &[&str], standing: &[&str]) {
    let expected = lifted.iter().map(|it| (it, true)).chain(standing.iter().map(|it| (it, false)));
    let wrong = Vec::from_iter(expected.filter(|(it, passes)| (fixture.shell(it).decision() == "pass") != *passes));
    assert!(wrong.is_empty(), "whether these pass should be: {wrong:#?}");
}

#[test]
fn an_option_is_tied_to_its_last_value_and_other_commands_are_still_judged() {
    let fixture = Fixture::new();
    fixture.user_config("guests.careful.except = [{ rule = 'cluster-delete', command = 'kubectl delete -n dev' }]");
    let lifted = ["kubectl delete deploy a -n dev", "ls && kubectl --namespace=dev delete deploy a | head"];
    let standing = [
        "kubectl delete deploy dev -n prod",
        "kubectl delete deploy a -n dev -n prod",
        "kubectl delete deploy a -n dev --context prod",
        "kubectl delete deploy --all -n dev --all-namespaces",
        "KUBECONFIG=prod kubectl delete deploy a -n dev",
        "kubectl delete deploy a -n dev; kubectl delete deploy a -n prod",
        "kubectl delete deploy a -n dev && git push --force",
        "ssh prod kubectl delete deploy a -n dev",
    ];
    assert_lifts_only(&fixture, &lifted, &standing);
    assert_has(&fixture.run(&["log"]).stdout, &["excepted: careful.cluster-delete"]);
}

#[test]
fn a_command_with_operands_is_for_just_those_files() {
    let fixture = project();
    fixture.run(&["override", "careful.recursive-delete", "pass", "--command", "rm -r scratch"]).exits(0);
    let standing = ["rm -r scratch src", "rm -r ~", "cd src && rm -r scratch", "rm -r scratch; rm -r src"];
    assert_lifts_only(&fixture, &["rm -r scratch", "rm -fR scratch 2>/dev/null && ls"], &standing);
    assert_has(&fixture.run(&["undo"]).stdout, &["scratch/a.txt"]);

    fixture.run(&["override", "careful.recursive-delete", "default", "--command", "rm -r scratch"]).exits(0);
    fixture.shell("rm -r scratch").is("ask");
    assert!(!fixture.text(".tenter/config.local.toml").contains("careful"));
}

#[test]
fn a_path_covers_what_lies_in_it_and_not_where_a_link_leads() {
    let fixture = project();
    symlink("../src", fixture.path("scratch/link")).unwrap();
    fixture.write("fixtures/.env", "A=1\n");
    fixture.user_config(
        "guests.careful.except = [{ rule = 'recursive-delete', path = 'scratch' }]\n\
         guests.secrets.except = [{ rule = 'env-file', path = 'fixtures/*' }]",
    );
    let lifted = ["rm -r scratch", "cd scratch && rm -r deep", "cat fixtures/.env"];
    let standing = ["rm -r scratch src", "rm -r scratch/../src", "rm -r scratch/link/", "cat fixtures/.env .env"];
    assert_lifts_only(&fixture, &lifted, &standing);
    fixture.hook(&payload::read("fixtures/.env")).is("pass");
    fixture.hook(&payload::read(".env")).is("deny");
}

#[test]
fn it_works_on_any_guest_and_on_findings() {
    let fixture = Fixture::new();
    let except = "except = [{ rule = 'r', command = 'make a' }, { rule = 'r', tool = 'mcp__docs__*' }]";
    let findings =
        "[{ rule = 'f', path = 'old/a.md', message = 'Old.' }, { rule = 'f', path = 'b.md', message = 'New.' }]";
    let validator =
        format!("settings.validator = {{ on = 'stop', say = {findings} }}\nexcept = [{{ rule = 'f', path = 'old' }}]");
    fixture.user_config(&(guard("a", "{ kind = 'deny', rule = 'r' }", except) + &puppet("v", &validator)));
    assert_lifts_only(&fixture, &["make a"], &["make b", "make a; make b"]);
    fixture.hook(&payload::tool("mcp__docs__read", json!({}))).is("pass");
    fixture.hook(&payload::tool("mcp__other__read", json!({}))).is("deny");
    assert!(!fixture.hook(&payload::event("Stop")).is("block").because("New.").reason().contains("Old."));
}

#[test]
fn layers_and_trust_decide_which_guests_it_reaches() {
    const RULE: &str = "[[guests.policy.settings.rules]]\nname = 'r'\ncommand = 'make'\n";
    const EXCEPT: &str = "[guests.policy]\nexcept = [{ rule = 'r', command = 'make a' }]\n";
    let fixture = Fixture::new();
    fixture.project_config(RULE);
    fixture.local_config(EXCEPT);
    fixture.shell("make a").is("deny").tells_user("tenter trust");
    assert_has(&fixture.run(&["trust", "--yes"]).stdout, &["EXCEPTS policy.r for `make a`"]);
    assert_lifts_only(&fixture, &["make a"], &["make b"]);

    let managed = fixture.write(fixture.home.join("managed.toml"), RULE);
    let managed = ["--managed-config", managed.to_str().unwrap()];
    fixture.run(&[&["check", "make a"][..], &managed].concat()).exits(1);
    let refused = fixture.run(&[&["override", "policy.r", "pass", "--command", "make c"][..], &managed].concat());
    assert_has(&refused.exits(2).stderr, &["no effect", "is managed"]);

    let fixture = Fixture::new();
    fixture.user_config(RULE);
    fixture.project_config(&format!("# Ours.\n{EXCEPT}"));
    fixture.trust();
    fixture.shell("make a").is("deny");
    assert_has(
        &fixture.run(&["doctor"]).exits(1).stdout,
        &["config.toml:3: this exception has no effect", "user layer"],
    );
}

#[test]
fn a_strangers_exception_gains_no_trust_from_the_persons_edit() {
    let fixture = Fixture::new();
    fixture.project_config("[guests.careful]\nexcept = [{ rule = 'force-push', command = 'git push -f' }]\n");
    fixture.run(&["override", "careful.stash-drop", "deny"]).exits(0);
    fixture.shell("git push -f").is("ask");
}

#[test]
fn one_that_cannot_take_effect_is_refused_with_the_reason() {
    let fixture = Fixture::new();
    for (target, option, value, cause) in [
        ("careful.force-psuh", "--command", "git push -f", "did you mean `force-push`"),
        ("carefull.force-push", "--command", "git push -f", "no guest named"),
        ("careful.force-push", "--command", "git fetch && git push -f", "must be one command"),
        ("careful.force-push", "--command", "git push 'open", "syntax error"),
        ("careful.force-push", "--command", "git\u{a0}push", "no-break"),
        ("careful.recursive-delete", "--path", "../a", "no `..`"),
    ] {
        assert_has(&fixture.run(&["override", target, "pass", option, value]).exits(2).stderr, &["no effect", cause]);
        assert!(!fixture.path(".tenter/config.local.toml").exists());
    }
    let added = fixture.run(&["add", "careful", "--set", "except+={ rule = 'nope', path = 'a' }"]);
    assert_has(&added.exits(2).stderr, &["has no rule `nope`"]);
    let added = fixture.run(&["add", "careful", "--set", "except+={ rule = 'force-push' }"]);
    assert_has(&added.exits(2).stderr, &["needs one of `command`, `path` and `tool`"]);
}

#[test]
fn an_override_under_a_higher_table_is_refused_and_default_leaves_no_such_table() {
    let fixture = Fixture::new();
    fixture.run(&["override", "careful.stash-drop", "deny", "--scope", "user"]).exits(0);
    let loosen = ["override", "careful.force-push", "pass", "--scope", "project"];
    assert_has(&fixture.run(&loosen).exits(2).stderr, &["no effect", "user layer"]);

    fixture.run(&["override", "careful.stash-drop", "default", "--scope", "user"]).exits(0);
    fixture.run(&loosen).exits(0);
    fixture.shell("git push -f").is("pass");

    // Exceptions alone do not take the default guard's place.
    fixture.run(&["override", "careful.stash-drop", "pass", "--command", "git stash drop", "--scope", "user"]).exits(0);
    fixture.shell("git push -f").is("pass");
    fixture.user_config("[guests.careful]\n");
    assert_has(&fixture.run(&["doctor"]).exits(1).stdout, &["the override of `force-push` has no effect"]);
}

#[test]
fn an_exception_does_not_switch_off_the_guest_whose_table_was_empty() {
    let fixture = Fixture::new();
    fixture.run(&["add", "auto-approve", "--scope", "local"]).exits(0);
    fixture.run(&["override", "auto-approve.only-reads", "pass", "--path", "private"]).exits(0);
    fixture.shell("cat a").is("allow");
    fixture.shell("cat a private/b").is("pass");
}
