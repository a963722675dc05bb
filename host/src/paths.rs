//! Paths as the file system will see them, including those that do not exist yet.

use std::path::{Component, Path, PathBuf};

/// As many links as Linux follows before it calls them a loop.
const MAX_LINKS: usize = 40;

/// Removes `.` and `..` by the text alone, leaving links as they are.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            Component::ParentDir if tidied.has_root() => {}
            part => tidied.push(part),
        }
    }
    tidied
}

/// Follows every link in an absolute path. Unlike `canonicalize`, it also follows a link to a file that does not
/// exist yet, since a write through that link would create it.
pub fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    follow(path, &mut resolved, &mut 0);
    resolved
}

fn follow(path: &Path, resolved: &mut PathBuf, links: &mut usize) {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            Component::Prefix(_) | Component::RootDir => resolved.push(part),
            Component::Normal(name) => {
                resolved.push(name);
                if *links < MAX_LINKS
                    && let Ok(target) = resolved.read_link()
                {
                    *links += 1;
                    resolved.pop();
                    follow(dunce::simplified(&target), resolved, links);
                }
            }
        }
    }
}

/// The form in which guests and users see a path: text, with `/` on every system.
pub fn text(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
