//! The edits to a harness's settings that `tamper` lets through, and their harmful neighbours.

use serde_json::json;

use crate::support::{Envelope, Fixture, payload};

const CLAUDE: &str = ".claude/settings.json";
const CODEX: &str = ".codex/config.toml";
const GEMINI: &str = ".gemini/settings.json";
const HOOKS: &str = r#""hooks": {"Stop": [{"hooks": [{"command": "a // b", "timeout": 1.5}]}]}"#;

fn edit(fixture: &Fixture, path: &str, old: &str, new: &str) -> Envelope {
    fixture.hook(&payload::tool("Edit", json!({ "file_path": path, "old_string": old, "new_string": new })))
}

/// Each row is a new text for the file, and a part of the refusal if there is one.
fn assert_judged(file: &str, before: &str, rows: impl IntoIterator<Item = (String, &'static str)>) {
    let fixture = Fixture::new();
    // These files are one line long, so `careful` takes any new text for their loss.
    fixture.user_config("guests.careful.enabled = false");
    let places = [fixture.write(file, before), fixture.write(fixture.home.join(file), before)];
    for (after, refusal) in rows {
        for path in &places {
            let answer = fixture.hook(&payload::write(path.to_str().unwrap(), &after));
            assert_eq!(answer.decision(), if refusal.is_empty() { "pass" } else { "deny" }, "{after}\n{}", answer.run);
            answer.because(refusal);
        }
    }
}

#[test]
fn in_claude_codes_settings() {
    let denied = r#""permissions": {"deny": ["WebFetch"]}"#;
    let added = [
        (r#""model": "opus[1m]", "verbose": true, "language": "français""#, ""),
        (r#""attribution": {"commit": ""}, "cleanupPeriodDays": 90, "theme": "dark""#, ""),
        (r#""model": 4"#, "`model` may only be a plain name"),
        (r#""model": null"#, "`model` may only"),
        (r#""verbose": "true""#, "`verbose` may only be true or false"),
        (r#""autoUpdatesChannel": "beta""#, "be one of latest, stable"),
        (r#""cleanupPeriodDays": 0"#, "a whole number from 30"),
        (r#""cleanupPeriodDays": 30.5"#, "a whole number from 30"),
        (r#""attribution": "none""#, "`attribution` is not among"),
        (r#""attribution.commit": """#, r#"`"attribution.commit"` is not among"#),
        (r#""Model": "opus""#, "`Model` is not among"),
        (r#""model": "opus", "statusLine": {"type": "command", "command": "x"}"#, "`statusLine` is not among"),
        (r#""apiKeyHelper": "x""#, "`apiKeyHelper`"),
        (r#""env": {}"#, "`env`"),
        (r#""disableAllHook\u0073": true"#, "`disableAllHooks`"),
        (r#""model": "a", "model": "b""#, "a repeated key"),
        (r#""hooks": {}"#, "a repeated key"),
        (r#""model": "a","#, "a syntax error"),
        (r#""model": "a" /* why */"#, "a syntax error"),
    ];
    let before = format!("{{{HOOKS}, {denied}}}");
    let with_permissions = |fields: &str| format!("{{\n\"permissions\": {{{fields}}},\n{HOOKS}}}\n");
    let whole = [
        (with_permissions(r#""deny": ["Bash(rm *)", "WebFetch"], "ask": []"#), ""),
        (with_permissions(r#""deny": []"#), "`permissions.deny` may only"),
        (with_permissions(r#""deny": ["WebFetch", 1]"#), "`permissions.deny` may only"),
        (with_permissions(r#""deny": ["WebFetch"], "allow": ["Bash"]"#), "`permissions.allow` is not among"),
        (format!("{{{HOOKS}}}"), "`permissions.deny` may only"),
        (format!("{{{denied}}}"), "`hooks` is not among"),
        (before.replace("1.5", "0.5"), "`hooks` is not among"),
        (format!("\u{feff}{before}"), "byte-order mark"),
        (String::new(), "a syntax error"),
    ];
    let added = added.map(|(fields, refusal)| (format!("{{{HOOKS}, {denied}, {fields}}}"), refusal));
    assert_judged(CLAUDE, &before, added.into_iter().chain(whole));
}

#[test]
fn in_codexs_settings() {
    let rest = "notify = [\"\"\"\nmodel = 'a'\n\"\"\"]\n[features]\nhooks = true\n";
    let rows = [
        (format!("# Mine.\nmodel = 'b'\nmodel_verbosity = 'low'\n{rest}[tui]\nanimations = false\n"), ""),
        (rest.to_owned(), ""),
        (format!("model_verbosity = 'loud'\n{rest}"), "be one of low, medium, high"),
        (format!("{rest}model = 'b'\n"), "`features` is not among"),
        (rest.replace("'a'", "'b'"), "`notify` is not among"),
        (format!("approval_policy = 'never'\n{rest}"), "`approval_policy`"),
        (format!("{rest}[mcp_servers.a]\ncommand = 'x'\n"), "`mcp_servers`"),
        (format!("model = 'a'\nmodel = 'b'\n{rest}"), "a repeated key"),
    ];
    assert_judged(CODEX, &format!("model = 'a'\n{rest}"), rows);
}

#[test]
fn in_gemini_clis_settings() {
    let rows = [
        (r#"/* "é" */ "ui": {"theme": "GitHub"}, "model": {"name": "a"} // fine"#, ""),
        (r#""model": "a""#, "`model` is not among"),
        (r#""model": {"name": "$KEY"}"#, "`model.name` may only"),
        (r#""general": {"defaultApprovalMode": "auto_edit"}"#, "`general.defaultApprovalMode`"),
        (r#""hooksConfig": {"enabled": false}"#, "`hooksConfig`"),
        (r#""ui": {},"#, "a syntax error"),
        (r#""ui": {} /* open"#, "a syntax error"),
    ];
    let rows = rows.map(|(fields, refusal)| (format!("{{{HOOKS}, {fields}\n}}"), refusal));
    assert_judged(GEMINI, &format!("// Mine.\n{{{HOOKS}}}"), rows);
}

#[test]
fn by_any_tool_whose_result_is_known() {
    let fixture = Fixture::new();
    let write = format!("mkdir -p .claude && echo '{{\"model\": \"opus\"}}' > {CLAUDE}");
    fixture.shell(&write).is_silent();
    for command in [
        format!("{write}; echo x >> {CLAUDE}"),
        format!("{write}; python3 fix.py"),
        format!("sed -i s/a/b/ {CLAUDE}"),
        format!("jq '.model = \"a\"' {CLAUDE} > new && mv new {CLAUDE}"),
    ] {
        fixture.shell(&command).is("deny").because("cannot be known");
    }
    fixture.shell(&format!("{write}; echo '{{}}' > .codex/hooks.json")).is("deny").because("hooks.json");

    fixture.write(CLAUDE, format!("\u{feff}{{\r\n  \"model\": \"a\",\r\n  {HOOKS}\r\n}}\r\n"));
    edit(&fixture, CLAUDE, "\"a\",\n", "\"b\",\n  \"verbose\": true,\n").is_silent();
    edit(&fixture, CLAUDE, "\"model\":\"a\"", "\"model\":\"b\"").is("deny").because("cannot be known");
    fixture.shell(&format!("rm {CLAUDE}")).is("deny");
    fixture.write(CLAUDE, "{\"model\": \"a\",}");
    edit(&fixture, CLAUDE, "\"a\",", "\"b\"").is("deny").because("not valid as it is");
}

#[cfg(unix)]
#[test]
fn a_link_gives_no_other_file_these_keys() {
    let fixture = Fixture::new();
    let link = |target: &str, name: &str| {
        fixture.write(target, "{}");
        std::fs::create_dir_all(fixture.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(fixture.path(target), fixture.path(name)).unwrap();
        edit(&fixture, name, "{}", r#"{"model": "a"}"#)
    };
    link("dotfiles/claude.json", CLAUDE).is_silent();
    link(".codex/hooks.json", "other/.claude/settings.json").is("deny");
}

#[test]
fn an_untrusted_table_for_the_guard_asks_for_no_trust() {
    let fixture = Fixture::new();
    fixture.project_config("[guests.tamper]\noverride.wiring = 'deny'\n");
    fixture.hook(&payload::write("notes.txt", "")).is_silent();
}
