//! Where the agents keep their own plans and memory, which they write with their ordinary file tools.

use std::path::{Path, PathBuf};

use super::moved_folder;

/// Claude Code has each project's memory in `projects`, and Gemini CLI has both memory and plans in `tmp`.
const USER: [(&str, &[&str]); 4] = [
    (".claude", &["plans", "projects", "agent-memory"]),
    (".codex", &["memories"]),
    (".gemini", &["tmp", "GEMINI.md"]),
    (".hermes", &["memories"]),
];
const PROJECT: [&str; 2] = [".claude/agent-memory", ".claude/agent-memory-local"];

pub fn note_places(home: &Path, project_roots: &[PathBuf]) -> Vec<PathBuf> {
    let mut all = Vec::from_iter(project_roots.iter().flat_map(|root| PROJECT.map(|name| root.join(name))));
    for (usual, names) in USER {
        let folder = moved_folder(usual).unwrap_or_else(|| home.join(usual));
        all.extend(names.iter().map(|name| folder.join(name)));
    }
    all
}
