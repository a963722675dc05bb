//! Checking the chain, one line at a time.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Take};
use std::path::Path;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::anchor::Anchor;
use super::chain::{Context, Dropped, Kind, Link, Stretch};
use super::{LOCK_TIMEOUT, Log};
use tenter_core::digest::Digest;
use tenter_core::{disk, text};

const FAULTS_LISTED: usize = 20;
/// A version without the chain keeps so many files, and removes the oldest without a record.
const FILES_OF_OLD_VERSION: usize = 5;

/// It ends where the file ended when it was opened.
type NamedFile = (String, Take<File>);

/// Programs read this: keys may be added, and never changed or removed.
#[derive(Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct Verification {
    pub intact: bool,
    /// How many chained lines there are.
    pub lines: u64,
    pub latest: Option<Link>,
    /// The first signs of an edit, in words.
    pub faults: Vec<String>,
    /// What is unusual and is no sign of an edit.
    pub notes: Vec<String>,
}

impl Log {
    pub fn verify(&self) -> Result<Verification> {
        let (anchor, files) = self.snapshot()?;
        let mut walk = Walk { anchor: anchor.last, ..Walk::default() };
        for (name, file) in files {
            walk.begin_file(&name);
            for line in BufReader::new(file).split(b'\n') {
                walk.take(&line.with_context(|| format!("cannot read {name} in {}", self.folder().display()))?);
            }
        }
        Ok(walk.finish())
    }

    /// The files as they are at one moment. Hooks wait only while they are opened, and not while they are read.
    fn snapshot(&self) -> Result<(Anchor, Vec<NamedFile>)> {
        let path = self.lock_file();
        let lock = path.exists().then(|| disk::lock(&path, LOCK_TIMEOUT).ok()).flatten();
        let anchor = lock.as_ref().map_or_else(|| Anchor::peek(&path), Anchor::read);
        let open = |path: &Path| {
            let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
            let size = file.metadata()?.len();
            Ok((path.file_name().unwrap_or_default().display().to_string(), file.take(size)))
        };
        Ok((anchor, self.files().iter().map(|path| open(path)).collect::<Result<_>>()?))
    }
}

#[derive(Deserialize)]
struct Claims {
    prev: Digest,
    #[serde(flatten)]
    context: Context,
}

/// One file's part of what lies between two chained lines.
struct Gap {
    stretch: Stretch,
    /// What a writer may have seen. Lines that were written without the lock can arrive after it has looked.
    digests: Vec<Digest>,
}

impl Gap {
    fn new() -> Self {
        let stretch = Stretch::default();
        Self { digests: vec![stretch.digest()], stretch }
    }

    fn add(&mut self, line: &[u8], kind: Kind) {
        if kind != Kind::Unchained && !line.is_empty() {
            self.digests.clear();
        }
        self.stretch.add(line);
        self.digests.push(self.stretch.digest());
        self.digests.dedup();
    }
}

/// The oldest chained line that is kept.
struct First {
    place: String,
    seq: u64,
    /// How many of the files that it knew before it are gone.
    missing_files: usize,
}

#[derive(Default)]
struct Walk {
    report: Verification,
    anchor: Option<Link>,
    file: String,
    files: usize,
    number: usize,
    kind_before: Option<Kind>,
    first: Option<First>,
    /// The chain has been reported as broken since the last chained line, which need not be said twice.
    is_broken: bool,
    gaps: Vec<Gap>,
    dropped: Dropped,
    /// An older version has rotated the log since retention last removed a chained line.
    old_version_rotated: bool,
    fault_count: usize,
    unsealed: usize,
    unchained: usize,
    torn: usize,
    /// Lines outside the chain that no chained line follows yet.
    uncovered: usize,
}

impl Walk {
    fn begin_file(&mut self, name: &str) {
        (self.file, self.number, self.kind_before) = (name.to_owned(), 0, None);
        self.files += 1;
        self.gaps.push(Gap::new());
    }

    fn take(&mut self, line: &[u8]) {
        self.number += 1;
        let kind = Kind::of(line);
        let follows_torn = self.kind_before.replace(kind) == Some(Kind::Torn);
        match kind {
            Kind::Chained(link) => return self.take_chained(link, line),
            Kind::Changed => self.break_chain("this line was changed"),
            // A writer that mends a torn line never leaves a blank one behind it.
            Kind::Blank if follows_torn => self.break_chain("the line before this one was changed"),
            Kind::Blank => {}
            Kind::Unchained => self.unchained += 1,
            Kind::Torn => self.torn += 1,
            Kind::Unsealed => {
                self.unsealed += 1;
                self.old_version_rotated |= self.number == 1 && self.first.is_some();
            }
        }
        self.uncovered += usize::from(!matches!(kind, Kind::Blank | Kind::Changed));
        if let Some(gap) = self.gaps.last_mut() {
            gap.add(line, kind);
        }
    }

    fn take_chained(&mut self, link: Link, line: &[u8]) {
        let Ok(Claims { prev, context: Context { mut between, dropped } }) = serde_json::from_slice(line) else {
            return self.break_chain("this line was changed");
        };
        if between.is_empty() {
            between.push(Stretch::default().digest());
        }
        if !self.is_broken
            && let Some(fault) = self.misfit(link.seq, prev, &between)
        {
            self.break_chain(&fault);
        }
        if self.anchor.is_some_and(|anchor| anchor.seq == link.seq && anchor != link) {
            self.break_chain("this is not the line that was written with this number");
        }
        if self.first.is_none() {
            let (seq, missing_files) = (link.seq, between.len().saturating_sub(self.gaps.len()));
            let (seq, missing_files) = if self.is_broken { (1, 0) } else { (seq, missing_files) };
            self.first = Some(First { place: self.place(), seq, missing_files });
        }
        if let Some(Dropped { files, through }) = dropped {
            self.dropped.files = self.dropped.files.saturating_add(files);
            self.dropped.through = self.dropped.through.max(through);
            self.old_version_rotated &= through == 0;
        }
        (self.report.latest, self.is_broken, self.uncovered, self.gaps) = (Some(link), false, 0, vec![Gap::new()]);
        self.report.lines += 1;
    }

    /// Why a line that is whole in itself does not belong here.
    fn misfit(&self, seq: u64, prev: Digest, between: &[Digest]) -> Option<String> {
        if let Some(last) = self.report.latest {
            match seq.checked_sub(last.seq) {
                None | Some(0) => return Some(format!("`seq` {seq} follows {}, so the order was changed", last.seq)),
                Some(1) if prev == last.hash => {}
                Some(1) => return Some("the chained line before this one was replaced".to_owned()),
                Some(_) => return Some(format!("{} missing before this line", missing(last.seq, seq - 1))),
            }
        }
        // Retention may have removed the files before the first line.
        let has_files = self.gaps.len() == between.len() || (self.first.is_none() && self.gaps.len() < between.len());
        let mut pairs = self.gaps.iter().rev().zip(between.iter().rev());
        let fits = has_files && pairs.all(|(gap, digest)| gap.digests.contains(digest));
        (!fits).then(|| "lines outside the chain were changed, added or removed before this line".to_owned())
    }

    fn finish(mut self) -> Verification {
        self.check_start();
        let reached = self.report.latest.map_or(0, |latest| latest.seq);
        match self.anchor {
            Some(anchor) if anchor.seq > reached && !self.is_broken => {
                self.fault(format!("at the end of the log, at least {} missing", missing(reached, anchor.seq)));
            }
            None if reached > 0 => self.note("The file `lock` names no line, so a cut at the end would not show."),
            _ => {}
        }
        let kinds = [
            (self.unsealed, "came from a version of tenter without the chain"),
            (self.unchained, "had to be written outside the chain, because the lock could not be had in time"),
            (self.torn, "broke off, as happens when a hook is killed or the disk is full"),
            (self.uncovered, "could still be changed or removed unnoticed, until a chained line follows"),
        ];
        for (count, what) in kinds.into_iter().filter(|(count, _)| *count > 0) {
            self.note(&format!("{} {what}.", text::counted(count, "line")));
        }
        if self.fault_count > FAULTS_LISTED {
            self.report.faults.push(format!("and {} more", self.fault_count - FAULTS_LISTED));
        }
        Verification { intact: self.fault_count == 0, ..self.report }
    }

    /// Whatever is gone from the start must have been announced by a later line.
    fn check_start(&mut self) {
        let Some(First { place, seq, missing_files }) = self.first.take() else { return };
        let before = seq.saturating_sub(1);
        let is_announced =
            if before == 0 { missing_files <= self.dropped.files } else { before <= self.dropped.through };
        if is_announced {
            if before > 0 {
                self.note(&format!("Retention has removed the lines up to `seq` {before}."));
            }
        } else if self.old_version_rotated && missing_files > 0 && self.files >= FILES_OF_OLD_VERSION {
            self.note("A version of tenter without the chain has rotated the log, and removed the oldest file.");
        } else if before == 0 {
            self.fault(format!("{place}: an older file is missing, and retention did not remove it"));
        } else {
            let lines = missing(self.dropped.through, before);
            self.fault(format!("{place}: {lines} missing before this line, and retention did not do that"));
        }
    }

    fn place(&self) -> String {
        format!("{}:{}", self.file, self.number)
    }

    fn break_chain(&mut self, what: &str) {
        self.is_broken = true;
        self.fault(format!("{}: {what}", self.place()));
    }

    fn fault(&mut self, fault: String) {
        self.fault_count += 1;
        if self.fault_count <= FAULTS_LISTED {
            self.report.faults.push(fault);
        }
    }

    fn note(&mut self, note: &str) {
        self.report.notes.push(note.to_owned());
    }
}

/// The lines after one number and up to another, as the start of a sentence.
fn missing(after: u64, through: u64) -> String {
    match through - after {
        1 => format!("1 line (`seq` {through}) is"),
        count => format!("{count} lines (`seq` {} to {through}) are", after + 1),
    }
}
