//! From a tool's input to what it does. The harnesses name their tools differently, but shape them much alike.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::fields::Fields;
use super::{edits, globs, mcp};
use tenter_core::event::{Outcome, ToolCall, ToolKind};
use tenter_facts::{Access, Action, FileUse, Word, Writing};

pub const PATH_KEYS: &[&str] = &["file_path", "notebook_path", "path", "absolute_path", "filePath", "target_file"];
pub const TEXT_KEYS: &[&str] = &["content", "contents", "new_string", "new_source", "file_text", "new_str"];
pub const WHOLE_TEXT_KEYS: &[&str] = &["content", "contents", "file_text"];
const SEARCH_KEYS: &[&str] = &["path", "dir_path", "file_path", "paths"];
const DIR_KEYS: &[&str] = &["workdir", "dir_path", "directory", "working_directory", "cwd"];
const FILTER_KEYS: &[&str] = &["glob", "include", "include_pattern", "file_glob"];

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Shell,
    /// Runs its `command` in the shell of this name.
    OtherShell(&'static str),
    /// Types its `data` into a running process, which may be a shell.
    Typing,
    Python,
    Read,
    /// Reads files, folders and globs from a list, and takes a backslash for a slash on every system.
    ReadMany,
    Write,
    Delete,
    /// Sends away the files under these keys of its input.
    Upload(&'static [&'static str]),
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

/// The files that a tool may open when it is given a path.
pub type Locate<'a> = &'a dyn Fn(&Value, &str) -> Vec<Word>;

/// Fails if the input lacks what the tool acts on, since then nothing could be checked.
pub fn call(name: &str, shape: Shape, input: Value, locate: Locate<'_>) -> Result<ToolCall, String> {
    let needed = |keys: &[&str]| {
        let found = input.first_text(keys).or_else(|| input.text(keys[0]));
        found.ok_or_else(|| format!("the {name} call has no text in `{}`", keys[0]))
    };
    // A tool ignores the keys that are not its own, so one of those must not hide the one that counts.
    let files = |access| -> Result<Action, String> {
        needed(PATH_KEYS)?;
        let new_text = if access == Access::Write { new_text(&input) } else { None };
        let paths = Vec::from_iter(input.all_texts(PATH_KEYS).into_iter().flat_map(|named| locate(&input, named)));
        // Of several files that may be meant, only one gets the text.
        let recipe = if access == Access::Write && paths.len() == 1 { edits::recipe(&input) } else { None };
        let recipe = recipe.map(Arc::new);
        let writing = writing(&input);
        let file = |path| FileUse {
            new_text: new_text.clone(),
            writing,
            recipe: recipe.clone(),
            ..FileUse::new(access, path)
        };
        Ok(Action::Files(paths.into_iter().map(file).collect()))
    };
    let (kind, action) = match shape {
        Shape::Shell => (ToolKind::Shell, Action::Shell(needed(&["command"])?.to_owned())),
        Shape::OtherShell(shell) => {
            (ToolKind::Shell, Action::OtherShell { shell: shell.into(), script: needed(&["command"])?.to_owned() })
        }
        Shape::Typing => (ToolKind::Shell, Action::Presumed(input.owned("data").unwrap_or_default())),
        Shape::Read => (ToolKind::Read, files(Access::Read)?),
        Shape::Write => (ToolKind::Write, files(Access::Write)?),
        Shape::Delete => (ToolKind::Write, files(Access::Delete)?),
        Shape::Upload(keys) => {
            let sent = input.all_texts(keys).into_iter().flat_map(|named| locate(&input, named));
            (ToolKind::Other, Action::Opaque(sent.map(|path| FileUse::new(Access::Read, path)).collect()))
        }
        Shape::Python => (ToolKind::Other, Action::Python(needed(&["code"])?.to_owned())),
        Shape::ReadMany => (ToolKind::Read, Action::Files(listed(&input)?)),
        Shape::Patch => (ToolKind::Write, Action::Patch(needed(&["command", "patch", "input"])?.to_owned())),
        Shape::Grep => (ToolKind::Search, Action::Files(searched(&input, locate)?)),
        Shape::List => (ToolKind::Search, Action::Files(Vec::new())),
        Shape::Delegate => (ToolKind::Delegate, Action::Files(Vec::new())),
        Shape::Mcp => (ToolKind::Mcp, mcp::action(name, &input)),
        Shape::Harmless => (ToolKind::Other, Action::Files(Vec::new())),
        Shape::Unknown => (ToolKind::Other, Action::Opaque(mcp::files(name, &input))),
    };
    let runs_commands = kind == ToolKind::Shell || matches!(action, Action::Presumed(_) | Action::OtherShell { .. });
    let dir = if runs_commands { input.first_text(DIR_KEYS) } else { None };
    Ok(ToolCall {
        name: name.to_owned(),
        kind,
        action,
        dir: dir.map(PathBuf::from),
        hides_dir: false,
        input,
        outcome: Outcome::Unknown.into(),
        may_alter_text: false,
    })
}

pub const POWERSHELL: Shape = Shape::OtherShell("pwsh");
/// A shell tool that runs PowerShell on Windows, under the same name.
pub const SYSTEM_SHELL: Shape = if cfg!(windows) { POWERSHELL } else { Shape::Shell };

pub fn file(access: Access, path: &str) -> FileUse {
    FileUse::new(access, Word::literal(path))
}

pub fn written(path: &str, input: &Value) -> FileUse {
    FileUse { new_text: new_text(input), writing: writing(input), ..file(Access::Write, path) }
}

fn writing(input: &Value) -> Writing {
    let is_whole = WHOLE_TEXT_KEYS.iter().any(|key| input.text(key).is_some());
    match input.text("mode") {
        Some("append") => Writing::Appends,
        _ if is_whole => Writing::Replaces,
        _ => Writing::Edits,
    }
}

pub fn new_text(input: &Value) -> Option<Arc<str>> {
    let edits = input.items("edits").iter().filter_map(|edit| edit.first_text(&["new_string", "newText"]));
    let texts: Vec<_> = TEXT_KEYS.iter().filter_map(|key| input.text(key)).chain(edits).collect();
    match texts[..] {
        [] => None,
        [text] => Some(text.into()),
        _ => Some(texts.join("\n").into()),
    }
}

fn listed(input: &Value) -> Result<Vec<FileUse>, String> {
    let mut files = Vec::new();
    for entry in input.all_texts(&["include", "paths"]) {
        for name in globs::alternatives(&entry.replace('\\', "/"))? {
            let path = if name.contains(['*', '?', '{', '[']) { Word::pattern(name) } else { Word::literal(name) };
            files.push(FileUse { recursive: true, ..FileUse::new(Access::Read, path) });
        }
    }
    Ok(files)
}

/// The folders that are searched, and the files in them that a filter singles out.
fn searched(input: &Value, locate: Locate<'_>) -> Result<Vec<FileUse>, String> {
    let mut starts = Vec::from_iter(input.all_texts(SEARCH_KEYS).into_iter().flat_map(|named| locate(input, named)));
    if starts.is_empty() {
        starts.push(Word::literal("."));
    }
    let mut filters = Vec::new();
    for filter in input.all_texts(FILTER_KEYS).into_iter().flat_map(globs::split) {
        if !filter.starts_with('!') {
            filters.extend(globs::alternatives(filter)?);
        }
    }
    let mut files = Vec::new();
    for start in starts {
        let folder = start.text.trim_end_matches('/').to_owned();
        files.push(FileUse { recursive: true, ..FileUse::new(Access::Read, start) });
        for filter in &filters {
            let anywhere = if filter.contains('/') { "" } else { "**/" };
            files.push(FileUse::new(Access::Read, Word::pattern(format!("{folder}/{anywhere}{filter}"))));
        }
    }
    Ok(files)
}

/// A payload typed by hand, or in a form that no harness sends, may have no tool name.
pub fn unnamed(input: &Value) -> Option<(&'static str, Shape)> {
    if input.has("command") {
        Some(("Bash", Shape::Shell))
    } else {
        input.first_text(PATH_KEYS).map(|_| ("Write", Shape::Write))
    }
}
