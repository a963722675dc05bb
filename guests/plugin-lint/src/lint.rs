//! The findings, and what every check needs: one plugin's files.

use tenter_sdk::ViewError;
use tenter_sdk::prelude::*;
use tenter_sdk::serde_json::{self, Value};

pub const FINDINGS: [(&str, &str); 16] = [
    ("invalid-json", "A manifest or hooks file is not JSON"),
    ("unreadable", "A file or folder could not be checked"),
    ("bad-manifest", "A manifest lacks a name, or has a path that Claude Code refuses or that is missing"),
    ("misplaced", "A component is where Claude Code does not look"),
    ("bad-hook", "A hook has the wrong shape"),
    ("unknown-event", "Claude Code has no such hook event"),
    ("bad-matcher", "A matcher is not a regex, or can match nothing"),
    ("overlapping-matchers", "Two matchers of one event take the same name"),
    ("missing-script", "A hook's script is not in the plugin"),
    ("script-outside-plugin", "A hook's script is not under ${CLAUDE_PLUGIN_ROOT}"),
    ("missing-front-matter", "A command, agent or skill has no front matter"),
    ("missing-description", "An agent or skill does not say when to use it"),
    ("skill-name-mismatch", "A skill's name differs from its folder's"),
    ("skill-too-deep", "A skill is nested below where Claude Code looks"),
    ("not-kebab-case", "A name is not in kebab-case"),
    ("unknown-skill", "An agent names a skill that the plugin does not have"),
];

/// Paths count from the project's root.
pub struct Lint<'a> {
    pub project: &'a Project,
    pub root: &'a str,
    pub findings: Vec<Finding>,
}

impl<'a> Lint<'a> {
    pub fn new(project: &'a Project, root: &'a str) -> Self {
        Self { project, root, findings: Vec::new() }
    }

    pub fn error(&mut self, id: &str, file: &str, message: impl Into<String>) {
        self.findings.push(Finding::error(id, message).path(file));
    }

    pub fn warning(&mut self, id: &str, file: &str, message: impl Into<String>) {
        self.findings.push(Finding::warning(id, message).path(file));
    }

    pub fn in_plugin(&self, relative: &str) -> String {
        path::join(self.root, relative)
    }

    /// Not so for a file that is merely out of view.
    pub fn is_missing(&self, file: &str) -> bool {
        self.project.exists(file) == Ok(false)
    }

    pub fn is_file(&self, file: &str) -> bool {
        self.project.stat(file).is_ok_and(|it| !it.is_directory)
    }

    /// The Markdown files at or below a path.
    pub fn markdown(&mut self, start: &str) -> Vec<String> {
        if self.is_file(start) {
            return vec![start.into()];
        }
        self.readable(start, self.project.find(&below(start, "**/*.md"))).unwrap_or_default()
    }

    pub fn text(&mut self, file: &str) -> Option<String> {
        self.readable(file, self.project.read_optional(file))?
    }

    pub fn json(&mut self, file: &str) -> Option<Value> {
        let error = match serde_json::from_str(&self.text(file)?) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let finding = Finding::error("invalid-json", format!("Nothing in this file loads. Fix the JSON: {error}."));
        self.findings.push(finding.path(file).line(error.line().max(1) as u32));
        None
    }

    pub fn check_name(&mut self, file: &str, name: &str) {
        let is_word = |word: &str| !word.is_empty() && word.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'));
        if !name.split('-').all(is_word) {
            self.warning("not-kebab-case", file, format!("Rename `{name}` with lower-case letters, digits and `-`."));
        }
    }

    fn readable<T>(&mut self, file: &str, result: Result<T, ViewError>) -> Option<T> {
        result.map_err(|error| self.warning("unreadable", file, format!("This was not checked: {error}."))).ok()
    }
}

/// A glob for a pattern below a folder, whose own name may have brackets.
pub fn below(folder: &str, pattern: &str) -> String {
    let escape = |it: char| if "*?[{".contains(it) { format!("[{it}]") } else { it.into() };
    path::join(&folder.chars().map(escape).collect::<String>(), pattern)
}

/// A value that may be one item or a list of them.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}
