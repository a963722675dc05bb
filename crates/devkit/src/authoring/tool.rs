//! Running a language's toolchain.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub struct Tool {
    /// Its name on the `PATH`.
    pub program: &'static str,
    /// The command that installs it.
    pub install: &'static str,
}

impl Tool {
    /// A command that runs in `folder`, or an error that says how to install the tool.
    pub fn command(&self, folder: &Path) -> Result<Command> {
        let Self { program, install } = self;
        // Unlike `Command`, this finds a `.cmd` on Windows.
        let found = which::which(program).ok();
        let mut command =
            Command::new(found.with_context(|| format!("`{program}` is not on the PATH; install it with: {install}"))?);
        command.current_dir(folder);
        Ok(command)
    }
}

/// Returns the command's standard output. Its progress and errors go straight to the terminal.
pub fn run(command: &mut Command) -> Result<String> {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default().display().to_string();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start `{program}`"))?;
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    // Some compilers put their errors on standard output.
    let said = String::from_iter(printed.lines().filter(|line| !line.starts_with('{')).flat_map(|line| ["\n", line]));
    ensure!(output.status.success(), "`{program}` failed ({}){said}", output.status);
    Ok(printed)
}
