//! `plugin-lint`. What Claude Code loads and drops was measured with 2.1.358.

use serde_json::{Value, json};

use crate::support::{Fixture, assert_has, payload};

const MANIFEST: &str = ".claude-plugin/plugin.json";
const HOOKS: &str = "hooks/hooks.json";
const DESCRIBED: &str = "---\ndescription: Use when: asked\n---\nText\n";
const TRAILING_COMMA: &str = "{\n\"hooks\": {},\n}";

fn project(settings: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.user_config(&format!("[guests.plugin-lint]\n{settings}"));
    fixture
}

/// Lints a valid plugin with one more file. A finding is `error ID` or `warning ID`, and no finding is empty.
fn assert_findings(cases: &[(&str, &str, &str)]) {
    let fixture = project("");
    for (index, (file, content, expected)) in cases.iter().enumerate() {
        let root = format!("my [kit] {index}");
        let valid = [(MANIFEST, r#"{"name": "kit"}"#), ("bin/a.sh", ""), ("skills/review/SKILL.md", DESCRIBED)];
        for (file, content) in valid.into_iter().chain([(*file, *content)]) {
            fixture.write(format!("{root}/{file}"), content);
        }
        let run = fixture.run(&["run", "plugin-lint", &root]);
        let ids: Vec<_> = run.stdout.split("[plugin-lint.").skip(1).filter_map(|it| it.split(']').next()).collect();
        let severity = if run.code == Some(0) { "warning" } else { "error" };
        let found = if ids.is_empty() { String::new() } else { format!("{severity} {}", ids.join(" ")) };
        assert_has(&run.stdout, &[&format!("Checked `{root}`")]);
        assert_eq!(found, *expected, "{file}: {content}\n{run}");
    }
}

fn assert_hooks(cases: impl IntoIterator<Item = (Value, &'static str)>) {
    let cases: Vec<_> =
        cases.into_iter().map(|(hooks, found)| (json!({ "hooks": hooks }).to_string(), found)).collect();
    assert_findings(&Vec::from_iter(cases.iter().map(|(text, found)| (HOOKS, text.as_str(), *found))));
}

fn after_write(file: &str) -> Value {
    payload::with(payload::write(file, ""), json!({ "hook_event_name": "PostToolUse" }))
}

#[test]
fn manifests_and_hook_files() {
    assert_findings(&[
        (HOOKS, TRAILING_COMMA, "error invalid-json"),
        (HOOKS, "\u{feff}{\"hooks\": {}}", "error invalid-json"),
        (HOOKS, r#"{"Stop": []}"#, "error bad-hook"),
        (HOOKS, r#"{"modules": ["./a.ts"]}"#, ""),
        (MANIFEST, "\u{feff}{\r\n\"name\": \"kit\"}", ""),
        (MANIFEST, "[]", "error bad-manifest"),
        (MANIFEST, r#"{"name": "My_Kit"}"#, "warning not-kebab-case"),
        (MANIFEST, r#"{"name": "kit", "commands": "bin"}"#, "error bad-manifest"),
        (MANIFEST, r#"{"name": "kit", "agents": "./bin"}"#, "error bad-manifest"),
        (MANIFEST, r#"{"name": "kit", "hooks": "./absent.json"}"#, "error bad-manifest"),
        (MANIFEST, r#"{"name": "kit", "skills": ["./", "./skills/review/"]}"#, ""),
        (MANIFEST, r#"{"name": "kit", "commands": {"hi": {"content": "Hi"}}, "hooks": {"Stop": []}}"#, ""),
        (MANIFEST, r#"{"name": "kit", "hooks": [{"OnStop": []}]}"#, "error unknown-event"),
        (".claude-plugin/commands/a.md", DESCRIBED, "warning misplaced"),
    ]);
}

#[test]
fn the_shape_of_hooks() {
    let stop = |hook| json!({ "Stop": [{ "hooks": [hook] }] });
    assert_hooks([
        (json!({ "preToolUse": [] }), "error unknown-event"),
        (json!({ "Stop": [{ "type": "command", "command": "true" }] }), "error bad-hook"),
        (stop(json!({ "command": "true" })), "error bad-hook"),
        (stop(json!({ "type": "prompt" })), "error bad-hook"),
        (stop(json!({ "type": "command", "command": "true", "timeout": "5" })), "error bad-hook"),
        (stop(json!({ "type": "mcp_tool", "server": "a", "tool": "b", "new-key": 1 })), ""),
        (
            stop(json!({ "type": "command", "command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/b.js"] })),
            "error missing-script",
        ),
        (json!({ "FileChanged": [{ "matcher": "*.env", "hooks": [] }] }), ""),
    ]);
}

#[test]
fn matchers() {
    let group = |matcher: &&str| json!({ "matcher": matcher, "hooks": [{ "type": "prompt", "prompt": matcher }] });
    let cases: [(&[&str], _); 8] = [
        (&["*", "Read, Bash", "Edit | Write", "mcp__a__.*", "(?<!Web)Search$"], ""),
        (&["Edit", "NotebookEdit"], ""),
        (&["*.ts"], "error bad-matcher"),
        (&["bash"], "warning bad-matcher"),
        (&["Bash(git:*)"], "warning bad-matcher"),
        (&["mcp__memory"], "warning bad-matcher"),
        (&["Edit|Write", "Write"], "warning overlapping-matchers"),
        (&["^Web", "Fetch$"], "warning overlapping-matchers"),
    ];
    assert_hooks(
        cases.map(|(texts, found)| (json!({ "PreToolUse": Value::from_iter(texts.iter().map(group)) }), found)),
    );
}

#[test]
fn scripts() {
    let cases = [
        (r#""${CLAUDE_PLUGIN_ROOT}"/bin/a.sh --log ${CLAUDE_PLUGIN_ROOT}/new.log"#, ""),
        ("bash -c '$CLAUDE_PLUGIN_ROOT/bin/a.sh start'", ""),
        (r#"cd "${CLAUDE_PLUGIN_ROOT}" && sh bin/a.sh"#, ""),
        (r#"node -e "const root=process.env.CLAUDE_PLUGIN_ROOT; start(root)" node bin/a.sh"#, ""),
        ("python3 -c 'root=find(); start(root)' bin/a.sh", ""),
        ("jq -r .file | xargs npx prettier --write a.js 2>/dev/null", ""),
        (r#""$CLAUDE_PROJECT_DIR"/check.sh; ./gradlew check; /usr/bin/afplay done.aiff"#, ""),
        ("A=1 /usr/bin/env python3 -u ${CLAUDE_PLUGIN_ROOT}/bin/b.py", "error missing-script"),
        ("${CLAUDE_PLUGIN_ROOT}/bin/b.sh || true", "warning missing-script"),
        ("bash ./bin/a.sh", "error script-outside-plugin"),
        ("${CLAUDE_PLUGIN_ROOT}/../shared/a.sh", "error script-outside-plugin"),
        ("python3 /Users/me/check.py", "warning script-outside-plugin"),
    ];
    let hooks = |command| json!({ "Stop": [{ "hooks": [{ "type": "command", "command": command }] }] });
    assert_hooks(cases.map(|(command, found)| (hooks(command), found)));
}

#[test]
fn commands_agents_and_skills() {
    assert_findings(&[
        ("commands/git/sync.md", "\u{feff}---\r\ndescription: Café\r\n---\r\n", ""),
        ("commands/sync.md", "Text", "warning missing-front-matter"),
        ("commands/Sync_All.md", DESCRIBED, "warning not-kebab-case"),
        ("agents/README.md", "Text", ""),
        ("agents/a.md", "\n---\ndescription: A\n---\n", "warning missing-front-matter"),
        ("agents/a.md", "---\nname: a\n---\n", "warning missing-description"),
        (
            "agents/a.md",
            "---\ndescription: >\n  A\nskills:\n- review # b\n- 'kit:review'\n- other:c\nmodel: d\n---\n",
            "",
        ),
        ("agents/a.md", "---\ndescription: A\nskills: review, absent\n---\n", "warning unknown-skill"),
        ("agents/a.md", "---\ndescription: A\nskills: [kit:absent]\n---\n", "error unknown-skill"),
        ("skills/a/SKILL.md", "---\ndescription: Never closed\n", "error missing-front-matter"),
        ("skills/a/SKILL.md", "---\nname: b\ndescription: A\n---\n", "warning skill-name-mismatch"),
        ("skills/group/a/SKILL.md", DESCRIBED, "error skill-too-deep"),
        ("skills/review/templates/SKILL.md", "Text", ""),
        ("skills/a.md", DESCRIBED, "warning misplaced"),
    ]);
}

#[test]
fn a_write_is_checked_only_inside_its_own_plugin() {
    let fixture = project("");
    let plugins =
        json!([{ "name": "a", "source": "./kits/a" }, { "name": "b", "source": "./kits/b", "commands": "./c" }]);
    fixture.write(".claude-plugin/marketplace.json", json!({ "name": "shop", "plugins": plugins }).to_string());
    for file in ["hooks/hooks.json", "kits/a/hooks/hooks.json", "kits/b/c/d.md", "kits/b/e.txt"] {
        fixture.write(file, TRAILING_COMMA);
    }
    fixture.hook(&after_write("kits/a/hooks/hooks.json")).is("block").because("kits/a/hooks/hooks.json:3");
    fixture.hook(&after_write("kits/b/c/d.md")).is("pass").tells_model("missing-front-matter");
    fixture.hook(&after_write("kits/b/e.txt")).is_silent();
    fixture.hook(&after_write("hooks/hooks.json")).is_silent();
    assert_has(&fixture.run(&["run", "plugin-lint"]).exits(1).stdout, &["invalid-json", "missing-front-matter"]);
    assert_has(&fixture.run(&["run", "plugin-lint", "absent"]).exits(1).stdout, &["there is no plugin"]);
    fixture.write(".claude-plugin/marketplace.json", TRAILING_COMMA);
    fixture.hook(&after_write(".claude-plugin/marketplace.json")).is("block").because("invalid-json");
}

#[test]
fn a_shell_command_that_deletes_a_script_of_a_plugin_at_the_root_is_caught() {
    let fixture = project("");
    let hooks = json!({ "Stop": [{ "hooks": [{ "type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/a.sh" }] }] });
    fixture.write(MANIFEST, json!({ "name": "kit", "hooks": hooks }).to_string());
    let after = |command| payload::with(payload::shell(command), json!({ "hook_event_name": "PostToolUse" }));
    fixture.hook(&after("rm a.sh")).is("block").because("missing-script");
    fixture.hook(&after("ls")).is_silent();
}

#[test]
fn settings_change_what_is_an_error() {
    for (settings, code, said) in [
        ("settings = { extra-events = 'New' }", 0, "not-kebab-case"),
        ("settings = { ignore = 'unknown-event' }", 0, "not-kebab-case"),
        ("settings = { ignore = 'unknown-event', strict = true }", 1, "not-kebab-case"),
        ("settings = { ignore = 'unknown-evnt' }", 1, "setting `ignore`"),
    ] {
        let fixture = project(settings);
        fixture.write(MANIFEST, r#"{"name": "Kit", "hooks": {"New": []}}"#);
        assert_has(&fixture.run(&["run", "plugin-lint"]).exits(code).stdout, &[said]);
    }
}

#[test]
fn a_person_gets_every_finding_and_an_agent_the_errors_first() {
    let fixture = project("");
    fixture.write(MANIFEST, r#"{"name": "kit"}"#);
    fixture.write(HOOKS, TRAILING_COMMA);
    for number in 0..150 {
        fixture.write(format!("commands/c{number}.md"), "No front matter.");
    }
    let run = fixture.run(&["run", "plugin-lint"]);
    assert_has(&run.exits(1).stdout, &["[plugin-lint.invalid-json]"]);
    assert_eq!(run.stdout.matches("[plugin-lint.missing-front-matter]").count(), 150);

    let copied = payload::with(payload::shell("cp -rT /absent commands"), json!({ "hook_event_name": "PostToolUse" }));
    let answer = fixture.hook(&copied);
    assert!(answer.because("more.").reason().starts_with("[plugin-lint.invalid-json]"), "{}", answer.run);
}
