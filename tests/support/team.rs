//! A fixture with a managed layer.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use super::{Envelope, Fixture, Run, payload};

pub struct Team {
    pub fixture: Fixture,
    pub managed: String,
    /// It does not exist until `with_store` and a fetch have made it.
    store: Option<String>,
}

impl Team {
    pub fn new(managed: &str) -> Self {
        Self::of(Fixture::new(), managed)
    }

    pub fn of(fixture: Fixture, managed: &str) -> Self {
        let path = fixture.config(fixture.home.join("managed/config.toml"), managed);
        Self { managed: path.to_str().unwrap().to_owned(), fixture, store: None }
    }

    pub fn with_store(self) -> Self {
        Self { store: Some(self.beside("store").to_str().unwrap().to_owned()), ..self }
    }

    /// Another account under the same policy and store.
    pub fn colleague(&self, fixture: Fixture) -> Self {
        Self { fixture, managed: self.managed.clone(), store: self.store.clone() }
    }

    /// A path from the managed file's folder.
    pub fn beside(&self, name: &str) -> PathBuf {
        PathBuf::from(&self.managed).with_file_name(name)
    }

    pub fn update(&self, managed: &str) {
        self.fixture.config(&self.managed, managed);
    }

    /// The hook.
    pub fn command(&self) -> Command {
        self.invoke(&["hook"])
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.invoke(args), "")
    }

    #[track_caller]
    pub fn hook(&self, payload: &Value) -> Envelope {
        Run::of(&mut self.command(), payload.to_string()).envelope()
    }

    #[track_caller]
    pub fn shell(&self, command: &str) -> Envelope {
        self.hook(&payload::shell(command))
    }

    fn invoke(&self, args: &[&str]) -> Command {
        let mut command = self.fixture.command(args);
        command.args(["--managed-config", &self.managed]).args(self.store.iter().flat_map(|it| ["--store-dir", it]));
        command
    }
}
