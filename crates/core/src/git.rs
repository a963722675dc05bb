//! Asking the real git, which knows every ref format and ignore rule. A repository may be a stranger's, so nothing in
//! it chooses the program, and each program that its configuration could have git run is switched off.

use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Instant;

use crate::disk::MEGABYTE;
use crate::paths;

/// The names of about ten million files.
const OUTPUT_LIMIT: u64 = 1024 * MEGABYTE;
/// Searched after `PATH`, which a harness may have cut down.
const USUAL_FOLDERS: [&str; 3] = ["/usr/local/bin", "/opt/homebrew/bin", "/usr/bin"];
/// Git finds the person's own ignore file through these. It gets no other variable of ours.
const PASSED_ON: [&str; 5] = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "SYSTEMROOT"];
/// These outrank every configuration file.
const VARIABLES: [(&str, &str); 6] = [
    ("GIT_OPTIONAL_LOCKS", "0"),
    // A partial clone would fetch what it lacks, through a program that it names.
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_ALLOW_PROTOCOL", "none"),
    ("GIT_TRACE2", "0"),
    ("GIT_TRACE2_EVENT", "0"),
    ("GIT_TRACE2_PERF", "0"),
];
/// Filters are not listed, because no question here makes git read a working file's contents.
const OPTIONS: [&str; 5] = ["--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"];

#[derive(Debug)]
pub struct Git {
    program: PathBuf,
}

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// Git does not start, or will not work in this folder.
    Refused,
    /// The deadline passed, or the answer has no end.
    TooSlow,
}

impl Git {
    /// The first `git` that lies in none of these folders.
    pub fn outside(repositories: &[PathBuf]) -> Option<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain(USUAL_FOLDERS.map(PathBuf::from)).filter(|it| it.is_absolute());
        let mut programs = folders.filter_map(|folder| which::which(folder.join("git")).ok());
        let is_outside = |program: &PathBuf| {
            let ends = [program.clone(), paths::resolve(program)];
            !repositories.iter().any(|top| ends.iter().any(|end| end.starts_with(top)))
        };
        programs.find(is_outside).map(|program| Self { program })
    }

    /// `None` if the checkout at `top` is on no branch.
    pub fn branch(&self, top: &Path, deadline: Instant) -> Result<Option<String>, Failure> {
        let head = run(self.in_checkout(top).args(["symbolic-ref", "--quiet", "HEAD"]), deadline)?;
        let head = String::from_utf8_lossy(head.as_deref().unwrap_or_default());
        Ok(head.trim_end().strip_prefix("refs/heads/").map(str::to_owned))
    }

    /// The top of the checkout that a git directory names as its own, as a submodule's does.
    pub fn work_tree(&self, git_dir: &Path, deadline: Instant) -> Option<PathBuf> {
        let mut command = self.command(git_dir);
        let named = run(command.args(["--git-dir=.", "config", "--local", "core.worktree"]), deadline).ok()??;
        Some(paths::resolve(&git_dir.join(String::from_utf8_lossy(&named).trim_end_matches('\n'))))
    }

    /// Whether an ignore rule covers this path, which counts from `top` and need not exist.
    pub fn ignores(&self, top: &Path, path: &str, deadline: Instant) -> Result<bool, Failure> {
        let question = ["check-ignore", "--quiet", "--no-index", "--", &format!("./{path}")];
        Ok(run(self.in_checkout(top).args(question), deadline)?.is_some())
    }

    /// What is tracked below `folder`, and what is neither tracked nor ignored. Each path counts from `folder` and ends
    /// in a NUL. A repository inside this one is one entry.
    pub fn files(&self, top: &Path, folder: &Path, deadline: Instant) -> Result<Vec<u8>, Failure> {
        let mut command = self.in_checkout(top);
        command.current_dir(folder).args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
        run(&mut command, deadline)?.ok_or(Failure::Refused)
    }

    /// The configuration cannot move the working files, and git does not look further up if `top` is no repository.
    fn in_checkout(&self, top: &Path) -> Command {
        let mut command = self.command(top);
        command.env("GIT_WORK_TREE", top).envs(top.parent().map(|above| ("GIT_CEILING_DIRECTORIES", above)));
        command
    }

    fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.env_clear().envs(VARIABLES).args(OPTIONS).current_dir(folder);
        command.envs(PASSED_ON.into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command
    }
}

/// What git prints, or `None` for its exit status 1, which means no.
fn run(command: &mut Command, deadline: Instant) -> Result<Option<Vec<u8>>, Failure> {
    let started = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = started.map_err(|_| Failure::Refused)?;
    let (stdout, (sender, receiver)) = (child.stdout.take(), mpsc::channel());
    // Git hangs on an ignore file that is a FIFO, so this thread must stay free to end it.
    let _ = std::thread::Builder::new().spawn(move || {
        let mut output = Vec::new();
        if stdout?.take(OUTPUT_LIMIT).read_to_end(&mut output).ok()? < OUTPUT_LIMIT as usize {
            sender.send(output).ok()?;
        }
        Some(())
    });
    let Ok(output) = receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())) else {
        let _ = child.kill().and_then(|()| child.wait());
        return Err(Failure::TooSlow);
    };
    match child.wait().ok().and_then(|status| status.code()) {
        Some(0) => Ok(Some(output)),
        Some(1) => Ok(None),
        _ => Err(Failure::Refused),
    }
}
