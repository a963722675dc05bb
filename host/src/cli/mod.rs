//! The command line. Each subcommand has a module; errors become exit codes here.

mod approve;
mod check;
mod hook;
mod install;
mod output;
mod run;
mod trust;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::places::Folders;
use crate::text;

/// For bad usage, and for anything else that keeps a command from doing its job.
const TROUBLE: u8 = 2;

/// One hook command for coding agents, running sandboxed WebAssembly guards
#[derive(Parser)]
#[command(name = "tenter", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    folders: Folders,
}

#[derive(Subcommand)]
enum Command {
    /// Answer one event from a coding agent: a payload on stdin, an envelope on stdout
    Hook(hook::Args),
    /// Show what the guests make of a command, a file access or a payload, changing nothing
    Check(check::Args),
    /// Wire tenter into the settings of your coding agents
    Install(install::Args),
    /// Take tenter out of those settings again
    Uninstall(install::Args),
    /// Speak to a guest, as in `tenter run freeze src/api`
    Run(run::Args),
    /// Review and accept this project's configuration
    Trust(trust::Args),
    /// Let one refused call through, where the agent could not ask you
    Approve(approve::Args),
}

pub fn main() -> ExitCode {
    let Cli { command, folders } = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().nth(1).is_some_and(|first| first == "hook") {
            hook::answer_misuse(&error);
        }
        error.exit()
    });
    let result = match command {
        Command::Hook(args) => hook::main(&args, &folders),
        Command::Check(args) => check::main(&args, &folders),
        Command::Install(args) => install::install(&args, &folders),
        Command::Uninstall(args) => install::uninstall(&args, &folders),
        Command::Run(args) => run::main(args, &folders),
        Command::Approve(args) => approve::main(&args, &folders),
        Command::Trust(args) => trust::main(&args, &folders),
    };
    result.unwrap_or_else(|error| {
        eprintln!("error: {}", text::printable(&format!("{error:#}")));
        ExitCode::from(TROUBLE)
    })
}
