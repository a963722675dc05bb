//! Rules that can never apply, and the explanation of those that do not.

use super::policy::with_rules;
use crate::support::{Fixture, assert_has};

#[test]
fn add_refuses_a_rule_that_can_never_match() {
    let fixture = Fixture::new();
    for (rule, cause) in [
        ("tool = '^mcp__github__', content = 'a'", "use `input`"),
        ("command = 'git commit', content = 'wip'", "use `commit-message`"),
        ("command = 'git\u{a0}push'", "no-break"),
        ("command = 'git push \u{2013}force'", "typographic dash"),
        ("command = 'git push', args = 'main '", "ends with a space"),
        ("path = 'src '", "ends with a space"),
        ("tool = 'Bash '", "holds a space"),
        ("command = 'git push', args = '--force'", "use `flags`"),
        ("command = 'CI=1 make'", "use `env`"),
        ("host = 'https://a.example'", "leave out the scheme"),
        ("package = 'react@18'", "has a version"),
        ("server = 'mcp__a__b'", "SERVER/TOOL"),
        ("command = 'git commit', push-to = 'main'", "only for `git push`"),
        ("push-to = 'main, master'", "no name that git allows"),
        ("command = 'git commit', branch = 'main.'", "no name that git allows"),
        ("command = 'ls', kind = 'write'", "only a shell call"),
        ("branch = ['main', '!main']", "leaves out all"),
        ("path = 'a', access = 'read', content = 'b'", "only a write"),
    ] {
        let refused = fixture.run(&["add", "policy", "--set", &format!("rules+={{ {rule} }}")]);
        assert_has(&refused.exits(2).stderr, &["can never match", cause]);
        assert!(!fixture.path(".tenter/config.toml").exists(), "{rule}");
    }
    let sound = "rules+=[{ tool = 'mcp__fs__write_file', content = 'a' }, { package = '@a/b' }, { host = '::1' }]";
    fixture.run(&["add", "policy", "--set", sound]).exits(0);
}

#[test]
fn doctor_and_add_name_its_line_and_the_other_rules_still_run() {
    let fixture = Fixture::new();
    let rule = "[[guests.policy.settings.rules]]\r\n";
    let text = format!("\u{feff}{rule}command = 'make'\r\n\r\n{rule}name = 'b'\r\ncommand = 'git\u{a0}push'\r\n");
    fixture.project_config(&text);
    fixture.shell("make").is("deny").because("[policy.rule-1]");
    fixture.shell("ls").is_silent();
    assert_has(&fixture.run(&["doctor"]).exits(1).stdout, &["config.toml:6)", "`rules[1].command`", "no-break"]);
    assert_has(&fixture.run(&["add", "policy"]).exits(2).stderr, &["config.toml:6: "]);

    fixture.project_config(&text.replace("command = 'git\u{a0}push'", "access = 'fly'"));
    assert_has(&fixture.run(&["doctor"]).exits(1).stdout, &["config.toml:4: ", "`access` cannot be `fly`"]);
}

#[test]
fn explain_names_the_condition_that_failed_in_each_rule() {
    let fixture = with_rules(
        "{ command = 'npm' }, { command = 'git push', flags = '-f' }, { push-to = 'release' }, \
         { command = 'git', branch = 'other' }, { path = 'a' }, { prompt = 'a' }, { command = 'git', verdict = 'warn' }",
    );
    let said = fixture.run(&["check", "--explain", "git push origin work"]).exits(0).stdout.clone();
    for (index, key) in ["command", "flags", "push-to", "branch", "path", "prompt"].iter().enumerate() {
        assert_has(&said, &[&format!("rule-{} does not apply: its `{key}` does not hold", index + 1)]);
    }
    assert_has(&said, &["rule-7 applies"]);
    assert!(!fixture.run(&["check", "git push"]).stdout.contains("does not apply"));
}

#[test]
fn add_appends_to_a_list_and_says_when_it_replaces_one() {
    let fixture = Fixture::new();
    for start in
        ["[[guests.policy.settings.rules]]\ncommand = 'a'\n", "guests.policy.settings.rules = [{ command = 'a' }]\n"]
    {
        fixture.project_config(&format!("{start}\n[guests.freeze]\n"));
        fixture
            .run(&["add", "policy", "--set", "rules+={ command = 'b' }", "--set", "rules+={ command = 'c' }"])
            .exits(0);
        for command in ["a", "b", "c"] {
            fixture.shell(command).is("deny");
        }
        let replaced = fixture.run(&["add", "policy", "--set", "rules=[{ command = 'd' }]"]);
        assert_has(&replaced.exits(0).stdout, &["This replaces rules = ", "command = 'c'", "`+=`"]);
        fixture.shell("a").is("pass");
    }
}
