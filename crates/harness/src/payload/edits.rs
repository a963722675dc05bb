//! What a file tool's input says of the file's new text.

use serde_json::Value;

use super::fields::Fields;
use super::tools::{TEXT_KEYS, WHOLE_TEXT_KEYS};
use tenter_facts::{Recipe, Replacement};

/// `None` if the input has the keys of more than one kind of write, since the tool ignores those that are not its own.
pub fn recipe(input: &Value) -> Option<Recipe> {
    let mut keys = TEXT_KEYS.iter().copied().chain(["edits"]).filter(|key| input.has(key));
    let key = keys.next().filter(|_| keys.next().is_none())?;
    match key {
        _ if input["mode"] == "append" => Some(Recipe::Append(input.text(key)?.into())),
        _ if WHOLE_TEXT_KEYS.contains(&key) => Some(Recipe::Text(input.text(key)?.into())),
        "edits" => input.items(key).iter().map(replacement).collect::<Option<_>>().map(Recipe::Replacements),
        _ => Some(Recipe::Replacements(vec![replacement(input)?])),
    }
}

fn replacement(edit: &Value) -> Option<Replacement> {
    let texts = |old, new| edit.text(old).zip(edit.text(new));
    let (old, new) = texts("old_string", "new_string").or_else(|| texts("old_str", "new_str"))?;
    let everywhere = edit["replace_all"] == true || edit["allow_multiple"] == true;
    Some(Replacement { old: old.to_owned(), new: new.to_owned(), everywhere })
}
