//! `install --scope managed`. No test here changes the machine's own settings.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{Fixture, Run, assert_has, files_under, payload};

/// Each harness, its event before a tool, and a file that an administrator already has.
const HARNESSES: [(&str, &str, &str); 3] = [
    ("claude", "PreToolUse", "{\n  \"model\": \"theirs\"\n}\n"),
    ("gemini", "BeforeTool", "{\n  // Theirs.\n  \"model\": \"theirs\"\n}\n"),
    (
        "codex",
        "PreToolUse",
        "# Theirs.\nmodel = 'theirs'\n\n[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = 'command'\ncommand = 'other'\n",
    ),
];

fn parse(harness: &str, text: &str) -> Value {
    if harness == "codex" { toml::from_str(text).unwrap() } else { serde_json::from_str(text).unwrap() }
}

#[test]
fn it_is_printed_and_not_written() {
    let fixture = Fixture::new();
    for (harness, event, _) in HARNESSES {
        let run = fixture.succeed(&format!("install --scope managed --harness {harness}"));
        assert!(parse(harness, &run.stdout)["hooks"][event].is_array());
        assert_has(&run.stderr, &["--write", "system folder"]);
    }
    assert!(files_under(&fixture.home.join(".local")).is_empty());
}

/// Only Gemini CLI lets a variable move its system's file.
#[test]
fn write_changes_the_file_that_the_harness_reads() {
    let (fixture, (harness, _, theirs)) = (Fixture::new(), HARNESSES[1]);
    let system = fixture.write("../system/settings.json", theirs);
    let run = |args: &str, input: String| {
        Run::of(fixture.on_path(args).env("GEMINI_CLI_SYSTEM_SETTINGS_PATH", &system), input)
    };
    let managed = |verb: &str| run(&format!("{verb} --scope managed --harness {harness}"), String::new());
    let printed = managed("install");
    // Checked before anything is written, so that a fault cannot reach the real file.
    assert_has(&printed.exits(0).stderr, &[&format!("--write saves this as {}", system.display())]);
    assert_eq!(fixture.text(&system), theirs);
    managed("install --write").exits(0);
    assert_eq!(fixture.text(&system), printed.stdout);
    // Gemini CLI wants the file and every folder above it to be root's alone.
    fs::set_permissions(system.parent().unwrap(), std::os::unix::fs::PermissionsExt::from_mode(0o775)).unwrap();
    let report = run("doctor", String::new()).stdout;
    assert_has(&report, &["system/settings.json refused a forbidden call", "Gemini CLI skips"]);
    run("hook", payload::write(system.to_str().unwrap(), "").to_string()).envelope().because("[tamper.wiring]");
    assert_has(&managed("uninstall").exits(0).stderr, &["Nothing was changed"]);
    assert_eq!(fixture.text(&system), printed.stdout);
    managed("uninstall --write").exits(0);
    assert_eq!(fixture.text(&system), theirs);
}

#[test]
fn a_file_saved_on_windows_keeps_its_line_endings() {
    for (harness, _, theirs) in HARNESSES {
        let fixture = Fixture::new();
        fixture.write("out", theirs.replace('\n', "\r\n"));
        fixture.succeed(&format!("install --scope managed --harness {harness} --output out"));
        let wired = fixture.text("out");
        assert!(wired.contains("--wiring") && !wired.replace("\r\n", "").contains('\n'), "{wired:?}");
    }
}

#[test]
fn it_names_the_binary_and_nobodys_folders_and_fails_closed() {
    for (harness, event, _) in HARNESSES {
        let fixture = Fixture::new();
        fixture.succeed(&format!("install --scope managed --harness {harness} --output out"));
        let settings = parse(harness, &fixture.text("out"));
        let command = settings["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap();
        assert!(command.starts_with(&format!("'{}' hook", fixture.binary().display())) && !command.contains("-dir"));
        let call = || {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", command]).current_dir(&fixture.project).env_clear();
            shell.env("HOME", &fixture.home).env("XDG_CACHE_HOME", &fixture.cache);
            let name = if harness == "gemini" { "run_shell_command" } else { "Bash" };
            let fields = serde_json::json!({ "hook_event_name": event, "tool_name": name });
            Run::of(&mut shell, payload::with(payload::shell("cat .env"), fields).to_string())
        };
        call().envelope().is("deny").because("[secrets.");
        fs::remove_file(fixture.binary()).unwrap();
        assert_has(&call().exits(2).stderr, &["managed settings"]);
    }
}

#[test]
fn the_administrators_own_settings_stay() {
    for (harness, _, theirs) in HARNESSES {
        let fixture = Fixture::new();
        let run = |verb| fixture.succeed(&format!("{verb} --scope managed --harness {harness} --output out")).stdout;
        fixture.write("out", theirs);
        run("install");
        assert_has(&run("install"), &["already wired"]);
        run("uninstall");
        assert_eq!(fixture.text("out"), theirs);

        run("install");
        fixture.write("out", fixture.text("out").replace("theirs", "changed"));
        run("uninstall");
        let rest = fixture.text("out");
        assert!(rest.contains("changed") && !rest.contains("--wiring"), "{rest}");
        assert_eq!(rest.contains("'other'"), harness == "codex");
    }
}

#[test]
fn what_cannot_be_done_is_refused() {
    let fixture = Fixture::new();
    let cases = [
        ("install --scope managed --harness hermes", "Hermes has no managed scope"),
        ("install --scope managed --harness claude,codex --output out", "one agent"),
        ("install --scope user --harness claude --output out", "--scope managed"),
    ];
    for (command, message) in cases {
        assert_has(&Run::of(&mut fixture.on_path(command), "").exits(2).stderr, &[message]);
    }
    assert!(!fixture.path("out").exists());
}
