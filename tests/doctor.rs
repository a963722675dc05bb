//! `tenter doctor`.
#![cfg(unix)]

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Fixture, Run, assert_has, files_under, guard, no_default_guards};

pub const CLAUDE: &str = ".claude/settings.json";
const CLAUDE_LOCAL: &str = ".claude/settings.local.json";
pub const CLAUDE_USER: &str = "../.claude/settings.json";
const CODEX_CONFIG: &str = "../.codex/config.toml";

pub fn wired(args: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.succeed(&format!("install --harness {args}"));
    fixture
}

/// The findings as text, after checking that the problems are exactly these.
#[track_caller]
pub fn diagnose(doctor: &mut Command, problems: &[&str]) -> String {
    let run = Run::of(doctor, "");
    let report = run.exits(i32::from(!problems.is_empty())).json();
    let findings = report["findings"].as_array().unwrap();
    let found: Vec<_> = findings.iter().filter(|finding| finding["level"] == "problem").collect();
    assert_eq!(found.iter().map(|finding| &finding["check"]).collect::<Vec<_>>(), problems, "{run}");
    assert!(found.iter().all(|finding| finding["fix"].as_str().is_some_and(|fix| !fix.is_empty())), "{run}");
    run.stdout
}

#[track_caller]
pub fn finds(fixture: &Fixture, problems: &[&str]) -> String {
    diagnose(&mut fixture.on_path("doctor --json"), problems)
}

pub fn edit(fixture: &Fixture, file: &str, change: impl FnOnce(&mut Value)) {
    let mut settings = fixture.settings(file);
    change(&mut settings);
    fixture.write(file, settings.to_string());
}

pub fn before_tool(settings: &mut Value) -> &mut Value {
    &mut settings["hooks"]["PreToolUse"][0]["hooks"][0]
}

#[test]
fn sound_wiring_is_proved_and_no_state_is_left() {
    for scope in ["project", "user"] {
        let fixture = wired(&format!("claude,gemini --scope {scope}"));
        fixture.succeed("install --harness hermes");
        fixture.user_config(&guard(
            "counter",
            "",
            "settings.events = [\"pre-tool\"]\nsettings.guard.do = [{ count = \"n\" }]",
        ));
        fixture.write(
            "../.gemini/trustedFolders.json",
            json!({ fixture.home.to_str().unwrap(): "TRUST_FOLDER" }).to_string(),
        );
        let before = files_under(&fixture.home);
        let run = Run::of(fixture.on_path("doctor").env("HERMES_ACCEPT_HOOKS", "1"), "");
        assert_eq!(run.exits(0).stdout.matches("refused a forbidden call").count(), 3, "{run}");
        assert_eq!(files_under(&fixture.home), before);
    }
}

#[test]
fn something_must_be_wired() {
    finds(&Fixture::new(), &["not-wired"]);
    let fixture = wired("claude");
    fixture.folder("../.codex");
    assert_has(&finds(&fixture, &[]), &["Codex is not wired"]);
    diagnose(&mut fixture.on_path("doctor --json --harness codex"), &["not-wired"]);
}

#[test]
fn wiring_is_proved_with_every_guard_off() {
    let fixture = wired("claude");
    fixture.user_config(&no_default_guards());
    assert_has(&finds(&fixture, &[]), &["refused an unreadable call"]);
}

#[test]
fn wiring_that_lacks_only_the_shell_of_skills_gets_a_note() {
    let fixture = wired("claude");
    assert!(!finds(&fixture, &[]).contains("inline shell"));
    edit(&fixture, ".claude/settings.json", |it| it["hooks"]["PreSkillShellCommand"] = json!([]));
    assert_has(&finds(&fixture, &[]), &["inline shell of skills", "tenter install"]);
}

#[test]
fn faults_in_the_wiring_are_named() {
    type Change = fn(&mut Value);
    let cases: [(Change, &[&str]); 9] = [
        (|it| it["disableAllHooks"] = true.into(), &["hooks-disabled"]),
        (|it| it["hooks"]["Stop"] = json!([]), &["missing-events"]),
        (|it| it["hooks"]["PreToolUse"][0]["matcher"] = "Bash".into(), &["matcher"]),
        (|it| before_tool(it)["async"] = true.into(), &["async"]),
        (|it| before_tool(it)["command"] = "tenter hook".into(), &[]),
        (|it| before_tool(it)["command"] = "/gone/tenter hook".into(), &["binary-not-found"]),
        (|it| before_tool(it)["command"] = "/my tools/tenter hook".into(), &["binary-not-found"]),
        (|it| before_tool(it)["command"] = "tenter hook >/dev/null".into(), &["not-refused"]),
        (|it| before_tool(it)["command"] = "tenter hook --no-such-flag".into(), &["not-refused"]),
    ];
    for (change, problems) in cases {
        let fixture = wired("claude --scope user");
        edit(&fixture, CLAUDE_USER, change);
        finds(&fixture, problems);
    }
}

#[test]
fn a_missing_or_different_binary_is_named() {
    let fixture = wired("claude");
    fixture.write(CLAUDE_USER, r#"{"env": {"PATH": "/nowhere"}}"#);
    finds(&fixture, &["binary-not-found"]);
    fixture.write(CLAUDE_USER, "{}");
    fs::remove_file(fixture.binary()).unwrap();
    finds(&fixture, &["binary-not-found"]);
    fixture.script(fixture.binary(), "echo tenter 0.0.1");
    assert_has(&finds(&fixture, &["different-version", "not-refused"]), &["tenter 0.0.1"]);
}

#[test]
fn the_nearest_switch_counts() {
    let fixture = wired("claude");
    fixture.write(CLAUDE_USER, r#"{"disableAllHooks": true}"#);
    finds(&fixture, &["hooks-disabled"]);
    fixture.write(CLAUDE_LOCAL, r#"{"disableAllHooks": false}"#);
    finds(&fixture, &[]);
}

#[test]
fn settings_that_the_harness_cannot_read_are_named() {
    let fixture = wired("claude,codex");
    fixture.write(CLAUDE, fixture.text(CLAUDE).replacen("660", "660,", 1));
    fixture.write(".codex/hooks.json", format!("\u{feff}{}", fixture.text(".codex/hooks.json")));
    let report = finds(&fixture, &["not-wired", "unparsable-settings", "unparsable-settings"]);
    assert_has(&report, &["line 9: Trailing commas", "byte-order mark"]);
}

#[test]
fn wiring_twice_is_a_problem_only_if_it_counts_twice() {
    let fixture = wired("claude");
    fixture.succeed("install --harness claude --scope user");
    assert_has(&finds(&fixture, &[]), &["It counts once"]);
    fixture.write(CLAUDE_LOCAL, r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "tenter hook"}]}]}}"#);
    finds(&fixture, &["wired-twice"]);
}

#[test]
fn a_plugins_hooks_and_agents_are_found() {
    let fixture = wired("claude");
    let root = fixture.home.join(".claude/plugins/cache/tenter");
    fixture.write(root.join("hooks/hooks.json"), fixture.text(CLAUDE));
    edit(&fixture, root.join("hooks/hooks.json").to_str().unwrap(), |it| {
        before_tool(it)["command"] = "\"${CLAUDE_PLUGIN_ROOT}/run\"".into();
    });
    fixture.script(root.join("run"), "exec tenter hook");
    fixture.write(root.join("agents/fixer.md"), "");
    fixture.succeed("uninstall");
    fixture.user_config(&guard("a", "", "when.agents = \"^fixer$\""));
    let record = json!({ "version": 2, "plugins": { "tenter@market": [{ "scope": "user", "installPath": root }] } });
    fixture.write("../.claude/plugins/installed_plugins.json", record.to_string());
    finds(&fixture, &["unknown-agent", "not-wired"]);
    fixture.write(CLAUDE_USER, r#"{"enabledPlugins": {"tenter@market": true}}"#);
    assert_has(&finds(&fixture, &[]), &["hooks.json refused a forbidden call"]);
}

#[test]
fn a_repositorys_code_is_never_run() {
    for (command, environment, problems) in [
        ("./bin/tenter hook", json!({}), &["binary-not-found"][..]),
        ("\"$CLAUDE_PROJECT_DIR\"/bin/tenter hook", json!({}), &["not-run"]),
        ("tenter hook; bin/tenter", json!({}), &["not-run"]),
        ("tenter hook --wiring $(bin/tenter)", json!({}), &["not-run"]),
        ("tenter hook\nbin/tenter", json!({}), &["not-run"]),
        ("tenter hook --cache-dir bin", json!({}), &["not-run"]),
        ("bin/tenter-hook.sh", json!({}), &["not-run"]),
        ("tenter hook", json!({ "PATH": "bin" }), &["not-run"]),
        ("tenter hook --harness claude", json!({ "BASH_ENV": "bin/tenter", "ENV": "bin/tenter" }), &[]),
    ] {
        let fixture = wired("claude");
        ["bin/tenter", "bin/tenter-hook.sh"].iter().for_each(|path| fixture.script(path, ": > ran"));
        edit(&fixture, CLAUDE, |it| (before_tool(it)["command"], it["env"]) = (command.into(), environment));
        finds(&fixture, problems);
        assert!(!fixture.path("ran").exists(), "{command}");
    }
}

#[test]
fn codex_must_trust_the_folder_and_each_hook_as_it_is_now() {
    // The hashes are those that Codex 0.177.3 reports for these hooks.
    let hashes = [
        ("pre_tool_use", "96775fc7cf1fd6d95b09eea908e6055e3447ca69629a4296d23bcd96fdd4744e"),
        ("session_end", "0e00d6b8ab29703c997b3f48c74cdb60108435f5e8fe252b5e8ff4ca32238a60"),
        ("stop", "d7d8f86f8e475ac408b786eb3be1249e01d7f84ef8d814edad98190c0c225692"),
    ];
    let (fixture, hook) = (Fixture::new(), json!({ "type": "command", "command": "tenter hook" }));
    let with_status =
        json!({ "type": "command", "command": "tenter hook", "commandWindows": "a", "statusMessage": "x" });
    let hooks = json!({
        "PreToolUse": [{ "matcher": "Bash", "hooks": [with_status] }],
        "SessionEnd": [{ "hooks": [hook] }],
        "Stop": [{ "matcher": "", "hooks": [hook] }],
    });
    let file = fixture.write(".codex/hooks.json", json!({ "hooks": hooks }).to_string());
    let also_finds = |problems: &[&str]| finds(&fixture, &[&["matcher", "missing-events"], problems].concat());
    also_finds(&["untrusted-folder", "untrusted-hooks"]);

    let mut config = format!("[projects.'{}']\ntrust_level = 'trusted'\n", fixture.project.display());
    for (event, hash) in hashes {
        config += &format!("[hooks.state.'{}:{event}:0:0']\ntrusted_hash = 'sha256:{hash}'\n", file.display());
    }
    for (further, problems) in
        [("enabled = false", &["hooks-disabled"][..]), ("[features]\nhooks = false", &["hooks-disabled"]), ("", &[])]
    {
        fixture.write(CODEX_CONFIG, format!("{config}{further}"));
        also_finds(problems);
    }
    edit(&fixture, ".codex/hooks.json", |it| before_tool(it)["timeout"] = 60.into());
    assert_has(&also_finds(&["untrusted-hooks"]), &["new or changed: PreToolUse."]);
}

#[test]
fn gemini_must_trust_the_folder_and_have_hooks_on() {
    let fixture = wired("gemini");
    finds(&fixture, &["untrusted-folder"]);
    let [home, project] = [&fixture.home, &fixture.project].map(|path| path.to_str().unwrap());
    for (rules, problems) in [
        (json!({ home: "TRUST_FOLDER", project: "DO_NOT_TRUST" }), &["untrusted-folder"][..]),
        (json!({ format!("{project}-old"): "TRUST_FOLDER" }), &["untrusted-folder"]),
        (json!({ format!("{project}-old"): "TRUST_PARENT" }), &[]),
    ] {
        fixture.write("../.gemini/trustedFolders.json", rules.to_string());
        finds(&fixture, problems);
    }
    for switch in [json!({ "enabled": false }), json!({ "disabled": ["tenter"] })] {
        fixture.write("../.gemini/settings.json", json!({ "hooksConfig": switch }).to_string());
        finds(&fixture, &["hooks-disabled"]);
    }
    fixture.write("../.gemini/settings.json", "{}");
    fixture.write(".gemini/settings.json", fixture.text(".gemini/settings.json").replace("660000", "30"));
    assert_has(&finds(&fixture, &["timeout"]), &["0.03 s"]);
}

#[test]
fn hermes_must_have_consent_for_each_hook() {
    let fixture = wired("hermes");
    finds(&fixture, &["untrusted-hooks"]);
    let config = yaml_rust2::YamlLoader::load_from_str(&fixture.text("../.hermes/config.yaml")).unwrap();
    let approvals = config[0]["hooks"].as_hash().unwrap().iter();
    let approvals =
        approvals.map(|(event, hooks)| json!({ "event": event.as_str(), "command": hooks[0]["command"].as_str() }));
    let allowlist = json!({ "approvals": approvals.collect::<Vec<_>>() });
    fixture.write("../.hermes/shell-hooks-allowlist.json", allowlist.to_string());
    finds(&fixture, &[]);
    diagnose(fixture.on_path("doctor --json").env("HERMES_SAFE_MODE", "1"), &["hooks-disabled"]);

    let other = fixture.write("../profile/config.yaml", fixture.text("../.hermes/config.yaml"));
    diagnose(fixture.on_path("doctor --json").env("HERMES_HOME", other.parent().unwrap()), &["untrusted-hooks"]);
}

#[test]
fn a_worktree_or_a_subfolder_that_lacks_the_settings_is_named() {
    let fixture = wired("claude,codex");
    let worktree = fixture.worktree("../feature");
    diagnose(fixture.on_path("doctor --json").current_dir(&worktree), &["not-wired", "worktree", "worktree"]);
    let mut below = fixture.on_path("doctor --json --harness claude");
    assert_has(&diagnose(below.current_dir(fixture.folder("src")), &[]), &["started in this subfolder"]);

    fixture.succeed("uninstall");
    let run = Run::of(fixture.on_path("install --harness codex").current_dir(&worktree), "");
    assert_has(&run.exits(0).stderr, &["main checkout"]);
    diagnose(fixture.on_path("doctor --json --harness codex").current_dir(&worktree), &["worktree"]);
}

#[test]
fn guests_that_would_do_nothing_are_named() {
    let at_stop = |lines: &str| guard("a", "", &format!("settings.events = [\"stop\"]\n{lines}"));
    for (config, problems) in [
        ("[guests.careful]\nbogus = 1".to_owned(), &["broken-config"][..]),
        ("[guests.a]\nsource = \"gone.wasm\"".to_owned(), &["guest-fails", "not-passed"]),
        (at_stop("when.events = [\"prompt\"]"), &["event-never-sent"]),
        (at_stop("when.agents = \"^reveiwer$\""), &["unknown-agent"]),
        (at_stop("settings.agents = [\"main\", \"^plug:reviewer$\"]"), &["unknown-agent"]),
        (at_stop("settings.agents = [\"^reviewer$\", \"^writer$\", \"^Explore$\"]"), &[]),
        (guard("a", "", "settings.events = [\"task-completed\"]"), &["task-tools-off"]),
    ] {
        let fixture = wired("claude");
        fixture.write(".claude/agents/team/r.md", "\u{feff}---\r\ndescription: a: b\r\nname: \"reviewer\"\r\n---\r\n");
        fixture.write("../.claude/agents/writer.md", "");
        fixture.user_config(&config);
        finds(&fixture, problems);
    }
}

#[test]
fn task_events_need_claude_code_with_its_task_tools() {
    let fixture = wired("hermes");
    fixture.user_config(&guard("a", "", "settings.events = [\"task-completed\"]"));
    finds(&fixture, &["event-never-sent", "untrusted-hooks"]);
    fixture.write(CLAUDE, r#"{"env": {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}}"#);
    fixture.succeed("install --harness claude");
    assert_has(&finds(&fixture, &["untrusted-hooks"]), &["which Hermes never sends"]);
}

#[test]
fn a_project_that_is_held_back_is_named() {
    let fixture = wired("claude");
    fixture.project_config("[guests.careful]\nenabled = false\n");
    finds(&fixture, &["untrusted-project"]);
    fixture.trust();
    finds(&fixture, &[]);
}

#[test]
fn a_cache_that_cannot_be_written_is_named() {
    let fixture = Fixture::with_own_cache();
    fixture.user_config(&no_default_guards());
    fixture.succeed("install --harness claude");
    fixture.write(&fixture.cache, "a file");
    finds(&fixture, &["unwritable-cache"]);
}

#[test]
fn install_tells_of_each_problem_that_wiring_cannot_mend() {
    let cases = [
        ("[guests.tasks]".to_owned(), "{}", "claude", "task-tools-off"),
        (guard("a", "", "settings.events = ['task-completed']"), "{}", "gemini", "event-never-sent"),
        (guard("a", "", "when.agents = 'nobody'"), "{}", "claude", "unknown-agent"),
        (String::new(), r#"{"disableAllHooks": true}"#, "claude", "hooks-disabled"),
    ];
    for (config, settings, harness, check) in cases {
        let fixture = Fixture::new();
        fixture.user_config(&config);
        fixture.write(CLAUDE_LOCAL, settings);
        let said = fixture.succeed(&format!("install --harness {harness}")).stdout;
        let report = Run::of(&mut fixture.on_path("doctor --json"), "").json();
        let mut findings = report["findings"].as_array().unwrap().iter();
        let found = findings.find(|it| it["check"] == check).unwrap();
        assert_has(&said, &[found["message"].as_str().unwrap(), found["fix"].as_str().unwrap()]);
    }
}

#[test]
fn following_what_install_says_leaves_a_preset_with_no_problem() {
    let fixture = Fixture::new();
    fixture.succeed("init --preset verified-tasks");
    assert_has(&fixture.succeed("install --harness claude").stdout, &[r#"{"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}"#]);
    finds(&fixture, &["task-tools-off"]);
    edit(&fixture, CLAUDE, |settings| settings["env"] = json!({ "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1" }));
    let again = fixture.succeed("install --harness claude").stdout;
    assert_has(&again, &["Left for you to do:\n  - Restart"]);
    finds(&fixture, &[]);
}

#[test]
fn add_tells_when_the_new_guest_would_never_run() {
    let fixture = Fixture::new();
    fixture.succeed("install --harness claude");
    assert_eq!(fixture.succeed("add rules").stderr, "");
    assert_has(&fixture.succeed("add tasks").stderr, &[r#"{"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}"#]);
    assert_has(&fixture.succeed("add rules --set when.agents=nobody").stderr, &["`nobody` matches no known agent"]);
}
