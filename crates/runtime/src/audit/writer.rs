//! Adding a line to the log. A writer may be killed after any step, and the next one goes on from what it finds.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::anchor::Anchor;
use super::chain::{self, Context, Dropped, Link, SEAL_LIMIT, Stretch};
use super::identity::{self, Account};
use super::{Log, Record, rotation};
use tenter_core::digest::Digest;
use tenter_core::event::EventName;
use tenter_core::{disk, text};

/// A line before it is sealed.
#[derive(Serialize)]
struct Stamped<'a> {
    #[serde(flatten)]
    record: &'a Record,
    #[serde(flatten)]
    account: &'a Account,
    host: String,
    version: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    managed: Option<Digest>,
    #[serde(flatten)]
    context: &'a Context,
}

/// Returns the line as it was written.
pub fn append(log: &Log, record: &Record, patience: Duration) -> io::Result<String> {
    let Ok(lock) = disk::lock(&log.lock_file(), patience) else {
        // One append is whole even without the lock. The next chained line covers it.
        let line = unchained_line(log, record)?;
        Current::open(log)?.add(&line)?;
        return Ok(line);
    };
    let (anchor, is_routine) = (Anchor::read(&lock), record.is_routine());
    let starts_session = record.event == EventName::SessionStart.name();
    let account = Account::current(anchor.account.as_ref().filter(|_| !starts_session));

    let mut current = Current::open(log)?;
    if rotation::is_due(log, current.size, is_routine) {
        drop(current);
        rotation::rotate(log)?;
        current = Current::open(log)?;
    }
    let (found, between) = match current.last {
        Some(last) => (last, Vec::new()),
        None => look_back(log)?,
    };
    // Going on from a log that was cut short would hide the cut.
    let previous = anchor.last.filter(|last| last.seq >= found.seq).unwrap_or(found);
    let opens_file = between.len() > 1;
    let checks_age = !is_routine && log.settings.keep_days.is_some();
    let expired = if opens_file || checks_age { rotation::expired(log) } else { Vec::new() };

    let mut line = stamped(log, record, &account, &Context { between, dropped: dropped(&expired) })?;
    let link = chain::seal_after(&mut line, previous);
    current.add(&line)?;
    if !is_routine || opens_file || anchor.account.as_ref() != Some(&account) {
        // An anchor that stays behind only proves less.
        let _ = anchor.replace(&lock, link, account);
    }
    // Oldest first, so that what is left has no hole. A file that stays is tried again at the next rotation.
    let _ = expired.iter().try_for_each(fs::remove_file);
    Ok(line)
}

pub fn unchained_line(log: &Log, record: &Record) -> io::Result<String> {
    let account = Account::current(Anchor::peek(&log.lock_file()).account.as_ref());
    let mut line = stamped(log, record, &account, &Context::default())?;
    chain::seal(&mut line);
    Ok(line)
}

fn stamped(log: &Log, record: &Record, account: &Account, context: &Context) -> io::Result<String> {
    let (host, version) = (identity::host(), env!("CARGO_PKG_VERSION"));
    let stamped = Stamped { record, account, host, version, policy: log.policy, managed: log.managed, context };
    let json = serde_json::to_string(&stamped)?;
    // It is escaped before it is sealed, so that syslog has no reason to alter it.
    let is_plain = json.is_ascii() && !json.contains('\x7f');
    Ok(if is_plain { json } else { text::printable_json(&json) })
}

/// The file that lines are added to.
struct Current {
    file: File,
    size: u64,
    /// A hook was killed, or the disk was full, in the middle of a line.
    is_torn: bool,
    /// None unless the file ends in a chained line.
    last: Option<Link>,
}

impl Current {
    fn open(log: &Log) -> io::Result<Self> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.create(true).read(true).append(true).open(log.file(0))?;
        // The position tells the size too. A file that is shorter refuses to seek, and is read from its start.
        let start = file.seek(SeekFrom::End(-(SEAL_LIMIT as i64))).unwrap_or_default();
        let mut buffer = [0; SEAL_LIMIT];
        let length = file.read(&mut buffer)?;
        let whole = buffer[..length].strip_suffix(b"\n");
        let (is_torn, last) = (length > 0 && whole.is_none(), whole.and_then(Link::stated_in));
        Ok(Self { file, size: start + length as u64, is_torn, last })
    }

    fn add(&mut self, line: &str) -> io::Result<()> {
        self.file.write_all([if self.is_torn { "\n" } else { "" }, line, "\n"].concat().as_bytes())
    }
}

/// The last chained line, and for each file from there on, the digest of what has come since.
fn look_back(log: &Log) -> io::Result<(Link, Vec<Digest>)> {
    let mut between = Vec::new();
    for file in log.files().iter().rev() {
        // An old file that cannot be read must not stop the log. `verify` reports it.
        let (last, rest) = end_of(file).unwrap_or((None, Stretch::default().digest()));
        between.insert(0, rest);
        if let Some(last) = last {
            return Ok((last, between));
        }
    }
    Ok((Link::START, between))
}

/// A file's last chained line, and the digest of what follows that.
fn end_of(path: &Path) -> io::Result<(Option<Link>, Digest)> {
    let (mut last, mut rest) = (None, Stretch::default());
    for line in BufReader::with_capacity(64 << 10, File::open(path)?).split(b'\n') {
        let line = line?;
        match Link::stated_in(&line) {
            Some(link) => (last, rest) = (Some(link), Stretch::default()),
            None => rest.add(&line),
        }
    }
    Ok((last, rest.digest()))
}

/// It goes by the files that are removed, and not by those that stay, which someone may have cut.
fn dropped(expired: &[PathBuf]) -> Option<Dropped> {
    let through = expired.iter().rev().find_map(|file| end_of(file).ok()?.0).map_or(0, |last| last.seq);
    (!expired.is_empty()).then_some(Dropped { files: expired.len(), through })
}
