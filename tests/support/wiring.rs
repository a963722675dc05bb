//! Running `install` and `doctor`, which look at PATH.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{Fixture, Run};

impl Fixture {
    /// A PATH with the two shells and no agent, whatever this machine has installed.
    pub fn path_without_tenter(&self) -> PathBuf {
        let folder = self.folder(self.home.join("shells"));
        for shell in ["sh", "bash"].into_iter().filter(|shell| !folder.join(shell).exists()) {
            self.link(folder.join(shell), which::which(shell).unwrap());
        }
        folder
    }

    /// The link through which [`Self::on_path`] finds tenter.
    pub fn binary(&self) -> PathBuf {
        self.home.join("bin/tenter")
    }

    pub fn search_path(&self) -> OsString {
        if !self.binary().parent().unwrap().exists() {
            self.link(self.binary(), env!("CARGO_BIN_EXE_tenter"));
        }
        std::env::join_paths([self.home.join("bin"), self.path_without_tenter()]).unwrap()
    }

    /// Like [`Self::command`], with tenter on PATH. The arguments are split at spaces.
    pub fn on_path(&self, args: &str) -> Command {
        let mut command = self.command(&args.split(' ').collect::<Vec<_>>());
        command.env("PATH", self.search_path());
        command
    }

    #[track_caller]
    pub fn succeed(&self, args: &str) -> Run {
        let run = Run::of(&mut self.on_path(args), "");
        run.exits(0);
        run
    }

    pub fn settings(&self, path: impl AsRef<Path>) -> Value {
        serde_json::from_str(&self.text(path)).unwrap()
    }
}
