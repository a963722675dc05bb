//! Payloads that were captured elsewhere, moved into a project for `test` and `replay`.

use std::path::Path;

use serde_json::Value;

use super::fields::Fields;
use super::{Decoded, Hints, decode, recognition};
use crate::protocol::{Dialect, Form};
use tenter_core::paths;

/// Decodes a payload, which must be an object, as if its working directory were `root`.
/// It opens no transcript that it names.
pub fn decode_moved(mut payload: Value, hints: Hints, root: &Path) -> Decoded {
    let harness = recognition::sender(&payload, hints.harness);
    if let Form::Common(Dialect { normalise: Some(normalise), .. }) = harness.protocol().form {
        normalise(&mut payload);
    }
    let new = paths::text(root);
    if let Some(old) = payload.owned("cwd").filter(|old| Path::new(old).has_root() && old.len() > 1) {
        move_paths(&mut payload, old.trim_end_matches('/'), &new);
    }
    if let Some(fields) = payload.as_object_mut() {
        fields.retain(|key, _| !key.ends_with("transcript_path"));
        fields.insert("cwd".into(), new.into());
    }
    decode(payload.to_string().as_bytes(), Hints { harness: Some(harness), ..hints })
}

pub fn move_paths(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) if text == old => *text = new.to_owned(),
        Value::String(text) => *text = text.replace(&format!("{old}/"), &format!("{new}/")),
        Value::Array(items) => items.iter_mut().for_each(|item| move_paths(item, old, new)),
        Value::Object(fields) => fields.values_mut().for_each(|field| move_paths(field, old, new)),
        _ => {}
    }
}
