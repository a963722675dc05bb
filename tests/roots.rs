//! Which project an event belongs to.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Envelope, Fixture, Run, guard, payload, reporter};

const FROZEN: &str = "[guests.freeze]\nsettings.boundary = ['src']\n";

/// `named` is the harness's project directory. The process starts in the home folder, which tells it nothing.
fn hook_at(fixture: &Fixture, named: Option<&Path>, cwd: &Path, payload: Value) -> Envelope {
    let mut command = fixture.command(&["hook"]);
    command.current_dir(&fixture.home).envs(named.map(|dir| ("CLAUDE_PROJECT_DIR", dir)));
    Run::of(&mut command, payload::with(payload, json!({ "cwd": cwd })).to_string()).envelope()
}

#[test]
fn the_configuration_is_found_from_below_the_root() {
    let fixture = Fixture::new();
    fixture.project_config(FROZEN);
    fixture.write("vendor/library/.git/HEAD", "");
    for cwd in [fixture.folder("docs/deep"), fixture.path("vendor/library"), fixture.path("removed")] {
        hook_at(&fixture, None, &cwd, payload::shell("touch a")).is("deny").because("[freeze.");
    }
    hook_at(&fixture, None, &fixture.folder("src/deep"), payload::shell("touch a")).is_silent();
    Run::of(fixture.command(&["check", "touch a"]).current_dir(fixture.path("docs/deep")), "").exits(1);
}

#[test]
fn a_project_needs_no_git() {
    let fixture = Fixture::new();
    fixture.config(fixture.home.join("plain/.tenter/config.toml"), FROZEN);
    let cwd = fixture.folder(fixture.home.join("plain/docs"));
    hook_at(&fixture, None, &cwd, payload::shell("touch a")).is("deny");
    hook_at(&fixture, None, &cwd, payload::shell("touch ../src/a")).is_silent();
}

#[test]
fn an_agent_that_changes_directory_keeps_its_guards() {
    let fixture = Fixture::new();
    fixture.project_config(&guard("a", "{}", ""));
    fixture.write("nested/.tenter/config.toml", "");
    fixture.write(fixture.home.join("other/.git/HEAD"), "");
    for cwd in [fixture.home.clone(), fixture.home.join("other"), fixture.path("nested")] {
        hook_at(&fixture, Some(&fixture.project), &cwd, payload::shell("ls")).is("deny").because("[a.puppet]");
    }
}

#[test]
fn outside_any_project_the_process_directory_decides() {
    let fixture = Fixture::new();
    fixture.project_config(&guard("a", "{}", ""));
    fixture.hook(&payload::with(payload::shell("ls"), json!({ "cwd": fixture.home }))).is("deny");
}

#[test]
fn a_worktree_keeps_the_guards_and_counts_paths_from_itself() {
    let fixture = Fixture::new();
    fixture.project_config(&(reporter("a", "{ echo = 'branch' }", "") + FROZEN));
    for top in [fixture.worktree(".claude/worktrees/inside"), fixture.worktree(fixture.home.join("beside"))] {
        for named in [None, Some(fixture.project.as_path()), Some(top.as_path())] {
            let inside = hook_at(&fixture, named, &top, payload::write("src/a.rs", ""));
            assert_eq!(inside.is("pass").context(), top.file_name().unwrap());
            hook_at(&fixture, named, &top, payload::write("docs/a.md", "")).is("deny").because("`docs/a.md`");
        }
    }
}

#[test]
fn a_worktree_shares_trust_and_a_folder_that_only_claims_to_be_one_does_not() {
    let fixture = Fixture::new();
    let loosening = "[guests.careful]\nenabled = false";
    fixture.project_config(loosening);
    fixture.trust();
    let [real, fake, copy] = ["real", "fake", "copy"].map(|name| fixture.home.join(name));
    fixture.worktree(&real);
    fixture.write(fake.join(".git"), std::fs::read(real.join(".git")).unwrap());
    fixture.write(copy.join(".git/HEAD"), "");
    for (top, decision) in [(real, "pass"), (fake, "ask"), (copy, "ask")] {
        fixture.write(top.join(".tenter/config.toml"), loosening);
        hook_at(&fixture, None, &top, payload::shell("git reset --hard")).is(decision);
    }
}

#[cfg(unix)]
#[test]
fn a_project_reached_through_a_link_is_the_same_project() {
    let fixture = Fixture::new();
    fixture.project_config(&(guard("a", "{ kind = 'allow' }", "grant.approve = true") + FROZEN));
    fixture.trust();
    let door = fixture.home.join("door");
    fixture.link(&door, &fixture.project);
    hook_at(&fixture, Some(&door), &door, payload::write(door.join("src/a").to_str().unwrap(), "")).is("allow");
}
