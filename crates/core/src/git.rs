//! Asking the real git, which knows every ref format and ignore rule. A repository may be a stranger's, so nothing in
//! it chooses the program, and each program that its configuration could have git run is switched off.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsStr;
use std::fmt;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Instant;

use crate::disk::MEGABYTE;
use crate::paths;
use crate::project::Checkout;

/// The names of about ten million files.
const OUTPUT_LIMIT: u64 = 1024 * MEGABYTE;
/// Searched after `PATH`, which a harness may have cut down.
const USUAL_FOLDERS: [&str; 4] = ["/usr/local/bin", "/opt/homebrew/bin", "/usr/bin", r"C:\Program Files\Git\cmd"];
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
/// Filters have names of the repository's choosing, so [`Git::for_contents`] has to look them up.
const SETTINGS: [&str; 4] =
    ["core.fsmonitor=", "core.hooksPath=/dev/null", "submodule.recurse=false", "log.showSignature=false"];
const NO_FILTER: [&str; 4] = ["clean=", "smudge=", "process=", "required=false"];
/// A repository's configuration that has none of these words neither defines a filter nor steers one.
const FILTER_WORDS: [&str; 3] = ["filter", "include", "lfs"];

#[derive(Debug)]
pub struct Git {
    program: PathBuf,
}

/// A git that may be asked what makes it read a checkout's working files.
#[derive(Debug)]
pub struct CheckoutGit {
    git: Git,
    top: PathBuf,
    settings: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub enum Failure {
    /// Git does not start, or will not work in this folder.
    Refused,
    /// The deadline passed, or the answer has no end.
    TooSlow,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(if *self == Self::Refused { "git fails here" } else { "git takes too long" })
    }
}

impl std::error::Error for Failure {}

impl Git {
    /// The first `git` that lies in none of these folders.
    pub fn outside(repositories: &[PathBuf]) -> Option<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = env::split_paths(&path).chain(USUAL_FOLDERS.map(PathBuf::from)).filter(|it| it.is_absolute());
        let mut programs = folders.filter_map(|folder| which::which(folder.join("git")).ok());
        let is_outside = |program: &PathBuf| {
            let ends = [program.clone(), paths::resolve(program)];
            !repositories.iter().any(|top| ends.iter().any(|end| paths::below(end, top).is_some()))
        };
        programs.find(is_outside).map(|program| Self { program })
    }

    /// The `sh` that comes with Git for Windows, whose installer puts only git itself on `PATH`.
    pub fn bundled_shell(repositories: &[PathBuf]) -> Option<PathBuf> {
        let git = cfg!(windows).then(|| Self::outside(repositories))??;
        git.program.ancestors().skip(2).take(2).map(|top| top.join("bin").join("sh.exe")).find(|sh| sh.is_file())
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

    /// For making a repository of tenter's own in `git_dir`, with the files at `top`. No configuration but its own is
    /// read, and every commit has the same author and the same date, long ago.
    pub fn make(
        &self,
        (git_dir, top): (&Path, &Path),
        words: &[&str],
        input: Vec<u8>,
        deadline: Instant,
    ) -> Result<(), Failure> {
        let mut command = self.in_checkout(top);
        for name in ["HOME", "USERPROFILE", "XDG_CONFIG_HOME"] {
            command.env(name, git_dir);
        }
        command.env("GIT_DIR", git_dir).env_remove("GIT_CONFIG_GLOBAL");
        command.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_ATTR_NOSYSTEM", "1")]);
        for role in ["AUTHOR", "COMMITTER"] {
            let facts = [("NAME", "tenter"), ("EMAIL", "tenter@example.invalid"), ("DATE", "2020-01-01T00:00:00Z")];
            command.envs(facts.map(|(fact, value)| (format!("GIT_{role}_{fact}"), value)));
        }
        command.args(["-c", "gc.auto=0", "-c", "maintenance.auto=false"]);
        run_with(command.args(words), input, deadline)?.map(drop).ok_or(Failure::Refused)
    }

    /// Switches off the checkout's filters. `configuration` is what [`Checkout::configuration`] gives.
    pub fn for_contents(
        self,
        checkout: &Checkout,
        configuration: Option<&str>,
        deadline: Instant,
    ) -> Result<CheckoutGit, Failure> {
        let mut settings = Vec::new();
        let own = configuration.map(str::to_ascii_lowercase);
        if own.is_none_or(|text| FILTER_WORDS.iter().any(|word| text.contains(word))) {
            let question = ["config", "-z", "--name-only", "--get-regexp", r"^filter\."];
            let keys = run(self.in_checkout(&checkout.top).args(question), deadline)?.unwrap_or_default();
            // A filter whose name cannot be given to `-c` cannot be switched off.
            let keys = String::from_utf8(keys).ok().filter(|keys| !keys.contains('=')).ok_or(Failure::Refused)?;
            for filter in BTreeSet::from_iter(keys.split('\0').filter_map(|key| Some(key.rsplit_once('.')?.0))) {
                settings.extend(NO_FILTER.map(|setting| format!("{filter}.{setting}")));
            }
        }
        Ok(CheckoutGit { git: self, top: checkout.top.clone(), settings })
    }

    /// The configuration cannot move the working files, and git does not look further up if `top` is no repository.
    fn in_checkout(&self, top: &Path) -> Command {
        let mut command = self.command(top);
        command.env("GIT_WORK_TREE", top).envs(top.parent().map(|above| ("GIT_CEILING_DIRECTORIES", above)));
        command
    }

    fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.env_clear().envs(VARIABLES).arg("--no-pager").current_dir(folder);
        command.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
        command.envs(PASSED_ON.into_iter().filter_map(|name| Some((name, env::var_os(name)?))));
        command
    }
}

impl CheckoutGit {
    /// What git prints when it runs in `folder`. The caller switches off what the subcommand itself could start, such
    /// as a diff driver or a submodule's git.
    pub fn ask(
        &self,
        folder: &Path,
        words: impl IntoIterator<Item = impl AsRef<OsStr>>,
        input: Vec<u8>,
        deadline: Instant,
    ) -> Result<Vec<u8>, Failure> {
        let mut command = self.git.in_checkout(&self.top);
        command.args(self.settings.iter().flat_map(|setting| ["-c", setting]));
        run_with(command.current_dir(folder).args(words), input, deadline)?.ok_or(Failure::Refused)
    }
}

/// What git prints, or `None` for its exit status 1, which means no.
fn run(command: &mut Command, deadline: Instant) -> Result<Option<Vec<u8>>, Failure> {
    run_with(command, Vec::new(), deadline)
}

fn run_with(command: &mut Command, input: Vec<u8>, deadline: Instant) -> Result<Option<Vec<u8>>, Failure> {
    let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
    let started = command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    let mut child = started.map_err(|_| Failure::Refused)?;
    if let Some(mut stdin) = child.stdin.take() {
        let _ = std::thread::Builder::new().spawn(move || stdin.write_all(&input));
    }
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
