//! What `freeze` leaves to the agent itself.

use crate::support::{Fixture, Run, payload};

fn frozen() -> Fixture {
    let fixture = Fixture::new();
    fixture.project_config("[guests.freeze]\nsettings.boundary = \"src\"");
    fixture
}

#[test]
fn the_agents_own_plans_and_memory_are_not_frozen() {
    let fixture = frozen();
    for (path, decision) in [
        ("~/.claude/plans/a.md", "pass"),
        ("~/.claude/projects/-home-dev-project/memory/MEMORY.md", "pass"),
        ("~/.claude/agent-memory/reviewer/MEMORY.md", "pass"),
        (".claude/agent-memory-local/reviewer/MEMORY.md", "pass"),
        ("~/.codex/memories/a.md", "pass"),
        ("~/.gemini/tmp/project/session/plans/a.md", "pass"),
        ("~/.gemini/GEMINI.md", "pass"),
        (if cfg!(windows) { "~/AppData/Local/hermes/memories/a.md" } else { "~/.hermes/memories/a.md" }, "pass"),
        ("~/.claude/plans/../CLAUDE.md", "deny"),
        ("~/.claude/plans-old/a.md", "deny"),
        ("~/.claude/skills/a/SKILL.md", "deny"),
        (".claude/agents/a.md", "deny"),
    ] {
        assert_eq!(fixture.hook(&payload::write(path, "a")).decision(), decision, "{path}");
    }
}

#[test]
fn they_move_with_the_agents_folder() {
    let fixture = frozen();
    let moved = fixture.home.join("work claude");
    for (path, decision) in [("plans/a.md", "pass"), ("CLAUDE.md", "deny")] {
        let call = payload::write(moved.join(path).to_str().unwrap(), "a");
        Run::of(fixture.command(&["hook"]).env("CLAUDE_CONFIG_DIR", &moved), call.to_string()).envelope().is(decision);
    }
}

#[test]
#[cfg(unix)]
fn a_link_does_not_make_the_project_a_place_for_notes() {
    let fixture = frozen();
    fixture.link("../.claude/plans", fixture.folder("docs"));
    fixture.link("../.claude/agent-memory", &fixture.home);
    for path in ["docs/a.md", "~/.claude/plans/a.md", "README.md"] {
        fixture.hook(&payload::write(path, "a")).is("deny").because("[freeze.outside-boundary]");
    }
}
