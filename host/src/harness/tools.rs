//! From a tool's input to what it does. The harnesses name their tools differently, but shape them much alike.

use std::path::PathBuf;

use serde_json::Value;

use super::fields::Fields;
use crate::event::{Outcome, ToolCall, ToolKind};
use crate::facts::{Access, Action, FileUse, Word};

const PATH_KEYS: &[&str] = &["file_path", "notebook_path", "path", "absolute_path", "filePath", "target_file"];
const TEXT_KEYS: &[&str] = &["content", "contents", "new_string", "new_source", "file_text", "new_str"];
const SEARCH_KEYS: &[&str] = &["path", "dir_path", "file_path", "paths"];
const DIR_KEYS: &[&str] = &["workdir", "dir_path", "directory", "working_directory", "cwd"];
const FILTER_KEYS: &[&str] = &["glob", "include", "include_pattern", "file_glob"];

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Shell,
    PowerShell,
    Python,
    Read,
    /// Reads files, folders and globs from a list.
    ReadMany,
    Write,
    Delete,
    Patch,
    /// Searches the contents of files.
    Grep,
    /// Lists names, and reads no contents.
    List,
    Delegate,
    Mcp,
    /// Known to touch no file of the user's.
    Harmless,
    Unknown,
}

/// Fails if the input lacks what the tool acts on, since then nothing could be checked.
pub fn call(name: &str, shape: Shape, input: Value) -> Result<ToolCall, String> {
    let needed = |keys: &[&str]| {
        let found = input.first_text(keys).or_else(|| input.text(keys[0]));
        found.ok_or_else(|| format!("the {name} call has no text in `{}`", keys[0]))
    };
    let (kind, action) = match shape {
        Shape::Shell => (ToolKind::Shell, Action::Shell(needed(&["command"])?.to_owned())),
        Shape::PowerShell => (ToolKind::Shell, Action::Opaque(Vec::new())),
        Shape::Read => (ToolKind::Read, Action::Files(vec![file(Access::Read, needed(PATH_KEYS)?)])),
        Shape::Write => (ToolKind::Write, Action::Files(vec![written(needed(PATH_KEYS)?, &input)])),
        Shape::Delete => (ToolKind::Write, Action::Files(vec![file(Access::Delete, needed(PATH_KEYS)?)])),
        Shape::Python => (ToolKind::Other, Action::Python(needed(&["code"])?.to_owned())),
        Shape::ReadMany => (ToolKind::Read, Action::Files(listed(&input))),
        Shape::Patch => (ToolKind::Write, Action::Patch(needed(&["command", "patch", "input"])?.to_owned())),
        Shape::Grep => (ToolKind::Search, Action::Files(searched(&input))),
        Shape::List => (ToolKind::Search, Action::Files(Vec::new())),
        Shape::Delegate => (ToolKind::Delegate, Action::Files(Vec::new())),
        Shape::Mcp => (ToolKind::Mcp, Action::Opaque(super::mcp::files(name, &input))),
        Shape::Harmless => (ToolKind::Other, Action::Files(Vec::new())),
        Shape::Unknown => (ToolKind::Other, Action::Opaque(super::mcp::files(name, &input))),
    };
    let dir = input.first_text(DIR_KEYS).filter(|_| kind == ToolKind::Shell);
    Ok(ToolCall {
        name: name.to_owned(),
        kind,
        action,
        dir: dir.map(PathBuf::from),
        input,
        outcome: Outcome::Unknown.into(),
    })
}

/// A shell tool that runs PowerShell on Windows, under the same name.
pub const SYSTEM_SHELL: Shape = if cfg!(windows) { Shape::PowerShell } else { Shape::Shell };

pub fn file(access: Access, path: &str) -> FileUse {
    FileUse::new(access, Word::literal(path))
}

pub fn written(path: &str, input: &Value) -> FileUse {
    let edits = input.items("edits").iter().filter_map(|edit| edit.first_text(&["new_string", "newText"]));
    let texts: Vec<_> = TEXT_KEYS.iter().filter_map(|key| input.text(key)).chain(edits).collect();
    let new_text = match texts[..] {
        [] => None,
        [text] => Some(text.into()),
        _ => Some(texts.join("\n").into()),
    };
    FileUse { new_text, ..file(Access::Write, path) }
}

fn listed(input: &Value) -> Vec<FileUse> {
    let names = input.items("include").iter().chain(input.items("paths")).filter_map(Value::as_str);
    let read = |name: &str| {
        let path = if name.contains(['*', '?', '{']) { Word::pattern(name) } else { Word::literal(name) };
        FileUse { recursive: true, ..FileUse::new(Access::Read, path) }
    };
    names.map(read).collect()
}

fn searched(input: &Value) -> Vec<FileUse> {
    let listed = input.items("paths").iter().filter_map(Value::as_str);
    let mut starts: Vec<_> = input.first_text(SEARCH_KEYS).into_iter().chain(listed).collect();
    if starts.is_empty() {
        starts.push(".");
    }
    starts.into_iter().flat_map(|start| searched_from(start, input)).collect()
}

/// The folder that is searched, and the files in it that a filter singles out.
fn searched_from(start: &str, input: &Value) -> Vec<FileUse> {
    let filters = input.first_text(FILTER_KEYS).into_iter().flat_map(|filters| filters.split_whitespace());
    let singled_out = filters.filter(|filter| !filter.starts_with('!')).map(|filter| {
        let anywhere = if filter.contains('/') { "" } else { "**/" };
        FileUse::new(Access::Read, Word::pattern(format!("{}/{anywhere}{filter}", start.trim_end_matches('/'))))
    });
    [FileUse { recursive: true, ..file(Access::Read, start) }].into_iter().chain(singled_out).collect()
}

/// A payload typed by hand, or in a form that no harness sends, may have no tool name.
pub fn unnamed(input: &Value) -> Option<(&'static str, Shape)> {
    if input.has("command") {
        Some(("Bash", Shape::Shell))
    } else {
        input.first_text(PATH_KEYS).map(|_| ("Write", Shape::Write))
    }
}
