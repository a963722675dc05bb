//! `tenter install` and `tenter uninstall`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};
use yaml_rust2::{Yaml, YamlLoader};

use crate::support::{Fixture, Run, assert_has, files_under, payload};

const ALL: &str = "--harness claude,codex,gemini,hermes";
const CLAUDE: &str = ".claude/settings.json";
const CODEX: &str = ".codex/hooks.json";
const GEMINI: &str = ".gemini/settings.json";
const HERMES: &str = "../.hermes/config.yaml";
/// Each harness that has a shell, with its file and its event before a tool.
const SHELLED: [(&str, &str, &str); 3] =
    [("claude", CLAUDE, "PreToolUse"), ("codex", CODEX, "PreToolUse"), ("gemini", GEMINI, "BeforeTool")];

/// Files as people keep them. `theirs` marks a hook that must survive.
const KEPT: &[(&str, &str, &str)] = &[
    ("claude", CLAUDE, ""),
    ("claude", CLAUDE, "{}"),
    ("claude", CLAUDE, "{\"hooks\": {}}\n"),
    ("claude", CLAUDE, "{\"model\":\"é\\u00e9\",\"n\":1.50,\"hooks\":{\"Stop\":[]}}"),
    ("claude", CLAUDE, "\u{feff}{\r\n\t\"model\": \"opus\"\r\n}\r\n"),
    ("claude", CLAUDE, r#"{"model": "\ufffd cut \uD83D", "hooks": {"Stop": []}, "z": "\ude00"}"#),
    ("codex", CODEX, r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "theirs"}]}]}}"#),
    ("codex", CODEX, r#"{"hooks": {"Stop": [{"hooks": [{"command": "theirs && tenter hook --wiring x"}]}]}}"#),
    ("gemini", GEMINI, "// mine\n{\n  /* dark */ \"theme\": \"x\" // last\n}\n"),
    ("hermes", HERMES, ""),
    ("hermes", HERMES, "# only a comment"),
    ("hermes", HERMES, "---\nmodel: é # mine\nprompt: |\n  hooks:\n  é text\n"),
    ("hermes", HERMES, "\u{feff}model: x\r\nhooks:\r\n  pre_tool_call:\r\n    - command: theirs\r\n"),
    ("hermes", HERMES, "hooks:\nmodel: x\n"),
    ("hermes", HERMES, "hooks: # none yet"),
    ("hermes", HERMES, "hooks: null\nmodel: x\n"),
    ("hermes", HERMES, "hooks: {}  # none\nmodel: x\n"),
    ("hermes", HERMES, "hooks: {pre_tool_call: [{command: \"theirs é\"}], pre_verify: []}\n"),
    (
        "hermes",
        HERMES,
        "hooks:\n    # why\n    pre_tool_call:\n    - command: theirs\n      timeout: 5\n    pre_verify:\nz: 1\n",
    ),
    ("hermes", HERMES, "hooks:\n  pre_tool_call:\n  - {command: theirs}\n  pre_verify: ~\n  output_spill: {max: 1}\n"),
    ("hermes", HERMES, "hooks:\n  pre_tool_call: [\n    {command: theirs},\n  ]\n"),
    ("hermes", HERMES, "a: &shared {command: theirs}\n\"hooks\":\n  pre_tool_call:\n    - *shared\n"),
    ("hermes", HERMES, "{\"model\": \"x\"}\n"),
];

fn yaml(text: &str) -> Yaml {
    YamlLoader::load_from_str(text.trim_start_matches('\u{feff}')).unwrap().remove(0)
}

fn hook(fixture: &Fixture, file: &str, event: &str) -> Value {
    fixture.settings(file)["hooks"][event][0]["hooks"][0].clone()
}

/// Runs a wired command as a harness does, once the agent has moved to a subfolder.
fn fire(fixture: &Fixture, hook: &Value, payload: &Value) -> Run {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", hook["command"].as_str().unwrap()]).current_dir(fixture.folder("src/deep")).env_clear();
    shell.env("PATH", fixture.search_path()).env("HOME", &fixture.home).env("XDG_CACHE_HOME", &fixture.cache);
    Run::of(&mut shell, payload.to_string())
}

fn is_within(inner: &str, outer: &str) -> bool {
    let mut rest = outer.chars();
    inner.chars().all(|character| rest.any(|other| other == character))
}

#[test]
fn installing_only_adds_and_uninstalling_gives_the_same_bytes_back() {
    for (harness, file, original) in KEPT {
        let fixture = Fixture::new();
        fixture.write(file, original);
        fixture.succeed(&format!("install --harness {harness}"));
        let wired = fixture.text(file);
        let replaced_null = original.replace("null", "").replace('~', "");
        assert!(is_within(&replaced_null, &wired), "{original:?} became {wired}");
        assert_eq!(wired.starts_with('\u{feff}'), original.starts_with('\u{feff}'));
        assert!(!original.contains('\r') || !wired.replace("\r\n", "").contains('\n'), "{wired:?}");
        if *harness == "hermes" {
            let hooks = &yaml(&wired)["hooks"]["pre_tool_call"];
            assert_has(hooks[0]["command"].as_str().unwrap(), &["hook --harness hermes --wiring user"]);
            assert_eq!(hooks[0]["fail_closed"].as_bool(), Some(true));
            assert_eq!(hooks.as_vec().unwrap().len(), 1 + original.matches("theirs").count(), "{wired}");
        }
        assert_has(&fixture.succeed(&format!("install --harness {harness}")).stdout, &["already wired"]);
        assert_eq!(fixture.text(file), wired);
        fixture.succeed("uninstall");
        assert_eq!(fixture.text(file), *original);
    }
}

#[test]
fn uninstalling_after_an_edit_or_on_another_machine_keeps_the_rest() {
    for (harness, file, original) in KEPT {
        let fixture = Fixture::new();
        fixture.write(file, original);
        fixture.succeed(&format!("install --harness {harness}"));
        fs::remove_dir_all(fixture.home.join(".local/state")).unwrap();
        fixture.succeed("uninstall");
        let left = fs::read_to_string(fixture.path(file)).unwrap_or_default();
        assert!(!left.contains("--harness"), "{left}");
        for part in ["theirs", "model", "mine", "# why", "dark", "output_spill", "z: 1", "\u{feff}"] {
            assert_eq!(left.contains(part), original.contains(part), "{part:?}: {original:?} became {left:?}");
        }
    }
    let fixture = Fixture::new();
    fixture.succeed("install --harness claude");
    fixture.write(CLAUDE, fixture.text(CLAUDE).replacen('{', "{\n  \"model\": \"opus\",", 1));
    fixture.succeed("uninstall");
    assert_eq!(fixture.text(CLAUDE), "{\n  \"model\": \"opus\"\n}\n");
}

#[test]
fn hooks_that_hermes_has_written_out_again_are_still_known() {
    let fixture = Fixture::new();
    let theirs = "  - command: theirs\n";
    let ours = "  - command: '''/old place/tenter'' hook --harness hermes\n      --wiring user'\n    timeout: 30\n";
    fixture.write(HERMES, format!("hooks:\n  pre_tool_call:\n{theirs}{ours}  pre_verify:\n{ours}z: 1\n"));
    fixture.succeed("install --harness hermes");
    assert!(!fixture.text(HERMES).contains("old place"));
    fixture.succeed("uninstall");
    assert_eq!(fixture.text(HERMES), format!("hooks:\n  pre_tool_call:\n{theirs}z: 1\n"));
}

#[test]
fn what_was_not_there_is_not_left_behind() {
    let fixture = Fixture::new();
    assert_has(&fixture.succeed(&format!("install {ALL}")).stdout, &["Hermes has only user scope", "Start `codex`"]);
    let made = [CLAUDE, CODEX, GEMINI, HERMES].map(|file| fixture.path(file));
    // Nothing but the settings and the commands: consent is the user's to give.
    for file in &made {
        let folder = file.parent().unwrap();
        let mut files = files_under(folder);
        files.retain(|it| !["commands", "skills"].iter().any(|name| it.starts_with(folder.join(name))));
        assert_eq!(files, std::slice::from_ref(file));
    }
    fixture.succeed("uninstall");
    assert!(made.iter().all(|file| !file.parent().unwrap().exists()));
}

#[test]
fn a_file_that_cannot_be_edited_is_named_and_no_file_is_written() {
    let deep = format!("a: {}", "[".repeat(200));
    for (file, text, cause) in [
        (GEMINI, "{\n  \"a\": 1,\n}", "line 2: Trailing commas"),
        (CODEX, "{\n// mine\n}", "line 2: Comments"),
        (CODEX, "[]", "top level"),
        (CODEX, r#"{"hooks": []}"#, "`hooks` is not an object"),
        (CODEX, r#"{"hooks": {"Stop": 1}}"#, "`hooks.Stop` is not a list"),
        (CODEX, r#"{"hooks": {}, "hooks": {}}"#, "repeated key"),
        (CODEX, &"{\"a\":".repeat(100_000), "depth"),
        (HERMES, "a: 1\nb: c: d\n", "line 2"),
        (HERMES, "hooks: off\n", "`hooks` is not a mapping"),
        (HERMES, "a: 1\n---\nb: 2\n", "more than one"),
        (HERMES, "a: 1\rb: 2\r", "carriage return"),
        (HERMES, "a: 1\r\nb: 2\rhooks: {}\n", "carriage return"),
        (HERMES, &deep, "nested"),
    ] {
        let fixture = Fixture::new();
        fixture.write(file, text);
        let run = Run::of(&mut fixture.on_path(&format!("install {ALL}")), "");
        assert_has(&run.exits(2).stderr, &[file.trim_start_matches("../"), cause]);
        assert_eq!(fixture.text(file), text);
        assert!(!fixture.path(CLAUDE).exists());
    }
}

#[test]
fn an_older_hook_is_replaced_where_it_stands() {
    let fixture = Fixture::new();
    let (old, theirs) = (json!({ "command": "/opt/tenter hook" }), json!({ "command": "theirs" }));
    let hooks = json!({
        "PreToolUse": [{ "hooks": [theirs] }, { "matcher": "Bash", "hooks": [old] }, { "hooks": [theirs] }],
        "PostToolUse": [{ "matcher": "Bash", "hooks": [theirs, old] }],
        "Stop": [{ "hooks": [old, theirs] }, { "hooks": [old] }],
        "Retired": [{ "hooks": [old] }],
    });
    fixture.write(CODEX, json!({ "hooks": hooks }).to_string());
    fixture.succeed("install --harness codex");
    let (new, hooks) = (hook(&fixture, CODEX, "PreCompact"), &fixture.settings(CODEX)["hooks"]);
    assert_eq!(hooks["PreToolUse"], json!([{ "hooks": [theirs] }, { "hooks": [new] }, { "hooks": [theirs] }]));
    assert_eq!(hooks["PostToolUse"], json!([{ "matcher": "Bash", "hooks": [theirs] }, { "hooks": [new] }]));
    assert_eq!(hooks["Stop"], json!([{ "hooks": [new, theirs] }]));
    assert_eq!(hooks.get("Retired"), None);
}

#[test]
fn a_link_stays_a_link_and_its_file_keeps_its_mode() {
    let fixture = Fixture::new();
    let real = fixture.write("../dotfiles/claude.json", "{}\n");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    fixture.link("../.claude/settings.json", &real);
    for (command, is_wired) in [("install", true), ("uninstall", false)] {
        fixture.succeed(&format!("{command} --harness claude --scope user"));
        assert!(fixture.path("../.claude/settings.json").is_symlink());
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fixture.text(&real).contains("--wiring user"), is_wired);
    }
}

#[test]
fn a_dry_run_prints_a_diff_and_writes_nothing() {
    let fixture = Fixture::with_own_cache();
    fixture.write(CLAUDE, "{\n  \"model\": \"opus\"\n}\n");
    fixture.search_path();
    let before = files_under(&fixture.home);
    let run = fixture.succeed(&format!("install {ALL} --dry-run"));
    assert_has(&run.stdout, &["-  \"model\": \"opus\"\n", "+  \"hooks\": {", "--- /dev/null", "+hooks:"]);
    assert_eq!(files_under(&fixture.home), before);
    assert!(!fixture.text(CLAUDE).contains("hooks"));
}

#[test]
fn project_wiring_guards_from_any_folder_and_spares_a_teammate_without_tenter() {
    for (harness, file, before_tool) in SHELLED {
        let fixture = Fixture::new();
        fixture.succeed(&format!("install --harness {harness}"));
        let wired = hook(&fixture, file, before_tool);
        assert_eq!(wired["timeout"], if harness == "gemini" { 660_000 } else { 660 });
        assert_has(wired["command"].as_str().unwrap(), &["; exec tenter hook"]);
        assert!(!fixture.text(file).replace("/dev/null", "").contains('/'));
        assert_has(&fire(&fixture, &wired, &json!({ "hook_event_name": before_tool })).stdout, &["names no tool"]);

        fs::remove_file(fixture.binary()).unwrap();
        for event in fixture.settings(file)["hooks"].as_object().unwrap().keys() {
            let run = fire(&fixture, &hook(&fixture, file, event), &json!({}));
            if event == "SessionStart" {
                run.envelope().tells_user("not on your PATH");
            } else {
                assert_eq!((run.code, &*run.stdout, &*run.stderr), (Some(0), "", ""));
            }
        }
        assert_has(&fixture.succeed(&format!("install --harness {harness}")).stderr, &["not on PATH"]);
    }
}

#[test]
fn user_wiring_fails_closed_before_a_tool_and_nowhere_else() {
    for (harness, file, _) in SHELLED {
        let (fixture, file) = (Fixture::new(), format!("../{file}"));
        fixture.succeed(&format!("install --harness {harness} --scope user"));
        fs::remove_file(fixture.binary()).unwrap();
        for event in fixture.settings(&file)["hooks"].as_object().unwrap().keys() {
            let is_before_tool =
                ["PreToolUse", "PreSkillShellCommand", "PermissionRequest", "BeforeTool"].contains(&event.as_str());
            let wired = hook(&fixture, &file, event);
            assert_eq!(wired["onFailure"] == "block", is_before_tool && harness == "claude");
            let run = fire(&fixture, &wired, &json!({}));
            assert_eq!(run.exits(if is_before_tool { 2 } else { 0 }).stderr.contains("could not run"), is_before_tool);
        }
    }
}

#[test]
fn user_wiring_names_its_folders_whatever_is_in_their_names() {
    let fixture = Fixture::new();
    let config = fixture.home.join("it's $HOME & `x`; \"é\"");
    fixture.config(config.join("config.toml"), "[guests.careful]\noverride.force-push = \"deny\"\n");
    let mut install = fixture.on_path("install --harness claude,hermes --scope user --config-dir");
    Run::of(install.arg(&config), "").exits(0);
    let wired = hook(&fixture, "../.claude/settings.json", "PreToolUse");
    fire(&fixture, &wired, &payload::shell("git push --force origin main")).envelope().is("deny");
    // Gemini CLI and Hermes would expand it.
    assert!(!wired.to_string().contains("$HOME"));
    let words = shlex::split(yaml(&fixture.text(HERMES))["hooks"]["pre_tool_call"][0]["command"].as_str().unwrap());
    assert!(words.unwrap().contains(&config.to_str().unwrap().to_owned()));
}

#[test]
fn variables_move_the_users_settings() {
    let fixture = Fixture::new();
    let moved = [
        ("CLAUDE_CONFIG_DIR", "settings.json"),
        ("CODEX_HOME", "hooks.json"),
        ("GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("HERMES_HOME", "config.yaml"),
    ];
    let mut install = fixture.on_path(&format!("install {ALL} --scope user"));
    Run::of(install.envs(moved.map(|(name, _)| (name, fixture.home.join(name)))), "").exits(0);
    for (name, file) in moved {
        assert_has(&fixture.text(fixture.home.join(name).join(file)), &["--wiring user"]);
    }
}

#[test]
fn it_wires_the_agents_that_it_finds_at_the_projects_root() {
    let fixture = Fixture::new();
    assert_has(&Run::of(&mut fixture.on_path("install"), "").exits(2).stderr, &["found no agent"]);
    fixture.folder("../.gemini");
    fixture.link("../bin/codex", fixture.binary());
    Run::of(fixture.on_path("install").current_dir(fixture.folder("src")), "").exits(0);
    assert_eq!([CLAUDE, CODEX, GEMINI, HERMES].map(|file| fixture.path(file).exists()), [false, true, true, false]);

    let run = Run::of(&mut fixture.on_path("install --harness hermes --scope project"), "");
    assert_has(&run.exits(2).stderr, &["no project scope"]);
    let run = Run::of(fixture.on_path("install").current_dir(&fixture.home), "");
    assert_has(&run.exits(2).stderr, &["your user settings"]);
}

#[test]
fn it_warms_the_cache() {
    let fixture = Fixture::with_own_cache();
    fixture.user_config(&(crate::support::no_default_guards() + &crate::support::guard("mine", "{}", "")));
    assert_has(&fixture.succeed("install --harness claude").stdout, &["Guests ready: mine"]);
    let warmed = files_under(&fixture.cache);
    fixture.shell("ls");
    assert_eq!(files_under(&fixture.cache), warmed);
}
