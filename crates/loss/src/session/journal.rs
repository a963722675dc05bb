//! When a session's calls ran, and what they moved or copied. Each event adds lines to one file, and takes no lock.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use tenter_core::disk::{self, MEGABYTE};
use tenter_core::event::{Event, EventName};

use crate::Ground;
use crate::transfers::Transfer;

const FORMAT: u32 = 1;
/// The lines of about a million calls.
const SIZE_LIMIT: u64 = 64 * MEGABYTE;
const SECOND: u64 = 1_000_000_000;
/// The clock that dates files may be this far behind the one that dates events.
const LAG: u64 = SECOND / 100;
const MAX_FORMER_NAMES: usize = 32;

/// Times are in nanoseconds since 1970.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Line {
    Start {
        format: u32,
        time: u64,
    },
    Call(u64),
    Done(u64),
    /// No call is running, even if one has never ended.
    Idle(u64),
    /// The same, but the agent may have stopped long ago: it sends no event when the person declines or interrupts a call.
    Waited(u64),
    Transfer(Transfer),
}

/// The default is that of a session which has done nothing.
#[derive(Default)]
pub struct History {
    start: u64,
    /// When a call was running, in order.
    busy: Vec<RangeInclusive<u64>>,
    pub transfers: Vec<Transfer>,
}

impl Line {
    pub fn of(event: &Event) -> Option<Self> {
        let now = nanos(SystemTime::now());
        let is_between_turns = event.agent.is_none() && !event.waiting;
        match event.name {
            EventName::PreTool => Some(Self::Call(now)),
            EventName::PostTool => Some(Self::Done(now)),
            EventName::Stop if is_between_turns => Some(Self::Idle(now)),
            EventName::Prompt if is_between_turns => Some(Self::Waited(now)),
            EventName::SessionEnd => Some(Self::Waited(now)),
            _ => None,
        }
    }
}

/// Starts the journal if this is the session's first event.
pub fn open(path: &Path) -> io::Result<File> {
    match File::options().append(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        opened => return opened,
    }
    disk::create_private_dir(path.parent().unwrap_or(path))?;
    let mut file = File::options().append(true).create(true).open(path)?;
    // By the clock that dates files, so that no file that is there now seems later.
    let time = nanos(file.metadata()?.modified()?);
    append(&mut file, &[Line::Start { format: FORMAT, time }])?;
    Ok(file)
}

/// In one write, so that the lines of two hooks do not mix.
pub fn append(file: &mut File, lines: &[Line]) -> io::Result<()> {
    let lines = lines.iter().filter_map(|line| serde_json::to_string(line).ok());
    file.write_all(String::from_iter(lines.map(|line| line + "\n")).as_bytes())
}

impl History {
    pub fn read(path: &Path) -> Self {
        let bytes = disk::read(path, SIZE_LIMIT).ok().flatten().unwrap_or_default();
        let mut lines = bytes.lines().filter_map(|line| serde_json::from_slice(line).ok());
        let Some(Line::Start { format: FORMAT, time: start }) = lines.next() else { return Self::default() };
        let mut history = Self { start, ..Self::default() };
        // Until the harness says otherwise, the first event may have come in the middle of the agent's work.
        let (mut since, mut last, mut running) = (Some(start), start, 0_u32);
        let mut last_call = start;
        for line in lines {
            match line {
                Line::Call(time) => {
                    since.get_or_insert(time.saturating_sub(LAG));
                    (last_call, running) = (time, running + 1);
                }
                Line::Done(time) => {
                    running = running.saturating_sub(1);
                    if running == 0 {
                        history.busy.push(since.take().unwrap_or(last)..=time);
                    }
                    last = time;
                }
                Line::Idle(time) | Line::Waited(time) => {
                    let end = if matches!(line, Line::Idle(_)) { time } else { last.max(last_call) };
                    history.busy.extend(since.take().filter(|_| running > 0).map(|since| since..=end));
                    (last, running) = (time, 0);
                }
                Line::Transfer(transfer) => history.transfers.push(transfer),
                Line::Start { .. } => {}
            }
        }
        history.busy.extend(since.map(|since| since..=nanos(SystemTime::now())));
        history
    }

    fn was_busy(&self, from: u64, to: u64) -> bool {
        let next = self.busy.partition_point(|span| *span.end() < from);
        to > self.start && self.busy.get(next).is_some_and(|span| *span.start() <= to)
    }

    pub fn was_busy_in_second(&self, second: u64) -> bool {
        let from = second.saturating_mul(SECOND);
        self.was_busy(from, from.saturating_add(SECOND - 1))
    }

    /// Whether a call was running when the file was last written.
    pub fn wrote(&self, metadata: &Metadata) -> bool {
        metadata.modified().map(nanos).is_ok_and(|time| self.was_busy(time, time))
    }

    /// The same for when it came to be. None if the file system does not record that.
    pub fn made(&self, metadata: &Metadata) -> Option<bool> {
        metadata.created().ok().map(nanos).map(|time| self.was_busy(time, time))
    }

    /// The paths from which a file was moved or copied here, nearest first.
    pub fn former_names(&self, path: &Path) -> Vec<PathBuf> {
        let mut names = vec![path.to_owned()];
        for transfer in self.transfers.iter().rev() {
            let former = Vec::from_iter(names.iter().filter_map(|name| transfer.backward(name)));
            names.extend(former);
            names.truncate(MAX_FORMER_NAMES);
        }
        names.split_off(1)
    }

    /// Whether the path, and each that its contents came from, lies where nothing lasts.
    pub fn starts_nowhere(&self, path: &Path, ground: Ground<'_>) -> bool {
        ground.overlooks(path) && self.former_names(path).iter().all(|name| ground.overlooks(name))
    }
}

fn nanos(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64)
}
