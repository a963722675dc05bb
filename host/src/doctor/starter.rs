//! Starting a hook's command in the way of its harness, on this system.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use tenter_core::git::Git;
use tenter_harness::health::Setup;
use tenter_harness::wiring::{OnWindows, Shell};

pub fn of(text: &str, setup: &Setup) -> Result<Command> {
    let (program, arguments) = match &setup.site.shell {
        Some(shell) => {
            let (program, options) = find(shell, setup)?;
            (program, options.iter().copied().chain([text]).map(String::from).collect())
        }
        None => {
            let words = shlex::split(text).context("its quotes are not balanced")?;
            let (program, arguments) = words.split_first().context("it is empty")?;
            let in_home = program.strip_prefix("~/").map(|rest| setup.places.home.join(rest));
            (in_home.unwrap_or_else(|| program.into()), arguments.to_vec())
        }
    };
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// The shell, and its options before a command.
fn find(shell: &Shell, setup: &Setup) -> Result<(PathBuf, &'static [&'static str])> {
    // The shell must not come from the repository, whatever PATH says.
    let on_path = |name: &str| which::which_all(name).ok()?.find(|it| !setup.is_in_repository(it));
    if !cfg!(windows) {
        return Ok((on_path(shell.program).with_context(|| format!("`{}` is not on PATH", shell.program))?, &["-c"]));
    }
    if shell.on_windows == OnWindows::EitherShell
        && let Some(sh) = Git::bundled_shell(&setup.project.repositories).filter(|it| !setup.is_in_repository(it))
    {
        return Ok((sh, &["-c"]));
    }
    let powershell = on_path("pwsh").or_else(|| on_path("powershell")).context("PowerShell is not on PATH")?;
    Ok((powershell, &["-NoProfile", "-NonInteractive", "-Command"]))
}
