//! `tenter undo`.

use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::output::{self, one_line, say};
use tenter_core::places::Folders;
use tenter_core::{event, text};
use tenter_loss::copies::{self, Manifest, Restored};
use tenter_runtime::workspace::Workspace;

const NAMES_SHOWN: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// The copy to bring back, or the start of its id. With none, lists this project's copies
    id: Option<String>,
    /// Bring back this project's latest copy
    #[arg(long, conflicts_with = "id")]
    last: bool,
    /// List the copies of every project
    #[arg(long, conflicts_with_all = ["id", "last"])]
    all: bool,
    /// Print the list as JSON
    #[arg(long, conflicts_with_all = ["id", "last"])]
    json: bool,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let workspace = Workspace::here(folders)?;
    let (mut copies, faults) = workspace.shelf().all();
    faults.iter().for_each(|fault| output::warn(format!("warning: a copy cannot be used: {fault:#}")));
    if let Some(id) = &args.id {
        return restore(&workspace, named(&copies, id)?);
    }
    let of_all_projects = copies.len();
    copies.retain(|copy| args.all || copy.project == workspace.project.anchor);
    if args.last {
        return restore(&workspace, copies.last().context("this project has no copy; `tenter undo --all` lists all")?);
    }
    if args.json {
        output::print_json(&Vec::from_iter(copies.iter().map(as_json)))?;
        return output::exit(true);
    }
    copies.iter().for_each(|copy| show(copy, args.all));
    match (copies.len(), of_all_projects) {
        (_, 0) => say!("No copy is kept."),
        (0, _) => say!("No copy is kept for this project. `tenter undo --all` lists those of other projects."),
        _ => say!("\n`tenter undo ID` brings one back, and `tenter undo --last` the latest."),
    }
    output::exit(true)
}

fn named<'a>(copies: &'a [Manifest], id: &str) -> Result<&'a Manifest> {
    let start = id.trim().to_lowercase();
    match Vec::from_iter(copies.iter().filter(|copy| !start.is_empty() && copy.id.starts_with(&start)))[..] {
        [copy] => Ok(copy),
        [] => bail!("no copy has the id `{id}`; `tenter undo` lists them"),
        _ => bail!("the ids of several copies start with `{id}`; give more of it"),
    }
}

fn restore(workspace: &Workspace, copy: &Manifest) -> Result<ExitCode> {
    let Restored { names, displaced } = copies::restore(&workspace.shelf(), copy, &workspace.project)?;
    show(copy, copy.project != workspace.project.anchor);
    if names.is_empty() {
        say!("All of that is in place, so nothing was changed.");
        return output::exit(true);
    }
    workspace.note_loosening("undo", &format!("Brought back the copy {}", copy.id));
    say!("Brought back {}.", few(&names));
    if let Some(id) = displaced {
        say!("What was there is kept too, and `tenter undo {id}` brings it back.");
    }
    output::exit(true)
}

fn show(copy: &Manifest, with_project: bool) {
    let place = if with_project { format!("  in {}", copy.project.display()) } else { String::new() };
    say!("{}  {}  before `{}`{place}", copy.id, event::timestamp(copy.time), one_line(&copy.call));
    say!("    {}", few(&copy.names()));
}

fn as_json(copy: &Manifest) -> serde_json::Value {
    json!({
        "id": copy.id,
        "time": event::timestamp(copy.time),
        "project": copy.project,
        "session": copy.session,
        "call": copy.call,
        "names": copy.names(),
        "bytes": copy.size(),
    })
}

fn few(names: &[String]) -> String {
    one_line(&text::few(names.iter(), NAMES_SHOWN))
}
