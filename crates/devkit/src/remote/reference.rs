//! The parts of an `oci://` address.

use anyhow::{Context, Result};
use regex_lite::Regex;
use url::Url;

use tenter_core::guest::is_loopback;

/// Where `docker.io` has its registry.
pub const DOCKER_HUB: &str = "index.docker.io";

pub struct Reference {
    /// As the address has it, with any port.
    pub registry: String,
    pub repository: String,
    pub tag: String,
    pub digest: Option<String>,
    /// The registry's `/v2/`.
    pub api: Url,
}

impl Reference {
    pub fn of(url: &Url) -> Result<Self> {
        const PART: &str = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
        let form =
            Regex::new(&format!(r"^/({PART}(?:/{PART})*)(?::(\w[\w.-]{{0,127}}))?(?:@(sha256:[0-9a-fA-F]{{64}}))?$"))?;
        let parts = form.captures(url.path()).context("expected a lower-case NAME, then :TAG or @sha256:DIGEST")?;
        let registry = url.authority().to_lowercase();
        let scheme = if is_loopback(url) { "http" } else { "https" };
        Ok(Self {
            api: format!("{scheme}://{}/v2/", host_of(&registry)).parse()?,
            registry,
            repository: parts[1].to_owned(),
            tag: parts.get(2).map_or("latest", |tag| tag.as_str()).to_owned(),
            digest: parts.get(3).map(|digest| digest.as_str().to_lowercase()),
        })
    }

    /// The host to connect to, with any port.
    pub fn host(&self) -> &str {
        host_of(&self.registry)
    }

    /// The address of a manifest, a blob or an upload.
    pub fn url(&self, path: &str) -> Result<Url> {
        Ok(self.api.join(&format!("{}/{path}", self.repository))?)
    }
}

fn host_of(registry: &str) -> &str {
    if registry == "docker.io" { DOCKER_HUB } else { registry }
}
