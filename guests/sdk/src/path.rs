//! Paths as tenter gives them: text, with `/` on every system. Nothing here looks at a file system.

/// Whether it starts at `/` or at a drive.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':'] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..])
}

/// Whether `path` is `folder` or lies below it. The empty folder, the project's root, holds every relative path.
///
/// ```
/// use tenter_sdk::path::is_inside;
/// assert!(is_inside("src/api/a.rs", "src/api/") && is_inside("src/api", "src/api") && is_inside("/etc", "/"));
/// assert!(!is_inside("src/api-old", "src/api") && !is_inside("/etc", ""));
/// ```
pub fn is_inside(path: &str, folder: &str) -> bool {
    relative_to(path, folder).is_some()
}

/// The way from `folder` down to `path`: empty if they are the same, none if `path` is not inside.
pub fn relative_to<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() {
        return (!is_absolute(path)).then_some(path);
    }
    match path.strip_prefix(folder.trim_end_matches('/'))? {
        "" => (!path.is_empty()).then_some(""),
        rest => rest.strip_prefix('/'),
    }
}

/// Whether it names a place in the project: it is not absolute, and neither `~` nor `..` leads out.
pub fn stays_in_project(path: &str) -> bool {
    !is_absolute(path) && !path.starts_with('~') && !is_inside(&join("", path), "..")
}

/// The last name in a path.
pub fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// The folder that holds it; none for `/`, for a drive's root and for a lone name.
pub fn parent(path: &str) -> Option<&str> {
    Some(up_to(path, path.trim_end_matches('/').rfind('/')?))
}

/// The folder that ends at this slash. A root keeps it.
pub(crate) fn up_to(path: &str, slash: usize) -> &str {
    let is_root = slash == 0 || (slash == 2 && is_absolute(path) && !path.starts_with('/'));
    &path[..slash + usize::from(is_root)]
}

/// The path itself, then each folder above it.
///
/// ```
/// assert!(tenter_sdk::path::ancestors("/a/b").eq(["/a/b", "/a", "/"]));
/// assert!(tenter_sdk::path::ancestors("C:/a/b").eq(["C:/a/b", "C:/a", "C:/"]));
/// assert!(tenter_sdk::path::ancestors("a/b").eq(["a/b", "a"]));
/// ```
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| parent(path))
}

/// `path` as seen from `folder`, without `.` and `..`. An absolute path ignores the folder.
///
/// ```
/// use tenter_sdk::path::join;
/// assert_eq!(join("/a/b", "../c/./d/"), "/a/c/d");
/// assert_eq!(join("a", "/../b"), "/b");
/// assert_eq!(join("", "a/../../b"), "../b");
/// assert_eq!(join("//server/share", "a"), "//server/share/a");
/// ```
pub fn join(folder: &str, path: &str) -> String {
    let whole = if is_absolute(path) || folder.is_empty() { path.into() } else { format!("{folder}/{path}") };
    let mut names = Vec::new();
    for name in whole.split('/') {
        match (name, names.last()) {
            ("" | ".", _) => {}
            ("..", None) if is_absolute(&whole) => {}
            ("..", Some(&last)) if names.len() == 1 && is_absolute(last) => {}
            ("..", Some(&last)) if last != ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    let is_on_share = folder.starts_with("//") && !is_absolute(path);
    format!("{}{}", "/".repeat(usize::from(whole.starts_with('/')) + usize::from(is_on_share)), names.join("/"))
}
