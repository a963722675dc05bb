//! Whether each action could run. None is started.

use std::time::Duration;

use tenter_core::config::{Action, OutputUse};
use tenter_core::event::EventName;
use tenter_core::text;
use tenter_harness::health::{Findings, Level, Setup, Wiring};
use tenter_harness::wiring::timeout;
use tenter_runtime::actions::{self, Bounds, Launcher};
use tenter_runtime::workspace::Workspace;

/// Enough to find a file of a kind that the project is written in.
const FILES_SEARCHED: usize = 20_000;

pub fn check(workspace: &Workspace, wired: &[&Setup], findings: &mut Findings) {
    let (ready, held_back): (Vec<_>, Vec<_>) = workspace.config.actions.iter().partition(|it| workspace.lets_run(it));
    if !held_back.is_empty() {
        let names = text::joined(held_back.iter().map(|action| action.label()), ", ");
        let message = format!("This project is not trusted, so these never run: {names}.");
        findings.problem("untrusted-actions", message, "Run `tenter trust`.");
    }
    for action in ready {
        let known = findings.all.len();
        check_start(action, workspace, findings);
        if let Some(when) = &action.table.when {
            super::guests::check_sent(&label(action), when.events(), wired, findings);
        }
        for setup in wired.iter().filter(|_| action.table.output == Some(OutputUse::Env)) {
            if !setup.site.harness.takes_variables() {
                let message = format!("{} lets no hook set variables, as {} would.", setup.site.title(), label(action));
                findings.note("no-variables", message, "Set them in the shell that starts that agent.");
            }
        }
        if findings.all[known..].iter().all(|finding| finding.level != Level::Problem) {
            findings.ok("action", format!("{} would run: {}", action.label(), action.table.run));
        }
    }
    for setup in wired {
        check_wiring(setup, &workspace.config.actions, findings);
    }
}

fn check_start(action: &Action, workspace: &Workspace, findings: &mut Findings) {
    if let Err(cause) = Launcher::find_program(action, workspace)
        && has_work_here(action, workspace)
    {
        let message = format!("{} cannot start: {cause}.", label(action));
        findings.problem("missing-program", message, "Install that program, or correct `run`.");
    }
    if action.table.confine
        && let Err(error) = Bounds::of(&workspace.project.root, &workspace.places).try_out()
    {
        let message = format!("{} is refused: {error:#}.", label(action));
        findings.problem("cannot-confine", message, "Remove `confine` if you trust the project's code.");
    }
}

/// A preset has an action for each language, and a project needs only the programs for its own.
fn has_work_here(action: &Action, workspace: &Workspace) -> bool {
    let (Some(when), root) = (&action.table.when, &workspace.project.root) else { return true };
    let files = ignore::Walk::new(root).flatten().take(FILES_SEARCHED).map(|entry| entry.into_path());
    let mut files =
        files.filter(|file| file.is_file()).filter_map(|file| Some(file.strip_prefix(root).ok()?.to_owned()));
    when.exists.as_ref().is_none_or(|names| names.takes(|name| root.join(name).exists()))
        && when.paths.as_ref().is_none_or(|globs| files.any(|file| actions::covers(globs, &file)))
}

/// Whether the harness calls tenter for each action, and waits long enough for it.
fn check_wiring(setup: &Setup, all: &[Action], findings: &mut Findings) {
    let (site, title) = (setup.site, setup.site.title());
    for wiring @ Wiring { source, hook, .. } in &setup.wirings {
        let Some((action, wanted)) = longest(setup, wiring, all) else { continue };
        let available = timeout::for_actions(site.timeout_of(hook));
        if wanted <= available {
            continue;
        }
        let message = format!(
            "{} may take {} s, but the timeout of {} in {} leaves it {} s, and then it is ended.",
            label(action),
            wanted.as_secs(),
            hook.event,
            source.path.display(),
            available.as_secs()
        );
        if site.timeout_for(&hook.event, all) > site.timeout_of(hook) {
            findings.problem("action-timeout", message, setup.rewiring(source));
        } else {
            findings.note("action-timeout", message, format!("{title} waits no longer. Give it a shorter `timeout`."));
        }
    }
    // Wiring from before this event existed is otherwise only a note.
    if let Some(action) = all.iter().find(|action| action.listens_to(EventName::Notification))
        && let Some(native) = site.harness.name_of(EventName::Notification)
        && setup.wirings.iter().all(|wiring| wiring.hook.event != native)
    {
        let message = format!("{} waits for notifications, and those of {title} do not reach tenter.", label(action));
        findings.problem("missing-events", message, setup.rewiring(&setup.wirings[0].source));
    }
}

fn longest<'a>(setup: &Setup, wiring: &Wiring, all: &'a [Action]) -> Option<(&'a Action, Duration)> {
    let at = |event| timeout::awaited(all, event).map(move |action| (action, action.timeout(event)));
    setup.site.stands_for(&wiring.hook.event).flat_map(at).max_by_key(|(_, timeout)| *timeout)
}

fn label(action: &Action) -> String {
    format!("{} ({})", action.label(), action.location)
}
