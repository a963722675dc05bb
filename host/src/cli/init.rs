//! `tenter init`.

use std::process::ExitCode;

use anyhow::Result;

use super::edit::{Edit, Scope};
use super::output::{self, say};
use crate::config::Draft;
use crate::pipeline::Pipeline;
use crate::places::Folders;
use crate::project::CONFIG;
use crate::workspace::Workspace;

const STARTER: &str = r#"# tenter's configuration, for every coding agent that works in this project.
# With no tables here, four guards run: careful, secrets, tamper and freeze.
#
#   tenter list                                   what runs, and what else there is
#   tenter check 'git push --force'               what the guards make of a command
#   tenter add freeze --set boundary=src/api      allow changes only there
#   tenter override careful.force-push deny       change one rule
#
# After editing this file by hand, run `tenter trust`.
format = 1
"#;

#[derive(clap::Args)]
pub struct Args {}

pub fn main(_: &Args, folders: &Folders) -> Result<ExitCode> {
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    let path = pipeline.workspace.project.config_file(CONFIG);
    if path.symlink_metadata().is_ok() {
        say!("{} already exists, and was left as it is.", path.display());
        return output::exit(true);
    }
    let mut edit = Edit::open(Scope::Project, &pipeline.workspace)?;
    edit.draft = Draft::new(STARTER)?;
    edit.save(None, &mut pipeline)?;
    say!("Created {}.\nNext, `tenter install` wires your coding agents to it.", path.display());
    output::exit(true)
}
