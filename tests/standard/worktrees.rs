//! Removing a worktree is ordinary work, and changing its settings is not.

use serde_json::json;

use crate::support::{Fixture, payload};

const WORKTREES: [&str; 2] = ["../beside", ".claude/worktrees/inside"];

/// Both worktrees have tenter's configuration and Claude Code's settings, in the folder `root`.
fn with_worktrees(root: &str) -> Fixture {
    let fixture = Fixture::new();
    let tops = WORKTREES.map(|worktree| fixture.worktree(worktree));
    for top in tops.iter().chain([&fixture.project]) {
        fixture.write(top.join(root).join(".tenter/config.toml"), "");
        fixture.write(top.join(root).join(".claude/settings.json"), r#"{"disableAllHooks": true}"#);
    }
    fixture
}

#[test]
fn a_worktree_can_be_removed_or_moved_with_its_settings() {
    let fixture = with_worktrees(".");
    for worktree in WORKTREES {
        fixture.shell(&format!("git worktree remove {worktree}")).is_silent();
        fixture.shell(&format!("git worktree move {worktree} ../elsewhere")).is_silent();
        fixture.shell(&format!("git worktree remove -f {worktree}")).is("ask").because("[careful.discard-changes]");
        fixture.shell(&format!("rm -rf {worktree}")).is("ask").because("[careful.recursive-delete]");
    }
    fixture.shell("rm -rf .claude/worktrees").is("ask");
    fixture.shell("rm -rf .claude/worktrees/*").is("ask");
}

#[test]
fn so_can_one_whose_project_is_a_folder_in_it() {
    let fixture = with_worktrees("app");
    let in_app = |command| fixture.hook(&payload::with(payload::shell(command), json!({ "cwd": fixture.path("app") })));
    in_app("git worktree remove ../../beside").is_silent();
    in_app("rm -r ../../beside/app/.tenter").is("deny").because("[tamper.config]");
}

#[test]
fn the_settings_in_a_worktree_stay_protected() {
    let fixture = with_worktrees(".");
    for worktree in WORKTREES {
        fixture.shell(&format!("echo > {worktree}/.tenter/config.toml")).is("deny").because("[tamper.config]");
        fixture.shell(&format!("rm -r {worktree}/.tenter")).is("deny").because("[tamper.config]");
        fixture.shell(&format!("mv {worktree}/.claude old")).is("deny").because("[tamper.wiring]");
        let edit = payload::write(&format!("{worktree}/.claude/settings.json"), "{}");
        fixture.hook(&edit).is("deny").because("[tamper.wiring]");
    }
    fixture.shell("rm -rf .claude").is("deny").because("[tamper.wiring]");
    fixture.shell("git worktree move ../beside .tenter").is("deny").because("[tamper.config]");
}

#[test]
fn leaving_a_worktree_is_asked_about_only_if_it_discards_changes() {
    let fixture = with_worktrees(".");
    // A folder that is disposable must not be taken for the worktree.
    let cwd = fixture.folder(".claude/worktrees/inside/build");
    let exit = |input| fixture.hook(&payload::with(payload::tool("ExitWorktree", input), json!({ "cwd": cwd })));
    exit(json!({ "action": "remove", "discard_changes": true })).is("ask").because("[careful.discard-changes]");
    exit(json!({ "action": "remove" })).is_silent();
    exit(json!({ "action": "keep", "discard_changes": true })).is_silent();
}
