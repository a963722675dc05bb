//! `tenter log --verify`.

use std::process::ExitCode;

use anyhow::Result;

use crate::cli::output::{self, say};
use tenter_core::text;
use tenter_runtime::audit::Log;

pub fn main(log: &Log, as_json: bool) -> Result<ExitCode> {
    let found = log.verify()?;
    if as_json {
        output::print_json(&found)?;
        return output::exit(found.intact);
    }
    let folder = log.folder().display();
    match (found.intact, found.lines) {
        (true, 0) => say!("The log in {folder} has no chained line yet."),
        (true, lines) => say!("The chain is intact: {} in {folder}.", text::counted(lines as usize, "line")),
        (false, _) => say!("The chain is broken in {folder}:"),
    }
    found.faults.iter().for_each(|fault| say!("  {fault}"));
    found.notes.iter().for_each(|note| say!("{note}"));
    if let Some(latest) = found.latest {
        say!("The latest line has `seq` {} and the hash {}", latest.seq, latest.hash);
    }
    output::exit(found.intact)
}
