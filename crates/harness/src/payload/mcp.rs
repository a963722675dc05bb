//! What a tool unknown to tenter plainly does, going by the verb in its name.

use serde_json::Value;

use super::fields::Fields;
use super::tools::{file, new_text, written};
use super::unknown;
use tenter_facts::{Access, Action, FileUse, Word, Writing};

const PATH_KEYS: &[&str] = &["path", "file_path", "filePath", "relative_path", "filename", "file"];
/// Unlike `path`, these name a file whatever the tool is called.
const FILE_KEYS: &[&str] = &["file_path", "filePath", "relative_path"];
/// With one of these, a path names a file on somebody's server.
const REMOTE_KEYS: &[&str] = &["repo", "repository", "owner", "project_id", "bucket", "url", "host", "space"];
const FILE_NOUNS: &[&str] = &["file", "files", "filesystem", "fs", "directory", "folder", "notebook", "editor"];
/// The values of an editor tool's `command` that change the file.
pub const EDITOR_WRITES: [&str; 4] = ["create", "str_replace", "insert", "undo_edit"];

pub fn action(name: &str, input: &Value) -> Action {
    // A shell's server may have tools for files too, which ignore a `command`.
    let files = files(name, input);
    let changes_files = files.iter().any(|file| file.access != Access::Read);
    match unknown::mcp_command(name, input) {
        Some(command) if !changes_files => command,
        _ => Action::Opaque(files),
    }
}

pub fn files(name: &str, input: &Value) -> Vec<FileUse> {
    let words = words(name);
    let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let names_a_file = has_any(FILE_NOUNS) || input.first_text(FILE_KEYS).is_some();
    if !names_a_file || is_remote(input) {
        return Vec::new();
    }
    let paths = input.first_text(PATH_KEYS).into_iter().chain(input.items("paths").iter().filter_map(Value::as_str));
    let ends = input.first_text(&["source", "src", "from"]).zip(input.first_text(&["destination", "dest", "to"]));
    // An editor has one tool for all its work, and the verb is in its input.
    let verb = input.text("command").unwrap_or_default();
    match ends {
        Some((from, to)) if has_any(&["move", "rename"]) => {
            let [delete, write] = FileUse::moved(Word::literal(from), Word::literal(to));
            vec![FileUse { recursive: true, ..delete }, write]
        }
        Some((from, to)) if has_any(&["copy"]) => vec![file(Access::Read, from), file(Access::Write, to)],
        _ if has_any(&["delete", "remove"]) => paths.map(|path| file(Access::Delete, path)).collect(),
        _ if verb == "view" && new_text(input).is_none() => paths.map(|path| file(Access::Read, path)).collect(),
        _ if EDITOR_WRITES.contains(&verb) => paths.map(|path| written(path, input)).collect(),
        _ if has_any(&["edit", "append", "replace", "insert", "update"]) => {
            paths.map(|path| FileUse { writing: Writing::Edits, ..written(path, input) }).collect()
        }
        _ if has_any(&["write", "create", "save"]) => paths.map(|path| written(path, input)).collect(),
        _ if has_any(&["read", "view", "open", "cat", "contents"]) => {
            paths.map(|path| file(Access::Read, path)).collect()
        }
        _ => Vec::new(),
    }
}

pub fn is_remote(input: &Value) -> bool {
    REMOTE_KEYS.iter().any(|key| input.has(key))
}

/// The words of `mcp__fs__read_file` or `readFile`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase).collect()
}
