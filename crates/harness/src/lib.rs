//! From a harness's payload to an [`Event`], and from a [`Decision`] to its envelope. No other module knows a
//! harness's field names.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod decode;
mod fields;
mod gemini;
mod gemini_paths;
mod globs;
mod hermes;
mod mcp;
mod notes;
mod probe;
mod settings;
mod staged;
mod tools;
mod transcript;
mod unknown;

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

pub use claude::SKILL_SHELL;
pub use decode::{Decoded, decode, undecodable};
use fields::Fields;
pub use notes::note_places;
pub use settings::{managed_file, moved_folder, settings_files};
pub use staged::{Call, Staged, decode_moved};
use tenter_core::decision::{Decision, Receiver};
use tenter_core::event::{Event, EventName, Subagent};
use tenter_core::names::named_enum;
use tenter_facts::Word;
use tools::Shape;
pub use transcript::{PastCall, Transcript};

named_enum! {
    pub enum Harness {
        Claude = "claude",
        Codex = "codex",
        Gemini = "gemini",
        Hermes = "hermes",
        Cursor = "cursor",
        Copilot = "copilot",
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

    /// Puts the event's name, the directory and the tool call into the fields that the other harnesses use.
    fn normalise(&self, _payload: &mut Value) {}

    /// For an event that stands for two of tenter's.
    fn refine(&self, _payload: &Value, usual: EventName) -> EventName {
        usual
    }

    fn shape(&self, tool: &str, input: &Value) -> Shape;

    /// The files that a tool may open when it is given this path.
    fn locate(&self, _tool: &str, _input: &Value, named: &str, _cwd: &Path) -> Vec<Word> {
        vec![Word::literal(named)]
    }

    /// Reads all but the event's name and tool. False if, on a closer look, the event is of no concern.
    fn fill(&self, payload: &Value, event: &mut Event) -> bool;

    fn receiver(&self, reply_to: &ReplyTo) -> Receiver;

    fn encode(&self, reply_to: &ReplyTo, decision: &Decision) -> Map<String, Value>;
}

impl Harness {
    fn adapter(self) -> &'static dyn Adapter {
        match self {
            Self::Claude => &claude::Claude,
            Self::Codex => &codex::Codex,
            Self::Gemini => &gemini::Gemini,
            Self::Hermes => &hermes::Hermes,
            Self::Cursor => &cursor::Cursor,
            Self::Copilot => &copilot::Copilot,
        }
    }

    /// The one that is `named`; failing that, by the payload's marks; failing that, by the name of its event.
    fn of(payload: &Value, named: Option<Self>) -> Self {
        let marked = |harness: &Self| harness.adapter().recognises(payload);
        if let Some(harness) = named
            && harness != Self::Claude
        {
            return harness;
        }
        // These two run the hooks in Claude Code's settings, so they come under its name. No one field tells them,
        // since Claude Code may add any.
        if let Some(harness) = [Self::Cursor, Self::Copilot].into_iter().find(marked).or(named) {
            return harness;
        }
        let native = payload.first_text(&["hook_event_name"]);
        let knows = |harness: &Self| native.is_some_and(|native| harness.event_named(native).is_some());
        let by_marks = [Self::Hermes, Self::Gemini, Self::Codex].into_iter().find(marked);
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
pub struct ReplyTo {
    pub harness: Harness,
    pub event: EventName,
    /// `tenter doctor` sent it, so nothing is saved or logged.
    pub is_probe: bool,
    native_event: &'static str,
    /// A shell call's input, which a rewrite has to give back whole.
    shell_input: Option<Value>,
}

impl ReplyTo {
    /// For a payload that says nothing: the guess that fails closed.
    pub fn assumed(hints: Hints) -> Self {
        Self::new(hints.harness.unwrap_or(Harness::Claude), hints.event.unwrap_or(EventName::PreTool), None)
    }

    fn new(harness: Harness, event: EventName, sent: Option<&'static str>) -> Self {
        let usual = harness.events().iter().find(|(_, name)| *name == event).map(|(native, _)| *native);
        let native_event = sent.or(usual).unwrap_or(event.name());
        Self { harness, event, is_probe: false, native_event, shell_input: None }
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

/// A call with an id and no type is still not the main conversation's.
fn subagent(id: Option<String>, kind: Option<&str>) -> Option<Subagent> {
    let kind = kind.filter(|kind| !kind.is_empty()).map(without_plugin);
    id.or_else(|| kind.clone()).map(|id| Subagent { id, kind })
}

fn without_plugin(kind: &str) -> String {
    kind.rsplit(':').next().unwrap_or(kind).to_owned()
}
