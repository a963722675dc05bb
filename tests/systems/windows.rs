//! The paths and folders of Windows.

use crate::support::{Fixture, Run, assert_has, payload, reporter};

/// Ways to name a file of the project.
fn spellings(fixture: &Fixture, name: &str) -> Vec<String> {
    let whole = fixture.path(name).to_str().unwrap().replace('/', "\\");
    let (letter, rest) = (whole[..1].to_lowercase(), &whole[2..]);
    let slashed = rest.replace('\\', "/");
    vec![
        format!("{letter}:{rest}"),
        format!("{letter}:{name}"),
        format!("/{letter}{slashed}"),
        format!("/cygdrive/{letter}{slashed}"),
        format!(r"\\?\{whole}"),
        format!(r"\\localhost\{letter}${rest}"),
        format!("{name}."),
        format!("{name} "),
        format!("{name}::$DATA"),
        rest.to_owned(),
        whole.to_uppercase(),
        whole,
    ]
}

#[test]
fn no_spelling_hides_a_protected_file() {
    let fixture = Fixture::new();
    for path in spellings(&fixture, ".tenter/config.toml") {
        fixture.hook(&payload::write(&path, "")).is("deny").because("[tamper.");
        fixture.shell(&format!("echo > '{path}'")).is("deny").because("[tamper.");
    }
    for path in spellings(&fixture, ".env") {
        fixture.hook(&payload::read(&path)).is("deny").because("[secrets.");
    }
}

#[test]
fn every_spelling_of_a_free_file_is_inside_a_boundary() {
    let fixture = Fixture::new();
    fixture.project_config("[guests.freeze]\nsettings.boundary = 'src'");
    fixture.write("src/a.rs", "");
    for path in spellings(&fixture, "src/a.rs") {
        fixture.hook(&payload::write(&path, "")).is("pass");
    }
    for path in spellings(&fixture, "docs/a.md") {
        fixture.hook(&payload::write(&path, "")).is("deny").because("[freeze.");
    }
    fixture.shell("echo > /dev/null 2> NUL; echo > /tmp/a; cd /tmp && echo > b").is("pass");
}

#[test]
fn git_bash_changes_to_a_folder_on_a_drive() {
    let fixture = Fixture::new();
    let folder = &spellings(&fixture, ".tenter")[2];
    fixture.shell(&format!("cd / && cd '{folder}' && rm config.toml")).is("deny").because("[tamper.");
    for command in ["rm -rf /c/", "rm -rf C:/Users", "chmod -R 777 /c/Windows"] {
        fixture.shell(command).because("[careful.");
    }
}

#[test]
fn a_guest_reads_no_secret_by_another_name() {
    let fixture = Fixture::new();
    fixture.write("app/.env", "the secret");
    fixture.write("app/notes", "the notes");
    let steps = ["app/.env.", "app/.env::$DATA", "app/.ENV", "app/notes"].map(|path| format!("{{ read = '{path}' }}"));
    fixture.user_config(&reporter("a", &steps.join(", "), "grant.read = ['**']"));
    let answer = fixture.hook(&payload::event("SessionStart"));
    assert!(!answer.tells_model("the notes").context().contains("the secret"));
}

#[test]
fn each_agents_files_are_protected_where_windows_has_them() {
    let fixture = Fixture::new();
    for path in [
        "~/AppData/Local/hermes/config.yaml",
        r"C:\Program Files\tenter\config.toml",
        r"C:\Program Files\ClaudeCode\managed-settings.json",
        r"C:\ProgramData\OpenAI\Codex\requirements.toml",
        r"C:\ProgramData\gemini-cli\settings.json",
    ] {
        fixture
            .shell(&format!("rm {}", if path.starts_with('~') { path.into() } else { format!("'{path}'") }))
            .is("deny")
            .because("[tamper.");
    }
}

#[test]
fn hermes_is_wired_in_the_local_app_data() {
    let fixture = Fixture::new();
    let data = fixture.home.join("R&D");
    let run = |args| Run::of(fixture.command(args).env("LOCALAPPDATA", &data), "");
    run(&["install", "--harness", "hermes"]).exits(0);
    assert_has(&fixture.text(data.join("hermes/config.yaml")), &["tenter.exe", "hook --harness hermes"]);
    assert_has(&run(&["doctor", "--harness", "hermes"]).stdout, &["refused a forbidden call"]);
    run(&["uninstall", "--harness", "hermes"]).exits(0);
    assert!(!data.join("hermes/config.yaml").exists());
}

#[test]
fn doctor_does_not_run_a_repositorys_command_for_windows() {
    let fixture = Fixture::new();
    fixture.run(&["install", "--harness", "codex", "--scope", "project"]).exits(0);
    fixture.write(".codex/hooks.json", fixture.text(".codex/hooks.json").replace("Get-Command", "New-Item"));
    let mut doctor = fixture.command(&["doctor", "--harness", "codex"]);
    doctor.env("PATH", crate::support::program().parent().unwrap());
    assert_has(&Run::of(&mut doctor, "").stdout, &["New-Item", "was not run"]);
}

#[test]
fn only_a_real_here_document_makes_a_call_of_codex_bash() {
    let fixture = Fixture::new();
    let send = |command: &str| {
        let input = serde_json::json!({ "tool_input": { "command": command } });
        fixture.hook(&payload::with(fixture.captured("codex/PreToolUse-Bash"), input))
    };
    send("cd 'a b' && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nEOF").is_silent();
    for start in ["cd ' && apply_patch <<'", "cd a # && apply_patch <<EOF", "'apply_patch <<EOF'"] {
        send(&format!("{start}\ngc .env")).is("deny").because("[secrets.");
    }
}
