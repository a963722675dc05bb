//! Values that parse, and for which a harness still drops hooks: a whole file's, an event's, a group's or one.
//!
//! Hermes is not here, since it puts a default in the place of each value that it cannot use.

use serde_json::Value;

use super::document::Hook;
use tenter_core::event::EventName;
use tenter_core::text;
use tenter_harness::Harness;

/// The settings that people most often write by hand. `doctor` asks Claude Code itself about the rest.
const CLAUDE_SETTINGS: [(&str, Kind); 12] = [
    ("alwaysThinkingEnabled", Kind::Flag),
    ("cleanupPeriodDays", Kind::Number),
    ("disableAllHooks", Kind::Flag),
    ("enabledPlugins", Kind::Object),
    ("env", Kind::Object),
    ("includeCoAuthoredBy", Kind::Flag),
    ("model", Kind::Text),
    ("permissions", Kind::Object),
    ("permissions.allow", Kind::List),
    ("permissions.ask", Kind::List),
    ("permissions.deny", Kind::List),
    ("statusLine", Kind::Object),
];
/// Claude Code drops the whole file for a flaw under these, and only the flawed entry under any other.
const CLAUDE_GUARDING_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];
const CODEX_KEYS: [&str; 2] = ["description", "hooks"];
const CODEX_HOOK_TYPES: [&str; 4] = ["command", "mcp_tool", "prompt", "agent"];

pub struct Flaw {
    pub reach: Reach,
    pub cause: String,
}

/// What the harness drops.
#[derive(PartialEq)]
pub enum Reach {
    File,
    /// All of its hooks, those in other files included.
    Event(String),
    Group(String, usize),
    Hook(String, usize, usize),
}

impl Reach {
    pub fn covers(&self, hook: &Hook, is_in_same_file: bool) -> bool {
        match self {
            Self::File => is_in_same_file,
            Self::Event(event) => *event == hook.event,
            Self::Group(event, group) => is_in_same_file && (event, *group) == (&hook.event, hook.group),
            Self::Hook(event, group, index) => {
                is_in_same_file && (event, *group, *index) == (&hook.event, hook.group, hook.index)
            }
        }
    }
}

/// For a harness's JSON settings.
pub fn flaws(harness: Harness, settings: &Value) -> Vec<Flaw> {
    let mut walk = Walk { harness, flaws: Vec::new() };
    match harness {
        Harness::Claude => walk.claude_settings(settings),
        Harness::Codex => walk.codex_keys(settings),
        Harness::Gemini => {}
        _ => return Vec::new(),
    }
    for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
        // A harness passes over an event that it does not know, and tenter is sure only of those that it uses.
        let is_used = harness.events().iter().any(|(native, _)| native == event);
        if is_used || harness == Harness::Claude {
            walk.event(event, groups);
        }
    }
    walk.flaws
}

struct Walk {
    harness: Harness,
    flaws: Vec<Flaw>,
}

impl Walk {
    fn claude_settings(&mut self, settings: &Value) {
        for (key, kind) in CLAUDE_SETTINGS {
            let value = settings.pointer(&format!("/{}", key.replace('.', "/")));
            self.add(Reach::File, value.and_then(|value| kind.mismatch(key, value)));
        }
    }

    fn codex_keys(&mut self, settings: &Value) {
        let mut keys = settings.as_object().into_iter().flat_map(|object| object.keys());
        let unknown = keys.find(|key| !CODEX_KEYS.contains(&key.as_str())).map(|key| text::clip(key, 80));
        self.add(Reach::File, unknown.map(|key| format!("it allows `description` and `hooks`, and no key `{key}`")));
        self.add(Reach::File, self.optional("", settings, "description", Kind::Text));
    }

    fn event(&mut self, event: &str, groups: &Value) {
        let place = format!("hooks.{event}");
        let drops_file = match self.harness {
            Harness::Claude => CLAUDE_GUARDING_EVENTS.contains(&event),
            harness => harness == Harness::Codex,
        };
        let reach = |narrower| if drops_file { Reach::File } else { narrower };
        if drops_file {
            self.add(Reach::File, Kind::List.mismatch(&place, groups));
        }
        for (position, group) in groups.as_array().into_iter().flatten().enumerate() {
            let place = format!("{place}.{position}");
            if self.harness == Harness::Gemini {
                self.add(Reach::Event(event.into()), gemini_matcher(event, &place, group));
            } else {
                self.add(reach(Reach::Group(event.into(), position)), self.group(&place, group));
            }
            for (index, hook) in group["hooks"].as_array().into_iter().flatten().enumerate() {
                let cause = self.hook(&format!("{place}.hooks.{index}"), hook);
                self.add(reach(Reach::Hook(event.into(), position, index)), cause);
            }
        }
    }

    fn group(&self, place: &str, group: &Value) -> Option<String> {
        let members = match (self.harness, group.get("hooks")) {
            (Harness::Codex, None) => None,
            _ => required(place, group, "hooks", Kind::List),
        };
        Kind::Object.mismatch(place, group).or(members).or_else(|| self.optional(place, group, "matcher", Kind::Text))
    }

    fn hook(&self, place: &str, hook: &Value) -> Option<String> {
        let Some(kind) = hook["type"].as_str() else { return required(place, hook, "type", Kind::Text) };
        if self.harness == Harness::Codex && !CODEX_HOOK_TYPES.contains(&kind) {
            return Some(format!("`{place}.type` must be one of {}", CODEX_HOOK_TYPES.join(", ")));
        }
        if kind != "command" {
            return None;
        }
        let fields: &[_] = match self.harness {
            Harness::Claude => &[("timeout", Kind::Positive), ("async", Kind::Flag), ("statusMessage", Kind::Text)],
            Harness::Codex => &[("timeout", Kind::Whole), ("async", Kind::Flag), ("statusMessage", Kind::Text)],
            _ => &[("timeout", Kind::Numeral)],
        };
        required(place, hook, "command", Kind::Text)
            .or_else(|| fields.iter().find_map(|(key, kind)| self.optional(place, hook, key, *kind)))
    }

    /// Only Claude Code tells `null` from a missing key.
    fn optional(&self, place: &str, object: &Value, key: &str, kind: Kind) -> Option<String> {
        let value = object.get(key).filter(|value| !value.is_null() || self.harness == Harness::Claude)?;
        kind.mismatch(format!("{place}.{key}").trim_start_matches('.'), value)
    }

    fn add(&mut self, reach: Reach, cause: Option<String>) {
        if let Some(cause) = cause {
            self.flaws.push(Flaw { reach, cause });
        }
    }
}

/// Gemini CLI fails while it chooses the hooks for a tool, and then runs none of them.
fn gemini_matcher(event: &str, place: &str, group: &Value) -> Option<String> {
    let is_about_tool = matches!(Harness::parse_event(event), Ok(EventName::PreTool | EventName::PostTool));
    let has_hooks = group["hooks"].as_array().is_some_and(|hooks| !hooks.is_empty());
    let matcher = &group["matcher"];
    if !is_about_tool || !has_hooks || matcher.is_null() || *matcher == false || *matcher == 0 {
        return None;
    }
    Kind::Text.mismatch(&format!("{place}.matcher"), matcher)
}

fn required(place: &str, object: &Value, key: &str, kind: Kind) -> Option<String> {
    match object.get(key) {
        Some(value) => kind.mismatch(&format!("{place}.{key}"), value),
        None => Some(format!("`{place}` has no `{key}`")),
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Flag,
    Number,
    /// A number, with or without quotes.
    Numeral,
    Positive,
    Whole,
    List,
    Object,
}

impl Kind {
    fn mismatch(self, place: &str, value: &Value) -> Option<String> {
        let (fits, wanted) = match self {
            Self::Text => (value.is_string(), "a string"),
            Self::Flag => (value.is_boolean(), "true or false, without quotes"),
            Self::Number => (value.is_number(), "a number"),
            Self::Numeral => (numeral(value).is_some(), "a number"),
            Self::Positive => (value.as_f64().is_some_and(|number| number > 0.0), "a number above 0"),
            Self::Whole => (value.is_u64(), "a whole number, 0 or more"),
            Self::List => (value.is_array(), "a list"),
            Self::Object => (value.is_object(), "an object"),
        };
        (!fits).then(|| format!("`{place}` must be {wanted}"))
    }
}

/// Gemini CLI and Hermes take a number in quotes for the number.
pub fn numeral(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}
