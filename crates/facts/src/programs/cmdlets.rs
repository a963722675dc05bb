//! The cmdlets whose effects the catalogue's data cannot say.

use tenter_catalogue::Effect;

use super::words::{base_name, is_absolute, join, part};
use super::{Effects, copying};
use crate::Access::{Read, Write};
use crate::{FileUse, Invocation, Word, Writing};

pub fn add_content(call: &Invocation, stdin: Option<&str>) -> Effects {
    Effects::none().with(Write, &call.operands).writing(stdin).by(Writing::Appends)
}

/// Unlike `mv`, it overwrites only if it is forced to.
pub fn move_item(call: &Invocation) -> Effects {
    let effects = copying::local(call);
    if call.has("--force") { effects } else { effects.by(Writing::Edits) }
}

/// The new name counts from the folder of the old one, and is never overwritten.
pub fn rename_item(call: &Invocation) -> Effects {
    let Some((name, paths)) = call.operands.split_last() else { return Effects::none() };
    let mut effects = Effects::none();
    for path in paths.iter().filter(|path| !path.text.is_empty() && !base_name(name).text.is_empty()) {
        let folder = path.text.trim_end_matches('/').rsplit_once('/').map_or("", |(folder, _)| folder);
        let moved = FileUse::moved(path.clone(), join(&part(path, folder), &base_name(name)));
        effects.files.extend(moved.map(|file| FileUse { recursive: true, ..file }));
    }
    effects.by(Writing::Edits)
}

/// With no destination, it makes a folder by the archive's name.
pub fn expand_archive(call: &Invocation) -> Effects {
    let by_name = call.operands.first().map(base_name).map(|name| part(&name, name.text.trim_end_matches(".zip")));
    Effects::none().with_trees(Write, call.value("-DestinationPath").or(by_name), true)
}

pub fn compress_archive(call: &Invocation) -> Effects {
    let writing = if call.has("-Force") { Writing::Replaces } else { Writing::Edits };
    Effects::none().with_trees(Read, &call.operands, true).with(Write, call.value("-DestinationPath")).by(writing)
}

/// A cmdlet's path may also lie on a drive that holds no files, such as `HKCU:` or `Env:`.
pub fn without_other_drives(mut effects: Effects) -> Effects {
    let is_elsewhere = |file: &mut FileUse| is_on_other_drive(&file.path);
    let elsewhere = Vec::from_iter(effects.files.extract_if(.., is_elsewhere));
    effects.also_if(elsewhere.iter().any(|file| file.access != Read), Effect::Change)
}

fn is_on_other_drive(path: &Word) -> bool {
    let drive = path.text.split_once(':').map_or("", |(drive, _)| drive);
    drive.len() > 1 && drive.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_absolute(&path.text)
}
