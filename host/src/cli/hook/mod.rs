//! `tenter hook`. A harness lets a call through when its hook crashes or hangs, so every way out of here, a panic and
//! a hang included, prints one valid envelope and exits with 0.

mod fault;
mod streams;

use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

pub use streams::read_payload;
use streams::{Blocking, is_payload_whole};
use tenter_core::decision::{Decision, Ruling};
use tenter_core::event::EventName;
use tenter_core::places::Folders;
use tenter_core::watchdog;
use tenter_harness::{Decoded, Harness, Heartbeat, Hints, ReplyTo};
use tenter_runtime::actions::Hook;
use tenter_runtime::audit::Record;
use tenter_runtime::pipeline::{Judgement, Pipeline};
use tenter_runtime::workspace::Workspace;

/// Below the shortest timeout that a harness gives a hook, which is 30 s. An action moves it, within the wired timeout.
const DEADLINE: Duration = Duration::from_secs(25);
const NO_OPINION: &str = "{}\n";
const FIND_CAUSE: &str = "Run `tenter doctor` in a terminal to find the cause.";

/// Whom to answer, as far as is known. Whoever prints holds this lock until the process ends.
static REPLY_TO: Mutex<Option<ReplyTo>> = Mutex::new(None);
/// What the higher layers have decided so far, so that a hang or a panic in a lower one does not undo it.
static INTERIM: Mutex<Option<Decision>> = Mutex::new(None);

#[derive(Default, clap::Args)]
pub struct Args {
    /// Such as pre-tool, prompt or session-start [default: from the payload]
    #[arg(value_parser = Harness::parse_event)]
    event: Option<EventName>,
    /// The agent that sent the payload [default: from the payload]
    #[arg(long)]
    harness: Option<Harness>,
    /// Names the settings that hold this command, so that an event wired in two places counts once
    #[arg(long, value_name = "SCOPE")]
    wiring: Option<String>,
}

/// Reads the command line that `install` writes, so that an event does not pay for setting up every subcommand in clap.
/// Anything else, a mistake included, is left to clap.
pub fn wired_form() -> Option<(Args, Folders)> {
    let mut words = std::env::args_os().skip(1);
    if words.next()? != "hook" {
        return None;
    }
    let (mut args, mut folders) = (Args::default(), Folders::default());
    while let Some(option) = words.next() {
        let value = words.next().filter(|value| !value.as_encoded_bytes().starts_with(b"-") && !value.is_empty())?;
        match option.to_str()? {
            "--harness" => args.harness = Some(value.to_str()?.parse().ok()?),
            "--wiring" => args.wiring = Some(value.into_string().ok()?),
            "--config-dir" => folders.config_dir = Some(value.into()),
            "--cache-dir" => folders.cache_dir = Some(value.into()),
            "--state-dir" => folders.state_dir = Some(value.into()),
            "--managed-config" => folders.managed_config = Some(value.into()),
            "--store-dir" => folders.store_dir = Some(value.into()),
            _ => return None,
        }
    }
    Some((args, folders))
}

pub fn main(args: &Args, folders: &Folders) -> ! {
    let hints = Hints { harness: args.harness, event: args.event };
    // Past a quota on file size a write should fail as on a full disk, and not end the process.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
    let kept_folders = folders.clone();
    watchdog::set_deadline(DEADLINE, move || {
        let cause = format!("The event was not decided within {} s. {FIND_CAUSE}", DEADLINE.as_secs());
        fail("deadline", &cause, hints, &kept_folders)
    });
    match panic::catch_unwind(AssertUnwindSafe(|| respond(args, hints, folders))) {
        Ok(Err(error)) => fail("error", &format!("{error:#}. {FIND_CAUSE}"), hints, folders),
        Err(_) => {
            let cause = "tenter has a bug and could not check this; its standard error has the details.";
            fail("crash", &format!("{cause} {FIND_CAUSE}"), hints, folders)
        }
    }
}

fn respond(args: &Args, hints: Hints, folders: &Folders) -> Result<std::convert::Infallible> {
    let started = Instant::now();
    if !is_payload_whole() {
        watchdog::wake();
    }
    let (reply_to, event) = match read_payload(io::stdin().lock(), hints)? {
        Decoded::Event(reply_to, event) => (reply_to, *event),
        Decoded::Ignored => finish(lock(), NO_OPINION),
        Decoded::Unreadable(reply_to, cause) => {
            let decision = Decision::host_fault(reply_to.event, &format!("{cause} {FIND_CAUSE}"));
            if !reply_to.is_probe
                && let Ok(workspace) = Workspace::here(folders)
            {
                let record = Record::of_decision(reply_to.event, &workspace.project.root, &decision);
                workspace.log().note(&Record { harness: Some(reply_to.harness.to_string()), ..record });
            }
            answer(lock(), &reply_to, &decision)
        }
    };
    *lock() = Some(reply_to.clone());
    fault::PAYLOAD.get_or_init(|| event.payload.clone());
    let mut pipeline =
        Pipeline::for_hook(Workspace::open(reply_to.project_dir().as_deref(), &event.cwd, folders)?, |decision| {
            *interim() = Some(decision)
        });
    fault::WORKSPACE.get_or_init(|| pipeline.workspace.clone());
    // A command that a person types has no session, and says nothing of an agent's wiring.
    if !reply_to.is_probe && event.session.is_some() {
        Heartbeat::new(&pipeline.workspace.places.state, &pipeline.workspace.project.root, reply_to.harness).record();
    }
    tenter_runtime::retention::prune(&event, &pipeline.workspace.places);
    let receiver = reply_to.receiver();
    let only_looks = reply_to.is_second_look() || reply_to.is_probe;
    let rehearsed = only_looks.then(|| pipeline.rehearse(event.clone(), &receiver));
    pipeline.wiring = args.wiring.as_deref().map(|scope| reply_to.wiring_name(scope));
    pipeline.hook = Some(Hook { reply_to: reply_to.clone(), started, scope: args.wiring.clone() });
    let judgement = rehearsed.unwrap_or_else(|| pipeline.perform(event, &receiver));
    if let Some(message) = wait_for_person(&reply_to, &judgement) {
        *interim() = Some(judgement.decision.clone());
        pipeline.notify_of_approval(&judgement.round.event_context.event, message);
    }
    answer(lock(), &reply_to, &judgement.decision)
}

/// The text of a notification, if the call now waits for the person and the harness sends none of its own for that.
fn wait_for_person(reply_to: &ReplyTo, judgement: &Judgement) -> Option<String> {
    let title = reply_to.harness.title();
    match &judgement.approval {
        _ if reply_to.is_probe => None,
        // A harness takes a second look when it is about to ask.
        _ if reply_to.is_second_look() => {
            (judgement.decision.ruling != Ruling::Allow).then(|| format!("{title} asks for your approval."))
        }
        Some(id) => Some(format!("A call of {title} waits for `tenter approve {id}`.")),
        None => None,
    }
}

/// Returns only if no harness is calling. To one, the exit status for bad usage would block every prompt and stop.
pub fn answer_misuse(error: &clap::Error) {
    let reply_to = match read_payload(io::stdin().lock(), Hints::default()) {
        Ok(Decoded::Event(reply_to, _)) => reply_to,
        Ok(Decoded::Ignored) => finish(lock(), NO_OPINION),
        Ok(Decoded::Unreadable(..)) | Err(_) => return,
    };
    let cause = format!(
        "The hook's command line is wrong, so nothing was checked. Run `tenter install` to write it again.\n{error}"
    );
    answer(lock(), &reply_to, &Decision::host_fault(reply_to.event, &cause))
}

fn fail(fault: &str, cause: &str, hints: Hints, folders: &Folders) -> ! {
    let known = lock();
    let reply_to = known.clone().unwrap_or_else(|| ReplyTo::assumed(hints));
    let mut decision = Decision::host_fault(reply_to.event, cause);
    if let Some(earlier) = interim().take() {
        if earlier.ruling.refuses() {
            decision = Decision { ruling: earlier.ruling, reason: earlier.reason, ..Decision::pass() };
            decision.notice(cause);
        }
        (decision.context, decision.redacted) = (earlier.context, earlier.redacted);
        let receiver = reply_to.receiver();
        receiver.adapt(&mut decision);
        if !receiver.takes_context {
            decision.context.clear();
        }
    }
    print_answer(&known, &reply_to, &decision);
    if !reply_to.is_probe {
        fault::log(fault, &reply_to, &decision, folders);
    }
    std::process::exit(0)
}

fn interim() -> MutexGuard<'static, Option<Decision>> {
    INTERIM.lock().unwrap_or_else(PoisonError::into_inner)
}

fn answer(turn: MutexGuard<'_, Option<ReplyTo>>, reply_to: &ReplyTo, decision: &Decision) -> ! {
    print_answer(&turn, reply_to, decision);
    std::process::exit(0)
}

fn print_answer(turn: &MutexGuard<'_, Option<ReplyTo>>, reply_to: &ReplyTo, decision: &Decision) {
    if !reply_to.receiver().shows_notices {
        decision.notices.iter().for_each(super::output::warn);
    }
    print(turn, &reply_to.output(decision));
}

/// Exits without unwinding: the system frees guests' memory faster than wasmtime would.
fn finish(turn: MutexGuard<'_, Option<ReplyTo>>, output: &str) -> ! {
    print(&turn, output);
    std::process::exit(0)
}

fn print(_turn: &MutexGuard<'_, Option<ReplyTo>>, output: &str) {
    let mut stdout = Blocking(io::stdout());
    let _ = stdout.write_all(output.as_bytes()).and_then(|()| stdout.flush());
}

fn lock() -> MutexGuard<'static, Option<ReplyTo>> {
    REPLY_TO.lock().unwrap_or_else(PoisonError::into_inner)
}
