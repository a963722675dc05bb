//! `tenter doctor`.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::output::{self, indented, say};
use crate::doctor::{self, fleet};
use tenter_core::places::Folders;
use tenter_core::text;
use tenter_harness::Harness;
use tenter_harness::health::{Finding, Level};
use tenter_runtime::audit::identity;
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Examine only this agent, which must then be wired; may be repeated
    #[arg(long, value_delimiter = ',', value_parser = Harness::parse_installable)]
    harness: Vec<Harness>,
    /// Print the findings as JSON, with the version, the policy in force and the wired agents
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let mut pipeline = Pipeline::new(Workspace::here(folders)?);
    let findings = doctor::examine(&mut pipeline, &args.harness);
    let problems = findings.iter().filter(|finding| finding.level == Level::Problem).count();
    if args.json {
        let workspace = &pipeline.workspace;
        output::print_json(&json!({
            "problems": problems,
            "user": identity::Account::current(None).user,
            "host": identity::host(),
            "version": env!("CARGO_PKG_VERSION"),
            "policy": workspace.config.digest(),
            "managed": fleet::managed_as_json(workspace),
            "agents": fleet::agents_as_json(workspace),
            "findings": findings,
        }))?;
        return output::exit(problems == 0);
    }
    for group in findings.chunk_by(|a, b| a.harness == b.harness) {
        say!("{}", group[0].harness.map_or("tenter", Harness::title));
        for Finding { level, message, fix, .. } in group {
            say!("  {level:8} {}", indented(message, 11).trim_start());
            fix.iter().for_each(|fix| say!("{}", indented(fix, 11)));
        }
    }
    match problems {
        0 => say!("\nNo problems."),
        _ => say!("\n{}.", text::counted(problems, "problem")),
    }
    output::exit(problems == 0)
}
