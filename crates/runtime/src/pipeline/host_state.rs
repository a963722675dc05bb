//! What the host itself remembers between events.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::state::{Scope, Store, Transaction};
use crate::workspace::Workspace;
use tenter_core::decision::{self, Answer, Decision, Report, Ruling};
use tenter_core::digest::Digest;
use tenter_core::event::{Event, EventName};
use tenter_core::text;

/// No guest's state can have this name, since those have a dot in them.
const OWNER: &str = "host";
const CARRIED: &str = "carried";
/// How many times `max-blocks` a layer may block in a row, even if its objections are new each time.
const STEPS: u32 = 10;

pub struct HostState {
    pub transaction: Transaction,
    /// Something could not be noted.
    pub has_lost_track: bool,
}

impl HostState {
    pub fn open(store: &Store, session: Option<&str>) -> Self {
        Self { transaction: store.transaction(OWNER, session), has_lost_track: false }
    }

    /// Lets the agent stop once every guest that objects has blocked it as often in a row as it may. Other
    /// objections than before are progress, and have a count of their own.
    pub fn limit_blocks(&mut self, event: &Event, reports: &[Report], decision: &mut Decision) {
        let key = format!("blocks/{}", agent_id(event));
        if event.name == EventName::Prompt && event.by_person {
            return self.set(Scope::Session, &key, None);
        }
        if !event.name.is_stop() || (event.waiting && !decision.ruling.refuses()) {
            return;
        }
        let blocks = |report: &&Report| !report.observes && decision::alone(event.name, report).ruling.refuses();
        let mut blocking = Vec::from_iter(reports.iter().filter(blocks));
        // The actions' reports come after those of every layer's guests.
        blocking.sort_by_key(|report| report.layer);
        let mut counts: BTreeMap<String, u32> = self.get_json(Scope::Session, &key).unwrap_or_default();
        let mut may_block = false;
        // Each layer has its own counts, so that a lower one cannot spend a higher one's blocks.
        for reports in blocking.chunk_by(|one, next| one.layer == next.layer) {
            let layer = reports[0].layer.name();
            let most = reports.iter().map(|report| report.max_blocks).max().unwrap_or(0);
            let same = format!("{layer}/{}", objections(reports));
            let [alike, in_all] = [same, layer.to_owned()].map(|key| {
                let count = counts.entry(key).or_default();
                *count += 1;
                *count
            });
            may_block |= alike <= most && in_all <= most.saturating_mul(STEPS);
        }
        if may_block {
            return self.set_json(Scope::Session, &key, &counts);
        }
        self.set(Scope::Session, &key, None);
        if let Some(stops) = counts.into_values().max().filter(|_| !blocking.is_empty()) {
            let times = text::counted(stops as usize - 1, "time");
            let_stop(decision, &format!("The stop was blocked {times} in a row (max-blocks)"));
        }
    }

    /// Context that an earlier event could not deliver.
    pub fn take_carried(&mut self, event: &Event) -> Option<String> {
        let key = format!("{CARRIED}/{}", agent_id(event));
        let carried = self.get(Scope::Session, &key)?;
        self.set(Scope::Session, &key, None);
        Some(carried)
    }

    /// Keeps context for the next event that can deliver it. Returns whether there was room.
    pub fn carry(&mut self, event: &Event, context: &str, budget: usize) -> bool {
        // A subagent that has stopped has no next event.
        let agent = if event.name == EventName::SubagentStop { "" } else { agent_id(event) };
        let key = format!("{CARRIED}/{agent}");
        let all = match self.get(Scope::Session, &key) {
            Some(earlier) if format!("\n\n{earlier}\n\n").contains(&format!("\n\n{context}\n\n")) => return true,
            Some(earlier) => format!("{earlier}\n\n{context}"),
            None => context.to_owned(),
        };
        self.set(Scope::Session, &key, Some(text::clip(&all, budget)));
        all.len() <= budget
    }

    /// True once for each content of the project's untrusted files.
    pub fn should_mention_trust(&mut self, workspace: &Workspace) -> bool {
        let untrusted = workspace.config.files.iter().filter(|file| !file.trusted);
        self.is_news(Scope::Project, "mentioned-trust", Digest::of_parts(untrusted.map(|file| &file.text)))
    }

    /// Whether this content differs from the last under that key. From then on it does not.
    pub fn is_news(&mut self, scope: Scope, key: &str, content: Digest) -> bool {
        let content = Some(content.short());
        let is_new = self.get(scope, key) != content;
        self.set(scope, key, content);
        is_new
    }

    pub fn get(&mut self, scope: Scope, key: &str) -> Option<String> {
        self.transaction.get(scope, key).ok().flatten()
    }

    pub fn set(&mut self, scope: Scope, key: &str, value: Option<String>) {
        self.has_lost_track |= self.transaction.set(scope, key, value).is_err();
    }

    pub fn get_json<T: DeserializeOwned>(&mut self, scope: Scope, key: &str) -> Option<T> {
        serde_json::from_str(&self.get(scope, key)?).ok()
    }

    pub fn set_json(&mut self, scope: Scope, key: &str, value: &impl Serialize) {
        self.set(scope, key, serde_json::to_string(value).ok());
    }
}

/// A change that a person asks for, outside any event.
pub fn amend(store: &Store, session: Option<&str>, change: impl FnOnce(&mut HostState)) -> Result<()> {
    let _lock = store.lock()?;
    let mut host_state = HostState::open(store, session);
    change(&mut host_state);
    ensure!(!host_state.has_lost_track, "tenter's own state for this project is damaged or full");
    host_state.transaction.save()
}

/// Turns a blocked stop into a message for the user.
pub fn let_stop(decision: &mut Decision, why: &str) {
    decision.ruling = Ruling::Pass;
    decision.notice(format!("{why}, so the agent may stop. Still unresolved:"));
    decision.notices.push(std::mem::take(&mut decision.reason));
}

/// Stands for what these guests object to. Messages and lines are left out, since they change without any progress.
fn objections(reports: &[&Report]) -> String {
    let mut all = Vec::new();
    for Report { guest, result, .. } in reports {
        let Ok(Answer { verdicts, findings, .. }) = result else {
            all.push(guest.clone());
            continue;
        };
        all.extend(verdicts.iter().map(|verdict| format!("{guest}.{}", verdict.rule)));
        all.extend(findings.iter().map(|it| format!("{guest}.{} {}", it.id, it.path.as_deref().unwrap_or_default())));
    }
    all.sort();
    Digest::of_parts(&all).short()
}

pub fn agent_id(event: &Event) -> &str {
    event.agent.as_ref().map_or("", |agent| &agent.id)
}
