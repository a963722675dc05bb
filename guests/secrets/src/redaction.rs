//! Takes secrets out of a tool's output, except those from files that the `allow` setting names.

use common::words::listed;
use tenter_sdk::prelude::*;
use tenter_secrets::output::{self, Origin};

use crate::files::SecretFiles;

pub fn redact(text: &str, event: &Event, files: &SecretFiles) -> String {
    let origin = match shown_files(event) {
        Some(touches) if touches.iter().all(|touch| files.is_allowed(touch) || touch.path == "/dev/null") => {
            return text.into();
        }
        Some(touches) if touches.iter().all(|touch| !touch.recursive && files.of_touch(touch).is_none()) => {
            Origin::Source
        }
        _ => Origin::Unknown,
    };
    let (mut secrets, folder) = (output::secrets(text, origin), event.cwd());
    secrets.retain(|secret| !secret.file.is_some_and(|file| files.allows(&path::join(&folder, file))));
    output::redact(text, &secrets)
}

/// The files that the call shows, if its output comes from nothing else.
fn shown_files(event: &Event) -> Option<&[Touch]> {
    let (commands, touches) = (event.commands().ok()?, event.touches().ok()?);
    let mut reads = vec![false; commands.len()];
    let readers = touches.iter().filter(|touch| touch.access == Access::Read).filter_map(|touch| touch.command);
    readers.for_each(|index| reads[index] = true);
    let only_shows = |(command, reads): (&Command, bool)| {
        let is_plain = listed("cd echo", command.program()) && command.argv.iter().all(|word| word.literal);
        reads || is_plain || !command.fed_by.is_empty()
    };
    let is_known = commands.is_empty() || event.complete();
    (!touches.is_empty() && is_known && commands.iter().zip(reads).all(only_shows)).then_some(touches)
}
