//! The audit log: one JSON line for each decision, in files that only the user can read.

mod input;
mod reader;
mod record;
mod redact;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use reader::{Reader, Skipped};
pub use record::{GuestRecord, Record};
pub use redact::redact;
use tenter_core::disk::{self, MEGABYTE};

const FILE_LIMIT: u64 = 10 * MEGABYTE;
/// Full files that are kept beside the current one.
const GENERATIONS: usize = 4;
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Log {
    folder: PathBuf,
}

impl Log {
    pub fn new(state_dir: &Path) -> Self {
        Self { folder: state_dir.join("log") }
    }

    /// A log that cannot be written changes no decision, so its failure only goes to standard error.
    pub fn note(&self, record: &Record) {
        if let Err(error) = self.append(record) {
            let _ = writeln!(io::stderr(), "[tenter] The log in {} was not written: {error}", self.folder.display());
        }
    }

    fn append(&self, record: &Record) -> io::Result<()> {
        let mut line = serde_json::to_vec(record)?;
        line.push(b'\n');
        // One append is whole even without the lock; only rotating and mending need it.
        let lock = disk::lock(&self.folder.join("lock"), LOCK_TIMEOUT);
        let mut file = self.open()?;
        let size = file.metadata()?.len();
        if lock.is_ok() && size + line.len() as u64 > FILE_LIMIT && self.can_rotate() {
            self.rotate()?;
            file = self.open()?;
        } else if size > 0 && last_byte(&mut file)? != b'\n' {
            // A hook was killed, or the disk was full, in the middle of a line.
            line.insert(0, b'\n');
        }
        file.write_all(&line)
    }

    fn open(&self) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).read(true).append(true).open(self.file(0))
    }

    /// On Windows a reader can keep the file from being renamed. It then grows until the reader has gone.
    fn can_rotate(&self) -> bool {
        !cfg!(windows) || self.files().iter().all(|file| fs::rename(file, file).is_ok())
    }

    fn rotate(&self) -> io::Result<()> {
        let mut present = (0..GENERATIONS).rev().filter(|age| self.file(*age).exists());
        present.try_for_each(|age| fs::rename(self.file(age), self.file(age + 1)))
    }

    /// The current file has age 0.
    pub fn file(&self, age: usize) -> PathBuf {
        self.folder.join(if age == 0 { "audit.jsonl".to_owned() } else { format!("audit.{age}.jsonl") })
    }

    /// Oldest first.
    pub fn files(&self) -> Vec<PathBuf> {
        (0..=GENERATIONS).rev().map(|age| self.file(age)).filter(|file| file.is_file()).collect()
    }
}

fn last_byte(file: &mut File) -> io::Result<u8> {
    let mut byte = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut byte)?;
    Ok(byte[0])
}
