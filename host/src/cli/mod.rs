//! The command line. Each subcommand has a module; errors become exit codes here.

mod add;
mod approve;
mod build;
mod check;
mod describe;
mod doctor;
mod downloaded;
mod edit;
mod excepting;
mod fetch;
mod generated;
mod help;
mod hook;
mod import;
mod init;
mod inspect;
mod install;
mod list;
mod log;
mod man;
mod masked;
mod new;
mod output;
mod overriding;
mod own_copy;
mod pause;
mod precompile;
mod push;
mod remove;
mod replay;
mod run;
mod settings_schemas;
mod slash;
mod state;
mod test;
mod trust;
mod undo;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use tenter_core::places::Folders;
use tenter_runtime::actions::supervisor;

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
    /// Answer one event from a coding agent, with JSON on stdin and stdout
    Hook(hook::Args),
    /// Show what the guests make of a command, a file access or a payload, changing nothing
    Check(check::Args),
    /// Add tenter to the hook settings of your coding agents
    Install(install::Args),
    /// Take tenter out of your agents' settings
    Uninstall(install::Args),
    /// Turn the command hooks in an agent's settings into actions, which run in every agent
    Import(import::Args),
    /// Test that your agents call tenter, and report any setting that has no effect
    Doctor(doctor::Args),
    /// Create this project's configuration
    Init(init::Args),
    /// Add a guest to the configuration, or change its settings
    Add(add::Args),
    /// Download the remote guests and policies that the configuration pins; as root, for every account
    Fetch,
    /// Take a guest or an action out of the configuration
    Remove(remove::Args),
    /// Show the guests and actions that run, and where each is configured
    List(list::Args),
    /// Change the verdict of one rule, or lift it for one command, path or tool
    Override(overriding::Args),
    /// Give a guest a command, as in `tenter run freeze src/api`
    Run(run::Args),
    /// Review and accept this project's configuration
    Trust(trust::Args),
    /// Let a refused call through, once, for its session or always, or accept a proposed rule
    Approve(approve::Args),
    /// List the copies that were kept before calls destroyed something, or bring one back
    Undo(undo::Args),
    /// Start a guest of your own, in a new folder
    New(new::Args),
    /// Build a guest's folder into a component
    Build(build::Args),
    /// Run test cases against a guest, or against this project's configuration
    Test(test::Args),
    /// Publish a guest, or a policy with its guests, to an OCI registry
    Push(push::Args),
    /// Suspend one guest, or all but the managed ones, for a while
    Pause(pause::Args),
    /// End a pause early
    Resume(pause::Which),
    /// Show, follow, summarise, verify or export the audit log
    Log(log::Args),
    /// Show which past decisions a configuration would change
    Replay(replay::Args),
    /// Show or reset what guests remember in this worktree
    State(state::Args),
    /// Show a component's roles, events, requested grants, imports, size and digest, or a file with its secrets masked
    Inspect(inspect::Args),
    /// Print a script that completes tenter's commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, in roff
    Man,
    /// Print the JSON Schema of a configuration file, with the settings of the configured guests
    Schema,
    #[command(hide = true, name = tenter_runtime::sandbox::background::SUBCOMMAND)]
    Precompile(precompile::Args),
    #[command(hide = true)]
    PrecompileStandard { target: String },
    #[command(hide = true, name = supervisor::SUBCOMMAND)]
    Supervise,
}

pub fn main() -> ExitCode {
    tenter_core::guest::standard::register(crate::standard::GUESTS);
    if let Some((args, folders)) = hook::wired_form() {
        hook::main(&args, &folders);
    }
    let result =
        match help::grouped(Cli::command()).try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches)) {
            Ok(cli) => dispatch(cli),
            // The help and the version come as errors too.
            Err(shown) if !shown.use_stderr() => {
                output::note_write(shown.print());
                output::exit(true)
            }
            Err(error) => {
                if std::env::args_os().nth(1).is_some_and(|first| first == "hook") {
                    hook::answer_misuse(&error);
                }
                error.exit()
            }
        };
    result.and_then(|code| output::finish().map(|()| code)).unwrap_or_else(|error| {
        output::warn(format!("error: {error:#}"));
        ExitCode::from(TROUBLE)
    })
}

fn dispatch(Cli { command, folders }: Cli) -> anyhow::Result<ExitCode> {
    match command {
        Command::Hook(args) => hook::main(&args, &folders),
        Command::Check(args) => check::main(&args, &folders),
        Command::Install(args) => install::install(&args, &folders),
        Command::Uninstall(args) => install::uninstall(&args, &folders),
        Command::Import(args) => import::main(&args, &folders),
        Command::Init(args) => init::main(&args, &folders),
        Command::New(args) => new::main(&args),
        Command::Build(args) => build::main(&args, &folders),
        Command::Add(args) => add::main(&args, &folders),
        Command::Fetch => fetch::main(&folders),
        Command::Push(args) => push::main(&args, &folders),
        Command::Remove(args) => remove::main(&args, &folders),
        Command::List(args) => list::main(&args, &folders),
        Command::Override(args) => overriding::main(&args, &folders),
        Command::Completions { shell } => generated::completions(shell, Cli::command()),
        Command::Doctor(args) => doctor::main(&args, &folders),
        Command::Precompile(args) => precompile::main(args),
        Command::PrecompileStandard { target } => precompile::for_release(&target),
        Command::Supervise => supervisor::serve().map(|()| ExitCode::SUCCESS),
        Command::Pause(args) => pause::pause(&args, &folders),
        Command::Resume(which) => pause::resume(&which, &folders),
        Command::Log(args) => log::main(&args, &folders),
        Command::Replay(args) => replay::main(&args, &folders),
        Command::State(args) => state::main(&args, &folders),
        Command::Man => man::main(Cli::command()),
        Command::Schema => generated::schema(&folders),
        Command::Run(args) => run::main(args, &folders),
        Command::Approve(args) => approve::main(&args, &folders),
        Command::Undo(args) => undo::main(&args, &folders),
        Command::Test(args) => test::main(&args, &folders),
        Command::Inspect(args) => inspect::main(&args, &folders),
        Command::Trust(args) => trust::main(&args, &folders),
    }
}
