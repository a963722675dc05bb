//! The keys that are about a whole machine or account, and which layers may have each.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use semver::{Version, VersionReq};
use serde::{Deserialize, Serialize};

use super::audit::AuditTable;
use super::ceiling::CeilingTable;
use super::file::Layer;
use crate::digest::Digest;
use crate::guest::Address;

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TeamKeys {
    pub audit: Option<AuditTable>,
    pub ceiling: Option<CeilingTable>,
    pub includes: BTreeMap<String, Include>,
}

/// A policy that `tenter push` has published with its guests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Include {
    /// oci://HOST/NAME:TAG or oci://HOST/NAME@sha256:DIGEST.
    pub source: String,
    /// The digest of the policy's file, which pins its guests in turn.
    #[schemars(with = "String")]
    pub sha256: Digest,
}

impl Include {
    pub fn address(&self) -> Result<Address> {
        let address: Address = self.source.parse()?;
        ensure!(address.is_registry(), "a policy is included from a registry, as oci://HOST/NAME:TAG");
        Ok(address)
    }
}

impl TeamKeys {
    /// In any other layer, a key would look set and do nothing.
    pub(super) fn check(&self, layer: Layer) -> Result<()> {
        ensure!(
            self.audit.is_none() || !layer.needs_trust(),
            "`[audit]` is for a managed file or the user's own, since one log serves all projects"
        );
        ensure!(self.ceiling.is_none() || layer == Layer::Managed, "`[ceiling]` is only for a managed file");
        ensure!(self.includes.is_empty() || layer == Layer::Managed, "`[includes]` is only for a managed file");
        for (name, include) in &self.includes {
            include.address().with_context(|| format!("includes.{name}"))?;
        }
        self.ceiling.iter().try_for_each(CeilingTable::check)
    }
}

/// For the value of `min-version`.
pub(super) fn check_version(least: &str) -> Result<()> {
    let least = least.trim().trim_start_matches(['v', 'V']);
    let wanted = VersionReq::parse(&format!(">={least}")).ok().filter(|wanted| wanted.comparators.len() == 1);
    let wanted = wanted.with_context(|| format!("`min-version` is a version, such as \"{VERSION}\""))?;
    // A requirement would pass over every pre-release.
    let own = Version { pre: semver::Prerelease::EMPTY, ..VERSION.parse()? };
    ensure!(wanted.matches(&own), "it needs tenter {least} or later, and this is {VERSION}; upgrade tenter");
    Ok(())
}
