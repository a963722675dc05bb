//! Generators whose output is named in a way of their own.

use super::Effects;
use super::words::{looks_like_file, part};
use crate::Access::Write;
use crate::{Invocation, Word};

/// The last word, if it looks like a file and is no input.
pub fn last_file(call: &Invocation) -> Effects {
    match &call.words[..] {
        [.., before, last] if before.text != "-i" && looks_like_file(last) => Effects::none().with(Write, [last]),
        _ => Effects::none(),
    }
}

/// Each `--LANGUAGE_out=[SETTINGS:]FOLDER`.
pub fn protoc(call: &Invocation) -> Effects {
    let outputs = call.parsed.options.iter().filter(|option| option.name.ends_with("_out"));
    let folders = outputs.filter_map(|option| call.value_of(option)).map(|value| without_settings(&value));
    // It lays its output out like its input, so `.` says nothing of where that lands.
    Effects::none().with(Write, folders.filter(|folder| !matches!(&*folder.text, "." | "./")))
}

fn without_settings(value: &Word) -> Word {
    match value.text.split_once(':') {
        // A single letter before the colon is a Windows drive.
        Some((settings, folder)) if settings.len() != 1 => part(value, folder),
        _ => value.clone(),
    }
}
