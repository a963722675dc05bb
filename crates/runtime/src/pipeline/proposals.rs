//! Additions to a guest's settings that an agent has proposed, and that wait for `tenter approve`.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tenter_core::digest::Digest;

use super::approvals::{self, DAY_MS};
use super::host_state::{self, HostState};
use crate::state::{Scope, Store};

const PREFIX: &str = "proposal/";
const KEPT_MS: u64 = 7 * DAY_MS;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub time: u64,
    pub root: String,
    /// The arguments of the `tenter add` that carries it out.
    pub arguments: Vec<String>,
}

impl Proposal {
    pub fn id(&self) -> String {
        approvals::id_of(Digest::of_parts([&self.root].into_iter().chain(&self.arguments)))
    }

    pub fn save(&self, store: &Store) -> Result<()> {
        host_state::amend(store, None, |host_state| {
            for old in all(host_state).into_iter().filter(|old| !old.is_live(self.time)) {
                host_state.set(Scope::Project, &old.key(), None);
            }
            host_state.set_json(Scope::Project, &self.key(), self);
        })
    }

    pub fn forget(&self, store: &Store) -> Result<()> {
        host_state::amend(store, None, |host_state| host_state.set(Scope::Project, &self.key(), None))
    }

    fn key(&self) -> String {
        format!("{PREFIX}{}", self.id())
    }

    fn is_live(&self, now: u64) -> bool {
        now.abs_diff(self.time) < KEPT_MS
    }
}

pub fn waiting(store: &Store, now: u64) -> Vec<Proposal> {
    all(&mut HostState::open(store, None)).into_iter().filter(|proposal| proposal.is_live(now)).collect()
}

fn all(host_state: &mut HostState) -> Vec<Proposal> {
    let keys = host_state.transaction.keys(Scope::Project, PREFIX).unwrap_or_default();
    keys.iter().filter_map(|key| host_state.get_json(Scope::Project, key)).collect()
}
