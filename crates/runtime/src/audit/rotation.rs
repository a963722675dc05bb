//! When a new file is begun, and which old ones have had their time. The caller holds the lock.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use super::{Log, Reader};
use tenter_core::disk::MEGABYTE;

const DAY: Duration = Duration::from_secs(24 * 3600);

/// `size` is the current file's. A routine line does not pay for finding the file's age.
pub fn is_due(log: &Log, size: u64, is_routine: bool) -> bool {
    let is_full = size >= u64::from(log.settings.file_mb) * MEGABYTE;
    (is_full || (!is_routine && is_old(log))) && can_rename(log)
}

/// Only whole files are removed, so on a quiet machine each covers an equal share of the days that are kept.
fn is_old(log: &Log) -> bool {
    let Some(days) = log.settings.keep_days else { return false };
    let first = Reader::open(&log.file(0)).and_then(|mut reader| reader.next_record()).ok().flatten();
    let began = first.and_then(|(record, _)| record.moment());
    began.is_some_and(|began| has_passed(DAY * days / log.settings.keep_files, began))
}

/// On Windows a reader can keep the file from being renamed. It then grows until the reader has gone.
fn can_rename(log: &Log) -> bool {
    !cfg!(windows) || log.files().iter().all(|file| fs::rename(file, file).is_ok())
}

/// It overwrites nothing. A rotation that was killed has left a free number, and this one goes on from there.
pub fn rotate(log: &Log) -> io::Result<()> {
    let taken = (0..).take_while(|age| log.file(*age).exists()).count();
    (0..taken).rev().try_for_each(|age| fs::rename(log.file(age), log.file(age + 1)))
}

/// Oldest first.
pub fn expired(log: &Log) -> Vec<PathBuf> {
    let mut old = log.files();
    old.retain(|file| log.knows_retention && *file != log.file(0));
    let surplus = old.len().saturating_sub(log.settings.keep_files as usize);
    let outdated = old[surplus..].iter().take_while(|file| is_outdated(log, file)).count();
    old.truncate(surplus + outdated);
    old
}

fn is_outdated(log: &Log, file: &Path) -> bool {
    let last_written = || fs::metadata(file).and_then(|metadata| metadata.modified());
    log.settings.keep_days.is_some_and(|days| last_written().is_ok_and(|time| has_passed(DAY * days, time)))
}

fn has_passed(span: Duration, since: SystemTime) -> bool {
    since.elapsed().is_ok_and(|elapsed| elapsed > span)
}
