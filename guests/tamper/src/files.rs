//! Changes that reach a protected file: by its name, through a folder that holds it, or by a pattern.
//!
//! Paths are compared in lower case, since `.Claude/Settings.json` is the same file on macOS and Windows.

use tenter_sdk::prelude::*;

use crate::{Rule, settings};

/// Programs that can make a folder's contents unreadable without touching them.
const LOCKERS: [&str; 6] = ["chmod", "chown", "chgrp", "chattr", "chflags", "setfacl"];

struct Protected {
    rule: Rule,
    shown: String,
    path: String,
    /// The folders above it through which it can be tampered with.
    parents: Vec<Parent>,
}

struct Parent {
    path: String,
    /// It is tenter's or a harness's, like `.claude`, and not one that many programs share, like `~/.config`.
    dedicated: bool,
}

const PLACES: [(Rule, &str); 2] = [(Rule::Config, "tenter"), (Rule::Wiring, "wiring")];

pub fn interest() -> Interest {
    Interest::new().access(["write", "delete"]).place(PLACES.map(|(_, place)| place))
}

/// The protected files that the call would change, each with what is not harmless about that, if it is known.
pub fn judge(event: &Event, project: &Project) -> Result<Vec<(Rule, String, String)>> {
    let changes = Vec::from_iter(event.touches()?.iter().filter(|touch| touch.changes()));
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    let root = project.root();
    let bases = Vec::from_iter(project.place("home").iter().chain([&root]).map(|base| base.to_ascii_lowercase()));
    let worktrees = Vec::from_iter(project.place("worktrees").iter().map(|top| top.to_ascii_lowercase()));
    let mut protected = Vec::new();
    for (rule, place) in PLACES {
        protected.extend(project.place(place).iter().map(|path| Protected::new(rule, path, &root, &bases, &worktrees)));
    }

    let (wiring, mut reached) = (project.place("wiring"), Vec::new());
    for touch in changes {
        if is_looked_up_tenter(touch, event) {
            reached.push((Rule::Config, "$(which tenter)".into(), String::new()));
        }
        let judged = settings::judge(touch, event, &wiring);
        let is_spared = |file: &Protected| judged == Some(Ok(())) && matches!(file.rule, Rule::Wiring);
        let detail = judged.clone().and_then(Result::err).map(|detail| detail + " ").unwrap_or_default();
        let call = touch.command.and_then(|index| event.invocation(index));
        let change = Change { touch, command: event.command_of(touch), program: call.map_or("", |call| &call.program) };
        let is_wide = |path: &String| bases.iter().any(|it| matches!(path::relative_to(path, it), Some("**" | "**/*")));
        for path in spellings(touch, &bases).into_iter().filter(|path| !is_wide(path)) {
            let hits = protected.extract_if(.., |file| !is_spared(file) && change.reaches(&path, file));
            reached.extend(hits.map(|file| (file.rule, file.shown, detail.clone())));
        }
    }
    Ok(reached)
}

impl Protected {
    fn new(rule: Rule, named: &str, root: &str, bases: &[String], worktrees: &[String]) -> Self {
        let path = named.to_ascii_lowercase();
        // A hidden file, like `~/.claude.json`, lies in a folder that is not its program's.
        let in_harness_folder = matches!(rule, Rule::Wiring) && !path::file_name(&path).starts_with('.');
        // A worktree's settings, in its `.tenter` or `.claude`, guard only that worktree, so they may go with it.
        let holds_it = |top: &&String| path::relative_to(&path, top).is_some_and(|rest| rest.starts_with('.'));
        let worktree = worktrees.iter().filter(holds_it).max_by_key(|top| top.len());
        let above = path::ancestors(&path).skip(1).take_while(|parent| worktree.is_none_or(|top| top != parent));
        let parents = above.enumerate().filter_map(|(level, parent)| {
            let dedicated = path::file_name(parent) == ".tenter" || (level == 0 && in_harness_folder);
            // Acting on the whole project or home is not aimed at tenter; `careful` asks about that.
            let is_wide = bases.iter().any(|base| base == parent || (!dedicated && path::is_inside(base, parent)));
            (!is_wide).then(|| Parent { path: parent.into(), dedicated })
        });
        let shown = path::relative_to(named, root).unwrap_or(named).into();
        Self { rule, shown, parents: parents.collect(), path }
    }
}

/// `rm $(which tenter)` and its kin, where the host cannot know the path.
fn is_looked_up_tenter(touch: &Touch, event: &Event) -> bool {
    let looks_up = |command: &&Command| {
        matches!(command.program(), "which" | "command" | "type")
            && command.argv.last().is_some_and(|it| it.text == "tenter")
    };
    touch.path.trim_end_matches([')', '`']).ends_with("tenter")
        && event.command_of(touch).is_some_and(|command| event.feeders(command).iter().any(looks_up))
}

/// The absolute paths that a touch may stand for.
fn spellings(touch: &Touch, bases: &[String]) -> Vec<String> {
    let path = touch.path.to_ascii_lowercase();
    if path::is_absolute(&path) {
        let mut both = vec![path, touch.as_named.to_ascii_lowercase()];
        both.dedup();
        return both;
    }
    // `$PROJECT/.claude/settings.json` plainly means the one in the project or at home.
    let path = path.replace(['{', '}'], "").replace("$xdg_config_home", ".config").replace("$xdg_cache_home", ".cache");
    let path = format!("/{}", path.replace("$xdg_state_home", ".local/state"));
    let known = path.rfind(['$', ')', '`']).map_or(Some(0), |unknown| Some(unknown + path[unknown..].find('/')?));
    match known.map(|slash| &path[slash + 1..]) {
        Some(tail) if tail.starts_with('.') => bases.iter().map(|base| path::join(base, tail)).collect(),
        _ => Vec::new(),
    }
}

struct Change<'a> {
    touch: &'a Touch,
    command: Option<&'a Command>,
    program: &'a str,
}

impl Change<'_> {
    fn reaches(&self, path: &str, file: &Protected) -> bool {
        // With `**`, every pattern could match something in a protected folder, so that alone proves nothing.
        let goes_into = |start: &str| !start.contains("**") && self.names(start, &file.path);
        path::is_inside(path, &file.path)
            || (self.touch.glob && (self.names(path, &file.path) || path::ancestors(path).any(goes_into)))
            || file.parents.iter().any(|parent| self.names(path, &parent.path) && self.carries_into(parent))
    }

    /// Whether doing this to a folder also does it to what is inside.
    fn carries_into(&self, parent: &Parent) -> bool {
        let program = self.program;
        let (locks, recursive) = (LOCKERS.contains(&program), self.touch.recursive);
        match self.touch.access {
            // Only with `-r` does `rm` take a folder that is not empty; but that may be a link to a folder.
            Access::Delete => recursive || (parent.dedicated && program != "rmdir"),
            _ if parent.dedicated => recursive || locks || program == "ln",
            _ => recursive && locks,
        }
    }

    fn names(&self, pattern: &str, path: &str) -> bool {
        if pattern == path || !self.touch.glob {
            return pattern == path;
        }
        // What the two share is no pattern, whatever characters it has.
        let shared = pattern.split_inclusive('/').zip(path.split_inclusive('/')).take_while(|(a, b)| a == b);
        let start = shared.map(|(name, _)| name.len()).sum();
        let (pattern, path) = (&pattern[start..], &path[start..]);
        glob::matches(pattern, path) && self.sees_hidden_names(pattern, path)
    }

    /// A shell's `*` skips names that start with a dot. Other programs do not, but `**/*.json` given to a formatter is
    /// ordinary work; it is tampering if it gives the file's very name, or deletes.
    fn sees_hidden_names(&self, pattern: &str, path: &str) -> bool {
        let spelled = |name| pattern.split('/').any(|part| part.starts_with('.') && glob::matches(part, name));
        let by_find =
            self.program == "find" || self.command.is_some_and(|it| it.wrappers.iter().any(|it| it == "find"));
        path.split('/').filter(|name| name.starts_with('.')).all(spelled)
            || (pattern.contains("**") && !glob::is_pattern(path::file_name(pattern)))
            || (by_find && self.touch.access == Access::Delete && path::file_name(pattern) != "*")
    }
}
