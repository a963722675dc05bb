//! A copy of each line for the local syslog. It is one datagram that is sent without waiting, or not at all.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use serde_json::{Map, Value};

use super::{Log, Record};
use tenter_core::decision::Ruling;
use tenter_core::text;

const USUAL_SOCKET: &str = if cfg!(target_os = "macos") { "/var/run/syslog" } else { "/dev/log" };
/// With the header, this is within rsyslog's default of 8,096 bytes, and within the largest datagram of macOS.
const LINE_LIMIT: usize = if cfg!(target_os = "macos") { 2000 } else { 8000 };
/// The facility `authpriv`, which systems keep from other users, since a line holds a person's commands.
const FACILITY: u8 = 10 << 3;
const WARNING: u8 = 4;
const INFO: u8 = 6;
/// No text is cut shorter than this, so that hashes stay whole.
const DIGEST_LENGTH: usize = 64;
/// What is left of a line that no cutting has made fit.
const ESSENTIAL: [&str; 13] = [
    "format",
    "time",
    "event",
    "decision",
    "tool",
    "user",
    "host",
    "version",
    "policy",
    "seq",
    "prev",
    "hash",
    "shortened",
];
/// Holds the time and the cause of the last line that syslog did not take.
const LOSS_FILE: &str = "syslog-lost";
const LOSS_REMEMBERED: Duration = Duration::from_secs(24 * 3600);

pub fn send(log: &Log, record: &Record, line: &str) {
    let severity = if record.fault.is_some() || record.ruling() >= Some(Ruling::Ask) { WARNING } else { INFO };
    let line = if line.len() <= LINE_LIMIT { line } else { &shortened(line) };
    let message = format!("<{}>tenter: {line}", FACILITY + severity);
    if let Err(error) = socket::send(path(log), &message) {
        let _ = fs::write(loss_file(log), format!("{}: {error}", record.time));
    }
}

/// It sends nothing.
pub fn problem(log: &Log) -> Option<String> {
    if !log.settings.syslog {
        let is_idle = log.settings.syslog_socket.is_some();
        return is_idle.then(|| "`syslog-socket` under `[audit]` does nothing without `syslog = true`.".to_owned());
    }
    if let Err(error) = socket::reach(path(log)) {
        let cause = if cfg!(unix) { format!("{} cannot be reached: {error}", path(log)) } else { error.to_string() };
        return Some(format!("`[audit]` has `syslog = true`, but no line gets there, because {cause}."));
    }
    let age = fs::metadata(loss_file(log)).and_then(|metadata| metadata.modified()).ok()?.elapsed().ok()?;
    let last = fs::read_to_string(loss_file(log)).ok().filter(|_| age < LOSS_REMEMBERED)?;
    Some(format!(
        "Syslog did not take every line within the last day. The last was lost at {}.",
        text::printable(&last)
    ))
}

fn path(log: &Log) -> &str {
    log.settings.syslog_socket.as_deref().unwrap_or(USUAL_SOCKET)
}

fn loss_file(log: &Log) -> PathBuf {
    log.folder().join(LOSS_FILE)
}

/// Syslog would cut a long line in the middle of its JSON. This cuts its texts and lists instead, until it fits.
fn shortened(line: &str) -> String {
    let mut fields: Map<String, Value> = serde_json::from_str(line).unwrap_or_default();
    fields.insert("shortened".to_owned(), true.into());
    let as_line = |fields: &Map<String, Value>| text::printable_json(&Value::from(fields.clone()).to_string());
    for limit in [4096, 2048, 1024, 512, 256, 128, DIGEST_LENGTH] {
        fields.values_mut().for_each(|value| cut(value, limit));
        let line = as_line(&fields);
        if line.len() <= LINE_LIMIT {
            return line;
        }
    }
    fields.retain(|key, _| ESSENTIAL.contains(&key.as_str()));
    as_line(&fields)
}

/// Leaves `limit` bytes of each text, and fewer items of each list.
fn cut(value: &mut Value, limit: usize) {
    let most = limit / 16;
    match value {
        Value::String(text) => text.truncate(text.floor_char_boundary(limit)),
        Value::Array(items) => {
            items.truncate(most);
            items.iter_mut().for_each(|item| cut(item, limit));
        }
        Value::Object(fields) => {
            *fields = std::mem::take(fields).into_iter().take(most).collect();
            fields.values_mut().for_each(|field| cut(field, limit));
        }
        _ => {}
    }
}

#[cfg(unix)]
mod socket {
    use std::os::unix::net::UnixDatagram;

    use super::io;

    pub fn send(path: &str, message: &str) -> io::Result<()> {
        let socket = UnixDatagram::unbound()?;
        socket.set_nonblocking(true)?;
        socket.send_to(message.as_bytes(), path).map(drop)
    }

    pub fn reach(path: &str) -> io::Result<()> {
        UnixDatagram::unbound()?.connect(path)
    }
}

#[cfg(not(unix))]
mod socket {
    use super::io;

    pub fn send(path: &str, _: &str) -> io::Result<()> {
        reach(path)
    }

    pub fn reach(_: &str) -> io::Result<()> {
        Err(io::Error::other("Windows has no syslog; `tenter log --format otlp` exports the log"))
    }
}
