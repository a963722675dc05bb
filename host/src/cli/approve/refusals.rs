//! The refused calls that the person can approve: those that wait in a project's state, and those in the log.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use crate::cli::log;
use tenter_core::{event, paths};
use tenter_runtime::audit::{Reader, Record};
use tenter_runtime::pipeline::approvals::{self, Remedies, Request};
use tenter_runtime::state::Store;
use tenter_runtime::workspace::Workspace;

pub struct Refusal {
    pub store: Store,
    pub request: Request,
    /// None if the log lacks it.
    pub record: Option<Record>,
}

impl Refusal {
    pub fn is_in(&self, workspace: &Workspace) -> bool {
        let roots = &workspace.project.roots;
        self.record.as_ref().map_or(workspace.project.holds(Path::new(&self.request.dir)), |it| it.belongs_to(roots))
    }

    fn of(record: Record, workspace: &Workspace) -> Option<Self> {
        let (time, dir) = (event::millis(record.moment()?), record.cwd.clone()?);
        let reason = Vec::from_iter(record.reason.lines().filter(|line| !line.contains("`tenter approve "))).join("\n");
        let mut request = Request::new(record.approval?, time, log::whole_subject(&record), dir, reason);
        request.denials = Remedies::of(&record.guests).denials.unwrap_or_default();
        let store = Store::new(&workspace.places.state, &paths::native(Path::new(&record.project)));
        Some(Self { store, request, record: Some(record) })
    }
}

/// One for each id, the latest last.
pub fn all(workspace: &Workspace, stores: Vec<Store>, now: u64) -> Result<Vec<Refusal>> {
    let mut by_id = BTreeMap::new();
    for file in workspace.log().files() {
        let mut reader = Reader::open(&file).with_context(|| format!("cannot read {}", file.display()))?;
        while let Some((record, _)) = reader.next_record()? {
            if record.approval.is_some() {
                by_id.extend(Refusal::of(record, workspace).map(|refusal| (refusal.request.id(), refusal)));
            }
        }
    }
    for store in stores {
        for request in approvals::waiting(&store, now) {
            // The state holds the call with nothing hidden, but a later refusal may have had other reasons.
            let logged = by_id.remove(&request.id());
            let refusal = match logged {
                Some(logged) if logged.request.time > request.time || request.approved => logged,
                _ => Refusal { store: store.clone(), request, record: logged.and_then(|logged| logged.record) },
            };
            by_id.insert(refusal.request.id(), refusal);
        }
    }
    let mut all = Vec::from_iter(by_id.into_values());
    all.sort_by_key(|refusal| refusal.request.time);
    Ok(all)
}
