//! `tenter add --propose`, with which an agent suggests a rule, and the person's acceptance of it.

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

use super::{Args, draft, finish, locate};
use crate::cli::output::{self, say};
use tenter_core::config::Draft;
use tenter_core::guest::standard;
use tenter_core::places::Folders;
use tenter_core::{event, paths};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::pipeline::proposals::Proposal;
use tenter_runtime::workspace::Workspace;

pub fn propose(args: &Args, pipeline: &mut Pipeline) -> Result<ExitCode> {
    check(args)?;
    draft(args, locate(&args.source)?, None, pipeline)?.edit.show_change();
    let mut arguments = vec![args.source.clone(), format!("--scope={}", args.scope.layer())];
    arguments.extend(args.name.iter().map(|name| format!("--name={name}")));
    arguments.extend(args.assignments.iter().map(|assignment| format!("--set={assignment}")));
    let workspace = &pipeline.workspace;
    let proposal = Proposal { time: event::now(), root: paths::text(&workspace.project.root), arguments };
    proposal.save(&workspace.store)?;
    say!(
        "Nothing is changed yet. The user accepts this with `tenter approve {}` in their own terminal.",
        proposal.id()
    );
    output::exit(true)
}

pub fn accept(proposal: &Proposal, folders: &Folders) -> Result<ExitCode> {
    let args = Args::try_parse_from(["add"].into_iter().chain(proposal.arguments.iter().map(String::as_str)))?;
    check(&args)?;
    let root = Path::new(&proposal.root);
    let mut pipeline = Pipeline::new(Workspace::open(Some(root), root, folders)?);
    let addition = draft(&args, locate(&args.source)?, None, &mut pipeline)?;
    addition.edit.show_change();
    if std::io::stdin().is_terminal() && !output::confirm("Make this change?")? {
        return output::exit(false);
    }
    proposal.forget(&pipeline.workspace.store)?;
    finish(addition, &args, &mut pipeline)
}

/// Anyone may propose, so a proposal must not build or fetch anything, nor take anything away.
fn check(args: &Args) -> Result<()> {
    ensure!(standard::named(&args.source).is_some(), "only a standard guest's settings can be proposed");
    ensure!(
        !args.assignments.is_empty() && args.assignments.iter().all(|it| Draft::adds_to_setting(it)),
        "a proposal only adds to a list of settings, as in --set 'rules+={{ command = \"make deploy\" }}'"
    );
    Ok(())
}
