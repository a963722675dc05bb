//! How the verdicts of several guards become one.

use serde_json::json;

use crate::support::{Envelope, Fixture, guard, guest, payload, reporter};

const APPROVE: &str = "grant.approve = true";

fn judged(tables: &[String]) -> Envelope {
    let fixture = Fixture::new();
    fixture.user_config(&tables.concat());
    fixture.hook(&payload::tool("Bash", json!({ "command": "make", "timeout": 5 })))
}

fn saying(name: &str, kind: &str, lines: &str) -> String {
    guard(name, &format!("{{ kind = '{kind}', rule = 'r', message = 'says {kind}' }}"), lines)
}

fn rewriting(name: &str, command: &str) -> String {
    guard(name, &format!("{{ kind = 'rewrite', command = '{command}' }}"), "grant.rewrite = true")
}

#[test]
fn the_stronger_verdict_wins_in_either_order() {
    let weakest_first = [("warn", "pass"), ("allow", "allow"), ("ask", "ask"), ("deny", "deny")];
    for (index, (strong, decision)) in weakest_first.iter().enumerate() {
        for (weak, _) in &weakest_first[..=index] {
            judged(&[saying("a", weak, APPROVE), saying("b", strong, APPROVE)]).is(decision);
            judged(&[saying("a", strong, APPROVE), saying("b", weak, APPROVE)]).is(decision);
        }
    }
}

#[test]
fn reasons_are_joined_in_the_order_of_the_file() {
    let tables =
        [saying("z", "ask", ""), saying("y", "allow", APPROVE), saying("x", "deny", ""), saying("w", "warn", "")];
    let envelope = judged(&tables);
    assert_eq!(envelope.is("deny").findings(), "[z.r] says ask\n[x.r] says deny");
    assert_eq!(envelope.context(), "[w.r] says warn");
}

#[test]
fn a_warning_decides_nothing() {
    let expected = json!({ "hookEventName": "PreToolUse", "additionalContext": "[a.r] says warn" });
    assert_eq!(judged(&[saying("a", "warn", "")]).json, json!({ "hookSpecificOutput": expected }));
}

#[test]
fn an_allow_or_a_rewrite_needs_its_grant_and_a_wish_is_not_one() {
    for (kind, grant) in [("allow", "grant.approve"), ("rewrite", "grant.rewrite")] {
        let envelope = judged(&[saying("a", kind, "settings.wants = ['approve', 'rewrite']")]);
        assert_eq!(envelope.tells_user(grant).json.get("hookSpecificOutput"), None);
    }
}

#[test]
fn an_allow_never_outranks_a_failure() {
    for choice in ["pass", "ask", "deny"] {
        let failing = guest("b", "guard-puppet", &format!("settings.guard.do = ['trap']\non-error = '{choice}'"));
        judged(&[saying("a", "allow", APPROVE), failing]).is(choice);
    }
}

#[test]
fn a_rewrite_keeps_the_rest_of_the_input_and_approves_nothing() {
    let envelope =
        judged(&[rewriting("a", "make -n"), rewriting("b", "make -n"), reporter("c", "{ echo = 'shell' }", "")]);
    let input = &envelope.is("pass").tells_model("make -n").json["hookSpecificOutput"]["updatedInput"];
    assert_eq!(*input, json!({ "command": "make -n", "timeout": 5 }));
}

#[test]
fn every_guard_judges_a_rewritten_command() {
    judged(&[rewriting("a", "git reset --hard")]).is("ask").because("[careful.");
    let denied = judged(&[rewriting("a", "cat .env")]);
    assert_eq!(denied.is("deny").because("[secrets.").json["hookSpecificOutput"].get("updatedInput"), None);
}

#[test]
fn two_different_rewrites_deny() {
    judged(&[rewriting("a", "make -n"), rewriting("b", "make -k")]).is("deny").because("different rewrites");
    let of_the_result = rewriting("b", "make -k") + "settings.guard.when = '-n'";
    judged(&[rewriting("a", "make -n"), of_the_result]).is("deny").because("different rewrites");
}

#[test]
fn a_rewrite_of_a_file_tool_denies() {
    let fixture = Fixture::new();
    fixture.user_config(&rewriting("a", "ls"));
    fixture.hook(&payload::read("a")).is("deny").because("no shell command");
}

#[test]
fn an_override_changes_one_rule_and_hides_no_other() {
    let cases = [
        ("{ hard = 'pass' }", "ask"),
        ("{ hard = 'pass', soft = 'pass' }", "pass"),
        ("{ hard = 'warn', soft = 'deny' }", "deny"),
        ("{ hard = 'ask', soft = 'warn' }", "ask"),
        ("{ hard = 'allow', soft = 'allow' }", "pass"),
        ("{ hard = 'allow', soft = 'pass' }\ngrant.approve = true", "allow"),
    ];
    for (overrides, decision) in cases {
        let say = "{ kind = 'deny', rule = 'hard' }, { kind = 'ask', rule = 'soft' }";
        judged(&[guard("a", say, &format!("override = {overrides}"))]).is(decision);
    }
}

#[test]
fn a_standard_guards_rule_can_be_overridden() {
    let fixture = Fixture::new();
    fixture.user_config("[guests.careful]\noverride = { force-push = 'deny', stash-drop = 'pass' }");
    fixture.shell("git push --force").is("deny").because("[careful.force-push]");
    fixture.shell("git stash drop").is_silent();
    fixture.shell("git stash drop; git reset --hard").is("ask");
}

#[test]
fn an_observing_guest_changes_nothing() {
    let observe = "mode = 'observe'\n";
    let failing = guest("d", "guard-puppet", "settings.guard.do = ['trap']");
    let tables = [saying("a", "deny", ""), rewriting("b", "ls"), reporter("c", "{ echo = 'name' }", ""), failing];
    judged(&tables.map(|table| table + observe)).is_silent();
}

#[test]
fn a_guest_runs_only_where_its_conditions_hold() {
    let by = |kind| payload::by(kind, payload::shell("ls"));
    let implementers = "when.agents = '(?<!quick-)implementer$'";
    let cases = [
        ("when.events = ['pre-tool']", payload::shell("ls"), "deny"),
        ("when.events = ['stop']", payload::shell("ls"), "pass"),
        ("when.kinds = ['write']", payload::write("a", ""), "deny"),
        ("when.kinds = ['write']", payload::read("a"), "pass"),
        ("when.tools = '^mcp__db__'", payload::tool("mcp__db__query", json!({})), "deny"),
        ("when.tools = '^mcp__db__'", payload::shell("ls"), "pass"),
        (implementers, by("team:implementer"), "deny"),
        (implementers, by("team:quick-implementer"), "pass"),
        (implementers, payload::shell("ls"), "pass"),
        ("when.agents = '^main$'", payload::shell("ls"), "deny"),
        ("when.agents = '^main$'", by(""), "pass"),
        ("when = { kinds = ['shell'], agents = 'reviewer' }", by("writer"), "pass"),
        ("settings.events = ['stop']", payload::shell("ls"), "pass"),
        ("settings.tool-kinds = ['read']", payload::shell("ls"), "pass"),
        ("enabled = false", payload::shell("ls"), "pass"),
    ];
    let fixture = Fixture::new();
    for (lines, payload, decision) in cases {
        fixture.user_config(&guard("a", "{}", lines));
        assert_eq!(fixture.hook(&payload).decision(), decision, "{lines} on {payload}");
    }
}
