//! The tool calls and exit statuses in Codex's transcripts, which it calls rollouts.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::{Value, json};

use crate::payload::fields::Fields;
use crate::{Harness, PastCall, Transcript};
use tenter_core::disk::MEGABYTE;
use tenter_core::json_text;

/// How much of the transcript's end is searched for a command that has just finished.
const TRANSCRIPT_TAIL: u64 = 8 * MEGABYTE;

pub fn read(transcript: &mut Transcript, line: &Value) -> Option<Vec<PastCall>> {
    let payload = &line["payload"];
    let mut calls = Vec::new();
    match line.text("type")? {
        "session_meta" => transcript.note(Harness::Codex, payload.owned("cwd"), payload.owned("id")),
        "turn_context" => transcript.note(Harness::Codex, payload.owned("cwd"), None),
        "response_item" => {
            transcript.note(Harness::Codex, None, None);
            calls.extend(as_hook_call(payload).and_then(|call| transcript.call(line, payload.owned("call_id"), call)));
        }
        _ => return None,
    }
    Some(calls)
}

/// A rollout holds the model's own words for a call, which Codex translates for its hooks.
fn as_hook_call(item: &Value) -> Option<(String, Value)> {
    let (name, input) = match item.text("type")? {
        "function_call" => (item.text("name")?, item.unpacked("arguments").unwrap_or_default()),
        "custom_tool_call" => (item.text("name")?, json!({ "input": item["input"] })),
        "local_shell_call" => ("shell", item["action"].clone()),
        _ => return None,
    };
    Some(match (name, item.text("namespace").filter(|namespace| namespace.starts_with("mcp__"))) {
        (_, Some(server)) => (format!("{}__{name}", server.trim_end_matches('_')), input),
        ("exec_command" | "shell" | "shell_command", _) => {
            let (shell, script) = shell_and_script(&input);
            let mut call = json!({ "command": script });
            if let Some(dir) = input.first_text(&["workdir", "working_directory"]) {
                call["workdir"] = dir.into();
            }
            if let Some(shell) = shell {
                call["shell"] = shell.into();
            }
            ("Bash".to_owned(), call)
        }
        ("apply_patch", _) => (name.to_owned(), json!({ "command": input["input"] })),
        // Typing into a running command reaches no hook.
        ("write_stdin", _) => return None,
        _ => (name.to_owned(), input),
    })
}

/// Older versions record a list of words, which may start with the shell.
fn shell_and_script(input: &Value) -> (Option<&str>, Option<String>) {
    let words: Vec<_> = input.items("command").iter().filter_map(Value::as_str).collect();
    match words[..] {
        [] => (input.first_text(&["shell"]), input.first_text(&["cmd", "command"]).map(str::to_owned)),
        [shell, "-lc" | "-c", script] if shell.ends_with("sh") => (Some(shell), Some(script.to_owned())),
        _ => (Some("sh"), shlex::try_join(words).ok()),
    }
}

/// The payload holds only a command's output. Its exit status is in the transcript by the time the hook runs.
pub fn recorded_exit(transcript: &Path, call: &str) -> Option<i64> {
    let is_its_end = |item: &Value| item["type"] == "item_completed" && item["item"]["id"] == call;
    latest_item(transcript, TRANSCRIPT_TAIL, call, is_its_end)?["item"]["exit_code"].as_i64()
}

/// The input of a shell call that is about to run, as a hook would get it if Codex left nothing out.
pub fn recorded_input(transcript: &Path, call: &str) -> Option<Value> {
    let is_the_call = |item: &Value| item["call_id"] == call && as_hook_call(item).is_some();
    // Every shell call pays for this, and nearly always finds itself in the last few lines.
    let item =
        [16 << 10, TRANSCRIPT_TAIL].into_iter().find_map(|tail| latest_item(transcript, tail, call, is_the_call))?;
    as_hook_call(&item).filter(|(tool, _)| tool == "Bash").map(|(_, input)| input)
}

/// The last one, within so many bytes of the end, that names the call and passes the test.
fn latest_item(transcript: &Path, bytes: u64, call: &str, test: impl Fn(&Value) -> bool) -> Option<Value> {
    let size = transcript.metadata().ok().filter(|metadata| metadata.is_file())?.len();
    let (mut file, mut tail) = (File::open(transcript).ok()?, Vec::new());
    file.seek(SeekFrom::Start(size.saturating_sub(bytes))).ok()?;
    file.take(bytes + TRANSCRIPT_TAIL).read_to_end(&mut tail).ok()?;
    let candidates =
        tail.rsplit(|byte| *byte == b'\n').filter(|line| memchr::memmem::find(line, call.as_bytes()).is_some());
    let records = candidates.filter_map(|line| json_text::parse(&String::from_utf8_lossy(line)).ok());
    records.map(|mut record| record.get_mut("payload").map(Value::take).unwrap_or_default()).find(test)
}
