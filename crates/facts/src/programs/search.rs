//! `grep` and its kin.

use tenter_catalogue::Role;

use super::Effects;
use super::words::{as_pattern, below, everything_below, join, looks_like_file, or_here};
use crate::Access::Read;
use crate::{Invocation, Word};

/// With these it prints paths instead of lines.
const LISTS: [&str; 4] = ["--files-with-matches", "--files-without-match", "--files", "-g"];
/// With more globs than this, a search counts as one of the whole folder.
const MAX_GLOBS: usize = 32;

pub fn effects(call: &Invocation, stdin: Option<&str>) -> Effects {
    if stdin.is_some() && call.file_operands().is_empty() {
        return Effects::none();
    }
    let searched = searched(call).into_iter();
    searched.fold(Effects::none(), |effects, (path, recursive)| effects.with_trees(Read, [path], recursive))
}

pub fn listed(call: &Invocation) -> Option<Vec<Word>> {
    if !call.has_any(&LISTS) {
        return None;
    }
    let pattern = |(path, recursive)| if recursive { everything_below(&path) } else { path };
    let paths: Vec<Word> = searched(call).into_iter().map(pattern).collect();
    (!paths.is_empty()).then_some(paths)
}

/// Each path searched, and whether all below it is searched too.
fn searched(call: &Invocation) -> Vec<(Word, bool)> {
    let paths = call.file_operands();
    // One that has no option to make it descend into folders always does.
    let mut options = call.parsed.command().into_iter().flat_map(|command| command.options);
    if options.any(|option| option.roles.contains(&Role::Recursive)) && !call.has_role(Role::Recursive) {
        return paths.iter().map(|path| (path.clone(), false)).collect();
    }
    let globs = ["--include", "--glob", "--iglob"].into_iter().flat_map(|name| call.values(name));
    let globs: Vec<Word> = globs.filter(|glob| !glob.text.starts_with('!')).map(|glob| as_pattern(&glob)).collect();
    let mut searched = Vec::new();
    for path in or_here(paths) {
        if looks_like_file(&path) {
            searched.push((path, false));
        } else if globs.is_empty() || globs.len() > MAX_GLOBS {
            searched.push((path, true));
        } else {
            let anchored = |glob: &Word| glob.text.contains('/') && (path.text == "." || glob.text.starts_with("**"));
            searched.extend(
                globs.iter().map(|glob| (if anchored(glob) { join(&path, glob) } else { below(&path, glob) }, false)),
            );
        }
    }
    searched
}
