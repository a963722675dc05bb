//! The keys that are about a whole machine or account, and which layers may have each.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::audit::AuditTable;
use super::file::Layer;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TeamKeys {
    pub audit: Option<AuditTable>,
}

impl TeamKeys {
    /// In any other layer, a key would look set and do nothing.
    pub(super) fn check(&self, layer: Layer) -> Result<()> {
        ensure!(
            self.audit.is_none() || !layer.needs_trust(),
            "`[audit]` is for a managed file or the user's own, since one log serves all projects"
        );
        Ok(())
    }
}
