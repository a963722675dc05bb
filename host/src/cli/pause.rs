//! `tenter pause` and `tenter resume`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::output::{self, say};
use tenter_core::config::{Layer, Power};
use tenter_core::places::Folders;
use tenter_core::{event, paths, text};
use tenter_runtime::pause::{self, Pause};
use tenter_runtime::workspace::Workspace;

const LONGEST: Duration = Duration::from_secs(24 * 3600);

#[derive(clap::Args)]
pub struct Args {
    /// Such as 10m or 1h; at most a day
    #[arg(default_value = "10m", value_parser = humantime::parse_duration)]
    duration: Duration,
    #[command(flatten)]
    which: Which,
    /// In every project, not just this one
    #[arg(long)]
    everywhere: bool,
}

#[derive(clap::Args)]
pub struct Which {
    /// One guest or action [default: all]
    guest: Option<String>,
    /// The same, as an option
    #[arg(long = "guest", value_name = "GUEST", conflicts_with = "guest")]
    named: Option<String>,
}

impl Which {
    fn guest(&self) -> Option<String> {
        self.guest.clone().or(self.named.clone())
    }
}

pub fn pause(args: &Args, folders: &Folders) -> Result<ExitCode> {
    ensure!(args.duration <= LONGEST, "a pause lasts a day at most; `tenter override` and `tenter remove` last longer");
    let (workspace, now, guest) = (Workspace::here(folders)?, event::now(), args.which.guest());
    ensure!(
        !workspace.config.ceiling.forbids(Power::Pause),
        "the managed ceiling forbids pausing; `tenter approve --last` lets one refused call through"
    );
    let guests = &workspace.config.guests;
    if let Some(name) = &guest {
        let mut layers: Vec<_> = guests.iter().filter(|it| it.name == *name).map(|it| it.layer).collect();
        layers.extend(workspace.config.actions.iter().filter(|it| it.name == *name).map(|it| it.layer));
        ensure!(!layers.is_empty(), workspace.config.unknown_guest(name));
        ensure!(layers.iter().any(|layer| *layer != Layer::Managed), "`{name}` is managed, and cannot be paused");
    }
    let project = if args.everywhere { None } else { Some(paths::text(&workspace.project.anchor)) };
    let new = Pause { project, guest, since: now, until: now + args.duration.as_millis() as u64 };
    pause::update(&workspace.places.state, now, |pauses| {
        pauses.retain(|old| (&old.project, &old.guest) != (&new.project, &new.guest));
        pauses.push(new.clone());
    })?;

    let (what, place) =
        (new.guest.as_deref().unwrap_or("all guests"), new.project.as_deref().unwrap_or("every project"));
    let done = format!("Paused {what} in {place} for {}.", humantime::format_duration(args.duration));
    workspace.note_loosening("pause", &done);
    say!("{done} `tenter resume` ends it sooner.");
    let chosen = guests.iter().filter(|it| new.guest.as_ref().is_none_or(|name| it.name == *name));
    let awake =
        chosen.filter(|it| !new.covers(&it.name, it.layer, now)).map(|it| format!("{} ({})", it.name, it.layer));
    let awake = text::joined(awake, ", ");
    if !awake.is_empty() {
        say!("Still running: {awake}. Managed guests never pause, and {} only when named.", pause::kept_awake());
    }
    output::exit(true)
}

pub fn resume(which: &Which, folders: &Folders) -> Result<ExitCode> {
    let (workspace, now, guest) = (Workspace::here(folders)?, event::now(), which.guest());
    let ends =
        |pause: &mut Pause| pause.holds_in(&workspace.project.anchor) && (guest.is_none() || pause.guest == guest);
    let ended = pause::update(&workspace.places.state, now, |pauses| pauses.extract_if(.., ends).count())?;
    let what = guest.as_deref().unwrap_or("all guests");
    if ended == 0 {
        say!("There is no such pause here.");
    } else {
        workspace.note_loosening("resume", &format!("Resumed {what}."));
        say!("Resumed {what}.");
    }
    output::exit(true)
}
