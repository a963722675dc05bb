//! The code that a rule can name as its `judge`, for what conditions cannot say.
//!
//! A judge is given one thing that the conditions found. It returns nothing to let that pass, or else the words with
//! which each sentence about it starts.

mod databases;
mod deletes;
mod disks;
mod downloads;
mod environments;
mod git;
mod hosting;
mod http;
mod inline;
mod permissions;
pub mod sql;

pub use databases::{outside_tests, redis, sql_in_code, sql_in_console, sql_in_file, sql_on_server, wipe_in_code};
pub use deletes::{bucket_destination, known_tree, rsync_destination, unknown_tree};
pub use disks::device;
pub use downloads::download;
pub use git::{inside_git, lasting_paths, outside_scratch};
pub use hosting::{hosted, seems_hosted};
pub use http::{delete_request, mutation};
pub use permissions::system_folder;
use rule_language::Found;
use tenter_sdk::prelude::*;

use crate::findings::quote;
use crate::places::{Location, Places};

pub type Judge = fn(&Case<'_>) -> Vec<String>;

pub struct Case<'a> {
    pub rule: &'static str,
    pub found: &'a Found<'a>,
    pub event: &'a Event,
    pub project: &'a Project,
    pub places: &'a Places,
}

impl Case<'_> {
    /// For a judge whose conditions name a command.
    fn call(&self) -> &Invocation {
        self.found.call.expect("the rule's conditions name a command")
    }

    /// For a judge whose conditions name a file.
    fn touch(&self) -> &Touch {
        self.found.touch.expect("the rule's conditions name a file")
    }

    fn command(&self) -> &Command {
        &self.event.commands().unwrap_or_default()[self.call().command]
    }

    fn is_remote(&self) -> bool {
        self.found.call.is_some_and(|call| call.remote)
    }

    /// Where one of the command's arguments points.
    fn locate(&self, path: &str) -> Location {
        let cwd = if path.starts_with(['~', '$', '`']) { None } else { self.command().cwd.as_deref() };
        Location { path: path::join(cwd.unwrap_or_default(), path), is_remote: self.is_remote() }
    }

    /// Names the call by its program and `words`. The other arguments are left out, as they may hold a password; so
    /// may a URL.
    fn named_by<'w>(&'w self, words: impl IntoIterator<Item = &'w str>) -> Vec<String> {
        let words = words.into_iter().filter(|word| !word.is_empty() && !word.contains("://"));
        vec![quote(&Vec::from_iter([self.call().program.as_str()].into_iter().chain(words)).join(" "))]
    }
}

/// For a rule that names no judge.
pub fn as_found(case: &Case<'_>) -> Vec<String> {
    if let Some(touch) = case.found.touch {
        let verb = if touch.access == Access::Delete { "Deleting" } else { "Writing to" };
        return vec![format!("{verb} {}", quote(touch.shown()))];
    }
    let call = case.call();
    if call.program == "git" {
        // Its passwords can only be in a URL, or in a setting before the subcommand.
        let words = case.command().argv.iter().map(|word| word.text.as_str());
        return case.named_by(words.skip_while(|word| call.as_written.get(1).is_none_or(|first| first != word)));
    }
    case.named_by(case.found.words.iter().map(String::as_str).filter(|word| !word.contains(['{', '*'])))
}
