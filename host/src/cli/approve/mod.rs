//! `tenter approve`.

mod refusals;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::edit::Scope;
use super::output::{self, indented, say};
use super::{add, excepting};
use refusals::Refusal;
use tenter_core::event::{self, Event};
use tenter_core::places::Folders;
use tenter_core::text;
use tenter_runtime::pipeline::Pipeline;
use tenter_runtime::pipeline::approvals::{self, Request};
use tenter_runtime::pipeline::proposals::{self, Proposal};
use tenter_runtime::replay;
use tenter_runtime::state::Store;
use tenter_runtime::workspace::Workspace;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which"))]
pub struct Args {
    /// From the refusal or the proposal; its start is enough. With none, lists what waits for approval
    #[arg(group = "which")]
    id: Option<String>,
    /// The call that was refused last, in this project if it has one
    #[arg(long, group = "which")]
    last: bool,
    /// Let this exact call through for the rest of its session
    #[arg(long, requires = "which")]
    session: bool,
    /// Write the narrowest exception for it into .tenter/config.local.toml
    #[arg(long, requires = "which", conflicts_with = "session")]
    always: bool,
}

pub fn main(args: &Args, folders: &Folders) -> Result<ExitCode> {
    let now = event::now();
    // The person's terminal need not be in the agent's project.
    let workspace = Workspace::here(folders)?;
    let stores = Store::all(&workspace.places.state);
    let mut proposed = Vec::from_iter(stores.iter().flat_map(|store| proposals::waiting(store, now)));
    if args.id.is_none() && !args.last {
        list(&stores, &proposed, now);
        return output::exit(true);
    }
    let mut refused = refusals::all(&workspace, stores, now)?;
    if let Some(typed) = &args.id {
        let start = typed.trim().to_lowercase();
        ensure!(!start.is_empty(), "the id is empty; `tenter approve` lists what waits");
        refused.retain(|refusal| refusal.request.id().starts_with(&start));
        proposed.retain(|proposal| proposal.id().starts_with(&start));
        let ids = text::distinct(refused.iter().map(|it| it.request.id()).chain(proposed.iter().map(Proposal::id)));
        ensure!(ids.len() < 2, "several ids start with `{start}`: {}", ids.join(", "));
        ensure!(
            !ids.is_empty(),
            "no refused call has the id `{start}`; `tenter log` shows the refusals with their ids"
        );
        if let Some(proposal) = proposed.pop() {
            ensure!(!args.session && !args.always, "that is a proposal, which is accepted with no option");
            return add::accept(&proposal, folders);
        }
    } else if refused.iter().any(|refusal| refusal.is_in(&workspace)) {
        refused.retain(|refusal| refusal.is_in(&workspace));
    }
    let refusal = refused.pop().context("no call that you could approve has been refused")?;
    show(&refusal.request);
    if args.always {
        return make_exception(&refusal, folders);
    }
    let Refusal { store, request, record } = refusal;
    ensure!(request.is_live(now), "that call is over a day old; `--always` makes an exception for such calls");
    let session = record.and_then(|record| record.session).filter(|_| args.session);
    ensure!(session.is_some() || !args.session, "it is not known in which session that call was made");
    let what = format!("Approved {} in {}: {}", request.id(), request.dir, request.call);
    approvals::approve(&store, request, session.as_deref(), now)?;
    workspace.note_loosening("approve", &what);
    let extent = if args.session { "for the rest of that session" } else { "once, within a day" };
    say!("Approved. The agent may make this exact call {extent}.");
    output::exit(true)
}

fn list(stores: &[Store], proposed: &[Proposal], now: u64) {
    let mut waiting = Vec::from_iter(stores.iter().flat_map(|store| approvals::waiting(store, now)));
    waiting.retain(|request| !request.approved);
    waiting.sort_by_key(|request| request.time);
    waiting.iter().for_each(show);
    for proposal in proposed {
        say!("{}  in {}\n    proposed: tenter add {}", proposal.id(), proposal.root, proposal.arguments.join(" "));
    }
    if waiting.is_empty() && proposed.is_empty() {
        say!("No call waits for approval.");
    }
}

fn show(request: &Request) {
    say!("{}  in {}\n{}\n{}", request.id(), request.dir, indented(&request.call, 4), indented(&request.reason, 2));
}

fn make_exception(Refusal { store, request, record }: &Refusal, folders: &Folders) -> Result<ExitCode> {
    let by_hand = "`tenter override GUEST.RULE pass --command …` writes an exception by hand";
    let record = record.as_ref().filter(|record| !record.truncated && !record.is_redacted());
    let record = record.with_context(|| format!("the log does not hold that call whole; {by_hand}"))?;
    let root = Path::new(&record.project);
    let past =
        replay::event_of(record, root).with_context(|| format!("that call cannot be judged again; {by_hand}"))?;
    let mut pipeline = Pipeline::new(Workspace::open(Some(root), root, folders)?);
    let mut exceptions =
        pipeline.narrowest_exceptions(Event { is_replayed: false, time: event::now(), ..past.clone() })?;
    if exceptions.is_empty() {
        // The call may have run since, so that nothing is left to lose. Guards then go by its words.
        exceptions = pipeline.narrowest_exceptions(past)?;
    }
    if exceptions.is_empty() {
        bail!("no guest objects to that call now, so no exception was written; {by_hand}");
    }
    excepting::write(&exceptions, Scope::Local, &mut pipeline)?;
    approvals::forget(store, request)?;
    output::exit(true)
}
