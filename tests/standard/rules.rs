//! The `rules` guest.

use serde_json::json;

use crate::support::payload::{self, by, event, with};
use crate::support::{Fixture, assert_has};

fn project(files: &[(&str, &str)]) -> Fixture {
    let fixture = Fixture::new();
    fixture.project_config("[guests.rules]");
    for (path, text) in files {
        fixture.write(path, text);
    }
    fixture
}

#[test]
fn pitfall_rules_given_once_are_lost_at_compaction_and_subagents_never_saw_them() {
    let fixture = project(&[(".tenter/rules.md", "Be brief."), (".claude/rules/a/b.md", "---\npaths: src\n---\nNo.")]);
    let compacted = fixture.captured("claude/SessionStart-compact");
    let subagent = with(event("SubagentStart"), json!({ "agent_id": "a", "agent_type": "Explore" }));
    // The start that follows a compaction may come more than once.
    for payload in [event("SessionStart"), payload::prompt("Go"), compacted.clone(), compacted, subagent] {
        assert_eq!(fixture.hook(&payload).context(), "Rules from .tenter/rules.md:\nBe brief.");
    }
    fixture.hook(&payload::write("a.rs", "")).is_silent();
}

#[test]
fn front_matter_is_read_as_people_write_it() {
    let fixture = project(&[]);
    for (header, governed, free) in [
        ("description:\nglobs: *.ts, src/**\nalwaysApply: false", "web/a.ts src/a/b.py", "a.tsx lib/src/a.py"),
        ("globs: *.{ts,tsx},docs/*", "a.tsx docs/a.md", "a.js docs/old/a.md"),
        ("globs: \"*.ts, *.js\"", "a.ts a.js", "a.py"),
        ("globs: [\"**/*.rs\", '!gen/**'] # Rust", "a.rs src/a.rs", "gen/a.rs"),
        ("paths:\n  - \"src/api/**/*.ts\"\n\n  # more\n  - ./lib/", "src/api/a.ts lib/a/b.c", "src/a.ts x/lib/a.c"),
        ("Paths:\n- app/[id]/**\n- Dockerfile", "app/[id]/page.tsx ops/Dockerfile", "app/page.tsx"),
        ("paths: [\n  \"café/**\",\n]", "café/a", "cafe/a"),
    ] {
        let text = format!("\u{FEFF}\n---\n{header}\n--- \nÉcris bien.\n");
        fixture.write(".cursor/rules/My Rule.mdc", text.replace('\n', "\r\n"));
        for path in governed.split(' ') {
            let wanted = format!("Rules for {path}, from .cursor/rules/My Rule.mdc:\nÉcris bien.");
            fixture.hook(&event("PreCompact")).is_silent();
            assert_eq!(fixture.hook(&payload::write(path, "")).context(), wanted, "{header}");
        }
        fixture.hook(&event("PreCompact"));
        free.split(' ').for_each(|path| fixture.hook(&payload::write(path, "")).is_silent());
    }
}

#[test]
fn a_write_by_shell_or_patch_brings_the_rules_and_a_read_does_not() {
    let fixture = project(&[(".tenter/rules/ts.md", "---\nglobs: *.ts\n---\nNo any.")]);
    let patch = "apply_patch <<'E'\n*** Begin Patch\n*** Add File: src/a.ts\n+a\n*** End Patch\nE";
    for command in ["cd src && echo a > a.ts", "sed -i s/a/b/ src/*.ts", patch] {
        fixture.shell(command).is("pass").tells_model("No any.");
        fixture.hook(&event("PreCompact"));
    }
    fixture.shell("cat a.ts > a.txt").is_silent();
    fixture.hook(&payload::read("a.ts")).is_silent();
}

#[test]
fn cursors_kinds_of_rule_keep_their_meaning_and_a_malformed_file_is_named() {
    let fixture = project(&[
        (".cursor/rules/always.mdc", "---\nglobs: *.ts\nalwaysApply: true\n---\nAlways."),
        (".cursor/rules/asked.mdc", "---\ndescription: For releases\nglobs:\nalwaysApply: false\n---\nHidden."),
        (".cursor/rules/manual.mdc", "---\ndescription:\nalwaysApply: false\n---\nHidden."),
        (".claude/rules/open.md", "---\npaths: a\nHidden."),
        (".claude/rules/glob.md", "---\npaths: \"*.{a\"\n---\nHidden."),
        (".claude/rules/wide.md", "H\0i\0"),
    ]);
    let answer = fixture.hook(&event("SessionStart"));
    assert_has(answer.context(), &["Always.", "asked.mdc: For releases", "open.md`: its front matter has no closing"]);
    assert_has(answer.context(), &["glob.md`: `*.{a` is not a valid glob", "wide.md` is not UTF-8"]);
    assert!(!answer.context().contains("Hidden"), "{}", answer.run);
}

#[test]
fn a_long_file_does_not_crowd_out_the_others() {
    let long = "A long rule.\n\n".repeat(2000);
    let fixture = project(&[(".tenter/rules/a.md", &long), (".tenter/rules/b.md", "Be brief.")]);
    fixture.hook(&event("SessionStart")).tells_model("A long rule.").tells_model("Be brief.").tells_user("Dropped");
}

#[test]
fn files_may_be_a_file_a_folder_or_a_glob_and_bad_settings_are_named() {
    let fixture = project(&[("docs/rules/a.md", "Be brief."), (".tenter/rules.md", "Hidden.")]);
    for files in ["'docs/rules/a.md'", "'./docs/rules/'", "['docs/*/*.md', 'docs', '.tenter/*.md', '!.tenter']"] {
        fixture.project_config(&format!("[guests.rules]\nsettings = {{ files = {files}, each-prompt = false }}"));
        assert_eq!(fixture.hook(&event("SessionStart")).context(), "Rules from docs/rules/a.md:\nBe brief.");
        fixture.hook(&payload::prompt("Go")).is_silent();
    }
    for (setting, cause) in [("file = 'a'", "unknown field `file`"), ("files = '../a'", "`../a` is not a path inside")]
    {
        fixture.project_config(&format!("[guests.rules]\nsettings.{setting}"));
        fixture.hook(&event("SessionStart")).tells_user(cause);
    }
}

#[test]
fn a_file_in_another_encoding_is_named_and_never_garbled() {
    let fixture = project(&[(".tenter/rules/a.md", "Café \u{FFFD} is fine.")]);
    fixture.write(".tenter/rules/b.md", b"Hidden.\r\nCaf\xE9 \x93no\x94");
    let answer = fixture.hook(&event("SessionStart"));
    answer.tells_model("Café \u{FFFD} is fine.").tells_model("b.md` is not UTF-8 text at line 2; save it as UTF-8");
    assert!(!answer.context().contains("Hidden"), "{}", answer.run);
}

#[test]
fn a_files_rule_is_said_once_to_each_agent_and_again_when_it_is_lost_or_changed() {
    let fixture = project(&[(".tenter/rules/ts.md", "---\nglobs: '*.ts'\n---\nNo any.")]);
    let write = payload::write("a.ts", "");
    let is_said_once = |call: &serde_json::Value, rule| {
        fixture.hook(call).tells_model(rule);
        fixture.hook(call).is_silent();
    };
    // A call that is denied may not bring its context to the model.
    fixture.shell("cat .env > a.ts").is("deny");
    is_said_once(&write, "No any.");
    fixture.hook(&payload::prompt("Go on"));
    fixture.hook(&payload::write("b.ts", "")).is_silent();
    is_said_once(&by("fixer", write.clone()), "No any.");
    is_said_once(&with(write.clone(), json!({ "session_id": "other" })), "No any.");

    for compaction in [event("PreCompact"), with(event("SessionStart"), json!({ "source": "compact" }))] {
        fixture.hook(&compaction);
        is_said_once(&write, "No any.");
    }
    fixture.write(".tenter/rules/ts.md", "---\nglobs: '*.ts'\n---\nNo casts.");
    is_said_once(&write, "No casts.");
}

#[test]
fn a_subagent_that_gemini_does_not_name_is_told_too() {
    let fixture = project(&[(".tenter/rules/ts.md", "---\nglobs: '*.ts'\n---\nNo any.")]);
    let call = |name, input| with(payload::tool(name, input), json!({ "hook_event_name": "BeforeTool" }));
    let is_told = || {
        let write = call("write_file", json!({ "file_path": "a.ts", "content": "" }));
        fixture.hook(&write);
        fixture.hook(&with(write, json!({ "hook_event_name": "AfterTool" }))).context().contains("No any.")
    };
    assert!(is_told() && !is_told());
    fixture.hook(&call("invoke_agent", json!({ "agent_name": "generalist", "prompt": "Go" })));
    assert!(is_told());
}
