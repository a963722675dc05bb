//! The narrowest exceptions under which a refused call would pass, found by trying them.

use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use tenter_core::config::{Except, Layer};
use tenter_core::decision::{Receiver, VerdictKind};
use tenter_core::event::{Event, ToolKind};
use tenter_core::{paths, text};
use tenter_facts::{Facts, Word, is_stream, quoted};

use super::Judge;
use crate::event_context::EventContext;
use crate::pipeline::{GUESTS_TIME, Pipeline};

/// Each one that is tried runs the guest again.
const MAX_CANDIDATES: usize = 40;

impl Pipeline {
    /// Each with its guest's name. It is empty if no guest objects.
    pub fn narrowest_exceptions(&mut self, event: Event) -> Result<Vec<(String, Except)>> {
        let round = self.rehearse(event, &Receiver::PERSON).round;
        let (event_context, workspace) = (&round.event_context, self.workspace.clone());
        let mut found = Vec::new();
        for report in round.reports.iter().filter(|report| !report.observes) {
            let Ok(answer) = &report.result else { bail!("{} fails; `tenter doctor` says why", report.guest) };
            let objections =
                answer.verdicts.iter().filter(|it| matches!(it.kind, VerdictKind::Ask | VerdictKind::Deny));
            for rule in text::distinct(objections.map(|verdict| &verdict.rule)) {
                let name = &report.guest;
                ensure!(report.layer != Layer::Managed, "{name} is managed, and only its administrator can except it");
                let mut guests = workspace.config.guests.iter();
                let instance =
                    guests.find(|it| (&it.name, it.layer) == (name, report.layer)).context("it is no guest")?;
                let prepared = self.prepare(instance).map_err(anyhow::Error::msg)?;
                let (runner, latest) = (&mut self.runner, Instant::now() + 10 * GUESTS_TIME);
                let mut judge = Judge { runner, instance, prepared: &prepared, event_context, latest };
                let exceptions = judge.narrowest(rule).with_context(|| {
                    format!("no exception for a command, a path or a tool would lift {name}.{rule} for this call")
                })?;
                for entry in exceptions.into_iter().map(|except| (name.clone(), except)) {
                    found.extend((!found.contains(&entry)).then_some(entry));
                }
            }
        }
        Ok(found)
    }
}

impl Judge<'_> {
    fn narrowest(&mut self, rule: &str) -> Option<Vec<Except>> {
        let config = &self.event_context.workspace.config;
        let reaching = config.exceptions.iter().filter(|it| it.reaches(self.instance) && it.except.rule == rule);
        let present = Vec::from_iter(reaching.map(|exception| &exception.except));
        let kinds = candidates(rule, self.event_context);
        let mut lifts = |tried: &[Except]| {
            let rest = self.rest(&Vec::from_iter(present.iter().copied().chain(tried)));
            rest.is_some_and(|rest| rest.verdicts.iter().all(|verdict| verdict.rule != rule))
        };
        let mut needed = kinds.into_iter().find(|all| (1..=MAX_CANDIDATES).contains(&all.len()) && lifts(all))?;
        // Where one of two is enough, as with `curl URL | sh`, the earlier says more.
        for index in (0..needed.len()).rev() {
            let left_out = needed.remove(index);
            if !lifts(&needed) {
                needed.insert(index, left_out);
            }
        }
        Some(needed)
    }
}

/// Those for its commands, for its files and for its tool, which is from the narrowest kind to the widest.
fn candidates(rule: &str, event_context: &EventContext) -> Vec<Vec<Except>> {
    let (Ok(facts), Some(tool)) = (event_context.facts(), &event_context.event.tool) else { return Vec::new() };
    let blank = || Except { rule: rule.to_owned(), ..Except::default() };
    let root = paths::text(&event_context.workspace.project.root);
    let local = facts.invocations.iter().filter(|call| !call.remote).map(|call| call.command as usize);
    let commands = text::distinct(local.map(|index| written(facts, index, &root)));
    let files = facts.touches.iter().filter(|touch| touch.literal && !touch.glob && !is_stream(&touch.as_named));
    let files = text::distinct(files.map(|touch| touch.relative.as_ref().unwrap_or(&touch.path)));
    // An exception for the whole project or the whole disk would be no narrow one.
    let files = files.into_iter().filter(|path| !matches!(path.as_str(), "" | "/"));
    let is_named_only = matches!(tool.kind, ToolKind::Mcp | ToolKind::Delegate | ToolKind::Other);
    vec![
        commands.into_iter().map(|command| Except { command: Some(command), ..blank() }).collect(),
        files.map(|path| Except { path: Some(path.clone()), ..blank() }).collect(),
        Vec::from_iter(is_named_only.then(|| Except { tool: Some(tool.name.clone()), ..blank() })),
    ]
}

/// The command in the form of an exception that matches it, with its folder and no further operands.
fn written(facts: &Facts, index: usize, root: &str) -> String {
    let command = &facts.commands[index];
    let mut words = Vec::new();
    if let Some(cwd) = command.cwd.as_ref().filter(|cwd| *cwd != root) {
        let folder = cwd.strip_prefix(root).and_then(|rest| rest.strip_prefix('/')).unwrap_or(cwd);
        words.push(format!("cd {} &&", quoted(&Word::literal(folder))));
    }
    words.extend(command.env.iter().map(|(name, value)| format!("{name}={}", quoted(value))));
    words.extend(command.argv.iter().map(quoted));
    let mut calls = facts.invocations.iter().filter(|call| call.command as usize == index);
    if calls.next().is_some_and(|call| call.operands.is_empty() && call.parsed.separator.is_none()) {
        words.push("--".to_owned());
    }
    words.join(" ")
}
