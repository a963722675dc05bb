//! Where a remote guest is published. Reading an address touches no network.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use url::Url;

/// It holds no credential, so it may be printed and saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Address(Url);

impl FromStr for Address {
    type Err = Error;

    /// No error quotes the text, which may hold a password.
    fn from_str(text: &str) -> Result<Self> {
        const FORMS: &str = "an address is oci://HOST/NAME:TAG, oci://HOST/NAME@sha256:DIGEST or https://HOST/PATH";
        let url = Url::parse(text).context(FORMS)?;
        ensure!(matches!(url.scheme(), "oci" | "https" | "http") && url.has_host() && url.path().len() > 1, FORMS);
        ensure!(
            url.username().is_empty() && url.password().is_none(),
            "an address must not hold a user name or password; for a registry, use `docker login`"
        );
        ensure!(
            url.query().is_none() && url.fragment().is_none(),
            "an address must not have a `?` or `#` part, which may hold a token; download the file and add that"
        );
        ensure!(url.scheme() != "http" || is_loopback(&url), "plain HTTP is only for this machine; use https://");
        Ok(Self(url))
    }
}

impl Address {
    pub fn url(&self) -> &Url {
        &self.0
    }

    pub fn is_registry(&self) -> bool {
        self.0.scheme() == "oci"
    }

    /// The last part of the path, without a tag, a digest or `.wasm`.
    pub fn stem(&self) -> &str {
        let last = self.0.path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        last.split([':', '@']).next().unwrap_or_default().trim_end_matches(".wasm")
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
