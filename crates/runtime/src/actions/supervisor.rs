//! The process that runs one action, ends it in time and writes its line of the log. It is apart from the hook, so
//! that this also happens in the background, and when the harness ends the hook.

use std::ffi::OsString;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tenter_core::disk;

use super::confinement::Bounds;
use super::excerpt;
use crate::audit::{Log, Record};
use crate::processes;

/// The hidden subcommand that does the work.
pub const SUBCOMMAND: &str = "supervise";
pub const OUTPUT_LIMIT_MB: usize = 16;
/// Names a file that is there only while the action runs, so that setting the variable by hand switches nothing off.
const MARK_VARIABLE: &str = "TENTER_ACTION";
const MARKS: &str = "running";
/// A program that the action leaves running, such as a server, may hold its output open for good.
const DRAIN_TIME: Duration = Duration::from_millis(100);

#[derive(Clone, Serialize, Deserialize)]
pub struct Order {
    /// The error says why it was not found.
    pub program: Result<OsString, String>,
    pub arguments: Vec<OsString>,
    pub folder: OsString,
    pub variables: Vec<(String, OsString)>,
    pub input: String,
    pub timeout: Duration,
    pub bounds: Option<Bounds>,
    pub is_awaited: bool,
    pub state: OsString,
    pub log: Log,
    pub record: Record,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub end: End,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    /// By a signal that someone else sent.
    Killed(String),
    TimedOut,
    Flooded,
    /// The hook was ended first.
    Abandoned,
    NotStarted(String),
}

enum Happening {
    Ended(End),
    StreamClosed,
}

type Captured = Arc<Mutex<Vec<u8>>>;

impl Outcome {
    pub fn of(end: End) -> Self {
        Self { end, stdout: String::new(), stderr: String::new() }
    }

    pub fn excerpt(&self) -> String {
        excerpt::of(&format!("{}\n{}", self.stdout.trim_end(), self.stderr))
    }
}

impl End {
    /// Goes on from the command as the subject of a sentence.
    pub fn in_words(&self) -> String {
        match self {
            Self::Exited(0) => "succeeded".to_owned(),
            Self::Exited(code) => format!("failed with exit status {code}"),
            Self::Killed(status) => format!("was ended ({status})"),
            Self::TimedOut => "ran out of time and was ended".to_owned(),
            Self::Flooded => format!("printed more than {OUTPUT_LIMIT_MB} MB and was ended"),
            Self::Abandoned => "was ended, because the agent stopped waiting".to_owned(),
            Self::NotStarted(cause) => format!("could not be started: {cause}"),
        }
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Exited(0) => "succeeded",
            Self::Exited(_) | Self::Killed(_) => "failed",
            Self::TimedOut => "timed-out",
            Self::Flooded => "flooded",
            Self::Abandoned => "abandoned",
            Self::NotStarted(_) => "not-started",
        }
    }

    fn of(status: io::Result<ExitStatus>) -> Self {
        match status {
            Ok(status) => status.code().map_or_else(|| Self::Killed(status.to_string()), Self::Exited),
            Err(error) => Self::Killed(error.to_string()),
        }
    }
}

/// Whether this process descends from an action that is still running.
pub fn is_above(state: &Path) -> bool {
    let mark = std::env::var(MARK_VARIABLE).ok().filter(|name| name.chars().all(|it| it.is_ascii_alphanumeric()));
    mark.is_some_and(|name| state.join(MARKS).join(name).is_file())
}

/// Reads an order from standard input, and prints its outcome.
pub fn serve() -> Result<()> {
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let order: Order = serde_json::from_str(&line).context("this command is only for tenter's own use")?;
    let started = Instant::now();
    let outcome = run(&order).unwrap_or_else(|error| Outcome::of(End::NotStarted(format!("{error:#}"))));

    let code = if let End::Exited(code) = outcome.end { Some(code) } else { None };
    // The log is the only place where a failure in the background shows.
    let output = if order.is_awaited || code == Some(0) { String::new() } else { outcome.excerpt() };
    let said = format!("It {}.\n{output}", outcome.end.in_words());
    order.log.note(&order.record.ended(outcome.end.name(), code, started.elapsed(), &said));
    Ok(io::stdout().write_all(&serde_json::to_vec(&outcome)?)?)
}

fn run(order: &Order) -> Result<Outcome> {
    ensure!(!order.timeout.is_zero(), "the actions before it have used up the time that the agent waits for tenter");
    let mut command = Command::new(order.program.clone().map_err(anyhow::Error::msg)?);
    command.args(&order.arguments).current_dir(&order.folder).envs(order.variables.iter().cloned());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let marks = Path::new(&order.state).join(MARKS);
    let mark = disk::create_private_dir(&marks)
        .and_then(|()| tempfile::Builder::new().prefix("").rand_bytes(24).tempfile_in(&marks));
    command.envs(mark.iter().filter_map(|file| Some((MARK_VARIABLE, file.path().file_name()?))));
    processes::set_apart(&mut command);
    processes::adopt_orphans();
    match &order.bounds {
        None => Ok(watch(command.spawn()?, order)),
        Some(bounds) => {
            let (child, _temp_folder) = bounds.spawn(command)?;
            Ok(watch(child, order))
        }
    }
}

fn watch(mut child: Child, order: &Order) -> Outcome {
    let (id, (sender, happenings)) = (child.id(), mpsc::channel());
    let (stdin, input) = (child.stdin.take(), order.input.clone());
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let streams = [capture(child.stdout.take(), sender.clone()), capture(child.stderr.take(), sender.clone())];
    if order.is_awaited {
        let sender = sender.clone();
        thread::spawn(move || {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            sender.send(Happening::Ended(End::Abandoned))
        });
    }
    thread::spawn(move || sender.send(Happening::Ended(End::of(child.wait()))));

    let end = wait(&happenings, order.timeout);
    if !matches!(end, End::Exited(_)) {
        processes::end_all(id);
    }
    let [stdout, stderr] = streams
        .map(|bytes| String::from_utf8_lossy(&bytes.lock().unwrap_or_else(PoisonError::into_inner)).into_owned());
    Outcome { end, stdout, stderr }
}

/// Until the program has exited and its output is read, or until it must be ended.
fn wait(happenings: &Receiver<Happening>, timeout: Duration) -> End {
    let (mut deadline, mut end, mut open_streams) = (Instant::now() + timeout, End::TimedOut, 2);
    while open_streams > 0 || end == End::TimedOut {
        match happenings.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(Happening::StreamClosed) => open_streams -= 1,
            Ok(Happening::Ended(exit @ End::Exited(_))) => (end, deadline) = (exit, Instant::now() + DRAIN_TIME),
            Ok(Happening::Ended(other)) => return other,
            Err(_) => break,
        }
    }
    end
}

fn capture(stream: Option<impl Read + Send + 'static>, sender: Sender<Happening>) -> Captured {
    let captured = Captured::default();
    let shared = captured.clone();
    thread::spawn(move || {
        let (mut stream, mut chunk) = (stream?, vec![0; 64 << 10]);
        while let Ok(length @ 1..) = stream.read(&mut chunk) {
            let mut bytes = shared.lock().unwrap_or_else(PoisonError::into_inner);
            bytes.extend_from_slice(&chunk[..length]);
            if bytes.len() > OUTPUT_LIMIT_MB << 20 {
                bytes.truncate(chunk.len());
                return sender.send(Happening::Ended(End::Flooded)).ok();
            }
        }
        sender.send(Happening::StreamClosed).ok()
    });
    captured
}
