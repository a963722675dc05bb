//! Paths as the file system will see them, including those that do not exist yet.

pub mod windows;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// No system opens a longer path, and following one takes quadratic time.
pub const MAX_PATH_BYTES: usize = 4096;
/// As many links as Linux follows before it calls them a loop.
const MAX_LINKS: usize = 40;
/// Whether this system's usual file system takes `A` and `a` for one name.
pub const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));
/// macOS shows the user's files here as well, through something that is no link.
const DATA_VOLUME: &str = "/System/Volumes/Data";

/// A path or a glob in the form in which this system compares names.
pub fn folded(text: &str) -> Cow<'_, str> {
    if IGNORES_CASE { text.to_lowercase().into() } else { text.into() }
}

/// Whether it starts at `/` or at a drive. PowerShell and cmd name drives on every system.
pub fn is_rooted(path: &str) -> bool {
    Path::new(path).has_root() || windows::has_drive(path)
}

/// Whether a glob that should count from a folder starts somewhere else, or climbs with `..`.
pub fn leaves_folder(glob: &str) -> bool {
    is_rooted(glob) || glob.starts_with("~/") || glob.split('/').any(|part| part == "..")
}

/// On Windows, the [plain](windows::plain) form of a path from outside.
pub fn native(path: &Path) -> Cow<'_, Path> {
    match path.to_str() {
        Some(text) if cfg!(windows) => PathBuf::from(windows::plain(text).replace('/', "\\")).into(),
        _ => path.into(),
    }
}

/// The way from `folder` down to `path`, whatever letter case this system ignores.
pub fn below<'a>(path: &'a Path, folder: &Path) -> Option<&'a Path> {
    if !IGNORES_CASE {
        return path.strip_prefix(folder).ok();
    }
    let (mut parts, name) = (path.components(), |part: Component| part.as_os_str().to_string_lossy().to_lowercase());
    folder.components().all(|part| parts.next().map(name) == Some(name(part))).then_some(parts.as_path())
}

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
    follow(&native(path), &mut resolved, &mut 0);
    as_stored(resolved)
}

/// Follows every link but one in the last part.
pub fn resolve_folder(path: &Path) -> PathBuf {
    let Some((folder, name)) = path.parent().zip(path.file_name()) else { return resolve(path) };
    let named = resolve(folder).join(name);
    if IGNORES_CASE && !named.is_symlink() { as_stored(named) } else { named }
}

/// What exists of a path without links, as the file system spells it. That also undoes a short name like `CLAUDE~1`.
fn as_stored(path: PathBuf) -> PathBuf {
    if !IGNORES_CASE || !path.is_absolute() {
        return path;
    }
    let respell = |start: &Path| {
        let mut stored = native(&start.canonicalize().ok()?).into_owned();
        stored.extend(path.strip_prefix(start).ok()?);
        Some(stored).filter(|stored| stored.is_absolute())
    };
    let stored = path.ancestors().find_map(respell).unwrap_or(path);
    match stored.strip_prefix(DATA_VOLUME) {
        Ok(rest) if rest.iter().next().is_some() => Path::new("/").join(rest),
        _ => stored,
    }
}

/// Like [`resolve`], but asks the file system nothing about the folders that `path` shares with one that is resolved.
pub fn resolve_near(path: &Path, known: &Path) -> PathBuf {
    if IGNORES_CASE && path != known {
        return resolve(path);
    }
    let shared = known.ancestors().find_map(|folder| Some((folder, path.strip_prefix(folder).ok()?)));
    let Some((folder, rest)) = shared else { return resolve(path) };
    let mut resolved = folder.to_owned();
    follow(rest, &mut resolved, &mut 0);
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
                    follow(&native(&target), resolved, links);
                }
            }
        }
    }
}

/// Resolves many paths that share their folders. It asks the file system about each folder once, and about nothing
/// below one that is missing.
#[derive(Default)]
pub struct Resolver<'a> {
    /// Where each path leads, and whether anything may be there.
    known: BTreeMap<&'a OsStr, (PathBuf, bool)>,
}

impl<'a> Resolver<'a> {
    pub fn resolve(&mut self, path: &'a Path) -> PathBuf {
        self.look_up(path).0
    }

    /// Follows every link but one in the last part.
    pub fn resolve_folder(&mut self, path: &'a Path) -> PathBuf {
        let parts = path.parent().zip(path.file_name());
        parts.map_or_else(|| path.to_owned(), |(folder, name)| self.resolve(folder).join(name))
    }

    fn look_up(&mut self, path: &'a Path) -> (PathBuf, bool) {
        if let Some(found) = self.known.get(path.as_os_str()) {
            return found.clone();
        }
        let Some((folder, name)) = path.parent().zip(path.file_name()) else { return (resolve(path), true) };
        let (mut named, has_folder) = self.look_up(folder);
        named.push(name);
        let metadata = if has_folder { named.symlink_metadata().ok() } else { None };
        let found = match metadata {
            Some(metadata) if metadata.is_symlink() => (resolve(&named), true),
            Some(_) => (named, true),
            None => (named, false),
        };
        self.known.insert(path.as_os_str(), found.clone());
        found
    }
}

/// The form in which guests and users see a path: text, with `/` on every system.
pub fn text(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn resolving_many_paths_gives_what_resolving_each_does() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("a/a/a/a/a/a");
        std::fs::create_dir_all(root.join("a/a")).unwrap();
        for (link, target) in [("near", "a"), ("a/near", "../gone"), ("a/a/near", ".."), ("far", "near/a")] {
            std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        }
        let (mut random, names) = (fastrand::Rng::with_seed(1), ["a", "near", "far", "gone", "..", "."]);
        let mut path = || (0..random.usize(..6)).fold(root.clone(), |path, _| path.join(random.choice(names).unwrap()));
        let paths = Vec::from_iter((0..2000).map(|_| path()));
        let mut resolver = Resolver::default();
        for (path, other) in paths.iter().zip(paths.iter().rev()) {
            assert_eq!(resolver.resolve(path), resolve(path), "{}", path.display());
            assert_eq!(resolve_near(path, &resolve(other)), resolve(path), "{}", path.display());
        }
    }
}
