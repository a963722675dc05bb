//! A tool's input as the log keeps it: short, and without its credentials.

use std::path::Path;

use serde_json::{Map, Value};

use super::redact::{MARK, is_sensitive, redact};
use crate::view::Secrets;
use tenter_core::event::ToolCall;
use tenter_core::text;
use tenter_facts::{Action, FileUse, patch};

/// A command is kept longer than other text, because replay judges it again.
pub const COMMAND_LIMIT: usize = 16 << 10;
pub const TEXT_LIMIT: usize = 2 << 10;
const INPUT_LIMIT: usize = 24 << 10;

/// The copy, and whether part of the input was left out for its size.
pub fn copy(tool: &ToolCall, cwd: &Path, secrets: &Secrets) -> (Value, bool) {
    let mut cut = Cut { room: INPUT_LIMIT, truncated: false };
    let text_limit = if matches!(tool.action, Action::Files(_)) { TEXT_LIMIT } else { COMMAND_LIMIT };
    let mut input = cut.value(&tool.input, text_limit);
    if let Value::Object(fields) = &mut input {
        let writes_secret = |file: &FileUse| file.new_text.is_some() && secrets.hides_file(cwd, &file.path.text);
        hide_secret_contents(&tool.action, fields.values_mut(), writes_secret);
    }
    (input, cut.truncated)
}

/// What is written into a secret file is secret, whatever it looks like.
fn hide_secret_contents<'a>(
    action: &Action,
    values: impl Iterator<Item = &'a mut Value>,
    writes_secret: impl Fn(&FileUse) -> bool,
) {
    match action {
        Action::Files(files) | Action::Opaque(files) => {
            if let Some(file) = files.iter().find(|file| writes_secret(file)) {
                values.filter(|value| **value != file.path.text).for_each(|value| *value = MARK.into());
            }
        }
        Action::Patch(whole) if patch::files(whole).is_ok_and(|files| files.iter().any(writes_secret)) => {
            for value in values {
                if let Some(kept) = value.as_str().filter(|text| text.contains('\n')) {
                    *value = without_contents(kept).into();
                }
            }
        }
        _ => {}
    }
}

/// Keeps only the lines that name files.
fn without_contents(patch: &str) -> String {
    let lines = patch.lines().map(|line| if line.starts_with("*** ") { line.to_owned() } else { format!("+{MARK}") });
    text::joined(lines, "\n")
}

/// Copies values within a budget.
struct Cut {
    room: usize,
    truncated: bool,
}

impl Cut {
    fn value(&mut self, value: &Value, text_limit: usize) -> Value {
        match value {
            Value::String(text) => self.text(text, text_limit).into(),
            Value::Array(items) => {
                let mut kept = Vec::new();
                for item in items {
                    if !self.has_room() {
                        break;
                    }
                    kept.push(self.value(item, text_limit));
                }
                kept.into()
            }
            Value::Object(fields) => {
                let mut kept = Map::new();
                for (key, value) in fields {
                    if !self.has_room() {
                        break;
                    }
                    let key = self.text(key, 200);
                    let value = if is_sensitive(&key) { MARK.into() } else { self.value(value, text_limit) };
                    kept.insert(key, value);
                }
                kept.into()
            }
            plain => plain.clone(),
        }
    }

    fn text(&mut self, text: &str, limit: usize) -> String {
        let kept = text::clip(text, limit.min(self.room.max(200)));
        self.truncated |= kept != text;
        self.room = self.room.saturating_sub(kept.len());
        redact(&kept)
    }

    /// Charges for one more item.
    fn has_room(&mut self) -> bool {
        self.room = self.room.saturating_sub(8);
        self.truncated |= self.room == 0;
        self.room > 0
    }
}
