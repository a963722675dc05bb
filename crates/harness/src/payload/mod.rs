//! The steps from bytes to an [`Event`] that all harnesses share.

pub mod common;
mod dialect;
mod edits;
pub mod fields;
pub mod globs;
pub mod inputs;
pub mod mcp;
pub mod moved;
pub mod neutral;
mod recognition;
pub mod response;
pub mod tools;
mod unknown;
pub mod urls;

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::{Map, Value};

use crate::protocol::Form;
use crate::{Harness, ReplyTo};
use fields::Fields;
pub use moved::decode_moved;
use tenter_core::event::{Event, EventName};
use tenter_core::{json_text, text};

/// Every folder above the working directory is searched for configuration.
const CWD_LIMIT: usize = 8192;

/// What the command line says, which outranks the payload.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    pub harness: Option<Harness>,
    pub event: Option<EventName>,
}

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
    let mut start = Value::from(start);

    let harness = recognition::sender(&start, hints.harness);
    let sent = match &harness.protocol().form {
        Form::Common(dialect) => {
            dialect.normalise.inspect(|normalise| normalise(&mut start));
            start.text("hook_event_name").and_then(|native| Harness::parse_event(native).ok())
        }
        Form::Neutral(_) => start.text(neutral::EVENT).and_then(|native| Some(harness.event_named(native)?.1)),
    };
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

pub fn unreadable(reply_to: ReplyTo, cause: &str) -> Decoded {
    Decoded::Unreadable(reply_to, format!("The hook's payload cannot be read, so nothing was checked: {cause}."))
}

fn decode_object(payload: Value, text: &str, hints: Hints) -> Decoded {
    let harness = recognition::sender(&payload, hints.harness);
    let found = Hints { harness: Some(harness), ..hints };
    let mut decoded = match &harness.protocol().form {
        Form::Common(dialect) => dialect.decode(harness, payload, text, found),
        Form::Neutral(tools) => neutral::decode(harness, tools.as_ref(), payload, text, found),
    };
    if let Decoded::Event(reply_to, _) = &mut decoded {
        reply_to.wired_as = hints.harness.unwrap_or(harness);
    }
    decoded
}

/// An event that has only its name, its directory and the payload's text so far.
pub fn bare_event(reply_to: &ReplyTo, cwd: Option<&str>, text: &str) -> Result<Event, String> {
    let Ok(cwd) = std::path::absolute(tenter_core::paths::native(cwd.unwrap_or(".").as_ref())) else {
        return Err("it names no working directory, and tenter's own is gone".into());
    };
    if cwd.as_os_str().len() > CWD_LIMIT {
        return Err(format!("its working directory is longer than {CWD_LIMIT} bytes"));
    }
    let payload = if text.is_empty() { "{}" } else { text }.into();
    Ok(Event { payload, ..Event::new(reply_to.event, reply_to.harness.name(), cwd) })
}
