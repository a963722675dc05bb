//! Which actions an event calls for.

use std::cell::LazyCell;
use std::path::PathBuf;

use tenter_core::config::{Action, Pattern, Texts, Trigger};
use tenter_core::event::EventName;
use tenter_facts::{Facts, Invocation};
use tenter_harness::scripts::{self, ScriptCall};

use super::{Due, files};
use crate::sandbox::EventContext;

/// `written_earlier` gives the files that the session's calls have named.
pub fn due(event_context: &EventContext, written_earlier: impl FnOnce() -> Vec<PathBuf>) -> Vec<Due> {
    let EventContext { event, workspace, .. } = event_context;
    let touches = || event_context.facts().as_ref().map_or(&[][..], |facts| &facts.touches);
    let script_calls = LazyCell::new(|| scripts::calls(event, touches()));
    let changed = LazyCell::new(|| match event.name.is_about_tool() {
        true => files::written_by_call(event_context),
        false => files::changed_in_session(event_context, written_earlier()),
    });
    let mut all = Vec::new();
    // A stranger's regexes and globs could take any time, so they are never tried.
    for (index, action) in workspace.config.actions.iter().enumerate().filter(|(_, action)| action.trusted) {
        let Some(when) = &action.table.when else { continue };
        if !is_awake(action, event_context) || !holds(when, event_context) {
            continue;
        }
        let calls = match &event.tool {
            Some(_) if action.table.protocol.is_some() => wanted(&script_calls, when),
            _ => Vec::new(),
        };
        let is_named = |name| action.table.protocol.is_none() && fits(&when.tools, name);
        if calls.is_empty() && event.tool.as_ref().is_some_and(|tool| !is_named(&tool.name)) {
            continue;
        }
        let files =
            if action.needs_files() { files::choose(action, &changed, event_context) } else { Some(Vec::new()) };
        let is_there = |name: &str| workspace.project.root.join(name).exists();
        if let Some(files) = files.filter(|_| when.exists.as_ref().is_none_or(|names| names.takes(is_there))) {
            all.push(Due { index, files, calls, waits_for_trust: !workspace.lets_run(action) });
        }
    }
    all
}

fn is_awake(action: &Action, EventContext { event, workspace, .. }: &EventContext) -> bool {
    // A script judges for itself whether a stop only waits for work in the background.
    let is_idle = event.waiting && action.table.protocol.is_none();
    action.listens_to(event.name) && !is_idle && !workspace.is_paused(&action.name, action.layer, event.time)
}

fn holds(when: &Trigger, event_context: &EventContext) -> bool {
    // Every field is named, so that a new condition does not compile until it is tested, here or by the caller.
    let Trigger { kinds, agents, command, source, failed, events: _, tools: _, paths: _, exists: _ } = when;
    let event = &event_context.event;
    let runs_command = |patterns: &Texts| match event_context.facts() {
        Ok(Facts { invocations, .. }) => invocations.iter().any(|call| patterns.takes(|it| is_call_of(it, call))),
        // It may be hidden in there, and a gate must not be passed by writing what cannot be parsed.
        Err(_) => event.name == EventName::PreTool,
    };
    kinds.as_ref().zip(event.tool.as_ref()).is_none_or(|(kinds, tool)| kinds.contains(&tool.kind))
        && command.as_ref().is_none_or(runs_command)
        && failed.is_none_or(|failed| failed == scripts::is_failure(event))
        && fits(agents, event.agent_type())
        && fits(source, event.detail("source").unwrap_or_default())
}

fn fits(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern.as_ref().is_none_or(|pattern| pattern.matches(text))
}

fn wanted(calls: &[ScriptCall], when: &Trigger) -> Vec<ScriptCall> {
    calls.iter().filter(|call| fits(&when.tools, &call.tool)).cloned().collect()
}

/// The pattern's plain words are the program and its first subcommands or operands. Options may stand anywhere.
fn is_call_of(pattern: &str, call: &Invocation) -> bool {
    let mut words = pattern.split_whitespace();
    let program = words.next().unwrap_or_default();
    let is_program = program == call.program || program == call.named.text || call.as_written().next() == Some(program);
    if !is_program || call.is_dry_run() {
        return false;
    }
    let operands = call.operands.iter().map(|operand| [operand.text.as_str(); 2]);
    let subcommands = call.subcommands().zip(call.as_written().skip(1)).map(|(name, written)| [name, written]);
    let mut positions = subcommands.chain(operands);
    let has_option = |word: &str| {
        let mut given = call.parsed.options.iter();
        given.any(|it| it.name == word || (!it.negated && it.spec.is_some_and(|spec| spec.spellings.contains(&word))))
    };
    words.all(|word| match word.starts_with('-') {
        true => has_option(word),
        false => positions.next().is_some_and(|names| names.contains(&word)),
    })
}
