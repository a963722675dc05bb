//! Changing owners or modes throughout a system or home folder.

use common::words::listed;
use tenter_sdk::path::is_absolute;

use super::Case;
use crate::places::{Places, parts};

/// The system needs everything in these as it is.
const SYSTEM: &str = "bin boot dev etc lib lib32 lib64 proc sbin sys usr System Library Windows Program*";
/// These hold a folder for each user or service. One level down is still too wide; deeper is someone's own tree.
const SHARED: &str = "home Users var private";
/// Only these themselves.
const TOP: &str = "root opt srv mnt media run Applications Volumes";
/// Trees within the system's folders that belong to one application.
const APPLICATIONS: &str = "/usr/src/* /usr/local/src/* /usr/share/nginx/* /dev/shm/*";

const HOME_FOLDERS: &str = ".config .local Library";
/// Closing these to others is the usual repair.
const KEY_FOLDERS: &str = ".ssh .gnupg";

pub fn system_folder(case: &Case<'_>) -> Vec<String> {
    let (call, touch) = (case.call(), case.touch());
    let mode = call.operand_texts().next().unwrap_or_default();
    let opens_up = call.program == "chmod" && !listed("*00 go-* og-* *go= u+* g-* o-*", mode);
    let is_own = !call.remote && case.places.is_in_project(&touch.as_named);
    if !touch.recursive || is_own || !is_too_wide(&touch.as_named, opens_up, case.places) {
        return Vec::new();
    }
    case.named_by(["-R", &touch.as_named])
}

fn is_too_wide(path: &str, opens_up: bool, places: &Places) -> bool {
    // The last slash stays, so that `/*` becomes the root.
    let path = if path.ends_with("/*") || path.ends_with("/.*") { path.trim_end_matches(['*', '.']) } else { path };
    if let Some(rest) = places.in_home(path) {
        let rest = rest.trim_end_matches('/');
        return rest.is_empty() || listed(HOME_FOLDERS, rest) || opens_up && listed(KEY_FOLDERS, rest);
    }
    // A drive is a root too.
    match parts(path)[usize::from(is_absolute(path) && !path.starts_with('/'))..] {
        _ if !is_absolute(path) || listed(APPLICATIONS, path) => false,
        [] => true,
        [top] if listed(TOP, top) => true,
        ["var", "lib", _] => true,
        [top] | [top, _] if listed(SHARED, top) => true,
        [top, ..] => listed(SYSTEM, top),
    }
}
