//! What a task's file says. The agent writes it, so it holds no verdict.

use serde::{Deserialize, Serialize};
use tenter_sdk::prelude::*;

use crate::board::{Board, Task};

/// These change while a verifier runs tests and the person permits it to.
const UNWATCHED: [&str; 2] = ["!**/__pycache__/**", "!.claude/settings.local.json"];

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object with `acceptance`, `doc_targets` and `owned_paths`")]
struct File {
    acceptance: Option<Strings>,
    doc_targets: Option<Strings>,
    owned_paths: Option<Strings>,
}

/// Paths are resolved: from the root if they are inside the project, else absolute.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub acceptance: Vec<String>,
    pub doc_targets: Vec<String>,
    pub owned_paths: Vec<String>,
}

impl Terms {
    /// A missing file is like an empty one. An error names the file.
    pub fn of(task: &Task, board: &Board) -> Result<Self> {
        let name = board.file(task);
        let file: File = if board.project.exists(&name)? { board.project.read_json(&name)? } else { File::default() };
        let paths = |list| -> Result<Vec<String>> {
            filled(list).iter().map(|it| from_root(it, board.project).map_err(|error| error.context(&name))).collect()
        };
        Ok(Self {
            acceptance: filled(file.acceptance),
            doc_targets: paths(file.doc_targets)?,
            owned_paths: paths(file.owned_paths)?,
        })
    }

    /// What work on the task may change.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.owned_paths.iter().chain(&self.doc_targets)
    }

    /// Globs for the files whose change voids a verdict.
    pub fn watched(&self, task_folder: &str) -> Vec<String> {
        let mut globs = Vec::new();
        if self.owned_paths.iter().all(|entry| path::is_absolute(entry)) {
            globs.push("**".into());
        }
        for entry in self.paths().filter(|entry| !path::is_absolute(entry)) {
            // `app/[id]` can be a pattern or a name, and a file or a folder.
            let name = entry.replace('[', "[[]").replace('{', "[{]");
            let forms = [entry].into_iter().chain((name != *entry).then_some(&name));
            globs.extend(forms.flat_map(|form| [form.clone(), path::join(form, "**")]));
        }
        globs.push(format!("!{task_folder}/**"));
        globs.extend(UNWATCHED.map(String::from));
        globs
    }
}

pub fn blank_file(task: &Task) -> String {
    let (id, subject) = (json!(task.id), json!(task.subject));
    format!(
        r#"{{
  "id": {id},
  "subject": {subject},
  "acceptance": [],
  "doc_targets": [],
  "owned_paths": []
}}
"#
    )
}

pub fn from_root(entry: &str, project: &Project) -> Result<String> {
    if entry.starts_with('!') {
        return Err(format!("`{entry}` leaves paths out; list only what may change").into());
    }
    let entry = entry.replace('\\', "/");
    glob::validate(&entry)?;
    common::paths::from_root(&entry, project)
}

fn filled(list: Option<Strings>) -> Vec<String> {
    list.iter().flatten().map(|item| item.trim().to_owned()).filter(|item| !item.is_empty()).collect()
}
