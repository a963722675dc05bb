//! Payloads that are broken, strange or huge. `configuration`, `failures` and `cache` have the other bad input.

use serde_json::{Value, json};

use crate::support::{Fixture, assert_has, payload, reporter};

#[test]
fn an_unreadable_tool_call_denies_with_the_cause() {
    let deep = format!(r#"{{"hook_event_name":"PreToolUse","tool_input":{}"#, "[".repeat(10_000));
    let far = payload::with(payload::shell("ls"), json!({ "cwd": "/a".repeat(100_000) })).to_string();
    let cases: [(&[u8], _); 12] = [
        (b"", "it is empty"),
        (b" \r\n", "it is empty"),
        (b"hello", "not valid JSON"),
        (b"\xff\xfe{\0}\0", "not valid JSON"),
        (b"{} {}", "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b"{}", "names no event"),
        (br#"{"hook_event_name":"PreToolUse"}"#, "names no tool"),
        (br#"{"tool_name":"Bash","tool_input":{"command":["rm"]}}"#, "no text in `command`"),
        (br#"{"tool_name":"Write","tool_input":"a.txt"}"#, "no text in `file_path`"),
        (deep.as_bytes(), "recursion limit"),
        (far.as_bytes(), "longer than 8192 bytes"),
    ];
    let fixture = Fixture::new();
    for (input, cause) in cases {
        fixture.pipe(&["hook"], input).envelope().is("deny").because(cause).because("`tenter doctor`");
    }
}

#[test]
fn a_tool_call_that_is_cut_off_anywhere_denies() {
    let fixture = Fixture::new();
    let whole = fixture.captured("claude/PreToolUse-Bash").to_string();
    for end in (1..whole.len()).step_by(13) {
        fixture.pipe(&["hook"], &whole.as_bytes()[..end]).envelope().is("deny").because("cut off");
    }
}

#[test]
fn an_unreadable_stop_or_prompt_goes_ahead_and_the_user_is_told() {
    let fixture = Fixture::new();
    for name in ["Stop", "SubagentStop", "UserPromptSubmit", "PostToolUse-Bash"] {
        let whole = fixture.captured(&format!("claude/{name}")).to_string();
        fixture.pipe(&["hook"], &whole[..whole.len() - 1]).envelope().is("pass").tells_user("cut off");
    }
    fixture.pipe(&["hook", "stop"], "hello").envelope().is("pass").tells_user("not valid JSON");
}

#[test]
fn a_hook_that_is_wired_wrongly_denies_calls_and_traps_nobody() {
    let fixture = Fixture::new();
    for (args, cause) in [(["hook", "--harnes"], "--harnes"), (["hook", "pre-tol"], "pre-tol")] {
        let answer = fixture.pipe(&args, payload::shell("ls").to_string()).envelope();
        answer.is("deny").because(cause).because("`tenter install`");
        for payload in [payload::event("Stop"), payload::prompt("hello")] {
            fixture.pipe(&args, payload.to_string()).envelope().is("pass").tells_user(cause);
        }
        assert_has(&fixture.run(&args).exits(2).stderr, &[cause]);
    }
}

#[cfg(unix)]
#[test]
fn input_that_cannot_be_read_names_a_command_that_finds_the_cause() {
    let fixture = Fixture::new();
    let output = fixture.command(&["hook"]).stdin(std::fs::File::open(&fixture.project).unwrap()).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), &["\"deny\"", "directory", "`tenter doctor`"]);
}

#[cfg(unix)]
#[test]
fn a_late_payload_on_a_non_blocking_input_is_waited_for() {
    use std::io::Write;
    use std::os::fd::OwnedFd;
    use std::os::unix::net::UnixStream;
    use std::process::Stdio;

    let fixture = Fixture::new();
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let hook = fixture.command(&["hook"]).stdin(OwnedFd::from(theirs)).stdout(Stdio::piped()).spawn().unwrap();
    let call = payload::shell("cat .env").to_string();
    for part in call.as_bytes().chunks(call.len() / 2) {
        std::thread::sleep(std::time::Duration::from_millis(300));
        ours.write_all(part).unwrap();
    }
    drop(ours);
    assert_has(&String::from_utf8_lossy(&hook.wait_with_output().unwrap().stdout), &["[secrets."]);
}

#[test]
fn unknown_events_fields_and_values_are_no_fault() {
    let fixture = Fixture::new();
    fixture.hook(&payload::event("SomethingNew")).is_silent();
    fixture.hook(&payload::tool("NewTool", json!([1, 2]))).is_silent();
    let odd =
        json!({ "new": [{}], "permission_mode": "new", "session_id": 7, "cwd": null, "agent_id": [], "agent_type": 1 });
    fixture.hook(&payload::with(payload::shell("ls"), odd.clone())).is_silent();
    fixture.hook(&payload::with(payload::shell("git reset --hard"), odd)).is("ask").because("[careful.");
}

#[test]
fn a_payload_is_read_however_it_was_saved() {
    let fixture = Fixture::new();
    let saved = format!("\u{feff}{:#}\n\n", payload::shell("git reset --hard # NOTE")).replace('\n', "\r\n");
    let (before, after) = saved.split_once("NOTE").unwrap();
    let notes: [&[u8]; 4] = [b"", b"caf\xe9", br"\u0000", br"\ud83d\ude00"];
    for note in notes {
        let input = [before.as_bytes(), note, after.as_bytes()].concat();
        fixture.pipe(&["hook"], input).envelope().is("ask").because("[careful.");
    }
}

#[test]
fn half_a_surrogate_pair_is_judged_like_any_other_text() {
    let fixture = Fixture::new();
    let with_half = |payload: Value, half| payload.to_string().replace("HALF", half);
    for (half, seen) in [(r"\ud83d", "\u{fffd}"), (r"\uDE00\ud83d\ude00", "\u{fffd}😀"), (r"\\ud83d", r"\ud83d")] {
        fixture.user_config(&reporter("a", "{ echo = 'shell' }, { echo = 'payload' }", ""));
        let answer = fixture.pipe(&["hook"], with_half(payload::shell("echo 'HALF'"), half)).envelope();
        let (command, whole) = answer.is("pass").context().split_once('\n').unwrap();
        assert_eq!(command, format!("echo '{seen}'"));
        assert_eq!(serde_json::from_str::<Value>(whole).unwrap()["tool_input"]["command"], command);
    }
    fixture.user_config("");
    // Copilot sends a call's input as JSON inside a string.
    let packed = json!({ "toolName": "bash", "toolArgs": r#"{"command": "cat .env # \ud83d"}"# });
    for call in [payload::shell("cat .env # HALF"), packed] {
        assert_has(&fixture.pipe(&["hook"], with_half(call, r"\ud83d")).exits(0).stdout, &["[secrets."]);
    }
}

#[test]
fn a_write_of_10_megabytes_is_judged_to_its_end() {
    let fixture = Fixture::new();
    // The tests share busy cores with one another.
    fixture.user_config("[guests.secrets]\nlimits.time-ms = 10000");
    let content = "let answer = compute(42);\n".repeat(400_000);
    fixture.hook(&payload::write("src/large.rs", &content)).is_silent();
    let key = ["AKIA", "Q3EGRZ7XK2MWB5TN"].concat();
    fixture.hook(&payload::write("src/large.rs", &format!("{content}key = \"{key}\""))).is("deny").because("[secrets.");
}

#[test]
fn a_payload_past_the_size_limit_is_refused() {
    let input = payload::write("a", "CONTENT").to_string().replace("CONTENT", &"x".repeat(65 << 20));
    Fixture::new().pipe(&["hook"], input).envelope().is("deny").because("limit of 64 MB");
}

#[test]
fn a_command_that_is_nested_too_deeply_is_one_ask() {
    let nested = |open: &str, close: &str| format!("{}ls{}", open.repeat(10_000), close.repeat(10_000));
    let commands = [
        nested("( ", " )"),
        nested("echo $(", ")"),
        nested("echo \"$(", ")\""),
        nested("{ ", "; }"),
        nested("if true; then ", "; fi"),
        nested("echo ${a:-", "}"),
        nested("sudo ", ""),
        "eval ".repeat(100) + "ls",
    ];
    let fixture = Fixture::new();
    for command in commands {
        let envelope = fixture.shell(&command);
        assert_eq!(envelope.is("ask").because(".unparsed]").findings().lines().count(), 1, "{}", envelope.run);
    }
}

#[test]
fn a_path_of_endless_folders_is_still_judged() {
    let path = format!("{0}{1}.env", "a/".repeat(300_000), "../".repeat(300_000));
    Fixture::new().hook(&payload::read(&path)).is("deny").because("[secrets.");
}
