//! From a harness's payload to an [`Event`], and from a [`Decision`] to its envelope. No other module knows a
//! harness's field names.

mod claude;
mod codex;
mod fields;
mod gemini;
mod hermes;
mod mcp;
mod settings;
mod tools;

use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::decision::{Decision, Receiver};
use crate::event::{Event, EventName, Subagent, ToolCall, ToolKind};
use crate::names::named_enum;
use crate::text;
pub use claude::Trial;
use fields::Fields;
pub use settings::{moved_folder, settings_files};
use tools::Shape;

/// Every folder above the working directory is searched for configuration.
const CWD_LIMIT: usize = 8192;

named_enum! {
    pub enum Harness {
        Claude = "claude",
        Codex = "codex",
        Gemini = "gemini",
        Hermes = "hermes",
    }
}

trait Adapter {
    /// The events that tenter uses, by the harness's name for each.
    fn events(&self) -> &'static [(&'static str, EventName)];

    /// Whether a payload bears this harness's marks.
    fn recognises(&self, payload: &Value) -> bool;

    fn project_dir_variable(&self) -> Option<&'static str> {
        None
    }

    /// For an event that stands for two of tenter's.
    fn refine(&self, _payload: &Value, usual: EventName) -> EventName {
        usual
    }

    fn shape(&self, tool: &str, input: &Value) -> Shape;

    /// Reads all but the event's name and tool. False if, on a closer look, the event is of no concern.
    fn fill(&self, payload: &Value, event: &mut Event) -> bool;

    fn receiver(&self, address: &Address) -> Receiver;

    fn encode(&self, address: &Address, decision: &Decision) -> Map<String, Value>;
}

impl Harness {
    fn adapter(self) -> &'static dyn Adapter {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
            Self::Gemini => &gemini::Gemini,
            Self::Hermes => &hermes::Hermes,
        }
    }

    /// By its marks; failing that, by the name of its event.
    fn of(payload: &Value) -> Self {
        let native = payload.first_text(&["hook_event_name"]);
        let knows = |harness: &Self| native.is_some_and(|native| harness.event_named(native).is_some());
        let by_marks =
            [Self::Hermes, Self::Gemini, Self::Codex].into_iter().find(|it| it.adapter().recognises(payload));
        let by_event = [Self::Claude, Self::Gemini, Self::Hermes].into_iter().find(knows);
        // A mark that another harness has newly taken up must not make its events unknown.
        by_marks.filter(knows).or(by_event).or(by_marks).unwrap_or(Self::Claude)
    }

    /// The events that tenter uses, by this harness's name for each.
    pub fn events(self) -> &'static [(&'static str, EventName)] {
        self.adapter().events()
    }

    fn event_named(self, native: &str) -> Option<(&'static str, EventName)> {
        self.events().iter().copied().find(|(name, _)| name.eq_ignore_ascii_case(native))
    }

    /// An event by tenter's name for it, or by any harness's.
    pub fn parse_event(text: &str) -> Result<EventName, String> {
        let native = Self::ALL.iter().find_map(|harness| harness.event_named(text));
        native.map_or_else(|| text.parse(), |(_, event)| Ok(event))
    }
}

/// What the command line says, which outranks the payload.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    pub harness: Option<Harness>,
    pub event: Option<EventName>,
}

/// All that is needed to answer.
#[derive(Clone, Debug)]
pub struct Address {
    pub harness: Harness,
    pub event: EventName,
    native_event: &'static str,
    /// A shell call's input, which a rewrite has to give back whole.
    shell_input: Option<Value>,
}

pub enum Decoded {
    Event(Address, Box<Event>),
    /// An event that tenter does not know or does not use.
    Ignored,
    Unreadable(Address, String),
}

impl Address {
    /// For a payload that says nothing: the guess that fails closed.
    pub fn assumed(hints: Hints) -> Self {
        Self::new(hints.harness.unwrap_or(Harness::Claude), hints.event.unwrap_or(EventName::PreTool), None)
    }

    fn new(harness: Harness, event: EventName, sent: Option<&'static str>) -> Self {
        let usual = harness.events().iter().find(|(_, name)| *name == event).map(|(native, _)| *native);
        Self { harness, event, native_event: sent.or(usual).unwrap_or(event.name()), shell_input: None }
    }

    pub fn project_dir(&self) -> Option<PathBuf> {
        let named = std::env::var_os(self.harness.adapter().project_dir_variable()?)?;
        Some(PathBuf::from(named)).filter(|dir| dir.is_absolute())
    }

    pub fn receiver(&self) -> Receiver {
        self.harness.adapter().receiver(self)
    }

    /// The call was judged at an earlier event, so this one must change nothing.
    pub fn is_second_look(&self) -> bool {
        self.native_event == codex::PERMISSION_REQUEST
    }

    pub fn encode(&self, decision: &Decision) -> Value {
        self.harness.adapter().encode(self, decision).into()
    }

    fn rewritten_input(&self, decision: &Decision) -> Option<Value> {
        let mut input = self.shell_input.clone()?;
        input.as_object_mut()?.insert("command".into(), decision.rewrite.clone()?.into());
        Some(input)
    }
}

pub fn decode(bytes: &[u8], hints: Hints) -> Decoded {
    let text = String::from_utf8_lossy(bytes);
    let text = text::without_bom(&text).trim();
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
    let native =
        text.split_once("\"hook_event_name\"").and_then(|(_, rest)| rest.split('"').nth(1)).unwrap_or_default();
    let harnesses = hints.harness.into_iter().chain(Harness::ALL.iter().copied());
    let named = harnesses.into_iter().find_map(|harness| Some((harness, harness.event_named(native)?.1)));
    let (harness, event) = named.unzip();
    unreadable(Address::assumed(Hints { harness: hints.harness.or(harness), event: hints.event.or(event) }), cause)
}

fn unreadable(address: Address, cause: &str) -> Decoded {
    Decoded::Unreadable(address, format!("The hook's payload cannot be read, so nothing was checked: {cause}."))
}

fn decode_object(mut payload: Value, text: &str, hints: Hints) -> Decoded {
    let harness = hints.harness.unwrap_or_else(|| Harness::of(&payload));
    let hints = Hints { harness: Some(harness), ..hints };
    let adapter = harness.adapter();
    let native = payload.first_text(&["hook_event_name"]);
    let sent = native.and_then(|native| harness.event_named(native));
    let sent = sent.map(|(native, usual)| (native, adapter.refine(&payload, usual)));
    let Some(name) =
        hints.event.or(sent.map(|(_, name)| name)).or_else(|| implied_event(&payload).filter(|_| native.is_none()))
    else {
        return if native.is_some() {
            Decoded::Ignored
        } else {
            unreadable(Address::assumed(hints), "it names no event")
        };
    };
    let mut address = Address::new(harness, name, sent.filter(|(_, sent)| *sent == name).map(|(native, _)| native));

    let cwd = std::path::absolute(payload.first_text(&["cwd"]).unwrap_or("."));
    let Ok(cwd) = cwd else { return unreadable(address, "it names no working directory, and tenter's own is gone") };
    if cwd.as_os_str().len() > CWD_LIMIT {
        return unreadable(address, &format!("its working directory is longer than {CWD_LIMIT} bytes"));
    }
    let mut event =
        Event { payload: if text.is_empty() { "{}" } else { text }.into(), ..Event::new(name, harness.name(), cwd) };
    if matches!(name, EventName::PreTool | EventName::PostTool) {
        match tool_call(adapter, &mut payload) {
            Ok(tool) => event.tool = Some(tool),
            Err(cause) => return unreadable(address, &cause),
        }
    }
    if !adapter.fill(&payload, &mut event) {
        return Decoded::Ignored;
    }
    if let Some(tool) = &event.tool {
        address.shell_input = event.shell().map(|_| tool.input.clone());
        let delegate = tool.input.first_text(&["subagent_type", "agent_type", "agent_name"]).map(without_plugin);
        event.details.extend(delegate.filter(|_| tool.kind == ToolKind::Delegate).map(|kind| ("delegate", kind)));
    }
    Decoded::Event(address, Box::new(event))
}

fn implied_event(payload: &Value) -> Option<EventName> {
    if payload.has("tool_name") || payload.has("tool_input") || tools::unnamed(payload).is_some() {
        Some(if payload.has("tool_response") { EventName::PostTool } else { EventName::PreTool })
    } else {
        payload.has("prompt").then_some(EventName::Prompt)
    }
}

/// Moves the input out of the payload, since it may be megabytes.
fn tool_call(adapter: &dyn Adapter, payload: &mut Value) -> Result<ToolCall, String> {
    let input = if payload.has("tool_input") { payload["tool_input"].take() } else { payload.clone() };
    let (name, shape) = match payload.first_text(&["tool_name"]) {
        Some(name) => (name, adapter.shape(name, &input)),
        None => tools::unnamed(&input).ok_or("it names no tool")?,
    };
    tools::call(name, shape, input)
}

/// A call with an id and no type is still not the main conversation's.
fn subagent(id: Option<String>, kind: Option<&str>) -> Option<Subagent> {
    let kind = kind.filter(|kind| !kind.is_empty()).map(without_plugin);
    id.or_else(|| kind.clone()).map(|id| Subagent { id, kind })
}

fn without_plugin(kind: &str) -> String {
    kind.rsplit(':').next().unwrap_or(kind).to_owned()
}
