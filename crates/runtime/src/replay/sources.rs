//! Reading audit logs and transcripts, which are told apart by their content.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::audit::{Record, Skipped};
use tenter_core::event::EventName;
use tenter_core::stored::Unusable;
use tenter_core::{json_text, paths, text};
use tenter_harness::{PastCall, Transcript};

/// Past events. One from a transcript is a record with no decision.
#[derive(Default)]
pub struct History {
    pub records: Vec<Record>,
    pub skipped: Skipped,
    /// A resumed session's transcript repeats the calls of the earlier one.
    calls_seen: HashSet<(String, String)>,
}

impl History {
    /// Reads a file, or every `.jsonl` file under a folder. `root` is the root of the project at hand.
    pub fn add(&mut self, path: &Path, root: &Path) -> Result<()> {
        let mut is_known = false;
        for file in files(path)? {
            is_known |= self.add_file(&file, root).with_context(|| format!("cannot read {}", file.display()))?;
        }
        ensure!(is_known, "{} holds no audit log, Claude Code transcript or Codex rollout", path.display());
        Ok(())
    }

    /// False for a file of some other kind.
    pub fn add_file(&mut self, path: &Path, root: &Path) -> Result<bool> {
        let (mut transcript, mut skipped) = (Transcript::default(), Skipped::default());
        let (mut is_log, mut is_empty) = (false, true);
        for line in BufReader::new(File::open(path)?).split(b'\n') {
            let line = line?;
            let line = String::from_utf8_lossy(&line);
            let line = text::without_bom(&line).trim();
            if line.is_empty() {
                continue;
            }
            is_empty = false;
            match Record::parse(line) {
                Ok(record) => {
                    is_log = true;
                    // What a person did, such as a pause, is no decision, and no configuration decided a crash.
                    if record.decision.is_some() && record.fault.is_none() {
                        self.records.push(record);
                    }
                }
                Err(later @ Unusable::Later(_)) => {
                    is_log = true;
                    skipped.count(&later);
                }
                Err(no_record) => match json_text::parse(line) {
                    Ok(line) => self.add_calls(&mut transcript, &line, root),
                    Err(_) => skipped.count(&no_record),
                },
            }
        }
        let is_known = is_log || is_empty || transcript.harness.is_some();
        if is_known {
            self.skipped.add(skipped);
        }
        Ok(is_known)
    }

    fn add_calls(&mut self, transcript: &mut Transcript, line: &Value, root: &Path) {
        for call in transcript.read(line) {
            if call.id.clone().is_none_or(|id| self.calls_seen.insert((id, call.time.clone()))) {
                let elsewhere = transcript.first_cwd.clone().filter(|cwd| !Path::new(cwd).starts_with(root));
                self.records.push(record_of(call, elsewhere.unwrap_or_else(|| paths::text(root))));
            }
        }
    }
}

fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(path).standard_filters(false).sort_by_file_path(Path::cmp).build() {
        let file = entry?.into_path();
        let is_lines = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
        if is_lines && file.is_file() {
            files.push(file);
        }
    }
    Ok(files)
}

fn record_of(call: PastCall, project: String) -> Record {
    let (agent_id, agent_type) = call.agent.map(|agent| (agent.id, agent.kind)).unzip();
    Record {
        time: call.time,
        event: EventName::PreTool.to_string(),
        cwd: Some(if call.cwd.is_empty() { project.clone() } else { call.cwd }),
        project,
        harness: Some(call.harness.to_string()),
        session: call.session,
        agent_id,
        agent_type: agent_type.flatten(),
        tool: Some(call.tool),
        input: Some(call.input),
        ..Record::default()
    }
}
