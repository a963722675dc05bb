//! Timing `tenter replay` on a long log.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::stage::Stage;

pub const EVENTS: usize = 10_000;

/// Every event was logged as a pass, and one in ten would now be asked about.
pub fn time(stage: &Stage) -> Result<Duration> {
    let (project, log) = (stage.project("replay")?, stage.scratch.join("audit.jsonl"));
    let line = |number: usize| {
        let (tool, input) = match number % 10 {
            0 => ("Bash", json!({ "command": "git commit -m wip && rm -rf src" })),
            1 | 2 => ("Read", json!({ "file_path": format!("src/{number}.rs") })),
            3 => ("Write", json!({ "file_path": format!("src/{number}.rs"), "content": "fn main() {}\n" })),
            _ => ("Bash", json!({ "command": format!("git status --short | head -{number}") })),
        };
        let record = json!({
            "format": 1, "time": "2026-01-01T00:00:00.000Z", "event": "pre-tool", "project": project, "cwd": project,
            "harness": "claude", "session": "bench", "tool": tool, "input": input, "decision": "pass",
        });
        format!("{record}\n")
    };
    fs::write(&log, (0..EVENTS).map(line).collect::<String>())?;
    stage.configure("replay", "")?;

    let mut replay = stage.command("replay", stage.binary)?;
    let started = Instant::now();
    let output = replay.args(["replay", "--json"]).arg(&log).output()?;
    let elapsed = started.elapsed();
    ensure!(output.status.success(), "replay failed: {}", String::from_utf8_lossy(&output.stderr));
    let Value::Object(found) = serde_json::from_slice(&output.stdout)? else { anyhow::bail!("replay gave no object") };
    let (changed, unchanged) = (&found["changed"], &found["unchanged"]);
    ensure!(*changed == EVENTS / 10 && *unchanged == EVENTS / 10 * 9, "{changed} changed and {unchanged} did not");
    Ok(elapsed)
}
