//! The steps from bytes to an [`Event`] that all harnesses share.

use std::fmt;
use std::path::Path;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::{Map, Value};

use super::fields::Fields;
use super::probe::PROBE_SESSION;
use super::tools::Shape;
use super::{Adapter, Harness, Hints, ReplyTo, tools, unknown, without_plugin};
use tenter_core::event::{Event, EventName, Outcome, ToolCall, ToolKind};
use tenter_core::{json_text, text};

/// Every folder above the working directory is searched for configuration.
const CWD_LIMIT: usize = 8192;

pub enum Decoded {
    Event(ReplyTo, Box<Event>),
    /// An event that tenter does not know or does not use.
    Ignored,
    Unreadable(ReplyTo, String),
}

pub fn decode(bytes: &[u8], hints: Hints) -> Decoded {
    let text = String::from_utf8_lossy(bytes);
    // Guests get this text too, and their parsers are as strict.
    let text = &*json_text::well_formed(text::without_bom(&text).trim());
    let needs_no_payload = hints.event.is_some_and(|event| event != EventName::PreTool);
    let cause = match serde_json::from_str::<Value>(if text.is_empty() && needs_no_payload { "{}" } else { text }) {
        Ok(payload) if payload.is_object() => return decode_object(payload, text, hints),
        Ok(_) => "it is not a JSON object".to_owned(),
        Err(_) if text.is_empty() => "it is empty".to_owned(),
        Err(error) if error.is_eof() => format!("its JSON is cut off ({error})"),
        Err(error) => format!("it is not valid JSON ({error})"),
    };
    undecodable(text, hints, &cause)
}

/// Even a cut-off payload usually names its event, and a refusal meant for a tool call must not answer a stop.
pub fn undecodable(text: &str, hints: Hints, cause: &str) -> Decoded {
    let mut start = Map::new();
    // The fault is known already; all that matters is what comes before it.
    let _ = serde_json::Deserializer::from_str(&json_text::well_formed(text)).deserialize_map(Salvage(&mut start));
    let named = text.split_once("\"hook_event_name\"").and_then(|(_, rest)| rest.split('"').nth(1));
    start.entry("hook_event_name").or_insert(named.into());
    let start = Value::from(start);

    let harness = Harness::of(&start, hints.harness);
    let sent = start.text("hook_event_name").and_then(|native| Harness::parse_event(native).ok());
    unreadable(ReplyTo::assumed(Hints { harness: Some(harness), event: hints.event.or(sent) }), cause)
}

/// Keeps an object's fields up to the first that cannot be read.
struct Salvage<'a>(&'a mut Map<String, Value>);

impl<'de> Visitor<'de> for Salvage<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some((key, value)) = fields.next_entry()? {
            self.0.insert(key, value);
        }
        Ok(())
    }
}

fn unreadable(reply_to: ReplyTo, cause: &str) -> Decoded {
    Decoded::Unreadable(reply_to, format!("The hook's payload cannot be read, so nothing was checked: {cause}."))
}

fn decode_object(mut payload: Value, text: &str, hints: Hints) -> Decoded {
    let harness = Harness::of(&payload, hints.harness);
    let hints = Hints { harness: Some(harness), ..hints };
    let adapter = harness.adapter();
    adapter.normalise(&mut payload);
    let native = payload.first_text(&["hook_event_name"]);
    let sent = native.and_then(|native| harness.event_named(native));
    let sent = sent.map(|(native, usual)| (native, adapter.refine(&payload, usual)));
    let Some(name) =
        hints.event.or(sent.map(|(_, name)| name)).or_else(|| implied_event(&payload).filter(|_| native.is_none()))
    else {
        return if native.is_some() {
            Decoded::Ignored
        } else {
            unreadable(ReplyTo::assumed(hints), "it names no event")
        };
    };
    let mut reply_to = ReplyTo::new(harness, name, sent.filter(|(_, sent)| *sent == name).map(|(native, _)| native));
    reply_to.is_probe = payload["session_id"] == PROBE_SESSION;

    let cwd = std::path::absolute(payload.first_text(&["cwd"]).unwrap_or("."));
    let Ok(cwd) = cwd else { return unreadable(reply_to, "it names no working directory, and tenter's own is gone") };
    if cwd.as_os_str().len() > CWD_LIMIT {
        return unreadable(reply_to, &format!("its working directory is longer than {CWD_LIMIT} bytes"));
    }
    let mut event =
        Event { payload: if text.is_empty() { "{}" } else { text }.into(), ..Event::new(name, harness.name(), cwd) };
    if matches!(name, EventName::PreTool | EventName::PostTool) {
        match tool_call(adapter, &mut payload, &event.cwd) {
            Ok(tool) => event.tool = Some(tool),
            Err(cause) => return unreadable(reply_to, &cause),
        }
    }
    if !adapter.fill(&payload, &mut event) {
        return Decoded::Ignored;
    }
    // How an unknown shell reports a failed command is unknown too, so its success is no evidence.
    if let Some(tool) = &mut event.tool
        && tool.kind == ToolKind::Shell
        && matches!(adapter.shape(&tool.name, &tool.input), Shape::Unknown)
        && payload.has("tool_name")
        && tool.outcome.get() == Outcome::Succeeded
    {
        tool.outcome = Outcome::Unknown.into();
    }
    if let Some(tool) = &event.tool {
        reply_to.shell_input = event.shell().map(|_| tool.input.clone());
        let delegate = tool.input.first_text(&["subagent_type", "agent_type", "agent_name"]).map(without_plugin);
        event.details.extend(delegate.filter(|_| tool.kind == ToolKind::Delegate).map(|kind| ("delegate", kind)));
    }
    Decoded::Event(reply_to, Box::new(event))
}

fn implied_event(payload: &Value) -> Option<EventName> {
    if payload.has("tool_name") || payload.has("tool_input") || tools::unnamed(payload).is_some() {
        Some(if payload.has("tool_response") { EventName::PostTool } else { EventName::PreTool })
    } else {
        payload.has("prompt").then_some(EventName::Prompt)
    }
}

/// Moves the input out of the payload, since it may be megabytes.
fn tool_call(adapter: &dyn Adapter, payload: &mut Value, cwd: &Path) -> Result<ToolCall, String> {
    let input = if payload.has("tool_input") { payload["tool_input"].take() } else { payload.clone() };
    let (name, shape) = match payload.first_text(&["tool_name"]) {
        Some(name) => match adapter.shape(name, &input) {
            Shape::Unknown => (name, unknown::shape(name, &input)),
            known => (name, known),
        },
        None => tools::unnamed(&input).ok_or("it names no tool")?,
    };
    tools::call(name, shape, input, &|input, named| adapter.locate(name, input, named, cwd))
}
