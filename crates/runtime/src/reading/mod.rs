//! Whether a call provably only reads the project: the catalogue's proof of each command, held against the files.

mod files;
mod trees;

use std::path::{Component, Path, PathBuf};

use tenter_core::event::{ToolCall, ToolKind};
use tenter_core::paths;
use tenter_core::project::Checkout;
use tenter_facts::proof::{self, Reading};
use tenter_facts::{Action, FileUse, PlainCommand, Word};
use tenter_harness::inputs;

use crate::event_context::EventContext;
use files::Files;
use trees::Search;

/// These look at the working files, and so into each submodule.
const ENTER_SUBMODULES: [&str; 4] = ["status", "diff", "describe", "ls-files"];

/// The error is the doubt, in words.
type Result<T = ()> = std::result::Result<T, String>;

/// `wit/hook.wit` documents the fields.
#[derive(Clone, Debug)]
pub struct Doubt {
    pub reason: String,
    pub words: Vec<String>,
}

pub fn doubts(event_context: &EventContext) -> Vec<Doubt> {
    of_call(event_context).unwrap_or_else(|reason| vec![Doubt { reason, words: Vec::new() }])
}

fn of_call(event_context: &EventContext) -> Result<Vec<Doubt>> {
    let tool = event_context.event.tool.as_ref().ok_or("it is no tool call")?;
    if tool.hides_dir {
        return Err("the agent does not say in which folder it runs".into());
    }
    let files = Files::new(&event_context.workspace);
    let doubts = match &tool.action {
        Action::Shell(source) if tool.kind == ToolKind::Shell => of_shell(source, tool, event_context, &files)?,
        Action::Files(uses) if tool.only_reads() && !uses.is_empty() => {
            of_file_tool(uses, &event_context.folder(), &files).map(|()| Vec::new())?
        }
        _ => return Err("it is neither a file tool that reads, nor a command for bash or zsh".into()),
    };
    let touches = event_context.facts().as_ref()?.touches.len();
    match (0..touches).find_map(|index| event_context.credentials(index).first()) {
        Some(kind) => Err(format!("it reads a file that holds {kind}")),
        None => Ok(doubts),
    }
}

fn of_file_tool(uses: &[FileUse], folder: &Path, files: &Files<'_>) -> Result {
    for FileUse { path, recursive, .. } in uses {
        // A search names its folder too, and that covers its filters.
        let is_filter = path.glob && uses.iter().any(|other| other.recursive && !other.path.glob);
        if path.text.starts_with('~') || (path.glob && !is_filter) || path.text.split('/').any(|it| it == "..") {
            return Err(format!("it is not clear which files `{}` stands for", path.text));
        }
        let real = files.readable(folder, &path.text)?;
        if *recursive {
            Search::everything().check(&real, files)?;
        }
    }
    Ok(())
}

fn of_shell(source: &str, tool: &ToolCall, event_context: &EventContext, files: &Files<'_>) -> Result<Vec<Doubt>> {
    if let Some(key) = inputs::further_key(tool) {
        return Err(format!("its input has `{key}`"));
    }
    let commands = tenter_facts::plain_commands(source, &paths::text(&event_context.workspace.places.home))?;
    let (start, mut doubts) = (event_context.folder(), Vec::new());
    for command in &commands {
        let proven = proof::of(&command.words, command.is_piped);
        for folder in &command.folders {
            let folder = files.folder(&start, &folder.text)?;
            command.inputs.iter().try_for_each(|input| files.readable(&folder, &input.text).map(drop))?;
            match &proven {
                Ok(reading) => check_reading(reading, command, folder, files)?,
                Err(_) => command.words.iter().try_for_each(|word| check_any_word(word, &folder, files))?,
            }
        }
        let words = || command.words.iter().map(|word| word.text.clone()).collect();
        doubts.extend(proven.err().map(|reason| Doubt { reason, words: words() }));
    }
    Ok(doubts)
}

fn check_reading(reading: &Reading, command: &PlainCommand, shells: PathBuf, files: &Files<'_>) -> Result {
    let is_git = reading.call.program == "git";
    let folder = match &reading.folder {
        Some(moved) => files.folder(&shells, &moved.text)?,
        None => shells.clone(),
    };
    let mut named = Vec::from_iter(reading.paths.iter().map(|word| word.text.clone()));
    for pattern in command.words.iter().filter(|word| word.glob) {
        let matches = files.expand(&shells, &pattern.text)?;
        if !matches.is_empty() && !reading.takes_many_at(pattern) {
            return Err(format!("the shell may replace `{}` by names of files", pattern.text));
        }
        named.extend(matches);
    }
    if is_git {
        check_repository(reading, &folder, files)?;
        // As in `HEAD:.env` and `-L 1,5:.env`.
        let in_revisions = reading.paths.iter().chain(&reading.values).filter_map(|it| it.text.rsplit_once(':'));
        named.extend(in_revisions.map(|(_, path)| path.trim_start_matches(['/', '!', '^']).to_owned()));
    }
    for path in &named {
        let shows_contents = reading.shows_contents || is_git;
        let real = if shows_contents { files.readable(&folder, path)? } else { files.inside(&folder, path)? };
        if reading.descends {
            Search::of(&reading.call).check(&real, files)?;
        }
    }
    // Such a value is a separator, which no program opens.
    let mut values = reading.values.iter().filter(|value| !matches!(&*value.text, "/" | ".." | ""));
    values.try_for_each(|value| files.inside_if_there(&folder, &value.text))
}

fn check_repository(reading: &Reading, folder: &Path, files: &Files<'_>) -> Result {
    let checkout = Checkout::holding(folder).filter(|checkout| files.is_projects(&checkout.top));
    let checkout = checkout.ok_or("git would not work on the project's own repository")?;
    // Any folder with such a file can be a bare repository, with a configuration of its own.
    if folder.ancestors().take_while(|it| it.starts_with(&checkout.top)).any(|it| it.join("HEAD").exists()) {
        return Err("git may take a folder of the project for a repository".into());
    }
    if ENTER_SUBMODULES.contains(&reading.call.subcommand()) && checkout.may_have_submodule() {
        return Err("git would enter a submodule, which has a configuration of its own".into());
    }
    // Given a path that is not plainly the repository's, `git diff` compares any two files or folders.
    let may_leave = |path: &Word| {
        let path = paths::native(Path::new(&path.text));
        path.components().any(|part| part == Component::ParentDir) || !folder.join(path).starts_with(&checkout.top)
    };
    if reading.call.subcommand() == "diff" && reading.paths.iter().any(may_leave) {
        return Err("git may compare files that it does not track".into());
    }
    checkout.check_starts_no_program()
}

/// For a command that the catalogue does not vouch for, where any word may be a path, also after `=` or `-o`.
fn check_any_word(word: &Word, folder: &Path, files: &Files<'_>) -> Result {
    if word.glob {
        return Err(format!("the shell may replace `{}` by names of files", word.text));
    }
    let after_letter = word.text.strip_prefix('-').and_then(|rest| rest.get(1..));
    let mut paths = word.text.split('=').chain(after_letter).filter(|path| !matches!(*path, "" | "/dev/null"));
    paths.try_for_each(|path| files.readable(folder, path).map(drop))
}
