//! Which actions an event calls for.

use std::cell::LazyCell;
use std::path::PathBuf;

use tenter_core::config::{Action, Pattern, Texts, Trigger};
use tenter_core::event::{Event, EventName};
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
            all.push(Due {
                index,
                event: event.name,
                files,
                calls,
                waits_for_trust: !workspace.lets_run(action),
                is_only_named: false,
            });
        }
    }
    all
}

/// Those that would follow a call that is about to run, if it succeeded.
pub fn due_afterwards(EventContext { event, workspace, .. }: &EventContext) -> Vec<Due> {
    if event.name != EventName::PreTool {
        return Vec::new();
    }
    let afterwards = Event { name: EventName::PostTool, is_replayed: true, ..event.clone() };
    due(&EventContext::new(afterwards, workspace.clone()), Vec::new)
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
        Ok(facts) => facts.invocations.iter().any(|call| patterns.takes(|it| is_met(it, call, facts))),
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

/// A pattern may start with a wrapper, as `uv run pytest` does, whose own words are then not compared.
fn is_met(pattern: &str, call: &Invocation, facts: &Facts) -> bool {
    let (wrappers, words) = (&facts.commands[call.command as usize].wrappers, pattern.split_whitespace());
    let is_wrapped = words.clone().next().is_some_and(|first| wrappers.iter().any(|wrapper| wrapper == first));
    let starts = if is_wrapped { words.clone().count() } else { 1 };
    (0..starts).any(|start| is_call_of(words.clone().skip(start), call))
}

/// The plain words are the program and its first subcommands or operands. Options may stand anywhere.
fn is_call_of<'a>(mut words: impl Iterator<Item = &'a str>, call: &Invocation) -> bool {
    let program = words.next().unwrap_or_default();
    let without_version = call.program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let is_program = [&call.program, without_version, &call.named.text].contains(&program)
        || call.as_written().next() == Some(program);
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
