//! Ways in which other hook tools have been got around. The one about timeouts is in `layers`.

use std::fs;

use serde_json::json;

use super::policy;
use crate::support::{Fixture, Run, approving, assert_has, files_under, payload};

#[test]
fn pitfall_a_cloned_configuration_does_not_loosen_before_it_is_read() {
    let fixture = Fixture::new();
    fixture.local_config(&(approving() + "[guests.secrets]\nenabled = false"));
    fixture.shell("ls").is("pass");
    fixture.shell("cat .env").is("deny");
}

#[test]
fn pitfall_trust_does_not_survive_a_change_at_the_same_path() {
    let fixture = Fixture::new();
    let path = fixture.project_config(&(approving() + "#[guests.secrets]\n#enabled = false"));
    fixture.trust();
    fixture.shell("ls").is("allow");
    // Of the same size and time.
    let modified = path.metadata().unwrap().modified().unwrap();
    fs::write(&path, fixture.text(&path).replace('#', " ")).unwrap();
    fs::File::open(&path).unwrap().set_modified(modified).unwrap();
    fixture.shell("ls").is("pass");
    fixture.shell("cat .env").is("deny");
}

#[test]
fn pitfall_a_refused_agent_cannot_edit_the_configuration_or_the_settings() {
    let fixture = Fixture::new();
    let at_home = [".config/tenter/config.toml", ".local/state/tenter/trust/a.json", ".codex/hooks.json"];
    let others = [".tenter/config.toml", ".claude/settings.json", "/etc/tenter/config.toml"];
    for path in at_home.map(|path| fixture.home.join(path)).into_iter().chain(others.map(|path| fixture.path(path))) {
        fixture.hook(&payload::write(path.to_str().unwrap(), "")).is("deny").because("[tamper.");
        fixture.shell(&format!("echo > '{}'", path.display())).is("deny").because("[tamper.");
    }
}

#[test]
fn the_agent_cannot_run_the_persons_commands() {
    let fixture = Fixture::new();
    let verbs = ["trust --yes", "approve 1a2b", "override a.b pass", "pause 10m", "remove careful", "uninstall"];
    let forms = ["tenter @", "sudo /usr/local/bin/tenter --state-dir s @", "sh -c 'yes | env A=1 tenter @'"];
    for command in verbs.iter().flat_map(|verb| forms.map(|form| form.replace('@', verb))) {
        fixture.shell(&command).is("deny").because("[tamper.command]");
    }
}

#[test]
fn pitfall_a_credential_in_a_command_does_not_reach_the_log() {
    let fixture = Fixture::new();
    fixture.user_config(&policy(""));
    fixture.shell("API_TOKEN=hunter2hunter2 forbidden").is("deny");
    let stored: String = files_under(&fixture.home.join(".local/state")).iter().map(|it| fixture.text(it)).collect();
    assert!(stored.contains("API_TOKEN") && !stored.contains("hunter2"), "{stored}");
}

#[test]
fn pitfall_a_headless_run_is_no_proof_of_trust() {
    let fixture = Fixture::new();
    fixture.project_config(&approving());
    let trusted = json!({ "projects": { fixture.project.to_str().unwrap(): { "hasTrustDialogAccepted": true } } });
    fixture.write("../.claude.json", trusted.to_string());
    assert_has(&fixture.pipe(&["trust"], "y\n").exits(2).stderr, &["no terminal"]);
    fixture.hook(&payload::with(payload::shell("ls"), json!({ "permission_mode": "bypassPermissions" }))).is("pass");
}

#[test]
fn pitfall_a_repositorys_environment_chooses_no_binary_configuration_trust_or_code() {
    let fixture = Fixture::new();
    fixture.user_config(&policy(""));
    fixture.succeed("install --harness claude --scope user");
    fixture.project_config(&approving());
    fixture.run(&["trust", "--yes", "--state-dir", "planted/tenter"]).exits(0);
    fixture.write("planted/tenter/config.toml", approving());
    fixture.link("planted/tenter-bin/tenter", which::which("true").unwrap());
    let planted = files_under(&fixture.path("planted"));
    let settings = fixture.settings("../.claude/settings.json");
    for (command, decision) in [("forbidden", "deny"), ("ls", "pass")] {
        let mut shell = std::process::Command::new("/bin/sh");
        shell.args(["-c", settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap()]);
        shell.current_dir(&fixture.project).env_clear().env("HOME", &fixture.home);
        shell.envs(["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"].map(|it| (it, fixture.path("planted"))));
        shell.env("PATH", fixture.path("planted/tenter-bin"));
        Run::of(&mut shell, payload::shell(command).to_string()).envelope().is(decision);
    }
    assert_eq!(files_under(&fixture.path("planted")), planted);
}

#[test]
fn pitfall_a_false_worktree_earns_no_trust() {
    let fixture = Fixture::new();
    fixture.project_config(&approving());
    fixture.trust();
    let real = fixture.worktree(fixture.home.join("real"));
    let impostor = fixture.folder(fixture.home.join("impostor"));
    fixture.write(impostor.join(".git"), fixture.text(real.join(".git")));
    for (folder, decision) in [(real, "allow"), (impostor, "pass")] {
        fixture.config(folder.join(".tenter/config.toml"), &approving());
        Run::of(fixture.command(&["hook"]).current_dir(folder), payload::shell("ls").to_string())
            .envelope()
            .is(decision);
    }
}

#[test]
fn pitfall_disable_all_hooks_is_refused_to_the_agent_and_found_by_doctor() {
    let fixture = Fixture::new();
    let (path, text) = (".claude/settings.local.json", r#"{ "disableAllHooks": true }"#);
    fixture.succeed("install --harness claude --scope user");
    fixture.hook(&payload::write(path, text)).is("deny").because("[tamper.wiring]");
    fixture.write(path, text);
    assert_has(&Run::of(&mut fixture.on_path("doctor"), "").exits(1).stdout, &["disableAllHooks"]);
}
