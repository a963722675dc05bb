//! `tenter doctor`.

use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::output::{self, indented, say};
use crate::doctor;
use tenter_core::places::Folders;
use tenter_core::text;
use tenter_harness::Harness;
use tenter_harness::health::{Finding, Level};
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Examine only this agent, which must then be wired; may be repeated
    #[arg(long, value_delimiter = ',', value_parser = Harness::parse_installable)]
    harness: Vec<Harness>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let findings = doctor::examine(&mut Pipeline::new(Workspace::here(folders)?), &args.harness);
    let problems = findings.iter().filter(|finding| finding.level == Level::Problem).count();
    if args.json {
        output::print_json(&json!({ "problems": problems, "findings": findings }))?;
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
