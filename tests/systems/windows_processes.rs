//! Actions on Windows. Their program is tenter's own binary, since every machine that runs these tests has it.

use serde_json::json;

use crate::support::{Fixture, payload, program};

fn with_action(arguments: &str, more: &str) -> Fixture {
    let (fixture, program) = (Fixture::new(), program().display().to_string());
    fixture.user_config(&format!("[actions.a]\nrun = ['{program}', {arguments}]\n{more}"));
    // Before the trust, since wine gives the time of a folder's last change as that of its making.
    fixture.write("Src/A.RS", "");
    fixture.trust();
    fixture
}

#[test]
fn an_action_in_the_background_does_not_hold_the_hooks_pipes() {
    let fixture = with_action("'log', '--follow'", "when.events = 'stop'\nbackground = true\ntimeout = '20s'");
    // This returns when all have closed the pipes, and the supervisor writes its line before it ends.
    fixture.hook(&payload::event("Stop")).is_silent();
    let runs = || fixture.logged(&["--event", "action"]);
    assert!(runs().is_empty());
    let has_ended =
        (0..120).inspect(|_| std::thread::sleep(std::time::Duration::from_secs(1))).any(|_| !runs().is_empty());
    assert!(has_ended);
    assert_eq!(runs()[0]["action"]["result"], "timed-out");
    // Windows removes no folder that a running program is in.
    std::fs::remove_dir_all(&fixture.project).unwrap();
}

#[test]
fn an_actions_paths_take_any_case_and_its_files_have_slashes() {
    let fixture = with_action("'{files}'", "when = { events = 'post-tool', paths = 'src/*.rs' }");
    let done = json!({ "hook_event_name": "PostToolUse", "tool_response": {} });
    let answer = fixture.hook(&payload::with(payload::write(r"Src\A.RS", ""), done));
    assert!(answer.json.to_string().contains("unrecognized subcommand 'Src/A.RS'"), "{}", answer.json);
}

#[test]
fn shell_text_with_no_shell_says_what_to_install() {
    let fixture = Fixture::new();
    fixture.user_config("[actions.a]\nwhen.events = 'stop'\nrun = 'true'");
    fixture.trust();
    let said = fixture.hook(&payload::event("Stop")).json.to_string();
    let has_git = std::path::Path::new(r"C:\Program Files\Git\bin\sh.exe").exists();
    assert_eq!(said.contains("Git for Windows"), !has_git, "{said}");
}
