//! Which paths hold secrets, by name alone. Paths come in lower case, split into their parts. `in_home` is how many of
//! a path's last parts lie below a home folder, if they do.

use crate::listed::glob_matches;
use crate::pattern::{Pattern, listed};

include!(concat!(env!("OUT_DIR"), "/paths.rs"));

/// Where a path is of two kinds, the earlier one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    EnvFile,
    PrivateKey,
    CredentialFile,
}

/// It matches the end of a path.
struct Name {
    /// The last byte of the name as it is written, which is `*` if it may end in anything.
    last: u8,
    parts: &'static [Pattern],
    kind: Kind,
    at_home: bool,
}

/// For a read of a whole path, which may be a pattern or reach all below it. `homes` are in lower case too.
pub fn of_read(path: &str, homes: &[String], is_pattern: bool, recursive: bool) -> Option<Kind> {
    let parts = Vec::from_iter(path.split('/').filter(|part| !part.is_empty()));
    let below = |home: &str| match path.strip_prefix(home.trim_end_matches('/'))? {
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    };
    let in_home = homes.iter().map(String::as_str).chain(["~"]).find_map(below).map(|rest| rest.split('/').count());
    let as_file = if is_pattern { of_pattern(&parts, in_home) } else { of_file(&parts, in_home) };
    if as_file.is_none() && recursive { of_folder(&parts, in_home) } else { as_file }
}

pub fn of_file(parts: &[&str], in_home: Option<usize>) -> Option<Kind> {
    let kind = find(FILES, parts, in_home)?;
    (!is_harmless(parts)).then_some(kind)
}

/// For a read of all that a folder holds.
pub fn of_folder(parts: &[&str], in_home: Option<usize>) -> Option<Kind> {
    find(FOLDERS, parts, in_home)
}

/// A pattern counts if it aims at secrets. `*.json` could match `credentials.json`, but does not aim at it.
pub fn of_pattern(parts: &[&str], in_home: Option<usize>) -> Option<Kind> {
    let (last, folder) = parts.split_last()?;
    // A shell expands braces, but a search tool's filter keeps them: `*.{pem,key}`.
    match last.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?))) {
        Some((start, (choices, end))) => {
            choices.split(',').find_map(|choice| of_one_pattern(folder, &[start, choice, end].concat(), in_home))
        }
        None => of_one_pattern(folder, last, in_home),
    }
}

/// Whether a file is kept from guests and from the log by its own name. That holds for all that [`of_file`] finds.
pub fn is_withheld_file(parts: &[&str], in_home: Option<usize>) -> bool {
    let Some(name) = parts.last() else { return false };
    if find(FILES, parts, in_home).is_none() && !listed(WITHHELD_NAMES, name) {
        return false;
    }
    !listed(NOT_WITHHELD, name) || of_file(parts, in_home).is_some()
}

/// Whether a folder is kept from them with all that it holds. That holds for all that [`of_folder`] finds.
pub fn is_withheld_folder(parts: &[&str], in_home: Option<usize>) -> bool {
    parts.last().is_some_and(|name| listed(WITHHELD_FOLDERS, name)) || of_folder(parts, in_home).is_some()
}

fn of_one_pattern(folder: &[&str], last: &str, in_home: Option<usize>) -> Option<Kind> {
    let parts = &[folder, &[last]].concat();
    if last.bytes().all(|byte| byte == b'*') {
        let depth = folder.iter().rposition(|part| *part != "**").map_or(0, |at| at + 1);
        let in_home = in_home.and_then(|count| count.checked_sub(parts.len() - depth));
        return of_folder(&folder[..depth], in_home);
    }
    let shortest = last.trim_end_matches('*');
    of_file(&[folder, &[shortest]].concat(), in_home)
        .or_else(|| of_file(TYPICAL.iter().find(|path| picks(parts, path))?, None))
}

fn picks(pattern: &[&str], path: &[&str]) -> bool {
    let Some(start) = pattern.len().checked_sub(path.len()) else { return false };
    // A leading wildcard skips hidden files, and one letter is no aim.
    let first = pattern[start];
    let aims = first.starts_with('.') || first.find('*').is_none_or(|at| at >= 2);
    aims && pattern[start..].iter().zip(path).all(|(pattern, name)| glob_matches(pattern, name))
}

fn is_harmless(parts: &[&str]) -> bool {
    let Some((name, folder)) = parts.split_last() else { return true };
    let has_word = |table| name.split(['.', '-', '_']).any(|word| listed(table, word));
    if listed(HARMLESS_NAMES, name) {
        true
    } else if folder.last() == Some(&".ssh") {
        listed(PUBLIC_IN_SSH, name)
    } else if listed(KEYS, name) {
        let is_certificate = has_word(CERTIFICATE_WORDS) || folder.ends_with(&["ssl", "certs"]);
        let is_public = has_word(PUBLIC_WORDS) || is_certificate && !name.contains("key");
        is_public && !name.contains("priv") || listed(KEY_TEMPLATES, name)
    } else if listed(IN_TEMPLATES, name) && folder.last() == Some(&"templates") {
        true
    } else {
        has_word(HARMLESS_WORDS)
    }
}

/// This is the inner loop of the guard and of a walk through the project, so only names that end alike are tried.
fn find(table: &[Name], parts: &[&str], in_home: Option<usize>) -> Option<Kind> {
    let own_last = parts.last()?.bytes().last().unwrap_or(b'*');
    let mut found: Option<Kind> = None;
    for last in [b'*', own_last] {
        for name in &table[table.partition_point(|name| name.last < last)..] {
            if name.last != last {
                break;
            }
            if ends_with(parts, name.parts) && (!name.at_home || in_home == Some(name.parts.len())) {
                found = Some(found.map_or(name.kind, |earlier| earlier.min(name.kind)));
            }
        }
    }
    found
}

fn ends_with(parts: &[&str], patterns: &[Pattern]) -> bool {
    let Some(start) = parts.len().checked_sub(patterns.len()) else { return false };
    (0..patterns.len()).all(|index| patterns[index].matches(parts[start + index]))
}
