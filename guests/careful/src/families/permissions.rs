//! Changing owners or modes throughout a system or home folder.

use common::words::listed;

use crate::call::{Call, operands};
use crate::findings::Findings;
use crate::places::{Places, parts};
use crate::rules::RECURSIVE_PERMISSIONS;

/// The system needs everything in these as it is.
const SYSTEM: &str = "bin boot dev etc lib lib32 lib64 proc sbin sys usr System Library";
/// These hold a folder for each user or service. One level down is still too wide; deeper is someone's own tree.
const SHARED: &str = "home Users var private";
/// Only these themselves.
const TOP: &str = "root opt srv mnt media run Applications Volumes";
/// Trees within the system's folders that belong to one application.
const APPLICATIONS: &str = "/usr/src/* /usr/local/src/* /usr/share/nginx/* /dev/shm/*";

const HOME_FOLDERS: &str = ".config .local Library";
/// Closing these to others is the usual repair.
const KEY_FOLDERS: &str = ".ssh .gnupg";

pub fn check(call: &Call, places: &Places, found: &mut Findings) {
    if !call.is("chmod chown chgrp setfacl") {
        return;
    }
    let args = call.args(if call.is("setfacl") { "-m -x" } else { "" });
    if !args.has(&["-R", "--recursive"]) {
        return;
    }
    // A mode such as `-w` reads as an option, and leaves only paths.
    let has_mode = !call.is("setfacl") && !args.has(&["--reference", "-r", "-w", "-x"]);
    let operands = operands(&args);
    let (mode, paths) = operands.split_at(usize::from(has_mode).min(operands.len()));
    let opens_up = call.is("chmod") && !mode.iter().any(|mode| listed("*00 go-* og-* *go= u+* g-* o-*", mode));
    for path in paths {
        let located = places.locate(call, path);
        let is_own = !call.is_remote() && places.is_in_project(&located);
        if !is_own && is_too_wide(&located, opens_up, places) {
            found.add_call(RECURSIVE_PERMISSIONS, call, &["-R", path]);
        }
    }
}

fn is_too_wide(path: &str, opens_up: bool, places: &Places) -> bool {
    // The last slash stays, so that `/*` becomes the root.
    let path = if path.ends_with("/*") || path.ends_with("/.*") { path.trim_end_matches(['*', '.']) } else { path };
    if let Some(rest) = places.in_home(path) {
        let rest = rest.trim_end_matches('/');
        return rest.is_empty() || listed(HOME_FOLDERS, rest) || opens_up && listed(KEY_FOLDERS, rest);
    }
    match parts(path)[..] {
        _ if !path.starts_with('/') || listed(APPLICATIONS, path) => false,
        [] => true,
        [top] if listed(TOP, top) => true,
        ["var", "lib", _] => true,
        [top] | [top, _] if listed(SHARED, top) => true,
        [top, ..] => listed(SYSTEM, top),
    }
}
