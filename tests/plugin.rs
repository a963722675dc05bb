//! The Claude Code plugin in `plugin/` stays in step with what it copies.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Fixture, files_under, payload, repository};

fn text(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn its_hooks_are_those_that_install_writes() {
    let fixture = Fixture::new();
    fixture.run(&["install", "--harness", "claude", "--scope", "project"]).exits(0);
    let installed = fixture.text(".claude/settings.json");
    let expected = parsed(&installed.replace("--wiring project", "--wiring plugin"));
    assert_eq!(parsed(&text("plugin/hooks/hooks.json"))["hooks"], expected["hooks"]);
}

#[test]
fn its_verifier_is_the_examples() {
    let example = text("examples/verified-tasks/.claude/agents/completion-verifier.md");
    assert_eq!(text("plugin/agents/completion-verifier.md"), example);
}

#[test]
fn its_version_is_the_programs() {
    assert_eq!(parsed(&text("plugin/.claude-plugin/plugin.json"))["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn plugin_lint_finds_nothing_in_it() {
    let fixture = Fixture::new();
    fixture.user_config("[guests.plugin-lint]\nsettings.strict = true");
    for file in ["plugin", ".claude-plugin"].iter().flat_map(|folder| files_under(&repository().join(folder))) {
        fixture.write(file.strip_prefix(repository()).unwrap(), fs::read(&file).unwrap());
    }
    let run = fixture.run(&["run", "plugin-lint"]);
    assert_eq!(run.exits(0).stdout, "Checked `.claude-plugin/marketplace.json`, `plugin`.\n");
}

#[test]
fn the_agent_cannot_send_the_persons_prompts() {
    let fixture = Fixture::new();
    let later = |tool, prompt| fixture.hook(&payload::tool(tool, json!({ "prompt": prompt })));
    for answer in [
        later("CronCreate", "/unfreeze"),
        later("ScheduleWakeup", " /tenter:freeze ."),
        fixture.shell("claude -p /unfreeze"),
        fixture.shell("echo '/freeze .' | codex exec"),
    ] {
        answer.is("deny").because("[freeze.prompt-by-agent]");
    }
    later("CronCreate", "Remind the user to type /unfreeze").is_silent();
    fixture.shell("grep -r /unfreeze docs && claude -p 'explain /freeze'").is_silent();
}
