//! The audit log: one JSON line for each decision, chained by hashes, in files that only the user can read.

mod anchor;
mod chain;
pub mod identity;
mod input;
mod problems;
mod reader;
mod record;
mod redact;
mod rotation;
mod syslog;
mod verify;
mod writer;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use reader::{Reader, Skipped};
pub use record::{GuestRecord, Record};
pub use redact::redact;
use tenter_core::config::{Audit, Config};
use tenter_core::digest::Digest;
pub use verify::Verification;

const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

/// It can be handed to another process, such as an action's supervisor, which reads no configuration.
#[derive(Clone, Serialize, Deserialize)]
pub struct Log {
    /// A `PathBuf` cannot be serialised unless it is UTF-8.
    folder: OsString,
    settings: Audit,
    /// False if a file that may ask for longer retention could not be read. Nothing is removed then.
    knows_retention: bool,
    policy: Option<Digest>,
    managed: Option<Digest>,
}

impl Log {
    pub fn new(state_dir: &Path, config: &Config) -> Self {
        Self {
            folder: state_dir.join("log").into(),
            settings: config.audit.clone(),
            knows_retention: config.faults.iter().all(|fault| fault.layer.needs_trust()),
            policy: Some(config.digest()),
            managed: config.managed_digest(),
        }
    }

    /// For a fault that came before the configuration was read.
    pub fn without_config(state_dir: &Path) -> Self {
        Self { knows_retention: false, policy: None, ..Self::new(state_dir, &Config::default()) }
    }

    /// A log that cannot be written changes no decision, so its failure only goes to standard error.
    pub fn note(&self, record: &Record) {
        self.note_within(record, LOCK_TIMEOUT);
    }

    /// The same without waiting for the lock, which a thread that hangs may hold.
    pub fn note_at_once(&self, record: &Record) {
        self.note_within(record, Duration::ZERO);
    }

    fn note_within(&self, record: &Record, patience: Duration) {
        let line = writer::append(self, record, patience).or_else(|error| {
            let _ = writeln!(io::stderr(), "[tenter] The log in {} was not written: {error}", self.folder().display());
            // Syslog then has the only copy.
            writer::unchained_line(self, record)
        });
        if let Some(line) = line.ok().filter(|_| self.settings.syslog) {
            syslog::send(self, record, &line);
        }
    }

    pub fn folder(&self) -> &Path {
        Path::new(&self.folder)
    }

    /// The current file has age 0.
    pub fn file(&self, age: usize) -> PathBuf {
        self.folder().join(if age == 0 { "audit.jsonl".to_owned() } else { format!("audit.{age}.jsonl") })
    }

    /// Oldest first.
    pub fn files(&self) -> Vec<PathBuf> {
        let entries = self.folder().read_dir().into_iter().flatten().flatten();
        let age_of = |name: OsString| name.to_str()?.strip_prefix("audit.")?.strip_suffix(".jsonl")?.parse().ok();
        let mut ages: Vec<usize> = entries.filter_map(|entry| age_of(entry.file_name())).chain([0]).collect();
        ages.sort_unstable();
        ages.dedup();
        ages.into_iter().rev().map(|age| self.file(age)).filter(|file| file.is_file()).collect()
    }

    fn lock_file(&self) -> PathBuf {
        self.folder().join("lock")
    }
}

/// Does a job that may hang or panic on a thread of its own. `None` if it does, or if no thread can be started.
pub fn within<T: Send + 'static>(patience: Duration, job: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, result) = mpsc::channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(job()))).ok()?;
    result.recv_timeout(patience).ok()
}
