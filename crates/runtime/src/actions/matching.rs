//! Which actions an event calls for.

use std::cell::LazyCell;
use std::path::PathBuf;

use tenter_core::config::{Action, Pattern, Trigger};
use tenter_core::event::{Event, EventName};
use tenter_harness::scripts::{self, ScriptCall};

use super::{Due, commands, files};
use crate::event_context::EventContext;

/// `written_earlier` gives the files that the session's calls have named.
pub fn due(event_context: &EventContext, written_earlier: impl FnOnce() -> Vec<PathBuf>) -> Vec<Due> {
    let EventContext { event, workspace, .. } = event_context;
    let all_calls = LazyCell::new(|| script_calls(event_context));
    let changed = LazyCell::new(|| match event.name.is_about_tool() {
        true => files::written_by_call(event_context),
        false => files::changed_in_session(event_context, written_earlier()),
    });
    let mut all = Vec::new();
    // A stranger's regexes and globs could take any time, so they are never tried.
    for (index, action) in workspace.config.actions.iter().enumerate().filter(|(_, action)| action.trusted) {
        let Some(when) = &action.table.when else { continue };
        if !is_awake(action, event_context) || !holds(when, event) {
            continue;
        }
        let calls = match &event.tool {
            Some(_) if action.table.protocol.is_some() => wanted(&all_calls, when),
            _ => Vec::new(),
        };
        let is_named = |name| action.table.protocol.is_none() && fits(&when.tools, name);
        if calls.is_empty() && event.tool.as_ref().is_some_and(|tool| !is_named(&tool.name)) {
            continue;
        }
        let root = match &when.command {
            Some(patterns) => commands::find(patterns, event_context),
            None if action.needs_files() && event.tool.is_some() => {
                changed.first().and_then(|file| files::root_of(file, &workspace.project))
            }
            None => Some(workspace.project.root.as_path()),
        };
        let Some(root) = root else { continue };
        let files =
            if action.needs_files() { files::choose(action, &changed, root, event_context) } else { Some(Vec::new()) };
        let is_there = |name: &str| root.join(name).exists();
        if let Some(files) = files.filter(|_| when.exists.as_ref().is_none_or(|names| names.takes(is_there))) {
            all.push(Due {
                index,
                event: event.name,
                root: root.to_owned(),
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

fn holds(when: &Trigger, event: &Event) -> bool {
    // Every field is named, so that a new condition does not compile until it is tested, here or by the caller.
    let Trigger { kinds, agents, source, failed, events: _, command: _, tools: _, paths: _, exists: _ } = when;
    kinds.as_ref().zip(event.tool.as_ref()).is_none_or(|(kinds, tool)| kinds.0.contains(&tool.kind))
        && failed.is_none_or(|failed| failed == scripts::is_failure(event))
        && fits(agents, event.agent_type())
        && fits(source, event.detail("source").unwrap_or_default())
}

fn fits(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern.as_ref().is_none_or(|pattern| pattern.matches(text))
}

/// The tool call as a script would hear of it.
pub(super) fn script_calls(event_context: &EventContext) -> Vec<ScriptCall> {
    let touches = event_context.facts().as_ref().map_or(&[][..], |facts| &facts.touches);
    scripts::calls(&event_context.event, touches)
}

fn wanted(calls: &[ScriptCall], when: &Trigger) -> Vec<ScriptCall> {
    calls.iter().filter(|call| fits(&when.tools, &call.tool)).cloned().collect()
}
