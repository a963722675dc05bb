//! The real git, for tests of what tenter asks it.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Fixture, Run};

impl Fixture {
    /// Its project is a real repository, with one commit.
    pub fn with_git() -> Self {
        let fixture = Self::new();
        fs::remove_dir_all(fixture.path(".git")).unwrap();
        fixture.git(".", &["init", "--initial-branch=main"]);
        fixture.commit(".");
        fixture
    }

    /// Runs git in a folder, with none of this machine's settings. Returns what it prints.
    #[track_caller]
    pub fn git(&self, folder: impl AsRef<Path>, args: &[&str]) -> String {
        let mut git = Command::new(which::which("git").expect("this test needs git"));
        git.env_clear().env("HOME", &self.home).env("GIT_CONFIG_NOSYSTEM", "1").current_dir(self.folder(folder));
        git.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        for setting in ["user.name=Test", "user.email=test@example.invalid", "protocol.file.allow=always"] {
            git.args(["-c", setting]);
        }
        Run::of(git.args(args), "").exits(0).stdout.clone()
    }

    /// Runs a test's own shell text in the project, with none of this machine's settings. Returns what it prints.
    #[track_caller]
    pub fn bash(&self, script: &str) -> String {
        self.try_bash(&format!("set -e\n{script}")).exits(0).stdout.clone()
    }

    pub fn try_bash(&self, script: &str) -> Run {
        let mut bash = Command::new("bash");
        bash.args(["-c", script]).current_dir(&self.project).env_clear();
        bash.env("PATH", std::env::var_os("PATH").expect("this test needs git and bash on the PATH"));
        bash.env("HOME", &self.home).env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            bash.env(format!("GIT_{role}_NAME"), "Test").env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        Run::of(&mut bash, "")
    }

    /// Commits all that git does not ignore.
    #[track_caller]
    pub fn commit(&self, folder: impl AsRef<Path>) {
        self.git(&folder, &["add", "--all"]);
        self.git(&folder, &["commit", "--allow-empty", "--message", "work"]);
    }
}
