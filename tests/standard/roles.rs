//! `roles`: who may change what.

use serde_json::json;

use crate::support::payload::{self, by, shell, with};
use crate::support::{Fixture, no_default_guards};

fn configured(settings: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.user_config(&format!("{}[guests.roles.settings]\n{settings}", no_default_guards()));
    fixture
}

/// The commands of each case are separated by ` ¦ `.
fn judge(fixture: &Fixture, kind: &str, cases: &[(&str, &str)]) {
    for (decision, commands) in cases {
        for command in commands.split(" ¦ ") {
            fixture.hook(&by(kind, shell(command))).is(decision);
        }
    }
}

#[test]
fn reviewers_and_auditors_are_read_only_by_default() {
    let fixture = configured("");
    for kind in ["reviewer", "plug:code-reviewer", "SecurityAuditor", "code-review", "reviewer-2"] {
        fixture.hook(&by(kind, payload::write("a.rs", ""))).is("deny").because("[roles.read-only]");
    }
    for kind in ["review-fixer", "previewer", "implementer", ""] {
        fixture.hook(&by(kind, payload::write("a.rs", ""))).is_silent();
    }
    fixture.hook(&payload::write("a.rs", "")).is_silent();
}

#[test]
fn a_read_only_agent_is_denied_changes_and_asked_about_the_unknown() {
    let cases = [
        ("pass", "git diff main ¦ git branch -a --contains x ¦ git stash list ¦ git tag -l 'v*' ¦ git remote -v"),
        ("pass", "grep -r 'git commit' . > /tmp/hits 2> /dev/null ¦ git clean -n ¦ git config user.name"),
        ("deny", "sed -i s/a/b/ a.rs ¦ echo a >> a ¦ rm a ¦ ls | tee $OUT ¦ git config a.b c"),
        (
            "deny",
            "git -C . commit -m --help ¦ git add . ¦ git stash ¦ git switch x ¦ git branch x ¦ git tag v1 ¦ git push",
        ),
        ("ask", "./build.sh ¦ cargo test ¦ python3 tool.py"),
    ];
    judge(&configured(""), "reviewer", &cases);
}

#[test]
fn what_is_allowed_carries_nothing_else_through() {
    let fixture = configured("allow-tests = true\nallow-commands = './check.sh'\nallow-tools = '__get_'");
    let cases = [
        ("pass", "cd a && cargo +nightly test 2>&1 | tail -5 ¦ python3 -m pytest -q ¦ ./check.sh -v ¦ npm test"),
        ("pass", "uv run pytest ¦ npx jest ¦ ./gradlew test ¦ bundle exec rspec ¦ timeout 60 go test ./..."),
        ("ask", "cargo test && ./build.sh ¦ npm test -- -u ¦ cargo test; $CMD ¦ cargo test; eval \"$X\""),
        ("deny", "cargo test > log.txt"),
    ];
    judge(&fixture, "reviewer", &cases);
    for (tool, input, decision) in [
        ("mcp__hub__get_issue", json!({}), "pass"),
        ("mcp__hub__merge", json!({}), "ask"),
        ("Agent", json!({ "subagent_type": "fixer" }), "ask"),
        ("Agent", json!({ "subagent_type": "auditor" }), "pass"),
    ] {
        fixture.hook(&by("reviewer", payload::tool(tool, input))).is(decision);
    }
}

#[test]
fn a_file_has_one_writer_and_some_agents_do_not_commit() {
    let fixture = configured("sole-writer = { 'TASKS.md' = 'main', 'docs/**' = 'writer$' }\nno-commit = 'maintainer'");
    let cases = [
        ("deny", "echo a >> TASKS.md ¦ rm *.md ¦ mv TASKS.md b ¦ git checkout . ¦ rm -r docs ¦ git add a ¦ git commit"),
        ("pass", "cat TASKS.md ¦ touch a/TASKS.md ¦ rm -r out ¦ cargo fmt ¦ git add -n . ¦ echo git commit"),
    ];
    judge(&fixture, "maintainer", &cases);
    judge(&fixture, "writer", &[("pass", "touch docs/a.md ¦ git commit")]);
    fixture.shell("touch TASKS.md && git commit").is_silent();
    fixture.shell("touch docs/a.md").is("deny").because("[roles.sole-writer]");
}

#[test]
fn pitfall_a_call_with_an_agent_id_and_no_type_is_not_the_main_conversations() {
    let call = with(payload::write("TASKS.md", ""), json!({ "agent_id": "a" }));
    configured("sole-writer.'TASKS.md' = 'main'").hook(&call).is("deny").because("only the main conversation");
}

#[test]
fn bad_settings_are_named() {
    for (settings, cause) in [
        ("readonly = 'a'", "unknown field `readonly`"),
        ("no-commit = '('", "setting `no-commit`"),
        ("sole-writer.'/a' = 'main'", "not a path from the project's root"),
    ] {
        configured(settings).shell("ls").because(cause);
    }
}

#[test]
fn an_allowed_command_may_start_with_its_wrapper() {
    let fixture = configured("allow-commands = ['uv run mypy', 'npx tsc --noEmit']");
    let cases = [("pass", "uv run mypy src ¦ npx tsc --noEmit"), ("ask", "uv run ./fix.py ¦ npx tsc ¦ mypy src")];
    judge(&fixture, "reviewer", &cases);
}
