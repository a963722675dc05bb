//! A rule's conditions on a tool's input.

use tenter_sdk::prelude::*;
use tenter_sdk::serde_json::Value;

use crate::regexes::LazyRegex;
use crate::rule::Rule;

impl Rule {
    pub(crate) fn has_input(&self, event: &Event) -> bool {
        // Only a guest with regexes can have the condition, and the others are spared the parser's code.
        if !cfg!(feature = "regex") || self.input.is_empty() {
            return true;
        }
        let input = event.input::<Value>().ok().flatten().unwrap_or_default();
        self.input.iter().all(|(key, source)| {
            let mut texts = Vec::new();
            collect(&input, key, false, &mut texts);
            let regex = LazyRegex::from(source.strip_prefix('!').unwrap_or(source).to_owned());
            if source.starts_with('!') {
                texts.is_empty() || self.holds_for(&texts, |text| self.misses(&regex, text))
            } else {
                self.holds_for(&texts, |text| self.finds(&regex, text))
            }
        })
    }
}

/// The key counts at any depth, since some agents wrap a tool's input.
fn collect(value: &Value, key: &str, is_below_key: bool, texts: &mut Vec<String>) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| collect(field, key, is_below_key || name == key, texts));
        }
        Value::Array(items) => items.iter().for_each(|item| collect(item, key, is_below_key, texts)),
        Value::String(text) if is_below_key => texts.push(text.clone()),
        Value::Bool(_) | Value::Number(_) if is_below_key => texts.push(value.to_string()),
        _ => {}
    }
}
