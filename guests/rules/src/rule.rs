//! One file of rules, and when it applies.

use tenter_sdk::Header;
use tenter_sdk::prelude::*;

/// Cursor's, Claude Code's and Copilot's names for the same thing.
const GLOB_KEYS: [&str; 3] = ["globs", "paths", "applyTo"];

pub struct Rule {
    pub file: String,
    pub scope: Scope,
    pub text: String,
}

pub enum Scope {
    Always,
    Files(Globs),
    /// Holds the description by which the model decides to read it.
    OnRequest(String),
    Manual,
}

impl Rule {
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let (header, body) = Header::split(text)?;
        let always = match header.text("alwaysApply").map(|value| value.to_lowercase()).as_deref() {
            None => None,
            Some("true" | "yes") => Some(true),
            Some("false" | "no") => Some(false),
            Some(other) => return Err(format!("`alwaysApply` must be true or false, not `{other}`").into()),
        };
        let globs = Vec::from_iter(GLOB_KEYS.iter().flat_map(|key| header.list(key)));
        let scope = match always {
            Some(true) => Scope::Always,
            _ if !globs.is_empty() => Scope::Files(Globs::new(owner(file), &globs)?),
            None if !file.ends_with(".mdc") || header.text("description").is_none() => Scope::Always,
            _ => header.text("description").map_or(Scope::Manual, Scope::OnRequest),
        };
        Ok(Self { file: file.into(), scope, text: body.into() })
    }
}

/// The folder that a rule's globs count from: `web` for `web/.cursor/rules/a.mdc`.
fn owner(file: &str) -> &str {
    let folders = ["/.cursor/rules/", "/.claude/rules/", "/.tenter/rules/"];
    folders.iter().find_map(|folder| Some(file.split_once(folder)?.0)).unwrap_or_default()
}

pub struct Globs {
    folder: String,
    included: Vec<String>,
    excluded: Vec<String>,
}

impl Globs {
    fn new(folder: &str, globs: &[String]) -> Result<Self> {
        let (mut included, mut excluded) = (Vec::new(), Vec::new());
        for written in globs {
            glob::validate(written)?;
            match written.strip_prefix('!') {
                Some(pattern) => excluded.push(anchored(pattern)),
                None => included.push(anchored(written)),
            }
        }
        Ok(Self { folder: folder.into(), included, excluded })
    }

    pub fn govern(&self, file: &str) -> bool {
        let Some(file) = path::relative_to(file, &self.folder) else { return false };
        let any = |patterns: &[String]| patterns.iter().any(|pattern| covers(pattern, file));
        (self.included.is_empty() || any(&self.included)) && !any(&self.excluded)
    }
}

/// As in `.gitignore`, a pattern with no folder in it holds at any depth.
fn anchored(pattern: &str) -> String {
    match pattern.trim_end_matches('/').contains('/') {
        true => pattern.trim_start_matches("./").trim_start_matches('/').into(),
        false => format!("**/{pattern}"),
    }
}

/// `src/*` stays within one folder, while `src` and `packages/*/src` hold all that is below them.
fn covers(pattern: &str, file: &str) -> bool {
    let name = path::file_name(pattern);
    let names_files = name != "**" && name.contains('*') && !pattern.ends_with('/');
    // Brackets are more often a route's folder, as in `app/[id]/**`, than a choice of letters.
    let literal = pattern.replace('[', "\\[").replace(']', "\\]");
    [pattern, &literal].iter().any(|it| if names_files { glob::matches(it, file) } else { glob::covers(it, file) })
}
