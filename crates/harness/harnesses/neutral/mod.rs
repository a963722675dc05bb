//! The neutral payload of a plugin that tenter does not know.

use crate::files::Files;
use crate::payload::neutral::{self, named};
use crate::protocol::Marks;
use crate::servers::{Naming, Servers};
use crate::spec::Spec;
use tenter_core::event::EventName;

pub static SPEC: Spec = Spec {
    title: "The neutral payload",
    protocol: neutral::protocol(EVENTS, Marks { are_on: neutral::has_marks, weight: 4, comes_as: &[] }, None),
    files: Files { project_settings: &[], project_notes: &[], user: None, managed: None, commands: None },
    servers: Servers { prefix: "mcp__", naming: Naming::Joined("__"), built_in: &[], settings: &[] },
    site: None,
    borrows: &[],
};

/// `command` is left out, because only a person may send it.
const EVENTS: &[(&str, EventName)] = &[
    named(EventName::SessionStart),
    named(EventName::SessionEnd),
    named(EventName::Prompt),
    named(EventName::PreTool),
    named(EventName::PostTool),
    named(EventName::Stop),
    named(EventName::SubagentStart),
    named(EventName::SubagentStop),
    named(EventName::TaskCreated),
    named(EventName::TaskCompleted),
    named(EventName::PreCompact),
    named(EventName::Notification),
];
